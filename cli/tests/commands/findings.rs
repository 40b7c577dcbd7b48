//! A fixture for each of the command's own findings. Each is one healthy server with one thing changed.

use crate::support::{Server, VIEW, answer, text_result, tool, view_tool, writes};
use mcp_apps::server::extension::compare;
use mcp_host::findings::command::FAMILY;
use serde_json::{Value, json};

/// These need a page or 128 MB. They are raised in `inspect.rs`, `src/session/element.rs`, `src/snapshot.rs` and
/// `tests/cli/verdicts.spec.js`.
const ELSEWHERE: [&str; 4] = ["simulation-broken", "render-failed", "snapshot-too-large", "render-timeout"];

fn codes(script: Value, files: &[(&str, Value)]) -> Vec<String> {
    let server = Server::stdio(script);
    let run = server.snapshot(&[&server.simulations(files)]);
    run.findings().iter().map(|finding| finding.split(['[', ']']).nth(1).unwrap().to_owned()).collect()
}

#[test]
fn each_code_has_a_fixture_and_their_healthy_twin_raises_none() {
    let (good, show) = (answer(text_result("Hi")), view_tool("show", json!({})));
    let calling = |lines: Value| codes(json!({"raw": {"tools/call": lines}}), &[]);
    let listing = |tools: Value| codes(json!({"tools": tools}), &[]);
    let filing = |name, contents| codes(json!({}), &[(name, contents)]);
    let comparing = |own: &[String], other: anyhow::Result<Vec<String>>| {
        Vec::from_iter(compare(true, own, Some(&other)).iter().map(|finding| finding.kind.code.to_owned()))
    };
    let many: Vec<_> = (0..1_001).map(|index| tool(&format!("t{index}"), json!({}))).collect();
    let views = ["show".to_owned()];

    let twins = [
        calling(json!([good])),
        listing(json!([show])),
        filing("a.json", json!({"tool": "show"})),
        comparing(&views, Ok(views.to_vec())),
    ];
    assert_eq!(twins.concat(), [""; 0]);

    let fixtures = [
        ("answer-invalid", calling(json!([answer(json!({"content": [], "isError": null}))]))),
        ("answer-unreadable", calling(json!([answer("NaN")]))),
        ("answer-repeated", calling(json!([good, good]))),
        ("stdout-noise", calling(json!(["Listening", good]))),
        ("call-failed", codes(json!({"results": {"show": "refuse"}}), &[])),
        ("read-failed", codes(json!({"views": {}}), &[])),
        (
            "list-failed",
            codes(
                json!({"views": {VIEW: "<p>"}, "raw": {"resources/list": [r#"{"jsonrpc":"2.0","id":$ID,"error":{"code":-32603,"message":"Down"}}"#]}}),
                &[],
            ),
        ),
        ("list-too-long", codes(json!({"tools": ([vec![show.clone()], many].concat()), "pageSize": 1}), &[])),
        ("tool-unnamed", listing(json!([show, tool("", json!({}))]))),
        ("tool-repeated", listing(json!([show, show]))),
        ("not-called", listing(json!([view_tool("show", writes())]))),
        ("simulation-unknown-tool", filing("a.json", json!({"tool": "shwo"}))),
        ("not-a-simulation", filing("a.json", json!({}))),
        ("files-skipped", filing("a.yaml", json!({"tool": "show"}))),
        ("extension-not-compared", comparing(&views, Err(anyhow::anyhow!("it is busy")))),
        ("views-need-extension", comparing(&views, Ok(Vec::new()))),
        ("views-hidden-by-extension", comparing(&[], Ok(views.to_vec()))),
    ];
    for (code, raised) in &fixtures {
        assert_eq!(raised, &[*code]);
    }
    for kind in FAMILY.kinds {
        assert!(fixtures.iter().any(|(code, _)| *code == kind.code) || ELSEWHERE.contains(&kind.code), "{}", kind.code);
    }
}
