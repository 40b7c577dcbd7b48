//! The config file's text, and the places in it.

use anyhow::{Context, Error, Result, anyhow};
use mcp_host::model::words::nearest;
use std::path::{Path, PathBuf};
use toml::de::DeTable;

pub struct File {
    pub path: PathBuf,
    text: String,
}

impl File {
    pub fn read(path: &Path) -> Result<File> {
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        let file = File { path: path.to_owned(), text: text.replace("\r\n", "\n") };
        // UTF-16 with no BOM decodes, with a NUL for every other byte.
        match file.text.find(|c| c == '\0' || is_malformed && c == char::REPLACEMENT_CHARACTER) {
            Some(offset) => Err(file.fault(offset, format!("not {}: save the file as UTF-8", encoding.name()))),
            None => Ok(file),
        }
    }

    /// As much as can be parsed, and the first fault.
    pub fn parse(&self) -> (DeTable<'_>, Option<Error>) {
        let (table, errors) = DeTable::parse_recoverable(&self.text);
        let start = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
        let first = errors.iter().min_by_key(|error| start(error));
        (table.into_inner(), first.map(|error| self.fault(start(error), format!("not TOML: {}", error.message()))))
    }

    /// What the file's paths are relative to. Empty for the working directory.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// `path:line`
    pub fn place(&self, offset: usize) -> String {
        let line = self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
        format!("{}:{line}", self.path.display())
    }

    /// The line is not quoted, since it may hold a token.
    pub fn fault(&self, offset: usize, message: impl std::fmt::Display) -> Error {
        anyhow!("{}: {message}", self.place(offset))
    }
}

/// Names the word that was probably meant, or else says `otherwise`.
pub fn unknown(what: &str, word: &str, known: &[&str], otherwise: &str) -> String {
    let advice = nearest(word, known).map_or_else(|| otherwise.to_owned(), |near| format!("Did you mean {near:?}?"));
    format!("unknown {what} {word:?}. {advice}")
}
