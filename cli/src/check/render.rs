//! Rendering every case under every setting, a few at a time.

use super::{
    Options, accept,
    outcome::{Case, Render, Source, Verdict, rounded},
    plan::Setting,
};
use crate::{
    session::{Element, Report, Scene, Session},
    terminal::{self, CYAN, GREEN, RED, YELLOW, inert},
};
use anyhow::Result;
use mcp_host::findings::{
    command::AnswerInvalid,
    results::{ResultInvalid, ToolError},
};
use std::{cell::Cell, time::Instant};

pub async fn all(
    session: &Session,
    mut cases: Vec<Case>,
    settings: &[Setting],
    options: &Options,
) -> Result<Vec<Case>> {
    let mut jobs = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        // With no result there is no text to fall back on.
        let apply = settings.iter().filter(|setting| setting.renders_views || case.result != Source::None);
        jobs.extend(apply.map(|setting| (index, case, setting)));
    }

    let (taken, done) = (Cell::new(0), Cell::new(0));
    let worker = async || {
        let (mut renders, mut open) = (Vec::new(), None);
        loop {
            let number = taken.replace(taken.get() + 1);
            let Some(&(index, case, setting)) = jobs.get(number) else { return anyhow::Ok(renders) };
            let mut element = match open.take() {
                Some(element) => element,
                None => session.element().await?,
            };
            let render = one(&mut element, case, setting, options).await?;
            done.set(done.get() + 1);
            announce(
                &format!("[{}/{}] {} {}", done.get(), jobs.len(), case.title(), setting.label()),
                case.verdict(&render),
            );
            // A view that failed may still be spinning in a process that the next view would share.
            open = (!render.has_failed()).then_some(element);
            renders.push((number, index, render));
        }
    };
    let workers = (0..options.browser.jobs.get().min(jobs.len())).map(|_| worker());
    let mut renders: Vec<_> = futures::future::try_join_all(workers).await?.into_iter().flatten().collect();
    renders.sort_by_key(|(number, ..)| *number);
    for (_, index, render) in renders {
        cases[index].renders.push(render);
    }
    Ok(cases)
}

async fn one(element: &mut Element<'_>, case: &Case, setting: &Setting, options: &Options) -> Result<Render> {
    let started = Instant::now();
    let scene = Scene {
        tool: &case.tool,
        fixture: (case.result != Source::None).then_some(&case.fixture),
        settings: &[("host", &setting.host), ("theme", &setting.theme), ("display-mode", &setting.display_mode)],
    };
    let Report { status, stage, mut findings } = element.render(&scene).await?;
    // What was wrong with the live call is reported already, once for all of its renders.
    for (of_call, of_element) in [(ToolError::CODE, ToolError::CODE), (AnswerInvalid::CODE, ResultInvalid::CODE)] {
        if case.findings.iter().chain(case.accepted.iter().map(|it| &it.finding)).any(|it| it.kind == of_call) {
            findings.retain(|finding| finding.kind != of_element);
        }
    }
    let accepted = accept::take(&options.acceptances, &mut findings, Some(&case.tool));
    let screenshot = if options.reports.wants_screenshots() { element.screenshot().await? } else { None };
    Ok(Render {
        setting: setting.clone(),
        status,
        stage,
        seconds: rounded(started.elapsed()),
        findings,
        accepted,
        screenshot,
    })
}

fn announce(title: &str, verdict: Verdict) {
    let colour = match verdict {
        Verdict::Error | Verdict::FailedButAccepted => RED,
        Verdict::Warning | Verdict::Accepted => YELLOW,
        Verdict::NoResult => CYAN,
        Verdict::Ok => GREEN,
    };
    terminal::say(&format!("{} ... {colour}{}{colour:#}", inert(title), verdict.word()));
}
