//! The element's settings: their attribute names, their good values and who last set them.

use crate::json::Json;

include!(concat!(env!("OUT_DIR"), "/setting.rs"));

/// Awkward paths, as tokens of the `switches` attribute, with a label for each.
pub const SWITCHES: &[(&str, &str)] = &[
    ("stream-input", "Stream the input"),
    ("late-input", "Send the input late"),
    ("strip-structured-content", "Strip structuredContent"),
    ("strip-meta", "Strip _meta"),
];

/// Switches that decide how a call ends. The first that is on wins.
pub const ENDINGS: &[(&str, &str)] =
    &[("delay", "After a delay"), ("error", "As a tool error"), ("cancel", "Cancelled"), ("never-answer", "Never")];

/// `without-` and one of these withdraws that capability.
pub const WITHDRAWABLE: &[&str] = &[
    "serverTools",
    "serverResources",
    "openLinks",
    "downloadFile",
    "message",
    "updateModelContext",
    "logging",
    "sampling",
    "viewState",
];

pub fn has_token(list: &str, token: &str) -> bool {
    list.split(' ').any(|item| item == token)
}

pub struct Device {
    pub id: &'static str,
    pub label: &'static str,
    pub width: u32,
    pub height: u32,
    pub inset_top: u32,
    pub inset_bottom: u32,
}

const fn device(id: &'static str, label: &'static str, [width, height, inset_top, inset_bottom]: [u32; 4]) -> Device {
    Device { id, label, width, height, inset_top, inset_bottom }
}

/// Touch devices. The figures are those of sunpeak 0.20.80's emulator.
pub const DEVICES: &[Device] = &[
    device("iphone-se", "iPhone SE", [375, 667, 20, 0]),
    device("iphone-15", "iPhone 15", [393, 852, 59, 34]),
    device("iphone-15-pro-max", "iPhone 15 Pro Max", [430, 932, 59, 34]),
    device("ipad", "iPad", [820, 1180, 24, 20]),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DisplayMode {
    #[default]
    Inline,
    Fullscreen,
    Pip,
}

impl DisplayMode {
    pub const ALL: [DisplayMode; 3] = [DisplayMode::Inline, DisplayMode::Fullscreen, DisplayMode::Pip];

    pub fn name(self) -> &'static str {
        match self {
            DisplayMode::Inline => "inline",
            DisplayMode::Fullscreen => "fullscreen",
            DisplayMode::Pip => "pip",
        }
    }

    pub fn named(name: &str) -> Option<DisplayMode> {
        DisplayMode::ALL.into_iter().find(|mode| mode.name() == name)
    }

    /// The known modes of an array. As in the SDK, even an empty one is a declaration.
    pub(crate) fn list(modes: &Json) -> Option<Vec<DisplayMode>> {
        modes.is_array().then(|| DisplayMode::ALL.into_iter().filter(|mode| modes.includes(mode.name())).collect())
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum SetBy {
    #[default]
    Embedder,
    Person,
    App,
}

#[derive(Clone, Default)]
pub(crate) struct Slot {
    pub given: String,
    /// What is given, less any bad part.
    pub accepted: String,
    pub by: SetBy,
}

#[derive(Default)]
pub struct Settings {
    slots: [Slot; Setting::COUNT],
    /// Counts changes.
    pub(crate) revision: u32,
}

impl Settings {
    /// The value in force; empty for the default.
    pub fn get(&self, setting: Setting) -> &str {
        self.slots.get(setting as usize).map_or("", |slot| &slot.accepted)
    }

    /// The value as it was given, good or bad.
    pub fn given(&self, setting: Setting) -> &str {
        self.slots.get(setting as usize).map_or("", |slot| &slot.given)
    }

    pub fn device(&self) -> Option<&'static Device> {
        DEVICES.iter().find(|device| device.id == self.get(Setting::Device))
    }

    /// The conversation's width, where one is set.
    pub fn width(&self) -> Option<u32> {
        self.get(Setting::Width).parse().ok().or(self.device().map(|device| device.width))
    }

    pub(crate) fn slot(&self, setting: Setting) -> Slot {
        self.slots.get(setting as usize).cloned().unwrap_or_default()
    }

    pub(crate) fn store(&mut self, setting: Setting, value: Slot) {
        if let Some(slot) = self.slots.get_mut(setting as usize) {
            *slot = value;
            self.revision += 1;
        }
    }
}

/// BCP 47's outline: a language of two or three letters, then short alphanumeric subtags.
pub(crate) fn is_locale(text: &str) -> bool {
    let mut subtags = text.split('-');
    let is_language = |tag: &str| (2..=3).contains(&tag.len()) && tag.bytes().all(|byte| byte.is_ascii_alphabetic());
    subtags.next().is_some_and(is_language)
        && subtags.all(|tag| (1..=8).contains(&tag.len()) && tag.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}
