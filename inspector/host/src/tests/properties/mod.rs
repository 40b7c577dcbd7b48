//! What holds whatever happens, in whatever order. The seed is fixed; `PROPTEST_CASES` asks for a longer run.
//!
//! A panic fails any of these, and the driver itself checks that only replies are sent before `initialized`.

mod session;
mod steps;

use crate::tests::csp::{directives, policy_under};
use crate::tests::fixtures::*;
use crate::{Intent, Service, Source};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};
use session::Session;
use steps::{DECLARED, Step, step};

pub fn check<S: Strategy>(strategy: S, property: impl Fn(S::Value)) {
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { 100 };
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&strategy, |value| {
        property(value);
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
}

fn for_any_steps(property: impl Fn(Session, Vec<Step>)) {
    let hosts = select(vec!["spec", "spec", "chatgpt", "claude"]);
    check((hosts, vec(step(), 0..80)), |(host, steps)| property(Session::new(host), steps));
}

fn after_any_steps(property: impl Fn(Session)) {
    for_any_steps(|mut session, steps| {
        steps.iter().for_each(|step| drop(session.play(step)));
        property(session);
    });
}

fn definition<'a>(app: &'a Value, name: &Value) -> Option<&'a Value> {
    app["tools"].as_array()?.iter().map(|entry| entry.get("tool").unwrap_or(entry)).find(|tool| tool["name"] == *name)
}

#[test]
fn no_hidden_tool_is_called() {
    for_any_steps(|mut session, steps| {
        for step in steps {
            for job in session.play(&step) {
                let Service::CallTool(source @ (Source::App | Source::Model)) = job.service else { continue };
                let Some(tool) = definition(&session.app, &job.params["name"]) else {
                    assert_eq!(source, Source::App, "the model called an unlisted tool");
                    continue;
                };
                let audiences = tool["_meta"]["ui"]["visibility"].as_array();
                assert!(audiences.is_none_or(|all| all.contains(&source.name().into())), "{source:?} called {tool}");
            }
        }
    });
}

#[test]
fn nothing_is_called_opened_or_saved_unasked() {
    for_any_steps(|mut session, steps| {
        let mut has_allowed = false;
        for step in steps {
            let is_allowing = matches!(step, Step::Decide(_, true));
            has_allowed |= is_allowing;
            for job in session.play(&step) {
                let tool = definition(&session.app, &job.params["name"]);
                let was_asked = match (job.service, &step) {
                    (Service::CallTool(Source::User), _) => matches!(step, Step::Run(_)),
                    (
                        Service::CallTool(Source::App),
                        Step::Request(_, _, params) | Step::OpenAiRequest(_, _, params),
                    ) => params["name"] == job.params["name"] && (tool.is_some() || has_allowed),
                    (Service::CallTool(Source::Model), Step::Finish(..) | Step::FinishInParts(..)) => {
                        tool.is_some_and(|tool| tool["annotations"]["readOnlyHint"] == true)
                    }
                    (Service::CallTool(_) | Service::OpenLink, _) => is_allowing,
                    (Service::SaveFile, _) => has_allowed || matches!(step, Step::Control(..)),
                    (Service::Request, _) => is_allowing || job.params["method"] != "sampling/createMessage",
                    _ => true,
                };
                assert!(was_asked, "{job:?} followed {step:?}");
            }
        }
    });
}

#[test]
fn every_request_gets_exactly_one_answer() {
    after_any_steps(|mut session| {
        session.wind_down();
        for (view, id) in &session.owed {
            assert_eq!(session.driver.frames[view].replies(id).len(), 1, "request {id} of view {view}");
        }
    });
}

#[test]
fn each_handshake_gets_its_partials_one_input_and_one_ending_in_that_order() {
    after_any_steps(|session| {
        for frame in session.driver.frames.values() {
            for connection in frame.received.split(|message| message["result"]["hostContext"].is_object()) {
                let letters = connection.iter().filter_map(|message| match message["method"].as_str()? {
                    "ui/notifications/tool-input-partial" => Some('p'),
                    "ui/notifications/tool-input" => Some('i'),
                    "ui/notifications/tool-result" | "ui/notifications/tool-cancelled" => Some('e'),
                    _ => None,
                });
                let order = String::from_iter(letters);
                assert!(["", "i", "ie"].contains(&order.trim_start_matches('p')), "{order}");
            }
        }
    });
}

#[test]
fn once_nothing_is_owed_to_it_the_host_settles() {
    after_any_steps(|mut session| {
        session.wind_down();
        let host = &session.driver.host;
        assert!(host.is_settled() && host.is_torn_down(), "{}", session.driver.report());
        assert_eq!(host.next_wake(), None);
        assert!(session.driver.mounted().into_iter().all(|view| session.driver.is_heard(view)));
    });
}

#[test]
fn nothing_is_left_after_teardown() {
    after_any_steps(|Session { mut driver, .. }| {
        driver.act(Intent::Teardown);
        driver.wait(3_000);
        assert!(driver.host.is_torn_down() && driver.mounted().is_empty());
        driver.wait(31_000);
        assert_eq!([driver.view_count(), driver.calls().len(), driver.turn_count(), driver.prompts().len()], [0; 4]);
        assert_eq!(driver.host.next_wake(), None);
        assert_eq!(driver.finding_count(), driver.report()["findings"].as_array().unwrap().len());
        assert!(driver.open_jobs().is_empty(), "{:?}", driver.open_jobs());
    });
}

#[test]
fn no_step_widens_a_policy() {
    after_any_steps(|session| {
        for frame in session.driver.frames.values().filter(|frame| !frame.resource.is_null()) {
            for (directive, sources) in directives(&frame.resource["policy"]) {
                let is_declared = |source: &str| directive == "connect-src" && source == DECLARED;
                let is_local = |source: &str| source.starts_with('\'') || ["data:", "blob:"].contains(&source);
                assert!(sources.iter().all(|source| is_local(source) || is_declared(source)), "{sources:?}");
            }
            assert_eq!(frame.allow, "");
        }
    });
}

#[test]
fn no_declared_text_adds_anything_to_a_policy_but_itself_as_one_origin() {
    let pieces =
        "https:// http: wss:// *. * a example.org . : 443 / ; , ' \" @ # ? \\ % é data: 'unsafe-eval' script-src";
    let pieces: Vec<_> = pieces.split(' ').chain([" ", "\n", "\t", "\u{c}", "\0"]).collect();
    let start = select(vec!["", "https://", "https://a.example", "https://a.example/"]);
    let entry = (start, vec(select(pieces), 0..4)).prop_map(|(start, rest)| start.to_owned() + &rest.concat());
    let field = select(vec!["connectDomains", "resourceDomains", "frameDomains", "baseUriDomains"]);
    let bare = policy_under(json!({"app": app(), "sandbox-url": null}));
    check((field, vec(entry, 0..30)), |(field, entries)| {
        let policy = policy_under(json!({"app": app_with_ui(json!({"csp": {field: entries}})), "sandbox-url": null}));
        assert!(policy.keys().eq(bare.keys()));
        for (directive, sources) in policy {
            for added in sources.iter().filter(|source| !bare[&directive].contains(source)) {
                let host = added.split_once("://").map(|(_, rest)| rest.trim_start_matches("*."));
                let has_host = host.is_some_and(|host| host.starts_with(char::is_alphanumeric) && !host.contains('*'));
                assert!(entries.contains(added) && has_host && !added.contains(['\'', '"', '\0']), "{added:?}");
            }
        }
    });
}
