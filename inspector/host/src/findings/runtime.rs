//! What a view's scripts are seen to do.

findings! {
    "Runtime";

    UncaughtError<'a> { message: &'a str, place: &'a str, hint: &'a str }
        "uncaught-error" Error App
        "<message><place>.<hint>";

    LoadFailed<'a> { url: &'a str, tag: &'a str }
        "load-failed" Warning App
        "The view could not load <url> (<tag>)."
        "Check the URL. Module scripts, fonts and crossorigin elements also need an Access-Control-Allow-Origin header.";

    RelativeUrl<'a> { url: &'a str }
        "relative-url" Error App
        "The view loads <url> by a relative URL, but a view is one HTML document with no server behind it."
        "Inline it in the HTML, or use an absolute URL and declare its origin in _meta.ui.csp.";

    ApiWithheld<'a> { api: &'a str, caveat: &'a str, fix: &'a str }
        "api-withheld" Warning App
        "The view used <api>, which the sandbox withholds.<caveat>"
        "<fix>";

    ViewUnresponsive {}
        "view-unresponsive" Error App
        "The view has stopped responding for 5 s."
        "Look for an endless loop or a very long task.";
}

#[cfg(test)]
pub(super) mod fixtures {
    use crate::tests::driver::prelude::*;

    /// The runtime reports this if the fault occurs, and is otherwise silent.
    fn seeing(occurs: bool, report: Value) -> Driver {
        running(json!({}), |driver, view| driver.port(view, occurs.then_some(report)))
    }

    fn missing(url: &str) -> Value {
        json!({"report": "load-failed", "tag": "img", "url": url})
    }

    twins![
        uncaught_error(
            "x is not defined at line 3:5.",
            ["x is not defined", "ResizeObserver loop completed"],
            |message| { observing(json!({}), json!({"report": "error", "message": message, "line": 3, "column": 5})) }
        ),
        load_failed("could not load https://cdn.example.org/a.png (img)", [true, false], |occurs| {
            seeing(occurs, missing("https://cdn.example.org/a.png"))
        }),
        relative_url("loads ./logo.png by a relative URL", [true, false], |occurs| seeing(
            occurs,
            missing("./logo.png")
        )),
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
}
