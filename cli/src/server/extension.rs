//! Whether a server's views depend on the client advertising the UI extension.

use super::{Connector, Listing};
use anyhow::Result;
use mcp_host::findings::{
    Finding, Fix, Severity,
    command::{ExtensionNotCompared, ViewsHiddenByExtension, ViewsNeedExtension},
    tools::NoViews,
};

/// The tools that have a view on a second connection, which advertises the extension or not.
pub async fn views_when(connector: &Connector, advertised: bool) -> Option<Result<Vec<String>>> {
    if connector.options.single_connection {
        return None;
    }
    Some(async { Ok(Listing::read(&connector.connect_again(advertised).await?).await?.with_views()) }.await)
}

/// Compares the views on this connection with `other`, from one that did the opposite.
pub fn compare(advertised: bool, views: &[String], other: Option<&Result<Vec<String>>>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let other = other.and_then(|outcome| {
        let note = |error| Finding::from(ExtensionNotCompared { cause: &format!("{error:#}") });
        outcome.as_deref().map_err(|error| findings.push(note(error))).ok()
    });
    let (with, without) = if advertised { (Some(views), other) } else { (other, Some(views)) };
    let only = |these: Option<&[String]>, those: Option<&[String]>| {
        let those = those?;
        let names: Vec<_> = these?.iter().filter(|name| !those.contains(name)).map(String::as_str).collect();
        (!names.is_empty()).then(|| names.join(", "))
    };

    findings.extend(only(with, without).map(|tools| ViewsNeedExtension { tools: &tools }.into()));
    if let Some(tools) = only(without, with) {
        findings.push(ViewsHiddenByExtension { tools: &tools }.into());
    } else if with.is_some_and(<[String]>::is_empty) {
        let fix = Fix::Advice("Set _meta.ui.resourceUri on a tool to the ui:// URI of its HTML resource.".into());
        let finding = Finding::from(NoViews { note: "The UI extension was advertised." });
        findings.push(finding.with_severity(Severity::Error).with_fix(fix));
    }
    findings
}

#[cfg(test)]
mod tests {
    fn codes(advertised: bool, views: &[&str], other: &[&str]) -> Vec<&'static str> {
        let owned = |names: &[&str]| names.iter().map(|name| name.to_string()).collect::<Vec<_>>();
        let findings = super::compare(advertised, &owned(views), Some(&Ok(owned(other))));
        findings.into_iter().map(|finding| finding.kind.code).collect()
    }

    #[test]
    fn each_way_that_views_can_depend_on_the_extension_is_told_apart() {
        assert!(codes(true, &["a"], &["a"]).is_empty());
        assert_eq!(codes(true, &["a"], &[]), ["views-need-extension"]);
        assert_eq!(codes(false, &[], &["a"]), ["views-need-extension"]);
        assert_eq!(codes(true, &[], &["a"]), ["views-hidden-by-extension"]);
        assert_eq!(codes(true, &[], &[]), ["no-views"]);
    }
}
