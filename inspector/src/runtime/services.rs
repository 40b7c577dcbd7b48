//! The jobs that the host hands out: the embedder's callbacks, schema checks, events, files and storage.

use super::Runtime;
use crate::browser::{self, failure_of, files};
use js_sys::{Function, Promise};
use mcp_host::json::Builder;
use mcp_host::{Id, Input, Json, Service, limits};
use std::cell::RefCell;
use std::rc::Weak;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::AbortController;

pub struct Services {
    running: RefCell<Vec<(Id, AbortController)>>,
    /// `(job, progress)`. The garbage collector owns it, since a callback may keep it past the element's life.
    on_progress: Function,
}

impl Services {
    pub fn new(runtime: Weak<Runtime>) -> Services {
        let on_progress = Closure::<dyn Fn(Id, JsValue)>::new(move |job, progress: JsValue| {
            if let Some(runtime) = runtime.upgrade() {
                runtime.dispatch(Input::Progress(job, progress.into()));
            }
        });
        Services { running: RefCell::default(), on_progress: on_progress.into_js_value().unchecked_into() }
    }

    pub fn abort(&self, job: Id) {
        if let Some(controller) = self.take(job) {
            controller.abort();
        }
    }

    fn take(&self, job: Id) -> Option<AbortController> {
        let mut running = self.running.borrow_mut();
        running.iter().position(|(id, _)| *id == job).map(|index| running.swap_remove(index).1)
    }
}

impl Drop for Services {
    fn drop(&mut self) {
        self.running.take().iter().for_each(|(_, controller)| controller.abort());
    }
}

impl Runtime {
    pub(super) fn start(&self, job: Id, service: Service, params: &Json) {
        let text = |key: &str| params.get(key).string();
        let done = |outcome: Result<(), JsValue>| outcome.map(|()| Json::default());
        let outcome = match service {
            Service::CallTool(source) => {
                let on_progress = JsValue::from(self.services.on_progress.bind1(&JsValue::NULL, &JsValue::from(job)));
                return self.invoke(
                    job,
                    "oncalltool",
                    params,
                    Builder::default().put("source", source.name().into()).put("onProgress", on_progress.into()),
                );
            }
            Service::Request => return self.invoke(job, "onrequest", params, Builder::default()),
            Service::Chat => return self.invoke(job, "onchat", params, Builder::default()),
            Service::Validate => return self.finish_with(job, self.bridge.validate(params.js())),
            Service::Announce => {
                Ok(browser::dispatch_event(&self.element, &text("name"), &params.get("detail"), true).into())
            }
            Service::OpenLink => done(files::open_link(&text("url"))),
            Service::SaveFile => done(files::save(params)),
            Service::ReadStorage => {
                browser::storage().and_then(|storage| storage.get_item(&text("key"))).map(Json::from)
            }
            Service::WriteStorage => done(browser::storage().and_then(|storage| match params.get("text").text() {
                Some(value) => storage.set_item(&text("key"), &value),
                None => storage.remove_item(&text("key")),
            })),
        };
        self.dispatch(Input::Finished(job, outcome.map_err(failure_of)));
    }

    fn invoke(&self, job: Id, callback: &str, argument: &Json, context: Builder) {
        let controller = AbortController::new().ok();
        let context = context
            .put("signal", controller.as_ref().map(|controller| JsValue::from(controller.signal())).into())
            .done();
        self.services.running.borrow_mut().extend(controller.map(|controller| (job, controller)));
        self.finish_with(job, self.bridge.invoke(callback, argument.js(), context.js()));
    }

    fn send_ahead(&self, job: Id, result: &JsValue) -> Option<()> {
        let reader = self.host().reader_of(job)?;
        let text = Json::from(self.bridge.send_in_parts(&self.frame(reader)?.port()?, result, limits::CHARACTERS));
        text.is_string().then(|| self.inputs.borrow_mut().push_back(Input::SentAhead(job, text)))
    }

    fn finish_with(&self, job: Id, promise: Promise) {
        let this = self.this.clone();
        spawn_local(async move {
            let outcome = JsFuture::from(promise).await;
            if let Some(runtime) = this.upgrade() {
                runtime.services.take(job);
                outcome.iter().for_each(|result| _ = runtime.send_ahead(job, result));
                runtime.dispatch(Input::Finished(job, outcome.map(Json::from).map_err(failure_of)));
            }
        });
    }
}
