//! Fixtures of a view's size and paint.

use crate::driver::prelude::*;
use crate::driver::twins::twins;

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
