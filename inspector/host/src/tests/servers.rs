//! When an app is another server's, and that nothing of one server reaches the next.

use crate::tests::driver::prelude::*;

fn server(fields: Value) -> Value {
    merged(app_without_simulation(), fields)
}

/// A live call with a typed input, whose view has connected.
fn in_use(settings: Value) -> (Driver, Id) {
    let mut driver = Driver::with(settings);
    driver.act(Intent::EditInput(r#"{"account": "secret"}"#.into()));
    driver.run(json!({}));
    driver.resolve(weather());
    let view = driver.newest();
    driver.connect(view);
    (driver, view)
}

#[track_caller]
fn assert_started_afresh(mut driver: Driver, view: Id) {
    driver.press(view);
    let deleting = driver.call(view, "delete", json!({}));
    assert_eq!(driver.reply(view, &deleting)["error"]["code"], Failure::DENIED);
    assert_eq!(driver.tools_called(), ["show"]);
    driver.let_closing_views_go();
    assert_eq!((driver.mounted(), driver.turn_count()), (vec![], 0));
    assert_eq!(driver.input_value(), json!({}));
    let trace = serde_json::to_string(&driver.export_trace()).unwrap();
    assert!(!trace.contains("secret") && !trace.contains("tools/call"), "{trace}");
}

#[test]
fn another_name_url_or_id_is_another_server() {
    let prod = json!({"app": server(json!({"name": "Prod"})), "server-url": "https://prod.example/mcp"});
    let other_html = json!([{"uri": VIEW_URI, "mimeType": MIME_TYPE, "text": "<p>Stage</p>"}]);
    for (before, after) in [
        (prod.clone(), json!({"app": server(json!({"name": "Stage"}))})),
        (prod.clone(), json!({"app": server(json!({"name": "Stage", "resources": other_html}))})),
        (prod.clone(), json!({"server-url": "https://stage.example/mcp"})),
        (json!({"app": server(json!({"id": "prod"}))}), json!({"app": server(json!({"id": "stage"}))})),
        (json!({"app": server(json!({"id": 1}))}), json!({"app": server(json!({"id": 2}))})),
    ] {
        let (mut driver, view) = in_use(before);
        driver.configure(after);
        assert_started_afresh(driver, view);
    }
}

#[test]
fn a_gap_between_two_apps_does_not_hide_the_change() {
    let (mut driver, view) = in_use(json!({"app": server(json!({"name": "Prod"}))}));
    driver.configure(json!({"app": null}));
    driver.configure(json!({"app": server(json!({"name": "Stage"}))}));
    assert_started_afresh(driver, view);
}

#[test]
fn a_new_callback_or_anything_under_the_same_id_is_the_same_server() {
    let (mut driver, view) = in_use(json!({"app": server(json!({"id": "prod"}))}));
    driver.configure(json!({"oncalltool": true}));
    driver.configure(
        json!({"app": server(json!({"id": "prod", "name": "Renamed"})), "server-url": "https://new.example"}),
    );
    driver.call(view, "delete", json!({}));
    assert_eq!((driver.mounted(), driver.tools_called()), (vec![view], vec!["show", "delete"]));
    assert_eq!(driver.input_value(), json!({"account": "secret"}));
}

fn list(driver: &mut Driver) {
    driver.resolve(json!({"tools": [app()["tools"][0]["tool"], app()["tools"][4]]}));
    driver.resolve(json!({"resources": app()["resources"]}));
}

fn with_client(app: Value) -> Driver {
    let mut driver = Driver::with(json!({"client": {"name": "Listed"}, "app": app, "onrequest": true}));
    list(&mut driver);
    driver
}

#[test]
fn another_client_is_another_server_unless_the_app_has_an_id() {
    for (app, is_kept) in [(json!(null), false), (json!({"id": "prod"}), true)] {
        let mut driver = with_client(app);
        driver.run(json!({"arguments": {"account": "secret"}}));
        driver.resolve(weather());
        let view = driver.newest();
        driver.connect(view);
        driver.configure(json!({"client": {"name": "Listed"}}));
        list(&mut driver);
        if is_kept {
            assert_eq!((driver.mounted(), driver.input_value()), (vec![view], json!({"account": "secret"})));
        } else {
            assert_started_afresh(driver, view);
        }
    }
}

#[test]
fn a_client_gives_the_tools_and_the_app_its_name_icon_and_simulations() {
    let simulations = &app()["tools"][0]["simulations"];
    let mut driver = with_client(
        json!({"name": "Mine", "icon": "🌦", "tools": [{"tool": {"name": "show"}, "simulations": simulations}]}),
    );
    driver.settle();
    driver.assert_clean();
    assert_eq!(driver.tool_names(), ["show", "delete"]);
    assert_eq!(
        [&driver.host.app().name, &driver.host.app().icon, &driver.setting("simulation")],
        ["Mine", "🌦", "oslo"]
    );
}
