//! What the element's JavaScript does for the wasm. `js/session.ts` and `js/frames.ts` are the other side.

use js_sys::{Function, Promise, Reflect};
use mcp_host::{Failure, Json, object};
use wasm_bindgen::prelude::*;
use web_sys::{Element, MessagePort};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Bridge;

    #[wasm_bindgen(method, getter, js_name = storageScope)]
    pub fn storage_scope(this: &Bridge) -> String;
    #[wasm_bindgen(method, getter, js_name = prefersDark)]
    pub fn prefers_dark(this: &Bridge) -> bool;
    #[wasm_bindgen(method, getter, js_name = onPanic)]
    pub fn on_panic(this: &Bridge) -> Function;
    /// Calls one of the embedder's callbacks. A throw rejects.
    #[wasm_bindgen(method)]
    pub fn invoke(this: &Bridge, callback: &str, argument: &JsValue, context: &JsValue) -> Promise;
    /// Gives the result's JSON text if it has all gone to the view.
    #[wasm_bindgen(method, js_name = sendInParts)]
    pub fn send_in_parts(this: &Bridge, port: &MessagePort, result: &JsValue, limit: usize) -> JsValue;
    #[wasm_bindgen(method)]
    pub fn validate(this: &Bridge, check: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub fn reflect(this: &Bridge, attribute: &str, value: &str);
    #[wasm_bindgen(method, js_name = viewDocument)]
    pub fn view_document(this: &Bridge, html: &JsValue, runtime: &JsValue) -> JsValue;
    /// Has a spare proxy load, out of sight.
    #[wasm_bindgen(method, js_name = warmFrame)]
    pub fn warm_frame(this: &Bridge, url: Option<&str>);
    /// Has the spare proxy, if there is one, load the origins that this message names.
    #[wasm_bindgen(method, js_name = prepareSpare)]
    pub fn prepare_spare(this: &Bridge, message: &JsValue);
    #[wasm_bindgen(method, js_name = dropSpares)]
    pub fn drop_spares(this: &Bridge);
    /// Yew has finished with the container.
    #[wasm_bindgen(method)]
    pub fn destroyed(this: &Bridge);
    /// Puts a proxy frame in the slot. The listener gets `(signal, data, port)`.
    #[wasm_bindgen(method, catch, js_name = openFrame)]
    pub fn open_frame(
        this: &Bridge,
        url: Option<&str>,
        allow: &str,
        slot: &Element,
        listener: &Function,
    ) -> Result<ProxyFrame, JsValue>;

    pub type ProxyFrame;

    #[wasm_bindgen(method)]
    pub fn post(this: &ProxyFrame, message: &JsValue);
    /// Moves the frame out of sight without unloading it, where the browser can.
    #[wasm_bindgen(method)]
    pub fn park(this: &ProxyFrame);
    #[wasm_bindgen(method)]
    pub fn remove(this: &ProxyFrame);
}

/// Reads whatever was thrown. An error's fields are often inherited, so they are not read as JSON's would be.
pub fn failure_of(thrown: JsValue) -> Failure {
    if !thrown.is_object() {
        return Failure::new(
            Failure::INTERNAL,
            &thrown.as_string().unwrap_or_else(|| format!("it threw {}", Json::from(thrown).brief())),
        );
    }
    let field = |name: &str| Json::from(Reflect::get(&thrown, &name.into()).unwrap_or_default());
    let named = [field("message"), field("name")].into_iter().find(|text| text.is_string() && !text.is_empty());
    let mut message = named.map_or_else(|| Json::from(thrown.clone()).brief(), |text| text.head(10_000));
    let cause = Reflect::get(field("cause").js(), &"message".into()).ok().and_then(|cause| cause.as_string());
    if let Some(cause) = cause.filter(|cause| !message.contains(cause)) {
        message = format!("{}: {cause}", message.trim_end_matches('.'));
    }
    Failure::read(
        &object! { "code" => field("status").or(field("code")), "message" => message, "data" => field("data") },
    )
}
