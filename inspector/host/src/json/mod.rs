//! JSON values as cheap, immutable handles.
//!
//! The host reads envelopes and forwards payloads. In wasm a value therefore stays in the JavaScript engine, which
//! keeps it exact and never copies it; natively it is a `serde_json::Value`. This file holds what both share.

#[cfg(target_arch = "wasm32")]
#[path = "engine.rs"]
mod backend;
#[cfg(not(target_arch = "wasm32"))]
#[path = "native.rs"]
mod backend;

mod exact;

pub use backend::{Builder, Json};
pub use exact::may_be_rounded;

/// Builds an object. A missing value leaves its key out, because the SDK refuses `null` for an optional field.
#[macro_export]
macro_rules! object {
    ($($key:expr => $value:expr),* $(,)?) => {
        $crate::json::Builder::default()$(.put($key, $crate::json::Json::from($value)))*.done()
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Missing,
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

/// Where a JSON text goes wrong. Lines and columns start at 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub message: String,
    pub line: usize,
    pub column: usize,
}

impl Json {
    /// Parses text that a person wrote or saved.
    pub fn parse_written(text: &str) -> Result<Json, SyntaxError> {
        let text = text.trim_start_matches('\u{feff}');
        // Engines word their errors differently and not all give a position, so serde_json finds the fault.
        Json::from(text).parse().ok_or_else(|| match serde_json::from_str::<serde::de::IgnoredAny>(text) {
            Err(error) => SyntaxError { message: error.to_string(), line: error.line(), column: error.column() },
            Ok(_) => SyntaxError { message: "the JSON is nested too deeply".into(), line: 1, column: 1 },
        })
    }

    pub fn from_entries(entries: Vec<(String, Json)>) -> Json {
        entries.into_iter().fold(Builder::default(), |object, (key, value)| object.put(&key, value)).done()
    }

    pub fn is_missing(&self) -> bool {
        self.kind() == Kind::Missing
    }

    /// Neither missing nor null.
    pub fn is_present(&self) -> bool {
        !matches!(self.kind(), Kind::Missing | Kind::Null)
    }

    pub fn is_object(&self) -> bool {
        self.kind() == Kind::Object
    }

    pub fn is_array(&self) -> bool {
        self.kind() == Kind::Array
    }

    pub fn is_string(&self) -> bool {
        self.kind() == Kind::String
    }

    pub fn is_true(&self) -> bool {
        self.boolean() == Some(true)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn mentions(&self, needle: &str) -> bool {
        Json::searcher(needle)(self)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_present()
    }

    /// Whether this is an array that holds that string.
    pub fn includes(&self, text: &str) -> bool {
        self.items().iter().any(|item| item.is(text))
    }

    /// Follows keys separated by dots.
    pub fn path(&self, path: &str) -> Json {
        path.split('.').fold(self.clone(), |value, key| value.get(key))
    }

    /// The string, or an empty one.
    pub fn string(&self) -> String {
        self.text().unwrap_or_default()
    }

    /// A number of pixels or of things, rounded up.
    pub fn count(&self) -> Option<u32> {
        self.number().filter(|number| *number >= 0.0).map(|number| number.ceil() as u32)
    }

    pub fn items(&self) -> Vec<Json> {
        let length = if self.is_array() { self.len() } else { 0 };
        (0..length).map(|index| self.at(index)).collect()
    }

    pub fn strings(&self) -> Vec<String> {
        self.items().iter().filter_map(Json::text).collect()
    }

    pub fn or(self, fallback: Json) -> Json {
        if self.is_present() { self } else { fallback }
    }

    /// A shallow copy with one key set, or removed if the value is missing.
    pub fn with(&self, key: &str, value: Json) -> Json {
        Builder::default().extend(self).put(key, value).done()
    }

    pub fn without(&self, key: &str) -> Json {
        self.with(key, Json::default())
    }

    /// A shallow copy in which the other object's keys win.
    pub fn merged(&self, other: &Json) -> Json {
        Builder::default().extend(self).extend(other).done()
    }

    /// A copy that its owner can no longer change. None if JSON cannot carry the value.
    pub fn snapshot(&self) -> Option<Json> {
        self.serialize()?.parse()
    }

    /// A short rendering for a sentence.
    pub fn brief(&self) -> String {
        match self.serialize() {
            Some(text) if text.len() > 80 => text.head(80) + "…",
            Some(text) => text.string(),
            None if self.is_missing() => "nothing".into(),
            None => "a value that JSON cannot carry".into(),
        }
    }
}

impl From<&Json> for Json {
    fn from(value: &Json) -> Self {
        value.clone()
    }
}

impl From<String> for Json {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<&String> for Json {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<u32> for Json {
    fn from(number: u32) -> Self {
        f64::from(number).into()
    }
}

impl From<i32> for Json {
    fn from(number: i32) -> Self {
        f64::from(number).into()
    }
}

impl<T: Into<Json>> From<Option<T>> for Json {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

impl<T: Into<Json>> FromIterator<T> for Json {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        items.into_iter().map(Into::into).collect::<Vec<Json>>().into()
    }
}

/// Whether a value nests deeper than the limit. Its text decides if that could not be parsed.
pub(crate) fn is_too_deep(value: &Json, text: &Json, limit: usize) -> bool {
    text.len() > limit && if value.is_missing() { nests_deeper(text, limit) } else { value.is_deeper_than(limit) }
}

/// Whether a JSON text nests deeper than the limit, found without parsing it.
pub fn nests_deeper(text: &Json, limit: usize) -> bool {
    if text.len() <= limit {
        return false;
    }
    let (mut depth, mut quoted, mut escaped) = (0_usize, false, false);
    text.string().bytes().any(|byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => quoted = !quoted,
            b'[' | b'{' if !quoted => depth += 1,
            b']' | b'}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > limit
    })
}
