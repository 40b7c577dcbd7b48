//! What a view asks of its server: who may call what, and whether a mock or the embedder answers.

use super::connection::{LATER, Reply, answered, refuse};
use super::consent::Consent;
use super::{Context, capabilities};
use crate::effects::{Answer, Event, Exchange, Expected, RequestId, SchemaCheck, SchemaRole, ViewJob};
use crate::findings::Severity;
use crate::findings::contract::{check_view_result, tool_error, ui_meta};
use crate::findings::embedding::CallbackMissing;
use crate::findings::messages::{ToolNotVisible, ToolUnlisted};
use crate::findings::simulations::{CallWithheld, MockMissing};
use crate::json::Json;
use crate::model::content::error_result;
use crate::model::mocks::Replay;
use crate::model::profile::Feature;
use crate::model::prompt::{Question, ToolCall};
use crate::model::tool::Tool;
use crate::{Failure, Service, Source, object};

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    /// It shows recorded or edited data, or is a second copy of a call, and nobody has acted in it.
    Unasked,
    Trusted,
    /// Its server has been replaced by another.
    Disconnected,
}

pub(super) struct ServerAccess {
    standing: Standing,
    /// Tools that are not listed, and that the person has let it call.
    allowed_unlisted: Vec<String>,
    tool_replay: Replay,
    request_replay: Replay,
}

/// A tool's result that the view has just been given, if the answer was one.
pub(super) type Delivered = Option<Json>;

impl ServerAccess {
    pub fn new(is_trusted: bool) -> ServerAccess {
        let standing = if is_trusted { Standing::Trusted } else { Standing::Unasked };
        let (tool_replay, request_replay) = Default::default();
        ServerAccess { standing, allowed_unlisted: Vec::new(), tool_replay, request_replay }
    }

    pub fn is_trusted(&self) -> bool {
        self.standing == Standing::Trusted
    }

    pub fn is_connected(&self) -> bool {
        self.standing != Standing::Disconnected
    }

    pub fn person_acted(&mut self) {
        if self.is_connected() {
            self.standing = Standing::Trusted;
        }
    }

    pub fn disconnect(&mut self) {
        self.standing = Standing::Disconnected;
    }

    /// Allowing a tool that is not listed covers the view's later calls to it.
    pub fn allow_unlisted(&mut self, name: &str) {
        self.allowed_unlisted.push(name.into());
    }

    /// The one rule for a view's calls. `is_agreed` once the person has said yes to this very call.
    pub fn call_tool(
        &mut self,
        cx: &mut Context,
        consent: &mut Consent,
        request: RequestId,
        call: ToolCall,
        is_agreed: bool,
    ) -> (Reply, Delivered) {
        let (name, listed) = (call.name.as_str(), cx.app.tool(&call.name));
        match listed {
            Some(tool) if !tool.app_visible || (request.is_from_openai && !tool.open_to_openai()) => {
                return (refuse_hidden(cx, tool), None);
            }
            Some(_) if is_agreed => {}
            Some(tool) => check_schema(cx, SchemaRole::ViewArguments, tool, &call.arguments),
            None => cx.raise(ToolUnlisted { tool: name }),
        }
        let mocks = cx.call.simulation().map(|simulation| simulation.tool_mocks());
        if let Some(mocked) = mocks.and_then(|mocks| self.tool_replay.answer(mocks, name, &call.arguments, true)) {
            note_asked(cx, request, true, name, &call.arguments);
            let answer = mocked.map(|value| Answer { text: value.serialize().into(), value, was_sent_ahead: false });
            return (LATER, give_result(cx, request, answer.as_ref()));
        }
        let (is_live, can_ask) = (cx.config.callbacks().call_tool, cx.config.can_ask());
        let may_call = is_agreed || self.is_trusted() || cx.config.allows(name);
        let reply = match listed {
            None if self.allowed_unlisted.contains(&call.name) => forward_call(cx, request, &call),
            None if is_live && can_ask => consent.ask(cx, request, Question::UnlistedTool(call)),
            None => refuse(Failure::DENIED, &format!("Tool {name} is not in tools/list")),
            Some(tool) if tool.read_only || may_call || !is_live => forward_call(cx, request, &call),
            Some(_) if can_ask && cx.life.is_running() => consent.ask(cx, request, Question::UnaskedCall(call)),
            Some(_) => {
                cx.raise(CallWithheld { tool: name });
                // A view is likelier to be ready for a tool's error than for a refusal.
                answered(error_result(&format!(
                    "{name} was not called: it is not marked read-only, and nobody asked for it."
                )))
            }
        };
        (reply, None)
    }

    pub fn read_resource(
        &mut self,
        cx: &mut Context,
        request: RequestId,
        method: &str,
        uri: &str,
        params: &Json,
    ) -> Reply {
        if let Some(item) = cx.app.read_resource(uri) {
            return answered(object! { "contents" => vec![item] });
        }
        self.forward(cx, request, method, params).unwrap_or_else(|| {
            cx.raise(CallbackMissing { what: &format!("Reading {uri}, which is not in app,"), callback: "onrequest" });
            refuse(Failure::INVALID_PARAMS, "Resource not found")
        })
    }

    pub fn list(
        &mut self,
        cx: &mut Context,
        request: RequestId,
        method: &str,
        feature: Feature,
        params: &Json,
    ) -> Reply {
        if !cx.profile.has(feature) {
            capabilities::lacks(cx, method, "that list");
            return refuse(Failure::UNKNOWN_METHOD, "This host does not forward that list");
        }
        capabilities::note_use(cx, method, &|profile| !profile.has(feature));
        // With no server behind the element, `app` is all there is.
        self.forward(cx, request, method, params).unwrap_or_else(|| {
            answered(match method {
                "prompts/list" => object! { "prompts" => Vec::new() },
                "resources/templates/list" => object! { "resourceTemplates" => Vec::new() },
                _ => object! { "resources" => cx.app.list_resources() },
            })
        })
    }

    /// Has a mock answer, or else `onrequest`. None if there is neither.
    pub fn forward(&mut self, cx: &mut Context, request: RequestId, method: &str, params: &Json) -> Option<Reply> {
        // Progress tokens and their like differ from one run to the next.
        let arguments = params.without("_meta");
        let mocks = cx.call.simulation().map(|simulation| simulation.request_mocks());
        if let Some(mocked) = mocks.and_then(|mocks| self.request_replay.answer(mocks, method, &arguments, false)) {
            return Some(mocked.map(Some).map_err(super::Refusal::Failed));
        }
        cx.config.callbacks().request.then(|| {
            note_asked(cx, request, false, method, &arguments);
            let purpose = cx.purpose(ViewJob::Forward { request, tool: None, is_altered: false });
            cx.effects.request(method, method, params.clone().or(object! {}), purpose);
            LATER
        })
    }
}

pub(super) fn list_tools(cx: &Context) -> Reply {
    let visible = cx.app.tools().filter(|tool| tool.app_visible);
    answered(object! { "tools" => visible.map(|tool| tool.for_sdk()).collect::<Json>() })
}

fn refuse_hidden(cx: &mut Context, tool: &Tool) -> Reply {
    let caveat = &cx.profile.caveat(cx.profile.is_looser_about("toolVisibility") && !tool.app_visible);
    let audiences: Json = tool.model_visible.then_some("model").into_iter().chain(["app"]).collect();
    cx.raise(ToolNotVisible { tool: &tool.name, caveat, json: ui_meta(object! { "visibility" => audiences }) });
    refuse(Failure::DENIED, &format!("Tool {} is not visible to apps", tool.name))
}

fn check_schema(cx: &mut Context, role: SchemaRole, tool: &std::rc::Rc<Tool>, subject: &Json) {
    let check = SchemaCheck { scope: cx.scope(), role, tool: tool.clone(), subject: subject.clone() };
    cx.effects.emit(Event::CheckSchema(check));
}

fn note_asked(cx: &mut Context, request: RequestId, is_tool_call: bool, name: &str, arguments: &Json) {
    let characters = cx.effects.trace().get(request.trace).map_or(0, |entry| entry.body.len());
    let (number, name, arguments) = (request.number, name.into(), arguments.clone());
    cx.effects.emit(Event::Asked(cx.sender(), Exchange { number, is_tool_call, name, arguments, characters }));
}

/// Sends on a call that has passed every check, and that no mock answers.
fn forward_call(cx: &mut Context, request: RequestId, call: &ToolCall) -> Reply {
    let ToolCall { name, arguments, meta } = call;
    note_asked(cx, request, true, name, arguments);
    if !cx.config.callbacks().call_tool {
        let case = object! { "when" => arguments, "result" => object! { "content" => Vec::new() } };
        let json = object! { "serverTools" => object! { name => vec![case] } };
        cx.raise(MockMissing { tool: name, arguments: &arguments.brief(), json });
        return refuse(Failure::INTERNAL, &format!("No mock matches this call to {name}"));
    }
    let params = object! { "name" => name, "arguments" => arguments, "_meta" => meta };
    let purpose =
        cx.purpose(ViewJob::Forward { request, tool: Some(name.clone()), is_altered: cx.call.switches.strips() });
    cx.effects.call_embedder(Service::CallTool(Source::App), name, params, Expected::ToolResult, purpose);
    LATER
}

/// The embedder has answered a request that was forwarded.
pub(super) fn forwarded(
    cx: &mut Context,
    request: RequestId,
    tool: Option<&str>,
    is_in_use: bool,
    answer: Result<&Answer, &Failure>,
) -> Delivered {
    let recorded = answer.map(|answer| answer.text.clone()).map_err(Failure::clone);
    cx.effects.emit(Event::Answered(cx.sender(), request.number, recorded));
    let Some(name) = tool else {
        cx.answer_with_text(
            request,
            answer.map(|answer| &answer.text),
            answer.is_ok_and(|answer| answer.was_sent_ahead),
        );
        return None;
    };
    let result = give_result(cx, request, answer)?;
    if let Some(invalid) = check_view_result(name, &result) {
        cx.raise(invalid);
    } else if result.get("isError").is_true() {
        // A tool may rightly refuse what a person asks of it.
        let severity = if is_in_use { Severity::Warning } else { Severity::Error };
        cx.raise(tool_error(name, &result, None).with_severity(severity));
    }
    if let Some(tool) = cx.app.tool(name).filter(|tool| tool.promises_output(&result)) {
        let subject = answer.ok().filter(|_| result.has("structuredContent")).map_or(&result, |answer| &answer.text);
        check_schema(cx, SchemaRole::Output, tool, subject);
    }
    Some(result)
}

fn give_result(cx: &mut Context, request: RequestId, answer: Result<&Answer, &Failure>) -> Delivered {
    match answer {
        Ok(answer) if cx.call.switches.strips() => cx.answer(request, &cx.call.switches.stripped(&answer.value)),
        Ok(answer) => cx.answer_with_text(request, Ok(&answer.text), answer.was_sent_ahead),
        Err(failure) => cx.answer_with_text(request, Err(failure), false),
    }
    answer.ok().map(|answer| answer.value.clone())
}
