//! What most fixtures and tables of cases need.

pub use super::Driver;
pub use super::scenes::*;
pub use crate::fixtures::*;
pub use mcp_host::{Failure, FrameEvent, Id, Input, Intent};
pub use serde_json::{Value, json};
