//! What a view asks of its server: tool calls, with visibility enforced, and resources and lists.

use super::Host;
use super::requests::{Refusal, Served, refuse, required_text};
use crate::catalog::MIME_TYPE;
use crate::content::{result_problem, who_discards};
use crate::contract::{snippet, ui_snippet};
use crate::conversation::Question;
use crate::effects::Purpose;
use crate::findings::{Code, Scope};
use crate::json::Json;
use crate::view::Asker;
use crate::{Failure, Service, Setting, Source, object};

impl Host {
    pub(super) fn view_calls_tool(&mut self, asker: Asker, _: &str, params: &Json) -> Served {
        let name = required_text(params, "name")?;
        let arguments = params.get("arguments").or(object! {});
        if !arguments.is_object() {
            return Err(Refusal::Params(format!(
                "params.arguments must be an object, but it is {}",
                arguments.brief()
            )));
        }
        let meta = params.get("_meta");
        let params = object! { "name" => params.get("name"), "arguments" => arguments, "_meta" => meta.is_object().then_some(meta) };
        let Some(view) = self.views.find(asker.view) else { return Ok(None) };
        let scope = view.scope();
        match self.app.tool(&name) {
            Some(tool) if !tool.app_visible || (asker.openai && !tool.open_to_openai()) => {
                let caveat = view.profile.caveat(view.profile.is_looser_about("toolVisibility") && !tool.app_visible);
                let audiences: Json = tool.model_visible.then_some("model").into_iter().chain(["app"]).collect();
                self.effects.raise(
                    scope,
                    Code::ToolHidden,
                    &[&name, &caveat, &ui_snippet(object! { "visibility" => audiences })],
                );
                return refuse(Failure::DENIED, &format!("Tool {name} is not visible to apps"));
            }
            Some(tool) => self.queue_schema_check(scope, Code::ViewArgumentsInvalid, &tool, params.get("arguments")),
            None => {
                let is_allowed = view.state.allowed_unlisted.contains(&name) || self.mock_for(asker, &params).is_some();
                self.effects.raise(scope, Code::ToolUnlisted, &[&name]);
                if !is_allowed && (self.settings.get(Setting::Chrome) == "none" || !self.callbacks.call_tool) {
                    return refuse(Failure::DENIED, &format!("Tool {name} is not in tools/list"));
                } else if !is_allowed {
                    return self.ask_person(asker, Question::UnlistedTool(params));
                }
            }
        }
        self.forward_tool_call(asker, params);
        Ok(None)
    }

    fn mock_for(&self, asker: Asker, params: &Json) -> Option<Json> {
        self.call_of(asker.view)?.simulation.as_ref()?.mock(&params.get("name").string(), &params.get("arguments"))
    }

    /// Sends on a call that has passed every check: to the simulation's mock if one matches, or else to the embedder.
    fn forward_tool_call(&mut self, asker: Asker, params: Json) {
        let (tool, arguments, scope) = (params.get("name").string(), params.get("arguments"), Scope::View(asker.view));
        if let Some(view) = self.views.find_mut(asker.view) {
            self.effects.model_revision += 1;
            let characters = self.effects.trace.get(asker.request).map_or(0, |request| request.body.len());
            view.state.recording.asked(asker.request, &tool, &arguments, characters);
        }
        if let Some(result) = self.mock_for(asker, &params) {
            let text = result.serialize().unwrap_or_default();
            self.view_call_finished(asker, &tool, Ok((result, text)));
        } else if self.callbacks.call_tool {
            self.effects.call_embedder(
                Service::CallTool(Source::App),
                &tool,
                params,
                scope,
                Purpose::ViewCall { asker, tool: tool.clone() },
            );
        } else {
            let case = object! { "when" => &arguments, "result" => object! { "content" => Vec::new() } };
            let mock = snippet(object! { "serverTools" => object! { &tool => vec![case] } });
            self.effects.raise(scope, Code::MockMissing, &[&tool, &arguments.brief(), &mock]);
            self.answer(asker, Err(Failure::new(Failure::INTERNAL, &format!("No mock matches this call to {tool}"))));
        }
    }

    /// The outcome holds the result and its JSON text.
    pub(super) fn view_call_finished(&mut self, asker: Asker, name: &str, outcome: Result<(Json, Json), Failure>) {
        let (result, text) = match outcome {
            Ok(answer) => answer,
            Err(failure) => return self.answer(asker, Err(failure)),
        };
        let stripped = self
            .call_of(asker.view)
            .filter(|call| call.switches.contains("strip-"))
            .and_then(|call| call.stripped(&result).serialize());
        self.answer_with_text(asker, Ok(stripped.unwrap_or(text.clone())));
        let scope = Scope::View(asker.view);
        let Some(view) = self.views.find_mut(asker.view) else { return };
        view.state.recording.answered(asker.request, &text);
        if let Some(problem) = result_problem(&result) {
            self.effects.raise(scope, Code::ResultInvalid, &[name, &problem, who_discards(&problem)]);
        }
        if let Some(tool) = self.app.tool(name) {
            self.check_output(scope, &tool, &result, Some(text));
        }
        self.close_if_asked(asker.view, &result);
    }

    pub(super) fn list_tools(&mut self, _: Asker, _: &str, _: &Json) -> Served {
        let visible = self.app.entries.iter().filter(|entry| entry.tool.app_visible);
        Ok(Some(object! { "tools" => visible.map(|entry| entry.tool.for_sdk()).collect::<Json>() }))
    }

    pub(super) fn read_resource(&mut self, asker: Asker, method: &str, params: &Json) -> Served {
        let uri = required_text(params, "uri")?;
        match self.read_from_app(&uri) {
            Some(item) => Ok(Some(object! { "contents" => vec![item] })),
            None if self.callbacks.request => self.forward(asker, method, params),
            None => {
                self.effects.raise(
                    Scope::View(asker.view),
                    Code::CallbackMissing,
                    &[&format!("Reading {uri}, which is not in app,"), "onrequest"],
                );
                refuse(Failure::INVALID_PARAMS, "Resource not found")
            }
        }
    }

    /// A resource that `app` holds, as an item of a `resources/read` result.
    pub(super) fn read_from_app(&self, uri: &str) -> Option<Json> {
        let item = Some(self.app.resource(uri).item).filter(Json::is_present)?;
        let is_html = item.has("html") && !item.has("text");
        Some(if is_html {
            object! { "mimeType" => MIME_TYPE, "text" => item.get("html") }.merged(&item.without("html"))
        } else {
            item
        })
    }

    pub(super) fn forward_list(&mut self, asker: Asker, method: &str, params: &Json) -> Served {
        let feature = if method == "prompts/list" { "promptsList" } else { "resourcesList" };
        let Some(profile) = self.views.find(asker.view).map(|view| view.profile.clone()) else { return Ok(None) };
        if !profile.has_feature(feature) {
            self.effects.raise(
                Scope::View(asker.view),
                Code::CapabilityMissing,
                &[method, &profile.label, "that list"],
            );
            return refuse(Failure::UNKNOWN_METHOD, "This host does not forward that list");
        }
        self.note_use(asker.view, method, &|profile| !profile.has_feature(feature));
        if self.callbacks.request {
            return self.forward(asker, method, params);
        }
        // With no server behind the element, `app` is all there is.
        Ok(Some(match method {
            "prompts/list" => object! { "prompts" => Vec::new() },
            "resources/templates/list" => object! { "resourceTemplates" => Vec::new() },
            _ => {
                object! { "resources" => self.app.resource_uris().iter().map(|uri| self.list_entry(uri)).collect::<Json>() }
            }
        }))
    }

    fn list_entry(&self, uri: &str) -> Json {
        let resource = self.app.resource(uri);
        let entry = resource.listed.or(resource.item).without("text").without("blob").without("html");
        object! { "name" => uri }.merged(&entry)
    }

    pub(super) fn forward(&mut self, asker: Asker, method: &str, params: &Json) -> Served {
        let request = object! { "method" => method, "params" => params.clone().or(object! {}) };
        self.effects.call_embedder(
            Service::Request,
            method,
            request,
            Scope::View(asker.view),
            Purpose::Forward { asker, method: method.into() },
        );
        Ok(None)
    }
}
