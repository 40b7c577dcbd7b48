//! The tool and the simulation that the settings name, and what is wrong with them.

use super::Draft;
use crate::Setting;
use crate::effects::{Effects, Event, SchemaCheck, SchemaRole};
use crate::findings::contract::{check_simulation, check_tool, check_tool_under};
use crate::findings::embedding::SettingInvalid;
use crate::findings::simulations::MockInvalid;
use crate::findings::{Scope, listing};
use crate::host::Config;
use crate::model::app::{App, Entry};
use crate::model::call::Invocation;
use crate::model::mocks::Case;
use crate::model::settings::SetBy;
use crate::model::simulation::Simulation;
use crate::model::tool::Tool;
use crate::object;
use std::rc::Rc;

#[derive(Clone, Default)]
pub(super) struct Selection {
    pub tool: Option<Rc<Tool>>,
    pub simulation: Option<Rc<Simulation>>,
}

/// The names of a selection's tool and simulation.
pub(super) type Place = [Option<String>; 2];

impl Selection {
    pub fn resolve(effects: &mut Effects, config: &mut Config, app: &App) -> Selection {
        let [tool_name, wanted] =
            [Setting::Tool, Setting::Simulation].map(|setting| config.settings().get(setting).to_owned());
        let has_wanted = |entry: &&Entry| entry.simulations.iter().any(|simulation| simulation.name == wanted);
        let entry = match tool_name.as_str() {
            "" => app.entries.iter().find(has_wanted).or(app.default_entry()),
            name => app.entry(name),
        };
        let simulations = entry.map_or(&[][..], |entry| &entry.simulations);
        let simulation = simulations.iter().find(|simulation| wanted.is_empty() || simulation.name == wanted).cloned();
        let selection = Selection { tool: entry.map(|entry| entry.tool.clone()), simulation };
        let unknown = if !app.is_loaded() {
            None
        } else if selection.tool.is_none() && !tool_name.is_empty() {
            Some((Setting::Tool, &tool_name, app.tool_names()))
        } else if selection.simulation.is_none() && !wanted.is_empty() {
            Some((
                Setting::Simulation,
                &wanted,
                simulations.iter().map(|simulation| simulation.name.as_str()).collect(),
            ))
        } else {
            None
        };
        for setting in [Setting::Tool, Setting::Simulation] {
            let (scope, by) = (Scope::Setting(setting), config.settings().set_by(setting));
            match unknown.as_ref().filter(|(unknown, ..)| *unknown == setting) {
                None => effects.findings_mut().clear(scope),
                // A name that a control left behind is simply dropped. One that the embedder gave is reported.
                Some(_) if by != SetBy::Embedder => {
                    config.reflect(effects, setting, "", by);
                    return Selection::resolve(effects, config, app);
                }
                Some(_) if effects.findings().has(scope, SettingInvalid::CODE) => {}
                Some((_, value, good)) => effects
                    .raise(scope, SettingInvalid { attribute: setting.attribute(), value, values: &listing(good) }),
            }
        }
        selection
    }

    pub fn place(&self) -> Place {
        [
            self.tool.as_ref().map(|tool| tool.name.clone()),
            self.simulation.as_ref().map(|simulation| simulation.name.clone()),
        ]
    }

    pub fn has_same_data(&self, other: &Selection) -> bool {
        let mut both = self.simulation.iter().zip(&other.simulation);
        both.all(|(one, other)| Rc::ptr_eq(one, other) || one.data() == other.data())
    }

    pub fn invocation(&self) -> Option<Invocation> {
        Some(Invocation::simulated(self.tool.clone()?, self.simulation.clone()?))
    }

    pub fn input(&self) -> Draft {
        match &self.simulation {
            Some(simulation) => Draft::written(simulation.input(), simulation.input_text()),
            None => Draft::of(self.tool.as_ref().map_or(object! {}, |tool| tool.default_arguments())),
        }
    }

    pub fn result(&self) -> Draft {
        Draft::of(self.simulation.as_ref().and_then(|simulation| simulation.result()).into())
    }

    pub fn check(&self, effects: &mut Effects, config: &Config, app: &App) {
        let scope = Scope::Selection;
        effects.findings_mut().clear(scope);
        effects.emit(Event::SelectionChecked);
        if let Some(tool) = &self.tool {
            effects.raise_all(scope, check_tool(tool));
            config
                .shown_profiles()
                .iter()
                .for_each(|profile| effects.raise_all(scope, check_tool_under(tool, profile)));
        }
        let Some(simulation) = &self.simulation else { return };
        effects.raise_all(scope, check_simulation(simulation, &|name| app.tool(name).is_some()));
        for (name, cases) in &simulation.tool_mocks().all() {
            let Some(tool) = app.tool(name) else { continue };
            for subject in cases.iter().filter_map(Case::result).filter(|result| tool.promises_output(result)) {
                if subject.has("structuredContent") {
                    effects.emit(Event::CheckSchema(SchemaCheck {
                        scope,
                        role: SchemaRole::Mock,
                        tool: tool.clone(),
                        subject,
                    }));
                } else {
                    effects.raise(
                        scope,
                        MockInvalid { name, problem: "the tool has an outputSchema, and it has no structuredContent" },
                    );
                }
            }
        }
    }
}
