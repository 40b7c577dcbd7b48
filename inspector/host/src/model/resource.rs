//! A view's resource: its HTML and the metadata that goes with it.

use super::meta_of;
use crate::json::Json;
use crate::{DisplayMode, object};

pub const MIME_TYPE: &str = "text/html;profile=mcp-app";

#[derive(Clone, Default, PartialEq)]
pub struct Resource {
    /// The item of a `resources/read` result.
    pub item: Json,
    /// The same URI's entry in `resources/list`, if there is one.
    pub listed: Json,
}

impl Resource {
    pub(crate) fn has_content(item: &Json) -> bool {
        item.has("text") || item.has("html") || item.has("blob")
    }

    /// The HTML, or why there is none.
    pub(crate) fn html(&self) -> Result<Json, String> {
        let text = self.item.get("text").or(self.item.get("html"));
        let html = if text.is_present() {
            text
        } else {
            let blob = Some(self.item.get("blob")).filter(Json::is_present).ok_or("it has neither text nor blob")?;
            let bytes = super::content::decode_base64(&blob).ok_or("its blob is not base64")?;
            String::from_utf8(bytes).map_err(|_| "its blob is not UTF-8")?.into()
        };
        match html {
            html if !html.is_string() => Err("its text is not a string".into()),
            html if html.len() < 1024 && html.string().trim().is_empty() => Err("it is empty".into()),
            html if !html.mentions("<") => Err(format!("its text has no tags, and reads {}", html.brief())),
            html => Ok(html),
        }
    }

    pub(crate) fn mime_type(&self) -> Option<String> {
        self.item.get("mimeType").or(self.listed.get("mimeType")).text()
    }

    /// The MIME type, if it is no spelling of an app's.
    pub(crate) fn foreign_mime_type(&self) -> Option<String> {
        let bare = |mime: &str| mime.replace([' ', '"'], "").to_ascii_lowercase().replace(";charset=utf-8", "");
        self.mime_type()
            .filter(|mime| ![MIME_TYPE, "text/html+mcp", "text/html+skybridge"].contains(&bare(mime).as_str()))
    }

    /// Whether the resource is in ChatGPT's own dialect, whose views need no handshake.
    pub(crate) fn is_skybridge(&self) -> bool {
        self.mime_type().is_some_and(|mime| mime.contains("skybridge"))
    }

    /// The entry whose metadata counts. The item's wins whole; the two are never merged.
    pub(crate) fn described(&self) -> &Json {
        let has_ui = |entry: &Json| meta_of(entry).has("ui") || !ui_of(&meta_of(entry)).is_empty();
        if !has_ui(&self.item) && has_ui(&self.listed) { &self.listed } else { &self.item }
    }

    /// `_meta.ui`, with ChatGPT's spellings filling its gaps.
    pub fn ui(&self) -> Json {
        ui_of(&meta_of(self.described()))
    }

    /// `_meta.ui` alone.
    pub(crate) fn standard_ui(&self) -> Json {
        meta_of(self.described()).get("ui")
    }

    pub fn prefers_border(&self) -> bool {
        self.ui().get("prefersBorder").boolean() != Some(false)
    }

    pub(crate) fn display_modes(&self) -> Option<Vec<DisplayMode>> {
        DisplayMode::declared(&self.ui().get("availableDisplayModes"))
    }

    pub(crate) fn preferred_mode(&self) -> Option<DisplayMode> {
        let meta = meta_of(self.described());
        let openai_modes = meta.get("openai/ui").get("availableDisplayModes");
        let opens_fullscreen = openai_modes.includes("inline") && openai_modes.includes("fullscreen");
        DisplayMode::named(&self.ui().get("preferredDisplayMode").string())
            .or(opens_fullscreen.then_some(DisplayMode::Fullscreen))
    }
}

fn ui_of(meta: &Json) -> Json {
    let csp = meta.get("openai/widgetCSP");
    let modes = meta.get("openai/ui");
    let translated = object! {
        "csp" => csp.is_object().then(|| object! {
            "connectDomains" => csp.get("connect_domains"),
            "resourceDomains" => csp.get("resource_domains"),
            "frameDomains" => csp.get("frame_domains"),
        }),
        "prefersBorder" => meta.get("openai/widgetPrefersBorder"),
        "domain" => meta.get("openai/widgetDomain"),
        "availableDisplayModes" => modes.get("availableDisplayModes"),
        "preferredDisplayMode" => modes.get("preferredDisplayMode"),
    };
    translated.merged(&meta.get("ui"))
}
