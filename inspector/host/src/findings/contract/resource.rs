//! Checks of a view's resource, under one host.

use super::client::{check_addresses, check_csp_spelling};
use super::{RESOURCE_KEYS, misspelt_keys, ui_meta};
use crate::findings::csp::{CspDeclarationIgnored, CspEntryInvalid, CspEntryUnsafe};
use crate::findings::resources::*;
use crate::findings::sandbox::OriginOpaque;
use crate::findings::tools::{KeyMisspelt, LegacySpelling, MetadataInvalid, MetadataMisplaced};
use crate::findings::{Blame, Finding, Fix, limit_exceeded};
use crate::json::Json;
use crate::model::meta_of;
use crate::model::policy::csp::{self, Policy, Verdict};
use crate::model::policy::isolation::Isolation;
use crate::model::policy::permissions::{PERMISSIONS, is_requested};
use crate::model::policy::url::Url;
use crate::model::profile::{Feature, Profile};
use crate::model::resource::{MIME_TYPE, Resource};
use crate::{limits, object};
use sha2::{Digest, Sha256};

const CLAUDE_DOMAIN: &str = ".claudemcpcontent.com";

/// Where a resource is to be shown.
pub struct Hosting<'a> {
    pub profile: &'a Profile,
    pub policy: &'a Policy,
    pub isolation: Isolation,
    /// Empty if it is not known.
    pub server_url: &'a str,
    pub is_unattended: bool,
}

/// The HTML to load, or why no host would load any.
pub fn view_html(uri: &str, resource: &Resource) -> Result<Json, Box<Finding>> {
    let refusal = match (&resource.foreign_mime_type(), &resource.html()) {
        (Some(mime_type), _) => MimeTypeInvalid { uri, mime_type }.into(),
        (None, Err(reason)) => ResourceInvalid { uri, reason }.into(),
        (None, Ok(html)) if html.len() <= limits::CHARACTERS => return Ok(html.clone()),
        (None, Ok(_)) => {
            limit_exceeded(Blame::Server, uri, &limits::megabytes(limits::CHARACTERS), "it was not loaded")
        }
    };
    Err(Box::new(refusal))
}

pub fn check_resource(uri: &str, resource: &Resource, hosting: &Hosting) -> Vec<Finding> {
    let mut found = Vec::new();
    let ui = resource.ui();
    check_spelling(&mut found, uri, resource, hosting.profile);
    check_csp(&mut found, uri, &ui, hosting);
    found.extend(check_csp_spelling(resource, hosting.profile));
    found.extend(check_addresses(uri, hosting.policy, hosting.server_url, hosting.is_unattended));
    check_permissions(&mut found, uri, &ui, hosting);
    let domain = meta_of(resource.described()).path("ui.domain");
    if domain.is_present() && hosting.profile.has(Feature::HashedDomain) {
        found.extend(check_domain(&domain, hosting.server_url));
    }
    let has_requests = ui.has("domain") || !hosting.policy.allowed(csp::CONNECT).is_empty();
    if hosting.isolation != Isolation::OwnOrigin && has_requests {
        found.push(OriginOpaque {}.into());
    }
    found
}

fn check_spelling(found: &mut Vec<Finding>, uri: &str, resource: &Resource, profile: &Profile) {
    let described = resource.described();
    let meta = meta_of(described);
    let is_chatgpt = profile.has(Feature::OpenAi);
    let legacy = |spelling: &str, json| Finding::from(LegacySpelling { owner: uri, spelling, json });
    match resource.mime_type() {
        // sunpeak's shape has `html` and no MIME type, and stands for a proper resource.
        None if resource.item.has("html") => {}
        None => found.push(MimeTypeMissing { uri }.into()),
        Some(mime) if mime == MIME_TYPE || (is_chatgpt && mime == "text/html+skybridge") => {}
        Some(mime) => found.push(legacy(&format!("the MIME type {mime}"), object! { "mimeType" => MIME_TYPE })),
    }
    for (key, right_key) in
        &[misspelt_keys(&resource.item, &["mimeType"]), misspelt_keys(&meta.get("ui"), &RESOURCE_KEYS)].concat()
    {
        found.push(KeyMisspelt { owner: uri, key, right_key }.into());
    }
    if described.has("meta") && !described.has("_meta") {
        found.push(legacy("meta in place of _meta", object! { "_meta" => &meta }));
    }
    if meta.has("openai/widgetCSP") && !meta.get("ui").has("csp") && !is_chatgpt {
        found.push(legacy(
            "openai/widgetCSP without _meta.ui.csp",
            ui_meta(object! { "csp" => resource.ui().get("csp") }),
        ));
    }
    for key in RESOURCE_KEYS.into_iter().filter(|key| !meta.get("ui").has(key)) {
        let misplaced = |place, right_place, value: Json| {
            Finding::from(MetadataMisplaced { key, place, right_place, json: ui_meta(object! { key => value }) })
        };
        let places = [
            ("a resource's _meta", meta.get(key)),
            ("the resource itself", described.get(key).or(described.get("ui").get(key))),
        ];
        if let Some((place, value)) = places.into_iter().find(|(_, value)| value.is_present()) {
            found.push(misplaced(place, "_meta.ui", value));
        }
        let shadowed = meta_of(&resource.listed).get("ui").get(key);
        if shadowed.is_present() {
            let place = "the resources/list entry when the read item has a _meta.ui of its own";
            found.push(misplaced(place, "the read item", shadowed));
        }
    }
}

fn invalid(key: &str, owner: &str, value: &str, expected: &str) -> Finding {
    MetadataInvalid { key, owner, value, expected }.into()
}

fn check_csp(found: &mut Vec<Finding>, uri: &str, ui: &Json, hosting: &Hosting) {
    let declared = ui.get("csp");
    if declared.is_present() && !declared.is_object() {
        found.push(invalid(
            "_meta.ui.csp",
            uri,
            &declared.brief(),
            "an object of origin lists, such as connectDomains",
        ));
    }
    for key in csp::FIELDS.into_iter().filter(|field| ui.has(field)) {
        let json = ui_meta(object! { "csp" => object! { key => ui.get(key) } });
        found.push(MetadataMisplaced { key, place: "_meta.ui", right_place: "_meta.ui.csp", json }.into());
    }
    for (key, value) in declared.entries().into_iter().filter(|(_, value)| value.is_present()) {
        let path = format!("csp.{key}");
        if !csp::FIELDS.contains(&key.as_str()) {
            found.push(invalid("A key in csp", uri, &key, &format!("one of {}", csp::FIELDS.join(", "))));
        } else if !value.is_array() {
            found.push(invalid(&path, uri, &value.brief(), "an array of origins"));
        } else if value.len() > limits::CSP_ENTRIES {
            let limit = format!("{} entries", limits::CSP_ENTRIES);
            found.push(limit_exceeded(Blame::Server, &path, &limit, "the rest were left out"));
        }
    }
    for declaration in &hosting.policy.declared {
        let (entry, field) = (declaration.source.as_str(), declaration.field);
        found.push(match declaration.verdict {
            Verdict::Allowed => continue,
            Verdict::Escapes => CspEntryUnsafe { entry }.into(),
            Verdict::Malformed => CspEntryInvalid { entry: &Json::from(entry).brief(), field }.into(),
            _ => CspDeclarationIgnored { entry, field, host: &hosting.profile.label }.into(),
        });
    }
}

fn check_permissions(found: &mut Vec<Finding>, uri: &str, ui: &Json, hosting: &Hosting) {
    let asked = ui.get("permissions");
    if asked.is_present() && !asked.is_object() {
        found.push(invalid("_meta.ui.permissions", uri, &asked.brief(), "an object, such as {\"camera\": {}}"));
    }
    for (name, value) in asked.entries() {
        if !PERMISSIONS.iter().any(|(known, _)| *known == name) {
            found.push(invalid(
                "A key in permissions",
                uri,
                &name,
                "camera, microphone, geolocation or clipboardWrite",
            ));
        } else if value.is_true() {
            let json = ui_meta(object! { "permissions" => object! { &name => object! {} } });
            found
                .push(LegacySpelling { owner: uri, spelling: &format!("true for the permission {name}"), json }.into());
        }
    }
    for (permission, _) in PERMISSIONS.iter().filter(|(name, _)| is_requested(ui, name)) {
        let reason = if !hosting.profile.grants(permission) {
            &format!("{} does not grant it", hosting.profile.label)
        } else if hosting.isolation != Isolation::OwnOrigin && *permission != "clipboardWrite" {
            "browsers refuse it to an opaque origin, and sandbox-url has no {id}"
        } else {
            continue;
        };
        found.push(PermissionNotGranted { permission, reason }.into());
    }
}

/// Claude cannot reach a server on the author's own machine or network, so such a URL says nothing of the right value.
fn check_domain(domain: &Json, server_url: &str) -> Option<Finding> {
    let fix = "Leave ui.domain out, or set server-url (--server-url in the command) to the server's public URL to see the value that it needs.";
    let finding = Finding::from(DomainInvalid { value: &domain.brief(), fix });
    if !Url::split(server_url).is_some_and(|url| url.is_public()) {
        let is_hash = |label: &str| label.len() == 32 && label.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_local_hash = !server_url.is_empty() && domain.is(&claude_domain(server_url));
        return (is_local_hash || !domain.string().strip_suffix(CLAUDE_DOMAIN).is_some_and(is_hash)).then_some(finding);
    }
    let expected = claude_domain(server_url);
    (!domain.is(&expected)).then(|| finding.with_fix(Fix::snippet(&ui_meta(object! { "domain" => expected }))))
}

fn claude_domain(server_url: &str) -> String {
    let digest = Sha256::digest(server_url);
    let nibbles = digest.iter().take(16).flat_map(|byte| [byte >> 4, byte & 15]);
    nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16)).collect::<String>() + CLAUDE_DOMAIN
}
