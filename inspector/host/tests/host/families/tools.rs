//! Fixtures of a server's tools and their links.

use crate::driver::prelude::*;
use crate::driver::twins::twins;

fn with_meta(meta: Value) -> Driver {
    shown_with("tools/0/tool/_meta", meta)
}

twins![
    no_views("No tool links to a view", [json!({}), json!({"resourceUri": VIEW_URI})], |ui| {
        with_meta(json!({"ui": ui}))
    }),
    cursor_repeated(r#"tools/list returned the cursor "2" again"#, [json!("2"), json!(null)], |cursor| {
        after(json!({"app": null, "client": {"name": "Weather"}, "onrequest": true}), |driver| {
            driver.resolve(json!({"tools": [app()["tools"][0]["tool"]], "nextCursor": "2"}));
            driver.resolve(json!({"tools": [], "nextCursor": cursor}));
            driver.resolve(json!({"resources": []}));
        })
    }),
    link_invalid("which does not start with ui://", ["https://example.org/view", VIEW_URI], |uri| {
        with_meta(json!({"ui": {"resourceUri": uri}}))
    }),
    link_conflict("but to ui://test/old.html under ui/resourceUri", ["ui://test/old.html", VIEW_URI], |flat| {
        with_meta(json!({"ui": {"resourceUri": VIEW_URI}, "ui/resourceUri": flat}))
    }),
    link_misplaced("show names a view under _meta.ui.resource_uri", ["resource_uri", "resourceUri"], |key| {
        with_meta(json!({"ui": {key: VIEW_URI}}))
    }),
    legacy_spelling("without _meta.ui.resourceUri", [json!({}), json!({"resourceUri": VIEW_URI})], |ui| {
        with_meta(json!({"ui": ui, "ui/resourceUri": VIEW_URI}))
    }),
    metadata_misplaced("Hosts ignore csp on a tool", ["tools/0/tool/_meta/ui/csp", "resources/0/_meta/ui/csp"], |at| {
        shown_with(at, json!({"connectDomains": ["https://api.example.org"]}))
    }),
    key_misspelt("has output_schema, which hosts ignore", ["output_schema", "outputSchema"], |key| {
        shown_with(&format!("{TOOL}/{key}"), json!({"type": "object"}))
    }),
    metadata_invalid(r#"visibility of show is "model", but it must be"#, [json!("model"), json!(["model"])], |who| {
        shown_with("tools/0/tool/_meta/ui/visibility", who)
    }),
    annotations_missing("show has no readOnlyHint", [json!({}), json!({"destructiveHint": false})], |annotations| {
        shown_with("tools/0/tool/annotations", annotations)
    }),
    embedded_view("in the older MCP-UI dialect", [VIEW_URI, "file:///report.html"], |uri| {
        let block = json!({"type": "resource", "resource": {"uri": uri, "mimeType": "text/html", "text": "<p>Hi</p>"}});
        called(json!({"tool": "shared"}), Ok(json!({"content": [block]})))
    }),
];
