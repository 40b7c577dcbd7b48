//! Explains what a view could not load: whose policy blocked it, and what would allow it.

use super::Context;
use super::document::Document;
use super::scripts::{FAILED_FETCH, trace_line};
use crate::findings::contract::ui_meta;
use crate::findings::csp::*;
use crate::findings::runtime::{LoadFailed, RelativeUrl, UncaughtError};
use crate::findings::{Finding, Fix};
use crate::json::Json;
use crate::model::policy::csp::{self, Verdict};
use crate::model::policy::url::Url;
use crate::model::profile::Profile;
use crate::model::runtime_report::Violation;
use crate::{limits, object};

/// What can be done about a violation.
enum Remedy {
    /// Add this source to this field.
    Declare(&'static str, String),
    /// It is declared, so it must have led somewhere that is not.
    Redirected(String),
    Relative,
    /// No metadata allows compiling this.
    Compile(&'static str),
    Advice(String),
}

#[derive(Default)]
pub(super) struct Loads {
    /// What a policy has blocked, as the browser named it.
    blocked: Vec<String>,
    has_blocked_script: bool,
    has_blocked_connection: bool,
    /// The fields and sources that would have allowed what was blocked.
    wanted: Vec<(&'static str, String)>,
}

/// Whether a block is why this load failed. Browsers name a `data:` or `blob:` URL by its scheme alone.
fn explains(blocked: &str, url: &str) -> bool {
    !blocked.is_empty() && !url.is_empty() && (url.starts_with(blocked) || blocked.starts_with(url))
}

impl Loads {
    pub fn has_blocked_connection(&self) -> bool {
        self.has_blocked_connection
    }

    /// The URL is empty for an import that the browser does not name.
    pub fn failed(&self, cx: &mut Context, document: &Document, tag: &str, url: &str) {
        trace_line(cx, "load failed", url, true);
        // A blocked load fails too, and the block is the better explanation.
        if self.blocked.iter().any(|blocked| explains(blocked, url)) || (url.is_empty() && self.has_blocked_script) {
            return;
        }
        let is_local = url.is_empty() || url.starts_with("data:") || url.starts_with("blob:");
        let shown = if url.is_empty() { "one of its imports" } else { as_written(document, url) };
        let finding: Finding = if Url::split(url).map_or(!is_local, |url| url.origin() == document.origin()) {
            RelativeUrl { url: shown }.into()
        } else {
            LoadFailed { url: shown, tag }.into()
        };
        if tag == "script" {
            cx.life.note_script_fault(finding.kind, false);
        }
        cx.raise(finding.with_subject(url));
    }

    pub fn violated(&mut self, cx: &mut Context, document: &Document, violation: &Violation) {
        let Violation { directive, blocked, .. } = violation;
        trace_line(cx, "csp violation", &format!("{directive} blocked {blocked}"), true);
        let is_script = directive.starts_with("script-src") && !blocked.ends_with("eval");
        let is_connection = directive == "connect-src";
        self.has_blocked_connection |= is_connection;
        // What failed because of the block may have been reported first.
        cx.retract(&|finding| {
            let is_import = is_script && finding.subject.is_empty();
            (finding.kind == LoadFailed::CODE && (is_import || explains(blocked, &finding.subject)))
                || (finding.kind == UncaughtError::CODE && is_connection && finding.subject == FAILED_FETCH)
        });
        let finding = self.explain(cx, document, violation);
        let code = finding.kind;
        cx.raise(finding);
        if code == CspBlocked::CODE {
            cx.effects.findings_mut().set_fix(
                crate::findings::Scope::View(cx.id),
                code,
                &Fix::snippet(&self.whole_csp(document)),
            );
        }
        if code != RelativeUrl::CODE && self.blocked.len() < limits::CSP_ENTRIES && !self.blocked.contains(blocked) {
            self.blocked.push(blocked.clone());
        }
        if is_script {
            self.has_blocked_script = true;
            cx.life.note_script_fault(code, true);
        }
    }

    pub fn submitted(&mut self, cx: &mut Context, document: &Document, url: String) {
        let blocked = Some(url).filter(|url| url.contains("://")).unwrap_or("a form".into());
        let (directive, policy) = ("form-action".into(), (&document.policy().text).into());
        self.violated(cx, document, &Violation { directive, blocked, place: String::new(), policy });
    }

    fn explain(&mut self, cx: &Context, document: &Document, violation: &Violation) -> Finding {
        let Violation { directive, blocked, place, policy } = violation;
        let (profile, host) = (cx.profile, cx.profile.label.as_str());
        let url = match blocked.as_str() {
            "data" | "blob" => &format!("a {blocked}: URL"),
            "inline" => "inline code",
            "" | "about" => "a resource",
            url => url,
        };
        if !csp::is_ours(&policy.head(100_000)) {
            // Only a srcdoc sandbox inherits the page's policy.
            let is_pages = cx.config.sandbox().proxy_url.is_none() && !document.html().mentions(&policy.head(200));
            return if is_pages {
                CspBlockedByPage { url, directive }.into()
            } else {
                CspBlockedByApp { url, directive }.into()
            };
        }
        match remedy(profile, document, violation) {
            Remedy::Compile(what) => CspEval { host, what, place, caveat: unrecorded(profile, "eval") }.into(),
            Remedy::Relative => RelativeUrl { url: as_written(document, url) }.into(),
            Remedy::Redirected(origin) => CspBlockedRedirect { url, directive, place, origin: &origin }.into(),
            Remedy::Advice(fix) => CspBlockedByHost { host, url, directive, place, fix: &fix }.into(),
            Remedy::Declare(field, origin) => {
                let caveat =
                    &profile.caveat(profile.undeclared_origins().iter().any(|known| csp::covers(known, &origin)));
                if self.wanted.len() < limits::CSP_ENTRIES && !self.wanted.contains(&(field, origin.clone())) {
                    self.wanted.push((field, origin.clone()));
                }
                CspBlocked { url, directive, place, origin: &origin, caveat, json: Json::default() }.into()
            }
        }
    }

    /// What is declared and well formed, with everything that has been blocked. Any one fix then cures them all.
    fn whole_csp(&self, document: &Document) -> Json {
        let declared = document.policy().declared.iter().filter(|entry| entry.verdict != Verdict::Malformed);
        let wanted = self.wanted.iter().map(|(field, source)| (*field, source));
        let all: Vec<_> = declared.map(|entry| (entry.field, &entry.source)).chain(wanted).collect();
        let csp = csp::FIELDS.iter().fold(object! {}, |csp, field| {
            let sources: Json = all.iter().filter(|(owner, _)| owner == field).map(|(_, source)| *source).collect();
            if sources.is_empty() { csp } else { csp.with(field, sources) }
        });
        ui_meta(object! { "csp" => csp })
    }
}

/// A URL without the view's own origin, which its author never wrote.
fn as_written<'a>(document: &Document, url: &'a str) -> &'a str {
    url.strip_prefix(document.origin()).filter(|path| path.starts_with('/')).unwrap_or(url)
}

fn remedy(profile: &Profile, document: &Document, Violation { directive, blocked, .. }: &Violation) -> Remedy {
    let is_declared = |field, origin: &str| {
        let sources = document.policy().allowed(field);
        sources.iter().any(|source| csp::covers(source, origin) && source.get(..2) == origin.get(..2))
    };
    match (blocked.as_str(), Url::split(blocked).map(|url| url.origin()), csp::field_for(directive)) {
        ("eval", ..) => Remedy::Compile("eval or new Function"),
        ("wasm-eval", ..) => Remedy::Compile("WebAssembly compilation"),
        _ if directive == "form-action" => {
            Remedy::Advice("Call preventDefault() on submit, and send the data with a tool call.".into())
        }
        ("about", ..) => Remedy::Relative,
        (_, Some(origin), _) if origin == document.origin() => Remedy::Relative,
        (_, Some(origin), Some(field)) if is_declared(field, &origin) => Remedy::Redirected(origin),
        (_, Some(_), Some(field)) if !profile.honours(field) => {
            Remedy::Advice(format!("{} ignores {field}, so work without this there.", profile.label))
        }
        (_, Some(origin), Some(field)) if csp::is_origin(&origin) => Remedy::Declare(field, origin),
        ("data" | "blob", _, Some(field)) if profile.csp_allows("localSchemes") == Some(true) && field != csp::BASE => {
            Remedy::Declare(field, format!("{blocked}:"))
        }
        _ if directive == "worker-src" => Remedy::Advice(format!(
            "Fall back to the main thread where a worker cannot start.{}",
            unrecorded(profile, "blobWorkers")
        )),
        (.., None) => {
            Remedy::Advice("Do without it: use img, video or a declared iframe in place of object and embed.".into())
        }
        _ => Remedy::Advice("Serve it from an https origin that the resource declares, or do without it.".into()),
    }
}

fn unrecorded(profile: &Profile, switch: &str) -> &'static str {
    if profile.csp_allows(switch).is_none() {
        " The real host's policy is unrecorded, so the specification's applies."
    } else {
        ""
    }
}
