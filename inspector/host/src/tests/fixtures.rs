//! The page, tools and results that the tests share.

use crate::{Environment, Failure};
use serde_json::{Value, json};

pub const PAGE: &str = "https://docs.example.com";
pub const SANDBOX: &str = "https://{id}.sandbox.example.net/sandbox-proxy.html";
pub const VIEW_URI: &str = "ui://test/view.html";
pub const MIME_TYPE: &str = "text/html;profile=mcp-app";

pub fn page(origin: &str) -> Environment {
    Environment {
        page_origin: origin.into(),
        secure_context: !origin.starts_with("http:") || origin.contains("localhost"),
        storage_scope: "/#0".into(),
        nonce: "nonce".into(),
        prefers_dark: false,
        locale: "en-US".into(),
        time_zone: || "UTC".into(),
        user_agent: "Browser/1.0".into(),
        is_time_zone: |name| ["UTC", "Europe/Paris"].contains(&name),
        // Enough of a browser's parser for URLs that are already canonical.
        resolve_url: |url| match url {
            _ if url.contains(' ') => None,
            _ if url.contains(':') => Some(url.into()),
            _ => Some(format!("{PAGE}/{}", url.trim_start_matches('/'))),
        },
        slowness: || 1,
        has_frames: true,
    }
}

/// A read-only tool with this `_meta.ui`.
pub fn tool(name: &str, ui: Value) -> Value {
    json!({"name": name, "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": true}, "_meta": {"ui": ui}})
}

pub fn text(text: &str) -> Value {
    json!([{"type": "text", "text": text}])
}

pub fn result(said: &str) -> Value {
    json!({"content": text(said)})
}

pub fn weather() -> Value {
    json!({"content": text("It is 7 °C."), "structuredContent": {"degrees": 7}, "_meta": {"station": 12}})
}

/// `show` has a view, and a simulation that renders at once. The other tools have neither.
pub fn app() -> Value {
    let simulation = json!({"name": "oslo", "toolInput": {"city": "Oslo"}, "toolResult": weather()});
    json!({
        "name": "Weather",
        "tools": [
            {"tool": tool("show", json!({"resourceUri": VIEW_URI})), "simulations": [simulation]},
            tool("shared", json!({})),
            tool("app_only", json!({"visibility": ["app"]})),
            tool("model_only", json!({"visibility": ["model"]})),
            {"name": "delete", "inputSchema": {"type": "object"}, "annotations": {"destructiveHint": true}},
        ],
        "resources": [{"uri": VIEW_URI, "mimeType": MIME_TYPE, "text": "<p>Weather</p>"}],
    })
}

/// `app()` with one value set, at keys and indexes separated by slashes.
pub fn app_with(path: &str, value: Value) -> Value {
    let mut app = app();
    *path.split('/').fold(&mut app, |owner, key| match key.parse::<usize>() {
        Ok(index) => &mut owner[index],
        Err(_) => &mut owner[key],
    }) = value;
    app
}

pub fn app_with_ui(ui: Value) -> Value {
    app_with("resources/0/_meta/ui", ui)
}

pub fn app_without_simulation() -> Value {
    app_with("tools/0/simulations", json!([]))
}

pub fn initialize_params(capabilities: Value) -> Value {
    let info = json!({"name": "Test view", "version": "1.0.0"});
    json!({"appInfo": info, "appCapabilities": capabilities, "protocolVersion": "2026-01-26"})
}

/// One key of each item of a list.
pub fn column(list: &Value, key: &str) -> Value {
    list.as_array().expect("a list").iter().map(|item| item[key].clone()).collect()
}

/// `base` with these keys replaced.
pub fn merged(mut base: Value, fields: Value) -> Value {
    base.as_object_mut().expect("an object").extend(fields.as_object().expect("an object").clone());
    base
}

/// `app()` with these keys of the object at `path` replaced. Null takes a key out.
pub fn app_with_fields(path: &str, fields: Value) -> Value {
    let mut owner = merged(app().pointer(&format!("/{path}")).expect("a path in the app").clone(), fields);
    owner.as_object_mut().expect("an object").retain(|_, value| !value.is_null());
    app_with(path, owner)
}

/// Places in `app()`, for `app_with`.
pub const TOOL: &str = "tools/0/tool";
pub const RESULT: &str = "tools/0/simulations/0/toolResult";
pub const RESOURCE: &str = "resources/0";
pub const UI: &str = "resources/0/_meta/ui";

pub fn failure(message: &str) -> Result<Value, Failure> {
    Err(Failure::new(-32603, message))
}

/// The params of `ui/message`.
pub fn message(content: Value) -> Value {
    json!({"role": "user", "content": content})
}
