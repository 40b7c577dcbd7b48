//! What the model receives, and the bounds on its turns.

use crate::tests::driver::JobState;
use crate::tests::driver::prelude::*;
use crate::{Service, Source, limits};

fn chatting() -> Driver {
    let mut driver = Driver::with(json!({"app": app_without_simulation(), "onchat": true}));
    driver.act(Intent::Send("Hello".into()));
    driver
}

fn calling(names: &[&str]) -> Value {
    json!({"toolCalls": names.iter().map(|name| json!({"name": name})).collect::<Value>()})
}

fn say(driver: &mut Driver, view: Id, content: Value) -> Value {
    driver.ask(view, "ui/message", json!({"role": "user", "content": content}))
}

#[test]
fn the_model_gets_content_and_never_meta_and_structured_content_only_in_chatgpt() {
    for (host, structured) in [("spec", json!(null)), ("claude", json!(null)), ("chatgpt", json!({"degrees": 7}))] {
        let request = Driver::with(json!({"app": app(), "host": host})).model_request();
        assert_eq!(column(&request["tools"], "name"), json!(["show", "shared", "model_only", "delete"]));
        assert_eq!(request["messages"][1]["content"], weather()["content"]);
        assert_eq!(request["messages"][1]["structuredContent"], structured, "{host}");
        assert!(!request.to_string().contains("station"));
    }
}

#[test]
fn context_replaces_the_last_starts_no_turn_and_can_be_emptied() {
    let (mut driver, view) = Driver::connected(json!({"app": app(), "onchat": true}));
    driver.ask(view, "ui/update-model-context", json!({"content": text("First"), "structuredContent": {"a": 1}}));
    let reply = driver.ask(view, "ui/update-model-context", json!({"content": text("Second")}));
    assert_eq!((&reply["result"], driver.open_jobs().len()), (&json!({}), 0));
    assert_eq!(driver.model_request()["appContext"], json!([{"tool": "show", "content": text("Second")}]));
    driver.ask(view, "ui/update-model-context", json!({}));
    assert_eq!((&driver.model_request()["appContext"], &driver.report()["modelContext"]), (&json!([]), &json!(null)));
}

#[test]
fn context_outlives_a_view_that_closes_itself_but_not_the_conversation() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.ask(view, "ui/update-model-context", json!({"content": text("Picked Oslo")}));
    driver.notify(view, "ui/notifications/request-teardown", json!({}));
    driver.answer(view, "ui/resource-teardown", json!({}));
    assert_eq!(column(&driver.model_request()["appContext"], "content"), json!([text("Picked Oslo")]));
    driver.act(Intent::Reset);
    assert_eq!(driver.model_request()["appContext"], json!([]));
}

#[test]
fn a_kind_that_the_host_does_not_list_never_reaches_its_model() {
    let (mut driver, view) = Driver::connected(json!({"app": app(), "host": "claude"}));
    driver.ask(view, "ui/update-model-context", json!({"content": text("Seen"), "structuredContent": {"a": 1}}));
    assert_eq!(driver.model_request()["appContext"], json!([{"tool": "show", "content": text("Seen")}]));
    let image = json!([{"type": "image", "data": "AAAA", "mimeType": "image/png"}]);
    assert_eq!(say(&mut driver, view, image)["result"], json!({"isError": true}));
    assert_eq!(driver.turn_count(), 1);
}

#[test]
fn widget_state_reaches_the_model_without_its_private_part() {
    let (mut driver, view) = Driver::connected(json!({"app": app(), "host": "chatgpt"}));
    let state = json!({"modelContent": "Row 3", "privateContent": {"pin": 4711}});
    driver.ask_as_openai(view, "openai/setWidgetState", json!({"state": state}));
    let request = driver.model_request().to_string();
    assert!(request.contains("Row 3") && !request.contains("4711"), "{request}");
}

#[test]
fn a_message_of_either_shape_starts_a_turn() {
    for content in [text("More"), text("More")[0].clone()] {
        let (mut driver, view) = Driver::connected(json!({"app": app(), "onchat": true}));
        assert_eq!(say(&mut driver, view, content)["result"], json!({}));
        assert_eq!(driver.open_job().params["messages"][2], json!({"role": "user", "content": text("More")}));
    }
}

#[test]
fn the_model_is_asked_again_once_all_its_calls_have_ended() {
    let mut driver = chatting();
    driver.resolve(calling(&["shared", "delete", "app_only", "invented"]));
    assert_eq!(driver.started(Service::CallTool(Source::Model)), [json!({"name": "shared", "arguments": {}})]);
    driver.resolve(result("Read"));
    assert!(driver.open_jobs().is_empty() && driver.host.is_settled());
    driver.decide(false);
    let messages = driver.open_job().params["messages"].clone();
    let answers = messages.as_array().unwrap().iter().filter(|message| message["role"] == "tool").cloned().collect();
    assert_eq!(column(&answers, "isError"), json!([null, true, true, true]));
    driver.resolve(json!({"text": "Done"}));
    assert_eq!((driver.host.is_model_busy(), driver.tools_called()), (false, vec!["shared"]));
}

#[test]
fn a_tool_that_is_hidden_while_the_person_decides_is_not_called() {
    let mut driver = chatting();
    driver.resolve(calling(&["delete"]));
    let mut hidden = app_without_simulation();
    hidden["tools"][4]["_meta"] = json!({"ui": {"visibility": ["app"]}});
    driver.configure(json!({"app": hidden}));
    driver.decide(true);
    assert!(driver.tools_called().is_empty());
}

#[test]
fn a_model_that_calls_for_ever_or_too_widely_is_stopped() {
    let mut driver = chatting();
    for _ in 0..limits::MODEL_STEPS {
        driver.resolve(calling(&["shared"]));
        driver.resolve(result("Again"));
    }
    assert!(driver.open_jobs().is_empty() && !driver.host.is_model_busy());
    driver.assert_finding("model-stopped", "rounds");
    assert_eq!(driver.started(Service::Chat).len(), 8);
    let mut driver = chatting();
    driver.resolve(calling(&["shared"; limits::MODEL_CALLS_PER_STEP + 1]));
    assert!(driver.tools_called().is_empty() && !driver.host.is_model_busy());
}

#[test]
fn an_app_cannot_keep_the_model_talking_until_the_person_speaks() {
    let (mut driver, view) = Driver::connected(json!({"app": app(), "onchat": true}));
    for _ in 0..limits::APP_STARTED_TURNS {
        say(&mut driver, view, text("Go on"));
        driver.resolve(json!({"text": "Yes"}));
        driver.wait(60_000);
    }
    assert_eq!(say(&mut driver, view, text("Go on"))["error"]["code"], -32000);
    driver.act(Intent::Send("Carry on".into()));
    assert_eq!(say(&mut driver, view, text("Go on"))["result"], json!({}));
}

#[test]
fn a_message_sent_while_the_model_is_busy_gets_the_next_turn() {
    let mut driver = chatting();
    driver.act(Intent::Send("Also this".into()));
    driver.act(Intent::Send(" \n".into()));
    assert_eq!(driver.open_jobs().len(), 1);
    driver.resolve(json!({"text": "Hi"}));
    assert!(driver.open_job().params.to_string().contains("Also this"));
    driver.resolve(json!({"text": "Noted"}));
    assert!(!driver.host.is_model_busy());
}

#[test]
fn stopping_aborts_the_calls_and_asks_the_model_no_more() {
    let mut driver = chatting();
    driver.resolve(calling(&["shared", "delete"]));
    let job = driver.open_job().id;
    driver.act(Intent::StopModel);
    assert_eq!((driver.state_of(job), driver.started(Service::Chat).len()), (JobState::Aborted, 1));
    assert!(driver.prompts().is_empty() && !driver.host.is_model_busy());
}

#[test]
fn a_reset_starts_a_conversation_with_a_new_id() {
    let mut driver = chatting();
    let first = driver.open_job();
    driver.act(Intent::Reset);
    driver.finish(first.id, Ok(calling(&["shared"])));
    assert_eq!((&driver.model_request()["messages"], driver.tools_called().len()), (&json!([]), 0));
    assert_ne!(driver.model_request()["conversationId"], first.params["conversationId"]);
}

#[test]
fn a_tool_that_is_not_for_the_model_is_neither_offered_nor_called() {
    for visibility in [json!(["app"]), json!([])] {
        let app = app_with("tools/2/_meta/ui/visibility", visibility);
        let driver = after(json!({"app": app, "onchat": true}), |driver| {
            driver.act(Intent::Send("Act".into()));
            driver.resolve(calling(&["app_only"]));
            driver.resolve(json!({}));
        });
        let asked = driver.started(Service::Chat);
        assert_eq!(column(&asked[0]["tools"], "name"), json!(["show", "shared", "model_only", "delete"]));
        let answer = asked[1]["messages"].as_array().unwrap().last().unwrap();
        assert_eq!((&answer["role"], &answer["isError"]), (&json!("tool"), &json!(true)));
        driver.assert_report("failed", &[("model-tool-refused", "app_only")]);
        assert!(driver.tools_called().is_empty());
    }
}

#[test]
fn a_call_that_may_write_is_made_only_if_the_person_allows_it_and_the_model_is_told_which() {
    for allow in [true, false] {
        let mut driver = chatting();
        driver.resolve(calling(&["delete"]));
        assert!(driver.tools_called().is_empty());
        driver.decide(allow);
        if allow {
            driver.resolve(result("Deleted"));
        }
        let messages = driver.open_job().params["messages"].clone();
        assert_eq!((driver.tools_called().len(), messages[2]["isError"] == true), (allow.into(), !allow));
    }
}
