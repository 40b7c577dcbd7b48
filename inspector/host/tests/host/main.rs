//! The host, driven as the element drives it, on simulated time. One binary, so that it links once.

#![cfg(not(target_arch = "wasm32"))]

mod driver;
mod fixtures;

mod app_changes;
mod chat;
mod client;
mod consent;
mod context;
mod csp;
mod display;
mod families;
mod findings_page;
mod handshake;
mod isolation;
mod lifecycle;
mod limits;
mod links;
mod messages;
mod metadata;
mod origins;
mod parts;
mod profiles;
mod properties;
mod resources;
mod results;
mod server_calls;
mod simulations;
mod sizing;
mod switches;
mod teardown;
mod trace;
mod values;
mod view_state;
mod view_tools;
