//! `mcp-apps inspect`: the options, and what its page may ask for.

mod heartbeat;
mod supervisor;
mod views;

use crate::{
    raw::Raw,
    server::{self, Connection, Connector, DeploymentOptions, OnProgress, RequestError, ServerOptions},
    simulations::Folder,
    terminal,
    web::{self, Backend},
};
use anyhow::Result;
use futures::{Stream, StreamExt};
use mcp_host::findings::Finding;
use model_chat::{Model, ModelOptions};
use serde::Serialize;
use serde_json::Value;
use std::{process::ExitCode, sync::Arc, time::Duration};
use tokio::sync::{Notify, watch};

/// A burst of changes reaches the page as one.
const UPDATE_INTERVAL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Options {
    /// Listen on this loopback port [default: a free one]
    #[arg(long)]
    port: Option<u16>,
    /// Print the link without opening a browser
    #[arg(long)]
    no_open: bool,
    /// Look for changes this often while the page is open; 0 for never [default: 1, or 10 for a remote server]
    #[arg(long, value_name = "SECONDS", value_parser = server::seconds)]
    poll: Option<Duration>,
    #[command(flatten)]
    model: ModelOptions,
    #[command(flatten)]
    deployment: DeploymentOptions,
    #[command(flatten)]
    server: ServerOptions,
}

pub async fn run(options: Options) -> Result<ExitCode> {
    let Options { port, no_open, poll, model, deployment, server } = options;
    // A missing folder is a mistake on the command line. A broken file is shown in the page, to be mended there.
    Folder::read(server.simulations.as_deref())?;
    let model = model.load().await?;
    let status = Status {
        target: server.label(),
        is_stdio: server.url.is_none(),
        server_url: deployment.url(&server),
        model: model.as_ref().map(|model| model.name().to_owned()),
        ui_extension: !server.no_ui_extension,
        ..Status::default()
    };
    let inspector = Arc::new(Inspector {
        poll: poll.unwrap_or(Duration::from_secs(if server.is_remote() { 10 } else { 1 })),
        connector: Connector::new(server)?,
        model,
        status: watch::Sender::new(status),
        connection: watch::Sender::default(),
        app: watch::Sender::default(),
        views: views::Views::default(),
        restart: Notify::new(),
        abandon: Notify::new(),
    });
    let url = web::serve(port.unwrap_or(0), include_str!("../../page/inspect.html"), inspector.clone()).await?;
    terminal::offer_link("The inspector is at", &url, !no_open);
    match inspector.supervise().await {}
}

struct Inspector {
    connector: Connector,
    model: Option<Model>,
    poll: Duration,
    status: watch::Sender<Status>,
    connection: watch::Sender<Option<Arc<Connection>>>,
    app: watch::Sender<Option<Raw>>,
    views: views::Views,
    restart: Notify,
    /// Ends the requests that are open.
    abandon: Notify,
}

/// The page's `Status`.
#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    state: State,
    target: String,
    is_stdio: bool,
    server_url: Option<String>,
    model: Option<String>,
    ui_extension: bool,
    /// The last handshake's outcome.
    server: Value,
    findings: Vec<Finding>,
    /// Goes up when a view has to be read again.
    view_revision: u64,
}

#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(tag = "name", rename_all = "kebab-case")]
enum State {
    #[default]
    Connecting,
    SignIn {
        link: String,
    },
    Connected,
    /// It may be deep in a call, stopped at a breakpoint or dead.
    Silent,
    Lost {
        cause: String,
    },
}

impl Inspector {
    fn update(&self, change: impl FnOnce(&mut Status)) {
        self.status.send_if_modified(|status| {
            let before = status.clone();
            change(status);
            *status != before
        });
    }

    async fn chat(&self, request: Raw) -> Result<Raw> {
        let model = self.model.as_ref().ok_or_else(|| anyhow::anyhow!("mcp-apps was started without --model."))?;
        model.reply(serde_json::from_value(request.json().value().clone())?).await.map(Raw::of)
    }
}

impl Backend for Inspector {
    async fn answer(&self, method: &str, params: Raw, progress: OnProgress<'_>) -> Result<Raw, RequestError> {
        match method {
            "chat" => self.chat(params).await.map_err(|error| RequestError::local(error.to_string())),
            // The page can restart the server that the command line named, and choose nothing else about it.
            "reconnect" => {
                self.update(|status| status.ui_extension = params.get("uiExtension") != Some(Raw::of(false)));
                self.restart.notify_one();
                self.abandon.notify_waiters();
                Ok(Raw::empty_object())
            }
            _ => {
                let read = (method == "resources/read").then(|| params.get("uri")?.string()).flatten();
                let connection = self.connection.borrow().clone();
                let outcome = match connection {
                    // A request that is still open would keep the old process alive.
                    Some(connection) => tokio::select! {
                        outcome = connection.relay(method, params, progress) => outcome,
                        () = self.abandon.notified() => Err(RequestError::local("The server was restarted.")),
                    },
                    None => Err(RequestError::local("The server is not connected.")),
                };
                if let Some(uri) = read {
                    self.views.shown(uri, &outcome);
                }
                outcome
            }
        }
    }

    fn updates(&self) -> impl Stream<Item = Raw> + Send {
        futures::stream::select_all([
            changes("status", self.status.subscribe(), |status| Raw::of(status)).boxed(),
            changes("app", self.app.subscribe(), |app| app.clone().unwrap_or_else(|| Raw::of(()))).boxed(),
            changes("stderr", self.connector.stderr.subscribe(), |lines| Raw::of(lines)).boxed(),
        ])
    }
}

/// `{name: value}`, now and whenever the value changes.
fn changes<T: Send + Sync>(
    name: &str,
    mut value: watch::Receiver<T>,
    encode: fn(&T) -> Raw,
) -> impl Stream<Item = Raw> {
    value.mark_changed();
    futures::stream::unfold((value, Duration::ZERO), move |(mut value, pause)| async move {
        tokio::time::sleep(pause).await;
        value.changed().await.ok()?;
        let message = Raw::object([(name, encode(&value.borrow_and_update()))]);
        Some((message, (value, UPDATE_INTERVAL)))
    })
}
