//! The host's side of a trick for speed: a large result goes to the view in parts while the page is still serialising
//! it (`js/parts.ts`), and the host then sends only the envelope.

use super::{Purpose, ViewJob};
use crate::json::Json;
use crate::{Id, object};

/// The view that will get this job's answer just as it is.
pub(super) fn reader(purpose: &Purpose) -> Option<Id> {
    match purpose {
        Purpose::View(view, ViewJob::Forward { request, is_altered: false, .. }) if !request.is_from_openai => {
            Some(*view)
        }
        _ => None,
    }
}

/// The item that completes a reply whose result the view runtime holds already.
pub(crate) fn envelope_only(opening: &Json) -> Json {
    object! { "reply" => opening.followed_by(&"}".into()) }
}
