//! Everything that an owner of state can cause outside itself: outputs, events, jobs, timers, findings and the trace.

mod event;
mod jobs;
mod parts;
mod timers;
pub mod trace;

pub(crate) use event::{Event, Exchange, SchemaCheck, SchemaRole, Sender};
pub(crate) use jobs::{Answer, Expected, Purpose, RequestId, ViewJob};
pub(crate) use parts::envelope_only;
pub(crate) use timers::{Timer, ViewTimer};

use crate::findings::{Finding, Findings, Scope};
use crate::json::Json;
use crate::{Failure, Id, Millis, Output, Sequence, Service, limits};
use jobs::{Callback, Job, Jobs};
use timers::Timers;
use trace::{Lane, Trace};

pub(crate) struct Effects {
    now: Millis,
    outputs: Vec<Output>,
    events: Vec<Event>,
    findings: Findings,
    trace: Trace,
    jobs: Jobs,
    timers: Timers,
    /// The message being handled, which new findings link to.
    cause: Option<Sequence>,
    last_id: Id,
}

impl Effects {
    pub fn new(slowness: fn() -> u32) -> Effects {
        Effects {
            now: 0,
            outputs: Vec::new(),
            events: Vec::new(),
            findings: Findings::default(),
            trace: Trace::default(),
            jobs: Jobs::default(),
            timers: Timers::new(slowness),
            cause: None,
            last_id: 0,
        }
    }

    /// Starts the handling of one input.
    pub fn begin(&mut self, now: Millis) {
        (self.now, self.cause) = (now.max(self.now), None);
    }

    pub fn now(&self) -> Millis {
        self.now
    }

    pub fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    /// Whatever has a greater id is newer than this moment.
    pub fn last_id(&self) -> Id {
        self.last_id
    }

    pub fn output(&mut self, output: Output) {
        self.outputs.push(output);
    }

    pub fn take_outputs(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.outputs)
    }

    /// Dispatches an event on the element.
    pub fn tell_page(&mut self, name: &'static str, detail: Json) {
        self.output(Output::Event { name, detail });
    }

    /// Tells the other owners, through the root, once the present step is done.
    pub fn emit(&mut self, event: Event) {
        self.events.push(event);
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub fn findings(&self) -> &Findings {
        &self.findings
    }

    pub fn findings_mut(&mut self) -> &mut Findings {
        &mut self.findings
    }

    pub fn raise(&mut self, scope: Scope, finding: impl Into<Finding>) {
        self.findings.add(scope, finding.into(), self.cause);
    }

    pub fn raise_all(&mut self, scope: Scope, findings: Vec<Finding>) {
        findings.into_iter().for_each(|finding| self.raise(scope, finding));
    }

    pub fn announce_findings(&mut self) {
        let fresh = self.findings.take_fresh();
        self.outputs.extend(fresh.into_iter().map(|detail| Output::Event { name: "finding", detail }));
    }

    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    pub fn trace_mut(&mut self) -> &mut Trace {
        &mut self.trace
    }

    /// For another server. What the views of the last one say as they close is left out.
    pub fn restart_trace(&mut self) {
        self.trace.restart(self.last_id);
    }

    pub fn record(&mut self, view: Option<Id>, lane: Lane, label: &str, text: Json) -> Sequence {
        self.trace.record(self.now, view, lane, label, text)
    }

    /// Records what has come in. The findings that follow link to it.
    pub fn record_cause(&mut self, view: Option<Id>, lane: Lane, label: &str, text: Json) -> Sequence {
        let sequence = self.record(view, lane, label, text);
        self.cause = Some(sequence);
        sequence
    }

    /// Sets a timer, or moves it if it is already set.
    pub fn after(&mut self, delay: Millis, timer: Timer) {
        self.timers.set(self.now, delay, timer);
    }

    /// The same for a wait that ends in a verdict, and so must be longer on a busy machine.
    pub fn deadline(&mut self, delay: Millis, timer: Timer) {
        self.timers.set_deadline(self.now, delay, timer);
    }

    pub fn cancel(&mut self, timer: Timer) {
        self.timers.cancel(timer);
    }

    pub fn is_set(&self, timer: Timer) -> bool {
        self.timers.is_set(timer)
    }

    pub fn next_wake(&self) -> Option<Millis> {
        self.timers.next_wake()
    }

    pub fn take_due(&mut self) -> Option<Timer> {
        self.timers.take_due(self.now)
    }

    /// Starts a job that the driver does by itself. Every job ends in one `Event::Finished`, unless it is aborted.
    pub fn start(&mut self, service: Service, params: Json, purpose: Purpose) {
        self.start_job(service, params, purpose, None);
    }

    fn start_job(&mut self, service: Service, params: Json, purpose: Purpose, callback: Option<Callback>) {
        let id = self.new_id();
        self.jobs.add(Job::for_driver(id, purpose, callback));
        self.output(Output::Start { job: id, service, params });
    }

    /// Starts a job that one of the embedder's callbacks does. It is traced, and reported if it is slow or fails.
    pub fn call_embedder(&mut self, service: Service, what: &str, params: Json, expected: Expected, purpose: Purpose) {
        let (name, text) = (jobs::callback_name(service), params.serialize().unwrap_or_default());
        let request = self.record(purpose.view(), Lane::ToEmbedder, &format!("{name} {what}"), text.clone());
        let callback = Callback::new(service, what, expected, request, self.now, params.path("_meta.progressToken"));
        // The callback gets a copy, so nothing it does to its arguments reaches the conversation.
        self.start_job(service, text.parse().unwrap_or_default(), purpose, Some(callback));
        if !self.is_set(Timer::SlowCallbacks) {
            self.after(limits::SILENCE, Timer::SlowCallbacks);
        }
    }

    /// Asks `onrequest`.
    pub fn request(&mut self, method: &str, what: &str, params: Json, purpose: Purpose) {
        let expected = if method == "resources/read" { Expected::Contents } else { Expected::Object };
        let request = crate::object! { "method" => method, "params" => params };
        self.call_embedder(Service::Request, what, request, expected, purpose);
    }

    /// Starts a job that a view does, as the request with this id.
    pub fn expect_from_view(&mut self, id: Id, view: Id, request: Sequence, purpose: Purpose) {
        self.jobs.add(Job::for_view(id, purpose, view, request));
    }

    pub fn jobs(&self, matches: &dyn Fn(&Purpose) -> bool) -> Vec<Id> {
        self.jobs.ids(&|job| matches(job.purpose()))
    }

    /// Stops waiting for the matching jobs, and tells whoever does them.
    pub fn abort(&mut self, matches: &dyn Fn(&Purpose) -> bool) {
        for id in self.jobs(matches) {
            self.abort_job(id);
        }
    }

    pub fn abort_job(&mut self, id: Id) {
        let Some(job) = self.jobs.take(id) else { return };
        match (job.answerer(), job.purpose()) {
            (None, _) => self.output(Output::Abort(id)),
            (Some(view), Purpose::Launch(_)) => self.emit(Event::Withdrawn { view, job: id, reason: None }),
            (Some(_), _) => {}
        }
    }

    /// The driver's answer. A job that was aborted may still get one.
    pub fn finish(&mut self, id: Id, outcome: Result<Json, Failure>) {
        if let Some(job) = self.jobs.take_from(id, None) {
            jobs::finish(self, job, outcome);
        }
    }

    /// A view's reply. It may answer only what it was asked, and one that comes after the wait is late, not wrong.
    pub fn finish_from_view(&mut self, view: Id, id: Id, outcome: Result<Json, Failure>) {
        if let Some(job) = self.jobs.take_from(id, Some(view)) {
            self.trace.pair(job.request(), self.cause.unwrap_or_default(), outcome.is_err());
            self.cancel(Timer::GiveUp(id));
            jobs::finish(self, job, outcome);
        }
    }

    /// A view has had long enough to answer.
    pub fn give_up(&mut self, id: Id) {
        if let Some((view, job)) = self.jobs.take(id).and_then(|job| Some((job.answerer()?, job))) {
            self.emit(Event::Withdrawn { view, job: id, reason: Some("Timed out") });
            jobs::finish(self, job, Err(Failure::new(Failure::INTERNAL, "the view did not answer in time")));
        }
    }

    /// Fails whatever a view was asked, now that it cannot answer.
    pub fn fail_jobs_of(&mut self, view: Id) {
        while let Some(job) =
            self.jobs.ids(&|job| job.answerer() == Some(view)).first().and_then(|id| self.jobs.take(*id))
        {
            jobs::finish(self, job, Err(Failure::new(Failure::INTERNAL, "the view has closed")));
        }
    }

    pub fn progress(&mut self, id: Id, progress: &Json) {
        self.events.extend(self.jobs.find(id).and_then(|job| job.progressed(progress)));
    }

    pub fn report_slow_callbacks(&mut self) {
        let (slow, next) = self.jobs.slow_callbacks(self.now, &|| self.timers.slowness());
        for (scope, finding, request) in slow {
            self.findings.add(scope, finding, Some(request));
        }
        if let Some(delay) = next {
            self.after(delay, Timer::SlowCallbacks);
        }
    }

    pub fn reader_of(&self, job: Id) -> Option<Id> {
        parts::reader(self.jobs.find(job)?.purpose())
    }

    pub fn sent_ahead(&mut self, job: Id, text: Json) {
        if self.reader_of(job).is_some() {
            self.jobs.note_sent_ahead(job, text);
        }
    }
}
