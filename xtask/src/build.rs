//! How each part of the package and the examples is made.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use serde_json::Value;
use wasm_bindgen_cli_support::Bindgen;

use crate::cache::Cache;
use crate::programs::{Run, cargo, tool};
use crate::setup::{self, WASM_TARGET};
use crate::{notices, settings};

/// Static data follows the stack, and an address below 1 MiB takes a byte less to write.
const SMALLER_STACK: &str = "-Clink-arg=-zstack-size=786432";
/// wasm-bindgen has no public way to free a closure from JavaScript, or to start again after a panic.
const PRIVATE_BINDINGS: [&str; 2] = ["_wbg_cb_unref", "__wbg_reset_state"];
const GENERATED: &str = "inspector/js/generated";
const INLINED_SOURCES: [&str; 4] =
    ["sandbox-proxy/page", "sandbox-proxy/runtime", "inspector/js/schema-worker.ts", "inspector/src/ui/styles"];
const SCRIPT_SOURCES: [&str; 4] = ["inspector/js", "sandbox-proxy/page", "sandbox-proxy/runtime", "tsconfig.json"];

#[derive(Args, Clone, Copy, Default)]
pub struct Mode {
    /// Skip the wasm's optimisation: quick to rebuild, but not for shipping or measuring
    #[arg(long)]
    dev: bool,
}

impl Mode {
    pub fn default_parts(self) -> &'static [Part] {
        if self.dev { &[Part::Sandbox, Part::Wasm, Part::Bundles] } else { Part::ALL }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Part {
    /// What the scripts import: the settings, the proxy page, the view runtimes, the schema worker and the styles
    Sandbox,
    /// The element's wasm and its bindings
    Wasm,
    /// The package's entries
    Bundles,
    /// The package's type declarations
    Types,
    /// The scripts of the command line's pages
    Cli,
    /// The Sales Explorer view
    View,
    /// The React example and the gallery
    Example,
}

impl Part {
    /// Each part uses only those before it.
    pub const ALL: &[Part] =
        &[Part::Sandbox, Part::Wasm, Part::Bundles, Part::Types, Part::Cli, Part::View, Part::Example];
}

pub fn parts(mode: Mode, wanted: &[Part]) -> Result<()> {
    let cache = Cache::open("target/xtask")?;
    setup::npm_packages()?;
    for part in Part::ALL.iter().filter(|part| wanted.contains(part)) {
        match part {
            Part::Sandbox => {
                cache.step("settings", &settings::SOURCES, settings::generate)?;
                cache.step("sandbox", &INLINED_SOURCES, sandbox)?;
            }
            Part::Wasm => {
                let module = compile_wasm(mode)?;
                cache.step("wasm", &[&module], |out| bind_wasm(&module, mode, out))?;
            }
            Part::Bundles => cache.step("bundles", &SCRIPT_SOURCES, bundles)?,
            Part::Types => cache.step("types", &SCRIPT_SOURCES, types)?,
            Part::Cli => cache.step("cli", &["cli/page", "inspector/js"], cli_pages)?,
            Part::View => cache.step("view", &["examples/sales-explorer/src"], view)?,
            Part::Example => cache.step("example", &EXAMPLE_SOURCES, example)?,
        }
        match part {
            Part::Sandbox | Part::Wasm => cache.publish(&["settings", "sandbox", "wasm"], GENERATED)?,
            Part::Bundles | Part::Types => cache.publish(&["bundles", "types"], "dist")?,
            Part::Cli => cache.publish(&["cli"], "cli/dist")?,
            Part::View => cache.publish(&["view"], "examples/sales-explorer/dist")?,
            Part::Example => cache.publish(&["example"], "examples/react/dist")?,
        }
    }
    Ok(())
}

pub fn esbuild(arguments: &str) -> Command {
    tool("esbuild", &format!("--bundle --target=es2022 --log-level=warning {arguments}"))
}

/// A script to put inside a `<script>` element. Lowering template literals keeps it on one line.
fn inline_script(entry: &str) -> Result<String> {
    esbuild("--minify --format=iife --legal-comments=none --supported:template-literal=false").arg(entry).read()
}

fn fill(template: &str, marker: &str, content: &str) -> Result<String> {
    ensure!(template.contains(marker), "the page has no {marker} marker");
    Ok(template.replacen(marker, content, 1))
}

fn sandbox(out: &Path) -> Result<()> {
    let page = fs::read_to_string("sandbox-proxy/page/index.html").context("sandbox-proxy/page/index.html")?;
    let script = inline_script("sandbox-proxy/page/main.ts")?;
    fs::write(out.join("sandbox-proxy.html"), fill(&page, "/*script*/", &script)?)?;
    for (entry, name) in [("main.ts", "view-runtime.txt"), ("main-openai.ts", "openai-runtime.txt")] {
        let runtime = inline_script(&format!("sandbox-proxy/runtime/{entry}"))?;
        ensure!(!runtime.contains('\n'), "{name} spans lines, which would shift every app's line numbers");
        fs::write(out.join(name), runtime)?;
    }
    // The validator makes a base URI from `self.location` as it loads, and throws on a blob: worker's.
    let worker = esbuild("--minify --format=iife --define:self=undefined inspector/js/schema-worker.ts").read()?;
    fs::write(out.join("schema-worker.txt"), worker)?;
    fs::write(out.join("styles.txt"), esbuild("--minify inspector/src/ui/styles/index.css").read()?)?;
    Ok(())
}

fn compile_wasm(mode: Mode) -> Result<PathBuf> {
    let profile = if mode.dev { "wasm-dev" } else { "wasm" };
    Ok(cargo_wasm("--package mcp-inspector", profile)?.join("mcp_inspector.wasm"))
}

/// Builds for wasm, and gives the folder of the output.
pub fn cargo_wasm(what: &str, profile: &str) -> Result<PathBuf> {
    setup::wasm_target()?;
    cargo(&format!("build {what} --target {WASM_TARGET} --profile {profile}"))
        .env("CARGO_ENCODED_RUSTFLAGS", [path_remappings(), vec![SMALLER_STACK.into()]].concat().join("\x1f"))
        .run()?;
    let metadata: Value = serde_json::from_str(&cargo("metadata --format-version 1 --no-deps").read()?)?;
    let target = metadata["target_directory"].as_str().context("cargo names no target directory")?;
    Ok([target, WASM_TARGET, profile].iter().collect())
}

/// Panic messages name source files, and the package should not carry the builder's folders.
fn path_remappings() -> Vec<String> {
    let registries = fs::read_dir(Path::new(env!("CARGO_HOME")).join("registry/src")).into_iter().flatten().flatten();
    registries.map(|registry| format!("--remap-path-prefix={}=", registry.path().display())).collect()
}

fn bind_wasm(module: &Path, mode: Mode, out: &Path) -> Result<()> {
    // The default path is a `new URL(…)`, which bundlers would try to resolve. The loaders pass the module.
    let mut output = Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .reset_state_function(true)
        .remove_name_section(!mode.dev)
        .remove_producers_section(true)
        .generate_output()?;
    let mut bindings = output.js().to_owned();
    for name in PRIVATE_BINDINGS {
        ensure!(bindings.contains(name), "wasm-bindgen no longer writes {name}, which inspector/js relies on");
    }
    // Each import's name ends in a hash, which does not compress, and is in both the wasm and its bindings.
    for (index, import) in
        output.wasm_mut().imports.iter_mut().filter(|import| !mode.dev && import.module.ends_with("_bg.js")).enumerate()
    {
        let (long, short) = (format!("{}: ", import.name), format!("i{index}"));
        ensure!(bindings.contains(&long), "the bindings do not define {}", import.name);
        bindings = bindings.replace(&long, &format!("{short}: "));
        import.name = short;
    }
    output.emit(out)?;
    fs::write(out.join("mcp_inspector.js"), bindings)?;
    fs::write(out.join("THIRD-PARTY-NOTICES.txt"), notices::third_party()?)?;
    // It would hide the declaration that says esbuild imports the wasm as base64.
    fs::remove_file(out.join("mcp_inspector_bg.wasm.d.ts"))?;
    if mode.dev {
        return Ok(());
    }
    let bound = out.join("mcp_inspector_bg.wasm");
    // A browser compiles each function whole, on first use, so code that seldom runs is not merged into its caller.
    tool("wasm-opt", "--one-caller-inline-max-function-size=20 --low-memory-unused -Oz --flatten --rereloop -Oz -Oz")
        .arg(&bound)
        .arg("-o")
        .arg(&bound)
        .run()
}

fn bundles(out: &Path) -> Result<()> {
    for entries in [
        "inspector/js/index.ts inspector/js/react.ts --minify --splitting --chunk-names=lazy/[name]-[hash]",
        "inspector/js/cdn.ts --minify --splitting --chunk-names=chunks/[name]-[hash]",
        "standalone=inspector/js/index.ts --minify --format=iife",
        "inspector/js/testing.ts --platform=node",
    ] {
        esbuild("--format=esm --external:react --external:@playwright/test")
            .args(["--loader:.html=text", "--loader:.txt=text", "--loader:.wasm=base64"])
            .args(entries.split(' '))
            .arg(format!("--outdir={}", out.display()))
            .run()?;
    }
    for (source, name) in [
        ("generated/mcp_inspector_bg.wasm", "mcp-inspector.wasm"),
        ("generated/sandbox-proxy.html", "sandbox-proxy.html"),
        ("generated/THIRD-PARTY-NOTICES.txt", "THIRD-PARTY-NOTICES.txt"),
        ("generated/custom-elements.json", "custom-elements.json"),
    ] {
        fs::copy(Path::new("inspector/js").join(source), out.join(name)).context(source)?;
    }
    Ok(())
}

/// Keeps only the declarations that the entries' own reach: the rest describe internals.
fn types(out: &Path) -> Result<()> {
    let emitted = out.join("emitted");
    tool("tsc", "--project xtask/tsconfig.declarations.json --outDir").arg(&emitted).run()?;
    let scripts = emitted.join("inspector/js").canonicalize()?;
    let entries = ["index", "react", "testing"].map(|entry| emitted.join(format!("inspector/js/{entry}.d.ts")));
    for file in tool("tsc", "--ignoreConfig --listFilesOnly --module preserve").args(entries).read()?.lines() {
        if let Ok(name) = fs::canonicalize(file)?.strip_prefix(&scripts) {
            fs::create_dir_all(out.join(name).with_file_name(""))?;
            fs::copy(file, out.join(name))?;
        }
    }
    Ok(fs::remove_dir_all(emitted)?)
}

fn cli_pages(out: &Path) -> Result<()> {
    esbuild("--minify --format=esm cli/page/inspect.ts cli/page/check.ts")
        .arg(format!("--outdir={}", out.display()))
        .run()
}

fn view(out: &Path) -> Result<()> {
    let page = fs::read_to_string("examples/sales-explorer/src/mcp-app.html")?;
    let page = fill(&page, "/*style*/", &esbuild("--minify examples/sales-explorer/src/style.css").read()?)?;
    let page = fill(&page, "/*script*/", &inline_script("examples/sales-explorer/src/main.ts")?)?;
    Ok(fs::write(out.join("mcp-app.html"), page)?)
}

const EXAMPLE_SOURCES: [&str; 5] =
    ["dist", "examples/react/src", "examples/react/index.html", "examples/react/vite.config.ts", "examples/gallery"];

fn example(out: &Path) -> Result<()> {
    let out = std::path::absolute(out)?;
    let vite =
        |example: &str| tool("vite", &format!("build examples/{example} --logLevel warn --emptyOutDir --outDir"));
    vite("react").arg(&out).run()?;
    vite("gallery").arg(out.join("gallery")).run()
}
