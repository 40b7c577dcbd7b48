//! The left-hand panel: the tool, its input and result, and Run.

use super::picker::{Choice, picker};
use super::widgets::{badge, button, disclosure, list, text, when, wrap};
use super::{Ui, editor, environment, form};
use mcp_host::model::profile::Feature;
use mcp_host::model::tool::{Entrypoint, Tool};
use mcp_host::workbench::Draft;
use mcp_host::{Host, Intent, Json, Setting};
use yew::prelude::*;

pub fn controls(ui: &Ui) -> Html {
    let host = ui.host;
    let tool = host.editor().tool();
    let call = match tool {
        Some(tool) => call_section(ui, tool),
        None => {
            text("p", "hint", if host.app().entries.is_empty() { "There are no tools yet." } else { "Pick a tool." })
        }
    };
    let tools = picker(ui, "Tool", tool.map_or("", |tool| &tool.name), tool_choices, ui.setter(Setting::Tool));
    list(vec![wrap("div", "section", vec![tools, call]), entrypoints(ui), view_tools(ui), environment::sections(ui)])
}

fn call_section(ui: &Ui, tool: &Tool) -> Html {
    let editor = ui.host.editor();
    let has_simulations = ui.host.app().entry(&tool.name).is_some_and(|entry| !entry.simulations.is_empty());
    let simulation = editor.simulation().map_or("", |simulation| &simulation.name);
    let description = tool.description().head(400);
    let is_valid = editor.input().problem().is_none();
    let open_call = ui.host.conversation().current().filter(|call| call.is_open());
    let can_show = is_valid && editor.result().problem().is_none() && editor.result().value().is_present();
    let result = list(vec![
        editor::json_editor("Result JSON", editor.result(), ui.on_value(Intent::EditResult)),
        restore(ui, editor.result(), Intent::RestoreResult),
        button("button", "Show this result", can_show.then(|| ui.intent_in_conversation(Intent::ShowEdits))),
    ]);
    list(vec![
        wrap("div", "badges", traits(tool)),
        when(!description.is_empty(), &|| text("p", "hint description", &description)),
        when(has_simulations, &|| {
            picker(ui, "Simulation", simulation, simulation_choices, ui.setter(Setting::Simulation))
        }),
        form::form(ui, tool),
        editor::json_editor("Input JSON", editor.input(), ui.on_value(Intent::EditInput)),
        restore(ui, editor.input(), Intent::RestoreInput),
        wrap(
            "div",
            "actions",
            vec![
                button(
                    "button primary",
                    "Run",
                    (is_valid && ui.can_call()).then(|| ui.intent_in_conversation(Intent::Run(Json::default()))),
                ),
                when(open_call.is_some(), &|| {
                    button("button", "Cancel", open_call.map(|call| ui.intent(Intent::Cancel(call.id))))
                }),
            ],
        ),
        when(!ui.can_call(), &|| {
            text("p", "hint", "Live calls need oncalltool. You can still edit the result and show it.")
        }),
        disclosure("group", "Edit the result".into(), move || result.clone()),
    ])
}

fn restore(ui: &Ui, draft: &Draft, intent: Intent) -> Html {
    when(draft.can_restore(), &|| button("link", "Bring back what you typed", Some(ui.intent(intent.clone()))))
}

/// A tool's visibility and annotations.
fn traits(tool: &Tool) -> Vec<Html> {
    let hint = |name: &str| tool.definition.get("annotations").get(name).is_true();
    let audience = match (tool.model_visible, tool.app_visible) {
        (true, true) => "model + app",
        (true, false) => "model only",
        (false, true) => "app only",
        (false, false) => "hidden",
    };
    let traits = [
        (tool.view_uri.is_some(), "info", "view"),
        (true, "", audience),
        (tool.read_only, "good", "read-only"),
        (hint("destructiveHint") && !tool.read_only, "error", "destructive"),
        (hint("idempotentHint"), "", "idempotent"),
        (hint("openWorldHint"), "", "open world"),
    ];
    traits.iter().filter(|(applies, ..)| *applies).map(|(_, class, label)| badge(class, label)).collect()
}

fn tool_choices(host: &Host, offer: &mut dyn FnMut(Choice)) {
    for entry in &host.app().entries {
        let tool = &entry.tool;
        offer(Choice { value: &tool.name, about: &|| tool.description().head(200), badges: &|| traits(tool) });
    }
}

fn simulation_choices(host: &Host, offer: &mut dyn FnMut(Choice)) {
    let entry = host.editor().tool().and_then(|tool| host.app().entry(&tool.name));
    for simulation in entry.iter().flat_map(|entry| &entry.simulations) {
        let badges = || {
            vec![
                when(simulation.result().is_none(), &|| badge("", "input only")),
                when(!simulation.tool_mocks().is_empty(), &|| badge("", "mocks")),
            ]
        };
        offer(Choice {
            value: &simulation.name,
            about: &|| simulation.data().get("userMessage").head(200),
            badges: &badges,
        });
    }
}

fn entrypoints(ui: &Ui) -> Html {
    let is_offered =
        ui.can_call() && ui.host.config().profile().is_some_and(|profile| profile.has(Feature::Entrypoints));
    let tools = ui.host.app().tools().filter(|tool| is_offered && !tool.entrypoints.is_empty());
    let open = |tool: &Tool, kind: Entrypoint| {
        let place = if kind == Entrypoint::Global { "from the app list" } else { "in this thread" };
        button(
            "button",
            &format!("Open {} {place}", tool.title()),
            Some(ui.intent(Intent::OpenEntrypoint { tool: tool.name.clone(), kind })),
        )
    };
    titled(
        "Entrypoints",
        tools.take(50).flat_map(|tool| tool.entrypoints.iter().map(move |kind| open(tool, *kind))).collect(),
    )
}

fn view_tools(ui: &Ui) -> Html {
    let tools = ui.host.views().iter().flat_map(|view| view.tools().iter().map(move |tool| (view, tool)));
    let rows = tools.map(|(view, tool)| {
        let (id, name) = (view.id(), tool.name.clone());
        let call = ui.on_value(move |arguments| Intent::CallViewTool { view: id, name: name.clone(), arguments });
        let about = format!("From {}. {}", view.app_name(), tool.description().head(200));
        let label = format!("Arguments for {}", tool.name);
        let body =
            move || list(vec![text("p", "hint", &about), editor::submit_line(&label, "{}", "Call", call.clone())]);
        disclosure(
            "group",
            list(vec![text("code", "", &tool.name), when(tool.read_only, &|| badge("good", "read-only"))]),
            body,
        )
    });
    titled("The view's tools", rows.collect())
}

fn titled(title: &str, rows: Vec<Html>) -> Html {
    when(!rows.is_empty(), &|| wrap("div", "section", vec![text("span", "label", title), list(rows.clone())]))
}
