//! Findings: what went wrong, whose fault it is, and the fix. Each family's file declares and tests its own.

#[macro_use]
mod kind;

pub mod contract;
mod finding;
mod log;
#[cfg(not(target_arch = "wasm32"))]
mod wire;

pub mod clients;
pub mod command;
pub mod csp;
pub mod embedding;
pub mod handshake;
pub mod layout;
pub mod loader;
pub mod messages;
pub mod resources;
pub mod results;
pub mod runtime;
pub mod sandbox;
pub mod simulations;
pub mod tools;

pub use finding::{Finding, Fix};
pub use kind::{Blame, Code, Family, Kind, Severity};
pub use log::{Findings, Scope};

/// In the order of docs/findings.md, which is generated from them.
pub const FAMILIES: &[Family] = &[
    embedding::FAMILY,
    simulations::FAMILY,
    sandbox::FAMILY,
    tools::FAMILY,
    resources::FAMILY,
    results::FAMILY,
    clients::FAMILY,
    handshake::FAMILY,
    messages::FAMILY,
    runtime::FAMILY,
    csp::FAMILY,
    layout::FAMILY,
    loader::FAMILY,
    command::FAMILY,
];

pub fn kinds() -> impl Iterator<Item = Code> {
    FAMILIES.iter().flat_map(|family| family.kinds).copied()
}

/// `limit-exceeded`, whose fault is that of whoever sent too much.
pub fn limit_exceeded(blame: Blame, what: &str, limit: &str, consequence: &str) -> Finding {
    Finding::from(embedding::LimitExceeded { what, limit, consequence }).with_blame(blame)
}

/// Names for a sentence: the first few, and how many more there are.
pub fn listing<T: AsRef<str>>(names: &[T]) -> String {
    let shown = names.iter().take(20).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    match names.len() {
        0 => "none".into(),
        1..=20 => shown,
        all => format!("{shown} and {} more", all - 20),
    }
}

/// A size as people read it.
pub fn size_text(bytes: usize) -> String {
    match bytes {
        0..1_000 => format!("{bytes} B"),
        1_000..1_000_000 => format!("{}.{} KB", bytes / 1_000, bytes / 100 % 10),
        _ => format!("{}.{} MB", bytes / 1_000_000, bytes / 100_000 % 10),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_has_a_fixture_and_a_twin() {
        let listed = [
            clients::fixtures::CODES,
            csp::fixtures::CODES,
            embedding::fixtures::CODES,
            handshake::fixtures::CODES,
            layout::fixtures::CODES,
            messages::fixtures::CODES,
            resources::fixtures::CODES,
            results::fixtures::CODES,
            runtime::fixtures::CODES,
            sandbox::fixtures::CODES,
            simulations::fixtures::CODES,
            tools::fixtures::CODES,
        ]
        .concat();
        let elsewhere = [command::FAMILY.kinds, loader::FAMILY.kinds].concat();
        let own = kinds().filter(|kind| !elsewhere.contains(kind)).map(|kind| kind.code);
        let bare: Vec<_> = own.filter(|code| !listed.contains(&code.replace('-', "_").as_str())).collect();
        assert!(bare.is_empty(), "these codes need a fixture and a twin: {bare:?}");
    }

    #[test]
    fn each_finding_lists_its_fields_in_the_order_that_its_wording_uses_them() {
        for kind in kinds() {
            let wording = [kind.message, kind.fix].concat();
            let mut used = Vec::new();
            for name in wording.split('<').skip(1).map(|rest| rest.split('>').next().unwrap().replace(' ', "_")) {
                if !used.contains(&name) {
                    used.push(name);
                }
            }
            assert_eq!(used, kind.fields, "{}", kind.code);
        }
    }
}
