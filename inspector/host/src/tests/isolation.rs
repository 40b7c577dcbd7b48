//! Which isolation mode a page and a `sandbox-url` give.

use crate::tests::driver::prelude::*;

/// The mode, the findings' codes, and the proxy's URL.
fn choose(origin: &str, url: &str) -> (Value, Value, Option<String>) {
    let mut driver = Driver::on(page(origin));
    driver.configure(json!({"app": app(), "sandbox-url": url}));
    driver.connect(driver.newest());
    let (report, frame) = (driver.report(), &driver.frames[&driver.newest()]);
    assert_eq!(frame.resource["ownOrigin"].is_object(), report["isolation"] == "own-origin");
    (report["isolation"].clone(), column(&report["findings"], "code"), frame.url.clone())
}

#[test]
fn the_url_chooses_the_mode() {
    for (origin, url, mode) in [
        (PAGE, "", "srcdoc"),
        (PAGE, "https://sandbox.example.net/p.html", "shared-origin"),
        (PAGE, "https://{id}.sandbox.example.net/p.html", "own-origin"),
        (PAGE, "https://app-{id}.example.net/p.html", "own-origin"),
        (PAGE, "http://{id}.sandbox.localhost:3001/", "own-origin"),
        ("http://localhost:3001", "http://{id}.sandbox.localhost:3001/", "own-origin"),
    ] {
        let proxy = (!url.is_empty()).then(|| url.replace("{id}", "proxy"));
        assert_eq!(choose(origin, url), (json!(mode), json!([]), proxy), "{url}");
    }
}

#[test]
fn a_sandbox_that_might_share_cookies_or_is_not_secure_gives_an_opaque_view() {
    for (origin, url) in [
        (PAGE, "https://{id}.example.com/p.html"),
        (PAGE, "https://{id}.sandbox.docs.example.com./p.html"),
        ("https://example.com:8443", "https://{id}.sandbox.example.com/p.html"),
        ("https://shop.example.co.uk", "https://{id}.other.co.uk/p.html"),
        ("http://intranet.example", "https://{id}.sandbox.example.net/p.html"),
        ("http://localhost:3001", "http://{id}.sandbox.example.net/p.html"),
    ] {
        let (mode, codes, _) = choose(origin, url);
        assert_eq!((mode, codes), (json!("shared-origin"), json!(["sandbox-downgraded"])), "{origin} {url}");
    }
}

#[test]
fn a_url_that_is_no_use_falls_back_to_srcdoc_and_says_so() {
    for url in [
        "not a url",
        "javascript:alert(1)",
        "data:text/html,hi",
        "http://sandbox.example.net/p.html",
        "https://user:secret@sandbox.example.net/p.html",
        "https://sandbox.example.net/{id}/p.html",
        "https://sandbox.{id}.example.net/p.html",
        "https://{id}.{id}.example.net/p.html",
        "https://{id}/p.html",
    ] {
        assert_eq!(choose(PAGE, url), (json!("srcdoc"), json!(["sandbox-url-invalid"]), None), "{url}");
    }
}

#[test]
fn views_share_an_origin_only_with_the_same_app_and_policy() {
    let identity = |app: Value| {
        let (driver, view) = Driver::connected(json!({"app": app}));
        driver.frames[&view].resource["ownOrigin"]["identity"].clone()
    };
    assert_eq!(identity(app()), identity(app_with("resources/0/text", json!("<p>Edited</p>"))));
    assert_ne!(identity(app()), identity(app_with("name", json!("Bank"))));
    let (driver, view) = Driver::connected(json!({"app": app(), "server-url": "https://other.example/mcp"}));
    assert_ne!(identity(app()), driver.frames[&view].resource["ownOrigin"]["identity"]);
    assert_ne!(identity(app()), identity(app_with_ui(json!({"csp": {"connectDomains": ["https://a.example"]}}))));
}

#[test]
fn a_new_sandbox_url_reloads_the_view() {
    let (mut driver, old) = Driver::connected(json!({"app": app()}));
    driver.configure(json!({"sandbox-url": null}));
    driver.answer(old, "ui/resource-teardown", json!({}));
    driver.wait(100);
    assert_eq!((driver.mounted(), &driver.frames[&driver.newest()].url), (vec![driver.newest()], &None));
}
