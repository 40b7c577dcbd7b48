//! Whether the server is still there, however seldom its lists are read.

use super::{Inspector, State};
use crate::server::Connection;
use futures::{
    FutureExt,
    future::{Fuse, FusedFuture},
};
use std::time::{Duration, Instant};
use tokio::time::sleep;

const TICK: Duration = Duration::from_millis(200);
/// How long a server may say nothing before it is pinged.
const QUIET: Duration = Duration::from_secs(2);
const QUIET_IF_REMOTE: Duration = Duration::from_secs(5);
/// How long a ping may be open before the status bar says so.
const LATE: Duration = Duration::from_secs(2);

impl Inspector {
    /// Each open page holds a receiver.
    pub(super) fn has_page(&self) -> bool {
        self.status.receiver_count() > 0
    }

    /// Resolves when the connection has closed. A server that is only silent is shown as such, and waited for.
    pub(super) async fn watch_liveness(&self, connection: &Connection) {
        let quiet = if self.connector.options.is_remote() { QUIET_IF_REMOTE } else { QUIET };
        let mut ping = std::pin::pin!(Fuse::terminated());
        let mut pinged: Option<Instant> = None;
        while !connection.is_closed() {
            tokio::select! {
                () = &mut ping, if !ping.is_terminated() => {}
                () = sleep(TICK) => {}
            }
            let heard = connection.last_heard();
            match pinged {
                Some(pinged_at) if heard > Some(pinged_at) => {
                    pinged = None;
                    self.update(|status| status.state = State::Connected);
                }
                Some(pinged_at) if pinged_at.elapsed() > LATE => {
                    self.update(|status| status.state = State::Silent);
                    // A ping that failed on the way will bring no answer, so another is needed.
                    if ping.is_terminated() {
                        pinged = Some(Instant::now());
                        ping.set(connection.ping().fuse());
                    }
                }
                None if self.has_page() && heard.is_none_or(|heard| heard.elapsed() > quiet) => {
                    pinged = Some(Instant::now());
                    ping.set(connection.ping().fuse());
                }
                _ => {}
            }
        }
    }
}
