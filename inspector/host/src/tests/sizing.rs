//! The frame's height: it follows reports and animations, and stops following a feedback loop.

use crate::Millis;
use crate::tests::driver::prelude::*;

/// Plays a view whose content's height depends on the time and on its frame's. Like the SDK, it reports only changes,
/// and at most once a `period`. Returns the frame's last height, and whether a loop was reported.
fn play(period: Millis, content: impl Fn(Millis, u32) -> u32) -> (u32, bool) {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    let mut reported = None;
    for time in (0..20_000).step_by(period as usize) {
        let height = content(time, driver.height(view));
        if reported.replace(height) != Some(height) {
            driver.report_height(view, height);
        }
        driver.wait(period);
    }
    (driver.height(view), !driver.findings("size-loop").is_empty())
}

#[test]
fn the_frame_follows_each_report_up_to_the_hosts_cap() {
    for (host, heights) in [("spec", [320, 0, 9_000, 100_000]), ("cursor", [320, 0, 800, 800])] {
        let (mut driver, view) = Driver::connected(json!({"app": app(), "host": host}));
        let followed = [json!(319.2), json!(0), json!(9_000), json!(1e300)].map(|height| {
            driver.notify(view, "ui/notifications/size-changed", json!({"width": 1, "height": height}));
            driver.height(view)
        });
        assert_eq!(followed, heights, "{host}");
    }
}

#[test]
fn a_report_with_no_usable_height_changes_nothing() {
    let (mut driver, view) = Driver::connected(json!({"app": app()}));
    driver.report_height(view, 200);
    for params in [json!({}), json!({"width": 5}), json!({"height": -1}), json!({"height": "300px"})] {
        driver.notify(view, "ui/notifications/size-changed", params);
    }
    assert_eq!((driver.height(view), driver.findings("params-invalid").len()), (200, 2));
}

#[test]
fn a_height_that_follows_the_frame_is_stopped_near_where_it_began() {
    for period in [16, 50, 200, 300, 900] {
        for overhang in [1, 16, 200] {
            let (height, is_reported) = play(period, |_, frame| frame.max(300) + overhang);
            assert!(is_reported && height <= 300 + 2 * overhang, "{period} ms, {overhang} px: {height}");
        }
    }
}

#[test]
fn a_height_that_multiplies_the_frame_is_stopped() {
    let (height, is_reported) = play(16, |_, frame| frame + frame / 10);
    assert!(is_reported && height < 500, "{height}");
}

#[test]
fn a_stopped_loop_still_follows_real_content() {
    let (height, _) = play(16, |time, frame| frame.max(if time < 10_000 { 300 } else { 900 }) + 16);
    assert_eq!(height, 900);
}

#[test]
fn an_animation_is_left_alone_however_long_or_short() {
    for duration in [100, 120, 200, 400, 3_000, 15_000] {
        let grows = |time: Millis, _| 100 + (time.min(duration) * 3_000 / duration) as u32;
        assert_eq!(play(16, grows), (3_100, false), "{duration} ms");
    }
}

#[test]
fn streamed_lines_are_left_alone_at_any_pace_even_after_a_burst() {
    for pace in (50..1_500).step_by(50) {
        for burst in 0..10 {
            let lines = |time: Millis| (time / 10).min(burst) + time.min(15_000).saturating_sub(burst * 10) / pace;
            let height = |time| 100 + 20 * lines(time) as u32;
            assert_eq!(play(10, |time, _| height(time)), (height(20_000), false), "{pace} ms after {burst} lines");
        }
    }
}

#[test]
fn content_that_only_fills_its_frame_is_no_loop() {
    assert_eq!(play(16, |_, frame| frame.max(400)), (400, false));
}
