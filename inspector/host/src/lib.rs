//! The MCP Apps host, as a state machine with no browser in it.
//!
//! [`Host::handle`] takes the time and an [`Input`] and returns [`Output`]s. Every protocol and policy decision is made
//! here. The element's UI reads the host's public state and sends it [`Intent`]s.

// A panic in wasm stops every element on the page.
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing))]

pub mod catalog;
pub mod content;
mod contract;
pub mod conversation;
mod effects;
pub mod findings;
mod io;
pub mod json;
pub mod limits;
mod machine;
pub mod policy;
pub mod profile;
pub mod settings;
pub mod sizing;
mod table;
pub mod trace;
pub mod view;

pub use io::{Environment, Failure, FrameEvent, Id, Input, Intent, Millis, Output, Service, Source};
pub use json::Json;
pub use machine::{Callbacks, Draft, Editor, Host, ModelPart, Status, proxy_message};
pub use settings::{DisplayMode, Setting};
