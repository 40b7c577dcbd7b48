//! One simulation file, from its bytes to its fields.

use crate::raw::{Raw, entries_in};
use anyhow::{Context, Result, anyhow, ensure};
use mcp_host::limits;
use std::path::Path;

const MAX_FILE_BYTES: u64 = 16 << 20;
const QUOTED_CHARS: usize = 60;
const STRINGS: [&str; 3] = ["tool", "name", "userMessage"];
const OBJECTS: [&str; 5] = ["toolInput", "toolResult", "hostContext", "serverTools", "serverRequests"];

/// The file's fields as they were written, less those that are null. An error names the line and the column.
pub fn read(file: &Path) -> Result<Vec<(String, Raw)>> {
    let path = file.display();
    let size = file.metadata().with_context(|| path.to_string())?.len();
    ensure!(size <= MAX_FILE_BYTES, "{path}: larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
    let bytes = std::fs::read(file).with_context(|| path.to_string())?;
    let (written, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let fault = |offset: usize, message: &str| anyhow!("{path}:{}", locate(&written, offset, message));
    if is_malformed {
        let message = format!("not {}: save the file as UTF-8", encoding.name());
        return Err(fault(written.find(char::REPLACEMENT_CHARACTER).unwrap_or(0), &message));
    }
    ensure!(!written.trim().is_empty(), "{path}: the file is empty");

    // Comments become spaces, so offsets hold. What cannot be stripped is left for the parser to name.
    let mut text = written.to_string();
    if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonc")) {
        let _ = json_strip_comments::strip(&mut text);
    }
    let whole = Raw::parse(&text).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let message = error.to_string().replace(&format!(" at line {line} column {column}"), "");
        fault(start + column.saturating_sub(1), &format!("not JSON: {message}"))
    })?;
    ensure!(whole.is_object(), "{path}: a file holds one simulation, as a JSON object");
    ensure!(
        !whole.nests_deeper_than(limits::NESTING),
        "{path}: nests deeper than the limit of {} levels",
        limits::NESTING
    );

    let mut fields: Vec<(String, Raw)> = Vec::new();
    for (key, value) in entries_in(&text)? {
        let offset = value.get().as_ptr().addr() - text.as_ptr().addr();
        let mut value = Raw::from_checked(value);
        if key == "toolInput" {
            // As text, an input keeps numbers that JavaScript cannot hold.
            value = value.string().and_then(|text| Raw::parse(&text).ok()).filter(Raw::is_object).unwrap_or(value);
        }
        let problem = match key.as_str() {
            _ if value.is_null() => continue,
            _ if fields.iter().any(|(earlier, _)| *earlier == key) && !key.starts_with(['$', '_']) => "is given twice",
            key if STRINGS.contains(&key) && value.string().is_none() => "must be a string",
            key if OBJECTS.contains(&key) && !value.is_object() => "must be an object",
            _ => {
                fields.push((key, value));
                continue;
            }
        };
        return Err(fault(offset, &format!("\"{key}\" {problem}")));
    }
    Ok(fields)
}

/// `line:column: message, near …`
fn locate(text: &str, offset: usize, message: &str) -> String {
    let before = &text[..text.floor_char_boundary(offset)];
    let start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let (line, column) = (before.matches('\n').count() + 1, before[start..].chars().count() + 1);
    let source = text[start..].lines().next().unwrap_or_default();
    let near: String = source.chars().skip(column.saturating_sub(QUOTED_CHARS / 2)).take(QUOTED_CHARS).collect();
    format!("{line}:{column}: {message}, near `{}`", near.trim())
}
