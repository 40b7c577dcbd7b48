//! The controls' state: the selected tool and simulation, and the input and result that have been typed for each.

use super::Draft;
use super::selection::{Place, Selection};
use crate::effects::Effects;
use crate::findings::embedding::RunInvalid;
use crate::findings::{Scope, listing};
use crate::host::{Change, Config};
use crate::json::Json;
use crate::model::app::App;
use crate::model::call::{Call, Invocation, Outcome, Provenance};
use crate::model::settings::SetBy;
use crate::model::simulation::{Simulation, with_content};
use crate::model::tool::Tool;
use crate::{Setting, Source, object};
use std::rc::Rc;

#[derive(Default)]
pub struct Editor {
    selection: Selection,
    input: Draft,
    result: Draft,
    /// The input and the result of each other selection that has been visited.
    shelf: Vec<(Place, Draft, Draft)>,
    /// `tool-input`, until there is a tool for it.
    wanted_input: Option<String>,
    /// The selection has been picked again, and so is to be shown afresh.
    is_picked_again: bool,
    selections: u32,
}

impl Editor {
    pub fn tool(&self) -> Option<&Rc<Tool>> {
        self.selection.tool.as_ref()
    }

    pub fn simulation(&self) -> Option<&Simulation> {
        self.selection.simulation.as_deref()
    }

    pub fn input(&self) -> &Draft {
        &self.input
    }

    pub fn result(&self) -> &Draft {
        &self.result
    }

    /// Counts selections.
    pub fn selections(&self) -> u32 {
        self.selections
    }

    /// The input as JSON text, if it is not the one that the selection gives.
    pub(crate) fn changed_input(&self) -> Option<Json> {
        self.input.changed_text().or(self.wanted_input.as_ref().map(Json::from))
    }

    pub(crate) fn simulated(&self) -> Option<Invocation> {
        self.selection.invocation()
    }

    pub(crate) fn edit_input(&mut self, text: String) {
        self.input.edit(text, Json::parse_exact);
    }

    pub(crate) fn set_argument(&mut self, name: String, value: Json) {
        self.input.set_key(name, value);
    }

    pub(crate) fn type_argument(&mut self, name: String, text: String) {
        self.input.type_key(name, text);
    }

    pub(crate) fn edit_result(&mut self, text: String) {
        self.result.edit(text, Json::parse_written);
    }

    pub(crate) fn restore_input(&mut self) {
        self.input.restore();
    }

    pub(crate) fn restore_result(&mut self) {
        self.result.restore();
    }

    /// Nothing that was typed for one server is offered to the next.
    pub(crate) fn leave_server(&mut self) {
        *self = Editor { selections: self.selections + 1, ..Editor::default() };
    }

    /// Picking the open simulation again goes back to it.
    pub(crate) fn pick_again(&mut self, name: &str) {
        if self.simulation().is_some_and(|simulation| simulation.name == name) {
            self.input.replace(self.selection.input());
            self.result.replace(self.selection.result());
            self.is_picked_again = true;
        }
    }

    /// Brings the selection in line with the settings. True if the conversation has to follow.
    pub(crate) fn follow(
        &mut self,
        effects: &mut Effects,
        config: &mut Config,
        app: &App,
        change: &Change,
        is_new_app: bool,
    ) -> bool {
        let selection = Selection::resolve(effects, config, app);
        let has_changed = selection.place() != self.selection.place() || !selection.has_same_data(&self.selection);
        if has_changed || is_new_app || change.hosts {
            selection.check(effects, config, app);
        }
        let has_changed = std::mem::take(&mut self.is_picked_again) || has_changed;
        if has_changed {
            effects.findings_mut().clear(Scope::Attempt);
            self.select(selection);
        } else {
            self.selection = selection;
        }
        if change.input {
            self.wanted_input = config.settings().effective(Setting::ToolInput).map(String::from);
        }
        let wanted = self.wanted_input.take_if(|_| self.selection.tool.is_some());
        // An embedder may hand back what `statechange` gave it.
        if let Some(text) = wanted.filter(|text| !self.input.changed_text().is_some_and(|now| now.is(text))) {
            self.input.replace(Draft::of(self.input.value().clone()));
            self.edit_input(text);
        }
        has_changed
    }

    fn select(&mut self, selection: Selection) {
        let (left, place) = (self.selection.place(), selection.place());
        if left != place {
            let shelved =
                self.shelf.iter().position(|(other, ..)| *other == place).map(|index| self.shelf.swap_remove(index));
            let (_, input, result) = shelved.unwrap_or_default();
            self.shelf.push((
                left,
                std::mem::replace(&mut self.input, input),
                std::mem::replace(&mut self.result, result),
            ));
            self.selections += 1;
        }
        if self.input.is_given() {
            self.input.replace(selection.input());
        }
        if self.result.is_given() && (selection.simulation.is_some() || self.result.value().is_missing()) {
            self.result.replace(selection.result());
        }
        self.selection = selection;
    }

    /// The call that `run()` asks for, with whatever it leaves out taken from the controls. The controls then show it.
    pub(crate) fn prepare_run(
        &mut self,
        effects: &mut Effects,
        config: &mut Config,
        app: &App,
        options: &Json,
    ) -> Option<Invocation> {
        effects.findings_mut().clear(Scope::Attempt);
        let prepared = self.read_options(app, options).and_then(|(tool, arguments)| {
            if self.tool().is_none_or(|selected| selected.name != tool.name) {
                config.set(effects, Setting::Tool, &tool.name, SetBy::Person);
                self.follow(effects, config, app, &Change::default(), false);
            }
            if let Some(arguments) = arguments {
                self.input.replace(Draft::passed(arguments));
            }
            match self.input.problem() {
                Some(error) => Err(format!("the input JSON is not valid: {}", error.message)),
                None => Ok(Invocation::live(tool, self.input.value().clone(), Source::User)),
            }
        });
        let invocation = prepared.inspect_err(|problem| effects.raise(Scope::Attempt, RunInvalid { problem })).ok()?;
        Some(Invocation { user_message: options.get("userMessage").text(), ..invocation })
    }

    fn read_options(&self, app: &App, options: &Json) -> Result<(Rc<Tool>, Option<Json>), String> {
        if options.is_present() && !options.is_object() {
            return Err(format!("run() takes {{tool, arguments}}, not {}", options.brief()));
        }
        let (named, given) = (options.get("tool"), options.get("arguments"));
        let Some(tool) = (if named.is_present() { app.tool(&named.string()) } else { self.tool() }) else {
            let problem = if named.is_present() {
                format!("there is no tool {}", named.brief())
            } else {
                "no tool is selected".into()
            };
            return Err(format!("{problem}. Tools: {}", listing(&app.tool_names())));
        };
        let arguments = given.snapshot().filter(Json::is_object);
        if given.is_present() && arguments.is_none() {
            return Err(format!("arguments must be a JSON object, not {}", given.brief()));
        }
        if given.first_infinite().is_some() {
            return Err("its arguments hold Infinity or NaN, which JSON would send as null".into());
        }
        Ok((tool.clone(), arguments))
    }

    /// The input and the result as they have been edited, as a call that is not made.
    pub(crate) fn edited_call(&self) -> Option<(Invocation, Outcome)> {
        let tool = self.tool().filter(|_| self.input.problem().is_none() && self.result.problem().is_none())?;
        let invocation = self.simulated().unwrap_or(Invocation::live(tool.clone(), object! {}, Source::User));
        let invocation =
            Invocation { arguments: self.input.value().clone(), provenance: Provenance::Edited, ..invocation };
        Some((invocation, Outcome::Result(with_content(self.result.value().clone().or(object! {})))))
    }

    /// The result editor shows what the selected tool has last returned.
    pub(crate) fn call_ended(&mut self, call: &Call) {
        let is_selected = call.is_live() && self.tool().is_some_and(|tool| tool.name == call.tool().name);
        if let (Outcome::Result(result), true) = (call.actual(), is_selected) {
            self.result.replace(Draft::of(result.clone()));
        }
    }
}
