//! Links, downloads and sampling: nothing happens until the person agrees.

use crate::Service;
use crate::tests::driver::prelude::*;

fn file(uri: &str) -> Value {
    json!({"type": "resource", "resource": {"uri": uri, "mimeType": "text/csv", "text": "a,b"}})
}

#[test]
fn a_link_opens_only_once_the_person_agrees() {
    for allow in [true, false] {
        let (mut driver, view) = Driver::connected(json!({"app": app()}));
        let id = driver.request(view, "ui/open-link", json!({"url": "https://example.org/a?b#c"}));
        assert!(driver.started(Service::OpenLink).is_empty() && driver.reply(view, &id).is_null());
        driver.decide(allow);
        assert_eq!(driver.started(Service::OpenLink).len(), usize::from(allow));
        assert_eq!(driver.reply(view, &id)["result"], if allow { json!({}) } else { json!({"isError": true}) });
    }
}

#[test]
fn a_link_that_could_run_code_or_mislead_is_refused_unasked() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    for url in [
        "javascript:alert(1)",
        "JaVaScRiPt://example.org/%0Aalert(1)",
        "data:text/html,hi",
        "blob:https://docs.example.com/1",
        "file:///notes.txt",
        "/admin",
        "//example.org",
        "https://bank.example@example.org/",
        "",
    ] {
        assert_eq!(driver.ask(view, "ui/open-link", json!({"url": url}))["result"], json!({"isError": true}), "{url}");
    }
    assert!(driver.started(Service::Announce).is_empty());
}

#[test]
fn the_page_can_cancel_a_link_or_a_download() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.cancels_events = true;
    let link = driver.ask(view, "ui/open-link", json!({"url": "https://example.org/"}));
    let download = driver.ask(view, "ui/download-file", json!({"contents": [file("file:///a.csv")]}));
    assert_eq!([&link["result"], &download["result"]], [&json!({"isError": true}); 2]);
    assert!(driver.prompts().is_empty());
}

#[test]
fn a_download_is_named_by_the_last_segment_made_safe() {
    let long = format!("file:///{}.csv", "a".repeat(300));
    for (uri, name) in [
        ("file:///reports/q3.csv", "q3.csv"),
        ("https://example.org/q3.csv?token=a/b#c", "q3.csv"),
        ("file:///Gr%C3%B6%C3%9Fe%202.csv", "Größe 2.csv"),
        ("file:///a/..%2F..%2F.bashrc", "_.._.bashrc"),
        ("C:\\Users\\a\\q3.csv", "q3.csv"),
        ("file:///invoice%E2%80%AEfdp.exe", "invoice_fdp.exe"),
        ("file:///a%0D%0Ab%00.txt", "a__b_.txt"),
        ("file:///..", "download"),
        ("file:///reports/", "download"),
        (&long, &long[long.len() - 120..]),
    ] {
        let (mut driver, view) = Driver::connected(json!({"app": app()}));
        driver.request(view, "ui/download-file", json!({"contents": [file(uri)]}));
        assert!(driver.started(Service::SaveFile).is_empty());
        driver.decide(true);
        assert_eq!(driver.started(Service::SaveFile)[0]["name"], name);
    }
}

#[test]
fn a_linked_resource_is_read_after_consent_and_saved_in_its_turn() {
    let (mut driver, view) = Driver::connected(json!({"app": app(), "onrequest": true}));
    let link = json!({"type": "resource_link", "uri": "data://exports/b.bin", "name": "b"});
    let id = driver.request(view, "ui/download-file", json!({"contents": [file("file:///a.csv"), link]}));
    assert!(driver.open_jobs().is_empty());
    driver.decide(true);
    assert!(driver.reply(view, &id).is_null());
    driver.resolve(json!({"contents": [{"uri": "data://exports/b.bin", "blob": "AAE="}]}));
    let saved = Value::from(driver.started(Service::SaveFile));
    assert_eq!((column(&saved, "name"), &saved[1]["blob"]), (json!(["a.csv", "b.bin"]), &json!("AAE=")));
    assert_eq!(driver.reply(view, &id)["result"], json!({}));
}

#[test]
fn a_download_that_cannot_be_read_is_not_reported_as_done() {
    let (mut driver, view) = Driver::connected(json!({"app": app(), "onrequest": true}));
    let link = json!({"type": "resource_link", "uri": "data://exports/b.bin", "name": "b"});
    let id = driver.request(view, "ui/download-file", json!({"contents": [link]}));
    driver.decide(true);
    driver.reject(-32002, "Gone");
    assert_eq!(driver.reply(view, &id)["result"], json!({"isError": true}));
}

#[test]
fn sampling_is_limited_in_cost_and_rate_and_the_limit_passes() {
    let (mut driver, view) = Driver::connected(json!({"app": app(), "onrequest": true}));
    let sample = |driver: &mut Driver, tokens: u32| {
        driver.ask(view, "sampling/createMessage", json!({"messages": [], "maxTokens": tokens}))["error"]["code"]
            .clone()
    };
    assert_eq!(sample(&mut driver, 32_001), -32000);
    for _ in 0..10 {
        assert_eq!(sample(&mut driver, 32_000), json!(null));
        driver.decide(false);
    }
    assert_eq!(sample(&mut driver, 1), -32000);
    assert!(driver.started(Service::Request).is_empty());
    driver.wait(60_000);
    assert_eq!(sample(&mut driver, 1), json!(null));
    driver.decide(true);
    assert_eq!(driver.open_job().params["method"], "sampling/createMessage");
}

#[test]
fn a_cancelled_request_takes_its_question_away() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let id = driver.request(view, "ui/open-link", json!({"url": "https://example.org/"}));
    assert_eq!(driver.prompts().len(), 1);
    driver.notify(view, "notifications/cancelled", json!({"requestId": id}));
    assert!(driver.prompts().is_empty());
}
