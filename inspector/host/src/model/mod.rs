//! Plain values, each decoded once: what a server offers, what a view sends, and how the element is set up.

#[macro_use]
pub mod words;

pub mod app;
pub mod call;
pub mod content;
pub mod host_context;
pub(crate) mod message;
pub mod mocks;
pub mod pager;
pub mod policy;
pub mod profile;
pub mod prompt;
pub(crate) mod proxy;
pub(crate) mod request;
pub mod resource;
pub(crate) mod runtime_report;
pub mod settings;
pub mod simulation;
pub mod switches;
pub mod tool;

use crate::json::Json;

/// `_meta`, or the `meta` that some serialisers write for it.
pub(crate) fn meta_of(owner: &Json) -> Json {
    owner.get("_meta").or(owner.get("meta"))
}
