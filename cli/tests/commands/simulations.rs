//! Reading a folder of simulation files.

use crate::support::{Server, replace_file, text_result};
use mcp_apps::simulations::Folder;
use serde_json::json;

const PLAIN: &[u8] = br#"{"tool": "sales"}"#;

fn folder(files: &[(&str, &[u8])]) -> Folder {
    let directory = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| replace_file(&directory.path().join(name), bytes));
    Folder::read(Some(directory.path())).unwrap()
}

fn names(folder: &Folder) -> Vec<&str> {
    folder.fixtures.iter().map(|fixture| fixture.name.as_str()).collect()
}

#[test]
fn the_encoding_the_line_ends_and_comments_change_nothing() {
    let text = "\u{feff}{\r\n\"tool\": \"sales\",\r\n\"toolInput\": {\"q\": \"é // 😀\"}\r\n}\r\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let commented = text.replace("\r\n}", ", /* the\nend */ }").replace(",\r\n", ", // which\n");
    let read = folder(&[
        ("a.JSON", text.as_bytes()),
        ("b.json", &utf16(u16::to_le_bytes)),
        ("c.json", &utf16(u16::to_be_bytes)),
        ("d.jsonc", commented.as_bytes()),
    ]);
    assert_eq!(names(&read), ["a", "b", "c", "d"]);
    for fixture in read.fixtures {
        assert_eq!((fixture.tool.as_str(), fixture.fields.text()), ("sales", r#"{"toolInput":{"q": "é // 😀"}}"#));
    }
}

#[test]
fn a_broken_file_is_named_with_its_line_and_the_rest_are_read() {
    let read = folder(&[
        ("a.json", b"{\n\"tool\": \"sales\",\n}"),
        ("b.json", b"{\"tool\": \"sales\",\n\"toolInput\": \"text\"}"),
        ("c.json", PLAIN),
        ("d.json", br#"{"toolResult": {}}"#),
        ("e.json", b"{\"tool\": \"caf\xe9\"}"),
        ("f.json", br#"{"tool": "a", "tool": "b"}"#),
        ("g.jsonc", b"/* one\ntwo */ {\n\"tool\" 1}"),
        ("h.json", b"[]"),
    ]);
    let expected = [
        "a.json:3:1: not JSON: key must be a string, near `}`",
        "b.json:2:14: \"toolInput\" must be an object",
        "d.json: \"tool\" is missing",
        "e.json:1:14: not UTF-8",
        "f.json:1:23: \"tool\" is given twice",
        "g.jsonc:3:8: not JSON: expected `:`",
        "h.json: a file holds one simulation",
    ];
    assert_eq!((read.broken.len(), names(&read)), (expected.len(), vec!["c"]));
    for ((_, cause), expected) in read.broken.iter().zip(expected) {
        assert!(cause.contains(expected), "{cause}");
    }
}

#[test]
fn sub_folders_are_read_and_a_repeated_name_gives_way_to_the_files() {
    let saved = br#"{"tool": "sales", "name": "Q3"}"#;
    let read = folder(&[("a.json", saved), ("b.json", saved), ("b.jsonc", PLAIN), ("emea/deep/b.json", PLAIN)]);
    assert_eq!(names(&read), ["Q3", "b", "b.jsonc", "emea/deep/b"]);
}

#[test]
fn no_file_that_a_person_put_there_is_left_out_without_a_word() {
    let files = ["._a.json", ".gitkeep", ".hidden.json", ".old/a.json", "a.json5", "node_modules/a.json", "sub/a.yaml"];
    let read = folder(&[&files.map(|name| (name, PLAIN))[..], &[("b.json", b"{}")]].concat());
    let codes: Vec<_> = read.findings.iter().map(|finding| finding.kind.code).collect();
    assert_eq!(codes, ["not-a-simulation", "files-skipped"]);
    assert!(read.findings[1].message.ends_with(": .hidden.json, .old/, a.json5, node_modules/, sub/a.yaml."));
    assert!(read.broken.is_empty() && read.fixtures.is_empty());
}

#[test]
fn an_empty_folder_is_a_project_with_no_simulations_yet() {
    let server = Server::stdio(json!({}));
    assert_eq!(server.snapshot(&[&server.simulations(&[])]).exits(0).findings(), [""; 0]);
    assert_eq!(server.called(), ["show"]);
}

#[test]
fn a_misspelt_key_or_tool_is_named() {
    let server = Server::stdio(json!({}));
    let keys =
        json!({"tool": "show", "toolResults": {}, "toolResult": text_result("Hi"), "$schema": "a", "_note": "b"});
    let run = server.snapshot(&[&server.simulations(&[("keys.json", keys), ("typo.json", json!({"tool": "shwo"}))])]);
    run.exits(1).says("toolResults").says("typo.json simulates \"shwo\"").says("Its tools are show");
    assert_eq!(run.findings().len(), 2, "{}", run.stderr);
}

#[test]
fn a_broken_file_stops_check_and_snapshot_before_the_server_starts() {
    let server = Server::stdio(json!({}));
    let folder = server.simulations(&[("sub/broken.json", "{\n  \"tool\": \"show\"\n  \"toolInput\": {}\n}".into())]);
    for command in [&["snapshot"][..], &["check", "--browser", "no-such-browser"]] {
        server.run(&[command, &[&folder]].concat()).exits(2).says("broken.json:3:3: not JSON: expected `,` or `}`");
    }
    assert!(server.received("started").is_empty());
}
