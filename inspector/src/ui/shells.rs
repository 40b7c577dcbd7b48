//! The look of each host's conversation. A shell sets the variables that `styles/conversation.css` lays out with.

use stylist::ast::{ToStyleStr, sheet};

/// The neutral shell needs no rules. stylist's `Style` is not used: it writes `<style>` elements, which a page's policy
/// may block and which it never removes. The element adopts the text.
pub fn shell_styles() -> String {
    let claude = sheet! {r#"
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
    let chatgpt = sheet! {r#"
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
    claude.to_style_str(Some("shell-claude")) + &chatgpt.to_style_str(Some("shell-chatgpt"))
}
