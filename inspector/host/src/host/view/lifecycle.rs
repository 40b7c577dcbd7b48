//! A view from its link to its last message: reading, the frame, the handshake, delivery and teardown.

use super::connection::{Handshake, Quota, Reply, answered, refuse};
use super::delivery::Delivery;
use super::{Context, Phase, Session, Signal, Stage, capabilities, handshake, openai};
use crate::effects::trace::Lane;
use crate::effects::{Event, Purpose, Timer, ViewJob, ViewTimer};
use crate::findings::handshake::ViewNotStarted;
use crate::findings::messages::{MessageMalformed, MessageMisdirected, TeardownUnanswered};
use crate::findings::runtime::ViewUnresponsive;
use crate::findings::sandbox::*;
use crate::findings::{Blame, Finding, limit_exceeded};
use crate::json::Json;
use crate::model::profile::{Capability, Feature, Profile, Sent};
use crate::model::proxy::ProxyEvent;
use crate::model::request::Initialize;
use crate::model::settings::SetBy;
use crate::{DisplayMode, Failure, FrameEvent, Millis, Output, Setting, limits, object};

/// A proxy announces itself before its frame fires `load`, so little more is needed after that.
const GRACE_AFTER_LOAD: Millis = 2_000;

/// Why a frame goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    TornDown,
    /// It did not answer its teardown in time.
    Overstayed,
    Cut,
}

impl Session {
    pub(super) fn height(&self, profile: &Profile) -> u32 {
        self.layout.height(profile, self.host_context.bounds())
    }

    pub(super) fn build_context(&self, cx: &Context) -> Json {
        self.host_context.build(cx, self.display.mode(), self.height(cx.profile))
    }

    pub fn open(&mut self, cx: &mut Context) {
        if !self.display.is_modal() {
            cx.effects.emit(Event::ViewOpened(cx.sender()));
        }
        self.state.recall(cx);
        if self.document.find(cx) {
            self.mount(cx);
        }
    }

    pub(super) fn mount(&mut self, cx: &mut Context) {
        if !self.document.check(cx) {
            return;
        }
        cx.life.enter(Phase::Running);
        cx.reach(Stage::Sandbox);
        cx.signals.push(Signal::Mounted { uri: self.document.uri().into(), html: self.document.html().clone() });
        self.refresh_overrides(cx);
        self.display.declare(self.document.resource().display_modes());
        self.display.choose_first(cx, self.host_context.overrides(), self.document.resource().preferred_mode());
        capabilities::note_declarations(cx, &self.document);
    }

    fn refresh_overrides(&mut self, cx: &mut Context) {
        self.host_context.refresh_overrides(cx);
        self.display.offer(cx.profile, self.host_context.overrides());
    }

    pub fn open_frame(&mut self, cx: &mut Context) {
        let (url, allow) = (cx.config.sandbox().proxy_url.clone(), self.document.allow(cx.profile));
        cx.effects.output(Output::Mount { view: cx.id, url, allow });
        cx.deadline(limits::SILENCE, ViewTimer::Stalled);
    }

    pub fn frame_event(&mut self, cx: &mut Context, event: &FrameEvent) {
        if !cx.life.has_frame() {
            return;
        }
        let is_window_message = matches!(event, FrameEvent::FromProxy(_) | FrameEvent::PostedToTop);
        if is_window_message && !cx.connection.admits(Quota::WindowMessages, cx.effects.now()) {
            let most = limits::WINDOW_MESSAGES_IN_FIVE_SECONDS;
            return self.stop_flood(cx, &format!("{most} in 5 s to a window other than window.parent"));
        }
        match event {
            FrameEvent::Loaded if cx.life.stage() == Stage::Sandbox => {
                cx.deadline(GRACE_AFTER_LOAD, ViewTimer::Stalled)
            }
            FrameEvent::Loaded => {}
            FrameEvent::Refused(cause) => self.stop(cx, SandboxBlockedByPage { cause }.into()),
            FrameEvent::FromProxy(message) => self.heard_proxy(cx, message),
            FrameEvent::FromView(item) => self.heard_view(cx, item),
            FrameEvent::PostedToTop => cx.raise(MessageMisdirected { target: "window.top" }),
            // A frame that is hidden keeps the size it had.
            FrameEvent::Resized { width: 0, .. } => {}
            FrameEvent::Resized { width, height } => {
                self.host_context.resize(*width, *height);
                self.sync(cx);
            }
            FrameEvent::OnScreen(is_on_screen) => self.layout.set_on_screen(*is_on_screen),
        }
    }

    fn heard_proxy(&mut self, cx: &mut Context, message: &Json) {
        let Some((method, event)) = ProxyEvent::decode(message) else {
            return match message.serialize() {
                Some(text) => self.heard_view(cx, &text),
                None => cx.raise(MessageMalformed { problem: "JSON cannot carry it" }),
            };
        };
        cx.effects.record_cause(Some(cx.id), Lane::Sandbox, &method, message.serialize().unwrap_or(Json::from("null")));
        match event {
            // A spare proxy that a browser reloads on moving it announces itself a second time.
            ProxyEvent::Ready if cx.life.stage() <= Stage::Script => self.load(cx),
            ProxyEvent::ViewStarted { origin } if cx.life.stage() == Stage::Script => {
                self.document.set_origin(&origin);
                cx.reach(Stage::Handshake);
                cx.deadline(limits::SILENCE, ViewTimer::Stalled);
                self.sync(cx);
            }
            ProxyEvent::BaseUriBlocked => {
                let cause = "its base-uri directive would show this page's URL to the app";
                self.stop(cx, SandboxBlockedByPage { cause }.into());
            }
            ProxyEvent::ViewOriginUnreachable => self
                .stop(cx, SandboxViewOriginUnreachable { url: cx.config.settings().get(Setting::SandboxUrl) }.into()),
            // A proxy that the browser reloads takes its view with it.
            ProxyEvent::ViewNavigated | ProxyEvent::ViewStarted { .. } | ProxyEvent::Ready => {
                self.stop(cx, ViewNavigated {}.into())
            }
            ProxyEvent::Unknown => {}
        }
    }

    fn load(&mut self, cx: &mut Context) {
        self.host_context.sync_proxy_theme(cx, true);
        cx.after(0, ViewTimer::Prepare);
        let openai = cx.profile.has(Feature::OpenAi).then(|| {
            let context = self.build_context(cx);
            object! { "globals" => self.openai.seed(cx, &context, self.delivery, self.state.saved()) }
        });
        let own_origin = cx.config.sandbox().template.as_ref().map(|template| {
            let identity = self.document.identity(cx.config, cx.app);
            cx.signals.push(Signal::Loading { identity: identity.clone() });
            object! { "template" => template, "identity" => identity }
        });
        cx.reach(Stage::Script);
        cx.deadline(limits::SILENCE, ViewTimer::Stalled);
        let params = object! {
            "policy" => &self.document.policy().text,
            "allow" => self.document.allow(cx.profile),
            "title" => cx.call.tool().title(),
            "size" => self.host_context.frame_size().map(|(width, height)| Json::from_iter([width, height])),
            "ownOrigin" => own_origin,
        };
        let html = self.document.html();
        let traced = params.with("html", format!("({} characters)", html.len()).into()).serialize().unwrap_or_default();
        cx.effects.record(Some(cx.id), Lane::Sandbox, "ui/notifications/sandbox-resource-ready", traced);
        let (params, runtime) = (params.with("html", html.clone()), object! { "openai" => openai });
        cx.effects.output(Output::Load { view: cx.id, params, runtime });
    }

    pub(super) fn initialize(&mut self, cx: &mut Context, initialize: Result<Initialize, &str>) -> Reply {
        let initialize = match initialize {
            Ok(initialize) => initialize,
            Err(problem) => {
                handshake::report_invalid(cx, problem);
                return refuse(Failure::INVALID_PARAMS, problem);
            }
        };
        handshake::begin(cx, &initialize);
        cx.deadline(limits::SILENCE, ViewTimer::Stalled);
        // A new connection has had nothing yet.
        self.delivery = Delivery::Nothing;
        self.tools.reset(initialize.has_tools && !cx.life.is_closing());
        self.display.declare(self.document.resource().display_modes().or(initialize.modes));
        self.display.keep_to_allowed(cx);
        let context = self.build_context(cx);
        let state = capabilities::offered(cx, Capability::ViewState).is_present().then(|| self.state.saved());
        self.host_context.note_sent(context.clone());
        answered(object! {
            "protocolVersion" => handshake::PROTOCOL_VERSION,
            "hostInfo" => cx.profile.data().get("hostInfo"),
            "hostCapabilities" => capabilities::advertised(cx, &self.document),
            "hostContext" => context.with("viewState", state.into()),
        })
    }

    pub(super) fn initialized(&mut self, cx: &mut Context) {
        if handshake::finish(cx) {
            cx.cancel(ViewTimer::Stalled);
            self.sync(cx);
            self.deliver(cx);
            self.tools.list(cx);
        }
    }

    /// Sends whatever of its call is due. It is safe to call at any time.
    pub fn deliver(&mut self, cx: &mut Context) {
        // A view on `window.openai` alone goes through the same steps, and reads them from its globals.
        let has_only_openai = self.openai.is_used() && cx.connection.handshake() == Handshake::None;
        let is_listening = cx.life.is_running() && (cx.is_initialized() || has_only_openai);
        let has_ended = is_listening && self.delivery.advance(cx, self.layout.has_reported());
        if is_listening && has_only_openai {
            cx.cancel(ViewTimer::Stalled);
        }
        if self.openai.is_listening(cx) {
            self.openai.send_changes(cx, &self.build_context(cx), self.delivery);
        }
        self.close_if_asked(cx, cx.call.result().filter(|_| has_ended));
    }

    /// For a result that the view has just been given.
    pub(super) fn close_if_asked(&mut self, cx: &mut Context, result: Option<Json>) {
        if result.is_some_and(|result| openai::asks_to_close(cx, &result)) {
            self.close(cx, "The result asked for the view to be closed.");
        }
    }

    /// Tells the view how its context has changed.
    pub(super) fn sync(&mut self, cx: &mut Context) {
        let has_globals = self.openai.is_listening(cx);
        let takes_changes = cx.is_initialized() && cx.life.is_running() && cx.profile.sends(Sent::ContextChanges);
        let Some(context) = (has_globals || takes_changes).then(|| self.build_context(cx)) else { return };
        if has_globals {
            self.openai.send_changes(cx, &context, self.delivery);
        }
        if takes_changes {
            self.host_context.send_changes(cx, &context);
        }
    }

    pub fn follow_config(&mut self, cx: &mut Context, has_new_overrides: bool, mode: Option<DisplayMode>) {
        if has_new_overrides && cx.life.has_frame() {
            self.refresh_overrides(cx);
            self.display.keep_to_allowed(cx);
        }
        if let Some(mode) = mode {
            self.display.enter(cx, mode);
        }
        self.host_context.sync_proxy_theme(cx, false);
        self.sync(cx);
    }

    pub fn change_mode(&mut self, cx: &mut Context, mode: DisplayMode, by: SetBy) {
        self.display.change(cx, mode, by);
        self.sync(cx);
    }

    pub fn timer_fired(&mut self, cx: &mut Context, timer: ViewTimer) {
        let is_sound = cx.life.has_frame() && cx.life.failure().is_none();
        match timer {
            ViewTimer::Stalled if is_sound => self.stalled(cx),
            ViewTimer::Unresponsive if is_sound => cx.fail(ViewUnresponsive {}.into()),
            ViewTimer::CheckAlive if cx.life.has_frame() => self.layout.measure(cx),
            ViewTimer::Stalled | ViewTimer::Unresponsive | ViewTimer::CheckAlive => {}
            ViewTimer::Prepare => _ = (cx.config.time_zone(), cx.call.result_text()),
            ViewTimer::Deliver => self.deliver(cx),
            ViewTimer::Quiet | ViewTimer::SecondLook => {
                let is_waiting = cx.connection.open_requests() > 0 && self.consent.prompts().next().is_none();
                self.layout.check_quiet(cx, is_waiting);
            }
            ViewTimer::ReleaseSize => self.layout.release_height(cx.now()),
            ViewTimer::ListTools => self.tools.list(cx),
            ViewTimer::TeardownOver => {
                cx.raise(TeardownUnanswered {});
                self.end(cx, Ending::Overstayed, Phase::Gone);
            }
        }
    }

    /// The present stage has taken too long. The view may yet pass it, which takes the finding back.
    fn stalled(&mut self, cx: &mut Context) {
        match (cx.life.stage(), &cx.config.sandbox().proxy_url) {
            (Stage::Sandbox, Some(_)) => {
                cx.fail(SandboxUnreachable { url: cx.config.settings().get(Setting::SandboxUrl) }.into())
            }
            (Stage::Sandbox, None) => {
                cx.fail(SandboxBlockedByPage { cause: "its script never ran, as under a strict script-src" }.into())
            }
            (Stage::Script, _) => cx.fail(ViewNotStarted {}.into()),
            (stage, _) if stage == Stage::Handshake || cx.connection.handshake() == Handshake::Answered => {
                self.layout.measure(cx);
                handshake::report_stall(cx, &self.document);
            }
            _ => {}
        }
    }

    /// Asks the view to tear down. It goes once it has answered or had long enough.
    pub fn close(&mut self, cx: &mut Context, reason: &str) {
        if cx.life.is_closing() {
            return;
        }
        let can_answer = cx.profile.sends(Sent::Teardown) && !cx.life.is_hung(self.layout.is_measuring());
        let (params, purpose) = (object! { "reason" => reason }, cx.purpose(ViewJob::Teardown));
        if !can_answer || cx.ask("ui/resource-teardown", &params, purpose).is_none() {
            return self.end(cx, Ending::Cut, Phase::Gone);
        }
        cx.life.enter(Phase::Closing);
        self.tools.reset(false);
        cx.effects.output(Output::Retire(cx.id));
        cx.after(limits::TEARDOWN_WAIT / 3, ViewTimer::CheckAlive);
        cx.deadline(limits::TEARDOWN_WAIT, ViewTimer::TeardownOver);
        // Its calls go on, since one may be a save. Its questions to the person do not.
        for prompt in Vec::from_iter(self.consent.prompts().map(|prompt| prompt.id)) {
            self.decide(cx, prompt, false);
        }
    }

    pub(super) fn stop_flood(&mut self, cx: &mut Context, limit: &str) {
        self.stop(cx, limit_exceeded(Blame::App, "The view's rate of messages", limit, "it was stopped"));
    }

    /// Ends the frame at once, and leaves the reason in its place.
    fn stop(&mut self, cx: &mut Context, reason: Finding) {
        self.layout.stop_measuring();
        self.display.reset();
        cx.fail(reason);
        self.lose_frame(cx);
    }

    pub fn lose_frame(&mut self, cx: &mut Context) {
        self.end(cx, Ending::Cut, if cx.life.is_closing() { Phase::Gone } else { Phase::Stopped });
    }

    /// Refuses whatever the view is still waiting for, and takes its frame away.
    pub(super) fn end(&mut self, cx: &mut Context, ending: Ending, next: Phase) {
        self.consent.clear();
        self.tools.reset(false);
        for timer in [ViewTimer::Stalled, ViewTimer::Unresponsive, ViewTimer::SecondLook, ViewTimer::TeardownOver] {
            cx.cancel(timer);
        }
        // A view may send a save and not wait for the answer, so that gets a little longer.
        cx.abort(&|job| !matches!(job, ViewJob::Forward { tool: Some(_), .. } | ViewJob::StoreState(..)));
        let id = Some(cx.id);
        for job in cx.effects.jobs(&|purpose: &Purpose| purpose.view() == id) {
            cx.effects.after(limits::TEARDOWN_WAIT, Timer::Abort(job));
        }
        if cx.life.has_frame() {
            while let Some(request) = cx.connection.oldest_request() {
                cx.refuse(request, Failure::DENIED, "The view is being closed");
            }
            let is_mute = self.layout.is_measuring();
            let is_hung = cx.life.is_hung(is_mute) || (is_mute && ending == Ending::Overstayed);
            cx.signals.push(Signal::FrameEnded { is_hung, has_torn_down: ending == Ending::TornDown });
        }
        cx.life.enter(next);
        cx.effects.fail_jobs_of(cx.id);
    }
}
