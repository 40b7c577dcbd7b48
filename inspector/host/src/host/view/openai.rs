//! The host's side of `window.openai`: its globals, and the methods that MCP Apps has no equal for.

use super::connection::{Refusal, Reply, answered, refuse};
use super::delivery::Delivery;
use super::{Context, Signal, Stage, capabilities};
use crate::effects::trace::Lane;
use crate::json::Json;
use crate::model::host_context::changed_keys;
use crate::model::profile::Feature;
use crate::model::switches::Switch;
use crate::{Failure, object};

pub(super) struct OpenAi {
    /// The params of `requestModal`, for a view that is a modal.
    modal: Option<Json>,
    app_url: Option<String>,
    /// The app has touched `window.openai`.
    is_used: bool,
    /// As the view has them. Missing until it loads.
    globals: Json,
}

impl OpenAi {
    pub fn new(modal: Option<Json>) -> OpenAi {
        OpenAi { modal, app_url: None, is_used: false, globals: Json::default() }
    }

    pub fn app_url(&self) -> Option<&str> {
        self.app_url.as_deref()
    }

    pub fn is_used(&self) -> bool {
        self.is_used
    }

    /// In ChatGPT, reading `window.openai` does the job of a handshake. True the first time.
    pub fn note_use(&mut self, cx: &mut Context) -> bool {
        let is_first = cx.profile.has(Feature::OpenAi) && !std::mem::replace(&mut self.is_used, true);
        if is_first {
            capabilities::note_use(cx, "window.openai", &|profile| !profile.has(Feature::OpenAi));
        }
        is_first
    }

    /// The globals that the view starts with.
    pub fn seed(&mut self, cx: &Context, context: &Json, delivery: Delivery, state: Json) -> Json {
        self.globals = self.build(cx, context, delivery);
        self.globals.with("widgetState", state)
    }

    pub fn is_listening(&self, cx: &Context) -> bool {
        self.globals.is_present() && cx.life.has_frame() && cx.life.stage() >= Stage::Handshake
    }

    pub fn send_changes(&mut self, cx: &mut Context, context: &Json, delivery: Delivery) {
        let globals = self.build(cx, context, delivery);
        let changes = changed_keys(&self.globals, &globals);
        if let Some(text) = changes.serialize().filter(|_| !changes.is_empty()) {
            self.globals = globals;
            cx.effects.record(Some(cx.id), Lane::ToView, "openai:set_globals", text.clone());
            cx.post(object! { "globals" => text });
        }
    }

    fn build(&self, cx: &Context, context: &Json, delivery: Delivery) -> Json {
        // Many apps read the globals once, so what is known is there from the start, unless a switch holds it back.
        let switches = &cx.call.switches;
        let is_input_held = switches.has(Switch::LateInput) || switches.has(Switch::StreamInput);
        let has_input = !is_input_held || delivery >= Delivery::Input || self.globals.has("toolInput");
        let has_result = !(is_input_held || switches.has(Switch::Delay))
            || delivery == Delivery::Outcome
            || self.globals.has("toolResponseMetadata");
        let result = Json::from(cx.call.result().filter(|_| has_result));
        let session = || format!("{}-{}", cx.config.environment().nonce, cx.id).into();
        let metadata = result.is_present().then(|| result.get("_meta").with("openai/widgetSessionId", session()));
        let dimensions = context.get("containerDimensions");
        // An inline height follows the content, so as a maximum it must not fall with it.
        let least = cx.profile.reported_height.filter(|_| !dimensions.has("width")).unwrap_or(0);
        let height = dimensions.get("height").count().map(|height| height.max(least));
        let device = match (context.get("platform").is("mobile"), cx.config.settings().width()) {
            (true, Some(700..)) => "tablet",
            (true, _) => "mobile",
            (false, _) => "desktop",
        };
        let mode = if self.modal.is_some() { "modal".into() } else { context.get("displayMode") };
        object! {
            "toolInput" => Json::from(has_input.then(|| cx.call.arguments())).or(Json::null()),
            "toolOutput" => result.get("structuredContent").or(Json::null()),
            "toolResponseMetadata" => Json::from(metadata).or(Json::null()),
            "theme" => context.get("theme"),
            "locale" => context.get("locale"),
            "displayMode" => context.get("displayMode"),
            "maxHeight" => dimensions.get("maxHeight").or(height.into()),
            "safeArea" => object! { "insets" => context.get("safeAreaInsets") },
            "userAgent" => object! { "device" => object! { "type" => device }, "capabilities" => context.get("deviceCapabilities") },
            "view" => object! { "mode" => mode, "params" => self.modal.as_ref() },
        }
    }

    pub fn set_app_url(&mut self, cx: &Context, href: &str) -> Reply {
        self.app_url =
            Some(cx.config.openable(href).ok_or(Refusal::Params("href must be an http or https URL".into()))?);
        answered(object! {})
    }

    pub fn open_modal(&self, cx: &mut Context, uri: String, params: Json, is_trusted: bool) -> Reply {
        if cx.life.is_closing() {
            return refuse(Failure::DENIED, "The view is being closed");
        }
        if !uri.starts_with("ui://") {
            return Err(Refusal::Params("template must be a ui:// URI".into()));
        }
        if self.modal.is_some() {
            return refuse(Failure::DENIED, "A modal cannot open another");
        }
        cx.signals.push(Signal::OpenModal { uri, params, is_trusted });
        answered(object! {})
    }
}

/// ChatGPT shows widget state to its model, except `privateContent`.
pub(super) fn model_context(state: &Json) -> Json {
    let shown = if state.has("modelContent") || state.has("privateContent") {
        object! { "modelContent" => state.get("modelContent"), "imageIds" => state.get("imageIds") }
    } else {
        state.clone()
    };
    object! { "structuredContent" => shown.is_object().then_some(shown) }
}

pub(super) fn simulated_order(cx: &mut Context, session: &Json) -> Json {
    let id = format!("simulated_order_{}", cx.effects.new_id());
    object! { "id" => id, "checkout_session_id" => session.get("id"), "status" => "completed", "simulated" => true }
}

pub(super) fn asks_to_close(cx: &Context, result: &Json) -> bool {
    cx.profile.has(Feature::OpenAi) && result.get("_meta").get("openai/closeWidget").is_true()
}
