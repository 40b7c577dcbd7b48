//! View state: kept for each view under a key of the host's choosing, across reloads of the page.
//!
//! What is stored is the state's compact JSON, and the key carries the format's version.

use super::connection::{LATER, Refusal, Reply, refuse};
use super::{Context, Signal};
use crate::effects::{Purpose, RequestId, ViewJob};
use crate::findings::messages::ViewStateNotStored;
use crate::host::Scene;
use crate::json::Json;
use crate::model::call::Call;
use crate::model::profile::{Capability, Feature, Profile};
use crate::{Failure, Service, Setting, object};
use std::hash::Hasher;

/// For `window.openai.setWidgetState`, whose host advertises no limit.
const DEFAULT_MAX_BYTES: u32 = 65_536;

#[derive(Default)]
pub(super) struct ViewState {
    /// None under a host that keeps no state, and once the conversation has been reset.
    key: Option<String>,
    /// Where state was stored before keys named their server. The first view to find any there takes it over.
    former_key: Option<String>,
    is_reading_former: bool,
    saved: Json,
}

impl ViewState {
    /// The same call to the same server, at the same place in the conversation, in the same host, gets the same key.
    pub fn new(
        scene: &Scene,
        call: &Call,
        profile: &Profile,
        uri: &str,
        is_modal: bool,
        used: &mut Vec<String>,
    ) -> ViewState {
        if profile.capability(Capability::ViewState).is_missing() && !profile.has(Feature::OpenAi) {
            return ViewState::default();
        }
        let parts: [Json; 8] = [
            (&scene.app.name).into(),
            (&profile.id).into(),
            uri.into(),
            (&call.tool().name).into(),
            call.simulation().map(|simulation| &simulation.name).into(),
            call.arguments().clone(),
            call.ordinal.into(),
            is_modal.into(),
        ];
        let mut hash = fnv::FnvHasher::default();
        hash.write(Json::from_iter(parts).serialize().unwrap_or_default().string().as_bytes());
        let key_of =
            |hash: u64| format!("mcp-inspector:view-state:1:{}:{hash}", scene.config.environment().storage_scope);
        let plain = key_of(hash.finish());
        let server =
            if scene.app.id.is_empty() { scene.config.settings().get(Setting::ServerUrl) } else { &scene.app.id };
        hash.write(server.as_bytes());
        let key = key_of(hash.finish());
        let former_key = Some(plain).filter(|plain| *plain != key && !used.contains(plain));
        if !used.contains(&key) {
            used.push(key.clone());
        }
        ViewState { key: Some(key), former_key, ..ViewState::default() }
    }

    /// Null if there is none.
    pub fn saved(&self) -> Json {
        self.saved.clone().or(Json::null())
    }

    pub fn recall(&self, cx: &mut Context) {
        if let Some(key) = if self.is_reading_former { &self.former_key } else { &self.key } {
            cx.start(Service::ReadStorage, object! { "key" => key }, ViewJob::RecallState);
        }
    }

    pub fn recalled(&mut self, cx: &mut Context, text: Option<&Json>) {
        self.saved = text.and_then(Json::parse).filter(Json::is_object).unwrap_or_default();
        match (std::mem::take(&mut self.is_reading_former), self.saved.is_present(), self.key.as_ref()) {
            (false, false, Some(_)) => {
                self.is_reading_former = true;
                self.recall(cx);
            }
            (true, true, Some(key)) => {
                cx.effects.start(Service::WriteStorage, object! { "key" => key, "text" => text }, Purpose::Nothing);
                cx.effects.start(Service::WriteStorage, object! { "key" => self.former_key.take() }, Purpose::Nothing);
            }
            _ => {}
        }
    }

    pub fn store(&self, cx: &mut Context, request: RequestId, state: Json) -> Reply {
        let offered = cx.profile.capability(Capability::ViewState);
        if offered.get("readOnly").is_true() {
            return Err(Refusal::Params("view state is read-only in this host".into()));
        }
        let Some(key) = &self.key else { return refuse(Failure::DENIED, "The conversation was reset") };
        let text = state.is_object().then(|| state.serialize()).flatten();
        let (bytes, limit) =
            (text.as_ref().map_or(0, Json::bytes), offered.get("maxBytes").count().unwrap_or(DEFAULT_MAX_BYTES));
        if bytes > limit as usize {
            return Err(Refusal::Params(format!("the state is {bytes} bytes, and the limit is {limit}")));
        }
        cx.start(Service::WriteStorage, object! { "key" => key, "text" => text }, ViewJob::StoreState(request, state));
        LATER
    }

    pub fn stored(&self, cx: &mut Context, request: RequestId, state: &Json, failure: Option<&Failure>) {
        if let Some(failure) = failure {
            cx.raise(ViewStateNotStored { cause: &failure.message });
            return cx.refuse(request, Failure::INTERNAL, "The view state could not be stored");
        }
        cx.signals.extend(self.key.clone().map(|key| Signal::StateStored { key, state: state.clone() }));
        cx.answer(request, &object! {});
    }

    pub fn adopt(&mut self, key: &str, state: &Json) {
        if self.key.as_deref() == Some(key) {
            self.saved = state.clone();
        }
    }

    pub fn forget(&mut self) {
        self.key = None;
    }
}
