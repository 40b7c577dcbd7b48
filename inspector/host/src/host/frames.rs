//! When frames come and go: later than asked for round a hung view, and round a view that is starting.
//!
//! Chromium runs all of a page's sandbox frames in one process, and ends a hung one only a moment after its last frame
//! has gone. A frame made any sooner joins it. So every frame goes, and new ones wait.

use crate::effects::{Effects, Timer};
use crate::{Id, Millis, Output};

const PROCESS_EXIT: Millis = 1_500;
/// A trick for speed: removing a frame takes the thread that the next view is starting on, so it stays this long.
const LINGER: Millis = 100;

#[derive(Default)]
pub(super) struct Frames {
    /// A hung view has been removed, or is in a new view's way.
    needs_restart: bool,
    resume_at: Millis,
}

impl Frames {
    pub fn note_hang(&mut self) {
        self.needs_restart = true;
    }

    /// If not, `Timer::OpenFrame` says when.
    pub fn may_open(&self, effects: &mut Effects, view: Id) -> bool {
        let wait = self.resume_at.saturating_sub(effects.now());
        if wait > 0 {
            effects.after(wait, Timer::OpenFrame(view));
        }
        wait == 0
    }

    pub fn remove(&self, effects: &mut Effects, view: Id, can_linger: bool) {
        if can_linger && !self.needs_restart {
            effects.after(LINGER, Timer::RemoveFrame(view));
        } else {
            effects.output(Output::Unmount(view));
        }
    }

    /// True if every frame has to go now. `restarted` follows once they have.
    pub fn begin_restart(&mut self, effects: &mut Effects) -> bool {
        if self.needs_restart {
            self.resume_at = effects.now() + PROCESS_EXIT;
            effects.output(Output::DropSpares);
        }
        self.needs_restart
    }

    pub fn restarted(&mut self) {
        self.needs_restart = false;
    }
}
