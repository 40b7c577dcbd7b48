//! The JSON-RPC envelope of what a view sends.

use crate::Failure;
use crate::json::{Json, Kind};

pub(crate) struct Envelope {
    pub method: Option<String>,
    /// Set if the message asks for an answer, however malformed the rest is.
    pub request_id: Option<Json>,
    pub body: Body,
}

pub(crate) enum Body {
    /// The params of a request or a notification.
    Params(Json),
    Reply {
        id: Option<u32>,
        outcome: Result<Json, Failure>,
    },
    Malformed(&'static str),
    /// Not JSON-RPC at all.
    Foreign {
        is_mcp_ui: bool,
    },
}

impl Envelope {
    pub fn decode(message: &Json) -> Envelope {
        let (method, id) = (message.get("method"), message.get("id"));
        let is_request = matches!(id.kind(), Kind::String | Kind::Number) && !method.is_missing();
        let body = body(message, &method, &id);
        Envelope { method: method.text(), request_id: is_request.then_some(id), body }
    }
}

fn body(message: &Json, method: &Json, id: &Json) -> Body {
    let version = message.get("jsonrpc");
    if version.is_missing() && method.is_missing() {
        if message.mentions("jsonrpc") {
            return Body::Malformed("it is a string of JSON. Post the object itself");
        }
        let is_mcp_ui = message.has("type") && (message.has("payload") || message.get("type").head(3) == "ui-");
        return Body::Foreign { is_mcp_ui };
    }
    if !version.is("2.0") {
        return Body::Malformed("it lacks \"jsonrpc\": \"2.0\"");
    }
    if method.is_missing() {
        return match (message.get("error"), message.get("result")) {
            (error, _) if error.is_present() => Body::Reply { id: id.count(), outcome: Err(Failure::read(&error)) },
            (_, result) if result.is_missing() => Body::Malformed("it has no method, result or error"),
            (_, result) => Body::Reply { id: id.count(), outcome: Ok(result) },
        };
    }
    let params = message.get("params");
    if !method.is_string() {
        Body::Malformed("its method is not a string")
    } else if !id.is_missing() && !id.is_string() && id.number().is_none_or(|number| number.fract() != 0.0) {
        Body::Malformed("its id is not a string or a whole number")
    } else if !matches!(params.kind(), Kind::Missing | Kind::Object) {
        Body::Malformed("its params are not an object")
    } else if message.len() > 2 + usize::from(!id.is_missing()) + usize::from(!params.is_missing()) {
        Body::Malformed("it has a key other than jsonrpc, id, method and params")
    } else {
        Body::Params(params)
    }
}
