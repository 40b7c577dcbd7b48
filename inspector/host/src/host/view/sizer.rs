//! Follows a view's reported height, and tells a feedback loop from an animation.
//!
//! Both grow the frame step after step. The difference is the cause: a loop grows only when the frame does. So after a
//! run of growth the frame is held for a moment. An animation keeps reporting; a loop goes quiet, then grows again as
//! soon as the frame is let go.

use crate::Millis;

const SUSPICIOUS_STEPS: usize = 6;
/// A report this soon after the frame changed may have been caused by it.
const ECHO: Millis = 250;
/// So may a later one that adds as much as the last did: the app may debounce, or the machine may be busy.
const SLOW_ECHO: Millis = 1_500;
/// Each hold is longer, so that steady growth which happens to follow one falls inside the next.
const HOLDS: [Millis; 2] = [300, 900];

#[derive(Default)]
pub struct Sizer {
    /// The height that the frame should have. None until the view reports one.
    pub height: Option<u32>,
    pub reported: Option<u32>,
    /// The heights of the present run of growth.
    run: Vec<u32>,
    /// The last growth, in pixels.
    step: u32,
    /// The longest that the view has taken to answer a change, in this run.
    latency: Millis,
    changed_at: Millis,
    held_until: Option<Millis>,
    just_released: bool,
    strikes: usize,
    /// In a loop: what the view adds to any height that it is given.
    overhang: Option<u32>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Step {
    Followed,
    /// Call `release` at this time.
    Held(Millis),
    LoopStopped {
        overhang: u32,
    },
}

impl Sizer {
    pub fn report(&mut self, now: Millis, height: u32) -> Step {
        let previous = self.reported.replace(height);
        if previous == Some(height) {
            return Step::Followed;
        }
        if let Some(overhang) = self.overhang {
            self.height = Some(height.saturating_sub(overhang));
            return Step::Followed;
        }
        let (step, latency) = (height.saturating_sub(previous.unwrap_or(height)), now.saturating_sub(self.changed_at));
        let patience = if std::mem::replace(&mut self.step, step) == step { SLOW_ECHO } else { ECHO };
        let is_echo = self.held_until.take().is_none() && step > 0 && latency <= patience;
        let follows_release = std::mem::take(&mut self.just_released);
        if is_echo {
            self.latency = self.latency.max(latency);
        } else {
            (self.run, self.strikes, self.latency) = (Vec::new(), 0, 0);
        }
        self.run.push(height);
        if is_echo && follows_release {
            self.strikes += 1;
            if self.strikes >= HOLDS.len() {
                return self.stop(step);
            }
        }
        if self.run.len() > SUSPICIOUS_STEPS {
            let until = now + HOLDS.get(self.strikes).copied().unwrap_or_default().max(3 * self.latency);
            self.held_until = Some(until);
            return Step::Held(until);
        }
        (self.height, self.changed_at) = (Some(height), now);
        Step::Followed
    }

    pub fn release(&mut self, now: Millis) {
        if self.held_until.take_if(|until| *until <= now).is_some() {
            (self.height, self.changed_at, self.just_released) = (self.reported, now, true);
        }
    }

    /// Whether a suspected loop is still being tried.
    pub fn is_undecided(&self, now: Millis) -> bool {
        let may_echo = now.saturating_sub(self.changed_at) <= ECHO.max(2 * self.latency);
        self.overhang.is_none() && (self.held_until.is_some() || (self.run.len() >= 3 && may_echo))
    }

    /// Goes back to the height at which the loop began.
    fn stop(&mut self, overhang: u32) -> Step {
        let mut steps = self.run.iter().zip(self.run.iter().skip(1));
        self.height =
            steps.find(|(from, to)| to.saturating_sub(**from) == overhang).map(|(from, _)| *from).or(self.height);
        self.overhang = Some(overhang);
        Step::LoopStopped { overhang }
    }
}
