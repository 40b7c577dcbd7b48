//! A fixture and a healthy twin for every finding.

mod csp;
mod embedding;
mod handshake;
mod layout;
mod messages;
mod resources;
mod results;
mod runtime;
mod sandbox;
mod tools;

#[test]
fn every_code_has_a_fixture_and_a_twin() {
    let listed = [
        csp::CODES,
        embedding::CODES,
        handshake::CODES,
        layout::CODES,
        messages::CODES,
        resources::CODES,
        results::CODES,
        runtime::CODES,
        sandbox::CODES,
        tools::CODES,
    ];
    crate::driver::twins::assert_all_have_fixtures(mcp_host::findings::CATALOG.iter().map(|kind| kind.name), &listed);
}
