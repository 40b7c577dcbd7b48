//! What a resource declares, and what the policy blocks.

use crate::json::Json;

findings! {
    "Content security policy";

    CspEntryInvalid<'a> { entry: &'a str, field: &'a str }
        "csp-entry-invalid" Warning Server
        "<entry> in <field> is not an origin, so it was left out of the policy."
        "Write a scheme and a host, such as https://api.example.com or https://*.example.com.";

    CspEntryUnsafe<'a> { entry: &'a str }
        "csp-entry-unsafe" Warning Server
        "<entry> in frameDomains takes in the sandbox's domain or the embedding page, so it was left out of the policy."
        "Name the exact origins that the view frames.";

    CspDeclarationIgnored<'a> { entry: &'a str, field: &'a str, host: &'a str }
        "csp-declaration-ignored" Warning Host
        "<entry> is declared in <field>, but <host> is reported to drop it."
        "Work without it under this host.";

    /// The fix declares everything that the view has had blocked so far.
    CspBlocked<'a> { url: &'a str, directive: &'a str, place: &'a str, origin: &'a str, caveat: &'a str, json: Json }
        "csp-blocked" Error Server
        "The app's policy blocked <url> (<directive>)<place>, because the resource does not declare <origin>.<caveat>"
        "<json>";

    CspBlockedRedirect<'a> { url: &'a str, directive: &'a str, place: &'a str, origin: &'a str }
        "csp-blocked-redirect" Error Server
        "The app's policy blocked <url> (<directive>)<place>. <origin> is declared, so this redirects elsewhere or lies outside the declared path."
        "Declare the origin that it redirects to as well, or use the final URL.";

    CspBlockedByHost<'a> { host: &'a str, url: &'a str, directive: &'a str, place: &'a str, fix: &'a str }
        "csp-blocked-by-host" Error App
        "<host> blocked <url> (<directive>)<place>. No metadata field can allow it."
        "<fix>";

    CspEval<'a> { host: &'a str, what: &'a str, place: &'a str, caveat: &'a str }
        "csp-eval" Warning App
        "<host> blocked <what><place>. No metadata field can allow it.<caveat>"
        "Use a build that does not compile code at run time, or a fallback that does not need to.";

    CspBlockedByApp<'a> { url: &'a str, directive: &'a str }
        "csp-blocked-by-app" Error App
        "The view's own meta policy blocked <url> (<directive>)."
        "Remove the Content-Security-Policy meta tag: the host sets the policy from _meta.ui.csp.";

    CspBlockedByPage<'a> { url: &'a str, directive: &'a str }
        "csp-blocked-by-page" Error Embedder or Host
        "The embedding page's policy blocked <url> (<directive>), not the app's."
        "Set sandbox-url to a hosted copy of sandbox-proxy.html, which does not inherit this page's policy.";
}

#[cfg(test)]
pub(super) mod fixtures {
    use crate::tests::driver::prelude::*;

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
        csp_entry_invalid(
            r#""api.example.org" in connectDomains is not an origin"#,
            ["api.example.org", API],
            |source| { shown(declaring("connectDomains", source)) }
        ),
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
}
