//! The contract checks for tools that are not rendered. A misplaced link is why a tool has no view to render.

use crate::{
    findings::{Finding, Severity},
    server::Listing,
};
use mcp_host::{Environment, Host, Input, findings::Scope};
use serde_json::json;

/// What the element would say of each tool's definition, were the tool selected.
pub fn findings<'a>(listing: &Listing, names: impl Iterator<Item = &'a str>) -> Vec<Finding> {
    let mut host = Host::new(Environment {
        page_origin: String::new(),
        secure_context: false,
        storage_scope: String::new(),
        nonce: String::new(),
        prefers_dark: false,
        locale: String::new(),
        time_zone: String::new,
        user_agent: String::new(),
        is_time_zone: |_| false,
        resolve_url: |_| None,
    });
    let tools: Vec<_> = listing.tools.iter().map(|listed| listed.raw.json().value().clone()).collect();
    host.handle(0, Input::Configure(json!({"app": {"tools": tools}}).into()));
    let mut findings = Vec::new();
    for name in names {
        host.handle(0, Input::Configure(json!({"tool": name}).into()));
        for found in host.current_findings().into_iter().filter(|found| found.scope == Scope::Selection) {
            let severity = match found.kind.severity {
                mcp_host::findings::Severity::Error => Severity::Error,
                mcp_host::findings::Severity::Warning => Severity::Warning,
                mcp_host::findings::Severity::Info => continue,
            };
            let fix = Some(found.fix.clone()).filter(|fix| !fix.is_empty());
            findings.push(Finding {
                fix,
                severity,
                code: found.kind.name.into(),
                message: found.message.clone(),
                blame: "server".into(),
            });
        }
    }
    findings
}
