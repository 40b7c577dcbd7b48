//! Reaching a server and listing it, which every command shares.

use crate::support::{Server, Transport, mcp_apps, tool, view_tool};
use serde_json::json;

#[test]
fn every_page_is_read_and_a_repeated_cursor_ends_the_list() {
    let tools = json!([tool("a", json!({})), tool("b", json!({})), view_tool("c", json!({}))]);
    assert_eq!(Server::stdio(json!({"tools": tools, "pageSize": 1})).snapshot(&[]).tool_names(), ["a", "b", "c"]);

    let stuck = Server::stdio(json!({"tools": tools, "stuckCursor": "again"})).snapshot(&[]);
    assert_eq!(stuck.tool_names(), ["a", "b", "c"]);
    assert_eq!(stuck.findings(), ["warning[cursor-repeated]"]);
    stuck.says("tools/list").says("\"again\" again");
}

#[test]
fn a_server_that_dies_unless_initialize_comes_first_is_started_again() {
    assert_eq!(Server::stdio(json!({"initializeFirst": true})).snapshot(&[]).tool_names(), ["show"]);
}

#[test]
fn a_server_that_refuses_discovery_with_an_http_status_gets_the_older_handshake() {
    let server = Server::over(Transport::Json, json!({"status": {"server/discover": 400}}));
    assert_eq!(server.snapshot(&[]).exits(0).tool_names(), ["show"]);
}

#[test]
fn protocol_env_and_cwd_reach_the_server() {
    let server = Server::stdio(json!({}));
    let folder = server.folder.path().canonicalize().unwrap();
    let folder = folder.to_str().unwrap();
    server.snapshot(&["--protocol", "2024-11-05", "--env", "GREETING=a=b c", "--cwd", folder]).exits(0);
    let started: Vec<_> = server.received("started").iter().map(|it| json!([it["greeting"], it["cwd"]])).collect();
    assert_eq!(started, [json!(["a=b c", folder])]);
    assert_eq!(server.received("initialize")[0]["params"]["protocolVersion"], "2024-11-05");
}

#[test]
fn headers_go_to_the_server_and_not_along_a_redirect_to_another() {
    let outsider = Server::over(Transport::Json, json!({}));
    let server = Server::over(Transport::Json, json!({"redirects": {"/moved": "/mcp", "/away": outsider.origin()}}));
    let snapshot = |path: &str| mcp_apps(&["snapshot", "-H", "X-Key:  secret ", &format!("{}{path}", server.origin())]);
    assert_eq!(snapshot("/moved").tool_names(), ["show"]);
    assert!(server.received("http").iter().all(|request| request["headers"]["x-key"] == "secret"));

    assert!(!snapshot("/away?key=secret").exits(2).says("307").stderr.contains("secret"));
    assert!(outsider.received("http").is_empty());
}

#[test]
fn with_nobody_at_a_terminal_a_token_in_a_header_is_the_way_in() {
    let server = Server::over(Transport::Json, json!({"accessToken": "good"}));
    server.snapshot(&[]).exits(2).says("needs a sign-in");
    server.snapshot(&["-H", "Authorization: Bearer bad"]).says("refused the Authorization header");
    server.snapshot(&["-H", "Authorization: Bearer good"]).exits(0);
}

#[test]
fn a_command_that_cannot_run_exits_with_2_says_why_and_writes_nothing() {
    let crash = r#"console.error("\x1b[2Jno database"); process.exit(3)"#;
    let cases: [(&[&str], &str); 6] = [
        (&["--", "no-such-program"], "cannot run \"no-such-program\": there is no such program"),
        (&["server.js"], "a command goes after \"--\""),
        (&["--", "node", "-e", crash], "3). Its stderr:\n  | no database"),
        (&["--timeout", "0.5", "--", "node", "-e", "process.stdin.resume()"], "did not answer the MCP handshake"),
        (&["--simulations", "no-such-folder", "--", "node"], "cannot read the folder no-such-folder"),
        (&["--call", "show={a:1}", "--", "node"], "the arguments must be a JSON object"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("app.json");
    for (arguments, message) in cases {
        mcp_apps(&[&["snapshot", "-o", output.to_str().unwrap()], arguments].concat()).exits(2).says(message);
        assert!(!output.exists());
    }
}

#[test]
fn a_bad_choice_for_check_exits_with_2_and_lists_the_good_ones() {
    let server = Server::stdio(json!({}));
    let check = |options: &[&str]| server.run(&[&["check", "--browser", "no-such-browser"], options].concat());
    check(&["--host", "claud"]).exits(2).says("claude, chatgpt");
    check(&["--call", "nope"]).exits(2).says("Its tools are show");
    check(&["--tool", "nope"]).exits(2).says("Its tools are show");
    check(&["--server-url", "example.com"]).exits(2).says("a URL starts with http");
    check(&[]).exits(2).says("there is no browser at no-such-browser");
    assert!(server.called().is_empty());
}

#[test]
fn a_missing_key_or_an_unknown_model_stops_inspect_at_once() {
    for (model, message) in [("claude-sonnet-4-5", "set ANTHROPIC_API_KEY"), ("mystery", "no provider is known")] {
        mcp_apps(&["inspect", "--no-open", "--model", model, "--", "node"]).exits(2).says(message);
    }
}
