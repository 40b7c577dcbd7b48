//! The contact sheet: one static page with every screenshot and finding.

use super::{
    hosts::{HostVerdict, Standing},
    outcome::{Case, Listed, Outcome, Verdict},
};
use html_escape::encode_quoted_attribute as escape;
use mcp_host::findings::Finding;
use std::path::Path;

const STYLE: &str = concat!(include_str!("../../page/theme.css"), include_str!("../../page/sheet.css"));

pub const INDEX: &str = "index.html";
pub const POLICY: &str = r#"<meta http-equiv="Content-Security-Policy" content="script-src 'none'">"#;

pub fn write(outcome: &Outcome, folder: &Path) -> std::io::Result<()> {
    clear(folder)?;
    let mut body = hosts(&outcome.hosts) + &list(outcome.findings.iter().map(|finding| (finding, None)));
    for (number, case) in outcome.cases.iter().enumerate() {
        body += &section(case, number + 1, folder)?;
    }
    body += &acceptances(outcome);
    let verdict = if outcome.passed { ("ok", "Passed") } else { ("error", "Failed") };
    std::fs::write(folder.join(INDEX), page(&outcome.server, verdict, &outcome.summary(), &body))
}

pub fn write_failure(cause: &str, folder: &Path) -> std::io::Result<()> {
    clear(folder)?;
    std::fs::write(folder.join(INDEX), page("mcp-apps check", ("error", "Could not run"), "", &log(cause)))
}

/// Removes the screenshots that an earlier sheet shows, and nothing else.
fn clear(folder: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let earlier =
        std::fs::read_to_string(folder.join(INDEX)).ok().filter(|html| html.contains(POLICY)).unwrap_or_default();
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        if earlier.contains(&format!(r#"<img src="{}""#, entry.file_name().display())) {
            std::fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

fn page(title: &str, (class, verdict): (&str, &str), summary: &str, body: &str) -> String {
    let title = escape(title);
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
{POLICY}
<title>{title}: {verdict}</title>
<style>{STYLE}</style>
<main>
<header><h1>{title}</h1><p><b class="{class}">{verdict}</b> {summary}</p></header>
{body}</main>
"#
    )
}

fn hosts(hosts: &[HostVerdict]) -> String {
    let row = |it: &HostVerdict| {
        let class = match it.verdict {
            Standing::Works => "ok",
            Standing::WorksWithLimits => "warning",
            Standing::Fails => "error",
            Standing::NotChecked => "no-result",
        };
        let (host, words, causes) = (&it.host, it.verdict.words(), it.causes.join(", "));
        format!("<dt>{host}</dt><dd><b class=\"{class}\">{words}</b> {causes}</dd>\n")
    };
    format!("<dl class=\"hosts\">{}</dl>\n", hosts.iter().map(row).collect::<String>())
}

fn acceptances(outcome: &Outcome) -> String {
    let item = |Listed { accepted, under, place, .. }: &Listed| {
        let (word, code) = (crate::diagnostic::word(accepted.finding.severity), accepted.finding.kind.code);
        let (place, message, reason) = (escape(place), escape(&accepted.finding.message), escape(&accepted.reason));
        let under = under.as_ref().map(|under| format!(": {under}")).unwrap_or_default();
        let heading = format!("<b>accepted {word}</b> <code>{code}</code> <small>{place}{under}</small>");
        format!("<li>{heading}<p>{message}</p><p>Reason: {reason}</p></li>\n")
    };
    let unmatched = outcome.unmatched_acceptances.iter();
    let unmatched = unmatched.map(|it| format!("<li><b>note</b> {}</li>\n", escape(&it.matched_nothing())));
    let items: String = outcome.accepted.iter().map(item).chain(unmatched).collect();
    if items.is_empty() {
        return items;
    }
    format!("<section><h2>Accepted</h2>\n<ul class=\"findings\">{items}</ul></section>\n")
}

fn log(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<pre class=\"log\">{}</pre>\n", escape(text)) }
}

fn section(case: &Case, number: usize, folder: &Path) -> std::io::Result<String> {
    let mut figures = String::new();
    for render in &case.renders {
        let label = render.setting.label();
        // Only our own words go into a file's name.
        let file = format!("{number}-{}.png", label.replace(' ', "-"));
        let picture = match &render.screenshot {
            Some(png) => {
                std::fs::write(folder.join(&file), png)?;
                format!(r#"<a href="{file}"><img src="{file}" alt="{} under {label}"></a>"#, escape(&case.title()))
            }
            None => "<p>No screenshot could be taken.</p>".into(),
        };
        let verdict = case.verdict(render);
        let class = match verdict {
            Verdict::Error | Verdict::FailedButAccepted => "error",
            Verdict::Warning | Verdict::Accepted => "warning",
            Verdict::NoResult => "no-result",
            Verdict::Ok => "ok",
        };
        figures += &format!(
            "<figure>{picture}<figcaption>{label} <b class=\"{class}\">{}</b></figcaption></figure>\n",
            verdict.word()
        );
    }
    let (tool, source) = (escape(&case.tool), escape(case.file.as_ref().unwrap_or(&case.name)));
    let findings = list(case.distinct_findings().into_iter()) + &log(&case.log.join("\n"));
    Ok(format!("<section><h2>{tool} <small>{source}</small></h2>\n<div>{figures}</div>{findings}</section>\n"))
}

fn list<'a>(findings: impl Iterator<Item = (&'a Finding, Option<String>)>) -> String {
    let item = |(finding, under): (&Finding, Option<String>)| {
        let (word, code, message) =
            (crate::diagnostic::word(finding.severity), finding.kind.code, escape(&finding.message));
        let fix = finding.fix.text().map(|fix| format!("<pre>{}</pre>", escape(fix))).unwrap_or_default();
        let under = under.unwrap_or_default();
        format!(
            "<li><b class=\"{word}\">{word}</b> <code>{code}</code> <small>{under}</small><p>{message}</p>{fix}</li>\n"
        )
    };
    format!("<ul class=\"findings\">{}</ul>\n", findings.map(item).collect::<String>())
}
