//! What a check found. It serializes as the `--json` output, and prints as a compiler's would.

use super::{
    Options,
    accept::{Acceptance, Accepted},
    hosts::{HostVerdict, Standing},
    plan::Setting,
    shard::Shard,
};
use crate::diagnostic::diagnostic;
use crate::{
    simulations::Fixture,
    terminal::{CYAN, GREEN, RED, YELLOW, count, inert, quoted},
};
use mcp_host::findings::{Finding, Severity};
use serde::Serialize;
use std::time::Duration;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub server: String,
    pub passed: bool,
    pub errors: usize,
    pub warnings: usize,
    pub seconds: f64,
    /// About the server as a whole.
    pub findings: Vec<Finding>,
    pub cases: Vec<Case>,
    /// Of the whole run, each once.
    pub accepted: Vec<Listed>,
    pub unmatched_acceptances: Vec<Acceptance>,
    pub hosts: Vec<HostVerdict>,
    pub shard: Option<Shard>,
    /// The mildest severity that fails the check.
    #[serde(skip)]
    pub fails_at: Severity,
}

/// An accepted finding, and where it came up.
#[derive(Serialize)]
pub struct Listed {
    #[serde(flatten)]
    pub accepted: Accepted,
    /// None for one about the server as a whole.
    pub case: Option<String>,
    pub under: Option<String>,
    #[serde(skip)]
    pub place: String,
}

/// Where a case's result came from.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Simulation,
    Live,
    /// There is no result, so the view gets the contract and handshake checks alone.
    None,
}

#[derive(Serialize)]
pub struct Case {
    pub tool: String,
    pub name: String,
    pub file: Option<String>,
    pub result: Source,
    pub findings: Vec<Finding>,
    pub accepted: Vec<Accepted>,
    /// What the server wrote about a live call that failed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub log: Vec<String>,
    pub renders: Vec<Render>,
    #[serde(skip)]
    pub fixture: Fixture,
}

#[derive(Serialize)]
pub struct Render {
    #[serde(flatten)]
    pub setting: Setting,
    pub status: String,
    pub stage: String,
    pub seconds: f64,
    pub findings: Vec<Finding>,
    pub accepted: Vec<Accepted>,
    #[serde(skip)]
    pub screenshot: Option<Vec<u8>>,
}

impl Render {
    pub fn has_failed(&self) -> bool {
        self.status == "failed"
    }
}

/// What a render's tile and its line of progress say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Error,
    FailedButAccepted,
    Warning,
    Accepted,
    /// Nothing is wrong so far, but the view was never given a result.
    NoResult,
    Ok,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Verdict::Error => "error",
            Verdict::FailedButAccepted => "failed, accepted",
            Verdict::Warning => "warning",
            Verdict::Accepted => "accepted",
            Verdict::NoResult => "no result",
            Verdict::Ok => "ok",
        }
    }
}

impl Case {
    pub fn new(fixture: Fixture) -> Case {
        Case {
            tool: fixture.tool.clone(),
            name: fixture.name.clone(),
            file: fixture.file.as_ref().map(|file| file.display().to_string()),
            result: if fixture.result().is_some() { Source::Simulation } else { Source::None },
            findings: Vec::new(),
            accepted: Vec::new(),
            log: Vec::new(),
            renders: Vec::new(),
            fixture,
        }
    }

    #[cfg(test)]
    pub fn named(tool: &str, name: &str) -> Case {
        Case::new(Fixture { tool: tool.into(), name: name.into(), file: None, fields: crate::raw::Raw::empty_object() })
    }

    fn place(&self) -> String {
        self.file.as_ref().map_or_else(|| self.title(), |file| format!("{file} ({})", self.tool))
    }

    pub fn title(&self) -> String {
        format!("{} ({})", self.tool, self.name)
    }

    /// What went wrong with the call counts against each render of it.
    pub fn verdict(&self, render: &Render) -> Verdict {
        let mut accepted = self.accepted.iter().chain(&render.accepted);
        match self.findings.iter().chain(&render.findings).map(|finding| finding.severity).min() {
            Some(Severity::Error) => Verdict::Error,
            _ if render.has_failed() => Verdict::FailedButAccepted,
            Some(Severity::Warning) => Verdict::Warning,
            _ if accepted.any(|it| it.finding.severity != Severity::Info) => Verdict::Accepted,
            _ if self.result == Source::None => Verdict::NoResult,
            _ => Verdict::Ok,
        }
    }

    /// Each finding once, the gravest first, with the settings that it came up under.
    pub fn distinct_findings(&self) -> Vec<(&Finding, Option<String>)> {
        let mut distinct = self.distinct(&self.findings, |render| &render.findings);
        distinct.sort_by_key(|(finding, _)| finding.severity);
        distinct
    }

    fn distinct<'a, T: PartialEq>(&'a self, own: &'a [T], of: fn(&Render) -> &[T]) -> Vec<(&'a T, Option<String>)> {
        let mut distinct: Vec<_> = own.iter().map(|item| (item, None)).collect();
        for item in self.renders.iter().flat_map(of) {
            if distinct.iter().all(|(known, _)| *known != item) {
                let under = self.renders.iter().filter(|render| of(render).contains(item));
                let labels: Vec<_> = under.map(|render| render.setting.label()).collect();
                distinct.push((item, Some(labels.join(", "))));
            }
        }
        distinct
    }

    fn listed(&self) -> impl Iterator<Item = Listed> {
        self.distinct(&self.accepted, |render| &render.accepted).into_iter().map(|(accepted, under)| Listed {
            accepted: accepted.clone(),
            case: Some(self.name.clone()),
            under,
            place: self.place(),
        })
    }
}

impl Outcome {
    /// `findings` and `accepted` are those about the server as a whole.
    pub fn new(
        server: String,
        findings: Vec<Finding>,
        accepted: Vec<Accepted>,
        cases: Vec<Case>,
        took: Duration,
        options: &Options,
    ) -> Self {
        let hosts = options.matrix.hosts().map(|host| HostVerdict::new(host, &findings, &accepted, &cases)).collect();
        let of_server = |accepted| Listed { accepted, case: None, under: None, place: server.clone() };
        let accepted: Vec<_> = accepted.into_iter().map(of_server).chain(cases.iter().flat_map(Case::listed)).collect();
        let is_unmatched = |acceptance: &&Acceptance| {
            !accepted.iter().any(|it| acceptance.covers(&it.accepted.finding, it.accepted.tool.as_deref()))
        };
        let unmatched_acceptances = options.acceptances.iter().filter(is_unmatched).cloned().collect();
        let in_cases = cases.iter().flat_map(Case::distinct_findings).map(|(finding, _)| finding);
        let all: Vec<_> = findings.iter().chain(in_cases).map(|finding| finding.severity).collect();
        let total = |severity| all.iter().filter(|found| **found == severity).count();
        let fails_at = if options.deny_warnings { Severity::Warning } else { Severity::Error };
        Outcome {
            server,
            passed: all.iter().all(|severity| *severity > fails_at),
            errors: total(Severity::Error),
            warnings: total(Severity::Warning),
            seconds: rounded(took),
            findings,
            cases,
            accepted,
            unmatched_acceptances,
            hosts,
            shard: options.shard,
            fails_at,
        }
    }

    pub fn summary(&self) -> String {
        let renders = count(self.cases.iter().map(|case| case.renders.len()).sum(), "render");
        let (errors, warnings) = (count(self.errors, "error"), count(self.warnings, "warning"));
        let unrun = match self.cases.iter().filter(|case| case.result == Source::None).count() {
            0 => String::new(),
            views => format!("; {} checked without a result", count(views, "view")),
        };
        let accepted = match self.accepted.len() {
            0 => String::new(),
            findings => format!(", {findings} accepted"),
        };
        let shard = self.shard.map(|Shard { index, total }| format!("; shard {index}/{total}")).unwrap_or_default();
        format!("{renders} in {:.1} s: {errors}, {warnings}{accepted}{unrun}{shard}", self.seconds)
    }

    pub fn text(&self) -> String {
        let mut parts: Vec<_> = self.findings.iter().map(|it| diagnostic(it, Some(&self.server), None)).collect();
        for case in &self.cases {
            let place = case.place();
            let distinct = case.distinct_findings();
            parts.extend(distinct.iter().map(|(finding, under)| diagnostic(finding, Some(&place), under.as_deref())));
            parts.extend(quoted(&case.title(), &case.log));
        }
        parts.extend(self.accepted.iter().map(|it| it.accepted.text(Some(&it.place), it.under.as_deref())));
        let unmatched = self.unmatched_acceptances.iter();
        parts.extend(unmatched.map(|it| format!("{CYAN}note{CYAN:#}: {}\n", inert(&it.matched_nothing()))));
        let (colour, verdict) = if self.passed { (GREEN, "Passed") } else { (RED, "Failed") };
        parts.push(format!("{colour}{verdict}{colour:#} {}\n{}", self.summary(), self.host_lines()));
        parts.join("\n")
    }

    fn host_lines(&self) -> String {
        let width = self.hosts.iter().map(|it| it.host.len()).max().unwrap_or(0);
        let line = |it: &HostVerdict| {
            let colour = match it.verdict {
                Standing::Works => GREEN,
                Standing::WorksWithLimits => YELLOW,
                Standing::Fails => RED,
                Standing::NotChecked => CYAN,
            };
            format!("  {:width$}  {colour}{}{colour:#}{}\n", it.host, it.verdict.words(), it.why())
        };
        self.hosts.iter().map(line).collect()
    }
}

pub fn rounded(duration: Duration) -> f64 {
    (duration.as_secs_f64() * 1000.0).round() / 1000.0
}
