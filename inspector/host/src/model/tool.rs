//! A server's tool: its link to a view and who may call it, under every spelling in use.

use super::meta_of;
use crate::json::{Json, Kind};
use crate::{Id, object};

words! {
    /// A way for a person to open a view: in a conversation of its own, or in this one.
    pub enum Entrypoint { Global = "global", Thread = "thread" }
}

pub struct Tool {
    pub name: String,
    /// The definition as the server listed it.
    pub definition: Json,
    pub view_uri: Option<String>,
    /// The key that the link was found under.
    pub link_key: &'static str,
    pub model_visible: bool,
    pub app_visible: bool,
    pub read_only: bool,
    pub entrypoints: Vec<Entrypoint>,
    /// The view that provides this tool, if the server does not.
    pub provider: Option<Id>,
}

pub(crate) const STANDARD_LINK: &str = "ui.resourceUri";
pub(crate) const OPENAI_LINK: &str = "openai/outputTemplate";

impl Tool {
    /// None if the definition has no name.
    pub fn read(definition: &Json) -> Option<Tool> {
        let name = definition.get("name").text().filter(|name| !name.is_empty())?;
        let meta = meta_of(definition);
        let link = links(&meta).into_iter().next();
        let visibility = meta.path("ui.visibility");
        let (model_visible, app_visible) = if visibility.is_array() {
            (visibility.includes("model"), visibility.includes("app"))
        } else if visibility.is_present() {
            // Malformed, and reported as such. Its author meant to hide something, so only what it names is shown.
            (visibility.is("model"), visibility.is("app"))
        } else {
            (!meta.get("openai/visibility").is("private"), meta.get("openai/widgetAccessible").boolean() != Some(false))
        };
        Some(Tool {
            entrypoints: if link.is_some() { entrypoints(&meta) } else { Vec::new() },
            name,
            definition: definition.clone(),
            link_key: link.as_ref().map_or(STANDARD_LINK, |(key, _)| key),
            view_uri: link.map(|(_, uri)| uri.text().unwrap_or_else(|| uri.brief())),
            model_visible,
            app_visible,
            read_only: definition.path("annotations.readOnlyHint").is_true(),
            provider: None,
        })
    }

    pub fn meta(&self) -> Json {
        meta_of(&self.definition)
    }

    pub fn title(&self) -> String {
        let title = self.definition.get("title").or(self.definition.path("annotations.title"));
        title.text().unwrap_or_else(|| self.name.clone())
    }

    pub fn needs_arguments(&self) -> bool {
        !self.definition.path("inputSchema.required").is_empty()
    }

    pub fn description(&self) -> Json {
        self.definition.get("description")
    }

    /// Whether this result has to fit an `outputSchema`.
    pub fn promises_output(&self, result: &Json) -> bool {
        self.definition.has("outputSchema") && !result.get("isError").is_true()
    }

    /// The defaults that the schema gives. A server fills them in for itself, but a view sees only what was sent.
    pub(crate) fn default_arguments(&self) -> Json {
        let defaults = self
            .definition
            .path("inputSchema.properties")
            .entries()
            .into_iter()
            .map(|(name, schema)| (name, schema.get("default")));
        Json::from_entries(
            defaults.filter(|(_, default)| default.is_present() && default.first_unsafe_integer().is_none()).collect(),
        )
    }

    pub fn input_schema(&self) -> Json {
        schema_for_sdk(&self.definition.get("inputSchema")).or(object! { "type" => "object" })
    }

    /// The definition less anything that would make the SDK refuse it, and with it the whole handshake.
    pub(crate) fn for_sdk(&self) -> Json {
        use Kind::{Array, Boolean, Object, String};
        let get = |key: &str| self.definition.get(key);
        let hints = [
            ("title", String),
            ("readOnlyHint", Boolean),
            ("destructiveHint", Boolean),
            ("idempotentHint", Boolean),
            ("openWorldHint", Boolean),
        ];
        let icons = get("icons").items().into_iter().filter(|icon| icon.get("src").is_string());
        let icons = icons.map(|icon| well_typed(&icon, &[("mimeType", String), ("sizes", Array), ("theme", String)]));
        let cleaned = object! {
            "inputSchema" => self.input_schema(),
            "outputSchema" => schema_for_sdk(&get("outputSchema")).or(Json::null()),
            "annotations" => well_typed(&get("annotations"), &hints),
            "execution" => well_typed(&get("execution"), &[("taskSupport", String)]),
            "icons" => get("icons").is_array().then(|| icons.collect::<Json>()),
        };
        let kinds = [
            ("title", String),
            ("description", String),
            ("_meta", Object),
            ("annotations", Object),
            ("execution", Object),
            ("icons", Array),
        ];
        well_typed(&self.definition.merged(&cleaned), &kinds)
    }

    /// A tool described only in ChatGPT's dialect is closed to `window.openai.callTool` until it opts in.
    pub(crate) fn open_to_openai(&self) -> bool {
        self.link_key != OPENAI_LINK || self.meta().has("ui") || self.meta().get("openai/widgetAccessible").is_true()
    }
}

/// An object without its nulls, or the listed keys that are of another kind. Missing for anything but an object.
fn well_typed(object: &Json, kinds: &[(&str, Kind)]) -> Json {
    let is_kept = |(key, value): &(String, Json)| {
        value.is_present() && !kinds.iter().any(|(name, kind)| name == key && value.kind() != *kind)
    };
    object.is_object().then(|| Json::from_entries(object.entries().into_iter().filter(is_kept).collect())).into()
}

/// Missing unless the schema is of an object, which the SDK insists on.
fn schema_for_sdk(schema: &Json) -> Json {
    if !schema.get("type").is("object") {
        return Json::default();
    }
    let schema =
        well_typed(schema, &[("properties", Kind::Object), ("required", Kind::Array), ("$schema", Kind::String)]);
    let properties = schema.get("properties").entries();
    if properties.iter().all(|(_, property)| property.is_object()) {
        return schema;
    }
    let as_objects = properties.into_iter().map(|(name, property)| (name, object! {}.merged(&property)));
    schema.with("properties", Json::from_entries(as_objects.collect()))
}

fn entrypoints(meta: &Json) -> Vec<Entrypoint> {
    let declared = meta.path("ui.entrypoints").or(meta.get("openai/ui").get("entrypoints")).items();
    Entrypoint::listed(&declared.iter().map(|entry| entry.get("type")).collect())
}

/// Every link to a view that the metadata holds, the one that wins first.
pub(crate) fn links(meta: &Json) -> Vec<(&'static str, Json)> {
    let spellings = [
        (STANDARD_LINK, meta.path(STANDARD_LINK)),
        ("ui/resourceUri", meta.get("ui/resourceUri")),
        (OPENAI_LINK, meta.get(OPENAI_LINK)),
    ];
    spellings.into_iter().filter(|(_, uri)| uri.is_present()).collect()
}
