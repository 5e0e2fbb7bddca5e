//! Options as the words of a command line.

use std::path::Path;

use crate::read::{Options, Part};

/// A path as a word that can't be taken for a flag, if it is text.
pub fn argument(path: &Path) -> Option<String> {
    let text = path.to_str()?;
    Some(if text.starts_with('-') { format!("./{text}") } else { text.to_owned() })
}

/// The flags that give `options`, unless a path in them isn't text. No flag states a named clip's keys.
pub fn flags(options: &Options) -> Option<Vec<String>> {
    let (keys, mut words) = (&options.keys, Vec::new());
    let mut flag = |name: &str, value: String| {
        let name = name.replace('_', "-");
        if value.starts_with('-') || value.parse::<bool>().is_ok() {
            words.push(format!("--{name}={value}"));
        } else {
            words.extend([format!("--{name}"), value]);
        }
    };
    match &options.part {
        Some(Part::Clip(name)) => flag("clip", name.clone()),
        Some(Part::Row(row)) => flag("row", row.to_string()),
        None => {}
    }
    options.properties.iter().for_each(|(name, value)| flag("set", format!("{name}={value}")));
    for (key, toml) in keys.entries() {
        match key {
            "sheet" => flag(key, argument(keys.sheet_path().ok()?)?),
            "markers" => flag(key, toml),
            "motion" => {}
            _ => flag(key, toml.replace(['"', '[', ']', ' '], "")),
        }
    }
    if let Some(sheet) = &keys.motion.sheet {
        flag("motion_sheet", argument(sheet)?);
    }
    keys.motion.strength.iter().for_each(|it| flag("motion_strength", it.to_string()));
    Some(words)
}
