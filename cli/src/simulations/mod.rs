//! A folder of simulation files: sunpeak's, and the ones that the element saves.

mod file;

use crate::raw::Raw;
use anyhow::{Context, Result, bail, ensure};
use mcp_host::findings::{
    Finding,
    command::{FilesSkipped, NotASimulation},
    contract::unknown_simulation_keys,
};
use mcp_host::{Json, json::may_be_rounded, model::simulation::KEYS};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const NAMED_FILES: usize = 20;

/// A simulation on its way to the element, which is the one to read it.
#[derive(Clone, Debug, PartialEq)]
pub struct Fixture {
    pub tool: String,
    pub name: String,
    /// None for a call that the command makes by itself.
    pub file: Option<PathBuf>,
    /// Every other key, as it was written.
    pub fields: Raw,
}

impl Fixture {
    pub fn input(&self) -> Option<Raw> {
        self.fields.get("toolInput")
    }

    pub fn result(&self) -> Option<Raw> {
        self.fields.get("toolResult")
    }

    /// As an entry of the element's `simulations`. An input that `JSON.parse` might round goes as text.
    pub fn to_raw(&self) -> Raw {
        let fields = match self.input().filter(|input| may_be_rounded(input.text())) {
            Some(input) => self.fields.with("toolInput", Raw::of(input.text())),
            None => self.fields.clone(),
        };
        Raw::object([("name".to_owned(), Raw::of(&self.name))].into_iter().chain(fields.entries()))
    }
}

#[derive(Default)]
pub struct Folder {
    pub fixtures: Vec<Fixture>,
    pub findings: Vec<Finding>,
    /// The files that could not be read, each with the cause.
    pub broken: Vec<(PathBuf, String)>,
}

impl Folder {
    pub fn read(directory: Option<&Path>) -> Result<Folder> {
        let mut folder = Folder::default();
        let Some(directory) = directory else { return Ok(folder) };
        directory.read_dir().with_context(|| format!("cannot read the folder {}", directory.display()))?;
        let mut skipped = Vec::new();
        let mut entries = WalkDir::new(directory).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let path = entry.as_ref().map_or_else(|error| error.path(), |entry| Some(entry.path()));
            let path = path.unwrap_or(directory).to_owned();
            let relative = path.strip_prefix(directory).unwrap_or(&path).to_string_lossy().replace('\\', "/");
            let is_folder = entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir());
            let outcome = match (Role::of(&path, is_folder), entry) {
                (Role::Bookkeeping, _) => Ok(()),
                (Role::Skipped, _) => {
                    skipped.push(if is_folder { relative + "/" } else { relative });
                    if is_folder {
                        entries.skip_current_dir();
                    }
                    Ok(())
                }
                (_, Err(error)) => Err(anyhow::anyhow!("{error}")),
                (Role::Read, Ok(_)) if is_folder => Ok(()),
                (Role::Read, Ok(_)) => folder.add(&path, &relative),
            };
            folder.broken.extend(outcome.err().map(|error| (path, format!("{error:#}"))));
        }
        if !skipped.is_empty() {
            let more = skipped.split_off(skipped.len().min(NAMED_FILES)).len();
            let files = skipped.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() };
            folder.findings.push(FilesSkipped { files: &files }.into());
        }
        Ok(folder)
    }

    /// For the commands that must not go on with a file left out.
    pub fn read_whole(directory: Option<&Path>) -> Result<Folder> {
        let folder = Folder::read(directory)?;
        let causes: Vec<_> = folder.broken.iter().map(|(_, cause)| cause.as_str()).collect();
        ensure!(causes.is_empty(), "{}", causes.join("\n"));
        Ok(folder)
    }

    fn add(&mut self, file: &Path, relative: &str) -> Result<()> {
        let (path, mut fields) = (file.display().to_string(), file::read(file)?);
        let mut take = |wanted: &str| {
            let value = fields.extract_if(.., |(key, _)| key == wanted).last().and_then(|(_, value)| value.string());
            value.unwrap_or_default().trim().to_owned()
        };
        let (tool, given_name) = (take("tool"), take("name"));
        if tool.is_empty() {
            if fields.iter().any(|(key, _)| key == "toolInput" || key == "toolResult") {
                bail!("{path}: \"tool\" is missing; it names the tool that is simulated");
            }
            self.findings.push(NotASimulation { file: &path }.into());
            return Ok(());
        }
        let keys = Json::from_entries(fields.iter().map(|(key, _)| (key.clone(), true.into())).collect());
        self.findings.extend(unknown_simulation_keys(&path, &keys).into_iter().map(Finding::passed_through));
        fields.retain(|(key, _)| KEYS.contains(&key.as_str()));

        let is_free =
            |name: &&str| !name.is_empty() && !self.fixtures.iter().any(|it| it.tool == tool && it.name == *name);
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let in_folder = relative.rsplit_once('.').map_or(relative, |(name, _)| name);
        let name = [&given_name, &*stem, in_folder, relative].into_iter().find(is_free);
        let name =
            name.with_context(|| format!("{path}: {tool} already has a simulation named \"{stem}\""))?.to_owned();
        self.fixtures.push(Fixture { tool, name, file: Some(file.to_owned()), fields: Raw::object(fields) });
        Ok(())
    }
}

enum Role {
    Read,
    Skipped,
    /// What git, editors and file managers keep for themselves, such as `.gitkeep` and `._q3.json`.
    Bookkeeping,
}

impl Role {
    fn of(path: &Path, is_folder: bool) -> Role {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_json = name.ends_with(".json") || name.ends_with(".jsonc");
        match name.strip_prefix('.') {
            Some(hidden) if !is_folder && (!is_json || hidden.starts_with(['_', '#'])) => Role::Bookkeeping,
            None if is_json || is_folder && name != "node_modules" => Role::Read,
            _ => Role::Skipped,
        }
    }
}
