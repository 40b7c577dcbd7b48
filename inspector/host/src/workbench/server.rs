//! The server that is in use: which one it is, and what it offers, from `app` and from what `client` lists.

use crate::effects::{Effects, Purpose};
use crate::findings::embedding::{AppMalformed, CallbackFailed};
use crate::findings::tools::{CursorRepeated, NoViews};
use crate::findings::{Blame, Finding, Scope, limit_exceeded};
use crate::host::Config;
use crate::json::Json;
use crate::model::app::App;
use crate::model::pager::{Cut, Pager};
use crate::{Failure, Intent, Setting, limits, object};
use std::rc::Rc;

/// Two apps are of one server if this is the same.
#[derive(PartialEq)]
enum Identity {
    Declared(String),
    Client { number: u32, url: String },
    Named { name: String, url: String },
}

/// The app has been replaced.
pub(crate) struct Succession {
    pub old: Rc<App>,
    pub is_other_server: bool,
}

#[derive(Default)]
pub(crate) struct Server {
    /// The `app` property.
    given: Rc<App>,
    /// The same, with what the client has listed.
    app: Rc<App>,
    /// `{name}`, or `{problem}` for something that is not a client.
    client: Json,
    /// Counts the clients that have been set.
    clients: u32,
    /// `{tools, resources}`, from the last listing that ended.
    lists: Option<Json>,
    listing: Option<Listing>,
    /// Of the last app that there was.
    identity: Option<Identity>,
    /// What was asked for before there were any tools.
    deferred: Vec<Intent>,
}

struct Listing {
    /// Set once the tools are all in, and the resources are being listed.
    tools: Option<Vec<Json>>,
    pager: Pager<Json>,
    problems: Vec<Finding>,
}

impl Listing {
    fn start(effects: &mut Effects, tools: Option<Vec<Json>>, problems: Vec<Finding>) -> Listing {
        let listing =
            Listing { tools, pager: Pager::new(|item: &Json| item.get("uri").or(item.get("name")).string()), problems };
        listing.request(effects, Json::default());
        listing
    }

    fn key(&self) -> &'static str {
        if self.tools.is_some() { "resources" } else { "tools" }
    }

    fn method(&self) -> String {
        format!("{}/list", self.key())
    }

    fn request(&self, effects: &mut Effects, cursor: Json) {
        effects.request(&self.method(), &self.method(), object! { "cursor" => cursor }, Purpose::List);
    }

    fn failure(&self, outcome: &Result<Json, Failure>) -> Option<Finding> {
        let cause = &match outcome {
            // A server need not have resources to list.
            Err(failure) if self.tools.is_some() && failure.code == Failure::UNKNOWN_METHOD => return None,
            Err(failure) => failure.message.clone(),
            Ok(page) if page.get(self.key()).is_array() => return None,
            Ok(_) => format!("its answer has no {} array", self.key()),
        };
        Some(CallbackFailed { callback: "client", what: &self.method(), cause }.into())
    }
}

impl Server {
    pub fn app(&self) -> &App {
        &self.app
    }

    pub fn is_listing(&self) -> bool {
        self.listing.is_some()
    }

    /// Whether this is a request that has to wait for the first listing.
    pub fn must_defer(&self, intent: &Intent) -> bool {
        self.is_listing()
            && self.lists.is_none()
            && matches!(intent, Intent::Run(_) | Intent::Probe(_) | Intent::Send(_))
    }

    pub fn defer(&mut self, intent: Intent) {
        self.deferred.push(intent);
    }

    pub fn take_deferred(&mut self) -> Vec<Intent> {
        std::mem::take(&mut self.deferred)
    }

    /// Takes in `app` and `client`, if they are among the changes.
    pub fn configure(&mut self, effects: &mut Effects, config: &Config, changes: &Json) -> Option<Succession> {
        let changed = |name: &str| Some(changes.get(name)).filter(|value| !value.is_missing());
        let given = changed("app").and_then(|app| self.given.successor(&app)).map(Rc::new);
        let client = changed("client").filter(|client| client.is_present() || self.client.is_present());
        let (has_new_app, has_new_client) = (given.is_some(), client.is_some());
        self.given = given.unwrap_or(self.given.clone());
        self.client = client.unwrap_or(self.client.clone());
        self.clients += u32::from(has_new_client);
        let is_other_server = self.identify(config);
        if is_other_server {
            effects.restart_trace();
            (self.lists, self.deferred) = (None, Vec::new());
        }
        if is_other_server || has_new_client {
            effects.findings_mut().clear(Scope::Listing);
            self.list_again(effects);
        }
        (has_new_app || has_new_client || is_other_server)
            .then(|| Succession { old: self.rebuild(effects), is_other_server })
    }

    /// True if there was another server before this one.
    fn identify(&mut self, config: &Config) -> bool {
        let url = config.settings().get(Setting::ServerUrl).to_owned();
        let identity = if !self.given.id.is_empty() {
            Identity::Declared(self.given.id.clone())
        } else if self.client.is_present() {
            Identity::Client { number: self.clients, url }
        } else if self.given.is_loaded() {
            Identity::Named { name: self.given.name.clone(), url }
        } else {
            return false;
        };
        let is_other = self.identity.as_ref().is_some_and(|before| *before != identity);
        self.identity = Some(identity);
        is_other
    }

    /// Gives the app that this one replaces.
    fn rebuild(&mut self, effects: &mut Effects) -> Rc<App> {
        let app = match self.client.get("problem").text() {
            Some(problem) => Rc::new(App::unusable(problem)),
            None if self.client.is_present() => {
                Rc::new(self.given.with_lists(&self.client.get("name").string(), self.lists.as_ref()))
            }
            None => self.given.clone(),
        };
        effects.findings_mut().clear(Scope::App);
        app.problems().for_each(|problem| effects.raise(Scope::App, AppMalformed { problem }));
        if !app.entries.is_empty() && app.tools().all(|tool| tool.view_uri.is_none()) {
            effects.raise(
                Scope::App,
                NoViews { note: "A server may offer views only to clients that advertise the UI extension." },
            );
        }
        std::mem::replace(&mut self.app, app)
    }

    pub fn list_again(&mut self, effects: &mut Effects) {
        effects.abort(&|purpose| matches!(purpose, Purpose::List));
        let can_list = self.client.is_present() && !self.client.has("problem");
        self.listing = can_list.then(|| Listing::start(effects, None, Vec::new()));
    }

    /// Gives a new app once the last page is in.
    pub fn page_listed(&mut self, effects: &mut Effects, outcome: Result<Json, Failure>) -> Option<Succession> {
        let mut listing = self.listing.take()?;
        match listing.failure(&outcome) {
            // The tools that are known are better than none, and the conversation goes on with them.
            Some(failure) if listing.tools.is_none() && self.lists.is_some() => {
                effects.raise(Scope::Listing, failure);
                return None;
            }
            failure => listing.problems.extend(failure),
        }
        let page = outcome.unwrap_or_default();
        let (cursor, method) = (page.get("nextCursor"), &listing.method());
        if listing.pager.add(page.get(listing.key()).items(), &cursor) {
            self.listing.insert(listing).request(effects, cursor);
            return None;
        }
        let Listing { tools, pager, mut problems } = listing;
        let (items, cut) = pager.finish();
        problems.extend(cut.map(|cut| match cut {
            Cut::Repeated(cursor) => CursorRepeated { method, cursor: &cursor.brief() }.into(),
            Cut::TooLong { .. } => {
                let limit = format!("{} pages or {} items", limits::LIST_PAGES, limits::TOOLS);
                limit_exceeded(Blame::Server, method, &limit, "listing stopped there")
            }
        }));
        let Some(tools) = tools else {
            self.listing = Some(Listing::start(effects, Some(items), problems));
            return None;
        };
        effects.findings_mut().clear(Scope::Listing);
        effects.raise_all(Scope::Listing, problems);
        self.lists = Some(object! { "tools" => tools, "resources" => items });
        Some(Succession { old: self.rebuild(effects), is_other_server: false })
    }
}
