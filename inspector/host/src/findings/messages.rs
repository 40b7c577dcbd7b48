//! What a connected view sends, and what other hosts would make of it.

use crate::json::Json;

findings! {
    "Messages";

    MessageMalformed<'a> { problem: &'a str }
        "message-malformed" Error App
        "The view sent a message that hosts ignore: <problem>.";

    MessageNotJsonRpc<'a> { value: &'a str, hint: &'a str }
        "message-not-json-rpc" Info App
        "The view posted <value> to its parent. That is not JSON-RPC, so hosts ignore it.<hint>";

    MessageMisdirected<'a> { target: &'a str }
        "message-misdirected" Error App
        "The view posted a message to <target>, where no host listens."
        "Use window.parent.postMessage(message, \"*\").";

    MessageForged<'a> { method: &'a str }
        "message-forged" Warning App
        "The view sent <method>, which only the sandbox proxy may send. It was dropped.";

    MethodUnknown<'a> { method: &'a str, hint: &'a str }
        "method-unknown" Warning App
        "The view sent <method>, which hosts do not accept in that form.<hint>";

    ParamsInvalid<'a> { method: &'a str, problem: &'a str }
        "params-invalid" Error App
        "<method> was refused: <problem>.";

    MessageContentNotArray<'a> { method: &'a str }
        "message-content-not-array" Warning App
        "<method> has one block as its content. Use an array of content blocks; SDK hosts refuse anything else."
        "{\"content\":[{\"type\":\"text\",\"text\":\"…\"}]}";

    CapabilityMissing<'a> { method: &'a str, host: &'a str, capability: &'a str }
        "capability-missing" Warning App
        "The view used <method>, but <host> does not offer <capability> here."
        "Check app.getHostCapabilities() first, and offer a fallback.";

    ContentKindUnsupported<'a> { host: &'a str, kind: &'a str, capability: &'a str }
        "content-kind-unsupported" Info App
        "<host> does not list <kind> under <capability>, so the model would not get it."
        "Send the same facts in a kind that the host lists.";

    DisplayModeUnavailable<'a> { current: &'a str, mode: &'a str, reason: &'a str }
        "display-mode-unavailable" Info App
        "The view stays <current> and does not go <mode>, because <reason>."
        "Offer only modes that are in both hostContext.availableDisplayModes and the app's own list.";

    ToolNotVisible<'a> { tool: &'a str, caveat: &'a str, json: Json }
        "tool-not-visible" Error App
        "The view called <tool>, which is not visible to apps, so the call was refused.<caveat>"
        "<json>";

    ToolUnlisted<'a> { tool: &'a str }
        "tool-unlisted" Warning Server
        "The view called <tool>, which is not in tools/list. Some hosts refuse this."
        "{\"_meta\":{\"ui\":{\"visibility\":[\"app\"]}}}";

    ModelToolRefused<'a> { tool: &'a str }
        "model-tool-refused" Warning Host
        "The model asked for <tool>, which is not among the tools that it can see.";

    ModelStopped<'a> { limit: &'a str }
        "model-stopped" Warning Host
        "The model's turn was stopped after <limit>.";

    UpdateLoop<'a> { method: &'a str, most: u32 }
        "update-loop" Warning App
        "The view sent <method> more than <most> times in 5 s with nobody using it, which slows a real host to a halt."
        "Send only when the value has changed, and never from a handler that the change itself sets off.";

    LinkRefused<'a> { url: &'a str }
        "link-refused" Warning App
        "The view asked to open <url>. Only http, https and mailto links are opened.";

    ViewToolInvalid<'a> { problem: &'a str }
        "view-tool-invalid" Warning App
        "There is a problem with the view's own tools: <problem>.";

    TeardownUnanswered {}
        "teardown-unanswered" Info App
        "The view did not answer ui/resource-teardown within 3 s, and was removed."
        "Answer every request, if only with an error.";

    ViewStateNotStored<'a> { cause: &'a str }
        "view-state-not-stored" Warning Embedder or Host
        "View state could not be stored: <cause>.";

    NotPortable<'a> { feature: &'a str, hosts: &'a str }
        "not-portable" Info App
        "The view uses <feature>, which <hosts> would refuse."
        "Detect it, and offer a fallback.";
}

#[cfg(test)]
pub(super) mod fixtures {
    use crate::tests::driver::prelude::*;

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
        update_loop(
            "ui/update-model-context more than 100 times",
            [(101, false), (500, true)],
            |(count, is_pressed)| {
                running(json!({}), |driver, view| {
                    if is_pressed {
                        driver.press(view);
                    }
                    (0..count)
                        .for_each(|_| drop(driver.request(view, "ui/update-model-context", json!({"content": []}))));
                })
            }
        ),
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
}
