//! A simulation's answers to what its view asks of the server.

use super::simulation::with_content;
use crate::json::Json;
use crate::{Failure, object};

pub const CASE_KEYS: &[&str] = &["when", "exactly", "result", "error"];

/// The keys of `serverRequests`.
pub const MOCKED_METHODS: &[&str] =
    &["resources/read", "resources/list", "resources/templates/list", "prompts/list", "sampling/createMessage"];

/// `serverTools` or `serverRequests`: for each name, one result or a list of cases.
pub struct Mocks(Json);

pub struct Case(Json);

impl Mocks {
    pub(crate) fn new(data: Json) -> Mocks {
        Mocks(data)
    }

    pub fn data(&self) -> &Json {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn all(&self) -> Vec<(String, Vec<Case>)> {
        self.0.entries().into_iter().map(|(name, mock)| (name, cases_of(mock))).collect()
    }

    pub(crate) fn cases(&self, name: &str) -> Vec<Case> {
        cases_of(self.0.get(name))
    }
}

fn cases_of(mock: Json) -> Vec<Case> {
    if mock.is_array() {
        return mock.items().into_iter().map(Case).collect();
    }
    Vec::from_iter(mock.is_present().then(|| Case(object! { "when" => object! {}, "result" => mock })))
}

impl Case {
    pub(crate) fn recorded(arguments: &Json, answer: Result<Json, &Failure>) -> Case {
        Case(match answer {
            Ok(result) => object! { "exactly" => arguments, "result" => result },
            Err(failure) => object! { "exactly" => arguments, "error" => failure.to_json() },
        })
    }

    pub fn data(&self) -> &Json {
        &self.0
    }

    pub(crate) fn has_condition(&self) -> bool {
        self.0.has("when") || self.is_exact()
    }

    fn is_exact(&self) -> bool {
        self.0.has("exactly")
    }

    fn matches(&self, arguments: &Json) -> bool {
        if self.is_exact() {
            return self.0.get("exactly") == *arguments;
        }
        self.0.get("when").entries().iter().all(|(key, value)| arguments.get(key) == *value)
    }

    /// A tool's result. One that was recorded is given just as it came.
    pub fn result(&self) -> Option<Json> {
        let result = Some(self.0.get("result")).filter(Json::is_object)?;
        Some(if self.is_exact() { result } else { with_content(result) })
    }

    fn answer(&self, is_tool: bool) -> Option<Result<Json, Failure>> {
        let result = if is_tool { self.result() } else { Some(self.0.get("result")).filter(Json::is_object) };
        result
            .map(Ok)
            .or_else(|| Some(self.0.get("error")).filter(Json::is_object).map(|error| Err(Failure::read(&error))))
    }

    pub(crate) fn problem(&self) -> Option<&'static str> {
        if ["when", "exactly"].iter().any(|key| self.0.has(key) && !self.0.get(key).is_object()) {
            return Some("when and exactly must be objects of arguments");
        }
        self.answer(false).is_none().then_some("it needs a result, or an error, that is an object")
    }
}

/// How far one view has got through cases that answer the same call in turn.
#[derive(Default)]
pub(crate) struct Replay {
    /// The name and position of each exact case that has answered.
    spent: Vec<(String, usize)>,
}

impl Replay {
    /// The first case that matches answers. If it is exact, its like answer in turn, and the last one from then on.
    pub fn answer(
        &mut self,
        mocks: &Mocks,
        name: &str,
        arguments: &Json,
        is_tool: bool,
    ) -> Option<Result<Json, Failure>> {
        let cases = mocks.cases(name);
        let mut matching = cases.iter().enumerate().filter(|(_, case)| case.matches(arguments));
        let (mut position, mut chosen) = matching.next()?;
        let is_spent = |position: usize| self.spent.iter().any(|spent| spent.1 == position && spent.0 == name);
        while is_spent(position) {
            let Some(next) = matching.find(|(_, case)| case.is_exact()) else { return chosen.answer(is_tool) };
            (position, chosen) = next;
        }
        self.spent.extend(chosen.is_exact().then(|| (name.into(), position)));
        chosen.answer(is_tool)
    }
}
