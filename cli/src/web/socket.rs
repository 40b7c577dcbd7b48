//! The page's socket. It sends `{id, method, params}` or `{cancel: id}`, and gets `{id, progress | result | error}`
//! and the backend's own messages. A browser allows six HTTP requests at once, which slow tools would use up.

use crate::{
    raw::Raw,
    server::{OnProgress, RequestError},
};
use axum::extract::ws::{Message, WebSocket};
use futures::{Stream, StreamExt};
use serde::Deserialize;
use serde_json::{json, value::RawValue};
use std::{collections::HashMap, sync::Arc};
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

/// Progress beyond this many unsent messages is dropped.
const QUEUE: usize = 256;

pub trait Backend: Send + Sync + 'static {
    fn answer(
        &self,
        method: &str,
        params: Raw,
        progress: OnProgress<'_>,
    ) -> impl Future<Output = Result<Raw, RequestError>> + Send;

    /// What a page is told without asking.
    fn updates(&self) -> impl Stream<Item = Raw> + Send {
        futures::stream::pending()
    }
}

#[derive(Deserialize)]
struct Envelope {
    id: Option<u64>,
    cancel: Option<u64>,
}

#[derive(Deserialize)]
struct Request {
    method: String,
    params: Box<RawValue>,
}

pub(super) async fn serve(mut socket: WebSocket, backend: Arc<impl Backend>) {
    let (sender, mut replies) = mpsc::channel(QUEUE);
    let mut updates = std::pin::pin!(backend.updates());
    let mut running = HashMap::new();
    loop {
        let message = tokio::select! {
            Some(reply) = replies.recv() => reply,
            Some(message) = updates.next() => message,
            received = socket.recv() => {
                let Some(Ok(received)) = received else { return };
                let Message::Text(text) = received else { continue };
                match serde_json::from_str(&text) {
                    Ok(Envelope { id: Some(id), .. }) => {
                        let task = tokio::spawn(answer(backend.clone(), id, text.to_string(), sender.clone()));
                        running.retain(|_, task: &mut AbortOnDropHandle<()>| !task.is_finished());
                        running.insert(id, AbortOnDropHandle::new(task));
                    }
                    Ok(Envelope { cancel: Some(id), .. }) => drop(running.remove(&id)),
                    _ => return,
                }
                continue;
            }
        };
        if socket.send(Message::text(message.text())).await.is_err() {
            return;
        }
    }
}

async fn answer(backend: Arc<impl Backend>, id: u64, text: String, page: mpsc::Sender<Raw>) {
    let progress = |progress| drop(page.try_send(Raw::of(json!({"id": id, "progress": progress}))));
    let outcome = match serde_json::from_str(&text) {
        Ok(Request { method, params }) => backend.answer(&method, Raw::from_checked(&params), &progress).await,
        Err(error) => Err(RequestError::invalid_params(format!("The request cannot be sent on: {error}"))),
    };
    let reply = match outcome {
        Ok(result) => ("result", result),
        Err(error) => ("error", error.to_raw()),
    };
    let _ = page.send(Raw::object([("id", Raw::of(id)), reply])).await;
}
