//! `mcp-apps check`: the options, and the steps from connecting to the exit status.

mod accept;
mod hosts;
mod junit;
mod outcome;
mod plan;
mod render;
mod reports;
mod shard;
mod sheet;

pub use accept::Acceptance;
pub use reports::Reports;

use crate::{
    calls::CallOptions,
    server::{Connector, DeploymentOptions, ServerOptions, extension},
    session::{Browser, BrowserOptions, Server, Session},
};
use anyhow::{Result, ensure};
use mcp_host::{
    findings::{
        Severity,
        contract::{check_tool, check_tool_under},
    },
    model::{profile::Profile, tool::Tool},
};
use outcome::Outcome;
use shard::Shard;
use std::{io::Write, process::ExitCode, sync::Arc, time::Instant};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    matrix: plan::MatrixOptions,
    /// Check only this tool. This does not allow it to be called
    #[arg(long = "tool", value_name = "NAME")]
    tools: Vec<String>,
    /// Check only this part of the cases, such as 1/4
    #[arg(long, value_name = "INDEX/TOTAL", value_parser = Shard::parse)]
    shard: Option<Shard>,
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
    /// From the config file.
    #[arg(skip)]
    pub acceptances: Vec<Acceptance>,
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
    let ((server, cases), browser) = tokio::try_join!(open, async { Ok(Browser::launch(&options.browser).await) })?;
    let (mut cases, elsewhere) = match options.shard {
        Some(shard) => shard.split(cases),
        None => (cases, Vec::new()),
    };
    let advertised = !options.server.no_ui_extension;
    let compare = extension::views_when(&connector, !advertised);
    let (server, cases, other) = if cases.is_empty() {
        (Arc::new(server), Ok(cases), compare.await)
    } else {
        let session = Session::new(server, browser?, options.deployment.url(&options.server)).await?;
        plan::make_calls(&session.server, &mut cases).await;
        session.server.ensure_alive().await?;
        for case in &mut cases {
            case.accepted = accept::take(&options.acceptances, &mut case.findings, Some(&case.tool));
        }
        let (cases, other) = tokio::join!(render::all(&session, cases, &settings, options), compare);
        (session.server.clone(), cases, other)
    };
    server.ensure_alive().await?;
    let (cases, mut findings) = (cases?, server.findings());
    let mut accepted = accept::take(&options.acceptances, &mut findings, None);

    // A misplaced link is why a tool has no view to render, so the definitions of those that were not are checked too.
    let mut profiles = Profile::built_in();
    profiles.retain(|profile| settings.iter().any(|setting| setting.host == profile.id));
    let has_case = |tool: &Tool| cases.iter().chain(&elsewhere).any(|case| case.tool == tool.name);
    for tool in server.listing.tools().filter(|tool| options.covers(&tool.name) && !has_case(tool)) {
        let under_hosts = profiles.iter().flat_map(|profile| check_tool_under(tool, profile));
        let mut own = check_tool(tool)
            .into_iter()
            .chain(under_hosts)
            .filter(|finding| finding.severity != Severity::Info)
            .collect();
        accepted.extend(accept::take(&options.acceptances, &mut own, Some(&tool.name)));
        findings.append(&mut own);
    }
    let mut compared = extension::compare(advertised, &server.listing.with_views(), other.as_ref());
    accepted.extend(accept::take(&options.acceptances, &mut compared, None));
    findings.append(&mut compared);

    let name = server.connection.name().map_or_else(|| options.server.label(), str::to_owned);
    let outcome = Outcome::new(name, findings, accepted, cases, started.elapsed(), options);
    let is_rendered = outcome.cases.iter().any(|case| !case.renders.is_empty())
        || elsewhere.iter().any(|case| plan::would_render(&server, case, &settings));
    ensure!(
        !outcome.passed || is_rendered,
        "nothing was rendered: the chosen tools have no view or result that the chosen hosts show"
    );
    Ok(outcome)
}
