//! The server gets exactly what was typed.

use crate::support::{Server, TRANSPORTS, mcp_apps};
use serde_json::json;

pub const AWKWARD: &str = r#"{"id":9007199254740993,"big":123456789012345678901234567890,"far":1e999,"one":1.0,"no":null,"":"","cut":"\ud83d"}"#;

pub fn arguments_received(server: &Server) -> Vec<String> {
    let calls = server.received_raw("tools/call");
    calls.iter().map(|call| call.get("params").unwrap().get("arguments").unwrap().to_string()).collect()
}

#[test]
fn call_sends_its_arguments_as_they_were_typed() {
    for transport in TRANSPORTS {
        let server = Server::over(transport, json!({}));
        server.snapshot(&["--call", &format!("show={AWKWARD}")]).exits(0);
        assert_eq!(arguments_received(&server), [AWKWARD]);
    }
}

#[test]
fn a_files_input_is_sent_as_it_was_written() {
    let server = Server::stdio(json!({}));
    let file = format!("{{\"tool\": \"show\",\r\n\"toolInput\": {}}}", AWKWARD.replace(',', ",\n"));
    server.snapshot(&[&server.simulations(&[("a.json", file.into())])]).exits(0);
    assert_eq!(arguments_received(&server), [AWKWARD.replace(',', ", ")]);
}

#[test]
fn an_input_that_javascript_would_round_reaches_the_element_as_text() {
    let rounded = [r#"{"a":[9007199254740993]}"#, r#"{"\\":1e999}"#, r#"{"a":-1E-400}"#];
    let exact = r#"{"a":[true,123456789012345,1.5e-10],"b":"\"9007199254740993"}"#;
    for input in rounded.into_iter().chain([exact]) {
        let server = Server::stdio(json!({}));
        let file = json!({"tool": "show", "toolInput": input});
        let app = server.snapshot(&[&server.simulations(&[("a.json", file)])]).exits(0).app();
        assert_eq!(arguments_received(&server), [input]);
        let expected = if input == exact { serde_json::from_str(input).unwrap() } else { json!(input) };
        assert_eq!(app["tools"][0]["simulations"][0]["toolInput"], expected);
    }
}

#[test]
fn arguments_that_are_not_a_json_object_are_refused_before_the_server_starts() {
    for arguments in ["{a:1}", "[]", "{\"a\":NaN}", ""] {
        let run = mcp_apps(&["snapshot", "--call", &format!("show={arguments}"), "--", "no-such-program"]);
        run.exits(2).says("the arguments must be a JSON object");
    }
}
