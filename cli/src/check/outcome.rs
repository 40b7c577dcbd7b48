//! What a check found. It serializes as the `--json` output, and prints as a compiler's would.

use super::plan::Setting;
use crate::diagnostic::diagnostic;
use crate::{
    simulations::Fixture,
    terminal::{GREEN, RED, count, quoted},
};
use mcp_host::findings::{Finding, Severity};
use serde::Serialize;
use std::time::Duration;

#[derive(Serialize)]
pub struct Outcome {
    pub server: String,
    pub passed: bool,
    pub errors: usize,
    pub warnings: usize,
    pub seconds: f64,
    /// About the server as a whole.
    pub findings: Vec<Finding>,
    pub cases: Vec<Case>,
    /// The mildest severity that fails the check.
    #[serde(skip)]
    pub fails_at: Severity,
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
    #[serde(skip)]
    pub screenshot: Option<Vec<u8>>,
}

/// What a render's tile and its line of progress say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Error,
    Warning,
    /// Nothing is wrong so far, but the view was never given a result.
    NoResult,
    Ok,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Verdict::Error => "error",
            Verdict::Warning => "warning",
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
            log: Vec::new(),
            renders: Vec::new(),
            fixture,
        }
    }

    pub fn title(&self) -> String {
        format!("{} ({})", self.tool, self.name)
    }

    /// What went wrong with the call counts against each render of it.
    pub fn verdict(&self, render: &Render) -> Verdict {
        match self.findings.iter().chain(&render.findings).map(|finding| finding.severity).min() {
            Some(Severity::Error) => Verdict::Error,
            Some(Severity::Warning) => Verdict::Warning,
            _ if self.result == Source::None => Verdict::NoResult,
            _ => Verdict::Ok,
        }
    }

    /// Each finding once, the gravest first, with the settings that it came up under.
    pub fn distinct_findings(&self) -> Vec<(&Finding, Option<String>)> {
        let mut distinct: Vec<(&Finding, _)> = self.findings.iter().map(|finding| (finding, None)).collect();
        for finding in self.renders.iter().flat_map(|render| &render.findings) {
            if distinct.iter().all(|(known, _)| *known != finding) {
                let under = self.renders.iter().filter(|render| render.findings.contains(finding));
                let labels: Vec<_> = under.map(|render| render.setting.label()).collect();
                distinct.push((finding, Some(labels.join(", "))));
            }
        }
        distinct.sort_by_key(|(finding, _)| finding.severity);
        distinct
    }
}

impl Outcome {
    pub fn new(server: String, findings: Vec<Finding>, cases: Vec<Case>, took: Duration, deny_warnings: bool) -> Self {
        let in_cases = cases.iter().flat_map(Case::distinct_findings).map(|(finding, _)| finding);
        let all: Vec<_> = findings.iter().chain(in_cases).map(|finding| finding.severity).collect();
        let total = |severity| all.iter().filter(|found| **found == severity).count();
        let fails_at = if deny_warnings { Severity::Warning } else { Severity::Error };
        Outcome {
            server,
            passed: all.iter().all(|severity| *severity > fails_at),
            errors: total(Severity::Error),
            warnings: total(Severity::Warning),
            seconds: rounded(took),
            findings,
            cases,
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
        format!("{renders} in {:.1} s: {errors}, {warnings}{unrun}", self.seconds)
    }

    pub fn text(&self) -> String {
        let mut parts: Vec<_> = self.findings.iter().map(|it| diagnostic(it, Some(&self.server), None)).collect();
        for case in &self.cases {
            let place = case.file.as_ref().map_or_else(|| case.title(), |file| format!("{file} ({})", case.tool));
            let distinct = case.distinct_findings();
            parts.extend(distinct.iter().map(|(finding, under)| diagnostic(finding, Some(&place), under.as_deref())));
            parts.extend(quoted(&case.title(), &case.log));
        }
        let (colour, verdict) = if self.passed { (GREEN, "Passed") } else { (RED, "Failed") };
        parts.push(format!("{colour}{verdict}{colour:#} {}\n", self.summary()));
        parts.join("\n")
    }
}

pub fn rounded(duration: Duration) -> f64 {
    (duration.as_secs_f64() * 1000.0).round() / 1000.0
}
