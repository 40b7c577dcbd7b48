//! The Yew UI. It reads the host's state and sends intents; the only state of its own is what is open or typed.
//!
//! An iframe reloads if its place among its siblings changes, so everything round a view has a fixed slot or a key,
//! and layouts change by CSS alone.

mod blocks;
mod composer;
mod controls;
mod conversation;
mod editor;
mod environment;
mod findings;
mod form;
mod json_tree;
mod memo;
mod model;
mod picker;
mod prompt;
mod shells;
mod staging;
mod toolbar;
mod trace;
mod turn;
mod view;
mod widgets;

pub use shells::shell_styles;

use mcp_host::model::settings::{Chrome, Settings};
use mcp_host::workbench::Turn;
use mcp_host::{Host, Id, Intent, Sequence, Setting};
use staging::{Drawn, Staging};
use std::cell::RefCell;
use std::rc::Rc;
use widgets::{Tab, when};
use yew::prelude::*;

#[derive(Clone, Properties)]
pub struct Props {
    pub host: Rc<RefCell<Host>>,
    pub send: Callback<Intent>,
    /// Called once the DOM shows the host's state.
    pub rendered: Callback<()>,
    /// What is typed in the composer, which is drawn anew in each host's shell.
    pub draft: Rc<RefCell<String>>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.host, &other.host)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Panel {
    Controls,
    #[default]
    Findings,
    Trace,
    Model,
}

#[derive(Clone, Copy)]
pub enum Change {
    Host,
    /// Opens a panel. Where there is no room for panels beside the conversation, None goes back to it.
    Show(Option<Panel>),
    ShowMessage(Sequence),
    Fold(Panel),
    DrawMore,
}

/// What every part of the UI is drawn from.
pub struct Ui<'a> {
    pub host: &'a Host,
    props: &'a Props,
    change: Callback<Change>,
}

impl Ui<'_> {
    /// A click handler that sends one intent.
    pub fn intent(&self, intent: Intent) -> Callback<MouseEvent> {
        let send = self.props.send.clone();
        Callback::from(move |_| send.emit(intent.clone()))
    }

    /// The same, for an intent whose effect a narrow box must go back to the conversation to show.
    pub fn intent_in_conversation(&self, intent: Intent) -> Callback<MouseEvent> {
        let send = self.props.send.clone();
        self.change.reform(move |_| {
            send.emit(intent.clone());
            Change::Show(None)
        })
    }

    pub fn changes(&self, change: Change) -> Callback<MouseEvent> {
        self.change.reform(move |_| change)
    }

    /// A handler that turns a control's value into an intent.
    pub fn on_value(&self, intent: impl Fn(String) -> Intent + 'static) -> Callback<String> {
        let send = self.props.send.clone();
        Callback::from(move |value| send.emit(intent(value)))
    }

    pub fn setter(&self, setting: Setting) -> Callback<String> {
        self.on_value(move |value| Intent::Set(setting, value))
    }

    /// Draws a part later, from the host's state at that time, for a section that may never be opened.
    pub fn deferred<Draw: Fn(&Ui) -> Html + 'static>(&self, draw: Draw) -> impl Fn() -> Html + use<Draw> {
        let (props, change) = (self.props.clone(), self.change.clone());
        move || draw(&Ui { host: &props.host.borrow(), props: &props, change: change.clone() })
    }

    pub fn settings(&self) -> &Settings {
        self.host.config().settings()
    }

    pub fn chrome(&self) -> Chrome {
        self.settings().chrome()
    }

    pub fn is_comparing(&self) -> bool {
        self.host.config().shown_profiles().len() > 1
    }

    pub fn can_call(&self) -> bool {
        self.host.config().callbacks().call_tool
    }
}

#[derive(Default)]
pub struct Root {
    staging: Staging,
    /// The tab of the right-hand panel.
    inspecting: Panel,
    /// The panel that covers the conversation in a narrow box.
    covering: Option<Panel>,
    are_controls_folded: bool,
    is_inspector_folded: bool,
    /// The trace entry that a finding asked to show, and how many have asked.
    message: (Sequence, u32),
    node: NodeRef,
    /// The first and last turns as they were last drawn.
    turns: Option<(Id, Id)>,
    prompt: Option<Id>,
}

impl Component for Root {
    type Message = Change;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Root::default()
    }

    fn update(&mut self, _: &Context<Self>, change: Change) -> bool {
        match change {
            Change::Host => {}
            Change::DrawMore => self.staging.advance(),
            Change::Show(panel) => self.show(panel),
            Change::ShowMessage(sequence) => {
                self.message = (sequence, self.message.1 + 1);
                self.show(Some(Panel::Trace));
            }
            Change::Fold(Panel::Controls) => self.are_controls_folded ^= true,
            Change::Fold(_) => (self.is_inspector_folded, self.covering) = (!self.is_inspector_folded, None),
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let props = context.props();
        let ui = &Ui { host: &props.host.borrow(), props, change: context.link().callback(|change| change) };
        let drawn = self.staging.extent(ui.host.is_view_starting());
        if drawn == Drawn::Nothing {
            return Html::default();
        }
        let (has_panels, is_full) = (drawn == Drawn::Everything, ui.chrome() == Chrome::Full);
        let covering = match self.covering.filter(|_| is_full) {
            None => "conversation",
            Some(Panel::Controls) => "controls",
            Some(_) => "inspector",
        };
        html! {
            <div
                class="root"
                ref={&self.node}
                part="root"
                data-theme={if ui.host.is_dark() { "dark" } else { "light" }}
                data-chrome={ui.chrome().name()}
                data-showing={covering}
            >
                if is_full {
                    {toolbar::toolbar(ui, !self.are_controls_folded, !self.is_inspector_folded)}
                    <div class={classes!("panel", "controls", self.are_controls_folded.then_some("folded"))} part="controls" role="group" aria-label="Controls">
                        {when(has_panels, &|| controls::controls(ui))}
                    </div>
                }
                {conversation::stage(ui)}
                if is_full {
                    {self.inspector(ui, has_panels)}
                    {self.tabs(ui, "switcher", self.covering, &[None, Some(Panel::Controls), Some(Panel::Findings), Some(Panel::Trace), Some(Panel::Model)])}
                }
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        self.staging.schedule(context.link().callback(|()| Change::DrawMore), context.props().rendered.clone());
        let turns = {
            let host = context.props().host.borrow();
            let mut shown = host.conversation().turns().map(Turn::id);
            shown.next().map(|first| (first, shown.next_back().unwrap_or(first)))
        };
        let before = std::mem::replace(&mut self.turns, turns);
        context.props().rendered.emit(());
        let prompt = context.props().host.borrow().prompts().first().map(|prompt| prompt.id);
        if let Some(root) = self.node.cast().filter(|_| std::mem::replace(&mut self.prompt, prompt) != prompt) {
            prompt::focus(&root);
        }
        // A new conversation starts at its top. A turn added to the same one is brought into sight.
        if let Some(root) =
            self.node.cast().filter(|_| before.zip(turns).is_some_and(|(old, new)| old.0 == new.0 && old.1 != new.1))
        {
            conversation::show_latest(&root);
        }
    }
}

impl Root {
    fn show(&mut self, panel: Option<Panel>) {
        self.covering = panel;
        if let Some(panel) = panel.filter(|panel| *panel != Panel::Controls) {
            (self.inspecting, self.is_inspector_folded) = (panel, false);
        }
    }

    fn inspector(&self, ui: &Ui, has_body: bool) -> Html {
        let body = match self.inspecting {
            _ if !has_body => Html::default(),
            Panel::Trace => trace::trace(ui, self.message),
            Panel::Model => model::model_view(ui),
            _ => findings::panel(ui),
        };
        html! {
            <div class={classes!("panel", "inspector", self.is_inspector_folded.then_some("folded"))} part="inspector">
                {self.tabs(ui, "tabs", Some(self.inspecting), &[Some(Panel::Findings), Some(Panel::Trace), Some(Panel::Model)])}
                <div class="tabpanel" role="tabpanel" aria-label={tab_label(Some(self.inspecting))} tabindex="0">{body}</div>
            </div>
        }
    }

    fn tabs(&self, ui: &Ui, class: &'static str, selected: Option<Panel>, panels: &[Option<Panel>]) -> Html {
        let tab = |panel: &Option<Panel>| Tab {
            label: tab_label(*panel),
            badge: if *panel == Some(Panel::Findings) { findings::count_badge(ui) } else { Html::default() },
            is_selected: *panel == selected,
            select: ui.changes(Change::Show(*panel)),
        };
        widgets::tabs(class, "Panels", panels.iter().map(tab).collect())
    }
}

fn tab_label(panel: Option<Panel>) -> &'static str {
    match panel {
        None => "Chat",
        Some(Panel::Controls) => "Controls",
        Some(Panel::Findings) => "Findings",
        Some(Panel::Trace) => "Trace",
        Some(Panel::Model) => "Model",
    }
}
