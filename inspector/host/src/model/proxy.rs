//! The messages that pass between the element and a proxy frame itself.

use crate::json::Json;
use crate::object;

pub(crate) const PREFIX: &str = "ui/notifications/sandbox-";

/// A message for a proxy itself, which it does not relay.
pub fn proxy_message(name: &str, params: Json) -> Json {
    object! { "jsonrpc" => "2.0", "method" => format!("{PREFIX}{name}"), "params" => params }
}

pub(crate) enum ProxyEvent {
    Ready,
    ViewStarted { origin: String },
    BaseUriBlocked,
    ViewOriginUnreachable,
    ViewNavigated,
    Unknown,
}

impl ProxyEvent {
    /// With its method. None for a message that the proxy only relays.
    pub fn decode(message: &Json) -> Option<(String, ProxyEvent)> {
        let (method, params) = (message.get("method").string(), message.get("params"));
        let event = match (method.strip_prefix(PREFIX)?, params.get("reason").string().as_str()) {
            ("proxy-ready", _) => ProxyEvent::Ready,
            ("view-started", _) => ProxyEvent::ViewStarted { origin: params.get("origin").head(300) },
            ("failed", "base-uri") => ProxyEvent::BaseUriBlocked,
            ("failed", "view-origin") => ProxyEvent::ViewOriginUnreachable,
            ("failed", _) => ProxyEvent::ViewNavigated,
            _ => ProxyEvent::Unknown,
        };
        Some((method, event))
    }
}
