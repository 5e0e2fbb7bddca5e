//! Settings that are one of a few words.

use crate::{Error, Result};

/// Declares an enum whose variants are read from and written as the given words.
macro_rules! choice {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$doc])* $variant,)+
        }

        impl $name {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            /// The word for each of [`Self::ALL`], as files and flags have it.
            pub const WORDS: &[&str] = &[$($word),+];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(Self::WORDS[*self as usize])
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                $crate::choice::position(text, Self::WORDS).map(|index| Self::ALL[index])
            }
        }
    };
}
pub(crate) use choice;

/// Where `text` is among `words`, whatever its case and separators: `PingPong` is `ping-pong`.
pub(crate) fn position(text: &str, words: &[&str]) -> Result<usize> {
    let letters = |word: &str| word.to_lowercase().replace(['-', '_', ' '], "");
    words.iter().position(|word| letters(word) == letters(text)).ok_or_else(|| {
        Error::new(format!("{text:?} is not a choice here; use one of {}", words.join(", ")))
    })
}
