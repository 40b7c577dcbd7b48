//! `Json` outside wasm, for the command line and for tests.

use super::Kind;
use crate::limits;
use serde::de::{Deserializer, IgnoredAny, Visitor};
use serde_json::{Map, Value};
use std::sync::Arc;

/// Copying, comparing and dropping a value recurse, so a text is refused past the limit, plus room for envelopes.
const MAX_DEPTH: usize = limits::NESTING + 32;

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

    /// Reads a string value as JSON text, as `JSON.parse` does: every number is a double. Rust cannot hold half a
    /// surrogate pair, which becomes U+FFFD, nor an infinity, which becomes the null that it is written back as.
    pub fn parse(&self) -> Option<Json> {
        let text = self.value().as_str()?;
        // Skipping a value checks its grammar with no limit on depth, range or surrogates.
        serde_json::from_str::<IgnoredAny>(text).ok()?;
        build(text).map(Json::from)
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
        move |text| text.text().is_some_and(|text| text.to_lowercase().contains(&needle))
    }

    /// An object's keys, as an array.
    pub fn keys(&self) -> Json {
        self.value().as_object().map(|entries| entries.keys().collect::<Json>()).into()
    }

    pub(super) fn is_deeper_than(&self, levels: usize) -> bool {
        self.serialize().is_some_and(|text| super::nests_deeper(&text, levels))
    }

    /// The first number, at any depth, whose size is over `low` and not over `high`. In wasm, NaN counts too.
    pub(super) fn first_number_between(&self, low: f64, high: f64) -> Option<Json> {
        fn find(value: &Value, is_wanted: &dyn Fn(f64) -> bool) -> Option<Json> {
            match value {
                Value::Array(items) => items.iter().find_map(|item| find(item, is_wanted)),
                Value::Object(entries) => entries.values().find_map(|item| find(item, is_wanted)),
                _ => value.as_f64().is_some_and(is_wanted).then(|| value.clone().into()),
            }
        }
        find(self.value(), &|number| number.abs() > low && number.abs() <= high)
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
        double(number).into()
    }
}

impl From<Vec<Json>> for Json {
    fn from(items: Vec<Json>) -> Self {
        Value::from_iter(items.iter().map(|item| item.value().clone())).into()
    }
}

/// One spelling for each double, so that `1` equals `1.0`.
fn double(number: f64) -> Value {
    let whole = number as i64;
    if whole as f64 == number && whole != i64::MAX { whole.into() } else { number.into() }
}

/// The value of a text that is known to be JSON, built without recursion. None if it nests too deeply.
fn build(mut text: &str) -> Option<Value> {
    // Each open container, with the key that waits for its value.
    let mut open: Vec<(Value, Option<String>)> = Vec::new();
    loop {
        text = text.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        let (token, rest) = text.split_at_checked(token_length(text)?)?;
        text = rest;
        let value = match token {
            "[" | "{" if open.len() == MAX_DEPTH => return None,
            "[" | "{" => {
                open.push((if token == "[" { Value::Array(Vec::new()) } else { Map::new().into() }, None));
                continue;
            }
            "]" | "}" => open.pop()?.0,
            "null" => Value::Null,
            "true" | "false" => Value::Bool(token == "true"),
            _ if token.starts_with('"') => {
                serde_json::Deserializer::from_str(token).deserialize_bytes(LossyString).ok()?.into()
            }
            _ => double(token.parse().ok()?),
        };
        match (open.last_mut(), value) {
            (None, value) => return Some(value),
            (Some((Value::Array(items), _)), value) => items.push(value),
            (Some((_, key @ None)), Value::String(name)) => *key = Some(name),
            (Some((object, key)), value) => drop(object.as_object_mut()?.insert(key.take()?, value)),
        }
    }
}

fn token_length(text: &str) -> Option<usize> {
    match text.bytes().next()? {
        b'[' | b']' | b'{' | b'}' => Some(1),
        b'"' => {
            let mut strings = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
            strings.next().map(|_| strings.byte_offset())
        }
        _ => Some(text.find([' ', '\t', '\r', '\n', ',', ']', '}']).unwrap_or(text.len())),
    }
}

/// Reads a string through its bytes, in which serde_json lets a lone surrogate stand.
struct LossyString;

impl Visitor<'_> for LossyString {
    type Value = String;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text += chunk.valid();
            // A surrogate is three invalid bytes, of which only the first is 0xED.
            text.extend((chunk.invalid() == [0xED]).then_some(char::REPLACEMENT_CHARACTER));
        }
        Ok(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn parse(text: &str) -> Option<Value> {
        Json::from(text).parse().map(|parsed| parsed.value().clone())
    }

    #[test]
    fn ordinary_json_reads_as_serde_json_reads_it() {
        let text = r#" {"a": [1, -2.5e-3, true, false, null, {}, [], ""], "": {"b\"]": "x\\", "c": "\u00e9\n"}} "#;
        assert_eq!(parse(text), serde_json::from_str(text).ok());
        assert_eq!(parse(r#"{"a": 1, "b": "a", "a": 2}"#).unwrap().to_string(), r#"{"a":2,"b":"a"}"#);
    }

    #[test]
    fn what_is_not_json_is_refused() {
        for text in ["", "NaN", "01", "[1,]", "[1 2]", "{\"a\"}", "{} {}", "\"\\x\"", "\"\n\"", "\u{feff}1", "[1"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    #[test]
    fn half_an_emoji_is_one_replacement_character() {
        let parsed = parse(r#"{"\udc00": ["cut \ud83d", "\ud83d\ud83d\ude00", "\ud83d\n", "\\ud83d"]}"#);
        assert_eq!(parsed, Some(json!({"\u{fffd}": ["cut \u{fffd}", "\u{fffd}😀", "\u{fffd}\n", "\\ud83d"]})));
    }

    #[test]
    fn every_number_is_a_double() {
        let parsed = parse("[1.0, 1e2, -0, 9007199254740993, 0.1, 1e-999, 1e999]");
        assert_eq!(parsed, Some(json!([1, 100, 0, 9007199254740992_i64, 0.1, 0, null])));
    }

    #[test]
    fn nesting_is_read_to_the_limit_and_refused_far_past_it() {
        let nested = |levels: usize| Json::from("{\"a\":".repeat(levels) + "1" + &"}".repeat(levels));
        let deepest = nested(MAX_DEPTH).parse().unwrap();
        assert!(deepest.with("a", deepest.get("a")) == deepest);
        assert!(deepest.serialize() == Some(nested(MAX_DEPTH)));
        assert!(nested(1_000_000).parse().is_none());
    }
}
