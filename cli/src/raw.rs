//! JSON kept as the text that it came as.
//!
//! A parsed value is a repaired one: Rust has no half emoji, and a double has no 9007199254740993. So what a server or
//! a person wrote travels as text, and is parsed only to be looked at.

use mcp_host::{Json, json::nests_deeper};
use serde::{
    Serialize,
    de::{Deserializer, MapAccess, Visitor},
};
use serde_json::value::RawValue;
use std::{fmt, sync::Arc};

/// One JSON value, by the grammar of `JSON.parse`.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Raw(Arc<str>);

impl Raw {
    pub fn parse(text: &str) -> serde_json::Result<Raw> {
        serde_json::from_str(text).map(Raw::from_checked)
    }

    /// For the command's own values, whose keys are strings and which therefore always serialize.
    pub fn of(value: impl Serialize) -> Raw {
        Raw(serde_json::to_string(&value).unwrap_or_else(|_| "null".into()).into())
    }

    pub fn object<Key: AsRef<str>>(entries: impl IntoIterator<Item = (Key, Raw)>) -> Raw {
        let entries = entries.into_iter().map(|(key, value)| format!("{}:{value}", Raw::of(key.as_ref())));
        Raw(format!("{{{}}}", entries.collect::<Vec<_>>().join(",")).into())
    }

    pub fn array(items: impl IntoIterator<Item = Raw>) -> Raw {
        Raw(format!("[{}]", items.into_iter().map(|item| item.0).collect::<Vec<_>>().join(",")).into())
    }

    pub fn empty_object() -> Raw {
        Raw("{}".into())
    }

    pub fn from_checked(value: &RawValue) -> Raw {
        Raw(value.get().into())
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn is_object(&self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_null(&self) -> bool {
        self.text() == "null"
    }

    pub fn nests_deeper_than(&self, levels: usize) -> bool {
        nests_deeper(&self.text().into(), levels)
    }

    /// The value as the host reads it. Missing if it nests too deeply.
    pub fn json(&self) -> Json {
        Json::from(self.text()).parse().unwrap_or_default()
    }

    pub fn string(&self) -> Option<String> {
        self.0.starts_with('"').then(|| self.json().string())
    }

    /// As in JavaScript, the last of a repeated key wins.
    pub fn get(&self, key: &str) -> Option<Raw> {
        let entries = entries_in(&self.0).unwrap_or_default();
        entries.into_iter().rfind(|(name, _)| name == key).map(|(_, value)| Raw::from_checked(value))
    }

    pub fn entries(&self) -> Vec<(String, Raw)> {
        let entries = entries_in(&self.0).unwrap_or_default();
        entries.into_iter().map(|(key, value)| (key, Raw::from_checked(value))).collect()
    }

    /// None unless this is an array.
    pub fn items(&self) -> Option<Vec<Raw>> {
        let items: Vec<&RawValue> = serde_json::from_str(&self.0).ok()?;
        Some(items.into_iter().map(Raw::from_checked).collect())
    }

    /// A copy of an object with one key set.
    pub fn with(&self, key: &str, value: Raw) -> Raw {
        let mut entries = self.entries();
        match entries.iter_mut().rfind(|(name, _)| name == key) {
            Some(entry) => entry.1 = value,
            None => entries.push((key.to_owned(), value)),
        }
        Raw::object(entries)
    }

    /// In JSON a line break can only be spacing.
    pub fn on_one_line(&self) -> String {
        self.0.replace(['\n', '\r'], " ")
    }

    /// Indented, with a line break at the end.
    pub fn pretty(&self) -> String {
        jsonformat::format(&self.0, jsonformat::Indentation::TwoSpace)
    }
}

impl fmt::Display for Raw {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// An object's entries in order, repeats included. Each value is a slice of `text`.
pub fn entries_in(text: &str) -> serde_json::Result<Vec<(String, &RawValue)>> {
    serde_json::Deserializer::from_str(text).deserialize_map(Entries)
}

struct Entries;

impl<'text> Visitor<'text> for Entries {
    type Value = Vec<(String, &'text RawValue)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON object")
    }

    fn visit_map<Map: MapAccess<'text>>(self, mut map: Map) -> Result<Self::Value, Map::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, _>()? {
            entries.push((Raw::from_checked(key).json().string(), value));
        }
        Ok(entries)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taking_a_value_apart_and_together_alters_none_of_its_parts() {
        let inner = r#"[9007199254740993,1e999,1.0,"cut \ud83d",{"\udc00":null}]"#;
        let raw = Raw::parse(&format!(r#" {{"a": 1, "\ud83d": 0, "a": {inner}}} "#)).unwrap();
        let changed = raw.with("b", Raw::of("\""));
        assert_eq!(Raw::array(changed.get("a").unwrap().items().unwrap()).text(), inner);
        assert_eq!(changed.get("b").unwrap().string().unwrap(), "\"");
    }
}
