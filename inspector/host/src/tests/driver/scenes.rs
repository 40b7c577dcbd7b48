//! Short stories that end with a driver at rest. Each has `app()`, unless its settings say otherwise.

use super::Driver;
use crate::tests::fixtures::{app, app_with, app_with_fields, merged};
use crate::{Failure, Id, Millis};
use serde_json::{Value, json};

/// Long enough for a view to be measured twice, and short of every deadline.
const REST: Millis = 2_000;
const DEADLINE: Millis = 5_000;

impl Driver {
    /// Connects the views that are waiting, and lets them settle.
    pub fn settle(&mut self) {
        for view in self.mounted() {
            if self.frames[&view].resource.is_null() {
                self.connect(view);
            }
        }
        self.wait(REST);
    }

    /// Changes settings, and lets the views that this replaces go.
    pub fn change(&mut self, changes: Value) {
        self.configure(changes);
        self.let_closing_views_go();
        self.settle();
    }

    pub fn let_closing_views_go(&mut self) {
        for view in self.mounted() {
            if !self.frames[&view].messages("ui/resource-teardown").is_empty() {
                self.answer(view, "ui/resource-teardown", json!({}));
            }
        }
    }

    /// Gives every open callback this answer.
    pub fn finish_all(&mut self, outcome: Result<Value, Failure>) {
        for job in self.open_jobs() {
            self.finish(job.id, outcome.clone());
        }
    }
}

/// `act` comes before any frame has loaded.
pub fn after(settings: Value, act: impl FnOnce(&mut Driver)) -> Driver {
    let mut driver = Driver::with(merged(json!({"app": app()}), settings));
    act(&mut driver);
    driver.settle();
    driver
}

pub fn shown(settings: Value) -> Driver {
    after(settings, |_| {})
}

/// With one value of the app set, as by `app_with`.
pub fn shown_with(path: &str, value: Value) -> Driver {
    shown(json!({"app": app_with(path, value)}))
}

/// The tool is run, and the callback answers so.
pub fn called(settings: Value, outcome: Result<Value, Failure>) -> Driver {
    after(settings, |driver| {
        driver.run(json!({}));
        driver.finish_all(outcome);
    })
}

/// The view's resource is not in `app`, and `onrequest` answers so.
pub fn read(outcome: Result<Value, Failure>) -> Driver {
    after(json!({"app": app_with("resources", json!([])), "onrequest": true}), |driver| driver.finish_all(outcome))
}

/// The view has a frame, `act` is all that happens in it, and the deadline passes.
pub fn framed(settings: Value, act: impl FnOnce(&mut Driver, Id)) -> Driver {
    let mut driver = Driver::with(merged(json!({"app": app()}), settings));
    let view = driver.newest();
    act(&mut driver, view);
    driver.wait(DEADLINE);
    driver
}

/// The same, once the view's script is running.
pub fn starting(settings: Value, act: impl FnOnce(&mut Driver, Id)) -> Driver {
    framed(settings, |driver, view| {
        driver.start(view);
        act(driver, view);
    })
}

/// `act` comes straight after the handshake.
pub fn running(settings: Value, act: impl FnOnce(&mut Driver, Id)) -> Driver {
    after(settings, |driver| {
        let view = driver.newest();
        driver.connect(view);
        act(driver, view);
    })
}

/// The view makes one request. A callback that it reaches answers with an empty result.
pub fn asking(settings: Value, method: &str, params: Value) -> Driver {
    running(settings, |driver, view| {
        driver.request(view, method, params);
        driver.finish_all(Ok(json!({"content": [], "contents": []})));
    })
}

/// The view runtime reports this.
pub fn observing(settings: Value, report: Value) -> Driver {
    running(settings, |driver, view| driver.port(view, [report]))
}

/// With these keys of the object at `path` replaced, under Claude.
pub fn shown_with_fields(path: &str, fields: Value) -> Driver {
    shown(json!({"app": app_with_fields(path, fields), "host": "claude"}))
}

/// The finding's fix, pasted over a healthy app's object at `path`, leaves nothing to report.
#[track_caller]
pub fn assert_fix_cures(mut driver: Driver, code: &str, path: &str) {
    driver.change(json!({"app": app_with_fields(path, driver.fix(code))}));
    driver.assert_clean();
}
