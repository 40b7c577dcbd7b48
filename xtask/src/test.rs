//! The checks that `cargo xtask test` and `cargo xtask release-check` run.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Error, Result, ensure};

use crate::build::{self, Mode, Part};
use crate::json_suite;
use crate::programs::{Run, cargo, describe, tool};
use crate::setup::{self, WASM_TARGET};

const BUILD_BINARIES: &str = "build --workspace --exclude xtask --bins";

/// Does not rebuild the wasm, which alone takes longer than all of this. `inspect` starts with any build of it.
pub fn quick() -> Result<()> {
    setup::rust_linters()?;
    if !["dist/mcp-inspector.wasm", "cli/dist/inspect.js"].iter().all(|file| Path::new(file).exists()) {
        build::parts(Mode::default(), Part::ALL)?;
    }
    conclude(without_a_browser(), "the quick checks")
}

pub fn everything() -> Result<()> {
    setup::rust_linters()?;
    build::parts(Mode::default(), Part::ALL)?;
    let mut failures = Vec::from_iter(setup::test_programs().err());
    failures.extend(without_a_browser());
    failures.extend(run_each([
        cargo("clippy --workspace --all-targets -- --deny warnings"),
        cargo(&format!("clippy -p mcp-inspector -p mcp-host --target {WASM_TARGET} -- --deny warnings")),
        tool("eslint", "--max-warnings 0"),
        tool("tsc", ""),
        cargo(BUILD_BINARIES),
        tool("playwright", "test"),
    ]));
    conclude(failures, "every check")
}

fn without_a_browser() -> Vec<Error> {
    let mut failures = run_each([cargo("fmt --all --check"), cargo("test --workspace --no-fail-fast")]);
    failures.extend(timed("the Json suite in wasm", json_suite::run).err());
    failures
}

/// Carries on past a failure, so that one run reports them all.
fn run_each(checks: impl IntoIterator<Item = Command>) -> Vec<Error> {
    checks.into_iter().filter_map(|mut check| timed(&describe(&check), || check.run()).err()).collect()
}

fn timed(name: &str, check: impl FnOnce() -> Result<()>) -> Result<()> {
    eprintln!("{:>12} {name}", "Running");
    let started = Instant::now();
    let outcome = check();
    eprintln!("{:>12} {name} in {:.0?}", "Ran", started.elapsed());
    outcome
}

fn conclude(failures: Vec<Error>, checks: &str) -> Result<()> {
    let list: String = failures.iter().map(|failure| format!("\n  {failure:#}")).collect();
    ensure!(failures.is_empty(), "some checks did not pass:{list}");
    eprintln!("{:>12} {checks}", "Passed");
    Ok(())
}

pub fn release() -> Result<()> {
    build::parts(Mode::default(), Part::ALL)?;
    setup::test_programs()?;
    cargo(BUILD_BINARIES).run()?;
    tool("playwright", "test tests/package.spec.js tests/release").env("RELEASE_CHECK", "1").run()
}
