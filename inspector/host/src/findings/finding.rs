//! One finding, worded.

use super::kind::Field;
use super::{Blame, Code, Severity};
use crate::json::Json;
use crate::{Sequence, object};

/// Of each value in a message.
const LONGEST_VALUE: usize = 1_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    None,
    Advice(String),
    /// JSON text to paste.
    Snippet(String),
}

impl Fix {
    pub(super) fn of(kind: Code, text: String) -> Fix {
        match text {
            text if text.is_empty() => Fix::None,
            text if kind.fix == "<json>" || kind.fix.starts_with('{') => Fix::Snippet(text),
            text => Fix::Advice(text),
        }
    }

    pub fn snippet(value: &Json) -> Fix {
        Fix::Snippet(value.serialize().unwrap_or_default().string())
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Fix::None => None,
            Fix::Advice(text) | Fix::Snippet(text) => Some(text),
        }
    }
}

/// Made from one of the structs that the families declare, with `into()`.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: Code,
    pub severity: Severity,
    pub blame: Blame,
    pub message: String,
    pub fix: Fix,
    /// Tells it from others of its code, for the logic that may take it back.
    pub subject: String,
    /// The id of the host whose view it is about.
    pub host: Option<String>,
    pub count: u32,
    /// The message that caused it.
    pub trace: Option<Sequence>,
}

impl Finding {
    pub(super) fn new(kind: Code, fields: &[&dyn Field]) -> Finding {
        let values: Vec<_> = fields.iter().map(|field| field.text()).collect();
        let mut names = Vec::new();
        let message = fill(kind.message, &mut names, &values, LONGEST_VALUE);
        let fix = Fix::of(kind, fill(kind.fix, &mut names, &values, usize::MAX));
        let (severity, blame) = (kind.severity, kind.blame);
        Finding { kind, severity, blame, message, fix, subject: String::new(), host: None, count: 1, trace: None }
    }

    pub fn with_severity(self, severity: Severity) -> Finding {
        Finding { severity, ..self }
    }

    pub fn with_blame(self, blame: Blame) -> Finding {
        Finding { blame, ..self }
    }

    pub fn with_fix(self, fix: Fix) -> Finding {
        Finding { fix, ..self }
    }

    pub fn with_subject(self, subject: &str) -> Finding {
        Finding { subject: subject.into(), ..self }
    }

    /// As it reads when there is no embedder to blame, because the page only passes things through.
    pub fn passed_through(self) -> Finding {
        match (self.blame, self.kind.blame) {
            (Blame::Embedder, Blame::Embedder) => Finding { blame: self.kind.passthrough_blame, ..self },
            (Blame::Embedder, _) => self.with_blame(Blame::User),
            _ => self,
        }
    }

    pub fn to_json(&self) -> Json {
        object! {
            "code" => self.kind.code,
            "severity" => self.severity.name(),
            "blame" => self.blame.name(),
            "message" => &self.message,
            "fix" => self.fix.text(),
            "count" => self.count,
            "host" => self.host.as_ref(),
        }
    }
}

/// `values` fill the placeholders, in the order in which each first appears.
fn fill(template: &'static str, names: &mut Vec<&'static str>, values: &[String], longest: usize) -> String {
    let mut pieces = template.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for (name, rest) in pieces.filter_map(|piece| piece.split_once('>')) {
        if !names.contains(&name) {
            names.push(name);
        }
        let value = names.iter().zip(values).find(|(known, _)| **known == name).map_or("", |(_, value)| value);
        // A quoted cause often ends in a full stop of its own.
        let value = if rest.starts_with('.') { value.trim_end_matches('.') } else { value };
        // A data: URL goes on and on, and says nothing after its start.
        let data_url = value.find(";base64,").filter(|_| longest != usize::MAX).map(|at| at + ";base64,".len());
        let longest = longest.min(data_url.unwrap_or(usize::MAX));
        text.extend(value.chars().take(longest));
        if value.chars().nth(longest).is_some() {
            text.push('…');
        }
        text += rest;
    }
    text
}
