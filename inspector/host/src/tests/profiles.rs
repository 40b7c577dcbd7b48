//! What each built-in profile serves, against what was recorded of the real host.
//!
//! The values are from runs of alpic-ai/mcp-app-conformance (MIT), and for VS Code from MCPJam's probe.

use crate::Service;
use crate::tests::driver::prelude::*;

#[test]
fn each_host_serves_the_requests_that_the_real_one_does_and_no_more() {
    let requests = [
        ("resources/list", json!({})),
        ("prompts/list", json!({})),
        ("ui/message", message(text("Hello"))),
        ("ui/update-model-context", json!({"content": text("Hello")})),
        ("ui/set-view-state", json!({"state": {}})),
    ];
    for (host, recorded) in [
        ("claude", &["resources/list", "ui/message", "ui/update-model-context"][..]),
        ("chatgpt", &["ui/message", "ui/update-model-context"]),
        ("vscode", &["resources/list", "ui/update-model-context"]),
        ("cursor", &[]),
        ("goose", &["ui/message"]),
    ] {
        let (mut driver, view) = Driver::connected(json!({"app": app(), "host": host}));
        let served =
            requests.iter().filter(|(method, params)| driver.ask(view, method, params.clone())["error"].is_null());
        assert_eq!(served.map(|(method, _)| *method).collect::<Vec<_>>(), recorded, "{host}");
    }
}

#[test]
fn each_host_grants_the_height_and_the_modes_that_the_real_one_does() {
    for (host, height, modes) in [
        ("claude", 5_000, ["inline", "fullscreen"]),
        ("chatgpt", 6_000, ["pip", "fullscreen"]),
        ("vscode", 720, ["inline", "inline"]),
        ("cursor", 800, ["inline", "inline"]),
        ("goose", 6_000, ["inline", "fullscreen"]),
    ] {
        let (mut driver, view) = Driver::connected(json!({"app": app(), "host": host}));
        driver.report_height(view, 6_000);
        assert_eq!(driver.height(view), height, "{host}");
        let mut request =
            |mode| driver.ask(view, "ui/request-display-mode", json!({"mode": mode}))["result"]["mode"].clone();
        assert_eq!(["pip", "fullscreen"].map(&mut request), modes, "{host}");
    }
}

#[test]
fn a_view_that_declares_nothing_is_granted_nothing() {
    for (host, sandbox) in
        [("claude", json!({})), ("chatgpt", json!({})), ("cursor", json!({})), ("vscode", json!(null))]
    {
        let mut driver = Driver::with(json!({"app": app(), "host": host}));
        assert_eq!(driver.connect(driver.newest())["hostCapabilities"]["sandbox"], sandbox, "{host}");
    }
}

#[test]
fn what_this_host_lacks_is_refused_and_named() {
    let claude = || json!({"host": "claude"});
    let cursor = asking(json!({"host": "cursor"}), "ui/message", message(text("Hello")));
    cursor.assert_only("capability-missing", "ui/message, but Cursor");
    assert!(cursor.last_reply()["error"]["message"].is_string());
    asking(claude(), "ui/request-display-mode", json!({"mode": "pip"}))
        .assert_only("display-mode-unavailable", "Claude does not offer it");
    asking(claude(), "ui/update-model-context", json!({"structuredContent": {"a": 1}}))
        .assert_only("content-kind-unsupported", "structuredContent");
    for url in ["javascript:void 0", "/docs"] {
        asking(claude(), "ui/open-link", json!({"url": url})).assert_only("link-refused", url);
    }
}

#[test]
fn what_another_host_would_refuse_is_named_with_that_host() {
    let claude = || json!({"host": "claude"});
    for (driver, feature, other) in [
        (asking(claude(), "ui/message", message(text("Hello"))), "ui/message", "Cursor"),
        (asking(json!({}), "ui/request-display-mode", json!({"mode": "pip"})), "pip", "Claude"),
        (observing(claude(), json!({"report": "used", "feature": "eval"})), "eval", "VS Code"),
    ] {
        driver.assert_report("rendered", &[("not-portable", feature), ("not-portable", other)]);
    }
}

#[test]
fn a_host_with_no_ui_reads_no_resource() {
    let driver = shown(json!({"app": app_with("resources/0/text", json!(null)), "host": "text", "onrequest": true}));
    driver.assert_report("no-view", &[]);
    assert!(driver.started(Service::Request).is_empty() && driver.frames.is_empty());
}

#[test]
fn a_misspelt_entry_in_any_list_is_named() {
    for (fields, word) in [
        (json!({"displayModes": ["inline", "fulscreen"]}), "fulscreen"),
        (json!({"features": ["opneai"]}), "opneai"),
        (json!({"sends": ["tearDown"]}), "tearDown"),
        (json!({"permissions": ["camra"]}), "camra"),
        (json!({"csp": {"honours": ["connectDomain"]}}), "connectDomain"),
        (json!({"capabilities": {"openLink": {}}}), "openLink"),
    ] {
        shown(json!({"hosts": [merged(json!({"id": "mine"}), fields)]})).assert_only("profile-invalid", word);
    }
}

#[test]
fn every_built_in_profile_would_pass_as_an_embedders() {
    for profile in crate::model::profile::Profile::built_in() {
        shown(json!({"hosts": [merged(profile.data().value().clone(), json!({"id": "mine"}))]})).assert_clean();
    }
}
