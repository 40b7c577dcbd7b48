//! The link from a tool to its view: each spelling, each wrong place, and results that stand in for one.

use crate::tests::driver::prelude::*;

fn with_meta(meta: Value) -> Driver {
    shown_with_fields(TOOL, json!({"_meta": meta}))
}

/// The only tool has no link, and returns this.
fn returning(result: Value) -> Driver {
    let entry = json!({"tool": tool("show", json!({})), "simulations": [{"name": "a", "toolResult": result}]});
    shown(json!({"app": {"tools": [entry]}}))
}

#[test]
fn an_older_spelling_renders_and_is_named_with_the_standard_one() {
    for (fields, spelling) in [
        (json!({"_meta": {"ui/resourceUri": VIEW_URI}}), "ui/resourceUri"),
        (json!({"_meta": null, "meta": {"ui": {"resourceUri": VIEW_URI}}}), "meta in place of _meta"),
    ] {
        let driver = shown_with_fields(TOOL, fields);
        driver.assert_only("legacy-spelling", spelling);
        assert_fix_cures(driver, "legacy-spelling", TOOL);
    }
}

#[test]
fn a_second_spelling_is_a_fault_only_if_it_is_standard_and_disagrees() {
    let beside = |key: &str, uri: &str| with_meta(json!({"ui": {"resourceUri": VIEW_URI}, key: uri}));
    beside("ui/resourceUri", VIEW_URI).assert_clean();
    beside("openai/outputTemplate", "ui://test/chatgpt.html").assert_clean();
    beside("ui/resourceUri", "ui://test/old.html").assert_only("link-conflict", "ui://test/old.html");
}

#[test]
fn a_link_that_leads_nowhere_fails_at_its_stage() {
    let linking = |uri: &str| with_meta(json!({"ui": {"resourceUri": uri}}));
    linking("https://example.com/view").assert_fails_at("link", &[("link-invalid", "ui://")]);
    let misnamed = [("resource-missing", "\"ui://test/view\""), ("resource-missing", VIEW_URI)];
    linking("ui://test/view").assert_fails_at("resource", &misnamed);
    linking("ui://test/view.html ").assert_fails_at("resource", &[("resource-missing", "\"ui://test/view.html \"")]);
}

#[test]
fn a_link_where_no_host_looks_is_found_and_the_fix_moves_it() {
    let link = json!({"resourceUri": VIEW_URI});
    for (fields, key) in [
        (json!({"_meta": {"ui": {"resource_uri": VIEW_URI}}}), "_meta.ui.resource_uri"),
        (json!({"_meta": link}), "_meta.resourceUri"),
        (json!({"_meta": {"ui.resourceUri": VIEW_URI}}), "ui.resourceUri"),
        (json!({"_meta": null, "annotations": {"readOnlyHint": true, "ui": link}}), "annotations"),
    ] {
        let driver = shown_with_fields(TOOL, fields);
        driver.assert_report("no-view", &[("link-misplaced", key), ("no-views", "")]);
        assert_fix_cures(driver, "link-misplaced", TOOL);
    }
    let on_result = returning(merged(result("Done."), json!({"_meta": {"ui": link}})));
    on_result.assert_report("no-view", &[("link-misplaced", "its result"), ("no-views", "")]);
}

#[test]
fn a_description_that_mentions_a_view_is_no_link() {
    let fields = json!({"_meta": null, "description": "ui:// resources are listed by this tool."});
    shown_with_fields(TOOL, fields).assert_report("no-view", &[("no-views", "advertise the UI extension")]);
}

#[test]
fn a_view_embedded_in_a_result_is_named_as_the_older_dialect_and_an_ordinary_file_is_not() {
    let embedding = |resource: Value| returning(json!({"content": [{"type": "resource", "resource": resource}]}));
    for (mime, key, content) in [
        ("text/html", "text", "<h1>hi</h1>"),
        ("text/uri-list", "text", "https://example.com/widget"),
        ("application/vnd.mcp-ui.remote-dom+javascript", "blob", "cm9vdA=="),
    ] {
        let driver = embedding(json!({"uri": VIEW_URI, "mimeType": mime, key: content}));
        driver.assert_report("no-view", &[("embedded-view", "MCP-UI"), ("no-views", "")]);
    }
    let file = embedding(json!({"uri": "file:///report.html", "mimeType": "text/html", "text": "<h1>hi</h1>"}));
    file.assert_report("no-view", &[("no-views", "io.modelcontextprotocol/ui")]);
}
