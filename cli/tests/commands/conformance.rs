//! The command's verdicts against those of the official clients, which `tests/cli/clients.spec.js` records.

use crate::support::{Server, TRANSPORTS, Transport, merged};
use mcp_apps::server::conformance::{Era, Violation, violations};
use serde_json::{Value, json};

fn recorded() -> (Value, Value) {
    let parse = |text| serde_json::from_str(text).unwrap();
    (parse(include_str!("../answers/examples.json")), parse(include_str!("../answers/verdicts.json")))
}

fn replaced(mut example: Value, pointer: &str, replacement: Option<&Value>) -> Value {
    let (owner, key) = pointer.rsplit_once('/').unwrap();
    match (example.pointer_mut(owner).unwrap(), replacement) {
        (Value::Array(items), None) => drop(items.remove(key.parse().unwrap())),
        (Value::Object(entries), None) => drop(entries.remove(key)),
        (_, replacement) => *example.pointer_mut(pointer).unwrap() = replacement.unwrap().clone(),
    }
    example
}

#[test]
fn a_field_is_refused_exactly_when_an_official_client_refuses_it() {
    let (given, verdicts) = recorded();
    let mut differences = Vec::new();
    for (place, taken) in verdicts["fields"].as_object().unwrap() {
        let [era, method, pointer] = place.split(' ').collect::<Vec<_>>()[..] else { panic!("{place}") };
        let (era, extra) =
            if era == "modern" { (Era::Modern, &given["modernFields"]) } else { (Era::Legacy, &json!({})) };
        let example = merged(given["examples"][method].clone(), extra.clone());
        let replacements =
            given["replacements"].as_object().unwrap().iter().map(|(name, it)| (name.as_str(), Some(it)));
        let is_taken =
            |(_, value): &(_, _)| violations(method, &replaced(example.clone(), pointer, *value), era).is_empty();
        let ours: Vec<_> =
            [("absent", None)].into_iter().chain(replacements).filter(is_taken).map(|(name, _)| name).collect();
        if taken != &ours.join(" ") {
            differences.push(format!("{place}: they take {taken}, and we take {ours:?}"));
        }
    }
    assert!(verdicts["fields"].as_object().unwrap().len() > 200);
    assert_eq!(differences, [""; 0]);
}

fn messages_are_judged_as_the_clients_judge_them(transport: Transport) {
    let (given, verdicts) = recorded();
    for (name, text) in given["envelopes"].as_object().unwrap() {
        let run = Server::over(transport, json!({"raw": {"tools/call": [text]}})).snapshot(&[]);
        assert_eq!(run.code, i32::from(verdicts["envelopes"][name] == false), "{name}: {}", run.stderr);
        assert!(!run.stderr.contains("No answer came"), "{name}: {}", run.stderr);
    }
}

#[test]
fn a_line_of_stdio_fails_exactly_when_an_official_client_refuses_it() {
    messages_are_judged_as_the_clients_judge_them(TRANSPORTS[0]);
}

#[test]
fn an_http_body_fails_exactly_when_an_official_client_refuses_it() {
    messages_are_judged_as_the_clients_judge_them(TRANSPORTS[1]);
}

#[test]
fn an_event_fails_exactly_when_an_official_client_refuses_it() {
    messages_are_judged_as_the_clients_judge_them(TRANSPORTS[2]);
}

#[test]
fn a_key_in_another_languages_spelling_is_named_unless_nothing_is_lost() {
    let misspelt = |method, result: Value| -> Vec<String> {
        let name = |violation| match violation {
            Violation::Misspelt { path, key } => format!("{path} {key}"),
            Violation::Invalid { path, .. } => panic!("{path}"),
        };
        violations(method, &result, Era::Legacy).into_iter().map(name).collect()
    };
    let tool = json!({"name": "a", "input_schema": {}, "meta": {"ui": {}}, "annotations": {"read_only_hint": true}});
    assert_eq!(
        misspelt("tools/list", json!({"tools": [tool], "next_cursor": "2"})),
        [
            "next_cursor nextCursor",
            "tools[0].meta _meta",
            "tools[0].input_schema inputSchema",
            "tools[0].annotations.read_only_hint readOnlyHint"
        ]
    );
    let lost = json!({"structured_content": {}, "IsError": true});
    assert_eq!(misspelt("tools/call", lost), ["structured_content structuredContent", "IsError isError"]);
    let harmless =
        json!({"structuredContent": {"mime_type": 1}, "structured_content": {}, "is_error": false, "meta": {}});
    assert_eq!(misspelt("tools/call", harmless), [""; 0]);
}
