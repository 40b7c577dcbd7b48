//! Work that takes time: why each job was started, and the checking of what a callback answers.

use super::trace::Lane;
use super::{Effects, Event, SchemaRole};
use crate::findings::embedding::{CallbackFailed, CallbackResultInvalid, CallbackSlow, ViewCallSlow};
use crate::findings::{Blame, Finding, Scope, limit_exceeded};
use crate::json::Json;
use crate::model::content::{A_RESULT, is_result};
use crate::model::prompt::{Download, Question};
use crate::{Failure, Id, Millis, Sequence, Service, limits, object};

/// Names one of a view's requests while it waits for its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RequestId {
    pub number: u32,
    pub trace: Sequence,
    pub is_from_openai: bool,
}

/// Why a job was started, and so who gets its answer.
#[derive(Clone)]
pub(crate) enum Purpose {
    /// The call behind a turn.
    Launch(Id),
    /// One page of a list from `client`.
    List,
    Chat,
    CheckSchema {
        scope: Scope,
        role: SchemaRole,
        tool: String,
    },
    View(Id, ViewJob),
    Nothing,
}

#[derive(Clone)]
pub(crate) enum ViewJob {
    ReadResource,
    /// A request for the server. `is_altered` if a switch will change its result.
    Forward {
        request: RequestId,
        tool: Option<String>,
        is_altered: bool,
    },
    /// The page may cancel the event, and the person is then not asked.
    Announce(RequestId, Question),
    OpenLink(RequestId),
    /// Reading the last of the files, or saving it. The others are still to do.
    Download(RequestId, Vec<Download>),
    RecallState,
    StoreState(RequestId, Json),
    ListTools,
    Teardown,
}

impl ViewJob {
    pub fn request(&self) -> Option<RequestId> {
        match self {
            ViewJob::Forward { request, .. }
            | ViewJob::Announce(request, _)
            | ViewJob::OpenLink(request)
            | ViewJob::Download(request, _)
            | ViewJob::StoreState(request, _) => Some(*request),
            _ => None,
        }
    }
}

impl Purpose {
    pub fn view(&self) -> Option<Id> {
        if let Purpose::View(view, _) = self { Some(*view) } else { None }
    }

    fn scope(&self) -> Scope {
        match self {
            Purpose::Launch(call) => Scope::Call(*call),
            Purpose::List => Scope::Listing,
            Purpose::View(view, _) => Scope::View(*view),
            _ => Scope::Attempt,
        }
    }

    /// What goes straight to a view is only ever text here.
    fn is_forward(&self) -> bool {
        matches!(self, Purpose::View(_, ViewJob::Forward { .. }))
    }

    fn is_view_call(&self) -> bool {
        matches!(self, Purpose::View(_, ViewJob::Forward { tool: Some(_), .. }))
    }

    /// A read and a listing word their own failures, and a server that lacks a method is no fault.
    fn explains(&self, failure: &Failure) -> bool {
        let lacks_method = self.is_forward() && !self.is_view_call() && failure.code == Failure::UNKNOWN_METHOD;
        lacks_method || matches!(self, Purpose::List | Purpose::View(_, ViewJob::ReadResource))
    }
}

#[derive(Default)]
pub(crate) struct Answer {
    pub value: Json,
    /// Its JSON text, if it came from a callback.
    pub text: Json,
    /// The view that asked holds the text already.
    pub was_sent_ahead: bool,
}

/// What a callback should answer with.
#[derive(Clone, Copy)]
pub(crate) enum Expected {
    ToolResult,
    Contents,
    Reply,
    Object,
}

impl Expected {
    /// What the value should have been, if it is not that.
    fn instead_of(self, value: &Json) -> Option<&'static str> {
        let (is_good, expected) = match self {
            Expected::ToolResult => (is_result(value), A_RESULT),
            Expected::Contents => (value.get("contents").is_array(), "a resources/read result, {contents: […]}"),
            Expected::Reply => {
                let (text, calls) = (value.get("text"), value.get("toolCalls"));
                let is_reply = (text.is_string() || !text.is_present()) && (calls.is_array() || !calls.is_present());
                (value.is_object() && is_reply, "a reply, {text?, toolCalls?}")
            }
            Expected::Object => (value.is_object(), "a result object"),
        };
        (!is_good).then_some(expected)
    }
}

pub(super) fn callback_name(service: Service) -> &'static str {
    match service {
        Service::CallTool(_) => "oncalltool",
        Service::Chat => "onchat",
        _ => "onrequest",
    }
}

pub(super) struct Callback {
    name: &'static str,
    /// What it was asked for, such as a tool's name.
    what: String,
    expected: Expected,
    request: Sequence,
    /// When it was called, until it is reported as slow.
    waiting_since: Option<Millis>,
    progress_token: Json,
    sent_ahead: Option<Json>,
}

impl Callback {
    pub fn new(
        service: Service,
        what: &str,
        expected: Expected,
        request: Sequence,
        now: Millis,
        token: Json,
    ) -> Callback {
        // A model takes its time, and the composer shows that it is working.
        let waiting_since = (service != Service::Chat).then_some(now);
        let (name, what) = (callback_name(service), what.into());
        Callback { name, what, expected, request, waiting_since, progress_token: token, sent_ahead: None }
    }
}

enum Worker {
    Driver,
    Embedder(Callback),
    View { view: Id, request: Sequence },
}

pub(super) struct Job {
    id: Id,
    purpose: Purpose,
    worker: Worker,
}

impl Job {
    pub fn for_driver(id: Id, purpose: Purpose, callback: Option<Callback>) -> Job {
        Job { id, purpose, worker: callback.map_or(Worker::Driver, Worker::Embedder) }
    }

    pub fn for_view(id: Id, purpose: Purpose, view: Id, request: Sequence) -> Job {
        Job { id, purpose, worker: Worker::View { view, request } }
    }

    pub fn purpose(&self) -> &Purpose {
        &self.purpose
    }

    /// The view that is to answer, if the driver is not.
    pub fn answerer(&self) -> Option<Id> {
        if let Worker::View { view, .. } = self.worker { Some(view) } else { None }
    }

    pub fn request(&self) -> Sequence {
        if let Worker::View { request, .. } = self.worker { request } else { 0 }
    }

    pub fn progressed(&self, progress: &Json) -> Option<Event> {
        let Worker::Embedder(callback) = &self.worker else { return None };
        let number = |key: &str| progress.get(key).number().filter(|number| number.is_finite());
        let done = number("progress")?;
        let progress =
            object! { "progress" => done, "total" => number("total"), "message" => progress.get("message").text() };
        Some(Event::Progressed { purpose: self.purpose.clone(), progress, token: callback.progress_token.clone() })
    }
}

#[derive(Default)]
pub(super) struct Jobs(Vec<Job>);

impl Jobs {
    pub fn add(&mut self, job: Job) {
        self.0.push(job);
    }

    pub fn find(&self, id: Id) -> Option<&Job> {
        self.0.iter().rfind(|job| job.id == id)
    }

    pub fn ids(&self, matches: &dyn Fn(&Job) -> bool) -> Vec<Id> {
        self.0.iter().filter(|job| matches(job)).map(|job| job.id).collect()
    }

    pub fn take(&mut self, id: Id) -> Option<Job> {
        self.0.iter().position(|job| job.id == id).map(|index| self.0.remove(index))
    }

    pub fn take_from(&mut self, id: Id, answerer: Option<Id>) -> Option<Job> {
        self.find(id).filter(|job| job.answerer() == answerer)?;
        self.take(id)
    }

    pub fn note_sent_ahead(&mut self, id: Id, text: Json) {
        if let Some(Job { worker: Worker::Embedder(callback), .. }) = self.0.iter_mut().rfind(|job| job.id == id) {
            callback.sent_ahead = Some(text);
        }
    }

    /// The findings for callbacks that have just become slow, and how long until the next one may.
    pub fn slow_callbacks(
        &mut self,
        now: Millis,
        measure_slowness: &dyn Fn() -> Millis,
    ) -> (Vec<(Scope, Finding, Sequence)>, Option<Millis>) {
        let (mut slow, mut next, mut slowness) = (Vec::new(), Millis::MAX, None);
        for job in &mut self.0 {
            let Worker::Embedder(callback) = &mut job.worker else { continue };
            let Some(waited) = callback.waiting_since.map(|since| now - since) else { continue };
            if waited < limits::SILENCE {
                next = next.min(limits::SILENCE - waited);
            } else if waited < limits::SILENCE * *slowness.get_or_insert_with(measure_slowness) {
                next = next.min(1_000);
            } else {
                callback.waiting_since = None;
                let (name, what) = (callback.name, callback.what.as_str());
                // Some views poll by leaving a call open, which is no fault.
                let finding: Finding = if job.purpose.is_view_call() {
                    ViewCallSlow { callback: name, what }.into()
                } else {
                    CallbackSlow { callback: name, what }.into()
                };
                slow.push((job.purpose.scope(), finding.with_subject(what), callback.request));
            }
        }
        (slow, (next < Millis::MAX).then_some(next))
    }
}

pub(super) fn finish(effects: &mut Effects, job: Job, outcome: Result<Json, Failure>) {
    let answer = match job.worker {
        Worker::Embedder(callback) => check_answer(effects, &job.purpose, callback, outcome),
        _ => outcome.map(|value| Answer { value, ..Answer::default() }),
    };
    effects.emit(Event::Finished(job.purpose, answer));
}

/// Traces a callback's answer, and turns one that is no use into an error and a finding.
fn check_answer(
    effects: &mut Effects,
    purpose: &Purpose,
    callback: Callback,
    outcome: Result<Json, Failure>,
) -> Result<Answer, Failure> {
    let (name, what, scope) = (callback.name, callback.what.as_str(), purpose.scope());
    let was_sent_ahead = callback.sent_ahead.is_some();
    let text = match &outcome {
        Ok(value) => callback.sent_ahead.or_else(|| value.serialize()),
        Err(failure) => failure.to_json().serialize(),
    };
    let kept = outcome.as_ref().ok().filter(|_| !purpose.is_forward());
    let excess = text.as_ref().and_then(|text| limits::excess(text, kept));
    let traced = text.clone().filter(|_| excess.is_none()).unwrap_or(Json::from("null"));
    let reply = effects.record_cause(purpose.view(), Lane::FromEmbedder, name, traced);
    if callback.waiting_since.is_none() {
        let is_slow = |finding: &Finding| [CallbackSlow::CODE, ViewCallSlow::CODE].contains(&finding.kind);
        effects.findings_mut().retract_if(scope, &|finding| is_slow(finding) && finding.subject == what);
    }
    let answer = match (outcome, excess) {
        (Err(failure), _) => {
            if !purpose.explains(&failure) {
                effects.raise(scope, CallbackFailed { callback: name, what, cause: &failure.message });
            }
            Err(failure)
        }
        (Ok(_), Some(limit)) => {
            let blame = if matches!(purpose, Purpose::Chat) { Blame::Embedder } else { Blame::Server };
            effects.raise(scope, limit_exceeded(blame, &format!("The answer to {what}"), &limit, "it was dropped"));
            Err(Failure::new(Failure::INTERNAL, &format!("The result is past the limit of {limit}")))
        }
        (Ok(value), None) => match (callback.expected.instead_of(&value), text) {
            (None, Some(text)) if purpose.is_forward() => Ok(Answer { value, text, was_sent_ahead }),
            // The embedder may change its object later, so whatever is kept is read back from the text.
            (None, Some(text)) => Ok(Answer { value: text.parse().unwrap_or(value), text, was_sent_ahead }),
            (expected, _) => {
                let expected = expected.unwrap_or("plain JSON");
                effects.raise(scope, CallbackResultInvalid { callback: name, what, value: &value.brief(), expected });
                Err(Failure::new(Failure::INTERNAL, &format!("{name} did not return {expected}")))
            }
        },
    };
    effects.trace_mut().pair(callback.request, reply, answer.is_err());
    answer
}
