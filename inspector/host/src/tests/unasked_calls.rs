//! The one rule for calls that nobody asked for.

use crate::tests::driver::prelude::*;

fn live(settings: Value) -> Driver {
    let mut driver = Driver::with(merged(json!({"app": app_without_simulation()}), settings));
    driver.run(json!({}));
    driver.resolve(weather());
    driver
}

/// The newest view, which has just connected, calls `delete`.
fn deleting(driver: &mut Driver) -> (Id, Value) {
    let view = driver.newest();
    driver.connect(view);
    (view, driver.call(view, "delete", json!({})))
}

fn deletions(driver: &Driver) -> usize {
    driver.tools_called().iter().filter(|name| **name == "delete").count()
}

fn views_that_nobody_asked_for() -> Vec<Driver> {
    let then = |mut driver: Driver, input: Input| {
        driver.feed([input]);
        driver
    };
    let set = |changes: Value| Input::Configure(changes.into());
    let unrun = || Driver::with(json!({"app": app_without_simulation()}));
    vec![
        Driver::with(json!({"app": app()})),
        then(unrun(), Input::Intent(Intent::ShowEdits)),
        then(unrun(), Input::Intent(Intent::Probe(json!({}).into()))),
        live(json!({"compare": "spec claude"})),
        then(live(json!({})), Input::Intent(Intent::Reload)),
        then(live(json!({})), Input::FramesLost),
        then(live(json!({})), set(json!({"host": "claude"}))),
        then(live(json!({})), set(json!({"switches": "late-input"}))),
        then(
            live(json!({})),
            set(
                json!({"app": merged(app_with("resources/0/text", json!("<p>New")), json!({"tools": app_without_simulation()["tools"]}))}),
            ),
        ),
    ]
}

#[test]
fn recorded_data_and_second_copies_reach_a_writing_tool_only_with_a_yes() {
    for allow in [true, false] {
        for mut driver in views_that_nobody_asked_for() {
            let (view, id) = deleting(&mut driver);
            assert_eq!((deletions(&driver), driver.prompts().len()), (0, 1));
            driver.decide(allow);
            assert_eq!(deletions(&driver), usize::from(allow));
            assert_eq!(driver.reply(view, &id)["error"].is_object(), !allow);
            driver.call(view, "delete", json!({}));
            assert_eq!(driver.prompts().len(), 1, "a yes is for one call");
        }
    }
}

#[test]
fn they_reach_a_read_only_tool_at_once_and_any_tool_once_a_person_has_acted() {
    for mut driver in views_that_nobody_asked_for() {
        let view = driver.newest();
        driver.connect(view);
        driver.call(view, "shared", json!({}));
        driver.press(view);
        driver.call(view, "delete", json!({}));
        assert!(driver.tools_called().ends_with(&["shared", "delete"]) && driver.prompts().is_empty());
    }
}

#[test]
fn the_view_that_a_live_call_has_just_opened_calls_what_it_likes() {
    let mut driver = live(json!({}));
    deleting(&mut driver);
    assert_eq!((deletions(&driver), driver.prompts().len()), (1, 0));
}

#[test]
fn acting_in_one_view_does_nothing_for_another() {
    let mut driver = Driver::with(json!({"app": app(), "compare": "spec claude"}));
    let first = driver.mounted()[0];
    driver.connect(first);
    driver.press(first);
    deleting(&mut driver);
    assert_eq!(deletions(&driver), 0);
}

#[test]
fn a_mock_or_the_embedders_list_needs_nobody() {
    let mut mocked =
        Driver::with(json!({"app": app_with("tools/0/simulations/0/serverTools", json!({"delete": result("Gone")}))}));
    let (view, id) = deleting(&mut mocked);
    assert_eq!((&mocked.reply(view, &id)["result"], deletions(&mocked)), (&result("Gone"), 0));
    for (allowed, count) in [("delete", 1), ("*", 1), ("other", 0)] {
        let mut driver = Driver::with(json!({"app": app(), "allowed-tools": allowed}));
        deleting(&mut driver);
        assert_eq!(deletions(&driver), count, "{allowed}");
    }
}

#[test]
fn a_view_that_is_closing_cannot_ask() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.act(Intent::Teardown);
    let id = driver.call(view, "delete", json!({}));
    assert_eq!((deletions(&driver), driver.prompts().len()), (0, 0));
    assert_eq!(driver.reply(view, &id)["result"]["isError"], true);
}

#[test]
fn with_nobody_to_ask_the_call_is_withheld_and_reported() {
    for settings in [json!({"chrome": "none"}), json!({"unattended": "true"})] {
        let driver = asking(settings, "tools/call", json!({"name": "delete"}));
        assert_eq!((deletions(&driver), driver.prompts().len()), (0, 0));
        driver.assert_only("call-withheld", "delete");
    }
}
