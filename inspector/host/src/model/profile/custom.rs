//! Checks one of the embedder's profiles. A word that means nothing would silently make it another host.

use super::{Capability, Feature, Profile, Sent};
use crate::json::Json;
use crate::model::host_context;
use crate::model::policy::csp::FIELDS;
use crate::model::policy::permissions::PERMISSIONS;
use crate::{DisplayMode, object};
use std::rc::Rc;

const DIRECTIVES: &[&str] =
    &["script-src", "style-src", "img-src", "media-src", "font-src", "worker-src", "connect-src", "frame-src"];

/// The profile with what it inherits, or what is wrong with it.
pub(super) fn complete(data: &Json, known: &[Rc<Profile>]) -> Result<Json, String> {
    if let Some((key, problem)) = host_context::sort(&data.get("context")).problems.pop() {
        return Err(format!("context.{key}: {problem}"));
    }
    let id = data.get("id").string();
    if id.is_empty() || id.contains(char::is_whitespace) {
        return Err("each profile needs an id without spaces".into());
    }
    let extends = data.get("extends").text().unwrap_or_else(|| "spec".into());
    let Some(base) = known.iter().find(|profile| profile.id == extends) else {
        return Err(format!("\"{id}\" extends \"{extends}\", which is not a profile"));
    };
    check_shapes(&id, data)?;
    check_words(&id, data)?;
    Ok(base.data.merged(&object! { "label" => &id, "source" => Json::from(Vec::new()) }).merged(data))
}

fn check_shapes(id: &str, data: &Json) -> Result<(), String> {
    let built_in = Profile::built_in();
    let example =
        |path: &dyn Fn(&Json) -> Json| built_in.iter().map(|profile| path(&profile.data)).find(Json::is_present);
    for (key, value) in data.entries() {
        let nullable = matches!(key.as_str(), "styleVariables" | "safeAreaInsets") && !value.is_present();
        match example(&|data| data.get(&key)) {
            None if key == "extends" => {}
            None => return Err(format!("\"{id}\" has the unknown key \"{key}\"")),
            Some(example) if nullable || example.kind() == value.kind() => {}
            Some(example) => return Err(format!("{key} of \"{id}\" should look like {}", example.brief())),
        }
    }
    if let Some(name) =
        data.get("styleVariables").keys().strings().iter().find(|name| !Profile::is_style_variable(name))
    {
        return Err(format!("\"{id}\" has the style variable {name}, which the SDK would refuse"));
    }
    if let Some((name, _)) = data.get("capabilities").entries().iter().find(|(name, value)| !is_capability(name, value))
    {
        let example = example(&|data| data.get("capabilities").get(name)).unwrap_or(object! {});
        return Err(format!("the capability {name} of \"{id}\" should look like {}", example.brief()));
    }
    let info = data.get("hostInfo");
    if info.is_present() && !(info.get("name").is_string() && info.get("version").is_string()) {
        return Err(format!("hostInfo of \"{id}\" needs a name and a version"));
    }
    Ok(())
}

fn is_capability(name: &str, value: &Json) -> bool {
    let is_member = |(key, member): &(String, Json)| match key.as_str() {
        "listChanged" | "readOnly" => member.boolean().is_some(),
        "maxBytes" => member.count().is_some(),
        _ => member.is_object(),
    };
    value.is_object() && value.entries().iter().all(is_member) && (name != "viewState" || value.has("maxBytes"))
}

/// Each place that holds words, as a string, an array's items or an object's keys, against those that it may hold.
fn check_words(id: &str, data: &Json) -> Result<(), String> {
    let permissions: Vec<_> = PERMISSIONS.iter().map(|(name, _)| *name).collect();
    let capabilities = [Capability::NAMES, &["sandbox", "experimental"]].concat();
    let kinds = ["text", "image", "audio", "resource", "resourceLink", "structuredContent"];
    let built_in = Profile::built_in();
    let rules: Vec<_> = built_in.iter().flat_map(|profile| profile.data.get("refuses").keys().strings()).collect();
    let rules: Vec<_> = rules.iter().map(String::as_str).collect();
    let places: [(&str, &[&str]); _] = [
        ("shell", &["claude", "chatgpt", "neutral"]),
        ("styleFormat", &["resolved", "light-dark"]),
        ("displayModes", DisplayMode::NAMES),
        ("safeAreaInsets", DisplayMode::NAMES),
        ("permissions", &permissions),
        ("sends", Sent::NAMES),
        ("features", Feature::NAMES),
        ("capabilities", &capabilities),
        ("capabilities.message", &kinds),
        ("capabilities.updateModelContext", &kinds),
        ("context", &["platform", "deviceCapabilities", "userAgent"]),
        ("inline", &["width", "maxHeight", "height"]),
        ("csp", &["honours", "eval", "blobWorkers", "localSchemes", "builtIn"]),
        ("csp.honours", &FIELDS),
        ("csp.builtIn", DIRECTIVES),
        ("model", &["structuredContent"]),
        ("looser", &["origins", "popups", "toolVisibility"]),
        ("refuses", &rules),
        ("notes", &["toolError", "appContext", "styleVariables"]),
    ];
    for (path, good) in places {
        let value = data.path(path);
        let words = if value.is_string() { vec![value] } else { value.keys().or(value).items() };
        if let Some(word) = words.iter().find(|word| !good.iter().any(|good| word.is(good))) {
            return Err(format!("{path} of \"{id}\" has {}, which is not one of {}", word.brief(), good.join(", ")));
        }
    }
    Ok(())
}
