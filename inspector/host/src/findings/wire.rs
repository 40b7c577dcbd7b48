//! A finding as JSON, for the command: read from the element's report, and written to its own.

use super::{Blame, Finding, Fix, Severity, kinds};
use crate::json::Json;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// A report says for itself which host a finding is from, and how often it came up.
impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().without("host").without("count").value().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Finding {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Finding, D::Error> {
        let json = Json::from(Value::deserialize(deserializer)?);
        read(&json).ok_or_else(|| D::Error::custom(format!("{} is not a finding", json.brief())))
    }
}

fn read(json: &Json) -> Option<Finding> {
    let kind = kinds().find(|kind| json.get("code").is(kind.code))?;
    Some(Finding {
        severity: Severity::named(&json.get("severity").text()?)?,
        blame: Blame::named(&json.get("blame").text()?)?,
        message: json.get("message").text()?,
        fix: Fix::of(kind, json.get("fix").string()),
        ..Finding::new(kind, &[])
    })
}
