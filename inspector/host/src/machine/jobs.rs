//! Answers to jobs: checks what a callback or a view gave, then hands it to whatever was waiting.

use super::Host;
use crate::content::{A_RESULT, is_result};
use crate::effects::{Job, Purpose, Timer};
use crate::findings::{Code, Scope};
use crate::json::Json;
use crate::trace::Lane;
use crate::{Failure, Id, limits, object};

/// An answer, and its JSON text if it came from a callback.
type Answer = Result<(Json, Json), Failure>;

impl Host {
    /// The view that is waiting for this job's answer just as it is. The driver may start sending it there.
    pub fn reader_of(&self, job: Id) -> Option<Id> {
        let (Purpose::ViewCall { asker, .. } | Purpose::Forward { asker, .. }) = self.effects.jobs.find(job)?.purpose
        else {
            return None;
        };
        // Even in the runtime's hands, what a switch strips would be within the app's reach.
        (!asker.openai && !self.call_of(asker.view)?.switches.contains("strip-")).then_some(asker.view)
    }

    pub(super) fn sent_ahead(&mut self, job: Id, text: Json) {
        if let Some(view) = self.reader_of(job).and_then(|view| self.views.find_mut(view)) {
            view.state.sent_ahead = Some((job, text));
        }
    }

    /// `from` is the view that answered, if the driver did not.
    pub(super) fn job_finished(&mut self, id: Id, from: Option<Id>, outcome: Result<Json, Failure>) {
        // A job that was aborted may still be answered, and a view may answer only what it was asked.
        if self.effects.jobs.find(id).is_none_or(|job| job.answerer != from) {
            return;
        }
        let Some(job) = self.effects.jobs.take(id) else { return };
        if from.is_some() {
            self.effects.cancel(Timer::GiveUp(id));
        }
        self.effects.model_revision += 1;
        let answer = self.vet(&job, outcome);
        // The embedder may change its object later, so whatever is kept is read back from the text.
        let kept = |answer: Answer| answer.map(|(value, text)| text.parse().unwrap_or(value));
        match job.purpose {
            Purpose::Launch(call) if from.is_some() => self.view_tool_finished(call, kept(answer)),
            Purpose::Launch(call) => self.call_finished(call, kept(answer)),
            Purpose::ReadResource(view) => self.resource_read(view, kept(answer)),
            Purpose::List => self.page_listed(kept(answer)),
            Purpose::ViewCall { asker, tool } => self.view_call_finished(asker, &tool, answer),
            Purpose::Forward { asker, .. } => self.answer_with_text(asker, answer.map(|(_, text)| text)),
            Purpose::AnnounceLink { asker, url } => self.link_announced(asker, url, kept(answer)),
            Purpose::AnnounceDownload { asker, files } => self.download_announced(asker, files, kept(answer)),
            Purpose::Download { asker, files } => self.download_stepped(asker, files, kept(answer)),
            Purpose::OpenLink(asker) => {
                self.answer(asker, Ok(object! { "isError" => answer.is_err().then_some(true) }))
            }
            Purpose::RecallState(view) => self.state_recalled(view, kept(answer)),
            Purpose::StoreState { asker, state } => self.state_stored(asker, state, kept(answer)),
            Purpose::CheckSchema { scope, code, tool } => self.schema_checked(scope, code, &tool, kept(answer)),
            Purpose::Chat => self.model_replied(kept(answer)),
            Purpose::ListViewTools(view) => self.view_tools_listed(view, kept(answer)),
            Purpose::Teardown(view) => self.remove_view(view),
            Purpose::Nothing => {}
        }
    }

    /// Traces a callback's answer, and turns one that is no use into an error and a finding.
    fn vet(&mut self, job: &Job, outcome: Result<Json, Failure>) -> Answer {
        let Some(callback) = &job.callback else { return outcome.map(|value| (value, Json::default())) };
        let (name, what, scope) = (callback.name, callback.what.as_str(), callback.scope);
        let reader = job.purpose.asker().and_then(|asker| self.views.find(asker.view));
        let sent = reader.and_then(|view| view.state.sent_ahead.clone()).filter(|(id, _)| *id == job.id);
        let text = match &outcome {
            Ok(value) => sent.map(|(_, text)| text).or_else(|| value.serialize()),
            Err(failure) => failure.to_json().serialize(),
        };
        // What goes straight to a view is only ever text here, so its depth does not matter.
        let is_kept = !matches!(job.purpose, Purpose::ViewCall { .. } | Purpose::Forward { .. });
        let excess = text.as_ref().and_then(|text| limits::excess(text, outcome.as_ref().ok().filter(|_| is_kept)));
        let traced = text.clone().filter(|_| excess.is_none()).unwrap_or(Json::from("null"));
        let view = if let Scope::View(view) = scope { Some(view) } else { None };
        let reply = self.effects.record(view, Lane::FromEmbedder, name, traced);
        self.effects.trace.pair(job.request.unwrap_or_default(), reply);
        self.effects.cause = Some(reply);
        if callback.slow_at.is_none() {
            let is_slow = |code| matches!(code, Code::CallbackSlow | Code::ViewCallSlow);
            self.effects.findings.remove(&|finding| {
                finding.scope == scope && is_slow(finding.kind.code) && finding.message.contains(what)
            });
        }
        let failure = match (outcome, text) {
            (Err(failure), _) => {
                // These two have findings of their own, and a server that lacks a method is no fault.
                let is_expected =
                    matches!(job.purpose, Purpose::Forward { .. }) && failure.code == Failure::UNKNOWN_METHOD;
                if !is_expected && !matches!(job.purpose, Purpose::ReadResource(_) | Purpose::List) {
                    self.effects.raise(scope, Code::CallbackFailed, &[name, what, &failure.message]);
                }
                failure
            }
            _ if excess.is_some() => {
                let limit = excess.unwrap_or_default();
                self.effects.raise(
                    scope,
                    Code::LimitExceeded,
                    &[&format!("The answer to {what}"), &limit, "it was dropped"],
                );
                Failure::new(Failure::INTERNAL, &format!("The result is past the limit of {limit}"))
            }
            (Ok(value), text) => match (expected_instead(&job.purpose, &value), text) {
                (None, Some(text)) => return Ok((value, text)),
                (expected, _) => {
                    let expected = expected.unwrap_or("plain JSON");
                    self.effects.raise(scope, Code::CallbackNonsense, &[name, what, &value.brief(), expected]);
                    Failure::new(Failure::INTERNAL, &format!("{name} did not return {expected}"))
                }
            },
        };
        self.effects.trace.mark_error(reply);
        Err(failure)
    }

    pub(super) fn job_progressed(&mut self, id: Id, progress: &Json) {
        let Some(job) = self.effects.jobs.find(id) else { return };
        let number = |key: &str| progress.get(key).number().filter(|number| number.is_finite());
        let Some(done) = number("progress") else { return };
        let progress =
            object! { "progress" => done, "total" => number("total"), "message" => progress.get("message").text() };
        match (job.purpose.clone(), job.progress_token.clone()) {
            (Purpose::Launch(call), _) => {
                self.calls.find_mut(call).into_iter().for_each(|call| call.progress = progress.clone())
            }
            (Purpose::ViewCall { asker, .. }, token) if token.is_present() => {
                if let Some(view) = self.views.find_mut(asker.view) {
                    view.notify(&mut self.effects, "notifications/progress", progress.with("progressToken", token));
                }
            }
            _ => {}
        }
    }

    /// A view has had long enough to answer.
    pub(super) fn give_up(&mut self, id: Id) {
        let Some(job) = self.effects.jobs.find(id) else { return };
        let answerer = job.answerer;
        if let Purpose::Teardown(view) = job.purpose {
            self.views.find_mut(view).into_iter().for_each(|view| view.state.has_overstayed = true);
            self.effects.raise(Scope::View(view), Code::TeardownUnanswered, &[]);
        } else if let Some(view) = answerer.and_then(|view| self.views.find_mut(view)) {
            view.notify(
                &mut self.effects,
                "notifications/cancelled",
                object! { "requestId" => id, "reason" => "Timed out" },
            );
        }
        self.job_finished(id, answerer, Err(Failure::new(Failure::INTERNAL, "the view did not answer in time")));
    }
}

/// What a callback's answer should have been, if it is not that.
fn expected_instead(purpose: &Purpose, value: &Json) -> Option<&'static str> {
    let list = |key: &str, expected| (!value.get(key).is_array()).then_some(expected);
    match purpose {
        Purpose::Launch(_) | Purpose::ViewCall { .. } => (!is_result(value)).then_some(A_RESULT),
        Purpose::ReadResource(_) | Purpose::Download { .. } => {
            list("contents", "a resources/read result, {contents: […]}")
        }
        Purpose::Forward { method, .. } if method == "resources/read" => {
            list("contents", "a resources/read result, {contents: […]}")
        }
        Purpose::Chat => {
            let (text, calls) = (value.get("text"), value.get("toolCalls"));
            let is_reply = value.is_object()
                && (text.is_string() || !text.is_present())
                && (calls.is_array() || !calls.is_present());
            (!is_reply).then_some("a reply, {text?, toolCalls?}")
        }
        _ => (!value.is_object()).then_some("a result object"),
    }
}
