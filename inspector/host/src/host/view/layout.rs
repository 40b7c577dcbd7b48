//! A view's size, and deciding when it has settled: it goes quiet, is measured, and the measure is judged.

use super::host_context::Bounds;
use super::sizer::{Sizer, Step};
use super::{Context, Stage};
use crate::effects::ViewTimer;
use crate::findings::layout::*;
use crate::findings::runtime::ViewUnresponsive;
use crate::findings::{Code, Finding};
use crate::model::profile::Profile;
use crate::model::runtime_report::Measure;
use crate::{Millis, limits, object};

const QUIET: Millis = 120;
/// A view that never goes quiet is measured anyway after this.
const RESTLESS: Millis = 3_000;
/// A layout that looks wrong must still look wrong this much later.
const SECOND_LOOK: Millis = 700;
/// Margins and rounding put a few pixels between a report and a measure.
const SLACK: u32 = 24;
/// Real hosts start small, which is what shows up a view that never reports its size.
const UNREPORTED: u32 = 150;

/// What a measure can show. Each stands until a later measure does not.
const MEASURED: &[Code] = &[
    NothingPainted::CODE,
    SizeUnreported::CODE,
    SizeCollapsed::CODE,
    SizeClipped::CODE,
    SizeCapped::CODE,
    WhiteBackdrop::CODE,
];

#[derive(Default)]
pub(super) struct Layout {
    sizer: Sizer,
    is_measuring: bool,
    is_off_screen: bool,
    /// What the last measure showed.
    suspected: Option<Code>,
}

fn max_height(profile: &Profile, bounds: Bounds) -> u32 {
    bounds.max_height.or(profile.max_height).unwrap_or(limits::FRAME_HEIGHT)
}

impl Layout {
    pub fn height(&self, profile: &Profile, bounds: Bounds) -> u32 {
        let wanted = self.sizer.height.or(profile.reported_height).unwrap_or(UNREPORTED);
        bounds.height.unwrap_or(wanted.min(max_height(profile, bounds)))
    }

    pub fn has_reported(&self) -> bool {
        self.sizer.reported.is_some()
    }

    pub fn is_measuring(&self) -> bool {
        self.is_measuring
    }

    pub fn stop_measuring(&mut self) {
        self.is_measuring = false;
    }

    pub fn set_on_screen(&mut self, is_on_screen: bool) {
        self.is_off_screen = !is_on_screen;
    }

    pub fn report_height(&mut self, cx: &mut Context, height: u32) {
        if cx.life.stage() == Stage::Result {
            cx.life.advance(Stage::Size);
        }
        match self.sizer.report(cx.now(), height) {
            Step::Followed => {}
            Step::Held(until) => cx.after(until - cx.now(), ViewTimer::ReleaseSize),
            Step::LoopStopped { overhang } => cx.raise(SizeLoop { overhang }),
        }
    }

    pub fn release_height(&mut self, now: Millis) {
        self.sizer.release(now);
    }

    /// Has the view runtime report the layout. Any answer also shows that the view's thread is alive.
    pub fn measure(&mut self, cx: &mut Context) {
        self.is_measuring = true;
        cx.post(object! { "measure" => true });
    }

    /// `is_waiting` if it has a request open that is not up to the person.
    pub fn check_quiet(&mut self, cx: &mut Context, is_waiting: bool) {
        let Some(busy_since) = cx.connection.busy_since().filter(|_| cx.life.is_running()) else { return };
        if cx.life.stage() < Stage::Input {
            return cx.connection.end_spell();
        }
        let (now, quiet_at) = (cx.now(), cx.connection.last_active() + QUIET);
        let is_undecided = self.sizer.is_undecided(now);
        let patience = if is_undecided { 4 * RESTLESS } else { RESTLESS };
        if (now < quiet_at || is_waiting || is_undecided) && now < busy_since + patience {
            cx.after(quiet_at.saturating_sub(now).max(20), ViewTimer::Quiet);
        } else if !self.is_measuring {
            self.measure(cx);
            cx.deadline(limits::SILENCE, ViewTimer::Unresponsive);
        }
    }

    /// `follows_content` if the frame is inline, with no fixed height.
    pub fn measured(&mut self, cx: &mut Context, measure: &Measure, bounds: Bounds, follows_content: bool) {
        cx.cancel(ViewTimer::Unresponsive);
        if cx.life.failure() == Some(ViewUnresponsive::CODE) {
            cx.life.recover();
            cx.retract(&|finding| finding.kind == ViewUnresponsive::CODE);
        }
        if !std::mem::take(&mut self.is_measuring) {
            // Unasked, it means that the content has changed. It is judged once that has died down.
            return cx.note_activity();
        }
        let problem = self.problem(cx, measure, bounds, follows_content);
        let code = problem.as_ref().map(|problem| problem.kind);
        cx.retract(&|finding| MEASURED.contains(&finding.kind) && Some(finding.kind) != code);
        let is_new = std::mem::replace(&mut self.suspected, code) != code;
        match problem {
            Some(_) if is_new => return cx.deadline(SECOND_LOOK, ViewTimer::SecondLook),
            Some(_) if cx.is_set(ViewTimer::SecondLook) => return,
            Some(problem) if !cx.has_found(problem.kind) => cx.raise(problem),
            _ => {}
        }
        let is_restless = cx.connection.busy_since().is_some_and(|since| cx.now() >= since + RESTLESS);
        if cx.now() >= cx.connection.last_active() + QUIET || is_restless {
            cx.connection.end_spell();
        } else {
            cx.after(QUIET, ViewTimer::Quiet);
        }
    }

    fn problem(&self, cx: &Context, measure: &Measure, bounds: Bounds, follows_content: bool) -> Option<Finding> {
        // Browsers give a frame that is off screen no animation frames, so it may rightly have drawn and reported nothing.
        if cx.life.stage() < Stage::Result || self.is_off_screen || self.sizer.is_undecided(cx.now()) {
            return None;
        }
        let (content, frame, limit) = (measure.content, measure.viewport, max_height(cx.profile, bounds));
        let of_size = match self.sizer.reported {
            Some(reported) if follows_content && measure.fills && reported <= 200 => {
                Some(SizeCollapsed { reported }.into())
            }
            _ if !measure.is_painted => Some(NothingPainted {}.into()),
            _ if !follows_content || self.sizer.height != self.sizer.reported => None,
            None if content > frame.saturating_add(SLACK) => Some(SizeUnreported { content, frame }.into()),
            Some(reported) if reported > limit => Some(SizeCapped { reported, host: &cx.profile.label, limit }.into()),
            Some(reported) if content > reported.saturating_add(SLACK) => {
                Some(SizeClipped { content, reported }.into())
            }
            _ => None,
        };
        of_size.or_else(|| measure.has_white_backdrop.then(|| WhiteBackdrop {}.into()))
    }
}
