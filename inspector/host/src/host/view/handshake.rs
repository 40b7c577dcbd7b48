//! What can go wrong between a view's first script and `ui/notifications/initialized`.

use super::connection::Handshake;
use super::document::Document;
use super::{Context, Stage};
use crate::findings::handshake::*;
use crate::findings::messages::{MessageMalformed, MessageMisdirected, MethodUnknown};
use crate::findings::results::ResultInvalid;
use crate::findings::{Blame, Finding, Scope, Severity};
use crate::json::Json;
use crate::model::profile::Feature;
use crate::model::request::Initialize;

pub(super) const PROTOCOL_VERSION: &str = "2026-01-26";

pub(super) fn report_invalid(cx: &mut Context, problem: &str) {
    if cx.life.stage() <= Stage::Handshake {
        cx.life.fail(HandshakeInvalid::CODE);
    }
    cx.raise(HandshakeInvalid { problem });
}

pub(super) fn begin(cx: &mut Context, initialize: &Initialize) {
    if cx.connection.handshake() != Handshake::None {
        cx.raise(HandshakeRepeated {});
    }
    if !initialize.version.is(PROTOCOL_VERSION) {
        cx.raise(ProtocolVersionUnknown { version: &initialize.version.brief() });
    }
    if cx.life.stage() <= Stage::Handshake {
        cx.recover();
    }
    cx.connection.begin_handshake(&initialize.app_name);
}

/// True if this completes it.
pub(super) fn finish(cx: &mut Context) -> bool {
    match cx.connection.handshake() {
        Handshake::None => cx.raise(InitializedEarly {}),
        Handshake::Done => {}
        Handshake::Answered => {
            cx.connection.finish_handshake();
            cx.recover();
            cx.reach(Stage::Input);
            return true;
        }
    }
    false
}

/// The app's SDK would not take a message. `overrides` is the host context that the host itself did not make.
pub(super) fn report_refusal(cx: &mut Context, method: &str, field: &str, detail: &str, overrides: &Json) {
    // A bad result has been put down to the server already.
    let findings = cx.effects.findings();
    let is_about_result = matches!(method, "ui/notifications/tool-result" | "tools/call");
    if is_about_result
        && [Scope::Outcome(cx.call.id), cx.scope()].iter().any(|scope| findings.has(*scope, ResultInvalid::CODE))
    {
        return;
    }
    let key = field.trim_start_matches("hostContext.").split('.').next().unwrap_or_default();
    let blame = match method {
        _ if is_about_result => Blame::Server,
        _ if key == "toolInfo" => Blame::Server,
        _ if overrides.has(key) => Blame::Embedder,
        _ => Blame::Host,
    };
    let note = cx.profile.note("styleVariables").filter(|_| blame == Blame::Host && key == "styles");
    let finding = Finding::from(SdkRefused { method, field, detail, fix: &note.unwrap_or_default() }).with_blame(blame);
    if method == "ui/initialize" && cx.connection.handshake() == Handshake::Answered {
        cx.recover();
        return cx.fail(finding);
    }
    cx.raise(finding);
}

/// The wait is over. The finding names the likeliest cause that has been seen.
pub(super) fn report_stall(cx: &mut Context, document: &Document) {
    if cx.connection.handshake() == Handshake::Answered {
        return cx.fail(InitializedMissing {}.into());
    }
    let slips = [MessageMalformed::CODE, MessageMisdirected::CODE, MethodUnknown::CODE, InitializedEarly::CODE];
    let suspects = [OpenAiUnavailable::CODE].into_iter().chain(cx.life.script_fault()).chain(slips);
    let cause =
        suspects.filter_map(|code| cx.effects.findings().about(cx.scope()).find(|found| found.kind == code)).next();
    if let Some(cause) = cause.cloned() {
        // A warning alone would not say that the view has failed.
        if cause.severity != Severity::Error {
            cx.raise(Finding::from(ViewNotConnected { cause: &cause.message, fix: "" }).with_fix(cause.fix));
        }
        return cx.life.fail(cause.kind);
    }
    let html = document.html();
    let needs_openai =
        document.resource().is_skybridge() || (html.mentions("window.openai") && !html.mentions("ui/initialize"));
    if needs_openai && !cx.profile.has(Feature::OpenAi) {
        return cx.fail(OpenAiUnavailable { host: &cx.profile.label }.into());
    }
    cx.fail(HandshakeMissing {}.into());
}
