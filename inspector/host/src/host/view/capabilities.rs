//! The capabilities that the host can honestly advertise to a view, and which other hosts would refuse what it uses.

use super::Context;
use super::document::Document;
use crate::findings::embedding::CallbackMissing;
use crate::findings::messages::{CapabilityMissing, NotPortable};
use crate::json::{Builder, Json};
use crate::model::policy::csp::FIELDS;
use crate::model::policy::permissions::granted;
use crate::model::profile::{Capability, Profile};
use crate::object;

/// One capability as this view has it: missing if its host lacks it, a switch withdraws it, or nothing is behind it.
pub(super) fn offered(cx: &Context, capability: Capability) -> Json {
    let is_offered = is_backed(cx, capability) && !cx.call.switches.withdraws(capability);
    is_offered.then(|| cx.profile.capability(capability)).into()
}

fn is_backed(cx: &Context, capability: Capability) -> bool {
    let (callbacks, simulation) = (cx.config.callbacks(), cx.call.simulation());
    match capability {
        Capability::ServerTools => callbacks.call_tool || simulation.is_some_and(|it| !it.tool_mocks().is_empty()),
        Capability::Sampling => {
            callbacks.can_sample()
                || simulation.is_some_and(|it| it.request_mocks().data().has("sampling/createMessage"))
        }
        _ => true,
    }
}

/// `hostCapabilities`.
pub(super) fn advertised(cx: &Context, document: &Document) -> Json {
    let unless_empty = |value: Json| (!value.is_empty()).then_some(value);
    let sandbox = || {
        let permissions = granted(&document.resource().ui(), cx.profile);
        let permissions =
            permissions.iter().fold(Builder::default(), |all, (name, _)| all.put(name, object! {})).done();
        object! { "permissions" => unless_empty(permissions), "csp" => unless_empty(document.policy().granted()) }
    };
    let as_offered = |(name, listed): (String, Json)| {
        let value = match Capability::named(&name) {
            Some(capability) => offered(cx, capability),
            None if name == "sandbox" => sandbox(),
            None => listed,
        };
        (name, value)
    };
    Json::from_entries(cx.profile.data().get("capabilities").entries().into_iter().map(as_offered).collect())
}

/// Whether the view may use a capability. If not, that is a finding.
pub(super) fn may_use(cx: &mut Context, method: &str, capability: Capability) -> bool {
    if offered(cx, capability).is_present() {
        note_use(cx, method, &|profile| profile.capability(capability).is_missing());
        return true;
    }
    let (callbacks, is_listed) = (cx.config.callbacks(), cx.profile.capability(capability).is_present());
    match capability {
        Capability::ServerTools if is_listed && !callbacks.call_tool => {
            cx.raise(CallbackMissing { what: "The view's tools/call", callback: "oncalltool" })
        }
        Capability::Sampling if is_listed && !callbacks.can_sample() => {
            cx.raise(CallbackMissing { what: "Sampling", callback: "onrequest" })
        }
        _ => lacks(cx, method, capability.name()),
    }
    false
}

pub(super) fn lacks(cx: &mut Context, method: &str, capability: &str) {
    cx.raise(CapabilityMissing { method, host: &cx.profile.label, capability });
}

/// Says which other hosts would refuse what the view has just done, without switching to them.
pub(super) fn note_use(cx: &mut Context, feature: &str, refuses: &dyn Fn(&Profile) -> bool) {
    if !cx.connection.is_first_use(feature) {
        return;
    }
    let others = cx.config.profiles().iter().filter(|other| other.renders_views && other.id != cx.profile.id);
    let labels: Vec<_> = others.filter(|other| refuses(other)).map(|other| other.label.as_str()).collect();
    let hosts = &match labels.split_last() {
        None => return,
        Some((only, [])) => (*only).to_owned(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    };
    cx.raise(NotPortable { feature, hosts });
}

/// What the resource declares, and this host honours.
pub(super) fn note_declarations(cx: &mut Context, document: &Document) {
    for (permission, _) in granted(&document.resource().ui(), cx.profile) {
        note_use(cx, &format!("the {permission} permission"), &|profile| !profile.grants(permission));
    }
    for field in FIELDS.into_iter().filter(|field| !document.policy().allowed(field).is_empty()) {
        note_use(cx, &format!("csp.{field}"), &|profile| !profile.honours(field));
    }
}
