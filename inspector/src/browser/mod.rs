//! Thin wrappers round the browser. Nothing here decides anything.

mod bridge;
pub mod files;
mod frame;

pub use bridge::{Bridge, failure_of};
pub use frame::Frame;

use js_sys::{Array, Function, Intl, Reflect};
use mcp_host::{Environment, Json, Millis, object};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use web_sys::{CustomEvent, CustomEventInit, Element, Storage, Url, Window};

pub fn window() -> Window {
    js_sys::global().unchecked_into()
}

pub fn now() -> Millis {
    window().performance().map_or(0, |clock| clock.now() as Millis)
}

pub fn environment(bridge: &Bridge) -> Environment {
    let window = window();
    Environment {
        page_origin: window.origin(),
        secure_context: window.is_secure_context(),
        storage_scope: bridge.storage_scope(),
        nonce: ((js_sys::Math::random() * 9e15) as u64).to_string(),
        prefers_dark: bridge.prefers_dark(),
        locale: window.navigator().language().unwrap_or_else(|| "en-US".into()),
        time_zone: || time_zone_id().ok().or_else(|| resolve_time_zone(None)).unwrap_or_else(|| "UTC".into()),
        user_agent: window.navigator().user_agent().unwrap_or_default(),
        is_time_zone: |name| resolve_time_zone(Some(name)).is_some(),
        resolve_url: |url| {
            let base = self::window().document()?.base_uri().ok()??;
            Url::new(url).or_else(|_| Url::new_with_base(url, &base)).ok().map(|url| url.href())
        },
        slowness,
        has_frames: true,
    }
}

/// Spins for a moment and counts the time in which this thread did not run. That shows a busy machine and a throttled
/// tab alike, on a processor of any speed.
fn slowness() -> u32 {
    const SPAN: f64 = 20.0;
    /// A clock that is read this often and does not move is a test's fake one.
    const STOPPED: u32 = 50_000;
    let Some(clock) = window().performance() else { return 1 };
    let start = clock.now();
    // A clock as coarse as a millisecond still moves in steps no greater than its tick while the thread runs.
    let (mut last, mut steps, mut tick, mut reads) = (start, 0.0, f64::MAX, 0);
    while last - start < SPAN {
        let now = clock.now();
        reads += 1;
        if now > last {
            (steps, tick, last, reads) = (steps + 1.0, tick.min(now - last), now, 0);
        } else if reads > STOPPED {
            return 1;
        }
    }
    ((last - start) / (steps * tick.max(0.1))).round() as u32
}

#[wasm_bindgen]
extern "C" {
    /// Where a browser has this, it spares the first view the 10 ms that `Intl` takes to load its formats.
    #[wasm_bindgen(catch, js_namespace = ["Temporal", "Now"], js_name = timeZoneId)]
    fn time_zone_id() -> Result<String, JsValue>;
}

/// The browser's name for a time zone, or for its own. js-sys's constructor cannot catch the error for a bad one.
fn resolve_time_zone(name: Option<&str>) -> Option<String> {
    let constructor: Function =
        Json::from(JsValue::from(window())).get("Intl").get("DateTimeFormat").js().clone().unchecked_into();
    let arguments = Array::of2(&JsValue::UNDEFINED, object! { "timeZone" => name }.js());
    let format: Intl::DateTimeFormat = Reflect::construct(&constructor, &arguments).ok()?.unchecked_into();
    Json::from(JsValue::from(format.resolved_options())).get("timeZone").text()
}

/// False if a listener cancelled the event.
pub fn dispatch_event(element: &Element, name: &str, detail: &Json, cancelable: bool) -> bool {
    let init = CustomEventInit::new();
    init.set_detail(detail.js());
    init.set_bubbles(true);
    init.set_composed(true);
    init.set_cancelable(cancelable);
    CustomEvent::new_with_event_init_dict(name, &init).and_then(|event| element.dispatch_event(&event)).unwrap_or(true)
}

/// For the tab's session: view state outlives a reload, and does not pile up on the embedder's origin.
pub fn storage() -> Result<Storage, JsValue> {
    window().session_storage()?.ok_or_else(|| "storage is unavailable".into())
}

thread_local! {
    static ON_PANIC: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// Has JavaScript draw the notice, since nothing in wasm can be trusted after a panic.
pub fn report_panics(bridge: &Bridge) {
    if ON_PANIC.replace(Some(bridge.on_panic())).is_none() {
        std::panic::set_hook(Box::new(|panic| {
            if let Some(on_panic) = ON_PANIC.take() {
                let _ = on_panic.call1(&JsValue::NULL, &panic.to_string().into());
            }
        }));
    }
}
