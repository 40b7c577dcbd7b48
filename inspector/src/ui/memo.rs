//! A part of the UI that is too costly to draw on every render.

use mcp_host::Json;
use std::rc::Rc;
use yew::prelude::*;

/// Draws again only when one of `inputs` is no longer the very same value.
pub fn memo(inputs: Vec<Json>, draw: impl Fn() -> Html + 'static) -> Html {
    let props = Props { inputs, draw: Rc::new(draw) };
    html! { <Memo ..props /> }
}

#[derive(Properties)]
struct Props {
    inputs: Vec<Json>,
    draw: Rc<dyn Fn() -> Html>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        self.inputs.len() == other.inputs.len() && self.inputs.iter().zip(&other.inputs).all(|(a, b)| a.is_same(b))
    }
}

struct Memo;

impl Component for Memo {
    type Message = ();
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Memo
    }

    fn view(&self, context: &Context<Self>) -> Html {
        (context.props().draw)()
    }
}
