//! What the element says when its wasm cannot. `js/notice.ts` words these, and the browser tests raise them.

findings! {
    "The element itself";

    EngineNotLoaded<'a> { cause: &'a str }
        "engine-not-loaded" Error Embedder or Host
        "The inspector could not load: <cause>"
        "Add 'wasm-unsafe-eval' to the page's script-src, or serve the package's whole dist folder.";

    EngineCrashed<'a> { cause: &'a str }
        "engine-crashed" Error Host
        "The inspector stopped because of a bug of its own: <cause>"
        "Restart it. Its settings are kept.";
}
