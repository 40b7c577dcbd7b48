//! All the views: which there should be, and what one of them means for the others.

use super::frames::Frames;
use super::origins::{self, Origins};
use super::uploads::{Upload, Uploads};
use super::view::{Context, Opening, Phase, Session, Signal, Stage, View};
use super::{Change, Config};
use crate::effects::{Answer, Effects, Event, Purpose, ViewJob, ViewTimer};
use crate::findings::embedding::ViewsClosed;
use crate::findings::resources::{ResourceChanged, ResourceMissing};
use crate::findings::{Blame, Scope};
use crate::json::Json;
use crate::model::app::App;
use crate::model::call::Call;
use crate::model::profile::{Capability, Profile};
use crate::model::prompt::Prompt;
use crate::model::settings::SetBy;
use crate::model::tool::Tool;
use crate::{DisplayMode, Failure, FrameEvent, Id, Service, limits, object};
use std::rc::Rc;

/// What views may read of the world round them, and their one way to act on it.
pub(crate) struct Scene<'a> {
    pub config: &'a Config,
    pub app: &'a App,
    /// The call that the report and the controls are about.
    pub current: Option<&'a Call>,
    /// False once apps have started as many model turns in a row as they may.
    pub takes_app_messages: bool,
    pub effects: &'a mut Effects,
}

#[derive(Default)]
pub struct Views {
    views: Vec<View>,
    frames: Frames,
    origins: Origins,
    uploads: Uploads,
    /// The HTML last seen under each URI.
    seen_html: Vec<(String, Json)>,
    /// Every key that view state may be stored under.
    state_keys: Vec<String>,
    revision: u32,
}

impl Views {
    pub fn iter(&self) -> impl Iterator<Item = &View> {
        self.views.iter()
    }

    pub fn get(&self, id: Id) -> Option<&View> {
        self.views.iter().rfind(|view| view.id() == id)
    }

    /// Those that are not being torn down.
    pub fn live(&self) -> impl Iterator<Item = &View> {
        self.iter().filter(|view| !view.is_closing())
    }

    /// A call's views, one for each host that is shown.
    pub fn of(&self, call: Option<&Call>) -> impl Iterator<Item = &View> + use<'_> {
        let call = call.map(|call| call.id);
        self.live().filter(move |view| Some(view.call().id) == call && !view.appearance().is_modal)
    }

    pub fn uploads(&self) -> &[Upload] {
        self.uploads.all()
    }

    pub(crate) fn prompts(&self) -> impl Iterator<Item = &Prompt> {
        self.iter().flat_map(View::prompts)
    }

    /// The tool of this name that some view provides.
    pub(crate) fn tool(&self, name: &str) -> Option<&Rc<Tool>> {
        self.iter().flat_map(View::tools).find(|tool| tool.name == name)
    }

    /// The tool and the arguments for a person's call to one of a view's own tools, or why there can be none.
    pub(crate) fn own_tool_call(&self, view: Id, name: &str, arguments: &str) -> Result<(Rc<Tool>, Json), String> {
        let tool = self
            .tool(name)
            .filter(|tool| tool.provider == Some(view))
            .ok_or(format!("no open view provides {name}"))?;
        match Json::parse_exact(arguments) {
            Ok(arguments) if arguments.is_object() => Ok((tool.clone(), arguments)),
            Ok(_) => Err("its arguments must be a JSON object".into()),
            Err(error) => Err(format!("its arguments must be a JSON object: {}", error.message)),
        }
    }

    /// Changes with any view's appearance, and when one comes or goes.
    pub(crate) fn revision(&self) -> u32 {
        self.revision
    }

    pub(crate) fn is_starting(&self, current: Option<&Call>) -> bool {
        self.of(current).any(|view| view.has_frame() && view.appearance().is_starting)
    }

    /// Has a spare proxy load origins ahead: that of a view which is starting, or else the likeliest to come next.
    pub(crate) fn spare_preparation(
        &self,
        config: &Config,
        app: &App,
        current: Option<&Call>,
        tool: &str,
    ) -> Option<Json> {
        let template = config.sandbox().template.as_ref()?;
        let identities = if self.is_starting(current) {
            vec![self.of(current).find(|view| view.has_frame())?.document().identity(config, app)]
        } else {
            self.origins.likely(config, app, tool)
        };
        Some(origins::preparation(template, &identities))
    }

    /// A spare proxy is worth loading once the sandbox is seen to work, and no view needs the processor to start.
    pub(crate) fn wants_spare(&self, current: Option<&Call>) -> bool {
        !self.is_starting(current) && self.of(current).any(|view| view.has_frame() && view.stage() >= Stage::Script)
    }

    /// The one way to change a view. What it signals is dealt with before anything else happens.
    fn update(&mut self, scene: &mut Scene, id: Id, change: &mut dyn FnMut(&mut Session, &mut Context)) {
        let Some(view) = self.views.iter_mut().rfind(|view| view.id() == id) else { return };
        let signals = view.update(scene, &mut self.uploads, change);
        self.revision += u32::from(view.refresh_appearance());
        let has_gone = view.appearance().phase == Phase::Gone;
        for signal in signals {
            self.heed(scene, id, signal);
        }
        if has_gone {
            self.views.retain(|view| view.id() != id);
            scene.effects.findings_mut().view_removed(id);
            scene.effects.emit(Event::ViewRemoved(id));
        }
    }

    fn ids(&self, matches: &dyn Fn(&View) -> bool) -> Vec<Id> {
        self.iter().filter(|view| matches(view)).map(View::id).collect()
    }

    fn update_live(
        &mut self,
        scene: &mut Scene,
        matches: &dyn Fn(&View) -> bool,
        change: &mut dyn FnMut(&mut Session, &mut Context),
    ) {
        for id in self.ids(&|view| !view.is_closing() && matches(view)) {
            self.update(scene, id, change);
        }
    }

    fn heed(&mut self, scene: &mut Scene, id: Id, signal: Signal) {
        let Some(view) = self.get(id) else { return };
        let (call, profile) = (view.call().clone(), view.profile().clone());
        match signal {
            Signal::Mounted { uri, html } => {
                self.compare_html(scene.effects, id, uri, html);
                self.open_frame(scene, id);
            }
            Signal::Loading { identity } => self.origins.used(identity),
            Signal::FrameEnded { is_hung, has_torn_down } => {
                if is_hung {
                    self.frames.note_hang();
                }
                self.frames.remove(scene.effects, id, has_torn_down && self.is_starting(scene.current));
            }
            // A conversation has room for one view that is not inline.
            Signal::LeftInline => self.update_live(
                scene,
                &|other| other.id() != id && other.profile().id == profile.id && !other.is_inline(),
                &mut |session, cx| session.change_mode(cx, DisplayMode::Inline, SetBy::App),
            ),
            Signal::OpenModal { uri, params, is_trusted } => {
                self.close_where(scene, &|view| view.appearance().is_modal, "Another modal has opened.");
                self.open(scene, call, profile, Opening { uri, modal: Some(params), is_trusted });
            }
            // A view that saves as it closes is followed by one that has already read the old state.
            Signal::StateStored { key, state } => self.views.iter_mut().for_each(|view| view.adopt_state(&key, &state)),
        }
    }

    fn compare_html(&mut self, effects: &mut Effects, id: Id, uri: String, html: Json) {
        let seen = self.seen_html.iter().position(|(seen, _)| *seen == uri).map(|index| self.seen_html.remove(index));
        if seen.is_some_and(|(_, before)| before != html) {
            effects.raise(Scope::View(id), ResourceChanged { uri: &uri });
        }
        self.seen_html.insert(0, (uri, html));
        self.seen_html.truncate(limits::LIVE_VIEWS);
    }

    pub(crate) fn open_frame(&mut self, scene: &mut Scene, id: Id) {
        if self.iter().any(View::is_hung) {
            self.frames.note_hang();
        }
        if self.get(id).is_some_and(View::has_frame) && self.frames.may_open(scene.effects, id) {
            self.update(scene, id, &mut |session, cx| session.open_frame(cx));
        }
    }

    /// Gives a call a view in each shown host that lacks one. Only the first view of a live call, as it starts, may do
    /// as it likes: any other would repeat what that one did.
    pub(crate) fn show(&mut self, scene: &mut Scene, call: &Rc<Call>, is_start: bool) {
        let config = scene.config;
        let Some(uri) = call.tool().view_uri.as_ref().filter(|_| !call.awaits_approval()) else { return };
        let mut is_trusted = is_start && call.is_live();
        for profile in config.shown_profiles().iter().filter(|profile| profile.renders_views) {
            let is_shown = self.live().any(|view| view.call().id == call.id && Rc::ptr_eq(view.profile(), profile));
            if !is_shown && config.environment().has_frames {
                let opening = Opening { uri: uri.clone(), modal: None, is_trusted: std::mem::take(&mut is_trusted) };
                self.open(scene, call.clone(), profile.clone(), opening);
            }
        }
    }

    fn open(&mut self, scene: &mut Scene, call: Rc<Call>, profile: Rc<Profile>, opening: Opening) {
        let view = View::new(scene, call, profile, opening, &mut self.state_keys);
        let id = view.id();
        scene.effects.findings_mut().view_opened(id, &view.profile().id);
        self.views.push(view);
        self.revision += 1;
        let oldest = self.views.iter().rev().filter(|view| !view.is_closing()).nth(limits::LIVE_VIEWS);
        if let Some((oldest, call)) = oldest.map(|view| (view.id(), view.call().id)) {
            scene.effects.raise(Scope::Call(call), ViewsClosed { limit: limits::LIVE_VIEWS });
            self.close(scene, oldest, "There are too many views.");
        }
        self.update(scene, id, &mut |session, cx| session.open(cx));
    }

    pub(crate) fn close(&mut self, scene: &mut Scene, id: Id, reason: &str) {
        self.update(scene, id, &mut |session, cx| session.close(cx, reason));
    }

    fn close_where(&mut self, scene: &mut Scene, matches: &dyn Fn(&View) -> bool, reason: &str) {
        self.update_live(scene, matches, &mut |session, cx| session.close(cx, reason));
    }

    pub(crate) fn close_calls(&mut self, scene: &mut Scene, calls: &[Id]) {
        self.close_where(scene, &|view| calls.contains(&view.call().id), "The conversation has moved on.");
    }

    /// Replaces the matching views with new ones, which get the same call's data.
    fn reload(&mut self, scene: &mut Scene, matches: &dyn Fn(&View) -> bool) {
        let calls: Vec<_> = self.live().filter(|view| matches(view)).map(|view| view.call().clone()).collect();
        self.close_where(scene, matches, "The view is being reloaded.");
        calls.iter().for_each(|call| self.show(scene, call, false));
    }

    /// The current call gets its views back, even if they were closed.
    pub(crate) fn reload_all(&mut self, scene: &mut Scene, current: Option<&Rc<Call>>) {
        self.reload(scene, &|_| true);
        current.into_iter().for_each(|call| self.show(scene, call, false));
    }

    pub(crate) fn restart(&mut self, scene: &mut Scene, call: &Rc<Call>) {
        self.reload(scene, &|view| view.call().id == call.id);
        self.show(scene, call, false);
    }

    /// Hands a call's views its latest state.
    pub(crate) fn call_changed(&mut self, call: &Rc<Call>) {
        self.views.iter_mut().filter(|view| view.call().id == call.id).for_each(|view| view.set_call(call.clone()));
    }

    pub(crate) fn deliver(&mut self, scene: &mut Scene, call: &Rc<Call>) {
        self.update_live(scene, &|view| view.call().id == call.id, &mut |session, cx| session.deliver(cx));
    }

    /// Does the least that brings the views in line. Those with ids after `last_earlier` are in line already.
    pub(crate) fn follow_config(&mut self, scene: &mut Scene, change: &Change, last_earlier: Id, calls: &[Rc<Call>]) {
        let (config, current) = (scene.config, scene.current.map(|call| call.id));
        let can_be_read = |view: &View| change.reader && view.appearance().failure == Some(ResourceMissing::CODE);
        self.reload(scene, &|view| view.id() <= last_earlier && (change.sandbox || can_be_read(view)));
        if change.hosts {
            let shown = config.shown_profiles();
            let is_shown = |view: &View| shown.iter().any(|profile| Rc::ptr_eq(profile, view.profile()));
            self.close_where(scene, &|view| !is_shown(view), "The host has changed.");
            let earliest = calls.len().saturating_sub(limits::LIVE_VIEWS / shown.len().max(1));
            calls.iter().skip(earliest).for_each(|call| self.show(scene, call, false));
        }
        self.update_live(scene, &|_| true, &mut |session, cx| {
            let is_asked = change.mode && Some(cx.call.id) == current && cx.id <= last_earlier;
            session.follow_config(cx, change.context, is_asked.then(|| config.asked_mode().unwrap_or_default()));
        });
    }

    /// Reloads the views whose link or resource changed, and tells the rest which lists did.
    pub(crate) fn follow_app(&mut self, scene: &mut Scene, old: &App, last_earlier: Id) {
        let (app, is_earlier) = (scene.app, |view: &View| view.id() <= last_earlier);
        self.reload(scene, &|view| {
            let tool = view.call().tool();
            let is_respelt = old.tool(&tool.name).is_some_and(|before| before.link_key != tool.link_key);
            let has_moved = is_respelt || tool.view_uri.as_deref() != Some(view.document().uri());
            is_earlier(view) && (view.document().is_stale(old, app) || (has_moved && !view.appearance().is_modal))
        });
        if !self.live().any(is_earlier) {
            return;
        }
        let definitions = |app: &App| app.tools().map(|tool| &tool.definition).collect::<Json>();
        let lists = [
            (definitions(old) != definitions(app), Capability::ServerTools, "notifications/tools/list_changed"),
            (
                old.resource_uris() != app.resource_uris(),
                Capability::ServerResources,
                "notifications/resources/list_changed",
            ),
        ];
        for (_, capability, method) in lists.into_iter().filter(|(has_changed, ..)| *has_changed) {
            self.update_live(scene, &|_| true, &mut |_, cx| cx.list_changed(capability, method));
        }
    }

    pub(crate) fn prompts_changed(&mut self, scene: &mut Scene) {
        self.update_live(scene, &|_| true, &mut |_, cx| cx.prompts_changed());
    }

    /// What these views ask as they close is not for whatever server comes next.
    pub(crate) fn leave_server(&mut self) {
        self.views.iter_mut().for_each(View::disconnect);
        self.seen_html.clear();
    }

    pub(crate) fn conversation_ended(&mut self) {
        self.uploads = Uploads::default();
    }

    pub(crate) fn forget_states(&mut self, effects: &mut Effects) {
        self.views.iter_mut().for_each(View::forget_state);
        for key in self.state_keys.drain(..) {
            effects.start(Service::WriteStorage, object! { "key" => key }, Purpose::Nothing);
        }
    }

    pub(crate) fn add_upload(&mut self, effects: &mut Effects, file: &Json) {
        _ = self.uploads.add(effects, file, Blame::User);
        self.revision += 1;
    }

    /// Only the newest call's view keeps a mode other than inline.
    pub(crate) fn return_inline(&mut self, scene: &mut Scene) {
        let can_return = |view: &View| !view.is_inline() && view.modes().contains(&DisplayMode::Inline);
        self.update_live(scene, &can_return, &mut |session, cx| {
            session.follow_config(cx, false, Some(DisplayMode::Inline))
        });
    }

    pub(crate) fn set_mode(&mut self, scene: &mut Scene, id: Id, mode: DisplayMode) {
        self.update(scene, id, &mut |session, cx| session.change_mode(cx, mode, SetBy::Person));
    }

    pub(crate) fn open_in_app(&mut self, scene: &mut Scene, id: Id) {
        if let Some(url) = self.get(id).and_then(View::app_url) {
            scene.effects.start(Service::OpenLink, object! { "url" => url }, Purpose::Nothing);
        }
    }

    pub(crate) fn decide(&mut self, scene: &mut Scene, prompt: Id, allow: bool) {
        let asks = |view: &View| view.prompts().any(|asked| asked.id == prompt);
        self.update_live(scene, &asks, &mut |session, cx| session.decide(cx, prompt, allow));
    }

    pub(crate) fn call_tool(&mut self, scene: &mut Scene, id: Id, call: Id, params: &Json) {
        let mut is_asked = false;
        self.update_live(scene, &|view| view.id() == id, &mut |_, cx| is_asked = cx.call_own_tool(call, params));
        if !is_asked {
            scene.effects.emit(Event::Finished(
                Purpose::Launch(call),
                Err(Failure::new(Failure::INTERNAL, "the view has closed")),
            ));
        }
    }

    pub(crate) fn notify(&mut self, scene: &mut Scene, id: Id, method: &str, params: &Json) {
        self.update(scene, id, &mut |_, cx| cx.notify(method, params));
    }

    pub(crate) fn frame_event(&mut self, scene: &mut Scene, id: Id, event: &FrameEvent) {
        self.update(scene, id, &mut |session, cx| session.frame_event(cx, event));
    }

    pub(crate) fn job_finished(&mut self, scene: &mut Scene, id: Id, job: &ViewJob, answer: &Result<Answer, Failure>) {
        self.update(scene, id, &mut |session, cx| session.job_finished(cx, job, answer));
    }

    pub(crate) fn timer_fired(&mut self, scene: &mut Scene, id: Id, timer: ViewTimer) {
        self.update(scene, id, &mut |session, cx| session.timer_fired(cx, timer));
    }

    /// The element has moved in the page, which unloads its frames.
    pub(crate) fn frames_lost(&mut self, scene: &mut Scene) {
        let lost = self.ids(&View::has_frame);
        lost.iter().for_each(|id| self.update(scene, *id, &mut |session, cx| session.lose_frame(cx)));
        self.reload(scene, &|view| lost.contains(&view.id()));
    }

    pub(crate) fn recover_from_hang(&mut self, scene: &mut Scene) {
        if self.frames.begin_restart(scene.effects) {
            // The hung views keep their findings, and are not loaded again.
            for id in self.ids(&View::is_hung) {
                self.update(scene, id, &mut |session, cx| session.lose_frame(cx));
            }
            self.frames_lost(scene);
            self.frames.restarted();
        }
    }
}
