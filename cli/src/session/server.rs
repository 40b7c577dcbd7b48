//! A server that is used with nobody watching: connected, listed, and guarded against calls that nobody allowed.

use crate::{
    app,
    calls::CallOptions,
    raw::Raw,
    server::{Connection, Connector, Listing, OnProgress, Prompt, RequestError},
    simulations::{Fixture, Folder},
    terminal::{self, inert},
    web::Backend,
};
use anyhow::Result;
use mcp_host::findings::Finding;
use std::io::IsTerminal;

pub struct Server {
    pub connection: Connection,
    pub listing: Listing,
    pub calls: CallOptions,
    /// About the simulation files.
    file_findings: Vec<Finding>,
}

impl Server {
    /// Also gives the simulations, with a fixture for each call that is to be made. It calls no tool.
    pub async fn open(connector: &Connector, calls: CallOptions) -> Result<(Server, Vec<Fixture>)> {
        let options = &connector.options;
        let Folder { mut fixtures, findings: mut file_findings, .. } =
            Folder::read_whole(options.simulations.as_deref())?;
        terminal::say(&format!("Connecting to {}", inert(&options.label())));
        let prompt: Prompt = &|link| terminal::offer_link("Sign in at", link, true);
        // The browser flow for OAuth needs a person to finish it.
        let prompt = std::io::stdin().is_terminal().then_some(prompt);
        let connection = connector.connect(!options.no_ui_extension, prompt).await?;
        let listing = Listing::read(&connection).await?;
        file_findings.extend(app::unknown_tools(&listing, &fixtures));
        calls.add_fixtures(&listing, &mut fixtures)?;
        Ok((Server { connection, listing, calls, file_findings }, fixtures))
    }

    /// What is wrong with the files, the lists and the messages so far.
    pub fn findings(&self) -> Vec<Finding> {
        let faults = self.connection.with_faults(|faults| faults.all());
        self.file_findings.iter().chain(&self.listing.findings).cloned().chain(faults).collect()
    }

    pub async fn ensure_alive(&self) -> Result<()> {
        if self.connection.is_closed() { Err(self.connection.failure("the server went away").await) } else { Ok(()) }
    }
}

impl Backend for Server {
    async fn answer(&self, method: &str, params: Raw, _: OnProgress<'_>) -> Result<Raw, RequestError> {
        let name = params.get("name").and_then(|name| name.string()).unwrap_or_default();
        // The element withholds such a call. This holds even if a view has got the better of the page.
        if method == "tools/call" && !self.listing.tool(&name).is_some_and(|tool| self.calls.allows(tool)) {
            return Err(RequestError::local(format!("{name} is not marked read-only, and --call does not name it.")));
        }
        self.connection.ask(method, params).await
    }
}
