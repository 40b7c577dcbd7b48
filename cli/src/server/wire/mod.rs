//! What crosses a transport, seen before rmcp's types can repair it.
//!
//! rmcp keeps the connection: the handshake, ids, sessions, progress and cancelling. Each answer's own text goes
//! straight to whoever asked, and rmcp gets a stand-in that ends the request.

mod faults;
mod http;
mod stdio;

pub use faults::Faults;
pub(super) use {http::HttpClient, stdio::StdioTransport};

use super::{
    RequestError,
    conformance::{self, Era},
};
use crate::raw::Raw;
use faults::{describe, envelope_violations};
use mcp_host::findings::{
    Finding,
    command::{AnswerInvalid, AnswerRepeated, AnswerUnreadable},
};
use mcp_host::limits;
use rmcp::model::{ClientJsonRpcMessage, GetExtensions, GetMeta, RequestId, ServerJsonRpcMessage};
use serde_json::{Value, json};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak},
    time::Instant,
};

/// rmcp's parser gives up at 128 levels.
const RMCP_NESTING: usize = 100;
const QUOTED_CHARS: usize = 120;
const DISCOVER: &str = "server/discover";

pub(super) type Answer = Result<Raw, RequestError>;

/// Rides in a request's extensions, from the one who asks to the transport.
#[derive(Clone)]
pub(super) struct Exchange {
    /// Sent in place of rmcp's copy.
    pub arguments: Option<Raw>,
    /// Gone once the request has been cancelled.
    pub answer: Weak<OnceLock<Answer>>,
}

struct Request {
    method: String,
    /// The method with its tool or URI, for a message.
    title: String,
    era: Era,
    /// None for rmcp's own requests.
    answer: Option<Weak<OnceLock<Answer>>>,
}

#[derive(Clone, Default)]
pub(super) struct Wire(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    open: BTreeMap<i64, Request>,
    /// The titles of the latest requests that were answered.
    answered: BTreeMap<i64, String>,
    /// How many were sent and could still be answered by mistake.
    notifications: usize,
    faults: Faults,
    last_heard: Option<Instant>,
    has_discovered: bool,
}

/// What a text from the server turned out to be.
enum Inbound {
    /// For rmcp.
    Message(Value),
    /// An answer that real clients cannot match to a request. `id` is the request's, if it can be told.
    Unusable {
        id: Option<i64>,
        cause: String,
    },
    /// The answer to `id` after other text. It may be only a log of the answer that follows.
    Prefixed {
        id: i64,
        cause: String,
    },
    /// Not JSON-RPC at all.
    Noise,
    Ignored,
}

impl Wire {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn with_faults<T>(&self, use_faults: impl FnOnce(&mut Faults) -> T) -> T {
        use_faults(&mut self.lock().faults)
    }

    fn record(&self, about: Option<&str>, finding: impl Into<Finding>) {
        self.lock().faults.record(about, finding.into());
    }

    pub fn last_heard(&self) -> Option<Instant> {
        self.lock().last_heard
    }

    /// Whether `server/discover` got a result, if only after rmcp had stopped waiting for it.
    pub fn has_discovered(&self) -> bool {
        self.lock().has_discovered
    }

    /// The text to send, and the id if it is a request.
    fn outbound(&self, message: &ClientJsonRpcMessage) -> (String, Option<i64>) {
        let mut text = Raw::of(message);
        self.lock().notifications += usize::from(matches!(message, ClientJsonRpcMessage::Notification(_)));
        let ClientJsonRpcMessage::Request(sent) = message else { return (text.to_string(), None) };
        let RequestId::Number(id) = sent.id else { return (text.to_string(), None) };
        let exchange = sent.request.extensions().get::<Exchange>();
        let params = text.get("params").unwrap_or_else(Raw::empty_object);
        if let Some(arguments) = exchange.and_then(|exchange| exchange.arguments.clone()) {
            text = text.with("params", params.with("arguments", arguments));
        }
        let subject = ["name", "uri", "cursor"].into_iter().find_map(|key| params.get(key)?.string());
        let is_modern = sent.request.get_meta().protocol_version().is_some_and(|version| !version.has_initialize());
        let request = Request {
            method: sent.request.method().to_owned(),
            title: sent.request.method().to_owned() + &subject.map(|it| format!(" {it}")).unwrap_or_default(),
            era: if is_modern { Era::Modern } else { Era::Legacy },
            answer: exchange.map(|exchange| exchange.answer.clone()),
        };
        self.lock().open.insert(id, request);
        (text.on_one_line(), Some(id))
    }

    fn inbound(&self, text: &str) -> Inbound {
        self.lock().last_heard = Some(Instant::now());
        let message = match Raw::parse(text) {
            Ok(message) => message,
            Err(error) => return self.unparsed(text, &error),
        };
        let fields: BTreeMap<_, _> = message.entries().into_iter().collect();
        let has = |key: &str| fields.contains_key(key);
        if has("jsonrpc") && has("method") && !has("result") && !has("error") {
            return if message.nests_deeper_than(RMCP_NESTING) {
                Inbound::Ignored
            } else {
                Inbound::Message(message.json().value().clone())
            };
        }
        let id = fields.get("id").and_then(request_id);
        let is_open = id.is_some_and(|id| self.lock().open.contains_key(&id));
        // A structured log line may have an `id` or an `error` of its own.
        if !(has("jsonrpc") || is_open && (has("result") || has("error")) && fields.len() == 2) {
            return Inbound::Noise;
        }
        match id {
            Some(id) if is_open => self.answer(id, &fields).map_or(Inbound::Ignored, Inbound::Message),
            _ => self.unmatched(id, &fields),
        }
    }

    fn unparsed(&self, text: &str, error: &serde_json::Error) -> Inbound {
        let start = text.find('{').unwrap_or(0);
        let (before, rest) = text.split_at(start);
        // Python and others write these for numbers that JSON lacks. Without them the id can be read.
        let mended = rest.replace("-Infinity", "0").replace("Infinity", "0").replace("NaN", "0");
        let answer = Raw::parse(&mended).ok().filter(|it| it.get("jsonrpc").is_some());
        if answer.as_ref().is_some_and(|it| it.get("method").is_some()) {
            return Inbound::Noise;
        }
        let id = answer.and_then(|it| request_id(&it.get("id")?)).filter(|id| self.lock().open.contains_key(id));
        let is_prefixed = !before.trim_ascii().is_empty();
        match id {
            Some(id) if is_prefixed => {
                Inbound::Prefixed { id, cause: format!("it follows {:?} on the same line", quote(before)) }
            }
            _ if is_prefixed || !text.contains("\"jsonrpc\"") => Inbound::Noise,
            _ => {
                let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
                let near = &line[line.floor_char_boundary(error.column().saturating_sub(QUOTED_CHARS / 4))..];
                Inbound::Unusable { id, cause: format!("it is not JSON: {error}, near `{}`", quote(near)) }
            }
        }
    }

    fn unmatched(&self, id: Option<i64>, fields: &BTreeMap<String, Raw>) -> Inbound {
        let earlier = id.and_then(|id| self.lock().answered.get(&id).cloned());
        if let Some(request) = earlier {
            self.record(None, AnswerRepeated { request: &request });
            return Inbound::Ignored;
        }
        if let Some(id) = fields.get("id").filter(|id| !id.is_null()) {
            return Inbound::Unusable {
                id: None,
                cause: format!("its id is {}, which no request had", id.json().brief()),
            };
        }
        let mut state = self.lock();
        // Some servers answer notifications too, which clients put up with.
        if state.notifications > 0 {
            state.notifications -= 1;
            return Inbound::Noise;
        }
        let handshake = state.open.last_key_value().filter(|(_, request)| request.answer.is_none()).map(|(id, _)| *id);
        drop(state);
        match (fields.get("error").map(RequestError::sent), handshake) {
            // A server that could not read a request cannot name it.
            (Some(error), Some(id)) => self.finish(id, Err(error)).map_or(Inbound::Ignored, Inbound::Message),
            (Some(error), None) => {
                Inbound::Unusable { id: None, cause: format!("it has no id, and says \"{}\"", error.message) }
            }
            (None, _) => Inbound::Unusable { id: None, cause: "it has no id".into() },
        }
    }

    fn answer(&self, id: i64, fields: &BTreeMap<String, Raw>) -> Option<Value> {
        let (method, title, era) = self.lock().open.get(&id).map(|it| (it.method.clone(), it.title.clone(), it.era))?;
        self.lock().faults.supersede(&title);
        let mut violations = envelope_violations(fields);
        let present = |key: &str| fields.get(key).filter(|value| !value.is_null());
        let answer = match (present("result"), present("error")) {
            (_, Some(error)) => Err(RequestError::sent(error)),
            (Some(result), None) if result.nests_deeper_than(limits::NESTING) => {
                let cause = format!("it nests deeper than the limit of {} levels", limits::NESTING);
                return self.refuse(id, &cause);
            }
            (Some(result), None) if result.is_object() => {
                let parsed = result.json();
                if !parsed.get("resultType").is("input_required") {
                    violations.extend(conformance::violations(&method, parsed.value(), era));
                }
                Ok(result.clone())
            }
            _ => return self.refuse(id, "it has neither an error nor a result that is an object"),
        };
        // An older server may say anything to a request that it does not know.
        let is_discovery = answer.as_ref().is_ok_and(|result| result.get("supportedVersions").is_some());
        self.lock().has_discovered |= method == DISCOVER && is_discovery;
        if !violations.is_empty() && (method != DISCOVER || is_discovery) {
            self.record(Some(&title), AnswerInvalid { request: &title, problems: &describe(&violations) });
        }
        self.finish(id, answer)
    }

    /// The requests that someone still waits for, oldest first.
    fn awaited(&self) -> Vec<i64> {
        let is_awaited = |request: &Request| request.answer.as_ref().is_none_or(|answer| answer.strong_count() > 0);
        self.lock().open.iter().filter(|(_, request)| is_awaited(request)).map(|(id, _)| *id).collect()
    }

    /// Ends a request whose answer cannot be used, and says so.
    fn refuse(&self, id: i64, cause: &str) -> Option<Value> {
        let (method, request) = self.lock().open.get(&id).map(|it| (it.method.clone(), it.title.clone()))?;
        if method != DISCOVER {
            self.record(Some(&request), AnswerUnreadable { request: &request, cause });
        }
        self.finish(id, Err(RequestError::local(format!("The answer cannot be used: {cause}."))))
    }

    /// Hands the answer over, and returns rmcp's stand-in for it.
    fn finish(&self, id: i64, answer: Answer) -> Option<Value> {
        let mut state = self.lock();
        let request = state.open.remove(&id)?;
        state.answered.insert(id, request.title);
        if state.answered.len() > limits::OPEN_REQUESTS {
            state.answered.pop_first();
        }
        drop(state);
        let stand_in = match &answer {
            Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": stand_in(&request.method, result)}),
            Err(error) => {
                let data = error.data.as_ref().and_then(shallow);
                json!({"jsonrpc": "2.0", "id": id, "error": {"code": error.code, "message": error.message, "data": data}})
            }
        };
        if let Some(slot) = request.answer.as_ref().and_then(Weak::upgrade) {
            let _ = slot.set(answer);
        }
        Some(stand_in)
    }

    /// For a request that failed on the way, and will get no answer.
    fn forget(&self, id: i64) {
        self.lock().open.remove(&id);
    }
}

/// The official clients match ids as numbers, so `"1"` answers `1`.
fn request_id(id: &Raw) -> Option<i64> {
    let id = id.json();
    id.value().as_i64().or_else(|| id.text()?.parse().ok())
}

fn for_rmcp(message: Value) -> Option<ServerJsonRpcMessage> {
    serde_json::from_value(message).ok()
}

fn shallow(value: &Raw) -> Option<Value> {
    (!value.nests_deeper_than(RMCP_NESTING)).then(|| value.json().value().clone())
}

/// As much of a result as rmcp uses: the handshake, and the input schemas that name a call's `Mcp-Param` headers.
fn stand_in(method: &str, result: &Raw) -> Value {
    match method {
        "initialize" | DISCOVER => shallow(result).unwrap_or_else(|| json!({})),
        "tools/list" => {
            let tools = result.get("tools").and_then(|tools| tools.items()).unwrap_or_default();
            let reduce = |tool: &Raw| {
                let schema = shallow(&tool.get("inputSchema")?).filter(Value::is_object)?;
                Some(json!({"name": tool.get("name")?.string()?, "inputSchema": schema}))
            };
            json!({"tools": tools.iter().filter_map(reduce).collect::<Vec<_>>()})
        }
        _ => json!({}),
    }
}

fn quote(text: &str) -> String {
    text.chars().take(QUOTED_CHARS).collect()
}

fn too_large() -> String {
    format!("it is larger than the limit of {} MiB", limits::CHARACTERS >> 20)
}
