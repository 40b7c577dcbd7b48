//! Fixtures of a view's resource.

use crate::driver::prelude::*;
use crate::driver::twins::twins;

fn with_field(key: &str, value: impl Into<Value>) -> Driver {
    shown_with(&format!("{RESOURCE}/{key}"), value.into())
}

twins![
    resource_missing("Known resources: ui://test/other.html", ["ui://test/other.html", VIEW_URI], |uri| {
        with_field("uri", uri)
    }),
    resource_uri_mismatch(
        r#"an item whose uri is "ui://test/other.html""#,
        ["ui://test/other.html", VIEW_URI],
        |uri| { read(Ok(json!({"contents": [{"uri": uri, "mimeType": MIME_TYPE, "text": "<p>Weather</p>"}]}))) }
    ),
    resource_invalid("holds no HTML: it is empty", ["\n", "<p>"], |html| with_field("text", html)),
    mime_type_invalid("has the MIME type text/html, so", ["text/html", MIME_TYPE], |mime| with_field("mimeType", mime)),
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
