//! Each limit: real use fits under it, and what passes it is refused while the rest carries on.

use crate::limits;
use crate::tests::driver::prelude::*;

#[test]
fn a_view_of_seven_megabytes_loads_and_one_past_the_limit_does_not() {
    let sized = |length| Driver::with(json!({"app": app_with("resources/0/text", ("<p>".repeat(length / 3)).into())}));
    assert_eq!(sized(7 << 20).mounted().len(), 1);
    let driver = sized(limits::CHARACTERS + 3);
    assert_eq!((driver.status(), driver.mounted().len()), ("failed", 0));
    driver.assert_finding("limit-exceeded", "32 MB");
}

#[test]
fn a_message_past_the_size_limit_is_refused_and_the_next_is_served() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let padding = "x".repeat(limits::CHARACTERS);
    let huge = format!(
        r#"{{"jsonrpc":"2.0","id":"huge","method":"tools/call","params":{{"name":"shared","x":"{padding}"}}}}"#
    );
    driver.port(view, [huge.into()]);
    assert_eq!(driver.reply(view, &json!("huge"))["error"]["code"], -32600);
    assert!(driver.tools_called().is_empty());
    assert!(driver.trace().entries().iter().all(|entry| entry.bytes() < 100_000));
    assert_eq!(driver.ask(view, "ping", json!({}))["result"], json!({}));
}

#[test]
fn a_message_nested_past_the_limit_is_refused() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.port(view, [("[".repeat(100_000) + &"]".repeat(100_000)).into()]);
    driver.assert_finding("limit-exceeded", "nesting");
    assert_eq!(driver.status(), "rendered");
}

#[test]
fn a_flood_stops_its_own_view_and_no_other() {
    let mut driver = Driver::with(json!({"app": app(), "compare": "spec claude"}));
    let [flooder, neighbour] = driver.mounted()[..] else { panic!("there should be two views") };
    driver.connect(flooder);
    driver.connect(neighbour);
    let line = json!({"report": "console", "level": "log", "text": "again"});
    for _ in 0..2 {
        driver.wait(1_000);
        driver.port(flooder, vec![line.clone(); 15_000]);
    }
    assert_eq!(driver.mounted(), [flooder, neighbour]);
    driver.port(flooder, vec![line; 6_000]);
    assert_eq!(driver.mounted(), [neighbour]);
    driver.assert_finding("limit-exceeded", "a second");
    assert_eq!(driver.ask(neighbour, "ping", json!({}))["result"], json!({}));
}

#[test]
fn open_requests_are_capped_and_answers_make_room() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    for _ in 0..limits::OPEN_REQUESTS {
        driver.request(view, "tools/call", json!({"name": "shared"}));
    }
    let refusal = driver.ask(view, "tools/call", json!({"name": "shared"}));
    assert!(refusal["error"]["message"].as_str().unwrap().contains("2000 open requests"));
    driver.assert_finding("limit-exceeded", "2000 open requests");
    driver.resolve(result("Done"));
    assert!(driver.ask(view, "tools/call", json!({"name": "shared"})).is_null());
    assert_eq!(driver.open_jobs().len(), limits::OPEN_REQUESTS);
    assert_eq!(driver.report()["calls"].as_array().unwrap().len(), limits::RECORDED_CALLS);
    driver.finish_all(Ok(result("Done")));
    let served = driver.frames[&view].received.iter().filter(|reply| reply["result"] == result("Done"));
    assert_eq!(served.count(), limits::OPEN_REQUESTS + 1);
}

#[test]
fn a_view_cannot_bury_the_person_in_questions() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let replies: Vec<_> =
        (0..20).map(|_| driver.ask(view, "ui/open-link", json!({"url": "https://a.example/"}))).collect();
    assert_eq!(driver.prompts().len(), limits::PROMPTS_PER_VIEW);
    assert!(replies[limits::PROMPTS_PER_VIEW..].iter().all(|reply| reply["result"]["isError"] == true));
}

#[test]
fn past_the_limit_of_live_views_the_oldest_is_torn_down() {
    let mut driver = Driver::with(json!({"app": app_without_simulation()}));
    for _ in 0..=limits::LIVE_VIEWS {
        driver.run(json!({}));
        driver.resolve(weather());
        driver.connect(driver.newest());
    }
    let views = driver.mounted();
    driver.answer(views[0], "ui/resource-teardown", json!({}));
    assert_eq!((driver.mounted(), driver.turn_count()), (views[1..].to_vec(), limits::LIVE_VIEWS + 1));
}

#[test]
fn the_conversation_keeps_its_latest_turns() {
    let mut driver = Driver::with(json!({"app": app_without_simulation(), "onchat": true}));
    for turn in 0..limits::TURNS + 5 {
        driver.act(Intent::Send(turn.to_string()));
    }
    assert_eq!(driver.turn_count(), limits::TURNS);
    assert_eq!(driver.model_request()["messages"][0]["content"], text("5"));
}

#[test]
fn too_many_tools_are_refused_with_their_number() {
    let tools = |count| (0..count).map(|index| json!({"name": format!("t{index}")})).collect::<Value>();
    assert_eq!(Driver::with(json!({"app": {"tools": tools(limits::TOOLS)}})).tool_names().len(), limits::TOOLS);
    Driver::with(json!({"app": {"tools": tools(limits::TOOLS + 1)}}))
        .assert_report("failed", &[("app-malformed", "10001 tools")]);
}

#[test]
fn findings_fold_their_repeats_and_stop_growing() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    for index in 0..300 {
        driver.notify(view, &format!("unknown/{}", index / 3), json!({}));
    }
    let counts = column(&driver.report()["findings"], "count");
    let counts: Vec<_> = counts.as_array().unwrap().iter().filter_map(Value::as_u64).collect();
    assert_eq!((counts.len(), counts[0], counts.iter().sum()), (limits::FINDINGS_PER_CODE, 3, 300_u64));
    assert_eq!(driver.events.iter().filter(|(name, _)| *name == "finding").count(), limits::FINDINGS_PER_CODE);
}

#[test]
fn what_a_view_may_ask_of_the_person_and_the_model_is_bounded_and_the_limit_is_named() {
    let link = json!({"url": "https://example.com"});
    let files = vec![json!({"type": "resource", "resource": {"uri": "file:///a.txt", "text": "a"}}); 21];
    let sample = |tokens: u32| json!({"messages": [], "maxTokens": tokens});
    for (has_model, count, method, params, code, says) in [
        (false, 9, "ui/open-link", link, "limit-exceeded", "8 at once"),
        (false, 1, "ui/download-file", json!({"contents": files}), "params-invalid", "1 to 20"),
        (false, 61, "ui/message", message(text("Again")), "limit-exceeded", "60 a minute"),
        (true, 11, "ui/message", message(text("Again")), "limit-exceeded", "10 model turns"),
        (false, 1, "sampling/createMessage", sample(32_001), "limit-exceeded", "32000 tokens"),
    ] {
        let driver = running(json!({"onrequest": true, "onchat": has_model}), |driver, view| {
            let first_refused = (0..count).position(|_| {
                let reply = driver.ask(view, method, params.clone());
                driver.finish_all(Ok(json!({})));
                reply["error"].is_object() || reply["result"]["isError"] == true
            });
            assert_eq!(first_refused, Some(count - 1), "{says}");
        });
        driver.assert_only(code, says);
    }
    let driver = running(json!({"onrequest": true}), |driver, view| {
        (0..11).for_each(|_| drop(driver.request(view, "sampling/createMessage", sample(32_000))));
    });
    driver.assert_only("limit-exceeded", "10 requests a minute");
}

#[test]
fn a_model_that_asks_for_too_many_calls_gets_none() {
    let driver = after(json!({"onchat": true}), |driver| {
        driver.act(Intent::Send("Go".into()));
        driver.resolve(json!({"toolCalls": vec![json!({"name": "show"}); 17]}));
    });
    driver.assert_only("model-stopped", "16 calls");
    assert!(driver.tools_called().is_empty());
}
