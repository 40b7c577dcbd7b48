//! What goes to a tool, and what comes back.

findings! {
    "Arguments and results";

    ArgumentsInvalid<'a> { tool: &'a str, problems: &'a str }
        "arguments-invalid" Warning Embedder or User
        "The arguments for <tool> do not match its inputSchema: <problems>.";

    ViewArgumentsInvalid<'a> { tool: &'a str, problems: &'a str }
        "view-arguments-invalid" Warning App
        "The view's arguments for <tool> do not match its inputSchema: <problems>.";

    OutputInvalid<'a> { tool: &'a str, problems: &'a str }
        "output-invalid" Error Server
        "The result of <tool> does not match its outputSchema: <problems>."
        "SDK clients reject such a result. Correct structuredContent or the schema.";

    SchemaUnchecked<'a> { tool: &'a str, cause: &'a str }
        "schema-unchecked" Info Host
        "A schema of <tool> was not checked: <cause>.";

    ResultInvalid<'a> { tool: &'a str, problem: &'a str, apps: &'a str }
        "result-invalid" Error Server
        "In the result of <tool>, <problem>. <apps> will discard this result.";

    TextFallbackMissing<'a> { tool: &'a str }
        "text-fallback-missing" Warning Server
        "The result of <tool> has no useful text. That is all a client with no UI shows, and all that most models see."
        "{\"content\":[{\"type\":\"text\",\"text\":\"A summary of the result.\"}]}";

    /// An `info` when a simulation or a switch gives the error on purpose, and a `warning` for a call from a view in use.
    ToolError<'a> { tool: &'a str, text: &'a str, note: &'a str }
        "tool-error" Error Server
        "<tool> returned an error: <text>.<note>";

    CallCancelled<'a> { tool: &'a str, reason: &'a str }
        "call-cancelled" Info Host
        "The call to <tool> was cancelled: <reason>.";
}

#[cfg(test)]
pub(super) mod fixtures {
    use crate::tests::driver::prelude::*;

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
        view_arguments_invalid(
            "view's arguments for show do not match its inputSchema: It lacks",
            problems(),
            |verdict| {
                running(strict("inputSchema"), |driver, view| {
                    driver.settle();
                    driver.verdict = verdict;
                    driver.request(view, "tools/call", json!({"name": "show"}));
                })
            }
        ),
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
        call_cancelled("The call to show was cancelled", ["cancel", ""], |switches| shown(
            json!({"switches": switches})
        )),
    ];
}
