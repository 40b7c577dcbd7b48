//! `mcp-apps check`: the options, and the steps from connecting to the exit status.

mod junit;
mod outcome;
mod plan;
mod render;
mod reports;
mod sheet;

pub use reports::Reports;

use crate::{
    calls::CallOptions,
    server::{Connector, DeploymentOptions, ServerOptions, extension},
    session::{Browser, BrowserOptions, Server, Session},
};
use anyhow::{Result, ensure};
use mcp_host::{
    findings::{Severity, contract::check_tool},
    model::tool::Tool,
};
use outcome::Outcome;
use std::{io::Write, process::ExitCode, time::Instant};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    matrix: plan::MatrixOptions,
    /// Check only this tool. This does not allow it to be called
    #[arg(long = "tool", value_name = "NAME")]
    tools: Vec<String>,
    #[command(flatten)]
    calls: CallOptions,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reports: Reports,
    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    browser: BrowserOptions,
    #[command(flatten)]
    deployment: DeploymentOptions,
    #[command(flatten)]
    server: ServerOptions,
}

impl Options {
    fn covers(&self, tool: &str) -> bool {
        self.tools.is_empty() || self.tools.iter().any(|wanted| wanted == tool)
    }
}

pub async fn run(options: Options) -> Result<ExitCode> {
    // However this run ends, no report of an earlier one may stand for it.
    options.reports.write_failure("The check did not finish.")?;
    let outcome =
        check(&options).await.inspect_err(|error| drop(options.reports.write_failure(&format!("{error:#}"))))?;
    let text = if options.json { serde_json::to_string_pretty(&outcome)? + "\n" } else { outcome.text() };
    // Whoever closed the pipe still gets the files and the exit status.
    let _ = anstream::stdout().write_all(text.as_bytes());
    options.reports.write(&outcome).inspect_err(|error| drop(options.reports.write_failure(&format!("{error:#}"))))?;
    Ok(ExitCode::from(u8::from(!outcome.passed)))
}

async fn check(options: &Options) -> Result<Outcome> {
    let started = Instant::now();
    let settings = options.matrix.settings()?;
    let connector = Connector::new(options.server.clone())?;
    let open = async {
        let (server, fixtures) = Server::open(&connector, options.calls.clone()).await?;
        let cases = plan::cases(&server.listing, fixtures, options)?;
        anyhow::Ok((server, cases))
    };
    // What is wrong with the server is said first, and a browser that cannot start is known before any call.
    let ((server, mut cases), browser) = tokio::try_join!(open, async { Ok(Browser::launch(&options.browser).await) })?;
    let session = Session::new(server, browser?, options.deployment.url(&options.server)).await?;
    let server = &*session.server;
    plan::make_calls(server, &mut cases).await;
    server.ensure_alive().await?;

    let advertised = !options.server.no_ui_extension;
    let (cases, other) =
        tokio::join!(render::all(&session, cases, &settings, options), extension::views_when(&connector, !advertised));
    server.ensure_alive().await?;
    let (cases, mut findings) = (cases?, server.findings());
    // A misplaced link is why a tool has no view to render, so the definitions of those that were not are checked too.
    let is_unrendered = |tool: &&Tool| options.covers(&tool.name) && cases.iter().all(|case| case.tool != tool.name);
    let unrendered = server.listing.tools().filter(is_unrendered).flat_map(check_tool);
    findings.extend(unrendered.filter(|finding| finding.severity != Severity::Info));
    findings.extend(extension::compare(advertised, &server.listing.with_views(), other.as_ref()));
    let name = server.connection.name().map_or_else(|| options.server.label(), str::to_owned);
    let outcome = Outcome::new(name, findings, cases, started.elapsed(), options.deny_warnings);
    ensure!(
        !outcome.passed || outcome.cases.iter().any(|case| !case.renders.is_empty()),
        "nothing was rendered: the chosen tools have no view or result that the chosen hosts show"
    );
    Ok(outcome)
}
