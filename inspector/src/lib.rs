//! What the wasm exports: its styles, and one handle for each `<mcp-inspector>`. The element itself is in `js/element.ts`.

#![cfg(target_arch = "wasm32")]
// A panic stops every element on the page.
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)]

mod browser;
mod runtime;
mod ui;

use browser::Bridge;
use js_sys::Function;
use mcp_host::model::profile::Profile;
use mcp_host::{Host, Input, Intent, Json};
use runtime::Runtime;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use yew::{AppHandle, Callback};

/// Runs when the engine loads, which is often well before an element needs it.
#[wasm_bindgen(start)]
fn read_profiles() {
    Profile::built_in();
}

/// For the one sheet that every element on the page adopts.
#[wasm_bindgen(js_name = shellStyles)]
pub fn shell_styles() -> String {
    ui::shell_styles()
}

#[wasm_bindgen]
pub struct Inspector {
    runtime: Rc<Runtime>,
    app: Option<AppHandle<ui::Root>>,
    /// Takes the app once the element has gone, until its next render.
    closing: Rc<Cell<Option<AppHandle<ui::Root>>>>,
}

#[wasm_bindgen]
impl Inspector {
    /// Draws the inspector in `container`, which is inside the element's shadow root.
    #[wasm_bindgen(constructor)]
    pub fn new(element: web_sys::Element, container: web_sys::Element, bridge: Bridge) -> Inspector {
        browser::report_panics(&bridge);
        let host = Rc::new(RefCell::new(Host::new(browser::environment(&bridge))));
        let runtime = Runtime::new(host.clone(), element, container.clone(), bridge.clone());
        let send = runtime.later(|runtime, intent| runtime.dispatch(Input::Intent(intent))).into();
        let closing = Rc::new(Cell::new(None::<AppHandle<ui::Root>>));
        let (closed, on_render) = (closing.clone(), runtime.later(|runtime, ()| runtime.rendered()));
        let rendered = Callback::from(move |()| match closed.take() {
            None => on_render(()),
            Some(app) => {
                app.destroy();
                bridge.destroyed();
            }
        });
        let props = ui::Props { host, send, rendered, draft: Rc::default() };
        let app = yew::Renderer::<ui::Root>::with_root_and_props(container, props).render();
        runtime.redraws.go_to(app.callback(|()| ui::Change::Host));
        Inspector { runtime, app: Some(app), closing }
    }

    pub fn configure(&self, changes: JsValue) {
        self.runtime.dispatch(Input::Configure(changes.into()));
    }

    /// The element's methods, and what only the element can observe.
    pub fn act(&self, action: &str, argument: JsValue) {
        let argument = Json::from(argument);
        self.runtime.dispatch(match action {
            "run" => Input::Intent(Intent::Run(argument)),
            "probe" => Input::Intent(Intent::Probe(argument)),
            "send" => Input::Intent(Intent::Send(argument.string())),
            "reload" => Input::Intent(Intent::Reload),
            "reset" => Input::Intent(Intent::Reset),
            "teardown" => Input::Intent(Intent::Teardown),
            "prefersDark" => Input::PrefersDark(argument.is_true()),
            "serverNotified" => Input::ServerNotified(argument.string()),
            "moved" => Input::FramesLost,
            _ => Input::Tick,
        });
    }

    pub fn report(&self) -> JsValue {
        self.runtime.host().report().js().clone()
    }

    pub fn heartbeat(&self) -> u32 {
        self.runtime.heartbeat()
    }

    pub fn settings(&self) -> JsValue {
        self.runtime.host().effective_settings().js().clone()
    }

    #[wasm_bindgen(js_name = whenSettled)]
    pub fn when_settled(&self, resolve: Function) {
        self.runtime.wait_until(Host::is_settled, resolve);
    }

    #[wasm_bindgen(js_name = whenTornDown)]
    pub fn when_torn_down(&self, resolve: Function) {
        self.runtime.wait_until(Host::is_torn_down, resolve);
    }
}

impl Drop for Inspector {
    fn drop(&mut self) {
        if let Some(app) = self.app.take() {
            // Yew ignores a destroy that comes before its first render, so the app is destroyed from a render.
            app.send_message(ui::Change::Host);
            self.closing.set(Some(app));
        }
    }
}
