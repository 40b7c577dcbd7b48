//! Building `app` from a client: pages, cursors, list changes and failures.

use crate::tests::driver::JobState;
use crate::tests::driver::prelude::*;
use crate::{Service, limits};

fn with_client() -> Driver {
    Driver::with(json!({"client": {"name": "Weather"}, "onrequest": true}))
}

fn show() -> Value {
    tool("show", json!({"resourceUri": VIEW_URI}))
}

fn list(driver: &mut Driver, tools: Value) {
    driver.resolve(json!({"tools": tools}));
    driver.resolve(json!({"resources": []}));
}

fn showing_a_view() -> (Driver, u32) {
    let mut driver = with_client();
    list(&mut driver, json!([show()]));
    driver.run(json!({}));
    driver.resolve(weather());
    driver.resolve(json!({"contents": app()["resources"]}));
    let view = driver.newest();
    driver.connect(view);
    (driver, view)
}

fn tools_changed() -> Input {
    Input::ServerNotified("notifications/tools/list_changed".into())
}

#[test]
fn every_page_is_read_before_anything_settles() {
    let mut driver = with_client();
    driver.resolve(json!({"tools": [tool("first", json!({}))], "nextCursor": "2"}));
    driver.resolve(json!({"tools": [], "nextCursor": "3"}));
    driver.resolve(json!({"tools": [show()], "nextCursor": null}));
    assert_eq!((driver.status(), driver.host.is_settled()), ("pending", false));
    driver.reject(-32601, "The server has no resources");
    let cursors = column(&driver.started(Service::Request).into(), "params");
    assert_eq!(cursors, json!([{}, {"cursor": "2"}, {"cursor": "3"}, {}]));
    assert_eq!((driver.tool_names(), driver.status()), (vec!["first", "show"], "idle"));
    assert_eq!(driver.report()["findings"], json!([]));
}

#[test]
fn a_cursor_that_comes_round_again_ends_the_listing() {
    let mut driver = with_client();
    for (name, cursor) in [("a", "1"), ("b", "2"), ("a", "1")] {
        driver.resolve(json!({"tools": [tool(name, json!({}))], "nextCursor": cursor}));
    }
    driver.resolve(json!({"resources": []}));
    assert_eq!(driver.tool_names(), ["a", "b"]);
    driver.assert_finding("cursor-repeated", "tools/list");
    assert!(driver.findings("app-malformed").is_empty());
}

#[test]
fn a_listing_without_end_is_stopped() {
    let mut driver = with_client();
    for page in 0..=limits::LIST_PAGES {
        driver.resolve(json!({"tools": [], "nextCursor": page.to_string()}));
    }
    assert_eq!(driver.open_job().params["method"], "resources/list");
    driver.resolve(json!({"resources": []}));
    driver.assert_finding("limit-exceeded", "tools/list is past the limit of 1000 pages");
}

#[test]
fn a_listing_that_fails_or_is_nonsense_fails_the_element() {
    for outcome in [Err(Failure::new(-32603, "401")), Ok(json!("ok")), Ok(json!({"items": []}))] {
        let mut driver = with_client();
        driver.finish(driver.open_job().id, outcome);
        for job in driver.open_jobs() {
            driver.finish(job.id, Ok(json!({"resources": []})));
        }
        assert_eq!((driver.status(), driver.host.is_settled()), ("failed", true));
    }
}

#[test]
fn a_run_waits_for_the_first_listing_unless_it_is_torn_down_first() {
    for (after, called) in [(None, 1), (Some(Intent::Teardown), 0), (Some(Intent::Reset), 0)] {
        let mut driver = with_client();
        driver.run(json!({"tool": "show"}));
        driver.feed(after.map(Input::Intent));
        list(&mut driver, json!([show()]));
        assert_eq!(driver.tools_called().len(), called);
    }
}

#[test]
fn a_list_change_reaches_the_view_and_does_not_reload_it() {
    let (mut driver, view) = showing_a_view();
    driver.feed([tools_changed()]);
    let stale = driver.open_job().id;
    driver.feed([tools_changed(), Input::ServerNotified("notifications/prompts/list_changed".into())]);
    assert_eq!(driver.state_of(stale), JobState::Aborted);
    list(&mut driver, json!([show(), tool("new", json!({}))]));
    let changes = ["notifications/prompts/list_changed", "notifications/tools/list_changed"];
    assert_eq!((&driver.frames[&view].methods()[2..], driver.frames.len()), (&changes[..], 1));
}

#[test]
fn a_failed_second_listing_loses_nothing() {
    let (mut driver, view) = showing_a_view();
    driver.feed([tools_changed()]);
    while !driver.open_jobs().is_empty() {
        driver.reject(-32603, "connection reset");
    }
    driver.assert_finding("callback-failed", "connection reset");
    assert_eq!((driver.tool_names(), driver.frames[&view].methods().len()), (vec!["show"], 2));
}

#[test]
fn a_new_client_ends_the_conversation_and_is_out_of_the_old_views_reach() {
    let (mut driver, view) = showing_a_view();
    driver.configure(json!({"client": {"name": "Bank"}}));
    list(&mut driver, json!([show()]));
    assert_eq!(driver.frames[&view].methods().last(), Some(&"ui/resource-teardown"));
    assert!(driver.ask(view, "tools/call", json!({"name": "show"}))["error"].is_object());
    assert!(driver.ask(view, "resources/read", json!({"uri": "data://accounts"}))["error"].is_object());
    assert!(driver.open_jobs().is_empty());
}
