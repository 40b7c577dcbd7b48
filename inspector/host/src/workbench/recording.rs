//! What each call's views have asked of the server, and what it answered. It outlives the views.

use crate::effects::{Exchange, Sender};
use crate::host::view::View;
use crate::json::Json;
use crate::model::mocks::{Case, Mocks};
use crate::{Failure, Id, limits, object};
use std::collections::VecDeque;

/// The JSON text of a result, or an error.
type Answer = Result<Json, Failure>;

struct Recorded {
    view: Id,
    exchange: Exchange,
    /// None until the server has answered. A mock's answer is in its simulation already.
    answer: Option<Answer>,
}

#[derive(Default)]
pub(super) struct Recording {
    call: Id,
    exchanges: VecDeque<Recorded>,
    characters: usize,
    has_dropped: bool,
}

#[derive(Default)]
pub(crate) struct Recordings(Vec<Recording>);

impl Recordings {
    pub(super) fn of(&self, call: Id) -> Option<&Recording> {
        self.0.iter().rfind(|recording| recording.call == call)
    }

    /// `{name, arguments}` of each call that this view has made.
    pub fn tool_calls(&self, view: &View) -> impl Iterator<Item = Json> + use<'_> {
        let (id, all) = (view.id(), self.of(view.call().id).into_iter().flat_map(|recording| &recording.exchanges));
        let calls = all.filter(move |recorded| recorded.view == id && recorded.exchange.is_tool_call);
        calls.map(|Recorded { exchange, .. }| object! { "name" => &exchange.name, "arguments" => &exchange.arguments })
    }

    pub fn asked(&mut self, sender: &Sender, exchange: Exchange) {
        if self.of(sender.call).is_none() {
            self.0.push(Recording { call: sender.call, ..Recording::default() });
        }
        if let Some(recording) = self.0.iter_mut().rfind(|recording| recording.call == sender.call) {
            recording.characters += exchange.characters;
            recording.exchanges.push_back(Recorded { view: sender.view, exchange, answer: None });
            recording.trim(limits::RECORDED_CHARACTERS);
        }
        self.trim();
    }

    pub fn answered(&mut self, sender: &Sender, number: u32, answer: Answer) {
        let Some(recording) = self.0.iter_mut().rfind(|recording| recording.call == sender.call) else { return };
        let is_it = |recorded: &&mut Recorded| recorded.view == sender.view && recorded.exchange.number == number;
        let Some(recorded) = recording.exchanges.iter_mut().rfind(is_it) else { return };
        let characters = answer.as_ref().map_or_else(|failure| failure.message.len(), Json::len);
        recorded.exchange.characters += characters;
        recorded.answer = Some(answer);
        recording.characters += characters;
        recording.trim(limits::RECORDED_CHARACTERS);
        self.trim();
    }

    /// The oldest calls give way to the newest.
    fn trim(&mut self) {
        let mut room = limits::ALL_RECORDED_CHARACTERS;
        for recording in self.0.iter_mut().rev() {
            recording.trim(room);
            room -= recording.characters;
        }
    }

    pub fn call_removed(&mut self, call: Id) {
        self.0.retain(|recording| recording.call != call);
    }
}

impl Recording {
    fn trim(&mut self, room: usize) {
        while self.exchanges.len() > limits::RECORDED_CALLS || self.characters > room {
            self.characters -= self.exchanges.pop_front().map_or(self.characters, |oldest| oldest.exchange.characters);
            self.has_dropped = true;
        }
    }

    pub fn has_dropped(&self) -> bool {
        self.has_dropped
    }

    /// Mocks of tools, or else of other requests, that give the recorded answers ahead of any that were there before.
    pub fn mocks(&self, of_tools: bool, inherited: &Mocks) -> Json {
        let mut alike: Vec<Vec<&Recorded>> = Vec::new();
        for recorded in self.exchanges.iter().filter(|it| it.answer.is_some() && it.exchange.is_tool_call == of_tools) {
            let (name, arguments) = (&recorded.exchange.name, &recorded.exchange.arguments);
            let is_like = |other: &&Recorded| other.exchange.name == *name && other.exchange.arguments == *arguments;
            match alike.iter_mut().find(|group| group.first().is_some_and(is_like)) {
                Some(group) => group.push(recorded),
                None => alike.push(vec![recorded]),
            }
        }
        let mut named: Vec<(&str, Vec<Case>)> = Vec::new();
        for (first, group) in alike.iter().filter_map(|group| Some((group.first()?, group))) {
            let (name, cases) = (first.exchange.name.as_str(), in_turn(group));
            match named.iter_mut().find(|(other, _)| *other == name) {
                Some((_, earlier)) => earlier.extend(cases),
                None => named.push((name, cases)),
            }
        }
        named.into_iter().fold(object! {}.merged(inherited.data()), |mocks, (name, cases)| {
            mocks.with(name, cases.iter().chain(&inherited.cases(name)).map(Case::data).collect())
        })
    }
}

/// The answers to one question. A second view that only repeats what the first was told adds none.
fn in_turn(recorded: &[&Recorded]) -> Vec<Case> {
    let (mut cases, mut views) = (Vec::new(), Vec::new());
    for view in recorded.iter().map(|recorded| recorded.view) {
        if views.contains(&view) {
            continue;
        }
        views.push(view);
        let own: Vec<_> = recorded.iter().filter(|it| it.view == view).filter_map(|it| it.case()).collect();
        let is_repeat = cases.iter().zip(&own).all(|(earlier, own): (&Case, _)| earlier.data() == own.data());
        let known = if is_repeat { cases.len() } else { 0 };
        cases.extend(own.into_iter().skip(known));
    }
    // The last case answers from then on.
    while matches!(cases.as_slice(), [.., before, last] if before.data() == last.data()) {
        cases.pop();
    }
    cases
}

impl Recorded {
    fn case(&self) -> Option<Case> {
        let answer = self.answer.as_ref()?.as_ref().map(|text| text.parse().into());
        Some(Case::recorded(&self.exchange.arguments, answer))
    }
}
