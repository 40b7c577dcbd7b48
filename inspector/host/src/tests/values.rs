//! The crate's pure functions, at their edges.

use crate::findings::{kinds, listing, size_text};
use crate::json::nests_deeper;
use crate::model::content::{decode_base64, text_of};
use crate::model::tool::{Entrypoint, Tool};
use crate::tests::driver::prelude::*;
use crate::{DisplayMode, Json, Setting, object};
use std::collections::BTreeSet;

fn read_tool(meta: Value) -> Tool {
    Tool::read(&json!({"name": "t", "_meta": meta}).into()).unwrap()
}

#[test]
fn visibility_is_both_by_default_and_a_malformed_one_opens_nothing_it_does_not_name() {
    for (meta, visible) in [
        (json!(null), (true, true)),
        (json!({"ui": {"visibility": null}}), (true, true)),
        (json!({"ui": {"visibility": []}}), (false, false)),
        (json!({"ui": {"visibility": ["app", "robot"]}}), (false, true)),
        (json!({"ui": {"visibility": "model"}}), (true, false)),
        (json!({"ui": {"visibility": {"app": true}}}), (false, false)),
        (json!({"openai/visibility": "private"}), (false, true)),
        (json!({"openai/widgetAccessible": false}), (true, false)),
        (json!({"ui": {"visibility": ["model"]}, "openai/widgetAccessible": true}), (true, false)),
    ] {
        let tool = read_tool(meta.clone());
        assert_eq!((tool.model_visible, tool.app_visible), visible, "{meta}");
    }
}

#[test]
fn the_standard_link_wins_and_then_the_flat_one() {
    let mut meta =
        json!({"openai/outputTemplate": "ui://c", "ui/resourceUri": "ui://b", "ui": {"resourceUri": "ui://a"}});
    for (uri, key) in [("ui://a", "ui"), ("ui://b", "ui/resourceUri"), ("ui://c", "openai/outputTemplate")] {
        assert_eq!(read_tool(meta.clone()).view_uri.as_deref(), Some(uri));
        meta[key] = json!(null);
    }
    assert_eq!(read_tool(meta).view_uri, None);
}

#[test]
fn only_known_entrypoints_on_a_tool_with_a_view_count() {
    let declared = json!([{"type": "thread"}, {"type": "file"}, "global", null, {}, {"type": "thread"}]);
    assert_eq!(
        read_tool(json!({"ui": {"resourceUri": "ui://a", "entrypoints": declared}})).entrypoints,
        [Entrypoint::Thread]
    );
    assert!(read_tool(json!({"ui": {"entrypoints": declared}})).entrypoints.is_empty());
    assert!(
        read_tool(json!({"ui": {"resourceUri": "ui://a", "entrypoints": {"type": "global"}}})).entrypoints.is_empty()
    );
}

#[test]
fn a_tool_needs_a_name_and_falls_back_to_it_for_a_title() {
    for definition in [json!({}), json!({"name": ""}), json!({"name": 4}), json!("t")] {
        assert!(Tool::read(&definition.into()).is_none());
    }
    let read = |definition: Value| Tool::read(&definition.into()).unwrap();
    assert_eq!(read(json!({"name": "t", "title": "A", "annotations": {"title": "B"}})).title(), "A");
    assert_eq!(read(json!({"name": "t", "annotations": {"title": "B"}})).title(), "B");
    let bare = read(json!({"name": "t", "inputSchema": {"required": []}, "annotations": {"readOnlyHint": "true"}}));
    assert_eq!((bare.title().as_str(), bare.needs_arguments(), bare.read_only), ("t", false, false));
    assert_eq!(bare.input_schema().value(), &json!({"type": "object"}));
    assert!(read(json!({"name": "t", "inputSchema": {"required": ["a"]}})).needs_arguments());
}

#[test]
fn a_result_is_invalid_exactly_when_the_sdks_drop_it() {
    let block = |fields: Value| json!({"content": [Json::from(text("a")[0].clone()).merged(&fields.into()).value()]});
    let resource = |key: &str| block(json!({"type": "resource", "resource": {"uri": "a:b", "text": "x", key: null}}));
    for (given, is_valid) in [
        (json!({}), true),
        (block(json!({"annotations": {"audience": ["user"], "priority": 1}})), true),
        (block(json!({"mimeType": null})), true),
        (block(json!({"type": "image", "data": "AAE", "mimeType": "image/png"})), true),
        (block(json!({"type": "resource_link", "uri": "a:b", "name": "b", "data": "a:b"})), true),
        (json!({"content": null, "isError": false}), false),
        (json!({"content": [], "isError": null}), false),
        (json!({"content": [], "_meta": null}), false),
        (json!({"content": [], "structuredContent": [1]}), false),
        (block(json!({"text": 7})), false),
        (block(json!({"annotations": null})), false),
        (block(json!({"annotations": {"audience": null}})), false),
        (block(json!({"annotations": {"priority": 5}})), false),
        (block(json!({"type": "image", "data": "data:image/png;base64,AAAA", "mimeType": "image/png"})), false),
        (block(json!({"type": "image", "data": "AAAAA", "mimeType": "image/png"})), false),
        (block(json!({"type": "resource_link", "uri": "a:b", "name": "b", "description": null})), false),
        (resource("mimeType"), false),
        (resource("_meta"), false),
    ] {
        let mut driver = Driver::with(json!({"app": app_without_simulation()}));
        driver.run(json!({}));
        driver.resolve(given.clone());
        assert_eq!(driver.findings("result-invalid").is_empty(), is_valid, "{given}");
    }
}

#[test]
fn base64_may_be_wrapped_or_unpadded_and_nothing_else() {
    let decode = |text: &str| decode_base64(&text.into());
    for text in ["aGk=", "aGk", " aG\r\nk= "] {
        assert_eq!(decode(text).as_deref(), Some(&b"hi"[..]), "{text:?}");
    }
    assert_eq!(decode(""), Some(Vec::new()));
    assert_eq!([decode("a"), decode("a-_b"), decode("data:,aGk="), decode_base64(&4.into())], [None, None, None, None]);
}

#[test]
fn written_json_may_have_a_bom_and_its_faults_have_a_place() {
    assert_eq!(Json::parse_written("\u{feff} {\"a\": 1}\r\n").unwrap().value(), &json!({"a": 1}));
    let error = Json::parse_written("{\r\n  \"a\": 1,\r\n}").unwrap_err();
    assert_eq!((error.line, error.column), (3, 1));
    assert!(Json::parse_written("").is_err() && Json::parse_written("{} {}").is_err());
}

#[test]
fn nesting_counts_brackets_outside_strings() {
    let deeper = |text: &str| nests_deeper(&text.into(), 2);
    assert!(deeper(r#"[{"a":[]}]"#) && deeper(r#"["\\",[[]]]"#) && deeper("]]][[["));
    assert!(!deeper("[[],[],[]]") && !deeper(r#"["[[[\"[[["]"#) && !deeper(""));
}

#[test]
fn a_missing_value_leaves_its_key_out_and_null_does_not() {
    let built = object! { "a" => None::<u32>, "b" => Json::null(), "c" => 1.5 };
    assert_eq!(built.value(), &json!({"b": null, "c": 1.5}));
    assert_eq!(built.with("c", Json::default()).merged(&object! { "b" => 2 }).value(), &json!({"b": 2}));
    assert!(!built.has("b") && built.path("c.d.e").is_missing() && built.get("b").or("x".into()).is("x"));
    assert!(Json::default().snapshot().is_none() && built.items().is_empty());
}

#[test]
fn counts_round_up_and_briefs_stay_short() {
    assert_eq!(
        [0.0, 0.1, -1.0, 1e300].map(|number| Json::from(number).count()),
        [Some(0), Some(1), None, Some(u32::MAX)]
    );
    assert_eq!(Json::from("3").count(), None);
    assert_eq!(Json::default().brief(), "nothing");
    assert_eq!(Json::from("é".repeat(500)).brief().chars().count(), 81);
    let content = json!([{"type": "text", "text": "héllo"}, {"type": "image"}, {"type": "text", "text": "b"}]);
    assert_eq!(text_of(&content.into(), 2), "hé\nb");
}

#[test]
fn an_error_keeps_a_json_rpc_code_and_shows_an_http_status() {
    for (thrown, code, message) in [
        (json!({"code": -32002, "message": "Gone"}), -32002, "Gone"),
        (json!({"code": 401, "message": "Unauthorized"}), -32603, "Unauthorized (401)"),
        (json!({"code": 401, "message": "HTTP 401"}), -32603, "HTTP 401"),
        (json!({"code": "ECONNRESET", "message": "Reset"}), -32603, "Reset"),
        (json!(7), -32603, "7"),
    ] {
        let failure = Failure::read(&thrown.into());
        assert_eq!((failure.code, failure.message.as_str()), (code, message));
    }
}

#[test]
fn sizes_and_lists_read_as_people_write_them() {
    assert_eq!([0, 999, 1_000, 999_999, 7_340_032].map(size_text), ["0 B", "999 B", "1.0 KB", "999.9 KB", "7.3 MB"]);
    assert_eq!([listing::<&str>(&[]), listing(&["a", "b"])], ["none", "a, b"]);
    assert!(listing(&["a"; 20]).ends_with("a, a") && listing(&["a"; 23]).ends_with("a and 3 more"));
}

#[test]
fn names_are_exact_and_unique() {
    let driver = Driver::with(json!({"switches": "delay strip-meta"}));
    let lists = |token| driver.host.config().settings().lists(Setting::Switches, token);
    assert!(lists("strip-meta") && !lists("meta"));
    assert!(DisplayMode::ALL.iter().all(|mode| DisplayMode::named(mode.name()) == Some(*mode)));
    assert_eq!(DisplayMode::named("Inline"), None);
    assert_eq!(Setting::all().map(Setting::attribute).collect::<BTreeSet<_>>().len(), Setting::all().count());
    assert_eq!(kinds().map(|kind| kind.code).collect::<BTreeSet<_>>().len(), kinds().count());
}
