//! A view's display mode: which one it starts in, and who may change it.

use super::{Context, Signal};
use crate::effects::Event;
use crate::findings::messages::DisplayModeUnavailable;
use crate::json::Json;
use crate::model::profile::Profile;
use crate::model::settings::SetBy;
use crate::{DisplayMode, Setting};

pub(super) struct Display {
    mode: DisplayMode,
    offered: Vec<DisplayMode>,
    /// By the app, if it has said.
    declared: Option<Vec<DisplayMode>>,
    is_modal: bool,
}

impl Display {
    pub fn new(profile: &Profile, is_modal: bool) -> Display {
        Display { mode: DisplayMode::Inline, offered: profile.display_modes.clone(), declared: None, is_modal }
    }

    pub fn mode(&self) -> DisplayMode {
        self.mode
    }

    pub fn is_modal(&self) -> bool {
        self.is_modal
    }

    pub fn allowed(&self) -> Vec<DisplayMode> {
        let is_declared = |mode: &&DisplayMode| self.declared.as_ref().is_none_or(|declared| declared.contains(mode));
        self.offered.iter().filter(is_declared).copied().collect()
    }

    /// The context that a simulation or the embedder gives may offer other modes than the host does.
    pub fn offer(&mut self, profile: &Profile, overrides: &Json) {
        self.offered =
            DisplayMode::declared(&overrides.get("availableDisplayModes")).unwrap_or(profile.display_modes.clone());
    }

    pub fn declare(&mut self, modes: Option<Vec<DisplayMode>>) {
        self.declared = modes;
    }

    /// A view with no frame has only a notice to show.
    pub fn reset(&mut self) {
        self.mode = DisplayMode::Inline;
    }

    /// The view or its buttons change its mode, and the setting follows.
    pub fn change(&mut self, cx: &mut Context, mode: DisplayMode, by: SetBy) {
        if self.enter(cx, mode) && cx.is_current() && cx.config.shown_profiles().len() == 1 {
            cx.effects.emit(Event::ModeChosen(mode, by));
        }
    }

    /// False, with a finding, if the host or the app does not allow the mode.
    pub fn enter(&mut self, cx: &mut Context, mode: DisplayMode) -> bool {
        if !cx.life.is_running() || self.is_modal {
            return false;
        }
        if self.mode == mode {
            return true;
        }
        if !self.allowed().contains(&mode) {
            self.report_refusal(cx, self.mode, mode);
            return false;
        }
        self.mode = mode;
        cx.note_activity();
        cx.signals.extend((mode != DisplayMode::Inline).then_some(Signal::LeftInline));
        true
    }

    /// What is asked for decides, then the simulation, then the resource's own preference.
    pub fn choose_first(&mut self, cx: &mut Context, overrides: &Json, preferred: Option<DisplayMode>) {
        if !cx.is_current() {
            return;
        }
        let (allowed, mut asked) = (self.allowed(), cx.config.asked_mode());
        if asked.is_some_and(|mode| !allowed.contains(&mode))
            && cx.config.settings().set_by(Setting::DisplayMode) == SetBy::App
        {
            cx.effects.emit(Event::ModeReleased);
            asked = cx.config.context_mode();
        }
        let simulated = DisplayMode::named(&overrides.get("displayMode").string());
        match (asked, simulated.or(preferred.filter(|mode| allowed.contains(mode)))) {
            (Some(asked), _) => _ = self.enter(cx, asked),
            (None, Some(own)) => self.change(cx, own, SetBy::App),
            (None, None) => {}
        }
        self.keep_to_allowed(cx);
    }

    /// Moves the view out of a mode that its app, or the embedder's context, turns out not to allow.
    pub fn keep_to_allowed(&mut self, cx: &mut Context) {
        let allowed = self.allowed();
        if self.is_modal || allowed.contains(&self.mode) {
            return;
        }
        let (left, next) = (std::mem::take(&mut self.mode), allowed.first().copied().unwrap_or_default());
        if left != DisplayMode::Inline {
            self.report_refusal(cx, next, left);
        }
        if cx.is_current() {
            cx.effects.emit(Event::ModeReleased);
        }
        if next != DisplayMode::Inline {
            self.change(cx, next, SetBy::App);
        }
    }

    fn report_refusal(&self, cx: &mut Context, current: DisplayMode, mode: DisplayMode) {
        let reason = if self.offered.contains(&mode) {
            "the app does not declare it"
        } else {
            &format!("{} does not offer it", cx.profile.label)
        };
        cx.raise(DisplayModeUnavailable { current: current.name(), mode: mode.name(), reason });
    }
}
