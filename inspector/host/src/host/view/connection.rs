//! The state of a view's JSON-RPC connection: its handshake, its open requests, and how busy it is.

use crate::effects::RequestId;
use crate::json::Json;
use crate::limits::{self, Rate};
use crate::{Failure, Millis, Sequence};

/// Why a request was not served.
pub(crate) enum Refusal {
    /// Its params are wrong in this way. That is a finding too.
    Params(String),
    Failed(Failure),
}

/// The result, or None if the answer comes later.
pub(crate) type Reply = Result<Option<Json>, Refusal>;

pub(super) const LATER: Reply = Ok(None);

pub(crate) fn answered(result: Json) -> Reply {
    Ok(Some(result))
}

pub(crate) fn refuse(code: i32, message: &str) -> Reply {
    Err(Refusal::Failed(Failure::new(code, message)))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Handshake {
    #[default]
    None,
    Answered,
    Done,
}

/// Each kind of thing that a view may do only so often.
#[derive(Clone, Copy)]
pub(crate) enum Quota {
    Messages,
    WindowMessages,
    ChatMessages,
    Samplings,
    /// Of view state or model context. Past it they are still taken, and reported as a loop.
    Updates,
}

#[derive(Default)]
pub(crate) struct Connection {
    handshake: Handshake,
    app_name: String,
    /// Each with the id that the view gave it.
    open: Vec<(RequestId, Json)>,
    requests: u32,
    rates: [Rate; 5],
    last_active: Millis,
    busy_since: Option<Millis>,
    features_used: Vec<String>,
    /// A person has acted in it, and a drag may well send an update for every frame.
    is_in_use: bool,
}

impl Connection {
    pub fn handshake(&self) -> Handshake {
        self.handshake
    }

    pub fn app_name(&self) -> &str {
        &self.app_name
    }

    pub fn begin_handshake(&mut self, app_name: &str) {
        (self.handshake, self.app_name) = (Handshake::Answered, app_name.into());
    }

    pub fn finish_handshake(&mut self) {
        self.handshake = Handshake::Done;
    }

    pub fn admits(&mut self, quota: Quota, now: Millis) -> bool {
        let (most, window) = match quota {
            Quota::Messages => (limits::MESSAGES_PER_SECOND, 1_000),
            Quota::WindowMessages => (limits::WINDOW_MESSAGES_IN_FIVE_SECONDS, 5_000),
            Quota::ChatMessages => (limits::CHAT_MESSAGES_PER_MINUTE, 60_000),
            Quota::Updates if self.is_in_use => return true,
            Quota::Updates => (limits::UPDATES_IN_FIVE_SECONDS, 5_000),
            Quota::Samplings => (limits::SAMPLINGS_PER_MINUTE, 60_000),
        };
        self.rates.get_mut(quota as usize).is_some_and(|rate| rate.admits(now, most, window))
    }

    pub fn open_request(&mut self, id: Json, trace: Sequence, is_from_openai: bool) -> RequestId {
        self.requests += 1;
        let request = RequestId { number: self.requests, trace, is_from_openai };
        self.open.push((request, id));
        request
    }

    pub fn open_requests(&self) -> usize {
        self.open.len()
    }

    pub fn oldest_request(&self) -> Option<RequestId> {
        self.open.first().map(|(request, _)| *request)
    }

    pub fn request_with_id(&self, id: &Json, is_from_openai: bool) -> Option<RequestId> {
        let found = self.open.iter().find(|(request, open)| open == id && request.is_from_openai == is_from_openai);
        found.map(|(request, _)| *request)
    }

    /// The view's own id for it, the first time.
    pub fn close_request(&mut self, request: RequestId) -> Option<Json> {
        self.open.iter().position(|(open, _)| *open == request).map(|index| self.open.remove(index).1)
    }

    /// True if this starts a spell of activity.
    pub fn note_activity(&mut self, now: Millis) -> bool {
        self.last_active = now;
        let was_idle = self.busy_since.is_none();
        self.busy_since.get_or_insert(now);
        was_idle
    }

    pub fn person_acted(&mut self) {
        self.is_in_use = true;
    }

    pub fn last_active(&self) -> Millis {
        self.last_active
    }

    /// The start of the present spell of activity. None once the view has settled.
    pub fn busy_since(&self) -> Option<Millis> {
        self.busy_since
    }

    pub fn end_spell(&mut self) {
        self.busy_since = None;
    }

    pub fn is_first_use(&mut self, feature: &str) -> bool {
        let is_first = !self.features_used.iter().any(|used| used == feature);
        self.features_used.extend(is_first.then(|| feature.into()));
        is_first
    }
}
