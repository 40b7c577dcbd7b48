//! What only `mcp-apps` can see: its connection to the server, its files and its browser.
//!
//! These need a server, so their fixtures and twins are in `cli/tests/commands/findings.rs`.

findings! {
    "The command";

    AnswerInvalid<'a> { request: &'a str, problems: &'a str }
        "answer-invalid" Error Server
        "The answer to <request> fails in real clients: <problems>."
        "Leave out a field that has no value, and use the protocol's own names. In Pydantic, that is exclude_none=True and by_alias=True.";

    AnswerUnreadable<'a> { request: &'a str, cause: &'a str }
        "answer-unreadable" Error Server
        "Real clients cannot use the answer to <request>: <cause>.";

    AnswerRepeated<'a> { request: &'a str }
        "answer-repeated" Error Server
        "The server answered <request> twice. Real clients keep the first answer, and report the second as an error."
        "Answer each request once.";

    StdoutNoise<'a> { line: &'a str }
        "stdout-noise" Warning Server
        "The server wrote something other than MCP to stdout: <line>"
        "Log to stderr.";

    ExtensionNotCompared<'a> { cause: &'a str }
        "extension-not-compared" Info Server
        "A second connection, made to see what the UI extension changes, failed: <cause>";

    ViewsNeedExtension<'a> { tools: &'a str }
        "views-need-extension" Info Server
        "These tools have a view only when the client advertises the UI extension: <tools>.";

    ViewsHiddenByExtension<'a> { tools: &'a str }
        "views-hidden-by-extension" Error Server
        "These tools lose their view when the client advertises the UI extension: <tools>."
        "Look for capabilities.extensions[\"io.modelcontextprotocol/ui\"], which UI hosts send.";

    ToolUnnamed {}
        "tool-unnamed" Error Server
        "A listed tool has no name.";

    ToolRepeated<'a> { tool: &'a str }
        "tool-repeated" Error Server
        "tools/list names <tool> more than once. Hosts differ on which one they use, and some refuse the list."
        "Give each tool its own name.";

    ListFailed<'a> { method: &'a str, cause: &'a str }
        "list-failed" Warning Server
        "<method> failed: <cause>";

    ListTooLong<'a> { method: &'a str, pages: usize, items: usize }
        "list-too-long" Error Server
        "<method> had not ended after <pages> pages and <items> items.";

    /// Under `inspect`. The other commands stop, with exit status 2.
    SimulationBroken<'a> { cause: &'a str }
        "simulation-broken" Error User
        "<cause>";

    SimulationUnknownTool<'a> { file: &'a str, tool: &'a str, known: &'a str }
        "simulation-unknown-tool" Error User
        "<file> simulates \"<tool>\", which the server does not list. <known>.";

    NotASimulation<'a> { file: &'a str }
        "not-a-simulation" Warning User
        "<file> names no \"tool\", so it was left out.";

    FilesSkipped<'a> { files: &'a str }
        "files-skipped" Info User
        "Only .json and .jsonc files are read as simulations, and no hidden ones. Left out: <files>.";

    NotCalled<'a> { tool: &'a str, reason: &'a str, consequence: &'a str, call: &'a str }
        "not-called" Info Server
        "<tool> was not called, because <reason>. <consequence>"
        "Add a simulation that has a toolResult, or pass --call <call>.";

    CallFailed<'a> { tool: &'a str, cause: &'a str }
        "call-failed" Error Server
        "Calling <tool> failed: <cause>";

    ReadFailed<'a> { uri: &'a str, cause: &'a str }
        "read-failed" Error Server
        "Reading <uri> failed: <cause>";

    SnapshotTooLarge<'a> { limit: &'a str }
        "snapshot-too-large" Error Server
        "The element will refuse this snapshot, which is past its limit of <limit>."
        "Simulate the tools that have such results with smaller ones.";

    RenderTimeout<'a> { stage: &'a str, seconds: &'a str }
        "render-timeout" Error App
        "The view made no progress from the <stage> step in <seconds> s.";

    RenderFailed<'a> { stage: &'a str }
        "render-failed" Error App
        "The view failed at the <stage> step.";
}
