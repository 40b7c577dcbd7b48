//! `mcp-apps`: inspect, check and snapshot the apps of any MCP server.
//!
//! [`session::Session`] joins a server, a browser and the element. Each command is a module with its `Options` and a
//! `run`.

pub mod app;
pub mod calls;
pub mod check;
mod config;
mod diagnostic;
pub mod inspect;
mod process;
pub mod raw;
pub mod server;
pub mod session;
pub mod simulations;
pub mod snapshot;
mod terminal;
mod web;

use clap::{CommandFactory, FromArgMatches, Parser, error::ErrorKind};
use std::{ffi::OsString, process::ExitCode};

const COULD_NOT_RUN: u8 = 2;
const INTERRUPTED: u8 = 130;

/// Inspect, check and snapshot the apps of any MCP server.
#[derive(Parser)]
#[command(name = "mcp-apps", version, after_help = EXAMPLES)]
enum Command {
    /// Open the server in the inspector
    Inspect(inspect::Options),
    /// Render every view in headless Chromium and report what is wrong
    #[command(after_help = "Exit status: 0 when clean, 1 on an error finding, 2 when the check could not run.")]
    Check(check::Options),
    /// Write the server as one JSON file that <mcp-inspector> shows with no server
    Snapshot(snapshot::Options),
}

const EXAMPLES: &str = "Examples:
  mcp-apps inspect http://localhost:3001/mcp
  mcp-apps check --simulations tests/simulations -- node server.js --stdio
  mcp-apps snapshot --output app.json -- python server.py
  mcp-apps check    (with the server and the options in mcp-apps.toml)";

/// Runs a command line, whose first word is the program's name, and ends whatever it started.
pub async fn run(arguments: Vec<OsString>) -> ExitCode {
    let command = match parse(&arguments) {
        Ok(command) => command,
        Err(code) => return code,
    };
    model_chat::install_tls();
    let run = async {
        match command {
            Command::Inspect(options) => inspect::run(options).await,
            Command::Check(options) => check::run(options).await,
            Command::Snapshot(options) => snapshot::run(options).await,
        }
    };
    let outcome = tokio::select! {
        // The handlers must be in place before any child starts.
        biased;
        Ok(()) = interrupted() => Ok(ExitCode::from(INTERRUPTED)),
        outcome = run => outcome,
    };
    let code = outcome.unwrap_or_else(|error| {
        terminal::error(&error);
        ExitCode::from(COULD_NOT_RUN)
    });
    process::end_all().await;
    code
}

/// The command line and the config file as one command. Otherwise it has printed why not, or the help.
fn parse(typed: &[OsString]) -> Result<Command, ExitCode> {
    let program = Command::command().mut_subcommands(config::extend);
    let read = |words: &[OsString]| Command::from_arg_matches(&program.clone().try_get_matches_from(words)?);
    let mut whole = typed.to_vec();
    let configured = config::complete(&program, &mut whole);
    let refuse = |cause: String| {
        for words in [typed, &whole] {
            let _ = check::Reports::named_in(words).write_failure(&cause);
        }
        ExitCode::from(COULD_NOT_RUN)
    };
    let print = |error: clap::Error| {
        let _ = error.print();
        if error.use_stderr() { refuse(error.to_string()) } else { ExitCode::SUCCESS }
    };
    // The file can supply what is missing, and can mend nothing else.
    if let Some(error) = read(typed).err().filter(|error| error.kind() != ErrorKind::MissingRequiredArgument) {
        return Err(print(error));
    }
    let acceptances = configured.map_err(|error| {
        terminal::error(&error);
        refuse(format!("{error:#}"))
    })?;
    let mut command = read(&whole).map_err(print)?;
    if let Command::Check(options) = &mut command {
        options.acceptances = acceptances;
    }
    Ok(command)
}

#[cfg(unix)]
async fn interrupted() -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut hang_up) = (signal(SignalKind::terminate())?, signal(SignalKind::hangup())?);
    tokio::select! {
        pressed = tokio::signal::ctrl_c() => pressed,
        _ = terminate.recv() => Ok(()),
        _ = hang_up.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
async fn interrupted() -> std::io::Result<()> {
    tokio::signal::ctrl_c().await
}
