//! What users stored opens whole. The files in `tests/stored/1` were written by 0.1.0, and are never edited.

use crate::tests::driver::prelude::*;
use std::collections::BTreeSet;

fn read(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_simulation_keeps_its_meaning() {
    let saved = read(include_str!("../../tests/stored/1/simulation.json"));
    let (mut driver, view) =
        Driver::connected(json!({"app": app_with("tools/0/simulations/0", saved), "oncalltool": false}));
    assert_eq!(driver.frames[&view].params("tool-input"), [json!({"arguments": {"city": "Lima"}})]);
    assert_eq!(driver.frames[&view].params("tool-result"), [weather()]);
    for (arguments, said) in [(json!({"region": "EMEA", "year": 1}), "EMEA"), (json!({"region": "APAC"}), "All")] {
        let id = driver.call(view, "shared", arguments);
        assert_eq!(driver.reply(view, &id)["result"], result(said));
    }
    driver.settle();
    driver.assert_clean();
}

#[test]
fn a_snapshot_renders_with_no_server() {
    let driver = shown(json!({"app": include_str!("../../tests/stored/1/snapshot.json"), "oncalltool": false}));
    driver.assert_clean();
    assert_eq!(driver.frames[&driver.newest()].params("tool-result"), [result("show ran")]);
}

#[test]
fn a_trace_is_still_written_in_that_format() {
    let stored: Vec<_> = include_str!("../../tests/stored/1/trace.jsonl").lines().map(read).collect();
    let written = called(json!({}), Ok(weather())).export_trace();
    let keys =
        |lines: &[Value]| BTreeSet::from_iter(lines.iter().flat_map(|line| line.as_object().unwrap().keys().cloned()));
    let lanes = |lines: &[Value]| BTreeSet::from_iter(lines.iter().map(|line| line["lane"].to_string()));
    assert_eq!((&written[0], keys(&written), lanes(&written)), (&stored[0], keys(&stored), lanes(&stored)));
}

#[test]
fn view_state_is_taken_over_by_the_first_server_to_find_it() {
    let mut storage = serde_json::from_str(include_str!("../../tests/stored/1/view-state.json")).ok();
    let mut state_at = |url: &str| {
        let mut driver = Driver::with(json!({}));
        driver.storage = storage.take();
        driver.configure(json!({"app": app(), "server-url": url}));
        let state = driver.connect(driver.newest())["hostContext"]["viewState"].clone();
        storage = driver.storage;
        state
    };
    let states = ["", "https://prod.example", "https://stage.example", "https://prod.example"].map(&mut state_at);
    assert_eq!(states, [json!({"step": 2}), json!({"step": 2}), json!(null), json!({"step": 2})]);
}
