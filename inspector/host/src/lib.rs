//! The MCP Apps host, as a state machine with no browser in it.
//!
//! [`Host::handle`] takes the time and an [`Input`] and returns [`Output`]s. Every protocol and policy decision is made
//! here. The element's UI reads through the host's accessors and sends it [`Intent`]s.
//!
//! Each module uses only those above it in this file. docs/architecture.md says who owns what.

// A panic in wasm stops every element on the page.
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing))]

pub mod json;

#[macro_use]
pub mod model;

mod io;
pub mod limits;

pub mod findings;

mod effects;

pub mod host;

pub mod workbench;

mod root;

#[cfg(test)]
mod tests;

pub use effects::trace;
pub use io::{Environment, Failure, FrameEvent, Id, Input, Intent, Millis, Output, Sequence, Service, Source};
pub use json::Json;
pub use model::proxy::proxy_message;
pub use model::settings::{DisplayMode, Setting};
pub use root::{Host, Status};
