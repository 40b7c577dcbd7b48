//! How the element is set up: its settings, callbacks and profiles, and the page that it is on.

use crate::effects::Effects;
use crate::findings::embedding::{HostContextInvalid, ProfileInvalid, SettingInvalid};
use crate::findings::sandbox::{SandboxDowngraded, SandboxUrlInvalid};
use crate::findings::{Scope, listing};
use crate::json::Json;
use crate::model::call::Call;
use crate::model::host_context;
use crate::model::policy::isolation::Sandbox;
use crate::model::policy::url::Url;
use crate::model::profile::Profile;
use crate::model::settings::{Chrome, SetBy, Settings, Slot, is_locale};
use crate::model::switches::Switches;
use crate::{DisplayMode, Environment, Output, Setting};
use std::cell::OnceCell;
use std::rc::Rc;

/// Which of the embedder's callbacks are set.
#[derive(Clone, Copy, Default)]
pub struct Callbacks {
    pub call_tool: bool,
    pub request: bool,
    pub chat: bool,
    /// `onrequest` is the `client`'s, which reaches a server but no model.
    is_request_from_client: bool,
}

impl Callbacks {
    pub(crate) fn can_sample(self) -> bool {
        self.request && !self.is_request_from_client
    }
}

/// What a change to the config means for everything that follows it.
#[derive(Default)]
pub(crate) struct Change {
    pub sandbox: bool,
    pub hosts: bool,
    pub mode: bool,
    pub context: bool,
    /// Resources can be read now, and could not before.
    pub reader: bool,
    pub selection: bool,
    /// `tool-input` has been given a new value.
    pub input: bool,
}

pub struct Config {
    environment: Environment,
    time_zone: OnceCell<String>,
    settings: Settings,
    callbacks: Callbacks,
    /// The embedder's `hosts`, as given.
    custom_profiles: Json,
    profiles: Vec<Rc<Profile>>,
    shown: Vec<Rc<Profile>>,
    sandbox: Sandbox,
    /// The usable keys of the embedder's `hostContext`.
    context: Json,
}

impl Config {
    pub(crate) fn new(environment: Environment) -> Config {
        let mut config = Config {
            environment,
            time_zone: OnceCell::new(),
            settings: Settings::default(),
            callbacks: Callbacks::default(),
            custom_profiles: Json::default(),
            profiles: Profile::built_in(),
            shown: Vec::new(),
            sandbox: Sandbox::default(),
            context: Json::default(),
        };
        config.shown = config.chosen_profiles();
        config
    }

    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// The browser's own.
    pub fn time_zone(&self) -> &str {
        self.time_zone.get_or_init(self.environment.time_zone)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn callbacks(&self) -> Callbacks {
        self.callbacks
    }

    pub fn profiles(&self) -> &[Rc<Profile>] {
        &self.profiles
    }

    /// The hosts that each call is shown in.
    pub fn shown_profiles(&self) -> &[Rc<Profile>] {
        &self.shown
    }

    /// The host that the report is about: the first that is shown.
    pub fn profile(&self) -> Option<&Rc<Profile>> {
        self.shown.first()
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    pub(crate) fn context(&self) -> &Json {
        &self.context
    }

    pub(crate) fn switches(&self) -> Switches {
        Switches::read(self.settings.get(Setting::Switches))
    }

    pub(crate) fn is_dark(&self, current: Option<&Call>) -> bool {
        let chosen = Some(self.settings.get(Setting::Theme)).filter(|theme| matches!(*theme, "light" | "dark"));
        let simulated = current.and_then(Call::simulation).map(|simulation| simulation.host_context().get("theme"));
        match self.context.get("theme").or(chosen.into()).or(simulated.into()).string().as_str() {
            "dark" => true,
            "light" => false,
            _ => self.environment.prefers_dark,
        }
    }

    /// The mode that the setting, or else the embedder's context, asks for.
    pub(crate) fn asked_mode(&self) -> Option<DisplayMode> {
        DisplayMode::named(self.settings.get(Setting::DisplayMode)).or_else(|| self.context_mode())
    }

    pub(crate) fn context_mode(&self) -> Option<DisplayMode> {
        DisplayMode::named(&self.context.get("displayMode").string())
    }

    /// Whether there is a person to ask about a view's call, and a place to ask them.
    pub(crate) fn can_ask(&self) -> bool {
        self.settings.chrome() != Chrome::None && !self.is_unattended()
    }

    pub(crate) fn is_unattended(&self) -> bool {
        self.settings.get(Setting::Unattended) == "true"
    }

    /// Whether the person has agreed, ahead of time, to any call of this tool.
    pub(crate) fn allows(&self, tool: &str) -> bool {
        [tool, "*"].iter().any(|name| self.settings.lists(Setting::AllowedTools, name))
    }

    /// The URL as the browser would open it, if it is of a kind that is safe to open.
    pub(crate) fn openable(&self, url: &str) -> Option<String> {
        let lower = url.trim_start().to_ascii_lowercase();
        let is_absolute = ["http://", "https://", "mailto:"].iter().any(|scheme| lower.starts_with(scheme));
        // A user name in front of the host can make the prompt show one site and open another.
        (self.environment.resolve_url)(url)
            .filter(|url| is_absolute && Url::split(url).is_none_or(|url| !url.authority.contains('@')))
    }

    pub(crate) fn set_prefers_dark(&mut self, prefers_dark: bool) -> Change {
        self.environment.prefers_dark = prefers_dark;
        Change::default()
    }

    /// Takes in attributes and properties that changed together.
    pub(crate) fn configure(&mut self, effects: &mut Effects, changes: &Json) -> Change {
        let changed = |name: &str| Some(changes.get(name)).filter(|value| !value.is_missing());
        if let Some(value) = changed(Setting::Passthrough.attribute()) {
            effects.findings_mut().set_passthrough(value.is("true") || value.is_true());
        }
        let change = self.changing(&mut |config| {
            let (before, flag) = (config.callbacks, |name: &str| changes.get(name).boolean());
            config.callbacks = Callbacks {
                call_tool: flag("oncalltool").unwrap_or(before.call_tool),
                request: flag("onrequest").unwrap_or(before.request),
                chat: flag("onchat").unwrap_or(before.chat),
                is_request_from_client: flag("clientRequests").unwrap_or(before.is_request_from_client),
            };
            if let Some(hosts) = changed("hosts") {
                config.set_profiles(effects, &hosts);
            }
            if let Some(context) = changed("hostContext") {
                config.set_context(effects, &context);
            }
            for setting in Setting::all() {
                let Some(value) = changed(setting.attribute()) else { continue };
                let given =
                    Some(value).filter(Json::is_present).map(|value| value.text().unwrap_or_else(|| value.brief()));
                let given = given.as_deref().unwrap_or_default().trim();
                if given != config.settings.given(setting) {
                    config.store(effects, setting, given, SetBy::Embedder);
                }
            }
        });
        Change { context: changed("hostContext").is_some(), ..change }
    }

    /// A control changes a setting, and the attribute follows.
    pub(crate) fn set(&mut self, effects: &mut Effects, setting: Setting, value: &str, by: SetBy) -> Change {
        self.changing(&mut |config| {
            config.reflect(effects, setting, value.trim(), by);
            if setting == Setting::Tool {
                config.reflect(effects, Setting::Simulation, "", by);
            }
        })
    }

    /// The host that is showing stays, whether another joins it or the others go.
    pub(crate) fn toggle_compared(&mut self, effects: &mut Effects, id: &str) -> Change {
        let mut ids: Vec<_> = self.shown.iter().map(|profile| profile.id.clone()).filter(|shown| shown != id).collect();
        if ids.len() == self.shown.len() || ids.is_empty() {
            ids.push(id.into());
        }
        self.changing(&mut |config| {
            if let [only] = ids.as_slice() {
                config.reflect(effects, Setting::Host, only, SetBy::Person);
            }
            let compared = if ids.len() > 1 { ids.join(" ") } else { String::new() };
            config.reflect(effects, Setting::Compare, &compared, SetBy::Person);
        })
    }

    /// Notes a value that is in force already, and has the attribute follow.
    pub(crate) fn reflect(&mut self, effects: &mut Effects, setting: Setting, value: &str, by: SetBy) {
        if self.settings.given(setting) != value {
            self.store(effects, setting, value, by);
            if setting.reflects() {
                effects.output(Output::Reflect { attribute: setting.attribute(), value: value.into() });
            }
        }
    }

    /// Clears the mode if it was an app that chose it.
    pub(crate) fn release_mode(&mut self, effects: &mut Effects) {
        if self.settings.set_by(Setting::DisplayMode) == SetBy::App {
            self.reflect(effects, Setting::DisplayMode, "", SetBy::Embedder);
        }
    }

    fn changing(&mut self, edit: &mut dyn FnMut(&mut Config)) -> Change {
        let given = |config: &Config, setting| config.settings.given(setting).to_owned();
        let selection = |config: &Config| [Setting::Tool, Setting::Simulation].map(|setting| given(config, setting));
        let (sandbox, mode, had_reader) = (self.sandbox.clone(), self.asked_mode(), self.callbacks.request);
        let (selected, input) = (selection(self), given(self, Setting::ToolInput));
        edit(self);
        let now_shown = self.chosen_profiles();
        let shown = std::mem::replace(&mut self.shown, now_shown);
        Change {
            sandbox: sandbox != self.sandbox,
            hosts: !shown.iter().map(Rc::as_ptr).eq(self.shown.iter().map(Rc::as_ptr)),
            mode: mode != self.asked_mode(),
            context: false,
            reader: self.callbacks.request && !had_reader,
            selection: selected != selection(self),
            input: input != self.settings.given(Setting::ToolInput),
        }
    }

    fn chosen_profiles(&self) -> Vec<Rc<Profile>> {
        let ids =
            self.settings.effective(Setting::Compare).or(self.settings.effective(Setting::Host)).unwrap_or_default();
        ids.split(' ').filter_map(|id| self.profiles.iter().find(|profile| profile.id == id)).cloned().collect()
    }

    fn store(&mut self, effects: &mut Effects, setting: Setting, given: &str, by: SetBy) {
        let scope = Scope::Setting(setting);
        effects.findings_mut().clear(scope);
        let parts: Vec<&str> =
            if setting.is_list() { given.split([' ', ',', '\n', '\t']).collect() } else { vec![given] };
        let mut accepted = Vec::new();
        for value in parts.into_iter().filter(|part| !part.is_empty()) {
            match &self.check(setting, value) {
                Ok(()) if accepted.contains(&value) => {}
                Ok(()) => accepted.push(value),
                Err(values) => effects.raise(scope, SettingInvalid { attribute: setting.attribute(), value, values }),
            }
        }
        self.settings.store(setting, Slot { given: given.into(), accepted: accepted.join(" "), by });
        if setting == Setting::SandboxUrl {
            self.sandbox = Sandbox::choose(given, &self.environment).unwrap_or_else(|reason| {
                effects.raise(scope, SandboxUrlInvalid { url: given, reason });
                Sandbox::default()
            });
            if let Some(reason) = self.sandbox.downgraded {
                effects.raise(scope, SandboxDowngraded { url: given, reason });
            }
        }
    }

    /// Fails with a description of the good values.
    fn check(&self, setting: Setting, value: &str) -> Result<(), String> {
        let ensure = |is_good: bool, good: &str| if is_good { Ok(()) } else { Err(good.to_owned()) };
        let good: Vec<String> = match setting {
            Setting::Host | Setting::Compare => self.profiles.iter().map(|profile| profile.id.clone()).collect(),
            Setting::Switches => Switches::tokens(),
            Setting::Width => {
                return ensure(value.parse().is_ok_and(|width: u32| (200..=4000).contains(&width)), "200 to 4000");
            }
            Setting::Locale => return ensure(is_locale(value), "BCP 47 tags, such as en-US or ja"),
            Setting::TimeZone => {
                return ensure((self.environment.is_time_zone)(value), "IANA names, such as UTC or Europe/Paris");
            }
            _ => setting.fixed_values().iter().map(|value| (*value).into()).collect(),
        };
        ensure(good.is_empty() || good.iter().any(|good| good == value), &listing(&good))
    }

    fn set_profiles(&mut self, effects: &mut Effects, given: &Json) {
        let hosts = given.snapshot().unwrap_or_default();
        if hosts == self.custom_profiles {
            return;
        }
        effects.findings_mut().clear(Scope::Profiles);
        if given.is_present() && !hosts.is_array() {
            effects.raise(Scope::Profiles, ProfileInvalid { problem: "hosts must be an array of profiles" });
        }
        let mut profiles = Profile::built_in();
        for data in hosts.items() {
            match Profile::custom(&data, &profiles) {
                Ok(profile) => {
                    profiles.retain(|other| other.id != profile.id);
                    // An unchanged profile keeps its identity, and so its views.
                    let kept = self.profiles.iter().find(|old| old.data() == profile.data());
                    profiles.push(kept.cloned().unwrap_or_else(|| Rc::new(profile)));
                }
                Err(problem) => effects.raise(Scope::Profiles, ProfileInvalid { problem: &problem }),
            }
        }
        (self.profiles, self.custom_profiles) = (profiles, hosts);
        for setting in [Setting::Host, Setting::Compare] {
            let (given, by) = (self.settings.given(setting).to_owned(), self.settings.set_by(setting));
            self.store(effects, setting, &given, by);
        }
    }

    fn set_context(&mut self, effects: &mut Effects, given: &Json) {
        let copy = given.snapshot().unwrap_or_default();
        let host_context::Sorted { usable, mut problems } = host_context::sort(&copy);
        if given.is_present() && !copy.is_object() {
            problems.push(("*".into(), "hostContext must be a JSON object"));
        }
        self.context = usable;
        effects.findings_mut().clear(Scope::HostContext);
        for (key, problem) in &problems {
            effects.raise(Scope::HostContext, HostContextInvalid { key, problem });
        }
    }
}
