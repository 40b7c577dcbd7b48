//! Hands what a view sends, what the person decides and what a job returns to the part that owns it.

use super::connection::{Handshake, LATER, Quota, Refusal, Reply, answered, refuse};
use super::lifecycle::Ending;
use super::{Context, Phase, Session, capabilities, consent, handshake, messages, openai, scripts, server};
use crate::effects::trace::Lane;
use crate::effects::{Answer, Event, RequestId, ViewJob};
use crate::findings::Blame;
use crate::findings::handshake::RequestBeforeHandshake;
use crate::findings::messages::*;
use crate::json::Json;
use crate::model::message::{Body, Envelope};
use crate::model::profile::{Capability, Feature};
use crate::model::prompt::{Question, ToolCall};
use crate::model::proxy;
use crate::model::request::{Method, Notification, Request, hint_for};
use crate::model::runtime_report::Report;
use crate::model::settings::SetBy;
use crate::{DisplayMode, Failure, Id, Service, limits, object};

impl Session {
    /// One item from the view runtime: a message as JSON text, the same from the `window.openai` shim, or a report.
    pub(super) fn heard_view(&mut self, cx: &mut Context, item: &Json) {
        if !cx.connection.admits(Quota::Messages, cx.effects.now()) {
            return self.stop_flood(cx, &format!("{} a second", limits::MESSAGES_PER_SECOND));
        }
        if item.is_string() {
            return self.message(cx, item, false);
        }
        match item.get("openai") {
            text if text.is_string() && cx.profile.has(Feature::OpenAi) => self.message(cx, &text, true),
            _ => Report::decode(item).into_iter().for_each(|report| self.report(cx, report)),
        }
    }

    fn message(&mut self, cx: &mut Context, text: &Json, is_from_openai: bool) {
        let message = text.parse().unwrap_or_default();
        let excess = limits::excess(text, Some(&message));
        let Envelope { method, request_id, body } = Envelope::decode(&message);
        let method = method.as_deref().unwrap_or("reply");
        let is_whole = excess.is_none() && !message.is_missing();
        let traced = if is_whole { text.clone() } else { Json::from(text.head(1_000)).serialize().unwrap_or_default() };
        let entry = cx.effects.record_cause(Some(cx.id), Lane::FromView, method, traced);
        cx.note_activity();
        let request = request_id.map(|id| cx.connection.open_request(id, entry, is_from_openai));
        let is_crowded = cx.connection.open_requests() > limits::OPEN_REQUESTS;
        let problem =
            match (excess.or_else(|| is_crowded.then(|| format!("{} open requests", limits::OPEN_REQUESTS))), body) {
                (Some(limit), _) => {
                    cx.exceeded("A message from the view", &limit, "it was refused");
                    format!("The message is past the limit of {limit}")
                }
                (None, Body::Malformed(problem)) => {
                    cx.raise(MessageMalformed { problem });
                    problem.into()
                }
                (None, Body::Foreign { is_mcp_ui }) => {
                    let hint = if is_mcp_ui { " It looks like the older MCP-UI dialect." } else { "" };
                    return cx.raise(MessageNotJsonRpc { value: &text.head(120), hint });
                }
                (None, Body::Reply { id, outcome }) => {
                    return cx.effects.finish_from_view(cx.id, id.unwrap_or(0), outcome);
                }
                (None, Body::Params(_)) if method.starts_with(proxy::PREFIX) => {
                    cx.raise(MessageForged { method });
                    let refusal =
                        |request| cx.refuse(request, Failure::UNKNOWN_METHOD, "Only the sandbox proxy may send this");
                    return request.into_iter().for_each(refusal);
                }
                (None, Body::Params(params)) => {
                    let Some(request) = request else { return self.notification(cx, method, &params, is_from_openai) };
                    let reply = self.request(cx, request, method, &params);
                    return cx.reply(request, method, reply);
                }
            };
        cx.effects.trace_mut().mark_error(entry);
        request.into_iter().for_each(|request| cx.refuse(request, Failure::INVALID_REQUEST, &problem));
    }

    fn request(&mut self, cx: &mut Context, id: RequestId, name: &str, params: &Json) -> Reply {
        if id.is_from_openai {
            self.openai_used(cx);
        }
        let Some(method) = Method::named(name, id.is_from_openai) else {
            cx.raise(MethodUnknown { method: name, hint: &hint_for(name, true) });
            return refuse(Failure::UNKNOWN_METHOD, "Method not found");
        };
        if !id.is_from_openai && !cx.is_initialized() && !method.precedes_handshake() {
            cx.raise(RequestBeforeHandshake { method: name });
        }
        if method.is_for_server() && !self.server.is_connected() {
            return refuse(Failure::DENIED, "This view's server is no longer connected");
        }
        if let Some(capability) = method.capability.filter(|capability| !capabilities::may_use(cx, name, *capability)) {
            return refuse(Failure::UNKNOWN_METHOD, &format!("This host does not offer {}", capability.name()));
        }
        let request = (method.decode)(params).map_err(Refusal::Params)?;
        let is_update =
            matches!(request, Request::ModelContext { .. } | Request::ViewState(_) | Request::WidgetState(_));
        if is_update && !cx.connection.admits(Quota::Updates, cx.effects.now()) {
            cx.raise(UpdateLoop { method: name, most: limits::UPDATES_IN_FIVE_SECONDS });
        }
        match request {
            Request::Ping => answered(object! {}),
            Request::Initialize(_) if id.is_from_openai => refuse(Failure::UNKNOWN_METHOD, "Method not found"),
            Request::Initialize(initialize) => self.initialize(cx, initialize),
            Request::DisplayMode(mode) => self.request_mode(cx, mode, id.is_from_openai),
            Request::OpenLink(url) => consent::request_link(cx, id, &url),
            Request::Download(contents) => consent::request_download(cx, id, &contents),
            Request::Message(content) => messages::send_message(cx, name, content),
            Request::ModelContext { content, structured } => {
                messages::update_model_context(cx, name, content, structured)
            }
            Request::ViewState(state) => self.state.store(cx, id, state),
            Request::CallTool(call) => self.call_tool(cx, id, call, false),
            Request::ListTools => server::list_tools(cx),
            Request::ReadResource { uri, params } => self.server.read_resource(cx, id, name, &uri, &params),
            Request::List(feature, params) => self.server.list(cx, id, name, feature, &params),
            Request::Sample { params, max_tokens, has_tools } => {
                self.consent.request_sampling(cx, id, params, max_tokens, has_tools)
            }
            Request::WidgetState(state) => {
                let context = openai::model_context(&state);
                self.state.store(cx, id, state).inspect(|_| messages::set_model_context(cx, context))
            }
            Request::Modal { template, params } => {
                let uri = template.unwrap_or(self.document.uri().into());
                self.openai.open_modal(cx, uri, params, self.server.is_trusted())
            }
            Request::OpenInAppUrl(href) => self.openai.set_app_url(cx, &href),
            Request::UploadFile(file) => cx.uploads.add(cx.effects, &file, Blame::App),
            Request::SelectFiles => self.consent.ask(cx, id, Question::SelectFiles),
            Request::FileUrl(file) => cx.uploads.download_url(&file),
            Request::Checkout(session) => self.consent.ask(cx, id, Question::Checkout(session)),
        }
    }

    fn call_tool(&mut self, cx: &mut Context, id: RequestId, call: ToolCall, is_agreed: bool) -> Reply {
        let (reply, result) = self.server.call_tool(cx, &mut self.consent, id, call, is_agreed);
        self.close_if_asked(cx, result);
        reply
    }

    fn request_mode(&mut self, cx: &mut Context, mode: DisplayMode, is_from_openai: bool) -> Reply {
        // ChatGPT has no picture-in-picture on a phone.
        let is_coerced =
            is_from_openai && mode == DisplayMode::Pip && self.build_context(cx).get("platform").is("mobile");
        let mode = if is_coerced { DisplayMode::Fullscreen } else { mode };
        self.change_mode(cx, mode, SetBy::App);
        if self.display.mode() == mode && mode != DisplayMode::Inline {
            capabilities::note_use(cx, &format!("the {} mode", mode.name()), &|profile| {
                !profile.display_modes.contains(&mode)
            });
        }
        answered(object! { "mode" => self.display.mode().name() })
    }

    fn notification(&mut self, cx: &mut Context, method: &str, params: &Json, is_from_openai: bool) {
        match Notification::decode(method, params) {
            Some(Notification::Initialized) if !is_from_openai => self.initialized(cx),
            Some(Notification::SizeChanged(Err(problem))) => cx.raise(ParamsInvalid { method, problem: &problem }),
            // In fullscreen the height is the host's, and must not outlast the mode.
            Some(Notification::SizeChanged(Ok(Some(height)))) if self.display.mode() != DisplayMode::Fullscreen => {
                self.layout.report_height(cx, height)
            }
            Some(Notification::SizeChanged(_) | Notification::Progress) => {}
            Some(Notification::Log) => _ = capabilities::may_use(cx, method, Capability::Logging),
            Some(Notification::RequestTeardown) if is_from_openai || cx.profile.has(Feature::RequestTeardown) => {
                self.close(cx, "The view asked to be closed.")
            }
            Some(Notification::RequestTeardown) => capabilities::lacks(cx, method, "closing on request"),
            Some(Notification::ToolsChanged) => self.tools.list(cx),
            // MCP sends no answer to a request that its sender has cancelled.
            Some(Notification::Cancelled { request_id }) => {
                if let Some(request) = cx.connection.request_with_id(&request_id, is_from_openai) {
                    cx.connection.close_request(request);
                    cx.abort(&|job| job.request() == Some(request));
                    self.consent.withdraw(request);
                }
            }
            Some(Notification::Initialized) | None => {
                cx.raise(MethodUnknown { method, hint: &hint_for(method, false) })
            }
        }
    }

    fn report(&mut self, cx: &mut Context, report: Report) {
        match report {
            Report::Layout(measure) => {
                let bounds = self.host_context.bounds();
                let is_inline = self.display.mode() == DisplayMode::Inline && !self.display.is_modal();
                self.layout.measured(cx, &measure, bounds, is_inline && bounds.height.is_none());
            }
            Report::Loaded
                if self.document.resource().is_skybridge() && cx.connection.handshake() == Handshake::None =>
            {
                self.openai_used(cx)
            }
            Report::Loaded => {}
            Report::Acted => {
                self.server.person_acted();
                cx.connection.person_acted();
                cx.effects.emit(Event::ViewUsed(cx.sender()));
            }
            Report::Used(feature) if feature == "openai" => self.openai_used(cx),
            Report::Used(feature) => scripts::used(cx, &feature),
            Report::Console { level, text } => scripts::console(cx, &level, &text),
            Report::Uncaught(error) => {
                scripts::uncaught(cx, &error, &self.document, self.loads.has_blocked_connection())
            }
            Report::Violation(violation) => self.loads.violated(cx, &self.document, &violation),
            Report::Submitted { url } => self.loads.submitted(cx, &self.document, url),
            Report::LoadFailed { tag, url } => self.loads.failed(cx, &self.document, &tag, &url),
            Report::Unserializable { detail } => {
                cx.raise(MessageMalformed { problem: &format!("JSON cannot carry it ({detail})") })
            }
            Report::WrongTargetOrigin { origin } => {
                cx.raise(MessageMisdirected { target: &format!("the origin {origin}") })
            }
            Report::Withheld { api } => scripts::withheld(cx, &api),
            Report::Refused { method, field, detail } => {
                handshake::report_refusal(cx, &method, &field, &detail, self.host_context.overrides())
            }
        }
    }

    fn openai_used(&mut self, cx: &mut Context) {
        if self.openai.note_use(cx) {
            self.deliver(cx);
        }
    }

    pub fn decide(&mut self, cx: &mut Context, prompt: Id, allow: bool) {
        let Some((question, id)) = self.consent.take(prompt) else { return };
        let reply = match (question, allow) {
            (Question::OpenLink(_) | Question::Download(_), false) => answered(consent::not_done()),
            (Question::SelectFiles, false) => answered(object! { "files" => Vec::new() }),
            (_, false) | (Question::ModelCall(_), _) => refuse(Failure::DENIED, "The person declined"),
            (Question::SelectFiles, true) => answered(object! { "files" => cx.uploads.descriptions() }),
            (Question::Checkout(session), true) => answered(openai::simulated_order(cx, &session)),
            (Question::OpenLink(url), true) => {
                cx.start(Service::OpenLink, object! { "url" => url }, ViewJob::OpenLink(id));
                LATER
            }
            (Question::Download(files), true) => {
                consent::download_next(cx, id, files.into_iter().rev().collect(), self.server.is_connected());
                LATER
            }
            (Question::Sampling(params), true) => {
                let forwarded = self.server.forward(cx, id, "sampling/createMessage", &params);
                forwarded.unwrap_or_else(|| refuse(Failure::INTERNAL, "No mock matches this request"))
            }
            // The tools may have changed while the person decided, so the call is judged afresh.
            (Question::UnaskedCall(call), true) => self.call_tool(cx, id, call, true),
            (Question::UnlistedTool(call), true) => return self.allow_unlisted(cx, id, call),
        };
        cx.reply(id, "tools/call", reply);
    }

    /// The yes covers calls to that tool that are already waiting, too.
    fn allow_unlisted(&mut self, cx: &mut Context, id: RequestId, call: ToolCall) {
        let name = call.name.clone();
        self.server.allow_unlisted(&name);
        let reply = self.call_tool(cx, id, call, true);
        cx.reply(id, "tools/call", reply);
        let is_same = |question: &Question| matches!(question, Question::UnlistedTool(other) if other.name == name);
        let waiting = self.consent.prompts().find(|prompt| is_same(&prompt.question)).map(|prompt| prompt.id);
        waiting.into_iter().for_each(|prompt| self.decide(cx, prompt, true));
    }

    pub fn job_finished(&mut self, cx: &mut Context, job: &ViewJob, answer: &Result<Answer, Failure>) {
        let value = answer.as_ref().map(|answer| &answer.value);
        match job {
            ViewJob::ReadResource => {
                if self.document.take_read(cx, value) {
                    self.mount(cx);
                }
            }
            ViewJob::Forward { request, tool, .. } => {
                let result =
                    server::forwarded(cx, *request, tool.as_deref(), self.server.is_trusted(), answer.as_ref());
                self.close_if_asked(cx, result);
            }
            ViewJob::Announce(request, question) => {
                self.consent.announced(cx, *request, question.clone(), value.is_ok_and(Json::is_true))
            }
            ViewJob::OpenLink(request) => cx.answer(*request, &object! { "isError" => value.is_err().then_some(true) }),
            ViewJob::Download(request, files) => match value {
                Ok(result) => {
                    let files = consent::remaining_downloads(files.clone(), result);
                    consent::download_next(cx, *request, files, self.server.is_connected());
                }
                Err(_) => cx.answer(*request, &consent::not_done()),
            },
            ViewJob::RecallState => self.state.recalled(cx, value.ok()),
            ViewJob::StoreState(request, state) => self.state.stored(cx, *request, state, value.err()),
            ViewJob::ListTools => self.tools.take_list(cx, value),
            ViewJob::Teardown => self.end(cx, Ending::TornDown, Phase::Gone),
        }
    }
}
