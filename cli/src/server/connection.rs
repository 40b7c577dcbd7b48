//! One open connection. Arguments and results cross it as their own text.

use super::wire::{Answer, Exchange, Faults, Wire};
use crate::{
    process::{CLEANUP, Child, Log},
    raw::Raw,
};
use anyhow::{Result, anyhow};
use rmcp::{
    ClientHandler, Peer, RoleClient, ServiceError,
    model::{
        CancelledNotificationParam, ClientConfig, ClientRequest, ErrorCode, GetExtensions, Implementation,
        ProgressNotificationParam, ProtocolVersion, RequestId,
    },
    service::{NotificationContext, PeerRequestOptions, RunningService},
    transport::streamable_http_client::StreamableHttpError,
};
use serde_json::{Value, json};
use std::{
    error::Error,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};
use tokio::sync::{Notify, broadcast};

/// What a page may ask of a server.
const METHODS: [&str; 6] =
    ["tools/list", "tools/call", "resources/list", "resources/templates/list", "resources/read", "prompts/list"];
/// How often a server may answer a request by asking for it again.
const MAX_ROUNDS: usize = 10;
const MAX_CAUSE_CHARS: usize = 400;

/// A JSON-RPC error: the server's own, or one that stands for a failure on the way.
#[derive(Clone, Debug)]
pub struct RequestError {
    pub code: i32,
    pub message: String,
    pub data: Option<Raw>,
}

impl RequestError {
    pub(super) fn sent(error: &Raw) -> Self {
        let code = error.get("code").and_then(|code| code.json().value().as_i64()?.try_into().ok());
        let message = error.get("message").and_then(|message| message.string());
        RequestError {
            code: code.unwrap_or(ErrorCode::INTERNAL_ERROR.0),
            message: message.unwrap_or_else(|| error.json().brief()),
            data: error.get("data"),
        }
    }

    pub fn local(message: impl Into<String>) -> Self {
        RequestError { code: ErrorCode::INTERNAL_ERROR.0, message: message.into(), data: None }
    }

    pub fn invalid_params(message: String) -> Self {
        RequestError { code: ErrorCode::INVALID_PARAMS.0, message, data: None }
    }

    pub fn to_raw(&self) -> Raw {
        let data = self.data.clone().map(|data| ("data", data));
        Raw::object([("code", Raw::of(self.code)), ("message", Raw::of(&self.message))].into_iter().chain(data))
    }
}

pub type OnProgress<'a> = &'a (dyn Fn(Value) + Sync);
pub(super) type Service = RunningService<RoleClient, Handler>;

pub(super) struct Handler {
    config: ClientConfig,
    progress: broadcast::Sender<ProgressNotificationParam>,
    changed: Arc<Notify>,
}

impl Handler {
    pub(super) fn new(ui_extension: bool, version: &ProtocolVersion) -> Self {
        let mut config = ClientConfig::default();
        config.protocol_version = version.clone();
        config.client_info = Implementation::new("mcp-apps", env!("CARGO_PKG_VERSION"));
        if ui_extension {
            let settings = rmcp::object!({"mimeTypes": [mcp_host::model::resource::MIME_TYPE]});
            config.capabilities.extensions = Some([("io.modelcontextprotocol/ui".to_owned(), settings)].into());
        }
        Handler { config, progress: broadcast::Sender::new(256), changed: Arc::default() }
    }
}

impl ClientHandler for Handler {
    fn get_info(&self) -> ClientConfig {
        self.config.clone()
    }

    async fn on_progress(&self, progress: ProgressNotificationParam, _: NotificationContext<RoleClient>) {
        let _ = self.progress.send(progress);
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.changed.notify_one();
    }

    async fn on_resource_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.changed.notify_one();
    }
}

pub struct Connection {
    peer: Peer<RoleClient>,
    /// The handshake's outcome: `protocolVersion`, `serverInfo` and `capabilities`.
    pub info: Value,
    /// Woken when the server says that a list has changed, and when a request fails on the way.
    pub changed: Arc<Notify>,
    progress: broadcast::Sender<ProgressNotificationParam>,
    /// For `ask`.
    pub timeout: Duration,
    wire: Wire,
    service: Option<Service>,
    child: Option<Child>,
}

impl Connection {
    pub(super) fn new(service: Service, wire: Wire, child: Option<Child>, timeout: Duration) -> Self {
        let Handler { progress, changed, .. } = service.service();
        let (progress, changed, peer) = (progress.clone(), changed.clone(), service.peer().clone());
        let info = json!(peer.peer_info().as_deref());
        Connection { peer, info, changed, progress, timeout, wire, service: Some(service), child }
    }

    pub fn name(&self) -> Option<&str> {
        let server = &self.info["serverInfo"];
        server["title"].as_str().or(server["name"].as_str())
    }

    pub fn offers(&self, capability: &str) -> bool {
        self.info["capabilities"][capability].is_object()
    }

    /// Relays what a page may ask of a server, and nothing else. Dropping the future cancels the request.
    pub async fn relay(&self, method: &str, params: Raw, progress: OnProgress<'_>) -> Result<Raw, RequestError> {
        let capability = method.split('/').next().unwrap_or_default();
        if !METHODS.contains(&method) || !self.offers(capability) {
            let message = format!("The server does not offer {method}.");
            return Err(RequestError { code: ErrorCode::METHOD_NOT_FOUND.0, message, data: None });
        }
        let arguments = params.get("arguments").filter(|arguments| !arguments.is_null());
        let mut params = params.json().value().clone();
        for _ in 0..MAX_ROUNDS {
            let result = self.send(method, &params, arguments.clone(), progress).await?;
            let mut fields = result.entries();
            let result_type = fields.extract_if(.., |(key, _)| key == "resultType").last();
            match result_type.and_then(|(_, kind)| kind.string()).as_deref() {
                None => return Ok(result),
                Some("input_required") => {
                    let asks_nothing = result.get("inputRequests").is_none_or(|requests| requests.json().is_empty());
                    let state = result.get("requestState").and_then(|state| state.string()).filter(|_| asks_nothing);
                    let Some((params, state)) = params.as_object_mut().zip(state) else { break };
                    params.insert("requestState".into(), state.into());
                }
                // Clients take this key off, so a host never sees it.
                Some(_) => return Ok(Raw::object(fields)),
            }
        }
        Err(RequestError::local(format!("The server wants more input for {method}, and none is offered.")))
    }

    /// A request that nobody is there to cancel, and so has a deadline.
    pub async fn ask(&self, method: &str, params: Raw) -> Result<Raw, RequestError> {
        let late = |_| RequestError::local(format!("No answer came in {:?}.", self.timeout));
        tokio::time::timeout(self.timeout, self.relay(method, params, &drop)).await.map_err(late)?
    }

    /// Asks for a sign of life, which `last_heard` then shows. A failure on the way wakes `changed`.
    pub async fn ping(&self) {
        let is_legacy = self.peer.peer_info().is_some_and(|info| info.protocol_version.has_initialize());
        let _ = self.send(if is_legacy { "ping" } else { "server/discover" }, &json!({}), None, &drop).await;
    }

    pub fn last_heard(&self) -> Option<Instant> {
        self.wire.last_heard()
    }

    pub fn with_faults<T>(&self, use_faults: impl FnOnce(&mut Faults) -> T) -> T {
        self.wire.with_faults(use_faults)
    }

    async fn send(&self, method: &str, params: &Value, arguments: Option<Raw>, progress: OnProgress<'_>) -> Answer {
        let request = serde_json::from_value(json!({"method": method, "params": without_arguments(params)}));
        let mut request: ClientRequest = request.map_err(|error| RequestError::invalid_params(error.to_string()))?;
        let answer = Arc::new(OnceLock::new());
        if let ClientRequest::CallToolRequest(call) = &mut request {
            // Only for the call's `Mcp-Param` headers: the wire sends the arguments' own text.
            call.params.arguments = params["arguments"].as_object().cloned();
        }
        request.extensions_mut().insert(Exchange { arguments, answer: Arc::downgrade(&answer) });
        match (self.await_answer(request, progress).await, answer.get()) {
            (Err(ServiceError::McpError(_)) | Ok(()), Some(answer)) => answer.clone(),
            (Err(error), _) => Err(self.explain(error)),
            (Ok(()), None) => Err(RequestError::local("The server's answer was lost.")),
        }
    }

    async fn await_answer(&self, request: ClientRequest, progress: OnProgress<'_>) -> Result<(), ServiceError> {
        let mut updates = self.progress.subscribe();
        let handle = self.peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await?;
        let token = handle.progress_token.clone();
        let mut pending = CancelOnDrop { peer: &self.peer, id: Some(handle.id.clone()) };
        let mut response = std::pin::pin!(handle.await_response());
        loop {
            tokio::select! {
                result = &mut response => {
                    pending.id = None;
                    return result.map(drop);
                }
                update = updates.recv() => {
                    if let Some(update) = update.ok().filter(|update| update.progress_token == token) {
                        progress(json!(update));
                    }
                }
            }
        }
    }

    fn explain(&self, error: ServiceError) -> RequestError {
        self.changed.notify_one();
        RequestError::local(match error {
            ServiceError::McpError(error) => error.message.into_owned(),
            _ if error.auth_challenge().is_some() || error.is_authorization_required() => {
                "The server refused the request as unauthorized: the sign-in has expired or does not allow it.".into()
            }
            ServiceError::TransportSend(error) => format!("The request failed: {}", root_cause(error.error.as_ref())),
            ServiceError::TransportClosed => "The server closed the connection.".into(),
            other => other.to_string(),
        })
    }

    /// Resolves when a stdio server's process ends.
    pub async fn ended(&self) {
        match &self.child {
            Some(child) => child.ended().await,
            None => std::future::pending().await,
        }
    }

    pub fn is_closed(&self) -> bool {
        self.peer.is_transport_closed()
    }

    /// A stdio server's stderr.
    pub fn stderr(&self) -> Option<&Log> {
        self.child.as_ref().map(|child| &child.stderr)
    }

    /// An error that says `what` happened and quotes a stdio server's stderr.
    pub async fn failure(&self, what: &str) -> anyhow::Error {
        let what = what.trim_end_matches('.');
        match &self.child {
            Some(child) => anyhow!("{what}. {}", child.last_words().await),
            None => anyhow!("{what}"),
        }
    }
}

/// rmcp buffers a request recursively to tell its kind, which deep arguments could take past the stack.
fn without_arguments(params: &Value) -> Value {
    let entries = params.as_object().into_iter().flatten().filter(|(key, _)| *key != "arguments");
    entries.map(|(key, value)| (key.clone(), value.clone())).collect()
}

impl Drop for Connection {
    fn drop(&mut self) {
        // Lets the transport end its HTTP session before the process exits.
        if let Some(mut service) = self.service.take() {
            CLEANUP.spawn(async move { service.close_with_timeout(Duration::from_secs(1)).await });
        }
    }
}

struct CancelOnDrop<'a> {
    peer: &'a Peer<RoleClient>,
    id: Option<RequestId>,
}

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        if let Some(id) = self.id.take() {
            let peer = self.peer.clone();
            tokio::spawn(async move { peer.notify_cancelled(CancelledNotificationParam::new(Some(id), None)).await });
        }
    }
}

/// The innermost cause is the one that says something, such as "Connection refused", and it holds no URL.
pub(super) fn root_cause(error: &(dyn Error + 'static)) -> String {
    let error = match error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
        Some(StreamableHttpError::Client(inner)) => inner,
        _ => error,
    };
    let innermost = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
    innermost.to_string().split_whitespace().collect::<Vec<_>>().join(" ").chars().take(MAX_CAUSE_CHARS).collect()
}
