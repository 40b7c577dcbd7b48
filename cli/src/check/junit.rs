//! The outcome as JUnit XML: a suite for each case, and a test for each render.

use super::{
    accept::{Acceptance, Accepted},
    outcome::Outcome,
};
use crate::diagnostic::diagnostic;
use crate::terminal::inert;
use mcp_host::findings::{Finding, Severity};
use std::path::Path;

struct Test<'a> {
    name: String,
    seconds: f64,
    findings: &'a [Finding],
    accepted: &'a [Accepted],
    log: &'a [String],
}

pub fn write(outcome: &Outcome, file: &Path) -> std::io::Result<()> {
    let whole = |name: &str, findings, accepted, log| Test { name: name.into(), seconds: 0.0, findings, accepted, log };
    let accepted: Vec<_> =
        outcome.accepted.iter().filter(|it| it.case.is_none()).map(|it| it.accepted.clone()).collect();
    let unmatched: Vec<_> = outcome.unmatched_acceptances.iter().map(Acceptance::matched_nothing).collect();
    let mut xml = suite(outcome, &outcome.server, &[whole("server", &outcome.findings, &accepted, &unmatched)]);
    for case in &outcome.cases {
        let has_findings = !case.findings.is_empty() || !case.accepted.is_empty();
        let call = has_findings.then(|| whole("call", &case.findings, &case.accepted, &case.log));
        let renders = case.renders.iter().map(|it| Test {
            name: it.setting.label(),
            seconds: it.seconds,
            findings: &it.findings,
            accepted: &it.accepted,
            log: &[],
        });
        xml += &suite(outcome, &case.title(), &call.into_iter().chain(renders).collect::<Vec<_>>());
    }
    save(&xml, outcome.seconds, file)
}

pub fn write_failure(cause: &str, file: &Path) -> std::io::Result<()> {
    let (message, details) = (escape(cause.lines().next().unwrap_or_default()), escape_lines(cause.lines()));
    let suite = format!(
        r#"  <testsuite name="mcp-apps check" tests="1" failures="0" errors="1">
    <testcase classname="mcp-apps check" name="run"><error message="{message}">{details}</error></testcase>
  </testsuite>
"#
    );
    save(&suite, 0.0, file)
}

fn save(suites: &str, seconds: f64, file: &Path) -> std::io::Result<()> {
    if let Some(folder) = file.parent() {
        std::fs::create_dir_all(folder)?;
    }
    let declaration = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
    std::fs::write(file, format!("{declaration}\n<testsuites time=\"{seconds}\">\n{suites}</testsuites>\n"))
}

fn suite(outcome: &Outcome, name: &str, tests: &[Test]) -> String {
    let name = escape(name);
    let (mut body, mut failures, mut skipped) = (String::new(), 0, 0);
    for test in tests {
        body +=
            &format!("    <testcase classname=\"{name}\" name=\"{}\" time=\"{}\">", escape(&test.name), test.seconds);
        let open = test.findings.iter().map(|finding| diagnostic(finding, None, None));
        let diagnostics: String = open.chain(test.accepted.iter().map(|it| it.text(None, None))).collect();
        let details = escape_lines(diagnostics.lines().chain(test.log.iter().map(String::as_str)));
        if let Some(cause) = test.findings.iter().find(|finding| finding.severity <= outcome.fails_at) {
            failures += 1;
            let (code, message) = (escape(cause.kind.code), escape(&cause.message));
            body += &format!("<failure type=\"{code}\" message=\"{message}\">{details}</failure>");
        } else if let Some(it) = test.accepted.iter().find(|it| it.finding.severity == Severity::Error) {
            // It neither fails the check nor passed.
            skipped += 1;
            let message = escape(&format!("{} is accepted: {}", it.finding.kind.code, it.reason));
            body += &format!("<skipped message=\"{message}\"/><system-out>{details}</system-out>");
        } else if !details.is_empty() {
            body += &format!("<system-out>{details}</system-out>");
        }
        body += "</testcase>\n";
    }
    let counts = format!(r#"tests="{}" failures="{failures}" skipped="{skipped}""#, tests.len());
    format!("  <testsuite name=\"{name}\" {counts}>\n{body}  </testsuite>\n")
}

fn escape_lines<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.map(escape).collect::<Vec<_>>().join("\n")
}

/// XML can hold neither control characters nor these two, even as references.
fn escape(text: &str) -> String {
    html_escape::encode_quoted_attribute(&inert(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}
