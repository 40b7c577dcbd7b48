//! The file's keys, which are clap's options, and each value as the words of a command line.

use super::{CONFIG, file::File};
use anyhow::{Result, bail, ensure};
use clap::{Arg, ArgAction, Command, ValueHint, error::ErrorKind};
use std::{error::Error, ffi::OsString, path::Path};
use toml::de::DeValue;

/// An option's long name, or the name of a positional argument.
pub fn key(arg: &Arg) -> &str {
    arg.get_long().unwrap_or(arg.get_id().as_str())
}

pub fn settable(command: &Command) -> impl Iterator<Item = &Arg> {
    command.get_arguments().filter(|arg| ![CONFIG, "help"].contains(&key(arg)))
}

pub fn is_flag(arg: &Arg) -> bool {
    matches!(arg.get_action(), ArgAction::SetTrue)
}

/// One key of the file.
pub struct Entry<'a> {
    pub arg: &'a Arg,
    pub values: Vec<OsString>,
}

impl<'a> Entry<'a> {
    pub fn new(arg: &'a Arg, value: &DeValue, file: &File) -> Result<Self> {
        let name = arg.get_value_names().and_then(<[_]>::first).map_or("VALUE", |name| name.as_str());
        let is_list = matches!(arg.get_action(), ArgAction::Append);
        let texts = match value {
            DeValue::Boolean(is_on) if is_flag(arg) => Some(vec![is_on.to_string()]),
            _ if is_flag(arg) => bail!("write true or false"),
            DeValue::Array(items) if is_list => items.iter().map(|item| text(item.get_ref())).collect(),
            _ if arg.is_last_set() => bail!("write a list of words, such as [\"node\", \"server.js\"]"),
            _ => text(value).map(|text| vec![text]),
        };
        let Some(texts) = texts else {
            if is_list {
                bail!("write a list of strings, as in [{name:?}]")
            } else {
                bail!("write one value, as in {name:?}")
            }
        };
        // An empty list would stand for the default, which is the opposite of what it says.
        ensure!(!texts.is_empty() || !arg.is_positional() && arg.get_default_values().is_empty(), "the list is empty");
        let looks_like_option = arg.is_positional() && texts.first().is_some_and(|text| text.starts_with('-'));
        ensure!(!looks_like_option, "it cannot start with \"-\"");
        Ok(Entry { arg, values: texts.into_iter().map(|text| located(arg, text, file.folder())).collect() })
    }
}

fn text(value: &DeValue) -> Option<String> {
    match value {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Integer(number) => Some(number.to_string()),
        DeValue::Float(number) => Some(number.to_string()),
        // A protocol revision with no quotes.
        DeValue::Datetime(date) => Some(date.to_string()),
        DeValue::Boolean(_) | DeValue::Array(_) | DeValue::Table(_) => None,
    }
}

fn located(arg: &Arg, text: String, folder: &Path) -> OsString {
    let is_path = match arg.get_value_hint() {
        ValueHint::AnyPath | ValueHint::FilePath | ValueHint::DirPath => !text.is_empty(),
        // A bare name is looked up in PATH.
        ValueHint::ExecutablePath => text.contains(std::path::is_separator),
        _ => false,
    };
    if is_path { folder.join(text).into() } else { text.into() }
}

/// Adds the entries to a command line whose first word names the command.
pub fn add(entries: &[Entry], typed: &[OsString]) -> Vec<OsString> {
    let (mut words, mut last) = (Vec::from(&typed[..1]), Vec::new());
    for Entry { arg, values } in entries {
        let lead = arg.get_long().map(|long| format!("--{long}=")).unwrap_or_default();
        let spelt = values.iter().map(|value| OsString::from_iter([lead.as_ref(), value.as_os_str()]));
        if arg.is_last_set() { last.extend(spelt) } else { words.extend(spelt) }
    }
    words.extend_from_slice(&typed[1..]);
    if !last.is_empty() && typed.last().is_none_or(|word| word != "--") {
        words.push("--".into());
    }
    [words, last].concat()
}

/// Has clap judge the entries. What they lack may yet come from the command line.
pub fn validate(command: &Command, entries: &[Entry]) -> Result<()> {
    let Err(error) = command.clone().try_get_matches_from(add(entries, &[command.get_name().into()])) else {
        return Ok(());
    };
    match (error.kind(), error.source()) {
        (ErrorKind::MissingRequiredArgument, _) => Ok(()),
        // The cause alone, since the value may be a token.
        (_, Some(cause)) => bail!("{cause}"),
        _ => {
            let text = error.to_string();
            let lead = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            bail!("{}", lead.split_whitespace().collect::<Vec<_>>().join(" "))
        }
    }
}
