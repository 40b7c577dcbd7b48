//! The questions that a view has put to the person, and the links and downloads that follow a yes.

use super::Context;
use super::connection::{LATER, Quota, Reply, answered, refuse};
use crate::effects::{RequestId, ViewJob};
use crate::findings::embedding::CallbackMissing;
use crate::findings::messages::LinkRefused;
use crate::json::Json;
use crate::model::profile::Capability;
use crate::model::prompt::{Download, DownloadSource, Prompt, Question, file_name};
use crate::{Failure, Id, Service, limits, object};

#[derive(Default)]
pub(super) struct Consent {
    waiting: Vec<(Prompt, RequestId)>,
}

pub(super) fn not_done() -> Json {
    object! { "isError" => true }
}

impl Consent {
    pub fn prompts(&self) -> impl Iterator<Item = &Prompt> {
        self.waiting.iter().map(|(prompt, _)| prompt)
    }

    pub fn ask(&mut self, cx: &mut Context, request: RequestId, question: Question) -> Reply {
        if !cx.life.is_running() {
            return refuse(Failure::DENIED, "The view is being closed");
        }
        if self.waiting.len() >= limits::PROMPTS_PER_VIEW {
            let limit = format!("{} at once", limits::PROMPTS_PER_VIEW);
            cx.exceeded("The view's number of questions to the person", &limit, "one was refused");
            return refuse(Failure::DENIED, "Too many requests are waiting for the person");
        }
        self.waiting.push((Prompt { id: cx.effects.new_id(), question }, request));
        LATER
    }

    pub fn take(&mut self, prompt: Id) -> Option<(Question, RequestId)> {
        let (prompt, request) = self.waiting.remove(self.waiting.iter().position(|(waiting, _)| waiting.id == prompt)?);
        Some((prompt.question, request))
    }

    pub fn withdraw(&mut self, request: RequestId) {
        self.waiting.retain(|(_, waiting)| *waiting != request);
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
    }

    /// The page has had its chance to cancel the event.
    pub fn announced(&mut self, cx: &mut Context, request: RequestId, question: Question, went_ahead: bool) {
        if !went_ahead || self.ask(cx, request, question).is_err() {
            cx.answer(request, &not_done());
        }
    }

    pub fn request_sampling(
        &mut self,
        cx: &mut Context,
        request: RequestId,
        params: Json,
        tokens: u32,
        has_tools: bool,
    ) -> Reply {
        if has_tools && !cx.profile.capability(Capability::Sampling).has("tools") {
            super::capabilities::lacks(cx, "sampling/createMessage", "sampling.tools");
            return refuse(Failure::INVALID_PARAMS, "This host does not offer sampling with tools");
        }
        if tokens > limits::SAMPLING_TOKENS || !cx.connection.admits(Quota::Samplings, cx.effects.now()) {
            let limit = format!(
                "{} requests a minute, of {} tokens each",
                limits::SAMPLINGS_PER_MINUTE,
                limits::SAMPLING_TOKENS
            );
            cx.exceeded("Sampling", &limit, "the request was refused");
            return refuse(Failure::DENIED, &format!("Sampling is limited to {limit}"));
        }
        self.ask(cx, request, Question::Sampling(params))
    }
}

fn announce(cx: &mut Context, request: RequestId, name: &str, detail: Json, question: Question) -> Reply {
    cx.start(Service::Announce, object! { "name" => name, "detail" => detail }, ViewJob::Announce(request, question));
    LATER
}

pub(super) fn request_link(cx: &mut Context, request: RequestId, given: &str) -> Reply {
    let Some(url) = cx.config.openable(given) else {
        cx.raise(LinkRefused { url: &Json::from(given).brief() });
        return answered(not_done());
    };
    announce(cx, request, "openlink", object! { "url" => &url }, Question::OpenLink(url))
}

pub(super) fn request_download(cx: &mut Context, request: RequestId, contents: &Json) -> Reply {
    let files = contents.items().iter().map(|item| download_of(cx, item)).collect();
    announce(cx, request, "download", object! { "contents" => contents.snapshot() }, Question::Download(files))
}

fn download_of(cx: &Context, item: &Json) -> Download {
    let embedded = item.get("resource");
    let uri = embedded.get("uri").or(item.get("uri")).string();
    let name = file_name(&uri);
    let source = if item.get("type").is("resource") {
        DownloadSource::Content(embedded)
    } else if let Some(url) = cx.config.openable(&uri).filter(|url| url.starts_with("http")) {
        DownloadSource::Url(url)
    } else {
        cx.app.read_resource(&uri).map_or(DownloadSource::Resource(uri), DownloadSource::Content)
    };
    Download { name, source }
}

/// Saves the last of the files, after reading it from the server if it is only a URI.
pub(super) fn download_next(cx: &mut Context, request: RequestId, files: Vec<Download>, can_read: bool) {
    let Some(Download { name, source }) = files.last().cloned() else { return cx.answer(request, &object! {}) };
    let job = ViewJob::Download(request, files);
    match source {
        DownloadSource::Url(url) => cx.start(Service::SaveFile, object! { "name" => name, "url" => url }, job),
        DownloadSource::Content(item) => {
            let file = object! { "name" => name, "mimeType" => item.get("mimeType"), "text" => item.get("text"), "blob" => item.get("blob") };
            cx.start(Service::SaveFile, file, job);
        }
        DownloadSource::Resource(_) if !can_read => cx.answer(request, &not_done()),
        DownloadSource::Resource(uri) if cx.config.callbacks().request => {
            cx.effects.request("resources/read", "resources/read", object! { "uri" => uri }, cx.purpose(job))
        }
        DownloadSource::Resource(_) => {
            cx.raise(CallbackMissing { what: "Downloading a linked resource", callback: "onrequest" });
            cx.answer(request, &not_done());
        }
    }
}

/// The files that are still to do, now that the last one has been read or saved.
pub(super) fn remaining_downloads(mut files: Vec<Download>, result: &Json) -> Vec<Download> {
    if let Some(Download { name, source: DownloadSource::Resource(_) }) = files.pop() {
        files.push(Download { name, source: DownloadSource::Content(result.get("contents").at(0)) });
    }
    files
}
