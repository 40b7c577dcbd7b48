//! Metadata of tools and resources that hosts would not honour.

use crate::tests::driver::prelude::*;

const API: &str = "https://api.example.org";

fn with_ui(ui: Value) -> Driver {
    shown_with_fields(RESOURCE, json!({"_meta": {"ui": ui}}))
}

#[test]
fn metadata_in_the_wrong_place_is_named_and_the_fix_moves_it() {
    let csp = json!({"connectDomains": [API]});
    for (fields, code, says) in [
        (json!({"_meta": {"csp": csp}}), "metadata-misplaced", "csp on a resource's _meta"),
        (json!({"ui": {"csp": csp}}), "metadata-misplaced", "the resource itself"),
        (json!({"_meta": {"ui": csp}}), "metadata-misplaced", "connectDomains on _meta.ui"),
        (json!({"_meta": {"openai/widgetCSP": {"connect_domains": [API]}}}), "legacy-spelling", "openai/widgetCSP"),
    ] {
        let driver = shown_with_fields(RESOURCE, fields);
        driver.assert_only(code, says);
        assert_eq!(driver.fix(code), json!({"_meta": {"ui": {"csp": csp}}}));
        assert_fix_cures(driver, code, RESOURCE);
    }
}

#[test]
fn metadata_in_the_wrong_shape_is_named_and_null_counts_as_unset() {
    for (ui, says) in [
        (json!({"csp": {"connect_domains": [API]}}), "connect_domains"),
        (json!({"csp": {"script-src": [API]}}), "resourceDomains"),
        (json!({"csp": "default-src 'self'"}), "an object of origin lists"),
        (json!({"csp": {"connectDomains": API}}), "an array"),
        (json!({"permissions": ["camera"]}), r#"{"camera": {}}"#),
    ] {
        with_ui(ui).assert_only("metadata-invalid", says);
    }
    shown_with("tools/0/tool/_meta/ui/visibility", json!("model")).assert_only("metadata-invalid", "an array");
    let csp = json!({"connectDomains": [API], "frameDomains": null});
    with_ui(json!({"csp": csp, "domain": null, "permissions": null})).assert_clean();
}

#[test]
fn an_entry_that_is_no_origin_or_takes_in_the_sandbox_is_named() {
    for source in ["api.example.com", "*", "'unsafe-eval'"] {
        with_ui(json!({"csp": {"connectDomains": [source]}})).assert_only("csp-entry-invalid", source);
    }
    let framing = json!({"csp": {"frameDomains": ["https://*.sandbox.example.net"]}});
    shown_with(UI, framing).assert_only("csp-entry-unsafe", "sandbox.example.net");
    let good =
        ["https://*.example.com", "wss://live.example.com:8443", "https://cdn.example.com/", "http://localhost:3000"];
    with_ui(json!({"csp": {"connectDomains": good}})).assert_clean();
}

#[test]
fn a_permission_that_the_host_withholds_is_named() {
    with_ui(json!({"permissions": {"camera": {}}})).assert_only("permission-not-granted", "Claude does not grant it");
}

#[test]
fn a_tool_with_no_annotations_is_named_and_the_fix_adds_them() {
    let driver = shown_with_fields(TOOL, json!({"annotations": null}));
    driver.assert_only("annotations-missing", "readOnlyHint");
    assert_fix_cures(driver, "annotations-missing", TOOL);
}

#[test]
fn ui_domain_is_checked_against_claudes_format_and_the_servers_url() {
    const URL: &str = "https://example.com/mcp";
    const OF_URL: &str = "c3d80a4ed901ee05b21755a88273b4a4.claudemcpcontent.com";
    const WITH_SLASH: &str = "3738517512411cede5846dedc2148040.claudemcpcontent.com";
    let under = |host: &str, domain: &str, url: Option<&str>| {
        shown(json!({"app": app_with_ui(json!({"domain": domain})), "host": host, "server-url": url}))
    };
    under("claude", "https://example.com", None).assert_only("domain-invalid", "set server-url");
    under("claude", &format!("https://{OF_URL}"), None).assert_only("domain-invalid", "");
    under("claude", OF_URL, None).assert_clean();
    under("chatgpt", "https://example.com", None).assert_clean();
    shown_with_fields(RESOURCE, json!({"_meta": {"openai/widgetDomain": "https://example.com"}})).assert_clean();

    let driver = under("claude", WITH_SLASH, Some(URL));
    driver.assert_only("domain-invalid", OF_URL);
    assert_fix_cures(driver, "domain-invalid", RESOURCE);
}
