//! The host's side of `window.openai`: its globals, and the methods that MCP Apps has no equal for.

use super::Host;
use super::context::changed_keys;
use super::requests::{Refusal, Served, refuse, required_text};
use crate::conversation::Question;
use crate::effects::Purpose;
use crate::findings::{Code, Scope};
use crate::json::Json;
use crate::trace::Lane;
use crate::view::{Asker, Stage, View};
use crate::{Failure, Id, Output, Service, limits, object};

impl Host {
    /// The globals that the view starts with. None under a host without `window.openai`.
    pub(super) fn seed_openai(&mut self, id: Id) -> Option<Json> {
        let view = self.views.find(id).filter(|view| view.profile.has_feature("openai"))?;
        let state = view.state.saved_state.clone().or(Json::null());
        let globals = self.openai_globals(view);
        self.views.find_mut(id)?.state.openai.globals = globals.clone();
        Some(globals.with("widgetState", state))
    }

    /// For a result that the view has just been given.
    pub(super) fn close_if_asked(&mut self, id: Id, result: &Json) {
        let is_honoured = self.views.find(id).is_some_and(|view| view.profile.has_feature("openai"));
        if is_honoured && result.get("_meta").get("openai/closeWidget").is_true() {
            self.close_view(id, "The result asked for the view to be closed.");
        }
    }

    pub(super) fn sync_openai(&mut self, id: Id) {
        let Some(view) = self
            .views
            .find(id)
            .filter(|view| view.state.openai.globals.is_present() && view.state.stage >= Stage::Handshake)
        else {
            return;
        };
        if !view.state.mounted {
            return;
        }
        let globals = self.openai_globals(view);
        let changes = changed_keys(&view.state.openai.globals, &globals);
        if let (Some(view), Some(text)) = (self.views.find_mut(id), changes.serialize().filter(|_| !changes.is_empty()))
        {
            view.state.openai.globals = globals;
            self.effects.record(Some(id), Lane::ToView, "openai:set_globals", text.clone());
            self.effects.outputs.push(Output::Post { view: id, item: object! { "globals" => text } });
        }
    }

    fn openai_globals(&self, view: &View) -> Json {
        let context = self.context_for(view);
        let call = self.calls.find(view.call);
        let sent_before = |key: &str| view.state.openai.globals.get(key).is_present();
        // Many apps read the globals once, so what is known is there from the start, unless a switch holds it back.
        let is_held = |tokens: &[&str]| call.is_some_and(|call| tokens.iter().any(|token| call.switched(token)));
        let has_input =
            !is_held(&["late-input", "stream-input"]) || view.state.delivery.input || sent_before("toolInput");
        let has_result = !is_held(&["late-input", "stream-input", "delay"])
            || view.state.delivery.outcome
            || sent_before("toolResponseMetadata");
        let result = Json::from(call.filter(|_| has_result).and_then(|call| call.result()));
        let metadata = result.is_present().then(|| {
            result.get("_meta").with("openai/widgetSessionId", format!("{}-{}", self.environment.nonce, view.id).into())
        });
        let dimensions = context.get("containerDimensions");
        // An inline height follows the content, so as a maximum it must not fall with it.
        let height = dimensions.get("height").count().map(|height| {
            if dimensions.has("width") { height } else { height.max(view.profile.reported_height.unwrap_or(0)) }
        });
        let device = match (context.get("platform").is("mobile"), self.settings.width()) {
            (true, Some(700..)) => "tablet",
            (true, _) => "mobile",
            (false, _) => "desktop",
        };
        let modal = view.state.openai.modal.as_ref();
        object! {
            "toolInput" => Json::from(call.filter(|_| has_input).map(|call| &call.arguments)).or(Json::null()),
            "toolOutput" => result.get("structuredContent").or(Json::null()),
            "toolResponseMetadata" => Json::from(metadata).or(Json::null()),
            "theme" => context.get("theme"),
            "locale" => context.get("locale"),
            "displayMode" => context.get("displayMode"),
            "maxHeight" => dimensions.get("maxHeight").or(height.into()),
            "safeArea" => object! { "insets" => context.get("safeAreaInsets") },
            "userAgent" => object! { "device" => object! { "type" => device }, "capabilities" => context.get("deviceCapabilities") },
            "view" => object! { "mode" => if modal.is_some() { "modal" } else { view.state.mode.name() }, "params" => modal },
        }
    }

    /// The app reads `window.openai`, which in ChatGPT does the job of a handshake.
    pub(super) fn openai_used(&mut self, id: Id) {
        if let Some(view) =
            self.views.find_mut(id).filter(|view| view.profile.has_feature("openai") && !view.state.openai.used)
        {
            view.state.openai.used = true;
            self.note_use(id, "window.openai", &|profile| !profile.has_feature("openai"));
            self.deliver(id);
        }
    }

    pub(super) fn serve_openai(&mut self, asker: Asker, name: &str, params: &Json) -> Served {
        match name {
            "setWidgetState" => self.set_widget_state(asker, params),
            "requestModal" => self.open_modal(asker.view, params),
            "setOpenInAppUrl" => {
                let url = self
                    .openable(&required_text(params, "href")?)
                    .ok_or(Refusal::Params("href must be an http or https URL".into()))?;
                self.views
                    .find_mut(asker.view)
                    .into_iter()
                    .for_each(|view| view.state.openai.open_in_app = Some(url.clone()));
                Ok(Some(object! {}))
            }
            "uploadFile" => self.add_file(params),
            "selectFiles" => self.ask_person(asker, Question::SelectFiles),
            "getFileDownloadUrl" => match self.files.iter().find(|file| file.get("fileId") == params.get("fileId")) {
                Some(file) => Ok(Some(object! { "downloadUrl" => file.get("dataUrl") })),
                None => Err(Refusal::Params(format!("there is no file {}", params.get("fileId").brief()))),
            },
            "requestCheckout" => self.ask_person(asker, Question::Checkout(params.get("session"))),
            _ => refuse(Failure::UNKNOWN_METHOD, "Method not found"),
        }
    }

    /// ChatGPT shows widget state to its model, except `privateContent`.
    fn set_widget_state(&mut self, asker: Asker, params: &Json) -> Served {
        let served = self.set_view_state(asker, "", params)?;
        let state = params.get("state");
        let shown = if state.has("modelContent") || state.has("privateContent") {
            object! { "modelContent" => state.get("modelContent"), "imageIds" => state.get("imageIds") }
        } else {
            state
        };
        self.set_model_context(asker.view, object! { "structuredContent" => shown.is_object().then_some(shown) });
        Ok(served)
    }

    fn open_modal(&mut self, id: Id, params: &Json) -> Served {
        let Some(view) = self.views.find(id).filter(|view| !view.state.closing) else {
            return refuse(Failure::DENIED, "The view is being closed");
        };
        let uri = params.get("template").text().unwrap_or(view.state.uri.clone());
        if !uri.starts_with("ui://") {
            return Err(Refusal::Params("template must be a ui:// URI".into()));
        }
        if view.state.openai.modal.is_some() {
            return refuse(Failure::DENIED, "A modal cannot open another");
        }
        let (call, profile) = (view.call, view.profile.clone());
        for modal in self.live_views(&|view| view.state.openai.modal.is_some()) {
            self.close_view(modal, "Another modal has opened.");
        }
        self.open_view(call, profile, &uri, Some(params.get("params").or(object! {})));
        Ok(Some(object! {}))
    }

    /// Files live in memory until the conversation ends.
    pub(super) fn add_file(&mut self, file: &Json) -> Served {
        let data = file.get("dataUrl");
        if data.head(5) != "data:" {
            return Err(Refusal::Params("the file has no data".into()));
        }
        if self.files.iter().map(|file| file.get("dataUrl").len() + 1_000).sum::<usize>() + data.len()
            > limits::UPLOADED_CHARACTERS
        {
            let limit = format!("{} MB", limits::UPLOADED_CHARACTERS >> 20);
            self.effects.raise(
                Scope::Attempt,
                Code::LimitExceeded,
                &["The size of all uploads", &limit, "the file was refused"],
            );
            return refuse(Failure::DENIED, &format!("Uploads are limited to {limit}"));
        }
        let id = format!("file_{}", self.effects.new_id());
        self.files.push(object! { "fileId" => &id, "fileName" => file.get("fileName").head(200), "mimeType" => file.get("mimeType").head(200), "dataUrl" => data });
        Ok(Some(object! { "fileId" => id }))
    }

    pub(super) fn files_selected(&mut self, asker: Asker, allow: bool) {
        let files: Json = self.files.iter().filter(|_| allow).map(|file| file.without("dataUrl")).collect();
        self.answer(asker, Ok(object! { "files" => files }));
    }

    pub(super) fn checked_out(&mut self, asker: Asker, session: &Json) {
        let id = format!("simulated_order_{}", self.effects.new_id());
        let order = object! { "id" => id, "checkout_session_id" => session.get("id"), "status" => "completed", "simulated" => true };
        self.answer(asker, Ok(order));
    }

    pub(super) fn open_in_app(&mut self, id: Id) {
        if let Some(url) = self.views.find(id).and_then(|view| view.state.openai.open_in_app.as_ref()) {
            self.effects.start(Service::OpenLink, object! { "url" => url }, Purpose::Nothing);
        }
    }
}
