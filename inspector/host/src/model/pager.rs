//! Gathers the pages of one of a server's lists, whoever fetches them.

use crate::json::{Builder, Json};
use crate::limits;

/// Why a list was not followed to its end.
pub enum Cut {
    /// This cursor came a second time.
    Repeated(Json),
    TooLong {
        pages: usize,
        items: usize,
    },
}

pub struct Pager<T> {
    items: Vec<T>,
    cursors: Vec<Json>,
    cut: Option<Cut>,
    /// Tells one item from another.
    identify: fn(&T) -> String,
}

impl<T> Pager<T> {
    pub fn new(identify: fn(&T) -> String) -> Pager<T> {
        Pager { items: Vec::new(), cursors: Vec::new(), cut: None, identify }
    }

    /// Takes a page and its `nextCursor`. True if that cursor is to be asked for.
    pub fn add(&mut self, mut page: Vec<T>, cursor: &Json) -> bool {
        if self.cursors.contains(cursor) {
            // The page that repeats a cursor repeats its items too.
            let seen =
                self.items.iter().fold(Builder::default(), |seen, item| seen.put(&(self.identify)(item), true.into()));
            page.retain(|item| !seen.has(&(self.identify)(item)));
            self.cut = Some(Cut::Repeated(cursor.clone()));
        }
        self.items.append(&mut page);
        if !cursor.is_present() || self.cut.is_some() {
            return false;
        }
        self.cursors.push(cursor.clone());
        if self.cursors.len() >= limits::LIST_PAGES || self.items.len() > limits::TOOLS {
            self.cut = Some(Cut::TooLong { pages: self.cursors.len(), items: self.items.len() });
            self.items.truncate(limits::TOOLS);
        }
        self.cut.is_none()
    }

    pub fn finish(self) -> (Vec<T>, Option<Cut>) {
        (self.items, self.cut)
    }
}
