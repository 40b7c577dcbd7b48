//! Acceptances, shards and the line for each host. An empty shard has the server's findings, and needs no browser.

use crate::support::{Server, VIEW, mcp_apps, tool, view_tool};
use serde_json::json;
use std::fs;

const EMPTY_SHARD: &str =
    "shard = '2/2'\nbrowser = 'no-such-browser'\nsingle-connection = true\nhost = 'claude,text'\n";

fn with_strays(names: &[&str]) -> Server {
    let strays = names.iter().map(|name| tool(name, json!({"_meta": {"resourceUri": VIEW}})));
    Server::stdio(json!({"tools": Vec::from_iter(strays.chain([view_tool("show", json!({}))]))}))
}

#[test]
fn an_empty_shard_passes_calls_nothing_and_vouches_for_no_host() {
    let server = Server::stdio(json!({}));
    server.configure(EMPTY_SHARD);
    let run = server.run_here(&["check"]);
    assert!(run.exits(0).stdout.ends_with("; shard 2/2\n  claude  not checked\n  text    not checked\n"), "{run:?}");
    assert!(server.called().is_empty());
}

#[test]
fn shards_do_not_pass_a_suite_that_has_nothing_to_render() {
    let server = Server::stdio(json!({"tools": [view_tool("show", json!({"annotations": {}}))]}));
    server.configure(EMPTY_SHARD);
    server.run_here(&["check", "--host", "text"]).exits(2).says("nothing was rendered");
}

#[test]
fn a_shard_that_does_not_exist_is_refused() {
    for shard in ["0/4", "5/4", "1/0", "1", "a/b", "1/2/3"] {
        mcp_apps(&["check", "--shard", shard, "--", "no-such-program"]).exits(2).says("write it as 1/4");
    }
}

#[test]
fn an_acceptance_covers_only_its_own_code_and_tool() {
    let server = with_strays(&["a", "b"]);
    let accept =
        "[[accept]]\ncode = 'link-misplaced'\ntool = 'a'\nreason = 'Old'\n[[accept]]\ncode = 'no-views'\nreason = 'No'";
    server.configure(&format!("{EMPTY_SHARD}{accept}"));
    let outcome = server.run_here(&["check", "--json"]).exits(1).app();
    assert_eq!((&outcome["errors"], &outcome["shard"]), (&json!(1), &json!({"index": 2, "total": 2})));
    let [accepted] = &outcome["accepted"].as_array().unwrap()[..] else { panic!("{outcome}") };
    assert_eq!([&accepted["code"], &accepted["tool"], &accepted["reason"]], ["link-misplaced", "a", "Old"]);
    let unmatched = json!([{"code": "no-views", "tool": null, "reason": "No", "place": "mcp-apps.toml:10"}]);
    assert_eq!(outcome["unmatchedAcceptances"], unmatched);
    assert_eq!(outcome["hosts"][1], json!({"host": "text", "verdict": "fails", "causes": ["link-misplaced"]}));
}

#[test]
fn each_report_lists_what_was_accepted_and_what_matched_nothing_as_text() {
    let server = with_strays(&["a"]);
    let accept = r#"junit = 'junit.xml'
report = 'sheet'
[[accept]]
code = 'link-misplaced'
reason = "<i>Old</i> \u001b[2J\nhost"
[[accept]]
code = 'link-misplaced'
tool = '<u>'
reason = 'Gone'"#;
    server.configure(&format!("{EMPTY_SHARD}{accept}"));
    let text = server.run_here(&["check", "--deny-warnings"]).exits(0).stdout.clone();
    let unmatched = "mcp-apps.toml:11: the acceptance of link-misplaced for <u> matched nothing";
    for part in ["accepted error[link-misplaced]", "= reason: <i>Old</i>  host\n", unmatched, "0 warnings, 1 accepted"]
    {
        assert!(text.contains(part), "{part} is not in:\n{text}");
    }
    for file in ["junit.xml", "sheet/index.html"] {
        let report = fs::read_to_string(server.path(file)).unwrap();
        assert!(report.contains("&lt;i&gt;Old") && report.contains("&lt;u&gt; matched nothing"), "{report}");
        assert!(["<i>", "<u>", "<failure"].iter().all(|markup| !report.contains(markup)), "{report}");
    }
}
