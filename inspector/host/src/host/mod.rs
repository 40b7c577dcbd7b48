//! What any MCP Apps host does: it is set up, runs views, and holds each to the protocol and to its policy.

mod config;
mod frames;
mod origins;
mod uploads;
pub mod view;
mod views;

pub(crate) use config::Change;
pub use config::{Callbacks, Config};
pub use uploads::Upload;
pub(crate) use views::Scene;
pub use views::Views;
