//! The tools that a view itself provides, to the model and to the person.

use super::{Context, capabilities};
use crate::effects::{ViewJob, ViewTimer};
use crate::findings::messages::ViewToolInvalid;
use crate::json::Json;
use crate::model::profile::Feature;
use crate::model::tool::Tool;
use crate::{Failure, Millis, limits, object};
use std::rc::Rc;

#[derive(Default)]
pub(super) struct ViewTools {
    listed: Vec<Rc<Tool>>,
    is_declared: bool,
    listed_at: Option<Millis>,
    revision: u32,
}

impl ViewTools {
    pub fn listed(&self) -> &[Rc<Tool>] {
        &self.listed
    }

    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// A connection starts, or ends, with none.
    pub fn reset(&mut self, is_declared: bool) {
        self.revision += u32::from(!self.listed.is_empty());
        (self.listed, self.is_declared) = (Vec::new(), is_declared);
    }

    pub fn list(&mut self, cx: &mut Context) {
        if !self.is_declared || !cx.profile.has(Feature::ViewTools) {
            return;
        }
        let next_allowed = self.listed_at.map_or(0, |at| at + limits::VIEW_TOOL_LIST_INTERVAL);
        if next_allowed > cx.now() {
            return cx.after(next_allowed - cx.now(), ViewTimer::ListTools);
        }
        self.listed_at = Some(cx.now());
        cx.abort(&|job| matches!(job, ViewJob::ListTools));
        cx.ask_in_time("tools/list", &object! {}, cx.purpose(ViewJob::ListTools));
    }

    pub fn take_list(&mut self, cx: &mut Context, outcome: Result<&Json, &Failure>) {
        let definitions = match outcome {
            _ if !cx.life.is_running() => return,
            Ok(result) => result.get("tools").items(),
            Err(failure) => {
                return complain(cx, &format!("it declares tools, but tools/list failed: {}", failure.message));
            }
        };
        if definitions.len() > limits::VIEW_TOOLS {
            complain(cx, &format!("only the first {} of {} are taken", limits::VIEW_TOOLS, definitions.len()));
        }
        self.listed.clear();
        self.revision += 1;
        definitions.iter().take(limits::VIEW_TOOLS).for_each(|definition| self.add(cx, definition));
        if !definitions.is_empty() {
            capabilities::note_use(cx, "tools of its own", &|profile| !profile.has(Feature::ViewTools));
        }
    }

    fn add(&mut self, cx: &mut Context, definition: &Json) {
        let Some(tool) = Tool::read(definition) else { return complain(cx, "one has no name") };
        // The prefix says whose tool it is, and keeps it from standing in for one of the server's.
        let name = format!("view{}_{}", cx.id, tool.name);
        let is_plain =
            name.len() <= 64 && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte));
        if !is_plain || self.listed.iter().any(|other| other.name == name) {
            let given = definition.get("name").brief();
            complain(
                cx,
                &format!(
                    "{given} is repeated, or is not a short name of letters, digits, _, . and -, which models need"
                ),
            );
        } else if cx.app.entry(&name).is_none() {
            self.listed.push(Rc::new(Tool { name, view_uri: None, provider: Some(cx.id), ..tool }));
        }
    }
}

fn complain(cx: &mut Context, problem: &str) {
    cx.raise(ViewToolInvalid { problem });
}
