//! What the package and the manual say of each setting, made from the one declaration.
//! `inspector/host/build.rs` makes the Rust.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

const DECLARATION: &str = "inspector/settings.json";
/// The manifest, less the settings.
const MANIFEST: &str = "inspector/js/custom-elements.base.json";
pub const SOURCES: [&str; 3] = [DECLARATION, MANIFEST, "xtask/src/settings.rs"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Setting {
    attribute: String,
    description: String,
    /// The good values, where those are fixed.
    #[serde(default)]
    values: Vec<String>,
    default: Option<String>,
    /// Its value is items separated by spaces.
    #[serde(default)]
    list: bool,
    /// False if the attribute does not follow the controls.
    reflects: Option<bool>,
    /// The TypeScript type, if neither `string` nor the union of `values`.
    r#type: Option<String>,
    /// A page of the manual.
    #[cfg_attr(not(test), expect(dead_code))]
    see: Option<String>,
}

impl Setting {
    fn property(&self) -> String {
        let mut words = self.attribute.split('-');
        let first = words.next().unwrap_or_default().to_owned();
        words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
    }

    fn read_type(&self) -> String {
        let unset = self.default.is_none().then_some("");
        let values = self.values.iter().map(String::as_str).chain(unset).map(|value| format!("'{value}'"));
        match &self.r#type {
            Some(declared) => declared.clone(),
            None if self.values.is_empty() => "string".into(),
            None => values.collect::<Vec<_>>().join(" | "),
        }
    }

    fn given_type(&self) -> String {
        self.read_type() + if self.list { " | readonly string[]" } else { "" }
    }

    fn summary(&self) -> String {
        let values: Vec<_> = self.values.iter().map(|value| format!("`{value}`")).collect();
        let sentences = [
            Some(self.description.clone()),
            (!values.is_empty()).then(|| format!("One of {}.", values.join(", "))),
            self.list.then(|| "Separated by spaces.".into()),
            self.default.as_ref().map(|value| format!("Default: `{value}`.")),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

fn declared(root: &Path) -> Result<Vec<Setting>> {
    serde_json::from_slice(&fs::read(root.join(DECLARATION))?).context(DECLARATION)
}

pub fn generate(out: &Path) -> Result<()> {
    let settings = declared(Path::new("."))?;
    fs::write(out.join("settings.ts"), typescript(&settings))?;
    let manifest = manifest(serde_json::from_slice(&fs::read(MANIFEST)?)?, &settings).context(MANIFEST)?;
    Ok(fs::write(out.join("custom-elements.json"), serde_json::to_string_pretty(&manifest)?)?)
}

fn typescript(settings: &[Setting]) -> String {
    let members = |write: &dyn Fn(&Setting) -> String| -> String {
        settings.iter().map(|setting| format!("  /** {} */\n  {};\n", setting.summary(), write(setting))).collect()
    };
    let properties = members(&|setting| {
        let (name, read, given) = (setting.property(), setting.read_type(), setting.given_type());
        if read == given {
            format!("{name}: {read}")
        } else {
            format!("get {name}(): {read};\n  set {name}(value: {given})")
        }
    });
    let options = members(&|setting| format!("{}?: {} | undefined", setting.property(), setting.given_type()));
    let attributes = members(&|setting| format!("'{}'?: {} | undefined", setting.attribute, setting.read_type()));
    let names = json!(settings.iter().map(|setting| &setting.attribute).collect::<Vec<_>>());
    let defaults = settings.iter().filter_map(|setting| Some((setting.attribute.clone(), setting.default.clone()?)));
    let defaults = Value::from_iter(defaults);
    format!(
        "// Generated from {DECLARATION}.

/** Each is also an attribute, in kebab case. Unset, the property gives the value in force. */
export interface InspectorSettings {{\n{properties}}}

/** The settings as props or options. */
export interface SettingOptions {{\n{options}}}

/** The settings by attribute name. */
export interface SettingAttributes {{\n{attributes}}}

export type SettingAttribute = keyof SettingAttributes;

export const SETTINGS: readonly SettingAttribute[] = {names};

export const DEFAULTS: Partial<Record<SettingAttribute, string>> = {defaults};
"
    )
}

fn manifest(mut base: Value, settings: &[Setting]) -> Option<Value> {
    let attribute = |setting: &Setting| json!({ "name": setting.attribute, "fieldName": setting.property() });
    let field = |setting: &Setting| {
        let mut field = json!({
            "kind": "field",
            "name": setting.property(),
            "attribute": setting.attribute,
            "reflects": setting.reflects.unwrap_or(true),
            "type": { "text": setting.given_type() },
            "description": setting.summary(),
        });
        if let Some(value) = &setting.default {
            field["default"] = format!("'{value}'").into();
        }
        field
    };
    let element = base.pointer_mut("/modules/0/declarations/0")?;
    element["attributes"].as_array_mut()?.splice(..0, settings.iter().map(attribute));
    element["members"].as_array_mut()?.splice(..0, settings.iter().map(field));
    Some(base)
}

#[cfg(test)]
mod tests {
    use anyhow::ensure;

    use super::*;

    const HEADER: &str = "| Attribute | Meaning |\n|---|---|\n";

    fn row(setting: &Setting) -> String {
        let link = |page: &String| format!(" See [{}]({page}).", page.split('#').next().unwrap_or(page));
        let see = setting.see.as_ref().map(link).unwrap_or_default();
        format!("| `{}` | {}{see} |", setting.attribute, setting.summary())
    }

    #[test]
    fn the_manual_has_the_declared_settings() -> Result<()> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let path = root.join("docs/api.md");
        let saved = fs::read_to_string(&path)?.replace("\r\n", "\n");
        let (before, table) = saved.split_once(HEADER).context("docs/api.md has no table of settings")?;
        let (_, after) = table.split_once("\n\n").context("nothing follows the table of settings")?;
        let rows: Vec<_> = declared(&root)?.iter().map(row).collect();
        let page = format!("{before}{HEADER}{}\n\n{after}", rows.join("\n"));
        if std::env::var_os("UPDATE_DOCS").is_some() {
            return Ok(fs::write(path, page)?);
        }
        ensure!(page == saved, "docs/api.md is stale: run UPDATE_DOCS=1 cargo test -p xtask settings");
        Ok(())
    }
}
