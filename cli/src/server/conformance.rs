//! What MCP's official TypeScript clients take as an answer. They refuse a whole answer for one field of the wrong
//! type, and a host that is built on one shows nothing.
//!
//! `tests/answers/verdicts.json` holds the clients' own verdicts, and this table is tested against them.

use base64::{
    Engine,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use serde_json::{Map, Value};

/// As lenient as `atob`.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// The two families of revisions, whose answers differ.
#[derive(Clone, Copy, PartialEq)]
pub enum Era {
    /// Up to 2025-11-25, which start with `initialize`.
    Legacy,
    Modern,
}

/// One way in which an answer would not work in a real client.
#[derive(Debug, PartialEq)]
pub enum Violation {
    /// Clients refuse the answer.
    Invalid { path: String, found: String, expected: String },
    /// Clients drop the field, and what it was meant to say is lost.
    Misspelt { path: String, key: &'static str },
}

enum Shape {
    Text,
    Boolean,
    Number,
    Word(&'static [&'static str]),
    Where(&'static str, fn(&Value) -> bool),
    List(&'static Shape),
    MapOf(&'static Shape),
    Object(&'static [&'static [Field]]),
    /// A union, whose member is chosen by looking at the value.
    Union(fn(&Value) -> &'static Shape),
}
use Shape::{Boolean, List, MapOf, Number, Object, Text, Union, Where, Word};

struct Field {
    key: &'static str,
    shape: &'static Shape,
    is_required: bool,
    only_in: Option<Era>,
}

const fn required(key: &'static str, shape: &'static Shape) -> Field {
    Field { key, shape, is_required: true, only_in: None }
}

const fn optional(key: &'static str, shape: &'static Shape) -> Field {
    Field { key, shape, is_required: false, only_in: None }
}

const fn legacy(field: Field) -> Field {
    Field { only_in: Some(Era::Legacy), ..field }
}

const fn modern(field: Field) -> Field {
    Field { only_in: Some(Era::Modern), ..field }
}

const ANY_OBJECT: Shape = Object(&[]);
const COUNT: Shape = Where("a whole number from 0", |value| value.is_u64());
const BYTES: Shape = Where("bare base64", |value| {
    value.as_str().is_some_and(|text| BASE64.decode(text.split_ascii_whitespace().collect::<String>()).is_ok())
});
const PRIORITY: Shape =
    Where("a number from 0 to 1", |value| value.as_f64().is_some_and(|it| (0.0..=1.0).contains(&it)));
const TIME: Shape = Where("a date and time that ends in Z or an offset", |value| {
    let is_upper_case = |text: &&str| !text.contains([' ', 't', 'z']);
    value.as_str().filter(is_upper_case).is_some_and(|text| chrono::DateTime::parse_from_rfc3339(text).is_ok())
});

const META: &[Field] = &[optional("_meta", &ANY_OBJECT)];
const ICON: Shape = Object(&[&[
    required("src", &Text),
    optional("mimeType", &Text),
    optional("sizes", &List(&Text)),
    optional("theme", &Word(&["light", "dark"])),
]]);
const NAMED: &[Field] = &[
    required("name", &Text),
    optional("title", &Text),
    optional("description", &Text),
    optional("icons", &List(&ICON)),
];
const ANNOTATED: &[Field] = &[optional(
    "annotations",
    &Object(&[&[
        optional("audience", &List(&Word(&["user", "assistant"]))),
        optional("priority", &PRIORITY),
        optional("lastModified", &TIME),
    ]]),
)];

const SCHEMA: &[Field] = &[
    legacy(optional("properties", &MapOf(&Where("an object", |value| value.is_object() || value.is_array())))),
    legacy(optional("required", &List(&Text))),
    modern(optional("$schema", &Text)),
];
const HINTS: Shape = Object(&[&[
    optional("title", &Text),
    optional("readOnlyHint", &Boolean),
    optional("destructiveHint", &Boolean),
    optional("idempotentHint", &Boolean),
    optional("openWorldHint", &Boolean),
]]);
const EXECUTION: Shape = Object(&[&[optional("taskSupport", &Word(&["required", "optional", "forbidden"]))]]);
const TOOL: Shape = Object(&[
    NAMED,
    META,
    &[
        required("inputSchema", &Object(&[&[required("type", &Word(&["object"]))], SCHEMA])),
        optional("outputSchema", &Object(&[&[legacy(required("type", &Word(&["object"])))], SCHEMA])),
        optional("annotations", &HINTS),
        legacy(optional("execution", &EXECUTION)),
    ],
]);

const LOCATED: &[Field] = &[required("uri", &Text), optional("mimeType", &Text)];
const RESOURCE: Shape = Object(&[NAMED, LOCATED, ANNOTATED, META, &[optional("size", &Number)]]);
const TEMPLATE: Shape =
    Object(&[NAMED, ANNOTATED, META, &[required("uriTemplate", &Text), optional("mimeType", &Text)]]);
const TEXT_CONTENTS: Shape = Object(&[LOCATED, META, &[required("text", &Text)]]);
const BLOB_CONTENTS: Shape = Object(&[LOCATED, META, &[required("blob", &BYTES)]]);
const CONTENTS: Shape =
    Union(|value| if value["text"].is_string() || value["blob"].is_null() { &TEXT_CONTENTS } else { &BLOB_CONTENTS });

const TEXT_BLOCK: Shape = Object(&[ANNOTATED, META, &[required("text", &Text)]]);
const MEDIA_BLOCK: Shape = Object(&[ANNOTATED, META, &[required("data", &BYTES), required("mimeType", &Text)]]);
const EMBEDDED_BLOCK: Shape = Object(&[ANNOTATED, META, &[required("resource", &CONTENTS)]]);
const UNKNOWN_BLOCK: Shape =
    Object(&[&[required("type", &Word(&["text", "image", "audio", "resource", "resource_link"]))]]);
const BLOCK: Shape = Union(|value| match value["type"].as_str() {
    Some("text") => &TEXT_BLOCK,
    Some("image" | "audio") => &MEDIA_BLOCK,
    Some("resource") => &EMBEDDED_BLOCK,
    Some("resource_link") => &RESOURCE,
    _ => &UNKNOWN_BLOCK,
});

const PROMPT_ARGUMENT: Shape =
    Object(&[&[required("name", &Text), optional("description", &Text), optional("required", &Boolean)]]);
const PROMPT: Shape = Object(&[NAMED, META, &[optional("arguments", &List(&PROMPT_ARGUMENT))]]);

const CHANGING: &[Field] = &[optional("listChanged", &Boolean)];
const CAPABILITIES: Shape = Object(&[&[
    optional("tools", &Object(&[CHANGING])),
    optional("resources", &Object(&[CHANGING, &[optional("subscribe", &Boolean)]])),
    optional("prompts", &Object(&[CHANGING])),
    optional("logging", &ANY_OBJECT),
    optional("completions", &ANY_OBJECT),
    optional("experimental", &MapOf(&ANY_OBJECT)),
    optional("extensions", &MapOf(&ANY_OBJECT)),
    legacy(optional("tasks", &ANY_OBJECT)),
]]);
const GREETING: &[Field] = &[required("capabilities", &CAPABILITIES), optional("instructions", &Text)];
const IMPLEMENTATION: Shape = Object(&[NAMED, &[required("version", &Text), optional("websiteUrl", &Text)]]);

const RESULT: &[Field] = &[optional("_meta", &ANY_OBJECT), modern(required("resultType", &Word(&["complete"])))];
const CACHED: &[Field] =
    &[modern(required("ttlMs", &COUNT)), modern(required("cacheScope", &Word(&["public", "private"])))];
const PAGED: &[Field] = &[optional("nextCursor", &Text)];
const CALLED: &[Field] = &[
    legacy(optional("content", &List(&BLOCK))),
    modern(required("content", &List(&BLOCK))),
    legacy(optional("structuredContent", &ANY_OBJECT)),
    modern(optional("structuredContent", &Where("any JSON", |_| true))),
    optional("isError", &Boolean),
];

const RESULTS: &[(&str, Shape)] = &[
    (
        "initialize",
        Object(&[META, GREETING, &[required("protocolVersion", &Text), required("serverInfo", &IMPLEMENTATION)]]),
    ),
    ("server/discover", Object(&[META, GREETING, &[required("supportedVersions", &List(&Text))]])),
    ("tools/list", Object(&[RESULT, CACHED, PAGED, &[required("tools", &List(&TOOL))]])),
    ("tools/call", Object(&[RESULT, CALLED])),
    ("resources/list", Object(&[RESULT, CACHED, PAGED, &[required("resources", &List(&RESOURCE))]])),
    ("resources/templates/list", Object(&[RESULT, CACHED, PAGED, &[required("resourceTemplates", &List(&TEMPLATE))]])),
    ("resources/read", Object(&[RESULT, CACHED, &[required("contents", &List(&CONTENTS))]])),
    ("prompts/list", Object(&[RESULT, CACHED, PAGED, &[required("prompts", &List(&PROMPT))]])),
];

/// What is wrong with the result of `method`.
pub fn violations(method: &str, result: &Value, era: Era) -> Vec<Violation> {
    let mut walk = Walk { era, violations: Vec::new() };
    if let Some((_, shape)) = RESULTS.iter().find(|(name, _)| *name == method) {
        walk.value(shape, result, "", "");
    }
    walk.violations
}

impl Shape {
    fn admits(&self, value: &Value) -> bool {
        match self {
            Text => value.is_string(),
            Boolean => value.is_boolean(),
            Number => value.is_number(),
            Word(words) => words.iter().any(|word| value == word),
            Where(_, test) => test(value),
            List(_) => value.is_array(),
            MapOf(_) | Object(_) | Union(_) => value.is_object(),
        }
    }

    fn description(&self) -> String {
        match self {
            Text => "a string".into(),
            Boolean => "true or false".into(),
            Number => "a number".into(),
            Word(words) => words.iter().map(|word| format!("\"{word}\"")).collect::<Vec<_>>().join(" or "),
            Where(description, _) => (*description).into(),
            List(_) => "an array".into(),
            MapOf(_) | Object(_) | Union(_) => "an object".into(),
        }
    }
}

struct Walk {
    era: Era,
    violations: Vec<Violation>,
}

impl Walk {
    fn value(&mut self, shape: &Shape, value: &Value, path: &str, alternative: &str) {
        if !shape.admits(value) {
            let path = if path.is_empty() { "the result" } else { path }.to_owned();
            let found = mcp_host::Json::from(value.clone()).brief();
            return self.violations.push(Violation::Invalid {
                path,
                found,
                expected: shape.description() + alternative,
            });
        }
        match (shape, value) {
            (Union(choose), _) => self.value(choose(value), value, path, alternative),
            (List(item), Value::Array(items)) => {
                items.iter().enumerate().for_each(|(index, it)| self.value(item, it, &format!("{path}[{index}]"), ""));
            }
            (MapOf(item), Value::Object(entries)) => {
                entries.iter().for_each(|(key, it)| self.value(item, it, &joined(path, key), ""));
            }
            (Object(groups), Value::Object(entries)) => {
                groups.iter().copied().flatten().for_each(|field| self.field(field, entries, path));
            }
            _ => {}
        }
    }

    fn field(&mut self, field: &Field, owner: &Map<String, Value>, path: &str) {
        if field.only_in.is_some_and(|era| era != self.era) {
            return;
        }
        if let Some(value) = owner.get(field.key) {
            let alternative = if field.is_required { "" } else { ", or be left out" };
            self.value(field.shape, value, &joined(path, field.key), alternative);
        } else if let Some((key, _)) = owner.iter().find(|(key, value)| stands_for(field.key, key, value)) {
            self.violations.push(Violation::Misspelt { path: joined(path, key), key: field.key });
        } else if field.is_required {
            let (path, expected) = (joined(path, field.key), field.shape.description());
            self.violations.push(Violation::Invalid { path, found: "missing".into(), expected });
        }
    }
}

/// Whether `key` is `known` as another language spells it, and says something that its absence does not.
fn stands_for(known: &str, key: &str, value: &Value) -> bool {
    match known {
        // `meta` is also an ordinary word, so it counts only when it holds what views need.
        "_meta" => {
            let is_for_views = |name: &String| name == "ui" || name.starts_with("ui/") || name.starts_with("openai/");
            key == "meta" && value.as_object().is_some_and(|meta| meta.keys().any(is_for_views))
        }
        "$schema" => false,
        "isError" if value == false => false,
        _ => !value.is_null() && known.eq_ignore_ascii_case(&key.replace(['_', '-'], "")),
    }
}

fn joined(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}
