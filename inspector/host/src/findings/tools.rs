//! What a server lists, and how a tool links to its view.

use crate::json::Json;

findings! {
    "Tools";

    /// An `error` under the command, which does advertise the extension.
    NoViews<'a> { note: &'a str }
        "no-views" Info Server
        "No tool links to a view. <note>"
        "{\"capabilities\":{\"extensions\":{\"io.modelcontextprotocol/ui\":{\"mimeTypes\":[\"text/html;profile=mcp-app\"]}}}}";

    CursorRepeated<'a> { method: &'a str, cursor: &'a str }
        "cursor-repeated" Warning Server
        "<method> returned the cursor <cursor> again, so listing stopped there."
        "Leave nextCursor out of the last page.";

    LinkInvalid<'a> { tool: &'a str, uri: &'a str }
        "link-invalid" Error Server
        "<tool> links to \"<uri>\", which does not start with ui://."
        "{\"_meta\":{\"ui\":{\"resourceUri\":\"ui://my-server/view.html\"}}}";

    LinkConflict<'a> { tool: &'a str, uri: &'a str, key: &'a str, other: &'a str, other_key: &'a str }
        "link-conflict" Warning Server
        "<tool> links to <uri> under <key>, but to <other> under <other key>. Hosts differ on which they read."
        "Give every spelling the same URI.";

    LinkMisplaced<'a> { tool: &'a str, key: &'a str, json: Json }
        "link-misplaced" Error Server
        "<tool> names a view under <key>, where no host looks."
        "<json>";

    LegacySpelling<'a> { owner: &'a str, spelling: &'a str, json: Json }
        "legacy-spelling" Warning Server
        "<owner> uses <spelling>, which not every host reads."
        "<json>";

    MetadataMisplaced<'a> { key: &'a str, place: &'a str, right_place: &'a str, json: Json }
        "metadata-misplaced" Warning Server
        "Hosts ignore <key> on <place>. Move it to <right place>."
        "<json>";

    KeyMisspelt<'a> { owner: &'a str, key: &'a str, right_key: &'a str }
        "key-misspelt" Warning Server
        "<owner> has <key>, which hosts ignore. On the wire it is <right key>."
        "Serialise with the protocol's own names. In Pydantic, that is by_alias=True.";

    MetadataInvalid<'a> { key: &'a str, owner: &'a str, value: &'a str, expected: &'a str }
        "metadata-invalid" Warning Server
        "<key> of <owner> is <value>, but it must be <expected>.";

    AnnotationsMissing<'a> { tool: &'a str }
        "annotations-missing" Info Server
        "<tool> has no readOnlyHint or destructiveHint, so hosts treat it as destructive and ask before each call."
        "{\"annotations\":{\"readOnlyHint\":true}}";

    EmbeddedView<'a> { tool: &'a str, uri: &'a str, json: Json }
        "embedded-view" Warning Server
        "The result of <tool> embeds <uri>, in the older MCP-UI dialect. MCP Apps hosts do not render that."
        "<json>";
}

#[cfg(test)]
pub(super) mod fixtures {
    use crate::tests::driver::prelude::*;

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
        metadata_misplaced(
            "Hosts ignore csp on a tool",
            ["tools/0/tool/_meta/ui/csp", "resources/0/_meta/ui/csp"],
            |at| { shown_with(at, json!({"connectDomains": ["https://api.example.org"]})) }
        ),
        key_misspelt("has output_schema, which hosts ignore", ["output_schema", "outputSchema"], |key| {
            shown_with(&format!("{TOOL}/{key}"), json!({"type": "object"}))
        }),
        metadata_invalid(
            r#"visibility of show is "model", but it must be"#,
            [json!("model"), json!(["model"])],
            |who| { shown_with("tools/0/tool/_meta/ui/visibility", who) }
        ),
        annotations_missing(
            "show has no readOnlyHint",
            [json!({}), json!({"destructiveHint": false})],
            |annotations| { shown_with("tools/0/tool/annotations", annotations) }
        ),
        embedded_view("in the older MCP-UI dialect", [VIEW_URI, "file:///report.html"], |uri| {
            let block =
                json!({"type": "resource", "resource": {"uri": uri, "mimeType": "text/html", "text": "<p>Hi</p>"}});
            called(json!({"tool": "shared"}), Ok(json!({"content": [block]})))
        }),
    ];
}
