//! A finding, as a compiler prints a diagnostic: what, then where, then what to do.

use crate::terminal::{BOLD, CYAN, RED, YELLOW, inert};
use mcp_host::findings::{Finding, Severity};

pub fn word(severity: Severity) -> &'static str {
    if severity == Severity::Info { "note" } else { severity.name() }
}

pub fn diagnostic(finding: &Finding, place: Option<&str>, under: Option<&str>) -> String {
    let colour = match finding.severity {
        Severity::Error => RED,
        Severity::Warning => YELLOW,
        Severity::Info => CYAN,
    };
    let blame = (finding.severity != Severity::Info).then_some(finding.blame.name());
    let details = [("-->", place), (" = under:", under), (" = blame:", blame), (" = fix:", finding.fix.text())];
    block(&format!("{colour}{}[{}]{colour:#}", word(finding.severity), finding.kind.code), finding, &details)
}

pub fn accepted(finding: &Finding, place: Option<&str>, under: Option<&str>, reason: &str) -> String {
    let lead = format!("{CYAN}accepted {}[{}]{CYAN:#}", word(finding.severity), finding.kind.code);
    block(&lead, finding, &[("-->", place), (" = under:", under), (" = reason:", Some(reason))])
}

fn block(lead: &str, finding: &Finding, details: &[(&str, Option<&str>)]) -> String {
    let mut text = format!("{lead}{BOLD}: {}{BOLD:#}\n", inert(&finding.message));
    for (lead, detail) in details {
        if let Some(detail) = detail {
            text += &format!("  {CYAN}{lead}{CYAN:#} {}\n", inert(detail));
        }
    }
    text
}
