//! `mcp-apps.toml`: its keys become words of the command line, so that clap alone declares and judges each option.

mod acceptances;
mod file;
mod keys;

use crate::{
    check::Acceptance,
    server::FOR_ONE_SERVER,
    terminal::{self, inert},
};
use anyhow::Result;
use clap::{Arg, ArgMatches, Command, parser::ValueSource, value_parser};
use file::{File, unknown};
use keys::{Entry, is_flag, key, settable};
use std::{
    ffi::{OsStr, OsString},
    path::Path,
};

const FILE_NAME: &str = "mcp-apps.toml";
const CONFIG: &str = "config";

/// Gives a command `--config`, and `--flag=false` to overrule the file.
pub fn extend(command: Command) -> Command {
    let negatable = |arg: Arg| {
        let arg = arg.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("BOOL");
        arg.hide_possible_values(true).hide_default_value(true)
    };
    let help = format!("Read the server and the options from this file [default: {FILE_NAME}, if there is one]");
    let config = Arg::new(CONFIG).long(CONFIG).value_name("FILE").help(help).help_heading(None);
    let config = config.value_parser(value_parser!(std::path::PathBuf));
    command.mut_args(|arg| if is_flag(&arg) { negatable(arg) } else { arg }).arg(config)
}

/// Adds what the file says and the command line does not. A faulty file still adds what can be read of it, so that the
/// reports which it names can be replaced.
pub fn complete(program: &Command, arguments: &mut Vec<OsString>) -> Result<Vec<Acceptance>> {
    let Some((name, typed)) = skim(program, arguments) else { return Ok(Vec::new()) };
    let found = Path::new(FILE_NAME).symlink_metadata().is_ok().then_some(OsStr::new(FILE_NAME));
    let Some(path) = raw(&typed, CONFIG).first().copied().or(found) else { return Ok(Vec::new()) };
    let file = File::read(path.as_ref())?;
    terminal::say(&format!("Reading {}", inert(&file.path.to_string_lossy())));

    let mut program = program.clone();
    program.build();
    let (table, mut fault) = file.parse();
    let mut accepted = Vec::new();
    let mut commands: Vec<_> = program.get_subcommands().map(|command| (command, Vec::new())).collect();
    for (word, value) in &table {
        let (offset, word) = (word.span().start, word.get_ref().as_ref());
        let outcome = match word {
            acceptances::KEY => acceptances::read(value, &file).map(|read| accepted = read),
            _ => enter(&mut commands, word, value.get_ref(), &file).map_err(|cause| file.fault(offset, cause)),
        };
        fault = fault.or(outcome.err());
    }
    if let Some((command, entries)) = commands.into_iter().find(|(command, _)| command.get_name() == name) {
        let entries = applicable(command, entries, &typed, &file);
        *arguments = [&arguments[..1], &keys::add(&entries, &arguments[1..])].concat();
    }
    fault.map_or(Ok(accepted), Err)
}

/// What was typed, whether or not it is valid or whole.
fn skim(program: &Command, arguments: &[OsString]) -> Option<(String, ArgMatches)> {
    let any_value = |arg: Arg| if is_flag(&arg) { arg } else { arg.value_parser(value_parser!(OsString)) };
    let lenient = program.clone().mut_subcommands(|command| command.mut_args(any_value)).ignore_errors(true);
    lenient.try_get_matches_from(arguments).ok()?.remove_subcommand()
}

fn raw<'a>(typed: &'a ArgMatches, id: &str) -> Vec<&'a OsStr> {
    typed.try_get_raw(id).ok().flatten().into_iter().flatten().collect()
}

/// Gives a key to each command that has it, so that a file is right or wrong whichever command reads it.
fn enter<'a>(
    commands: &mut [(&'a Command, Vec<Entry<'a>>)],
    word: &str,
    value: &toml::de::DeValue,
    file: &File,
) -> Result<(), String> {
    let options = commands.iter().flat_map(|(command, _)| settable(command));
    let known: Vec<_> = options.map(key).chain([acceptances::KEY]).collect();
    if !known.contains(&word) {
        return Err(unknown("key", word, &known, "The keys are url, command, accept and the long options in --help."));
    }
    for (command, entries) in commands {
        let Some(arg) = settable(command).find(|arg| key(arg) == word) else { continue };
        let named = |cause| format!("{word}: {cause}");
        entries.push(Entry::new(arg, value, file).map_err(named)?);
        keys::validate(command, entries).map_err(named)?;
    }
    Ok(())
}

/// The entries that the command line neither overrules nor, by naming another server, rules out.
fn applicable<'a>(
    command: &'a Command,
    mut entries: Vec<Entry<'a>>,
    typed: &ArgMatches,
    file: &File,
) -> Vec<Entry<'a>> {
    let written: Vec<_> = entries.iter().map(|entry| key(entry.arg)).collect();
    if written.contains(&"command") && !written.contains(&"cwd") {
        // The paths among a command's words are relative to the file too.
        let cwd = settable(command).find(|arg| key(arg) == "cwd").filter(|_| file.folder() != Path::new(""));
        entries.extend(cwd.map(|arg| Entry { arg, values: vec![file.folder().into()] }));
    }
    if names_another_server(typed, &entries) {
        let group = command.get_groups().filter(|group| group.get_id() == FOR_ONE_SERVER);
        let bound: Vec<_> = group.flat_map(|group| group.get_args()).collect();
        let left_out = entries.extract_if(.., |Entry { arg, .. }| arg.is_positional() || bound.contains(&arg.get_id()));
        let left_out: Vec<_> = left_out.map(|entry| key(entry.arg)).filter(|key| written.contains(key)).collect();
        if !left_out.is_empty() {
            let keys = left_out.join(", ");
            terminal::say(&format!("The file does not name this server, so these keys are left out: {keys}"));
        }
    }
    entries.retain(|entry| typed.value_source(entry.arg.get_id().as_str()) != Some(ValueSource::CommandLine));
    entries
}

fn names_another_server(typed: &ArgMatches, entries: &[Entry]) -> bool {
    let written = |id: &str| -> Vec<&OsStr> {
        let own = entries.iter().filter(|entry| entry.arg.get_id() == id);
        own.flat_map(|entry| &entry.values).map(OsString::as_os_str).collect()
    };
    let folder = |cwd: Vec<&OsStr>| cwd.first().map_or(Path::new("."), Path::new).canonicalize().ok();
    match (raw(typed, "url"), raw(typed, "command")) {
        (url, _) if !url.is_empty() => url != written("url"),
        (_, command) if command.is_empty() => false,
        // The same words in another folder start another program.
        (_, command) => command != written("command") || folder(raw(typed, "cwd")) != folder(written("cwd")),
    }
}
