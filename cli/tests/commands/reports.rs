//! A check that could not run leaves no earlier verdict in place.

use crate::support::{mcp_apps, replace_file};
use std::fs;

const PASSED_SHEET: &str = r#"<meta http-equiv="Content-Security-Policy" content="script-src 'none'">
<b class="ok">Passed</b><img src="1-claude-light.png">"#;

#[test]
fn exiting_with_2_replaces_the_reports_of_an_earlier_run() {
    for (fault, cause) in [(["--", "no-such-<program>"], "no-such-&lt;program&gt;"), (["--host", "claud"], "claud")] {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        replace_file(&path("junit.xml"), r#"<testsuites><testcase name="claude light"/></testsuites>"#);
        replace_file(&path("index.html"), PASSED_SHEET);
        ["1-claude-light.png", "mine.png"].iter().for_each(|name| replace_file(&path(name), ""));

        let junit = format!("--junit={}", path("junit.xml").display());
        mcp_apps(&[&["check", &junit, "--report", folder.path().to_str().unwrap()], &fault[..]].concat()).exits(2);
        let [junit, sheet] = ["junit.xml", "index.html"].map(|name| fs::read_to_string(path(name)).unwrap());
        assert!(junit.contains("errors=\"1\"") && junit.contains(cause) && !junit.contains("claude light"), "{junit}");
        assert!(sheet.contains("Could not run") && sheet.contains(cause) && !sheet.contains("Passed"), "{sheet}");
        assert!(!path("1-claude-light.png").exists() && path("mine.png").exists());
    }
}

#[test]
fn a_mistyped_command_line_overwrites_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("server.js");
    replace_file(&file, "mine");
    mcp_apps(&["check", "--junit", file.to_str().unwrap()]).exits(2);
    assert_eq!(fs::read_to_string(file).unwrap(), "mine");
}
