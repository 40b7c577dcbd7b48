//! A JSON object being edited, as text or field by field.

use crate::json::{Json, SyntaxError};
use crate::object;

/// One of the form's fields whose value is typed as JSON, and so may be half typed.
#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub text: String,
    pub error: Option<SyntaxError>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Origin {
    /// The simulation, the schema's defaults or the latest result.
    #[default]
    Given,
    /// `run()`.
    Passed,
    Typed,
}

#[derive(Default)]
pub struct Draft {
    /// The last value that was good.
    value: Json,
    /// What the person typed, until something else sets the value.
    text: Json,
    error: Option<SyntaxError>,
    fields: Vec<Field>,
    origin: Origin,
    /// What the person had typed before something else replaced it.
    set_aside: Option<Box<Draft>>,
}

fn fault(message: String) -> SyntaxError {
    SyntaxError { message, line: 1, column: 1 }
}

/// A value that was parsed elsewhere may have been rounded there.
fn rounding(value: &Json) -> Option<SyntaxError> {
    let number = value.first_unsafe_integer()?.brief();
    Some(fault(format!("{number} is too large for JavaScript to hold exactly, and may have been rounded")))
}

impl Draft {
    pub(super) fn of(value: Json) -> Draft {
        Draft { value, ..Draft::default() }
    }

    /// An input that someone wrote down, which may reach a server only if it is still what they wrote.
    pub(super) fn written(value: Json, text: Option<String>) -> Draft {
        match text.map(|text| (Json::parse_exact(&text).err(), text)) {
            Some((None, _)) => Draft::of(value),
            Some((error, text)) => Draft { error, text: text.into(), ..Draft::of(value) },
            None => Draft { error: rounding(&value), ..Draft::of(value) },
        }
    }

    pub(super) fn passed(value: Json) -> Draft {
        Draft { origin: Origin::Passed, ..Draft::of(value) }
    }

    pub fn value(&self) -> &Json {
        &self.value
    }

    /// Missing unless the value was last set as text.
    pub fn text(&self) -> &Json {
        &self.text
    }

    /// What is wrong with the text.
    pub fn error(&self) -> Option<&SyntaxError> {
        self.error.as_ref()
    }

    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// Why the value is not what the person has typed.
    pub fn problem(&self) -> Option<&SyntaxError> {
        self.error().or(self.fields.iter().find_map(|field| field.error.as_ref()))
    }

    pub fn can_restore(&self) -> bool {
        self.set_aside.is_some()
    }

    pub(super) fn is_given(&self) -> bool {
        self.origin == Origin::Given
    }

    /// As JSON text, unless it is still as it was given.
    pub(super) fn changed_text(&self) -> Option<Json> {
        let is_broken = self.error.is_some() && self.text.is_string();
        (!self.is_given()).then(|| if is_broken { self.text.clone() } else { self.value.serialize().into() })
    }

    pub(super) fn edit(&mut self, text: String, parse: fn(&str) -> Result<Json, SyntaxError>) {
        let parsed = if text.trim().is_empty() { Ok(object! {}) } else { parse(&text) };
        self.error = match parsed {
            Ok(value) if value.is_object() => {
                self.value = value;
                None
            }
            Ok(_) => Some(fault("expected an object at line 1 column 1".into())),
            Err(error) => Some(error),
        };
        (self.text, self.fields, self.origin) = (text.into(), Vec::new(), Origin::Typed);
    }

    /// Sets one key, or removes it if the value is missing.
    pub(super) fn set_key(&mut self, name: String, value: Json) {
        match rounding(&value) {
            Some(error) => self.set_field(name, Some(value.brief()), Err(error)),
            None => self.set_field(name, None, Ok(value)),
        }
    }

    pub(super) fn type_key(&mut self, name: String, text: String) {
        let parsed = if text.trim().is_empty() { Ok(Json::default()) } else { Json::parse_exact(&text) };
        self.set_field(name, Some(text), parsed);
    }

    fn set_field(&mut self, name: String, text: Option<String>, value: Result<Json, SyntaxError>) {
        // While the text is broken, it is the only copy of the person's work.
        if let (Ok(value), None) = (&value, &self.error) {
            (self.value, self.text) = (self.value.with(&name, value.clone()), Json::default());
        }
        self.origin = Origin::Typed;
        self.fields.retain(|field| field.name != name);
        self.fields.extend(text.map(|text| Field { name, text, error: value.err() }));
    }

    /// What the person typed can be brought back.
    pub(super) fn replace(&mut self, next: Draft) {
        let mut old = std::mem::replace(self, next);
        let earlier = old.set_aside.take();
        let is_lost = old.origin == Origin::Typed && (old.problem().is_some() || old.value != self.value);
        self.set_aside = if is_lost { Some(Box::new(old)) } else { earlier };
    }

    pub(super) fn restore(&mut self) {
        if let Some(earlier) = self.set_aside.take() {
            self.replace(*earlier);
        }
    }
}
