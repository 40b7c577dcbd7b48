//! The message box, with the app context that will go with the next message.

use super::Ui;
use super::widgets::{control_of, holding, icon_button, icons, list, text, value_of, when, wrap};
use mcp_host::model::content::text_of;
use mcp_host::{Intent, Json};
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn composer(ui: &Ui) -> Html {
    let send = ui.on_value(Intent::Send);
    let (draft, typed) = (ui.props.draft.clone(), ui.props.draft.clone());
    let submit = Callback::from(move |event: Event| {
        let area =
            control_of(&event).and_then(|target| target.closest(".composer").ok()??.query_selector("textarea").ok()?);
        if let Some(area) = area.map(JsCast::unchecked_into::<HtmlInputElement>) {
            let message = area.value();
            area.set_value("");
            draft.take();
            send.emit(message);
        }
    });
    let oninput = move |event: InputEvent| *typed.borrow_mut() = value_of(&event);
    let on_enter = submit.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.shift_key() && !event.is_composing() {
            event.prevent_default();
            on_enter.emit(event.into());
        }
    };
    let action = if ui.host.is_model_busy() {
        icon_button(icons::STOP, "Stop the model", ui.intent(Intent::StopModel))
    } else {
        icon_button(icons::SEND, "Send", submit.reform(Event::from))
    };
    let area = html! { <textarea rows="1" aria-label="Message" placeholder="Send a message…" {onkeydown} {oninput} /> };
    html! {
        <div class="dock">
            {context(ui)}
            <div class="composer" part="composer">
                {holding(&ui.props.draft.borrow().as_str().into(), area)}
                {action}
            </div>
        </div>
    }
}

fn context(ui: &Ui) -> Html {
    let model = ui.host.model_view();
    let (latest, host) = (model.latest_context(), model.profile().filter(|_| ui.is_comparing()));
    let context = Json::from(latest);
    when(latest.is_some(), &|| {
        let said = Some(text_of(&context.get("content"), 300)).filter(|text| !text.is_empty());
        let said = said.unwrap_or_else(|| context.get("structuredContent").or(context.get("content")).brief());
        let title = host.map_or("Model context".into(), |host| format!("Model context in {}", host.label));
        let parts = list(vec![text("strong", "", &title), wrap("span", "grow", vec![said.into()])]);
        html! { <div class="context" part="model-context">{parts}</div> }
    })
}
