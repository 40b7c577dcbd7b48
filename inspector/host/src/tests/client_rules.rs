//! A host's own rules hold under that host alone, and their fixes work.

use crate::findings::clients::FAMILY;
use crate::model::profile::Profile;
use crate::tests::driver::prelude::*;

#[test]
fn chatgpts_dialect_shows_no_view_under_claude() {
    let link = json!({"_meta": {"openai/outputTemplate": VIEW_URI}});
    shown(json!({"app": app_with_fields(TOOL, link.clone())})).assert_only("legacy-spelling", "openai/outputTemplate");
    for (path, fields) in [(TOOL, link), (RESOURCE, json!({"mimeType": "text/html+skybridge"}))] {
        let driver = shown_with_fields(path, fields);
        assert_eq!((driver.cause_of_failure(), driver.mounted()), (Some("dialect-refused"), vec![]));
        assert_fix_cures(driver, "dialect-refused", path);
    }
}

#[test]
fn chatgpts_spelling_of_the_policy_opens_nothing_under_claude() {
    let app = app_with("resources/0/_meta", json!({"openai/widgetCSP": {"connect_domains": ["https://a.example"]}}));
    let reach = |host| crate::tests::csp::policy_under(json!({"app": app, "host": host}))["connect-src"].clone();
    assert_eq!([reach("claude"), reach("chatgpt")], [vec!["'none'"], vec!["'self'", "https://a.example"]]);
}

#[test]
fn the_policy_to_paste_works_under_both() {
    let app = app_with_ui(json!({"csp": {"connectDomains": ["https://a.example"]}}));
    let app = app_with_fields(RESOURCE, shown(json!({"app": app, "host": "chatgpt"})).fix("csp-spelling-ignored"));
    shown(json!({"app": app, "compare": "claude chatgpt"})).assert_clean();
}

#[test]
fn a_rule_comes_and_goes_with_its_host_and_names_it() {
    let mut driver = shown(json!({"app": app_with("tools/0/tool/name", json!("shop.list"))}));
    driver.assert_clean();
    driver.change(json!({"compare": "spec claude"}));
    driver.assert_only("tool-name-refused", "such as shop_list");
    assert_eq!(driver.report()["findings"][0]["host"], "claude");
    driver.change(json!({"compare": null}));
    driver.assert_clean();
}

#[test]
fn a_tool_that_no_model_is_offered_may_have_any_name() {
    let app = app_with("tools/2/name", json!("app.only"));
    shown(json!({"app": app, "host": "claude", "tool": "app.only"})).assert_report("idle", &[]);
}

#[test]
fn a_local_address_is_a_note_under_check_and_nothing_while_a_person_works() {
    for origin in ["http://localhost:5173", "http://127.0.0.1:8000", "ws://192.168.1.4", "https://shop.local"] {
        let app = app_with_ui(json!({"csp": {"connectDomains": [origin]}}));
        shown(json!({"app": app})).assert_clean();
        shown(json!({"app": app, "unattended": "true"})).assert_only("address-local", origin);
    }
}

#[test]
fn every_rule_in_a_profile_is_a_code_with_a_severity_and_a_source() {
    for (code, rule) in Profile::built_in().iter().flat_map(|profile| profile.data().get("refuses").entries()) {
        assert!(FAMILY.kinds.iter().any(|kind| kind.code == code), "{code}");
        assert!(
            crate::findings::Severity::named(&rule.get("severity").string()).is_some() && rule.has("source"),
            "{code}"
        );
    }
}
