//! Sends a view its call: partial input, then the input, then the result or the cancellation, each once.

use super::Host;
use crate::conversation::Outcome;
use crate::effects::Timer;
use crate::view::Stage;
use crate::{Id, Millis, content, object};

const PARTIAL_STEPS: usize = 12;
const PARTIAL_INTERVAL: Millis = 80;
const LATE_INPUT: Millis = 1_000;
const DELAY: Millis = 3_000;

impl Host {
    /// Sends whatever is due. It is safe to call at any time.
    pub(super) fn deliver(&mut self, id: Id) {
        let is_complete = self.advance_delivery(id);
        self.sync_openai(id);
        if is_complete && let Some(result) = self.call_of(id).and_then(|call| call.result()) {
            self.close_if_asked(id, &result);
        }
    }

    /// True if this sent the outcome.
    fn advance_delivery(&mut self, id: Id) -> bool {
        let Some(view) = self.views.find_mut(id).filter(|view| view.state.mounted && !view.state.closing) else {
            return false;
        };
        let Some(call) = self.calls.find(view.call) else { return false };
        let effects = &mut self.effects;
        // A view on `window.openai` alone goes through the same steps, and reads them from its globals.
        let is_listening =
            view.is_initialized() || (view.state.openai.used && view.state.handshake == Default::default());
        if !is_listening || view.state.delivery.outcome || effects.is_set(Timer::Deliver(id)) {
            return false;
        }
        view.reach(effects, Stage::Input);
        if !view.state.delivery.input {
            if call.switched("late-input") && !std::mem::replace(&mut view.state.delivery.was_late, true) {
                effects.after(LATE_INPUT, Timer::Deliver(id));
                return false;
            }
            if call.switched("stream-input")
                && view.profile.sends("partialInput")
                && view.state.delivery.partials + 1 < PARTIAL_STEPS
            {
                view.state.delivery.partials += 1;
                let arguments = content::partial(&call.arguments, view.state.delivery.partials, PARTIAL_STEPS);
                view.notify(effects, "ui/notifications/tool-input-partial", object! { "arguments" => arguments });
                effects.after(PARTIAL_INTERVAL, Timer::Deliver(id));
                return false;
            }
            view.notify(effects, "ui/notifications/tool-input", object! { "arguments" => &call.arguments });
            view.state.delivery.input = true;
            view.stir(effects);
            if call.switched("delay") {
                effects.after(DELAY, Timer::Deliver(id));
                return false;
            }
        }
        match call.outcome() {
            Outcome::Result(_) => {
                view.notify_with_text(effects, "ui/notifications/tool-result", &call.result_text().into());
                view.reach(effects, if view.state.sizer.reported.is_some() { Stage::Size } else { Stage::Result });
            }
            Outcome::Cancelled(reason) | Outcome::Failed(reason) if view.profile.sends("cancellation") => {
                view.notify(effects, "ui/notifications/tool-cancelled", object! { "reason" => reason });
            }
            Outcome::Cancelled(_) | Outcome::Failed(_) => {}
            _ => return false,
        }
        view.state.delivery.outcome = true;
        // A new spell starts here, so the view has its full time to draw the result.
        view.state.activity.busy_since = None;
        view.stir(effects);
        true
    }
}
