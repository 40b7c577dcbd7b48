//! Fixtures of a view that does not get from its first script to its data.

use crate::driver::prelude::*;
use crate::driver::twins::twins;

const INITIALIZED: &str = "ui/notifications/initialized";

/// A handshake with these params in place of good ones.
fn greeting(fields: Value) -> Driver {
    starting(json!({}), |driver, view| driver.shake_hands(view, merged(initialize_params(json!({})), fields)))
}

/// The view takes these steps, each of them a request or else `initialized`.
fn sending(methods: &[&str]) -> Driver {
    starting(json!({}), |driver, view| {
        for method in methods {
            match *method {
                INITIALIZED => driver.notify(view, method, json!({})),
                _ => drop(driver.request(view, method, initialize_params(json!({})))),
            }
        }
    })
}

const GOOD: &[&str] = &["ui/initialize", INITIALIZED];

twins![
    view_not_started("did not start within 5 s", [5_000, 4_999], |time| {
        framed(json!({}), |driver, view| {
            driver.proxy_says(view, "proxy-ready", json!({}));
            driver.wait(time);
            driver.connect(view);
        })
    }),
    handshake_missing("No ui/initialize after 5 s", [&[], GOOD], sending),
    view_not_connected("The likely cause: The view sent initialize", [&["initialize"], GOOD], sending),
    handshake_invalid("params.appInfo needs a name and a version", [json!(1), json!("1")], |version| {
        greeting(json!({"appInfo": {"name": "Test view", "version": version}}))
    }),
    initialized_missing("never sent ui/notifications/initialized", [&["ui/initialize"], GOOD], sending),
    initialized_early("came before any valid ui/initialize", [&[INITIALIZED, "ui/initialize"], GOOD], sending),
    handshake_repeated("was received twice", [&["ui/initialize", "ui/initialize", INITIALIZED], GOOD], sending),
    protocol_version_unknown(r#"asked for protocol "2025-06-18""#, ["2025-06-18", "2026-01-26"], |version| {
        greeting(json!({"protocolVersion": version}))
    }),
    request_before_handshake("tools/list was sent before the handshake", ["tools/list", "ping"], |method| {
        sending(&[method, "ui/initialize", INITIALIZED])
    }),
    sdk_warning("The SDK warned: [MCP Apps] Too late", ["[MCP Apps] Too late", "Deprecated prop"], |text| {
        observing(json!({}), json!({"report": "console", "level": "warn", "text": text}))
    }),
    openai_unavailable("window.openai, which Claude does not provide", ["claude", "chatgpt"], |host| {
        let app = app_with("resources/0/text", json!("<script>window.openai?.toolOutput</script>"));
        starting(json!({"app": app, "host": host}), |driver, view| {
            driver.port(view, [json!({"report": "used", "feature": "openai"})])
        })
    }),
];
