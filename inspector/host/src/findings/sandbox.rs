//! The proxy frame, and the isolation that it gives.

findings! {
    "Sandbox";

    SandboxUrlInvalid<'a> { url: &'a str, reason: &'a str }
        "sandbox-url-invalid" Error Embedder or Host
        "sandbox-url=\"<url>\" cannot be used, because <reason>. Views use the srcdoc fallback."
        "Use a URL such as https://{id}.sandbox.example.net/sandbox-proxy.html.";

    SandboxDowngraded<'a> { url: &'a str, reason: &'a str }
        "sandbox-downgraded" Warning Embedder or Host
        "Views get an opaque origin and not their own from <url>, because <reason>."
        "Serve sandbox-proxy.html over https from a different registrable domain.";

    SandboxUnreachable<'a> { url: &'a str }
        "sandbox-unreachable" Error Embedder or Host
        "The sandbox at <url> never answered."
        "Check that the URL serves the package's sandbox-proxy.html, that it may be framed, and that this page's frame-src allows it.";

    SandboxViewOriginUnreachable<'a> { url: &'a str }
        "sandbox-view-origin-unreachable" Error Embedder or Host
        "The sandbox proxy answered, but the view's own origin under <url> did not."
        "Serve the same file on every subdomain, with wildcard DNS and a wildcard certificate, or take {id} out of sandbox-url.";

    SandboxBlockedByPage<'a> { cause: &'a str }
        "sandbox-blocked-by-page" Error Embedder or Host
        "The embedding page's policy blocked the srcdoc sandbox, not the app's: <cause>."
        "Set sandbox-url to a hosted copy of sandbox-proxy.html, which does not inherit this page's policy.";

    StorageInMemory {}
        "storage-in-memory" Info Host
        "The view uses storage or cookies, which its origin lacks here. An in-memory stand-in is used and is lost on reload."
        "For real storage, put {id} in sandbox-url, which gives each app its own origin.";

    OriginOpaque {}
        "origin-opaque" Info Host
        "The view's requests carry Origin: null here. In Claude and ChatGPT it has an origin of its own, so CORS may differ."
        "Put {id} in sandbox-url, or let the API allow any origin.";

    ViewNavigated {}
        "view-navigated" Error App
        "The view navigated or reloaded itself, so it was removed."
        "Route inside the page, and open links with ui/open-link.";
}

#[cfg(test)]
pub(super) mod fixtures {
    use crate::tests::driver::prelude::*;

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
}
