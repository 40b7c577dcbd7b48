//! Checks arguments and results against their JSON schemas, once things are quiet, so that no message waits for it.

use crate::effects::{Effects, Purpose, SchemaCheck, SchemaRole, Timer};
use crate::findings::results::{ArgumentsInvalid, OutputInvalid, SchemaUnchecked, ViewArgumentsInvalid};
use crate::findings::simulations::MockInvalid;
use crate::findings::{Finding, Scope};
use crate::json::Json;
use crate::{Failure, Millis, Service, limits, object};

/// Long enough for a view that is starting, or is in a run of calls, to keep the processor.
const IDLE: Millis = 150;

#[derive(Default)]
pub(crate) struct SchemaChecks(Vec<SchemaCheck>);

impl SchemaCheck {
    fn is_of_result(&self) -> bool {
        matches!(self.role, SchemaRole::Output | SchemaRole::Mock)
    }

    fn schema(&self) -> Json {
        self.tool.definition.get(if self.is_of_result() { "outputSchema" } else { "inputSchema" })
    }

    /// A view that never stops calling would put its own checks off for ever, so `settled()` does not wait for those.
    fn is_awaited(&self) -> bool {
        !matches!(self.scope, Scope::View(_))
    }

    fn asks_nothing(&self) -> bool {
        self.schema().entries().iter().all(|(key, value)| match key.as_str() {
            "type" | "$schema" | "title" | "description" => true,
            "required" => value.is_empty(),
            "properties" | "additionalProperties" => self.subject.is_empty() || (value.is_object() && value.is_empty()),
            _ => false,
        })
    }
}

impl SchemaChecks {
    pub fn is_busy(&self, effects: &Effects) -> bool {
        self.0.iter().any(SchemaCheck::is_awaited)
            || !effects.jobs(&|purpose| matches!(purpose, Purpose::CheckSchema { .. })).is_empty()
    }

    pub fn queue(&mut self, effects: &mut Effects, check: SchemaCheck) {
        if check.asks_nothing() {
            return;
        }
        if self.0.len() >= limits::QUEUED_SCHEMA_CHECKS {
            self.0.pop_if(|last| !last.is_awaited());
        }
        if !self.0.iter().any(SchemaCheck::is_awaited) {
            effects.after(IDLE, Timer::CheckSchemas);
        }
        self.0.push(check);
    }

    pub fn start(&mut self, effects: &mut Effects, is_view_starting: bool) {
        if is_view_starting {
            return effects.after(IDLE, Timer::CheckSchemas);
        }
        for check in self.0.drain(..) {
            let (schema, key) = (check.schema().serialize(), check.is_of_result().then_some("structuredContent"));
            let SchemaCheck { scope, role, tool, subject } = check;
            let text = if subject.is_string() { Some(subject) } else { subject.serialize() };
            let purpose = Purpose::CheckSchema { scope, role, tool: tool.name.clone() };
            effects.start(Service::Validate, object! { "schema" => schema, "value" => text, "key" => key }, purpose);
        }
    }

    /// What these checks were about has gone.
    pub fn forget(&mut self, effects: &mut Effects, scopes: &[Scope]) {
        self.0.retain(|check| !scopes.contains(&check.scope));
        effects.abort(&|purpose| matches!(purpose, Purpose::CheckSchema { scope, .. } if scopes.contains(scope)));
    }

    /// The validator's answer is a list of problems.
    pub fn verdict(role: SchemaRole, tool: &str, answer: Result<Json, Failure>) -> Option<Finding> {
        let problems = &match answer {
            Ok(problems) => Some(problems.strings().join(" ")).filter(|problems| !problems.is_empty())?,
            Err(failure) => return Some(SchemaUnchecked { tool, cause: &failure.message }.into()),
        };
        Some(match role {
            SchemaRole::Arguments => ArgumentsInvalid { tool, problems }.into(),
            SchemaRole::ViewArguments => ViewArgumentsInvalid { tool, problems }.into(),
            SchemaRole::Output => OutputInvalid { tool, problems }.into(),
            SchemaRole::Mock => MockInvalid {
                name: tool,
                problem: &format!("its result does not match the tool's outputSchema: {problems}"),
            }
            .into(),
        })
    }
}
