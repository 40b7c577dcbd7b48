//! The context that each call's views have given the model, in the order in which the calls were last used.

use crate::Id;
use crate::effects::{Effects, Sender};
use crate::json::Json;

/// One call under one host. It outlives the view.
struct Slot {
    call: Id,
    host: String,
    /// The latest view to open.
    view: Id,
    context: Json,
    /// That view is a copy of one that has given context, so what it first says is nothing new.
    is_repeating: bool,
}

#[derive(Default)]
pub(crate) struct ModelContexts {
    slots: Vec<Slot>,
    /// Calls, the last to be used last.
    order: Vec<Id>,
    used_host: String,
}

impl ModelContexts {
    /// The id of the host whose view the person has last used.
    pub fn used_host(&self) -> &str {
        &self.used_host
    }

    pub fn of(&self, call: Id, host: &str) -> Option<&Json> {
        let slot = self.slots.iter().rfind(|slot| slot.call == call && slot.host == host)?;
        Some(&slot.context).filter(|context| !context.is_empty())
    }

    /// Each call's context under a host, the last to be used last.
    pub fn under<'a>(&'a self, host: &'a str) -> impl DoubleEndedIterator<Item = (Id, &'a Json)> {
        self.order.iter().filter_map(|call| Some((*call, self.of(*call, host)?)))
    }

    fn slot(&mut self, sender: &Sender) -> Option<&mut Slot> {
        self.slots.iter_mut().rfind(|slot| slot.call == sender.call && slot.host == sender.profile.id)
    }

    fn move_last(&mut self, call: Id) {
        self.order.retain(|other| *other != call);
        self.order.push(call);
    }

    pub fn view_opened(&mut self, sender: &Sender) {
        let is_repeating = self.slots.iter().any(|slot| slot.call == sender.call && !slot.context.is_empty());
        if !self.order.contains(&sender.call) {
            self.order.push(sender.call);
        }
        match self.slot(sender) {
            Some(slot) => (slot.view, slot.is_repeating) = (sender.view, is_repeating),
            None => {
                let (call, host, view) = (sender.call, sender.profile.id.clone(), sender.view);
                self.slots.push(Slot { call, host, view, context: Json::default(), is_repeating });
            }
        }
    }

    pub fn view_used(&mut self, sender: &Sender) {
        self.move_last(sender.call);
        self.used_host = sender.profile.id.clone();
    }

    pub fn update(&mut self, effects: &mut Effects, sender: &Sender, context: Json, is_closing: bool) {
        // What a view says as it closes is older than what its successor says.
        let Some(slot) = self.slot(sender).filter(|slot| !is_closing || slot.view <= sender.view) else { return };
        effects.tell_page("modelcontext", context.snapshot().unwrap_or_default());
        slot.context = context;
        if !std::mem::take(&mut slot.is_repeating) && !is_closing {
            self.move_last(sender.call);
        }
    }

    pub fn call_removed(&mut self, call: Id) {
        self.slots.retain(|slot| slot.call != call);
        self.order.retain(|other| *other != call);
    }
}
