//! Fixtures of a sandbox that is wrong, silent or opaque.

use crate::driver::prelude::*;
use crate::driver::twins::twins;

const SHARED: &str = "https://sandbox.example.net/sandbox-proxy.html";

fn sandboxed(url: &str) -> Driver {
    shown(json!({"sandbox-url": url}))
}

/// The proxy fails for this reason, or else the view connects.
fn failing(settings: Value, reason: Option<&str>) -> Driver {
    framed(settings, |driver, view| match reason {
        Some(reason) => driver.proxy_says(view, "failed", json!({"reason": reason})),
        None => drop(driver.connect(view)),
    })
}

twins![
    sandbox_url_invalid("it must be an http or https URL", ["file:///sandbox-proxy.html", SANDBOX], sandboxed),
    sandbox_downgraded("share a site, and so cookies", ["https://{id}.example.com/p.html", SANDBOX], sandboxed),
    sandbox_unreachable(&format!("The sandbox at {SANDBOX} never answered"), [5_000, 4_999], |time| {
        after(json!({}), |driver| driver.wait(time))
    }),
    sandbox_view_origin_unreachable("the view's own origin under", [Some("view-origin"), None], |reason| {
        failing(json!({}), reason)
    }),
    sandbox_blocked_by_page("its base-uri directive", [Some("base-uri"), None], |reason| {
        failing(json!({"sandbox-url": null}), reason)
    }),
    storage_in_memory("An in-memory stand-in is used", [true, false], |is_used| {
        let report = json!({"report": "used", "feature": "storage"});
        running(json!({"sandbox-url": SHARED}), |driver, view| driver.port(view, is_used.then_some(report)))
    }),
    origin_opaque("requests carry Origin: null", [SHARED, SANDBOX], |url| {
        let app = app_with_ui(json!({"csp": {"connectDomains": ["https://api.example.org"]}}));
        shown(json!({"app": app, "sandbox-url": url}))
    }),
    view_navigated("navigated or reloaded itself", [Some("navigated"), None], |reason| failing(json!({}), reason)),
];
