//! Numbers that JavaScript would alter. It holds every number as a double.

use super::{Json, SyntaxError};

/// Past this, neighbouring whole numbers share one double.
const LARGEST_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// Whether a JSON text holds a number that parsing alters, or that could not be told afterwards from one that it had.
pub fn may_be_rounded(text: &str) -> bool {
    first_inexact(text).is_some()
        || Json::from(text).parse().is_some_and(|value| value.first_unsafe_integer().is_some())
}

/// The first number in a JSON text that would not be written out again with the same value, and where it is.
fn first_inexact(text: &str) -> Option<(usize, &str)> {
    let (mut start, mut quoted, mut escaped) = (None, false, false);
    for (index, byte) in text.bytes().chain([b' ']).enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => quoted = !quoted,
            _ if quoted => {}
            b'0'..=b'9' | b'-' => _ = start.get_or_insert(index),
            b'+' | b'.' | b'e' | b'E' => {}
            _ => {
                let number = start.take().and_then(|start| Some((start, text.get(start..index)?)));
                if number.is_some_and(|(_, number)| !survives(number)) {
                    return number;
                }
            }
        }
    }
    None
}

fn survives(number: &str) -> bool {
    let is_short = number.len() <= 15 && !number.contains(['e', 'E']);
    is_short || rewritten(number).is_some_and(|again| significant_digits(&again) == significant_digits(number))
}

/// A double that has the same digits has the same magnitude too.
fn significant_digits(number: &str) -> String {
    let digits = number.split(['e', 'E']).next().unwrap_or_default().replace(['-', '.'], "");
    digits.trim_matches('0').into()
}

/// As JavaScript writes it, which is with the fewest digits that read back as the same double.
#[cfg(target_arch = "wasm32")]
fn rewritten(number: &str) -> Option<String> {
    Json::from(number).parse()?.serialize()?.text()
}

#[cfg(not(target_arch = "wasm32"))]
fn rewritten(number: &str) -> Option<String> {
    Some(format!("{:e}", number.parse::<f64>().ok()?))
}

impl Json {
    /// Parses text that is to reach a server just as it was written.
    pub fn parse_exact(text: &str) -> Result<Json, SyntaxError> {
        let Some((offset, number)) = first_inexact(text) else { return Json::parse_written(text) };
        let before = text.get(..offset).unwrap_or_default();
        let (line, column) = (before.split('\n').count(), before.rsplit('\n').next().unwrap_or_default().len() + 1);
        let number: String = number.chars().take(40).collect();
        let place = if text.contains('\n') { format!(", at line {line}") } else { String::new() };
        let message = format!(
            "JavaScript cannot hold the number {number} exactly{place}. Send it as a string, if the tool takes one"
        );
        Err(SyntaxError { message, line, column })
    }

    /// The first number, at any depth, that JSON cannot carry. These three are for a value that is free of cycles.
    pub(crate) fn first_infinite(&self) -> Option<Json> {
        self.first_number_between(f64::MAX, f64::INFINITY)
    }

    /// The first number that may not be the one that its author wrote.
    pub(crate) fn first_unsafe_integer(&self) -> Option<Json> {
        self.first_number_between(LARGEST_SAFE_INTEGER, f64::INFINITY)
    }

    /// The same among those that fit 64 bits. A greater one is a measurement, which needs no more digits.
    pub(crate) fn first_rounded_id(&self) -> Option<Json> {
        self.first_number_between(LARGEST_SAFE_INTEGER, u64::MAX as f64)
    }
}
