//! One view's proxy frame, its message port, and the observers of its box.

use super::bridge::{Bridge, ProxyFrame};
use gloo::events::EventListener;
use js_sys::Array;
use mcp_host::{FrameEvent, Json};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{
    Element, IntersectionObserver, IntersectionObserverEntry, MessageEvent, MessagePort, ResizeObserver,
    ResizeObserverEntry,
};

pub type Sink = Rc<dyn Fn(Vec<FrameEvent>)>;

/// A batch from the runtime holds at most 500 items. Reading a forged one stops just past the rate limit.
const LONGEST_BATCH: usize = mcp_host::limits::MESSAGES_PER_SECOND as usize + 1;

pub struct Frame {
    proxy: ProxyFrame,
    port: Rc<RefCell<Option<Port>>>,
    resizes: ResizeObserver,
    intersections: IntersectionObserver,
    _signals: Closure<dyn Fn(String, JsValue, JsValue)>,
    _observed: Closure<dyn Fn(Array)>,
}

struct Port {
    port: MessagePort,
    _messages: EventListener,
}

impl Frame {
    pub fn open(bridge: &Bridge, slot: &Element, url: Option<&str>, allow: &str, sink: Sink) -> Result<Frame, JsValue> {
        let port = Rc::new(RefCell::new(None));
        let signals = Closure::<dyn Fn(String, JsValue, JsValue)>::new({
            let (port, sink) = (port.clone(), sink.clone());
            move |signal: String, data: JsValue, offered: JsValue| {
                if let Ok(offered) = offered.dyn_into::<MessagePort>() {
                    port.borrow_mut().get_or_insert_with(|| Port::listen(offered, sink.clone()));
                }
                sink(vec![match signal.as_str() {
                    "load" => FrameEvent::Loaded,
                    "top" => FrameEvent::PostedToTop,
                    _ => FrameEvent::FromProxy(data.into()),
                }]);
            }
        });
        let observed = Closure::<dyn Fn(Array)>::new(move |entries: Array| {
            sink(observation(entries.at(-1)).into_iter().collect())
        });
        let resizes = ResizeObserver::new(observed.as_ref().unchecked_ref())?;
        let intersections = IntersectionObserver::new(observed.as_ref().unchecked_ref())?;
        let proxy = bridge.open_frame(url, allow, slot, signals.as_ref().unchecked_ref())?;
        resizes.observe(slot);
        intersections.observe(slot);
        Ok(Frame { proxy, port, resizes, intersections, _signals: signals, _observed: observed })
    }

    pub fn tell_proxy(&self, message: &Json) {
        self.proxy.post(message.js());
    }

    pub fn post(&self, item: &Json) {
        if let Some(Port { port, .. }) = &*self.port.borrow() {
            // Items are strings and small records of them, which always clone.
            let _ = port.post_message(item.js());
        }
    }

    pub fn port(&self) -> Option<MessagePort> {
        self.port.borrow().as_ref().map(|open| open.port.clone())
    }

    pub fn park(&self) {
        self.proxy.park();
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        self.resizes.disconnect();
        self.intersections.disconnect();
        self.proxy.remove();
        if let Some(Port { port, .. }) = self.port.take() {
            port.close();
        }
    }
}

impl Port {
    fn listen(port: MessagePort, sink: Sink) -> Port {
        let messages = EventListener::new(&port, "message", move |event| {
            let batch = Json::from(event.unchecked_ref::<MessageEvent>().data());
            sink((0..batch.len().min(LONGEST_BATCH)).map(|index| FrameEvent::FromView(batch.at(index))).collect());
        });
        port.start();
        Port { port, _messages: messages }
    }
}

fn observation(entry: JsValue) -> Option<FrameEvent> {
    if let Some(resize) = entry.dyn_ref::<ResizeObserverEntry>() {
        let area = resize.content_rect();
        return Some(FrameEvent::Resized { width: area.width().round() as u32, height: area.height().round() as u32 });
    }
    entry.dyn_ref::<IntersectionObserverEntry>().map(|crossing| FrameEvent::OnScreen(crossing.is_intersecting()))
}
