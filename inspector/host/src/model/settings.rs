//! The element's settings: their attribute names, their good values and who last set them.

use crate::json::Json;

include!(concat!(env!("OUT_DIR"), "/setting.rs"));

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

words! {
    #[derive(Default)]
    pub enum DisplayMode {
        #[default]
        Inline = "inline",
        Fullscreen = "fullscreen",
        Pip = "pip",
    }
}

impl DisplayMode {
    /// The known modes of an array. As in the SDK, even an empty one is a declaration.
    pub(crate) fn declared(modes: &Json) -> Option<Vec<DisplayMode>> {
        modes.is_array().then(|| DisplayMode::listed(modes))
    }
}

words! {
    /// How much is drawn round the views.
    pub enum Chrome { Full = "full", Conversation = "conversation", None = "none" }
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
    revision: u32,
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

    /// The value in force, or else the default.
    pub fn effective(&self, setting: Setting) -> Option<&str> {
        Some(self.get(setting)).filter(|value| !value.is_empty()).or(setting.default_value())
    }

    /// Whether a setting that is a list holds this.
    pub fn lists(&self, setting: Setting, token: &str) -> bool {
        self.get(setting).split(' ').any(|item| item == token)
    }

    pub fn chrome(&self) -> Chrome {
        Chrome::named(self.get(Setting::Chrome)).unwrap_or(Chrome::Full)
    }

    pub fn device(&self) -> Option<&'static Device> {
        DEVICES.iter().find(|device| device.id == self.get(Setting::Device))
    }

    /// The conversation's width, where one is set.
    pub fn width(&self) -> Option<u32> {
        self.get(Setting::Width).parse().ok().or(self.device().map(|device| device.width))
    }

    pub(crate) fn set_by(&self, setting: Setting) -> SetBy {
        self.slots.get(setting as usize).map(|slot| slot.by).unwrap_or_default()
    }

    pub(crate) fn revision(&self) -> u32 {
        self.revision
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_declared_values_are_those_that_the_host_knows() {
        assert_eq!(Setting::Device.fixed_values(), DEVICES.iter().map(|device| device.id).collect::<Vec<_>>());
        assert_eq!(Setting::DisplayMode.fixed_values(), DisplayMode::NAMES);
        assert_eq!(Setting::Chrome.fixed_values(), Chrome::NAMES);
    }
}
