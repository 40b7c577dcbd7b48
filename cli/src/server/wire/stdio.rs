//! MCP over a child's pipes: one message a line.

use super::{Inbound, Wire, for_rmcp, quote, too_large};
use futures::StreamExt;
use mcp_host::findings::{
    Finding,
    command::{AnswerUnreadable, StdoutNoise},
};
use mcp_host::limits;
use rmcp::{
    RoleClient,
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    transport::Transport,
};
use serde_json::Value;
use std::{collections::VecDeque, io, sync::Arc, time::Duration};
use tokio::{
    io::AsyncWriteExt,
    process::{ChildStdin, ChildStdout},
    sync::Mutex,
    time::{Instant, sleep_until},
};
use tokio_util::codec::{AnyDelimiterCodec, AnyDelimiterCodecError, FramedRead};

/// The official clients close the connection on a longer line.
const CLIENT_LINE_BYTES: usize = 10 << 20;
/// How long the requests that a broken line might have answered have to get a good answer.
const GRACE: Duration = Duration::from_secs(1);

/// A broken answer whose request is not certain. It is taken to be the newest of `candidates` that stays open.
struct Stray {
    candidates: Vec<i64>,
    cause: String,
    /// Recorded if every candidate is answered after all.
    otherwise: Finding,
    due: Instant,
}

pub struct StdioTransport {
    wire: Wire,
    lines: FramedRead<ChildStdout, AnyDelimiterCodec>,
    /// The stream pauses once after an error, which is not its end.
    is_resuming: bool,
    strays: VecDeque<Stray>,
    stdin: Arc<Mutex<Option<ChildStdin>>>,
}

impl StdioTransport {
    pub(in crate::server) fn new(wire: Wire, stdout: ChildStdout, stdin: ChildStdin) -> Self {
        let codec = AnyDelimiterCodec::new_with_max_length(b"\n".to_vec(), Vec::new(), limits::CHARACTERS);
        let (lines, stdin) = (FramedRead::new(stdout, codec), Arc::new(Mutex::new(Some(stdin))));
        StdioTransport { wire, lines, is_resuming: false, strays: VecDeque::new(), stdin }
    }

    fn read(&mut self, line: &[u8]) -> Option<Value> {
        let text = String::from_utf8_lossy(line);
        let noise = || Finding::from(StdoutNoise { line: &quote(text.trim()) });
        match self.wire.inbound(&text) {
            Inbound::Message(message) => {
                if line.len() > CLIENT_LINE_BYTES {
                    let title = message["id"].as_i64().and_then(|id| self.wire.lock().answered.get(&id).cloned());
                    let cause =
                        format!("it is larger than the {} MiB that they take over stdio", CLIENT_LINE_BYTES >> 20);
                    let request = title.as_deref().unwrap_or("a request");
                    self.wire.record(title.as_deref(), AnswerUnreadable { request, cause: &cause });
                }
                return Some(message);
            }
            Inbound::Unusable { id: Some(id), cause } => return self.wire.refuse(id, &cause),
            Inbound::Unusable { id: None, cause } => self.unmatched(cause),
            Inbound::Prefixed { id, cause } => {
                self.wire.record(None, noise());
                self.suspect(vec![id], cause, noise());
            }
            Inbound::Noise if !text.trim().is_empty() => self.wire.record(None, noise()),
            Inbound::Noise | Inbound::Ignored => {}
        }
        None
    }

    fn unmatched(&mut self, cause: String) {
        let otherwise = AnswerUnreadable { request: "a request", cause: &cause }.into();
        self.suspect(self.wire.awaited(), cause, otherwise);
    }

    fn suspect(&mut self, candidates: Vec<i64>, cause: String, otherwise: Finding) {
        if self.strays.len() < limits::OPEN_REQUESTS {
            self.strays.push_back(Stray { candidates, cause, otherwise, due: Instant::now() + GRACE });
        }
    }

    fn attribute_stray(&mut self) -> Option<Value> {
        let Stray { candidates, cause, otherwise, .. } = self.strays.pop_front()?;
        let refusal = candidates.iter().rev().find_map(|id| self.wire.refuse(*id, &cause));
        if refusal.is_none() {
            self.wire.record(None, otherwise);
        }
        refusal
    }
}

impl Transport<RoleClient> for StdioTransport {
    type Error = io::Error;

    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let (line, stdin) = (self.wire.outbound(&message).0 + "\n", self.stdin.clone());
        async move { stdin.lock().await.as_mut().ok_or(io::ErrorKind::NotConnected)?.write_all(line.as_bytes()).await }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        loop {
            let due = self.strays.front().map(|stray| stray.due);
            let message = tokio::select! {
                // An answer that is already in the pipe counts, however late it is read.
                biased;
                line = self.lines.next() => match line {
                    Some(Ok(line)) => self.read(&line),
                    Some(Err(AnyDelimiterCodecError::MaxChunkLengthExceeded)) => {
                        self.is_resuming = true;
                        self.unmatched(too_large());
                        None
                    }
                    None if std::mem::take(&mut self.is_resuming) => None,
                    Some(Err(_)) | None => return None,
                },
                () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => self.attribute_stray(),
            };
            if let Some(message) = message.and_then(for_rmcp) {
                return Some(message);
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.stdin.lock().await.take();
        Ok(())
    }
}
