//! Opening links and saving files, once the host has agreed to it.

use super::window;
use gloo::timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use mcp_host::Json;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};

/// Long enough for any browser to have started the download.
const KEEP_URL_MS: u32 = 30_000;

pub fn open_link(url: &str) -> Result<(), JsValue> {
    click(url, None)
}

/// Saves `{name, text | blob | url}`.
pub fn save(file: &Json) -> Result<(), JsValue> {
    let name = file.get("name").string();
    if let Some(url) = file.get("url").text() {
        return click(&url, Some(&name));
    }
    let part = match file.get("text") {
        text if text.is_string() => text.js().clone(),
        _ => Uint8Array::from(
            mcp_host::model::content::decode_base64(&file.get("blob")).ok_or("the file has no content")?.as_slice(),
        )
        .into(),
    };
    // A blob URL has the page's origin, so the app's own type, which could be HTML, is never put on it.
    let options = BlobPropertyBag::new();
    options.set_type("application/octet-stream");
    let url =
        Url::create_object_url_with_blob(&Blob::new_with_str_sequence_and_options(&Array::of1(&part), &options)?)?;
    click(&url, Some(&name))?;
    Timeout::new(KEEP_URL_MS, move || drop(Url::revoke_object_url(&url))).forget();
    Ok(())
}

fn click(url: &str, download: Option<&str>) -> Result<(), JsValue> {
    let link: HtmlAnchorElement =
        window().document().ok_or("there is no document")?.create_element("a")?.unchecked_into();
    link.set_href(url);
    link.set_rel("noopener noreferrer");
    if !url.starts_with("blob:") {
        // Another origin may answer with a page, which must not replace the embedder's.
        link.set_target("_blank");
    }
    if let Some(name) = download {
        link.set_download(name);
    }
    link.click();
    Ok(())
}
