//! Runs the suite that both back ends of `Json` share against the wasm one, under Node.

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

use crate::build::{cargo_wasm, esbuild};
use crate::programs::{Run, program};
use crate::setup;

const PACKAGE: &str = "mcp-host";
const FOLDER: &str = "target/json-suite";

pub fn run() -> Result<()> {
    setup::npm_packages()?;
    let built = cargo_wasm(&format!("--package {PACKAGE} --example json_suite"), "wasm-dev")?;
    Bindgen::new().input_path(built.join("examples/json_suite.wasm")).web(true)?.generate(FOLDER)?;
    esbuild("xtask/json-suite.js --platform=node --format=esm")
        .arg(format!("--alias:json-suite=./{FOLDER}/json_suite.js"))
        .arg(format!("--outfile={FOLDER}/run.mjs"))
        .run()?;
    program("node", &format!("--test-reporter=spec {FOLDER}/run.mjs {FOLDER}/json_suite_bg.wasm")).run()
}
