//! The conversation: one column for each host that is shown, each with every turn.

use super::widgets::{button, list, text, when, wrap};
use super::{Ui, composer, findings, prompt, turn};
use mcp_host::findings::{Finding, Scope};
use mcp_host::model::profile::Profile;
use mcp_host::model::settings::Chrome;
use mcp_host::{DisplayMode, Intent, Json};
use yew::prelude::*;

pub fn stage(ui: &Ui) -> Html {
    let shown = ui.host.config().shown_profiles();
    // Every profile keeps its place, shown or not, and CSS orders them. Moving a column would reload its frames.
    let columns = ui.host.config().profiles().iter().map(|profile| {
        let order = shown.iter().position(|shown| shown.id == profile.id);
        let is_needed = order.is_some() || ui.host.views().iter().any(|view| view.profile().id == profile.id);
        html! {
            <div key={profile.id.as_str()} class={if order.is_some() { "column" } else { "column closing" }} ~style={format!("order:{}", order.unwrap_or(0))}>
                {when(is_needed, &|| shell(ui, profile, order.is_some(), shown.len() > 1))}
            </div>
        }
    });
    let is_general = |scope, _: &Finding| !matches!(scope, Scope::Call(_) | Scope::Outcome(_) | Scope::View(_));
    html! {
        <div class="stage" part="conversation">
            {findings::notes(ui, &is_general)}
            <div class="columns">{list(columns.collect())}</div>
            {when(shown.len() > 1 && ui.chrome() != Chrome::None, &|| wrap("div", "shell shared", vec![composer::composer(ui)]))}
            {prompt::prompt(ui)}
        </div>
    }
}

fn shell(ui: &Ui, profile: &Profile, is_shown: bool, is_comparing: bool) -> Html {
    let (host, settings) = (ui.host, ui.settings());
    let in_mode =
        |mode| host.views().live().find(|view| view.profile().id == profile.id && view.appearance().mode == mode);
    let (is_covered, pip) = (in_mode(DisplayMode::Fullscreen).is_some(), in_mode(DisplayMode::Pip));
    let leaves_room = profile.safe_area_insets().path("fullscreen.bottom").count() > Some(0);
    let class = classes!(
        "shell",
        format!("shell-{}", profile.shell),
        is_covered.then_some(if leaves_room { "covered" } else { "covered wholly" }),
        settings.device().map(|_| "device"),
        settings.width().map(|_| "sized"),
    );
    let mut style = format!("--column:{}px;", profile.inline_width);
    style.extend(settings.width().map(|width| format!("--width:{width}px;")));
    style.extend(settings.device().map(|device| format!("--screen:{}px;", device.height)));
    style.extend(pip.map(|view| format!("--pip:{}px;", view.appearance().height + 48)));
    if profile.shell == "neutral" {
        // Only plain colours: a profile's value is not to reach into the rest of the style.
        let colour = profile
            .style("--color-background-primary", host.is_dark())
            .filter(|colour| colour.starts_with('#') && !colour.contains(';'));
        style.extend(colour.map(|colour| format!("--page:{colour};")));
    }
    let turns = host.conversation().all_turns().iter().map(|turn| turn::turn(ui, profile, turn, is_shown));
    let is_empty = host.conversation().turns().next().is_none();
    html! {
        <div {class} part="shell" data-shell={profile.shell.clone()} ~style={style}>
            {when(is_comparing && is_shown, &|| text("div", "host-name", &profile.label))}
            <div class="thread" role="log" aria-label={format!("Conversation in {}", profile.label)} tabindex="0">
                {when(is_empty && is_shown, &|| empty(ui))}
                <div class="turns">{list(turns.collect())}</div>
                {when(host.is_model_busy() && is_shown, &|| text("p", "hint working", "The model is working…"))}
            </div>
            {when(is_shown && !is_comparing && ui.chrome() != Chrome::None, &|| composer::composer(ui))}
        </div>
    }
}

fn empty(ui: &Ui) -> Html {
    let host = ui.host;
    let (title, note) = match host.editor().tool() {
        _ if host.is_listing() => ("Connecting…".into(), "Listing the server's tools."),
        Some(tool) if ui.can_call() => (tool.title(), "No tool is called until you ask."),
        Some(tool) => (tool.title(), "Give this tool a simulation, or set oncalltool to call it."),
        None if host.app().entries.is_empty() => ("No app yet".into(), "Set app or client on the element."),
        None => ("No tool is selected".into(), ""),
    };
    let can_run = ui.chrome() == Chrome::Conversation && host.editor().tool().is_some() && ui.can_call();
    let run = || button("button primary", "Run", Some(ui.intent(Intent::Run(Json::default()))));
    wrap("div", "empty", vec![text("strong", "", &title), text("span", "hint", note), when(can_run, &run)])
}

/// Scrolls each thread to its end.
pub fn show_latest(root: &web_sys::Element) {
    let threads = root.get_elements_by_class_name("thread");
    (0..threads.length())
        .filter_map(|index| threads.item(index))
        .for_each(|thread| thread.scroll_to_with_x_and_y(0.0, 1e9));
}
