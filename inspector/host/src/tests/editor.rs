//! The server gets exactly what was typed, and nothing that was typed is thrown away.

use crate::tests::driver::prelude::*;
use crate::{Json, Service, Setting, Source};

const INEXACT: [&str; 5] = ["9007199254740993", "-9007199254740993", "1e999", "1e-999", "0.12345678901234567890123"];

fn sent(driver: &Driver) -> Vec<Value> {
    driver.started(Service::CallTool(Source::User)).iter().map(|call| call["arguments"].clone()).collect()
}

fn set(driver: &mut Driver, setting: Setting, value: &str) {
    driver.act(Intent::Set(setting, value.into()));
}

/// A way for each place where a number can be written.
fn ways_to_give(number: &str) -> Vec<Driver> {
    let text = format!("{{\"n\": {number}}}");
    let typing = |intent| {
        let mut driver = Driver::with(json!({"app": app_without_simulation()}));
        driver.act(intent);
        driver
    };
    vec![
        typing(Intent::TypeArgument("n".into(), number.into())),
        typing(Intent::EditInput(text.clone())),
        Driver::with(json!({"app": app_without_simulation(), "tool-input": text})),
        Driver::with(json!({"app": app_with("tools/0/simulations/0", json!({"toolInput": text}))})),
    ]
}

#[test]
fn a_number_that_javascript_would_alter_is_refused_before_any_call() {
    for number in INEXACT {
        for mut driver in ways_to_give(number) {
            if driver.status() != "failed" {
                driver.run(json!({}));
                driver.assert_finding("run-invalid", number);
            }
            assert_eq!(sent(&driver), [] as [Value; 0]);
        }
    }
    let mut rounded =
        Driver::with(json!({"app": app_with("tools/0/simulations/0/toolInput", json!({"n": 9007199254740992_u64}))}));
    rounded.run(json!({}));
    rounded.assert_finding("run-invalid", "may have been rounded");
}

#[test]
fn any_other_value_arrives_as_it_was_typed() {
    for (typed, value) in [
        ("9007199254740991", json!(9007199254740991_u64)),
        ("0.1", json!(0.1)),
        ("1.50", json!(1.5)),
        ("null", json!(null)),
        ("\"\"", json!("")),
        ("\"1e999\"", json!("1e999")),
    ] {
        for mut driver in ways_to_give(typed) {
            driver.run(json!({}));
            assert_eq!(sent(&driver), [json!({"n": value})]);
        }
    }
}

#[test]
fn choosing_a_value_replaces_what_was_half_typed_there() {
    let mut driver = Driver::with(json!({"app": app_without_simulation()}));
    driver.act(Intent::TypeArgument("a".into(), "[1,".into()));
    driver.act(Intent::EditArgument("a".into(), Json::null()));
    driver.act(Intent::EditArgument("b".into(), "".into()));
    driver.run(json!({}));
    assert_eq!(sent(&driver), [json!({"a": null, "b": ""})]);
}

fn two_simulations() -> Value {
    let lima = json!({"name": "lima", "toolInput": {"city": "Lima"}, "toolResult": result("Warm")});
    app_with("tools/0/simulations", json!([app()["tools"][0]["simulations"][0], lima]))
}

fn result_value(driver: &Driver) -> Value {
    driver.host.editor().result().value().value().clone()
}

#[test]
fn edits_wait_for_the_person_to_come_back_to_their_tool_or_simulation() {
    let mut driver = Driver::with(json!({"app": two_simulations()}));
    driver.act(Intent::EditInput("{\"city\": \"Half".into()));
    driver.act(Intent::EditResult(result("Mine").to_string()));
    set(&mut driver, Setting::Simulation, "lima");
    assert_eq!((driver.input_value(), result_value(&driver)), (json!({"city": "Lima"}), result("Warm")));
    set(&mut driver, Setting::Tool, "shared");
    set(&mut driver, Setting::Tool, "show");
    assert_eq!((driver.input_text(), result_value(&driver)), ("{\"city\": \"Half".into(), result("Mine")));
}

#[test]
fn what_replaces_an_edit_can_be_undone() {
    let mut driver = Driver::with(json!({"app": app()}));
    driver.act(Intent::EditInput(r#"{"city": "Mine"}"#.into()));
    driver.act(Intent::EditResult(result("Mine").to_string()));
    for said in ["First", "Second"] {
        driver.run(json!({"arguments": {"city": said}}));
        driver.resolve(result(said));
        assert_eq!((driver.input_value(), result_value(&driver)), (json!({"city": said}), result(said)));
    }
    set(&mut driver, Setting::Simulation, "oslo");
    assert_eq!((driver.input_value(), result_value(&driver)), (json!({"city": "Oslo"}), weather()));
    driver.feed([Intent::RestoreInput, Intent::RestoreResult].map(Input::Intent));
    assert_eq!((driver.input_value(), result_value(&driver)), (json!({"city": "Mine"}), result("Mine")));
}

#[test]
fn the_input_is_announced_once_it_is_not_the_simulations_and_can_be_handed_back() {
    let mut driver = Driver::with(json!({"app": app()}));
    assert_eq!(driver.setting("tool-input"), "");
    driver.act(Intent::EditArgument("days".into(), 3.into()));
    let announced = driver.setting("tool-input");
    assert_eq!((announced.as_str(), driver.attributes.get("tool-input")), (r#"{"city":"Oslo","days":3}"#, None));

    let mut opened = Driver::with(json!({"tool-input": announced}));
    opened.configure(json!({"app": app()}));
    assert_eq!((opened.input_value(), opened.tools_called().len()), (json!({"city": "Oslo", "days": 3}), 0));
}

#[test]
fn a_changed_simulation_is_shown_in_its_place_and_the_conversation_stays() {
    let (mut driver, _) = Driver::connected(json!({"app": app()}));
    driver.act(Intent::Send("Is that cold?".into()));
    driver.act(Intent::EditInput(r#"{"city": "Mine"}"#.into()));
    driver.change(json!({"app": app_with(RESULT, result("Edited on disk"))}));
    assert_eq!(driver.frames[&driver.newest()].params("tool-result"), [result("Edited on disk")]);
    assert_eq!(column(&driver.model_request()["messages"], "role"), json!(["assistant", "tool", "user"]));
    assert_eq!((driver.mounted().len(), driver.input_value()), (1, json!({"city": "Mine"})));

    driver.change(json!({"app": app_with("tools/0/simulations/0/name", json!("renamed"))}));
    assert_eq!(
        column(&driver.model_request()["messages"], "role"),
        json!(["assistant", "tool", "user", "assistant", "tool"])
    );
}

#[test]
fn comparing_adds_to_the_host_that_is_showing() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.act(Intent::ToggleCompared("chatgpt".into()));
    assert_eq!(
        (driver.setting("compare"), driver.mounted()[0], driver.mounted().len()),
        ("spec chatgpt".into(), view, 2)
    );
    driver.act(Intent::ToggleCompared("spec".into()));
    assert_eq!((driver.setting("compare"), driver.setting("host")), (String::new(), "chatgpt".into()));
}
