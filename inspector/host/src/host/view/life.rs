//! Where a view is in its life, and how far it has got towards showing its result.

use crate::findings::Code;
use crate::findings::handshake::ViewNotStarted;

/// ```text
/// Reading ─→ Running ─→ Closing ─→ Gone
///    │          └─→ Stopped ────────┤
///    └──────────────────────────────┘
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    /// It has no HTML to run, yet or at all.
    #[default]
    Reading,
    Running,
    /// It has been asked to tear down, and keeps its frame until it answers.
    Closing,
    /// Its frame was taken away. The reason shows in its place.
    Stopped,
    Gone,
}

words! {
    /// The steps from a tool to a view that shows its result.
    #[derive(Default)]
    pub enum Stage {
        #[default]
        Link = "link",
        Resource = "resource",
        Sandbox = "sandbox",
        Script = "script",
        Handshake = "handshake",
        Input = "input",
        Result = "result",
        Size = "size",
    }
}

#[derive(Default)]
pub(crate) struct Life {
    phase: Phase,
    stage: Stage,
    /// The finding that explains why `stage` was not passed.
    failure: Option<Code>,
    /// What stopped a script. If there is no handshake, this is why.
    script_fault: Option<Code>,
}

impl Life {
    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn enter(&mut self, phase: Phase) {
        self.phase = phase;
    }

    pub fn has_frame(&self) -> bool {
        matches!(self.phase, Phase::Running | Phase::Closing)
    }

    pub fn is_running(&self) -> bool {
        self.phase == Phase::Running
    }

    pub fn is_closing(&self) -> bool {
        matches!(self.phase, Phase::Closing | Phase::Gone)
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    pub fn shown_stage(&self) -> Stage {
        if self.failure.is_some() && self.failure == self.script_fault { Stage::Script } else { self.stage }
    }

    /// False if it was that far already.
    pub fn advance(&mut self, stage: Stage) -> bool {
        let is_later = stage > self.stage;
        self.stage = self.stage.max(stage);
        is_later
    }

    pub fn failure(&self) -> Option<Code> {
        self.failure
    }

    pub fn fail(&mut self, code: Code) {
        self.failure = Some(code);
    }

    /// False if it had not failed.
    pub fn recover(&mut self) -> bool {
        self.failure.take().is_some()
    }

    pub fn script_fault(&self) -> Option<Code> {
        self.script_fault
    }

    /// The first fault stands, unless a later one is the cause of it.
    pub fn note_script_fault(&mut self, code: Code, is_cause: bool) {
        self.script_fault = self.script_fault.filter(|_| !is_cause).or(Some(code));
    }

    /// It has failed, and its runtime has not answered either.
    pub fn is_hung(&self, owes_measure: bool) -> bool {
        self.has_frame() && self.failure.is_some_and(|failure| owes_measure || failure == ViewNotStarted::CODE)
    }
}
