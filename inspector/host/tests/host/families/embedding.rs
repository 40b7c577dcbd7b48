//! Fixtures of the embedder's mistakes.

use crate::driver::prelude::*;
use crate::driver::twins::twins;

twins![
    app_malformed("app.tools must be an array of tools, but it is {}", [json!({}), json!([])], |tools| {
        shown_with("tools", tools)
    }),
    setting_invalid(r#"theme="blue" is not a good value. Good values: auto, light, dark"#, ["blue", "dark"], |theme| {
        shown(json!({"theme": theme}))
    }),
    host_context_invalid("hostContext.theme was left out", ["sepia", "dark"], |theme| {
        shown(json!({"hostContext": {"theme": theme}}))
    }),
    profile_invalid("nobody", ["nobody", "claude"], |base| shown(json!({"hosts": [{"id": "mine", "extends": base}]}))),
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
    callback_result_invalid(r#"answered show with "Done", which is not"#, [json!("Done"), result("Done")], |answer| {
        called(json!({}), Ok(answer))
    }),
    run_invalid(r#"there is no tool "shwo". Tools: show, shared"#, ["shwo", "show"], |tool| {
        after(json!({}), |driver| driver.run(json!({"tool": tool})))
    }),
    mock_missing(r#"The view called shared with {"page":2}"#, [2, 1], |page| {
        let mocks = json!({"shared": [{"when": {"page": 1}, "result": result("One")}]});
        let settings = json!({"app": app_with("tools/0/simulations/0/serverTools", mocks), "oncalltool": false});
        asking(settings, "tools/call", json!({"name": "shared", "arguments": {"page": page}}))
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
