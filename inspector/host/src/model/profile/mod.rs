//! Host profiles: what a real host sends and allows. The data is in `profiles/`; docs/hosts.md gives the format.

mod custom;

use crate::json::{Builder, Json};
use crate::{DisplayMode, object};
use std::cell::OnceCell;
use std::rc::Rc;

const SPEC: &str = include_str!("../../../profiles/spec.json");

/// To add a host, add its file here. Each inherits what it leaves out from `spec`.
const BUILT_IN: &[&str] = &[
    include_str!("../../../profiles/claude.json"),
    include_str!("../../../profiles/chatgpt.json"),
    SPEC,
    include_str!("../../../profiles/vscode.json"),
    include_str!("../../../profiles/cursor.json"),
    include_str!("../../../profiles/goose.json"),
    include_str!("../../../profiles/text.json"),
];

words! {
    /// The capabilities that a view's request can need, and that a switch can withdraw.
    pub enum Capability {
        ServerTools = "serverTools",
        ServerResources = "serverResources",
        OpenLinks = "openLinks",
        DownloadFile = "downloadFile",
        Message = "message",
        UpdateModelContext = "updateModelContext",
        Logging = "logging",
        Sampling = "sampling",
        ViewState = "viewState",
    }
}

words! {
    /// What a host does that no capability advertises.
    pub enum Feature {
        OpenAi = "openai",
        ViewTools = "viewTools",
        Entrypoints = "entrypoints",
        RequestTeardown = "requestTeardown",
        ResourcesList = "resourcesList",
        PromptsList = "promptsList",
        HashedDomain = "hashedDomain",
    }
}

words! {
    /// What not every host sends.
    pub enum Sent {
        ToolInfo = "toolInfo",
        PartialInput = "partialInput",
        Cancellation = "cancellation",
        ContextChanges = "contextChanges",
        Teardown = "teardown",
    }
}

pub struct Profile {
    pub id: String,
    pub label: String,
    /// `claude`, `chatgpt` or `neutral`.
    pub shell: String,
    pub renders_views: bool,
    pub display_modes: Vec<DisplayMode>,
    /// The width of an inline view when there is room.
    pub inline_width: u32,
    pub max_height: Option<u32>,
    /// Set for a host that reports an inline view's present height; it is also the height to start at.
    pub reported_height: Option<u32>,
    features: Vec<Feature>,
    sent: Vec<Sent>,
    data: Json,
    styles: [OnceCell<Json>; 2],
}

impl Profile {
    /// Read once, however many hosts there are.
    pub fn built_in() -> Vec<Rc<Profile>> {
        thread_local!(static PROFILES: Vec<Rc<Profile>> = Profile::read_built_in());
        PROFILES.with(Vec::clone)
    }

    fn read_built_in() -> Vec<Rc<Profile>> {
        let parse = |text: &str| Json::from(text).parse().unwrap_or_default();
        let spec = parse(SPEC);
        BUILT_IN.iter().map(|text| Rc::new(Profile::new(spec.merged(&parse(text))))).collect()
    }

    /// Reads one of the embedder's profiles, or says what is wrong with it.
    pub(crate) fn custom(data: &Json, known: &[Rc<Profile>]) -> Result<Profile, String> {
        custom::complete(data, known).map(Profile::new)
    }

    pub(crate) fn is_style_variable(name: &str) -> bool {
        Profile::built_in().iter().any(|profile| profile.data.get("styleVariables").has(name))
    }

    fn new(data: Json) -> Profile {
        let inline = data.get("inline");
        Profile {
            id: data.get("id").string(),
            label: data.get("label").string(),
            shell: data.get("shell").string(),
            renders_views: data.get("rendersViews").is_true(),
            display_modes: DisplayMode::listed(&data.get("displayModes")),
            inline_width: inline.get("width").count().unwrap_or(768),
            max_height: inline.get("maxHeight").count(),
            reported_height: inline.get("height").count(),
            features: Feature::listed(&data.get("features")),
            sent: Sent::listed(&data.get("sends")),
            styles: Default::default(),
            data,
        }
    }

    /// Every key, as docs/hosts.md gives them.
    pub fn data(&self) -> &Json {
        &self.data
    }

    /// As it is advertised. Missing if the host lacks it.
    pub fn capability(&self, capability: Capability) -> Json {
        self.data.get("capabilities").get(capability.name())
    }

    /// Whether a capability takes a kind of content. One that lists none takes all.
    pub(crate) fn takes(&self, capability: Capability, kind: &str) -> bool {
        let listed = self.capability(capability);
        listed.is_empty() || listed.has(kind)
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    pub(crate) fn sends(&self, sent: Sent) -> bool {
        self.sent.contains(&sent)
    }

    /// What is known of the real host on a topic.
    pub fn note(&self, topic: &str) -> Option<String> {
        self.data.get("notes").get(topic).text()
    }

    pub(crate) fn shows_model_structured_content(&self) -> bool {
        self.data.path("model.structuredContent").is_true()
    }

    /// By mode. Not an object if the host sends none.
    pub fn safe_area_insets(&self) -> Json {
        self.data.get("safeAreaInsets")
    }

    pub(crate) fn built_in_sources(&self, directive: &str) -> String {
        self.data.path("csp.builtIn").get(directive).string()
    }

    pub(crate) fn honours(&self, csp_field: &str) -> bool {
        self.data.path("csp.honours").includes(csp_field)
    }

    pub(crate) fn grants(&self, permission: &str) -> bool {
        self.data.get("permissions").includes(permission)
    }

    /// A switch under `csp`. None where nobody has recorded it; it is then off, as in the specification.
    pub(crate) fn csp_allows(&self, switch: &str) -> Option<bool> {
        self.data.get("csp").get(switch).boolean()
    }

    /// The sentence to add to a finding when the real host would have let this pass.
    pub(crate) fn caveat(&self, is_looser: bool) -> String {
        if is_looser {
            format!(" The real {} is looser and allows it; other hosts do not.", self.label)
        } else {
            String::new()
        }
    }

    pub(crate) fn is_looser_about(&self, what: &str) -> bool {
        self.data.get("looser").get(what).is_true()
    }

    /// What the real host lets every view load.
    pub(crate) fn undeclared_origins(&self) -> Vec<String> {
        self.data.path("looser.origins").strings()
    }

    /// One style variable in one theme.
    pub fn style(&self, name: &str, dark: bool) -> Option<String> {
        for_theme(&self.data.get("styleVariables").get(name), dark).text()
    }

    /// `hostContext.styles`. It is the same handle every time, so comparing contexts is cheap.
    pub(crate) fn styles(&self, dark: bool) -> Json {
        let [light_styles, dark_styles] = &self.styles;
        if dark { dark_styles } else { light_styles }.get_or_init(|| self.build_styles(dark)).clone()
    }

    fn build_styles(&self, dark: bool) -> Json {
        let variables = self.data.get("styleVariables");
        if !variables.is_object() {
            return Json::default();
        }
        let paired = self.data.get("styleFormat").is("light-dark");
        let mut built = Builder::default();
        for (name, value) in variables.entries() {
            // light-dark() takes colours only.
            let value = if paired && name.starts_with("--color") {
                let [light, dark] = [false, true].map(|dark| for_theme(&value, dark).string());
                format!("light-dark({light}, {dark})").into()
            } else {
                for_theme(&value, dark)
            };
            if value.is_string() {
                built = built.put(&name, value);
            }
        }
        object! { "variables" => built.done() }
    }
}

fn for_theme(value: &Json, dark: bool) -> Json {
    if value.is_array() { value.at(usize::from(dark)) } else { value.clone() }
}
