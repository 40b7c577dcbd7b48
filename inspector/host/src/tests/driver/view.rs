//! The driver's other half: what a proxy and a view send, and what each frame has received.

use super::Driver;
use crate::tests::fixtures::initialize_params;
use crate::{FrameEvent, Id, Input, Json};
use serde_json::{Value, json};

#[derive(Default)]
pub struct Frame {
    pub url: Option<String>,
    pub allow: String,
    pub is_mounted: bool,
    /// The view is in a busy loop, so its runtime measures nothing.
    pub is_frozen: bool,
    /// What the runtime measures, where that is not 100 px of painted content.
    pub layout: Option<Value>,
    /// The params of `sandbox-resource-ready`.
    pub resource: Value,
    /// The data on `window.openai`.
    pub globals: Json,
    pub received: Vec<Value>,
    /// A result that came in parts, and waits for its envelope.
    pub gathered: Option<Value>,
    /// The view has had an initialize result, and has sent `initialized` since.
    pub(super) has_initialized: bool,
    pub(super) last_id: u32,
}

impl Frame {
    pub(super) fn receive(&mut self, item: &Json) {
        if let Some(changes) = item.get("globals").parse() {
            self.globals = self.globals.merged(&changes);
            return;
        }
        let text = item.get("openai").or(item.get("reply")).or(item.clone());
        let mut message = text.parse().expect("the host should send JSON text");
        if item.has("reply") {
            message = message.with("result", self.gathered.take().expect("the parts should have come first").into());
        }
        // Every test holds the host to this.
        assert!(self.has_initialized || !message.has("method"), "sent before initialized: {}", message.value());
        if self.is_mounted {
            self.received.push(message.value().clone());
        }
    }

    /// The methods received, without `ui/notifications/`.
    pub fn methods(&self) -> Vec<&str> {
        let methods = self.received.iter().filter_map(|message| message["method"].as_str());
        methods.map(|method| method.trim_start_matches("ui/notifications/")).collect()
    }

    /// The messages whose method ends so.
    pub fn messages(&self, method: &str) -> Vec<&Value> {
        self.received.iter().filter(|message| message["method"].as_str().is_some_and(|m| m.ends_with(method))).collect()
    }

    pub fn params(&self, method: &str) -> Vec<Value> {
        self.messages(method).into_iter().map(|message| message["params"].clone()).collect()
    }

    pub fn replies(&self, id: &Value) -> Vec<&Value> {
        self.received.iter().filter(|message| message["id"] == *id && message.get("method").is_none()).collect()
    }

    /// The host context as an SDK app has it, with each change merged one level deep.
    pub fn context(&self) -> Value {
        let layers = self.received.iter().map(|message| match message["method"].as_str() {
            Some("ui/notifications/host-context-changed") => &message["params"],
            _ => &message["result"]["hostContext"],
        });
        layers.fold(Json::default(), |context, layer| context.merged(&layer.clone().into())).value().clone()
    }
}

impl Driver {
    pub fn newest(&self) -> Id {
        *self.frames.keys().next_back().expect("there should be a frame")
    }

    pub fn mounted(&self) -> Vec<Id> {
        self.frames.iter().filter(|(_, frame)| frame.is_mounted).map(|(view, _)| *view).collect()
    }

    pub fn frame_mut(&mut self, view: Id) -> &mut Frame {
        self.frames.get_mut(&view).expect("the host should address only views that have had a frame")
    }

    pub fn proxy_says(&mut self, view: Id, event: &str, params: Value) {
        let message =
            json!({"jsonrpc": "2.0", "method": format!("ui/notifications/sandbox-{event}"), "params": params});
        self.feed([Input::Frame(view, FrameEvent::FromProxy(message.into()))]);
    }

    /// Takes the frame as far as a running script.
    pub fn start(&mut self, view: Id) {
        self.proxy_says(view, "proxy-ready", json!({}));
        self.proxy_says(view, "view-started", json!({"origin": "https://view.sandbox.example.net"}));
    }

    /// Starts the view and shakes hands. Returns the initialize result.
    pub fn connect(&mut self, view: Id) -> Value {
        self.connect_as(view, json!({}))
    }

    pub fn connect_as(&mut self, view: Id, capabilities: Value) -> Value {
        self.start(view);
        let reply = self.ask(view, "ui/initialize", initialize_params(capabilities));
        self.notify(view, "ui/notifications/initialized", json!({}));
        reply["result"].clone()
    }

    /// A handshake by a view that has started, and does not look at the reply.
    pub fn shake_hands(&mut self, view: Id, params: Value) {
        self.request(view, "ui/initialize", params);
        self.notify(view, "ui/notifications/initialized", json!({}));
    }

    /// The newest view's last reply.
    pub fn last_reply(&self) -> Value {
        let received = &self.frames[&self.newest()].received;
        received.iter().rfind(|message| message.get("method").is_none()).expect("a reply").clone()
    }

    /// Items from the view runtime, in one batch.
    pub fn port(&mut self, view: Id, items: impl IntoIterator<Item = Value>) {
        self.feed(items.into_iter().map(|item| Input::Frame(view, FrameEvent::FromView(item.into()))));
    }

    /// Messages that the view posts in one tick.
    pub fn post(&mut self, view: Id, messages: &[Value]) {
        let frame = self.frame_mut(view);
        if messages.iter().any(|message| message["method"] == "ui/notifications/initialized") {
            frame.has_initialized |= frame.received.iter().any(|reply| reply["result"]["hostContext"].is_object());
        }
        self.port(view, messages.iter().map(|message| message.to_string().into()));
    }

    pub fn notify(&mut self, view: Id, method: &str, params: Value) {
        self.post(view, &[json!({"jsonrpc": "2.0", "method": method, "params": params})]);
    }

    /// A request with the view's next id, not yet sent. Ids start at 0, as the SDK's do.
    pub fn draft(&mut self, view: Id, method: &str, params: Value) -> Value {
        let frame = self.frame_mut(view);
        frame.last_id += 1;
        json!({"jsonrpc": "2.0", "id": frame.last_id - 1, "method": method, "params": params})
    }

    /// Sends a request, and returns its id.
    pub fn request(&mut self, view: Id, method: &str, params: Value) -> Value {
        let request = self.draft(view, method, params);
        self.post(view, std::slice::from_ref(&request));
        request["id"].clone()
    }

    /// The one reply to a request, or null while there is none.
    #[track_caller]
    pub fn reply(&self, view: Id, id: &Value) -> Value {
        let replies = self.frames[&view].replies(id);
        assert!(replies.len() <= 1, "request {id} was answered more than once: {replies:?}");
        replies.first().map_or(Value::Null, |reply| (*reply).clone())
    }

    /// Sends a request, and returns the reply if it came at once.
    pub fn ask(&mut self, view: Id, method: &str, params: Value) -> Value {
        let id = self.request(view, method, params);
        self.reply(view, &id)
    }

    /// The same, from `window.openai`.
    pub fn ask_as_openai(&mut self, view: Id, method: &str, params: Value) -> Value {
        let request = self.draft(view, method, params);
        self.port(view, [json!({"openai": request.to_string()})]);
        self.reply(view, &request["id"])
    }

    /// The view answers the host's latest request of that method.
    pub fn answer(&mut self, view: Id, method: &str, result: Value) {
        let id = self.frames[&view].messages(method).last().expect("the host should have asked")["id"].clone();
        self.post(view, &[json!({"jsonrpc": "2.0", "id": id, "result": result})]);
    }

    /// The view calls a tool. Gives the request's id.
    pub fn call(&mut self, view: Id, name: &str, arguments: Value) -> Value {
        self.request(view, "tools/call", json!({"name": name, "arguments": arguments}))
    }

    /// A person presses something inside the view.
    pub fn press(&mut self, view: Id) {
        self.port(view, [json!({"report": "acted"})]);
    }

    pub fn report_height(&mut self, view: Id, height: u32) {
        self.notify(view, "ui/notifications/size-changed", json!({"height": height}));
    }
}
