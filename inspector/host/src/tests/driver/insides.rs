//! What only the element's UI reads. Tests reach the host's insides here and nowhere else.

use super::Driver;
use crate::Id;
use crate::Sequence;
use crate::model::call::Outcome;
use crate::trace::Trace;
use serde_json::Value;

impl Driver {
    /// The questions that wait for the person, the oldest first.
    pub fn prompts(&self) -> Vec<Id> {
        self.host.prompts().iter().map(|prompt| prompt.id).collect()
    }

    pub fn turn_count(&self) -> usize {
        self.host.conversation().all_turns().len()
    }

    pub fn view_count(&self) -> usize {
        self.host.views().iter().count()
    }

    pub fn profile_count(&self) -> usize {
        self.host.config().profiles().len()
    }

    /// With those that the report leaves out, since they are about earlier calls.
    pub fn finding_count(&self) -> usize {
        self.host.findings().iter().count()
    }

    pub fn calls(&self) -> Vec<Id> {
        self.host.conversation().calls().map(|call| call.id).collect()
    }

    pub fn current_call(&self) -> Id {
        self.host.conversation().current().expect("there should be a call").id
    }

    pub fn is_live(&self, call: Id) -> bool {
        self.host.conversation().call(call).expect("a call").is_live()
    }

    pub fn has_last_call_failed(&self) -> bool {
        matches!(self.host.conversation().calls().last().expect("a call").outcome(), Outcome::Failed(_))
    }

    pub fn tool_names(&self) -> Vec<&str> {
        self.host.app().tool_names()
    }

    /// What the person has typed in the input editor.
    pub fn input_text(&self) -> String {
        self.host.editor().input().text().string()
    }

    pub fn input_value(&self) -> Value {
        self.host.editor().input().value().value().clone()
    }

    /// False for a view that has torn down, whose frame is about to go.
    pub fn is_heard(&self, view: Id) -> bool {
        self.host.views().get(view).is_some_and(|view| view.has_frame())
    }

    pub fn height(&self, view: Id) -> u32 {
        self.host.views().get(view).expect("a view").appearance().height
    }

    pub fn mode(&self, view: Id) -> &'static str {
        self.host.views().get(view).expect("a view").appearance().mode.name()
    }

    pub fn first_tool_of(&self, view: Id) -> Option<String> {
        Some(self.host.views().get(view)?.tools().first()?.name.clone())
    }

    /// The code of the finding that is shown where the view would be.
    pub fn cause_of_failure(&self) -> Option<&'static str> {
        Some(self.host.current_views().next()?.appearance().failure?.code)
    }

    pub fn trace(&self) -> &Trace {
        self.host.trace()
    }

    /// The trace entry that the first finding leads to.
    pub fn first_findings_entry(&self) -> Option<Sequence> {
        self.host.findings().iter().next()?.1.trace
    }
}
