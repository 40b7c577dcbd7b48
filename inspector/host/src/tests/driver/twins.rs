//! A finding's fixture and its healthy twin: one story, told with two values.

use super::Driver;
use super::findings::{PORTABILITY, wording};

/// Makes a test of each `code_in_snake_case(what it says, [broken, healthy], story)`, and lists the codes in `CODES`.
macro_rules! twins {
    ($($code:ident($says:expr, $values:expr, $story:expr $(,)?)),* $(,)?) => {
        pub const CODES: &[&str] = &[$(stringify!($code)),*];
        $(#[test]
        fn $code() {
            crate::tests::driver::twins::check(stringify!($code), $says, $values, $story);
        })*
    };
}
pub(crate) use twins;

#[track_caller]
pub fn check<T>(name: &str, says: &str, values: [T; 2], story: impl Fn(T) -> Driver) {
    let code = name.replace('_', "-");
    let [broken, healthy] = values.map(story);

    let raised = broken.details("finding");
    let is_said = raised.iter().any(|finding| finding["code"] == code && wording(finding).contains(says));
    assert!(is_said, "the fixture should raise {code} with {says:?}, and raised {raised:#?}");

    let mut raised = healthy.details("finding");
    raised.retain(|finding| finding["code"] != PORTABILITY || code == PORTABILITY);
    assert!(raised.is_empty(), "the twin of {code} should raise nothing, and raised {raised:#?}");
}
