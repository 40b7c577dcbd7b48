//! Mocks, edited results, and saving a call as a simulation that replays.

use crate::tests::driver::prelude::*;

fn mocked(mocks: Value) -> Value {
    app_with("tools/0/simulations/0/serverTools", mocks)
}

fn call(driver: &mut Driver, view: Id, name: &str, arguments: Value) -> Value {
    driver.ask(view, "tools/call", json!({"name": name, "arguments": arguments}))
}

#[test]
fn the_first_shallow_match_wins() {
    let cases = json!([
        {"when": {"city": "Oslo", "days": 2}, "result": result("Both")},
        {"when": {"city": "Oslo"}, "result": result("City")},
        {"when": {"near": {"x": 1}}, "result": result("Near")},
        {"when": {}, "result": result("Any")},
    ]);
    let (mut driver, view) = Driver::connected(json!({"app": mocked(json!({"shared": cases}))}));
    for (arguments, answer) in [
        (json!({"days": 2, "city": "Oslo", "extra": true}), "Both"),
        (json!({"city": "Oslo", "days": "2"}), "City"),
        (json!({"near": {"x": 1}}), "Near"),
        (json!({"near": {"x": 1, "y": 2}}), "Any"),
    ] {
        assert_eq!(call(&mut driver, view, "shared", arguments)["result"], result(answer));
    }
    assert!(driver.tools_called().is_empty());
}

#[test]
fn a_call_with_no_mock_goes_to_the_embedder_or_fails_with_a_mock_to_paste() {
    let app = mocked(json!({"shared": [{"when": {"city": "Oslo"}, "result": result("Mock")}]}));
    let (mut driver, view) = Driver::connected(json!({"app": app, "oncalltool": false}));
    assert_eq!(call(&mut driver, view, "shared", json!({"city": "Lima"}))["error"]["code"], -32603);
    let fix: Value = serde_json::from_str(driver.report()["findings"][0]["fix"].as_str().unwrap()).unwrap();
    assert_eq!(fix["serverTools"]["shared"][0]["when"], json!({"city": "Lima"}));
    driver.configure(json!({"oncalltool": true}));
    call(&mut driver, view, "shared", json!({"city": "Lima"}));
    assert_eq!(driver.tools_called(), ["shared"]);
}

#[test]
fn a_mock_does_not_unhide_a_tool_or_open_an_unlisted_one_to_live_calls() {
    let mocks = json!({"model_only": result("Mock"), "secret": [{"when": {"a": 1}, "result": result("Mock")}]});
    let (mut driver, view) = Driver::connected(json!({"app": mocked(mocks), "chrome": "none"}));
    assert!(call(&mut driver, view, "model_only", json!({}))["error"].is_object());
    assert_eq!(call(&mut driver, view, "secret", json!({"a": 1}))["result"], result("Mock"));
    assert!(call(&mut driver, view, "secret", json!({"a": 2}))["error"].is_object());
    assert!(driver.tools_called().is_empty());
}

#[test]
fn a_fixture_without_content_gets_an_empty_one() {
    let (bare, filled) =
        (json!({"structuredContent": {"a": 1}}), json!({"structuredContent": {"a": 1}, "content": []}));
    let simulation = json!({"name": "bare", "toolResult": bare, "serverTools": {"shared": bare}});
    let (mut driver, view) = Driver::connected(json!({"app": app_with("tools/0/simulations/0", simulation)}));
    assert_eq!(call(&mut driver, view, "shared", json!({}))["result"], filled);
    assert_eq!(driver.frames[&view].params("tool-result"), [filled]);
}

#[test]
fn an_edited_result_is_shown_without_a_call() {
    let mut driver = Driver::with(json!({"app": app()}));
    driver.act(Intent::EditResult(result("Edited").to_string()));
    driver.act(Intent::ShowEdits);
    let view = driver.newest();
    driver.connect(view);
    assert_eq!(driver.frames[&view].params("tool-result"), [result("Edited")]);
    assert_eq!((driver.mounted(), driver.tools_called().len()), (vec![view], 0));
}

#[test]
fn a_saved_call_replays_every_answer_with_no_server() {
    let asked = [json!({}), json!({"region": "EMEA"}), json!({"region": "EMEA", "year": 2025}), json!({"year": 2025})];
    let mut live = Driver::with(json!({"app": app_without_simulation()}));
    live.run(json!({"arguments": {"city": "Lima"}, "userMessage": "And in Lima?"}));
    live.resolve(weather());
    let view = live.newest();
    live.connect(view);
    for arguments in &asked {
        call(&mut live, view, "shared", arguments.clone());
        live.resolve(result(&arguments.to_string()));
    }
    call(&mut live, view, "app_only", json!({}));
    let saved = live.save();
    assert_eq!((&saved["tool"], &saved["userMessage"]), (&json!("show"), &json!("And in Lima?")));
    assert!(saved["serverTools"].get("app_only").is_none(), "an unanswered call has nothing to replay");

    let (mut replay, view) =
        Driver::connected(json!({"app": app_with("tools/0/simulations/0", saved), "oncalltool": false}));
    assert_eq!(replay.frames[&view].params("tool-input"), [json!({"arguments": {"city": "Lima"}})]);
    assert_eq!(replay.frames[&view].params("tool-result"), [weather()]);
    for arguments in asked {
        assert_eq!(call(&mut replay, view, "shared", arguments.clone())["result"], result(&arguments.to_string()));
    }
}

#[test]
fn saving_keeps_the_real_result_and_the_mocks_that_were_there() {
    let mocks = json!({"shared": result("Any"), "app_only": result("Unused")});
    let (mut driver, view) = Driver::connected(json!({"app": mocked(mocks), "switches": "strip-meta error"}));
    call(&mut driver, view, "shared", json!({"a": 1}));
    let saved = driver.save();
    assert_eq!(saved["toolResult"], weather());
    let (mut replay, view) = Driver::connected(json!({"app": app_with("tools/0/simulations/0", saved)}));
    assert_eq!(call(&mut replay, view, "shared", json!({"b": 2}))["result"], result("Any"));
    assert_eq!(call(&mut replay, view, "app_only", json!({}))["result"], result("Unused"));
}

#[test]
fn the_mock_to_paste_answers_the_call_that_had_none() {
    let app = mocked(json!({"show": [{"when": {"page": 1}, "result": result("One")}]}));
    let params = json!({"name": "show", "arguments": {"page": 2}});
    let driver = asking(json!({"app": app, "oncalltool": false}), "tools/call", params.clone());
    driver.assert_only("mock-missing", r#"{"page":2}"#);
    let pasted = app_with_fields("tools/0/simulations/0", driver.fix("mock-missing"));
    asking(json!({"app": pasted, "oncalltool": false}), "tools/call", params).assert_clean();
}
