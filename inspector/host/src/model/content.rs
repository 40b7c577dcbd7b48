//! MCP's content blocks and tool results: what is valid, by the rules that the SDK applies.

use crate::json::{Json, Kind};
use crate::object;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The bytes of a `blob`. Encoders that wrap lines or leave padding off are common, and browsers accept both.
pub fn decode_base64(blob: &Json) -> Option<Vec<u8>> {
    let mut encoded = blob.text()?.into_bytes();
    encoded.retain(|byte| !byte.is_ascii_whitespace());
    BASE64.decode(encoded).ok()
}

pub fn text_block(text: impl Into<Json>) -> Json {
    object! { "type" => "text", "text" => text.into() }
}

pub(crate) fn error_result(text: &str) -> Json {
    object! { "content" => vec![text_block(text)], "isError" => true }
}

/// The start of the text blocks, joined.
pub fn text_of(content: &Json, length: usize) -> String {
    let texts = content.items().into_iter().take(20).map(|block| block.get("text").head(length));
    texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}

/// A block's name in the `message` and `updateModelContext` capabilities.
pub(crate) fn modality(block: &Json) -> String {
    block.get("type").string().replace("resource_link", "resourceLink")
}

pub(crate) const A_RESULT: &str = "a tool result, such as {content: [{type: \"text\", text: \"…\"}]}";

/// Whether a value is recognisably meant as a tool result, valid or not.
pub(crate) fn is_result(value: &Json) -> bool {
    value.is_object()
        && (value.is_empty()
            || ["content", "structuredContent", "structured_content", "isError", "_meta"]
                .iter()
                .any(|key| value.has(key)))
}

/// Why every SDK would discard a tool result.
pub(crate) fn result_problem(result: &Json) -> Option<String> {
    let fields = [("_meta", Kind::Object), ("isError", Kind::Boolean)];
    let content = result.get("content");
    (!content.is_missing()).then(|| content_problem(&content)).flatten().or_else(|| optional_problem(result, &fields))
}

/// Why SDK 1.x would discard one too.
pub(crate) fn structured_content_problem(result: &Json) -> Option<String> {
    optional_problem(result, &[("structuredContent", Kind::Object)])
}

/// Why a list of content blocks is not valid.
pub(crate) fn content_problem(content: &Json) -> Option<String> {
    if !content.is_array() {
        return Some(format!("content must be an array of content blocks, but it is {}", content.brief()));
    }
    let problems = content.items().into_iter().enumerate();
    problems
        .into_iter()
        .find_map(|(index, block)| Some(format!("content[{index}] is not valid MCP: {}", block_problem(&block)?)))
}

fn block_problem(block: &Json) -> Option<String> {
    let kind = block.get("type").string();
    let required: &[&str] = match kind.as_str() {
        "text" => &["text"],
        "image" | "audio" => &["data", "mimeType"],
        "resource_link" => &["uri", "name"],
        "resource" if block.path("resource.blob").is_string() => &["resource.uri"],
        "resource" => &["resource.uri", "resource.text"],
        _ => {
            return Some(format!(
                "its type is {}, not text, image, audio, resource or resource_link",
                block.get("type").brief()
            ));
        }
    };
    if let Some(key) = required.iter().find(|key| !block.path(key).is_string()) {
        return Some(format!("a block of type {kind} needs the string {key}"));
    }
    let encoded = match kind.as_str() {
        "image" | "audio" => block.get("data"),
        "resource" if !block.path("resource.text").is_string() => block.path("resource.blob"),
        _ => Json::default(),
    };
    // Only the start is looked at, which shows the usual slips, such as a data: prefix.
    let start: String = encoded.head(4_096).split_ascii_whitespace().collect();
    let is_cut_short = encoded.len() <= 4_096 && start.len() % 4 == 1;
    if is_cut_short || !start.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)) {
        return Some("its data must be bare base64, with no data: prefix".into());
    }
    let annotations = block.get("annotations");
    if annotations.get("priority").number().is_some_and(|priority| !(0.0..=1.0).contains(&priority)) {
        return Some("annotations.priority must be between 0 and 1".into());
    }
    let has_zone =
        |time: &str| time.ends_with('Z') || time.split_once('T').is_some_and(|(_, clock)| clock.contains(['+', '-']));
    if annotations.get("lastModified").text().is_some_and(|time| !has_zone(&time)) {
        return Some("annotations.lastModified must be a date and time that ends in Z or an offset".into());
    }
    let common = [
        ("annotations", Kind::Object),
        ("_meta", Kind::Object),
        ("annotations.audience", Kind::Array),
        ("annotations.priority", Kind::Number),
        ("annotations.lastModified", Kind::String),
    ];
    let own: &[(&str, Kind)] = match kind.as_str() {
        "resource" => &[("resource.mimeType", Kind::String), ("resource._meta", Kind::Object)],
        "resource_link" => &[
            ("mimeType", Kind::String),
            ("title", Kind::String),
            ("description", Kind::String),
            ("size", Kind::Number),
            ("icons", Kind::Array),
        ],
        _ => &[],
    };
    optional_problem(block, &common).or_else(|| optional_problem(block, own))
}

fn optional_problem(owner: &Json, fields: &[(&str, Kind)]) -> Option<String> {
    let (path, kind) = fields.iter().find(|(path, kind)| ![Kind::Missing, *kind].contains(&owner.path(path).kind()))?;
    let wanted = match kind {
        Kind::Object => "an object",
        Kind::Array => "an array",
        Kind::Boolean => "true or false",
        Kind::Number => "a number",
        _ => "a string",
    };
    Some(format!("{path} must be {wanted} or be left out, but it is {}", owner.path(path).brief()))
}

/// Arguments as a model would stream them: `step` of `steps`, with unfinished JSON closed off.
pub(crate) fn partial(value: &Json, step: usize, steps: usize) -> Json {
    partial_within(value, step, steps, crate::limits::NESTING)
}

fn partial_within(value: &Json, step: usize, steps: usize, levels: usize) -> Json {
    // Progress counts in `steps`ths of an item; the item that it falls in is itself cut short.
    let progress = value.len() * step;
    let (whole, part) = (progress / steps, progress % steps);
    let cut = |index: usize, item: &Json| match index {
        _ if index < whole => Some(item.clone()),
        _ if index == whole && part > 0 && levels > 0 && (item.is_string() || item.is_array() || item.is_object()) => {
            Some(partial_within(item, part, steps, levels - 1))
        }
        _ => None,
    };
    match value.kind() {
        Kind::String => value.string().chars().take(whole).collect::<String>().into(),
        Kind::Array => value.items().iter().enumerate().map_while(|(index, item)| cut(index, item)).collect(),
        Kind::Object => {
            let entries = value
                .entries()
                .into_iter()
                .enumerate()
                .map_while(|(index, (key, item))| Some((key, cut(index, &item)?)));
            Json::from_entries(entries.collect())
        }
        _ => value.clone(),
    }
}
