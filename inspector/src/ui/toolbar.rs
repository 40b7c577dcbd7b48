//! The bar across the top: the app, its status, and the settings that are changed most.

use super::widgets::{badge, icon_button, icons, select, text, toggle_button, when, wrap};
use super::{Change, Panel, Ui};
use mcp_host::model::settings::DEVICES;
use mcp_host::{Intent, Json, Setting, Status};
use yew::prelude::*;

pub fn toolbar(ui: &Ui, shows_controls: bool, shows_inspector: bool) -> Html {
    let host = ui.host;
    let name = if host.app().name.is_empty() { "MCP App" } else { &host.app().name };
    let status = match host.status() {
        Status::Idle => badge("", "Idle"),
        Status::Pending => badge("info", "Pending"),
        Status::Rendered => badge("good", "Rendered"),
        Status::NoView => badge("", "No view"),
        Status::Failed => badge("error", "Failed"),
    };
    html! {
        <div class="toolbar" part="toolbar">
            {wrap("span", "fold", vec![toggle_button(icons::LEFT_PANEL, "Show the controls", Some(shows_controls), ui.changes(Change::Fold(Panel::Controls)))])}
            {wrap("span", "app", vec![app_icon(&host.app().icon), text("strong", "", name)])}
            <span role="status">{status}</span>
            {wrap("span", "quick", quick_settings(ui))}
            {icon_button(icons::RELOAD, "Reload the views", ui.intent(Intent::Reload))}
            {icon_button(icons::NEW, "Reset the conversation", ui.intent(Intent::Reset))}
            {wrap("span", "fold", vec![toggle_button(icons::RIGHT_PANEL, "Show the inspector", Some(shows_inspector), ui.changes(Change::Fold(Panel::Findings)))])}
        </div>
    }
}

/// An emoji or a data: image. Any other URL would be a request that the embedder did not ask for.
fn app_icon(icon: &str) -> Html {
    if icon.starts_with("data:image/") {
        return super::blocks::image("app-icon", Json::from(icon), "");
    }
    when(!icon.is_empty() && icon.chars().count() <= 8, &|| text("span", "app-icon", icon))
}

fn quick_settings(ui: &Ui) -> Vec<Html> {
    let choice = |label, setting, options: &[(&str, &str)]| {
        select(label, options, ui.settings().effective(setting).unwrap_or_default(), ui.setter(setting))
    };
    let hosts: Vec<_> =
        ui.host.config().profiles().iter().map(|profile| (profile.id.as_str(), profile.label.as_str())).collect();
    let devices: Vec<_> =
        [("", "Desktop")].into_iter().chain(DEVICES.iter().map(|device| (device.id, device.label))).collect();
    vec![
        when(ui.settings().get(Setting::Compare).is_empty(), &|| choice("Host", Setting::Host, &hosts)),
        choice("Theme", Setting::Theme, &[("auto", "Auto"), ("light", "Light"), ("dark", "Dark")]),
        choice(
            "Display mode",
            Setting::DisplayMode,
            &[("inline", "Inline"), ("fullscreen", "Fullscreen"), ("pip", "PiP")],
        ),
        choice("Device", Setting::Device, &devices),
    ]
}
