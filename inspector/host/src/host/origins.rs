//! A trick for speed in own-origin mode: which view origins a spare proxy loads ahead of need.

use super::Config;
use super::view::Document;
use crate::json::Json;
use crate::model::app::App;
use crate::{limits, object, proxy_message};

/// The identities of the latest views' origins, the newest first.
#[derive(Default)]
pub(super) struct Origins(Vec<String>);

impl Origins {
    pub fn used(&mut self, identity: String) {
        self.0.retain(|other| *other != identity);
        self.0.insert(0, identity);
        self.0.truncate(limits::PREPARED_ORIGINS);
    }

    /// The last two views, then those of the tools that follow the selected one, then the other recent views.
    pub fn likely(&self, config: &Config, app: &App, selected: &str) -> Vec<String> {
        let selected = app.tools().position(|tool| tool.name == selected).unwrap_or(0);
        let following = app.entries.iter().cycle().skip(selected).take(app.entries.len());
        let uris = first_distinct(&mut following.filter_map(|entry| entry.tool.view_uri.clone()));
        let listed = uris.iter().filter_map(|uri| Document::foreseen_identity(config, app, uri));
        let recent = self.0.iter().cloned();
        first_distinct(&mut recent.clone().take(2).chain(listed).chain(recent))
    }
}

pub(super) fn preparation(template: &str, identities: &[String]) -> Json {
    proxy_message("prepare", object! { "template" => template, "identities" => identities.iter().collect::<Json>() })
}

fn first_distinct(names: &mut dyn Iterator<Item = String>) -> Vec<String> {
    let mut distinct = Vec::new();
    while distinct.len() < limits::PREPARED_ORIGINS
        && let Some(name) = names.next()
    {
        if !distinct.contains(&name) {
            distinct.push(name);
        }
    }
    distinct
}
