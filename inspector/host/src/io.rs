//! What goes into the host and what comes out: the whole interface to whatever drives it.

use crate::json::Json;
use crate::model::settings::Setting;

/// Milliseconds on the driver's monotonic clock.
pub type Millis = u64;

/// Names a turn, a call, a view, a prompt or a job. Ids grow, and none is used twice.
pub type Id = u32;

/// An entry's place in the trace, from 1. It stays the same when older entries are dropped.
pub type Sequence = u32;

/// Facts about the page that the element is on.
#[derive(Clone)]
pub struct Environment {
    /// Such as `https://docs.example.com`; `null` for a file.
    pub page_origin: String,
    pub secure_context: bool,
    /// Tells this element from others on the origin, and stays the same when the page reloads.
    pub storage_scope: String,
    /// Differs for every element and page load.
    pub nonce: String,
    pub prefers_dark: bool,
    pub locale: String,
    /// Asked for once, and late: the first use of `Intl` takes a browser many milliseconds.
    pub time_zone: fn() -> String,
    pub user_agent: String,
    pub is_time_zone: fn(&str) -> bool,
    /// Makes a URL absolute and canonical, as the browser would load it from this page.
    pub resolve_url: fn(&str) -> Option<String>,
    /// How many times as long as usual work takes just now. Measuring takes a moment, so only a long wait asks.
    pub slowness: fn() -> u32,
    /// False where there is no browser: calls and the model's turns then run with no views.
    pub has_frames: bool,
}

impl Environment {
    /// For a host with no page round it.
    pub fn headless() -> Environment {
        Environment {
            page_origin: "null".into(),
            secure_context: false,
            storage_scope: String::new(),
            nonce: String::new(),
            prefers_dark: false,
            locale: "en-US".into(),
            time_zone: || "UTC".into(),
            user_agent: String::new(),
            is_time_zone: |_| true,
            resolve_url: |_| None,
            slowness: || 1,
            has_frames: false,
        }
    }
}

pub enum Input {
    /// Attributes and properties that changed together, by attribute name. A callback's value says whether it is set.
    Configure(Json),
    PrefersDark(bool),
    /// A notification from the server behind `client`.
    ServerNotified(String),
    /// The element moved in the page, which unloads its frames.
    FramesLost,
    Frame(Id, FrameEvent),
    /// The one answer to an [`Output::Start`].
    Finished(Id, Result<Json, Failure>),
    /// Just before a job's answer: its JSON text, which the view that `Host::reader_of` names holds already.
    SentAhead(Id, Json),
    Progress(Id, Json),
    Intent(Intent),
    /// The time given by `Host::next_wake` has come.
    Tick,
}

/// What happens to a view's frame. Everything that comes from inside it is untrusted.
pub enum FrameEvent {
    /// The proxy frame fired `load`.
    Loaded,
    /// The page would not let the frame be made.
    Refused(String),
    /// A message from the proxy's window: its own, or one that it relays.
    FromProxy(Json),
    /// An item of a batch from the view runtime.
    FromView(Json),
    /// The view posted to the page, past its parent.
    PostedToTop,
    Resized {
        width: u32,
        height: u32,
    },
    OnScreen(bool),
}

/// What a person, or the element's methods, ask for.
#[derive(Clone)]
pub enum Intent {
    /// An empty value returns the setting to its default.
    Set(Setting, String),
    /// Adds a host to those that are shown side by side, or takes it away.
    ToggleCompared(String),
    /// Calls the live tool. What `{tool, arguments, userMessage}` leaves out comes from the controls.
    Run(Json),
    /// Loads the view of `{tool}` without calling the tool.
    Probe(Json),
    /// Calls a tool with `{}`. A `global` entrypoint starts a conversation; a `thread` one joins this one.
    OpenEntrypoint {
        tool: String,
        kind: crate::model::tool::Entrypoint,
    },
    /// Shows the editors' input and result without calling the tool.
    ShowEdits,
    EditInput(String),
    /// Sets one argument, or removes it if the value is missing.
    EditArgument(String, Json),
    /// Sets one argument from JSON text, which may be half typed.
    TypeArgument(String, String),
    EditResult(String),
    /// Brings back what the person had typed before something else replaced it.
    RestoreInput,
    RestoreResult,
    /// Downloads a call as a simulation file.
    SaveSimulation(Id),
    ExportTrace,
    ClearTrace,
    Cancel(Id),
    Send(String),
    StopModel,
    /// Answers a prompt.
    Decide {
        prompt: Id,
        allow: bool,
    },
    /// Adds `{fileName, mimeType, dataUrl}` to the files that `window.openai` offers.
    AddFile(Json),
    SetMode(Id, crate::DisplayMode),
    CloseView(Id),
    /// Opens the link that a view gave to `setOpenInAppUrl`.
    OpenInApp(Id),
    CallViewTool {
        view: Id,
        name: String,
        /// As JSON text.
        arguments: String,
    },
    Reload,
    Reset,
    Teardown,
}

pub enum Output {
    /// Make a proxy frame. Without a URL, the proxy goes in `srcdoc`.
    Mount {
        view: Id,
        url: Option<String>,
        allow: String,
    },
    /// Send the proxy these `sandbox-resource-ready` params, with the view runtime, set up so, in front of the HTML.
    Load {
        view: Id,
        params: Json,
        runtime: Json,
    },
    /// Send this JSON-RPC message to the proxy itself.
    TellProxy {
        view: Id,
        message: Json,
    },
    /// Send this on the view runtime's port.
    Post {
        view: Id,
        item: Json,
    },
    /// The view is being torn down: it must stay alive, and need not be seen.
    Retire(Id),
    Unmount(Id),
    /// Remove every spare frame on the page, and load none until the next mount.
    DropSpares,
    /// Start a job, and answer with [`Input::Finished`].
    Start {
        job: Id,
        service: Service,
        params: Json,
    },
    Abort(Id),
    Event {
        name: &'static str,
        detail: Json,
    },
    /// A control changed a setting, so its attribute follows.
    Reflect {
        attribute: &'static str,
        value: String,
    },
}

/// Work that only the driver can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    CallTool(Source),
    /// `{method, params}` for `onrequest`.
    Request,
    Chat,
    /// `{schema, value, key?}`, the first two as JSON text, to a list of problems with the value, or that key of it.
    Validate,
    /// Dispatches the cancelable event `{name, detail}`; true unless it was cancelled.
    Announce,
    /// `{url}`.
    OpenLink,
    /// `{name, mimeType, text | blob | url}`.
    SaveFile,
    /// `{key}` to the stored text, if any.
    ReadStorage,
    /// `{key, text?}`; no text removes the key.
    WriteStorage,
}

words! {
    /// Who asked for a tool call.
    pub enum Source { User = "user", App = "app", Model = "model" }
}

/// A JSON-RPC error.
#[derive(Clone)]
pub struct Failure {
    pub code: i32,
    pub message: String,
    pub data: Json,
}

impl Failure {
    pub const DENIED: i32 = -32000;
    pub const RESOURCE_NOT_FOUND: i32 = -32002;
    pub const INVALID_REQUEST: i32 = -32600;
    pub const UNKNOWN_METHOD: i32 = -32601;
    pub const INVALID_PARAMS: i32 = -32602;
    pub const INTERNAL: i32 = -32603;

    pub fn new(code: i32, message: &str) -> Failure {
        Failure { code, message: message.into(), data: Json::default() }
    }

    /// Reads `{code, message, data}`. A code that is not JSON-RPC's, such as an HTTP status, moves into the message.
    pub fn read(error: &Json) -> Failure {
        let mut message = error.get("message").text().unwrap_or_else(|| error.brief());
        let code = error.get("code").number().map(|code| code as i32);
        if let Some(status) = code.filter(|code| *code >= 100).map(|code| code.to_string())
            && !message.contains(&status)
        {
            message = format!("{message} ({status})");
        }
        let data = error.get("data").snapshot().unwrap_or_default();
        Failure { code: code.filter(|code| *code < 0).unwrap_or(Failure::INTERNAL), message, data }
    }

    pub(crate) fn to_json(&self) -> Json {
        crate::object! { "code" => self.code, "message" => &self.message, "data" => &self.data }
    }
}
