//! Saving a call as a simulation file.

use super::Recordings;
use crate::effects::{Effects, Purpose};
use crate::findings::{Blame, Scope, limit_exceeded};
use crate::host::Config;
use crate::json::Json;
use crate::model::app::App;
use crate::model::call::{Call, Outcome};
use crate::model::mocks::Mocks;
use crate::model::prompt::file_name;
use crate::model::simulation::{Simulation, unused_name};
use crate::{Service, Setting, limits, object};

/// The tool and the name of each simulation that has been saved, so that none hides another.
#[derive(Default)]
pub(crate) struct Saves(Vec<(String, String)>);

impl Saves {
    pub fn save(&mut self, effects: &mut Effects, config: &Config, app: &App, recordings: &Recordings, call: &Call) {
        let Outcome::Result(result) = call.actual() else { return };
        let (tool, message) = (&call.tool().name, call.invocation.user_message.as_ref());
        let saved = self.0.iter().filter(|(other, _)| other == tool).map(|(_, name)| name);
        let listed =
            app.entry(tool).into_iter().flat_map(|entry| &entry.simulations).map(|simulation| &simulation.name);
        let taken: Vec<_> = saved.chain(listed).collect();
        let name = unused_name(message.unwrap_or(tool), &|name| taken.iter().any(|other| *other == name));
        let recording = recordings.of(call.id);
        let mocks = |of_tools: bool, inherited: fn(&Simulation) -> &Mocks| {
            let none = Mocks::new(Json::default());
            let inherited = call.simulation().map_or(&none, inherited);
            Some(recording.map_or(inherited.data().clone(), |it| it.mocks(of_tools, inherited)))
                .filter(|mocks| !mocks.is_empty())
        };
        let file = object! {
            "tool" => tool,
            "name" => &name,
            "userMessage" => message,
            "toolInput" => call.arguments(),
            "toolResult" => result,
            "hostContext" => host_context(config, call),
            "serverTools" => mocks(true, Simulation::tool_mocks),
            "serverRequests" => mocks(false, Simulation::request_mocks),
        };
        if recording.is_some_and(|recording| recording.has_dropped()) {
            let limit = format!("{} or {}", limits::RECORDED_CALLS, limits::megabytes(limits::RECORDED_CHARACTERS));
            let finding =
                limit_exceeded(Blame::App, "The record of the view's calls", &limit, "the oldest were not saved");
            effects.raise(Scope::Call(call.id), finding);
        }
        let number = self.0.iter().filter(|(other, _)| other == tool).count() + 1;
        let stem = if number > 1 { format!("{tool}-{number}") } else { tool.clone() };
        save_file(
            effects,
            &file_name(&format!("{stem}.json")),
            "application/json",
            file.pretty().followed_by(&"\n".into()),
        );
        self.0.push((tool.clone(), name));
    }
}

/// The simulation's own context, with the locale and the time zone that its views had.
fn host_context(config: &Config, call: &Call) -> Json {
    let before = Json::from(call.simulation().map(Simulation::host_context));
    let in_force = |key: &str, setting, default: &str| {
        config.context().get(key).or(config.settings().effective(setting).into()).or(before.get(key)).or(default.into())
    };
    before.merged(&object! {
        "locale" => in_force("locale", Setting::Locale, &config.environment().locale),
        "timeZone" => in_force("timeZone", Setting::TimeZone, config.time_zone()),
    })
}

pub(crate) fn save_file(effects: &mut Effects, name: &str, mime_type: &str, text: Json) {
    effects.start(
        Service::SaveFile,
        object! { "name" => name, "mimeType" => mime_type, "text" => text },
        Purpose::Nothing,
    );
}
