//! Simulations, their mocks, and live calls from a view that shows one.

use crate::json::Json;

findings! {
    "Simulations";

    MockMissing<'a> { tool: &'a str, arguments: &'a str, json: Json }
        "mock-missing" Error Embedder or User
        "The view called <tool> with <arguments>. No serverTools mock matches, and oncalltool is not set."
        "<json>";

    /// An `error` in a mock's case that it leaves matching every call.
    SimulationUnknownKey<'a> { place: &'a str, key: &'a str, effect: &'a str, fix: &'a str }
        "simulation-unknown-key" Warning Embedder or User
        "<place> has the key \"<key>\", which <effect>."
        "<fix>";

    MockInvalid<'a> { name: &'a str, problem: &'a str }
        "mock-invalid" Error Embedder or User
        "The mock for <name> cannot be used: <problem>.";

    /// With `chrome="none"` or `unattended`, under `check`, or as the view closes. Otherwise the person is asked.
    CallWithheld<'a> { tool: &'a str }
        "call-withheld" Warning Host
        "The view called <tool>, which is not marked read-only, before anyone had acted in it. It shows recorded data or repeats a call, so the call was not made."
        "Mock the call in serverTools, mark the tool readOnlyHint if it changes nothing, or allow it with allowed-tools (--call in the command).";
}

#[cfg(test)]
pub(super) mod fixtures {
    use crate::tests::driver::prelude::*;

    const MOCKS: &str = "tools/0/simulations/0/serverTools";

    twins![
        mock_missing(r#"The view called shared with {"page":2}"#, [2, 1], |page| {
            let mocks = json!({"shared": [{"when": {"page": 1}, "result": result("One")}]});
            let settings = json!({"app": app_with(MOCKS, mocks), "oncalltool": false});
            asking(settings, "tools/call", json!({"name": "shared", "arguments": {"page": page}}))
        }),
        simulation_unknown_key(
            r#"the key "wen", which is ignored, so the case matches every call. Did you mean "when"?"#,
            ["wen", "when"],
            |key| { shown_with(MOCKS, json!({"shared": [{key: {"page": 1}, "result": result("One")}]})) }
        ),
        mock_invalid("The mock for gone cannot be used: the server lists no such tool", ["gone", "shared"], |tool| {
            shown_with(MOCKS, json!({tool: result("One")}))
        }),
        call_withheld("The view called delete, which is not marked read-only", ["delete", "shared"], |name| {
            asking(json!({"chrome": "none"}), "tools/call", json!({"name": name}))
        }),
    ];
}
