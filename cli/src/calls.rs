//! Which tools may be called with nobody watching, and making those calls.

use crate::{
    raw::Raw,
    server::{Connection, FOR_ONE_SERVER, Listing},
    simulations::Fixture,
    terminal::{self, inert},
};
use anyhow::{Context, Result, ensure};
use mcp_host::findings::{
    Finding,
    command::{AnswerUnreadable, CallFailed, NotCalled},
    results::ToolError,
};
use mcp_host::{
    limits,
    model::{content, tool::Tool},
};

const QUOTED_LINES: usize = 40;

#[derive(clap::Args, Clone, Default)]
pub struct CallOptions {
    /// Allow this tool to be called for real, with these arguments if given. Without it, only read-only tools are
    #[arg(long = "call", value_name = "TOOL[=JSON]", value_parser = named_call, group = FOR_ONE_SERVER)]
    calls: Vec<(String, Option<Raw>)>,
}

fn named_call(text: &str) -> Result<(String, Option<Raw>)> {
    let Some((name, arguments)) = text.split_once('=') else { return Ok((text.trim().to_owned(), None)) };
    let arguments =
        Raw::parse(arguments).map_err(|error| anyhow::anyhow!("the arguments must be a JSON object: {error}"))?;
    let arguments = Some(arguments).filter(Raw::is_object).context("the arguments must be a JSON object")?;
    ensure!(!arguments.nests_deeper_than(limits::NESTING), "the arguments nest deeper than {} levels", limits::NESTING);
    Ok((name.trim().to_owned(), Some(arguments)))
}

impl CallOptions {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.calls.iter().map(|(name, _)| name.as_str())
    }

    pub fn allows(&self, tool: &Tool) -> bool {
        tool.read_only || self.names().any(|name| name == tool.name)
    }

    /// Whether the fixture's result is to come from the server.
    pub fn will_call(&self, tool: &Tool, fixture: &Fixture) -> bool {
        fixture.result().is_none() && self.allows(tool) && (fixture.input().is_some() || !tool.needs_arguments())
    }

    /// Adds a fixture with no result yet for each call that was named, or is safe and needed to see a view.
    pub fn add_fixtures(&self, listing: &Listing, fixtures: &mut Vec<Fixture>) -> Result<()> {
        for name in self.names() {
            ensure!(
                listing.tool(name).is_some(),
                "--call {name}: the server has no such tool. {}",
                listing.tool_names()
            );
        }
        for tool in listing.tools() {
            let named: Vec<_> = self.calls.iter().filter(|(name, _)| *name == tool.name).collect();
            let mut inputs: Vec<_> = named.iter().filter_map(|(_, arguments)| arguments.clone()).collect();
            let is_safe = tool.view_uri.is_some() && tool.read_only && !tool.needs_arguments();
            let is_simulated = fixtures.iter().any(|fixture| fixture.tool == tool.name);
            if inputs.is_empty() && !is_simulated && (is_safe || !named.is_empty()) {
                inputs.push(Raw::empty_object());
            }
            for input in inputs {
                let names =
                    (1..).map(|number| if number == 1 { "live call".into() } else { format!("live call {number}") });
                let is_free = |name: &String| !fixtures.iter().any(|it| it.tool == tool.name && it.name == *name);
                let name = names.take(fixtures.len() + 1).find(is_free).unwrap_or_default();
                let fields = Raw::object([("toolInput", input)]);
                fixtures.push(Fixture { tool: tool.name.clone(), name, file: None, fields });
            }
        }
        Ok(())
    }
}

/// How a live call went.
#[derive(Default)]
pub struct CallReport {
    pub findings: Vec<Finding>,
    /// For a call that failed: an error's text that is too long for its finding, then the server's stderr meanwhile.
    pub log: Vec<String>,
}

/// Calls the tool with the fixture's input, and gives the fixture the result.
pub async fn call(connection: &Connection, tool: &Tool, fixture: &mut Fixture) -> CallReport {
    terminal::say(&format!("Calling {}", inert(&tool.name)));
    let stderr = connection.stderr().map(|log| (log, log.position()));
    let arguments = fixture.input().unwrap_or_else(Raw::empty_object);
    let answer =
        connection.ask("tools/call", Raw::object([("name", Raw::of(&tool.name)), ("arguments", arguments)])).await;
    let mut findings = connection.with_faults(|faults| faults.take(&format!("tools/call {}", tool.name)));
    let mut log = Vec::new();
    let has_failed = match answer {
        Ok(result) => {
            let parsed = result.json();
            fixture.fields = fixture.fields.with("toolResult", result).with("fromLiveCall", Raw::of(true));
            let is_error = parsed.get("isError").is_true();
            if is_error {
                let text = content::text_of(&parsed.get("content"), limits::CHARACTERS);
                findings.push(ToolError { tool: &tool.name, text: &headline(&text, &mut log), note: "" }.into());
            }
            is_error
        }
        Err(error) => {
            if !findings.iter().any(|finding| finding.kind == AnswerUnreadable::CODE) {
                findings.push(CallFailed { tool: &tool.name, cause: &headline(&error.message, &mut log) }.into());
            }
            true
        }
    };
    if let Some((stderr, position)) = stderr.filter(|_| has_failed) {
        log.extend(stderr.since(position).await);
    }
    CallReport { findings, log }
}

/// The first line of a text. A traceback ends with its cause, so the last lines go to `log`.
fn headline(text: &str, log: &mut Vec<String>) -> String {
    let mut lines = text.trim().lines().map(|line| inert(line).chars().take(2_000).collect::<String>());
    let first = lines.next().unwrap_or_else(|| "it gave no reason".into());
    log.extend(lines.rev().take(QUOTED_LINES).collect::<Vec<_>>().into_iter().rev());
    first
}

/// Says why a tool's view has no result to show.
pub fn not_called(tool: &Tool, options: &CallOptions, consequence: &'static str) -> Finding {
    let reason = if options.allows(tool) { "it needs arguments" } else { "it is not marked read-only" };
    let call = &format!("{}{}", tool.name, if tool.needs_arguments() { "='{…}'" } else { "" });
    NotCalled { tool: &tool.name, reason, consequence, call }.into()
}
