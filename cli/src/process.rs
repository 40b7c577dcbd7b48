//! Child processes: their stderr, and making sure that they and their own children end with us.

use crate::terminal::inert;
use futures::StreamExt;
use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use std::{
    collections::VecDeque,
    process::Stdio,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};
use tokio::{
    process::{ChildStderr, ChildStdin, ChildStdout, Command},
    sync::watch,
    time::timeout,
};
use tokio_util::{
    codec::{AnyDelimiterCodec, FramedRead},
    sync::{CancellationToken, DropGuard},
    task::TaskTracker,
};

const LOG_LINES: usize = 500;
const LOG_LINE_CHARS: usize = 2_000;
const LOG_LINE_BYTES: usize = 1 << 20;
const RULE: &str = "──────── started again ────────";
const QUOTED_LINES: usize = 40;
const EXIT_LAG: Duration = Duration::from_millis(500);
const QUIET: Duration = Duration::from_millis(100);
/// How long a child has to end by itself once its stdin is closed, and then once it is asked to.
const GRACE: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(2)];

/// Work that must finish before the process exits.
pub static CLEANUP: LazyLock<TaskTracker> = LazyLock::new(TaskTracker::new);
static EXITING: LazyLock<CancellationToken> = LazyLock::new(CancellationToken::new);

pub async fn end_all() {
    EXITING.cancel();
    CLEANUP.close();
    CLEANUP.wait().await;
}

/// The last lines that a child wrote to stderr.
#[derive(Clone, Default)]
pub struct Log {
    lines: watch::Sender<VecDeque<String>>,
    written: Arc<AtomicUsize>,
}

impl Log {
    fn push(&self, line: &str) {
        self.lines.send_modify(|lines| {
            self.written.fetch_add(1, Ordering::Relaxed);
            if lines.len() == LOG_LINES {
                lines.pop_front();
            }
            lines.push_back(inert(line.trim_end()).chars().take(LOG_LINE_CHARS).collect());
        });
    }

    /// Parts one run's lines from the next run's.
    fn rule(&self) {
        if self.lines.borrow().back().is_some_and(|last| last != RULE) {
            self.push(RULE);
        }
    }

    pub fn subscribe(&self) -> watch::Receiver<VecDeque<String>> {
        self.lines.subscribe()
    }

    /// A place in the log, for `since`.
    pub fn position(&self) -> usize {
        self.written.load(Ordering::Relaxed)
    }

    /// The last lines after `position`. stderr is a pipe of its own, so this waits for it to fall quiet.
    pub async fn since(&self, position: usize) -> Vec<String> {
        let mut changes = self.subscribe();
        let quiet = async { while timeout(QUIET, changes.changed()).await.is_ok() {} };
        let _ = timeout(GRACE[1], quiet).await;
        let lines = self.lines.borrow();
        let count = (self.position() - position).min(QUOTED_LINES);
        lines.iter().skip(lines.len().saturating_sub(count)).cloned().collect()
    }

    fn quote(&self) -> String {
        let lines = self.lines.borrow();
        let last = lines.iter().skip(lines.len().saturating_sub(QUOTED_LINES));
        let lead = if lines.is_empty() { "It wrote nothing to stderr." } else { "Its stderr:" };
        last.fold(lead.to_owned(), |quote, line| quote + "\n" + line)
    }
}

/// A running child. Dropping it ends the child's whole process group.
pub struct Child {
    pub stderr: Log,
    /// Set as soon as the child itself has ended.
    exit: watch::Receiver<Option<String>>,
    /// Cancelled once its group has ended too, and its stderr has been read.
    drained: CancellationToken,
    _stop: DropGuard,
}

impl Child {
    /// Its stderr is copied to `copy`, and `files` is kept until it has ended.
    pub fn spawn(
        mut command: Command,
        copy: Log,
        files: Option<tempfile::TempDir>,
    ) -> std::io::Result<(Child, (ChildStdout, ChildStdin))> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(target_os = "linux")]
        // SAFETY: prctl is a plain system call, which is allowed between fork and exec.
        unsafe {
            // For when we are killed and cannot clean up.
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM);
                Ok(())
            });
        }
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        let mut child = command.wrap(KillOnDrop).spawn()?;
        let (Some(stdout), Some(stdin), Some(stderr)) =
            (child.stdout().take(), child.stdin().take(), child.stderr().take())
        else {
            return Err(std::io::Error::other("its pipes could not be opened"));
        };

        copy.rule();
        let log = Log::default();
        let reading = tokio::spawn(read_lines(stderr, [log.clone(), copy]));
        let stop = EXITING.child_token();
        let (exited, exit) = watch::channel(None);
        let guard = stop.clone().drop_guard();
        let drained = CancellationToken::new();
        let draining = drained.clone().drop_guard();
        CLEANUP.spawn(async move {
            let status = tokio::select! {
                status = child.inner_mut().wait() => status.map_or_else(|error| error.to_string(), |it| it.to_string()),
                () = stop.cancelled() => "stopped".into(),
            };
            exited.send_replace(Some(status));
            end_group(child).await;
            let _ = timeout(GRACE[1], reading).await;
            drop((files, draining));
        });
        Ok((Child { stderr: log, exit, drained, _stop: guard }, (stdout, stdin)))
    }

    /// Resolves when the child has ended.
    pub async fn ended(&self) {
        let _ = self.exit.clone().wait_for(Option::is_some).await;
    }

    /// For an error message: whether it has ended, and what it last said.
    pub async fn last_words(&self) -> String {
        // A pipe closes a moment before the exit status is known.
        if timeout(EXIT_LAG, self.ended()).await.is_ok() {
            let _ = timeout(GRACE[1], self.drained.cancelled()).await;
        }
        let exit = self.exit.borrow().clone();
        format!("{}{}", exit.map(|status| format!("It ended ({status}). ")).unwrap_or_default(), self.stderr.quote())
    }
}

async fn end_group(mut child: Box<dyn ChildWrapper>) {
    let _ = timeout(GRACE[0], child.inner_mut().wait()).await;
    #[cfg(unix)]
    if child.signal(libc::SIGTERM).is_ok() {
        let _ = timeout(GRACE[1], child.inner_mut().wait()).await;
    }
    // Fails when nothing is left of the group.
    let _ = child.start_kill();
    let _ = timeout(GRACE[1], child.wait()).await;
}

async fn read_lines(stderr: ChildStderr, logs: [Log; 2]) {
    let codec = AnyDelimiterCodec::new_with_max_length(b"\n".to_vec(), Vec::new(), LOG_LINE_BYTES);
    let mut lines = FramedRead::new(stderr, codec);
    while let Some(line) = lines.next().await {
        let text = match line {
            Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
            Err(error) => {
                // The stream pauses once after an error. Reading must go on, or the child blocks on a full pipe.
                lines.next().await;
                format!("[line left out: {error}]")
            }
        };
        logs.iter().for_each(|log| log.push(&text));
    }
}
