//! The exchange with a view's proxy frame, up to a running script, and the deadline on each step.

use super::Host;
use crate::effects::Timer;
use crate::findings::{Code, Scope};
use crate::json::Json;
use crate::policy::permissions::allow_attribute;
use crate::trace::Lane;
use crate::view::{Handshake, Stage};
use crate::{FrameEvent, Id, Millis, Output, Setting, limits, object};

/// A proxy announces itself before its frame fires `load`, so little more is needed after that.
const GRACE_AFTER_LOAD: Millis = 2_000;

/// A message for a proxy itself, which it does not relay.
pub fn proxy_message(name: &str, params: Json) -> Json {
    object! { "jsonrpc" => "2.0", "method" => format!("ui/notifications/sandbox-{name}"), "params" => params }
}

impl Host {
    pub(super) fn frame_event(&mut self, id: Id, event: FrameEvent) {
        let Some(view) = self.views.find_mut(id).filter(|view| view.state.mounted) else { return };
        let is_window_message = matches!(event, FrameEvent::FromProxy(_) | FrameEvent::PostedToTop);
        if is_window_message
            && !view.state.window_rate.admits(self.effects.now, limits::WINDOW_MESSAGES_IN_FIVE_SECONDS, 5_000)
        {
            let limit =
                format!("{} in 5 s to a window other than window.parent", limits::WINDOW_MESSAGES_IN_FIVE_SECONDS);
            return self.abandon(id, Code::LimitExceeded, &["The view's rate of messages", &limit, "it was stopped"]);
        }
        match event {
            FrameEvent::Loaded if view.state.stage == Stage::Sandbox => {
                self.effects.after(GRACE_AFTER_LOAD, Timer::Stalled(id))
            }
            FrameEvent::Loaded => {}
            FrameEvent::Refused(cause) => self.abandon(id, Code::SandboxBlocked, &[&cause]),
            FrameEvent::FromProxy(message) => self.heard_proxy(id, &message),
            FrameEvent::FromView(item) => self.view_item(id, &item),
            FrameEvent::PostedToTop => self.effects.raise(view.scope(), Code::MessageMisdirected, &["window.top"]),
            // A frame that is hidden keeps the size it had.
            FrameEvent::Resized { width: 0, .. } => {}
            FrameEvent::Resized { width, height } => {
                view.state.frame_size = Some((width, height));
                self.sync_context(id);
            }
            FrameEvent::OnScreen(is_on_screen) => view.state.activity.off_screen = !is_on_screen,
        }
    }

    fn heard_proxy(&mut self, id: Id, message: &Json) {
        let (method, params) = (message.get("method").string(), message.get("params"));
        let Some(event) = method.strip_prefix("ui/notifications/sandbox-") else {
            return match message.serialize() {
                Some(text) => self.view_item(id, &text),
                None => self.effects.raise(Scope::View(id), Code::MessageMalformed, &["JSON cannot carry it"]),
            };
        };
        self.effects.cause = Some(self.effects.record(
            Some(id),
            Lane::Sandbox,
            &method,
            message.serialize().unwrap_or(Json::from("null")),
        ));
        let url = self.settings.get(Setting::SandboxUrl).to_owned();
        let Some(view) = self.views.find_mut(id) else { return };
        match (event, params.get("reason").string().as_str()) {
            // A spare proxy that a browser reloads on moving it announces itself a second time.
            ("proxy-ready", _) if view.state.stage <= Stage::Script => self.load(id),
            ("view-started", _) if view.state.stage == Stage::Script => {
                view.state.origin = params.get("origin").head(300);
                view.reach(&mut self.effects, Stage::Handshake);
                self.effects.after(limits::SILENCE, Timer::Stalled(id));
                self.sync_openai(id);
            }
            ("failed", "base-uri") => self.abandon(
                id,
                Code::SandboxBlocked,
                &["its base-uri directive would show this page's URL to the app"],
            ),
            ("failed", "view-origin") => self.abandon(id, Code::SandboxViewOrigin, &[&url]),
            ("failed" | "view-started", _) => self.abandon(id, Code::ViewNavigated, &[]),
            // The browser has reloaded the proxy, and the view went with it.
            ("proxy-ready", _) => self.abandon(id, Code::ViewNavigated, &[]),
            _ => {}
        }
    }

    /// A frame whose colour scheme differs from its parent's gets an opaque backdrop, so the proxy must match ours.
    pub(super) fn sync_proxy_theme(&mut self, id: Id) {
        let dark = self.is_dark();
        if self
            .views
            .find_mut(id)
            .is_some_and(|view| view.state.mounted && view.state.proxy_is_dark.replace(dark) != Some(dark))
        {
            let params = object! { "theme" => if dark { "dark" } else { "light" } };
            self.effects.outputs.push(Output::TellProxy { view: id, message: proxy_message("theme", params) });
        }
    }

    fn load(&mut self, id: Id) {
        self.views.find_mut(id).into_iter().for_each(|view| view.state.proxy_is_dark = None);
        self.sync_proxy_theme(id);
        self.effects.after(0, Timer::Prepare(id));
        let runtime = object! { "openai" => self.seed_openai(id).map(|globals| object! { "globals" => globals }) };
        let title = self.call_of(id).map(|call| call.tool.title()).unwrap_or_default();
        let own_origin = self.claim_origin(id);
        let Some(view) = self.views.find_mut(id) else { return };
        view.reach(&mut self.effects, Stage::Script);
        self.effects.after(limits::SILENCE, Timer::Stalled(id));
        let ui = view.state.resource.ui();
        let params = object! {
            "policy" => &view.state.policy.text,
            "allow" => allow_attribute(&ui, &view.profile),
            "title" => title,
            "size" => view.state.frame_size.map(|(width, height)| Json::from_iter([width, height])),
            "ownOrigin" => own_origin,
        };
        let traced = params.with("html", format!("({} characters)", view.state.html_size).into());
        self.effects.record(
            Some(id),
            Lane::Sandbox,
            "ui/notifications/sandbox-resource-ready",
            traced.serialize().unwrap_or_default(),
        );
        self.effects.outputs.push(Output::Load {
            view: id,
            params: params.with("html", view.state.html.clone()),
            runtime,
        });
    }

    /// The view's present stage has taken too long. It may yet pass it, which takes the finding back.
    pub(super) fn stalled(&mut self, id: Id) {
        let url = self.settings.get(Setting::SandboxUrl);
        let Some(view) = self.views.find_mut(id).filter(|view| view.state.mounted && view.state.failure.is_none())
        else {
            return;
        };
        match (view.state.stage, &self.sandbox.proxy_url) {
            (Stage::Sandbox, Some(_)) => view.fail(&mut self.effects, Code::SandboxSilent, &[url]),
            (Stage::Sandbox, None) => view.fail(
                &mut self.effects,
                Code::SandboxBlocked,
                &["its script never ran, as under a strict script-src"],
            ),
            (Stage::Script, _) => view.fail(&mut self.effects, Code::ScriptSilent, &[]),
            (stage, _) if stage == Stage::Handshake || view.state.handshake == Handshake::Answered => {
                self.handshake_stalled(id)
            }
            _ => {}
        }
    }
}
