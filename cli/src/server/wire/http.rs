//! The requests of Streamable HTTP. rmcp's own client parses each body before anyone else can see it.

use super::{DISCOVER, Inbound, Wire, for_rmcp, quote, too_large};
use crate::{raw::Raw, server::RequestError};
use futures::{Stream, StreamExt, TryStreamExt, stream::BoxStream};
use mcp_host::findings::command::AnswerUnreadable;
use mcp_host::limits;
use reqwest::{
    Response, StatusCode,
    header::{ACCEPT, CONTENT_TYPE, HeaderName, HeaderValue, WWW_AUTHENTICATE},
};
use rmcp::{
    model::ClientJsonRpcMessage,
    transport::streamable_http_client::{
        AuthRequiredError, InsufficientScopeError, SseError, StreamableHttpClient, StreamableHttpError,
        StreamableHttpPostResponse as Reply,
    },
};
use serde_json::Value;
use sse_stream::{Sse, SseStream};
use std::{
    collections::HashMap,
    io,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};
use tokio_util::bytes::Bytes;

const SESSION_ID: &str = "mcp-session-id";

type Error = StreamableHttpError<reqwest::Error>;
type Headers = HashMap<HeaderName, HeaderValue>;
type Events = BoxStream<'static, Result<Sse, SseError>>;

#[derive(Clone)]
pub struct HttpClient {
    pub(in crate::server) http: reqwest::Client,
    pub(in crate::server) wire: Wire,
}

impl HttpClient {
    async fn read(&self, response: Response, id: Option<i64>, has_session: bool) -> Result<Reply, Error> {
        let header = |name: &str| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        let (status, session) = (response.status(), header(SESSION_ID));
        let media_type = header(CONTENT_TYPE.as_str()).unwrap_or_default().to_ascii_lowercase();
        match (status, header(WWW_AUTHENTICATE.as_str())) {
            (StatusCode::UNAUTHORIZED, Some(challenge)) => {
                return Err(Error::AuthRequired(AuthRequiredError::new(challenge)));
            }
            (StatusCode::FORBIDDEN, Some(challenge)) => {
                return Err(Error::InsufficientScope(InsufficientScopeError::new(challenge, None)));
            }
            (StatusCode::NOT_FOUND, _) if has_session => return Err(Error::SessionExpired),
            _ if !status.is_success() => return self.read_refusal(response, id).await,
            _ => {}
        }
        let Some(id) = id.filter(|_| status != StatusCode::ACCEPTED) else { return Ok(Reply::Accepted) };
        let messages = match media_type.split(';').next().unwrap_or_default().trim() {
            "text/event-stream" => return Ok(Reply::Sse(self.events(response, id), session)),
            "application/json" => match body(response).await? {
                Some(text) => self.read_body(&text, id),
                None => Vec::from_iter(self.wire.refuse(id, &too_large())),
            },
            other => {
                let cause = format!("its Content-Type is \"{other}\", not application/json or text/event-stream");
                Vec::from_iter(self.wire.refuse(id, &cause))
            }
        };
        Ok(Reply::Sse(futures::stream::iter(messages.into_iter().map(|it| Ok(event(&it)))).boxed(), session))
    }

    /// A body is one message or a batch of them, and the last chance for request `id` to be answered.
    fn read_body(&self, text: &str, id: i64) -> Vec<Value> {
        let batch = text.trim_start().starts_with('[').then(|| Raw::parse(text).ok()?.items()).flatten();
        let mut messages: Vec<_> = match batch {
            Some(batch) => batch.iter().filter_map(|message| self.read_message(message.text(), Some(id))).collect(),
            None => Vec::from_iter(self.read_message(text, Some(id))),
        };
        messages.extend(self.wire.refuse(id, &format!("the body does not answer it, and reads `{}`", quote(text))));
        messages
    }

    /// `carrier` is the request whose response holds the message.
    fn read_message(&self, text: &str, carrier: Option<i64>) -> Option<Value> {
        match self.wire.inbound(text) {
            Inbound::Message(message) => Some(message),
            Inbound::Prefixed { id, cause } => self.wire.refuse(id, &cause),
            Inbound::Unusable { id, cause } => {
                let refusal = id.or(carrier).and_then(|id| self.wire.refuse(id, &cause));
                if refusal.is_none() {
                    self.wire.record(None, AnswerUnreadable { request: "a request", cause: &cause });
                }
                refusal
            }
            Inbound::Noise | Inbound::Ignored => None,
        }
    }

    async fn read_refusal(&self, response: Response, id: Option<i64>) -> Result<Reply, Error> {
        let status = response.status();
        let text = body(response).await.ok().flatten().unwrap_or_default();
        let sent = Raw::parse(&text).ok().filter(|it| it.get("jsonrpc").is_some()).and_then(|it| it.get("error"));
        let description = format!("HTTP {status} {}", quote(text.trim())).trim_end().to_owned();
        let is_discovery = id.is_some_and(|id| self.wire.lock().open.get(&id).is_some_and(|it| it.method == DISCOVER));
        let error = match sent {
            _ if matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => None,
            Some(error) => Some(RequestError::sent(&error)),
            // An error in answer makes rmcp try the older handshake.
            None => (is_discovery && status.is_client_error()).then(|| RequestError::local(&description)),
        };
        match id.zip(error).and_then(|(id, error)| self.wire.finish(id, Err(error))).and_then(for_rmcp) {
            Some(message) => Ok(Reply::Json(message, None)),
            None => Err(io::Error::other(description).into()),
        }
    }

    fn events(&self, response: Response, id: i64) -> Events {
        let unparsed = Arc::new(AtomicUsize::new(0));
        let (client, events) = (self.clone(), SseStream::from_bytes_stream(as_utf8(response, unparsed.clone())));
        let read = move |received: Result<Sse, SseError>| match (unparsed.swap(0, Ordering::Relaxed), received) {
            (_, Ok(received)) => Ok(client.read_event(received, Some(id))),
            (bytes, Err(error)) if bytes > limits::CHARACTERS => {
                client.wire.refuse(id, &too_large()).as_ref().map(event).ok_or(error)
            }
            (_, Err(error)) => Err(error),
        };
        events.map(read).boxed()
    }

    fn read_event(&self, mut event: Sse, carrier: Option<i64>) -> Sse {
        if matches!(event.event.as_deref(), None | Some("" | "message")) {
            let message = event.data.and_then(|text| self.read_message(&text, carrier));
            event.data = message.map(|message| message.to_string());
        }
        event
    }
}

impl StreamableHttpClient for HttpClient {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<Reply, Error> {
        let (text, id) = self.wire.outbound(&message);
        let mut request = self.http.post(&*uri).header(CONTENT_TYPE, "application/json");
        request = request.header(ACCEPT, "application/json, text/event-stream").headers(headers.into_iter().collect());
        if let Some(token) = token {
            request = request.bearer_auth(token);
        }
        if let Some(session) = &session {
            request = request.header(SESSION_ID, &**session);
        }
        let reply = async { self.read(request.body(text).send().await?, id, session.is_some()).await }.await;
        if let (Err(_), Some(id)) = (&reply, id) {
            self.wire.forget(id);
        }
        reply
    }

    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<Events, Error> {
        let events =
            self.http.get_stream_with_max_sse_event_size(uri, session, last_event, token, headers, limits::CHARACTERS);
        let client = self.clone();
        Ok(events.await?.map_ok(move |event| client.read_event(event, None)).boxed())
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<(), Error> {
        self.http.delete_session(uri, session, token, headers).await
    }
}

fn event(message: &Value) -> Sse {
    Sse::default().data(message.to_string())
}

/// Decoded as `fetch` decodes it. None if it is past the limit.
async fn body(mut response: Response) -> Result<Option<String>, Error> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > limits::CHARACTERS {
            return Ok(None);
        }
    }
    Ok(Some(encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0.into_owned()))
}

/// The body with bad bytes replaced, as `fetch` replaces them. It fails once `unparsed` is past the limit.
fn as_utf8(response: Response, unparsed: Arc<AtomicUsize>) -> impl Stream<Item = io::Result<Bytes>> {
    let mut decoder = encoding_rs::UTF_8.new_decoder_with_bom_removal();
    response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(io::Error::other)?;
        if unparsed.fetch_add(chunk.len(), Ordering::Relaxed) + chunk.len() > limits::CHARACTERS {
            return Err(io::Error::other(too_large()));
        }
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(chunk.len()).unwrap_or_default());
        let _ = decoder.decode_to_string(&chunk, &mut text, false);
        Ok(text.into())
    })
}
