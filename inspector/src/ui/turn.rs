//! One turn of the conversation: a message, a tool call with its views, or the request that a model would get.

use super::blocks::{blocks, paragraph};
use super::json_tree::tree;
use super::widgets::{disclosure, duration, icon, icon_button, icons, list, text, when, wrap};
use super::{Ui, findings, view};
use mcp_host::findings::embedding::ViewsClosed;
use mcp_host::findings::{Scope, size_text};
use mcp_host::model::call::{Call, Outcome, Provenance};
use mcp_host::model::profile::{Feature, Profile};
use mcp_host::model::settings::Chrome;
use mcp_host::workbench::{Body, Turn};
use mcp_host::{Intent, Json, Source, object};
use yew::prelude::*;

pub fn turn(ui: &Ui, profile: &Profile, turn: &Turn, is_shown: bool) -> Html {
    let is_visible = is_shown && !turn.is_retired();
    let content = match turn.body() {
        Body::Call(call) => self::call(ui, profile, call, is_visible),
        _ if !is_visible || ui.chrome() == Chrome::None => Html::default(),
        Body::User { content, from_app } => user_message(blocks(content), *from_app),
        Body::Assistant(reply) => html! { <p class="text prose" part="assistant-message">{reply.clone()}</p> },
        Body::ModelRequest(requests) => match requests.iter().find(|request| request.get("host").is(&profile.id)) {
            Some(request) => model_request(request),
            None => text("p", "hint", &format!("No model is connected. This was not sent in {}.", profile.label)),
        },
    };
    html! { <div key={turn.id()} class={if is_visible { "turn" } else { "turn closing" }}>{content}</div> }
}

fn user_message(content: Html, is_from_app: bool) -> Html {
    let bubble = html! { <div class="bubble" part="user-message">{content}</div> };
    wrap("div", "user", vec![when(is_from_app, &|| text("span", "hint", "Sent by the app")), bubble])
}

fn call(ui: &Ui, profile: &Profile, call: &Call, is_visible: bool) -> Html {
    let (title, has_chrome) = (call.tool().title(), is_visible && ui.chrome() != Chrome::None);
    let views: Vec<_> =
        ui.host.views().iter().filter(|view| view.call().id == call.id && view.profile().id == profile.id).collect();
    let has_view = views.iter().any(|view| !view.is_closing());
    let message = call.invocation.user_message.as_ref().filter(|_| has_chrome);
    let fallback = call.result().filter(|_| is_visible && !has_view).map(|result| {
        let content = result.get("content");
        let closed = ui.host.findings().latest(Scope::Call(call.id), ViewsClosed::CODE);
        let closed = closed.map_or("The view is closed.", |finding| &finding.message);
        let note = if call.tool().view_uri.is_some() && profile.renders_views { closed } else { "" };
        let nothing = || text("p", "hint", "The result has no content.");
        wrap(
            "div",
            "result",
            vec![
                when(!note.is_empty(), &|| text("p", "hint", note)),
                blocks(&content),
                when(content.is_empty(), &nothing),
            ],
        )
    });
    list(vec![
        message.map(|message| user_message(paragraph(&message.into()), false)).unwrap_or_default(),
        when(has_chrome, &|| status(ui, profile, call)),
        wrap("div", "views", views.iter().map(|shown| view::view(ui, shown, &title)).collect()),
        fallback.unwrap_or_default(),
        when(is_visible, &|| {
            findings::notes(ui, &|scope, _| [Scope::Call(call.id), Scope::Outcome(call.id)].contains(&scope))
        }),
    ])
}

fn status(ui: &Ui, profile: &Profile, call: &Call) -> Html {
    let elapsed = call.ended.unwrap_or(ui.host.now()).saturating_sub(call.started);
    let (class, state) = match call.outcome() {
        Outcome::AwaitingApproval => ("dim", "Waiting for approval".into()),
        Outcome::Pending => ("dim working", format!("Running for {} s{}", elapsed / 1_000, progress(&call.progress))),
        Outcome::Withheld => ("dim", "No result".into()),
        Outcome::Cancelled(_) => ("dim", "Cancelled".into()),
        Outcome::Failed(_) => ("error", "Call failed".into()),
        Outcome::Result(result) if result.get("isError").is_true() => ("error", "Tool error".into()),
        Outcome::Result(_) => match call.invocation.provenance {
            Provenance::Live => ("dim", duration(elapsed)),
            Provenance::Replayed => ("dim", "From a live call".into()),
            Provenance::Edited => ("dim", "Edited".into()),
            Provenance::Simulated | Provenance::Probe => ("dim", "Simulated".into()),
        },
    };
    let by = match (call.tool().provider, call.invocation.source) {
        (Some(_), _) => "the view's tool",
        (_, Source::Model) => "by the model",
        _ => "",
    };
    let spoken = call.status_text().filter(|_| profile.has(Feature::OpenAi)).unwrap_or(by.into());
    let summary = list(vec![
        icon(icons::TOOL),
        text("code", "", &call.tool().name),
        when(!spoken.is_empty(), &|| text("span", "dim", &spoken)),
        text("span", class, &state),
    ]);
    let details = object! { "arguments" => call.arguments(), "result" => call.result() };
    let can_save = call.result().is_some() && call.tool().provider.is_none();
    wrap(
        "div",
        "status",
        vec![
            disclosure("grow", summary, move || wrap("div", "snippet", vec![tree(&details, 1)])),
            when(call.is_open(), &|| icon_button(icons::STOP, "Stop this call", ui.intent(Intent::Cancel(call.id)))),
            when(can_save, &|| {
                icon_button(icons::SAVE, "Save as a simulation", ui.intent(Intent::SaveSimulation(call.id)))
            }),
        ],
    )
}

fn progress(progress: &Json) -> String {
    let percent = progress
        .get("progress")
        .number()
        .zip(progress.get("total").number())
        .map(|(done, total)| format!(" · {}%", (100.0 * done / total) as u32));
    percent.unwrap_or_default()
        + &progress
            .get("message")
            .text()
            .map(|_| format!(" · {}", progress.get("message").head(120)))
            .unwrap_or_default()
}

fn model_request(request: &Json) -> Html {
    let (contexts, whole) = (request.get("appContext"), request.clone());
    let count = |key: &str| match request.get(key).len() {
        1 => format!("1 {}", key.trim_end_matches('s')),
        many => format!("{many} {key}"),
    };
    let counts = format!("{}, {}, under {}", count("messages"), count("tools"), request.get("host").string());
    let context_rows = contexts.items().into_iter().map(|context| {
        let structured = context.get("structuredContent");
        wrap(
            "div",
            "resource",
            vec![
                text("span", "label", &format!("App context from {}", context.get("tool").head(100))),
                blocks(&context.get("content")),
                when(structured.is_present(), &|| tree(&structured, 1)),
            ],
        )
    });
    let body = move || {
        wrap(
            "div",
            "snippet",
            vec![tree(&whole, 1), text("p", "hint", &size_text(whole.serialize().map_or(0, |text| text.bytes())))],
        )
    };
    let parts = list(vec![
        text("strong", "", "What a model would receive"),
        text("p", "hint", "No model is connected, so there is no reply."),
        list(context_rows.collect()),
        disclosure("group", list(vec![text("span", "grow", "The whole request"), text("span", "dim", &counts)]), body),
    ]);
    html! { <div class="model-request" part="model-request">{parts}</div> }
}
