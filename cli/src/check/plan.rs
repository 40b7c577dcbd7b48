//! What to render: the cases, and the hosts, themes and modes that each is shown under.

use super::{
    Options,
    outcome::{Case, Source},
};
use crate::{
    calls::{self, CallReport},
    raw::Raw,
    server::Listing,
    session::Server,
    simulations::Fixture,
};
use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use mcp_host::{DisplayMode, model::profile::Profile};
use serde::Serialize;

#[derive(clap::Args)]
pub struct MatrixOptions {
    /// Render under these hosts
    #[arg(long = "host", value_name = "IDS", value_delimiter = ',', default_value = "claude,chatgpt,text")]
    #[arg(value_parser = PossibleValuesParser::new(Profile::built_in().iter().map(|profile| profile.id.clone())))]
    hosts: Vec<String>,
    /// Render in these themes
    #[arg(long = "theme", value_name = "NAMES", value_delimiter = ',', default_value = "light,dark")]
    #[arg(value_parser = ["light", "dark"])]
    themes: Vec<String>,
    /// Render in these display modes, where the host has them
    #[arg(long = "mode", value_name = "NAMES", value_delimiter = ',', default_value = "inline")]
    #[arg(value_parser = PossibleValuesParser::new(DisplayMode::NAMES))]
    modes: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Setting {
    pub host: String,
    pub theme: String,
    pub display_mode: String,
    #[serde(skip)]
    pub renders_views: bool,
}

impl Setting {
    pub fn label(&self) -> String {
        match self.display_mode.as_str() {
            _ if !self.renders_views => self.host.clone(),
            "inline" => format!("{} {}", self.host, self.theme),
            mode => format!("{} {} {mode}", self.host, self.theme),
        }
    }
}

impl MatrixOptions {
    /// Each once, in the order given.
    pub fn hosts(&self) -> impl Iterator<Item = &str> {
        let first = self.hosts.iter().enumerate().filter(|(index, host)| !self.hosts[..*index].contains(host));
        first.map(|(_, host)| host.as_str())
    }

    pub fn settings(&self) -> Result<Vec<Setting>> {
        let profiles = Profile::built_in();
        let mut settings = Vec::new();
        for host in &self.hosts {
            let profile = profiles.iter().find(|profile| profile.id == *host).context("unknown host")?;
            let renders_views = profile.renders_views;
            let offered = |mode: &&str| profile.display_modes.iter().any(|offered| offered.name() == *mode);
            let modes: Vec<_> = self.modes.iter().map(String::as_str).filter(offered).collect();
            // Text looks the same in every theme and mode.
            let (modes, themes) = if renders_views { (modes, usize::MAX) } else { (vec!["inline"], 1) };
            for mode in modes {
                for theme in self.themes.iter().take(themes) {
                    let (host, theme) = (host.clone(), theme.clone());
                    let setting = Setting { host, theme, display_mode: mode.into(), renders_views };
                    if !settings.contains(&setting) {
                        settings.push(setting);
                    }
                }
            }
        }
        ensure!(!settings.is_empty(), "{} has no {} mode", self.hosts.join(" or "), self.modes.join(" or "));
        Ok(settings)
    }
}

/// A case for each fixture, and for each other tool with a view.
pub fn cases(listing: &Listing, mut fixtures: Vec<Fixture>, options: &Options) -> Result<Vec<Case>> {
    for name in &options.tools {
        ensure!(listing.tool(name).is_some(), "--tool {name}: the server has no such tool. {}", listing.tool_names());
    }
    let mut cases = Vec::new();
    for tool in listing.tools().filter(|tool| options.covers(&tool.name)) {
        let mut own: Vec<_> = fixtures.extract_if(.., |fixture| fixture.tool == tool.name).collect();
        if own.is_empty() && tool.view_uri.is_some() {
            let name = "handshake only".into();
            own.push(Fixture { tool: tool.name.clone(), name, file: None, fields: Raw::empty_object() });
        }
        cases.extend(own.into_iter().map(Case::new));
    }
    Ok(cases)
}

/// Whether a case whose call has not been made would have a render.
pub fn would_render(server: &Server, case: &Case, settings: &[Setting]) -> bool {
    settings.iter().any(|setting| setting.renders_views)
        || case.result != Source::None
        || server.listing.tool(&case.tool).is_some_and(|tool| server.calls.will_call(tool, &case.fixture))
}

/// Gives each case that has no result the live one, from one call, or says why it has none.
pub async fn make_calls(server: &Server, cases: &mut [Case]) {
    for case in cases.iter_mut().filter(|case| case.result == Source::None) {
        let Some(tool) = server.listing.tool(&case.tool) else { continue };
        if !server.calls.will_call(tool, &case.fixture) {
            let consequence = "Its view got only the contract and handshake checks.";
            case.findings.push(calls::not_called(tool, &server.calls, consequence));
            continue;
        }
        CallReport { findings: case.findings, log: case.log } =
            calls::call(&server.connection, tool, &mut case.fixture).await;
        if case.fixture.result().is_some() {
            case.result = Source::Live;
        }
    }
}
