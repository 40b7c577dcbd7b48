//! Builds a view's content security policy from what its resource declares and what the host honours.

use super::isolation::{Isolation, Sandbox};
use super::url::Url;
use crate::json::{Builder, Json};
use crate::limits;
use crate::model::profile::Profile;

pub(crate) const CONNECT: &str = "connectDomains";
pub(crate) const RESOURCE: &str = "resourceDomains";
pub(crate) const FRAME: &str = "frameDomains";
pub(crate) const BASE: &str = "baseUriDomains";
pub(crate) const FIELDS: [&str; 4] = [CONNECT, RESOURCE, FRAME, BASE];

/// Only our policies end like this, which tells their violations from those of the embedding page's policy.
const CLOSING: &str = "object-src 'none'; form-action 'none'";

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Verdict {
    Allowed,
    Malformed,
    /// The host ignores this whole field.
    NotHonoured,
    /// `data:` or `blob:`, which this host drops.
    SchemeDropped,
    /// A frame domain that takes in the sandbox or the page, where the view would find a document with no policy.
    Escapes,
}

pub struct Declaration {
    pub field: &'static str,
    pub source: String,
    pub verdict: Verdict,
}

#[derive(Default)]
pub struct Policy {
    pub declared: Vec<Declaration>,
    pub text: String,
}

impl Policy {
    pub fn new(csp: &Json, profile: &Profile, sandbox: &Sandbox, page_origin: &str) -> Policy {
        let mut declared = Vec::new();
        for field in FIELDS {
            for entry in csp.get(field).items().iter().take(limits::CSP_ENTRIES) {
                let source = entry.text().unwrap_or_else(|| entry.brief());
                let is_scheme = matches!(source.as_str(), "data:" | "blob:") && field != BASE;
                let ours = [page_origin, sandbox.proxy_url.as_deref().unwrap_or_default()];
                let verdict = if !is_scheme && !is_origin(&source) {
                    Verdict::Malformed
                } else if !profile.honours(field) {
                    Verdict::NotHonoured
                } else if field == FRAME && (sandbox.is_under(&source) || ours.iter().any(|ours| covers(&source, ours)))
                {
                    Verdict::Escapes
                } else if is_scheme && profile.csp_allows("localSchemes") != Some(true) {
                    Verdict::SchemeDropped
                } else {
                    Verdict::Allowed
                };
                declared.push(Declaration { field, source, verdict });
            }
        }
        let mut policy = Policy { declared, text: String::new() };
        policy.text = policy.write(profile, sandbox.isolation);
        policy
    }

    pub fn allowed(&self, field: &str) -> Vec<&str> {
        let allowed = self.declared.iter().filter(|entry| entry.field == field && entry.verdict == Verdict::Allowed);
        allowed.map(|entry| entry.source.as_str()).collect()
    }

    /// Every external source that the view can reach, once each.
    pub fn domains(&self) -> Vec<&str> {
        let mut domains = Vec::new();
        for source in FIELDS.iter().flat_map(|field| self.allowed(field)) {
            if source.contains("//") && !domains.contains(&source) {
                domains.push(source);
            }
        }
        domains
    }

    /// `hostCapabilities.sandbox.csp`.
    pub(crate) fn granted(&self) -> Json {
        let fields = FIELDS.iter().map(|field| (field, self.allowed(field))).filter(|(_, sources)| !sources.is_empty());
        fields.fold(Builder::default(), |csp, (field, sources)| csp.put(field, sources.into_iter().collect())).done()
    }

    fn write(&self, profile: &Profile, isolation: Isolation) -> String {
        // In an opaque frame, 'self' can mean the embedding page's origin.
        let own = if isolation == Isolation::OwnOrigin { "'self'" } else { "" };
        let when =
            |switch: &str, source: &'static str| if profile.csp_allows(switch) == Some(true) { source } else { "" };
        let directives: [(&str, &[&str], &str); 9] = [
            ("script-src", &[own, "'unsafe-inline' 'report-sample'", when("eval", "'unsafe-eval'")], RESOURCE),
            ("style-src", &[own, "'unsafe-inline'"], RESOURCE),
            ("img-src", &[own], RESOURCE),
            ("media-src", &[own], RESOURCE),
            ("font-src", &[own], RESOURCE),
            ("worker-src", &[when("blobWorkers", "blob:")], RESOURCE),
            ("connect-src", &[if self.allowed(CONNECT).is_empty() { "" } else { own }], CONNECT),
            // Never 'self': the view could frame the proxy page on its own origin, which has no policy.
            ("frame-src", &[], FRAME),
            ("base-uri", &[own], BASE),
        ];
        let mut text = String::from("default-src 'none'; ");
        for (directive, fixed, field) in directives {
            // A profile may add schemes that load nothing from the network, and no more.
            let built_in = profile.built_in_sources(directive);
            let local = built_in.split(' ').filter(|source| matches!(*source, "data:" | "blob:") && field != BASE);
            let mut sources: Vec<&str> =
                fixed.iter().copied().filter(|source| !source.is_empty()).chain(local).collect();
            sources.extend(self.allowed(field));
            let sources = if sources.is_empty() { "'none'".into() } else { sources.join(" ") };
            text += &format!("{directive} {sources}; ");
        }
        text + CLOSING
    }
}

pub(crate) fn is_ours(policy: &str) -> bool {
    policy.contains("'report-sample'") && policy.contains(CLOSING)
}

/// The field that can allow what a directive blocked.
pub(crate) fn field_for(directive: &str) -> Option<&'static str> {
    match directive.trim_end_matches("-elem").trim_end_matches("-attr") {
        "connect-src" => Some(CONNECT),
        "frame-src" | "child-src" => Some(FRAME),
        "base-uri" => Some(BASE),
        "script-src" | "style-src" | "img-src" | "media-src" | "font-src" | "worker-src" => Some(RESOURCE),
        _ => None,
    }
}

/// A scheme, a host that may start with `*.`, an optional port and an optional plain path. Nothing else is safe to
/// put in a policy.
pub fn is_origin(source: &str) -> bool {
    let Some(url) = Url::split(source) else { return false };
    let host = url.host();
    let port = url.authority.strip_prefix(host).and_then(|rest| rest.strip_prefix(':'));
    let name = host.strip_prefix("*.").unwrap_or(host);
    let made_of =
        |text: &str, others: &[u8]| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || others.contains(&byte));
    source.len() <= 2048
        && matches!(url.scheme, "https" | "http" | "wss" | "ws")
        && name.split('.').all(|label| !label.is_empty() && made_of(label, b"-"))
        && (name == host || name.contains('.') || name == "localhost")
        && port.is_none_or(|port| made_of(port, b"") && port.parse::<u16>().is_ok())
        && made_of(url.rest, b"/-._~%@")
}

/// Whether a browser could match an origin to a declared source. It upgrades schemes and their ports, so those are
/// not compared.
pub(crate) fn covers(source: &str, origin: &str) -> bool {
    let authority = |url: &str| {
        let authority = Url::split(url)?.authority;
        Some(authority.strip_suffix(":443").or(authority.strip_suffix(":80")).unwrap_or(authority).to_ascii_lowercase())
    };
    let (Some(source), Some(origin)) = (authority(source), authority(origin)) else { return false };
    source.strip_prefix('*').map_or(source == origin, |tail| origin.ends_with(tail))
}
