//! Sends a view its call: partial input, then the input, then the result or the cancellation, each once.

use super::{Context, Stage};
use crate::effects::ViewTimer;
use crate::findings::contract::check_result_under;
use crate::json::Json;
use crate::model::call::Outcome;
use crate::model::content;
use crate::model::profile::Sent;
use crate::model::switches::Switch;
use crate::{Millis, object};

const PARTIAL_STEPS: usize = 12;
const PARTIAL_INTERVAL: Millis = 80;
const LATE_INPUT: Millis = 1_000;
const DELAY: Millis = 3_000;

/// How much of its call one connection has been sent.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Delivery {
    #[default]
    Nothing,
    /// Any wait before the input is over, and this many parts of it have gone.
    Partials(usize),
    Input,
    Outcome,
}

impl Delivery {
    /// Whether nothing more will come unless the call ends.
    pub fn is_done(self, is_waiting: bool) -> bool {
        self == Delivery::Outcome || (self == Delivery::Input && !is_waiting)
    }

    /// Sends whatever is due. True if that was the outcome.
    pub fn advance(&mut self, cx: &mut Context, has_reported_size: bool) -> bool {
        if *self == Delivery::Outcome || cx.is_set(ViewTimer::Deliver) {
            return false;
        }
        cx.reach(Stage::Input);
        if let Some(wait) = self.send_input(cx) {
            cx.after(wait, ViewTimer::Deliver);
            return false;
        }
        match cx.call.outcome() {
            Outcome::Result(result) => {
                let text = Json::from(cx.call.result_text());
                cx.notify_with_text("ui/notifications/tool-result", &text);
                cx.effects
                    .raise_all(cx.scope(), check_result_under(&cx.call.tool().name, &result, text.len(), cx.profile));
                cx.reach(if has_reported_size { Stage::Size } else { Stage::Result });
            }
            // The protocol has no other word for a call that will have no result.
            Outcome::Cancelled(reason) | Outcome::Failed(reason) if cx.profile.sends(Sent::Cancellation) => {
                cx.notify("ui/notifications/tool-cancelled", &object! { "reason" => reason });
            }
            Outcome::Cancelled(_) | Outcome::Failed(_) => {}
            _ => return false,
        }
        *self = Delivery::Outcome;
        // A new spell starts here, so the view has its full time to draw the result.
        cx.connection.end_spell();
        cx.note_activity();
        true
    }

    /// How long to wait before the next step, if a switch says to.
    fn send_input(&mut self, cx: &mut Context) -> Option<Millis> {
        let (switches, arguments) = (&cx.call.switches, cx.call.arguments());
        let step = match *self {
            Delivery::Nothing if switches.has(Switch::LateInput) => {
                *self = Delivery::Partials(0);
                return Some(LATE_INPUT);
            }
            Delivery::Nothing => 1,
            Delivery::Partials(sent) => sent + 1,
            Delivery::Input | Delivery::Outcome => return None,
        };
        if switches.has(Switch::StreamInput) && cx.profile.sends(Sent::PartialInput) && step < PARTIAL_STEPS {
            *self = Delivery::Partials(step);
            let arguments = content::partial(arguments, step, PARTIAL_STEPS);
            cx.notify("ui/notifications/tool-input-partial", &object! { "arguments" => arguments });
            return Some(PARTIAL_INTERVAL);
        }
        *self = Delivery::Input;
        cx.notify("ui/notifications/tool-input", &object! { "arguments" => arguments });
        cx.note_activity();
        switches.has(Switch::Delay).then_some(DELAY)
    }
}
