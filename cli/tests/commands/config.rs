//! `mcp-apps.toml`: what it gives each command, what overrules it, and what is wrong with it.

use crate::support::{Server, Transport, mcp_apps_in, replace_file, view_tool, writes};
use serde_json::json;
use std::fs;

const FILE: &str = "mcp-apps.toml";

fn erasing(transport: Transport) -> Server {
    Server::over(transport, json!({"tools": [view_tool("erase", writes())]}))
}

#[test]
fn the_file_alone_is_enough_in_any_encoding() {
    let server = erasing(Transport::Stdio);
    // `host` and `port` are for other commands.
    let options =
        "call = ['''erase={\n\"é\":1}''']\nprotocol = 2025-06-18\ntimeout = 30.5\nhost = 'claude'\nport = 1\n";
    let text = format!("{}{options}", server.key());
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let apps = [text.into(), windows.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)].map(|bytes| {
        replace_file(&server.path(FILE), bytes);
        server.run_here(&["snapshot"]).exits(0).says("Reading mcp-apps.toml\n").app()
    });
    assert_eq!(apps[0]["tools"][0]["simulations"][0]["toolInput"], json!({"é": 1}));
    assert!(apps.iter().all(|app| *app == apps[0]));
    assert_eq!(server.received("initialize")[0]["params"]["protocolVersion"], "2025-06-18");
}

#[test]
fn the_command_line_wins_for_a_value_a_list_and_a_flag() {
    let server = erasing(Transport::Stdio);
    server.configure("output = 'file.json'\ncall = ['erase={\"from\":\"file\"}']\nno-ui-extension = true");
    server.run_here(&["snapshot", "-o", "typed.json", "--call", "erase={}", "--no-ui-extension=false"]).exits(0);
    assert!(server.path("typed.json").exists() && !server.path("file.json").exists());
    server.run_here(&["snapshot"]).exits(0);
    assert!(server.path("file.json").exists());

    let arguments = server.received("tools/call").into_iter().map(|call| call["params"]["arguments"].clone());
    assert_eq!(Vec::from_iter(arguments), [json!({}), json!({"from": "file"})]);
    let advertised = server.received("initialize").into_iter().map(|it| it.to_string().contains("protocol/ui"));
    assert_eq!(Vec::from_iter(advertised), [true, false]);
}

#[test]
fn paths_are_relative_to_the_file() {
    let (server, elsewhere) = (Server::stdio(json!({})), tempfile::tempdir().unwrap());
    server.simulations(&[("q3.json", json!({"tool": "show"}))]);
    let command = json!(["node", server.target()[2], "."]);
    let text = format!("command = {command}\nsimulations = 'simulations'\noutput = 'app.json'\nbrowser = 'bin/chrome'");
    replace_file(&server.path("other.toml"), text);
    replace_file(&elsewhere.path().join(FILE), "not read");

    let config = format!("--config={}", server.path("other.toml").display());
    mcp_apps_in(elsewhere.path(), &["snapshot", &config]).exits(0).says("other.toml");
    assert!(fs::read_to_string(server.path("app.json")).unwrap().contains("q3"));
    let run = mcp_apps_in(elsewhere.path(), &["check", &config]);
    run.exits(2).says(&format!("there is no browser at {}", server.path("bin/chrome").display()));
}

#[test]
fn what_is_meant_for_one_server_reaches_no_other() {
    let (own, other) = (erasing(Transport::Json), erasing(Transport::Json));
    let bound = "header = 'X-Key: secret'\ncall = 'erase'\noauth-client-id = 'me'\noutput = 'app.json'";
    own.configure(bound);
    own.run_here(&["snapshot", &other.target()[0]]).exits(0).says("left out: url, header, call, oauth-client-id\n");
    assert!(own.path("app.json").exists());

    // A file that names no server cannot say which one they are for.
    replace_file(&own.path("serverless.toml"), bound);
    own.run_here(&["snapshot", "--config=serverless.toml", &other.target()[0]]).exits(0).says("left out: header, call");
    assert!(other.called().is_empty() && own.called().is_empty());

    own.run_here(&["snapshot", &own.target()[0]]).exits(0);
    assert_eq!(own.called(), ["erase"]);
}

#[test]
fn the_same_command_in_another_folder_is_another_server() {
    let (own, other) = (erasing(Transport::Stdio), erasing(Transport::Stdio));
    let program = &own.target()[2];
    replace_file(&own.path(FILE), format!("command = {}\ncall = 'erase'\nenv = 'A=1'", json!(["node", program, "."])));
    let arguments = ["snapshot", &format!("--config={}", own.path(FILE).display()), "--", "node", program, "."];
    other.run_here(&arguments).exits(0).says("left out: command, call, env\n");
    assert!(other.called().is_empty() && own.called().is_empty());
    own.run_here(&arguments).exits(0);
    assert_eq!(own.called(), ["erase"]);
}

#[test]
fn inspect_takes_its_own_options_and_the_server() {
    let folder = tempfile::tempdir().unwrap();
    replace_file(&folder.path().join(FILE), "command = ['no-such-program']\nno-open = true\ncall = 'a'\njobs = 1");
    mcp_apps_in(folder.path(), &["inspect"]).exits(2).says("cannot run \"no-such-program\"");
    replace_file(&folder.path().join(FILE), "command = ['node']\nno-open = true\nmodel = 'claude-x'");
    mcp_apps_in(folder.path(), &["inspect"]).exits(2).says("ANTHROPIC_API_KEY");
}

#[test]
fn each_fault_is_named_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let faults: &[(&[u8], &str)] = &[
        (b"\ndeny_warnings = true", r#"2: unknown key "deny_warnings". Did you mean "deny-warnings"?"#),
        (b"[server]\nurl = 'a'", r#"1: unknown key "server". The keys are"#),
        (b"config = 'other.toml'", r#"1: unknown key "config""#),
        (b"json = true\nhost = claude", "2: not TOML"),
        (b"jobs = 1\njobs = 2", "2: not TOML: duplicate key"),
        (b"\n# caf\xe9", "2: not UTF-8"),
        (b"j\0o\0b\0s\0", "1: not UTF-8"),
        (b"json = 'yes'", "1: json: write true or false"),
        (b"jobs = [1]", "1: jobs: write one value"),
        (b"host = ['claud']", "1: host: invalid value 'claud'"),
        (b"host = []", "1: host: the list is empty"),
        (b"shard = '5/4'", "1: shard: write it as 1/4"),
        (b"port = 70000", "1: port: 70000 is not in"),
        (b"env = { A = 'secret' }", r#"1: env: write a list of strings, as in ["NAME=VALUE"]"#),
        (b"header = 'Bearer secret'", r#"1: header: write it as "Name: value""#),
        (b"command = 'node server.js'", "1: command: write a list of words"),
        (b"url = '--json'", "1: url: it cannot start with"),
        (b"command = ['a']\nurl = 'http://localhost/'", "2: url: the argument '[URL]' cannot be used with"),
        (b"command = ['a']\nheader = 'A: secret'", "2: header: the argument '--header"),
        (b"[accept]\ncode = 'no-views'", "1: write each acceptance as an [[accept]] table"),
        (b"\n[[accept]]\ncode = 'no-views'", r#"2: this [[accept]] needs a "reason""#),
        (b"[[accept]]\nreason = 'a'", r#"1: this [[accept]] needs a "code""#),
        (b"[[accept]]\ncode = 'no-views'\nreason = ' '", r#"3: "reason" must be a string that is not empty"#),
        (b"[[accept]]\ncode = 'no-view'", r#"2: unknown code "no-view". Did you mean "no-views"?"#),
        (b"[[accept]]\ntools = 'a'", r#"2: unknown key "tools". Did you mean "tool"?"#),
        (b"[[accept]]\ntimeout = 1", r#"2: unknown key "timeout". An [[accept]] has"#),
    ];
    for (text, cause) in faults {
        replace_file(&folder.path().join(FILE), text);
        let run = mcp_apps_in(folder.path(), &["check"]);
        assert!(!run.exits(2).says(&format!("error: mcp-apps.toml:{cause}")).stderr.contains("secret"));
    }
    assert!(mcp_apps_in(folder.path(), &["check", "--help"]).exits(0).stdout.contains("--config <FILE>"));
    mcp_apps_in(folder.path(), &["check", "--config", "gone.toml"]).exits(2).says("cannot read gone.toml");
}

#[test]
fn a_fault_in_the_file_or_the_command_line_replaces_the_report_that_the_file_names() {
    let folder = tempfile::tempdir().unwrap();
    for (line, typed, cause) in [("hots = 1", "--json", "hots"), ("a = ", "--json", "not TOML"), ("", "--jsno", "jsno")]
    {
        replace_file(&folder.path().join(FILE), format!("{line}\njunit = 'junit.xml'"));
        replace_file(&folder.path().join("junit.xml"), "<testsuites/>");
        mcp_apps_in(folder.path(), &["check", typed]).exits(2);
        assert!(fs::read_to_string(folder.path().join("junit.xml")).unwrap().contains(cause), "{cause}");
    }
}
