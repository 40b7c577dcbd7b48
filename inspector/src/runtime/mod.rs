//! Drives the host: feeds it inputs one at a time, carries out its outputs, and keeps its timer and the UI in step.

mod redraws;
mod services;

use crate::browser::{self, Bridge, Frame, failure_of};
use gloo::timers::callback::Timeout;
use js_sys::Function;
use mcp_host::{FrameEvent, Host, Id, Input, Millis, Output};
use redraws::Redraws;
use services::Services;
use std::cell::{Cell, Ref, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use wasm_bindgen::JsValue;
use web_sys::Element;

type Condition = fn(&Host) -> bool;

/// A frame that waits for the UI to draw its slot.
struct Mount {
    view: Id,
    url: Option<String>,
    allow: String,
}

pub struct Runtime {
    this: Weak<Runtime>,
    host: Rc<RefCell<Host>>,
    element: Element,
    container: Element,
    bridge: Bridge,
    services: Services,
    inputs: RefCell<VecDeque<Input>>,
    is_draining: Cell<bool>,
    frames: RefCell<Vec<(Id, Rc<Frame>)>>,
    mounts: RefCell<Vec<Mount>>,
    needs_spare: Cell<bool>,
    renders: Cell<u32>,
    waiters: RefCell<Vec<(Condition, Function)>>,
    timer: RefCell<Option<(Millis, Timeout)>>,
    pub redraws: Rc<Redraws>,
}

impl Runtime {
    pub fn new(host: Rc<RefCell<Host>>, element: Element, container: Element, bridge: Bridge) -> Rc<Runtime> {
        Rc::new_cyclic(|this| Runtime {
            this: this.clone(),
            services: Services::new(this.clone()),
            host,
            element,
            container,
            bridge,
            inputs: Default::default(),
            is_draining: Default::default(),
            frames: Default::default(),
            mounts: Default::default(),
            needs_spare: Default::default(),
            renders: Default::default(),
            waiters: Default::default(),
            timer: Default::default(),
            redraws: Default::default(),
        })
    }

    pub fn host(&self) -> Ref<'_, Host> {
        self.host.borrow()
    }

    /// Asks for a render, and counts those so far. If an exception has cut a turn or a render short, the count stops.
    pub fn heartbeat(&self) -> u32 {
        if !self.is_draining.get() && self.host.try_borrow_mut().is_ok() {
            self.redraws.now();
        }
        self.renders.get()
    }

    pub fn dispatch(&self, input: Input) {
        // What a person or the embedder does shows at once.
        let is_urgent = matches!(input, Input::Intent(_) | Input::Configure(_));
        self.inputs.borrow_mut().push_back(input);
        self.drain(is_urgent);
    }

    /// Outputs run page code, which may call back in. No borrow is held across them, and such inputs wait their turn.
    fn drain(&self, is_urgent: bool) {
        if self.is_draining.replace(true) {
            return;
        }
        let next = || self.inputs.borrow_mut().pop_front();
        while let Some(input) = next() {
            let outputs = self.host.borrow_mut().handle(browser::now(), input);
            outputs.into_iter().for_each(|output| self.perform(output));
        }
        self.is_draining.set(false);
        self.set_timer();
        let is_awaited = self.waiters.borrow().iter().any(|(condition, _)| condition(&self.host()));
        if is_urgent || is_awaited || !self.mounts.borrow().is_empty() {
            self.redraws.now();
        } else {
            self.redraws.soon(self.host().revision());
        }
    }

    fn frame(&self, view: Id) -> Option<Rc<Frame>> {
        self.frames.borrow().iter().find(|(id, _)| *id == view).map(|(_, frame)| frame.clone())
    }

    fn perform(&self, output: Output) {
        let frame = |view| self.frame(view).into_iter();
        match output {
            Output::Mount { view, url, allow } => self.mounts.borrow_mut().push(Mount { view, url, allow }),
            Output::Load { view, params, runtime } => {
                let html = self.bridge.view_document(params.get("html").js(), runtime.js());
                let message = mcp_host::proxy_message("resource-ready", params.with("html", html.into()));
                frame(view).for_each(|frame| frame.tell_proxy(&message));
            }
            Output::TellProxy { view, message } => frame(view).for_each(|frame| frame.tell_proxy(&message)),
            Output::Post { view, item } => frame(view).for_each(|frame| frame.post(&item)),
            Output::Retire(view) => frame(view).for_each(|frame| frame.park()),
            Output::Unmount(view) => {
                // Removing a frame can fire events on the page, so it is dropped after the borrow.
                let _removed = frame(view);
                self.mounts.borrow_mut().retain(|mount| mount.view != view);
                self.frames.borrow_mut().retain(|(id, _)| *id != view);
            }
            Output::DropSpares => {
                self.needs_spare.set(false);
                self.bridge.drop_spares();
            }
            Output::Start { job, service, params } => self.start(job, service, &params),
            Output::Abort(job) => self.services.abort(job),
            Output::Event { name, detail } => _ = browser::dispatch_event(&self.element, name, &detail, false),
            Output::Reflect { attribute, value } => self.bridge.reflect(attribute, &value),
        }
    }

    /// Runs `action` later, if the element is still there.
    pub fn later<T>(&self, action: fn(&Runtime, T)) -> impl Fn(T) + use<T> {
        let this = self.this.clone();
        move |value| {
            if let Some(runtime) = this.upgrade() {
                action(&runtime, value);
            }
        }
    }

    fn set_timer(&self) {
        let Some(wake) = self.host().next_wake() else { return };
        // A timer that fires early only causes an idle tick, which costs less than moving it for every message.
        if self.timer.borrow().as_ref().is_none_or(|(at, _)| wake < *at) {
            let tick = self.later(|runtime, ()| {
                runtime.timer.take();
                runtime.dispatch(Input::Tick);
            });
            let timeout = Timeout::new(wake.saturating_sub(browser::now()) as u32, move || tick(()));
            self.timer.replace(Some((wake, timeout)));
        }
    }

    pub fn wait_until(&self, condition: Condition, resolve: Function) {
        self.waiters.borrow_mut().push((condition, resolve));
        self.drain(false);
    }

    /// The UI now shows the host's state: new slots can take their frames, and promises can resolve.
    pub fn rendered(&self) {
        if self.renders.get() == 0 && self.host().is_view_starting() {
            self.prepare_spare();
        }
        self.renders.set(self.renders.get().wrapping_add(u32::from(!self.is_draining.get())));
        for mount in self.mounts.take() {
            self.mount(mount);
        }
        let (met, waiting): (Vec<_>, _) =
            self.waiters.take().into_iter().partition(|(condition, _)| condition(&self.host()));
        self.waiters.replace(waiting);
        for (_, resolve) in met {
            let report = self.host().report();
            let _ = resolve.call1(&JsValue::NULL, report.js());
        }
        if self.needs_spare.get() && self.host().wants_spare() {
            self.needs_spare.set(false);
            let url = self.host().config().sandbox().proxy_url.clone();
            self.bridge.warm_frame(url.as_deref());
            self.prepare_spare();
        }
    }

    fn prepare_spare(&self) {
        let message = self.host().spare_preparation();
        message.into_iter().for_each(|message| self.bridge.prepare_spare(message.js()));
    }

    fn mount(&self, mount: Mount) {
        let view = mount.view;
        let Ok(Some(slot)) = self.container.query_selector(&format!("[data-view='{view}']")) else {
            return self.mounts.borrow_mut().push(mount);
        };
        let feed = self.later(|runtime, (view, events): (Id, Vec<FrameEvent>)| {
            runtime.inputs.borrow_mut().extend(events.into_iter().map(|event| Input::Frame(view, event)));
            runtime.drain(false);
        });
        match Frame::open(
            &self.bridge,
            &slot,
            mount.url.as_deref(),
            &mount.allow,
            Rc::new(move |events| feed((view, events))),
        ) {
            Ok(frame) => {
                self.frames.borrow_mut().push((view, Rc::new(frame)));
                // The view may start before the next frame is drawn, and should know its size from the first.
                let (width, height) = (slot.client_width() as u32, slot.client_height() as u32);
                self.dispatch(Input::Frame(view, FrameEvent::Resized { width, height }));
            }
            Err(thrown) => self.dispatch(Input::Frame(view, FrameEvent::Refused(failure_of(thrown).message))),
        }
        self.needs_spare.set(true);
    }
}
