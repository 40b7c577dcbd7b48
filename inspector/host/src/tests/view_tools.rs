//! The tools that a view provides: listing, naming, limits and their end.

use crate::limits;
use crate::tests::driver::prelude::*;

fn providing(names: &[&str]) -> (Driver, Id) {
    let mut driver = Driver::with(json!({"app": app(), "onchat": true}));
    let view = driver.newest();
    driver.connect_as(view, json!({"tools": {"listChanged": true}}));
    let tools: Value = names.iter().map(|name| json!({"name": name, "inputSchema": {"type": "object"}})).collect();
    driver.answer(view, "tools/list", json!({"tools": tools}));
    (driver, view)
}

/// The names that the model sees, after the server's four.
fn offered(driver: &Driver) -> Vec<String> {
    crate::Json::from(column(&driver.model_request()["tools"], "name")).strings().split_off(4)
}

fn call_first(driver: &mut Driver, view: Id) {
    driver.act(Intent::CallViewTool { view, name: offered(driver).remove(0), arguments: json!({}).to_string() });
}

#[test]
fn a_view_is_asked_only_if_it_declares_tools_and_the_host_takes_them() {
    for (host, capabilities) in [("spec", json!({})), ("claude", json!({"tools": {}}))] {
        let mut driver = Driver::with(json!({"app": app(), "host": host}));
        let view = driver.newest();
        driver.connect_as(view, capabilities);
        driver.notify(view, "notifications/tools/list_changed", json!({}));
        driver.wait(2_000);
        assert!(driver.frames[&view].messages("tools/list").is_empty(), "{host}");
    }
}

#[test]
fn a_views_tool_cannot_stand_in_for_the_servers() {
    let (mut driver, view) = providing(&["shared"]);
    let name = offered(&driver).remove(0);
    driver.act(Intent::Send("Go".into()));
    driver.resolve(json!({"toolCalls": [{"name": "shared"}, {"name": name, "arguments": {"a": 1}}]}));
    assert_eq!(driver.tools_called(), ["shared"]);
    assert!(driver.frames[&view].messages("tools/call").is_empty());
    driver.decide(true);
    assert_eq!(driver.frames[&view].params("tools/call"), [json!({"name": "shared", "arguments": {"a": 1}})]);
}

#[test]
fn names_that_a_model_provider_would_refuse_are_left_out() {
    let (driver, _) = providing(&["pick", "pick", "two words", "", &"x".repeat(200)]);
    assert_eq!(offered(&driver).len(), 1, "{:?}", offered(&driver));
    driver.assert_finding("view-tool-invalid", "");
}

#[test]
fn only_fifty_tools_are_taken() {
    let names: Vec<_> = (0..60).map(|index| format!("t{index}")).collect();
    let (driver, _) = providing(&names.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(offered(&driver).len(), 50);
    driver.assert_finding("view-tool-invalid", "first 50 of 60");
}

#[test]
fn a_storm_of_list_changes_is_one_listing_a_second_and_the_last_is_not_lost() {
    let (mut driver, view) = providing(&["old"]);
    for _ in 0..250 {
        driver.notify(view, "notifications/tools/list_changed", json!({}));
        driver.wait(10);
    }
    assert_eq!(driver.frames[&view].messages("tools/list").len(), 3);
    driver.wait(5_000);
    assert_eq!(driver.frames[&view].messages("tools/list").len(), 4);
    driver.answer(view, "tools/list", json!({"tools": []}));
    assert!(offered(&driver).is_empty());
}

#[test]
fn a_call_is_given_thirty_seconds_and_then_cancelled() {
    let (mut driver, view) = providing(&["slow"]);
    call_first(&mut driver, view);
    driver.wait(29_999);
    assert!(!driver.has_last_call_failed());
    driver.wait(1);
    driver.answer(view, "tools/call", result("Late"));
    let frame = &driver.frames[&view];
    assert_eq!(frame.params("notifications/cancelled")[0]["requestId"], frame.messages("tools/call")[0]["id"]);
    assert!(driver.has_last_call_failed());
}

#[test]
fn a_result_that_is_invalid_or_too_large_fails_the_call() {
    let huge = result(&"x".repeat(limits::VIEW_TOOL_CHARACTERS));
    for answer in [json!("ok"), json!({"content": [{"type": "video"}]}), huge] {
        let (mut driver, view) = providing(&["pick"]);
        call_first(&mut driver, view);
        driver.answer(view, "tools/call", answer);
        assert!(driver.has_last_call_failed());
        assert_eq!(driver.status(), "rendered");
    }
}

#[test]
fn tools_vanish_with_their_view_and_a_call_in_flight_fails() {
    let (mut driver, view) = providing(&["pick"]);
    let name = offered(&driver).remove(0);
    call_first(&mut driver, view);
    driver.act(Intent::CloseView(view));
    assert!(offered(&driver).is_empty());
    driver.answer(view, "ui/resource-teardown", json!({}));
    assert!(driver.has_last_call_failed());
    driver.act(Intent::CallViewTool { view, name, arguments: json!({}).to_string() });
    driver.assert_finding("run-invalid", "no open view");
}

#[test]
fn the_model_is_told_why_a_call_to_a_views_tool_failed() {
    let last_answer =
        |driver: &Driver| driver.open_job().params["messages"].as_array().unwrap().last().unwrap().clone();
    let (mut driver, view) = providing(&["pick"]);
    let name = offered(&driver).remove(0);
    let call = json!({"toolCalls": [{"name": name}]});
    driver.act(Intent::Send("Play it".into()));
    driver.resolve(call.clone());
    driver.decide(true);
    driver.answer(view, "tools/call", json!({"content": [{"type": "video"}]}));
    let answer = last_answer(&driver);
    assert!(answer["isError"] == true && answer["content"][0]["text"].as_str().unwrap().contains("video"), "{answer}");

    driver.notify(view, "ui/notifications/request-teardown", json!({}));
    driver.let_closing_views_go();
    driver.resolve(call);
    let answer = last_answer(&driver);
    assert_eq!((&answer["name"], &answer["isError"], offered(&driver).len()), (&json!(name), &json!(true), 0));
}
