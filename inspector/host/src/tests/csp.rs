//! The policy and the permissions that a view is loaded under, and the grammar of an origin.

use crate::model::policy::csp::is_origin;
use crate::tests::driver::prelude::*;
use std::collections::BTreeMap;

pub type Directives = BTreeMap<String, Vec<String>>;

/// A policy as a browser splits it.
pub fn directives(policy: &Value) -> Directives {
    let mut all = Directives::new();
    for directive in policy.as_str().expect("a policy").split([';', ',']) {
        let mut words = directive.split_whitespace().map(str::to_owned);
        let name = words.next().expect("a directive");
        assert!(all.insert(name, words.collect()).is_none(), "a directive is repeated in {policy}");
    }
    all
}

pub fn policy_under(settings: Value) -> Directives {
    let (driver, view) = Driver::connected(settings);
    directives(&driver.frames[&view].resource["policy"])
}

fn naming<'a>(policy: &'a Directives, source: &str) -> Vec<&'a str> {
    policy
        .iter()
        .filter(|(_, sources)| sources.iter().any(|own| own == source))
        .map(|(name, _)| name.as_str())
        .collect()
}

fn declaring_everything() -> Value {
    app_with_ui(json!({"csp": {
        "connectDomains": ["wss://connect.example"],
        "resourceDomains": ["https://*.cdn.example"],
        "frameDomains": ["https://frame.example"],
        "baseUriDomains": ["https://base.example"],
    }}))
}

#[test]
fn with_no_csp_no_host_reaches_the_network() {
    for host in ["spec", "claude", "chatgpt", "vscode", "cursor", "goose"] {
        let policy = policy_under(json!({"app": app(), "host": host}));
        for closed in ["default-src", "connect-src", "frame-src", "object-src", "form-action"] {
            assert_eq!(policy[closed], ["'none'"], "{host} {closed}");
        }
        let is_local = |source: &String| source.starts_with('\'') || source == "data:" || source == "blob:";
        assert!(policy.values().flatten().all(is_local), "{host}: {policy:?}");
    }
}

#[test]
fn each_field_opens_its_own_directives_and_no_others() {
    let policy = policy_under(json!({"app": declaring_everything()}));
    assert_eq!(naming(&policy, "wss://connect.example"), ["connect-src"]);
    assert_eq!(naming(&policy, "https://frame.example"), ["frame-src"]);
    assert_eq!(naming(&policy, "https://base.example"), ["base-uri"]);
    let loaded = ["font-src", "img-src", "media-src", "script-src", "style-src", "worker-src"];
    assert_eq!(naming(&policy, "https://*.cdn.example"), loaded);
    assert_eq!(naming(&policy, "data:"), ["img-src", "media-src"]);
    assert!(naming(&policy, "'unsafe-eval'").is_empty() && naming(&policy, "blob:").is_empty());
}

#[test]
fn a_host_advertises_only_the_fields_that_it_honours() {
    let mut driver = Driver::with(json!({"app": declaring_everything(), "host": "claude"}));
    let view = driver.newest();
    let granted = driver.connect(view)["hostCapabilities"]["sandbox"]["csp"].clone();
    let honoured = json!({"connectDomains": ["wss://connect.example"], "resourceDomains": ["https://*.cdn.example"]});
    assert_eq!(granted, honoured);
    assert_eq!(directives(&driver.frames[&view].resource["policy"])["frame-src"], ["'none'"]);
    driver.assert_finding("csp-declaration-ignored", "frame.example");
}

#[test]
fn an_opaque_view_never_gets_self_which_could_be_the_page() {
    for url in [json!(null), json!("https://sandbox.example.net/sandbox-proxy.html")] {
        let policy = policy_under(json!({"app": declaring_everything(), "sandbox-url": url}));
        assert!(naming(&policy, "'self'").is_empty());
    }
}

#[test]
fn the_grammar_takes_origins_and_nothing_that_could_widen_a_policy() {
    let good = "https://a.example http://localhost:3000 wss://a.example:8443 ws://127.0.0.1:1 https://*.a.example \
                http://*.localhost:80 https://a.example/ https://cdn.example/npm/@scope/lib-1.2/ \
                https://xn--e1a.example";
    for source in good.split_whitespace() {
        assert!(is_origin(source), "{source}");
    }
    let bad = "* https: https:// https://* https://*.com https://a.*.example https://*a.example a.example \
               //a.example 'self' 'unsafe-eval' data: blob: ftp://a.example javascript://a.example \
               https://a.example:* https://a.example: https://a.example:65536 https://a.example:+1 \
               https://a.example:1:2 https://.example https://a..example https://u@a.example https://a.example; \
               https://a.example,* https://a.example/;* https://a.example?q https://a.example#f https://a.example/' \
               https://a.example/\" https://bücher.example https://a.example\\b https://a.example/<";
    let spaced = ["", " https://a.example", "https://a.example *", "https://a.example\n*", "https://a.example/\t*"];
    for source in bad.split_whitespace().chain(spaced) {
        assert!(!is_origin(source), "{source:?}");
    }
}

#[test]
fn a_bad_entry_is_named_and_its_neighbours_still_count() {
    let csp = json!({"connectDomains": ["https://a.example; script-src *", 7, null, "https://b.example"]});
    let (driver, view) = Driver::connected(json!({"app": app_with_ui(json!({"csp": csp}))}));
    assert_eq!(directives(&driver.frames[&view].resource["policy"])["connect-src"], ["'self'", "https://b.example"]);
    assert_eq!(driver.findings("csp-entry-invalid").len(), 3);
}

#[test]
fn no_spelling_of_the_page_or_the_sandbox_can_be_framed() {
    let shared = "https://sandbox.example.net/sandbox-proxy.html";
    for (sandbox, source) in [
        (SANDBOX, "https://*.sandbox.example.net"),
        (SANDBOX, "https://*.EXAMPLE.net"),
        (SANDBOX, "http://proxy.sandbox.example.net:443"),
        (SANDBOX, "https://docs.example.com/embed/"),
        (SANDBOX, "https://*.example.com"),
        (SANDBOX, "https://DOCS.example.com"),
        (SANDBOX, "https://docs.example.com:443"),
        (SANDBOX, "http://docs.example.com"),
        (SANDBOX, "wss://docs.example.com"),
        (shared, "https://sandbox.example.net"),
    ] {
        let app = app_with_ui(json!({"csp": {"frameDomains": [source, "https://notdocs.example.com"]}}));
        let policy = policy_under(json!({"app": app, "sandbox-url": sandbox}));
        assert_eq!(policy["frame-src"], ["https://notdocs.example.com"], "{source}");
    }
}

#[test]
fn the_read_items_metadata_wins_whole_and_a_tools_never_counts() {
    let reaching = |host: &str| json!({"csp": {"connectDomains": [format!("https://{host}.example")]}});
    for (of_item, sources) in [
        (json!(null), vec!["'self'", "https://listed.example"]),
        (reaching("item"), vec!["'self'", "https://item.example"]),
        (json!({"prefersBorder": true}), vec!["'none'"]),
        (json!({}), vec!["'none'"]),
    ] {
        let mut app = app_with_ui(of_item);
        app["tools"][0]["tool"]["_meta"]["ui"]["csp"] = reaching("tool")["csp"].clone();
        app["resources"].as_array_mut().unwrap().push(json!({"uri": VIEW_URI, "_meta": {"ui": reaching("listed")}}));
        assert_eq!(policy_under(json!({"app": app}))["connect-src"], sources);
    }
}

#[test]
fn neither_a_profile_nor_a_context_can_open_the_network() {
    let built_in = json!({"connect-src": "* https:", "script-src": "https://a.example"});
    let policy = policy_under(json!({
        "app": app(),
        "host": "loose",
        "hosts": [{"id": "loose", "csp": {"builtIn": built_in}, "looser": {"origins": ["https://a.example"]}}],
        "hostContext": {"csp": {"connectDomains": ["https://a.example"]}},
    }));
    assert!(policy.values().flatten().all(|source| source.starts_with('\'')), "{policy:?}");
    let based = json!({"id": "loose", "csp": {"builtIn": {"base-uri": "data:"}}});
    shown(json!({"hosts": [based]})).assert_only("profile-invalid", "base-uri");
}

#[test]
fn a_permission_needs_both_the_resource_and_the_host() {
    let asked = json!({"camera": {}, "microphone": true, "geolocation": false, "clipboardWrite": {}, "usb": {}});
    for (host, allow) in [("spec", "camera; microphone; clipboard-write"), ("claude", "clipboard-write"), ("goose", "")]
    {
        let (driver, view) =
            Driver::connected(json!({"app": app_with_ui(json!({"permissions": asked})), "host": host}));
        let frame = &driver.frames[&view];
        assert_eq!((frame.allow.as_str(), &frame.resource["allow"]), (allow, &json!(allow)));
    }
    let (driver, view) = Driver::connected(json!({"app": app()}));
    assert_eq!(driver.frames[&view].allow, "");
}
