//! Findings that a project has chosen to live with.

use crate::diagnostic;
use mcp_host::findings::Finding;
use serde::Serialize;

/// An `[[accept]]` of the config file.
#[derive(Clone, Serialize)]
pub struct Acceptance {
    pub code: String,
    pub tool: Option<String>,
    pub reason: String,
    /// `file:line`
    pub place: String,
}

impl Acceptance {
    /// `tool` is the one that the finding is about, if any.
    pub fn covers(&self, finding: &Finding, tool: Option<&str>) -> bool {
        self.code == finding.kind.code && self.tool.as_deref().is_none_or(|own| Some(own) == tool)
    }

    pub fn matched_nothing(&self) -> String {
        let tool = self.tool.as_ref().map(|tool| format!(" for {tool}")).unwrap_or_default();
        format!("{}: the acceptance of {}{tool} matched nothing in this run", self.place, self.code)
    }
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Accepted {
    #[serde(flatten)]
    pub finding: Finding,
    pub tool: Option<String>,
    pub reason: String,
}

impl Accepted {
    pub fn text(&self, place: Option<&str>, under: Option<&str>) -> String {
        diagnostic::accepted(&self.finding, place, under, &self.reason)
    }
}

/// Moves out the findings that are accepted. An acceptance that names the tool gives the reason before one that does not.
pub fn take(acceptances: &[Acceptance], findings: &mut Vec<Finding>, tool: Option<&str>) -> Vec<Accepted> {
    let mut accepted = Vec::new();
    findings.retain(|finding| {
        let acceptance = acceptances.iter().filter(|it| it.covers(finding, tool)).min_by_key(|it| it.tool.is_none());
        let tool = tool.map(str::to_owned);
        accepted.extend(acceptance.map(|it| Accepted { finding: finding.clone(), tool, reason: it.reason.clone() }));
        acceptance.is_none()
    });
    accepted
}
