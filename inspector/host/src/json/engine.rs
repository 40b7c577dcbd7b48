//! `Json` in wasm: a handle to a value in the JavaScript engine. native.rs documents the methods.

use super::Kind;
use js_sys::{Array, JSON, JsString, Object};
use std::cell::Cell;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type TextEncoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: &JsValue) -> js_sys::Uint8Array;
}

#[wasm_bindgen(module = "/src/json/engine.ts", js_namespace = values)]
extern "C" {
    #[wasm_bindgen(js_name = kindOf)]
    fn kind_of(value: &JsValue) -> usize;
    fn own(value: &JsValue, key: &JsValue) -> JsValue;
    fn put(object: &Object, key: &JsValue, value: &JsValue);
    fn extend(object: &Object, other: &JsValue);
    #[wasm_bindgen(js_name = isDeeper)]
    fn is_deeper(value: &JsValue, levels: u32) -> bool;
    #[wasm_bindgen(js_name = numberBetween)]
    fn number_between(value: &JsValue, low: f64, high: f64) -> JsValue;
}

const KINDS: [Kind; 7] =
    [Kind::Missing, Kind::Boolean, Kind::Number, Kind::String, Kind::Object, Kind::Null, Kind::Array];

type Name = Option<Box<(String, JsValue)>>;

thread_local! {
    static RECENT_NAMES: [Cell<Name>; 509] = const { [const { Cell::new(None) }; 509] };
}

/// Lends a key as the engine's string. Making one costs several times as much as a lookup, so short ones are kept.
fn with_name<T>(key: &str, task: impl FnOnce(&JsValue) -> T) -> T {
    RECENT_NAMES.with(|names| match names.get(key.as_ptr().addr() % names.len()).filter(|_| key.len() < 32) {
        None => task(&key.into()),
        Some(slot) => {
            let name = slot.take().filter(|name| name.0 == key).unwrap_or_else(|| Box::new((key.into(), key.into())));
            let result = task(&name.1);
            slot.set(Some(name));
            result
        }
    })
}

/// A JSON value, or a missing one (the default).
#[derive(Clone, Default)]
pub struct Json(JsValue);

impl Json {
    pub fn null() -> Json {
        Json(JsValue::NULL)
    }

    pub fn js(&self) -> &JsValue {
        &self.0
    }

    pub fn is_same(&self, other: &Json) -> bool {
        self.0 == other.0
    }

    pub fn kind(&self) -> Kind {
        KINDS.get(kind_of(&self.0)).copied().unwrap_or(Kind::Missing)
    }

    pub fn get(&self, key: &str) -> Json {
        Json(with_name(key, |name| own(&self.0, name)))
    }

    pub fn is(&self, text: &str) -> bool {
        with_name(text, |name| self.0 == *name)
    }

    pub fn at(&self, index: usize) -> Json {
        self.0.dyn_ref::<Array>().map(|items| Json(items.get(index as u32))).unwrap_or_default()
    }

    pub fn len(&self) -> usize {
        (match self.kind() {
            Kind::Array => self.0.unchecked_ref::<Array>().length(),
            Kind::Object => Object::keys(self.0.unchecked_ref::<Object>()).length(),
            Kind::String => self.0.unchecked_ref::<JsString>().length(),
            _ => 0,
        }) as usize
    }

    pub fn entries(&self) -> Vec<(String, Json)> {
        if !self.is_object() {
            return Vec::new();
        }
        let pairs = Json(Object::entries(self.0.unchecked_ref::<Object>()).into()).items();
        pairs.iter().map(|pair| (pair.at(0).string(), pair.at(1))).filter(|(_, value)| !value.is_missing()).collect()
    }

    pub fn text(&self) -> Option<String> {
        self.0.as_string()
    }

    pub fn number(&self) -> Option<f64> {
        self.0.as_f64()
    }

    pub fn boolean(&self) -> Option<bool> {
        self.0.as_bool()
    }

    pub fn serialize(&self) -> Option<Json> {
        JSON::stringify(&self.0).ok().map(|text| Json(text.into())).filter(Json::is_string)
    }

    pub fn pretty(&self) -> Json {
        let text = JSON::stringify_with_replacer_and_space(&self.0, &JsValue::NULL, &2.into());
        text.map(|text| Json(text.into())).unwrap_or_default()
    }

    pub fn parse(&self) -> Option<Json> {
        parse_in_engine(self.as_js_string()?).ok().map(Json)
    }

    pub fn head(&self, length: usize) -> String {
        // A character is at most two of the engine's units.
        let start = self.as_js_string().map(|text| Json(text.slice(0, (length as u32).saturating_mul(2)).into()));
        start.unwrap_or_default().string().chars().take(length).collect()
    }

    pub fn bytes(&self) -> usize {
        self.as_js_string().map_or(0, |text| TextEncoder::new().encode(text).length() as usize)
    }

    pub fn keys(&self) -> Json {
        self.is_object().then(|| JsValue::from(Object::keys(self.0.unchecked_ref::<Object>()))).into()
    }

    pub fn searcher(needle: &str) -> impl Fn(&Json) -> bool + use<> {
        let mut pattern = String::new();
        for character in needle.chars() {
            if character.is_ascii_punctuation() {
                pattern.push('\\');
            }
            pattern.push(character);
        }
        let pattern = js_sys::RegExp::new(&pattern, "i");
        move |text| text.as_js_string().is_some_and(|text| text.search(&pattern) >= 0)
    }

    pub fn followed_by(&self, other: &Json) -> Json {
        Json(&self.0 + &other.0)
    }

    pub(super) fn is_deeper_than(&self, levels: usize) -> bool {
        is_deeper(&self.0, levels as u32)
    }

    pub(super) fn first_number_between(&self, low: f64, high: f64) -> Option<Json> {
        Some(Json(number_between(&self.0, low, high))).filter(Json::is_present)
    }

    fn as_js_string(&self) -> Option<&JsString> {
        self.0.dyn_ref()
    }

    fn equals_by_structure(&self, other: &Json, depth: usize) -> bool {
        let same = |left: &Json, right: &Json| left.0 == right.0 || left.equals_by_structure(right, depth + 1);
        match (self.kind(), other.kind()) {
            _ if depth > crate::limits::NESTING => false,
            (Kind::Array, Kind::Array) => {
                self.len() == other.len() && self.items().iter().zip(&other.items()).all(|(a, b)| same(a, b))
            }
            (Kind::Object, Kind::Object) => {
                let entries = self.entries();
                entries.len() == other.entries().len()
                    && entries.iter().all(|(key, value)| same(value, &other.get(key)))
            }
            _ => false,
        }
    }
}

#[wasm_bindgen]
extern "C" {
    /// Unlike js-sys's binding, this takes the text by handle.
    #[wasm_bindgen(catch, js_namespace = JSON, js_name = parse)]
    fn parse_in_engine(text: &JsString) -> Result<JsValue, JsValue>;
}

impl PartialEq for Json {
    fn eq(&self, other: &Json) -> bool {
        if self.0 == other.0 {
            return true;
        }
        if !self.0.is_object() || !other.0.is_object() {
            return false;
        }
        // Comparing texts is quick. Only texts of one length can differ in nothing but the order of keys.
        let (Some(left), Some(right)) = (self.serialize(), other.serialize()) else { return false };
        left.0 == right.0 || (left.len() == right.len() && self.equals_by_structure(other, 0))
    }
}

/// An object under construction.
#[derive(Default)]
pub struct Builder(Object);

impl Builder {
    pub fn put(self, key: &str, value: Json) -> Self {
        with_name(key, |name| put(&self.0, name, &value.0));
        self
    }

    pub(super) fn extend(self, other: &Json) -> Self {
        extend(&self.0, &other.0);
        self
    }

    pub fn has(&self, key: &str) -> bool {
        Object::has_own(&self.0, &JsValue::from_str(key))
    }

    pub fn done(self) -> Json {
        Json(self.0.into())
    }
}

impl From<JsValue> for Json {
    fn from(value: JsValue) -> Self {
        Json(value)
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Json(text.into())
    }
}

impl From<bool> for Json {
    fn from(flag: bool) -> Self {
        Json(flag.into())
    }
}

impl From<f64> for Json {
    fn from(number: f64) -> Self {
        Json(number.into())
    }
}

impl From<Vec<Json>> for Json {
    fn from(items: Vec<Json>) -> Self {
        Json(items.iter().map(Json::js).collect::<Array>().into())
    }
}
