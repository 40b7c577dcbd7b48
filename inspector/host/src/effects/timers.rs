//! Timers, and deadlines that count only the time in which the machine was free to work.

use crate::{Id, Millis, limits};

/// A deadline takes the machine's measure this often.
const SLICE: Millis = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Timer {
    SlowCallbacks,
    CheckSchemas,
    /// A view has had long enough to answer this job.
    GiveUp(Id),
    /// The view that asked for this job has been gone a while.
    Abort(Id),
    OpenFrame(Id),
    RemoveFrame(Id),
    View(Id, ViewTimer),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ViewTimer {
    /// The view's present stage has taken too long.
    Stalled,
    /// The view is loading in its own process, so now is the time for slow work that it will need.
    Prepare,
    Deliver,
    Quiet,
    SecondLook,
    Unresponsive,
    ReleaseSize,
    ListTools,
    /// The view is slow to tear down, and may be stuck.
    CheckAlive,
    TeardownOver,
}

struct Entry {
    timer: Timer,
    at: Millis,
    /// For a deadline: how much is still to pass, and how much of that the present wait covers.
    deadline: Option<(Millis, Millis)>,
}

pub(super) struct Timers {
    entries: Vec<Entry>,
    measure_slowness: fn() -> u32,
    /// The last measure, and when it was taken.
    measured: Option<(Millis, Millis)>,
}

impl Timers {
    pub fn new(measure_slowness: fn() -> u32) -> Timers {
        Timers { entries: Vec::new(), measure_slowness, measured: None }
    }

    pub fn slowness(&self) -> Millis {
        (self.measure_slowness)().clamp(1, limits::SLOWNESS).into()
    }

    pub fn set(&mut self, now: Millis, delay: Millis, timer: Timer) {
        self.cancel(timer);
        self.entries.push(Entry { timer, at: now + delay, deadline: None });
    }

    pub fn set_deadline(&mut self, now: Millis, delay: Millis, timer: Timer) {
        self.cancel(timer);
        self.wait(now, delay, 1, timer);
    }

    fn wait(&mut self, now: Millis, left: Millis, slowness: Millis, timer: Timer) {
        let slice = SLICE.min(left * slowness);
        self.entries.push(Entry { timer, at: now + slice, deadline: Some((left, slice)) });
    }

    pub fn cancel(&mut self, timer: Timer) {
        self.entries.retain(|entry| entry.timer != timer);
    }

    pub fn is_set(&self, timer: Timer) -> bool {
        self.entries.iter().any(|entry| entry.timer == timer)
    }

    pub fn next_wake(&self) -> Option<Millis> {
        self.entries.iter().map(|entry| entry.at).min()
    }

    pub fn take_due(&mut self, now: Millis) -> Option<Timer> {
        loop {
            let first = self.next_wake().filter(|at| *at <= now)?;
            let entry = self.entries.remove(self.entries.iter().position(|entry| entry.at == first)?);
            let Some((left, slice)) = entry.deadline else { return Some(entry.timer) };
            let slowness = self.recent_slowness(now);
            match left.saturating_sub(slice.div_ceil(slowness)) {
                0 => return Some(entry.timer),
                left => self.wait(now, left, slowness, entry.timer),
            }
        }
    }

    /// Many views may be waiting at once, and one measure serves them all.
    fn recent_slowness(&mut self, now: Millis) -> Millis {
        let recent = self.measured.filter(|(_, at)| now < at + SLICE / 2);
        self.measured.insert(recent.unwrap_or_else(|| (self.slowness(), now))).0
    }
}
