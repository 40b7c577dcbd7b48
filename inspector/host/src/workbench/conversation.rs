//! The conversation: its turns, and the life of each tool call in them.

use super::turn::{Body, Standing, Turn};
use crate::effects::{Effects, Event, Expected, Purpose, SchemaCheck, SchemaRole};
use crate::findings::contract::{check_own_tool_result, check_result, missing_output};
use crate::findings::embedding::{CallbackMissing, CallbackSlow};
use crate::findings::messages::ViewToolInvalid;
use crate::findings::results::CallCancelled;
use crate::findings::{Blame, Scope, limit_exceeded};
use crate::host::Config;
use crate::json::Json;
use crate::model::app::App;
use crate::model::call::{Call, Invocation, Outcome, Provenance};
use crate::model::prompt::{Prompt, Question, ToolCall};
use crate::model::switches::Switch;
use crate::{Failure, Id, Service, limits, object};
use std::rc::Rc;

#[derive(Default)]
pub struct Conversation {
    turns: Vec<Turn>,
    current: Option<Id>,
    /// Counts conversations, for `conversationId`.
    number: u32,
}

impl Conversation {
    /// With the retired ones, whose views still need their place.
    pub fn all_turns(&self) -> &[Turn] {
        &self.turns
    }

    pub fn turns(&self) -> impl DoubleEndedIterator<Item = &Turn> {
        self.turns.iter().filter(|turn| !turn.is_retired())
    }

    pub fn calls(&self) -> impl DoubleEndedIterator<Item = &Rc<Call>> {
        self.turns().filter_map(Turn::call)
    }

    pub fn call(&self, id: Id) -> Option<&Rc<Call>> {
        self.turns.iter().rfind(|turn| turn.id == id)?.call()
    }

    /// The call that the report and the controls are about.
    pub fn current(&self) -> Option<&Rc<Call>> {
        self.call(self.current?)
    }

    pub(crate) fn number(&self) -> u32 {
        self.number
    }

    /// A question for each call that waits for approval, with that call's id.
    pub(crate) fn prompts(&self) -> impl Iterator<Item = Prompt> {
        self.calls().filter(|call| call.awaits_approval()).map(|call| {
            let (name, arguments) = (call.tool().name.clone(), call.arguments().clone());
            Prompt { id: call.id, question: Question::ModelCall(ToolCall { name, arguments, meta: Json::default() }) }
        })
    }

    /// Views hold the call too, and so get a new copy when they hear of the change.
    fn call_mut(&mut self, id: Id) -> Option<&mut Call> {
        match &mut self.turns.iter_mut().rfind(|turn| turn.id == id)?.body {
            Body::Call(call) => Some(Rc::make_mut(call)),
            _ => None,
        }
    }

    pub(crate) fn say(&mut self, effects: &mut Effects, body: Body) {
        let id = effects.new_id();
        self.add(effects, Turn { id, body, standing: Standing::Kept });
    }

    fn add(&mut self, effects: &mut Effects, turn: Turn) {
        if turn.standing == Standing::Kept {
            let previews = self.turns.iter_mut().filter(|turn| turn.standing == Standing::Preview);
            previews.for_each(|turn| turn.standing = Standing::Kept);
        }
        self.turns.push(turn);
        if let Some(oldest) = { self.turns().nth_back(limits::TURNS).map(Turn::id) } {
            let limit = format!("{} turns", limits::TURNS);
            effects
                .raise(Scope::App, limit_exceeded(Blame::User, "The conversation", &limit, "the oldest are dropped"));
            self.retire(effects, &|turn| turn.id == oldest);
        }
    }

    /// Adds a call. `Pending` calls the tool; any other outcome does not, or not yet.
    pub(crate) fn launch(
        &mut self,
        effects: &mut Effects,
        config: &Config,
        invocation: Invocation,
        outcome: Outcome,
    ) -> Id {
        let id = effects.new_id();
        if invocation.tool.provider.is_none() {
            self.drop_preview(effects);
            self.current = Some(id);
            effects.emit(Event::CallAdded);
        }
        let standing = if invocation.provenance == Provenance::Live { Standing::Kept } else { Standing::Preview };
        let ordinal = self.calls().filter(|call| call.tool().name == invocation.tool.name).count() as u32;
        let call = Call::new(id, invocation, ordinal, config.switches(), effects.now());
        self.add(effects, Turn { id, body: Body::Call(Rc::new(call)), standing });
        match outcome {
            Outcome::AwaitingApproval => {
                self.call_mut(id).into_iter().for_each(|call| call.set_actual(Outcome::AwaitingApproval))
            }
            Outcome::Pending => self.start(effects, config, id),
            Outcome::Withheld => effects.emit(Event::CallStarted(id)),
            Outcome::Result(_) => {
                self.check_arguments(effects, id);
                self.end(effects, config, id, outcome);
                effects.emit(Event::CallStarted(id));
            }
            Outcome::Cancelled(_) | Outcome::Failed(_) => self.end(effects, config, id, outcome),
        }
        id
    }

    pub(crate) fn start(&mut self, effects: &mut Effects, config: &Config, id: Id) {
        let Some(call) = self.call_mut(id) else { return };
        call.set_actual(Outcome::Pending);
        call.started = effects.now();
        let (tool, source) = (call.tool().clone(), call.invocation.source);
        let params = object! { "name" => tool.definition.get("name"), "arguments" => call.arguments() };
        if let Some(view) = tool.provider {
            return effects.emit(Event::ViewToolCalled { call: id, view, params });
        }
        if !config.callbacks().call_tool {
            effects.raise(
                Scope::Call(id),
                CallbackMissing { what: &format!("Calling {}", tool.name), callback: "oncalltool" },
            );
            return self.end(effects, config, id, Outcome::Failed("oncalltool is not set".into()));
        }
        self.check_arguments(effects, id);
        effects.call_embedder(Service::CallTool(source), &tool.name, params, Expected::ToolResult, Purpose::Launch(id));
        effects.emit(Event::CallStarted(id));
    }

    pub(crate) fn progressed(&mut self, id: Id, progress: Json) {
        if let Some(call) = self.call_mut(id) {
            call.progress = progress;
        }
    }

    /// The server, or the view that provides the tool, has answered.
    pub(crate) fn answered(&mut self, effects: &mut Effects, config: &Config, id: Id, answer: Result<Json, Failure>) {
        let Some(tool) = self.call(id).map(|call| call.tool()) else { return };
        let mut answer = answer.map_err(|failure| failure.message);
        if tool.provider.is_some() {
            answer = answer.and_then(|result| check_own_tool_result(&result).map_or(Ok(result), Err));
            if let Err(problem) = &answer {
                effects
                    .raise(Scope::Call(id), ViewToolInvalid { problem: &format!("{} failed: {problem}", tool.name) });
            }
        }
        self.end(effects, config, id, answer.map_or_else(Outcome::Failed, Outcome::Result));
    }

    pub(crate) fn cancel(&mut self, effects: &mut Effects, id: Id, reason: &str) {
        if let Some(call) = self.call(id).filter(|call| call.is_open()) {
            effects.abort(&|purpose| matches!(purpose, Purpose::Launch(launched) if *launched == id));
            effects.raise(Scope::Outcome(id), CallCancelled { tool: &call.tool().name, reason });
            self.set_ended(effects, id, Outcome::Cancelled(reason.into()));
        }
    }

    fn end(&mut self, effects: &mut Effects, config: &Config, id: Id, outcome: Outcome) {
        self.set_ended(effects, id, outcome);
        self.check_outcome(effects, config, id);
    }

    fn set_ended(&mut self, effects: &mut Effects, id: Id, outcome: Outcome) {
        let Some(call) = self.call_mut(id) else { return };
        call.set_actual(outcome);
        call.ended = Some(effects.now());
        effects.findings_mut().retract(Scope::Call(id), &[CallbackSlow::CODE]);
        effects.emit(Event::CallEnded(id));
    }

    fn check_arguments(&self, effects: &mut Effects, id: Id) {
        let Some(call) = self.call(id) else { return };
        let (scope, tool, subject) = (Scope::Call(id), call.tool().clone(), call.arguments().clone());
        effects.emit(Event::CheckSchema(SchemaCheck { scope, role: SchemaRole::Arguments, tool, subject }));
    }

    /// Replaces what was found before, since the switches or the tool may have changed.
    fn check_outcome(&self, effects: &mut Effects, config: &Config, id: Id) {
        let Some(call) = self.call(id) else { return };
        let (scope, tool) = (Scope::Outcome(id), call.tool());
        effects.findings_mut().clear(scope);
        match (call.outcome(), call.actual()) {
            (Outcome::Cancelled(reason), _) => {
                effects.raise(scope, CallCancelled { tool: &tool.name, reason: &reason })
            }
            (Outcome::Result(result), Outcome::Result(actual)) => {
                let is_real = matches!(call.invocation.provenance, Provenance::Live | Provenance::Replayed);
                let is_as_sent = is_real && !call.switches.has(Switch::Error);
                effects.raise_all(scope, check_result(tool, &result, is_as_sent, config.profile().map(Rc::as_ref)));
                if let Some(missing) = missing_output(tool, actual) {
                    effects.raise(scope, missing);
                } else if tool.promises_output(actual) {
                    let (tool, subject) = (tool.clone(), actual.clone());
                    effects.emit(Event::CheckSchema(SchemaCheck { scope, role: SchemaRole::Output, tool, subject }));
                }
            }
            _ => {}
        }
    }

    /// Plays the current call again under new switches. The tool is not called again.
    pub(crate) fn follow_switches(&mut self, effects: &mut Effects, config: &Config) {
        let switches = config.switches();
        let Some(id) = self.current().filter(|call| call.switches != switches).map(|call| call.id) else { return };
        self.call_mut(id).into_iter().for_each(|call| call.switches = switches.clone());
        self.check_outcome(effects, config, id);
        effects.emit(Event::CallRevised(id));
    }

    /// Whether there are calls, and this app has none of their tools.
    pub(crate) fn is_foreign_to(&self, app: &App) -> bool {
        self.calls().next().is_some() && self.calls().all(|call| app.tool(&call.tool().name).is_none())
    }

    /// Gives each call its tool as it is defined now.
    pub(crate) fn follow_app(&mut self, effects: &mut Effects, config: &Config, app: &App) {
        let renewed = |call: &Rc<Call>| {
            let tool = app
                .tool(&call.tool().name)
                .filter(|tool| call.tool().provider.is_none() && !Rc::ptr_eq(tool, call.tool()))?;
            Some((call.id, tool, call.tool().view_uri.is_none() && tool.view_uri.is_some()))
        };
        for (id, tool, has_gained_link) in Vec::from_iter(self.calls().filter_map(renewed)) {
            self.call_mut(id).into_iter().for_each(|call| call.invocation.tool = tool.clone());
            if has_gained_link && self.current == Some(id) {
                self.check_outcome(effects, config, id);
                effects.emit(Event::CallRevised(id));
            } else {
                effects.emit(Event::CallChanged(id));
            }
        }
    }

    /// Shows the selected simulation, if it has a result. One that is picked starts a new conversation. One that has
    /// only changed, or come into being, leaves what the person has done.
    pub(crate) fn open_simulation(
        &mut self,
        effects: &mut Effects,
        config: &Config,
        simulated: Option<Invocation>,
        is_picked: bool,
    ) {
        let result = simulated.as_ref().and_then(|invocation| invocation.simulation.as_ref()?.result());
        let Some((invocation, result)) = simulated.zip(result) else { return self.drop_preview(effects) };
        let is_same = |call: &&Rc<Call>| call.invocation.plays_same_simulation(&invocation);
        let shown = self.calls().rfind(is_same).map(|call| call.id);
        if is_picked || self.turns().all(|turn| turn.standing == Standing::Preview) {
            self.clear(effects);
        } else if let Some(id) = shown {
            self.call_mut(id).into_iter().for_each(|call| call.invocation = invocation.clone());
            self.call_mut(id).into_iter().for_each(|call| call.set_actual(Outcome::Result(result.clone())));
            effects.findings_mut().clear(Scope::Call(id));
            self.check_arguments(effects, id);
            self.check_outcome(effects, config, id);
            return effects.emit(Event::CallRevised(id));
        }
        self.launch(effects, config, invocation, Outcome::Result(result));
    }

    fn drop_preview(&mut self, effects: &mut Effects) {
        self.current = None;
        self.retire(effects, &|turn| turn.standing == Standing::Preview);
    }

    pub(crate) fn clear(&mut self, effects: &mut Effects) {
        (self.current, self.number) = (None, self.number + 1);
        effects.findings_mut().clear(Scope::Attempt);
        effects.emit(Event::ConversationEnded);
        self.retire(effects, &|_| true);
    }

    fn retire(&mut self, effects: &mut Effects, matches: &dyn Fn(&Turn) -> bool) {
        let mut retired = Vec::new();
        for turn in self.turns.iter_mut().filter(|turn| !turn.is_retired() && matches(turn)) {
            turn.standing = Standing::Retired;
            retired.push(turn.id);
        }
        for id in &retired {
            self.cancel(effects, *id, "the conversation moved on");
            effects.findings_mut().call_removed(*id);
        }
        if !retired.is_empty() {
            effects.emit(Event::TurnsRetired(retired));
        }
    }

    /// Forgets the retired turns whose views have all gone.
    pub(crate) fn sweep(&mut self, effects: &mut Effects, has_view: &dyn Fn(Id) -> bool) {
        self.turns.retain(|turn| {
            let stays = !turn.is_retired() || has_view(turn.id);
            if !stays && turn.call().is_some() {
                effects.emit(Event::CallRemoved(turn.id));
            }
            stays
        });
    }
}
