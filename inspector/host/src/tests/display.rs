//! Display modes: the first one, requests for another, and the attribute that follows.

use crate::DisplayMode;
use crate::tests::driver::prelude::*;

fn request(driver: &mut Driver, view: Id, mode: &str) -> Value {
    driver.ask(view, "ui/request-display-mode", json!({"mode": mode}))["result"]["mode"].clone()
}

fn setting(driver: &Driver) -> String {
    driver.setting("display-mode")
}

#[test]
fn a_granted_mode_is_returned_sent_as_context_and_reflected_with_no_reload() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    for mode in ["fullscreen", "pip", "inline"] {
        assert_eq!(request(&mut driver, view, mode), mode);
        assert_eq!(driver.frames[&view].context()["displayMode"], mode);
        assert_eq!(setting(&driver), mode);
    }
    assert_eq!(driver.frames.len(), 1);
}

#[test]
fn a_mode_needs_the_host_and_the_winning_declaration() {
    for (resource, of_app, granted) in [
        (json!(null), json!(null), ["fullscreen", "pip"]),
        (json!(null), json!(["inline", "pip"]), ["inline", "pip"]),
        (json!(["inline", "fullscreen"]), json!(["inline", "pip"]), ["fullscreen", "fullscreen"]),
        (json!(["split", 4, "inline", "pip"]), json!(["inline"]), ["inline", "pip"]),
        (json!(["split"]), json!(["inline", "fullscreen"]), ["inline", "inline"]),
    ] {
        let mut driver = Driver::with(json!({"app": app_with_ui(json!({"availableDisplayModes": resource}))}));
        let view = driver.newest();
        driver.connect_as(view, if of_app.is_null() { json!({}) } else { json!({"availableDisplayModes": of_app}) });
        assert_eq!(["fullscreen", "pip"].map(|mode| request(&mut driver, view, mode)), granted, "{resource} {of_app}");
    }
}

#[test]
fn neither_the_attribute_nor_the_person_can_force_an_undeclared_mode() {
    let mut driver = Driver::with(json!({"app": app(), "display-mode": "pip"}));
    let view = driver.newest();
    driver.connect_as(view, json!({"availableDisplayModes": ["inline"]}));
    driver.configure(json!({"display-mode": "fullscreen"}));
    driver.act(Intent::SetMode(view, DisplayMode::Pip));
    assert_eq!(driver.mode(view), "inline");
    assert_eq!(driver.frames[&view].context()["displayMode"], "inline");
    driver.assert_finding("display-mode-unavailable", "does not declare");
}

#[test]
fn the_modes_that_the_embedder_advertises_are_the_ones_granted() {
    let (mut driver, view) =
        Driver::connected(json!({"app": app(), "hostContext": {"availableDisplayModes": ["inline", "pip"]}}));
    assert_eq!(request(&mut driver, view, "fullscreen"), "inline");
    driver.configure(json!({"hostContext": {"displayMode": "pip"}}));
    assert_eq!(driver.mode(view), "pip");
}

#[test]
fn the_preferred_mode_is_only_a_first_hint() {
    let prefers =
        |mode: &str, modes| app_with_ui(json!({"preferredDisplayMode": mode, "availableDisplayModes": modes}));
    for (settings, first) in [
        (json!({"app": prefers("pip", json!(null))}), "pip"),
        (json!({"app": prefers("pip", json!(null)), "host": "claude"}), "inline"),
        (json!({"app": prefers("pip", json!(["inline", "fullscreen"]))}), "inline"),
        (json!({"app": prefers("split", json!(null))}), "inline"),
        (json!({"app": prefers("pip", json!(null)), "display-mode": "inline"}), "inline"),
    ] {
        let (mut driver, view) = Driver::connected(settings.clone());
        assert_eq!((driver.mode(view), setting(&driver).as_str()), (first, first), "{settings}");
        assert_eq!(request(&mut driver, view, "inline"), "inline");
        driver.configure(json!({"theme": "dark"}));
        assert_eq!(driver.mode(view), "inline");
    }
}

#[test]
fn a_preferred_mode_that_cannot_be_kept_leaves_the_attribute_too() {
    let app = app_with_ui(json!({"preferredDisplayMode": "pip"}));
    let mut driver = Driver::with(json!({"app": app}));
    driver.connect_as(driver.newest(), json!({"availableDisplayModes": ["inline"]}));
    assert_eq!(setting(&driver), "inline");

    let (mut driver, _) = Driver::connected(json!({"app": app}));
    driver.configure(json!({"host": "claude"}));
    assert_eq!((driver.mode(driver.newest()), setting(&driver).as_str()), ("inline", "inline"));
    assert!(driver.findings("display-mode-unavailable").is_empty());
}

#[test]
fn one_view_at_a_time_is_out_of_line() {
    let mut driver = Driver::with(json!({"app": app_without_simulation()}));
    let [first, second] = [(); 2].map(|()| {
        driver.run(json!({}));
        let view = driver.newest();
        driver.connect(view);
        request(&mut driver, view, "fullscreen");
        view
    });
    assert_eq!([first, second].map(|view| driver.mode(view)), ["inline", "fullscreen"]);
    request(&mut driver, first, "pip");
    assert_eq!([first, second].map(|view| driver.mode(view)), ["pip", "inline"]);
    assert_eq!(driver.frames[&second].context()["displayMode"], "inline");
    assert_ne!(setting(&driver), "fullscreen");
}

#[test]
fn a_view_that_declares_only_fullscreen_starts_there() {
    let mut driver = Driver::with(json!({"app": app()}));
    let result = driver.connect_as(driver.newest(), json!({"availableDisplayModes": ["fullscreen"]}));
    assert_eq!((&result["hostContext"]["displayMode"], setting(&driver)), (&json!("fullscreen"), "fullscreen".into()));
}

#[test]
fn a_height_reported_in_fullscreen_does_not_outlast_it() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.report_height(view, 240);
    request(&mut driver, view, "fullscreen");
    driver.report_height(view, 900);
    request(&mut driver, view, "inline");
    assert_eq!(driver.height(view), 240);
}

#[test]
fn a_request_for_a_mode_that_the_host_lacks_returns_the_current_one_and_is_named() {
    let context = json!({"availableDisplayModes": ["inline", "pip"]});
    let (mut driver, view) = Driver::connected(json!({"app": app(), "hostContext": context}));
    assert_eq!(["pip", "fullscreen"].map(|mode| request(&mut driver, view, mode)), ["pip", "pip"]);
    driver.assert_finding("display-mode-unavailable", "stays pip");
}

#[test]
fn a_preferred_mode_that_the_host_or_the_app_lacks_is_not_the_one_in_the_handshake() {
    for (host, capabilities) in [("claude", json!({})), ("spec", json!({"availableDisplayModes": ["inline"]}))] {
        let mut driver =
            Driver::with(json!({"app": app_with_ui(json!({"preferredDisplayMode": "pip"})), "host": host}));
        let view = driver.newest();
        assert_eq!(driver.connect_as(view, capabilities)["hostContext"]["displayMode"], "inline", "{host}");
        assert_eq!((driver.mode(view), request(&mut driver, view, "inline")), ("inline", json!("inline")), "{host}");
    }
}
