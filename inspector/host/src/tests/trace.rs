//! The trace: pairing, bounds and export.

use crate::limits;
use crate::tests::driver::prelude::*;
use crate::trace::Lane;

#[test]
fn a_call_is_four_entries_in_two_timed_pairs() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.act(Intent::ClearTrace);
    driver.request(view, "tools/call", json!({"name": "shared"}));
    driver.wait(40);
    driver.reject(-32603, "Größe");
    let entries: Vec<_> = driver.trace().entries().iter().collect();
    let lanes: Vec<_> = entries.iter().map(|entry| entry.lane).collect();
    assert_eq!(lanes, [Lane::FromView, Lane::ToEmbedder, Lane::FromEmbedder, Lane::ToView]);
    for (request, reply) in [(entries[0], entries[3]), (entries[1], entries[2])] {
        assert_eq!((request.pair, reply.pair), (Some(reply.sequence), Some(request.sequence)));
        assert_eq!((reply.elapsed, &reply.label), (Some(40), &request.label));
        assert!(reply.is_reply() && reply.is_error && !request.is_reply() && !request.is_error);
    }
    assert_eq!(entries[2].bytes(), r#"{"code":-32603,"message":"Größe"}"#.len());
}

#[test]
fn a_finding_links_to_its_message() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.request(view, "tools/call", json!({"name": "model_only"}));
    let sequence = driver.first_findings_entry().unwrap();
    assert!(driver.trace().get(sequence).unwrap().body.mentions("model_only"));
}

#[test]
fn the_oldest_entries_go_and_are_counted_and_a_late_reply_pairs_with_nothing() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.act(Intent::ClearTrace);
    let id = driver.request(view, "tools/call", json!({"name": "shared"}));
    for _ in 0..2 {
        driver.wait(1_000);
        driver.port(view, vec![json!({"report": "console", "level": "log", "text": "x"}); limits::TRACE_ENTRIES / 2]);
    }
    driver.resolve(result("Late"));
    let trace = driver.trace();
    assert_eq!((trace.entries().len(), trace.dropped()), (limits::TRACE_ENTRIES, 4));
    assert!(trace.entries().iter().all(|entry| entry.pair.is_none()) && trace.get(1).is_none());
    assert_eq!(driver.reply(view, &id)["result"], result("Late"));
}

#[test]
fn large_messages_are_dropped_by_their_size() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let data = "x".repeat(limits::TRACE_CHARACTERS / 8);
    let log = format!(r#"{{"jsonrpc":"2.0","method":"notifications/message","params":{{"data":"{data}"}}}}"#);
    driver.port(view, vec![Value::from(log); 9]);
    assert_eq!(driver.trace().entries().len(), 7);
}

#[test]
fn the_export_is_one_json_value_a_line_whatever_the_view_sent() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let ping = "{\n\"jsonrpc\": \"2.0\",\n\"id\": 7, \"method\": \"ping\"}";
    driver.port(view, [json!(ping), json!("}\n{broken"), json!(""), json!({"report": "console", "text": "a\nb"})]);
    let lines = driver.export_trace();
    assert_eq!((&lines[0]["dropped"], lines.len()), (&json!(0), driver.trace().entries().len() + 1));
    let messages = column(&lines.into(), "message");
    for sent in [json!({"jsonrpc": "2.0", "id": 7, "method": "ping"}), json!("}\n{broken"), json!("a\nb")] {
        assert!(messages.as_array().unwrap().contains(&sent), "{sent}");
    }
}
