//! `mcp-apps snapshot`: a server as one `app` JSON.

use crate::diagnostic::diagnostic;
use crate::{
    app,
    calls::{self, CallOptions},
    raw::Raw,
    server::{Connector, ServerOptions, extension},
    session::Server,
    terminal,
};
use anyhow::{Context, Result};
use mcp_host::findings::{
    Finding, Severity,
    command::{ReadFailed, SnapshotTooLarge},
};
use mcp_host::limits;
use serde_json::json;
use std::{collections::BTreeSet, io::Write, path::PathBuf, process::ExitCode};

#[derive(clap::Args)]
pub struct Options {
    /// Write to this file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    calls: CallOptions,
    #[command(flatten)]
    server: ServerOptions,
}

pub async fn run(Options { output, calls, server }: Options) -> Result<ExitCode> {
    let connector = Connector::new(server)?;
    let (mut server, mut fixtures) = Server::open(&connector, calls).await?;
    let mut findings = extension::compare(!connector.options.no_ui_extension, &server.listing.with_views(), None);
    let mut logs = Vec::new();
    for tool in server.listing.tools() {
        let mut is_shown = false;
        for fixture in fixtures.iter_mut().filter(|fixture| fixture.tool == tool.name) {
            is_shown |= fixture.result().is_some();
            if server.calls.will_call(tool, fixture) {
                let mut report = calls::call(&server.connection, tool, fixture).await;
                findings.append(&mut report.findings);
                logs.push(terminal::quoted(&tool.name, &report.log));
                is_shown = true;
            }
        }
        if tool.view_uri.is_some() && !is_shown {
            findings.push(calls::not_called(tool, &server.calls, "The snapshot has no result for its view."));
        }
    }
    server.listing.resources = read_views(&server, &mut findings).await;
    server.ensure_alive().await?;
    findings.extend(server.findings());

    let app = app::assemble(&server.connection, &server.listing, &fixtures);
    // With `<` escaped, the file can be pasted into a <script> element.
    let text = app.pretty().replace('<', "\\u003c");
    findings.extend(excess(&text));
    match &output {
        Some(file) => std::fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))?,
        None => std::io::stdout().write_all(text.as_bytes())?,
    }
    findings.iter().for_each(|finding| terminal::say(&diagnostic(finding, None, None)));
    logs.iter().flatten().for_each(|log| terminal::say(log));
    Ok(ExitCode::from(u8::from(findings.iter().any(|finding| finding.severity == Severity::Error))))
}

/// Answers that are each within the element's limits can add up to an app that is not.
fn excess(written: &str) -> Option<Finding> {
    let is_too_large = written.len() > limits::APP_CHARACTERS && written.chars().count() > limits::APP_CHARACTERS;
    is_too_large.then(|| SnapshotTooLarge { limit: &limits::megabytes(limits::APP_CHARACTERS) }.into())
}

/// Each view's list entry and contents, as a client would return them. Other resources are the user's data.
async fn read_views(Server { connection, listing, .. }: &Server, findings: &mut Vec<Finding>) -> Vec<Raw> {
    let uri_of = |entry: &Raw| entry.get("uri")?.string();
    let listed = listing.resources.iter().filter_map(uri_of);
    let linked = listing.tools().filter_map(|tool| tool.view_uri.clone());
    let uris: BTreeSet<_> = listed.filter(|uri| uri.starts_with("ui://")).chain(linked).collect();
    let mut resources = Vec::new();
    for uri in uris {
        resources.extend(listing.resources.iter().filter(|entry| uri_of(entry).as_ref() == Some(&uri)).cloned());
        match connection.ask("resources/read", Raw::of(json!({"uri": uri}))).await {
            Ok(read) => resources.extend(read.get("contents").and_then(|it| it.items()).unwrap_or_default()),
            Err(error) => findings.push(ReadFailed { uri: &uri, cause: &error.message }.into()),
        }
    }
    resources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_app_that_the_element_would_refuse_is_named() {
        assert_eq!(excess(&"x".repeat(limits::APP_CHARACTERS)), None);
        let finding = excess(&"x".repeat(limits::APP_CHARACTERS + 1)).unwrap();
        assert!(finding.kind.code == "snapshot-too-large" && finding.message.contains("128 MB"));
    }
}
