//! The `app` property, read: a server's tools, resources and simulations.

use super::resource::{MIME_TYPE, Resource};
use super::simulation::{Simulation, unused_name};
use super::tool::Tool;
use crate::json::{Builder, Json, is_too_deep};
use crate::{limits, object};
use std::rc::Rc;

#[derive(Clone)]
pub struct Entry {
    pub tool: Rc<Tool>,
    pub simulations: Vec<Rc<Simulation>>,
}

#[derive(Clone, Default)]
pub struct App {
    /// Says which server this is. Empty if the embedder does not say.
    pub id: String,
    pub name: String,
    pub icon: String,
    pub entries: Vec<Entry>,
    /// List entries and read items alike.
    resources: Vec<Json>,
    data: Json,
    /// `data` as JSON text, to tell quickly whether the next `app` is the same.
    text: Json,
    /// What is malformed, as phrases. The rest of the app is still usable.
    problems: Vec<String>,
}

impl App {
    /// Reads an object, or the JSON text of one, into a copy that the embedder can no longer change. None if it equals
    /// this one, as it will on most of a framework's renders.
    pub(crate) fn successor(&self, given: &Json) -> Option<App> {
        let app = match text_of(given) {
            _ if !given.is_present() => App::default(),
            Ok(text) if text == self.text => return None,
            Ok(text) => parse(&text).map_or_else(App::unusable, |data| App { text, ..App::read(data) }),
            Err(problem) => App::unusable(problem),
        };
        let is_reordered = app.text.len() == self.text.len() && app.problems == self.problems && app.data == self.data;
        (!is_reordered).then_some(app)
    }

    pub(crate) fn unusable(problem: String) -> App {
        App { problems: vec![problem], ..App::default() }
    }

    fn read(data: Json) -> App {
        let text = |key: &str| data.get(key).string();
        let mut app = App { id: text("id"), name: text("name"), icon: text("icon"), ..App::default() };
        if data.has("id") && !data.get("id").is_string() {
            app.id = data.get("id").serialize().unwrap_or_default().string();
        }
        // A client's whole result is as good as the list inside it.
        let tools = data.path("tools.tools").or(data.get("tools"));
        if tools.is_present() && !tools.is_array() {
            app.problems.push(format!("app.tools must be an array of tools, but it is {}", tools.brief()));
        } else if tools.len() > limits::TOOLS {
            app.problems.push(format!("app.tools has {} tools, and the limit is {}", tools.len(), limits::TOOLS));
        } else {
            app.read_tools(&tools);
        }
        let resources = data.path("resources.resources").or(data.path("resources.contents")).or(data.get("resources"));
        if resources.is_present() && !resources.is_array() {
            app.problems.push(format!("app.resources must be an array, but it is {}", resources.brief()));
        }
        for (index, entry) in resources.items().into_iter().enumerate() {
            if entry.get("contents").is_array() {
                app.resources.extend(entry.get("contents").items());
            } else if entry.get("uri").is_string() {
                app.resources.push(entry);
            } else {
                app.problems.push(format!("app.resources[{index}] has no uri"));
            }
        }
        App { data, ..app }
    }

    fn read_tools(&mut self, tools: &Json) {
        let mut seen = Builder::default();
        for (index, entry) in tools.items().into_iter().enumerate() {
            let Some(tool) = Tool::read(&entry.get("tool").or(entry.clone())) else {
                self.problems.push(format!("app.tools[{index}] has no name"));
                continue;
            };
            if seen.has(&tool.name) {
                self.problems.push(format!("app.tools[{index}] repeats the name \"{}\", so it is ignored", tool.name));
                continue;
            }
            seen = seen.put(&tool.name, true.into());
            let simulations = self.read_simulations(&entry.get("simulations"), index);
            self.entries.push(Entry { tool: Rc::new(tool), simulations });
        }
    }

    fn read_simulations(&mut self, given: &Json, index: usize) -> Vec<Rc<Simulation>> {
        if !given.is_present() {
            return Vec::new();
        }
        if !given.is_array() {
            self.problems.push(format!("app.tools[{index}].simulations must be an array"));
        }
        let (mut simulations, mut names) = (Vec::new(), Builder::default());
        for (position, data) in given.items().iter().enumerate() {
            match Simulation::read(data, &format!("Simulation {}", position + 1)) {
                Ok(mut simulation) => {
                    // They are picked by name, so one with another's name would be out of reach.
                    simulation.name = unused_name(&simulation.name, &|name| names.has(name));
                    names = names.put(&simulation.name, true.into());
                    simulations.push(Rc::new(simulation));
                }
                Err(problem) => self.problems.push(format!("app.tools[{index}].simulations[{position}] {problem}")),
            }
        }
        simulations
    }

    /// This app, and what a client has listed: the server's definitions win, and all else that is given here stays.
    pub(crate) fn with_lists(&self, client_name: &str, lists: Option<&Json>) -> App {
        let mut app = lists.cloned().map(App::read).unwrap_or_default();
        for given in self.entries.iter().filter(|_| lists.is_some()) {
            match app.entries.iter_mut().find(|listed| listed.tool.name == given.tool.name) {
                Some(listed) => listed.simulations = given.simulations.clone(),
                None => app.entries.push(given.clone()),
            }
        }
        app.resources.extend(self.resources.iter().cloned());
        app.problems.extend(self.problems.iter().cloned());
        let name = if self.name.is_empty() { client_name } else { &self.name };
        App { id: self.id.clone(), name: name.into(), icon: self.icon.clone(), ..app }
    }

    /// False while there is no `app`, or a client has yet to list its tools.
    pub(crate) fn is_loaded(&self) -> bool {
        self.data.is_present()
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &str> {
        let lacks_tools = self.is_loaded() && !self.data.has("tools");
        let lack = lacks_tools.then_some("app.tools must be an array of tools, but it is nothing");
        lack.into_iter().chain(self.problems.iter().map(String::as_str))
    }

    pub fn tools(&self) -> impl Iterator<Item = &Rc<Tool>> {
        self.entries.iter().map(|entry| &entry.tool)
    }

    pub(crate) fn tool_names(&self) -> Vec<&str> {
        self.tools().map(|tool| tool.name.as_str()).collect()
    }

    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.tool.name == name)
    }

    pub fn tool(&self, name: &str) -> Option<&Rc<Tool>> {
        self.entry(name).map(|entry| &entry.tool)
    }

    /// The first model-visible tool with a view, or else the first with a view, or else the first.
    pub(crate) fn default_entry(&self) -> Option<&Entry> {
        let with_view = || self.entries.iter().filter(|entry| entry.tool.view_uri.is_some());
        with_view().find(|entry| entry.tool.model_visible).or(with_view().next()).or(self.entries.first())
    }

    /// What `app` holds for a URI. The item is missing if the content has to be read.
    pub(crate) fn resource(&self, uri: &str) -> Resource {
        let uri = Json::from(uri);
        let find = |with_content: bool| {
            let matches = |entry: &&Json| entry.get("uri") == uri && Resource::has_content(entry) == with_content;
            self.resources.iter().find(matches).cloned().unwrap_or_default()
        };
        Resource { item: find(true), listed: find(false) }
    }

    /// A resource that `app` holds, as an item of a `resources/read` result.
    pub(crate) fn read_resource(&self, uri: &str) -> Option<Json> {
        let item = Some(self.resource(uri).item).filter(Json::is_present)?;
        if item.has("text") || !item.has("html") {
            return Some(item);
        }
        Some(object! { "mimeType" => MIME_TYPE, "text" => item.get("html") }.merged(&item.without("html")))
    }

    /// The resources, as entries of a `resources/list` result.
    pub(crate) fn list_resources(&self) -> Json {
        let entry = |uri: &String| {
            let resource = self.resource(uri);
            let entry = resource.listed.or(resource.item).without("text").without("blob").without("html");
            object! { "name" => uri }.merged(&entry)
        };
        self.resource_uris().iter().map(entry).collect()
    }

    pub(crate) fn resource_uris(&self) -> Vec<String> {
        let add = |set: Builder, entry: &Json| set.put(&entry.get("uri").string(), true.into());
        self.resources.iter().fold(Builder::default(), add).done().keys().strings()
    }
}

fn text_of(given: &Json) -> Result<Json, String> {
    if given.is("[object Object]") {
        return Err("app is the text \"[object Object]\": an object was written to the attribute. Set the property, \
                    import the package before rendering, or in React 18 use mcp-inspector-element/react"
            .into());
    }
    let text = if given.is_string() { Some(given.clone()) } else { given.serialize() };
    let text = text.ok_or("app is not plain JSON: it holds a cycle or a BigInt, or nests too deeply")?;
    if text.len() > limits::APP_CHARACTERS {
        return Err(format!("app is larger than the limit of {}", limits::megabytes(limits::APP_CHARACTERS)));
    }
    Ok(text)
}

fn parse(text: &Json) -> Result<Json, String> {
    let parsed = text.parse();
    if is_too_deep(&parsed.clone().into(), text, limits::APP_NESTING) {
        return Err(format!("app nests too deeply: the limit is {} levels", limits::APP_NESTING));
    }
    let data = match parsed {
        Some(data) => data,
        None => Json::parse_written(&text.string()).map_err(|error| format!("app is not JSON: {}", error.message))?,
    };
    if data.is_object() {
        Ok(data)
    } else {
        Err(format!("app must be an object with tools, but it is {}", data.brief()))
    }
}
