//! The project's commands: `cargo xtask <command>`.

mod bench;
mod build;
mod cache;
mod json_suite;
mod notices;
mod programs;
mod settings;
mod setup;
mod test;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use build::{Mode, Part};
use programs::{cargo, hand_over};

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Builds, runs and tests the project")]
enum Task {
    /// Build what is stale: the package in dist/, then the examples
    Build {
        #[command(flatten)]
        mode: Mode,
        /// Build only these parts [default: all, or with --dev: sandbox wasm bundles]
        parts: Vec<Part>,
    },
    /// Build what is stale, start the demo and print its URL
    Demo {
        #[command(flatten)]
        mode: Mode,
        /// Passed to demo-server, such as --port 4000
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Run lints, types, native tests and browser tests
    Test {
        /// Run only rustfmt and the tests that need no browser
        #[arg(long)]
        quick: bool,
    },
    /// Run the tests of `Json` against its wasm back end, under Node
    TestJson,
    /// Time the built package beside its peers, and print the figures as Markdown
    #[command(disable_help_flag = true)]
    Bench {
        /// Rows and options; --help lists them
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Install the last commit from git with npm and cargo, and use it in other frameworks
    ReleaseCheck,
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    // Every path in this crate is relative to the repository's root.
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))?;
    match task {
        Task::Build { mode, parts } if parts.is_empty() => build::parts(mode, mode.default_parts()),
        Task::Build { mode, parts } => build::parts(mode, &parts),
        Task::Demo { mode, arguments } => {
            build::parts(mode, Part::ALL)?;
            hand_over(cargo("run --package demo-server --").args(arguments))
        }
        Task::Test { quick: true } => test::quick(),
        Task::Test { quick: false } => test::everything(),
        Task::TestJson => json_suite::run(),
        Task::Bench { arguments } => bench::run(&arguments),
        Task::ReleaseCheck => test::release(),
    }
}
