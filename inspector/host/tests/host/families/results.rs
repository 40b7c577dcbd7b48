//! Fixtures of arguments and results.

use crate::driver::prelude::*;
use crate::driver::twins::twins;

fn strict(schema: &str) -> Value {
    json!({"app": app_with(&format!("{TOOL}/{schema}"), json!({"type": "object", "required": ["days"]}))})
}

/// What the validator may say.
fn problems() -> [Result<Value, Failure>; 2] {
    [Ok(json!(["It lacks days."])), Ok(json!([]))]
}

twins![
    arguments_invalid("arguments for show do not match its inputSchema: It lacks days.", problems(), |verdict| {
        after(strict("inputSchema"), |driver| driver.verdict = verdict)
    }),
    view_arguments_invalid("view's arguments for show do not match its inputSchema: It lacks", problems(), |verdict| {
        running(strict("inputSchema"), |driver, view| {
            driver.settle();
            driver.verdict = verdict;
            driver.request(view, "tools/call", json!({"name": "show"}));
        })
    }),
    output_invalid("result of show does not match its outputSchema: It lacks days.", problems(), |verdict| {
        after(strict("outputSchema"), |driver| driver.verdict = verdict)
    }),
    schema_unchecked("of show was not checked: it took 5 s", [failure("it took 5 s"), Ok(json!([]))], |verdict| {
        after(strict("inputSchema"), |driver| driver.verdict = verdict)
    }),
    result_invalid("content[0] is not valid MCP: a block of type text needs", [json!(7), json!("7")], |text| {
        shown_with(RESULT, json!({"content": [{"type": "text", "text": text}]}))
    }),
    text_fallback_missing("show has no useful text", ["[object Object]", "It is 7 °C."], |text| {
        shown_with(RESULT, result(text))
    }),
    tool_error("show returned an error: No such city.", [true, false], |is_error| {
        shown_with(RESULT, json!({"content": text("No such city."), "isError": is_error}))
    }),
    call_cancelled("The call to show was cancelled", ["cancel", ""], |switches| shown(json!({"switches": switches}))),
];
