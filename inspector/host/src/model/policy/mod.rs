//! What a view may reach: its isolation, its content security policy and its device permissions.

pub mod csp;
pub mod isolation;
pub(crate) mod permissions;
pub(crate) mod url;
