//! The input form that is generated from a tool's schema.

use super::Ui;
use super::memo::memo;
use super::widgets::{field, flag, holding, list, select, text, value_of, when, wrap};
use mcp_host::json::Kind;
use mcp_host::model::tool::Tool;
use mcp_host::workbench::Field;
use mcp_host::{Intent, Json};
use yew::prelude::*;

/// The JSON editor holds any more.
const MOST_FIELDS: usize = 60;
/// A longer value is left to the JSON editor.
const LONGEST_VALUE: usize = 20_000;

pub fn form(ui: &Ui, tool: &Tool) -> Html {
    let input = ui.host.editor().input();
    let form = Form {
        schema: tool.definition.get("inputSchema"),
        value: input.value().clone(),
        typed: input.fields().to_vec(),
        is_locked: input.error().is_some(),
        send: ui.props.send.clone(),
    };
    let selection = ui.host.editor().selections();
    let mut inputs = vec![selection.into(), form.schema.clone(), form.value.clone(), form.is_locked.into()];
    inputs.extend(form.typed.iter().flat_map(|Field { name, text, .. }| [name.into(), text.into()]));
    memo(inputs, move || list(vec![fieldset(&form, selection)]))
}

struct Form {
    schema: Json,
    value: Json,
    typed: Vec<Field>,
    /// While the JSON is broken, the form would overwrite it.
    is_locked: bool,
    send: Callback<Intent>,
}

/// It has a new key for each selection, so nothing half typed carries over to another tool.
fn fieldset(form: &Form, key: u32) -> Html {
    let properties = form.schema.get("properties").entries();
    let fields =
        properties.iter().take(MOST_FIELDS).map(|(name, schema)| property(form, name, &resolve(&form.schema, schema)));
    html! {
        <fieldset {key} class="form" disabled={form.is_locked} aria-label="Input">
            {list(fields.collect())}
            {when(properties.len() > MOST_FIELDS, &|| text("p", "hint", "The other fields can be set in the JSON."))}
        </fieldset>
    }
}

/// Sees through a local `$ref`, and through the "or null" that optional fields often have.
fn resolve(root: &Json, schema: &Json) -> Json {
    let branches: Vec<_> = schema
        .get("anyOf")
        .or(schema.get("oneOf"))
        .items()
        .into_iter()
        .filter(|branch| !branch.get("type").is("null"))
        .collect();
    let schema = match branches.as_slice() {
        [only] => only.merged(schema),
        _ if !branches.is_empty() && branches.iter().all(|branch| branch.has("const")) => {
            schema.with("enum", branches.iter().map(|branch| branch.get("const")).collect())
        }
        _ => schema.clone(),
    };
    let target = schema
        .get("$ref")
        .string()
        .strip_prefix("#/")
        .map(|path| path.split('/').fold(root.clone(), |value, key| value.get(key)));
    Json::from(target).merged(&schema)
}

fn property(form: &Form, name: &str, schema: &Json) -> Html {
    let value = form.value.get(name);
    let kind = schema
        .get("type")
        .text()
        .or(schema.get("type").strings().into_iter().find(|kind| kind != "null"))
        .unwrap_or_default();
    let label = format!("{name}{}", if form.schema.get("required").includes(name) { " *" } else { "" });
    let set = {
        let name = name.to_owned();
        form.send.reform(move |value| Intent::EditArgument(name.clone(), value))
    };
    let mut options = if kind == "boolean" { vec![true.into(), false.into()] } else { schema.get("enum").items() };
    let typed = form.typed.iter().find(|field| field.name == name);
    let (control, blanks) = if !options.is_empty() {
        options.extend(Some(Json::null()).filter(|null| takes_null(schema) && !options.contains(null)));
        (choice(&label, &options, &value, set), Html::default())
    } else if kind == "string" && (value.is_string() || !value.is_present()) {
        let edit = set.reform(|text: String| Json::from(Some(text).filter(|text| !text.is_empty())));
        (text_control(schema, &kind, &value, edit), blanks(schema, &value, &set))
    } else {
        let (shown, name) = (typed.map(|field| field.text.as_str().into()).or(value.serialize()), name.to_owned());
        let edit = form.send.reform(move |text| Intent::TypeArgument(name.clone(), text));
        (text_control(schema, &kind, &shown.into(), edit), Html::default())
    };
    let problem = typed
        .and_then(|field| field.error.as_ref())
        .map(|error| html! { <span class="hint error" role="alert">{format!("Not valid: {}", error.message)}</span> });
    let about = schema.get("description").head(200);
    wrap(
        "div",
        "field",
        vec![
            field(&label, control),
            blanks,
            problem.unwrap_or_default(),
            when(!about.is_empty(), &|| text("span", "hint", &about)),
        ],
    )
}

fn takes_null(schema: &Json) -> bool {
    let branches = schema.get("anyOf").or(schema.get("oneOf")).items();
    let is_null = |schema: &Json| schema.get("type").is("null") || schema.get("type").includes("null");
    is_null(schema) || branches.iter().any(is_null) || schema.get("nullable").is_true()
}

/// An empty box leaves its argument out, so these say when it is to be `""` or `null`.
fn blanks(schema: &Json, value: &Json, set: &Callback<Json>) -> Html {
    let chip = |blank: Json, label: &'static str| {
        let (is_on, shown) = (*value == blank, blank.brief());
        let onclick = set.reform(move |_| if is_on { Json::default() } else { blank.clone() });
        html! { <button type="button" title={label} aria-label={label} aria-pressed={flag(is_on)} {onclick}>{shown}</button> }
    };
    let offers_null = takes_null(schema) || value.kind() == Kind::Null;
    when(value.is_empty(), &|| {
        wrap("span", "blanks", vec![chip("".into(), "Empty string"), when(offers_null, &|| chip(Json::null(), "null"))])
    })
}

fn as_text(value: &Json) -> String {
    value.text().unwrap_or_else(|| value.serialize().unwrap_or_default().string())
}

fn choice(label: &str, options: &[Json], value: &Json, set: Callback<Json>) -> Html {
    let encode = |value: &Json| value.serialize().unwrap_or_default().string();
    let is_unlisted = !value.is_missing() && !options.contains(value);
    let texts: Vec<_> = options
        .iter()
        .take(1_000)
        .chain(is_unlisted.then_some(value))
        .map(|option| (encode(option), as_text(option)))
        .collect();
    let options: Vec<_> = [("", "Not set")]
        .into_iter()
        .chain(texts.iter().map(|(value, label)| (value.as_str(), label.as_str())))
        .collect();
    select(
        label,
        &options,
        &encode(value),
        set.reform(|encoded: String| Json::from(encoded).parse().unwrap_or_default()),
    )
}

fn text_control(schema: &Json, kind: &str, shown: &Json, edit: Callback<String>) -> Html {
    if shown.len() > LONGEST_VALUE {
        return text("span", "hint", "This is large. Edit it in the JSON.");
    }
    let placeholder = if kind == "string" && !shown.is_missing() {
        shown.brief()
    } else if schema.has("default") {
        as_text(&schema.get("default")).chars().take(80).collect()
    } else {
        kind.to_owned()
    };
    // A text area that grows, since an input would drop the line breaks of a string that has them.
    let control = html! {
        <textarea rows="1" class={(kind != "string").then_some("code")} {placeholder} spellcheck="false" oninput={edit.reform(|event: InputEvent| value_of(&event))} />
    };
    holding(&shown.clone().or("".into()), control)
}
