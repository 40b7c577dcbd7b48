//! The MCP server under test: how it is named on the command line, reached, and asked what it offers.

pub mod conformance;
mod connection;
mod connector;
pub mod extension;
mod listing;
mod oauth;
mod wire;

pub use connection::{Connection, OnProgress, RequestError};
pub use connector::Connector;
pub use listing::Listing;
pub use oauth::Prompt;

use anyhow::{Context, Result, bail, ensure};
use reqwest::header::{HeaderName, HeaderValue};
use rmcp::model::ProtocolVersion;
use std::{ffi::OsString, path::PathBuf, time::Duration};

/// The group of options that a config file gives only to the server that it names.
pub const FOR_ONE_SERVER: &str = "for-one-server";

#[derive(clap::Args, Clone)]
#[command(group = clap::ArgGroup::new(FOR_ONE_SERVER).multiple(true))]
#[command(group = clap::ArgGroup::new("target").required(true), next_help_heading = "Server")]
pub struct ServerOptions {
    /// The server's Streamable HTTP endpoint
    #[arg(group = "target", value_parser = web_address)]
    pub url: Option<String>,
    /// The command that starts a stdio server
    #[arg(group = "target", last = true)]
    command: Vec<OsString>,
    /// Send this header to the URL
    #[arg(short = 'H', long = "header", value_name = "NAME: VALUE", value_parser = header, conflicts_with = "command")]
    #[arg(group = FOR_ONE_SERVER)]
    headers: Vec<(HeaderName, HeaderValue)>,
    /// Set this variable for the command
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable, conflicts_with = "url")]
    #[arg(group = FOR_ONE_SERVER)]
    env: Vec<(String, String)>,
    /// Start the command in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "url")]
    #[arg(group = FOR_ONE_SERVER)]
    cwd: Option<PathBuf>,
    /// Read the simulation files in this folder
    #[arg(long, value_name = "DIR")]
    pub simulations: Option<PathBuf>,
    /// Speak this MCP revision [default: the newest that the server knows]
    #[arg(long, value_name = "DATE", value_parser = revision)]
    protocol: Option<ProtocolVersion>,
    /// Connect as a host with no UI support does, without advertising the extension
    #[arg(long)]
    pub no_ui_extension: bool,
    /// Do not connect a second time to see what the extension changes
    #[arg(long)]
    pub single_connection: bool,
    /// Sign in as this registered OAuth client, whose secret, if it has one, is in MCP_APPS_CLIENT_SECRET
    #[arg(long, value_name = "ID", conflicts_with = "command")]
    #[arg(group = FOR_ONE_SERVER)]
    oauth_client_id: Option<String>,
    /// Take the OAuth redirect at http://127.0.0.1:PORT/callback [default: a free port]
    #[arg(long, value_name = "PORT", conflicts_with = "command")]
    #[arg(group = FOR_ONE_SERVER)]
    oauth_port: Option<u16>,
    /// How long to wait for a connection, an answer or one step of a render. Calls made in the inspector have no limit
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    pub timeout: Duration,
}

#[derive(clap::Args, Clone)]
pub struct DeploymentOptions {
    /// The URL that hosts will connect to, from which Claude derives ui.domain [default: the server's URL]
    #[arg(long, value_name = "URL", value_parser = web_address, help_heading = "Server")]
    #[arg(group = FOR_ONE_SERVER)]
    server_url: Option<String>,
}

impl DeploymentOptions {
    /// The element's `server-url`.
    pub fn url(&self, server: &ServerOptions) -> Option<String> {
        self.server_url.clone().or_else(|| server.url.clone())
    }
}

impl ServerOptions {
    /// Names the server without the parts that may hold a secret: a URL's user and query, a command's arguments.
    pub fn label(&self) -> String {
        match self.parsed_url() {
            Some(url) => format!("{}{}", url.origin().ascii_serialization(), url.path()),
            None => self.command.first().map(|program| program.to_string_lossy().into_owned()).unwrap_or_default(),
        }
    }

    pub fn is_remote(&self) -> bool {
        self.parsed_url().is_some_and(|url| !matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")))
    }

    /// The URL stays text elsewhere, because Claude's `ui.domain` is a hash of its exact spelling.
    fn parsed_url(&self) -> Option<reqwest::Url> {
        self.url.as_ref()?.parse().ok()
    }
}

fn web_address(text: &str) -> Result<String> {
    match text.trim().parse::<reqwest::Url>() {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(text.trim().to_owned()),
        _ => bail!("a URL starts with http:// or https://, and a command goes after \"--\""),
    }
}

fn header(text: &str) -> Result<(HeaderName, HeaderValue)> {
    let (name, value) = text.split_once(':').context("write it as \"Name: value\"")?;
    let mut value: HeaderValue = value.trim().parse()?;
    value.set_sensitive(true);
    let name: HeaderName = name.trim().parse()?;
    ensure!(!["accept", "last-event-id", "mcp-session-id"].contains(&name.as_str()), "MCP sets this header itself");
    Ok((name, value))
}

fn variable(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once('=').filter(|(name, _)| !name.is_empty()).context("write it as NAME=value")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

fn revision(text: &str) -> Result<ProtocolVersion> {
    let known = ProtocolVersion::KNOWN_VERSIONS;
    known.iter().find(|version| version.as_str() == text).cloned().with_context(|| {
        format!("the revisions are {}", known.iter().map(ProtocolVersion::as_str).collect::<Vec<_>>().join(", "))
    })
}

pub fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}
