//! Notices when a view that the page has read is no longer what the server would send.

use crate::{
    raw::Raw,
    server::{Connection, RequestError},
};
use serde_json::json;
use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// A hash of the contents, or None for a read that failed.
type Version = Option<u64>;

struct View {
    shown: Version,
    last_read: Version,
}

#[derive(Default)]
pub(super) struct Views(Mutex<HashMap<String, View>>);

impl Views {
    pub(super) fn shown(&self, uri: String, read: &Result<Raw, RequestError>) {
        let mut views = self.lock();
        if uri.starts_with("ui://") && (views.len() < mcp_host::limits::LIVE_VIEWS || views.contains_key(&uri)) {
            let version = version(read);
            // A newer version is left for `have_changed` to find, since another page may still show the old one.
            let view = views.entry(uri).or_insert(View { shown: version, last_read: version });
            view.shown = version.and(view.shown);
        }
    }

    pub(super) async fn have_changed(&self, connection: &Connection) -> bool {
        let uris: Vec<_> = self.lock().keys().cloned().collect();
        let mut changed = false;
        for uri in uris {
            let version = version(&connection.ask("resources/read", Raw::of(json!({"uri": uri}))).await);
            changed |= self.lock().get_mut(&uri).is_some_and(|view| view.settles_on(version));
        }
        changed
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, View>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl View {
    /// A change counts once two reads agree, so a half-written build or a nonce in the HTML reloads nothing.
    fn settles_on(&mut self, version: Version) -> bool {
        let is_new = std::mem::replace(&mut self.last_read, version) == version && version != self.shown;
        if is_new && version.is_some() {
            self.shown = version;
        }
        is_new && version.is_some()
    }
}

fn version(read: &Result<Raw, RequestError>) -> Version {
    let mut hasher = DefaultHasher::new();
    read.as_ref().ok()?.get("contents").hash(&mut hasher);
    Some(hasher.finish())
}

#[cfg(test)]
mod tests {
    fn reloads(reads: &[Option<u64>]) -> usize {
        let mut view = super::View { shown: Some(1), last_read: Some(1) };
        reads.iter().filter(|version| view.settles_on(**version)).count()
    }

    #[test]
    fn only_a_lasting_change_reloads() {
        assert_eq!(reloads(&[Some(1), Some(2), Some(2), Some(2)]), 1);
        assert_eq!(reloads(&[Some(2), Some(3), Some(4)]), 0);
        assert_eq!(reloads(&[None, None, Some(1), Some(1)]), 0);
    }
}
