//! One turn of the conversation.

use crate::Id;
use crate::json::Json;
use crate::model::call::Call;
use std::rc::Rc;

pub enum Body {
    User {
        content: Json,
        from_app: bool,
    },
    Assistant(String),
    /// With the message that led to it, if its invocation has one.
    Call(Rc<Call>),
    /// With no model to ask: the request that one would have received, under each host that was shown.
    ModelRequest(Vec<Json>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    /// A simulation that nothing has followed yet. The next call replaces it.
    Preview,
    Kept,
    /// Gone from the conversation, and kept only while its views are being torn down.
    Retired,
}

pub struct Turn {
    /// A call's turn has the call's id.
    pub(super) id: Id,
    pub(super) body: Body,
    pub(super) standing: Standing,
}

impl Turn {
    pub fn id(&self) -> Id {
        self.id
    }

    pub fn body(&self) -> &Body {
        &self.body
    }

    pub fn is_retired(&self) -> bool {
        self.standing == Standing::Retired
    }

    pub fn call(&self) -> Option<&Rc<Call>> {
        if let Body::Call(call) = &self.body { Some(call) } else { None }
    }
}
