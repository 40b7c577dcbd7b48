//! When the UI is redrawn. A view's calls queue behind each redraw, so traffic gets as few as will do.

use gloo::render::{AnimationFrame, request_animation_frame};
use gloo::timers::callback::Timeout;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use yew::Callback;

/// The trace and the counts catch up after a pause in the traffic this long, or after a few such spans without one.
const PAUSE_MS: u32 = 50;
const MOST_SPANS: u32 = 5;

#[derive(Default)]
pub struct Redraws {
    redraw: OnceCell<Callback<()>>,
    revision: Cell<u32>,
    next_frame: RefCell<Option<AnimationFrame>>,
    after_pause: RefCell<Option<Timeout>>,
    has_traffic: Cell<bool>,
}

impl Redraws {
    pub fn go_to(&self, redraw: Callback<()>) {
        let _ = self.redraw.set(redraw);
    }

    pub fn now(&self) {
        self.next_frame.take();
        self.after_pause.take();
        self.redraw.get().into_iter().for_each(|redraw| redraw.emit(()));
    }

    /// In the next frame if the host's revision has changed, and otherwise a little later.
    pub fn soon(self: &Rc<Self>, revision: u32) {
        if self.revision.replace(revision) != revision {
            let this = Rc::downgrade(self);
            let redraw = move |_| this.upgrade().into_iter().for_each(|redraws| redraws.now());
            self.next_frame.borrow_mut().get_or_insert_with(|| request_animation_frame(redraw));
        } else if self.after_pause.borrow().is_some() {
            self.has_traffic.set(true);
        } else {
            self.await_pause(MOST_SPANS);
        }
    }

    fn await_pause(self: &Rc<Self>, spans: u32) {
        self.has_traffic.set(false);
        let this = Rc::downgrade(self);
        let check = move || match this.upgrade() {
            Some(redraws) if spans > 1 && redraws.has_traffic.get() => redraws.await_pause(spans - 1),
            Some(redraws) => redraws.now(),
            None => {}
        };
        self.after_pause.replace(Some(Timeout::new(PAUSE_MS, check)));
    }
}
