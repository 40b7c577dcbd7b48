//! What is said of a result, whether a simulation holds it or a call returns it.

use crate::tests::driver::prelude::*;

#[test]
fn an_invalid_block_is_pointed_at_wherever_the_result_comes_from() {
    let image = json!({"type": "image", "data": "iVBORw0KGgo=", "mime_type": "image/png"});
    let bad = json!({"content": [text("A summary.")[0], image]});
    let of_view = running(json!({}), |driver, view| {
        driver.request(view, "tools/call", json!({"name": "show"}));
        driver.resolve(bad.clone());
    });
    for driver in [shown_with(RESULT, bad.clone()), called(json!({}), Ok(bad)), of_view] {
        driver.assert_only(
            "result-invalid",
            "content[1] is not valid MCP: a block of type image needs the string mimeType",
        );
    }
}

#[test]
fn a_field_in_snake_case_is_named() {
    let given = merged(result("A summary."), json!({"structured_content": {"rows": 3}}));
    shown_with(RESULT, given).assert_only("key-misspelt", "structuredContent");
}

#[test]
fn a_tool_error_is_quoted_with_what_the_host_does_and_is_not_held_to_the_output_schema() {
    let error = json!({"isError": true, "content": text("No such city.")});
    let mut app = app_with(RESULT, error);
    shown(json!({"app": app, "host": "claude"})).assert_only("tool-error", "No such city.");
    shown(json!({"app": app, "host": "chatgpt"})).assert_only("tool-error", "remove the view");
    app["tools"][0]["tool"]["outputSchema"] = json!({"type": "object", "required": ["rows"]});
    shown(json!({"app": app})).assert_only("tool-error", "");
    shown_with(RESULT, json!({"isError": true, "content": []})).assert_only("tool-error", "no reason");
    shown_with(RESULT, json!({"isError": false, "content": text("A summary.")})).assert_clean();
}

#[test]
fn a_result_needs_text_for_clients_with_no_ui() {
    let rows = json!({"structuredContent": {"rows": 3}});
    for given in [merged(rows.clone(), json!({"content": []})), result("[object Object]")] {
        called(json!({}), Ok(given)).assert_only("text-fallback-missing", "no useful text");
    }
    called(json!({}), Ok(merged(rows.clone(), result(r#"{"rows":3}"#)))).assert_clean();
    shown_with(RESULT, rows).assert_clean();

    let blank = shown_with(RESULT, result(" "));
    blank.assert_only("text-fallback-missing", "no useful text");
    assert_fix_cures(blank, "text-fallback-missing", RESULT);
}

#[test]
fn an_output_schema_needs_structured_content() {
    let mut app = app_with(RESULT, result("A summary."));
    app["tools"][0]["tool"]["outputSchema"] = json!({"type": "object", "required": ["city"]});
    shown(json!({"app": app})).assert_only("output-invalid", "no structuredContent");
}

#[test]
fn a_tool_error_is_graver_the_less_it_can_have_been_meant() {
    let crash = json!({"content": text("KeyError"), "isError": true});
    let from_view = |is_pressed: bool| {
        running(json!({}), |driver, view| {
            if is_pressed {
                driver.press(view);
            }
            driver.call(view, "shared", json!({}));
            driver.resolve(crash.clone());
        })
    };
    let drivers =
        [called(json!({}), Ok(crash.clone())), from_view(false), from_view(true), shown_with(RESULT, crash.clone())];
    let severities = drivers.map(|driver| column(&driver.report()["findings"], "severity"));
    assert_eq!(json!(severities), json!([["error"], ["error"], ["warning"], ["info"]]));
}
