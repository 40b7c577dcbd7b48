//! From a running script to `ui/notifications/initialized`.

findings! {
    "Handshake";

    ViewNotStarted {}
        "view-not-started" Error App
        "The view's document did not start within 5 s."
        "Look for an endless loop in a script that runs at start.";

    /// This and the other waits of 5 s stretch on a busy machine.
    HandshakeMissing {}
        "handshake-missing" Error App
        "No ui/initialize after 5 s. Claude would keep this view hidden."
        "Create an App from @modelcontextprotocol/ext-apps, set its handlers, then call app.connect().";

    /// Raised when the cause alone is only a warning.
    ViewNotConnected<'a> { cause: &'a str, fix: &'a str }
        "view-not-connected" Error App
        "The view never shook hands, so Claude would keep it hidden. The likely cause: <cause>"
        "<fix>";

    HandshakeInvalid<'a> { problem: &'a str }
        "handshake-invalid" Error App
        "ui/initialize was refused: <problem>."
        "{\"appInfo\":{\"name\":\"my-app\",\"version\":\"1.0.0\"},\"appCapabilities\":{},\"protocolVersion\":\"2026-01-26\"}";

    InitializedMissing {}
        "initialized-missing" Error App
        "The view never sent ui/notifications/initialized. Input and result are waiting for it."
        "{\"jsonrpc\":\"2.0\",\"method\":\"ui/notifications/initialized\"}";

    InitializedEarly {}
        "initialized-early" Warning App
        "ui/notifications/initialized came before any valid ui/initialize, so it was ignored."
        "Send ui/initialize, wait for its result, then send the notification.";

    HandshakeRepeated {}
        "handshake-repeated" Warning App
        "ui/initialize was received twice. Real hosts may send the input and result only once."
        "Connect once. Under React's StrictMode, close the first App in the effect's clean-up.";

    ProtocolVersionUnknown<'a> { version: &'a str }
        "protocol-version-unknown" Info App
        "The view asked for protocol <version> and was answered with 2026-01-26.";

    RequestBeforeHandshake<'a> { method: &'a str }
        "request-before-handshake" Warning App
        "<method> was sent before the handshake finished. Some hosts drop it."
        "Wait for app.connect() to resolve.";

    SdkWarning<'a> { text: &'a str }
        "sdk-warning" Warning App
        "The SDK warned: <text>";

    /// The fault is the embedder's if the field came from `hostContext` or a simulation.
    SdkRefused<'a> { method: &'a str, field: &'a str, detail: &'a str, fix: &'a str }
        "sdk-refused" Error Host
        "The app's SDK refused what the host sent as <method>, at <field>: <detail>."
        "<fix>";

    OpenAiUnavailable<'a> { host: &'a str }
        "openai-unavailable" Error App
        "The view depends on window.openai, which <host> does not provide."
        "Use the App class from @modelcontextprotocol/ext-apps, which ChatGPT supports too.";
}

#[cfg(test)]
pub(super) mod fixtures {
    use crate::tests::driver::prelude::*;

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
        sdk_refused(
            "styles.variables.--color-text-ghost",
            [Some("hostContext.styles.variables.--color-text-ghost"), None],
            |field| {
                starting(json!({}), |driver, view| {
                    driver.request(view, "ui/initialize", initialize_params(json!({})));
                    match field {
                    Some(field) => driver.port(view, [json!({"report": "refused", "method": "ui/initialize", "field": field, "detail": "Required"})]),
                    None => driver.notify(view, "ui/notifications/initialized", json!({})),
                }
                })
            }
        ),
    ];
}
