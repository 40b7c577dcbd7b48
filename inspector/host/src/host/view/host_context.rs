//! The host context that a view is told about.

use super::Context;
use crate::findings::embedding::HostContextInvalid;
use crate::host::Config;
use crate::json::Json;
use crate::model::host_context::{changed_keys, sort};
use crate::model::profile::{Profile, Sent};
use crate::{DisplayMode, Output, Setting, object, proxy_message};

/// The limits that a simulation's or the embedder's `containerDimensions` put on the frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Bounds {
    pub height: Option<u32>,
    pub max_height: Option<u32>,
    pub max_width: Option<u32>,
}

#[derive(Default)]
pub(super) struct HostContext {
    /// What the simulation and the embedder give, over the profile's.
    overrides: Json,
    bounds: Bounds,
    frame_size: Option<(u32, u32)>,
    /// What the view has been told.
    sent: Json,
    /// The colour scheme that the proxy was last told to take.
    proxy_is_dark: Option<bool>,
}

fn theme(is_dark: bool) -> &'static str {
    if is_dark { "dark" } else { "light" }
}

impl HostContext {
    pub fn overrides(&self) -> &Json {
        &self.overrides
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn frame_size(&self) -> Option<(u32, u32)> {
        self.frame_size
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        self.frame_size = Some((width, height));
    }

    pub fn refresh_overrides(&mut self, cx: &mut Context) {
        let simulated = sort(&cx.call.simulation().map(|simulation| simulation.host_context()).into());
        for (key, problem) in simulated.problems.iter().filter(|_| self.overrides.is_missing()) {
            cx.raise(HostContextInvalid { key, problem });
        }
        self.overrides = simulated.usable.merged(cx.config.context());
        let pixels = |key: &str| self.overrides.get("containerDimensions").get(key).count();
        let max_width = pixels("width").or(pixels("maxWidth"));
        self.bounds = Bounds { height: pixels("height"), max_height: pixels("maxHeight"), max_width };
    }

    /// `{top, right, bottom, left}`: on each side, the greater of the device's inset and the host's.
    pub fn safe_area(&self, config: &Config, profile: &Profile, mode: DisplayMode) -> Json {
        let (by_mode, device, given) =
            (profile.safe_area_insets(), config.settings().device(), self.overrides.get("safeAreaInsets"));
        if given.is_present() || (!by_mode.is_object() && device.is_none()) {
            return given;
        }
        let host = by_mode.get(mode.name());
        let (top, bottom) = device.map_or((0, 0), |device| (device.inset_top, device.inset_bottom));
        let side = |name: &str, device: u32| host.get(name).count().unwrap_or(0).max(device);
        object! { "top" => side("top", top), "right" => side("right", 0), "bottom" => side("bottom", bottom), "left" => side("left", 0) }
    }

    /// The whole context, for a frame of this mode and inline height.
    pub fn build(&self, cx: &Context, mode: DisplayMode, height: u32) -> Json {
        let (config, profile, is_dark) = (cx.config, cx.profile, cx.is_dark());
        let (base, on_device) = (profile.data().get("context"), config.settings().device().is_some());
        let chosen = |setting| Json::from(config.settings().effective(setting));
        let ability = |setting, name: &str, on_touch: bool| {
            chosen(setting)
                .parse()
                .or(on_device.then(|| on_touch.into()))
                .unwrap_or(base.get("deviceCapabilities").get(name))
        };
        let abilities = object! { "touch" => ability(Setting::Touch, "touch", true), "hover" => ability(Setting::Hover, "hover", false) };
        let user_agent = base.get("userAgent");
        let defaults = object! {
            "toolInfo" => profile.sends(Sent::ToolInfo).then(|| object! { "id" => cx.call.id, "tool" => cx.call.tool().for_sdk() }),
            "styles" => profile.styles(is_dark),
            "availableDisplayModes" => profile.display_modes.iter().map(|mode| mode.name()).collect::<Json>(),
            "containerDimensions" => self.dimensions(cx, mode, height),
            "locale" => &config.environment().locale,
            "timeZone" => config.time_zone(),
            // A profile that names none sends the browser's; one that says null sends nothing.
            "userAgent" => if user_agent.is_missing() { Some(config.environment().user_agent.clone()) } else { user_agent.text() },
            "platform" => base.get("platform"),
            "deviceCapabilities" => (!abilities.is_empty()).then_some(abilities),
            "safeAreaInsets" => self.safe_area(config, profile, mode),
        };
        let controls = object! {
            "locale" => chosen(Setting::Locale),
            "timeZone" => chosen(Setting::TimeZone),
            "platform" => chosen(Setting::Platform).or(on_device.then_some("mobile").into()),
        };
        let facts = object! { "theme" => theme(is_dark), "displayMode" => mode.name() };
        // A control wins over the simulation, and the embedder's context over both.
        [&self.overrides, &controls, config.context(), &facts]
            .iter()
            .fold(defaults, |context, layer| context.merged(layer))
    }

    fn dimensions(&self, cx: &Context, mode: DisplayMode, inline_height: u32) -> Json {
        let widest = cx.config.settings().width().unwrap_or(u32::MAX).min(cx.profile.inline_width);
        let (width, height) = self.frame_size.unwrap_or((widest, 600));
        match mode {
            DisplayMode::Fullscreen => object! { "width" => width, "height" => height },
            _ if cx.profile.reported_height.is_some() => object! { "height" => inline_height, "maxWidth" => width },
            _ => object! { "width" => width, "maxHeight" => cx.profile.max_height },
        }
    }

    /// It went in the handshake.
    pub fn note_sent(&mut self, context: Json) {
        self.sent = context;
    }

    /// Sends the keys that have changed since the view was last told.
    pub fn send_changes(&mut self, cx: &mut Context, context: &Json) {
        // A view merges changes into what it has, so a device that is switched off has to be undone.
        let undone = object! {
            "safeAreaInsets" => self.sent.has("safeAreaInsets").then(|| object! { "top" => 0, "right" => 0, "bottom" => 0, "left" => 0 }),
            "deviceCapabilities" => self.sent.has("deviceCapabilities").then(|| object! { "touch" => false, "hover" => true }),
        };
        let context = undone.merged(context);
        let changes = changed_keys(&self.sent, &context);
        if !changes.is_empty() {
            self.sent = context;
            cx.notify("ui/notifications/host-context-changed", &changes);
        }
    }

    /// A frame whose colour scheme differs from its parent's gets an opaque backdrop, so the proxy must match ours.
    pub fn sync_proxy_theme(&mut self, cx: &mut Context, is_new_proxy: bool) {
        let is_dark = cx.is_dark();
        if is_new_proxy || (cx.life.has_frame() && self.proxy_is_dark == Some(!is_dark)) {
            self.proxy_is_dark = Some(is_dark);
            let message = proxy_message("theme", object! { "theme" => theme(is_dark) });
            cx.effects.output(Output::TellProxy { view: cx.id, message });
        }
    }
}
