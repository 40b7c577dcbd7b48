//! Fixtures of a policy that is declared wrongly, or that blocks something.

use crate::driver::prelude::*;
use crate::driver::twins::twins;

const API: &str = "https://api.example.org";
const OTHER: &str = "https://other.example.org";
const NO_IMAGES: &str = "img-src 'none'";

fn declaring(field: &str, source: &str) -> Value {
    json!({"app": app_with_ui(json!({"csp": {field: [source]}}))})
}

fn violation(directive: &str, blocked: &str, policy: &Value) -> Value {
    json!({"report": "csp", "directive": directive, "blocked": blocked, "line": 4, "policy": policy})
}

/// Plays the browser: the view uses `source`, which is blocked unless the directive of its own policy names it.
fn using(settings: Value, directive: &str, source: &str, blocked: &str) -> Driver {
    running(settings, |driver, view| {
        let policy = driver.frames[&view].resource["policy"].clone();
        let mut directives = policy.as_str().expect("a policy").split("; ");
        if !directives.any(|listed| listed.starts_with(directive) && listed.contains(source)) {
            driver.port(view, [violation(directive, blocked, &policy)]);
        }
    })
}

twins![
    csp_entry_invalid(r#""api.example.org" in connectDomains is not an origin"#, ["api.example.org", API], |source| {
        shown(declaring("connectDomains", source))
    }),
    csp_entry_unsafe("https://*.example.net in frameDomains takes in", ["https://*.example.net", API], |source| {
        shown(declaring("frameDomains", source))
    }),
    csp_declaration_ignored("in frameDomains, but Claude is reported to drop it", ["claude", "spec"], |host| {
        shown(merged(declaring("frameDomains", API), json!({"host": host})))
    }),
    csp_blocked(
        &format!("(connect-src) at line 4, because the resource does not declare {API}"),
        [OTHER, API],
        |own| { using(declaring("connectDomains", own), "connect-src", API, &format!("{API}/rows")) }
    ),
    // The browser names the URL that was asked for, not the one that it led to.
    csp_blocked_redirect(&format!("{API} is declared, so this redirects"), [OTHER, API], |destination| {
        using(declaring("connectDomains", API), "connect-src", destination, &format!("{API}/latest"))
    }),
    csp_blocked_by_host("blocked a blob: URL (worker-src) at line 4. No metadata", ["spec", "claude"], |host| {
        using(json!({"host": host}), "worker-src", "blob:", "blob")
    }),
    csp_eval("VS Code blocked eval or new Function at line 4", ["vscode", "claude"], |host| {
        using(json!({"host": host}), "script-src", "'unsafe-eval'", "eval")
    }),
    csp_blocked_by_app("own meta policy blocked a data: URL (img-src)", [Some(NO_IMAGES), None], |meta| {
        let report = meta.map(|policy| violation("img-src", "data", &json!(policy)));
        running(json!({}), |driver, view| driver.port(view, report))
    }),
    csp_blocked_by_page("page's policy blocked a data: URL (img-src)", [Some(NO_IMAGES), None], |inherited| {
        let report = inherited.map(|policy| violation("img-src", "data", &json!(policy)));
        running(json!({"sandbox-url": null}), |driver, view| driver.port(view, report))
    }),
];
