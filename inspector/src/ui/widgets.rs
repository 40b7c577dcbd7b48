//! The small pieces that every panel is built from.

use mcp_host::{Json, Millis};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;
use yew::virtual_dom::{AttributeOrProperty, Attributes};

/// Outlines on a 16-unit grid.
pub mod icons {
    pub const LEFT_PANEL: &str = "M2 3h12v10H2zM6 3v10";
    pub const RIGHT_PANEL: &str = "M2 3h12v10H2zM10 3v10";
    pub const RELOAD: &str = "M13 8a5 5 0 1 1-1.6-3.7L13 6M13 2.5V6H9.5";
    pub const NEW: &str = "M7 3H3v10h10V9M6.5 9.5 7 7l5-5 2 2-5 5z";
    pub const CLOSE: &str = "m4 4 8 8m0-8-8 8";
    pub const EXPAND: &str = "M9.5 2.5h4v4m-7 7h-4v-4m11-7L9 7m-6.5 6.5L7 9";
    pub const PIP: &str = "M2 3h12v10H2zM8 8h4v3H8z";
    pub const SEND: &str = "M8 13V3M3.5 7.5 8 3l4.5 4.5";
    pub const STOP: &str = "M5 5h6v6H5z";
    pub const SAVE: &str = "M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10";
    pub const COPY: &str = "M5.5 5.5h8v8h-8zM10.5 3v-.5h-8v8H3";
    pub const CLEAR: &str = "M3 4.5h10M6 4.5v-2h4v2m1.8 0-.6 9H4.8l-.6-9";
    pub const EXTERNAL: &str = "M7 3.5H3.5v9h9V9M9.5 2.5h4v4m0-4L7.5 8.5";
    pub const TOOL: &str = "m5.5 4.5-3.5 3.5 3.5 3.5m5-7L14 8l-3.5 3.5";
}

pub fn icon(path: &'static str) -> Html {
    html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
}

/// One element with a class, round some text.
pub fn text(tag: &'static str, class: &'static str, text: &str) -> Html {
    wrap(tag, class, vec![Html::from(text.to_owned())])
}

/// One element with a class, round a fixed number of children. It keeps `html!`, and so the wasm, small.
pub fn wrap(tag: &'static str, class: &'static str, children: Vec<Html>) -> Html {
    let mut element = yew::virtual_dom::VTag::new(tag);
    if !class.is_empty() {
        // `add_attribute` would make a hash map for each element.
        element.attributes = Attributes::Dynamic {
            keys: &["class"],
            values: [Some(AttributeOrProperty::Attribute(class.into()))].into(),
        };
    }
    element.add_children(children);
    element.into()
}

pub fn list(children: Vec<Html>) -> Html {
    yew::virtual_dom::VList::with_children(children, None).into()
}

/// Keeps its slot among its siblings even when there is nothing to show.
pub fn when(condition: bool, content: &dyn Fn() -> Html) -> Html {
    if condition { content() } else { Html::default() }
}

pub fn badge(class: &'static str, label: &str) -> Html {
    wrap("span", "badge", vec![text("span", class, label)])
}

/// A button with no handler is disabled.
pub fn button(class: &'static str, label: &str, onclick: Option<Callback<MouseEvent>>) -> Html {
    html! { <button type="button" {class} disabled={onclick.is_none()} {onclick}>{label.to_owned()}</button> }
}

pub fn icon_button(path: &'static str, label: &'static str, onclick: Callback<MouseEvent>) -> Html {
    toggle_button(path, label, None, onclick)
}

pub fn toggle_button(
    path: &'static str,
    label: &'static str,
    is_on: Option<bool>,
    onclick: Callback<MouseEvent>,
) -> Html {
    html! {
        <button type="button" class="icon-button" title={label} aria-label={label} aria-pressed={is_on.map(flag)} {onclick}>{icon(path)}</button>
    }
}

pub fn copy_button(label: &'static str, text: impl Fn() -> String + 'static) -> Html {
    icon_button(icons::COPY, label, Callback::from(move |_| copy(&text())))
}

fn copy(text: &str) {
    // There is no clipboard on a plain http page.
    if let Some(clipboard) =
        web_sys::window().map(|window| window.navigator().clipboard()).filter(|clipboard| clipboard.is_object())
    {
        let copying = clipboard.write_text(text);
        wasm_bindgen_futures::spawn_local(async move { drop(wasm_bindgen_futures::JsFuture::from(copying).await) });
    }
}

pub fn flag(is_on: bool) -> &'static str {
    if is_on { "true" } else { "false" }
}

/// The control that an event came from. Inputs, selects and text areas all have the `value` that is read from it.
pub fn control_of(event: &Event) -> Option<HtmlInputElement> {
    event.target().map(JsCast::unchecked_into)
}

pub fn value_of(event: &Event) -> String {
    control_of(event).map(|control| control.value()).unwrap_or_default()
}

/// Gives a control a value that is written only when it changes. Yew's own is written on every render, over whatever
/// is being typed.
pub fn holding(value: &Json, control: Html) -> Html {
    with_property("value", value, control)
}

/// `html!` cannot set these as properties, since it gives their names a meaning of its own.
fn with_property(name: &'static str, value: &Json, mut control: Html) -> Html {
    if let Html::VTag(tag) = &mut control {
        std::rc::Rc::make_mut(tag).add_property(name, value.js().clone());
    }
    control
}

pub fn field(label: &str, control: Html) -> Html {
    wrap("label", "field", vec![text("span", "label", label), control])
}

/// Options are `(value, label)`.
pub fn select(label: &str, options: &[(&str, &str)], value: &str, choose: Callback<String>) -> Html {
    let option = |(option, name): &(&str, &str)| {
        with_property("selected", &(*option == value).into(), holding(&Json::from(*option), text("option", "", name)))
    };
    html! {
        <select aria-label={label.to_owned()} onchange={choose.reform(|event| value_of(&event))}>{list(options.iter().map(option).collect())}</select>
    }
}

/// One with no handler is disabled.
pub fn checkbox(label: &str, is_on: bool, toggle: Option<Callback<String>>) -> Html {
    let onchange = toggle.map(|toggle| toggle.reform(|_: Event| String::new()));
    let input = html! { <input type="checkbox" checked={is_on} disabled={onchange.is_none()} {onchange} /> };
    wrap("label", "check", vec![input, text("span", "", label)])
}

pub struct Tab {
    pub label: &'static str,
    pub badge: Html,
    pub is_selected: bool,
    pub select: Callback<MouseEvent>,
}

pub fn tabs(class: &'static str, label: &'static str, tabs: Vec<Tab>) -> Html {
    let tab = |tab: Tab| html! { <button type="button" role="tab" aria-selected={flag(tab.is_selected)} onclick={tab.select}>{tab.label}{tab.badge}</button> };
    let onkeydown = |event: KeyboardEvent| {
        let from = control_of(&event);
        let to = match event.key().as_str() {
            "ArrowRight" => from.and_then(|tab| tab.next_element_sibling()),
            "ArrowLeft" => from.and_then(|tab| tab.previous_element_sibling()),
            _ => None,
        };
        if let Some(tab) = to.map(JsCast::unchecked_into::<HtmlElement>) {
            let _ = tab.focus();
            tab.click();
        }
    };
    html! { <div {class} role="tablist" aria-label={label} {onkeydown}>{list(tabs.into_iter().map(tab).collect())}</div> }
}

pub fn duration(time: Millis) -> String {
    if time < 1_000 { format!("{time} ms") } else { format!("{}.{} s", time / 1_000, time / 100 % 10) }
}

/// A section that draws its body only while it is open.
pub fn disclosure(class: &'static str, summary: Html, body: impl Fn() -> Html + 'static) -> Html {
    let body: std::rc::Rc<dyn Fn() -> Html> = std::rc::Rc::new(body);
    lazy_details(DisclosureProps { class, summary, body, starts_open: false })
}

pub fn lazy_details(props: DisclosureProps) -> Html {
    html! { <Disclosure ..props /> }
}

#[derive(Properties)]
pub struct DisclosureProps {
    pub class: &'static str,
    pub summary: Html,
    pub body: std::rc::Rc<dyn Fn() -> Html>,
    pub starts_open: bool,
}

impl PartialEq for DisclosureProps {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

struct Disclosure {
    is_open: bool,
}

impl Component for Disclosure {
    type Message = ();
    type Properties = DisclosureProps;

    fn create(context: &Context<Self>) -> Self {
        Disclosure { is_open: context.props().starts_open }
    }

    fn update(&mut self, _: &Context<Self>, (): ()) -> bool {
        self.is_open ^= true;
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let props = context.props();
        let toggle = html! {
            <button type="button" class="summary" aria-expanded={flag(self.is_open)} onclick={context.link().callback(|_| ())}>{props.summary.clone()}</button>
        };
        wrap("div", props.class, vec![toggle, when(self.is_open, &|| wrap("div", "details", vec![(props.body)()]))])
    }
}

/// Scrolls a box just far enough to show the row at `top`.
pub fn reveal(scroller: &web_sys::Element, top: i32, height: i32) {
    let position = scroller.scroll_top();
    scroller.scroll_to_with_x_and_y(0.0, position.max(top + height - scroller.client_height()).min(top).into());
}
