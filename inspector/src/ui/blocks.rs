//! MCP content blocks as a person sees them. All of it is untrusted: text stays text, and nothing is fetched.

use super::memo::memo;
use super::widgets::{list, text, when, wrap};
use mcp_host::Json;
use mcp_host::findings::size_text;
use yew::prelude::*;

const LONGEST_TEXT: usize = 20_000;
const MOST_BLOCKS: usize = 100;

pub fn blocks(content: &Json) -> Html {
    let content = content.clone();
    memo(vec![content.clone()], move || {
        let count = if content.is_array() { content.len() } else { 0 };
        let more =
            || text("p", "hint", &format!("{} more blocks are in the trace.", count.saturating_sub(MOST_BLOCKS)));
        list(vec![
            list((0..count.min(MOST_BLOCKS)).map(|index| block(&content.at(index))).collect()),
            when(count > MOST_BLOCKS, &more),
        ])
    })
}

fn block(block: &Json) -> Html {
    let resource = block.get("resource");
    let titled = |title: &Json, body: Html| wrap("div", "resource", vec![text("code", "", &title.head(300)), body]);
    match block.get("type").string().as_str() {
        "text" => paragraph(&block.get("text")),
        "image" | "audio" => media(block, &block.get("data")),
        "resource" if resource.has("text") => titled(&resource.get("uri"), paragraph(&resource.get("text"))),
        "resource" => titled(&resource.get("uri"), media(&resource, &resource.get("blob"))),
        "resource_link" => titled(&block.get("uri"), paragraph(&block.get("title").or(block.get("name")))),
        _ => text("p", "hint", &format!("Not a content block: {}", block.brief())),
    }
}

pub fn paragraph(content: &Json) -> Html {
    let rest =
        if content.len() > LONGEST_TEXT { format!("… ({} in all)", size_text(content.len())) } else { String::new() };
    text("p", "text", &(content.head(LONGEST_TEXT) + &rest))
}

fn media(owner: &Json, data: &Json) -> Html {
    let mime = owner.get("mimeType").head(100);
    let bare = mime.split([';', ',']).next().unwrap_or_default();
    let url = Json::from(format!("data:{bare};base64,")).followed_by(data);
    match bare.split('/').next() {
        Some("image") if data.is_string() => image("", url, "Image from the tool"),
        Some("audio") if data.is_string() => {
            html! { <audio controls=true ~src={url.js().clone()} aria-label="Audio from the tool" /> }
        }
        _ => text(
            "p",
            "hint",
            &format!("{} of {}", size_text(data.len() / 4 * 3), if mime.is_empty() { "data" } else { &mime }),
        ),
    }
}

pub fn image(class: &'static str, url: Json, alt: &'static str) -> Html {
    html! { <img {class} ~src={url.js().clone()} {alt} /> }
}
