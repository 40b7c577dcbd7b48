//! What a view says to the conversation: messages in the person's name, and context for the model.

use super::Context;
use super::connection::{Quota, Reply, answered, refuse};
use crate::effects::Event;
use crate::findings::messages::{ContentKindUnsupported, MessageContentNotArray};
use crate::json::Json;
use crate::model::content::modality;
use crate::model::profile::Capability;
use crate::model::request::Content;
use crate::{Failure, limits, object};

pub(super) fn send_message(cx: &mut Context, method: &str, content: Content) -> Reply {
    let content = blocks(cx, method, content);
    if !cx.takes_app_messages || !cx.connection.admits(Quota::ChatMessages, cx.effects.now()) {
        let limit = format!(
            "{} a minute, or {} model turns in a row",
            limits::CHAT_MESSAGES_PER_MINUTE,
            limits::APP_STARTED_TURNS
        );
        cx.exceeded("The view's number of chat messages", &limit, "one was refused");
        return refuse(Failure::DENIED, "Too many messages");
    }
    if cx.life.is_closing() || !takes_all(cx, Capability::Message, &content, false) {
        return answered(object! { "isError" => true });
    }
    cx.effects.tell_page("appmessage", object! { "role" => "user", "content" => content.snapshot() });
    cx.effects.emit(Event::ViewUsed(cx.sender()));
    cx.effects.emit(Event::AppSaid(content));
    answered(object! {})
}

pub(super) fn update_model_context(
    cx: &mut Context,
    method: &str,
    content: Option<Content>,
    structured: Json,
) -> Reply {
    let content = Json::from(content.map(|content| blocks(cx, method, content)));
    takes_all(cx, Capability::UpdateModelContext, &content, structured.is_object());
    set_model_context(cx, object! { "content" => content, "structuredContent" => structured });
    answered(object! {})
}

pub(super) fn set_model_context(cx: &mut Context, context: Json) {
    cx.effects.emit(Event::ContextUpdated { sender: cx.sender(), context, is_closing: cx.life.is_closing() });
}

fn blocks(cx: &mut Context, method: &str, content: Content) -> Json {
    if content.was_bare {
        cx.raise(MessageContentNotArray { method });
    }
    content.blocks
}

/// Each kind of content that the host does not list under the capability is a finding.
fn takes_all(cx: &mut Context, capability: Capability, content: &Json, is_structured: bool) -> bool {
    let mut kinds: Vec<_> =
        content.items().iter().map(modality).chain(is_structured.then(|| "structuredContent".into())).collect();
    kinds.dedup();
    kinds.retain(|kind| !cx.profile.takes(capability, kind));
    for kind in &kinds {
        cx.raise(ContentKindUnsupported { host: &cx.profile.label, kind, capability: capability.name() });
    }
    kinds.is_empty()
}
