//! What the page gives the element: `app`, settings and callbacks.

findings! {
    "Embedding";

    AppMalformed<'a> { problem: &'a str }
        "app-malformed" Error Embedder or Server
        "<problem>."
        "Pass {name, tools, resources}, with the arrays as the MCP client returned them.";

    SettingInvalid<'a> { attribute: &'a str, value: &'a str, values: &'a str }
        "setting-invalid" Error Embedder or User
        "<attribute>=\"<value>\" is not a good value. Good values: <values>.";

    HostContextInvalid<'a> { key: &'a str, problem: &'a str }
        "host-context-invalid" Warning Embedder or User
        "hostContext.<key> was left out, because SDK apps would fail to connect: <problem>.";

    ProfileInvalid<'a> { problem: &'a str }
        "profile-invalid" Error Embedder or User
        "A profile in hosts was left out: <problem>.";

    CallbackMissing<'a> { what: &'a str, callback: &'a str }
        "callback-missing" Error Embedder or Host
        "<what> needs <callback>, which is not set."
        "Set <callback> or client on the element, or answer from a simulation.";

    CallbackFailed<'a> { callback: &'a str, what: &'a str, cause: &'a str }
        "callback-failed" Error Embedder or Server
        "<callback> failed for <what>: <cause>.";

    CallbackSlow<'a> { callback: &'a str, what: &'a str }
        "callback-slow" Warning Embedder or Server
        "<callback> has not answered <what> after 5 s."
        "Check that it returns or resolves. The call stays open until it does, or until you cancel it.";

    ViewCallSlow<'a> { callback: &'a str, what: &'a str }
        "view-call-slow" Info Embedder or Server
        "<callback> has not answered the view's call to <what> after 5 s. The view is still waiting."
        "Unless it is a long poll, check that the callback returns or resolves. SDK apps give up after 60 s without progress.";

    CallbackResultInvalid<'a> { callback: &'a str, what: &'a str, value: &'a str, expected: &'a str }
        "callback-result-invalid" Error Embedder or Server
        "<callback> answered <what> with <value>, which is not <expected>."
        "Return the MCP client's result as it is.";

    RunInvalid<'a> { problem: &'a str }
        "run-invalid" Error Embedder or User
        "The tool was not called: <problem>.";

    /// The fault is that of whoever sent too much. The limits are in limits.md.
    LimitExceeded<'a> { what: &'a str, limit: &'a str, consequence: &'a str }
        "limit-exceeded" Error App
        "<what> is past the limit of <limit>, so <consequence>.";

    ViewsClosed { limit: usize }
        "views-closed" Info Host
        "This view was closed, because an element keeps at most <limit> alive.";
}

#[cfg(test)]
pub(super) mod fixtures {
    use crate::tests::driver::prelude::*;

    twins![
        app_malformed("app.tools must be an array of tools, but it is {}", [json!({}), json!([])], |tools| {
            shown_with("tools", tools)
        }),
        setting_invalid(
            r#"theme="blue" is not a good value. Good values: auto, light, dark"#,
            ["blue", "dark"],
            |theme| { shown(json!({"theme": theme})) }
        ),
        host_context_invalid("hostContext.theme was left out", ["sepia", "dark"], |theme| {
            shown(json!({"hostContext": {"theme": theme}}))
        }),
        profile_invalid("nobody", ["nobody", "claude"], |base| shown(
            json!({"hosts": [{"id": "mine", "extends": base}]})
        )),
        callback_missing("Calling show needs oncalltool", [false, true], |is_set| {
            called(json!({"oncalltool": is_set}), Ok(weather()))
        }),
        callback_failed(
            "oncalltool failed for show: token expired",
            [failure("token expired"), Ok(weather())],
            |outcome| { called(json!({}), outcome) }
        ),
        callback_slow("oncalltool has not answered show after 5 s", [5_000, 4_999], |time| {
            after(json!({}), |driver| {
                driver.run(json!({}));
                driver.connect(driver.newest());
                driver.wait(time);
                driver.resolve(weather());
            })
        }),
        view_call_slow("has not answered the view's call to shared after 5 s", [5_000, 4_999], |time| {
            running(json!({}), |driver, view| {
                driver.request(view, "tools/call", json!({"name": "shared"}));
                driver.wait(time);
                driver.resolve(weather());
            })
        }),
        callback_result_invalid(
            r#"answered show with "Done", which is not"#,
            [json!("Done"), result("Done")],
            |answer| { called(json!({}), Ok(answer)) }
        ),
        run_invalid(r#"there is no tool "shwo". Tools: show, shared"#, ["shwo", "show"], |tool| {
            after(json!({}), |driver| driver.run(json!({"tool": tool})))
        }),
        limit_exceeded("csp.connectDomains is past the limit of 500 entries", [501, 500], |count| {
            let origins: Value = (0..count).map(|index| format!("https://api{index}.example.org")).collect();
            shown_with(UI, json!({"csp": {"connectDomains": origins}}))
        }),
        views_closed("an element keeps at most 24 alive", [25, 24], |count| {
            after(json!({}), |driver| {
                (0..count).for_each(|_| driver.run(json!({})));
                driver.finish_all(Ok(weather()));
            })
        }),
    ];
}
