//! The awkward paths: the tokens of the `switches` setting.

use super::profile::Capability;
use crate::json::Json;

words! {
    pub enum Switch {
        StreamInput = "stream-input",
        LateInput = "late-input",
        StripStructuredContent = "strip-structured-content",
        StripMeta = "strip-meta",
        Delay = "delay",
        Error = "error",
        Cancel = "cancel",
        NeverAnswer = "never-answer",
    }
}

/// `without-` and a capability's name withdraws it.
pub const WITHOUT: &str = "without-";

#[derive(Clone, Default, PartialEq)]
pub struct Switches {
    on: Vec<Switch>,
    withdrawn: Vec<Capability>,
}

impl Switches {
    pub(crate) fn read(tokens: &str) -> Switches {
        let withdrawn = |token: &str| Capability::named(token.strip_prefix(WITHOUT)?);
        Switches {
            on: tokens.split(' ').filter_map(Switch::named).collect(),
            withdrawn: tokens.split(' ').filter_map(withdrawn).collect(),
        }
    }

    pub(crate) fn tokens() -> Vec<String> {
        let withdrawals = Capability::NAMES.iter().map(|name| format!("{WITHOUT}{name}"));
        Switch::NAMES.iter().map(|name| (*name).into()).chain(withdrawals).collect()
    }

    pub fn has(&self, switch: Switch) -> bool {
        self.on.contains(&switch)
    }

    pub(crate) fn withdraws(&self, capability: Capability) -> bool {
        self.withdrawn.contains(&capability)
    }

    pub(crate) fn strips(&self) -> bool {
        self.has(Switch::StripStructuredContent) || self.has(Switch::StripMeta)
    }

    pub(crate) fn stripped(&self, result: &Json) -> Json {
        let keys = [(Switch::StripStructuredContent, "structuredContent"), (Switch::StripMeta, "_meta")];
        keys.iter().filter(|(switch, _)| self.has(*switch)).fold(result.clone(), |result, (_, key)| result.without(key))
    }
}
