//! What every part of a view is lent while it works: what it may read, and its ways to send, report and signal.

use super::connection::{Connection, Handshake, Refusal, Reply};
use super::life::{Life, Stage};
use crate::effects::trace::Lane;
use crate::effects::{Effects, Purpose, RequestId, Sender, Timer, ViewJob, ViewTimer, envelope_only};
use crate::findings::handshake::*;
use crate::findings::messages::ParamsInvalid;
use crate::findings::sandbox::{SandboxBlockedByPage, SandboxUnreachable};
use crate::findings::{Blame, Code, Finding, Scope, limit_exceeded};
use crate::host::Config;
use crate::host::uploads::Uploads;
use crate::json::Json;
use crate::model::app::App;
use crate::model::call::Call;
use crate::model::profile::{Capability, Feature, Profile};
use crate::{Failure, Id, Millis, Output, Sequence, Service, limits, object};
use std::rc::Rc;

/// What a view's silence was put down to. What was said of its script is not among these, and stands.
const SILENCES: &[Code] = &[
    SandboxUnreachable::CODE,
    SandboxBlockedByPage::CODE,
    ViewNotStarted::CODE,
    HandshakeMissing::CODE,
    ViewNotConnected::CODE,
    HandshakeInvalid::CODE,
    InitializedMissing::CODE,
];

/// What a view tells `Views`.
pub(crate) enum Signal {
    /// It has HTML, and needs a frame.
    Mounted {
        uri: String,
        html: Json,
    },
    Loading {
        identity: String,
    },
    FrameEnded {
        is_hung: bool,
        has_torn_down: bool,
    },
    LeftInline,
    OpenModal {
        uri: String,
        params: Json,
        is_trusted: bool,
    },
    StateStored {
        key: String,
        state: Json,
    },
}

pub(crate) struct Context<'a> {
    pub id: Id,
    pub call: &'a Call,
    pub profile: &'a Rc<Profile>,
    pub config: &'a Config,
    pub app: &'a App,
    pub(super) current: Option<&'a Call>,
    pub(super) takes_app_messages: bool,
    pub(super) life: &'a mut Life,
    pub(super) connection: &'a mut Connection,
    pub(super) uploads: &'a mut Uploads,
    pub(super) effects: &'a mut Effects,
    pub(super) signals: Vec<Signal>,
}

impl Context<'_> {
    pub(super) fn now(&self) -> Millis {
        self.effects.now()
    }

    pub(super) fn scope(&self) -> Scope {
        Scope::View(self.id)
    }

    pub(super) fn sender(&self) -> Sender {
        Sender { view: self.id, call: self.call.id, profile: self.profile.clone() }
    }

    pub(super) fn is_current(&self) -> bool {
        self.current.is_some_and(|current| current.id == self.call.id)
    }

    pub(super) fn is_dark(&self) -> bool {
        self.config.is_dark(self.current)
    }

    pub(super) fn is_initialized(&self) -> bool {
        self.connection.handshake() == Handshake::Done && self.life.has_frame()
    }

    pub(super) fn raise(&mut self, finding: impl Into<Finding>) {
        self.effects.raise(Scope::View(self.id), finding);
    }

    /// The app has gone past a limit.
    pub(super) fn exceeded(&mut self, what: &str, limit: &str, consequence: &str) {
        self.raise(limit_exceeded(Blame::App, what, limit, consequence));
    }

    pub(super) fn has_found(&self, code: Code) -> bool {
        self.effects.findings().has(self.scope(), code)
    }

    pub(super) fn retract(&mut self, matches: &dyn Fn(&Finding) -> bool) {
        self.effects.findings_mut().retract_if(Scope::View(self.id), matches);
    }

    /// The view has not passed its present stage, for this reason.
    pub(super) fn fail(&mut self, finding: Finding) {
        self.life.fail(finding.kind);
        self.raise(finding);
    }

    /// Moves on to a later stage, which takes back any failure of an earlier one.
    pub(super) fn reach(&mut self, stage: Stage) {
        if self.life.advance(stage) {
            self.recover();
        }
    }

    pub(super) fn recover(&mut self) {
        if self.life.recover() {
            self.retract(&|finding| SILENCES.contains(&finding.kind));
        }
    }

    pub(super) fn after(&mut self, delay: Millis, timer: ViewTimer) {
        self.effects.after(delay, Timer::View(self.id, timer));
    }

    pub(super) fn deadline(&mut self, delay: Millis, timer: ViewTimer) {
        self.effects.deadline(delay, Timer::View(self.id, timer));
    }

    pub(super) fn cancel(&mut self, timer: ViewTimer) {
        self.effects.cancel(Timer::View(self.id, timer));
    }

    pub(super) fn is_set(&self, timer: ViewTimer) -> bool {
        self.effects.is_set(Timer::View(self.id, timer))
    }

    pub(super) fn purpose(&self, job: ViewJob) -> Purpose {
        Purpose::View(self.id, job)
    }

    pub(super) fn start(&mut self, service: Service, params: Json, job: ViewJob) {
        self.effects.start(service, params, Purpose::View(self.id, job));
    }

    pub(super) fn abort(&mut self, matches: &dyn Fn(&ViewJob) -> bool) {
        let id = self.id;
        self.effects.abort(&|purpose| matches!(purpose, Purpose::View(view, job) if *view == id && matches(job)));
    }

    /// Something has happened, so the view has not settled.
    pub(super) fn note_activity(&mut self) {
        if self.connection.note_activity(self.effects.now()) {
            self.after(0, ViewTimer::Quiet);
        }
    }

    /// Sends an item to the view runtime itself.
    pub(super) fn post(&mut self, item: Json) {
        self.effects.output(Output::Post { view: self.id, item });
    }

    /// The trace gets the message's text, however it travels.
    fn send(&mut self, label: &str, text: Json, item: Json) -> Sequence {
        self.post(item);
        self.note_activity();
        self.effects.record(Some(self.id), Lane::ToView, label, text)
    }

    /// Sends a notification, unless the view is not ready for any.
    pub fn notify(&mut self, method: &str, params: &Json) {
        self.notify_with_text(method, &params.serialize().unwrap_or_default());
    }

    pub(super) fn notify_with_text(&mut self, method: &str, params: &Json) {
        if self.is_initialized() {
            let opening = Json::from(format!("{{\"jsonrpc\":\"2.0\",\"method\":\"{method}\",\"params\":"));
            let text = opening.followed_by(params).followed_by(&"}".into());
            self.send(method, text.clone(), text);
        }
    }

    /// Says so only if the host advertises `listChanged` under that capability.
    pub fn list_changed(&mut self, capability: Capability, method: &str) {
        if super::capabilities::offered(self, capability).get("listChanged").is_true() {
            self.notify(method, &object! {});
        }
    }

    pub fn prompts_changed(&mut self) {
        if self.profile.has(Feature::PromptsList) {
            self.notify("notifications/prompts/list_changed", &object! {});
        }
    }

    /// Sends a request. The reply comes back as a finished job.
    pub(super) fn ask(&mut self, method: &str, params: &Json, purpose: Purpose) -> Option<Id> {
        let job = self.is_initialized().then(|| self.effects.new_id())?;
        let text = object! { "jsonrpc" => "2.0", "id" => job, "method" => method, "params" => params }.serialize()?;
        let request = self.send(method, text.clone(), text);
        self.effects.expect_from_view(job, self.id, request, purpose);
        Some(job)
    }

    /// Asks about the view's own tools, for which it has a limited time. False if it cannot be asked.
    pub(super) fn ask_in_time(&mut self, method: &str, params: &Json, purpose: Purpose) -> bool {
        let job = self.ask(method, params, purpose);
        job.inspect(|job| self.effects.after(limits::VIEW_TOOL_WAIT, Timer::GiveUp(*job))).is_some()
    }

    pub fn call_own_tool(&mut self, call: Id, params: &Json) -> bool {
        self.ask_in_time("tools/call", params, Purpose::Launch(call))
    }

    /// Sends a reply, if it is not one that comes later.
    pub(super) fn reply(&mut self, request: RequestId, method: &str, reply: Reply) {
        match reply {
            Ok(None) => {}
            Ok(Some(result)) => self.answer(request, &result),
            Err(Refusal::Failed(failure)) => self.answer_with_text(request, Err(&failure), false),
            Err(Refusal::Params(problem)) => {
                self.raise(ParamsInvalid { method, problem: &problem });
                self.refuse(request, Failure::INVALID_PARAMS, &problem);
            }
        }
    }

    pub(super) fn answer(&mut self, request: RequestId, result: &Json) {
        self.answer_with_text(request, Ok(&result.serialize().unwrap_or_default()), false);
    }

    pub(super) fn refuse(&mut self, request: RequestId, code: i32, message: &str) {
        self.answer_with_text(request, Err(&Failure::new(code, message)), false);
    }

    /// Only a request's first answer is sent.
    pub(super) fn answer_with_text(
        &mut self,
        request: RequestId,
        outcome: Result<&Json, &Failure>,
        was_sent_ahead: bool,
    ) {
        let Some(id) = self.connection.close_request(request) else { return };
        let (key, body) = match outcome {
            Ok(text) => (",\"result\":", text.clone()),
            Err(failure) => (",\"error\":", failure.to_json().serialize().unwrap_or_default()),
        };
        // Joining texts spares a large result from being serialised again.
        let opening =
            Json::from("{\"jsonrpc\":\"2.0\",\"id\":").followed_by(&id.serialize().unwrap_or(Json::from("null")));
        let text = opening.followed_by(&key.into()).followed_by(&body).followed_by(&"}".into());
        let item = if request.is_from_openai {
            object! { "openai" => &text }
        } else if was_sent_ahead {
            envelope_only(&opening)
        } else {
            text.clone()
        };
        let reply = self.send("reply", text, item);
        self.effects.trace_mut().pair(request.trace, reply, outcome.is_err());
    }
}
