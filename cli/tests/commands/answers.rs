//! What a server sends is judged, and passed on, as it came off the transport.

use crate::support::{Server, TRANSPORTS, Transport, VIEW, answer, text_result, view_tool};
use serde_json::json;

fn nested(levels: usize) -> String {
    format!("{}1{}", "[".repeat(levels), "]".repeat(levels))
}

fn with_data(data: &str) -> String {
    answer(format!(r#"{{"content":[{{"type":"text","text":"Hi"}}],"structuredContent":{{"a":{data}}}}}"#))
}

#[test]
fn a_null_in_the_handshake_a_list_or_a_read_fails_and_is_named() {
    let tool = view_tool("show", json!({"description": null, "annotations": null}));
    let capabilities = json!({"tools": {}, "resources": {}});
    let info = json!({"name": "a", "version": "1"});
    let raw = json!({
        "initialize": [answer(json!({
            "protocolVersion": "2025-11-25", "capabilities": capabilities, "serverInfo": info, "instructions": null
        }))],
        "tools/list": [answer(json!({"tools": [tool], "nextCursor": null}))],
        "resources/read": [answer(json!({"contents": [{"uri": VIEW, "text": "<p>", "_meta": null}]}))],
    });
    for transport in TRANSPORTS {
        let run = Server::over(transport, json!({"raw": raw})).snapshot(&[]);
        run.exits(1)
            .says("initialize fails in real clients: instructions is null, but it must be a string, or be left out");
        run.says("nextCursor is null").says("tools[0].description is null").says("tools[0].annotations is null");
        run.says("contents[0]._meta is null");
        assert_eq!(run.app()["tools"][0]["tool"], tool);
    }
}

#[test]
fn fields_that_rmcp_does_not_know_are_kept() {
    let tool =
        view_tool("show", json!({"execution": {"taskSupport": "optional"}, "securitySchemes": [{"type": "noauth"}]}));
    let result = json!({"content": [{"type": "text", "text": "Hi", "own": 1}], "own": 2});
    for transport in TRANSPORTS {
        let app =
            Server::over(transport, json!({"tools": [tool], "results": {"show": result}})).snapshot(&[]).exits(0).app();
        assert_eq!(app["tools"][0]["tool"], tool);
        assert_eq!(app["tools"][0]["simulations"][0]["toolResult"], result);
    }
}

#[test]
fn half_an_emoji_bad_bytes_large_numbers_and_deep_nesting_are_passed_on() {
    let data = format!("[\"cut \\ud83d\",\"caf\u{e9}\",9007199254740993,{}]", nested(480));
    for transport in TRANSPORTS {
        let run = Server::over(transport, json!({"raw": {"tools/call": [with_data(&data)]}})).snapshot(&[]);
        let written: String = run.exits(0).stdout.split_whitespace().collect();
        assert!(written.contains(&data.replace(' ', "").replace('\u{e9}', "\u{fffd}")), "{transport:?}");
    }
}

#[test]
fn an_answer_that_cannot_be_used_is_named_without_waiting_for_the_timeout() {
    let cases = [
        (with_data("NaN"), "it is not JSON: expected value"),
        (with_data("1").replace("$ID", "987"), "its id is 987, which no request had"),
        (with_data(&nested(50_000)), "it nests deeper than the limit of 500 levels"),
    ];
    for transport in TRANSPORTS {
        for (text, cause) in &cases {
            let run = Server::over(transport, json!({"raw": {"tools/call": [text]}})).snapshot(&["--timeout", "600"]);
            run.exits(1).says(&format!("the answer to tools/call show: {cause}"));
            assert_eq!(run.findings(), ["error[answer-unreadable]"]);
        }
    }
}

#[test]
fn an_answer_past_the_size_limit_is_named() {
    let results = json!({"show": text_result(&"x".repeat(33 << 20))});
    for transport in TRANSPORTS {
        let run = Server::over(transport, json!({"results": results})).snapshot(&["--timeout", "600"]);
        run.exits(1).says("tools/call show: it is larger than the limit of 32 MiB");
    }
}

#[test]
fn a_line_longer_than_the_official_clients_read_fails_over_stdio() {
    let run = Server::stdio(json!({"results": {"show": text_result(&"x".repeat(10 << 20))}})).snapshot(&[]);
    run.exits(1).says("larger than the 10 MiB that they take over stdio");
}

#[test]
fn a_second_answer_fails_and_the_first_is_kept() {
    let raw = json!({"tools/call": [answer(text_result("First")), answer(text_result("Second"))]});
    for transport in [Transport::Stdio, Transport::Sse] {
        let run = Server::over(transport, json!({"raw": raw})).snapshot(&[]);
        run.exits(1).says("error[answer-repeated]: The server answered tools/call show twice");
        assert_eq!(run.app()["tools"][0]["simulations"][0]["toolResult"], text_result("First"));
    }
}

#[test]
fn logs_on_stdout_are_a_warning_even_when_they_quote_the_answer() {
    let good = answer(text_result("Hi"));
    let logs = ["Listening", r#"{"level":30,"id":$ID,"error":"none"}"#, &format!("Sending {good}"), "", &good];
    let raw = json!({"tools/call": logs, "notifications/initialized": [r#"{"jsonrpc":"2.0","id":null,"result":{}}"#]});
    assert_eq!(Server::stdio(json!({"raw": raw})).snapshot(&[]).exits(0).findings(), ["warning[stdout-noise]"]);
}

#[test]
fn a_batch_in_an_http_body_is_read() {
    let raw = json!({"tools/call": [format!("[{}]", answer(text_result("Hi")))]});
    let app = Server::over(Transport::Json, json!({"raw": raw})).snapshot(&[]).exits(0).app();
    assert_eq!(app["tools"][0]["simulations"][0]["toolResult"], text_result("Hi"));
}

#[test]
fn a_list_or_a_handshake_that_cannot_be_read_exits_with_2_and_says_why() {
    for method in ["initialize", "tools/list"] {
        for transport in TRANSPORTS {
            let server = Server::over(transport, json!({"raw": {method: [answer("{\"a\":NaN}")]}}));
            server.snapshot(&["--timeout", "600"]).exits(2).says("it is not JSON").says("NaN");
        }
    }
}
