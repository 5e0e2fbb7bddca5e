//! The flags that every command has: each flipbook key, and the part to play.

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use kineo::Error;
use kineo::file::FlipbookSpec;
use kineo::read::{Options, Part};

/// Each flag, what it takes, and its help. The library reads the values, as it does in files.
const KEYS: &[(&str, &str, &str)] = &[
    ("grid", "CxR", "Columns and rows of the sheet, such as 8x4"),
    ("margin", "X[,Y]", "Texels at each side of the sheet"),
    ("spacing", "X[,Y]", "Texels between cells"),
    ("frames", "N", "How many cells play [default: all but the trailing empty ones]"),
    ("cells", "LIST", "The cells to play, such as 0,4-9"),
    ("start", "FRAME", "The frame shown at time 0"),
    ("fps", "RATE", "How fast it plays, such as 24 or 30000/1001 [default: 30]"),
    ("durations", "MS,...", "Milliseconds for each frame"),
    ("repeat", "HOW", "loop, once or ping-pong"),
    ("reverse", SWITCH, "Play last to first"),
    ("plays", "N", "Cycles before it holds; for ping-pong it may end in .5"),
    ("markers", "TABLE", "Named frames, such as 'footstep=[2,6]'"),
    ("tint", "COLOR", "Multiplies the colour: '#ff8000' or 1,0.5,0"),
    ("tiling", "X[,Y]", "How many cells the picture spans; a negative number mirrors"),
    ("offset", "X[,Y]", "Shifts the picture, in cells"),
    ("wrap", "HOW", "What lies past a cell: cell or sheet"),
    ("pivot", "X[,Y]", "The point that a sprite's position places, in cells"),
    ("alpha", "HOW", "How the sheet is stored: straight or premultiplied"),
    ("blend", "HOW", "alpha or additive"),
    ("color-space", "SPACE", "Mix colours in gamma or linear"),
    ("filter", "HOW", "linear, nearest or trilinear"),
    ("interpolation", "HOW", "Between frames: none, crossfade or motion"),
    ("motion-sheet", "IMAGE", "Motion vectors, on the same grid"),
    ("motion-strength", "CELLS", "The length of the longest motion vector, such as 0.08"),
    ("depth-write", SWITCH, "Write depth over the whole quad"),
    ("two-sided", SWITCH, "Show the back too"),
    ("sheet", "IMAGE", "Another image, in place of the flipbook file's or the material's"),
];

/// What a flag takes that is true when it stands alone, and is turned off by `=false`.
const SWITCH: &str = "BOOL";

/// The options for opening an input.
pub(crate) struct FlipbookFlags(pub Options);

fn set(keys: &mut FlipbookSpec, flag: &str, text: &str) -> Result<(), Error> {
    // clap names the flag.
    keys.set(&flag.replace('-', "_"), text).map_err(|error| Error::new(error.message))
}

fn key_flag(&(flag, takes, help): &(&'static str, &'static str, &'static str)) -> Arg {
    let checked =
        move |text: &str| set(&mut FlipbookSpec::default(), flag, text).map(|()| text.to_owned());
    let arg = Arg::new(flag).long(flag).value_name(takes).help(help).value_parser(checked);
    match takes {
        SWITCH => arg.num_args(0..=1).require_equals(true).default_missing_value("true"),
        "X[,Y]" => arg.allow_hyphen_values(true),
        _ => arg.allow_negative_numbers(true),
    }
}

fn property(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, such as _Speed=12")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

impl Args for FlipbookFlags {
    fn augment_args(command: Command) -> Command {
        let clip = Arg::new("clip").long("clip").value_name("NAME").help("Play this named clip");
        let row = Arg::new("row").long("row").value_name("N").help("Play this row, from 0");
        let set = Arg::new("set").long("set").value_name("NAME=VALUE").value_parser(property);
        command
            .next_help_heading("Flipbook keys, which override its file")
            .arg(clip)
            .arg(row.value_parser(value_parser!(u32)).conflicts_with_all(["clip", "cells"]))
            .args(KEYS.iter().map(key_flag))
            .arg(set.action(ArgAction::Append).help("Set a Unity material's property; may repeat"))
            .mut_arg("frames", |frames| frames.conflicts_with("cells"))
            .mut_arg("fps", |fps| fps.conflicts_with("durations"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for FlipbookFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut keys = FlipbookSpec::default();
        for &(flag, ..) in KEYS {
            if let Some(text) = matches.get_one::<String>(flag) {
                let invalid = |error| clap::Error::raw(ErrorKind::InvalidValue, error);
                set(&mut keys, flag, text).map_err(invalid)?;
            }
        }
        let clip = matches.get_one("clip").cloned().map(Part::Clip);
        let part = clip.or(matches.get_one("row").copied().map(Part::Row));
        let properties = matches.get_many("set").into_iter().flatten().cloned().collect();
        Ok(Self(Options { keys, part, properties }))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
