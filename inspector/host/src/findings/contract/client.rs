//! Checks of tools, results and resources against one host's own rules.

use super::ui_meta;
use crate::findings::clients::*;
use crate::findings::{Code, Finding, Severity, listing};
use crate::json::Json;
use crate::model::meta_of;
use crate::model::policy::csp::Policy;
use crate::model::policy::url::Url;
use crate::model::profile::Profile;
use crate::model::resource::{MIME_TYPE, Resource};
use crate::model::tool::{OPENAI_LINK, Tool};
use crate::object;

const LONGEST_NAME: usize = 64;

/// One entry of a profile's `refuses`.
struct Rule<'a> {
    profile: &'a Profile,
    data: Json,
}

impl<'a> Rule<'a> {
    fn of(profile: &'a Profile, code: Code) -> Option<Rule<'a>> {
        Some(Rule { profile, data: profile.data().get("refuses").get(code.code) }).filter(|rule| rule.data.is_object())
    }

    /// `word` gets the start of the sentence and the source. A rule that is not certain says so.
    fn broken(&self, word: &dyn Fn(&str, &str) -> Finding) -> Finding {
        let severity = Severity::named(&self.data.get("severity").string()).unwrap_or(Severity::Error);
        let verb = if severity == Severity::Error { "refuses" } else { "is reported to refuse" };
        let finding = word(&format!("{} {verb}", self.profile.label), &self.data.get("source").string());
        Finding { severity, host: Some(self.profile.id.clone()), ..finding }
    }
}

fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-".contains(character)
}

/// These rules are about what a model is offered, so an app-only tool is free of them.
pub fn check_tool_under(tool: &Tool, profile: &Profile) -> Vec<Finding> {
    let (name, schema) = (tool.name.as_str(), tool.definition.get("inputSchema"));
    let mut found = Vec::new();
    let mut check = |code, find: &dyn Fn() -> Option<String>, word: &dyn Fn(&str, &str, &str) -> Finding| {
        let rule = Rule::of(profile, code).filter(|_| tool.model_visible);
        found.extend(rule.and_then(|rule| find().map(|what| rule.broken(&|host, source| word(host, &what, source)))));
    };
    check(
        ToolNameRefused::CODE,
        &|| {
            let plain = name.chars().map(|character| if is_plain(character) { character } else { '_' });
            Some(plain.take(LONGEST_NAME).collect()).filter(|plain| plain != name)
        },
        &|host, plain, source| ToolNameRefused { host, tool: &Json::from(name).brief(), source, name: plain }.into(),
    );
    check(
        SchemaRootRefused::CODE,
        &|| ["anyOf", "oneOf", "allOf"].into_iter().find(|keyword| schema.has(keyword)).map(String::from),
        &|host, keyword, source| SchemaRootRefused { host, keyword, tool: name, source }.into(),
    );
    let is_good_key =
        |key: &str| (1..=LONGEST_NAME).contains(&key.len()) && key.chars().all(|it| is_plain(it) || it == '.');
    check(
        PropertyNameRefused::CODE,
        &|| Some(schema.get("properties").keys().items().iter().find(|key| !is_good_key(&key.string()))?.brief()),
        &|host, property, source| PropertyNameRefused { host, property, tool: name, source }.into(),
    );
    check(ArrayItemsMissing::CODE, &|| Some(format!("inputSchema{}", bare_array(&schema)?)), &|host, path, source| {
        ArrayItemsMissing { host, path, tool: name, source }.into()
    });
    check(
        OutputDialectRefused::CODE,
        &|| {
            Some(tool.definition.get("outputSchema").get("$schema"))
                .filter(|dialect| dialect.mentions("draft-0"))
                .map(|it| it.brief())
        },
        &|host, dialect, source| OutputDialectRefused { host, tool: name, dialect, source }.into(),
    );
    found
}

/// The path to the first schema of an array that has no `items`.
fn bare_array(schema: &Json) -> Option<String> {
    if schema.get("type").is("array") && !schema.has("items") {
        return Some(String::new());
    }
    let inside = |(key, value): (String, Json)| Some(format!(".{key}{}", bare_array(&value)?));
    schema.entries().into_iter().find_map(|(key, value)| match key.as_str() {
        "items" | "additionalProperties" => inside((key, value)),
        "properties" => Some(format!(".{key}{}", value.entries().into_iter().find_map(inside)?)),
        "anyOf" | "oneOf" | "allOf" => Some(format!(".{key}{}", value.items().iter().find_map(bare_array)?)),
        _ => None,
    })
}

/// For a result on its way to a view. `characters` is the length of its JSON text.
pub fn check_result_under(tool: &str, result: &Json, characters: usize, profile: &Profile) -> Vec<Finding> {
    let (blocks, mut found) = (result.get("content").items(), Vec::new());
    if let Some(rule) = Rule::of(profile, ResultTooLarge::CODE) {
        let limit = rule.data.get("limit").count().unwrap_or(u32::MAX) as usize;
        let media = blocks.iter().map(|block| block.get("data").or(block.path("resource.blob")).len()).sum::<usize>();
        let hidden = result.get("_meta").serialize().map_or(0, |text| text.len());
        let size = characters.saturating_sub(media + hidden);
        found.extend(
            (size > limit)
                .then(|| rule.broken(&|host, source| ResultTooLarge { host, limit, tool, size, source }.into())),
        );
    }
    let has_link = blocks.iter().any(|block| block.get("type").is("resource_link"));
    let rule = Rule::of(profile, ResourceLinkRefused::CODE).filter(|_| has_link);
    found.extend(rule.map(|rule| rule.broken(&|host, source| ResourceLinkRefused { host, tool, source }.into())));
    let rounded = result.get("structuredContent").first_rounded_id();
    found.extend(rounded.map(|number| NumberRounded { tool, number: &number.brief() }.into()));
    found
}

/// Whether the host reads none of ChatGPT's own keys.
pub(crate) fn refuses_dialect(profile: &Profile) -> bool {
    Rule::of(profile, DialectRefused::CODE).is_some()
}

/// Why this host would show no view at all.
pub fn check_dialect(tool: &Tool, resource: &Resource, profile: &Profile) -> Option<Finding> {
    let (spelling, json) = if tool.link_key == OPENAI_LINK {
        (OPENAI_LINK, ui_meta(object! { "resourceUri" => tool.view_uri.as_ref() }))
    } else {
        resource.is_skybridge().then(|| ("the MIME type text/html+skybridge", object! { "mimeType" => MIME_TYPE }))?
    };
    let word = |host: &str, source: &str| DialectRefused { host, spelling, source, json: json.clone() }.into();
    Some(Rule::of(profile, DialectRefused::CODE)?.broken(&word))
}

pub(super) fn check_csp_spelling(resource: &Resource, profile: &Profile) -> Option<Finding> {
    let (rule, meta) = (Rule::of(profile, CspSpellingIgnored::CODE)?, meta_of(resource.described()));
    let origins = |field: &str| meta.path("ui.csp").get(field).items();
    let [connect, resources, frames] = ["connectDomains", "resourceDomains", "frameDomains"].map(origins);
    if meta.has("openai/widgetCSP") || (connect.is_empty() && resources.is_empty() && frames.is_empty()) {
        return None;
    }
    let frames = Some(frames).filter(|frames| !frames.is_empty());
    let csp = object! { "connect_domains" => connect, "resource_domains" => resources, "frame_domains" => frames };
    let json = object! { "_meta" => meta.with("openai/widgetCSP", csp) };
    Some(rule.broken(&|host, source| CspSpellingIgnored { host, source, json: json.clone() }.into()))
}

/// While a person develops a view, its local addresses are as they should be.
pub(super) fn check_addresses(uri: &str, policy: &Policy, server_url: &str, is_unattended: bool) -> Option<Finding> {
    let is_deployed = Url::split(server_url).is_some_and(|url| url.is_public());
    let mut local = policy.domains();
    local.retain(|origin| Url::split(origin).is_some_and(|url| url.is_local()));
    let finding = Finding::from(AddressLocal { uri, origins: &listing(&local) });
    let severity = if is_deployed { Severity::Error } else { Severity::Info };
    ((is_deployed || is_unattended) && !local.is_empty()).then(|| finding.with_severity(severity))
}
