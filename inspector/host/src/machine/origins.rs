//! In own-origin mode: the identity that a view's origin is made from, and which ones the next view may need.

use super::{Host, proxy_message};
use crate::catalog::Resource;
use crate::json::Json;
use crate::policy::csp::Policy;
use crate::view::View;
use crate::{Id, Setting, limits, object};

impl Host {
    /// Views of one app share an origin only if they share a policy, since each can script the others.
    fn identity(&self, uri: &str, resource: &Resource, policy: &Policy) -> String {
        let place = resource.ui().get("domain").text().unwrap_or(uri.into());
        [self.settings.get(Setting::ServerUrl), &self.app.name, &place, &policy.text].join("\n")
    }

    fn identity_of(&self, View { state, .. }: &View) -> String {
        self.identity(&state.uri, &state.resource, &state.policy)
    }

    /// The `ownOrigin` of a view that is about to load.
    pub(super) fn claim_origin(&mut self, id: Id) -> Option<Json> {
        let template = self.sandbox.template.as_ref()?;
        let identity = self.identity_of(self.views.find(id)?);
        let own_origin = object! { "template" => template, "identity" => &identity };
        self.recent_origins.retain(|other| *other != identity);
        self.recent_origins.insert(0, identity);
        self.recent_origins.truncate(limits::PREPARED_ORIGINS);
        Some(own_origin)
    }

    /// Has a spare proxy load origins ahead: that of a view which is starting, or else the likeliest to come next.
    pub fn spare_preparation(&self) -> Option<Json> {
        let template = self.sandbox.template.as_ref()?;
        let identities = if self.is_view_starting() {
            vec![self.identity_of(self.current_views().find(|view| view.state.mounted)?)]
        } else {
            self.likely_identities()
        };
        let identities: Json = identities.iter().collect();
        Some(proxy_message("prepare", object! { "template" => template, "identities" => identities }))
    }

    /// The last two views, then those of the tools that follow the selected one, then the other recent views.
    fn likely_identities(&self) -> Vec<String> {
        let entries = &self.app.entries;
        let is_selected = |name: &str| self.editor.tool.as_ref().is_some_and(|tool| tool.name == name);
        let selected = entries.iter().position(|entry| is_selected(&entry.tool.name)).unwrap_or(0);
        let following = entries.iter().cycle().skip(selected).take(entries.len());
        let uris = first_distinct(&mut following.filter_map(|entry| entry.tool.view_uri.clone()));
        let listed = uris.iter().filter_map(|uri| {
            // The policy of a resource that has yet to be read is unknown.
            let resource = Some(self.app.resource(uri)).filter(|resource| resource.item.is_present())?;
            let policy =
                Policy::new(&resource.ui().get("csp"), &*self.profile()?, &self.sandbox, &self.environment.page_origin);
            Some(self.identity(uri, &resource, &policy))
        });
        let recent = self.recent_origins.iter().cloned();
        first_distinct(&mut recent.clone().take(2).chain(listed).chain(recent))
    }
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
