//! The model's view: what it would receive on the next turn, and what stays hidden from it.

use super::Ui;
use super::json_tree::tree;
use super::memo::memo;
use super::widgets::{DisclosureProps, copy_button, lazy_details, list, text, when, wrap};
use mcp_host::findings::size_text;
use mcp_host::workbench::ModelPart;
use std::rc::Rc;
use yew::prelude::*;

pub fn model_view(ui: &Ui) -> Html {
    memo(vec![ui.host.model_revision().into()], ui.deferred(draw))
}

fn draw(ui: &Ui) -> Html {
    let model = ui.host.model_view();
    let Some(profile) = model.profile() else { return Html::default() };
    let parts = model.parts();
    let group = |title: String, is_hidden: bool| {
        let rows: Vec<_> = parts.iter().filter(|part| part.hidden_because.is_some() == is_hidden).map(row).collect();
        when(!rows.is_empty(), &|| wrap("div", "section", vec![text("span", "label", &title), list(rows.clone())]))
    };
    let note = profile.note("appContext").filter(|_| model.latest_context().is_some());
    list(vec![
        when(parts.is_empty(), &|| {
            wrap("div", "empty", vec![text("span", "hint", "There is nothing for a model to see yet.")])
        }),
        group(format!("What the model receives under {}", profile.label), false),
        group("Hidden from the model".into(), true),
        note.map(|note| wrap("div", "section", vec![text("p", "hint", &note)])).unwrap_or_default(),
    ])
}

fn row(part: &ModelPart) -> Html {
    let size = size_text(part.value.serialize().map_or(0, |text| text.bytes()));
    let (value, reason) = (part.value.clone(), part.hidden_because.clone());
    let body = move || {
        let copied = value.clone();
        let reason = reason.as_ref().map(|reason| text("p", "hint", reason)).unwrap_or_default();
        list(vec![
            reason,
            wrap(
                "div",
                "snippet",
                vec![tree(&value, 3), copy_button("Copy as JSON", move || copied.pretty().string())],
            ),
        ])
    };
    let summary = list(vec![text("span", "grow", &part.label), text("span", "dim", &size)]);
    let starts_open = part.call.is_some() && part.hidden_because.is_none();
    let row = lazy_details(DisclosureProps { class: "group", summary, body: Rc::new(body), starts_open });
    html! { <div key={format!("{} {}", part.label, part.call.unwrap_or_default())}>{row}</div> }
}
