//! What the SDK accepts as a host context, for the keys that an embedder, a profile or a simulation gives.

use super::profile::Profile;
use crate::json::{Builder, Json, Kind};
use crate::{DisplayMode, Setting};

pub const KEYS: &[&str] = &[
    "theme",
    "displayMode",
    "platform",
    "availableDisplayModes",
    "locale",
    "timeZone",
    "userAgent",
    "containerDimensions",
    "deviceCapabilities",
    "safeAreaInsets",
    "toolInfo",
    "styles",
];

pub(crate) const SIDES: [&str; 4] = ["top", "right", "bottom", "left"];

/// A given context, sorted. Null counts as not given.
pub(crate) struct Sorted {
    pub usable: Json,
    /// Each other key, with what is wrong with it.
    pub problems: Vec<(String, &'static str)>,
}

pub(crate) fn sort(given: &Json) -> Sorted {
    let (mut usable, mut problems) = (Builder::default(), Vec::new());
    for (key, value) in given.entries().into_iter().filter(|(_, value)| value.is_present()) {
        match problem(&key, &value) {
            Some(problem) => problems.push((key, problem)),
            None => usable = usable.put(&key, value),
        }
    }
    Sorted { usable: usable.done(), problems }
}

fn problem(key: &str, value: &Json) -> Option<&'static str> {
    let one_of = |words: &[&str], value: &Json| words.iter().any(|word| value.is(word));
    let all = |object: &Json, kind: Kind| {
        object.is_object() && object.entries().iter().all(|(_, value)| value.kind() == kind)
    };
    let (is_good, problem) = match key {
        "theme" => (one_of(&["light", "dark"], value), "it must be light or dark"),
        "displayMode" => (one_of(DisplayMode::NAMES, value), "it must be inline, fullscreen or pip"),
        "platform" => (one_of(Setting::Platform.fixed_values(), value), "it must be web, desktop or mobile"),
        "availableDisplayModes" => (
            value.is_array() && value.items().iter().all(|mode| one_of(DisplayMode::NAMES, mode)),
            "it must be an array of modes",
        ),
        "locale" | "timeZone" | "userAgent" => (value.is_string(), "it must be a string"),
        "containerDimensions" => (all(value, Kind::Number), "it must be an object of numbers"),
        "deviceCapabilities" => (all(value, Kind::Boolean), "it must be an object of booleans"),
        "safeAreaInsets" => {
            (SIDES.iter().all(|side| value.get(side).number().is_some()), "it needs numbers for all four sides")
        }
        "toolInfo" => (
            value.path("tool.name").is_string() && value.path("tool.inputSchema.type").is("object"),
            "it needs a tool with a name and an object inputSchema",
        ),
        "viewState" => (false, "the host keeps view state itself"),
        "styles" => {
            let is_variable = |(name, value): &(String, Json)| Profile::is_style_variable(name) && value.is_string();
            (
                all(value, Kind::Object)
                    && value.get("variables").entries().iter().all(is_variable)
                    && value.get("css").entries().iter().all(|(_, css)| css.is_string()),
                "its variables must have standard names and string values",
            )
        }
        _ => (true, ""),
    };
    (!is_good).then_some(problem)
}

/// The keys of `now` whose values are not those of `before`.
pub(crate) fn changed_keys(before: &Json, now: &Json) -> Json {
    let changed = now.entries().into_iter().filter(|(key, value)| before.get(key) != *value);
    Json::from_entries(changed.collect())
}
