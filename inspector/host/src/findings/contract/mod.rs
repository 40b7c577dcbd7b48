//! Checks of what a server declares and returns, and of simulations. None of them needs a view or a browser.

mod client;
mod resource;
mod result;
mod simulation;
mod tool;

pub(crate) use client::refuses_dialect;
pub use client::{check_dialect, check_result_under, check_tool_under};
pub use resource::{Hosting, check_resource, view_html};
pub use result::{check_own_tool_result, check_result, check_view_result, missing_output, tool_error};
pub use simulation::{check_simulation, unknown_simulation_keys};
pub use tool::check_tool;

use crate::json::Json;
use crate::object;

const RESOURCE_KEYS: [&str; 6] =
    ["csp", "permissions", "domain", "prefersBorder", "availableDisplayModes", "preferredDisplayMode"];

const CASED_RESULT_KEYS: &[&str] = &["structuredContent", "isError"];

/// `{"_meta":{"ui":…}}`, to paste.
pub(crate) fn ui_meta(ui: Json) -> Json {
    object! { "_meta" => object! { "ui" => ui } }
}

/// Keys that differ from a known one only in case or underscores, as servers in other languages write them.
fn misspelt_keys(owner: &Json, known: &[&'static str]) -> Vec<(String, &'static str)> {
    let meant = |key: &str| {
        known
            .iter()
            .copied()
            .find(|known| !owner.has(known) && known.eq_ignore_ascii_case(&key.replace(['_', '-'], "")))
    };
    owner
        .keys()
        .strings()
        .into_iter()
        .filter(|key| owner.has(key))
        .filter_map(|key| meant(&key).map(|known| (key, known)))
        .collect()
}
