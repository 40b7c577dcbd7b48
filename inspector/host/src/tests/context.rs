//! The host context: where each key comes from, how changes travel, and the embedder's own profiles.

use crate::tests::driver::prelude::*;

#[test]
fn only_the_keys_that_changed_are_sent_and_each_is_whole() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.configure(json!({"locale": "ja"}));
    driver.configure(json!({"locale": "ja", "theme": "light"}));
    driver.configure(json!({"theme": "dark"}));
    let changes = driver.frames[&view].params("host-context-changed");
    assert_eq!((changes.len(), &changes[0]), (2, &json!({"locale": "ja"})));
    assert_eq!(changes[1].as_object().unwrap().len(), 2);
    assert_eq!(changes[1]["styles"]["variables"].as_object().unwrap().len(), 76);
    assert_eq!(driver.frames.len(), 1);
}

#[test]
fn a_change_during_the_handshake_follows_it() {
    let mut driver = Driver::with(json!({"app": app()}));
    let view = driver.newest();
    driver.start(view);
    driver.ask(view, "ui/initialize", initialize_params(json!({})));
    driver.feed([Input::PrefersDark(true)]);
    driver.notify(view, "ui/notifications/initialized", json!({}));
    assert_eq!(driver.frames[&view].context()["theme"], "dark");
}

#[test]
fn the_embedder_outranks_the_controls_which_outrank_the_simulation() {
    let simulated = json!({"locale": "de", "timeZone": "Asia/Tokyo", "platform": "mobile", "theme": "dark"});
    let (driver, view) = Driver::connected(json!({
        "app": app_with("tools/0/simulations/0/hostContext", simulated),
        "locale": "fr",
        "time-zone": "Europe/Paris",
        "hostContext": {"locale": "ja", "acme/tenant": 7},
    }));
    let context = driver.frames[&view].context();
    let values = ["locale", "timeZone", "platform", "theme", "acme/tenant"].map(|key| context[key].clone());
    assert_eq!(json!(values), json!(["ja", "Europe/Paris", "mobile", "dark", 7]));
}

#[test]
fn an_override_that_would_break_connect_is_left_out_and_named() {
    for (key, value) in [
        ("theme", json!("auto")),
        ("platform", json!("tv")),
        ("availableDisplayModes", json!(["inline", "split"])),
        ("safeAreaInsets", json!({"top": 1})),
        ("containerDimensions", json!({"width": "100%"})),
        ("styles", json!({"variables": {"--brand": "red"}})),
        ("toolInfo", json!({"tool": {"name": "x"}})),
        ("viewState", json!({"a": 1})),
    ] {
        let simulated = app_with("tools/0/simulations/0/hostContext", json!({key: value}));
        for settings in [json!({"app": app(), "hostContext": {key: value}}), json!({"app": simulated})] {
            let (driver, view) = Driver::connected(settings);
            assert_ne!(driver.frames[&view].context()[key], value);
            driver.assert_finding("host-context-invalid", key);
        }
    }
}

#[test]
fn overridden_dimensions_are_the_frames_too() {
    for (dimensions, heights) in [(json!({"maxHeight": 300}), [100, 300]), (json!({"height": 300}), [300, 300])] {
        let (mut driver, view) =
            Driver::connected(json!({"app": app(), "hostContext": {"containerDimensions": dimensions}}));
        let followed = [100, 900].map(|height| {
            driver.report_height(view, height);
            driver.height(view)
        });
        assert_eq!(followed, heights, "{dimensions}");
    }
}

#[test]
fn a_device_leaves_nothing_behind_in_the_view() {
    for host in ["spec", "cursor", "vscode"] {
        let (mut driver, view) = Driver::connected(json!({"app": app(), "host": host}));
        driver.configure(json!({"device": "iphone-15"}));
        let context = driver.frames[&view].context();
        assert_eq!((&context["platform"], &context["deviceCapabilities"]["touch"]), (&json!("mobile"), &json!(true)));
        driver.configure(json!({"device": null}));
        let context = driver.frames[&view].context();
        assert_ne!(context["deviceCapabilities"]["touch"], true, "{host}");
        assert_eq!(context["safeAreaInsets"]["top"].as_u64().unwrap_or(0), 0, "{host}");
    }
}

#[test]
fn a_custom_profile_inherits_what_it_leaves_out() {
    let acme = json!({"id": "acme", "extends": "claude", "hostInfo": {"name": "Acme", "version": "2"}});
    let mut driver = Driver::with(json!({"app": app(), "host": "acme"}));
    driver.assert_finding("setting-invalid", "acme");
    driver.configure(json!({"hosts": [acme]}));
    assert!(driver.findings("setting-invalid").is_empty());
    let view = driver.newest();
    let result = driver.connect(view);
    assert_eq!(result["hostInfo"]["name"], "Acme");
    assert_eq!(result["hostContext"]["availableDisplayModes"], json!(["inline", "fullscreen"]));
    driver.configure(json!({"hosts": [acme, {"id": "other"}]}));
    assert_eq!(driver.mounted(), [view]);
}

#[test]
fn a_custom_profile_that_would_break_connect_is_refused() {
    for profile in [
        json!({"label": "No id"}),
        json!({"id": "acme", "extends": "bing"}),
        json!({"id": "acme", "capabilites": {}}),
        json!({"id": "acme", "displayModes": "inline"}),
        json!({"id": "acme", "styleVariables": {"--brand": "red"}}),
        json!({"id": "acme", "capabilities": {"openLinks": true}}),
        json!({"id": "acme", "capabilities": {"message": {"text": true}}}),
        json!({"id": "acme", "capabilities": {"viewState": {}}}),
        json!({"id": "acme", "hostInfo": {"name": "Acme"}}),
        json!({"id": "acme", "context": {"platform": "tv"}}),
    ] {
        let driver = Driver::with(json!({"hosts": [profile]}));
        assert_eq!((driver.findings("profile-invalid").len(), driver.profile_count()), (1, 7), "{profile}");
    }
}
