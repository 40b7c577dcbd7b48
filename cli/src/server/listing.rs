//! What a server offers: every page of its tools and resources.

use super::{Connection, RequestError};
use crate::{
    findings::{Finding, Problem},
    raw::Raw,
};
use anyhow::Result;
use mcp_host::{catalog::Tool, limits};
use serde_json::json;
use std::collections::{HashMap, HashSet};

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
        let mut problems = Vec::new();
        let listed = match all_pages(connection, "tools", &mut problems).await {
            Ok(tools) => tools,
            Err(error) => return Err(connection.failure(&format!("tools/list failed: {}", error.message)).await),
        };
        let tools = one_for_each_name(listed, &mut problems);
        // A view need not be listed, so the views can still be shown.
        let resources = all_pages(connection, "resources", &mut problems).await.unwrap_or_else(|error| {
            problems.push(Problem::ListFailed { method: "resources/list".into(), cause: error.message });
            Vec::new()
        });
        Ok(Listing { tools, resources, findings: problems.into_iter().map(Finding::from).collect() })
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
fn one_for_each_name(listed: Vec<Raw>, problems: &mut Vec<Problem>) -> Vec<ListedTool> {
    let (mut tools, mut places) = (Vec::<ListedTool>::new(), HashMap::new());
    for raw in listed {
        let Some(tool) = Tool::read(&raw.json()) else {
            problems.push(Problem::ToolUnnamed);
            continue;
        };
        let place = *places.entry(tool.name.clone()).or_insert(tools.len());
        let Some(first) = tools.get_mut(place) else {
            tools.push(ListedTool { raw, tool });
            continue;
        };
        let repeated = Problem::ToolRepeated { tool: tool.name.clone() };
        if !problems.contains(&repeated) {
            problems.push(repeated);
        }
        if first.tool.read_only && !tool.read_only {
            *first = ListedTool { raw, tool };
        }
    }
    tools
}

async fn all_pages(connection: &Connection, list: &str, problems: &mut Vec<Problem>) -> Result<Vec<Raw>, RequestError> {
    let mut items = Vec::new();
    if !connection.offers(list) {
        return Ok(items);
    }
    let method = format!("{list}/list");
    let mut cursors = HashSet::new();
    let mut params = json!({});
    let problem = loop {
        let page = connection.ask(&method, Raw::of(params)).await?;
        let no_list = || RequestError::local(format!("The result has no \"{list}\" array."));
        let mut listed = page.get(list).and_then(|listed| listed.items()).ok_or_else(no_list)?;
        let cursor = page.get("nextCursor").and_then(|cursor| cursor.string()).filter(|cursor| !cursor.is_empty());
        let is_repeated = cursor.as_ref().is_some_and(|cursor| !cursors.insert(cursor.clone()));
        // The page that repeats a cursor repeats its items too.
        listed.retain(|item| !is_repeated || !items.contains(item));
        items.append(&mut listed);
        let Some(cursor) = cursor else { return Ok(items) };
        if is_repeated {
            break Problem::CursorRepeated { method, cursor };
        }
        if cursors.len() >= limits::LIST_PAGES || items.len() > limits::TOOLS {
            break Problem::ListTooLong { method, pages: cursors.len(), items: items.len() };
        }
        params = json!({"cursor": cursor});
    };
    problems.push(problem);
    Ok(items)
}
