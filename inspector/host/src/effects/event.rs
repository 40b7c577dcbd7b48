//! What one owner of state tells the others. `root.rs` says who hears each.

use super::{Answer, Purpose};
use crate::findings::Scope;
use crate::json::Json;
use crate::model::profile::Profile;
use crate::model::settings::SetBy;
use crate::model::tool::Tool;
use crate::{DisplayMode, Failure, Id};
use std::rc::Rc;

pub(crate) enum Event {
    Finished(Purpose, Result<Answer, Failure>),
    Progressed {
        purpose: Purpose,
        progress: Json,
        token: Json,
    },
    /// A view need no longer answer this request.
    Withdrawn {
        view: Id,
        job: Id,
        reason: Option<&'static str>,
    },
    CheckSchema(SchemaCheck),
    /// What was found about the selection before no longer holds.
    SelectionChecked,

    /// A call to the server has become the current one.
    CallAdded,
    /// It can be shown now.
    CallStarted(Id),
    CallChanged(Id),
    CallEnded(Id),
    /// Its views have to start again.
    CallRevised(Id),
    TurnsRetired(Vec<Id>),
    /// It is retired, and its views have all gone.
    CallRemoved(Id),
    ConversationEnded,
    ViewToolCalled {
        call: Id,
        view: Id,
        params: Json,
    },

    /// The model's loop is ready for the next request.
    ModelReady,
    /// There is no model to ask.
    ModelMissing,

    ViewOpened(Sender),
    ViewUsed(Sender),
    ViewRemoved(Id),
    ContextUpdated {
        sender: Sender,
        context: Json,
        is_closing: bool,
    },
    AppSaid(Json),
    Asked(Sender, Exchange),
    /// The JSON text of the result of the request with this number, or its error.
    Answered(Sender, u32, Result<Json, Failure>),
    ModeChosen(DisplayMode, SetBy),
    /// A mode that an app chose no longer holds.
    ModeReleased,
}

/// The view that an event comes from.
#[derive(Clone)]
pub(crate) struct Sender {
    pub view: Id,
    pub call: Id,
    pub profile: Rc<Profile>,
}

/// Something that a view asks of its server.
pub(crate) struct Exchange {
    pub number: u32,
    pub is_tool_call: bool,
    /// The tool, or else the method.
    pub name: String,
    pub arguments: Json,
    pub characters: usize,
}

pub(crate) struct SchemaCheck {
    pub scope: Scope,
    pub role: SchemaRole,
    pub tool: Rc<Tool>,
    /// Arguments, a result, or the JSON text of a result.
    pub subject: Json,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SchemaRole {
    Arguments,
    ViewArguments,
    Output,
    /// The result in a simulation's mock.
    Mock,
}
