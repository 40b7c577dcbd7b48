//! What the model receives on its next turn, and what stays hidden from it. It is read off the other owners.

use super::{Body, Conversation, ModelContexts, Recordings};
use crate::host::view::View;
use crate::host::{Config, Views};
use crate::json::Json;
use crate::model::app::App;
use crate::model::call::{Call, Outcome};
use crate::model::content::{error_result, modality, text_block};
use crate::model::host_context::changed_keys;
use crate::model::profile::{Capability, Profile};
use crate::model::tool::Tool;
use crate::{Id, object};
use std::rc::Rc;

/// One row of the model's view.
pub struct ModelPart {
    pub label: String,
    pub value: Json,
    /// For app context: the call whose view sent it.
    pub call: Option<Id>,
    /// Why the model does not get it. None for what it does get.
    pub hidden_because: Option<String>,
}

pub struct ModelView<'a> {
    pub(crate) config: &'a Config,
    pub(crate) app: &'a App,
    pub(crate) conversation: &'a Conversation,
    pub(crate) contexts: &'a ModelContexts,
    pub(crate) recordings: &'a Recordings,
    pub(crate) views: &'a Views,
}

impl<'a> ModelView<'a> {
    /// The host that the model is in: of those shown, the one whose view was last used, or else the first.
    pub fn profile(&self) -> Option<&'a Rc<Profile>> {
        let mut shown = self.config.shown_profiles().iter();
        shown.find(|profile| profile.id == self.contexts.used_host()).or(self.config.profile())
    }

    /// What the view that was last used has sent, whether or not its host passes all of it on.
    pub fn latest_context(&self) -> Option<&'a Json> {
        Some(self.sent_contexts(self.profile()?).next_back()?.1)
    }

    /// The argument of `onchat`.
    pub fn request(&self) -> Json {
        self.profile().map(|profile| self.request_under(profile)).into()
    }

    pub(crate) fn request_under_each(&self) -> Vec<Json> {
        self.config.shown_profiles().iter().map(|profile| self.request_under(profile)).collect()
    }

    fn request_under(&self, profile: &'a Profile) -> Json {
        let seen = self.sent_contexts(profile).map(|(call, sent)| (call, passed_on(sent, profile)));
        let contexts = seen.filter(|(_, seen)| !seen.is_empty());
        object! {
            "conversationId" => format!("{}-{}", self.config.environment().nonce, self.conversation.number()),
            "host" => &profile.id,
            "messages" => self.messages(profile),
            "tools" => self.tools(profile),
            "appContext" => contexts.map(|(call, seen)| object! { "tool" => &call.tool().name }.merged(&seen)).collect::<Json>(),
        }
    }

    fn messages(&self, profile: &Profile) -> Json {
        let said = |role: &str, text: &String| object! { "role" => role, "content" => vec![text_block(text)] };
        let mut messages = Vec::new();
        for turn in self.conversation.turns() {
            match turn.body() {
                Body::User { content, .. } => messages.push(object! { "role" => "user", "content" => content }),
                Body::Assistant(text) => messages.push(said("assistant", text)),
                Body::Call(call) => {
                    messages.extend(call.invocation.user_message.iter().map(|text| said("user", text)));
                    messages.extend(call_messages(call, profile));
                }
                Body::ModelRequest(_) => {}
            }
        }
        messages.into()
    }

    fn tools(&self, profile: &'a Profile) -> Json {
        let describe = |tool: &Tool, origin: &str| {
            let description = Some(format!("{origin}{}", tool.description().string())).filter(|text| !text.is_empty());
            object! { "name" => &tool.name, "description" => description, "inputSchema" => tool.input_schema() }
        };
        let from_server = self.app.tools().filter(|tool| tool.model_visible).map(|tool| describe(tool, ""));
        let from_view = |view: &'a View| {
            view.tools().iter().map(move |tool| describe(tool, &format!("From the open app \"{}\". ", view.app_name())))
        };
        from_server.chain(self.views_in(profile).flat_map(from_view)).collect()
    }

    fn views_in(&self, profile: &'a Profile) -> impl Iterator<Item = &'a View> + use<'a> {
        self.views.live().filter(|view| view.profile().id == profile.id)
    }

    fn sent_contexts(
        &self,
        profile: &'a Profile,
    ) -> impl DoubleEndedIterator<Item = (&'a Rc<Call>, &'a Json)> + use<'a> {
        let conversation = self.conversation;
        self.contexts
            .under(&profile.id)
            .filter_map(|(id, context)| Some((conversation.calls().rfind(|call| call.id == id)?, context)))
    }

    /// The next request, taken apart, followed by what is kept from the model.
    pub fn parts(&self) -> Vec<ModelPart> {
        let Some(profile) = self.profile() else { return Vec::new() };
        let mut parts = Vec::new();
        for (call, sent) in self.sent_contexts(profile) {
            let (seen, reason) =
                (passed_on(sent, profile), format!("{} does not list this kind of context.", profile.label));
            for (value, hidden_because) in [(seen.clone(), None), (changed_keys(&seen, sent), Some(reason))] {
                let label = format!("App context from {}", call.tool().name);
                parts.push(ModelPart { label, value, call: Some(call.id), hidden_because });
            }
        }
        let mut add = |label, value, hidden_because| parts.push(ModelPart { label, value, call: None, hidden_because });
        add("Messages".into(), self.messages(profile), None);
        add("Tools".into(), self.tools(profile), None);
        if let Some((name, result)) =
            self.conversation.current().and_then(|call| Some((&call.tool().name, call.result()?)))
        {
            let is_view_only = !profile.shows_model_structured_content();
            let reason = is_view_only.then(|| format!("{} gives it to the view alone.", profile.label));
            add(format!("content of {name}"), result.get("content"), None);
            add(format!("structuredContent of {name}"), result.get("structuredContent"), reason);
            add(format!("_meta of {name}"), result.get("_meta"), Some("No host shows _meta to its model.".into()));
        }
        let app_only = self.app.tools().filter(|tool| !tool.model_visible).map(|tool| &tool.name);
        add("App-only tools".into(), app_only.collect(), Some("Their visibility leaves out the model.".into()));
        let calls = self.views_in(profile).flat_map(|view| self.recordings.tool_calls(view));
        let reason = "They go from the view to the server, with no model turn.";
        add("The views' own calls".into(), calls.collect(), Some(reason.into()));
        parts.retain(|part| !part.value.is_empty());
        parts
    }
}

/// The part of a view's context that the host passes on.
fn passed_on(context: &Json, profile: &Profile) -> Json {
    let takes = |kind: &str| profile.takes(Capability::UpdateModelContext, kind);
    let content: Json = context.get("content").items().into_iter().filter(|block| takes(&modality(block))).collect();
    object! {
        "content" => (!content.is_empty()).then_some(content),
        "structuredContent" => takes("structuredContent").then(|| context.get("structuredContent")),
    }
}

fn call_messages(call: &Call, profile: &Profile) -> [Json; 2] {
    let (id, name) = (format!("call_{}", call.id), &call.tool().name);
    let asked = object! { "id" => &id, "name" => name, "arguments" => call.arguments() };
    let result = match call.outcome() {
        Outcome::Result(result) => result,
        Outcome::Cancelled(reason) => error_result(&format!("The call was cancelled: {reason}.")),
        Outcome::Failed(reason) => error_result(&reason),
        _ => error_result("The call has no result yet."),
    };
    let answered = object! {
        "role" => "tool",
        "toolCallId" => id,
        "name" => name,
        "content" => Some(result.get("content")).filter(Json::is_array).unwrap_or(Vec::new().into()),
        "structuredContent" => profile.shows_model_structured_content().then(|| result.get("structuredContent")),
        "isError" => result.get("isError").is_true().then_some(true),
    };
    [object! { "role" => "assistant", "content" => Vec::new(), "toolCalls" => vec![asked] }, answered]
}
