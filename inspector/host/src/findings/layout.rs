//! A view's height, and what it has drawn.

findings! {
    "Size";

    SizeLoop { overhang: u32 }
        "size-loop" Warning App
        "The view's height follows its frame, plus <overhang> px, so it would grow without end. The loop was stopped."
        "Avoid vh and 100% heights when inline.";

    SizeUnreported { content: u32, frame: u32 }
        "size-unreported" Warning App
        "The content is <content> px tall and no size was reported, so the frame shows <frame> px of it."
        "Leave the SDK's autoResize on, or send ui/notifications/size-changed.";

    SizeClipped { content: u32, reported: u32 }
        "size-clipped" Warning App
        "The content is <content> px tall but the view reported <reported> px, so it is cut off."
        "Report the full height whenever it changes. Content that is positioned absolutely adds nothing to it.";

    SizeCapped<'a> { reported: u32, host: &'a str, limit: u32 }
        "size-capped" Info Host
        "The view asks for <reported> px, and <host> gives an inline view at most <limit> px."
        "Keep within containerDimensions.maxHeight, or scroll inside the view.";

    SizeCollapsed { reported: u32 }
        "size-collapsed" Warning App
        "The view reported <reported> px and its content fills the frame, so it cannot grow."
        "Give the root an explicit height in px when inline, in place of 100% or 100vh.";

    NothingPainted {}
        "nothing-painted" Warning App
        "The view has its result but shows nothing."
        "Set ontoolresult before connect(), and check that it reads the fields that the result has.";

    WhiteBackdrop {}
        "white-backdrop" Info App
        "The host is dark and the view declares no dark color-scheme, so the browser paints it white."
        "Add color-scheme: light dark to the root element's style, and use the host's colours.";
}

#[cfg(test)]
pub(super) mod fixtures {
    use crate::tests::driver::prelude::*;

    /// The view reports this height, if any, and its runtime measures this.
    fn measured(host: &str, reported: Option<u32>, layout: Value) -> Driver {
        running(json!({"host": host}), |driver, view| {
            driver.frame_mut(view).layout = Some(layout);
            reported.into_iter().for_each(|height| driver.report_height(view, height));
        })
    }

    twins![
        size_loop("follows its frame, plus 16 px", [16, 0], |overhang| {
            running(json!({}), |driver, view| {
                for _ in 0..200 {
                    driver.report_height(view, driver.height(view) + overhang);
                    driver.wait(16);
                }
            })
        }),
        size_unreported(
            "is 900 px tall and no size was reported, so the frame shows 150 px",
            [None, Some(900)],
            |height| { measured("spec", height, json!({"content": 900, "viewport": 150})) }
        ),
        size_clipped("is 900 px tall but the view reported 300 px", [300, 900], |height| {
            measured("spec", Some(height), json!({"content": 900}))
        }),
        size_capped("asks for 721 px, and VS Code gives an inline view at most 720 px", [721, 720], |height| {
            measured("vscode", Some(height), json!({}))
        }),
        size_collapsed("reported 150 px and its content fills the frame", [150, 400], |height| {
            measured("spec", Some(height), json!({"fills": true}))
        }),
        nothing_painted("has its result but shows nothing", [false, true], |is_painted| {
            measured("spec", Some(100), json!({"painted": is_painted}))
        }),
        white_backdrop("declares no dark color-scheme", [true, false], |has_backdrop| {
            measured("spec", Some(100), json!({"backdrop": has_backdrop}))
        }),
    ];
}
