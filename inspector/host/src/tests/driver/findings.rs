//! Assertions about findings, made on the report and the events.

use super::Driver;
use serde_json::Value;
use std::collections::BTreeSet;

/// These follow the profiles' data, so they count only where a test asks for them.
pub(super) const PORTABILITY: &str = "not-portable";

/// A finding's message, then its fix.
pub(super) fn wording(finding: &Value) -> String {
    format!("{} {}", finding["message"].as_str().expect("a message"), finding["fix"].as_str().unwrap_or_default())
}

impl Driver {
    fn reported(&self, code: &str) -> Vec<Value> {
        let report = self.report();
        report["findings"].as_array().expect("a list").iter().filter(|one| one["code"] == code).cloned().collect()
    }

    /// The messages of the report's findings with this code.
    pub fn findings(&self, code: &str) -> Vec<String> {
        self.reported(code).iter().map(|finding| finding["message"].as_str().expect("a message").to_owned()).collect()
    }

    /// The JSON that a finding offers to paste.
    #[track_caller]
    pub fn fix(&self, code: &str) -> Value {
        serde_json::from_str(self.reported(code)[0]["fix"].as_str().expect("a fix")).expect("the fix should be JSON")
    }

    #[track_caller]
    pub fn assert_finding(&self, code: &str, needle: &str) {
        let is_found = self.findings(code).iter().any(|message| message.contains(needle));
        assert!(is_found, "no {code} with {needle:?} in {:#}", self.report());
    }

    /// The report has this status, and these codes and no others, each with that text in a message or a fix.
    #[track_caller]
    pub fn assert_report(&self, status: &str, expected: &[(&str, &str)]) {
        let report = self.report();
        let wanted: BTreeSet<_> = expected.iter().map(|(code, _)| *code).collect();
        let codes = report["findings"].as_array().expect("a list").iter().filter_map(|one| one["code"].as_str());
        let found: BTreeSet<_> = codes.filter(|code| *code != PORTABILITY || wanted.contains(code)).collect();
        assert_eq!((self.status(), found), (status, wanted), "{report:#}");
        for (code, needle) in expected {
            let is_said = self.reported(code).iter().any(|finding| wording(finding).contains(needle));
            assert!(is_said, "no {code} with {needle:?} in {report:#}");
        }
        assert!(status == "pending" || self.host.is_settled(), "it has not settled: {report:#}");
    }

    /// The view has rendered, with this one finding.
    #[track_caller]
    pub fn assert_only(&self, code: &str, needle: &str) {
        self.assert_report("rendered", &[(code, needle)]);
    }

    #[track_caller]
    pub fn assert_clean(&self) {
        self.assert_report("rendered", &[]);
    }

    /// The first of the findings is the one that is shown in the view's place.
    #[track_caller]
    pub fn assert_fails_at(&self, stage: &str, expected: &[(&str, &str)]) {
        self.assert_report("failed", expected);
        assert_eq!((self.report()["stage"].as_str(), self.cause_of_failure()), (Some(stage), Some(expected[0].0)));
    }
}
