//! Simulations: calls written down, which replay with no server.

use super::mocks::Mocks;
use crate::json::Json;
use crate::object;

pub const KEYS: &[&str] = &[
    "tool",
    "name",
    "userMessage",
    "toolInput",
    "toolResult",
    "serverTools",
    "serverRequests",
    "hostContext",
    "fromLiveCall",
];

pub struct Simulation {
    pub name: String,
    data: Json,
    input: Json,
    tool_mocks: Mocks,
    request_mocks: Mocks,
}

impl Simulation {
    /// Reads a simulation, or says what is wrong with it. `fallback_name` is for one that has none.
    pub fn read(data: &Json, fallback_name: &str) -> Result<Simulation, String> {
        if !data.is_object() {
            return Err(format!("is {}, not an object", data.brief()));
        }
        let given = data.get("toolInput").or(object! {});
        let input = given.parse().unwrap_or(given);
        let others = ["toolResult", "hostContext", "serverTools", "serverRequests"];
        let wrong = others.into_iter().find(|key| data.has(key) && !data.get(key).is_object());
        if let Some(key) = (!input.is_object()).then_some("toolInput").or(wrong) {
            return Err(format!("has a {key} that is not an object"));
        }
        Ok(Simulation {
            name: data.get("name").text().unwrap_or_else(|| fallback_name.into()),
            data: data.clone(),
            input,
            tool_mocks: Mocks::new(data.get("serverTools")),
            request_mocks: Mocks::new(data.get("serverRequests")),
        })
    }

    /// As it was given.
    pub fn data(&self) -> &Json {
        &self.data
    }

    pub fn input(&self) -> Json {
        self.input.clone()
    }

    /// The input as JSON text, if it was given so. Text can hold numbers that a JavaScript value cannot.
    pub fn input_text(&self) -> Option<String> {
        self.data.get("toolInput").text()
    }

    pub fn result(&self) -> Option<Json> {
        Some(self.data.get("toolResult")).filter(Json::is_object).map(with_content)
    }

    pub fn user_message(&self) -> Option<String> {
        self.data.get("userMessage").text()
    }

    pub fn host_context(&self) -> Json {
        self.data.get("hostContext")
    }

    /// Whether its result is what a server has just answered, and so is judged as a live one.
    pub fn is_from_live_call(&self) -> bool {
        self.data.get("fromLiveCall").is_true()
    }

    /// By tool.
    pub fn tool_mocks(&self) -> &Mocks {
        &self.tool_mocks
    }

    /// By method.
    pub fn request_mocks(&self) -> &Mocks {
        &self.request_mocks
    }
}

/// Results that people write often leave `content` out.
pub(crate) fn with_content(result: Json) -> Json {
    if result.has("content") { result } else { result.with("content", Vec::new().into()) }
}

/// The name, or else the first of `name (2)`, `name (3)` and so on that is not taken.
pub fn unused_name(name: &str, is_taken: &dyn Fn(&str) -> bool) -> String {
    let numbered = (2_u32..).map(|number| format!("{name} ({number})"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
