//! A saved call replays as it happened.

use crate::Service;
use crate::tests::driver::prelude::*;
use crate::tests::properties::check;
use proptest::collection::vec;
use proptest::sample::select;

fn live(settings: Value) -> (Driver, Id) {
    let mut driver = Driver::with(merged(json!({"app": app_without_simulation(), "onrequest": true}), settings));
    driver.run(json!({}));
    driver.resolve(weather());
    let view = driver.newest();
    driver.connect(view);
    (driver, view)
}

fn replaying(saved: Value) -> (Driver, Id) {
    Driver::connected(json!({"app": app_with("tools/0/simulations/0", saved), "oncalltool": false}))
}

fn answer(driver: &mut Driver, view: Id, said: &str) {
    driver.call(view, "shared", json!({}));
    driver.resolve(result(said));
}

fn replayed(saved: Value, count: usize) -> Vec<Value> {
    let (mut driver, view) = replaying(saved);
    (0..count)
        .map(|_| driver.ask(view, "tools/call", json!({"name": "shared"}))["result"]["content"][0]["text"].clone())
        .collect()
}

#[test]
fn any_requests_replay_with_the_same_answers_in_the_same_order() {
    let call = |name: &str, arguments: Value| ("tools/call", json!({"name": name, "arguments": arguments}));
    let requests = select(vec![
        call("shared", json!({})),
        call("shared", json!({"region": "EMEA"})),
        call("shared", json!({"region": "EMEA", "year": 2025})),
        call("shared", json!({"year": 2025, "region": "EMEA"})),
        call("shared", json!({"region": null})),
        call("delete", json!({})),
        ("resources/read", json!({"uri": "data://a"})),
        ("resources/read", json!({"uri": "data://b"})),
        ("resources/list", json!({})),
    ]);
    check(vec((requests, 0..5), 0..25), |steps| {
        let (mut driver, view) = live(json!({}));
        let mut answers = Vec::new();
        for ((method, params), kind) in &steps {
            let id = driver.request(view, method, params.clone());
            let outcome = match (*kind, *method) {
                (0, _) => Err(Failure { data: json!({"retry": 3}).into(), ..Failure::new(-32002, "It is locked") }),
                (1, "tools/call") => Ok(json!({"structuredContent": {}, "isError": true})),
                (_, "tools/call") => Ok(result(&kind.to_string())),
                _ => Ok(json!({"contents": [{"uri": "data://a", "text": kind.to_string()}]})),
            };
            driver.finish_all(outcome);
            answers.push(driver.reply(view, &id));
        }
        let (mut replay, view) = replaying(driver.save());
        let again: Vec<_> = steps.into_iter().map(|((method, params), _)| replay.ask(view, method, params)).collect();
        assert_eq!(again, answers);
        assert!(replay.open_jobs().is_empty() && replay.findings("simulation-unknown-key").is_empty());
    });
}

#[test]
fn a_saved_call_matches_nothing_else() {
    let (mut driver, view) = live(json!({}));
    answer(&mut driver, view, "Overview");
    let (mut replay, view) = replaying(driver.save());
    let id = replay.call(view, "shared", json!({"region": "APAC"}));
    assert!(replay.reply(view, &id)["error"].is_object());
    replay.assert_finding("mock-missing", "APAC");
}

#[test]
fn the_recording_outlives_a_reload_and_a_change_of_host() {
    let (mut driver, view) = live(json!({}));
    answer(&mut driver, view, "One");
    driver.act(Intent::Reload);
    driver.change(json!({}));
    let view = driver.newest();
    answer(&mut driver, view, "Two");
    driver.change(json!({"host": "claude"}));
    assert_eq!(replayed(driver.save(), 3), ["One", "Two", "Two"]);
}

#[test]
fn a_second_view_that_only_repeats_the_first_adds_nothing() {
    let (mut driver, second) = live(json!({"compare": "spec claude"}));
    let first = driver.mounted()[0];
    driver.connect(first);
    for (view, said) in [(first, "One"), (second, "One"), (second, "Two")] {
        answer(&mut driver, view, said);
    }
    assert_eq!(replayed(driver.save(), 2), ["One", "Two"]);
}

#[test]
fn the_locale_and_the_time_zone_are_saved() {
    let (mut driver, _) = live(json!({"locale": "de-DE", "time-zone": "Europe/Paris"}));
    let (replay, view) = replaying(driver.save());
    let context = replay.frames[&view].context();
    assert_eq!([&context["locale"], &context["timeZone"]], ["de-DE", "Europe/Paris"]);
}

#[test]
fn no_save_hides_another() {
    let (mut driver, _) = live(json!({}));
    let saves = [driver.save(), driver.save()];
    assert_eq!(column(&json!(saves), "name"), json!(["show", "show (2)"]));
    assert_eq!(column(&driver.started(Service::SaveFile).into(), "name"), json!(["show.json", "show-2.json"]));

    let twins = json!([saves[0], merged(saves[0].clone(), json!({"toolResult": result("Second")}))]);
    let (driver, view) =
        Driver::connected(json!({"app": app_with("tools/0/simulations", twins), "simulation": "show (2)"}));
    assert_eq!(driver.frames[&view].params("tool-result"), [result("Second")]);
}

#[test]
fn a_save_that_lacks_the_oldest_calls_says_so() {
    let (mut driver, view) = live(json!({}));
    for _ in 0..=crate::limits::RECORDED_CALLS {
        driver.call(view, "shared", json!({}));
    }
    driver.save();
    driver.assert_finding("limit-exceeded", "the oldest were not saved");
}
