//! From a tool's link to a view that has its result, and each way of stopping short.

use crate::tests::driver::JobState;
use crate::tests::driver::prelude::*;
use crate::{Service, Source};

#[test]
fn a_simulation_goes_through_every_stage_without_calling_the_tool() {
    let mut driver = Driver::with(json!({"app": app()}));
    let view = driver.newest();
    assert_eq!((driver.status(), &driver.report()["stage"]), ("pending", &json!("sandbox")));
    driver.proxy_says(view, "proxy-ready", json!({}));
    assert_eq!(driver.report()["stage"], "script");
    assert_eq!(driver.frames[&view].resource["html"], "<p>Weather</p>");
    driver.proxy_says(view, "view-started", json!({"origin": "null"}));
    assert_eq!(driver.report()["stage"], "handshake");
    driver.ask(view, "ui/initialize", initialize_params(json!({})));
    assert!(driver.frames[&view].methods().is_empty());
    driver.notify(view, "ui/notifications/initialized", json!({}));
    assert_eq!((driver.status(), &driver.report()["stage"]), ("rendered", &json!("result")));
    driver.report_height(view, 100);
    assert_eq!(driver.report()["stage"], "size");
    assert_eq!(driver.frames[&view].methods(), ["tool-input", "tool-result"]);
    assert_eq!(driver.frames[&view].params("tool-result"), [weather()]);
    assert!(!driver.host.is_settled());
    driver.wait(500);
    assert!(driver.host.is_settled());
    assert_eq!(driver.report()["findings"], json!([]));
    assert!(driver.tools_called().is_empty());
}

#[test]
fn the_input_arrives_while_a_live_call_is_pending() {
    let mut driver = Driver::with(json!({"app": app_without_simulation()}));
    assert_eq!((driver.status(), driver.frames.len()), ("idle", 0));
    driver.run(json!({}));
    assert_eq!(driver.started(Service::CallTool(Source::User)), [json!({"name": "show", "arguments": {}})]);
    let view = driver.newest();
    driver.connect(view);
    assert_eq!(driver.frames[&view].params("tool-input"), [json!({"arguments": {}})]);
    driver.wait(70_000);
    assert_eq!((driver.status(), driver.host.is_settled()), ("pending", false));
    driver.assert_finding("callback-slow", "show");
    driver.resolve(weather());
    assert_eq!(driver.frames[&view].methods(), ["tool-input", "tool-result"]);
    assert!(driver.findings("callback-slow").is_empty());
}

#[test]
fn a_result_that_beats_the_handshake_waits_for_it() {
    let mut driver = Driver::with(json!({"app": app_without_simulation()}));
    driver.run(json!({"arguments": {"city": "Lima"}}));
    driver.resolve(weather());
    let view = driver.newest();
    driver.connect(view);
    assert_eq!(driver.frames[&view].methods(), ["tool-input", "tool-result"]);
}

#[test]
fn cancelling_aborts_the_callback_and_a_late_result_is_ignored() {
    let mut driver = Driver::with(json!({"app": app_without_simulation()}));
    driver.run(json!({}));
    let (view, job) = (driver.newest(), driver.open_job().id);
    driver.connect(view);
    driver.act(Intent::Cancel(driver.current_call()));
    assert_eq!(driver.state_of(job), JobState::Aborted);
    driver.finish(job, Ok(weather()));
    assert_eq!(driver.frames[&view].methods(), ["tool-input", "tool-cancelled"]);
}

#[test]
fn a_callback_that_throws_or_returns_nonsense_ends_in_tool_cancelled() {
    let throws = (Err(Failure::new(-32603, "socket closed")), "callback-failed");
    let nonsense = [json!(null), json!("ok"), json!([]), json!({"rows": []})];
    for (outcome, code) in nonsense.map(|value| (Ok(value), "callback-result-invalid")).into_iter().chain([throws]) {
        let mut driver = Driver::with(json!({"app": app_without_simulation()}));
        driver.run(json!({}));
        let view = driver.newest();
        driver.connect(view);
        driver.finish(driver.open_job().id, outcome);
        assert_eq!(driver.frames[&view].methods(), ["tool-input", "tool-cancelled"]);
        assert_eq!(driver.status(), "failed");
        driver.assert_finding(code, "show");
    }
}

#[test]
fn a_probe_goes_as_far_as_the_input_and_settles() {
    let mut driver = Driver::with(json!({"app": app_without_simulation()}));
    driver.act(Intent::Probe(json!({"tool": "show"}).into()));
    let view = driver.newest();
    driver.connect(view);
    driver.wait(1_000);
    assert_eq!(driver.frames[&view].methods(), ["tool-input"]);
    assert_eq!((driver.status(), driver.host.is_settled()), ("pending", true));
    assert!(driver.tools_called().is_empty());
}

#[test]
fn silence_at_any_stage_fails_after_five_seconds_and_progress_takes_that_back() {
    let steps: [fn(&mut Driver, u32); 4] = [
        |driver, view| driver.proxy_says(view, "proxy-ready", json!({})),
        |driver, view| driver.proxy_says(view, "view-started", json!({"origin": "null"})),
        |driver, view| drop(driver.ask(view, "ui/initialize", initialize_params(json!({})))),
        |driver, view| driver.notify(view, "ui/notifications/initialized", json!({})),
    ];
    let codes = ["sandbox-unreachable", "view-not-started", "handshake-missing", "initialized-missing"];
    let mut driver = Driver::with(json!({"app": app()}));
    let view = driver.newest();
    for (step, code) in steps.into_iter().zip(codes) {
        driver.wait(4_999);
        assert_eq!((driver.status(), driver.host.is_settled()), ("pending", false), "{code}");
        driver.wait(1);
        assert_eq!((driver.status(), driver.host.is_settled()), ("failed", true), "{code}");
        assert_eq!(column(&driver.report()["findings"], "code"), json!([code]));
        step(&mut driver, view);
    }
    assert_eq!((driver.status(), &driver.report()["findings"]), ("rendered", &json!([])));
}

#[test]
fn an_initialize_that_the_sdk_would_refuse_is_refused_and_can_be_mended() {
    let info = json!({"name": "a", "version": "1"});
    for (params, cause) in [
        (json!({"clientInfo": info, "appCapabilities": {}, "protocolVersion": "1"}), "rename clientInfo"),
        (json!({"appInfo": {"name": "a"}, "appCapabilities": {}, "protocolVersion": "1"}), "version"),
        (json!({"appInfo": info, "capabilities": {}, "protocolVersion": "1"}), "rename capabilities"),
        (json!({"appInfo": info, "appCapabilities": {}}), "protocolVersion"),
    ] {
        let mut driver = Driver::with(json!({"app": app()}));
        let view = driver.newest();
        driver.start(view);
        assert_eq!(driver.ask(view, "ui/initialize", params)["error"]["code"], -32602);
        driver.notify(view, "ui/notifications/initialized", json!({}));
        driver.assert_finding("handshake-invalid", cause);
        assert_eq!(driver.status(), "failed");
        driver.ask(view, "ui/initialize", initialize_params(json!({})));
        driver.notify(view, "ui/notifications/initialized", json!({}));
        assert_eq!(driver.status(), "rendered");
    }
}

#[test]
fn an_unknown_protocol_version_is_answered_with_ours() {
    let mut driver = Driver::with(json!({"app": app()}));
    let (view, mut params) = (driver.newest(), initialize_params(json!({})));
    params["protocolVersion"] = "2099-01-01".into();
    driver.start(view);
    assert_eq!(driver.ask(view, "ui/initialize", params)["result"]["protocolVersion"], "2026-01-26");
}

#[test]
fn a_second_handshake_gets_the_data_again_and_a_second_initialized_does_not() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.notify(view, "ui/notifications/initialized", json!({}));
    assert_eq!(driver.frames[&view].methods().len(), 2);
    driver.ask(view, "ui/initialize", initialize_params(json!({})));
    driver.notify(view, "ui/notifications/initialized", json!({}));
    assert_eq!(driver.frames[&view].methods(), ["tool-input", "tool-result", "tool-input", "tool-result"]);
    driver.assert_finding("handshake-repeated", "twice");
}

#[test]
fn a_second_handshake_that_is_never_finished_still_settles() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.wait(10_000);
    driver.ask(view, "ui/initialize", initialize_params(json!({})));
    driver.wait(5_000);
    assert!(driver.host.is_settled());
    driver.notify(view, "ui/notifications/initialized", json!({}));
    assert_eq!(driver.status(), "rendered");
}

#[test]
fn a_view_that_polls_without_rest_still_settles() {
    let schema = json!({"type": "object", "properties": {"city": {"type": "string"}}});
    let (mut driver, view) = Driver::connected(json!({"app": app_with("tools/0/tool/inputSchema", schema)}));
    let has_settled = (0..60).any(|_| {
        driver.request(view, "tools/call", json!({"name": "show", "arguments": {"city": "Oslo"}}));
        driver.resolve(weather());
        driver.wait(100);
        driver.host.is_settled()
    });
    assert!(has_settled);
}

#[test]
fn a_view_in_a_busy_loop_is_reported() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.frame_mut(view).is_frozen = true;
    driver.wait(6_000);
    assert_eq!((driver.status(), driver.host.is_settled()), ("failed", true));
    driver.assert_finding("view-unresponsive", "5 s");
}

#[test]
fn a_view_that_navigates_loses_its_frame_and_is_heard_no_more() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.proxy_says(view, "failed", json!({"reason": "navigated"}));
    driver.request(view, "tools/call", json!({"name": "shared"}));
    assert_eq!((driver.status(), driver.mounted().len(), driver.tools_called().len()), ("failed", 0, 0));
}

#[test]
fn moving_the_element_gives_a_new_frame_the_same_data() {
    let (mut driver, old) = Driver::connected(json!({"app": app()}));
    driver.feed([Input::FramesLost, Input::Frame(old, FrameEvent::Loaded)]);
    let new = driver.newest();
    assert_eq!(driver.mounted(), [new]);
    driver.connect(new);
    assert_eq!(driver.frames[&new].params("tool-result"), [weather()]);
}

#[test]
fn streamed_input_grows_to_the_whole_and_stops_there() {
    let input = json!({"title": "Größe 😀 of the chart", "rows": [[1, 2], [3, 4]], "done": true});
    let app = app_with("tools/0/simulations/0/toolInput", input.clone());
    let (mut driver, view) = Driver::connected(json!({"app": app, "switches": "stream-input"}));
    driver.wait(5_000);
    let frame = &driver.frames[&view];
    let mut methods = frame.methods();
    methods.dedup();
    assert_eq!(methods, ["tool-input-partial", "tool-input", "tool-result"]);
    assert_eq!(frame.params("tool-input"), [json!({"arguments": input})]);
    let partials: Vec<_> = frame.params("partial").iter().map(|params| params["arguments"].clone()).collect();
    let unfinished = |value: &Value| value.to_string().trim_end_matches(['}', ']', '"']).to_owned();
    assert!(partials.iter().all(|partial| input.to_string().starts_with(&unfinished(partial))), "{partials:?}");
    assert!(partials.is_sorted_by_key(|partial| unfinished(partial).len()));
    assert_ne!(partials.first(), partials.last());
}

#[test]
fn the_timing_switches_hold_back_their_message_and_settling_waits_for_it() {
    for (switch, held, wait) in [("late-input", 0, 1_000), ("delay", 1, 3_000)] {
        let (mut driver, view) = Driver::connected(json!({"app": app(), "switches": switch}));
        driver.wait(wait - 1);
        assert_eq!((driver.frames[&view].methods().len(), driver.host.is_settled()), (held, false), "{switch}");
        driver.wait(1);
        assert_eq!(driver.frames[&view].methods(), ["tool-input", "tool-result"], "{switch}");
    }
}

#[test]
fn an_app_on_window_openai_alone_renders_with_no_handshake() {
    let mut driver = Driver::with(json!({"app": app(), "host": "chatgpt"}));
    let view = driver.newest();
    driver.start(view);
    assert_eq!(driver.frames[&view].globals.get("toolOutput").value(), &json!({"degrees": 7}));
    driver.port(view, [json!({"report": "used", "feature": "openai"})]);
    driver.wait(6_000);
    assert_eq!((driver.status(), driver.host.is_settled()), ("rendered", true));
    assert!(driver.frames[&view].received.is_empty());
}
