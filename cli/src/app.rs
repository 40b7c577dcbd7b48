//! The element's `app`: a server's lists joined with the simulations.

use crate::{
    raw::Raw,
    server::{Connection, Listing},
    simulations::Fixture,
};
use mcp_host::findings::{Finding, command::SimulationUnknownTool};

pub fn assemble(connection: &Connection, listing: &Listing, fixtures: &[Fixture]) -> Raw {
    let tools = listing.tools.iter().map(|listed| {
        let own = fixtures.iter().filter(|fixture| fixture.tool == listed.tool.name);
        Raw::object([("tool", listed.raw.clone()), ("simulations", Raw::array(own.map(Fixture::to_raw)))])
    });
    Raw::object([
        ("name", Raw::of(connection.name().unwrap_or("MCP server"))),
        ("tools", Raw::array(tools)),
        ("resources", Raw::array(listing.resources.iter().cloned())),
    ])
}

/// A finding for each simulation whose tool the server does not list.
pub fn unknown_tools(listing: &Listing, fixtures: &[Fixture]) -> Vec<Finding> {
    let unknown = fixtures.iter().filter(|fixture| listing.tool(&fixture.tool).is_none());
    let finding = |Fixture { file, tool, .. }: &Fixture| {
        let file = file.as_deref().unwrap_or("".as_ref()).display().to_string();
        SimulationUnknownTool { file: &file, tool, known: &listing.tool_names() }.into()
    };
    unknown.map(finding).collect()
}
