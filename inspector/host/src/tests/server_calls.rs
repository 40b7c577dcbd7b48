//! What a view asks of its server, and who may call which tool.

use crate::tests::driver::prelude::*;
use crate::{Service, Source};

#[test]
fn a_view_reaches_exactly_the_tools_that_are_visible_to_apps_in_every_host() {
    for host in ["spec", "claude", "chatgpt", "vscode", "cursor", "goose"] {
        let (mut driver, view) = Driver::connected(json!({"app": app(), "host": host}));
        for name in ["shared", "app_only", "model_only"] {
            let reply = driver.ask(view, "tools/call", json!({"name": name}));
            assert_eq!(reply["error"].is_object(), name == "model_only", "{host} {name}");
        }
        assert_eq!(driver.tools_called(), ["shared", "app_only"], "{host}");
        let listed = driver.ask(view, "tools/list", json!({}));
        assert_eq!(column(&listed["result"]["tools"], "name"), json!(["show", "shared", "app_only", "delete"]));
    }
}

#[test]
fn where_the_real_host_is_looser_the_finding_says_so() {
    for (host, is_looser) in [("claude", true), ("chatgpt", true), ("cursor", false), ("goose", false)] {
        let (mut driver, view) = Driver::connected(json!({"app": app(), "host": host}));
        driver.ask(view, "tools/call", json!({"name": "model_only"}));
        assert_eq!(driver.findings("tool-not-visible")[0].contains("looser"), is_looser, "{host}");
    }
}

#[test]
fn a_tool_in_chatgpts_dialect_must_opt_in_to_call_tool() {
    for is_accessible in [None, Some(false), Some(true)] {
        let meta = json!({"openai/outputTemplate": VIEW_URI, "openai/widgetAccessible": is_accessible});
        let mut driver = Driver::with(json!({"app": app_with("tools/0/tool/_meta", meta), "host": "chatgpt"}));
        driver.start(driver.newest());
        driver.ask_as_openai(driver.newest(), "tools/call", json!({"name": "show"}));
        assert_eq!(driver.tools_called().len(), usize::from(is_accessible == Some(true)));
    }
}

#[test]
fn concurrent_calls_get_their_own_answers_and_nothing_else() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let ids =
        [1, 2].map(|page| driver.request(view, "tools/call", json!({"name": "shared", "arguments": {"n": page}})));
    for job in driver.open_jobs().into_iter().rev() {
        assert_eq!(job.service, Service::CallTool(Source::App));
        driver.finish(job.id, Ok(result(&job.params["arguments"]["n"].to_string())));
    }
    assert_eq!(ids.map(|id| driver.reply(view, &id)["result"].clone()), [result("1"), result("2")]);
    assert_eq!(driver.frames[&view].methods(), ["tool-input", "tool-result"]);
    assert_eq!(driver.turn_count(), 1);
}

#[test]
fn a_servers_error_keeps_its_code_and_message() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let id = driver.request(view, "tools/call", json!({"name": "shared"}));
    driver.reject(-32602, "No such city");
    assert_eq!(driver.reply(view, &id)["error"], json!({"code": -32602, "message": "No such city"}));
}

#[test]
fn progress_is_relayed_under_the_views_token_until_the_result() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.request(view, "tools/call", json!({"name": "shared", "_meta": {"progressToken": 0}}));
    driver.request(view, "tools/call", json!({"name": "shared"}));
    let jobs = driver.open_jobs();
    let progress = |index: usize, value| Input::Progress(jobs[index].id, crate::Json::from(value));
    driver.feed([
        progress(0, json!({"progress": 1, "total": null, "message": "Reading"})),
        progress(0, json!({"progress": "half"})),
        progress(1, json!({"progress": 1})),
    ]);
    driver.resolve(result("Done"));
    driver.feed([progress(0, json!({"progress": 2}))]);
    let relayed = json!({"progress": 1, "message": "Reading", "progressToken": 0});
    assert_eq!(driver.frames[&view].params("notifications/progress"), [relayed]);
}

#[test]
fn an_unlisted_tool_waits_for_the_person_and_is_allowed_by_name() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let ids = ["secret", "other", "secret"].map(|name| driver.request(view, "tools/call", json!({"name": name})));
    assert!(driver.tools_called().is_empty());
    driver.decide(true);
    driver.decide(false);
    driver.request(view, "tools/call", json!({"name": "secret"}));
    assert_eq!(driver.tools_called(), ["secret"; 3]);
    assert_eq!(driver.reply(view, &ids[1])["error"]["code"], -32000);
}

#[test]
fn with_no_one_to_ask_an_unlisted_tool_is_refused() {
    let (mut driver, view) = Driver::connected(json!({"app": app(), "chrome": "none"}));
    assert_eq!(driver.ask(view, "tools/call", json!({"name": "secret"}))["error"]["code"], -32000);
    assert!(driver.tools_called().is_empty());
}

#[test]
fn a_tool_that_is_hidden_while_the_person_decides_is_not_called() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let id = driver.request(view, "tools/call", json!({"name": "secret"}));
    driver.configure(json!({"app": app_with("tools/3/name", json!("secret"))}));
    driver.decide(true);
    assert!(driver.tools_called().is_empty());
    assert!(driver.reply(view, &id)["error"].is_object());
}

#[test]
fn a_resource_comes_from_app_and_otherwise_from_onrequest() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let own = driver.ask(view, "resources/read", json!({"uri": VIEW_URI}));
    assert_eq!(own["result"], json!({"contents": app()["resources"]}));
    assert_eq!(driver.ask(view, "resources/read", json!({"uri": "data://rows"}))["error"]["code"], -32602);
    driver.configure(json!({"onrequest": true}));
    let id = driver.request(view, "resources/read", json!({"uri": "data://rows"}));
    assert_eq!(driver.open_job().params, json!({"method": "resources/read", "params": {"uri": "data://rows"}}));
    let rows = json!({"contents": [{"uri": "data://rows", "text": "1,2"}]});
    driver.resolve(rows.clone());
    assert_eq!(driver.reply(view, &id)["result"], rows);
}

#[test]
fn lists_pass_their_cursors_through() {
    let (mut driver, view) = Driver::connected(json!({"app": app(), "onrequest": true}));
    for (method, key) in [
        ("resources/list", "resources"),
        ("resources/templates/list", "resourceTemplates"),
        ("prompts/list", "prompts"),
    ] {
        let id = driver.request(view, method, json!({"cursor": "2"}));
        assert_eq!(driver.open_job().params, json!({"method": method, "params": {"cursor": "2"}}));
        driver.resolve(json!({key: [], "nextCursor": "3"}));
        assert_eq!(driver.reply(view, &id)["result"], json!({key: [], "nextCursor": "3"}));
    }
}

#[test]
fn nothing_is_advertised_that_has_nothing_behind_it() {
    let offered = |settings| {
        let mut driver = Driver::with(settings);
        let capabilities = &driver.connect(driver.newest())["hostCapabilities"];
        ["serverTools", "sampling"].map(|name| capabilities.get(name).is_some())
    };
    assert_eq!(offered(json!({"app": app(), "oncalltool": false})), [false, false]);
    assert_eq!(offered(json!({"app": app()})), [true, false]);
    assert_eq!(offered(json!({"app": app(), "onrequest": true})), [true, true]);
    let mocked = app_with("tools/0/simulations/0/serverTools", json!({"shared": result("Mock")}));
    assert_eq!(offered(json!({"app": mocked, "oncalltool": false})), [true, false]);
}

#[test]
fn an_unlisted_tool_is_named_whatever_becomes_of_the_call() {
    for (chrome, decision) in [("full", Some(true)), ("full", Some(false)), ("none", None)] {
        let mut driver = asking(json!({"chrome": chrome}), "tools/call", json!({"name": "refresh"}));
        driver.assert_only("tool-unlisted", "not in tools/list");
        assert!(driver.tools_called().is_empty());
        decision.into_iter().for_each(|allow| driver.decide(allow));
        driver.finish_all(Ok(result("Done.")));
        let is_allowed = decision == Some(true);
        assert_eq!(
            (driver.last_reply()["error"].is_null(), driver.tools_called().len()),
            (is_allowed, is_allowed.into())
        );
    }
}

#[test]
fn a_hidden_tool_is_named_and_the_fix_opens_it_to_the_running_view() {
    let calling = |meta: Value| {
        asking(
            json!({"app": app_with("tools/1/_meta", meta), "host": "claude"}),
            "tools/call",
            json!({"name": "shared"}),
        )
    };
    for visibility in [json!(null), json!(["app"]), json!(["model", "app"])] {
        let driver = calling(json!({"ui": {"visibility": visibility}}));
        driver.assert_clean();
        assert_eq!(driver.started(Service::CallTool(Source::App)).len(), 1, "{visibility}");
    }
    for meta in [
        json!({"ui": {"visibility": ["model"]}}),
        json!({"ui": {"visibility": []}}),
        json!({"openai/widgetAccessible": false}),
    ] {
        let mut driver = calling(meta);
        driver.assert_only("tool-not-visible", "shared");
        assert!(driver.last_reply()["error"]["message"].is_string() && driver.tools_called().is_empty());

        driver.configure(json!({"app": app_with_fields("tools/1", driver.fix("tool-not-visible"))}));
        driver.request(driver.newest(), "tools/call", json!({"name": "shared"}));
        assert_eq!((driver.tools_called(), driver.frames.len()), (vec!["shared"], 1));
    }
}

#[test]
fn a_request_with_nothing_behind_it_says_what_to_set() {
    let call = asking(json!({"oncalltool": false}), "tools/call", json!({"name": "show"}));
    call.assert_only("callback-missing", "oncalltool");
    assert!(call.last_reply()["error"]["message"].is_string());
    let read = asking(json!({}), "resources/read", json!({"uri": "data://rows"}));
    read.assert_only("callback-missing", "data://rows, which is not in app, needs onrequest");
}

#[test]
fn a_tool_that_a_new_app_adds_can_be_called_by_the_running_view() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.configure(json!({"app": app_with("tools/2/name", json!("refresh"))}));
    let id = driver.request(view, "tools/call", json!({"name": "refresh"}));
    driver.resolve(result("Done"));
    assert_eq!(driver.reply(view, &id)["result"], result("Done"));
}
