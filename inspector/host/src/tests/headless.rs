//! What runs with no browser and no view.

use crate::findings::contract::{check_result, check_tool};
use crate::model::tool::Tool;
use crate::tests::driver::prelude::*;
use crate::{Environment, Service};

#[test]
fn a_models_turn_calls_a_tool_and_answers() {
    let mut driver = Driver::on(Environment::headless());
    driver.configure(json!({"app": app_without_simulation(), "oncalltool": true, "onchat": true}));
    driver.act(Intent::Send("Is it cold?".into()));
    driver.resolve(json!({"toolCalls": [{"name": "show", "arguments": {}}]}));
    driver.resolve(weather());
    driver.resolve(json!({"text": "Yes."}));
    assert_eq!(column(&driver.model_request()["messages"], "role"), json!(["user", "assistant", "tool", "assistant"]));
    assert_eq!((driver.started(Service::Chat).len(), driver.frames.len()), (2, 0));
    driver.assert_report("no-view", &[]);
}

#[test]
fn the_contract_is_checked_without_a_host() {
    let tool = Tool::read(&tool("show", json!({"resourceUri": VIEW_URI, "csp": {}})).into()).unwrap();
    let found = [check_tool(&tool), check_result(&tool, &json!({"content": 7}).into(), true, None)].concat();
    assert_eq!(
        found.iter().map(|finding| finding.kind.code).collect::<Vec<_>>(),
        ["metadata-misplaced", "result-invalid"]
    );
}

#[test]
fn a_page_that_only_passes_things_through_is_never_blamed() {
    for (passthrough, blames) in [("false", ["embedder", "embedder"]), ("true", ["user", "server"])] {
        let driver = called(json!({"passthrough": passthrough, "theme": "blue"}), failure("It broke"));
        assert_eq!(column(&driver.report()["findings"], "blame"), json!(blames));
    }
    assert!(crate::findings::kinds().all(|kind| kind.passthrough_blame != crate::findings::Blame::Embedder));
}
