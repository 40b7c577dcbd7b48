//! Fixtures of what a running view, or the model, sends.

use crate::driver::prelude::*;
use crate::driver::twins::twins;

fn posting(message: Value) -> Driver {
    running(json!({}), |driver, view| driver.post(view, &[message]))
}

fn ping() -> Value {
    json!({"jsonrpc": "2.0", "id": 9, "method": "ping"})
}

fn calling(tool: &str) -> Driver {
    asking(json!({}), "tools/call", json!({"name": tool}))
}

/// The model answers with these calls.
fn modelling(tools: &[&str]) -> Driver {
    after(json!({"onchat": true}), |driver| {
        driver.act(Intent::Send("Go".into()));
        driver.resolve(json!({"toolCalls": tools.iter().map(|name| json!({"name": name})).collect::<Value>()}));
    })
}

twins![
    message_malformed(r#"it lacks "jsonrpc": "2.0""#, ["1.0", "2.0"], |version| {
        posting(merged(ping(), json!({"jsonrpc": version})))
    }),
    message_not_json_rpc("the older MCP-UI dialect", [json!({"type": "tool", "payload": {}}), ping()], posting),
    message_misdirected(
        "posted a message to window.top",
        [FrameEvent::PostedToTop, FrameEvent::FromProxy(ping().into())],
        |event| running(json!({}), |driver, view| driver.feed([Input::Frame(view, event)])),
    ),
    message_forged("which only the sandbox proxy may send", ["sandbox-proxy-ready", "size-changed"], |name| {
        posting(json!({"jsonrpc": "2.0", "method": format!("ui/notifications/{name}")}))
    }),
    method_unknown("Did you mean ui/open-link?", ["ui/openLink", "ui/open-link"], |method| {
        asking(json!({}), method, json!({"url": "https://example.org/"}))
    }),
    params_invalid("ui/open-link was refused: params.url must be a string", ["href", "url"], |key| {
        asking(json!({}), "ui/open-link", json!({key: "https://example.org/"}))
    }),
    message_content_not_array("ui/message has one block", [text("Hi")[0].clone(), text("Hi")], |content| {
        asking(json!({}), "ui/message", message(content))
    }),
    capability_missing("ui/message, but Cursor does not offer message", ["cursor", "claude"], |host| {
        asking(json!({"host": host}), "ui/message", message(text("Hi")))
    }),
    content_kind_unsupported("Claude does not list structuredContent", ["claude", "spec"], |host| {
        asking(json!({"host": host}), "ui/update-model-context", json!({"structuredContent": {"a": 1}}))
    }),
    display_mode_unavailable("does not go pip, because Claude does not offer it", ["pip", "fullscreen"], |mode| {
        asking(json!({"host": "claude"}), "ui/request-display-mode", json!({"mode": mode}))
    }),
    tool_not_visible("model_only, which is not visible to apps", ["model_only", "app_only"], calling),
    tool_unlisted("secret, which is not in tools/list", ["secret", "shared"], calling),
    model_tool_refused("The model asked for app_only", ["app_only", "model_only"], |tool| modelling(&[tool])),
    model_stopped("more than 16 calls at once", [17, 16], |count| modelling(&vec!["shared"; count])),
    link_refused(r#"asked to open "javascript:void(0)""#, ["javascript:void(0)", "mailto:a@example.org"], |url| {
        asking(json!({}), "ui/open-link", json!({"url": url}))
    }),
    view_tool_invalid("one has no name", [json!({}), json!({"name": "pick"})], |tool| {
        framed(json!({}), |driver, view| {
            driver.connect_as(view, json!({"tools": {}}));
            driver.answer(view, "tools/list", json!({"tools": [tool]}));
        })
    }),
    teardown_unanswered("did not answer ui/resource-teardown within 3 s", [3_000, 2_999], |time| {
        running(json!({}), |driver, view| {
            driver.act(Intent::Teardown);
            driver.wait(time);
            driver.answer(view, "ui/resource-teardown", json!({}));
        })
    }),
    view_state_not_stored("storage is forbidden", [None, Some(Default::default())], |storage| {
        running(json!({}), |driver, view| {
            driver.storage = storage;
            driver.request(view, "ui/set-view-state", json!({"state": {}}));
        })
    }),
    not_portable("the pip mode, which Claude", ["pip", "inline"], |mode| {
        asking(json!({}), "ui/request-display-mode", json!({"mode": mode}))
    }),
];
