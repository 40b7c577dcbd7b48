//! The host's state, and the routing of each input to the module that handles it.

mod calls;
mod chat;
mod configure;
mod consent;
mod context;
mod delivery;
mod discovery;
mod display;
mod editor;
mod handshake;
mod hangs;
mod inbound;
mod jobs;
mod layout;
mod loading;
mod model;
mod observations;
mod openai;
mod origins;
mod portability;
mod proxy;
mod report;
mod requests;
mod schemas;
mod selection;
mod server_calls;
mod teardown;
mod view_state;
mod view_tools;
mod violations;

pub use editor::{Draft, Editor};
pub use model::ModelPart;
pub use proxy::proxy_message;
pub use report::Status;

use crate::catalog::App;
use crate::conversation::{Call, Prompt, Turn};
use crate::effects::{Effects, Timer};
use crate::findings::Findings;
use crate::json::Json;
use crate::policy::isolation::Sandbox;
use crate::profile::Profile;
use crate::settings::{SetBy, Settings};
use crate::table::Table;
use crate::trace::Trace;
use crate::view::{Asker, View};
use crate::{Environment, Failure, Id, Input, Intent, Millis, Output};
use std::rc::Rc;

/// Which of the embedder's callbacks are set.
#[derive(Clone, Copy, Default)]
pub struct Callbacks {
    pub call_tool: bool,
    pub request: bool,
    pub chat: bool,
    /// `onrequest` is the `client`'s, which reaches a server but no model.
    pub is_request_from_client: bool,
}

impl Callbacks {
    fn can_sample(self) -> bool {
        self.request && !self.is_request_from_client
    }
}

pub struct Host {
    pub environment: Environment,
    pub settings: Settings,
    pub callbacks: Callbacks,
    pub profiles: Vec<Rc<Profile>>,
    pub sandbox: Sandbox,
    pub app: App,
    pub editor: Editor,
    pub turns: Table<Turn>,
    pub calls: Table<Call>,
    pub views: Table<View>,
    pub prompts: Table<Prompt>,
    /// The call that the report and the controls are about.
    pub current: Option<Id>,
    /// What views have uploaded through `window.openai`.
    pub files: Vec<Json>,
    time_zone: std::cell::OnceCell<String>,
    context_overrides: Json,
    custom_profiles: Json,
    discovery: discovery::Discovery,
    chat: chat::Chat,
    hangs: hangs::Hangs,
    schema_checks: Vec<schemas::SchemaCheck>,
    /// The HTML last seen under each URI.
    seen_html: Vec<(String, Json)>,
    /// The identities of the latest views' origins, the newest first.
    recent_origins: Vec<String>,
    /// Every key that view state may be stored under, for Reset.
    state_keys: Vec<String>,
    announced: report::Announced,
    effects: Effects,
}

impl Host {
    pub fn new(environment: Environment) -> Host {
        Host {
            environment,
            settings: Settings::default(),
            callbacks: Callbacks::default(),
            profiles: Profile::built_in(),
            sandbox: Sandbox::default(),
            app: App::default(),
            editor: Editor::default(),
            turns: Table::default(),
            calls: Table::default(),
            views: Table::default(),
            prompts: Table::default(),
            current: None,
            files: Vec::new(),
            time_zone: Default::default(),
            context_overrides: Json::default(),
            custom_profiles: Json::default(),
            discovery: Default::default(),
            chat: Default::default(),
            hangs: Default::default(),
            schema_checks: Vec::new(),
            seen_html: Vec::new(),
            recent_origins: Vec::new(),
            state_keys: Vec::new(),
            announced: Default::default(),
            effects: Effects::default(),
        }
    }

    pub fn handle(&mut self, now: Millis, input: Input) -> Vec<Output> {
        self.effects.now = now.max(self.effects.now);
        self.effects.cause = None;
        let sizes = (self.turns.len(), self.views.len());
        let is_traffic = matches!(input, Input::Frame(..) | Input::Tick | Input::Progress(..));
        match input {
            Input::Configure(changes) => self.configure(&changes),
            Input::PrefersDark(dark) => {
                self.environment.prefers_dark = dark;
                self.sync_contexts();
            }
            Input::ServerNotified(method) => self.server_notified(&method),
            Input::FramesLost => self.frames_lost(),
            Input::Frame(view, event) => self.frame_event(view, event),
            Input::Finished(job, outcome) => self.job_finished(job, None, outcome),
            Input::SentAhead(job, text) => self.sent_ahead(job, text),
            Input::Progress(job, progress) => self.job_progressed(job, &progress),
            Input::Intent(intent) => self.act(intent),
            Input::Tick => {
                while let Some(timer) = self.effects.take_due() {
                    self.timer_fired(timer);
                }
            }
        }
        self.restart_if_hung();
        // Most of what views send is nothing to the model.
        self.effects.model_revision += u32::from(!is_traffic || sizes != (self.turns.len(), self.views.len()));
        self.announce();
        std::mem::take(&mut self.effects.outputs)
    }

    /// When to send [`Input::Tick`].
    pub fn next_wake(&self) -> Option<Millis> {
        // An open call shows how long it has taken.
        let clock = self.calls.iter().any(Call::is_open).then(|| (self.now() / 1_000 + 1) * 1_000);
        self.effects.next_wake().into_iter().chain(clock).min()
    }

    pub fn now(&self) -> Millis {
        self.effects.now
    }

    pub fn findings(&self) -> &Findings {
        &self.effects.findings
    }

    pub fn trace(&self) -> &Trace {
        &self.effects.trace
    }

    fn act(&mut self, intent: Intent) {
        match intent {
            Intent::Set(setting, value) => self.set_from_control(setting, &value, SetBy::Person),
            Intent::Run(_) | Intent::Probe(_) | Intent::Send(_) if self.discovery.is_first_listing() => {
                self.discovery.deferred.push(intent);
            }
            Intent::Run(options) => self.run(&options, true),
            Intent::Probe(options) => self.run(&options, false),
            Intent::OpenEntrypoint { tool, kind } => self.open_entrypoint(&tool, kind),
            Intent::ShowEdits => self.show_edits(),
            Intent::EditInput(text) => self.editor.input.edit(text),
            Intent::EditArgument(name, value) => self.editor.input.set_key(&name, value),
            Intent::TypeArgument(name, text) => self.editor.input.type_key(name, text),
            Intent::EditResult(text) => self.editor.result.edit(text),
            Intent::SaveSimulation(call) => self.save_simulation(call),
            Intent::ExportTrace => self.save_file("trace.jsonl", "application/jsonl", self.trace().json_lines()),
            Intent::ClearTrace => self.effects.trace.clear(),
            Intent::Cancel(call) => self.cancel_call(call, "the person cancelled it"),
            Intent::Send(text) => self.person_said(&text),
            Intent::StopModel => self.stop_model(),
            Intent::Decide { prompt, allow } => self.decide(prompt, allow),
            Intent::AddFile(file) => drop(self.add_file(&file)),
            Intent::SetMode(view, mode) => self.change_mode(view, mode, SetBy::Person),
            Intent::CloseView(view) => self.close_view(view, "The person closed the view."),
            Intent::OpenInApp(view) => self.open_in_app(view),
            Intent::CallViewTool { view, name, arguments } => self.call_view_tool(view, &name, arguments),
            Intent::Reload => self.reload(),
            Intent::Reset => self.reset(),
            Intent::Teardown => self.tear_down(),
        }
    }

    fn timer_fired(&mut self, timer: Timer) {
        match timer {
            Timer::SlowCallbacks => self.effects.report_slow_callbacks(),
            Timer::CheckSchemas => self.start_schema_checks(),
            Timer::OpenFrame(view) => self.open_frame(view),
            Timer::RemoveFrame(view) => self.effects.outputs.push(Output::Unmount(view)),
            Timer::Stalled(view) => self.stalled(view),
            Timer::Prepare(view) => _ = (self.time_zone(), self.call_of(view).map(Call::result_text)),
            Timer::Deliver(view) => self.deliver(view),
            Timer::Quiet(view) => self.check_quiet(view),
            Timer::CheckAlive(view) => self.check_alive(view),
            Timer::Unresponsive(view) => self.unresponsive(view),
            Timer::ReleaseSize(view) => self.release_size(view),
            Timer::ListViewTools(view) => self.list_view_tools(view),
            Timer::Abort(job) => self.effects.abort_job(job),
            Timer::GiveUp(job) => self.give_up(job),
        }
    }

    /// Answers a view's request with a value.
    fn answer(&mut self, asker: Asker, outcome: Result<Json, Failure>) {
        self.answer_with_text(asker, outcome.map(|value| value.serialize().unwrap_or_default()));
    }

    fn answer_with_text(&mut self, asker: Asker, outcome: Result<Json, Failure>) {
        if let Some(view) = self.views.find_mut(asker.view) {
            view.answer(&mut self.effects, asker, outcome);
        }
    }

    /// The views that are not being torn down.
    fn live_views(&self, matches: &dyn Fn(&View) -> bool) -> Vec<Id> {
        self.views.ids(&|view| !view.state.closing && matches(view))
    }

    fn call_of(&self, view: Id) -> Option<&Call> {
        self.calls.find(self.views.find(view)?.call)
    }
}
