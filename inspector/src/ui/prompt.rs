//! The question that waits for the person: the oldest one, over the conversation.

use super::Ui;
use super::json_tree::tree;
use super::widgets::{button, control_of, field, list, text, when, wrap};
use mcp_host::model::prompt::{Download, DownloadSource, Prompt, Question};
use mcp_host::{Intent, Json, object};
use wasm_bindgen::prelude::*;
use web_sys::{File, FileReader};
use yew::prelude::*;

pub fn prompt(ui: &Ui) -> Html {
    // Keyed, so that a press meant for one question never lands on the next.
    let prompts = ui.host.prompts();
    list(prompts.first().map(|prompt| dialog(ui, prompt, prompts.len() - 1)).into_iter().collect())
}

fn dialog(ui: &Ui, prompt: &Prompt, waiting: usize) -> Html {
    let data = |value: &Json| wrap("div", "snippet", vec![tree(value, 3)]);
    let (title, body, yes) = match &prompt.question {
        Question::OpenLink(url) => ("Open this link?".into(), text("p", "url", &head(url, 2_000)), "Open link"),
        Question::Download(files) => {
            ("Download from the app?".into(), wrap("ul", "", files.iter().map(download).collect()), "Download")
        }
        Question::Sampling(params) => ("Let the app ask the model?".into(), data(params), "Allow"),
        Question::UnlistedTool(call) => (
            format!("Let the app call {}, which is not in tools/list?", head(&call.name, 100)),
            data(&call.arguments),
            "Allow",
        ),
        Question::UnaskedCall(call) => {
            let reason = "It is not marked read-only. The view that asks shows recorded data or repeats a call, and you have not used it.";
            let body = list(vec![text("p", "hint", reason), data(&call.arguments)]);
            (format!("Let the app call {} on the live server?", head(&call.name, 100)), body, "Allow")
        }
        Question::ModelCall(call) => (format!("Let the model call {}?", call.name), data(&call.arguments), "Allow"),
        Question::Checkout(session) => (
            "Simulated checkout".into(),
            list(vec![text("p", "hint", "No payment is made and no order is placed."), data(session)]),
            "Simulate payment",
        ),
        Question::SelectFiles => (
            "Give the app these files?".into(),
            list(vec![
                wrap("ul", "", ui.host.views().uploads().iter().map(|file| text("li", "", &file.name)).collect()),
                file_input(ui),
            ]),
            "Share files",
        ),
    };
    let decide = |allow| ui.intent(Intent::Decide { prompt: prompt.id, allow });
    let (send, id) = (ui.props.send.clone(), prompt.id);
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            send.emit(Intent::Decide { prompt: id, allow: false });
        }
    };
    let actions = vec![
        wrap("span", "grow hint", vec![when(waiting > 0, &|| format!("{waiting} more waiting").into())]),
        button("button", "Decline", Some(decide(false))),
        button("button primary", yes, Some(decide(true))),
    ];
    let parts =
        list(vec![text("strong", "", &title), wrap("div", "body", vec![body]), wrap("div", "actions", actions)]);
    html! { <div key={id} class="prompt" part="prompt" role="alertdialog" aria-label={title} tabindex="-1" {onkeydown}>{parts}</div> }
}

fn head(text: &str, length: usize) -> String {
    text.chars().take(length).collect()
}

fn download(file: &Download) -> Html {
    let source =
        if let DownloadSource::Url(url) = &file.source { text("p", "url", &head(url, 2_000)) } else { Html::default() };
    wrap("li", "", vec![file.name.clone().into(), source])
}

fn file_input(ui: &Ui) -> Html {
    let send = ui.props.send.clone();
    let onchange = move |event: Event| {
        let files = control_of(&event).and_then(|input| input.files());
        for file in files.iter().flat_map(|files| (0..files.length()).filter_map(|index| files.item(index))) {
            let _ = read(&file, send.clone());
        }
    };
    field("Add files", html! { <input type="file" multiple=true {onchange} /> })
}

fn read(file: &File, send: Callback<Intent>) -> Result<(), JsValue> {
    let reader = FileReader::new()?;
    let (about, done) = (object! { "fileName" => file.name(), "mimeType" => file.type_() }, reader.clone());
    let add =
        Closure::once_into_js(move || send.emit(Intent::AddFile(about.with("dataUrl", done.result().ok().into()))));
    reader.set_onloadend(Some(add.unchecked_ref()));
    reader.read_as_data_url(file)
}

/// Takes the focus to a new question, if it was in the element. It goes to the dialog and not to a button, so that an
/// app cannot time its request to catch a key press.
pub fn focus(root: &web_sys::Element) {
    if let (Ok(Some(dialog)), Ok(true)) = (root.query_selector(".prompt"), root.matches(":focus-within, :hover")) {
        let _ = dialog.unchecked_into::<web_sys::HtmlElement>().focus();
    }
}
