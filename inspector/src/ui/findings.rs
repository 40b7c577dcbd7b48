//! Findings: in their panel, beside a view, and in place of a view that failed.

use super::widgets::{badge, button, copy_button, disclosure, list, text, when, wrap};
use super::{Change, Ui};
use mcp_host::findings::results::ToolError;
use mcp_host::findings::{Finding, Fix, Scope, Severity};
use mcp_host::host::view::{Stage, View};
use mcp_host::model::settings::Chrome;
use mcp_host::{Json, Status};
use yew::prelude::*;

pub fn count_badge(ui: &Ui) -> Html {
    let findings = ui.host.current_findings();
    findings.first().map(|gravest| badge(gravest.severity.name(), &findings.len().to_string())).unwrap_or_default()
}

pub fn panel(ui: &Ui) -> Html {
    let findings = ui.host.current_findings();
    let (title, note) = match ui.host.status() {
        Status::Rendered => ("No findings", "The view shook hands, took its result and drew it."),
        _ => ("No findings", "Whatever goes wrong will be explained here."),
    };
    list(vec![
        when(findings.is_empty(), &|| {
            wrap("div", "empty", vec![text("strong", "", title), text("span", "hint", note)])
        }),
        list(findings.iter().map(|finding| card(ui, finding)).collect()),
        list(
            ui.host
                .current_views()
                .filter(|view| view.document().html().is_present())
                .map(|view| facts(ui, view))
                .collect(),
        ),
    ])
}

fn card(ui: &Ui, finding: &Finding) -> Html {
    let mut shown = ui.host.config().shown_profiles().iter();
    let host = shown.find(|profile| ui.is_comparing() && finding.host.as_ref() == Some(&profile.id));
    let heading = vec![
        badge(finding.severity.name(), finding.severity.name()),
        text("code", "", finding.kind.code),
        when(finding.count > 1, &|| badge("", &format!("×{}", finding.count))),
        host.map(|host| badge("", &host.label)).unwrap_or_default(),
        text("span", "blame", finding.blame.name()),
    ];
    let message =
        finding.trace.filter(|sequence| ui.chrome() == Chrome::Full && ui.host.trace().get(*sequence).is_some());
    let link =
        || button("link", "Show in the trace", message.map(|sequence| ui.changes(Change::ShowMessage(sequence))));
    let parts = list(vec![
        wrap("div", "badges", heading),
        text("p", "", &finding.message),
        fix(finding),
        when(message.is_some(), &link),
    ]);
    html! { <div class="finding" part="finding">{parts}</div> }
}

fn fix(finding: &Finding) -> Html {
    let whole = match &finding.fix {
        Fix::None => return Html::default(),
        Fix::Advice(advice) => return text("p", "hint", advice),
        Fix::Snippet(json) => json.clone(),
    };
    let compact = Json::from(&whole);
    let pretty = compact.parse().map_or(compact, |value| value.pretty()).head(4_000);
    wrap("div", "snippet", vec![text("pre", "", &pretty), copy_button("Copy the fix", move || whole.clone())])
}

/// The errors and warnings about something, one line each. Without the panel, each opens to show its fix.
pub fn notes(ui: &Ui, is_about: &dyn Fn(Scope, &Finding) -> bool) -> Html {
    let mildest = if ui.chrome() == Chrome::None { Severity::Error } else { Severity::Warning };
    // A simulated error is no fault, but its text belongs in the conversation.
    let is_shown = |finding: &Finding| {
        finding.severity <= mildest || (finding.kind == ToolError::CODE && mildest != Severity::Error)
    };
    let note = |finding: &Finding| {
        let class = if finding.severity == Severity::Error { "note error" } else { "note warning" };
        let count = if finding.count > 1 { format!(" (×{})", finding.count) } else { String::new() };
        let message = text("span", "", &(finding.message.clone() + &count));
        let fix = fix(finding);
        if finding.fix == Fix::None {
            wrap("div", class, vec![wrap("div", "summary", vec![message])])
        } else {
            disclosure(class, message, move || fix.clone())
        }
    };
    let found = ui.host.findings().gravest_first(&|scope, finding| is_shown(finding) && is_about(scope, finding));
    let notes: Vec<_> = found.into_iter().take(6).map(note).collect();
    when(!notes.is_empty(), &|| wrap("div", "notes", notes.clone()))
}

/// The stage that failed, and why, in place of empty space.
pub fn failure(ui: &Ui, view: &View) -> Html {
    let Some(code) = view.appearance().failure else { return Html::default() };
    let failed = view.stage();
    let step = |&stage: &Stage| {
        text(
            "li",
            if stage < failed {
                "passed"
            } else if stage == failed {
                "failed"
            } else {
                ""
            },
            stage.name(),
        )
    };
    let reason = ui.host.findings().latest(Scope::View(view.id()), code);
    let parts = list(vec![
        text("strong", "", &format!("The view failed at the {} stage", failed.name())),
        wrap("ol", "stages", Stage::ALL.iter().map(step).collect()),
        reason.map(|finding| list(vec![text("p", "", &finding.message), fix(finding)])).unwrap_or_default(),
    ]);
    html! { <div class="failure" part="failure" role="alert">{parts}</div> }
}

/// What the view runs under. Its external domains are here, and on the view itself, for the person to see.
fn facts(ui: &Ui, view: &View) -> Html {
    let document = view.document();
    let mut read = mcp_host::findings::size_text(document.html().len());
    read.extend(
        (document.read_time() > 0).then(|| format!(", read in {}", super::widgets::duration(document.read_time()))),
    );
    let domains = document.policy().domains().join(", ");
    let rows = [
        ("Host", view.profile().label.as_str()),
        ("Resource", document.uri()),
        ("HTML", &read),
        ("Isolation", ui.host.config().sandbox().isolation.name()),
        ("Origin", if document.origin() == "null" { "null (opaque)" } else { document.origin() }),
        ("Can reach", if domains.is_empty() { "No external domains" } else { &domains }),
    ];
    let rows = rows.iter().map(|(term, value)| list(vec![text("dt", "", term), text("dd", "", value)]));
    let policy = document.policy().text.replace("; ", ";\n");
    wrap(
        "div",
        "facts",
        vec![
            wrap("dl", "", rows.collect()),
            disclosure("group", "Content security policy".into(), move || text("pre", "", &policy)),
        ],
    )
}
