//! Selection, settings, and what a new `app` does to the views and the editors.

use crate::Setting;
use crate::tests::driver::prelude::*;

fn selected(driver: &Driver) -> [String; 2] {
    ["tool", "simulation"].map(|name| driver.setting(name))
}

fn two_simulations() -> Value {
    let lima = json!({"name": "lima", "toolInput": {"city": "Lima"}, "toolResult": result("Warm")});
    app_with("tools/0/simulations", json!([app()["tools"][0]["simulations"][0], lima, {"name": "input only"}]))
}

#[test]
fn the_first_model_visible_tool_with_a_view_is_selected() {
    let mut app = two_simulations();
    let hidden = tool("hidden", json!({"resourceUri": VIEW_URI, "visibility": ["app"]}));
    app["tools"].as_array_mut().unwrap().splice(..0, [tool("plain", json!({})), hidden]);
    assert_eq!(selected(&Driver::with(json!({"app": app}))), ["show", "oslo"]);
}

#[test]
fn no_selection_or_setting_calls_a_live_tool() {
    let (mut driver, _) = Driver::connected(json!({"app": two_simulations()}));
    driver.configure(json!({"simulation": "input only"}));
    assert_eq!(driver.status(), "idle");
    driver.act(Intent::Set(Setting::Tool, "delete".into()));
    driver.configure(json!({"host": "chatgpt", "switches": "delay", "compare": "spec text"}));
    for intent in [Intent::ShowEdits, Intent::Reload, Intent::Reset] {
        driver.act(intent);
    }
    driver.wait(10_000);
    assert!(driver.tools_called().is_empty());
}

#[test]
fn a_simulation_starts_a_conversation_and_runs_add_to_it() {
    let mut driver = Driver::with(json!({"app": two_simulations()}));
    driver.run(json!({"userMessage": "Again"}));
    assert_eq!(driver.open_job().params["arguments"], json!({"city": "Oslo"}));
    driver.run(json!({"tool": "shared"}));
    assert_eq!(driver.calls().into_iter().map(|call| driver.is_live(call)).collect::<Vec<_>>(), [true, true]);
    assert_eq!(driver.attributes["tool"], "shared");
    driver.configure(json!({"tool": "show", "simulation": "lima"}));
    assert_eq!((driver.turn_count(), driver.open_jobs().len()), (1, 0));
}

#[test]
fn an_equal_app_changes_nothing_in_any_form() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.act(Intent::EditInput("{\"city\": \"Ro".into()));
    let reordered = json!({"resources": app()["resources"], "tools": app()["tools"], "name": "Weather"});
    let saved = format!("\u{feff}{:#}\r\n", app()).replace('\n', "\r\n");
    let events = driver.events.len();
    for same in [app(), reordered, app().to_string().into(), saved.into()] {
        driver.configure(json!({"app": same, "host": "spec"}));
    }
    assert_eq!((driver.frames.len(), driver.frames[&view].methods().len(), driver.events.len()), (1, 2, events));
    assert_eq!(driver.input_text(), "{\"city\": \"Ro");
}

#[test]
fn changed_html_or_policy_reloads_the_view_and_keeps_the_edits() {
    let csp = json!({"csp": {"connectDomains": ["https://api.example.org"]}});
    for changed in [app_with("resources/0/text", json!("<p>New</p>")), app_with_ui(csp)] {
        let (mut driver, old) = Driver::connected(json!({"app": app()}));
        driver.act(Intent::EditArgument("city".into(), "Rome".into()));
        driver.configure(json!({"app": changed}));
        let new = driver.newest();
        driver.connect(new);
        assert_eq!(driver.frames[&old].methods().last(), Some(&"ui/resource-teardown"));
        assert_eq!(driver.frames[&new].resource["html"], changed["resources"][0]["text"]);
        assert_eq!(driver.frames[&new].params("tool-result"), [weather()]);
        assert_eq!(driver.input_value(), json!({"city": "Rome"}));
    }
}

#[test]
fn a_changed_list_is_announced_only_by_hosts_that_advertise_it() {
    for (host, count) in [("spec", 1), ("cursor", 0), ("chatgpt", 0)] {
        let (mut driver, view) = Driver::connected(json!({"app": app(), "host": host}));
        let mut changed = app_with("tools/1/description", json!("New"));
        changed["resources"].as_array_mut().unwrap().push(json!({"uri": "data://rows", "name": "Rows"}));
        driver.configure(json!({"app": changed}));
        let counts =
            ["tools", "resources"].map(|list| driver.frames[&view].messages(&format!("{list}/list_changed")).len());
        assert_eq!((counts, driver.frames.len()), ([count; 2], 1), "{host}");
    }
}

#[test]
fn a_malformed_app_names_its_fault_and_a_good_one_recovers() {
    for (given, cause) in [
        (json!("[object Object]"), "written to the attribute"),
        (json!([tool("show", json!({}))]), "an object with tools"),
        (json!("{\"tools\": [}"), "line 1"),
        (json!([]), "must be an object"),
        (json!({"tools": {"show": {}}}), "app.tools must be an array"),
        (json!({"tools": [{"description": "x"}]}), "tools[0] has no name"),
        (json!({"tools": [], "resources": [{"text": "x"}]}), "resources[0] has no uri"),
        (json!("[".repeat(100_000)), "nests"),
    ] {
        let mut driver = Driver::with(json!({"app": given}));
        driver.assert_finding("app-malformed", cause);
        assert_eq!((driver.status(), driver.host.is_settled()), ("failed", true));
        driver.configure(json!({"app": app()}));
        driver.connect(driver.newest());
        assert_eq!((driver.status(), &driver.report()["findings"]), ("rendered", &json!([])));
    }
}

#[test]
fn a_clients_whole_results_will_do_for_the_lists() {
    let given = json!({"tools": {"tools": app()["tools"]}, "resources": [{"contents": app()["resources"]}]});
    shown(json!({"app": given})).assert_clean();
}

#[test]
fn every_documented_spelling_of_the_link_the_type_and_the_content_renders() {
    let links = [json!({"ui/resourceUri": VIEW_URI}), json!({"openai/outputTemplate": VIEW_URI})];
    let types = ["text/html; profile=mcp-app", "text/html+mcp", "text/html+skybridge"];
    let contents = [
        json!({"uri": VIEW_URI, "mimeType": MIME_TYPE, "blob": "PHA+V2Vh\r\ndGhlcjwvcD4"}),
        json!({"uri": VIEW_URI, "html": "<p>Weather</p>"}),
    ];
    let meta = json!({"name": "show", "inputSchema": {"type": "object"}, "meta": {"ui": {"resourceUri": VIEW_URI}}});
    let apps = (links.into_iter().map(|link| app_with("tools/0/tool/_meta", link)))
        .chain(types.map(|mime| app_with("resources/0/mimeType", mime.into())))
        .chain(contents.map(|item| app_with("resources/0", item)))
        .chain([app_with("tools/0/tool", meta)]);
    for app in apps {
        let (driver, view) = Driver::connected(json!({"app": app}));
        assert_eq!((driver.status(), &driver.frames[&view].resource["html"]), ("rendered", &json!("<p>Weather</p>")));
    }
}

#[test]
fn a_missing_resource_is_read_once_onrequest_is_set() {
    let mut driver = Driver::with(json!({"app": app_with("resources", json!([]))}));
    driver.assert_finding("resource-missing", VIEW_URI);
    assert_eq!((driver.status(), &driver.report()["stage"]), ("failed", &json!("resource")));
    driver.configure(json!({"onrequest": true}));
    driver.wait(11_000);
    driver.resolve(json!({"contents": app()["resources"]}));
    driver.connect(driver.newest());
    assert_eq!(driver.status(), "rendered");
}

#[test]
fn a_bad_setting_lists_the_good_values_until_it_is_mended() {
    for (attribute, bad, good) in [
        ("host", "Claude", "chatgpt"),
        ("compare", "spec bing", "goose"),
        ("tool", "shwo", "show"),
        ("simulation", "paris", "oslo"),
        ("theme", "blue", "dark"),
        ("display-mode", "split", "pip"),
        ("device", "pixel", "ipad"),
        ("width", "12", "200"),
        ("locale", "en_US", "en-US"),
        ("time-zone", "Mars/Olympus", "UTC"),
        ("chrome", "some", "none"),
        ("switches", "slow", "delay"),
    ] {
        let mut driver = Driver::with(json!({"app": app(), attribute: bad}));
        driver.assert_finding("setting-invalid", good);
        driver.assert_finding("setting-invalid", bad.rsplit(' ').next().unwrap());
        assert_eq!(driver.status() == "failed", ["tool", "simulation"].contains(&attribute), "{attribute}");
        driver.configure(json!({attribute: format!(" {good} ")}));
        assert!(driver.findings("setting-invalid").is_empty(), "{attribute}");
        assert_eq!(driver.setting(attribute), good);
    }
}

#[test]
fn bad_json_in_the_editor_is_kept_and_stops_a_run() {
    let mut driver = Driver::with(json!({"app": app()}));
    driver.act(Intent::EditInput("{\n  \"city\": Oslo\n}".into()));
    driver.act(Intent::EditArgument("days".into(), 3.into()));
    driver.run(json!({}));
    driver.assert_finding("run-invalid", "line 2");
    assert_eq!(driver.input_text(), "{\n  \"city\": Oslo\n}");
    for options in [json!("show"), json!({"tool": "nope"}), json!({"arguments": [1]})] {
        driver.run(options);
        assert_eq!(driver.status(), "failed");
    }
    assert!(driver.tools_called().is_empty());
}

#[test]
fn comparing_and_switching_hosts_never_repeats_the_call() {
    let mut driver = Driver::with(json!({"app": app_without_simulation(), "compare": "claude, chatgpt text"}));
    driver.run(json!({}));
    driver.resolve(weather());
    let [claude, _] = driver.mounted()[..] else { panic!("text has no view, and the others have one each") };
    driver.configure(json!({"compare": "vscode claude"}));
    assert_eq!(driver.mounted(), [claude, driver.newest()]);
    for view in driver.mounted() {
        driver.connect(view);
        assert_eq!(driver.frames[&view].params("tool-result"), [weather()]);
    }
    assert_eq!(driver.tools_called(), ["show"]);
}
