//! The host: it hands each input, and each event that follows from one, to the owner of the state that it is about.

mod readout;
mod tracked;

pub use readout::Status;

use crate::effects::{Answer, Effects, Event, Purpose, Timer, ViewJob};
use crate::findings::Scope;
use crate::findings::embedding::RunInvalid;
use crate::host::{Change, Config, Scene, Views};
use crate::json::Json;
use crate::model::app::App;
use crate::model::call::{Call, Invocation, Outcome, Provenance};
use crate::model::profile::Feature;
use crate::model::settings::SetBy;
use crate::model::tool::{Entrypoint, Tool};
use crate::workbench::*;
use crate::{DisplayMode, Environment, Failure, Id, Input, Intent, Millis, Output, Setting, Source, object};
use std::rc::Rc;
use tracked::Tracked;

pub struct Host {
    config: Config,
    server: Tracked<Server>,
    editor: Tracked<Editor>,
    conversation: Tracked<Conversation>,
    model: Tracked<ModelLoop>,
    contexts: Tracked<ModelContexts>,
    recordings: Tracked<Recordings>,
    saves: Saves,
    schemas: SchemaChecks,
    views: Views,
    effects: Effects,
    announced: readout::Announced,
}

impl Host {
    pub fn new(environment: Environment) -> Host {
        Host {
            effects: Effects::new(environment.slowness),
            config: Config::new(environment),
            server: Default::default(),
            editor: Default::default(),
            conversation: Default::default(),
            model: Default::default(),
            contexts: Default::default(),
            recordings: Default::default(),
            saves: Default::default(),
            schemas: Default::default(),
            views: Default::default(),
            announced: Default::default(),
        }
    }

    pub fn handle(&mut self, now: Millis, input: Input) -> Vec<Output> {
        self.effects.begin(now);
        match input {
            Input::Configure(changes) => {
                let change = self.config.configure(&mut self.effects, &changes);
                let succession = self.server.configure(&mut self.effects, &self.config, &changes);
                self.follow(&change, succession);
            }
            Input::PrefersDark(is_dark) => {
                let change = self.config.set_prefers_dark(is_dark);
                self.follow(&change, None);
            }
            Input::ServerNotified(method) => match method.as_str() {
                "notifications/tools/list_changed" | "notifications/resources/list_changed" => {
                    self.server.list_again(&mut self.effects)
                }
                "notifications/prompts/list_changed" => self.tell_views(Views::prompts_changed),
                _ => {}
            },
            Input::FramesLost => self.tell_views(Views::frames_lost),
            Input::Frame(view, event) => self.tell_views(|views, scene| views.frame_event(scene, view, &event)),
            Input::Finished(job, outcome) => self.effects.finish(job, outcome),
            Input::SentAhead(job, text) => self.effects.sent_ahead(job, text),
            Input::Progress(job, progress) => self.effects.progress(job, &progress),
            Input::Intent(intent) => self.act(intent),
            Input::Tick => {
                while let Some(timer) = self.effects.take_due() {
                    self.timer_fired(timer);
                    self.route();
                }
            }
        }
        self.route();
        self.tell_views(Views::recover_from_hang);
        self.announce();
        self.effects.take_outputs()
    }

    /// Has each waiting event heard, and all that follows from it, before the next.
    fn route(&mut self) {
        for event in self.effects.take_events() {
            self.hear(event);
            self.route();
        }
    }

    fn tell_views(&mut self, tell: impl FnOnce(&mut Views, &mut Scene)) {
        let (config, app, current) = (&self.config, self.server.app(), self.conversation.current().map(Rc::as_ref));
        let takes_app_messages = self.model.takes_app_messages(config);
        tell(&mut self.views, &mut Scene { config, app, current, takes_app_messages, effects: &mut self.effects });
        self.route();
    }

    /// Brings each owner in line with a change to the config or the app, in the order in which they depend on it.
    fn follow(&mut self, change: &Change, succession: Option<Succession>) {
        let last_earlier = self.effects.last_id();
        if let Some(Succession { is_other_server, .. }) = succession {
            let app = self.server.app();
            if is_other_server || (app.id.is_empty() && self.conversation.is_foreign_to(app)) {
                self.views.leave_server();
                self.conversation.clear(&mut self.effects);
                self.route();
            }
            if is_other_server {
                self.editor.leave_server();
            }
        }
        if self.editor.follow(&mut self.effects, &mut self.config, self.server.app(), change, succession.is_some()) {
            self.open_simulation(change.selection || succession.is_none());
        }
        if succession.is_some() {
            self.conversation.follow_app(&mut self.effects, &self.config, self.server.app());
        }
        self.conversation.follow_switches(&mut self.effects, &self.config);
        self.route();
        if let Some(Succession { old, .. }) = succession {
            self.tell_views(|views, scene| views.follow_app(scene, &old, last_earlier));
        }
        let calls: Vec<_> = self.conversation.calls().filter(|_| change.hosts).cloned().collect();
        self.tell_views(|views, scene| views.follow_config(scene, change, last_earlier, &calls));
    }

    fn open_simulation(&mut self, is_picked: bool) {
        self.conversation.open_simulation(&mut self.effects, &self.config, self.editor.simulated(), is_picked);
    }

    fn act(&mut self, intent: Intent) {
        let (effects, config) = (&mut self.effects, &self.config);
        match intent {
            _ if self.server.must_defer(&intent) => self.server.defer(intent),
            Intent::Set(setting, value) => self.set(setting, &value, SetBy::Person),
            Intent::ToggleCompared(host) => {
                let change = self.config.toggle_compared(effects, &host);
                self.follow(&change, None);
            }
            Intent::Run(options) => self.run(&options, Provenance::Live, Outcome::Pending),
            Intent::Probe(options) => self.run(&options, Provenance::Probe, Outcome::Withheld),
            Intent::OpenEntrypoint { tool, kind } => self.open_entrypoint(&tool, kind),
            Intent::ShowEdits => {
                if let Some((invocation, outcome)) = self.editor.edited_call() {
                    self.conversation.launch(effects, config, invocation, outcome);
                }
            }
            Intent::EditInput(text) => self.editor.edit_input(text),
            Intent::EditArgument(name, value) => self.editor.set_argument(name, value),
            Intent::TypeArgument(name, text) => self.editor.type_argument(name, text),
            Intent::EditResult(text) => self.editor.edit_result(text),
            Intent::RestoreInput => self.editor.restore_input(),
            Intent::RestoreResult => self.editor.restore_result(),
            Intent::SaveSimulation(call) => {
                if let Some(call) = self.conversation.call(call) {
                    self.saves.save(effects, config, self.server.app(), &self.recordings, call);
                }
            }
            Intent::ExportTrace => {
                let lines = effects.trace().json_lines();
                save_file(effects, "trace.jsonl", "application/jsonl", lines);
            }
            Intent::ClearTrace => effects.trace_mut().clear(),
            Intent::Cancel(call) => self.conversation.cancel(effects, call, "the person cancelled it"),
            Intent::Send(text) => self.model.person_said(effects, config, &mut self.conversation, &text),
            Intent::StopModel => self.model.stop(effects, &mut self.conversation),
            Intent::Decide { prompt, allow } => {
                let offered = offered_to_model(self.server.app(), &self.views);
                ModelLoop::decide(effects, config, &mut self.conversation, &offered, prompt, allow);
                self.tell_views(|views, scene| views.decide(scene, prompt, allow));
            }
            Intent::AddFile(file) => self.views.add_upload(effects, &file),
            Intent::SetMode(view, mode) => self.tell_views(|views, scene| views.set_mode(scene, view, mode)),
            Intent::CloseView(view) => {
                self.tell_views(|views, scene| views.close(scene, view, "The person closed the view."))
            }
            Intent::OpenInApp(view) => self.tell_views(|views, scene| views.open_in_app(scene, view)),
            Intent::CallViewTool { view, name, arguments } => {
                effects.findings_mut().clear(Scope::Attempt);
                match self.views.own_tool_call(view, &name, &arguments) {
                    Ok((tool, arguments)) => {
                        self.conversation.launch(
                            effects,
                            config,
                            Invocation::live(tool, arguments, Source::User),
                            Outcome::Pending,
                        );
                    }
                    Err(problem) => effects.raise(Scope::Attempt, RunInvalid { problem: &problem }),
                }
            }
            Intent::Reload => {
                self.server.list_again(effects);
                let current = self.conversation.current().cloned();
                self.tell_views(|views, scene| views.reload_all(scene, current.as_ref()));
            }
            Intent::Reset => {
                self.views.forget_states(effects);
                self.act(Intent::Teardown);
                self.open_simulation(true);
            }
            Intent::Teardown => {
                self.server.take_deferred();
                self.conversation.clear(effects);
            }
        }
        self.route();
    }

    fn set(&mut self, setting: Setting, value: &str, by: SetBy) {
        if setting == Setting::Simulation {
            self.editor.pick_again(value);
        }
        let change = self.config.set(&mut self.effects, setting, value, by);
        self.follow(&change, None);
    }

    fn run(&mut self, options: &Json, provenance: Provenance, outcome: Outcome) {
        if let Some(invocation) =
            self.editor.prepare_run(&mut self.effects, &mut self.config, self.server.app(), options)
        {
            self.conversation.launch(&mut self.effects, &self.config, Invocation { provenance, ..invocation }, outcome);
        }
    }

    fn open_entrypoint(&mut self, tool: &str, kind: Entrypoint) {
        let is_declared = self.server.app().tool(tool).is_some_and(|tool| tool.entrypoints.contains(&kind));
        let Some(profile) =
            self.config.profile().filter(|profile| is_declared && profile.has(Feature::Entrypoints)).cloned()
        else {
            return;
        };
        if kind == Entrypoint::Global {
            self.conversation.clear(&mut self.effects);
        }
        self.act(Intent::Run(object! { "tool" => tool, "arguments" => object! {} }));
        if profile.has(Feature::OpenAi) {
            self.set(Setting::DisplayMode, DisplayMode::Fullscreen.name(), SetBy::App);
        }
    }

    fn timer_fired(&mut self, timer: Timer) {
        match timer {
            Timer::SlowCallbacks => self.effects.report_slow_callbacks(),
            Timer::CheckSchemas => self
                .schemas
                .start(&mut self.effects, self.views.is_starting(self.conversation.current().map(Rc::as_ref))),
            Timer::GiveUp(job) => self.effects.give_up(job),
            Timer::Abort(job) => self.effects.abort_job(job),
            Timer::OpenFrame(view) => self.tell_views(|views, scene| views.open_frame(scene, view)),
            Timer::RemoveFrame(view) => self.effects.output(Output::Unmount(view)),
            Timer::View(view, timer) => self.tell_views(|views, scene| views.timer_fired(scene, view, timer)),
        }
    }

    fn hear(&mut self, event: Event) {
        let (effects, config) = (&mut self.effects, &self.config);
        match event {
            Event::Finished(purpose, answer) => self.job_finished(purpose, answer),
            Event::Progressed { purpose: Purpose::Launch(call), progress, .. } => {
                self.conversation.progressed(call, progress)
            }
            Event::Progressed { purpose: Purpose::View(view, ViewJob::Forward { .. }), progress, token }
                if token.is_present() =>
            {
                self.notify(view, "notifications/progress", progress.with("progressToken", token))
            }
            Event::Progressed { .. } => {}
            Event::Withdrawn { view, job, reason } => {
                self.notify(view, "notifications/cancelled", object! { "requestId" => job, "reason" => reason })
            }
            Event::CheckSchema(check) => self.schemas.queue(effects, check),
            Event::SelectionChecked => self.schemas.forget(effects, &[Scope::Selection]),

            Event::CallAdded => {
                self.config.release_mode(effects);
                self.tell_views(Views::return_inline);
            }
            Event::CallStarted(call) => self.call_changed(call, |views, scene, call| views.show(scene, call, true)),
            Event::CallChanged(call) => self.call_changed(call, |_, _, _| {}),
            Event::CallRevised(call) => self.call_changed(call, Views::restart),
            Event::CallEnded(call) => {
                self.conversation.call(call).into_iter().for_each(|call| self.editor.call_ended(call));
                self.call_changed(call, Views::deliver);
                self.model.call_ended(&mut self.effects, &self.conversation);
            }
            Event::TurnsRetired(turns) => {
                self.tell_views(|views, scene| views.close_calls(scene, &turns));
                self.sweep();
            }
            Event::CallRemoved(call) => {
                self.contexts.call_removed(call);
                self.recordings.call_removed(call);
                self.schemas.forget(effects, &[Scope::Call(call), Scope::Outcome(call)]);
                effects.findings_mut().call_removed(call);
            }
            Event::ConversationEnded => {
                self.model.conversation_ended(effects);
                self.views.conversation_ended();
            }
            Event::ViewToolCalled { call, view, params } => {
                self.tell_views(|views, scene| views.call_tool(scene, view, call, &params))
            }

            Event::ModelReady => {
                let request = self.model_request();
                self.model.ask(&mut self.effects, request);
            }
            // No reply is made up. The conversation shows what a model would have been sent.
            Event::ModelMissing => {
                let requests = self.model_view().request_under_each();
                self.conversation.say(&mut self.effects, Body::ModelRequest(requests));
            }

            Event::ViewOpened(sender) => self.contexts.view_opened(&sender),
            Event::ViewUsed(sender) => self.contexts.view_used(&sender),
            Event::ViewRemoved(view) => {
                self.schemas.forget(effects, &[Scope::View(view)]);
                self.sweep();
            }
            Event::ContextUpdated { sender, context, is_closing } => {
                self.contexts.update(effects, &sender, context, is_closing)
            }
            Event::AppSaid(content) => self.model.app_said(effects, config, &mut self.conversation, content),
            Event::Asked(sender, exchange) => self.recordings.asked(&sender, exchange),
            Event::Answered(sender, number, answer) => self.recordings.answered(&sender, number, answer),
            Event::ModeChosen(mode, by) => self.config.reflect(effects, Setting::DisplayMode, mode.name(), by),
            Event::ModeReleased => self.config.release_mode(effects),
        }
    }

    fn job_finished(&mut self, purpose: Purpose, answer: Result<Answer, Failure>) {
        if let Purpose::View(view, job) = purpose {
            return self.tell_views(|views, scene| views.job_finished(scene, view, &job, &answer));
        }
        let (effects, config, value) = (&mut self.effects, &self.config, answer.map(|answer| answer.value));
        match purpose {
            Purpose::Launch(call) => self.conversation.answered(effects, config, call, value),
            Purpose::List => {
                let Some(succession) = self.server.page_listed(effects, value) else { return };
                self.follow(&Change::default(), Some(succession));
                self.server.take_deferred().into_iter().for_each(|intent| self.act(intent));
            }
            Purpose::Chat => {
                let offered = offered_to_model(self.server.app(), &self.views);
                self.model.replied(effects, config, &mut self.conversation, &offered, value.ok());
            }
            Purpose::CheckSchema { scope, role, tool } => {
                effects.raise_all(scope, Vec::from_iter(SchemaChecks::verdict(role, &tool, value)))
            }
            Purpose::View(..) | Purpose::Nothing => {}
        }
    }

    /// Hands a call's views its latest state, and then has them act on it.
    fn call_changed(&mut self, call: Id, then: fn(&mut Views, &mut Scene, &Rc<Call>)) {
        if let Some(call) = self.conversation.call(call).cloned() {
            self.views.call_changed(&call);
            self.tell_views(|views, scene| then(views, scene, &call));
        }
    }

    fn notify(&mut self, view: Id, method: &str, params: Json) {
        self.tell_views(|views, scene| views.notify(scene, view, method, &params));
    }

    fn sweep(&mut self) {
        self.conversation.sweep(&mut self.effects, &|call| self.views.iter().any(|view| view.call().id == call));
    }
}

fn offered_to_model<'a>(app: &'a App, views: &'a Views) -> impl Fn(&str) -> Option<Rc<Tool>> + Copy {
    |name| app.tool(name).filter(|tool| tool.model_visible).or(views.tool(name)).cloned()
}
