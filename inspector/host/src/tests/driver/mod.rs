//! Stands in for the element: keeps the clock, the frames and the jobs, and does the browser's own work at once.

mod findings;
mod insides;
pub mod prelude;
mod scenes;
pub mod twins;
mod view;

use crate::tests::fixtures::{PAGE, SANDBOX, merged, page};
use crate::{Environment, Failure, FrameEvent, Host, Id, Input, Intent, Json, Millis, Output, Service};
use serde_json::{Value, json};
use std::collections::{BTreeMap, VecDeque};
pub use view::Frame;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JobState {
    Open,
    Finished,
    Aborted,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub id: Id,
    pub service: Service,
    pub params: Value,
    pub state: JobState,
}

pub struct Driver {
    pub host: Host,
    pub now: Millis,
    pub frames: BTreeMap<Id, Frame>,
    pub jobs: Vec<Job>,
    pub events: Vec<(&'static str, Value)>,
    /// What the host has written to attributes.
    pub attributes: Value,
    /// None when the browser forbids storage.
    pub storage: Option<BTreeMap<String, String>>,
    /// Whether the page cancels `openlink` and `download`.
    pub cancels_events: bool,
    /// What the schema validator answers: a list of problems.
    pub verdict: Result<Value, Failure>,
    queue: VecDeque<Input>,
}

impl Driver {
    pub fn on(page: Environment) -> Driver {
        Driver {
            host: Host::new(page),
            now: 100_000,
            frames: BTreeMap::new(),
            jobs: Vec::new(),
            events: Vec::new(),
            attributes: json!({}),
            storage: Some(BTreeMap::new()),
            cancels_events: false,
            verdict: Ok(json!([])),
            queue: VecDeque::new(),
        }
    }

    /// An element under the `spec` host, with a sandbox and `oncalltool`, unless `settings` says otherwise.
    pub fn with(settings: Value) -> Driver {
        let defaults = Json::from(json!({"host": "spec", "sandbox-url": SANDBOX, "oncalltool": true}));
        let mut driver = Driver::on(page(PAGE));
        driver.feed([Input::Configure(defaults.merged(&settings.into()))]);
        driver
    }

    /// The same, and its view after the handshake.
    pub fn connected(settings: Value) -> (Driver, Id) {
        let mut driver = Driver::with(settings);
        let view = driver.newest();
        driver.connect(view);
        (driver, view)
    }

    /// Inputs that arrive together. What they cause waits behind them, as in the element.
    pub fn feed(&mut self, inputs: impl IntoIterator<Item = Input>) {
        self.queue.extend(inputs);
        while let Some(input) = self.queue.pop_front() {
            for output in self.host.handle(self.now, input) {
                self.perform(output);
            }
        }
    }

    pub fn configure(&mut self, changes: Value) {
        self.feed([Input::Configure(changes.into())]);
    }

    pub fn act(&mut self, intent: Intent) {
        self.feed([Input::Intent(intent)]);
    }

    pub fn run(&mut self, options: Value) {
        self.act(Intent::Run(options.into()));
    }

    /// Lets time pass, waking the host only when it asked to be woken.
    pub fn wait(&mut self, time: Millis) {
        let end = self.now + time;
        while let Some(wake) = self.host.next_wake().filter(|wake| *wake <= end) {
            self.now = self.now.max(wake);
            self.feed([Input::Tick]);
        }
        self.now = end;
    }

    pub fn decide(&mut self, allow: bool) {
        let prompt = *self.prompts().first().expect("the person should have been asked");
        self.act(Intent::Decide { prompt, allow });
    }

    pub fn open_jobs(&self) -> Vec<Job> {
        self.jobs.iter().filter(|job| job.state == JobState::Open).cloned().collect()
    }

    /// The callback that has waited longest for its answer.
    pub fn open_job(&self) -> Job {
        self.open_jobs().into_iter().next().expect("a callback should have been called")
    }

    pub fn state_of(&self, job: Id) -> JobState {
        self.jobs.iter().find(|other| other.id == job).expect("a job").state
    }

    pub fn finish(&mut self, job: Id, outcome: Result<Value, Failure>) {
        self.close_job(job, JobState::Finished);
        self.feed([Input::Finished(job, outcome.map(Json::from))]);
    }

    /// As the element finishes a job whose result is large.
    pub fn finish_in_parts(&mut self, job: Id, value: Value) {
        if let Some(view) = self.host.reader_of(job) {
            self.frame_mut(view).gathered = Some(value.clone());
            self.feed([Input::SentAhead(job, value.to_string().into())]);
        }
        self.finish(job, Ok(value));
    }

    pub fn resolve(&mut self, value: Value) {
        self.finish(self.open_job().id, Ok(value));
    }

    pub fn reject(&mut self, code: i32, message: &str) {
        self.finish(self.open_job().id, Err(Failure::new(code, message)));
    }

    /// The params of every job of this kind so far.
    pub fn started(&self, service: Service) -> Vec<Value> {
        self.jobs.iter().filter(|job| job.service == service).map(|job| job.params.clone()).collect()
    }

    pub fn tools_called(&self) -> Vec<&str> {
        let calls = self.jobs.iter().filter(|job| matches!(job.service, Service::CallTool(_)));
        calls.filter_map(|job| job.params["name"].as_str()).collect()
    }

    pub fn report(&self) -> Value {
        self.host.report().value().clone()
    }

    pub fn status(&self) -> &'static str {
        let report = self.report();
        let statuses = ["idle", "no-view", "rendered", "pending", "failed"];
        statuses.into_iter().find(|status| report["status"] == *status).expect("a documented status")
    }

    /// The detail of each event of this name so far.
    pub fn details(&self, name: &str) -> Vec<Value> {
        self.events.iter().filter(|(other, _)| *other == name).map(|(_, detail)| detail.clone()).collect()
    }

    /// The value in force, as the last `statechange` gave it.
    pub fn setting(&self, attribute: &str) -> String {
        let last = self.details("statechange").pop().expect("a statechange");
        last["settings"][attribute].as_str().unwrap_or_default().to_owned()
    }

    /// The lines of the exported trace, its header first.
    pub fn export_trace(&mut self) -> Vec<Value> {
        self.act(Intent::ExportTrace);
        let file = self.started(Service::SaveFile).pop().expect("a file");
        file["text"].as_str().expect("text").lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    /// Saves the current call, and gives the simulation.
    pub fn save(&mut self) -> Value {
        self.act(Intent::SaveSimulation(self.current_call()));
        let file = self.started(Service::SaveFile).pop().expect("a file");
        serde_json::from_str(file["text"].as_str().expect("text")).expect("JSON")
    }

    pub fn model_request(&self) -> Value {
        self.host.model_request().value().clone()
    }

    fn close_job(&mut self, job: Id, state: JobState) {
        if let Some(job) = self.jobs.iter_mut().rfind(|other| other.id == job && other.state == JobState::Open) {
            job.state = state;
        }
    }

    fn perform(&mut self, output: Output) {
        match output {
            Output::Mount { view, url, allow } => {
                let frame = Frame { url, allow, is_mounted: true, ..Frame::default() };
                assert!(self.frames.insert(view, frame).is_none(), "a view was given two frames");
            }
            Output::Load { view, params, runtime } => {
                let frame = self.frame_mut(view);
                frame.resource = params.value().clone();
                frame.globals = runtime.path("openai.globals");
            }
            Output::Post { view, item } if item.has("measure") => {
                let layout = json!({"report": "layout", "content": 100, "viewport": 100, "painted": true});
                let layout = merged(layout, self.frames[&view].layout.clone().unwrap_or(json!({})));
                if !self.frames[&view].is_frozen {
                    self.queue.push_back(Input::Frame(view, FrameEvent::FromView(layout.into())));
                }
            }
            Output::Post { view, item } => self.frame_mut(view).receive(&item),
            // A view may go while it is still waiting for its frame.
            Output::Unmount(view) => _ = self.frames.entry(view).and_modify(|frame| frame.is_mounted = false),
            Output::Start { job, service, params } => self.start_job(job, service, &params),
            Output::Abort(job) => self.close_job(job, JobState::Aborted),
            Output::Event { name, detail } => self.events.push((name, detail.value().clone())),
            Output::Reflect { attribute, value } => self.attributes[attribute] = value.into(),
            // The rest only move or dress frames, which the browser tests cover.
            _ => {}
        }
    }

    fn start_job(&mut self, id: Id, service: Service, params: &Json) {
        let key = params.get("key").string();
        let outcome = match (service, &mut self.storage) {
            (Service::CallTool(_) | Service::Request | Service::Chat, _) => None,
            (Service::Validate, _) => Some(self.verdict.clone().map(Json::from)),
            (Service::Announce, _) => Some(Ok((!self.cancels_events).into())),
            (Service::OpenLink | Service::SaveFile, _) => Some(Ok(Json::default())),
            (_, None) => Some(Err(Failure::new(Failure::INTERNAL, "storage is forbidden"))),
            (Service::ReadStorage, Some(storage)) => Some(Ok(storage.get(&key).into())),
            (Service::WriteStorage, Some(storage)) => {
                storage.remove(&key);
                storage.extend(params.get("text").text().map(|text| (key, text)));
                Some(Ok(Json::default()))
            }
        };
        let state = if outcome.is_some() { JobState::Finished } else { JobState::Open };
        self.jobs.push(Job { id, service, params: params.value().clone(), state });
        self.queue.extend(outcome.map(|outcome| Input::Finished(id, outcome)));
    }
}
