//! Fixtures of what goes wrong inside a running view.

use crate::driver::prelude::*;
use crate::driver::twins::twins;

/// The runtime reports this if the fault occurs, and is otherwise silent.
fn seeing(occurs: bool, report: Value) -> Driver {
    running(json!({}), |driver, view| driver.port(view, occurs.then_some(report)))
}

fn missing(url: &str) -> Value {
    json!({"report": "load-failed", "tag": "img", "url": url})
}

twins![
    uncaught_error("x is not defined at line 3:5.", ["x is not defined", "ResizeObserver loop completed"], |message| {
        observing(json!({}), json!({"report": "error", "message": message, "line": 3, "column": 5}))
    }),
    load_failed("could not load https://cdn.example.org/a.png (img)", [true, false], |occurs| {
        seeing(occurs, missing("https://cdn.example.org/a.png"))
    }),
    relative_url("loads ./logo.png by a relative URL", [true, false], |occurs| seeing(occurs, missing("./logo.png"))),
    api_withheld("used confirm(), which the sandbox withholds", [true, false], |occurs| {
        seeing(occurs, json!({"report": "withheld", "api": "confirm"}))
    }),
    view_unresponsive("stopped responding for 5 s", [true, false], |is_frozen| {
        running(json!({}), |driver, view| {
            driver.frame_mut(view).is_frozen = is_frozen;
            driver.wait(6_000);
        })
    }),
];
