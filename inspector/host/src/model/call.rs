//! One tool call of the conversation. The conversation owns it, and each of its views holds the latest copy.

use super::content;
use super::simulation::Simulation;
use super::switches::{Switch, Switches};
use super::tool::Tool;
use crate::json::Json;
use crate::{Id, Millis, Source};
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Clone)]
pub enum Outcome {
    AwaitingApproval,
    Pending,
    /// The tool is not being called, so nothing will come.
    Withheld,
    Result(Json),
    Cancelled(String),
    Failed(String),
}

/// Where a call's result comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    Live,
    /// A simulation that holds what a live call has just returned.
    Replayed,
    Simulated,
    Edited,
    /// Nowhere: only the view is being tried.
    Probe,
}

/// What is asked for. It stays the same while the call runs.
#[derive(Clone)]
pub struct Invocation {
    pub tool: Rc<Tool>,
    pub arguments: Json,
    pub source: Source,
    pub provenance: Provenance,
    pub simulation: Option<Rc<Simulation>>,
    pub user_message: Option<String>,
}

impl Invocation {
    pub(crate) fn live(tool: Rc<Tool>, arguments: Json, source: Source) -> Invocation {
        Invocation { tool, arguments, source, provenance: Provenance::Live, simulation: None, user_message: None }
    }

    pub(crate) fn simulated(tool: Rc<Tool>, simulation: Rc<Simulation>) -> Invocation {
        Invocation {
            tool,
            arguments: simulation.input(),
            source: Source::User,
            provenance: if simulation.is_from_live_call() { Provenance::Replayed } else { Provenance::Simulated },
            user_message: simulation.user_message(),
            simulation: Some(simulation),
        }
    }

    /// Whether this shows, unedited, a simulation of the same tool and name as the other does.
    pub(crate) fn plays_same_simulation(&self, other: &Invocation) -> bool {
        let has_same_name = self.simulation.iter().zip(&other.simulation).any(|(own, other)| own.name == other.name);
        self.provenance != Provenance::Edited && self.tool.name == other.tool.name && has_same_name
    }
}

#[derive(Clone)]
pub struct Call {
    pub id: Id,
    pub invocation: Invocation,
    /// How many calls to the same tool come before it in the conversation.
    pub ordinal: u32,
    pub switches: Switches,
    pub progress: Json,
    pub started: Millis,
    pub ended: Option<Millis>,
    /// What really happened. `outcome()` gives what the switches make of it.
    actual: Outcome,
    serialized: OnceCell<Json>,
}

impl Call {
    pub(crate) fn new(id: Id, invocation: Invocation, ordinal: u32, switches: Switches, started: Millis) -> Call {
        let (progress, actual, serialized) = (Json::default(), Outcome::Withheld, OnceCell::new());
        Call { id, invocation, ordinal, switches, progress, started, ended: None, actual, serialized }
    }

    pub fn tool(&self) -> &Rc<Tool> {
        &self.invocation.tool
    }

    pub fn arguments(&self) -> &Json {
        &self.invocation.arguments
    }

    pub fn simulation(&self) -> Option<&Simulation> {
        self.invocation.simulation.as_deref()
    }

    pub fn is_live(&self) -> bool {
        self.invocation.provenance == Provenance::Live
    }

    pub(crate) fn actual(&self) -> &Outcome {
        &self.actual
    }

    pub(crate) fn set_actual(&mut self, outcome: Outcome) {
        (self.actual, self.serialized) = (outcome, OnceCell::new());
    }

    pub fn outcome(&self) -> Outcome {
        match &self.actual {
            Outcome::Result(_) if self.switches.has(Switch::Error) => {
                Outcome::Result(content::error_result("A tool error, from the error switch."))
            }
            Outcome::Result(_) if self.switches.has(Switch::Cancel) => {
                Outcome::Cancelled("the cancel switch is on".into())
            }
            Outcome::Result(_) if self.switches.has(Switch::NeverAnswer) => Outcome::Withheld,
            Outcome::Result(result) => Outcome::Result(self.switches.stripped(result)),
            other => other.clone(),
        }
    }

    pub fn result(&self) -> Option<Json> {
        if let Outcome::Result(result) = self.outcome() { Some(result) } else { None }
    }

    /// `result()` as JSON text. It is made once, however many views it goes to, unless a switch alters it.
    pub(crate) fn result_text(&self) -> Option<Json> {
        let result = self.result()?;
        let serialize = || result.serialize().unwrap_or_default();
        Some(if self.switches == Switches::default() {
            self.serialized.get_or_init(serialize).clone()
        } else {
            serialize()
        })
    }

    pub fn is_open(&self) -> bool {
        matches!(self.actual, Outcome::Pending | Outcome::AwaitingApproval)
    }

    pub(crate) fn awaits_approval(&self) -> bool {
        matches!(self.actual, Outcome::AwaitingApproval)
    }

    /// The status line that the tool asks ChatGPT to show.
    pub fn status_text(&self) -> Option<String> {
        let key = if self.is_open() { "openai/toolInvocation/invoking" } else { "openai/toolInvocation/invoked" };
        Some(self.tool().meta().get(key).head(64)).filter(|text| !text.is_empty())
    }
}
