//! An owner of state that counts its own changes, so that no list of them has to be kept by hand.

use std::ops::{Deref, DerefMut};

#[derive(Default)]
pub(super) struct Tracked<T> {
    value: T,
    revision: u32,
}

impl<T> Tracked<T> {
    /// Grows whenever the value is borrowed for a change.
    pub fn revision(&self) -> u32 {
        self.revision
    }
}

impl<T> Deref for Tracked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Tracked<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.revision = self.revision.wrapping_add(1);
        &mut self.value
    }
}
