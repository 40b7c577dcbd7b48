//! Checks of a tool's definition.

use super::{RESOURCE_KEYS, misspelt_keys, ui_meta};
use crate::findings::Finding;
use crate::findings::tools::*;
use crate::json::Json;
use crate::model::tool::{STANDARD_LINK, Tool, links};
use crate::object;

pub fn check_tool(tool: &Tool) -> Vec<Finding> {
    let mut found: Vec<Finding> = Vec::new();
    let (name, meta) = (tool.name.as_str(), tool.meta());
    if tool.definition.has("meta") && !tool.definition.has("_meta") {
        let json = object! { "_meta" => &meta };
        found.push(LegacySpelling { owner: name, spelling: "meta in place of _meta", json }.into());
    }
    check_link(&mut found, tool);
    for key in RESOURCE_KEYS.iter().chain(&["openai/widgetCSP"]) {
        let value = meta.get("ui").get(key).or(meta.get(key));
        if value.is_present() {
            let moved = object! { key => value };
            let json = if key.contains('/') {
                object! { "_meta" => moved }
            } else {
                ui_meta(moved)
            };
            let right_place = "the _meta of the resources/read item";
            found.push(MetadataMisplaced { key, place: "a tool", right_place, json }.into());
        }
    }
    if meta.has("visibility") && !meta.get("ui").has("visibility") {
        let json = ui_meta(object! { "visibility" => meta.get("visibility") });
        found.push(
            MetadataMisplaced { key: "visibility", place: "a tool's _meta", right_place: "_meta.ui", json }.into(),
        );
    }
    let visibility = meta.path("ui.visibility");
    let is_audience = |entry: &Json| entry.is("model") || entry.is("app");
    if visibility.is_present() && !(visibility.is_array() && visibility.items().iter().all(is_audience)) {
        let (value, expected) = (&visibility.brief(), "an array of \"model\" and \"app\"");
        found.push(MetadataInvalid { key: "_meta.ui.visibility", owner: name, value, expected }.into());
    }
    for (key, right_key) in &misspelt_keys(&tool.definition, &["inputSchema", "outputSchema"]) {
        found.push(KeyMisspelt { owner: name, key, right_key }.into());
    }
    let schema = tool.definition.get("inputSchema");
    if !schema.get("type").is("object") {
        let (value, expected) = (&schema.brief(), "a schema with \"type\": \"object\"");
        found.push(MetadataInvalid { key: "inputSchema", owner: name, value, expected }.into());
    }
    let annotations = tool.definition.get("annotations");
    if tool.model_visible && !annotations.has("readOnlyHint") && !annotations.has("destructiveHint") {
        found.push(AnnotationsMissing { tool: name }.into());
    }
    found
}

fn check_link(found: &mut Vec<Finding>, tool: &Tool) {
    let (name, key) = (tool.name.as_str(), tool.link_key);
    let Some(uri) = &tool.view_uri else {
        if let Some((key, uri)) = &stray_link(&tool.definition, "", 0) {
            found.push(LinkMisplaced { tool: name, key, json: ui_meta(object! { "resourceUri" => uri }) }.into());
        }
        return;
    };
    if key != STANDARD_LINK {
        let spelling = &format!("_meta[\"{key}\"] without _meta.ui.resourceUri");
        found.push(LegacySpelling { owner: name, spelling, json: ui_meta(object! { "resourceUri" => uri }) }.into());
    }
    // ChatGPT's key may rightly name a separate template of its own, so only the two standard ones must agree.
    for (other_key, other) in
        links(&tool.meta()).iter().filter(|(key, other)| !other.is(uri) && *key == "ui/resourceUri")
    {
        found.push(LinkConflict { tool: name, uri, key, other: &other.string(), other_key }.into());
    }
}

/// A `ui://` URI somewhere in a definition, with the path to it.
fn stray_link(value: &Json, path: &str, depth: usize) -> Option<(String, Json)> {
    let is_prose_or_schema = |key: &str| matches!(key, "description" | "inputSchema" | "outputSchema");
    value.entries().into_iter().filter(|(key, _)| !is_prose_or_schema(key)).find_map(|(key, value)| {
        let path = if key.contains(['.', '/']) {
            format!("{path}[\"{key}\"]")
        } else if path.is_empty() {
            key
        } else {
            format!("{path}.{key}")
        };
        if value.head(5) == "ui://" {
            return Some((path, value));
        }
        (depth < 3).then(|| stray_link(&value, &path, depth + 1))?
    })
}
