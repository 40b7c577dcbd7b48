//! A verdict does not depend on how busy the machine is.

use crate::Environment;
use crate::tests::driver::prelude::*;

fn on_a_machine_six_times_as_slow() -> Driver {
    let mut driver = Driver::on(Environment { slowness: || 6, ..page(PAGE) });
    driver.configure(json!({"app": app(), "host": "spec", "sandbox-url": SANDBOX, "oncalltool": true}));
    driver
}

#[test]
fn each_step_of_a_start_may_take_six_times_as_long() {
    let mut driver = on_a_machine_six_times_as_slow();
    driver.run(json!({}));
    let view = driver.newest();
    driver.wait(14_000);
    driver.proxy_says(view, "proxy-ready", json!({}));
    driver.wait(14_000);
    driver.resolve(weather());
    driver.proxy_says(view, "view-started", json!({"origin": "https://view.sandbox.example.net"}));
    driver.wait(28_000);
    driver.shake_hands(view, initialize_params(json!({})));
    driver.settle();
    assert_eq!((driver.status(), driver.details("finding")), ("rendered", vec![]));
}

#[test]
fn a_view_that_never_connects_is_still_reported() {
    let mut driver = on_a_machine_six_times_as_slow();
    driver.start(driver.newest());
    driver.wait(31_000);
    driver.assert_fails_at("handshake", &[("handshake-missing", "")]);
}
