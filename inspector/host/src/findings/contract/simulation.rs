//! Checks of a simulation: keys that mean nothing, and mocks that cannot work.

use super::{CASED_RESULT_KEYS, check_view_result, misspelt_keys};
use crate::findings::simulations::{MockInvalid, SimulationUnknownKey};
use crate::findings::{Finding, Severity};
use crate::json::Json;
use crate::model::host_context;
use crate::model::mocks::{CASE_KEYS, Case, MOCKED_METHODS, Mocks};
use crate::model::simulation::{KEYS, Simulation};
use crate::model::words::nearest;

const RESULT_KEYS: &[&str] = &["content", "structuredContent", "isError", "_meta"];

/// Whether its mocks' results fit each tool's `outputSchema` is left to whoever has a validator.
pub fn check_simulation(simulation: &Simulation, is_tool: &dyn Fn(&str) -> bool) -> Vec<Finding> {
    let place = &format!("The simulation \"{}\"", simulation.name);
    let mut found = unknown_simulation_keys(place, simulation.data());
    // Those in another case are named by the check of any result.
    let result = simulation.data().get("toolResult");
    let result =
        misspelt_keys(&result, CASED_RESULT_KEYS).iter().fold(result.clone(), |result, (key, _)| result.without(key));
    found.extend(slips(&format!("{place}, in toolResult,"), &result, RESULT_KEYS));
    found.extend(slips(&format!("{place}, in hostContext,"), &simulation.host_context(), host_context::KEYS));
    let requests = simulation.request_mocks();
    found.extend(unknown_keys(&format!("{place}, in serverRequests,"), requests.data(), MOCKED_METHODS, "is ignored"));
    check_cases(&mut found, place, "serverRequests", requests);
    check_cases(&mut found, place, "serverTools", simulation.tool_mocks());
    for (name, cases) in &simulation.tool_mocks().all() {
        if !is_tool(name) {
            found.push(MockInvalid { name, problem: "the server lists no such tool" }.into());
        }
        for result in cases.iter().filter_map(Case::result) {
            found.extend(slips(&format!("{place}, in a result of serverTools.{name},"), &result, RESULT_KEYS));
            found.extend(check_view_result(name, &result));
        }
    }
    found
}

/// `place` names the simulation, or its file.
pub fn unknown_simulation_keys(place: &str, simulation: &Json) -> Vec<Finding> {
    unknown_keys(place, simulation, KEYS, "is ignored")
}

fn check_cases(found: &mut Vec<Finding>, place: &str, key: &str, mocks: &Mocks) {
    for (name, cases) in &mocks.all() {
        for (index, case) in cases.iter().enumerate() {
            let place = format!("{place}, in {key}.{name}[{index}],");
            let (effect, severity) = if case.has_condition() {
                ("is ignored", Severity::Warning)
            } else {
                ("is ignored, so the case matches every call", Severity::Error)
            };
            let unknown = unknown_keys(&place, case.data(), CASE_KEYS, effect);
            found.extend(unknown.into_iter().map(|finding| finding.with_severity(severity)));
            found.extend(case.problem().map(|problem| MockInvalid { name, problem }.into()));
        }
    }
}

/// Keys that start with `$` or `_` are the author's own notes.
fn unknown_keys(place: &str, owner: &Json, known: &[&'static str], effect: &str) -> Vec<Finding> {
    let keys = owner.keys().strings();
    let unknown = keys.iter().filter(|key| !known.contains(&key.as_str()) && !key.starts_with(['$', '_']));
    unknown.map(|key| unknown_key(place, key, known, effect)).collect()
}

/// Where the protocol allows any key, only one that is nearly a known key is named.
fn slips(place: &str, owner: &Json, known: &[&'static str]) -> Vec<Finding> {
    let keys = owner.keys().strings();
    let slips = keys.iter().filter(|key| nearest(key, known).is_some_and(|meant| !owner.has(meant) && meant != *key));
    slips.map(|key| unknown_key(place, key, known, "views do not read")).collect()
}

fn unknown_key(place: &str, key: &str, known: &[&'static str], effect: &str) -> Finding {
    let fix = &match nearest(key, known) {
        Some(meant) => format!("Did you mean \"{meant}\"?"),
        None => format!("The keys are {}.", known.join(", ")),
    };
    SimulationUnknownKey { place, key, effect, fix }.into()
}
