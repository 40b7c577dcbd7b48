//! A handshake that goes astray: which slip is blamed, and what mends it.

use crate::tests::driver::prelude::*;

const INITIALIZED: &str = "ui/notifications/initialized";

fn good() -> Value {
    initialize_params(json!({}))
}

fn request(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params})
}

fn notification(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "method": method, "params": params})
}

/// The view sends these and no more.
fn sending(messages: impl IntoIterator<Item = Value>) -> Driver {
    starting(json!({}), |driver, view| messages.into_iter().for_each(|message| driver.post(view, &[message])))
}

fn greeting(fields: Value) -> Driver {
    let mut params = merged(good(), fields);
    params.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    sending([request("ui/initialize", params), notification(INITIALIZED, json!({}))])
}

#[test]
fn a_view_that_only_listens_or_speaks_the_older_dialect_is_told_to_connect() {
    let missing = ("handshake-missing", "Claude would keep this view hidden. Create");
    sending([]).assert_fails_at("handshake", &[missing]);
    let older = sending([json!({"type": "ui-lifecycle-iframe-ready"})]);
    older.assert_fails_at("handshake", &[missing, ("message-not-json-rpc", "MCP-UI")]);
}

#[test]
fn a_slip_is_blamed_in_place_of_the_missing_handshake() {
    let unversioned = json!({"id": 1, "method": "ui/initialize", "params": good()});
    sending([unversioned]).assert_fails_at("handshake", &[("message-malformed", r#""jsonrpc": "2.0""#)]);
    for (message, code, says) in [
        (request("initialize", good()), "method-unknown", "mean ui/initialize?"),
        (notification("ui/initialize", good()), "method-unknown", "needs an id"),
        (notification(INITIALIZED, json!({})), "initialized-early", "Send ui/initialize"),
    ] {
        sending([message]).assert_fails_at("handshake", &[(code, says), ("view-not-connected", says)]);
    }
}

#[test]
fn an_invalid_initialize_gets_an_error_and_its_field_is_named() {
    let info = &good()["appInfo"];
    let version = "2026-01-26";
    for (params, says) in [
        (
            json!({"clientInfo": info, "appCapabilities": {}, "protocolVersion": version}),
            "appInfo is missing; rename clientInfo",
        ),
        (json!({"appInfo": info, "capabilities": {}, "protocolVersion": version}), "rename capabilities"),
        (json!({}), "appInfo is missing"),
        (merged(good(), json!({"appInfo": {"name": "a"}})), "a name and a version"),
        (json!({"appInfo": info, "appCapabilities": {}}), "protocolVersion is missing"),
    ] {
        let mut driver = sending([request("ui/initialize", params)]);
        driver.assert_fails_at("handshake", &[("handshake-invalid", says)]);
        assert_eq!(driver.last_reply()["error"]["code"], -32602);

        driver.shake_hands(driver.newest(), driver.fix("handshake-invalid"));
        driver.settle();
        driver.assert_clean();
    }
}

#[test]
fn both_spellings_together_and_an_older_protocol_are_accepted() {
    greeting(json!({"clientInfo": good()["appInfo"], "capabilities": {}})).assert_clean();
    greeting(json!({"protocolVersion": "2025-06-18"})).assert_only("protocol-version-unknown", "2025-06-18");
}

#[test]
fn a_misnamed_initialized_is_named_and_releases_no_data() {
    for (message, says) in [
        (notification("notifications/initialized", json!({})), "Did you mean ui/notifications/initialized?"),
        (notification("ui/initialized", json!({})), "ui/notifications/initialized?"),
        (request(INITIALIZED, json!({})), "leave out the id"),
    ] {
        let driver = sending([request("ui/initialize", good()), message]);
        let expected = [("initialized-missing", "Input and result are waiting"), ("method-unknown", says)];
        driver.assert_fails_at("handshake", &expected);
        assert!(driver.frames[&driver.newest()].methods().is_empty());
    }
}

#[test]
fn only_a_ping_or_a_size_may_come_before_the_handshake() {
    let before = |early: Vec<Value>| {
        sending(early.into_iter().chain([request("ui/initialize", good()), notification(INITIALIZED, json!({}))]))
    };
    let context = "ui/update-model-context";
    before(vec![request(context, json!({"content": []}))]).assert_only("request-before-handshake", context);
    before(vec![notification("ui/notifications/size-changed", json!({"height": 100})), request("ping", json!({}))])
        .assert_clean();
}

#[test]
fn what_changes_before_initialized_waits_for_it() {
    let mut driver = Driver::with(json!({"app": app()}));
    let view = driver.newest();
    driver.start(view);
    driver.request(view, "ui/initialize", initialize_params(json!({"tools": {}})));
    driver.configure(json!({"theme": "dark", "app": app_with("tools/1/name", json!("new"))}));
    driver.request(view, "ping", json!({}));
    assert_eq!((driver.frames[&view].received.len(), driver.frames[&view].methods().len()), (2, 0));

    driver.notify(view, INITIALIZED, json!({}));
    let methods = driver.frames[&view].methods();
    assert!(
        ["host-context-changed", "tool-result", "tools/list"].iter().all(|sent| methods.contains(sent)),
        "{methods:?}"
    );
}
