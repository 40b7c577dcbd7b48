//! Device permissions: what a resource asks for, and what a host grants of that.

use crate::json::Json;
use crate::model::profile::Profile;

/// Each key of `_meta.ui.permissions`, with its name in the `allow` attribute.
pub(crate) const PERMISSIONS: &[(&str, &str)] = &[
    ("camera", "camera"),
    ("microphone", "microphone"),
    ("geolocation", "geolocation"),
    ("clipboardWrite", "clipboard-write"),
];

pub(crate) fn is_requested(ui: &Json, permission: &str) -> bool {
    let value = ui.get("permissions").get(permission);
    value.is_object() || value.is_true()
}

pub(crate) fn granted(ui: &Json, profile: &Profile) -> Vec<(&'static str, &'static str)> {
    PERMISSIONS.iter().copied().filter(|(name, _)| is_requested(ui, name) && profile.grants(name)).collect()
}

pub(crate) fn allow_attribute(ui: &Json, profile: &Profile) -> String {
    granted(ui, profile).iter().map(|(_, feature)| *feature).collect::<Vec<_>>().join("; ")
}
