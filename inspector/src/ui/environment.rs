//! The folded sections of the controls: hosts to compare, the environment, and the awkward paths.

use super::Ui;
use super::editor::line_input;
use super::widgets::{checkbox, disclosure, field, list, select, text, when, wrap};
use mcp_host::model::profile::Capability;
use mcp_host::model::switches::{Switch, WITHOUT};
use mcp_host::{Intent, Setting};
use yew::prelude::*;

const SWITCHES: &[(Switch, &str)] = &[
    (Switch::StreamInput, "Stream the input"),
    (Switch::LateInput, "Send the input late"),
    (Switch::StripStructuredContent, "Strip structuredContent"),
    (Switch::StripMeta, "Strip _meta"),
];

/// Switches that decide how a call ends.
const ENDINGS: [(Switch, &str); 4] = [
    (Switch::Delay, "After a delay"),
    (Switch::Error, "As a tool error"),
    (Switch::Cancel, "Cancelled"),
    (Switch::NeverAnswer, "Never"),
];

pub fn sections(ui: &Ui) -> Html {
    let section = |title: &'static str, settings: &[Setting], body: fn(&Ui) -> Vec<Html>| {
        let is_changed = settings.iter().any(|setting| !ui.settings().get(*setting).is_empty());
        let summary = list(vec![title.into(), when(is_changed, &|| super::widgets::badge("info", "on"))]);
        disclosure("section group", summary, ui.deferred(move |ui| list(body(ui))))
    };
    use Setting::{Compare, Hover, Locale, Platform, Switches, TimeZone, Touch, Width};
    list(vec![
        section("Compare hosts", &[Compare], compare),
        section("Environment", &[Width, Locale, TimeZone, Platform, Touch, Hover], environment),
        section("Awkward paths", &[Switches], awkward_paths),
    ])
}

fn switch(ui: &Ui, token: &str, label: &str) -> Html {
    let is_on = ui.settings().lists(Setting::Switches, token);
    let toggled = replaced(ui.settings().get(Setting::Switches), &[token], if is_on { "" } else { token });
    checkbox(label, is_on, Some(ui.on_value(move |_| Intent::Set(Setting::Switches, toggled.clone()))))
}

fn replaced(tokens: &str, old: &[&str], new: &str) -> String {
    tokens.split(' ').filter(|token| !old.contains(token)).chain([new]).collect::<Vec<_>>().join(" ")
}

fn compare(ui: &Ui) -> Vec<Html> {
    let config = ui.host.config();
    let hosts = config.profiles().iter().map(|profile| {
        let (id, is_shown) = (profile.id.clone(), config.shown_profiles().iter().any(|shown| shown.id == profile.id));
        // There has to be one host, so the last cannot be taken away.
        let toggle = (!is_shown || ui.is_comparing()).then(|| ui.on_value(move |_| Intent::ToggleCompared(id.clone())));
        checkbox(&profile.label, is_shown, toggle)
    });
    vec![text("p", "hint", "One call, shown in each host side by side."), wrap("div", "checks", hosts.collect())]
}

fn environment(ui: &Ui) -> Vec<Html> {
    let (settings, environment) = (ui.settings(), ui.host.config().environment());
    let line = |label, setting, placeholder: &str| {
        field(label, line_input(settings.given(setting), placeholder, ui.setter(setting)))
    };
    let choice = |label, setting, options: &[(&str, &str)]| {
        field(label, select(label, options, settings.get(setting), ui.setter(setting)))
    };
    let yes_or_no = [("", "Default"), ("true", "Yes"), ("false", "No")];
    vec![wrap(
        "div",
        "grid",
        vec![
            line("Width (px)", Setting::Width, "Auto"),
            choice(
                "Platform",
                Setting::Platform,
                &[("", "Default"), ("web", "Web"), ("desktop", "Desktop"), ("mobile", "Mobile")],
            ),
            line("Locale", Setting::Locale, &environment.locale),
            line("Time zone", Setting::TimeZone, ui.host.config().time_zone()),
            choice("Touch", Setting::Touch, &yes_or_no),
            choice("Hover", Setting::Hover, &yes_or_no),
        ],
    )]
}

fn awkward_paths(ui: &Ui) -> Vec<Html> {
    let switches = ui.settings().get(Setting::Switches).to_owned();
    let tokens = ENDINGS.map(|(switch, _)| switch.name());
    let endings: Vec<_> =
        [("", "At once")].into_iter().chain(ENDINGS.map(|(switch, label)| (switch.name(), label))).collect();
    let ending = tokens.into_iter().find(|token| ui.settings().lists(Setting::Switches, token)).unwrap_or_default();
    let choose = ui.on_value(move |ending| Intent::Set(Setting::Switches, replaced(&switches, &tokens, &ending)));
    let withdrawn = Capability::NAMES.iter().map(|name| switch(ui, &format!("{WITHOUT}{name}"), name));
    vec![
        text("p", "hint", "The view reloads with the same data. The tool is not called again."),
        field("The result arrives", select("The result arrives", &endings, ending, choose)),
        list(SWITCHES.iter().map(|(which, label)| switch(ui, which.name(), label)).collect()),
        text("span", "label", "Withdraw a capability"),
        list(withdrawn.collect()),
    ]
}
