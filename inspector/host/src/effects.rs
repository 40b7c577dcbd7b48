//! Everything that handling an input can cause: outputs, jobs, timers, findings and trace entries.

use crate::findings::{Code, Findings, Scope};
use crate::json::Json;
use crate::table::{Table, identified};
use crate::trace::{Lane, Sequence, Trace};
use crate::view::Asker;
use crate::{Id, Millis, Output, Service, limits};

/// Why a job was started, and so what to do with its answer.
#[derive(Clone)]
pub(crate) enum Purpose {
    /// The call behind a turn.
    Launch(Id),
    ReadResource(Id),
    /// One page of `tools/list` or `resources/list` from `client`.
    List,
    ViewCall {
        asker: Asker,
        tool: String,
    },
    Forward {
        asker: Asker,
        method: String,
    },
    AnnounceLink {
        asker: Asker,
        url: String,
    },
    AnnounceDownload {
        asker: Asker,
        files: Vec<Json>,
    },
    /// Reading the last of `files`, or saving it. The others are still to do.
    Download {
        asker: Asker,
        files: Vec<Json>,
    },
    OpenLink(Asker),
    RecallState(Id),
    StoreState {
        asker: Asker,
        state: Json,
    },
    CheckSchema {
        scope: Scope,
        code: Code,
        tool: String,
    },
    Chat,
    ListViewTools(Id),
    Teardown(Id),
    Nothing,
}

impl Purpose {
    pub fn asker(&self) -> Option<Asker> {
        match self {
            Purpose::ViewCall { asker, .. }
            | Purpose::Forward { asker, .. }
            | Purpose::AnnounceLink { asker, .. }
            | Purpose::AnnounceDownload { asker, .. }
            | Purpose::Download { asker, .. }
            | Purpose::StoreState { asker, .. }
            | Purpose::OpenLink(asker) => Some(*asker),
            _ => None,
        }
    }
}

pub(crate) struct Job {
    pub id: Id,
    pub purpose: Purpose,
    /// The view that is to answer, if the driver is not.
    pub answerer: Option<Id>,
    pub request: Option<Sequence>,
    /// For a job that one of the embedder's callbacks does.
    pub callback: Option<Callback>,
    pub progress_token: Json,
}

identified!(Job);

pub(crate) struct Callback {
    pub name: &'static str,
    /// What it was asked for, such as a tool's name.
    pub what: String,
    pub scope: Scope,
    /// When to report that it has not answered.
    pub slow_at: Option<Millis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Timer {
    SlowCallbacks,
    CheckSchemas,
    OpenFrame(Id),
    RemoveFrame(Id),
    /// The view's present stage has taken too long.
    Stalled(Id),
    /// The view is loading in its own process, so now is the time for slow work that it will need.
    Prepare(Id),
    Deliver(Id),
    Quiet(Id),
    /// The view is slow to tear down, and may be stuck.
    CheckAlive(Id),
    Unresponsive(Id),
    ReleaseSize(Id),
    ListViewTools(Id),
    /// A view has had long enough to answer this job.
    GiveUp(Id),
    /// The view that asked for this job has been gone a while.
    Abort(Id),
}

#[derive(Default)]
pub(crate) struct Effects {
    pub now: Millis,
    pub outputs: Vec<Output>,
    pub findings: Findings,
    pub trace: Trace,
    pub jobs: Table<Job>,
    /// The message being handled, which new findings link to.
    pub cause: Option<Sequence>,
    pub model_revision: u32,
    timers: Vec<(Millis, Timer)>,
    last_id: Id,
}

impl Effects {
    pub fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub fn raise(&mut self, scope: Scope, code: Code, values: &[&str]) {
        self.findings.raise(scope, code, values, self.cause);
    }

    pub fn emit(&mut self, name: &'static str, detail: Json) {
        self.outputs.push(Output::Event { name, detail });
    }

    pub fn record(&mut self, view: Option<Id>, lane: Lane, label: &str, text: Json) -> Sequence {
        self.trace.record(self.now, view, lane, label, text)
    }

    /// Sets a timer, or moves it if it is already set.
    pub fn after(&mut self, delay: Millis, timer: Timer) {
        self.cancel(timer);
        self.timers.push((self.now + delay, timer));
    }

    pub fn cancel(&mut self, timer: Timer) {
        self.timers.retain(|(_, other)| *other != timer);
    }

    pub fn is_set(&self, timer: Timer) -> bool {
        self.timers.iter().any(|(_, other)| *other == timer)
    }

    pub fn next_wake(&self) -> Option<Millis> {
        self.timers.iter().map(|(at, _)| *at).min()
    }

    pub fn take_due(&mut self) -> Option<Timer> {
        let first = self.next_wake().filter(|at| *at <= self.now)?;
        let index = self.timers.iter().position(|(at, _)| *at == first)?;
        Some(self.timers.remove(index).1)
    }

    /// Starts a job that the driver does by itself.
    pub fn start(&mut self, service: Service, params: Json, purpose: Purpose) {
        let id = self.new_id();
        self.jobs.push(Job {
            id,
            purpose,
            answerer: None,
            request: None,
            callback: None,
            progress_token: Json::default(),
        });
        self.outputs.push(Output::Start { job: id, service, params });
    }

    /// Starts a job that one of the embedder's callbacks does. It is traced, and reported if it is slow or fails.
    pub fn call_embedder(&mut self, service: Service, what: &str, params: Json, scope: Scope, purpose: Purpose) {
        let name = match service {
            Service::CallTool(_) => "oncalltool",
            Service::Chat => "onchat",
            _ => "onrequest",
        };
        let text = params.serialize().unwrap_or_default();
        let view = if let Scope::View(view) = scope { Some(view) } else { None };
        let request = self.record(view, Lane::ToEmbedder, &format!("{name} {what}"), text.clone());
        let progress_token = params.path("_meta.progressToken");
        // A model takes its time, and the composer shows that it is working.
        let slow_at = (service != Service::Chat).then_some(self.now + limits::SILENCE);
        // The callback gets a copy, so nothing it does to its arguments reaches the conversation.
        self.start(service, text.parse().unwrap_or_default(), purpose);
        if let Some(job) = self.jobs.last_mut() {
            job.callback = Some(Callback { name, what: what.into(), scope, slow_at });
            (job.request, job.progress_token) = (Some(request), progress_token);
        }
        if !self.is_set(Timer::SlowCallbacks) {
            self.after(limits::SILENCE, Timer::SlowCallbacks);
        }
    }

    pub fn expect_from_view(&mut self, id: Id, view: Id, request: Sequence, purpose: Purpose) {
        let progress_token = Json::default();
        self.jobs.push(Job {
            id,
            purpose,
            answerer: Some(view),
            request: Some(request),
            callback: None,
            progress_token,
        });
    }

    /// Stops waiting for the matching jobs, and tells whoever does them.
    pub fn abort(&mut self, matches: &dyn Fn(&Purpose) -> bool) {
        for id in self.jobs.ids(&|job| matches(&job.purpose)) {
            self.abort_job(id);
        }
    }

    pub fn abort_job(&mut self, id: Id) {
        if self.jobs.take(id).is_some_and(|job| job.answerer.is_none()) {
            self.outputs.push(Output::Abort(id));
        }
    }

    pub fn report_slow_callbacks(&mut self) {
        let now = self.now;
        for job in self.jobs.iter_mut() {
            if let Some(callback) = &mut job.callback
                && callback.slow_at.take_if(|at| *at <= now).is_some()
            {
                // Some views poll by leaving a call open, which is no fault.
                let code = if matches!(job.purpose, Purpose::ViewCall { .. }) {
                    Code::ViewCallSlow
                } else {
                    Code::CallbackSlow
                };
                self.findings.raise(callback.scope, code, &[callback.name, &callback.what], job.request);
            }
        }
        if let Some(next) = self.jobs.iter().filter_map(|job| job.callback.as_ref()?.slow_at).min() {
            self.after(next - now, Timer::SlowCallbacks);
        }
    }
}
