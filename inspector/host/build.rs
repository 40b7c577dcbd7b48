//! Writes `Setting` from the one declaration of the settings, `inspector/settings.json`.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use serde_json::Value;

const DECLARATION: &str = "../settings.json";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={DECLARATION}");
    let settings: Vec<Value> = serde_json::from_str(&fs::read_to_string(DECLARATION)?)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("setting.rs"), source(&settings))?)
}

fn attribute(setting: &Value) -> &str {
    setting["attribute"].as_str().unwrap_or_default()
}

fn variant(setting: &Value) -> String {
    let capitalised =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
    attribute(setting).split('-').map(capitalised).collect::<Vec<String>>().concat()
}

fn source(settings: &[Value]) -> String {
    let each = |write: &dyn Fn(&Value) -> String| settings.iter().map(write).collect::<Vec<_>>().join(", ");
    let arms = |value: &dyn Fn(&Value) -> String| each(&|row| format!("Setting::{} => {}", variant(row), value(row)));
    let count = settings.len();
    let variants = each(&variant);
    let all = each(&|row| format!("Setting::{}", variant(row)));
    let attributes = arms(&|row| format!("{:?}", attribute(row)));
    let values = arms(&|row| {
        let values = row["values"].as_array().into_iter().flatten().filter_map(Value::as_str);
        format!("&{:?}", values.collect::<Vec<_>>())
    });
    let lists = arms(&|row| (row["list"] == true).to_string());
    let reflections = arms(&|row| (row["reflects"] != false).to_string());
    let defaults = arms(&|row| format!("{:?}", row["default"].as_str()));
    format!(
        "#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {{ {variants} }}

impl Setting {{
    pub const COUNT: usize = {count};

    /// In the order of their discriminants.
    pub fn all() -> impl Iterator<Item = Setting> {{ [{all}].into_iter() }}

    pub fn attribute(self) -> &'static str {{ match self {{ {attributes} }} }}

    /// The good values, where those are fixed.
    pub fn fixed_values(self) -> &'static [&'static str] {{ match self {{ {values} }} }}

    pub fn is_list(self) -> bool {{ match self {{ {lists} }} }}

    /// Whether the attribute follows the controls.
    pub fn reflects(self) -> bool {{ match self {{ {reflections} }} }}

    pub fn default_value(self) -> Option<&'static str> {{ match self {{ {defaults} }} }}
}}
"
    )
}
