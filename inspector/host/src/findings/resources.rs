//! Reading a view's resource, and what it declares.

findings! {
    "Resources";

    /// The server does not know the URI.
    ResourceMissing<'a> { tool: &'a str, uri: &'a str, cause: &'a str, uris: &'a str, advice: &'a str }
        "resource-missing" Error Server
        "<tool> links to \"<uri>\", which could not be read: <cause>. Known resources: <uris>."
        "Make the tool's link and the resource's uri match exactly.<advice>";

    /// The URI may well be right: the read itself went wrong.
    ResourceUnreadable<'a> { tool: &'a str, uri: &'a str, cause: &'a str }
        "resource-unreadable" Error Server
        "<tool> links to \"<uri>\", and reading it failed: <cause>."
        "Look in the server's log, and at anything between it and the client.";

    ResourceUriMismatch<'a> { uri: &'a str, other: &'a str }
        "resource-uri-mismatch" Warning Server
        "Reading <uri> gave an item whose uri is <other>. Some hosts look only for an exact match."
        "Return the URI that was asked for.";

    ResourceInvalid<'a> { uri: &'a str, reason: &'a str }
        "resource-invalid" Error Server
        "<uri> holds no HTML: <reason>."
        "Return the view's HTML as text, or as base64 UTF-8 in blob.";

    MimeTypeInvalid<'a> { uri: &'a str, mime_type: &'a str }
        "mime-type-invalid" Error Server
        "<uri> has the MIME type <mime type>, so hosts will not render it as an app."
        "{\"mimeType\":\"text/html;profile=mcp-app\"}";

    MimeTypeMissing<'a> { uri: &'a str }
        "mime-type-missing" Warning Server
        "<uri> has no MIME type. Real hosts need one to render it."
        "{\"mimeType\":\"text/html;profile=mcp-app\"}";

    ResourceHeavy<'a> { uri: &'a str, size: &'a str, time: &'a str }
        "resource-heavy" Info Server
        "<uri> is <size><time>. Some hosts refuse more than 1 MiB or 10 s.";

    ResourceChanged<'a> { uri: &'a str }
        "resource-changed" Info Server
        "The HTML changed under the same URI, <uri>. Real hosts cache by URI and may keep the old view."
        "Put a version or a content hash in the URI.";

    /// Raised only under a host that refuses the value. Only a public `server-url` gives a value to paste.
    DomainInvalid<'a> { value: &'a str, fix: &'a str }
        "domain-invalid" Error Server
        "ui.domain is <value>. Claude accepts only the first 32 hex digits of the SHA-256 of the exact connector URL, then .claudemcpcontent.com."
        "<fix>";

    PermissionNotGranted<'a> { permission: &'a str, reason: &'a str }
        "permission-not-granted" Info Host
        "The resource asks for <permission>, which is not granted here: <reason>."
        "Detect the feature, and work without it.";
}

#[cfg(test)]
pub(super) mod fixtures {
    use crate::tests::driver::prelude::*;

    fn with_field(key: &str, value: impl Into<Value>) -> Driver {
        shown_with(&format!("{RESOURCE}/{key}"), value.into())
    }

    twins![
        resource_missing("Known resources: ui://test/other.html", ["ui://test/other.html", VIEW_URI], |uri| {
            with_field("uri", uri)
        }),
        resource_unreadable(
            "reading it failed: HTTP 502",
            [failure("HTTP 502"), Ok(json!({"contents": app()["resources"]}))],
            read
        ),
        resource_uri_mismatch(
            r#"an item whose uri is "ui://test/other.html""#,
            ["ui://test/other.html", VIEW_URI],
            |uri| { read(Ok(json!({"contents": [{"uri": uri, "mimeType": MIME_TYPE, "text": "<p>Weather</p>"}]}))) }
        ),
        resource_invalid("holds no HTML: it is empty", ["\n", "<p>"], |html| with_field("text", html)),
        mime_type_invalid("has the MIME type text/html, so", ["text/html", MIME_TYPE], |mime| with_field(
            "mimeType", mime
        )),
        mime_type_missing("has no MIME type", [None, Some(MIME_TYPE)], |mime| with_field("mimeType", mime)),
        resource_heavy("is 1.0 MB. Some hosts refuse", [(1 << 20) + 1, 1 << 20], |size| with_field(
            "text",
            "<".repeat(size)
        )),
        resource_changed("The HTML changed under the same URI", ["<p>Edited</p>", "<p>Weather</p>"], |html| {
            after(json!({}), |driver| {
                driver.configure(json!({"app": app_with("resources/0/text", json!(html))}));
                driver.act(Intent::Reload);
            })
        }),
        domain_invalid(r#"ui.domain is "https://example.org". Claude accepts only"#, ["claude", "chatgpt"], |host| {
            shown(json!({"app": app_with_ui(json!({"domain": "https://example.org"})), "host": host}))
        }),
        permission_not_granted("camera, which is not granted here: Claude does not", ["claude", "spec"], |host| {
            shown(json!({"app": app_with_ui(json!({"permissions": {"camera": {}}})), "host": host}))
        }),
    ];
}
