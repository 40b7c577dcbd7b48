//! What was wrong with a connection's messages.

use crate::{raw::Raw, server::conformance::Violation};
use mcp_host::findings::{Finding, command::StdoutNoise};
use std::collections::BTreeMap;

const MAX_FAULTS: usize = 200;
const NAMED_VIOLATIONS: usize = 5;

struct Fault {
    /// The title of the request that it is about.
    about: Option<String>,
    finding: Finding,
    /// False once the same request has been answered again without it.
    is_current: bool,
}

#[derive(Default)]
pub struct Faults(Vec<Fault>);

impl Faults {
    pub(super) fn record(&mut self, about: Option<&str>, finding: Finding) {
        let is_noise = |finding: &Finding| finding.kind == StdoutNoise::CODE;
        // The first stray line stands for all of them.
        let is_known = |known: &&mut Fault| known.finding == finding || is_noise(&known.finding) && is_noise(&finding);
        if let Some(known) = self.0.iter_mut().find(is_known) {
            known.is_current = true;
            return;
        }
        if self.0.len() == MAX_FAULTS {
            self.0.remove(0);
        }
        self.0.push(Fault { about: about.map(str::to_owned), finding, is_current: true });
    }

    pub(super) fn supersede(&mut self, request: &str) {
        let about_it = self.0.iter_mut().filter(|fault| fault.about.as_deref() == Some(request));
        about_it.for_each(|fault| fault.is_current = false);
    }

    /// For a verdict, in which a fault counts even if the next answer was good.
    pub fn all(&self) -> Vec<Finding> {
        self.0.iter().map(|fault| fault.finding.clone()).collect()
    }

    /// For a person who is mending the server.
    pub fn current(&self) -> Vec<Finding> {
        self.0.iter().filter(|fault| fault.is_current).map(|fault| fault.finding.clone()).collect()
    }

    /// Removes those about one request, for its caller to report.
    pub fn take(&mut self, request: &str) -> Vec<Finding> {
        self.0.extract_if(.., |fault| fault.about.as_deref() == Some(request)).map(|fault| fault.finding).collect()
    }
}

/// The official clients take an answer with `jsonrpc`, `id` and one of `result` and `error`, and no other key.
pub(super) fn envelope_violations(fields: &BTreeMap<String, Raw>) -> Vec<Violation> {
    let invalid = |path: &str, found: Option<&Raw>, expected: &str| Violation::Invalid {
        path: format!("the message's {path}"),
        found: found.map_or("missing".into(), |found| found.json().brief()),
        expected: expected.into(),
    };
    let error = fields.get("error").filter(|error| !error.is_null());
    let known = ["jsonrpc", "id", if error.is_some() { "error" } else { "result" }];
    let extra = fields.iter().filter(|(key, _)| !known.contains(&key.as_str()));
    let mut violations: Vec<_> = extra.map(|(key, value)| invalid(key, Some(value), "left out")).collect();
    if fields.get("jsonrpc").and_then(Raw::string).as_deref() != Some("2.0") {
        violations.push(invalid("jsonrpc", fields.get("jsonrpc"), "\"2.0\""));
    }
    if let Some(error) = error {
        let (code, message) = (error.get("code"), error.get("message"));
        if !code.as_ref().is_some_and(|code| code.json().value().is_i64()) {
            violations.push(invalid("error.code", code.as_ref(), "a whole number"));
        }
        if message.as_ref().and_then(Raw::string).is_none() {
            violations.push(invalid("error.message", message.as_ref(), "a string"));
        }
    }
    violations
}

pub(super) fn describe(violations: &[Violation]) -> String {
    let phrase = |violation: &Violation| match violation {
        Violation::Invalid { path, found, expected } => format!("{path} is {found}, but it must be {expected}"),
        Violation::Misspelt { path, key } => format!("{path} is ignored, because on the wire it is {key}"),
    };
    let mut phrases: Vec<_> = violations.iter().take(NAMED_VIOLATIONS).map(phrase).collect();
    phrases
        .extend((violations.len() > phrases.len()).then(|| format!("and {} more", violations.len() - phrases.len())));
    phrases.join("; ")
}
