//! `inspect`, as its page's socket sees it.

use crate::{
    arguments::{AWKWARD, arguments_received},
    support::{Server, Transport, answer, command, eventually, merged, text_result, view_tool},
};
use mcp_apps::raw::Raw;
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader},
    net::TcpStream,
    process::{Child, Stdio},
    time::Duration,
};
use tokio_tungstenite::tungstenite::{self, HandshakeError, Message, WebSocket, client::IntoClientRequest};

struct Inspector {
    child: Child,
    address: String,
    token: String,
}

impl Inspector {
    fn start(server: &Server, options: &[&str]) -> Inspector {
        let mut inspect = command();
        inspect.args(["inspect", "--no-open", "--single-connection"]).args(options).args(server.target());
        let mut child = inspect.stderr(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        let (address, token) =
            line.split_once("http://").and_then(|(_, link)| link.split_once("/#token=")).expect(&line);
        Inspector { child, address: address.into(), token: token.into() }
    }

    /// The socket, or the status with which it was refused.
    fn upgrade(&self, token: &str, headers: &[(&'static str, &str)]) -> Result<WebSocket<TcpStream>, u16> {
        let mut request = format!("ws://{}/socket?token={token}", self.address).into_client_request().unwrap();
        headers.iter().for_each(|(name, value)| drop(request.headers_mut().insert(*name, value.parse().unwrap())));
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        match tungstenite::client(request, stream) {
            Ok((socket, _)) => Ok(socket),
            Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => Err(response.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }

    /// A page that has been told that the server is connected, and what it offers.
    fn page(&self) -> Page {
        let mut page = Page { socket: self.upgrade(&self.token, &[]).unwrap(), known: json!({}) };
        page.until(|known| known["status"]["state"]["name"] == "connected" && known["app"].is_object());
        page
    }
}

impl Drop for Inspector {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

struct Page {
    socket: WebSocket<TcpStream>,
    /// The latest of each update.
    known: Value,
}

impl Page {
    fn receive(&mut self) -> Raw {
        let message = self.socket.read().unwrap_or_else(|error| panic!("{error}: {:#}", self.known));
        let message = Raw::parse(message.to_text().unwrap()).unwrap();
        self.known = merged(self.known.take(), message.json().value().clone());
        message
    }

    fn until(&mut self, holds: impl Fn(&Value) -> bool) {
        while !holds(&self.known) {
            self.receive();
        }
    }

    fn until_state(&mut self, name: &str) {
        self.until(|known| known["status"]["state"]["name"] == name);
    }

    fn until_findings(&mut self, codes: &[&str]) {
        self.until(|known| known["status"]["findings"].as_array().unwrap().iter().map(|it| &it["code"]).eq(codes));
    }

    fn request(&mut self, method: &str, params: impl std::fmt::Display) -> Raw {
        self.socket.send(Message::text(format!(r#"{{"id":1,"method":"{method}","params":{params}}}"#))).unwrap();
        std::iter::repeat_with(|| self.receive()).find(|message| message.get("id").is_some()).unwrap()
    }
}

#[test]
fn the_socket_needs_the_token_a_loopback_host_and_its_own_origin() {
    let server = Server::stdio(json!({}));
    let inspector = Inspector::start(&server, &[]);
    let (host, port) = inspector.address.split_once(':').unwrap();
    assert_eq!(host, "127.0.0.1");
    let refusal = |header, value: &str| inspector.upgrade(&inspector.token, &[(header, value)]).err();
    assert_eq!(refusal("origin", &format!("http://{}", inspector.address)), None);
    assert_eq!(inspector.upgrade("", &[]).err(), Some(401));
    assert_eq!(inspector.upgrade(&"0".repeat(32), &[]).err(), Some(401));
    assert_eq!(refusal("origin", "null"), Some(403));
    assert_eq!(refusal("host", &format!("rebound.example:{port}")), Some(403));
    assert_eq!(refusal("host", &format!("view.sandbox.localhost:{port}")), Some(404));
}

#[test]
fn the_page_cannot_choose_a_command_or_a_method_of_its_own() {
    let server = Server::stdio(json!({}));
    let inspector = Inspector::start(&server, &[]);
    let mut page = inspector.page();
    assert_eq!(page.request("logging/setLevel", json!({"level": "debug"})).json().value()["error"]["code"], -32601);

    let marker = server.path("marker");
    page.request("reconnect", json!({"command": ["touch", marker], "env": [["GREETING", "chosen"]]}));
    eventually(|| server.received("started").len() == 2);
    assert!(server.received("started").iter().all(|started| started["greeting"].is_null()) && !marker.exists());
}

#[test]
fn arguments_results_and_errors_cross_the_socket_unchanged() {
    let result = format!(r#"{{"content":[],"isError":null,"structuredContent":{AWKWARD}}}"#);
    let error = format!(r#"{{"code":-32002,"message":"No","data":{AWKWARD}}}"#);
    let refusal = format!(r#"{{"jsonrpc":"2.0","id":$ID,"error":{error}}}"#);
    let server = Server::stdio(json!({"raw": {"tools/call": [answer(&result)], "resources/read": [refusal]}}));
    let inspector = Inspector::start(&server, &[]);
    let mut page = inspector.page();
    let reply = page.request("tools/call", format!(r#"{{"name":"show","arguments":{AWKWARD}}}"#));
    assert_eq!(reply.get("result").unwrap().text(), result);
    assert_eq!(arguments_received(&server), [AWKWARD]);
    assert_eq!(page.request("resources/read", json!({"uri": "a://a"})).get("error").unwrap().text(), error);
}

#[test]
fn a_fault_in_an_answer_is_shown_until_it_is_mended() {
    let server = Server::stdio(json!({"tools": [view_tool("show", json!({"description": null}))]}));
    let inspector = Inspector::start(&server, &["--poll", "0.1"]);
    let mut page = inspector.page();
    page.until_findings(&["answer-invalid"]);
    server.rewrite(json!({}));
    page.until_findings(&[]);
}

#[test]
fn editing_a_file_changes_only_the_app_and_a_broken_one_keeps_its_last_good_simulation() {
    let server = Server::stdio(json!({}));
    let write = |contents: Value| server.simulations(&[("q.json", contents)]);
    let inspector = Inspector::start(&server, &["--poll", "0.1", &server.simulations(&[])]);
    let mut page = inspector.page();
    let first = page.known.clone();
    let shown = |known: &Value| known["app"]["tools"][0]["simulations"][0]["toolResult"].clone();

    write(json!({"tool": "show", "toolResult": text_result("One")}));
    page.until(|known| shown(known) == text_result("One"));
    write("{".into());
    page.until_findings(&["simulation-broken"]);
    assert_eq!(shown(&inspector.page().known), text_result("One"));
    write(json!({"tool": "show", "toolResult": text_result("Two")}));
    page.until(|known| shown(known) == text_result("Two"));
    page.until_findings(&[]);

    assert!(first["app"]["id"].is_string());
    assert_eq!((&page.known["app"]["id"], &page.known["status"]), (&first["app"]["id"], &first["status"]));
    assert_eq!(server.received("started").len(), 1);
}

#[test]
fn server_url_is_the_elements_and_does_not_make_a_command_a_url() {
    let server = Server::stdio(json!({}));
    let status = Inspector::start(&server, &["--server-url", "https://example.com/mcp"]).page().known["status"].take();
    assert_eq!((&status["serverUrl"], &status["isStdio"]), (&json!("https://example.com/mcp"), &json!(true)));
}

#[test]
fn a_server_at_a_url_that_dies_is_lost_even_with_polling_off() {
    let mut server = Server::over(Transport::Json, json!({}));
    let inspector = Inspector::start(&server, &["--poll", "0"]);
    let mut page = inspector.page();
    server.stop_listening();
    page.until_state("lost");
}

#[cfg(unix)]
mod signals {
    use super::*;

    fn send(signal: i32, pid: i64) -> bool {
        // SAFETY: kill takes no pointer, and the process is one that this test started.
        unsafe { libc::kill(pid.try_into().unwrap(), signal) == 0 }
    }

    /// A container may have no init to reap the dead, so a zombie counts as ended.
    fn is_running(pid: &i64) -> bool {
        send(0, *pid) && !std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "))
    }

    fn pids(server: &Server) -> Vec<i64> {
        server.received("started").iter().map(|started| started["pid"].as_i64().unwrap()).collect()
    }

    #[test]
    fn a_frozen_server_is_not_called_connected_and_is_waited_for() {
        let server = Server::stdio(json!({}));
        let inspector = Inspector::start(&server, &[]);
        let mut page = inspector.page();
        send(libc::SIGSTOP, pids(&server)[0]);
        page.until_state("silent");
        send(libc::SIGCONT, pids(&server)[0]);
        page.until_state("connected");
        assert_eq!(pids(&server).len(), 1);
    }

    #[test]
    fn a_server_that_is_killed_is_lost_although_its_child_lives_on() {
        let server = Server::stdio(json!({"stubborn": true}));
        let inspector = Inspector::start(&server, &["--poll", "0"]);
        let mut page = inspector.page();
        server.rewrite(json!({}));
        send(libc::SIGKILL, pids(&server)[0]);
        page.until_state("lost");
        page.until_state("connected");
        eventually(|| !is_running(&pids(&server)[1]));
    }

    #[test]
    fn sigint_and_sigterm_end_a_stubborn_server_and_its_own_child() {
        for signal in [libc::SIGINT, libc::SIGTERM] {
            let server = Server::stdio(json!({"stubborn": true}));
            let mut inspector = Inspector::start(&server, &[]);
            inspector.page();
            assert_eq!(pids(&server).iter().map(is_running).collect::<Vec<_>>(), [true, true]);
            send(signal, inspector.child.id().into());
            inspector.child.wait().unwrap();
            eventually(|| !pids(&server).iter().any(is_running));
        }
    }
}
