//! Host profiles: what a real host sends and allows. The data is in `profiles/`; docs/hosts.md gives the format.

use crate::json::{Builder, Json};
use crate::{DisplayMode, object};
use std::cell::OnceCell;
use std::rc::Rc;

const SPEC: &str = include_str!("../profiles/spec.json");

/// To add a host, add its file here. Each inherits what it leaves out from `spec`.
const BUILT_IN: &[&str] = &[
    include_str!("../profiles/claude.json"),
    include_str!("../profiles/chatgpt.json"),
    SPEC,
    include_str!("../profiles/vscode.json"),
    include_str!("../profiles/cursor.json"),
    include_str!("../profiles/goose.json"),
    include_str!("../profiles/text.json"),
];

pub const DEFAULT: &str = "claude";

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
    pub data: Json,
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
        let id = data.get("id").string();
        if id.is_empty() || id.contains(char::is_whitespace) {
            return Err("each profile needs an id without spaces".into());
        }
        let extends = data.get("extends").text().unwrap_or_else(|| "spec".into());
        let find = |id: &str| known.iter().find(|profile| profile.id == id);
        let (Some(base), Some(spec)) = (find(&extends), find("spec")) else {
            return Err(format!("\"{id}\" extends \"{extends}\", which is not a profile"));
        };
        for (key, value) in data.entries() {
            let model = known.iter().map(|profile| profile.data.get(&key)).find(Json::is_present);
            let nullable = matches!(key.as_str(), "styleVariables" | "safeAreaInsets") && !value.is_present();
            match model {
                None if key == "extends" => {}
                None => return Err(format!("\"{id}\" has the unknown key \"{key}\"")),
                Some(model) if nullable || model.kind() == value.kind() => {}
                Some(model) => return Err(format!("{key} of \"{id}\" should look like {}", model.brief())),
            }
        }
        let names = spec.data.get("styleVariables");
        if let Some((name, _)) = data.get("styleVariables").entries().iter().find(|(name, _)| !names.has(name)) {
            return Err(format!("\"{id}\" has the style variable {name}, which the SDK would refuse"));
        }
        if let Some((name, _)) =
            data.get("capabilities").entries().iter().find(|(name, value)| !is_capability(name, value))
        {
            return Err(format!(
                "the capability {name} of \"{id}\" should look like {}",
                spec.capability(name).or(object! {}).brief()
            ));
        }
        let info = data.get("hostInfo");
        if info.is_present() && !(info.get("name").is_string() && info.get("version").is_string()) {
            return Err(format!("hostInfo of \"{id}\" needs a name and a version"));
        }
        let own = object! { "label" => &id, "source" => Json::from(Vec::new()) };
        Ok(Profile::new(base.data.merged(&own).merged(data)))
    }

    fn new(data: Json) -> Profile {
        let inline = data.get("inline");
        Profile {
            id: data.get("id").string(),
            label: data.get("label").string(),
            shell: data.get("shell").string(),
            renders_views: data.get("rendersViews").is_true(),
            display_modes: DisplayMode::list(&data.get("displayModes")).unwrap_or_default(),
            inline_width: inline.get("width").count().unwrap_or(768),
            max_height: inline.get("maxHeight").count(),
            reported_height: inline.get("height").count(),
            styles: Default::default(),
            data,
        }
    }

    pub fn capability(&self, name: &str) -> Json {
        self.data.get("capabilities").get(name)
    }

    pub fn has_feature(&self, name: &str) -> bool {
        self.data.get("features").includes(name)
    }

    pub(crate) fn sends(&self, name: &str) -> bool {
        self.data.get("sends").includes(name)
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

fn is_capability(name: &str, value: &Json) -> bool {
    let is_member = |(key, member): &(String, Json)| match key.as_str() {
        "listChanged" | "readOnly" => member.boolean().is_some(),
        "maxBytes" => member.count().is_some(),
        _ => member.is_object(),
    };
    value.is_object() && value.entries().iter().all(is_member) && (name != "viewState" || value.has("maxBytes"))
}

fn for_theme(value: &Json, dark: bool) -> Json {
    if value.is_array() { value.at(usize::from(dark)) } else { value.clone() }
}
