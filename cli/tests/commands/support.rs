//! Scripted servers, and runs of `mcp-apps` against them.

use mcp_apps::raw::Raw;
use serde_json::{Value, json};
use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};
use tempfile::TempDir;

pub const VIEW: &str = "ui://test/view.html";

pub fn tool(name: &str, fields: Value) -> Value {
    let usual = json!({"name": name, "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": true}});
    merged(usual, fields)
}

pub fn view_tool(name: &str, fields: Value) -> Value {
    merged(tool(name, json!({"_meta": {"ui": {"resourceUri": VIEW}}})), fields)
}

pub fn writes() -> Value {
    json!({"annotations": {"readOnlyHint": false}})
}

pub fn text_result(text: &str) -> Value {
    json!({"content": [{"type": "text", "text": text}]})
}

/// A line for a script's `raw`.
pub fn answer(result: impl std::fmt::Display) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":$ID,"result":{result}}}"#)
}

pub fn merged(mut base: Value, fields: Value) -> Value {
    base.as_object_mut().unwrap().extend(fields.as_object().cloned().unwrap_or_default());
    base
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transport {
    Stdio,
    Json,
    Sse,
}

pub const TRANSPORTS: [Transport; 3] = [Transport::Stdio, Transport::Json, Transport::Sse];

pub struct Server {
    pub folder: TempDir,
    listener: Option<(Child, String)>,
}

impl Server {
    pub fn stdio(script: Value) -> Server {
        Server::over(Transport::Stdio, script)
    }

    pub fn over(transport: Transport, script: Value) -> Server {
        let mut server = Server { folder: tempfile::tempdir().unwrap(), listener: None };
        server.rewrite(merged(json!({"sse": transport == Transport::Sse}), script));
        if transport != Transport::Stdio {
            let mut node = Command::new("node");
            node.arg(program("listen.js")).arg(server.folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
            let mut child = node.spawn().unwrap();
            let origin = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
            server.listener = Some((child, origin));
        }
        server
    }

    pub fn rewrite(&self, script: Value) {
        let usual = json!({"tools": [view_tool("show", json!({}))], "views": {VIEW: "<h1>Ready</h1>"}});
        replace_file(&self.path("script.json"), merged(usual, script).to_string());
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn origin(&self) -> &str {
        &self.listener.as_ref().unwrap().1
    }

    /// What names the server, at the end of a command line.
    pub fn target(&self) -> Vec<String> {
        let text = |path: &Path| path.to_str().unwrap().to_owned();
        match &self.listener {
            Some((_, origin)) => vec![format!("{origin}/mcp")],
            None => vec!["--".into(), "node".into(), text(&program("stdio.js")), text(self.folder.path())],
        }
    }

    /// Writes files, and returns the option that names their folder.
    pub fn simulations(&self, files: &[(&str, Value)]) -> String {
        fs::create_dir_all(self.path("simulations")).unwrap();
        for (name, contents) in files {
            let text = contents.as_str().map_or_else(|| contents.to_string(), str::to_owned);
            replace_file(&self.path("simulations").join(name), text);
        }
        format!("--simulations={}", self.path("simulations").display())
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        let target = self.target();
        mcp_apps(&[arguments, &target.iter().map(String::as_str).collect::<Vec<_>>()].concat())
    }

    /// The line that names the server in a config file.
    pub fn key(&self) -> String {
        match &self.target()[..] {
            [url] => format!("url = {}\n", json!(url)),
            words => format!("command = {}\n", json!(words[1..])),
        }
    }

    pub fn configure(&self, options: &str) {
        replace_file(&self.path("mcp-apps.toml"), self.key() + options);
    }

    /// Runs in the server's folder, with no server added to the command line.
    pub fn run_here(&self, arguments: &[&str]) -> Run {
        mcp_apps_in(self.folder.path(), arguments)
    }

    pub fn snapshot(&self, options: &[&str]) -> Run {
        self.run(&[&["snapshot"], options].concat())
    }

    /// The messages with that method, as they arrived.
    pub fn received_raw(&self, method: &str) -> Vec<Raw> {
        let log = fs::read_to_string(self.path("log.jsonl")).unwrap_or_default();
        let messages = log.lines().filter_map(|line| Raw::parse(line).ok());
        messages.filter(|message| message.get("method") == Some(Raw::of(method))).collect()
    }

    pub fn received(&self, method: &str) -> Vec<Value> {
        self.received_raw(method).iter().map(|message| message.json().value().clone()).collect()
    }

    pub fn called(&self) -> Vec<Value> {
        self.received("tools/call").iter().map(|call| call["params"]["name"].clone()).collect()
    }

    pub fn stop_listening(&mut self) {
        if let Some((child, _)) = &mut self.listener {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop_listening();
    }
}

fn program(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cli/servers").join(name)
}

pub fn replace_file(file: &Path, contents: impl AsRef<[u8]>) {
    let (folder, draft) = (file.parent().unwrap(), file.with_file_name(".draft"));
    fs::create_dir_all(folder).unwrap();
    fs::write(&draft, contents).unwrap();
    fs::rename(draft, file).unwrap();
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Run {
        assert_eq!(self.code, code, "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Run {
        assert!(self.stderr.contains(text), "{text:?} is not in:\n{}", self.stderr);
        self
    }

    /// Each finding on stderr, as `severity[code]`.
    pub fn findings(&self) -> Vec<&str> {
        let starts = self.stderr.lines().filter_map(|line| line.split_once(": ")).map(|(start, _)| start);
        starts.filter(|start| start.ends_with(']') && !start.contains(' ')).collect()
    }

    pub fn app(&self) -> Value {
        Raw::parse(&self.stdout).unwrap().json().value().clone()
    }

    pub fn tool_names(&self) -> Vec<Value> {
        self.app()["tools"].as_array().unwrap().iter().map(|entry| entry["tool"]["name"].clone()).collect()
    }
}

pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mcp-apps"));
    command.stdin(Stdio::null()).env("NO_COLOR", "1").env_remove("ANTHROPIC_API_KEY");
    command
}

pub fn mcp_apps(arguments: &[&str]) -> Run {
    mcp_apps_in(Path::new("."), arguments)
}

pub fn mcp_apps_in(folder: &Path, arguments: &[&str]) -> Run {
    let output = command().current_dir(folder).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
}

#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(30), "it never came to hold");
        std::thread::sleep(Duration::from_millis(20));
    }
}
