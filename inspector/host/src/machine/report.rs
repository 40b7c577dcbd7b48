//! The report, whether things have settled, and the events that follow each input.

use super::Host;
use crate::conversation::{Call, Outcome};
use crate::effects::Timer;
use crate::findings::{Code, Finding, Scope, Severity};
use crate::json::{Builder, Json};
use crate::view::{Stage, View};
use crate::{Output, Setting, object};
use std::hash::{Hash, Hasher};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Idle,
    NoView,
    Rendered,
    Pending,
    Failed,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Status::Idle => "idle",
            Status::NoView => "no-view",
            Status::Rendered => "rendered",
            Status::Pending => "pending",
            Status::Failed => "failed",
        }
    }
}

/// What the last `statechange` said.
#[derive(Default, PartialEq)]
pub(super) struct Announced {
    status: Status,
    stage: &'static str,
    /// Of the settings and of the selection.
    revisions: [u32; 2],
}

impl Host {
    pub fn current_call(&self) -> Option<&Call> {
        self.calls.find(self.current?)
    }

    /// The current call's views, one for each host that is shown.
    pub fn current_views(&self) -> impl Iterator<Item = &View> {
        self.views
            .iter()
            .filter(|view| Some(view.call) == self.current && !view.state.closing && view.state.openai.modal.is_none())
    }

    /// With several views, the worst of their statuses.
    pub fn status(&self) -> Status {
        let findings = self.findings();
        if findings.has(Scope::Attempt, Code::RunInvalid) {
            return Status::Failed;
        }
        let Some(call) = self.current_call() else {
            let scopes = [Scope::App, Scope::Setting(Setting::Tool), Scope::Setting(Setting::Simulation)];
            let is_broken = findings
                .iter()
                .any(|finding| finding.kind.severity == Severity::Error && scopes.contains(&finding.scope));
            return match () {
                () if self.is_listing() => Status::Pending,
                () if is_broken => Status::Failed,
                () => Status::Idle,
            };
        };
        let of_call = match call.outcome() {
            Outcome::Result(_) => Status::NoView,
            Outcome::Cancelled(_) | Outcome::Failed(_) => Status::Failed,
            _ => Status::Pending,
        };
        let of_view = |view: &View| match () {
            () if view.state.failure.is_some() => Status::Failed,
            () if view.state.stage >= Stage::Result => Status::Rendered,
            () => Status::Pending,
        };
        self.current_views().map(of_view).fold(of_call, Status::max)
    }

    fn stage(&self) -> &'static str {
        let without_view =
            if self.current_call().is_some_and(|call| call.result().is_some()) { "result" } else { "none" };
        self.current_views().map(View::stage).min().map_or(without_view, Stage::name)
    }

    /// Whether `settled()` may resolve.
    pub fn is_settled(&self) -> bool {
        let is_view_settled = |view: &View| {
            let state = &view.state;
            let has_all_it_will_get =
                state.delivery.outcome || (state.delivery.input && !self.effects.is_set(Timer::Deliver(view.id)));
            state.failure.is_some() || (has_all_it_will_get && state.activity.busy_since.is_none())
        };
        let is_waiting_for_person = || self.calls.iter().any(|call| matches!(call.actual, Outcome::AwaitingApproval));
        let is_calling = self.current_call().is_some_and(|call| matches!(call.actual, Outcome::Pending));
        let have_all_failed =
            self.current_views().next().is_some() && self.current_views().all(|view| view.state.failure.is_some());
        !self.is_listing()
            && (!is_calling || have_all_failed)
            && self.current_views().all(is_view_settled)
            && (!self.is_model_busy() || is_waiting_for_person())
            && !self.is_checking_schemas()
    }

    /// Changes with whatever should show within a frame. The rest, such as the trace and counts, can wait a little.
    pub fn outline(&self) -> u64 {
        let mut hash = fnv::FnvHasher::default();
        for View { id, state, .. } in self.views.iter() {
            (
                id,
                state.sizer.height,
                state.mode as u8,
                state.stage.clamp(Stage::Handshake, Stage::Result) as u8,
                state.failure.is_some(),
                state.closing,
            )
                .hash(&mut hash);
        }
        let open_calls = self.calls.iter().filter(|call| call.is_open()).count();
        let newest = (self.turns.last().map(|turn| turn.id), self.prompts.first().map(|prompt| prompt.id));
        (newest, open_calls, self.findings().iter().count(), self.is_model_busy(), self.editor.revision)
            .hash(&mut hash);
        hash.finish()
    }

    pub fn is_view_starting(&self) -> bool {
        self.current_views()
            .any(|view| view.state.mounted && view.state.failure.is_none() && view.state.stage < Stage::Input)
    }

    /// A spare proxy is worth loading once the sandbox is seen to work, and no view needs the processor to start.
    pub fn wants_spare(&self) -> bool {
        !self.is_view_starting()
            && self.current_views().any(|view| view.state.mounted && view.state.stage >= Stage::Handshake)
    }

    /// Whether `teardown()` may resolve.
    pub fn is_torn_down(&self) -> bool {
        !self.views.iter().any(|view| view.state.closing)
    }

    /// The findings about the settings, the current call and its views, the gravest first.
    pub fn current_findings(&self) -> Vec<&Finding> {
        let is_current = |finding: &&Finding| match finding.scope {
            Scope::Call(call) => Some(call) == self.current,
            Scope::View(id) => {
                self.views.find(id).is_some_and(|view| Some(view.call) == self.current && !view.state.closing)
            }
            _ => true,
        };
        let of_severity = |severity| {
            self.findings().iter().filter(is_current).filter(move |finding| finding.kind.severity == severity)
        };
        Severity::ALL.into_iter().flat_map(of_severity).collect()
    }

    pub fn report(&self) -> Json {
        let profile = self.profile();
        let view = self.current_views().find(|view| profile.as_ref().is_some_and(|first| first.id == view.profile.id));
        let calls = view.into_iter().flat_map(|view| &view.state.recording.calls);
        let report = object! {
            "status" => self.status().name(),
            "isolation" => self.sandbox.isolation.name(),
            "stage" => self.stage(),
            "modelContext" => Json::from(self.current_call().zip(profile).and_then(|(call, profile)| call.context_under(&profile.id))).or(Json::null()),
            "findings" => self.current_findings().iter().map(|finding| describe(&self.views, finding)).collect::<Json>(),
            "calls" => calls.map(|call| object! { "name" => &call.name, "arguments" => &call.arguments }).collect::<Json>(),
        };
        report.snapshot().unwrap_or(report)
    }

    /// Every setting by attribute name, with the defaults and the selection filled in.
    pub fn effective_settings(&self) -> Json {
        let effective = |setting: Setting| match (setting, self.settings.get(setting)) {
            (Setting::Tool, "") => self.editor.tool.as_ref().map(|tool| tool.name.clone()),
            (Setting::Simulation, "") => self.editor.simulation.as_ref().map(|simulation| simulation.name.clone()),
            (Setting::Host, "") => Some(crate::profile::DEFAULT.into()),
            (Setting::Theme | Setting::DisplayMode | Setting::Chrome, "") => {
                setting.fixed_values().first().map(|value| (*value).into())
            }
            (_, "") => None,
            (_, value) => Some(value.into()),
        };
        Setting::all()
            .fold(Builder::default(), |all, setting| all.put(setting.attribute(), effective(setting).into()))
            .done()
    }

    pub(super) fn announce(&mut self) {
        self.announce_findings();
        let now = Announced {
            status: self.status(),
            stage: self.stage(),
            revisions: [self.settings.revision, self.editor.revision],
        };
        if now != self.announced {
            let detail = object! { "status" => now.status.name(), "stage" => now.stage, "settings" => self.effective_settings() };
            self.effects.emit("statechange", detail);
            self.announced = now;
        }
    }

    pub(super) fn announce_findings(&mut self) {
        let mut gone = Vec::new();
        for finding in self.effects.findings.take_fresh() {
            self.effects.outputs.push(Output::Event { name: "finding", detail: describe(&self.views, finding) });
            gone.extend(
                Some(finding.scope)
                    .filter(|scope| matches!(scope, Scope::View(view) if self.views.find(*view).is_none())),
            );
        }
        // A call that outlives its view may still fail. That is an event, with nowhere to be shown.
        gone.into_iter().for_each(|scope| self.effects.findings.clear(scope));
    }
}

fn describe(views: &crate::table::Table<View>, finding: &Finding) -> Json {
    let view = if let Scope::View(id) = finding.scope { views.find(id) } else { None };
    finding.to_json(view.map(|view| view.profile.id.as_str()))
}
