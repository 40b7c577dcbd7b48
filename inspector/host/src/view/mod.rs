//! One running app: its state, and how far it has got.

mod connection;

use crate::catalog::{Recording, Resource, Tool};
use crate::effects::{Effects, Timer};
use crate::findings::{Code, Scope};
use crate::json::Json;
use crate::limits::{self, Rate};
use crate::policy::csp::Policy;
use crate::profile::Profile;
use crate::sizing::Sizer;
use crate::table::identified;
use crate::trace::Sequence;
use crate::{DisplayMode, Id, Millis};
use std::rc::Rc;

/// The steps from a tool to a view that shows its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    #[default]
    Link,
    Resource,
    Sandbox,
    Script,
    Handshake,
    Input,
    Result,
    Size,
}

impl Stage {
    pub const ALL: [(Stage, &'static str); 8] = [
        (Stage::Link, "link"),
        (Stage::Resource, "resource"),
        (Stage::Sandbox, "sandbox"),
        (Stage::Script, "script"),
        (Stage::Handshake, "handshake"),
        (Stage::Input, "input"),
        (Stage::Result, "result"),
        (Stage::Size, "size"),
    ];

    pub fn name(self) -> &'static str {
        Stage::ALL.get(self as usize).map_or("", |(_, name)| name)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Handshake {
    #[default]
    None,
    Answered,
    Done,
}

/// A view's request that is waiting for its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Asker {
    pub view: Id,
    pub request: Sequence,
    /// It came from the `window.openai` shim.
    pub openai: bool,
}

/// How much of the launching call this connection has been sent.
#[derive(Default)]
pub(crate) struct Delivery {
    pub partials: usize,
    pub input: bool,
    pub outcome: bool,
    pub was_late: bool,
}

/// What `settled()` and the size findings go by.
#[derive(Default)]
pub(crate) struct Activity {
    pub last: Millis,
    /// The start of the present spell of activity. None once the view has settled.
    pub busy_since: Option<Millis>,
    pub measuring: bool,
    pub layout_problem: Option<(Code, Millis)>,
    pub off_screen: bool,
}

#[derive(Default)]
pub struct ViewTools {
    pub listed: Vec<Rc<Tool>>,
    pub(crate) declared: bool,
    pub(crate) listed_at: Option<Millis>,
}

#[derive(Default)]
pub struct OpenAi {
    /// The params of `requestModal`, for a view that is a modal.
    pub modal: Option<Json>,
    pub open_in_app: Option<String>,
    /// The app has touched `window.openai`.
    pub(crate) used: bool,
    pub(crate) globals: Json,
}

#[derive(Default)]
pub struct State {
    pub uri: String,
    pub resource: Resource,
    pub policy: Policy,
    pub stage: Stage,
    /// The finding that explains why `stage` was not passed.
    pub failure: Option<Code>,
    /// Whether there is a frame.
    pub mounted: bool,
    pub closing: bool,
    pub mode: DisplayMode,
    pub sizer: Sizer,
    pub html_size: usize,
    pub read_time: Millis,
    /// The origin that the view's requests carry.
    pub origin: String,
    pub app_name: String,
    pub recording: Recording,
    pub tools: ViewTools,
    pub openai: OpenAi,
    /// What stopped a script. If there is no handshake, this is why.
    pub(crate) script_fault: Option<Code>,
    pub(crate) has_blocked_connection: bool,
    /// The CSP fields and sources that would have allowed what was blocked.
    pub(crate) wanted_sources: Vec<(&'static str, String)>,
    /// Its server has been replaced by another.
    pub(crate) is_orphaned: bool,
    /// The host context that the simulation and the embedder give, over the profile's.
    pub(crate) overrides: Json,
    /// It did not answer its teardown in time.
    pub(crate) has_overstayed: bool,
    pub(crate) created: Millis,
    pub(crate) html: Json,
    pub(crate) handshake: Handshake,
    pub(crate) declared_modes: Option<Vec<DisplayMode>>,
    pub(crate) context: Json,
    /// The colour scheme that the proxy was last told to take.
    pub(crate) proxy_is_dark: Option<bool>,
    pub(crate) frame_size: Option<(u32, u32)>,
    pub(crate) delivery: Delivery,
    pub(crate) activity: Activity,
    pub(crate) open: Vec<(Asker, Json)>,
    /// A job's answer that the view runtime holds already.
    pub(crate) sent_ahead: Option<(Id, Json)>,
    pub(crate) storage_key: String,
    pub(crate) saved_state: Json,
    pub(crate) allowed_unlisted: Vec<String>,
    pub(crate) features_used: Vec<String>,
    pub(crate) message_rate: Rate,
    pub(crate) window_rate: Rate,
    pub(crate) chat_rate: Rate,
    pub(crate) sampling_rate: Rate,
}

pub struct View {
    pub id: Id,
    pub call: Id,
    pub profile: Rc<Profile>,
    pub state: State,
}

identified!(View);

impl View {
    /// The height of the frame when it is inline or in picture-in-picture.
    pub fn height(&self) -> u32 {
        /// Real hosts start small, which is what shows up a view that never reports its size.
        const UNREPORTED: u32 = 150;
        let wanted = self.state.sizer.height.or(self.profile.reported_height).unwrap_or(UNREPORTED);
        self.dimension("height").unwrap_or(wanted.min(self.max_height()))
    }

    pub(crate) fn max_height(&self) -> u32 {
        self.dimension("maxHeight").or(self.profile.max_height).unwrap_or(limits::FRAME_HEIGHT)
    }

    /// The widest that an inline frame may be, if the embedder's context says.
    pub fn max_width(&self) -> Option<u32> {
        self.dimension("width").or(self.dimension("maxWidth"))
    }

    pub(crate) fn dimension(&self, key: &str) -> Option<u32> {
        self.state.overrides.get("containerDimensions").get(key).count()
    }

    pub(crate) fn offered_modes(&self) -> Vec<DisplayMode> {
        DisplayMode::list(&self.state.overrides.get("availableDisplayModes"))
            .unwrap_or_else(|| self.profile.display_modes.clone())
    }

    /// The modes that the host and the app both allow.
    pub fn modes(&self) -> Vec<DisplayMode> {
        let mut modes = self.offered_modes();
        modes.retain(|mode| self.state.declared_modes.as_ref().is_none_or(|declared| declared.contains(mode)));
        modes
    }

    pub(crate) fn scope(&self) -> Scope {
        Scope::View(self.id)
    }

    pub(crate) fn is_initialized(&self) -> bool {
        self.state.handshake == Handshake::Done && self.state.mounted
    }

    /// Moves on to a later stage, which takes back any failure of an earlier one.
    pub(crate) fn reach(&mut self, effects: &mut Effects, stage: Stage) {
        if stage > self.state.stage {
            self.state.stage = stage;
            self.recover(effects);
        }
    }

    /// The view has not failed after all. What was said of its silence goes; what was said of its script stands.
    pub(crate) fn recover(&mut self, effects: &mut Effects) {
        use Code::*;
        if self.state.failure.take().is_some() {
            for code in [
                SandboxSilent,
                SandboxBlocked,
                ScriptSilent,
                HandshakeMissing,
                NotConnected,
                HandshakeInvalid,
                InitializedMissing,
            ] {
                effects.findings.retract(self.scope(), code);
            }
        }
    }

    /// The step that the view is at, or failed at.
    pub fn stage(&self) -> Stage {
        if self.state.failure.is_some() && self.state.failure == self.state.script_fault {
            Stage::Script
        } else {
            self.state.stage
        }
    }

    pub(crate) fn fail(&mut self, effects: &mut Effects, code: Code, values: &[&str]) {
        self.state.failure = Some(code);
        effects.raise(self.scope(), code, values);
    }

    /// Notes that something happened, so the view has not settled.
    pub(crate) fn stir(&mut self, effects: &mut Effects) {
        self.state.activity.last = effects.now;
        if self.state.activity.busy_since.is_none() {
            self.state.activity.busy_since = Some(effects.now);
            effects.after(0, Timer::Quiet(self.id));
        }
    }
}
