//! Results that the element sends to a view in parts, ahead of the host's reply.

use crate::tests::driver::prelude::*;

fn call(driver: &mut Driver, view: Id) -> (Value, Id) {
    let request = driver.request(view, "tools/call", json!({"name": "shared"}));
    (request, driver.jobs.last().expect("a job").id)
}

#[test]
fn only_the_envelope_follows_the_parts() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let (request, job) = call(&mut driver, view);
    driver.finish_in_parts(job, weather());
    assert_eq!(driver.reply(view, &request), json!({"jsonrpc": "2.0", "id": request, "result": weather()}));
    assert_eq!(driver.frames[&view].gathered, None);
}

#[test]
fn parts_of_a_result_that_is_refused_complete_no_later_reply() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let [(first, first_job), (second, second_job)] = [call(&mut driver, view), call(&mut driver, view)];
    driver.finish_in_parts(first_job, json!({"rows": []}));
    driver.finish(second_job, Ok(weather()));
    assert_eq!(driver.reply(view, &first)["error"]["code"], -32603);
    assert_eq!(driver.reply(view, &second)["result"], weather());
}

#[test]
fn parts_of_one_job_complete_no_other_jobs_reply() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let [(_, first_job), (second, second_job)] = [call(&mut driver, view), call(&mut driver, view)];
    driver.feed([Input::SentAhead(first_job, weather().to_string().into())]);
    driver.finish(second_job, Ok(result("Second")));
    assert_eq!(driver.reply(view, &second)["result"], result("Second"));
}

#[test]
fn nothing_goes_ahead_that_the_host_would_change_or_drop() {
    for switches in ["strip-meta", "strip-structured-content"] {
        let (mut driver, view) = Driver::connected(json!({"app": app(), "switches": switches}));
        let (_, job) = call(&mut driver, view);
        assert_eq!(driver.host.reader_of(job), None, "{switches}");
    }

    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let (request, job) = call(&mut driver, view);
    assert_eq!(driver.host.reader_of(job), Some(view));
    driver.notify(view, "notifications/cancelled", json!({"requestId": request}));
    assert_eq!(driver.host.reader_of(job), None);

    driver.run(json!({"tool": "shared"}));
    assert_eq!(driver.host.reader_of(driver.open_job().id), None);
}
