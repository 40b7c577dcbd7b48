//! Checks of a tool's result.

use super::{CASED_RESULT_KEYS, misspelt_keys, ui_meta};
use crate::findings::results::{OutputInvalid, ResultInvalid, TextFallbackMissing, ToolError};
use crate::findings::tools::{EmbeddedView, KeyMisspelt, LinkMisplaced};
use crate::findings::{Finding, Severity};
use crate::json::Json;
use crate::model::content;
use crate::model::profile::Profile;
use crate::model::tool::{Tool, links};
use crate::{limits, object};

/// The result of the call behind a turn. One that is not live may be an error, or have no text, on purpose.
pub fn check_result(tool: &Tool, result: &Json, is_live: bool, profile: Option<&Profile>) -> Vec<Finding> {
    let mut found: Vec<Finding> = Vec::new();
    let name = tool.name.as_str();
    for (key, right_key) in &misspelt_keys(result, CASED_RESULT_KEYS) {
        found.push(KeyMisspelt { owner: &format!("The result of {name}"), key, right_key }.into());
    }
    let blocks = result.get("content");
    let text = content::text_of(&blocks, 400);
    if let Some(invalid) = check_view_result(name, result) {
        found.push(invalid);
    } else if result.get("isError").is_true() {
        let error = tool_error(name, result, profile);
        found.push(if is_live { error } else { error.with_severity(Severity::Info) });
    } else if (is_live || !blocks.is_empty()) && tool.view_uri.is_some() && is_placeholder(&text) {
        found.push(TextFallbackMissing { tool: name }.into());
    }
    if tool.view_uri.is_some() {
        return found;
    }
    let embedded =
        blocks.items().iter().map(|block| block.path("resource.uri").string()).find(|uri| uri.starts_with("ui://"));
    if let Some(uri) = &embedded {
        found.push(EmbeddedView { tool: name, uri, json: ui_meta(object! { "resourceUri" => uri }) }.into());
    }
    if let Some((_, uri)) = links(&result.get("_meta")).first() {
        let json = ui_meta(object! { "resourceUri" => uri });
        found.push(LinkMisplaced { tool: name, key: "the _meta of its result", json }.into());
    }
    found
}

/// For a result that has `isError`.
pub fn tool_error(tool: &str, result: &Json, profile: Option<&Profile>) -> Finding {
    let text = content::text_of(&result.get("content"), 400);
    let note =
        &profile.and_then(|profile| profile.note("toolError")).map(|note| format!(" {note}")).unwrap_or_default();
    ToolError { tool, text: if text.is_empty() { "it gave no reason" } else { &text }, note }.into()
}

/// Whether a view's SDK would take this result.
pub fn check_view_result(tool: &str, result: &Json) -> Option<Finding> {
    let invalid = |problem: &str, apps| ResultInvalid { tool, problem, apps }.into();
    // SDK 2.x takes any JSON as structured content.
    let in_version_1 = || content::structured_content_problem(result).map(|problem| invalid(&problem, "SDK 1.x apps"));
    content::result_problem(result).map(|problem| invalid(&problem, "SDK apps")).or_else(in_version_1)
}

/// Why what a view returned from a tool of its own cannot be used.
pub fn check_own_tool_result(result: &Json) -> Option<String> {
    if !content::is_result(result) {
        return Some(format!("its answer is not {}", content::A_RESULT));
    }
    if result.serialize().is_none_or(|text| text.len() > limits::VIEW_TOOL_CHARACTERS) {
        return Some(format!("its result is larger than {}", limits::megabytes(limits::VIEW_TOOL_CHARACTERS)));
    }
    content::result_problem(result)
}

/// A tool that has an `outputSchema` must give something to check against it.
pub fn missing_output(tool: &Tool, result: &Json) -> Option<Finding> {
    (tool.promises_output(result) && !result.has("structuredContent"))
        .then(|| OutputInvalid { tool: &tool.name, problems: "it has no structuredContent" }.into())
}

fn is_placeholder(text: &str) -> bool {
    matches!(text.trim(), "" | "{}" | "[]" | "null" | "undefined" | "[object Object]")
}
