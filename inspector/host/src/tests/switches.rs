//! The awkward paths: how each changes what a view is sent, and what it may ask.

use crate::Service;
use crate::tests::driver::prelude::*;

fn lifecycle(driver: &Driver) -> Vec<&str> {
    let mut methods = driver.frames[&driver.newest()].methods();
    methods.retain(|method| method.starts_with("tool-"));
    methods.dedup();
    methods
}

fn results(driver: &Driver) -> Vec<Value> {
    driver.frames[&driver.newest()].params("tool-result")
}

#[test]
fn each_ending_replays_the_call_that_was_made_and_the_tool_is_not_called_again() {
    let mut driver = called(json!({}), Ok(weather()));
    for (switches, status, sent) in [
        ("error", "rendered", &["tool-input", "tool-result"][..]),
        ("cancel", "failed", &["tool-input", "tool-cancelled"]),
        ("never-answer", "pending", &["tool-input"]),
        ("", "rendered", &["tool-input", "tool-result"]),
    ] {
        driver.change(json!({"switches": switches}));
        assert_eq!((driver.status(), &lifecycle(&driver)[..], driver.mounted().len()), (status, sent, 1), "{switches}");
        assert_eq!(results(&driver).iter().any(|result| result["isError"] == true), switches == "error");
    }
    assert_eq!((results(&driver), driver.tools_called()), (vec![weather()], vec!["show"]));
}

#[test]
fn only_a_cancellation_is_a_finding() {
    for (switches, status, sent, expected) in [
        ("late-input", "rendered", &["tool-input", "tool-result"][..], &[][..]),
        ("stream-input", "rendered", &["tool-input-partial", "tool-input", "tool-result"], &[]),
        ("never-answer", "pending", &["tool-input"], &[]),
        ("cancel", "failed", &["tool-input", "tool-cancelled"], &[("call-cancelled", "show")]),
    ] {
        let driver = shown(json!({"switches": switches, "host": "claude"}));
        driver.assert_report(status, expected);
        assert_eq!(lifecycle(&driver), sent, "{switches}");
    }
}

#[test]
fn a_stripped_key_leaves_the_result_and_the_views_own_calls() {
    for (switches, kept) in [
        ("", &["content", "structuredContent", "_meta"][..]),
        ("strip-structured-content", &["content", "_meta"]),
        ("strip-meta", &["content", "structuredContent"]),
    ] {
        let driver = running(json!({"switches": switches}), |driver, view| {
            driver.request(view, "tools/call", json!({"name": "show"}));
            driver.resolve(weather());
        });
        let expected = Value::from_iter(kept.iter().map(|key| (*key, weather()[key].clone()))).to_string();
        assert_eq!(
            [&results(&driver)[0], &driver.last_reply()["result"]].map(Value::to_string),
            [expected.as_str(); 2]
        );
        driver.assert_clean();
    }
}

#[test]
fn a_ping_sent_with_initialized_is_answered_in_its_place() {
    for (switches, order) in [
        ("", ["tool-input", "tool-result", "pong"]),
        ("late-input", ["pong", "tool-input", "tool-result"]),
        ("delay", ["tool-input", "pong", "tool-result"]),
    ] {
        let (mut driver, view) = Driver::connected(json!({"app": app(), "switches": switches}));
        driver.request(view, "ping", json!({}));
        driver.wait(4_000);
        let methods = driver.frames[&view].received[1..].iter().map(|sent| sent["method"].as_str().unwrap_or("pong"));
        assert_eq!(methods.map(|method| method.trim_start_matches("ui/notifications/")).collect::<Vec<_>>(), order);
    }
}

#[test]
fn a_withdrawn_capability_is_neither_advertised_nor_served_and_the_others_stay() {
    let advertised = |driver: &Driver| -> Vec<String> {
        let result = &driver.frames[&driver.newest()].received[0]["result"];
        result["hostCapabilities"].as_object().unwrap().keys().cloned().collect()
    };
    let mut driver = shown(json!({"onrequest": true}));
    let all = advertised(&driver);
    let link = json!({"type": "resource_link", "uri": "a:b", "name": "b"});
    for (name, method, params) in [
        ("serverTools", "tools/call", json!({"name": "show"})),
        ("serverResources", "resources/read", json!({"uri": VIEW_URI})),
        ("openLinks", "ui/open-link", json!({"url": "https://example.org/"})),
        ("downloadFile", "ui/download-file", json!({"contents": [link]})),
        ("message", "ui/message", message(text("Hello"))),
        ("updateModelContext", "ui/update-model-context", json!({})),
        ("sampling", "sampling/createMessage", json!({"messages": [], "maxTokens": 1})),
        ("viewState", "ui/set-view-state", json!({"state": {}})),
        ("logging", "notifications/message", json!({"level": "info"})),
    ] {
        driver.change(json!({"switches": format!("without-{name}")}));
        let others: Vec<_> = all.iter().filter(|other| *other != name).cloned().collect();
        assert_eq!((others.len(), advertised(&driver)), (all.len() - 1, others), "{name}");
        if name == "logging" {
            driver.notify(driver.newest(), method, params);
        } else {
            assert_eq!(driver.ask(driver.newest(), method, params)["error"]["code"], -32601, "{name}");
        }
        driver.assert_finding("capability-missing", name);
    }
    assert!(driver.tools_called().is_empty() && driver.started(Service::Request).is_empty());
}
