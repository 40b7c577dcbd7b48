//! Opening a connection: the transport, the protocol revision, and signing in when the server asks.

use super::{
    Connection, ServerOptions,
    connection::{Handler, Service, root_cause},
    oauth::{self, Prompt},
    wire::{HttpClient, StdioTransport, Wire},
};
use crate::process::{Child, Log};
use anyhow::{Context, Result, anyhow, bail};
use mcp_host::limits;
use reqwest::header::AUTHORIZATION;
use rmcp::{
    RoleClient,
    model::ProtocolVersion,
    service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt},
    transport::{
        IntoTransport, StreamableHttpClientTransport, auth::AuthClient,
        streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use std::path::PathBuf;
use tokio::{process::Command, sync::Mutex, time::timeout};

pub struct Connector {
    pub options: ServerOptions,
    /// The command's stderr, across restarts.
    pub stderr: Log,
    program: Option<PathBuf>,
    http: reqwest::Client,
    /// The tokens live here and nowhere else.
    signed_in: Mutex<Option<AuthClient<HttpClient>>>,
}

enum Failure {
    /// With the server's `WWW-Authenticate` header, if it sent one.
    SignInNeeded(Option<String>),
    Handshake(anyhow::Error),
    /// It started so slowly that its answer to `server/discover` came after rmcp had moved on to `initialize`.
    DiscoveredLate(anyhow::Error),
    Other(anyhow::Error),
}

impl Connector {
    pub fn new(options: ServerOptions) -> Result<Self> {
        let folder = std::path::absolute(options.cwd.as_deref().unwrap_or(".".as_ref()))?;
        anyhow::ensure!(folder.is_dir(), "--cwd {} is not a folder", folder.display());
        let set_path = options.env.iter().rfind(|(name, _)| name == "PATH").map(|(_, path)| path.into());
        let search = set_path.or_else(|| std::env::var_os("PATH"));
        let find = |name| which::which_in(name, search, folder).ok();
        let missing = || format!("cannot run \"{}\": there is no such program", options.label());
        let program = options.command.first().map(|name| find(name).with_context(missing)).transpose()?;

        // Another origin must not be sent the user's headers.
        let redirects = reqwest::redirect::Policy::custom(|attempt| {
            let at_home = attempt.previous().iter().all(|url| url.origin() == attempt.url().origin());
            if at_home && attempt.previous().len() < 10 { attempt.follow() } else { attempt.stop() }
        });
        let http = reqwest::Client::builder().redirect(redirects).pool_max_idle_per_host(0).build()?;
        Ok(Connector { options, stderr: Log::default(), program, http, signed_in: Mutex::default() })
    }

    /// `prompt` shows the person a sign-in link. Without one, a server that needs OAuth is an error.
    pub async fn connect(&self, ui_extension: bool, prompt: Option<Prompt<'_>>) -> Result<Connection> {
        let label = self.options.label();
        let mut outcome = self.negotiate(ui_extension, &self.stderr).await;
        if let (Err(Failure::SignInNeeded(challenge)), Some(url)) = (&outcome, &self.options.url) {
            if self.options.headers.iter().any(|(name, _)| name == AUTHORIZATION) {
                bail!("{label} refused the Authorization header");
            }
            let Some(prompt) = prompt else {
                bail!("{label} needs a sign-in: run this in a terminal, or pass -H \"Authorization: Bearer TOKEN\"");
            };
            let manager = oauth::sign_in(url, challenge.clone(), &self.options, prompt).await;
            let manager = manager.with_context(|| format!("cannot sign in to {label}"))?;
            *self.signed_in.lock().await = Some(AuthClient::new(self.client(Wire::default()), manager));
            outcome = self.negotiate(ui_extension, &self.stderr).await;
        }
        self.explain(outcome)
    }

    /// A second connection, which asks for no sign-in and keeps its stderr to itself.
    pub async fn connect_again(&self, ui_extension: bool) -> Result<Connection> {
        self.explain(self.negotiate(ui_extension, &Log::default()).await)
    }

    fn explain(&self, outcome: Result<Connection, Failure>) -> Result<Connection> {
        let outcome = outcome.map_err(|failure| match failure {
            Failure::SignInNeeded(_) => anyhow!("it refused the sign-in"),
            Failure::Handshake(error) | Failure::DiscoveredLate(error) | Failure::Other(error) => error,
        });
        outcome.with_context(|| format!("cannot connect to {}", self.options.label()))
    }

    async fn negotiate(&self, ui_extension: bool, log: &Log) -> Result<Connection, Failure> {
        let attempt = |version: &ProtocolVersion, mode| self.attempt(Handler::new(ui_extension, version), mode, log);
        let (newest, older) = (ProtocolVersion::LATEST, ProtocolVersion::LATEST_WITH_INITIALIZE);
        match &self.options.protocol {
            Some(version) if version.has_initialize() => attempt(version, ClientLifecycleMode::Initialize).await,
            Some(version) => {
                attempt(version, ClientLifecycleMode::Discover { preferred_versions: vec![version.clone()] }).await
            }
            None => {
                let either =
                    ClientLifecycleMode::Auto { preferred_versions: vec![newest.clone()], legacy_version: None };
                match attempt(&older, either).await {
                    // Some older servers exit or hang up when the first request is not `initialize`.
                    Err(Failure::Handshake(_)) => attempt(&older, ClientLifecycleMode::Initialize).await,
                    Err(Failure::DiscoveredLate(_)) => {
                        attempt(&newest, ClientLifecycleMode::Discover { preferred_versions: vec![newest.clone()] })
                            .await
                    }
                    outcome => outcome,
                }
            }
        }
    }

    async fn attempt(&self, handler: Handler, mode: ClientLifecycleMode, log: &Log) -> Result<Connection, Failure> {
        let (options, wire) = (&self.options, Wire::default());
        let Some(program) = &self.program else {
            let mut config = StreamableHttpClientTransportConfig::with_uri(options.url.clone().unwrap_or_default());
            config.custom_headers = options.headers.iter().cloned().collect();
            config.max_concurrent_requests = limits::OPEN_REQUESTS;
            let signed_in = self.signed_in.lock().await.clone();
            return match signed_in {
                Some(mut client) => {
                    client.http_client = self.client(wire.clone());
                    self.shake_hands(
                        handler,
                        StreamableHttpClientTransport::with_client(client, config),
                        mode,
                        wire,
                        None,
                    )
                    .await
                }
                None => {
                    let transport = StreamableHttpClientTransport::with_client(self.client(wire.clone()), config);
                    self.shake_hands(handler, transport, mode, wire, None).await
                }
            };
        };
        let mut command = Command::new(program);
        command.args(options.command.iter().skip(1)).envs(options.env.iter().cloned());
        if let Some(folder) = &options.cwd {
            command.current_dir(folder);
        }
        let (child, (stdout, stdin)) =
            Child::spawn(command, log.clone(), None).map_err(|error| Failure::Other(error.into()))?;
        self.shake_hands(handler, StdioTransport::new(wire.clone(), stdout, stdin), mode, wire, Some(child)).await
    }

    fn client(&self, wire: Wire) -> HttpClient {
        HttpClient { http: self.http.clone(), wire }
    }

    async fn shake_hands<E: std::error::Error + Send + Sync + 'static, A>(
        &self,
        handler: Handler,
        transport: impl IntoTransport<RoleClient, E, A>,
        mode: ClientLifecycleMode,
        wire: Wire,
        child: Option<Child>,
    ) -> Result<Connection, Failure> {
        let limit = self.options.timeout;
        let handshake: Result<Result<Service, _>, _> =
            timeout(limit, handler.serve_with_lifecycle(transport, mode)).await;
        let (failure, mut cause): (fn(_) -> _, _) = match handshake {
            Ok(Ok(service)) => return Ok(Connection::new(service, wire, child, limit)),
            Ok(Err(error)) if error.auth_challenge().is_some() || error.is_authorization_required() => {
                return Err(Failure::SignInNeeded(error.auth_challenge().map(str::to_owned)));
            }
            Ok(Err(error)) if wire.has_discovered() => (Failure::DiscoveredLate, describe(&error, child.is_some())),
            Ok(Err(error)) => (Failure::Handshake, describe(&error, child.is_some())),
            Err(_) => (Failure::Other, format!("it did not answer the MCP handshake in {limit:?}")),
        };
        for finding in wire.with_faults(|faults| faults.all()) {
            cause = format!("{}. {}", cause.trim_end_matches('.'), finding.message.trim_end_matches('.'));
        }
        Err(failure(match child {
            Some(child) => anyhow!("{cause}. {}", child.last_words().await),
            None => anyhow!(cause),
        }))
    }
}

fn describe(error: &ClientInitializeError, stdio: bool) -> String {
    match error {
        ClientInitializeError::ConnectionClosed(_) => "it closed the connection during the MCP handshake".into(),
        ClientInitializeError::TransportError { .. } if stdio => "it did not read the MCP handshake".into(),
        ClientInitializeError::TransportError { error, .. } => root_cause(error.error.as_ref()),
        ClientInitializeError::LegacyFallbackFailed { fallback, .. } => describe(fallback, stdio),
        ClientInitializeError::JsonRpcError(error) => format!("the MCP handshake failed: {}", error.message),
        other => other.to_string(),
    }
}
