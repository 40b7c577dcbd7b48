//! A finding, in the element's format, whether the element made it or a command did.

use crate::terminal::{BOLD, CYAN, RED, YELLOW, inert};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

impl Severity {
    pub fn word(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "note",
        }
    }
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Finding {
    pub code: String,
    pub severity: Severity,
    pub blame: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}

/// What the commands find by themselves.
#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    AnswerInvalid { request: String, problems: String },
    AnswerUnreadable { request: String, cause: String },
    AnswerRepeated { request: String },
    StdoutNoise { line: String },
    ExtensionNotCompared { cause: String },
    ViewsNeedExtension { tools: String },
    ViewsHiddenByExtension { tools: String },
    NoViews,
    ToolUnnamed,
    ToolRepeated { tool: String },
    ListFailed { method: String, cause: String },
    CursorRepeated { method: String, cursor: String },
    ListTooLong { method: String, pages: usize, items: usize },
    SimulationBroken { cause: String },
    SimulationUnknownTool { file: String, tool: String, known: String },
    SimulationUnknownKey { file: String, key: String },
    NotASimulation { file: String },
    FilesSkipped { files: String },
    NotCalled { tool: String, is_read_only: bool, needs_arguments: bool, consequence: &'static str },
    CallFailed { tool: String, cause: String },
    ToolError { tool: String, text: String },
    CallWithheld { tool: String },
    ReadFailed { uri: String, cause: String },
    SnapshotTooLarge { limit: String },
    RenderTimeout { stage: String, seconds: f64 },
    RenderFailed { stage: String },
}

impl From<Problem> for Finding {
    fn from(problem: Problem) -> Finding {
        use {Problem::*, Severity::*};
        let of = |blame: &str, severity, code: &str, message: String, fix: &str| Finding {
            code: code.into(),
            severity,
            blame: blame.into(),
            message,
            fix: (!fix.is_empty()).then(|| fix.into()),
        };
        let server = |severity, code, message, fix: &str| of("server", severity, code, message, fix);
        match problem {
            AnswerInvalid { request, problems } => server(
                Error,
                "answer-invalid",
                format!("The answer to {request} fails in real clients: {problems}."),
                "Leave out a field that has no value, and use the protocol's own names. In Pydantic, that is exclude_none=True and by_alias=True.",
            ),
            AnswerUnreadable { request, cause } => server(
                Error,
                "answer-unreadable",
                format!("Real clients cannot use the answer to {request}: {cause}."),
                "",
            ),
            AnswerRepeated { request } => server(
                Error,
                "answer-repeated",
                format!(
                    "The server answered {request} twice. Real clients keep the first answer, and report the second as an error."
                ),
                "Answer each request once.",
            ),
            StdoutNoise { line } => server(
                Warning,
                "stdout-noise",
                format!("The server wrote something other than MCP to stdout: {line}"),
                "Log to stderr.",
            ),
            ExtensionNotCompared { cause } => server(
                Info,
                "extension-not-compared",
                format!("A second connection, made to see what the UI extension changes, failed: {cause}"),
                "",
            ),
            ViewsNeedExtension { tools } => server(
                Info,
                "views-need-extension",
                format!("These tools have a view only when the client advertises the UI extension: {tools}."),
                "",
            ),
            ViewsHiddenByExtension { tools } => server(
                Error,
                "views-hidden-by-extension",
                format!("These tools lose their view when the client advertises the UI extension: {tools}."),
                "Look for capabilities.extensions[\"io.modelcontextprotocol/ui\"], which UI hosts send.",
            ),
            NoViews => server(
                Error,
                "no-views",
                "No tool has a view, although the UI extension was advertised.".into(),
                "Set _meta.ui.resourceUri on a tool to the ui:// URI of its HTML resource.",
            ),
            ToolUnnamed => server(Error, "tool-unnamed", "A listed tool has no name.".into(), ""),
            ToolRepeated { tool } => server(
                Error,
                "tool-repeated",
                format!(
                    "tools/list names {tool} more than once. Hosts differ on which one they use, and some refuse the list."
                ),
                "Give each tool its own name.",
            ),
            ListFailed { method, cause } => server(Warning, "list-failed", format!("{method} failed: {cause}"), ""),
            CursorRepeated { method, cursor } => server(
                Warning,
                "cursor-repeated",
                format!("{method} gave the cursor \"{cursor}\" again, so listing stopped there."),
                "Give each page a new nextCursor, and the last page none.",
            ),
            ListTooLong { method, pages, items } => server(
                Error,
                "list-too-long",
                format!("{method} had not ended after {pages} pages and {items} items."),
                "",
            ),
            SimulationBroken { cause } => server(Error, "simulation-broken", cause, ""),
            SimulationUnknownTool { file, tool, known } => server(
                Error,
                "simulation-unknown-tool",
                format!("{file} simulates \"{tool}\", which the server does not list. {known}."),
                "",
            ),
            SimulationUnknownKey { file, key } => {
                server(Warning, "simulation-unknown-key", format!("{file}: \"{key}\" is ignored."), "")
            }
            NotASimulation { file } => {
                server(Warning, "not-a-simulation", format!("{file} names no \"tool\", so it was left out."), "")
            }
            FilesSkipped { files } => server(
                Info,
                "files-skipped",
                format!("Only .json and .jsonc files are read as simulations, and no hidden ones. Left out: {files}."),
                "",
            ),
            NotCalled { tool, is_read_only, needs_arguments, consequence } => {
                let reason = if is_read_only { "it needs arguments" } else { "it is not marked read-only" };
                let arguments = if needs_arguments { "='{…}'" } else { "" };
                server(
                    Info,
                    "not-called",
                    format!("{tool} was not called, because {reason}. {consequence}"),
                    &format!("Add a simulation that has a toolResult, or pass --call {tool}{arguments}."),
                )
            }
            CallFailed { tool, cause } => server(Error, "call-failed", format!("Calling {tool} failed: {cause}"), ""),
            ToolError { tool, text } => server(Error, "tool-error", format!("{tool} returned an error: {text}"), ""),
            CallWithheld { tool } => of(
                "app",
                Warning,
                "call-withheld",
                format!("The view called {tool} as it loaded. It is not marked read-only, so it got an error."),
                &format!("Answer it in the simulation's serverTools, set readOnlyHint, or pass --call {tool}."),
            ),
            ReadFailed { uri, cause } => server(Error, "read-failed", format!("Reading {uri} failed: {cause}"), ""),
            SnapshotTooLarge { limit } => server(
                Error,
                "snapshot-too-large",
                format!("The element will refuse this snapshot, which is past its limit of {limit}."),
                "Simulate the tools that have such results with smaller ones.",
            ),
            RenderTimeout { stage, seconds } => of(
                "app",
                Error,
                "render-timeout",
                format!("The view made no progress from the {stage} step in {seconds} s."),
                "",
            ),
            RenderFailed { stage } => {
                of("app", Error, "render-failed", format!("The view failed at the {stage} step."), "")
            }
        }
    }
}

impl Finding {
    /// As a compiler prints a diagnostic: what, then where, then what to do.
    pub fn diagnostic(&self, place: Option<&str>, under: Option<&str>) -> String {
        let colour = match self.severity {
            Severity::Error => RED,
            Severity::Warning => YELLOW,
            Severity::Info => CYAN,
        };
        let (word, code, message) = (self.severity.word(), inert(&self.code), inert(&self.message));
        let mut text = format!("{colour}{word}[{code}]{colour:#}{BOLD}: {message}{BOLD:#}\n");
        let blame = (self.severity != Severity::Info).then_some(self.blame.as_str());
        let details = [("-->", place), (" = under:", under), (" = blame:", blame), (" = fix:", self.fix.as_deref())];
        for (lead, detail) in details {
            if let Some(detail) = detail {
                text += &format!("  {CYAN}{lead}{CYAN:#} {}\n", inert(detail));
            }
        }
        text
    }
}
