//! What one host refuses although the protocol allows it, and what works only on the author's machine.
//!
//! A profile's `refuses` says which of these hold for it, how gravely, and on whose word.

use crate::json::Json;

findings! {
    "What a host refuses";

    ToolNameRefused<'a> { host: &'a str, tool: &'a str, source: &'a str, name: &'a str }
        "tool-name-refused" Error Server
        "<host> the name <tool>, and with it all of the server's tools (<source>)."
        "Use at most 64 letters, digits, _ and -, such as <name>.";

    SchemaRootRefused<'a> { host: &'a str, keyword: &'a str, tool: &'a str, source: &'a str }
        "schema-root-refused" Error Server
        "<host> <keyword> at the root of the inputSchema of <tool> (<source>)."
        "List every property at the root and check the combination in the tool, or move the union inside a property.";

    PropertyNameRefused<'a> { host: &'a str, property: &'a str, tool: &'a str, source: &'a str }
        "property-name-refused" Warning Server
        "<host> the property <property> in the inputSchema of <tool> (<source>)."
        "Use at most 64 letters, digits, _, . and -.";

    ArrayItemsMissing<'a> { host: &'a str, path: &'a str, tool: &'a str, source: &'a str }
        "array-items-missing" Error Server
        "<host> an array with no items, as at <path> of <tool> (<source>)."
        "{\"type\":\"array\",\"items\":{}}";

    OutputDialectRefused<'a> { host: &'a str, tool: &'a str, dialect: &'a str, source: &'a str }
        "output-dialect-refused" Warning Server
        "<host> each call to <tool>, whose outputSchema declares <dialect> (<source>)."
        "Leave $schema out, or declare 2020-12. Version 2 of the TypeScript SDK does.";

    /// Text and `structuredContent` count. Images and `_meta` do not.
    ResultTooLarge<'a> { host: &'a str, limit: usize, tool: &'a str, size: usize, source: &'a str }
        "result-too-large" Error Server
        "<host> to give a view a result of more than about <limit> characters, and that of <tool> has <size> (<source>)."
        "Return a first page, and let the view fetch the rest with an app-only tool.";

    ResourceLinkRefused<'a> { host: &'a str, tool: &'a str, source: &'a str }
        "resource-link-refused" Warning Server
        "<host> to give a view a result that has a resource_link block, as that of <tool> does (<source>)."
        "Put the link in the text or in structuredContent.";

    DialectRefused<'a> { host: &'a str, spelling: &'a str, source: &'a str, json: Json }
        "dialect-refused" Error Server
        "<host> <spelling>, which is ChatGPT's own dialect, so it shows no view (<source>)."
        "<json>";

    CspSpellingIgnored<'a> { host: &'a str, source: &'a str, json: Json }
        "csp-spelling-ignored" Info Server
        "<host> origins that are in ui.csp but not in openai/widgetCSP (<source>). Declaring both works either way."
        "<json>";

    NumberRounded<'a> { tool: &'a str, number: &'a str }
        "number-rounded" Warning Server
        "The result of <tool> has a whole number past 2^53, which a view's JavaScript rounds to <number>."
        "Send ids and other exact numbers as strings.";

    /// Raised when `server-url` is public, or as an `info` with nobody watching, as under `check`.
    AddressLocal<'a> { uri: &'a str, origins: &'a str }
        "address-local" Error Server
        "<uri> declares <origins>, which only its author's machine can reach."
        "Before you deploy, put what the view needs in its HTML, or serve it from a public https origin.";
}

#[cfg(test)]
pub(super) mod fixtures {
    use crate::tests::driver::prelude::*;

    fn under(host: &str, path: &str, value: impl Into<Value>) -> Driver {
        shown(json!({"host": host, "app": app_with(path, value.into())}))
    }

    fn taking(host: &str, schema: Value) -> Driver {
        under(host, &format!("{TOOL}/inputSchema"), merged(json!({"type": "object"}), schema))
    }

    twins![
        tool_name_refused(
            r#"Claude refuses the name "shop.list", and with it all"#,
            ["shop.list", "shop_list"],
            |name| { under("claude", &format!("{TOOL}/name"), name) }
        ),
        schema_root_refused(
            "Claude refuses anyOf at the root",
            [json!({"anyOf": [{}]}), json!({"properties": {"anyOf": {"anyOf": [{}]}}})],
            |schema| taking("claude", schema)
        ),
        property_name_refused(r#"Claude is reported to refuse the property "ids[]""#, ["ids[]", "ids.any"], |name| {
            taking("claude", json!({"properties": {name: {}}}))
        }),
        array_items_missing(
            "as at inputSchema.properties.rows.items of show",
            [json!({"type": "array"}), json!({"type": "object", "default": {"type": "array"}})],
            |row| taking("vscode", json!({"properties": {"rows": {"type": "array", "items": row}}}))
        ),
        output_dialect_refused(
            "declares \"http://json-schema.org/draft-07/schema#\"",
            ["http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2020-12/schema"],
            |dialect| under("claude", &format!("{TOOL}/outputSchema"), json!({"type": "object", "$schema": dialect}))
        ),
        result_too_large("more than about 150000 characters", ["structuredContent", "_meta"], |key| {
            under("claude", &format!("{RESULT}/{key}/notes"), "x".repeat(150_000))
        }),
        resource_link_refused("has a resource_link block", ["claude", "chatgpt"], |host| {
            let link = json!({"type": "resource_link", "uri": "https://example.com/a.csv", "name": "a.csv"});
            under(host, &format!("{RESULT}/content"), json!([text("A file")[0], link]))
        }),
        dialect_refused("Claude refuses the MIME type text/html+skybridge", ["claude", "chatgpt"], |host| {
            under(host, &format!("{RESOURCE}/mimeType"), "text/html+skybridge")
        }),
        csp_spelling_ignored(
            r#"{"connect_domains":["https://api.example.com"],"resource_domains":[]}"#,
            ["ui", "both"],
            |kind| {
                let origins = json!(["https://api.example.com"]);
                let own = (kind == "both").then(|| json!({"connect_domains": origins}));
                under(
                    "chatgpt",
                    &format!("{RESOURCE}/_meta"),
                    json!({"ui": {"csp": {"connectDomains": origins}}, "openai/widgetCSP": own}),
                )
            }
        ),
        number_rounded(
            "rounds to 1152921504606846976",
            [json!(1_u64 << 60), json!([(1_u64 << 53) - 1, 6.02e23, "1152921504606846976"])],
            |id| { under("spec", &format!("{RESULT}/structuredContent/id"), id) }
        ),
        address_local(
            "declares http://localhost:5173",
            ["http://localhost:5173", "https://*.cdn.example.com"],
            |origin| {
                let app = app_with_ui(json!({"csp": {"resourceDomains": [origin]}}));
                shown(json!({"app": app, "server-url": "https://mcp.example.com/mcp"}))
            }
        ),
    ];
}
