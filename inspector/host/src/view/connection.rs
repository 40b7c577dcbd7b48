//! The sending half of a view's JSON-RPC connection.

use super::{Asker, View};
use crate::effects::{Effects, Purpose};
use crate::json::Json;
use crate::trace::{Lane, Sequence};
use crate::{Failure, Id, Output, object};

impl View {
    /// Has the view runtime report the layout. Any answer also shows that the view's thread is alive.
    pub(crate) fn measure(&mut self, effects: &mut Effects) {
        self.state.activity.measuring = true;
        effects.outputs.push(Output::Post { view: self.id, item: object! { "measure" => true } });
    }

    /// Sends a notification, unless the view is not ready for any.
    pub(crate) fn notify(&mut self, effects: &mut Effects, method: &str, params: Json) {
        self.notify_with_text(effects, method, &params.serialize().unwrap_or_default());
    }

    pub(crate) fn notify_with_text(&mut self, effects: &mut Effects, method: &str, params: &Json) {
        if self.is_initialized() {
            let opening = Json::from(format!("{{\"jsonrpc\":\"2.0\",\"method\":\"{method}\",\"params\":"));
            self.post(effects, method, opening.followed_by(params).followed_by(&"}".into()));
        }
    }

    /// Sends a request. The reply comes back as a finished job.
    pub(crate) fn ask(&mut self, effects: &mut Effects, method: &str, params: Json, purpose: Purpose) -> Option<Id> {
        if !self.is_initialized() {
            return None;
        }
        let job = effects.new_id();
        let message = object! { "jsonrpc" => "2.0", "id" => job, "method" => method, "params" => params };
        let request = self.post(effects, method, message.serialize().unwrap_or_default());
        effects.expect_from_view(job, self.id, request, purpose);
        Some(job)
    }

    /// Answers a request with JSON text, or an error. Only the first answer is sent.
    pub(crate) fn answer(&mut self, effects: &mut Effects, asker: Asker, outcome: Result<Json, Failure>) {
        let Some(index) = self.state.open.iter().position(|(open, _)| *open == asker) else { return };
        let (_, id) = self.state.open.remove(index);
        let (key, body) = match &outcome {
            Ok(text) => (",\"result\":", text.clone()),
            Err(failure) => (",\"error\":", failure.to_json().serialize().unwrap_or_default()),
        };
        // Joining texts spares a large result from being serialised again.
        let opening =
            Json::from("{\"jsonrpc\":\"2.0\",\"id\":").followed_by(&id.serialize().unwrap_or(Json::from("null")));
        let text = opening.followed_by(&key.into()).followed_by(&body).followed_by(&"}".into());
        let item = match self.state.sent_ahead.take() {
            _ if asker.openai => object! { "openai" => &text },
            Some((_, sent)) if outcome.is_ok() && sent.is_same(&body) => {
                object! { "reply" => opening.followed_by(&"}".into()) }
            }
            _ => text.clone(),
        };
        let reply = self.post_item(effects, "reply", text, item);
        effects.trace.pair(asker.request, reply);
        if outcome.is_err() {
            effects.trace.mark_error(reply);
        }
    }

    fn post(&mut self, effects: &mut Effects, label: &str, text: Json) -> Sequence {
        self.post_item(effects, label, text.clone(), text)
    }

    /// The trace gets the message's text, however it travels.
    fn post_item(&mut self, effects: &mut Effects, label: &str, text: Json, item: Json) -> Sequence {
        effects.outputs.push(Output::Post { view: self.id, item });
        self.stir(effects);
        effects.record(Some(self.id), Lane::ToView, label, text)
    }
}
