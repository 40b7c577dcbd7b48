//! Which view origins a spare proxy is told to load ahead.

use crate::tests::driver::prelude::*;

/// Tools `0` to `count - 1`, each with a view of its own. The odd ones declare a domain.
fn gallery(count: usize) -> Value {
    let uri = |index| format!("ui://test/{index}");
    let entry = |index: usize| {
        let simulation = json!({"name": "only", "toolResult": weather()});
        json!({"tool": tool(&index.to_string(), json!({"resourceUri": uri(index)})), "simulations": [simulation]})
    };
    let resource = |index: usize| {
        let csp = json!({"connectDomains": vec!["https://api.example.org"; index % 2]});
        json!({"uri": uri(index), "mimeType": MIME_TYPE, "text": "<p>View</p>", "_meta": {"ui": {"csp": csp}}})
    };
    json!({"name": "Gallery", "tools": Value::from_iter((0..count).map(entry)), "resources": Value::from_iter((0..count).map(resource))})
}

fn prepared(driver: &Driver) -> Value {
    driver.host.spare_preparation().expect("a message").value()["params"]["identities"].clone()
}

/// Shows a tool, and gives the identity that its view's origin was made from.
fn show(driver: &mut Driver, tool: usize) -> Value {
    driver.configure(json!({"tool": tool.to_string()}));
    let view = driver.newest();
    driver.connect(view);
    driver.frames[&view].resource["ownOrigin"]["identity"].clone()
}

#[test]
fn the_tools_that_follow_are_prepared_under_the_identities_that_they_go_on_to_use() {
    let (mut driver, view) = Driver::connected(json!({"app": gallery(9)}));
    let (expected, first) = (prepared(&driver), driver.frames[&view].resource["ownOrigin"]["identity"].clone());
    assert_eq!(expected, json!([first, show(&mut driver, 1), show(&mut driver, 2), show(&mut driver, 3)]));
}

#[test]
fn the_last_two_views_come_first_and_the_list_wraps_round() {
    let (mut driver, _) = Driver::connected(json!({"app": gallery(9)}));
    let [one, _, five, eight] = [1, 3, 5, 8].map(|tool| show(&mut driver, tool));
    let expected = prepared(&driver);
    assert_eq!(expected, json!([eight, five, show(&mut driver, 0), one]));
}

#[test]
fn a_view_that_is_starting_has_the_spare_to_itself() {
    let mut driver = Driver::with(json!({"app": gallery(9)}));
    let (expected, view) = (prepared(&driver), driver.newest());
    driver.connect(view);
    assert_eq!(expected, json!([driver.frames[&view].resource["ownOrigin"]["identity"]]));
}

#[test]
fn a_resource_that_has_not_been_read_is_not_read_for_this() {
    let mut app = gallery(3);
    app["resources"].as_array_mut().expect("a list").truncate(1);
    let (driver, _) = Driver::connected(json!({"app": app, "onrequest": true}));
    assert_eq!(prepared(&driver).as_array().map(Vec::len), Some(1));
    assert!(driver.open_jobs().is_empty());
}

#[test]
fn opaque_views_have_no_origin_to_prepare() {
    for url in [json!(null), json!("https://sandbox.example.net/p.html")] {
        let (driver, _) = Driver::connected(json!({"app": gallery(3), "sandbox-url": url}));
        assert!(driver.host.spare_preparation().is_none(), "{url}");
    }
}
