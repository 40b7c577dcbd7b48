//! A view's resource: its type, its content, and reading it from the server.

use crate::tests::driver::prelude::*;
use base64::prelude::{BASE64_STANDARD, Engine};

const HTML: &str = "<p>Grüße 👋</p>";

fn blob(bytes: impl AsRef<[u8]>) -> Value {
    json!({"text": null, "blob": BASE64_STANDARD.encode(bytes)})
}

fn item(html: &str) -> Value {
    json!({"uri": VIEW_URI, "mimeType": MIME_TYPE, "text": html})
}

fn loaded(driver: &Driver) -> &Value {
    &driver.frames[&driver.newest()].resource["html"]
}

#[test]
fn the_html_may_be_a_blob_a_wrapped_blob_with_a_bom_or_sunpeaks_html() {
    let marked = format!("\u{feff}{HTML}");
    let mut wrapped = BASE64_STANDARD.encode(&marked);
    wrapped.insert_str(16, "\r\n");
    for (fields, html) in [
        (blob(HTML), HTML),
        (json!({"text": null, "blob": wrapped}), &marked),
        (json!({"text": null, "mimeType": null, "html": HTML}), HTML),
    ] {
        let driver = shown_with_fields(RESOURCE, fields);
        driver.assert_clean();
        assert_eq!(loaded(&driver), html);
    }
}

#[test]
fn an_older_or_missing_type_renders_and_is_named_with_the_standard_one() {
    for (mime, code, says) in [
        (Some("text/html+mcp"), "legacy-spelling", "text/html+mcp"),
        (Some("text/html; profile=mcp-app; charset=UTF-8"), "legacy-spelling", "MIME type"),
        (None, "mime-type-missing", VIEW_URI),
    ] {
        for content in [json!({"text": HTML}), blob(HTML)] {
            let driver = shown_with_fields(RESOURCE, merged(content, json!({"mimeType": mime})));
            driver.assert_only(code, says);
            assert_eq!(loaded(&driver), HTML);
        }
        assert_fix_cures(shown_with_fields(RESOURCE, json!({"mimeType": mime})), code, RESOURCE);
    }
    let skybridge = app_with("resources/0/mimeType", json!("text/html+skybridge"));
    shown(json!({"app": skybridge})).assert_only("legacy-spelling", "text/html+skybridge");
    shown(json!({"app": skybridge, "host": "chatgpt"})).assert_clean();
}

#[test]
fn a_foreign_type_fails_at_the_resource_stage() {
    for mime in ["text/html", "text/plain", "text/uri-list"] {
        let driver = shown_with_fields(RESOURCE, json!({"mimeType": mime}));
        driver.assert_fails_at("resource", &[("mime-type-invalid", &format!("{mime},"))]);
        assert_fix_cures(driver, "mime-type-invalid", RESOURCE);
    }
}

#[test]
fn content_that_is_no_html_fails_at_the_resource_stage() {
    let utf_16: Vec<_> = format!("\u{feff}{HTML}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let encoded = BASE64_STANDARD.encode(HTML);
    for (fields, cause) in [
        (json!({"text": "\n"}), "empty"),
        (json!({"text": null, "blob": HTML}), "not base64"),
        (blob(utf_16), "UTF-8"),
        (json!({"text": {"type": "Buffer", "data": [60, 112, 62]}}), "not a string"),
        (json!({"text": "dist/index.html"}), "dist/index.html"),
        (json!({"text": "[object Promise]"}), "[object Promise]"),
        (json!({"text": encoded}), &encoded[..12]),
    ] {
        shown_with_fields(RESOURCE, fields).assert_fails_at("resource", &[("resource-invalid", cause)]);
    }
}

#[test]
fn a_read_gives_the_item_with_the_uri_or_else_the_first() {
    let style = json!({"uri": "ui://test/a.css", "text": ""});
    for contents in [json!([item(HTML)]), json!([style, item(HTML)])] {
        let driver = read(Ok(json!({"contents": contents})));
        driver.assert_clean();
        assert_eq!(loaded(&driver), HTML);
    }
    let other = merged(item(HTML), json!({"uri": "ui://test/view.html/"}));
    read(Ok(json!({"contents": [other]}))).assert_only("resource-uri-mismatch", "ui://test/view.html/");
}

#[test]
fn a_read_that_gives_nothing_fails_with_its_cause() {
    shown_with("resources", json!([])).assert_fails_at("resource", &[("resource-missing", "onrequest is not set")]);
    read(Ok(json!({"contents": []}))).assert_fails_at("resource", &[("resource-missing", "no contents")]);
    read(failure("Unknown resource")).assert_fails_at("resource", &[("resource-missing", "Unknown resource")]);
    read(failure("HTTP 502")).assert_fails_at("resource", &[("resource-unreadable", "HTTP 502")]);
    let bare = [("resource-unreadable", ""), ("callback-result-invalid", "{contents:")];
    read(Ok(item(HTML))).assert_fails_at("resource", &bare);
}

#[test]
fn a_read_that_takes_eleven_seconds_renders_and_its_time_is_named() {
    let driver = after(json!({"app": app_with("resources", json!([])), "onrequest": true}), |driver| {
        driver.wait(11_000);
        driver.resolve(json!({"contents": [item(HTML)]}));
    });
    driver.assert_only("resource-heavy", "took 11000 ms");
}

#[test]
fn html_that_changes_in_app_is_shown_and_noted() {
    let mut driver = shown(json!({}));
    driver.change(json!({"app": app_with(RESOURCE, item(HTML))}));
    driver.assert_only("resource-changed", VIEW_URI);
    assert_eq!(loaded(&driver), HTML);
}

#[test]
fn html_that_changes_on_the_server_is_shown_on_reload_and_noted() {
    for (html, expected) in [("<p>Edited</p>", &[("resource-changed", VIEW_URI)][..]), (HTML, &[])] {
        let mut driver = read(Ok(json!({"contents": [item(HTML)]})));
        driver.act(Intent::Reload);
        driver.resolve(json!({"contents": [item(html)]}));
        driver.settle();
        driver.assert_report("rendered", expected);
        assert_eq!(loaded(&driver), html);
    }
}

#[test]
fn the_list_entrys_grants_apply_unless_the_read_item_has_its_own() {
    let reaching = |name: &str| json!({"csp": {"connectDomains": [format!("https://{name}.example.org")]}});
    let listed = merged(reaching("listed"), json!({"permissions": {"clipboardWrite": {}}}));
    for (meta, granted) in [(json!(null), listed.clone()), (json!({"ui": reaching("read")}), reaching("read"))] {
        let app = app_with(RESOURCE, json!({"uri": VIEW_URI, "_meta": {"ui": listed}}));
        let mut driver = Driver::with(json!({"app": app, "onrequest": true}));
        driver.resolve(json!({"contents": [merged(item(HTML), json!({"_meta": meta}))]}));
        assert_eq!(driver.connect(driver.newest())["hostCapabilities"]["sandbox"], granted);
    }
}
