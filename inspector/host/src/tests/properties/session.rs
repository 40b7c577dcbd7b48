//! Plays steps on a driver, and keeps the books that the properties are checked against.

use super::steps::{Control, Step, failure};
use crate::tests::driver::{Driver, Job};
use crate::tests::fixtures::*;
use crate::{DisplayMode, FrameEvent, Id, Input, Intent};
use serde_json::{Value, json};

pub struct Session {
    pub driver: Driver,
    /// The `app` in force.
    pub app: Value,
    /// The requests that are owed an answer: each one sent, less those cancelled or lost with their frame.
    pub owed: Vec<(Id, Value)>,
}

/// Counts from the newest, and wraps round.
fn pick<T: Clone>(items: &[T], number: usize) -> Option<T> {
    items.iter().rev().cycle().nth(number).cloned()
}

impl Session {
    pub fn new(host: &str) -> Session {
        let driver = Driver::with(json!({"app": app(), "host": host, "onrequest": true, "onchat": true}));
        Session { driver, app: app(), owed: Vec::new() }
    }

    /// Returns the jobs that the step started.
    pub fn play(&mut self, step: &Step) -> Vec<Job> {
        let before = self.driver.jobs.len();
        self.apply(step.clone());
        self.driver.jobs[before..].to_vec()
    }

    fn apply(&mut self, step: Step) -> Option<()> {
        let driver = &mut self.driver;
        let views = driver.mounted();
        // Jobs that have ended are answered too, as by a callback that ignores its signal.
        let jobs = if driver.open_jobs().is_empty() { driver.jobs.clone() } else { driver.open_jobs() };
        match step {
            Step::Connect(n) => {
                let waiting: Vec<_> = views.into_iter().filter(|view| driver.frames[view].resource.is_null()).collect();
                driver.connect_as(pick(&waiting, n)?, json!({"tools": {}}));
            }
            Step::Proxy(n, event) => driver.proxy_says(pick(&views, n)?, event, json!({})),
            Step::Request(n, method, params) => {
                let view = pick(&views, n)?;
                let is_heard = driver.is_heard(view);
                let id = driver.request(view, method, params);
                self.owed.extend(is_heard.then_some((view, id)));
            }
            Step::OpenAiRequest(n, method, params) => {
                let view = pick(&views, n)?;
                let mut request = driver.draft(view, method, params);
                request["id"] = format!("openai-{}", request["id"]).into();
                if driver.is_heard(view) && driver.frames[&view].globals.is_present() {
                    self.owed.push((view, request["id"].clone()));
                }
                driver.port(view, [json!({"openai": request.to_string()})]);
            }
            Step::Notify(n, method, params) => {
                let view = pick(&views, n)?;
                self.owed.retain(|(owner, id)| (*owner, id) != (view, &params["requestId"]));
                driver.notify(view, method, params);
            }
            Step::Answer(n, result) => {
                let view = pick(&views, n)?;
                let asked = driver.frames[&view].messages("").into_iter().rfind(|message| message["id"].is_number())?;
                driver.post(view, &[json!({"jsonrpc": "2.0", "id": asked["id"], "result": result})]);
            }
            // Junk may happen to be a request, whose id must not be taken for one of the others'.
            Step::Junk(_, item) if item.as_str().is_some_and(|text| text.contains("\"id\":0")) => {}
            Step::Junk(n, item) => driver.port(pick(&views, n)?, [item]),
            Step::Resize(n, width) => {
                driver.feed([Input::Frame(pick(&views, n)?, FrameEvent::Resized { width, height: 200 })]);
            }
            Step::Finish(n, value) => driver.finish(pick(&jobs, n)?.id, value.ok_or_else(failure)),
            Step::FinishInParts(n, value) => driver.finish_in_parts(pick(&jobs, n)?.id, value),
            Step::Progress(n, value) => driver.feed([Input::Progress(pick(&jobs, n)?.id, value.into())]),
            Step::Decide(n, allow) => {
                driver.act(Intent::Decide { prompt: pick(&driver.prompts(), n)?, allow });
            }
            Step::Configure(changes) => {
                self.app = changes.get("app").unwrap_or(&self.app).clone();
                driver.configure(changes);
            }
            Step::Run(options) => driver.run(options),
            Step::Control(n, control) => self.control(n, control)?,
            Step::Wait(time) => driver.wait(time),
        }
        Some(())
    }

    fn control(&mut self, number: usize, control: Control) -> Option<()> {
        let driver = &mut self.driver;
        let view = pick(&driver.mounted(), number);
        let call = pick(&driver.calls(), number);
        let intent = match control {
            Control::Probe => Intent::Probe(json!({"tool": "show"}).into()),
            Control::Send => Intent::Send("Hello".into()),
            Control::Stop => Intent::StopModel,
            Control::Cancel => Intent::Cancel(call?),
            Control::Close => Intent::CloseView(view?),
            Control::Fullscreen => Intent::SetMode(view?, DisplayMode::Fullscreen),
            Control::CallViewTool => {
                let name = driver.first_tool_of(view?)?;
                Intent::CallViewTool { view: view?, name, arguments: json!({}).to_string() }
            }
            Control::ShowEdits => Intent::ShowEdits,
            Control::Save => Intent::SaveSimulation(call?),
            Control::Reload => Intent::Reload,
            Control::Reset => Intent::Reset,
            Control::Teardown => Intent::Teardown,
            Control::Move => {
                self.owed.retain(|(view, _)| !driver.frames[view].is_mounted);
                driver.feed([Input::FramesLost]);
                return Some(());
            }
        };
        driver.act(intent);
        Some(())
    }

    /// The person declines and the embedder fails whatever is waiting, and time passes, until nothing more comes.
    pub fn wind_down(&mut self) {
        let driver = &mut self.driver;
        for _ in 0..3 {
            while !driver.prompts().is_empty() || !driver.open_jobs().is_empty() {
                if driver.prompts().is_empty() {
                    driver.finish(driver.open_job().id, Err(failure()));
                } else {
                    driver.decide(false);
                }
            }
            driver.wait(31_000);
        }
    }
}
