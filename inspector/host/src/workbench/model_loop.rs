//! The model's turns: ask it, make the calls that it wants, and ask it again. It needs no view.

use super::{Body, Conversation};
use crate::effects::{Effects, Event, Expected, Purpose};
use crate::findings::Scope;
use crate::findings::messages::{ModelStopped, ModelToolRefused};
use crate::host::Config;
use crate::json::Json;
use crate::model::call::{Invocation, Outcome};
use crate::model::content::text_block;
use crate::model::tool::Tool;
use crate::{Id, Service, Source, limits, object};
use std::rc::Rc;

/// Finds a tool that the model can see.
type Offered<'a> = &'a dyn Fn(&str) -> Option<Rc<Tool>>;

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Asking,
    /// Waiting for the calls that it asked for.
    Calling(Vec<Id>),
}

#[derive(Default)]
pub(crate) struct ModelLoop {
    state: State,
    /// Requests in this turn.
    steps: u32,
    /// A message has come that the model has not been sent.
    is_queued: bool,
    app_started_turns: u32,
}

impl ModelLoop {
    pub fn is_busy(&self) -> bool {
        !matches!(self.state, State::Idle)
    }

    pub fn takes_app_messages(&self, config: &Config) -> bool {
        !config.callbacks().chat || self.app_started_turns < limits::APP_STARTED_TURNS
    }

    pub fn person_said(&mut self, effects: &mut Effects, config: &Config, conversation: &mut Conversation, text: &str) {
        if !text.trim().is_empty() {
            self.app_started_turns = 0;
            conversation.say(effects, Body::User { content: vec![text_block(text)].into(), from_app: false });
            self.begin_turn(effects, config);
        }
    }

    pub fn app_said(&mut self, effects: &mut Effects, config: &Config, conversation: &mut Conversation, content: Json) {
        self.app_started_turns += 1;
        conversation.say(effects, Body::User { content, from_app: true });
        self.begin_turn(effects, config);
    }

    fn begin_turn(&mut self, effects: &mut Effects, config: &Config) {
        effects.findings_mut().clear(Scope::Attempt);
        if !config.callbacks().chat {
            effects.emit(Event::ModelMissing);
        } else if self.is_busy() {
            self.is_queued = true;
        } else {
            self.steps = 0;
            self.step(effects);
        }
    }

    fn step(&mut self, effects: &mut Effects) {
        (self.steps, self.is_queued) = (self.steps + 1, false);
        if self.steps > limits::MODEL_STEPS {
            self.state = State::Idle;
            return effects.raise(
                Scope::Attempt,
                ModelStopped { limit: &format!("{} rounds of tool calls", limits::MODEL_STEPS) },
            );
        }
        self.state = State::Asking;
        effects.emit(Event::ModelReady);
    }

    /// The answer to `Event::ModelReady`.
    pub fn ask(&self, effects: &mut Effects, request: Json) {
        effects.call_embedder(Service::Chat, "the model's turn", request, Expected::Reply, Purpose::Chat);
    }

    pub fn replied(
        &mut self,
        effects: &mut Effects,
        config: &Config,
        conversation: &mut Conversation,
        offered: Offered,
        reply: Option<Json>,
    ) {
        let Some(reply) = reply else { return self.stop(effects, conversation) };
        if let Some(text) = reply.get("text").text().filter(|text| !text.trim().is_empty()) {
            conversation.say(effects, Body::Assistant(text));
        }
        let wanted = reply.get("toolCalls").items();
        if wanted.len() > limits::MODEL_CALLS_PER_STEP {
            let limit = &format!("it asked for more than {} calls at once", limits::MODEL_CALLS_PER_STEP);
            effects.raise(Scope::Attempt, ModelStopped { limit });
            return self.stop(effects, conversation);
        }
        let mut calls = Vec::new();
        for (invocation, outcome) in Vec::from_iter(wanted.iter().filter_map(|wanted| judge(effects, offered, wanted)))
        {
            calls.push(conversation.launch(effects, config, invocation, outcome));
        }
        if !calls.is_empty() {
            self.state = State::Calling(calls);
        } else if self.is_queued {
            self.step(effects);
        } else {
            self.state = State::Idle;
        }
    }

    /// The person's answer to a call that waits for it. The tools may have changed while they decided.
    pub fn decide(
        effects: &mut Effects,
        config: &Config,
        conversation: &mut Conversation,
        offered: Offered,
        id: Id,
        allow: bool,
    ) {
        match conversation.call(id).filter(|call| call.awaits_approval()) {
            None => {}
            Some(_) if !allow => conversation.cancel(effects, id, "the person declined it"),
            Some(call) if offered(&call.tool().name).is_some() => conversation.start(effects, config, id),
            Some(_) => conversation.cancel(effects, id, "the tool is no longer offered to the model"),
        }
    }

    /// Asks again once all the calls that it asked for have ended.
    pub fn call_ended(&mut self, effects: &mut Effects, conversation: &Conversation) {
        let is_open = |id: &Id| conversation.call(*id).is_some_and(|call| call.is_open());
        if matches!(&self.state, State::Calling(calls) if !calls.iter().any(is_open)) {
            self.step(effects);
        }
    }

    pub fn stop(&mut self, effects: &mut Effects, conversation: &mut Conversation) {
        self.is_queued = false;
        effects.abort(&|purpose| matches!(purpose, Purpose::Chat));
        if let State::Calling(calls) = std::mem::take(&mut self.state) {
            calls.iter().for_each(|call| conversation.cancel(effects, *call, "the model's turn was stopped"));
        }
    }

    pub fn conversation_ended(&mut self, effects: &mut Effects) {
        effects.abort(&|purpose| matches!(purpose, Purpose::Chat));
        *self = ModelLoop::default();
    }
}

/// One of the model's calls, and how it starts.
fn judge(effects: &mut Effects, offered: Offered, wanted: &Json) -> Option<(Invocation, Outcome)> {
    let name = wanted.get("name").text().filter(|name| !name.is_empty()).unwrap_or_else(|| "(unnamed)".into());
    let (tool, arguments) = (offered(&name), Some(wanted.get("arguments").or(object! {})).filter(Json::is_object));
    let outcome = match &tool {
        None => {
            effects.raise(Scope::Attempt, ModelToolRefused { tool: &name });
            Outcome::Failed(format!("There is no tool called {name}"))
        }
        Some(_) if arguments.is_none() => Outcome::Failed("The arguments must be an object".into()),
        Some(tool) if tool.read_only => Outcome::Pending,
        Some(_) => Outcome::AwaitingApproval,
    };
    let tool = tool.or(Tool::read(&object! { "name" => name }).map(Rc::new))?;
    Some((Invocation::live(tool, arguments.unwrap_or(object! {}), Source::Model), outcome))
}
