//! The requests and notifications that a view can send, decoded. Content, arguments and state stay as they came.

use super::content::content_problem;
use super::profile::{Capability, Feature};
use super::prompt::ToolCall;
use crate::json::Json;
use crate::{DisplayMode, limits, object};

pub(crate) enum Request {
    Ping,
    /// What is wrong with a handshake has a finding of its own.
    Initialize(Result<Initialize, &'static str>),
    DisplayMode(DisplayMode),
    OpenLink(String),
    Download(Json),
    Message(Content),
    ModelContext {
        content: Option<Content>,
        structured: Json,
    },
    ViewState(Json),
    CallTool(ToolCall),
    ListTools,
    ReadResource {
        uri: String,
        params: Json,
    },
    /// A list that hosts with this feature forward.
    List(Feature, Json),
    Sample {
        params: Json,
        max_tokens: u32,
        has_tools: bool,
    },
    WidgetState(Json),
    Modal {
        template: Option<String>,
        params: Json,
    },
    OpenInAppUrl(String),
    UploadFile(Json),
    SelectFiles,
    FileUrl(Json),
    Checkout(Json),
}

pub(crate) struct Initialize {
    pub app_name: String,
    pub version: Json,
    pub has_tools: bool,
    pub modes: Option<Vec<DisplayMode>>,
}

/// Valid content blocks.
pub(crate) struct Content {
    pub blocks: Json,
    /// The view sent one block, and no array.
    pub was_bare: bool,
}

/// Gives the request, or what is wrong with its params.
type Decoder = fn(&Json) -> Result<Request, String>;

pub(crate) struct Method {
    pub name: &'static str,
    pub capability: Option<Capability>,
    pub decode: Decoder,
}

const fn method(name: &'static str, capability: Option<Capability>, decode: Decoder) -> Method {
    Method { name, capability, decode }
}

const METHODS: &[Method] = &[
    method("ping", None, |_| Ok(Request::Ping)),
    method("ui/initialize", None, |params| Ok(Request::Initialize(initialize(params)))),
    method("ui/request-display-mode", None, |params| {
        let mode = DisplayMode::named(&params.get("mode").string());
        mode.map(Request::DisplayMode).ok_or_else(|| wrong(params, "mode", "inline, fullscreen or pip"))
    }),
    method("ui/open-link", Some(Capability::OpenLinks), |params| text(params, "url").map(Request::OpenLink)),
    method("ui/download-file", Some(Capability::DownloadFile), download),
    method("ui/message", Some(Capability::Message), |params| {
        if !params.get("role").is("user") {
            return Err(wrong(params, "role", "\"user\""));
        }
        content(params).map(Request::Message)
    }),
    method("ui/update-model-context", Some(Capability::UpdateModelContext), |params| {
        let content = params.has("content").then(|| content(params)).transpose()?;
        let structured = params.get("structuredContent");
        if !structured.is_missing() && !structured.is_object() {
            return Err(wrong(params, "structuredContent", "an object"));
        }
        Ok(Request::ModelContext { content, structured })
    }),
    method("ui/set-view-state", Some(Capability::ViewState), |params| state(params).map(Request::ViewState)),
    method("tools/call", Some(Capability::ServerTools), tool_call),
    method("tools/list", Some(Capability::ServerTools), |_| Ok(Request::ListTools)),
    method("resources/read", Some(Capability::ServerResources), |params| {
        Ok(Request::ReadResource { uri: text(params, "uri")?, params: params.clone() })
    }),
    method("resources/list", Some(Capability::ServerResources), resource_list),
    method("resources/templates/list", Some(Capability::ServerResources), resource_list),
    method("prompts/list", None, |params| Ok(Request::List(Feature::PromptsList, params.clone()))),
    method("sampling/createMessage", Some(Capability::Sampling), |params| {
        let max_tokens = params.get("maxTokens").count().filter(|_| params.get("messages").is_array());
        let max_tokens = max_tokens.ok_or("it needs an array of messages and a number of maxTokens")?;
        Ok(Request::Sample { params: params.clone(), max_tokens, has_tools: params.has("tools") })
    }),
];

/// The parts of `window.openai` that MCP Apps has no equal for.
const OPENAI_METHODS: &[Method] = &[
    method("openai/setWidgetState", None, |params| state(params).map(Request::WidgetState)),
    method("openai/requestModal", None, |params| {
        Ok(Request::Modal { template: params.get("template").text(), params: params.get("params").or(object! {}) })
    }),
    method("openai/setOpenInAppUrl", None, |params| text(params, "href").map(Request::OpenInAppUrl)),
    method("openai/uploadFile", None, |params| Ok(Request::UploadFile(params.clone()))),
    method("openai/selectFiles", None, |_| Ok(Request::SelectFiles)),
    method("openai/getFileDownloadUrl", None, |params| Ok(Request::FileUrl(params.get("fileId")))),
    method("openai/requestCheckout", None, |params| Ok(Request::Checkout(params.get("session")))),
];

impl Method {
    pub fn named(name: &str, is_from_openai: bool) -> Option<&'static Method> {
        METHODS.iter().chain(if is_from_openai { OPENAI_METHODS } else { &[] }).find(|method| method.name == name)
    }

    pub fn precedes_handshake(&self) -> bool {
        matches!(self.name, "ping" | "ui/initialize")
    }

    pub fn is_for_server(&self) -> bool {
        !self.name.starts_with("ui/") && !self.name.starts_with("openai/") && self.name != "ping"
    }
}

pub(crate) const INITIALIZED: &str = "ui/notifications/initialized";
pub(crate) const SIZE_CHANGED: &str = "ui/notifications/size-changed";
pub(crate) const REQUEST_TEARDOWN: &str = "ui/notifications/request-teardown";

pub(crate) enum Notification {
    Initialized,
    /// The width is only ever the frame's own, so only the height is read.
    SizeChanged(Result<Option<u32>, String>),
    Log,
    RequestTeardown,
    ToolsChanged,
    Cancelled {
        request_id: Json,
    },
    Progress,
}

impl Notification {
    pub fn decode(method: &str, params: &Json) -> Option<Notification> {
        Some(match method {
            SIZE_CHANGED => Notification::SizeChanged(match params.get("height").count() {
                None if params.has("height") => Err(wrong(params, "height", "a number of pixels")),
                height => Ok(height),
            }),
            "notifications/message" => Notification::Log,
            INITIALIZED => Notification::Initialized,
            REQUEST_TEARDOWN => Notification::RequestTeardown,
            "notifications/tools/list_changed" => Notification::ToolsChanged,
            "notifications/cancelled" => Notification::Cancelled { request_id: params.get("requestId") },
            "notifications/progress" => Notification::Progress,
            _ => return None,
        })
    }
}

/// What the sender of a method that was not accepted most likely meant, as a sentence to add.
pub(crate) fn hint_for(method: &str, had_id: bool) -> String {
    let gist = |method: &str| method.rsplit('/').next().unwrap_or(method).replace(['-', '_'], "").to_ascii_lowercase();
    let mut known = METHODS.iter().map(|method| method.name).chain([INITIALIZED, SIZE_CHANGED, REQUEST_TEARDOWN]);
    if known.clone().any(|known| known == method) {
        return if had_id {
            " It is a notification, so leave out the id."
        } else {
            " It is a request, so it needs an id."
        }
        .into();
    }
    let sent = gist(method).replace("sizechanged", "sizechange").replace("sizechange", "sizechanged");
    known
        .find(|known| sent != "list" && gist(known) == sent)
        .map(|known| format!(" Did you mean {known}?"))
        .unwrap_or_default()
}

fn wrong(params: &Json, key: &str, expected: &str) -> String {
    format!("params.{key} must be {expected}, but it is {}", params.get(key).brief())
}

fn text(params: &Json, key: &str) -> Result<String, String> {
    params.get(key).text().ok_or_else(|| wrong(params, key, "a string"))
}

fn content(params: &Json) -> Result<Content, String> {
    let given = params.get("content");
    let was_bare = given.is_object();
    let blocks = if was_bare { vec![given].into() } else { given };
    content_problem(&blocks).map_or(Ok(Content { blocks, was_bare }), Err)
}

fn state(params: &Json) -> Result<Json, String> {
    let state = params.get("state");
    if state.is_missing() || (state.is_present() && !state.is_object()) {
        return Err(wrong(params, "state", "an object or null"));
    }
    Ok(state)
}

fn resource_list(params: &Json) -> Result<Request, String> {
    Ok(Request::List(Feature::ResourcesList, params.clone()))
}

fn tool_call(params: &Json) -> Result<Request, String> {
    let (name, arguments) = (text(params, "name")?, params.get("arguments").or(object! {}));
    if !arguments.is_object() {
        return Err(wrong(params, "arguments", "an object"));
    }
    Ok(Request::CallTool(ToolCall { name, arguments, meta: Some(params.get("_meta")).filter(Json::is_object).into() }))
}

fn download(params: &Json) -> Result<Request, String> {
    let contents = params.get("contents");
    let is_file = |item: &Json| item.get("type").is("resource") || item.get("type").is("resource_link");
    if contents.is_empty() || contents.len() > limits::FILES_PER_DOWNLOAD || !contents.items().iter().all(is_file) {
        return Err(format!(
            "params.contents must hold 1 to {} resources or resource links",
            limits::FILES_PER_DOWNLOAD
        ));
    }
    content_problem(&contents).map_or(Ok(Request::Download(contents)), Err)
}

fn initialize(params: &Json) -> Result<Initialize, &'static str> {
    let (info, declared, version) =
        (params.get("appInfo"), params.get("appCapabilities"), params.get("protocolVersion"));
    let problems = [
        (!info.is_present() && params.has("clientInfo"), "params.appInfo is missing; rename clientInfo"),
        (!info.is_object(), "params.appInfo is missing"),
        (
            !info.get("name").is_string() || !info.get("version").is_string(),
            "params.appInfo needs a name and a version, both strings",
        ),
        (
            !declared.is_present() && params.has("capabilities"),
            "params.appCapabilities is missing; rename capabilities",
        ),
        (!declared.is_object(), "params.appCapabilities is missing; {} will do"),
        (!version.is_string(), "params.protocolVersion is missing"),
    ];
    if let Some((_, problem)) = problems.into_iter().find(|(applies, _)| *applies) {
        return Err(problem);
    }
    Ok(Initialize {
        app_name: info.get("name").head(100),
        version,
        has_tools: declared.get("tools").is_object(),
        modes: DisplayMode::declared(&declared.get("availableDisplayModes")),
    })
}
