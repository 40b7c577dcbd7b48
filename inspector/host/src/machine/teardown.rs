//! Closing, replacing and removing views, and the turns that hold them.

use super::Host;
use crate::conversation::{Body, Turn};
use crate::effects::{Purpose, Timer};
use crate::findings::{Code, Scope};
use crate::view::{Handshake, View};
use crate::{Failure, Id, Millis, Output, limits, object};
use std::rc::Rc;

/// Removing a frame takes the thread that the next view is starting on, so a retired one stays this much longer.
const LINGER: Millis = 100;

impl Host {
    /// Asks the view to tear down, and removes it once it has answered or had long enough.
    pub(super) fn close_view(&mut self, id: Id, reason: &str) {
        let Some(view) = self.views.find_mut(id).filter(|view| !view.state.closing) else { return };
        view.state.closing = true;
        view.state.tools.listed.clear();
        let can_answer = view.profile.sends("teardown") && !view.is_stuck();
        let params = object! { "reason" => reason };
        let asked =
            can_answer.then(|| view.ask(&mut self.effects, "ui/resource-teardown", params, Purpose::Teardown(id)));
        let Some(job) = asked.flatten() else { return self.remove_view(id) };
        self.effects.after(limits::TEARDOWN_WAIT / 3, Timer::CheckAlive(id));
        self.effects.outputs.push(Output::Retire(id));
        self.effects.after(limits::TEARDOWN_WAIT, Timer::GiveUp(job));
        // Its calls go on, since one may be a save. Its questions to the person do not.
        for prompt in self.prompts.ids(&|prompt| prompt.view() == Some(id)) {
            self.decide(prompt, false);
        }
    }

    /// Ends the view's frame at once, and leaves the reason in its place.
    pub(super) fn abandon(&mut self, id: Id, code: Code, values: &[&str]) {
        if let Some(view) = self.views.find_mut(id) {
            view.state.activity.measuring = false;
            view.fail(&mut self.effects, code, values);
            view.state.mode = Default::default();
        }
        self.unmount(id);
    }

    /// Refuses whatever the view is still waiting for, and takes its frame away.
    pub(super) fn unmount(&mut self, id: Id) {
        self.hangs.needs_restart |= self.views.find(id).is_some_and(View::is_stuck);
        self.prompts.retain(|prompt| prompt.view() != Some(id));
        let is_for_view = |purpose: &Purpose| {
            matches!(purpose, Purpose::ReadResource(view) if *view == id)
                || purpose.asker().is_some_and(|asker| asker.view == id)
        };
        // A view may send a save and not wait for the answer, so that gets a little longer.
        self.effects.abort(&|purpose| {
            is_for_view(purpose) && !matches!(purpose, Purpose::ViewCall { .. } | Purpose::StoreState { .. })
        });
        for job in self.effects.jobs.ids(&|job| is_for_view(&job.purpose)) {
            self.effects.after(limits::TEARDOWN_WAIT, Timer::Abort(job));
        }
        let is_being_replaced = self.is_view_starting() && !self.hangs.needs_restart;
        let Some(view) = self.views.find_mut(id).filter(|view| view.state.mounted) else { return };
        while let Some((asker, _)) = view.state.open.first() {
            view.answer(&mut self.effects, *asker, Err(Failure::new(Failure::DENIED, "The view is being closed")));
        }
        view.state.mounted = false;
        view.state.tools.listed.clear();
        let has_said_goodbye =
            view.state.closing && view.state.handshake == Handshake::Done && !view.state.has_overstayed;
        if is_being_replaced && has_said_goodbye {
            self.effects.after(LINGER, Timer::RemoveFrame(id));
        } else {
            self.effects.outputs.push(Output::Unmount(id));
        }
        for job in self.effects.jobs.ids(&|job| job.answerer == Some(id)) {
            self.job_finished(job, Some(id), Err(Failure::new(Failure::INTERNAL, "the view has closed")));
        }
    }

    pub(super) fn remove_view(&mut self, id: Id) {
        self.unmount(id);
        // What a view does wrong as it closes is announced before it is forgotten.
        self.announce_findings();
        self.views.take(id);
        self.effects.findings.clear(Scope::View(id));
        self.sweep();
    }

    /// Replaces these views with new ones, which get the same call's data.
    pub(super) fn reload_views(&mut self, ids: Vec<Id>) {
        let calls: Vec<_> = ids.iter().filter_map(|id| Some(self.views.find(*id)?.call)).collect();
        for id in ids {
            self.close_view(id, "The view is being reloaded.");
        }
        for call in calls {
            self.open_views(call);
        }
    }

    /// Gives every call that has views exactly one in each host that is now shown.
    pub(super) fn follow_profiles(&mut self) {
        let shown = self.shown_profiles();
        let is_shown = |view: &View| shown.iter().any(|profile| Rc::ptr_eq(profile, &view.profile));
        let recent: Vec<_> =
            self.shown_calls().into_iter().rev().take(limits::LIVE_VIEWS / shown.len().max(1)).collect();
        for view in self.live_views(&|view| !is_shown(view)) {
            self.close_view(view, "The host has changed.");
        }
        for call in recent.into_iter().rev() {
            self.open_views(call);
        }
    }

    pub(super) fn shown_calls(&self) -> Vec<Id> {
        let turns = self.turns.iter().filter(|turn| !turn.retired);
        turns.filter_map(|turn| if let Body::Call(call) = turn.body { Some(call) } else { None }).collect()
    }

    pub(super) fn frames_lost(&mut self) {
        let live = self.live_views(&|view| view.state.mounted);
        for id in self.views.ids(&|view| view.state.mounted) {
            self.unmount(id);
        }
        self.reload_views(live);
    }

    pub(super) fn drop_preview(&mut self) {
        self.current = None;
        self.retire_turns(&|turn| turn.preview);
    }

    pub(super) fn clear_conversation(&mut self) {
        self.stop_model();
        self.chat.begin_conversation();
        self.current = None;
        self.files.clear();
        self.effects.findings.clear(Scope::Attempt);
        self.retire_turns(&|_| true);
    }

    /// Ends the conversation because the server has changed. What its views ask as they close is not for the new one.
    pub(super) fn leave_server(&mut self) {
        self.views.iter_mut().for_each(|view| view.state.is_orphaned = true);
        self.clear_conversation();
    }

    pub(super) fn tear_down(&mut self) {
        self.discovery.deferred.clear();
        self.clear_conversation();
    }

    /// Starts again from the selected simulation, with no view state.
    pub(super) fn reset(&mut self) {
        self.forget_states();
        self.tear_down();
        self.open_selection();
    }

    pub(super) fn retire_turns(&mut self, matches: &dyn Fn(&Turn) -> bool) {
        let mut calls = Vec::new();
        for turn in self.turns.iter_mut().filter(|turn| !turn.retired && matches(turn)) {
            turn.retired = true;
            if let Body::Call(call) = turn.body {
                calls.push(call);
            }
        }
        // Every call ends before any view closes, since closing one can sweep the others away.
        for call in &calls {
            self.cancel_call(*call, "the conversation moved on");
            self.effects.findings.clear(Scope::Call(*call));
        }
        for view in self.live_views(&|view| calls.contains(&view.call)) {
            self.close_view(view, "The conversation has moved on.");
        }
        self.sweep();
    }

    /// Forgets retired turns whose views have all gone.
    fn sweep(&mut self) {
        let holds_view =
            |turn: &Turn| self.views.iter().any(|view| matches!(turn.body, Body::Call(call) if call == view.call));
        for id in self.turns.ids(&|turn| turn.retired && !holds_view(turn)) {
            if let Some(Turn { body: Body::Call(call), .. }) = self.turns.take(id) {
                self.calls.take(call);
                self.effects.findings.clear(Scope::Call(call));
            }
        }
    }
}
