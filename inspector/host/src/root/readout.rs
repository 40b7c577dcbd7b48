//! What can be read from the host: each owner, and what only several of them together can say.

use super::Host;
use crate::effects::trace::Trace;
use crate::findings::embedding::RunInvalid;
use crate::findings::{Finding, Findings, Scope, Severity};
use crate::host::view::{Stage, View};
use crate::host::{Config, Views};
use crate::json::{Builder, Json};
use crate::model::app::App;
use crate::model::call::{Call, Outcome};
use crate::model::prompt::Prompt;
use crate::workbench::{Conversation, Editor, ModelView};
use crate::{Id, Millis, Setting, object};
use std::rc::Rc;

words! {
    /// From the best to the worst.
    #[derive(Default)]
    pub enum Status {
        #[default]
        Idle = "idle",
        NoView = "no-view",
        Rendered = "rendered",
        Pending = "pending",
        Failed = "failed",
    }
}

/// What the last `statechange` said.
#[derive(Default)]
pub(super) struct Announced {
    progress: (Status, &'static str),
    settings: Json,
    /// Of what the settings are read from.
    revisions: [u32; 2],
}

impl Host {
    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn app(&self) -> &App {
        self.server.app()
    }

    pub fn editor(&self) -> &Editor {
        &self.editor
    }

    pub fn conversation(&self) -> &Conversation {
        &self.conversation
    }

    pub fn views(&self) -> &Views {
        &self.views
    }

    pub fn findings(&self) -> &Findings {
        self.effects.findings()
    }

    pub fn trace(&self) -> &Trace {
        self.effects.trace()
    }

    pub fn model_view(&self) -> ModelView<'_> {
        let Host { config, conversation, contexts, recordings, views, .. } = self;
        ModelView { config, app: self.app(), conversation, contexts, recordings, views }
    }

    /// The argument of `onchat`.
    pub fn model_request(&self) -> Json {
        self.model_view().request()
    }

    pub fn now(&self) -> Millis {
        self.effects.now()
    }

    /// When to send `Input::Tick`.
    pub fn next_wake(&self) -> Option<Millis> {
        // An open call shows how long it has taken.
        let clock = self.conversation.calls().any(|call| call.is_open()).then(|| (self.now() / 1_000 + 1) * 1_000);
        self.effects.next_wake().into_iter().chain(clock).min()
    }

    /// Changes with whatever should show within a frame. The rest, such as the trace and counts, can wait a little.
    pub fn revision(&self) -> u32 {
        let Host { config, server, editor, conversation, model, contexts, views, .. } = self;
        let owners =
            [server.revision(), editor.revision(), conversation.revision(), model.revision(), contexts.revision()];
        let others = [config.settings().revision(), views.revision(), self.findings().revision()];
        owners.into_iter().chain(others).fold(0, u32::wrapping_add)
    }

    /// Changes whenever the model's view may have.
    pub fn model_revision(&self) -> u32 {
        self.revision().wrapping_add(self.recordings.revision())
    }

    pub fn is_dark(&self) -> bool {
        self.config.is_dark(self.current())
    }

    pub fn is_listing(&self) -> bool {
        self.server.is_listing()
    }

    pub fn is_model_busy(&self) -> bool {
        self.model.is_busy()
    }

    /// The questions that wait for the person, the oldest first.
    pub fn prompts(&self) -> Vec<Prompt> {
        let mut prompts: Vec<Prompt> = Vec::new();
        for prompt in self.views.prompts().cloned().chain(self.conversation.prompts()) {
            prompts.insert(prompts.partition_point(|earlier| earlier.id < prompt.id), prompt);
        }
        prompts
    }

    fn current(&self) -> Option<&Call> {
        self.conversation.current().map(Rc::as_ref)
    }

    /// The current call's views, one for each host that is shown.
    pub fn current_views(&self) -> impl Iterator<Item = &View> {
        self.views.of(self.current())
    }

    pub fn is_view_starting(&self) -> bool {
        self.views.is_starting(self.current())
    }

    pub fn wants_spare(&self) -> bool {
        self.views.wants_spare(self.current())
    }

    /// The message that has a spare proxy load origins ahead.
    pub fn spare_preparation(&self) -> Option<Json> {
        let tool = self.editor.tool().map_or("", |tool| &tool.name);
        self.views.spare_preparation(&self.config, self.app(), self.current(), tool)
    }

    /// The view that is waiting for this job's answer just as it is. The driver may start sending it there.
    pub fn reader_of(&self, job: Id) -> Option<Id> {
        self.effects.reader_of(job)
    }

    /// With several views, the worst of their statuses.
    pub fn status(&self) -> Status {
        if self.findings().has(Scope::Attempt, RunInvalid::CODE) {
            return Status::Failed;
        }
        let Some(call) = self.current() else {
            let scopes =
                [Scope::App, Scope::Listing, Scope::Setting(Setting::Tool), Scope::Setting(Setting::Simulation)];
            let is_broken =
                |(scope, finding): (Scope, &Finding)| finding.severity == Severity::Error && scopes.contains(&scope);
            let unless_listing = if self.findings().iter().any(is_broken) { Status::Failed } else { Status::Idle };
            return if self.is_listing() { Status::Pending } else { unless_listing };
        };
        let of_call = match call.outcome() {
            Outcome::Result(_) => Status::NoView,
            Outcome::Cancelled(_) | Outcome::Failed(_) => Status::Failed,
            _ => Status::Pending,
        };
        let of_view = |view: &View| match (view.appearance().failure, view.appearance().has_result) {
            (Some(_), _) => Status::Failed,
            (None, true) => Status::Rendered,
            (None, false) => Status::Pending,
        };
        self.current_views().map(of_view).fold(of_call, Status::max)
    }

    fn stage(&self) -> &'static str {
        let without_view = if self.current().is_some_and(|call| call.result().is_some()) { "result" } else { "none" };
        self.current_views().map(View::stage).min().map_or(without_view, Stage::name)
    }

    /// Whether `settled()` may resolve.
    pub fn is_settled(&self) -> bool {
        let is_calling = self.current().is_some_and(|call| matches!(call.actual(), Outcome::Pending));
        let have_all_failed = self.current_views().map(|view| view.appearance().failure.is_some()).min() == Some(true);
        !self.is_listing()
            && (!is_calling || have_all_failed)
            && self.current_views().all(|view| view.is_settled(&self.effects))
            && (!self.is_model_busy() || self.conversation.prompts().next().is_some())
            && !self.schemas.is_busy(&self.effects)
    }

    /// Whether `teardown()` may resolve.
    pub fn is_torn_down(&self) -> bool {
        !self.views.iter().any(View::is_closing)
    }

    /// The findings about the settings, the current call and its views, the gravest first.
    pub fn current_findings(&self) -> Vec<&Finding> {
        let current = self.current().map(|call| call.id);
        self.findings().gravest_first(&|scope, _| match scope {
            Scope::Call(call) | Scope::Outcome(call) => Some(call) == current,
            Scope::View(id) => {
                self.views.get(id).is_some_and(|view| Some(view.call().id) == current && !view.is_closing())
            }
            _ => true,
        })
    }

    pub fn report(&self) -> Json {
        let host = self.config.profile().map_or("", |profile| &profile.id);
        let view = self.current_views().find(|view| view.profile().id == host);
        let report = object! {
            "status" => self.status().name(),
            "isolation" => self.config.sandbox().isolation.name(),
            "stage" => self.stage(),
            "modelContext" => Json::from(self.current().and_then(|call| self.contexts.of(call.id, host))).or(Json::null()),
            "findings" => self.current_findings().into_iter().map(Finding::to_json).collect::<Json>(),
            "calls" => view.into_iter().flat_map(|view| self.recordings.tool_calls(view)).collect::<Json>(),
        };
        report.snapshot().unwrap_or(report)
    }

    /// Every setting by attribute name, with the defaults, the selection and the input filled in.
    pub fn effective_settings(&self) -> Json {
        let effective = |setting| match (setting, self.config.settings().effective(setting)) {
            (Setting::Tool, None) => self.editor.tool().map(|tool| &tool.name).into(),
            (Setting::Simulation, None) => self.editor.simulation().map(|simulation| &simulation.name).into(),
            (Setting::ToolInput, _) => self.editor.changed_input().into(),
            (_, value) => value.into(),
        };
        Setting::all().fold(Builder::default(), |all, setting| all.put(setting.attribute(), effective(setting))).done()
    }

    /// Tells the page of new findings, and of a new state.
    pub(super) fn announce(&mut self) {
        self.effects.announce_findings();
        let (progress, revisions) =
            ((self.status(), self.stage()), [self.config.settings().revision(), self.editor.revision()]);
        if (progress, revisions) == (self.announced.progress, self.announced.revisions) {
            return;
        }
        let settings = self.effective_settings();
        if progress != self.announced.progress || settings != self.announced.settings {
            let detail = object! { "status" => progress.0.name(), "stage" => progress.1, "settings" => object! {}.merged(&settings) };
            self.effects.tell_page("statechange", detail);
        }
        self.announced = Announced { progress, settings, revisions };
    }
}
