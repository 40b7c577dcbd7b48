//! What `snapshot` calls and holds, by the rules that `check` shares.

use crate::support::{Server, merged, text_result, tool, view_tool, writes};
use serde_json::json;

#[test]
fn it_holds_the_simulations_and_calls_only_what_is_safe_or_named() {
    let needs = json!({"inputSchema": {"type": "object", "required": ["id"]}});
    let server = Server::stdio(json!({"tools": [
        view_tool("safe", json!({})), view_tool("simulated", json!({})), view_tool("erase", writes()),
        view_tool("needs", needs), view_tool("named", writes()), tool("viewless", json!({})),
    ]}));
    let saved = json!({"name": "Saved", "userMessage": "Hi", "toolInput": {}, "toolResult": text_result("x"), "serverTools": {}});
    let folder = server.simulations(&[
        ("file.json", merged(saved.clone(), json!({"tool": "simulated"}))),
        ("unanswered.json", json!({"tool": "erase", "toolInput": {}})),
    ]);
    let run = server.snapshot(&[&folder, "--call", r#"named={"id":4}"#]);

    assert_eq!(server.called(), ["safe", "named"]);
    assert_eq!(server.received("tools/call")[1]["params"]["arguments"], json!({"id": 4}));
    assert_eq!(run.app()["tools"][1]["simulations"], json!([saved]));
    assert_eq!(run.app()["tools"][0]["simulations"][0]["fromLiveCall"], true);
    run.exits(0).says("erase was not called, because it is not marked read-only");
    run.says("needs was not called, because it needs arguments");
    assert!(!run.stdout.contains('<'));
}

#[test]
fn a_tool_that_is_listed_twice_fails_and_is_called_only_if_both_are_read_only() {
    let (reads, erases) = (view_tool("show", json!({})), view_tool("show", writes()));
    for (tools, calls) in [([&erases, &reads], 0), ([&reads, &erases], 0), ([&reads, &reads], 1)] {
        let server = Server::stdio(json!({"tools": tools}));
        let run = server.snapshot(&[]);
        assert_eq!(run.exits(1).says("error[tool-repeated]").tool_names(), ["show"]);
        assert_eq!((server.called().len(), run.stderr.contains("was not called")), (calls, calls == 0));
    }
}

#[test]
fn a_tool_that_crashes_on_a_live_call_fails_with_its_traceback() {
    let text = format!("Error executing tool\n{}KeyError: 'region'", "  File \"server.py\", line 1\n".repeat(100));
    let crash = merged(text_result(&text), json!({"isError": true, "stderr": "logged at the crash"}));
    let run = Server::stdio(json!({"stderr": "logged at the start", "results": {"show": crash}})).snapshot(&[]);
    run.exits(1).says("error[tool-error]: show returned an error: Error executing tool");
    run.says("  | KeyError: 'region'\n").says("  | logged at the crash\n");
}

#[test]
fn a_simulation_that_records_an_error_passes() {
    let server = Server::stdio(json!({}));
    let result = merged(text_result("No such region"), json!({"isError": true}));
    let run = server.snapshot(&[&server.simulations(&[("a.json", json!({"tool": "show", "toolResult": result}))])]);
    assert!(run.exits(0).findings().iter().all(|finding| finding.starts_with("note")), "{}", run.stderr);
}

#[test]
fn a_server_that_dies_in_a_call_exits_with_2_and_is_quoted() {
    Server::stdio(json!({"results": {"show": "exit"}})).snapshot(&[]).exits(2).says("| fatal: out of cheese");
}
