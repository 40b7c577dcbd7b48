//! What both back ends of `Json` promise. `cargo test` runs it natively, and `cargo xtask test-json` in wasm.

use mcp_host::json::{Builder, Kind, nests_deeper};
use mcp_host::limits::NESTING;
use mcp_host::{Json, object};

/// Natively a case is a test. In wasm it is an export, which xtask/json-suite.js calls.
macro_rules! cases {
    ($(fn $name:ident() $body:block)*) => {$(
        #[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen(js_namespace = cases))]
        #[cfg_attr(test, test)]
        pub fn $name() {
            #[cfg(target_arch = "wasm32")]
            std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
            $body
        }
    )*};
}

fn parse(text: &str) -> Json {
    Json::from(text).parse().unwrap_or_default()
}

fn text_of(value: &Json) -> String {
    value.serialize().unwrap_or_default().string()
}

/// Arrays and objects in turn, `levels` deep.
fn nested(levels: usize, leaf: &str) -> String {
    let wrap = |inner, level| if level % 2 == 0 { format!("[{inner}]") } else { format!("{{\"a\":{inner}}}") };
    (0..levels).fold(leaf.to_owned(), wrap)
}

cases! {
    fn each_value_has_one_kind() {
        let kinds: Vec<_> = parse(r#"[null,false,0,"",[],{}]"#).items().iter().map(Json::kind).collect();
        assert_eq!(kinds, [Kind::Null, Kind::Boolean, Kind::Number, Kind::String, Kind::Array, Kind::Object]);
        assert_eq!(Json::default().kind(), Kind::Missing);
    }

    fn null_is_not_missing() {
        let value = parse(r#"{"a":null}"#);
        assert!(!value.get("a").is_missing() && !value.has("a") && value.get("b").is_missing());
        assert!(Json::null() != Json::default() && value != object! {});
        assert_eq!(text_of(&object! { "a" => Json::null(), "b" => Json::default() }), r#"{"a":null}"#);
        assert!(Json::default().serialize().is_none());
    }

    fn nothing_is_coerced() {
        let [number, text, flag] = ["1", r#""1""#, "true"].map(parse);
        assert_eq!((number.text(), text.number(), number.boolean(), flag.number()), (None, None, None, None));
        assert!(!number.is("1") && text.is("1") && number != text && number.parse().is_none());
    }

    fn only_an_object_has_keys_and_only_an_array_has_items() {
        let (array, text, object) = (parse("[7]"), Json::from("abc"), parse(r#"{"0":7}"#));
        for key in ["0", "length"] {
            assert!(array.get(key).is_missing() && text.get(key).is_missing(), "{key}");
        }
        assert!(object.at(0).is_missing() && text.at(0).is_missing() && array.at(1).is_missing());
        assert!(array.entries().is_empty() && array.keys().is_missing() && object.items().is_empty());
        assert_eq!(text_of(&object.merged(&array).merged(&text)), r#"{"0":7}"#);
    }

    fn keys_that_javascript_inherits_are_ordinary() {
        for key in ["constructor", "toString", "__proto__"] {
            assert!(object! {}.get(key).is_missing() && !Builder::default().has(key), "{key}");
            let value = object! { key => 1 }.with(key, 2.into()).merged(&object! { key => 3 });
            assert_eq!(text_of(&value), format!(r#"{{"{key}":3}}"#));
            assert_eq!(text_of(&value.without(key)), "{}");
        }
    }

    fn keys_keep_their_order_and_the_last_duplicate_wins() {
        let value = parse(r#"{"b":1,"a":2,"c":3,"b":4}"#);
        assert_eq!(value.keys().strings(), ["b", "a", "c"]);
        assert_eq!(text_of(&value.with("a", 5.into()).without("c").with("d", 6.into())), r#"{"b":4,"a":5,"d":6}"#);
        assert_eq!(text_of(&value), r#"{"b":4,"a":2,"c":3}"#);
    }

    fn equality_ignores_the_order_of_keys_and_not_of_items() {
        assert!(parse(r#"{"a":[1,{"x":1,"y":2}],"b":2}"#) == parse(r#"{"b":2,"a":[1,{"y":2,"x":1}]}"#));
        assert!(parse("[1,2]") != parse("[2,1]") && parse(r#"{"a":1}"#) != parse(r#"{"b":1}"#));
        assert!(parse("[]") != parse("{}"));
    }

    fn a_number_is_equal_however_it_is_written() {
        assert!(parse("[1,100]") == parse("[1.0,1e2]"));
        assert!(parse("1.0") == Json::from(1));
    }

    fn numbers_survive_their_text() {
        for number in [0.1, 0.1 + 0.2, -1.5, 5e-324, f64::MAX, 9_007_199_254_740_991.0, 1e21] {
            assert_eq!(Json::from(number).snapshot().and_then(|copy| copy.number()), Some(number));
        }
        assert_eq!(text_of(&Json::from_iter([3.0, -3.0, 0.5, f64::NAN])), "[3,-3,0.5,null]");
        assert_eq!(["1.2", "-1", r#""1""#].map(|text| parse(text).count()), [Some(2), None, None]);
    }

    fn a_string_is_measured_in_utf16_and_weighed_in_utf8() {
        let text = Json::from("aé😀");
        assert_eq!((text.len(), text.bytes()), (4, 7));
        assert_eq!((text.head(2), text.head(9)), ("aé".into(), "aé😀".into()));
        assert!(text.followed_by(&"!".into()).is("aé😀!"));
    }

    fn a_head_never_ends_in_half_a_character() {
        assert_eq!([1, 2, 3].map(|length| Json::from("😀😀x").head(length)), ["😀", "😀😀", "😀😀x"]);
    }

    fn escapes_are_read_and_written() {
        let value = parse(r#""\"\\\/\n\u0000\u00e9\ud83d\ude00""#);
        assert!(value.is("\"\\/\n\0é😀"));
        assert_eq!(text_of(&value), r#""\"\\/\n\u0000é😀""#);
    }

    fn half_an_emoji_is_taken() {
        let value = parse(r#"{"text":"cut \ud83d","after":1}"#);
        assert_eq!((value.get("text").len(), value.get("after").count()), (5, Some(1)));
        assert!(value.get("text").string().starts_with("cut "));
        assert!(value.snapshot().is_some_and(|copy| copy == value));
    }

    fn what_is_not_json_is_refused() {
        for text in ["", "NaN", "Infinity", "[1,]", "{'a':1}", "01", "1 2", "\"\n\"", "// a\n1", "\u{feff}1"] {
            assert!(Json::from(text).parse().is_none(), "{text:?}");
        }
    }

    fn written_text_may_start_with_a_mark_and_its_fault_has_a_place() {
        assert!(Json::parse_written("\u{feff}{}").is_ok_and(|value| value == object! {}));
        let place = Json::parse_written("{\n  \"a\": ?}").err().map(|error| (error.line, error.column));
        assert_eq!(place, Some((2, 8)));
    }

    fn nesting_to_the_limit_is_read_written_and_compared() {
        for levels in [127, 129, NESTING] {
            let text = nested(levels, "1");
            let value = parse(&text);
            assert!(text_of(&value) == text, "{levels} levels survive");
            assert!(Json::parse_written(&text).is_ok_and(|written| written == value), "{levels} levels are written");
            assert!(value != parse(&nested(levels, "2")), "{levels} levels differ");
        }
        let [left, right] = [r#"{"x":1,"y":2}"#, r#"{"y":2,"x":1}"#].map(|leaf| parse(&nested(NESTING - 1, leaf)));
        assert!(left.is_present() && left == right);
    }

    fn nesting_past_the_limit_is_told_from_the_text() {
        let is_past = |text: String| nests_deeper(&text.into(), NESTING);
        assert!(!is_past(nested(NESTING, "1")) && is_past(nested(NESTING + 1, "1")));
        assert!(!is_past(format!(r#""\"{}""#, "[".repeat(2 * NESTING))));
    }

    fn a_search_is_literal_and_in_either_case() {
        let text = Json::from("Été (a.b) [x]\\");
        assert!(["éTÉ", "(A.B)", "[x]\\", ""].iter().all(|needle| text.mentions(needle)));
        assert!(!text.mentions("a.c") && !text.mentions(".*") && !parse("12").mentions("1"));
        assert!(!parse("12").mentions(""));
    }

    fn pretty_text_is_indented_by_two() {
        assert_eq!(parse(r#"{"a":[1],"b":{}}"#).pretty().string(), "{\n  \"a\": [\n    1\n  ],\n  \"b\": {}\n}");
        assert!(Json::default().pretty().is_missing());
    }

    fn a_clone_is_the_same_value_and_a_snapshot_only_an_equal_one() {
        let value = parse(r#"{"a":[1]}"#);
        assert!(value.is_same(&value.clone()));
        assert!(value.snapshot().is_some_and(|copy| copy == value && !copy.is_same(&value)));
    }
}
