//! What a server offers: every page of its tools and resources.

use super::{Connection, RequestError};
use crate::raw::Raw;
use anyhow::Result;
use mcp_host::findings::{
    Finding,
    command::{ListFailed, ListTooLong, ToolRepeated, ToolUnnamed},
    tools::CursorRepeated,
};
use mcp_host::model::{
    pager::{Cut, Pager},
    tool::Tool,
};
use serde_json::json;
use std::collections::HashMap;

pub struct ListedTool {
    /// As the server sent it.
    pub raw: Raw,
    /// As the element will understand it.
    pub tool: Tool,
}

pub struct Listing {
    /// One for each name.
    pub tools: Vec<ListedTool>,
    pub resources: Vec<Raw>,
    pub findings: Vec<Finding>,
}

impl Listing {
    pub async fn read(connection: &Connection) -> Result<Listing> {
        let mut findings = Vec::new();
        let listed = match all_pages(connection, "tools", &mut findings).await {
            Ok(tools) => tools,
            Err(error) => return Err(connection.failure(&format!("tools/list failed: {}", error.message)).await),
        };
        let tools = one_for_each_name(listed, &mut findings);
        // A view need not be listed, so the views can still be shown.
        let resources = all_pages(connection, "resources", &mut findings).await.unwrap_or_else(|error| {
            findings.push(ListFailed { method: "resources/list", cause: &error.message }.into());
            Vec::new()
        });
        Ok(Listing { tools, resources, findings })
    }

    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.tools.iter().map(|listed| &listed.tool)
    }

    pub fn tool(&self, name: &str) -> Option<&Tool> {
        self.tools().find(|tool| tool.name == name)
    }

    /// The names of the tools that have a view.
    pub fn with_views(&self) -> Vec<String> {
        self.tools().filter(|tool| tool.view_uri.is_some()).map(|tool| tool.name.clone()).collect()
    }

    /// For a message about a name that is not among them.
    pub fn tool_names(&self) -> String {
        let names: Vec<_> = self.tools().take(30).map(|tool| tool.name.as_str()).collect();
        match self.tools.len() - names.len() {
            _ if names.is_empty() => "It lists no tools".into(),
            0 => format!("Its tools are {}", names.join(", ")),
            more => format!("Its tools are {} and {more} more", names.join(", ")),
        }
    }
}

/// Nobody can tell which of two tools with one name a call will reach, so one that may write stands for both.
fn one_for_each_name(listed: Vec<Raw>, findings: &mut Vec<Finding>) -> Vec<ListedTool> {
    let (mut tools, mut places) = (Vec::<ListedTool>::new(), HashMap::new());
    for raw in listed {
        let Some(tool) = Tool::read(&raw.json()) else {
            findings.push(ToolUnnamed {}.into());
            continue;
        };
        let place = *places.entry(tool.name.clone()).or_insert(tools.len());
        let Some(first) = tools.get_mut(place) else {
            tools.push(ListedTool { raw, tool });
            continue;
        };
        let repeated = ToolRepeated { tool: &tool.name }.into();
        if !findings.contains(&repeated) {
            findings.push(repeated);
        }
        if first.tool.read_only && !tool.read_only {
            *first = ListedTool { raw, tool };
        }
    }
    tools
}

async fn all_pages(connection: &Connection, list: &str, findings: &mut Vec<Finding>) -> Result<Vec<Raw>, RequestError> {
    if !connection.offers(list) {
        return Ok(Vec::new());
    }
    let (method, mut params) = (&format!("{list}/list"), json!({}));
    let mut pager = Pager::new(Raw::to_string);
    loop {
        let page = connection.ask(method, Raw::of(params)).await?;
        let no_list = || RequestError::local(format!("The result has no \"{list}\" array."));
        let listed = page.get(list).and_then(|listed| listed.items()).ok_or_else(no_list)?;
        let cursor = page.get("nextCursor").and_then(|cursor| cursor.string()).filter(|cursor| !cursor.is_empty());
        if !pager.add(listed, &cursor.as_ref().into()) {
            break;
        }
        params = json!({"cursor": cursor});
    }
    let (items, cut) = pager.finish();
    findings.extend(cut.map(|cut| match cut {
        Cut::Repeated(cursor) => Finding::from(CursorRepeated { method, cursor: &cursor.brief() }),
        Cut::TooLong { pages, items } => ListTooLong { method, pages, items }.into(),
    }));
    Ok(items)
}
