//! Keeps the inspector connected, and its picture of the server current.

use super::{Inspector, State};
use crate::{
    app,
    raw::Raw,
    server::{Connection, Listing, Prompt, extension},
    simulations::{Fixture, Folder},
    terminal::{self, inert},
};
use anyhow::Result;
use futures::{FutureExt, future::Fuse};
use mcp_host::findings::{Finding, command::SimulationBroken};
use std::{
    convert::Infallible,
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::time::sleep;

const FIRST_RETRY: Duration = Duration::from_millis(500);
const LONGEST_RETRY: Duration = Duration::from_secs(8);
/// Slow or large answers make the pause between two looks for changes longer.
const REST_PER_WORK: u32 = 4;

impl Inspector {
    pub(super) async fn supervise(&self) -> Infallible {
        let mut retry = FIRST_RETRY;
        let mut reported = String::new();
        loop {
            let started = Instant::now();
            let failure = tokio::select! {
                Err(failure) = self.stay_connected() => Some(failure),
                () = self.restart.notified() => None,
            };
            self.connection.send_replace(None);
            if started.elapsed() > LONGEST_RETRY {
                retry = FIRST_RETRY;
            }
            let Some(failure) = failure else {
                self.update(|status| status.state = State::Connecting);
                // The old process may hold a port or a lock that the new one needs.
                sleep(FIRST_RETRY).await;
                continue;
            };

            let cause = format!("{failure:#}");
            let headline = cause.lines().next().unwrap_or_default().to_owned();
            if std::mem::replace(&mut reported, headline) != reported {
                terminal::error(&failure);
            }
            self.update(|status| status.state = State::Lost { cause });
            tokio::select! {
                () = sleep(retry) => retry = (retry * 2).min(LONGEST_RETRY),
                () = self.restart.notified() => self.update(|status| status.state = State::Connecting),
            }
        }
    }

    async fn stay_connected(&self) -> Result<Infallible> {
        let advertised = self.status.borrow().ui_extension;
        let prompt: Prompt = &|link| {
            terminal::offer_link("Sign in at", link, false);
            self.update(|status| status.state = State::SignIn { link: link.to_owned() });
        };
        let mut connection = self.connector.connect(advertised, Some(prompt)).await?;
        let listing = Listing::read(&connection).await?;
        // From here on, a server that is deep in a call or stopped at a breakpoint is waited for, not replaced.
        connection.timeout = Duration::MAX;
        let connection = Arc::new(connection);
        self.connection.send_replace(Some(connection.clone()));
        terminal::say(&format!("Connected to {}", inert(connection.name().unwrap_or("the server"))));

        self.update(|status| status.server = connection.info.clone());

        let failure = tokio::select! {
            Err(failure) = self.follow(&connection, listing, advertised) => return Err(failure),
            () = connection.ended() => "the server stopped",
            () = self.watch_liveness(&connection) => "the server closed the connection",
        };
        // Gathering the server's last words takes a moment, and the page must not say "Connected" meanwhile.
        self.update(|status| status.state = State::Lost { cause: failure.into() });
        Err(connection.failure(failure).await)
    }

    /// Reads the lists, the files and the views again whenever they may have changed.
    async fn follow(&self, connection: &Connection, mut listing: Listing, advertised: bool) -> Result<Infallible> {
        let mut comparing = std::pin::pin!(Fuse::terminated());
        let (mut compared_at, mut other) = (None, None);
        let mut fixtures = Vec::new();
        let mut started = Instant::now();
        loop {
            let views = listing.with_views();
            // The other connection's answer is out of date as soon as this one's changes.
            if compared_at.as_ref() != Some(&views) {
                comparing.set(extension::views_when(&self.connector, !advertised).fuse());
                (compared_at, other) = (Some(views.clone()), None);
            }
            let mut findings = extension::compare(advertised, &views, other.as_ref());
            fixtures = self.read_fixtures(fixtures, &mut findings);
            self.publish(connection, listing, &fixtures, findings);
            if self.views.have_changed(connection).await {
                self.update(|status| status.view_revision += 1);
            }
            tokio::select! {
                () = connection.changed.notified() => sleep(super::UPDATE_INTERVAL).await,
                () = self.next_poll(started.elapsed()) => {}
                outcome = &mut comparing => other = outcome,
            }
            started = Instant::now();
            listing = Listing::read(connection).await?;
        }
    }

    async fn next_poll(&self, work: Duration) {
        if self.poll.is_zero() {
            return std::future::pending().await;
        }
        sleep(self.poll.max(LONGEST_RETRY.min(work * REST_PER_WORK))).await;
        while !self.has_page() {
            sleep(FIRST_RETRY).await;
        }
    }

    /// A file that is broken half way through an edit keeps its last good simulation, and with it the selection.
    fn read_fixtures(&self, previous: Vec<Fixture>, findings: &mut Vec<Finding>) -> Vec<Fixture> {
        let broken = |cause: String| Finding::from(SimulationBroken { cause: &cause });
        let mut folder = match Folder::read(self.connector.options.simulations.as_deref()) {
            Ok(folder) => folder,
            Err(error) => {
                findings.push(broken(format!("{error:#}")));
                return previous;
            }
        };
        for (file, cause) in folder.broken {
            folder.fixtures.extend(previous.iter().find(|fixture| fixture.file.as_ref() == Some(&file)).cloned());
            findings.push(broken(cause));
        }
        findings.append(&mut folder.findings);
        folder.fixtures.sort_by(|first, second| first.file.cmp(&second.file));
        folder.fixtures
    }

    fn publish(&self, connection: &Connection, mut listing: Listing, fixtures: &[Fixture], mut findings: Vec<Finding>) {
        findings.append(&mut listing.findings);
        findings.extend(app::unknown_tools(&listing, fixtures));
        findings.extend(connection.with_faults(|faults| faults.current()));
        findings.sort_by_key(|finding| finding.severity);

        // One run shows one server, whatever it calls itself after a restart.
        let app =
            Some(app::assemble(connection, &listing, fixtures).with("id", Raw::of(self.connector.options.label())));
        if *self.app.borrow() != app {
            self.app.send_replace(app);
        }
        self.update(|status| (status.state, status.findings) = (State::Connected, findings));
    }
}
