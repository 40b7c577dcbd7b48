//! View state: whose it is, how long it lasts, and how a save fails.

use crate::tests::driver::prelude::*;

fn save(driver: &mut Driver, view: Id, state: Value) -> Value {
    driver.ask(view, "ui/set-view-state", json!({"state": state}))
}

fn state_of_newest(driver: &mut Driver) -> Value {
    driver.connect(driver.newest())["hostContext"]["viewState"].clone()
}

/// The state that the view gets once the page has loaded again, with these settings.
fn after_page_load(before: &Driver, settings: Value) -> Value {
    let mut driver = Driver::with(json!({}));
    driver.storage = before.storage.clone();
    driver.configure(settings);
    state_of_newest(&mut driver)
}

#[test]
fn the_last_save_comes_back_to_the_same_view_only() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    save(&mut driver, view, json!({"step": 1, "old": true}));
    assert_eq!(save(&mut driver, view, json!({"step": 2}))["result"], json!({}));
    assert_eq!(after_page_load(&driver, json!({"app": app()})), json!({"step": 2}));
    for other in [app_with("name", json!("Bank")), app_with("tools/0/simulations/0/toolInput/city", json!("Lima"))] {
        assert_eq!(after_page_load(&driver, json!({"app": other})), json!(null));
    }
    save(&mut driver, view, json!(null));
    assert_eq!(driver.storage, Some(Default::default()));
}

#[test]
fn two_equal_calls_have_a_state_each() {
    let mut driver = Driver::with(json!({"app": app_without_simulation()}));
    for step in [1, 2] {
        driver.run(json!({}));
        assert_eq!(state_of_newest(&mut driver), json!(null));
        let view = driver.newest();
        save(&mut driver, view, json!({"step": step}));
    }
    driver.act(Intent::Reload);
    driver.wait(3_000);
    let states: Value = driver.mounted().into_iter().map(|view| driver.connect(view)["hostContext"].clone()).collect();
    assert_eq!(column(&states, "viewState"), json!([{"step": 1}, {"step": 2}]));
}

#[test]
fn a_save_in_teardown_reaches_the_reloaded_view() {
    let (mut driver, old) = Driver::connected(json!({"app": app()}));
    driver.act(Intent::Reload);
    save(&mut driver, old, json!({"draft": "Dear"}));
    driver.answer(old, "ui/resource-teardown", json!({}));
    assert_eq!(state_of_newest(&mut driver), json!({"draft": "Dear"}));
}

#[test]
fn a_reset_forgets_the_state_and_a_save_in_teardown_does_not_bring_it_back() {
    let (mut driver, old) = Driver::connected(json!({"app": app()}));
    save(&mut driver, old, json!({"step": 1}));
    driver.act(Intent::Reset);
    save(&mut driver, old, json!({"step": 2}));
    assert_eq!(state_of_newest(&mut driver), json!(null));
    assert_eq!(after_page_load(&driver, json!({"app": app()})), json!(null));
}

#[test]
fn a_reset_forgets_the_state_of_a_view_that_has_closed() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    save(&mut driver, view, json!({"step": 1}));
    driver.act(Intent::CloseView(view));
    driver.wait(3_000);
    driver.act(Intent::Reset);
    assert_eq!(state_of_newest(&mut driver), json!(null));
}

#[test]
fn the_limit_counts_utf_8_bytes_of_compact_json() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let fitting = "é".repeat((65_536 - r#"{"a":""}"#.len()) / 2);
    assert_eq!(save(&mut driver, view, json!({"a": fitting}))["result"], json!({}));
    assert_eq!(save(&mut driver, view, json!({"ab": fitting}))["error"]["code"], -32602);
    assert_eq!(after_page_load(&driver, json!({"app": app()})), json!({"a": fitting}));
}

#[test]
fn forbidden_storage_fails_the_save_and_not_the_view() {
    let mut driver = Driver::with(json!({}));
    driver.storage = None;
    driver.configure(json!({"app": app()}));
    assert_eq!(state_of_newest(&mut driver), json!(null));
    let view = driver.newest();
    assert_eq!(save(&mut driver, view, json!({}))["error"]["code"], -32603);
    assert_eq!(driver.status(), "rendered");
}

#[test]
fn stored_text_that_is_not_an_object_counts_as_unsaved() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    save(&mut driver, view, json!({}));
    for damaged in ["{\"a\":", "[1]", "7"] {
        driver.storage.iter_mut().flatten().for_each(|(_, text)| *text = damaged.into());
        assert_eq!(after_page_load(&driver, json!({"app": app()})), json!(null));
    }
}

#[test]
fn the_capability_and_the_context_key_come_together_and_no_later_context_has_the_state() {
    for (switches, is_offered) in [("", true), ("without-viewState", false)] {
        let driver = running(json!({"switches": switches}), |driver, view| {
            save(driver, view, json!({"page": 2}));
            driver.configure(json!({"theme": "dark"}));
        });
        let frame = &driver.frames[&driver.newest()];
        let given =
            ["hostCapabilities", "hostContext"].map(|key| frame.received[0]["result"][key].get("viewState").cloned());
        assert_eq!(given, [json!({"maxBytes": 65_536}), json!(null)].map(|value| is_offered.then_some(value)));
        let changes = frame.params("host-context-changed");
        assert!(!changes.is_empty() && !json!(changes).to_string().contains("viewState"));
    }
}

#[test]
fn a_save_fails_where_view_state_is_not_offered_or_is_read_only() {
    let hosts = json!([{"id": "shared", "capabilities": {"viewState": {"maxBytes": 100, "readOnly": true}}}]);
    for (host, code) in [("claude", -32601), ("shared", -32602)] {
        let (mut driver, view) = Driver::connected(json!({"app": app(), "hosts": hosts, "host": host}));
        assert_eq!(save(&mut driver, view, json!({}))["error"]["code"], code, "{host}");
    }
}
