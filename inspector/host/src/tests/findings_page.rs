//! docs/findings.md, generated from the catalog. `UPDATE_DOCS=1 cargo test -p mcp-host findings_page` rewrites it.

use crate::findings::{Code, FAMILIES, kinds};
use std::path::Path;

const OPENING: &str = "\
# Findings

<!-- Generated from inspector/host/src/findings: UPDATE_DOCS=1 cargo test -p mcp-host findings_page -->

A finding says what went wrong, whose fault it is and, where there is one, the fix. Findings show beside the view, in
`report()` and as `finding` events. Codes are stable; the wording may change.

- **Severity.** An `error` stops something from working. A `warning` works here or in part, and is likely to fail in a
  real host. An `info` is worth knowing.
- **Fault.** `app` is the view's code, `server` the tools and resources, `embedder` the page round the element,
  `user` what a person typed or wrote in a file, and `host` a limit of this host or of the one that it stands in for.
  Where two are given, the second holds under `mcp-apps` and under [`passthrough`](api.md#settings).
- **Stage.** A view that fails shows the step that it did not pass: link → resource → sandbox → script → handshake →
  input → result → size.
- **Repeats** fold into one finding's `count`. A finding goes when the thing that it is about does, or when a late
  answer proves it wrong.

Words in *italics* are filled in.
";

const HEADER: &str = "| Code | Severity | Fault | Message | Fix |\n|---|---|---|---|---|\n";

fn cell(template: &str) -> String {
    match template {
        "<json>" => "*JSON to paste*".into(),
        "<fix>" => "*Depends on the case*".into(),
        json if json.starts_with('{') => format!("`{json}`"),
        sentence => {
            let escaped = sentence.replace('|', "\\|").replace('*', "\\*").replace('_', "\\_");
            escaped.replace("><", "> <").replace(['<', '>'], "*")
        }
    }
}

fn row(kind: &Code) -> String {
    let mut faults = vec![kind.blame.name(), kind.passthrough_blame.name()];
    faults.dedup();
    let (code, severity, fault) = (kind.code, kind.severity.name(), faults.join(" or "));
    let note = if kind.docs.is_empty() { String::new() } else { format!("<br>Note:{}", kind.docs) };
    format!("| `{code}` | {severity} | {fault} | {}{note} | {} |\n", cell(kind.message), cell(kind.fix))
}

fn page() -> String {
    let mut page = OPENING.to_owned();
    for family in FAMILIES {
        page += &format!("\n## {}\n\n{HEADER}", family.title);
        page.extend(family.kinds.iter().map(row));
    }
    page
}

#[test]
fn the_page_is_up_to_date_and_lists_every_code_once() {
    let (root, page) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), page());
    let notice = std::fs::read_to_string(root.join("inspector/js/notice.ts")).unwrap();
    let loader_codes = notice.split("code: '").skip(1).filter_map(|rest| rest.split('\'').next());
    for code in kinds().map(|kind| kind.code).chain(loader_codes) {
        assert_eq!(page.matches(&format!("| `{code}` |")).count(), 1, "{code}");
    }
    let path = root.join("docs/findings.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    let is_current = std::fs::read_to_string(path).is_ok_and(|saved| saved.replace("\r\n", "\n") == page);
    assert!(is_current, "docs/findings.md is stale: run UPDATE_DOCS=1 cargo test -p mcp-host findings_page");
}
