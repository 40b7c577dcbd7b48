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
    let (word, code, message) = (word(finding.severity), finding.kind.code, inert(&finding.message));
    let mut text = format!("{colour}{word}[{code}]{colour:#}{BOLD}: {message}{BOLD:#}\n");
    let blame = (finding.severity != Severity::Info).then_some(finding.blame.name());
    for (lead, detail) in [("-->", place), (" = under:", under), (" = blame:", blame), (" = fix:", finding.fix.text())]
    {
        if let Some(detail) = detail {
            text += &format!("  {CYAN}{lead}{CYAN:#} {}\n", inert(detail));
        }
    }
    text
}
