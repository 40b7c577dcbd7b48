//! What the view runtime observes, decoded. `sandbox-proxy/runtime` is the other side. All of it is untrusted.

use crate::json::Json;

const LONGEST_TEXT: usize = 2_000;

pub(crate) enum Report {
    Layout(Measure),
    Loaded,
    /// A person has pressed or typed inside the view.
    Acted,
    Used(String),
    Console {
        level: String,
        text: String,
    },
    Uncaught(Uncaught),
    Violation(Violation),
    /// The runtime has stopped a form that the policy would have.
    Submitted {
        url: String,
    },
    LoadFailed {
        tag: String,
        url: String,
    },
    Unserializable {
        detail: String,
    },
    WrongTargetOrigin {
        origin: String,
    },
    Withheld {
        api: String,
    },
    /// The app's SDK would not take a message of the host's.
    Refused {
        method: String,
        field: String,
        detail: String,
    },
}

pub(crate) struct Measure {
    pub content: u32,
    pub viewport: u32,
    /// The content takes its height from the frame.
    pub fills: bool,
    pub is_painted: bool,
    pub has_white_backdrop: bool,
}

pub(crate) struct Uncaught {
    pub message: String,
    pub place: String,
    /// The SDK caught it, so the console does not show it.
    pub is_swallowed: bool,
}

pub(crate) struct Violation {
    pub directive: String,
    /// A URL, or a word such as `eval` or `data`.
    pub blocked: String,
    pub place: String,
    pub policy: Json,
}

impl Report {
    pub fn decode(report: &Json) -> Option<Report> {
        let text = |key: &str| report.get(key).head(LONGEST_TEXT);
        let flag = |key: &str| report.get(key).is_true();
        let pixels = |key: &str| report.get(key).count().unwrap_or(0);
        Some(match text("report").as_str() {
            "layout" => Report::Layout(Measure {
                content: pixels("content"),
                viewport: pixels("viewport"),
                fills: flag("fills"),
                is_painted: flag("painted"),
                has_white_backdrop: flag("backdrop"),
            }),
            "loaded" => Report::Loaded,
            "acted" => Report::Acted,
            "used" => Report::Used(text("feature")),
            "console" => Report::Console { level: text("level"), text: text("text") },
            "error" => Report::Uncaught(Uncaught {
                message: text("message"),
                place: place(report),
                is_swallowed: flag("swallowed"),
            }),
            "csp" => Report::Violation(Violation {
                directive: report.get("directive").head(40),
                blocked: text("blocked"),
                place: place(report),
                policy: report.get("policy"),
            }),
            "submitted" => Report::Submitted { url: text("url") },
            "load-failed" => Report::LoadFailed { tag: text("tag"), url: text("url") },
            "unserializable" => Report::Unserializable { detail: text("detail") },
            "target-origin" => Report::WrongTargetOrigin { origin: text("origin") },
            "withheld" => Report::Withheld { api: text("api") },
            "refused" => Report::Refused { method: text("method"), field: text("field"), detail: text("detail") },
            _ => return None,
        })
    }
}

/// " at line 12:5", with the script's URL if it is not the view's own HTML.
fn place(report: &Json) -> String {
    let Some(line) = report.get("line").count().filter(|line| *line > 0) else { return String::new() };
    let mut place = format!(" at line {line}");
    let column = report.get("column").count().filter(|column| *column > 0 && line > 1);
    place.extend(column.map(|column| format!(":{column}")));
    let source = Some(report.get("source").head(300)).filter(|source| !source.is_empty());
    place.extend(source.map(|source| format!(" of {source}")));
    place
}
