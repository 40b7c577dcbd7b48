//! The bounded log of every message, callback and console line.

use crate::json::Json;
use crate::{Id, Millis, Sequence, limits, object};
use std::cell::OnceCell;
use std::collections::VecDeque;

words! {
    pub enum Lane {
        FromView = "view-to-host",
        ToView = "host-to-view",
        ToEmbedder = "host-to-embedder",
        FromEmbedder = "embedder-to-host",
        Console = "console",
        Sandbox = "sandbox",
    }
}

pub struct Entry {
    pub sequence: Sequence,
    pub at: Millis,
    pub view: Option<Id>,
    pub lane: Lane,
    /// The method, or the console's level.
    pub label: String,
    /// JSON text.
    pub body: Json,
    pub is_error: bool,
    /// The reply to this request, or the request that this answers.
    pub pair: Option<Sequence>,
    /// On both halves of a pair: the time between them.
    pub elapsed: Option<Millis>,
    bytes: OnceCell<usize>,
}

impl Entry {
    /// Exact for a small body. Encoding a large one would cost as much as sending it, so its characters are counted.
    pub fn bytes(&self) -> usize {
        *self.bytes.get_or_init(|| {
            Some(self.body.len()).filter(|length| *length > 16_000).unwrap_or_else(|| self.body.bytes())
        })
    }

    pub fn is_reply(&self) -> bool {
        self.pair.is_some_and(|pair| pair < self.sequence)
    }
}

#[derive(Default)]
pub struct Trace {
    entries: VecDeque<Entry>,
    dropped: u32,
    last: Sequence,
    characters: usize,
    /// Views up to this one belong to an earlier server, so what they say as they close is left out.
    last_former_view: Id,
}

impl Trace {
    pub fn entries(&self) -> &VecDeque<Entry> {
        &self.entries
    }

    /// How many of the oldest entries went to keep within the limits.
    pub fn dropped(&self) -> u32 {
        self.dropped
    }

    /// Gives 0, which is no entry's place, for one that is left out.
    pub(crate) fn record(&mut self, at: Millis, view: Option<Id>, lane: Lane, label: &str, body: Json) -> Sequence {
        if view.is_some_and(|view| view <= self.last_former_view) {
            return 0;
        }
        self.last += 1;
        self.characters += body.len();
        let label = label.chars().take(200).collect();
        let (sequence, bytes) = (self.last, OnceCell::new());
        self.entries.push_back(Entry {
            sequence,
            at,
            view,
            lane,
            label,
            body,
            is_error: false,
            pair: None,
            elapsed: None,
            bytes,
        });
        while self.entries.len() > limits::TRACE_ENTRIES
            || (self.characters > limits::TRACE_CHARACTERS && self.entries.len() > 1)
        {
            self.characters -= self.entries.pop_front().map_or(0, |oldest| oldest.body.len());
            self.dropped += 1;
        }
        sequence
    }

    /// Marks an entry as the reply to a request, whose label it takes.
    pub(crate) fn pair(&mut self, request: Sequence, reply: Sequence, is_error: bool) {
        if is_error {
            self.mark_error(reply);
        }
        let Some(answered_at) = self.get(reply).map(|entry| entry.at) else { return };
        let Some(asked) = self.get_mut(request) else { return };
        asked.pair = Some(reply);
        asked.elapsed = Some(answered_at.saturating_sub(asked.at));
        let (label, elapsed) = (asked.label.clone(), asked.elapsed);
        if let Some(answer) = self.get_mut(reply) {
            (answer.pair, answer.label, answer.elapsed) = (Some(request), label, elapsed);
        }
    }

    pub(crate) fn mark_error(&mut self, sequence: Sequence) {
        if let Some(entry) = self.get_mut(sequence) {
            entry.is_error = true;
        }
    }

    pub(crate) fn clear(&mut self) {
        *self = Trace { last: self.last, last_former_view: self.last_former_view, ..Trace::default() };
    }

    /// Starts again for another server, whose views have ids after this one.
    pub(crate) fn restart(&mut self, last_id: Id) {
        self.clear();
        self.last_former_view = last_id;
    }

    pub fn get(&self, sequence: Sequence) -> Option<&Entry> {
        self.entries.get(self.index_of(sequence)?)
    }

    fn get_mut(&mut self, sequence: Sequence) -> Option<&mut Entry> {
        let index = self.index_of(sequence)?;
        self.entries.get_mut(index)
    }

    fn index_of(&self, sequence: Sequence) -> Option<usize> {
        Some(sequence.checked_sub(self.entries.front()?.sequence)? as usize)
    }

    /// A header line, then one line for each entry. Bodies go in as the text that was sent.
    pub fn json_lines(&self) -> Json {
        let header = object! { "format" => "mcp-inspector-trace", "version" => 1, "dropped" => self.dropped };
        let mut lines = header.serialize().unwrap_or_default().followed_by(&"\n".into());
        let (has_newline, has_return) = (Json::searcher("\n"), Json::searcher("\r"));
        for entry in &self.entries {
            let fields = object! {
                "sequence" => entry.sequence,
                "at" => entry.at as f64,
                "view" => entry.view,
                "lane" => entry.lane.name(),
                "label" => &entry.label,
                "error" => entry.is_error.then_some(true),
                "pair" => entry.pair,
                "elapsed" => entry.elapsed.map(|elapsed| elapsed as f64),
            };
            let fields = fields.serialize().unwrap_or_default().string();
            let opening = format!("{},\"message\":", fields.strip_suffix('}').unwrap_or(&fields));
            // A view writes its own text, which may hold line breaks.
            let is_spread = entry.lane == Lane::FromView && (has_newline(&entry.body) || has_return(&entry.body));
            let body = is_spread.then(|| entry.body.parse()?.serialize()).flatten().unwrap_or(entry.body.clone());
            lines = lines.followed_by(&Json::from(opening).followed_by(&body).followed_by(&"}\n".into()));
        }
        lines
    }
}
