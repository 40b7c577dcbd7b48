//! The real binary, in all that needs no browser. Its servers are the scripted ones of `tests/cli/servers`.

mod answers;
mod arguments;
mod config;
mod conformance;
mod connecting;
mod findings;
mod inspect;
mod reports;
mod simulations;
mod snapshot;
mod support;
mod verdicts;
