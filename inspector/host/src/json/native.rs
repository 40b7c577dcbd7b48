//! `Json` outside wasm, for the command line and for tests.

use super::Kind;
use serde_json::{Map, Value};
use std::sync::Arc;

/// A JSON value, or a missing one (the default).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Json(Option<Arc<Value>>);

impl Json {
    pub fn null() -> Json {
        Value::Null.into()
    }

    /// The value for serde_json's users. A missing one is null.
    pub fn value(&self) -> &Value {
        self.0.as_deref().unwrap_or(&Value::Null)
    }

    /// Whether both are the very same value, which is quick to tell however large it is.
    pub fn is_same(&self, other: &Json) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    pub fn kind(&self) -> Kind {
        match self.0.as_deref() {
            None => Kind::Missing,
            Some(Value::Null) => Kind::Null,
            Some(Value::Bool(_)) => Kind::Boolean,
            Some(Value::Number(_)) => Kind::Number,
            Some(Value::String(_)) => Kind::String,
            Some(Value::Array(_)) => Kind::Array,
            Some(Value::Object(_)) => Kind::Object,
        }
    }

    pub fn get(&self, key: &str) -> Json {
        self.value().get(key).cloned().into()
    }

    /// Whether this is exactly that string.
    pub fn is(&self, text: &str) -> bool {
        self.value() == text
    }

    pub fn at(&self, index: usize) -> Json {
        self.value().get(index).cloned().into()
    }

    /// Items of an array, keys of an object, or UTF-16 units of a string.
    pub fn len(&self) -> usize {
        match self.value() {
            Value::Array(items) => items.len(),
            Value::Object(entries) => entries.len(),
            Value::String(text) if text.is_ascii() => text.len(),
            Value::String(text) => text.encode_utf16().count(),
            _ => 0,
        }
    }

    pub fn entries(&self) -> Vec<(String, Json)> {
        self.value().as_object().into_iter().flatten().map(|(key, value)| (key.clone(), value.clone().into())).collect()
    }

    pub fn text(&self) -> Option<String> {
        self.value().as_str().map(str::to_owned)
    }

    pub fn number(&self) -> Option<f64> {
        self.value().as_f64()
    }

    pub fn boolean(&self) -> Option<bool> {
        self.value().as_bool()
    }

    /// The compact JSON text, as a string value.
    pub fn serialize(&self) -> Option<Json> {
        self.0.as_ref().map(|value| value.to_string().into())
    }

    /// The indented JSON text, as a string value.
    pub fn pretty(&self) -> Json {
        self.0.as_ref().map(|value| format!("{value:#}")).into()
    }

    /// Reads a string value as JSON text.
    pub fn parse(&self) -> Option<Json> {
        serde_json::from_str::<Value>(self.value().as_str()?).ok().map(Json::from)
    }

    /// The start of a string value.
    pub fn head(&self, length: usize) -> String {
        self.string().chars().take(length).collect()
    }

    /// The size of a string value in UTF-8.
    pub fn bytes(&self) -> usize {
        self.value().as_str().map_or(0, str::len)
    }

    /// Tells whether string values hold the needle, in either case.
    pub fn searcher(needle: &str) -> impl Fn(&Json) -> bool + use<> {
        let needle = needle.to_lowercase();
        move |text| text.string().to_lowercase().contains(&needle)
    }

    /// An object's keys, as an array.
    pub fn keys(&self) -> Json {
        self.value().as_object().map(|entries| entries.keys().collect::<Json>()).into()
    }

    pub(super) fn is_deeper_than(&self, levels: usize) -> bool {
        self.serialize().is_some_and(|text| super::nests_deeper(&text, levels))
    }

    /// Two string values, end to end.
    pub fn followed_by(&self, other: &Json) -> Json {
        (self.string() + &other.string()).into()
    }
}

/// An object under construction.
#[derive(Default)]
pub struct Builder(Map<String, Value>);

impl Builder {
    pub fn put(mut self, key: &str, value: Json) -> Self {
        match value.0 {
            Some(value) => self.0.insert(key.into(), Arc::unwrap_or_clone(value)),
            None => self.0.shift_remove(key),
        };
        self
    }

    pub(super) fn extend(mut self, other: &Json) -> Self {
        self.0.extend(other.value().as_object().cloned().unwrap_or_default());
        self
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn done(self) -> Json {
        Value::Object(self.0).into()
    }
}

impl From<Value> for Json {
    fn from(value: Value) -> Self {
        Json(Some(Arc::new(value)))
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Value::from(text).into()
    }
}

impl From<bool> for Json {
    fn from(flag: bool) -> Self {
        Value::from(flag).into()
    }
}

impl From<f64> for Json {
    fn from(number: f64) -> Self {
        let whole = number as i64;
        if whole as f64 == number { Value::from(whole) } else { Value::from(number) }.into()
    }
}

impl From<Vec<Json>> for Json {
    fn from(items: Vec<Json>) -> Self {
        Value::from_iter(items.iter().map(|item| item.value().clone())).into()
    }
}
