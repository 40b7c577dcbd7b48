//! One running app. Each file here owns one part of it; `lifecycle.rs` and `dispatch.rs` route between the parts.

mod capabilities;
mod connection;
mod consent;
mod context;
mod delivery;
mod dispatch;
mod display;
mod document;
mod handshake;
mod host_context;
mod layout;
mod life;
mod lifecycle;
mod loads;
mod messages;
mod openai;
mod scripts;
mod server;
pub mod sizer;
mod state;
mod tools;

pub(super) use connection::{Refusal, Reply, answered, refuse};
pub(super) use context::{Context, Signal};
pub use document::Document;
pub use life::{Phase, Stage};

use super::uploads::Uploads;
use super::{Config, Scene};
use crate::effects::{Effects, Timer, ViewTimer};
use crate::findings::Code;
use crate::json::Json;
use crate::model::call::Call;
use crate::model::profile::Profile;
use crate::model::prompt::Prompt;
use crate::model::tool::Tool;
use crate::{DisplayMode, Id};
use connection::Connection;
use consent::Consent;
use delivery::Delivery;
use display::Display;
use host_context::HostContext;
use layout::Layout;
use life::Life;
use loads::Loads;
use openai::OpenAi;
use server::ServerAccess;
use state::ViewState;
use std::rc::Rc;
use tools::ViewTools;

pub(super) struct Opening {
    pub uri: String,
    /// The params of `requestModal`, for a view that is a modal.
    pub modal: Option<Json>,
    /// It may call any tool unasked.
    pub is_trusted: bool,
}

/// What the UI draws a view's box from. A change to it shows in the next frame.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Appearance {
    pub phase: Phase,
    /// It has not failed, and has yet to get its input.
    pub is_starting: bool,
    pub has_result: bool,
    /// The finding that explains why its stage was not passed.
    pub failure: Option<Code>,
    pub mode: DisplayMode,
    pub is_modal: bool,
    /// Of the frame, when it is inline or in picture-in-picture.
    pub height: u32,
    /// The widest that an inline frame may be, if the embedder's context says.
    pub max_width: Option<u32>,
    first_prompt: Option<Id>,
    tools_revision: u32,
}

pub struct View {
    id: Id,
    call: Rc<Call>,
    profile: Rc<Profile>,
    life: Life,
    connection: Connection,
    session: Session,
    appearance: Appearance,
}

/// The parts of a view that do the host's work for it.
pub(super) struct Session {
    document: Document,
    display: Display,
    layout: Layout,
    host_context: HostContext,
    delivery: Delivery,
    loads: Loads,
    server: ServerAccess,
    consent: Consent,
    tools: ViewTools,
    state: ViewState,
    openai: OpenAi,
}

impl View {
    pub(super) fn new(
        scene: &mut Scene,
        call: Rc<Call>,
        profile: Rc<Profile>,
        opening: Opening,
        state_keys: &mut Vec<String>,
    ) -> View {
        let Opening { uri, modal, is_trusted } = opening;
        let session = Session {
            state: ViewState::new(scene, &call, &profile, &uri, modal.is_some(), state_keys),
            document: Document::new(uri, scene.app, scene.effects.now()),
            display: Display::new(&profile, modal.is_some()),
            layout: Layout::default(),
            host_context: HostContext::default(),
            delivery: Delivery::default(),
            loads: Loads::default(),
            server: ServerAccess::new(is_trusted),
            consent: Consent::default(),
            tools: ViewTools::default(),
            openai: OpenAi::new(modal),
        };
        let (id, life, connection) = (scene.effects.new_id(), Life::default(), Connection::default());
        let mut view = View { id, call, profile, life, connection, session, appearance: Appearance::default() };
        view.refresh_appearance();
        view
    }

    pub fn id(&self) -> Id {
        self.id
    }

    pub fn call(&self) -> &Rc<Call> {
        &self.call
    }

    pub fn profile(&self) -> &Rc<Profile> {
        &self.profile
    }

    pub fn appearance(&self) -> &Appearance {
        &self.appearance
    }

    pub fn document(&self) -> &Document {
        &self.session.document
    }

    /// The step that the view is at, or failed at.
    pub fn stage(&self) -> Stage {
        self.life.shown_stage()
    }

    pub fn has_frame(&self) -> bool {
        self.life.has_frame()
    }

    pub fn is_closing(&self) -> bool {
        self.life.is_closing()
    }

    pub fn is_inline(&self) -> bool {
        self.appearance.mode == DisplayMode::Inline
    }

    /// The modes that the host and the app both allow.
    pub fn modes(&self) -> Vec<DisplayMode> {
        self.session.display.allowed()
    }

    /// As the app gave it in its handshake.
    pub fn app_name(&self) -> &str {
        self.connection.app_name()
    }

    /// The tools that the view itself provides.
    pub fn tools(&self) -> &[Rc<Tool>] {
        self.session.tools.listed()
    }

    /// What it gave to `setOpenInAppUrl`.
    pub fn app_url(&self) -> Option<&str> {
        self.session.openai.app_url()
    }

    pub fn safe_area(&self, config: &Config) -> Json {
        self.session.host_context.safe_area(config, &self.profile, self.appearance.mode)
    }

    pub(crate) fn prompts(&self) -> impl Iterator<Item = &Prompt> {
        self.session.consent.prompts()
    }

    /// It has failed, or has all that it will get and has gone quiet.
    pub(crate) fn is_settled(&self, effects: &Effects) -> bool {
        let has_all = self.session.delivery.is_done(effects.is_set(Timer::View(self.id, ViewTimer::Deliver)));
        self.life.failure().is_some() || (has_all && self.connection.busy_since().is_none())
    }

    pub(super) fn is_hung(&self) -> bool {
        self.life.is_hung(self.session.layout.is_measuring())
    }

    pub(super) fn set_call(&mut self, call: Rc<Call>) {
        self.call = call;
    }

    pub(super) fn disconnect(&mut self) {
        self.session.server.disconnect();
    }

    pub(super) fn adopt_state(&mut self, key: &str, state: &Json) {
        self.session.state.adopt(key, state);
    }

    pub(super) fn forget_state(&mut self) {
        self.session.state.forget();
    }

    pub(super) fn update(
        &mut self,
        scene: &mut Scene,
        uploads: &mut Uploads,
        change: &mut dyn FnMut(&mut Session, &mut Context),
    ) -> Vec<Signal> {
        let mut context = Context {
            id: self.id,
            call: &self.call,
            profile: &self.profile,
            config: scene.config,
            app: scene.app,
            current: scene.current,
            takes_app_messages: scene.takes_app_messages,
            life: &mut self.life,
            connection: &mut self.connection,
            uploads,
            effects: scene.effects,
            signals: Vec::new(),
        };
        change(&mut self.session, &mut context);
        context.signals
    }

    /// True if it has changed.
    pub(super) fn refresh_appearance(&mut self) -> bool {
        let (life, session) = (&self.life, &self.session);
        let appearance = Appearance {
            phase: life.phase(),
            is_starting: life.failure().is_none() && life.stage() < Stage::Input,
            has_result: life.stage() >= Stage::Result,
            failure: life.failure(),
            mode: session.display.mode(),
            is_modal: session.display.is_modal(),
            height: session.height(&self.profile),
            max_width: session.host_context.bounds().max_width,
            first_prompt: self.prompts().next().map(|prompt| prompt.id),
            tools_revision: session.tools.revision(),
        };
        std::mem::replace(&mut self.appearance, appearance) != appearance
    }
}
