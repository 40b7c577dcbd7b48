//! The JSON-RPC envelope, and methods and params that the host does not take.

use crate::tests::driver::JobState;
use crate::tests::driver::prelude::*;

#[test]
fn a_reply_has_the_requests_id_and_no_extra_key() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    for id in [json!(7), json!("7"), json!(""), json!(-1), json!("a\"}\n"), json!(9_007_199_254_740_991_u64)] {
        driver.post(view, &[json!({"jsonrpc": "2.0", "id": id, "method": "ping"})]);
        assert_eq!(driver.reply(view, &id), json!({"jsonrpc": "2.0", "id": id, "result": {}}));
    }
}

#[test]
fn ping_is_answered_before_the_handshake_and_is_no_fault() {
    let mut driver = Driver::with(json!({"app": app()}));
    let view = driver.newest();
    driver.start(view);
    assert_eq!(driver.ask(view, "ping", json!({}))["result"], json!({}));
    assert_eq!(driver.report()["findings"], json!([]));
}

#[test]
fn an_envelope_that_the_sdk_would_drop_is_refused_and_not_acted_on() {
    let call = json!({"name": "shared"});
    for message in [
        json!({"id": 9, "method": "tools/call", "params": call}),
        json!({"jsonrpc": "1.0", "id": 9, "method": "tools/call", "params": call}),
        json!({"jsonrpc": "2.0", "id": null, "method": "tools/call", "params": call}),
        json!({"jsonrpc": "2.0", "id": {}, "method": "tools/call", "params": call}),
        json!({"jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": [call]}),
        json!({"jsonrpc": "2.0", "id": 9, "method": 4}),
        json!({"jsonrpc": "2.0", "id": 9}),
        json!(json!({"jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": call}).to_string()),
        json!({"jsonrpc": "2.0", "id": 1.5, "method": "tools/call", "params": call}),
        json!({"jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": call, "source": "app"}),
    ] {
        let (mut driver, view) = Driver::connected(json!({"app": app()}));
        driver.post(view, std::slice::from_ref(&message));
        assert_eq!(driver.findings("message-malformed").len(), 1, "{message}");
        assert!(driver.tools_called().is_empty(), "{message}");
        if message["id"] == 9 && message.get("method").is_some() {
            assert_eq!(driver.reply(view, &json!(9))["error"]["code"], -32600, "{message}");
        }
    }
}

#[test]
fn what_is_not_json_rpc_is_noted_and_never_answered() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let before = driver.frames[&view].received.len();
    driver.post(view, &[json!(null), json!("hello"), json!([1]), json!({"type": "tool", "payload": {}})]);
    driver.port(view, [json!("{not json"), json!(5), json!({"report": {}}), json!({"openai": 1})]);
    assert_eq!(driver.frames[&view].received.len(), before);
    driver.assert_finding("message-not-json-rpc", "MCP-UI");
    assert_eq!(driver.status(), "rendered");
}

#[test]
fn an_unknown_method_is_not_found_and_a_near_miss_is_named() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    for method in ["initialize", "", "openai/files/open", "ui/notifications/size-changed", "constructor"] {
        assert_eq!(driver.ask(view, method, json!({}))["error"]["code"], -32601, "{method}");
    }
    driver.assert_finding("method-unknown", "Did you mean ui/initialize?");
}

#[test]
fn a_request_without_an_id_is_not_carried_out() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.notify(view, "tools/call", json!({"name": "shared"}));
    assert!(driver.tools_called().is_empty());
    driver.assert_finding("method-unknown", "needs an id");
}

#[test]
fn bad_params_are_refused_with_their_own_code() {
    let (mut driver, view) = Driver::connected(json!({"app": app(), "onrequest": true}));
    for (method, params) in [
        ("tools/call", json!({})),
        ("tools/call", json!({"name": "shared", "arguments": "city=Oslo"})),
        ("resources/read", json!({"uri": 4})),
        ("ui/open-link", json!({"href": "https://example.org"})),
        ("ui/message", json!({"role": "assistant", "content": text("Hello")})),
        ("ui/message", json!({"role": "user", "content": "Hello"})),
        ("ui/message", json!({"role": "user", "content": [{"type": "text"}]})),
        ("ui/update-model-context", json!({"structuredContent": [1]})),
        ("ui/request-display-mode", json!({"mode": "split"})),
        ("ui/download-file", json!({"contents": text("Hello")})),
        ("ui/set-view-state", json!({})),
        ("ui/set-view-state", json!({"state": [1]})),
        ("sampling/createMessage", json!({"messages": []})),
    ] {
        assert_eq!(driver.ask(view, method, params.clone())["error"]["code"], -32602, "{method} {params}");
    }
    assert!(driver.open_jobs().is_empty() && driver.prompts().is_empty());
}

#[test]
fn a_view_cannot_speak_for_its_proxy() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.frame_mut(view).resource = json!(null);
    driver.notify(view, "ui/notifications/sandbox-proxy-ready", json!({}));
    driver.notify(view, "ui/notifications/sandbox-failed", json!({"reason": "base-uri"}));
    assert_eq!((driver.status(), &driver.frames[&view].resource), ("rendered", &json!(null)));
    driver.assert_finding("message-forged", "sandbox-proxy-ready");
}

#[test]
fn the_openai_channel_is_closed_in_hosts_without_it() {
    let (mut driver, view) = Driver::connected(json!({"app": app(), "host": "claude"}));
    driver.ask_as_openai(view, "tools/call", json!({"name": "shared"}));
    assert!(driver.tools_called().is_empty() && driver.frames[&view].globals.is_missing());
}

#[test]
fn a_request_that_the_view_cancels_is_aborted_and_gets_no_reply() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let cancelled = driver.request(view, "tools/call", json!({"name": "shared"}));
    let kept = driver.request(view, "tools/call", json!({"name": "app_only"}));
    let job = driver.open_job().id;
    driver.notify(view, "notifications/cancelled", json!({"requestId": cancelled}));
    assert_eq!(driver.state_of(job), JobState::Aborted);
    driver.finish(job, Ok(result("Late")));
    driver.resolve(result("Kept"));
    assert_eq!(driver.reply(view, &cancelled), json!(null));
    assert_eq!(driver.reply(view, &kept)["result"], result("Kept"));
}

#[test]
fn one_block_is_taken_as_content_and_named() {
    let hello = text("Hello");
    let (array, block) = (message(hello.clone()), message(hello[0].clone()));
    let [plain, mended] = [array.clone(), block].map(|params| asking(json!({}), "ui/message", params));
    plain.assert_clean();
    mended.assert_only("message-content-not-array", "Use an array of content blocks");
    assert_eq!([plain, mended].map(|driver| driver.details("appmessage")), [[array.clone()], [array]]);
    let context = "ui/update-model-context";
    asking(json!({}), context, json!({"content": hello[0]})).assert_only("message-content-not-array", context);
}

#[test]
fn the_param_that_is_wrong_is_named() {
    for (method, params, says) in [
        ("ui/message", message(json!("Hello")), "array of content blocks"),
        ("ui/message", json!({"content": text("Hello")}), "params.role"),
        ("ui/open-link", json!({"href": "https://example.com"}), "params.url"),
        ("ui/request-display-mode", json!({"mode": "maximized"}), "inline, fullscreen or pip"),
    ] {
        let driver = asking(json!({}), method, params);
        driver.assert_only("params-invalid", says);
        assert!(driver.last_reply()["error"]["message"].is_string());
    }
}

#[test]
fn a_stray_message_is_named_and_does_not_harm_the_view() {
    let notice = |method: &str, params: Value| json!({"jsonrpc": "2.0", "method": method, "params": params});
    for (stray, code, says) in [
        (
            notice("ui/notifications/size-change", json!({"height": 40})),
            "method-unknown",
            "Did you mean ui/notifications/size-changed?",
        ),
        (notice("ui/notifications/size-changed", json!({"height": "300px"})), "params-invalid", "\"300px\""),
        (notice("ui/notifications/sandbox-proxy-ready", json!({})), "message-forged", "sandbox-proxy-ready"),
        (json!({"jsonrpc": "2.0", "id": 9, "method": "ping", "params": []}), "message-malformed", "params"),
        (json!({"type": "tool", "payload": {"toolName": "show"}}), "message-not-json-rpc", "MCP-UI"),
    ] {
        running(json!({}), |driver, view| driver.post(view, &[stray])).assert_only(code, says);
    }
    let driver = asking(json!({}), "ui/openLink", json!({"url": "https://example.com"}));
    driver.assert_only("method-unknown", "Did you mean ui/open-link?");
    assert_eq!(driver.last_reply()["error"]["code"], -32601);
}

#[test]
fn logs_and_progress_are_no_fault() {
    let driver = running(json!({}), |driver, view| {
        driver.port(view, [json!({"report": "console", "level": "error", "text": "Handled, and only logged"})]);
        driver.notify(view, "notifications/message", json!({"level": "error", "data": "Logged"}));
        driver.notify(view, "notifications/progress", json!({"progressToken": 1, "progress": 1}));
    });
    driver.assert_clean();
}

#[test]
fn each_kind_of_bad_request_has_its_own_code_and_finding_and_is_traced_as_an_error() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.post(view, &[json!({"id": "bare", "method": "tools/call", "params": {"name": "show"}})]);
    driver.request(view, "tools/call", json!({"name": "show", "arguments": "city=Oslo"}));
    driver.request(view, "tools/invent", json!({}));
    let errors = driver.frames[&view].received.iter().filter_map(|reply| reply["error"]["code"].as_i64());
    assert_eq!((errors.collect(), driver.tools_called()), (vec![-32600, -32602, -32601], vec![]));
    let codes = json!(["message-malformed", "params-invalid", "method-unknown"]);
    assert_eq!(column(&driver.report()["findings"], "code"), codes);
    let entry = driver.export_trace().into_iter().find(|entry| entry["message"]["id"] == "bare").unwrap();
    assert_eq!((&entry["lane"], &entry["error"]), (&json!("view-to-host"), &json!(true)));
}
