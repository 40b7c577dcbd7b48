//! The look of each host's conversation. A shell sets the variables that `styles/conversation.css` lays out with.

use stylist::manager::StyleManager;
use stylist::{Style, css};

pub struct Shells(Vec<(&'static str, Style)>);

impl Shells {
    /// stylist writes `<style>` elements, which a page's policy may block and which it never removes. So they go in a
    /// node that is in no document, and the element adopts the text.
    pub fn new() -> Shells {
        let claude = css! {r#"
            --page: light-dark(#faf9f5, #262624);
            --ink: light-dark(#141413, #faf9f5);
            --faint: light-dark(#66655f, #b0aea5);
            --edge: light-dark(#1f1e1d26, #dedcd126);
            --bubble: light-dark(#f0eee6, #141413);
            --bubble-radius: 12px;
            --card: light-dark(#ffffff, #30302e);
            --composer-radius: 20px;
            --send: #c6613f;
            --send-ink: #ffffff;
            --send-radius: 8px;
            --prose: Georgia, "Times New Roman", serif;
        "#};
        let chatgpt = css! {r#"
            --page: light-dark(#fcfcfc, #000000);
            --ink: light-dark(#0d0d0d, #ffffff);
            --faint: light-dark(#5d5d5d, #afafaf);
            --edge: light-dark(#0d0d0d1a, #ffffff26);
            --bubble: light-dark(#e8f3fe, #173e76);
            --bubble-ink: light-dark(#0c274a, #f6fafe);
            --bubble-radius: 18px;
            --card: light-dark(#ffffff, #212121);
            --view-radius: 20px;
            --composer-radius: 28px;
            --send: light-dark(#0d0d0d, #ffffff);
            --send-ink: light-dark(#ffffff, #0d0d0d);
            --send-radius: 50%;
        "#};
        let detached = crate::browser::window().document().and_then(|document| document.create_element("div").ok());
        let manager = detached.and_then(|node| StyleManager::builder().container(node.into()).build().ok());
        let styled = |(name, source)| Some((name, Style::create_with_manager(name, source, manager.as_ref()?).ok()?));
        Shells([("claude", claude), ("chatgpt", chatgpt)].into_iter().filter_map(styled).collect())
    }

    pub fn css(&self) -> String {
        self.0.iter().map(|(_, style)| style.get_style_str()).collect()
    }

    /// The neutral shell needs no class.
    pub(super) fn class(&self, shell: &str) -> Option<String> {
        self.0.iter().find(|(name, _)| *name == shell).map(|(_, style)| style.get_class_name().to_owned())
    }
}
