//! Whose context "this" points at.

use crate::tests::driver::prelude::*;

fn say(driver: &mut Driver, view: Id, said: &str) {
    driver.ask(view, "ui/update-model-context", json!({"content": text(said)}));
}

fn contexts(driver: &Driver) -> Vec<String> {
    let request = driver.model_request();
    let said = request["appContext"].as_array().unwrap().iter().map(|context| &context["content"][0]["text"]);
    let said: Vec<_> = said.map(|text| text.as_str().unwrap().to_owned()).collect();
    let on_the_strip =
        driver.host.model_view().latest_context().map(|context| context.get("content").at(0).get("text").string());
    assert_eq!(on_the_strip.as_ref(), said.last());
    said
}

fn two_calls() -> (Driver, [Id; 2]) {
    let mut driver = Driver::with(json!({"app": app_without_simulation()}));
    let views = ["older", "newer"].map(|said| {
        driver.run(json!({}));
        driver.resolve(weather());
        let view = driver.newest();
        driver.connect(view);
        say(&mut driver, view, said);
        view
    });
    assert_eq!(contexts(&driver), ["older", "newer"]);
    (driver, views)
}

#[test]
fn the_view_that_was_last_used_comes_last() {
    let (mut driver, [older, newer]) = two_calls();
    driver.press(older);
    assert_eq!(contexts(&driver), ["newer", "older"]);
    say(&mut driver, newer, "changed");
    assert_eq!(contexts(&driver), ["older", "changed"]);
    driver.ask(older, "ui/message", message(text("Email this")));
    assert_eq!(contexts(&driver), ["changed", "older"]);
}

#[test]
fn a_reload_is_not_a_use() {
    let (mut driver, [older, _]) = two_calls();
    driver.press(older);
    driver.act(Intent::Reload);
    driver.change(json!({}));
    for (view, said) in driver.mounted().into_iter().zip(["older", "newer"]) {
        say(&mut driver, view, said);
    }
    assert_eq!(contexts(&driver), ["newer", "older"]);
}

#[test]
fn under_compare_the_model_is_in_the_host_that_was_last_used() {
    let mut driver = shown(json!({"compare": "spec chatgpt"}));
    let views = driver.mounted();
    say(&mut driver, views[0], "in spec");
    say(&mut driver, views[1], "in chatgpt");
    for (view, host) in [(views[1], "chatgpt"), (views[0], "spec")] {
        driver.press(view);
        assert_eq!((contexts(&driver), &driver.model_request()["host"]), (vec![format!("in {host}")], &json!(host)));
    }
}
