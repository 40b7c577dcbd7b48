//! Every limit and deadline. Each sits well above real use; docs/limits.md lists them.

use crate::Millis;
use crate::json::{Json, is_too_deep};

/// Characters of a view's HTML, and of any one message or result.
pub const CHARACTERS: usize = 32 * 1024 * 1024;
/// Characters of `app` as JSON.
pub const APP_CHARACTERS: usize = 128 * 1024 * 1024;
pub const NESTING: usize = 500;
/// `app` wraps results, each of which may be that deep.
pub const APP_NESTING: usize = NESTING + 10;
pub const MESSAGES_PER_SECOND: u32 = 20_000;
/// Messages that bypass the view runtime's port, each of which costs the page far more.
pub const WINDOW_MESSAGES_IN_FIVE_SECONDS: u32 = 500;
pub const OPEN_REQUESTS: usize = 2_000;
pub const TOOLS: usize = 10_000;
pub const LIST_PAGES: usize = 1_000;
pub const CSP_ENTRIES: usize = 500;
pub const LIVE_VIEWS: usize = 24;
/// View origins that a spare proxy loads ahead.
pub const PREPARED_ORIGINS: usize = 4;
pub const TURNS: usize = 1_000;
pub const PROMPTS_PER_VIEW: usize = 8;
pub const FILES_PER_DOWNLOAD: usize = 20;
/// What the views of one call have asked of the server.
pub const RECORDED_CALLS: usize = 1_000;
pub const RECORDED_CHARACTERS: usize = 64 * 1024 * 1024;
/// The same for the whole conversation.
pub const ALL_RECORDED_CHARACTERS: usize = 256 * 1024 * 1024;
pub const FRAME_HEIGHT: u32 = 100_000;
pub const TRACE_ENTRIES: usize = 20_000;
pub const TRACE_CHARACTERS: usize = 64 * 1024 * 1024;
pub const FINDINGS_PER_CODE: usize = 25;
pub const QUEUED_SCHEMA_CHECKS: usize = 32;
pub const UPLOADED_CHARACTERS: usize = 64 * 1024 * 1024;

/// Of state or context, from a view that nobody has used.
pub const UPDATES_IN_FIVE_SECONDS: u32 = 100;
pub const CHAT_MESSAGES_PER_MINUTE: u32 = 60;
pub const SAMPLINGS_PER_MINUTE: u32 = 10;
pub const SAMPLING_TOKENS: u32 = 32_000;
/// Model requests in one turn.
pub const MODEL_STEPS: u32 = 8;
pub const MODEL_CALLS_PER_STEP: usize = 16;
/// Model turns that apps may start before the person speaks again.
pub const APP_STARTED_TURNS: u32 = 10;

pub const VIEW_TOOLS: usize = 50;
pub const VIEW_TOOL_CHARACTERS: usize = 10 * 1024 * 1024;
pub const VIEW_TOOL_WAIT: Millis = 30_000;
pub const VIEW_TOOL_LIST_INTERVAL: Millis = 1_000;

/// How long a sandbox, a view or a callback may stay silent before that is reported.
pub const SILENCE: Millis = 5_000;
pub const TEARDOWN_WAIT: Millis = 3_000;
/// A busy machine stretches each wait, by this much at most.
pub const SLOWNESS: u32 = 12;

pub fn megabytes(limit: usize) -> String {
    format!("{} MB", limit >> 20)
}

/// The limit that a message's JSON text is past, if any. Nesting is checked only if its value is given.
pub(crate) fn excess(text: &Json, value: Option<&Json>) -> Option<String> {
    if text.len() > CHARACTERS {
        return Some(megabytes(CHARACTERS));
    }
    value.filter(|value| is_too_deep(value, text, NESTING)).map(|_| format!("{NESTING} levels of nesting"))
}

/// Counts events in fixed windows of time.
#[derive(Default)]
pub(crate) struct Rate {
    since: Millis,
    count: u32,
}

impl Rate {
    pub fn admits(&mut self, now: Millis, most: u32, window: Millis) -> bool {
        if now.saturating_sub(self.since) >= window {
            *self = Rate { since: now, count: 0 };
        }
        self.count += 1;
        self.count <= most
    }
}
