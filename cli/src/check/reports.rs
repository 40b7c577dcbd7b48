//! The files that a check leaves behind. They always tell of the latest run.

use super::{junit, outcome::Outcome, sheet};
use anyhow::{Context, Result};
use std::{
    ffi::OsString,
    io,
    path::{Path, PathBuf},
};

#[derive(clap::Args, Default)]
pub struct Reports {
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write an HTML contact sheet of screenshots
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
}

impl Reports {
    /// The reports of an earlier run that a command line names, although clap refused it.
    pub fn named_in(arguments: &[OsString]) -> Reports {
        let words: Vec<_> =
            arguments.iter().filter_map(|word| word.to_str()).take_while(|word| *word != "--").collect();
        let value = |option: &str| {
            let joined = words.iter().find_map(|word| word.strip_prefix(option)?.strip_prefix('='));
            let apart = || words.windows(2).find(|pair| pair[0] == option).map(|pair| pair[1]);
            joined.or_else(apart).filter(|_| words.get(1) == Some(&"check")).map(PathBuf::from)
        };
        // A mistyped line can name any file, so only one that is already a report is replaced.
        let holds = |file: &Path, mark: &str| std::fs::read_to_string(file).is_ok_and(|text| text.contains(mark));
        Reports {
            junit: value("--junit").filter(|file| holds(file, "<testsuites")),
            report: value("--report").filter(|folder| holds(&folder.join(sheet::INDEX), sheet::POLICY)),
        }
    }

    pub fn wants_screenshots(&self) -> bool {
        self.report.is_some()
    }

    pub(super) fn write(&self, outcome: &Outcome) -> Result<()> {
        self.each(|file| junit::write(outcome, file), |folder| sheet::write(outcome, folder))
    }

    /// For a check that could not run.
    pub fn write_failure(&self, cause: &str) -> Result<()> {
        self.each(|file| junit::write_failure(cause, file), |folder| sheet::write_failure(cause, folder))
    }

    /// One that cannot be written does not keep the other from being replaced.
    fn each(&self, junit: impl Fn(&Path) -> io::Result<()>, sheet: impl Fn(&Path) -> io::Result<()>) -> Result<()> {
        let named =
            |path: &Path, outcome: io::Result<()>| outcome.with_context(|| format!("cannot write {}", path.display()));
        let junit = self.junit.as_deref().map_or(Ok(()), |file| named(file, junit(file)));
        junit.and(self.report.as_deref().map_or(Ok(()), |folder| named(folder, sheet(folder))))
    }
}
