//! What most fixtures and tables of cases need.

pub use super::Driver;
pub use super::scenes::*;
pub(crate) use super::twins::twins;
pub use crate::tests::fixtures::*;
pub use crate::{Failure, FrameEvent, Id, Input, Intent};
pub use serde_json::{Value, json};
