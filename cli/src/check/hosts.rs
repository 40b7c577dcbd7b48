//! Whether the app works under each host.

use super::{
    accept::Accepted,
    outcome::{Case, Render, Source},
};
use crate::terminal::count;
use mcp_host::findings::{Finding, Severity};
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Works,
    WorksWithLimits,
    Fails,
    /// Nothing was rendered under it, so nothing shows that it works.
    NotChecked,
}

impl Standing {
    pub fn words(self) -> &'static str {
        match self {
            Standing::Works => "works",
            Standing::WorksWithLimits => "works with limits",
            Standing::Fails => "fails",
            Standing::NotChecked => "not checked",
        }
    }
}

#[derive(Serialize)]
pub struct HostVerdict {
    pub host: String,
    pub verdict: Standing,
    pub causes: Vec<String>,
}

impl HostVerdict {
    /// `findings` and `accepted` are about the server as a whole. Like those of a call, they count against every host,
    /// unless they name one.
    pub fn new(host: &str, findings: &[Finding], accepted: &[Accepted], cases: &[Case]) -> HostVerdict {
        let is_own = |render: &&Render| render.setting.host == host;
        let renders = || cases.iter().flat_map(|case| &case.renders).filter(is_own);
        let has_failed = |case: &Case| case.renders.iter().filter(is_own).any(Render::has_failed);
        let shared = cases.iter().map(|case| (&case.findings[..], &case.accepted[..], has_failed(case)));
        let own = renders().map(|render| (&render.findings[..], &render.accepted[..], render.has_failed()));

        let (mut failures, mut limits) = (Vec::new(), Vec::new());
        for (findings, accepted, has_failed) in [(findings, accepted, false)].into_iter().chain(shared).chain(own) {
            let open = findings.iter().map(|finding| (finding, false));
            for (finding, is_accepted) in open.chain(accepted.iter().map(|it| (&it.finding, true))) {
                let causes = match finding.severity {
                    _ if finding.host.as_ref().is_some_and(|other| other != host) => continue,
                    // Accepting an error does not bring up a view that failed.
                    Severity::Error if !is_accepted || has_failed => &mut failures,
                    Severity::Error | Severity::Warning => &mut limits,
                    Severity::Info => continue,
                };
                let cause = format!("{}{}", finding.kind.code, if is_accepted { " (accepted)" } else { "" });
                if !causes.contains(&cause) {
                    causes.push(cause);
                }
            }
        }
        let unrun = cases.iter().filter(|case| case.result == Source::None).count();
        limits.extend((unrun > 0).then(|| format!("{} without a result", count(unrun, "view"))));

        let (verdict, causes) = if !failures.is_empty() {
            (Standing::Fails, failures)
        } else if renders().next().is_none() {
            (Standing::NotChecked, Vec::new())
        } else if limits.is_empty() {
            (Standing::Works, limits)
        } else {
            (Standing::WorksWithLimits, limits)
        };
        HostVerdict { host: host.into(), verdict, causes }
    }

    /// What follows the verdict in its line.
    pub fn why(&self) -> String {
        if self.causes.is_empty() { String::new() } else { format!(": {}", self.causes.join(", ")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::plan::Setting;
    use mcp_host::findings::command::RenderFailed;

    fn finding(severity: Severity) -> Finding {
        Finding::from(RenderFailed { stage: "input" }).with_severity(severity)
    }

    fn accepted(severity: Severity) -> Accepted {
        Accepted { finding: finding(severity), tool: None, reason: "Known".into() }
    }

    /// The verdicts of two hosts, after a change to a clean case.
    fn verdicts(of_server: &[Finding], change: impl Fn(&mut Case)) -> [&'static str; 2] {
        let render = |host: &str| Render {
            setting: Setting {
                host: host.into(),
                theme: "light".into(),
                display_mode: "inline".into(),
                renders_views: true,
            },
            status: "rendered".into(),
            stage: "result".into(),
            seconds: 0.0,
            findings: Vec::new(),
            accepted: Vec::new(),
            screenshot: None,
        };
        let mut cases =
            [Case { result: Source::Live, renders: vec![render("a"), render("b")], ..Case::named("t", "1") }];
        change(&mut cases[0]);
        ["a", "b"].map(|host| HostVerdict::new(host, of_server, &[], &cases).verdict.words())
    }

    const LIMITS: &str = "works with limits";

    #[test]
    fn a_render_counts_against_its_host_and_the_server_or_a_call_against_all() {
        for (severity, word) in [(Severity::Error, "fails"), (Severity::Warning, LIMITS), (Severity::Info, "works")] {
            assert_eq!(verdicts(&[], |case| case.renders[0].findings.push(finding(severity))), [word, "works"]);
            assert_eq!(verdicts(&[], |case| case.findings.push(finding(severity))), [word; 2]);
            assert_eq!(verdicts(&[finding(severity)], |_| ()), [word; 2]);
        }
    }

    #[test]
    fn an_accepted_error_is_a_limit_unless_the_render_failed() {
        assert_eq!(verdicts(&[], |case| case.accepted.push(accepted(Severity::Error))), [LIMITS; 2]);
        let both_with_the_first_failed = |case: &mut Case| {
            case.renders.iter_mut().for_each(|render| render.accepted.push(accepted(Severity::Error)));
            case.renders[0].status = "failed".into();
        };
        assert_eq!(verdicts(&[], both_with_the_first_failed), ["fails", LIMITS]);
        let failed_by_its_call = |case: &mut Case| {
            case.accepted.push(accepted(Severity::Error));
            case.renders[0].status = "failed".into();
        };
        assert_eq!(verdicts(&[], failed_by_its_call), ["fails", LIMITS]);
    }

    #[test]
    fn what_was_not_seen_to_work_is_not_said_to() {
        assert_eq!(verdicts(&[], |case| case.result = Source::None), [LIMITS; 2]);
        assert_eq!(verdicts(&[], |case| case.renders.truncate(1)), ["works", "not checked"]);
    }
}
