//! The trace panel: a virtual list with filters, and the selected entry as a tree.

use super::Ui;
use super::json_tree::tree;
use super::widgets::{
    self, button, control_of, copy_button, duration, flag, icon_button, icons, list, select, text, value_of, when, wrap,
};
use mcp_host::findings::size_text;
use mcp_host::trace::{Entry, Lane, Trace};
use mcp_host::{Host, Intent, Json, Sequence};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use web_sys::Element;
use yew::prelude::*;

/// As in `styles/trace.css`.
const ROW_HEIGHT: i32 = 26;
const DRAWN_ROWS: usize = 80;

const FILTERS: &[(&str, &str)] =
    &[("", "All"), ("view", "Protocol"), ("embedder", "Callbacks"), ("console", "Console"), ("errors", "Errors")];

pub fn trace(ui: &Ui, asked_for: (Sequence, u32)) -> Html {
    html! { <TracePanel host={ui.props.host.clone()} send={ui.props.send.clone()} {asked_for} /> }
}

#[derive(Properties)]
struct Props {
    host: Rc<RefCell<Host>>,
    send: Callback<Intent>,
    asked_for: (Sequence, u32),
}

impl PartialEq for Props {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

#[derive(Default)]
struct TracePanel {
    filter: String,
    search: String,
    matches: VecDeque<Sequence>,
    /// Entries up to here have been matched, so each is searched once.
    scanned: Sequence,
    /// The selected entry, and its body once parsed.
    selected: Option<(Sequence, Json)>,
    /// The first row in sight. None while the list follows its end.
    first: Option<usize>,
    scroll_top: i32,
    must_reveal: bool,
    scroller: NodeRef,
}

enum Action {
    Filter(String),
    Search(String),
    Select(Sequence),
    Step(isize),
    Scrolled { top: i32, is_at_end: bool },
}

impl TracePanel {
    fn catch_up(&mut self, trace: &Trace) {
        let oldest = trace.entries().front().map_or(Sequence::MAX, |entry| entry.sequence);
        self.matches.drain(..self.matches.partition_point(|sequence| *sequence < oldest));
        let (search, label) = (Json::searcher(&self.search), self.search.to_ascii_lowercase());
        for entry in trace.entries().iter().skip((self.scanned + 1).saturating_sub(oldest) as usize) {
            let passes =
                if self.filter == "errors" { entry.is_error } else { entry.lane.name().contains(&self.filter) };
            if passes && (label.is_empty() || entry.label.to_ascii_lowercase().contains(&label) || search(&entry.body))
            {
                self.matches.push_back(entry.sequence);
            }
            self.scanned = entry.sequence;
        }
        self.selected.take_if(|(sequence, _)| trace.get(*sequence).is_none());
    }

    fn restart(&mut self) {
        (self.matches, self.scanned, self.first) = (VecDeque::new(), 0, None);
    }

    fn select(&mut self, trace: &Trace, sequence: Sequence) {
        let Some(entry) = trace.get(sequence) else { return };
        if !self.matches.contains(&sequence) {
            (self.filter, self.search) = Default::default();
            self.restart();
            self.catch_up(trace);
        }
        self.selected = Some((sequence, entry.body.parse().unwrap_or(entry.body.clone())));
        self.must_reveal = true;
    }

    fn selected_index(&self) -> Option<usize> {
        self.matches.binary_search(&self.selected.as_ref()?.0).ok()
    }
}

impl Component for TracePanel {
    type Message = Action;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let (mut panel, host) = (TracePanel::default(), context.props().host.borrow());
        panel.catch_up(host.trace());
        panel.select(host.trace(), context.props().asked_for.0);
        panel
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let (props, host) = (context.props(), context.props().host.borrow());
        self.catch_up(host.trace());
        if props.asked_for != old.asked_for {
            self.select(host.trace(), props.asked_for.0);
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, action: Action) -> bool {
        let host = context.props().host.borrow();
        match action {
            Action::Filter(filter) => {
                self.filter = filter;
                self.restart();
            }
            Action::Search(search) => {
                self.search = search;
                self.restart();
            }
            Action::Select(sequence) => self.select(host.trace(), sequence),
            Action::Step(step) => {
                let index = self
                    .selected_index()
                    .map_or(0, |index| index.saturating_add_signed(step))
                    .min(self.matches.len().saturating_sub(1));
                self.matches.get(index).copied().into_iter().for_each(|sequence| self.select(host.trace(), sequence));
            }
            Action::Scrolled { top, is_at_end } => {
                // The list may have grown since it was scrolled to its end, so only going up stops following it.
                let follows = is_at_end || (self.first.is_none() && self.selected.is_none() && top >= self.scroll_top);
                (self.first, self.scroll_top) = ((!follows).then_some((top / ROW_HEIGHT) as usize), top);
            }
        }
        self.catch_up(host.trace());
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (link, host) = (context.link(), context.props().host.borrow());
        let (trace, total) = (host.trace(), self.matches.len());
        let intent = |intent: Intent| context.props().send.reform(move |_| intent.clone());
        let first = self.first.unwrap_or(total).saturating_sub(8).min(total.saturating_sub(DRAWN_ROWS));
        let selected = self.selected.as_ref().and_then(|(sequence, body)| Some((trace.get(*sequence)?, body)));
        let is_selected = |entry: &Entry| selected.is_some_and(|(selected, _)| selected.sequence == entry.sequence);
        let drawn: Vec<_> =
            self.matches.iter().skip(first).take(DRAWN_ROWS).filter_map(|sequence| trace.get(*sequence)).collect();
        let active = drawn.iter().find(|entry| is_selected(entry)).map(|entry| format!("entry-{}", entry.sequence));
        let rows = drawn.iter().map(|entry| {
            let sequence = entry.sequence;
            row(entry, is_selected(entry), link.callback(move |_| Action::Select(sequence)))
        });
        let onscroll = link.batch_callback(|event: Event| {
            let scroller = control_of(&event)?;
            let is_at_end = scroller.scroll_top() + scroller.client_height() + ROW_HEIGHT > scroller.scroll_height();
            Some(Action::Scrolled { top: scroller.scroll_top(), is_at_end })
        });
        let onkeydown = link.batch_callback(|event: KeyboardEvent| {
            let steps = [
                ("ArrowDown", 1),
                ("ArrowUp", -1),
                ("PageDown", 10),
                ("PageUp", -10),
                ("End", isize::MAX),
                ("Home", isize::MIN),
            ];
            let (_, step) = steps.into_iter().find(|(key, _)| *key == event.key())?;
            event.prevent_default();
            Some(Action::Step(step))
        });
        let bar = vec![
            html! { <input type="search" aria-label="Search the trace" placeholder="Search" value={self.search.clone()} oninput={link.callback(|event: InputEvent| Action::Search(value_of(&event)))} /> },
            select("Filter the trace", FILTERS, &self.filter, link.callback(Action::Filter)),
            icon_button(icons::SAVE, "Export as JSON Lines", intent(Intent::ExportTrace)),
            icon_button(icons::CLEAR, "Clear the trace", intent(Intent::ClearTrace)),
        ];
        let dropped =
            if trace.dropped() > 0 { format!(" The oldest {} were dropped.", trace.dropped()) } else { String::new() };
        let rows = html! {
            <div class="rows" ref={&self.scroller} role={if total > 0 { "listbox" } else { "group" }} aria-label="Trace entries" aria-activedescendant={active} tabindex="0" {onscroll} {onkeydown}>
                <div ~style={format!("height:{}px;padding-top:{}px", total as i32 * ROW_HEIGHT, first as i32 * ROW_HEIGHT)}>{list(rows.collect())}</div>
            </div>
        };
        let detail = selected.map(|(entry, body)| detail(entry, body, link.callback(Action::Select)));
        wrap(
            "div",
            "trace",
            vec![
                wrap("div", "bar", bar),
                rows,
                text("p", "hint count", &format!("{total} of {} entries.{dropped}", trace.entries().len())),
                detail.unwrap_or_default(),
            ],
        )
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let Some(scroller) = self.scroller.cast::<Element>() else { return };
        let index = if std::mem::take(&mut self.must_reveal) {
            self.selected_index()
        } else {
            (self.first.is_none() && self.selected.is_none()).then_some(self.matches.len())
        };
        if let Some(index) = index {
            widgets::reveal(&scroller, index as i32 * ROW_HEIGHT, ROW_HEIGHT);
        }
    }
}

fn route(lane: Lane) -> &'static str {
    match lane {
        Lane::FromView => "view →",
        Lane::ToView => "view ←",
        Lane::ToEmbedder => "page ←",
        Lane::FromEmbedder => "page →",
        Lane::Console => "console",
        Lane::Sandbox => "proxy",
    }
}

fn row(entry: &Entry, is_selected: bool, onclick: Callback<MouseEvent>) -> Html {
    let label = match entry.lane {
        Lane::Console => entry.body.head(200),
        _ if entry.is_reply() => format!("↩ {}", entry.label),
        _ => entry.label.replace("ui/notifications/", "…/"),
    };
    let cells = list(vec![
        text("span", "route", route(entry.lane)),
        text("span", if entry.is_error { "grow error" } else { "grow" }, &label),
        text("span", "dim", &entry.elapsed.filter(|_| entry.is_reply()).map(duration).unwrap_or_default()),
        text("span", "dim size", &size_text(entry.bytes())),
    ]);
    html! { <div key={entry.sequence} role="option" id={format!("entry-{}", entry.sequence)} data-lane={entry.lane.name()} aria-selected={flag(is_selected)} {onclick}>{cells}</div> }
}

fn detail(entry: &Entry, body: &Json, select: Callback<Sequence>) -> Html {
    let copied = body.clone();
    let other = || {
        button(
            "link",
            if entry.is_reply() { "Request" } else { "Reply" },
            entry.pair.map(|pair| select.reform(move |_| pair)),
        )
    };
    let heading = vec![
        text("strong", "grow", &entry.label),
        when(entry.pair.is_some(), &other),
        text("span", "dim", &format!("at {}", duration(entry.at))),
        copy_button("Copy the message", move || copied.pretty().string()),
    ];
    list(vec![html! { <div key={entry.sequence} class="detail">{wrap("div", "bar", heading)}{tree(body, 2)}</div> }])
}
