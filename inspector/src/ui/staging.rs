//! A trick for speed: an element that opens with a view is drawn in steps, and the sandbox starts the view between them.

use gloo::timers::callback::Timeout;
use std::cell::Cell;
use yew::Callback;

/// The longest that the panels wait for the first view.
const PANELS_WAIT_MS: u32 = 150;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Drawn {
    #[default]
    Nothing,
    Conversation,
    Everything,
}

#[derive(Default)]
pub struct Staging {
    drawn: Cell<Drawn>,
    next_step: Option<Timeout>,
}

impl Staging {
    /// How much this render is to draw.
    pub fn extent(&self, is_view_starting: bool) -> Drawn {
        if !is_view_starting {
            self.drawn.set(Drawn::Everything);
        }
        self.drawn.get()
    }

    pub fn advance(&mut self) {
        self.next_step = None;
        self.drawn.update(|drawn| if drawn == Drawn::Nothing { Drawn::Conversation } else { Drawn::Everything });
    }

    /// After a render: has `draw_more` called in time, if there is more to draw.
    pub fn schedule(&mut self, draw_more: Callback<()>, rendered: Callback<()>) {
        if self.drawn.get() != Drawn::Everything && self.next_step.is_none() {
            let wait = if self.drawn.get() == Drawn::Nothing { 0 } else { PANELS_WAIT_MS };
            self.next_step = Some(Timeout::new(wait, move || {
                draw_more.emit(());
                // After a slow render, as the first is, Yew lets a frame go by before it says so. The view need not wait.
                yew::platform::spawn_local(async move { rendered.emit(()) });
            }));
        }
    }
}
