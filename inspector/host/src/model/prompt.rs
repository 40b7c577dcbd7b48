//! Something that happens only if the person agrees.

use crate::Id;
use crate::json::Json;

#[derive(Clone)]
pub struct Prompt {
    pub id: Id,
    pub question: Question,
}

#[derive(Clone)]
pub enum Question {
    OpenLink(String),
    Download(Vec<Download>),
    Sampling(Json),
    /// A view's call to a tool that is not listed.
    UnlistedTool(ToolCall),
    /// A call that may change something, from a view that nobody has asked to.
    UnaskedCall(ToolCall),
    ModelCall(ToolCall),
    Checkout(Json),
    SelectFiles,
}

/// The params of `tools/call`.
#[derive(Clone)]
pub struct ToolCall {
    pub name: String,
    pub arguments: Json,
    pub meta: Json,
}

#[derive(Clone)]
pub struct Download {
    pub name: String,
    pub source: DownloadSource,
}

#[derive(Clone)]
pub enum DownloadSource {
    /// An item of a `resources/read` result.
    Content(Json),
    Url(String),
    /// A resource that has yet to be read.
    Resource(String),
}

/// The last segment of a URI, with nothing in it that a file system or a reader could mistake.
pub(crate) fn file_name(uri: &str) -> String {
    let path = uri.split(['?', '#']).next().unwrap_or_default();
    let decoded =
        percent_encoding::percent_decode_str(path.rsplit(['/', '\\']).next().unwrap_or_default()).decode_utf8_lossy();
    // Control characters and direction marks can disguise an extension.
    let is_unsafe = |c: char| {
        c.is_control()
            || "/\\:*?\"<>|".contains(c)
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let safe: Vec<char> = decoded.chars().map(|c| if is_unsafe(c) { '_' } else { c }).collect();
    let name: String = safe.iter().skip(safe.len().saturating_sub(120)).collect();
    Some(name.trim_matches(['.', ' '])).filter(|name| !name.is_empty()).unwrap_or("download").into()
}
