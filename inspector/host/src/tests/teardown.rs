//! Closing views: the request, the wait, what may finish meanwhile, and what is left afterwards.

use crate::Service;
use crate::tests::driver::JobState;
use crate::tests::driver::prelude::*;

fn close_request() -> Value {
    json!({"jsonrpc": "2.0", "method": "ui/notifications/request-teardown", "params": {}})
}

#[test]
fn removal_waits_for_the_reply_and_an_error_counts_as_one() {
    for (key, value) in [("result", json!({})), ("error", json!({"code": -32601, "message": "Method not found"}))] {
        let (mut driver, view) = Driver::connected(json!({"app": app()}));
        driver.act(Intent::Teardown);
        driver.wait(2_000);
        assert_eq!((driver.mounted(), driver.host.is_torn_down()), (vec![view], false));
        let request = driver.frames[&view].messages("ui/resource-teardown")[0].clone();
        assert!(request["params"].is_object(), "SDK 1.x needs params");
        driver.post(view, &[json!({"jsonrpc": "2.0", "id": request["id"], key: value})]);
        assert_eq!((driver.mounted(), driver.host.is_torn_down(), driver.status()), (vec![], true, "idle"));
    }
}

#[test]
fn a_replaced_view_is_deaf_at_once_and_its_frame_goes_once_the_next_has_had_time_to_start() {
    let (mut driver, old) = Driver::connected(json!({"app": app()}));
    driver.act(Intent::Reload);
    driver.answer(old, "ui/resource-teardown", json!({}));
    driver.request(old, "tools/call", json!({"name": "shared"}));
    assert_eq!((driver.mounted(), driver.tools_called()), (vec![old, driver.newest()], vec![]));
    driver.wait(100);
    assert_eq!(driver.mounted(), [driver.newest()]);
}

#[test]
fn a_view_that_never_replies_goes_after_three_seconds() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.act(Intent::Teardown);
    driver.wait(2_999);
    assert_eq!(driver.mounted(), [view]);
    driver.wait(1);
    assert!(driver.mounted().is_empty());
    assert!(driver.events.iter().any(|(_, detail)| detail["code"] == "teardown-unanswered"));
}

#[test]
fn a_view_that_has_not_initialized_goes_at_once() {
    let mut driver = Driver::with(json!({"app": app()}));
    driver.start(driver.newest());
    driver.act(Intent::Teardown);
    assert!(driver.mounted().is_empty() && driver.host.is_torn_down());
}

#[test]
fn one_view_cannot_answer_for_another() {
    let mut driver = Driver::with(json!({"app": app(), "compare": "spec claude"}));
    let [first, second] = driver.mounted()[..] else { panic!("there should be two views") };
    driver.connect(first);
    driver.connect(second);
    driver.act(Intent::Teardown);
    let id = driver.frames[&first].messages("ui/resource-teardown")[0]["id"].clone();
    driver.post(second, &[json!({"jsonrpc": "2.0", "id": id, "result": {}})]);
    assert_eq!(driver.mounted(), [first, second]);
}

#[test]
fn a_pending_call_is_cancelled_before_its_view_is_torn_down() {
    let mut driver = Driver::with(json!({"app": app_without_simulation()}));
    driver.run(json!({}));
    let (view, job) = (driver.newest(), driver.open_job().id);
    driver.connect(view);
    driver.act(Intent::Teardown);
    assert_eq!(driver.frames[&view].methods(), ["tool-input", "tool-cancelled", "ui/resource-teardown"]);
    assert_eq!(driver.state_of(job), JobState::Aborted);
}

#[test]
fn a_save_made_during_teardown_is_routed() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.act(Intent::Teardown);
    let save = driver.request(view, "tools/call", json!({"name": "app_only"}));
    driver.resolve(result("Saved"));
    assert_eq!(driver.reply(view, &save)["result"], result("Saved"));
}

#[test]
fn a_save_made_just_before_asking_to_close_is_not_aborted() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let save = driver.draft(view, "tools/call", json!({"name": "app_only"}));
    let state = driver.draft(view, "ui/set-view-state", json!({"state": {"step": 2}}));
    driver.post(view, &[save.clone(), state.clone(), close_request()]);
    driver.resolve(result("Saved"));
    assert_eq!(driver.reply(view, &save["id"])["result"], result("Saved"));
    assert_eq!(driver.reply(view, &state["id"])["result"], json!({}));
}

#[test]
fn a_save_that_the_view_does_not_wait_for_has_a_moment_and_is_then_aborted() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.act(Intent::Teardown);
    driver.request(view, "tools/call", json!({"name": "app_only"}));
    let job = driver.open_job().id;
    driver.answer(view, "ui/resource-teardown", json!({}));
    driver.wait(1_000);
    assert_eq!(driver.state_of(job), JobState::Open);
    driver.wait(60_000);
    assert_eq!(driver.state_of(job), JobState::Aborted);
    assert_eq!((driver.finding_count(), driver.host.next_wake()), (0, None));
}

#[test]
fn a_closing_view_leaves_no_question_for_the_person() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let link = json!({"url": "https://example.org/"});
    let before = driver.request(view, "ui/open-link", link.clone());
    driver.act(Intent::Teardown);
    assert!(driver.prompts().is_empty());
    assert!(driver.reply(view, &before).is_object());
    let id = driver.frames[&view].messages("ui/resource-teardown")[0]["id"].clone();
    let last = driver.draft(view, "ui/open-link", link);
    driver.post(view, &[last, json!({"jsonrpc": "2.0", "id": id, "result": {}})]);
    assert!(driver.prompts().is_empty() && driver.started(Service::OpenLink).is_empty());
}

#[test]
fn a_request_to_close_is_followed_only_by_hosts_that_do_so() {
    for (host, teardowns) in [("spec", 1), ("claude", 0)] {
        let (mut driver, view) = Driver::connected(json!({"app": app(), "host": host}));
        driver.post(view, &[close_request(), close_request()]);
        assert_eq!(driver.frames[&view].messages("ui/resource-teardown").len(), teardowns, "{host}");
    }
}

#[test]
fn an_old_servers_view_cannot_reach_the_new_server_as_it_closes() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.configure(json!({"app": {"name": "Bank", "tools": [tool("transfer", json!({"visibility": ["app"]}))]}}));
    assert_eq!(driver.frames[&view].messages("ui/resource-teardown").len(), 1);
    assert!(driver.ask(view, "tools/call", json!({"name": "transfer"}))["error"].is_object());
    assert!(driver.tools_called().is_empty());
}

#[test]
fn a_hundred_reloads_leave_one_view_and_no_timers() {
    let (mut driver, mut view) = Driver::connected(json!({"app": app()}));
    for _ in 0..100 {
        driver.act(Intent::Reload);
        driver.answer(view, "ui/resource-teardown", json!({}));
        view = driver.newest();
        driver.connect(view);
    }
    driver.wait(10_000);
    assert_eq!((driver.view_count(), driver.calls().len(), driver.turn_count()), (1, 1, 1));
    assert_eq!((driver.mounted(), driver.host.next_wake()), (vec![view], None));
}

#[test]
fn closing_a_view_that_failed_but_is_alive_disturbs_no_other() {
    let mut driver = Driver::with(json!({"app": app(), "compare": "spec claude"}));
    let [silent, healthy] = driver.mounted()[..] else { panic!("there should be two views") };
    driver.start(silent);
    driver.connect(healthy);
    driver.wait(6_000);
    driver.act(Intent::CloseView(silent));
    assert_eq!((driver.mounted(), driver.frames.len()), (vec![healthy], 2));
}

#[test]
fn after_a_view_in_a_busy_loop_the_next_one_renders() {
    let (mut driver, frozen) = Driver::connected(json!({"app": app()}));
    driver.frame_mut(frozen).is_frozen = true;
    driver.wait(6_000);
    driver.act(Intent::Reload);
    driver.wait(2_000);
    let next = driver.newest();
    driver.connect(next);
    assert_eq!((driver.mounted(), driver.status()), (vec![next], "rendered"));
}

#[test]
fn teardown_comes_before_every_kind_of_removal_and_a_save_in_it_goes_through() {
    let configure = |changes: Value| Input::Configure(changes.into());
    let removals = [
        Input::Intent(Intent::Reload),
        Input::Intent(Intent::Reset),
        configure(json!({"host": "claude"})),
        configure(json!({"switches": "strip-meta"})),
        configure(json!({"sandbox-url": ""})),
        configure(json!({"app": app_with("resources/0/text", json!("<p>Edited</p>"))})),
        configure(json!({"app": app_with("tools/0/simulations/0/name", json!("other"))})),
        Input::Intent(Intent::Teardown),
    ];
    for (index, removal) in removals.into_iter().enumerate() {
        let (mut driver, view) = Driver::connected(json!({"app": app()}));
        driver.feed([removal]);
        assert_eq!(driver.frames[&view].methods().last(), Some(&"ui/resource-teardown"), "removal {index}");
        driver.request(view, "tools/call", json!({"name": "show"}));
        driver.resolve(result("Saved"));
        driver.answer(view, "ui/resource-teardown", json!({}));
        driver.settle();
        assert_eq!((driver.tools_called(), driver.frames[&view].is_mounted), (vec!["show"], false), "removal {index}");
        assert!(driver.details("finding").iter().all(|finding| finding["code"] != "teardown-unanswered"));
    }
}
