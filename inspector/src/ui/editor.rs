//! Text inputs: the JSON editor that points at mistakes, and single lines.

use super::widgets::{button, control_of, flag, holding, text, value_of, when, wrap};
use mcp_host::Json;
use mcp_host::findings::size_text;
use mcp_host::json::{Kind, SyntaxError};
use mcp_host::workbench::Draft;
use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

/// A text area this long takes the browser noticeable time to lay out, so it opens only when asked.
const LARGE: usize = 200_000;

/// Sends its value when it is committed.
pub fn line_input(value: &str, placeholder: &str, commit: Callback<String>) -> Html {
    holding(
        &value.into(),
        html! { <input placeholder={placeholder.to_owned()} spellcheck="false" onchange={commit.reform(|event| value_of(&event))} /> },
    )
}

pub fn submit_line(label: &str, initial: &str, action: &'static str, submit: Callback<String>) -> Html {
    let onclick = Callback::from(move |event: MouseEvent| {
        if let Some(input) = control_of(&event).and_then(|button| button.previous_element_sibling()) {
            submit.emit(input.unchecked_into::<HtmlInputElement>().value());
        }
    });
    let input =
        holding(&initial.into(), html! { <input class="code" aria-label={label.to_owned()} spellcheck="false" /> });
    wrap("div", "actions", vec![input, button("button", action, Some(onclick))])
}

pub fn json_editor(label: &'static str, draft: &Draft, edit: Callback<String>) -> Html {
    html! { <Editor {label} value={draft.value().clone()} typed={draft.text().clone()} error={draft.error().cloned()} {edit} /> }
}

#[derive(Properties)]
struct Props {
    label: &'static str,
    value: Json,
    typed: Json,
    error: Option<SyntaxError>,
    edit: Callback<String>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        self.value.is_same(&other.value) && self.typed.is_same(&other.typed)
    }
}

#[derive(Default)]
struct Editor {
    area: NodeRef,
    shows_large: bool,
}

enum Action {
    ShowLarge,
    GoToError,
}

impl Component for Editor {
    type Message = Action;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Editor::default()
    }

    fn update(&mut self, context: &Context<Self>, action: Action) -> bool {
        match (action, self.area.cast::<HtmlTextAreaElement>(), &context.props().error) {
            (Action::GoToError, Some(area), Some(error)) => {
                let offset = offset_of(&area.value(), error);
                let _ = area.focus();
                let _ = area.set_selection_range(offset.saturating_sub(1), offset);
            }
            _ => self.shows_large = true,
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Props { label, value, typed, error, edit } = context.props();
        let shown = if typed.is_string() { typed.clone() } else { readable(value) };
        if shown.len() > LARGE && !self.shows_large && !typed.is_string() {
            let open = button(
                "button",
                &format!("Edit {} of JSON", size_text(shown.len())),
                Some(context.link().callback(|_| Action::ShowLarge)),
            );
            return wrap("div", "field", vec![text("span", "label", label), open]);
        }
        let rows = shown.head(600).lines().count().clamp(2, 10).to_string();
        let area = html! {
            <textarea class="code editor" wrap="off" ref={&self.area} {rows} spellcheck="false" aria-invalid={flag(error.is_some())}
                oninput={edit.reform(|event: InputEvent| value_of(&event))} />
        };
        let go_to_error = || {
            button(
                "link error",
                &format!("Not valid: {}", error.as_ref().map_or("", |error| &error.message)),
                Some(context.link().callback(|_| Action::GoToError)),
            )
        };
        html! {
            <div class="field">
                {super::widgets::field(label, holding(&shown, area))}
                <div role="alert">{when(error.is_some(), &go_to_error)}</div>
            </div>
        }
    }
}

/// Indented JSON. A text area's cost goes by its lines, so in a large value each item of an array gets just one.
fn readable(value: &Json) -> Json {
    let pretty = value.pretty().or("".into());
    if pretty.len() > LARGE / 10 { spread(value, "") } else { pretty }
}

fn spread(value: &Json, indent: &str) -> Json {
    let inner = format!("{indent}  ");
    let member = |(key, value): &(String, Json)| {
        Json::from(key).serialize().unwrap_or_default().followed_by(&": ".into()).followed_by(&spread(value, &inner))
    };
    let (open, lines, close): (_, Vec<Json>, _) = match value.kind() {
        Kind::Array if !value.is_empty() => ("[", value.items().iter().filter_map(Json::serialize).collect(), "]"),
        Kind::Object if !value.is_empty() && indent.len() < 8 => {
            ("{", value.entries().iter().map(member).collect(), "}")
        }
        _ => return value.serialize().unwrap_or_default(),
    };
    let separator = Json::from(format!(",\n{inner}"));
    let body =
        lines.into_iter().reduce(|text, line| text.followed_by(&separator).followed_by(&line)).unwrap_or_default();
    Json::from(format!("{open}\n{inner}")).followed_by(&body).followed_by(&format!("\n{indent}{close}").into())
}

/// The error's place in UTF-16 units. Its column counts bytes.
fn offset_of(text: &str, error: &SyntaxError) -> u32 {
    let line_start: usize = text.split_inclusive('\n').take(error.line.saturating_sub(1)).map(str::len).sum();
    text.char_indices()
        .take_while(|(index, _)| *index < line_start + error.column)
        .map(|(_, character)| character.len_utf16() as u32)
        .sum()
}
