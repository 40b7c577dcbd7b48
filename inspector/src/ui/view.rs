//! The box round one view. The runtime puts the frame in its slot, which Yew never touches again.

use super::widgets::{icon_button, icons, list, text, when, wrap};
use super::{Ui, findings};
use mcp_host::findings::embedding::ViewCallSlow;
use mcp_host::findings::{Finding, Scope};
use mcp_host::host::view::View;
use mcp_host::{DisplayMode, Intent};
use yew::prelude::*;

pub fn view(ui: &Ui, view: &View, title: &str) -> Html {
    let appearance = view.appearance();
    let mode = if appearance.is_modal { "modal" } else { appearance.mode.name() };
    let class = classes!(
        "view",
        view.is_closing().then_some("closing"),
        appearance.failure.map(|_| "has-failed"),
        appearance.is_starting.then_some("starting"),
        view.document().resource().prefers_border().then_some("bordered"),
    );
    let height = if view.has_frame() || appearance.is_starting { appearance.height } else { 0 };
    let is_note =
        |scope, finding: &Finding| scope == Scope::View(view.id()) && Some(finding.kind) != appearance.failure;
    html! {
        <div key={view.id()} class="view-place">
            <div {class} part="view" data-mode={mode} role="group" aria-label={format!("{title} view")} ~style={format!("--height:{height}px;{}", appearance.max_width.map(|width| format!("--widest:{width}px")).unwrap_or_default())}>
                {when(mode != "inline", &|| bar(ui, view, title))}
                <div class="slot" data-view={view.id().to_string()}></div>
                {when(appearance.mode == DisplayMode::Fullscreen, &|| safe_area(ui, view))}
                {findings::failure(ui, view)}
            </div>
            {when(!view.is_closing(), &|| list(vec![footer(ui, view), findings::notes(ui, &is_note)]))}
        </div>
    }
}

fn bar(ui: &Ui, view: &View, title: &str) -> Html {
    let close = match (view.appearance().is_modal, view.modes().contains(&DisplayMode::Inline)) {
        (false, true) => {
            icon_button(icons::CLOSE, "Back to inline", ui.intent(Intent::SetMode(view.id(), DisplayMode::Inline)))
        }
        _ => icon_button(icons::CLOSE, "Close the view", ui.intent(Intent::CloseView(view.id()))),
    };
    let external = view.app_url().map(|url| {
        list(vec![
            text("span", "hint", url.split('/').nth(2).unwrap_or_default()),
            icon_button(icons::EXTERNAL, "Open in the app", ui.intent(Intent::OpenInApp(view.id()))),
        ])
    });
    wrap("div", "view-bar", vec![text("strong", "grow", title), external.unwrap_or_default(), close])
}

/// Hatches the parts of the frame that a device's or a host's own chrome covers.
fn safe_area(ui: &Ui, view: &View) -> Html {
    let insets = view.safe_area(ui.host.config());
    let widths =
        ["top", "right", "bottom", "left"].map(|side| format!("{}px", insets.get(side).count().unwrap_or(0))).join(" ");
    when(
        ui.settings().device().is_some(),
        &|| html! { <div class="safe-area" part="safe-area" ~style={format!("border-width:{widths}")} /> },
    )
}

/// The domains that the view can reach, and the modes that it can go to.
fn footer(ui: &Ui, view: &View) -> Html {
    let domains = view.document().policy().domains();
    let reach = || text("span", "hint", &format!("Can reach {}", mcp_host::findings::listing(&domains)));
    let waiting = ui.host.findings().latest(Scope::View(view.id()), ViewCallSlow::CODE);
    let waiting = waiting.map(|finding| text("p", "hint", &finding.message));
    let offers = |mode| {
        view.has_frame() && view.appearance().failure.is_none() && view.is_inline() && view.modes().contains(&mode)
    };
    let go = |mode, icon, label| {
        when(offers(mode), &|| icon_button(icon, label, ui.intent(Intent::SetMode(view.id(), mode))))
    };
    let parts = vec![
        wrap("div", "grow", vec![when(!domains.is_empty(), &reach), waiting.unwrap_or_default()]),
        go(DisplayMode::Pip, icons::PIP, "Picture in picture"),
        go(DisplayMode::Fullscreen, icons::EXPAND, "Full screen"),
    ];
    when(!view.appearance().is_modal, &|| wrap("div", "view-footer", parts.clone()))
}
