//! Writing to the terminal. Text from a server or an app is made inert first.

use clap::builder::styling::{AnsiColor, Style};
use std::io::Write;

pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const CYAN: Style = AnsiColor::Cyan.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const BOLD: Style = Style::new().bold();

/// One line with no escape sequence or control character, so it can neither move the cursor nor forge a line.
pub fn inert(text: &str) -> String {
    let visible = anstream::adapter::strip_str(text).to_string();
    visible.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// Progress and prompts, on stderr. A closed pipe is no reason to stop.
pub fn say(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

pub fn error(error: &anyhow::Error) {
    let lines: Vec<_> = format!("{error:#}").lines().map(inert).collect();
    say(&format!("{RED}error{RED:#}: {}", lines.join("\n  | ")));
}

/// Shows a link and, when wanted, opens it.
pub fn offer_link(lead: &str, url: &str, open: bool) {
    say(&format!("{lead} {BOLD}{}{BOLD:#}", inert(url)));
    if open && let Err(error) = open::that_detached(url) {
        say(&format!("No browser could be opened ({error}). Open the link yourself."));
    }
}

/// What a server wrote about a failed call, set off from our own words. None if it wrote nothing.
pub fn quoted(title: &str, lines: &[String]) -> Option<String> {
    let heading = format!("{BOLD}The server's output for {}:{BOLD:#}\n", inert(title));
    (!lines.is_empty()).then(|| lines.iter().fold(heading, |text, line| format!("{text}  | {}\n", inert(line))))
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    #[test]
    fn escapes_and_line_breaks_do_not_survive() {
        assert_eq!(super::inert("\x1b[2Ja\x1b]0;title\x07b\r\n::error::c"), "ab  ::error::c");
    }
}
