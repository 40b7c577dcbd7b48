//! What a view runs: its resource, read and checked, and the policy that it runs under.

use super::{Context, Stage};
use crate::effects::ViewJob;
use crate::findings::contract::{Hosting, check_dialect, check_resource, refuses_dialect, view_html};
use crate::findings::resources::{ResourceHeavy, ResourceMissing, ResourceUnreadable, ResourceUriMismatch};
use crate::findings::tools::LinkInvalid;
use crate::findings::{listing, size_text};
use crate::host::Config;
use crate::json::Json;
use crate::model::app::App;
use crate::model::policy::csp::Policy;
use crate::model::policy::permissions::allow_attribute;
use crate::model::profile::Profile;
use crate::model::resource::Resource;
use crate::{Failure, Millis, Setting, object};

#[derive(Default)]
pub struct Document {
    uri: String,
    resource: Resource,
    html: Json,
    policy: Policy,
    origin: String,
    asked_at: Millis,
    read_time: Millis,
}

impl Document {
    pub(super) fn new(uri: String, app: &App, now: Millis) -> Document {
        Document { resource: app.resource(&uri), uri, asked_at: now, ..Document::default() }
    }

    pub fn uri(&self) -> &str {
        &self.uri
    }

    pub fn resource(&self) -> &Resource {
        &self.resource
    }

    /// Missing until it has been read and found good.
    pub fn html(&self) -> &Json {
        &self.html
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// The origin that the view's requests carry.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    pub fn read_time(&self) -> Millis {
        self.read_time
    }

    pub(super) fn set_origin(&mut self, origin: &str) {
        self.origin = origin.into();
    }

    pub(super) fn allow(&self, profile: &Profile) -> String {
        allow_attribute(&self.resource.ui(), profile)
    }

    /// What its origin is made from. Views of one app share one only if they share a policy, since each can script the
    /// others.
    pub(crate) fn identity(&self, config: &Config, app: &App) -> String {
        let place = self.resource.ui().get("domain").text().unwrap_or(self.uri.clone());
        let identity = [config.settings().get(Setting::ServerUrl), &app.name, &place, &self.policy.text].join("\n");
        if app.id.is_empty() { identity } else { format!("{identity}\n{}", app.id) }
    }

    /// The same for a view that has yet to open. None if its resource, and so its policy, has yet to be read.
    pub(crate) fn foreseen_identity(config: &Config, app: &App, uri: &str) -> Option<String> {
        let mut document = Some(Document::new(uri.into(), app, 0)).filter(|it| it.resource.item.is_present())?;
        document.make_policy(config, config.profile()?);
        Some(document.identity(config, app))
    }

    pub(crate) fn is_stale(&self, old: &App, app: &App) -> bool {
        let now = app.resource(&self.uri);
        if now.item.is_present() || old.resource(&self.uri).item.is_present() {
            now != self.resource
        } else {
            now.listed != self.resource.listed
        }
    }

    /// Follows the tool's link. True if the resource is at hand; if not, it is being read, or the view has failed.
    pub(super) fn find(&self, cx: &mut Context) -> bool {
        let uri = self.uri.as_str();
        if !uri.starts_with("ui://") {
            cx.fail(LinkInvalid { tool: &cx.call.tool().name, uri }.into());
            return false;
        }
        cx.reach(Stage::Resource);
        if self.resource.item.is_present() {
            return true;
        }
        if cx.config.callbacks().request {
            let purpose = cx.purpose(ViewJob::ReadResource);
            cx.effects.request("resources/read", &format!("resources/read {uri}"), object! { "uri" => uri }, purpose);
        } else if self.resource.listed.is_present() {
            self.missing(cx, "its entry in app.resources has no text or blob, and onrequest is not set");
        } else {
            self.missing(cx, "it is not in app.resources, and onrequest is not set");
        }
        false
    }

    /// True if the server gave something to check.
    pub(super) fn take_read(&mut self, cx: &mut Context, outcome: Result<&Json, &Failure>) -> bool {
        let (uri, contents) =
            (self.uri.as_str(), outcome.map(|result| result.get("contents").items()).unwrap_or_default());
        let Some(item) = contents.iter().find(|item| item.get("uri").is(uri)).or(contents.first()) else {
            match outcome {
                Ok(_) => self.missing(cx, "the server returned no contents"),
                Err(failure) if !self.resource.listed.is_present() && means_not_found(failure) => {
                    self.missing(cx, &failure.message)
                }
                Err(failure) => {
                    cx.fail(ResourceUnreadable { tool: &cx.call.tool().name, uri, cause: &failure.message }.into())
                }
            }
            return false;
        };
        if !item.get("uri").is(uri) {
            cx.raise(ResourceUriMismatch { uri, other: &item.get("uri").brief() });
        }
        (self.resource.item, self.read_time) = (item.clone(), cx.now() - self.asked_at);
        true
    }

    fn missing(&self, cx: &mut Context, cause: &str) {
        let advice =
            if cx.config.callbacks().request { "" } else { " Put the resource in app.resources, or set onrequest." };
        let uris = &listing(&cx.app.resource_uris());
        cx.fail(ResourceMissing { tool: &cx.call.tool().name, uri: &self.uri, cause, uris, advice }.into());
    }

    /// True if there is HTML to run.
    pub(super) fn check(&mut self, cx: &mut Context) -> bool {
        if let Some(refusal) = check_dialect(cx.call.tool(), &self.resource, cx.profile) {
            cx.fail(refusal);
            return false;
        }
        match view_html(&self.uri, &self.resource) {
            Ok(html) => self.html = html,
            Err(refusal) => {
                cx.fail(*refusal);
                return false;
            }
        }
        self.make_policy(cx.config, cx.profile);
        let (isolation, server_url) = (cx.config.sandbox().isolation, cx.config.settings().get(Setting::ServerUrl));
        let hosting = Hosting {
            profile: cx.profile,
            policy: &self.policy,
            isolation,
            server_url,
            is_unattended: cx.config.is_unattended(),
        };
        cx.effects.raise_all(cx.scope(), check_resource(&self.uri, &self.resource, &hosting));
        if self.html.len() > 1 << 20 || self.read_time > 10_000 {
            let time =
                &if self.read_time > 0 { format!(" and took {} ms to read", self.read_time) } else { String::new() };
            cx.raise(ResourceHeavy { uri: &self.uri, size: &size_text(self.html.len()), time });
        }
        true
    }

    fn make_policy(&mut self, config: &Config, profile: &Profile) {
        let page_origin = &config.environment().page_origin;
        let ui = if refuses_dialect(profile) { self.resource.standard_ui() } else { self.resource.ui() };
        self.policy = Policy::new(&ui.get("csp"), profile, config.sandbox(), page_origin);
    }
}

/// MCP has had two codes for it, and some SDKs only say it in words.
fn means_not_found(failure: &Failure) -> bool {
    let message = failure.message.to_ascii_lowercase();
    [Failure::RESOURCE_NOT_FOUND, Failure::INVALID_PARAMS].contains(&failure.code)
        || ["not found", "unknown resource", "no such"].iter().any(|words| message.contains(words))
}
