//! The element in a headless tab: showing it a scene, and waiting for its report.

use super::{
    Session,
    browser::{BROWSER_LIMIT, Tab},
};
use crate::{app, raw::Raw, simulations::Fixture};
use anyhow::{Context, Result, ensure};
use mcp_host::findings::{
    Finding, Severity,
    command::{RenderFailed, RenderTimeout},
};
use serde::Deserialize;
use serde_json::json;
use std::time::{Duration, Instant};
use tokio::time::timeout;

/// How often the page says where it is, when nothing changes.
const POLL: Duration = Duration::from_millis(500);
const SCREENSHOT_LIMIT: Duration = Duration::from_secs(20);
/// The steps at which none of the app's code has run.
const BEFORE_THE_APP: [&str; 4] = ["none", "link", "resource", "sandbox"];

/// What to show.
pub struct Scene<'a> {
    pub tool: &'a str,
    /// With none, the view gets a handshake and an input, and no result.
    pub fixture: Option<&'a Fixture>,
    /// Settings of the element, by attribute.
    pub settings: &'a [(&'a str, &'a str)],
}

#[derive(Deserialize)]
pub struct Report {
    pub status: String,
    pub stage: String,
    pub findings: Vec<Finding>,
}

impl Report {
    /// A check goes by findings, so a render that has failed must have an error.
    fn explained(mut self) -> Report {
        if self.status == "failed" && self.findings.iter().all(|finding| finding.severity != Severity::Error) {
            self.findings.push(RenderFailed { stage: &self.stage }.into());
        }
        self
    }
}

/// The page's `Progress`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Progress {
    #[serde(flatten)]
    report: Report,
    is_settled: bool,
    /// Whether the page waits for the server.
    is_asking: bool,
}

pub struct Element<'a> {
    session: &'a Session,
    tab: Tab,
}

impl<'a> Element<'a> {
    pub(super) fn new(session: &'a Session, tab: Tab) -> Self {
        Element { session, tab }
    }

    /// Replaces the element with a fresh one that shows the scene.
    pub async fn render(&mut self, scene: &Scene<'_>) -> Result<Report> {
        let Session { server, server_url, .. } = self.session;
        let allowed = server.calls.names().collect::<Vec<_>>().join(" ");
        let mut attributes = json!({"tool": scene.tool, "server-url": server_url, "allowed-tools": allowed});
        scene.settings.iter().for_each(|(name, value)| attributes[*name] = json!(value));
        let fixtures = scene.fixture.map(std::slice::from_ref).unwrap_or_default();
        let job = Raw::object([
            ("number", Raw::of(self.session.next_render())),
            ("probe", Raw::of(scene.fixture.is_none())),
            ("app", app::assemble(&server.connection, &server.listing, fixtures)),
            ("attributes", Raw::of(attributes)),
        ]);
        // The element's own start is no part of what is judged.
        timeout(BROWSER_LIMIT, self.tab.invoke::<()>("show", &job)).await.context("the element did not load")??;

        Ok(self.settle(server.connection.timeout).await?.report.explained())
    }

    /// `limit` is for each step, so a view that is slow all along, as on a busy machine, does not run out of time.
    async fn settle(&mut self, limit: Duration) -> Result<Progress> {
        let (mut stage, mut since, mut allowed) = (String::new(), Instant::now(), limit);
        loop {
            let wait = Raw::of(json!({"stage": stage, "milliseconds": POLL.as_millis() as u64}));
            let now = timeout(BROWSER_LIMIT, self.tab.invoke::<Progress>("progress", &wait)).await;
            let mut now = now.context("the browser stopped answering")??;
            if now.is_settled {
                return Ok(now);
            }
            if now.report.stage != stage {
                (stage, since, allowed) = (now.report.stage, Instant::now(), limit);
                continue;
            }
            // A request has a deadline of its own, which blames the server, and must be the first to pass.
            if now.is_asking {
                allowed = limit.saturating_mul(2).saturating_add(POLL * 2);
            }
            if BEFORE_THE_APP.contains(&stage.as_str()) {
                let is_in_time = since.elapsed() < allowed.saturating_add(BROWSER_LIMIT);
                ensure!(is_in_time, "the browser did not get past the {stage} step");
            } else if since.elapsed() > allowed {
                now.report
                    .findings
                    .insert(0, RenderTimeout { stage: &stage, seconds: &limit.as_secs_f64().to_string() }.into());
                now.report.status = "failed".into();
                return Ok(now);
            }
        }
    }

    /// A PNG of the whole conversation. None if a view that has hung keeps the page from being drawn.
    pub async fn screenshot(&mut self) -> Result<Option<Vec<u8>>> {
        let limit = self.session.server.connection.timeout.max(SCREENSHOT_LIMIT);
        let picture = async {
            let hidden = self.tab.invoke("overflow", &Raw::empty_object()).await?;
            self.tab.screenshot(hidden).await
        };
        timeout(limit, picture).await.ok().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_render_with_no_error_gets_one() {
        for (status, codes) in [("failed", vec!["render-failed"]), ("rendered", vec![])] {
            let report = Report { status: status.into(), stage: "input".into(), findings: Vec::new() }.explained();
            assert_eq!(Vec::from_iter(report.findings.iter().map(|finding| finding.kind.code)), codes);
        }
    }
}
