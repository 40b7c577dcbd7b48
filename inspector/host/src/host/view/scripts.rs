//! What a view's scripts are seen to do: console lines, errors, and the use of what the sandbox withholds.

use super::document::Document;
use super::{Context, capabilities};
use crate::effects::trace::Lane;
use crate::findings::handshake::{OpenAiUnavailable, SdkRefused, SdkWarning};
use crate::findings::results::ResultInvalid;
use crate::findings::runtime::{ApiWithheld, RelativeUrl, UncaughtError};
use crate::findings::sandbox::StorageInMemory;
use crate::findings::{Finding, Scope};
use crate::json::Json;
use crate::model::profile::Feature;
use crate::model::runtime_report::Uncaught;

/// The subject of an uncaught error that a blocked connection would explain.
pub(super) const FAILED_FETCH: &str = "fetch";

const OPEN_LINK: &str = "Ask the host with ui/open-link, which is app.openLink() in the SDK.";
const OWN_DIALOG: &str = "Draw the dialog inside the view.";
const PERMISSION: &str =
    "Declare it in the resource's _meta.ui.permissions, and work without it where the host refuses.";

/// Each API that the runtime can report, its name in a sentence, and what to do instead.
const WITHHELD: &[(&str, &str, &str)] = &[
    ("alert", "alert()", OWN_DIALOG),
    ("confirm", "confirm()", OWN_DIALOG),
    ("prompt", "prompt()", OWN_DIALOG),
    ("print", "print()", "Offer a file with ui/download-file."),
    ("window.open", "window.open()", OPEN_LINK),
    ("popup-link", "a link that opens a new window", OPEN_LINK),
    ("top-navigation", "navigation of the page", OPEN_LINK),
    ("download-link", "a download link", "Ask the host with ui/download-file, which is app.downloadFile() in the SDK."),
    ("webrtc", "WebRTC", "Use fetch or a WebSocket to an origin in connectDomains."),
    ("camera", "the camera", PERMISSION),
    ("microphone", "the microphone", PERMISSION),
    ("geolocation", "geolocation", PERMISSION),
    ("clipboard-write", "the clipboard", PERMISSION),
    ("fullscreen", "requestFullscreen()", "Ask the host with ui/request-display-mode."),
    ("path-routing", "path routing in an opaque origin", "Route by hash or in memory, or put {id} in sandbox-url."),
];

pub(super) fn trace_line(cx: &mut Context, label: &str, text: &str, is_error: bool) {
    let line =
        cx.effects.record_cause(Some(cx.id), Lane::Console, label, Json::from(text).serialize().unwrap_or_default());
    if is_error {
        cx.effects.trace_mut().mark_error(line);
    }
}

pub(super) fn console(cx: &mut Context, level: &str, text: &str) {
    trace_line(cx, &format!("console.{level}"), text, level == "error");
    if level == "warn" && is_sdk_warning(text) {
        cx.raise(SdkWarning { text });
    }
}

/// This leans on the SDK's wording, which a browser test pins. Replacing a handler is no fault.
fn is_sdk_warning(text: &str) -> bool {
    ["[MCP Apps]", "[ext-apps]"].iter().any(|tag| text.starts_with(tag)) && !text.contains("handler replaced")
}

pub(super) fn withheld(cx: &mut Context, reported: &str) {
    if let Some((_, api, fix)) = WITHHELD.iter().find(|(known, ..)| *known == reported) {
        let is_popup = matches!(reported, "window.open" | "popup-link");
        cx.raise(ApiWithheld {
            api,
            caveat: &cx.profile.caveat(is_popup && cx.profile.is_looser_about("popups")),
            fix,
        });
    }
}

pub(super) fn used(cx: &mut Context, feature: &str) {
    let (name, switch) = match feature {
        "storage" => return cx.raise(StorageInMemory {}),
        "eval" => ("eval", "eval"),
        "wasm" => ("WebAssembly", "eval"),
        "blob-worker" => ("a blob: worker", "blobWorkers"),
        _ => return,
    };
    if cx.profile.csp_allows(switch) == Some(true) {
        capabilities::note_use(cx, name, &|profile| profile.csp_allows(switch) == Some(false));
    }
}

pub(super) fn uncaught(cx: &mut Context, error: &Uncaught, document: &Document, has_blocked_connection: bool) {
    let message = error.message.as_str();
    trace_line(cx, "uncaught error", message, true);
    let is_fetch = is_failed_fetch(message);
    // The SDK throws what it refuses, and that has been put down to whoever sent it.
    let is_refusal = cx.life.failure() == Some(SdkRefused::CODE)
        || (error.is_swallowed && cx.effects.findings().has(Scope::Outcome(cx.call.id), ResultInvalid::CODE));
    // Browsers report the first as an error though nothing failed.
    if message.contains("ResizeObserver loop") || is_refusal || (is_fetch && has_blocked_connection) {
        return;
    }
    if let Some((_, url)) = message.split_once("Failed to parse URL from ") {
        return cx.raise(RelativeUrl { url });
    }
    let hint = if error.is_swallowed {
        " The SDK swallows errors in its handlers, so the console does not show this."
    } else if is_fetch {
        &format!(" If the API is up, the usual cause is CORS: it must allow the origin {}.", document.origin())
    } else if message.starts_with("Script error") {
        " The browser hides the details of a cross-origin script's error: add crossorigin to its script tag."
    } else {
        ""
    };
    let finding = Finding::from(UncaughtError { message: message.trim_end_matches('.'), place: &error.place, hint });
    cx.raise(finding.with_subject(if is_fetch { FAILED_FETCH } else { "" }));
    let is_about_openai =
        message.contains("openai") || (message.contains("undefined") && document.html().mentions("window.openai."));
    if is_about_openai && !cx.profile.has(Feature::OpenAi) && !cx.is_initialized() {
        cx.raise(OpenAiUnavailable { host: &cx.profile.label });
    }
    cx.life.note_script_fault(UncaughtError::CODE, false);
}

/// As Chromium, Firefox and Safari word it.
fn is_failed_fetch(message: &str) -> bool {
    ["TypeError: Failed to fetch", "NetworkError when attempting to fetch", "TypeError: Load failed"]
        .iter()
        .any(|wording| message.contains(wording))
        && !message.contains("imported module")
}
