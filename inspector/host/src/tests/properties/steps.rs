//! Everything that can happen to a host, as steps that are valid in any order.

use crate::tests::fixtures::*;
use crate::{Failure, Millis};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

/// A number picks one of the views, jobs, prompts or calls that there are at the time.
#[derive(Clone, Debug)]
pub enum Step {
    Connect(usize),
    Proxy(usize, &'static str),
    Request(usize, &'static str, Value),
    OpenAiRequest(usize, &'static str, Value),
    Notify(usize, &'static str, Value),
    /// The view answers the host's latest request.
    Answer(usize, Value),
    /// An item on the port that is no well-formed message.
    Junk(usize, Value),
    Resize(usize, u32),
    Finish(usize, Option<Value>),
    FinishInParts(usize, Value),
    Progress(usize, Value),
    Decide(usize, bool),
    Configure(Value),
    Run(Value),
    Control(usize, Control),
    Wait(Millis),
}

#[derive(Clone, Copy, Debug)]
pub enum Control {
    Probe,
    Send,
    Stop,
    Cancel,
    Close,
    Fullscreen,
    CallViewTool,
    ShowEdits,
    Save,
    Reload,
    Reset,
    Teardown,
    Move,
}

pub const TOOLS: [&str; 6] = ["show", "shared", "app_only", "model_only", "delete", "secret"];
pub const DECLARED: &str = "https://api.example.org";

pub fn failure() -> Failure {
    Failure::new(-32603, "It broke")
}

/// Any JSON, with keys that the host looks for.
pub fn any_json() -> impl Strategy<Value = Value> {
    let keys = "name uri url mode role content contents state height tools toolCalls text type id method params \
                jsonrpc result error _meta ui report openai arguments structuredContent";
    let keys = select(keys.split_whitespace().collect::<Vec<_>>());
    let words = select(vec!["2.0", "user", "text", "pip", "layout", "csp", "error", "model_only", VIEW_URI, ""]);
    let leaf = prop_oneof![
        select(vec![json!(null), json!(true), json!(0), json!(-1), json!(1.5), json!(1e300)]),
        words.prop_map(Value::from),
        proptest::collection::vec(any::<char>(), 0..6).prop_map(|text| String::from_iter(text).into()),
    ];
    leaf.prop_recursive(3, 12, 4, move |inner| {
        prop_oneof![
            1 => proptest::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            3 => proptest::collection::vec((keys.clone(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

/// Each method with params that are good for it, or now and then with any.
fn message(good: Vec<(&'static str, Value)>) -> impl Strategy<Value = (&'static str, Value)> {
    (select(good), proptest::option::weighted(0.15, any_json()))
        .prop_map(|((method, params), other)| (method, other.unwrap_or(params)))
}

fn requests() -> Vec<(&'static str, Value)> {
    let link = json!({"type": "resource_link", "uri": "data://a.csv", "name": "a"});
    let mut requests = vec![
        ("ping", json!({})),
        ("ui/initialize", initialize_params(json!({"tools": {}, "availableDisplayModes": ["inline", "pip"]}))),
        ("tools/list", json!({})),
        ("resources/read", json!({"uri": "data://rows"})),
        ("resources/list", json!({})),
        ("ui/open-link", json!({"url": "https://example.org/"})),
        ("ui/download-file", json!({"contents": [link]})),
        ("ui/message", json!({"role": "user", "content": text("More")})),
        ("ui/update-model-context", json!({"content": text("Seen")})),
        ("ui/request-display-mode", json!({"mode": "fullscreen"})),
        ("ui/set-view-state", json!({"state": {"a": 1}})),
        ("sampling/createMessage", json!({"messages": [], "maxTokens": 1})),
        ("ui/notifications/sandbox-resource-ready", json!({"html": "<p>", "policy": "default-src *"})),
        ("openai/requestModal", json!({})),
        ("openai/setWidgetState", json!({"state": {"a": 1}})),
        ("openai/selectFiles", json!({})),
        ("openai/requestCheckout", json!({"session": {"id": "1"}})),
    ];
    let calls = TOOLS.map(|name| ("tools/call", json!({"name": name, "_meta": {"progressToken": 1}})));
    requests.extend(calls.iter().chain(&calls).cloned());
    requests
}

fn notifications() -> Vec<(&'static str, Value)> {
    vec![
        ("ui/notifications/initialized", json!({})),
        ("ui/notifications/size-changed", json!({"height": 300})),
        ("ui/notifications/request-teardown", json!({})),
        ("notifications/tools/list_changed", json!({})),
        ("notifications/message", json!({"level": "info", "data": "x"})),
        ("notifications/cancelled", json!({"requestId": 1})),
        ("notifications/cancelled", json!({"requestId": 2})),
    ]
}

/// A value that suits a tool call, a read, a list and a chat alike, or now and then any.
fn answer() -> impl Strategy<Value = Value> {
    let good = proptest::sample::subsequence(&TOOLS, 0..3).prop_map(|wanted| {
        json!({
            "content": text("Done"),
            "contents": app()["resources"],
            "tools": [{"name": "pick", "inputSchema": {"type": "object"}}],
            "toolCalls": wanted.iter().map(|name| json!({"name": name})).collect::<Value>(),
        })
    });
    prop_oneof![5 => good, 1 => any_json()]
}

fn settings() -> impl Strategy<Value = Value> {
    let apps = [
        app(),
        app_without_simulation(),
        app_with("resources", json!([])),
        app_with("tools/3/name", json!("secret")),
        app_with("tools/4/_meta", json!({"ui": {"visibility": []}})),
        app_with("tools/0/simulations/0/serverTools", json!({"model_only": result("Mock"), "secret": result("Mock")})),
        app_with_ui(json!({"csp": {"connectDomains": [DECLARED, "*"]}, "preferredDisplayMode": "fullscreen"})),
    ];
    let switches = ["", "stream-input", "late-input delay", "cancel", "never-answer", "error without-serverTools"];
    let mut all: Vec<_> = apps.map(|app| json!({"app": app})).into();
    all.extend(["spec", "claude", "chatgpt", "goose", "text"].map(|host| json!({"host": host, "compare": null})));
    all.extend(switches.map(|switches| json!({"switches": switches})));
    all.extend(
        ["oncalltool", "onrequest", "onchat"].iter().flat_map(|name| [json!({*name: true}), json!({*name: false})]),
    );
    all.extend([
        json!({"compare": "spec chatgpt"}),
        json!({"tool": "delete"}),
        json!({"tool": null}),
        json!({"theme": "dark", "device": "ipad"}),
        json!({"display-mode": "pip"}),
        json!({"sandbox-url": null}),
        json!({"chrome": "none"}),
    ]);
    let anything = (select(vec!["app", "hosts", "hostContext", "host", "simulation"]), any_json());
    prop_oneof![8 => select(all), 1 => anything.prop_map(|(name, value)| json!({name: value}))]
}

pub fn step() -> impl Strategy<Value = Step> {
    use Control::*;
    let pick = || prop_oneof![3 => Just(0), 1 => 0..4_usize];
    let controls = vec![
        Probe,
        Send,
        Send,
        Stop,
        Cancel,
        Close,
        Fullscreen,
        CallViewTool,
        ShowEdits,
        Save,
        Reload,
        Reset,
        Teardown,
        Move,
    ];
    let used_openai = json!({"report": "used", "feature": "openai"});
    let junk = prop_oneof![any_json(), any_json().prop_map(|value| value.to_string().into()), Just(used_openai)];
    prop_oneof![
        8 => pick().prop_map(Step::Connect),
        1 => (pick(), select(vec!["proxy-ready", "view-started", "failed"])).prop_map(|(n, name)| Step::Proxy(n, name)),
        14 => (pick(), message(requests())).prop_map(|(n, (method, params))| Step::Request(n, method, params)),
        3 => (pick(), message(requests())).prop_map(|(n, (method, params))| Step::OpenAiRequest(n, method, params)),
        4 => (pick(), message(notifications())).prop_map(|(n, (method, params))| Step::Notify(n, method, params)),
        3 => (pick(), answer()).prop_map(|(n, value)| Step::Answer(n, value)),
        2 => (pick(), junk).prop_map(|(n, item)| Step::Junk(n, item)),
        1 => (pick(), 0..900_u32).prop_map(|(n, width)| Step::Resize(n, width)),
        6 => (pick(), proptest::option::weighted(0.85, answer())).prop_map(|(n, value)| Step::Finish(n, value)),
        2 => (pick(), answer()).prop_map(|(n, value)| Step::FinishInParts(n, value)),
        1 => (pick(), prop_oneof![Just(json!({"progress": 1})), any_json()]).prop_map(|(n, v)| Step::Progress(n, v)),
        3 => (pick(), proptest::bool::weighted(0.7)).prop_map(|(n, allow)| Step::Decide(n, allow)),
        5 => settings().prop_map(Step::Configure),
        2 => select(vec!["show", "show", "delete", "secret"]).prop_map(|tool| Step::Run(json!({"tool": tool}))),
        6 => (pick(), select(controls)).prop_map(|(n, control)| Step::Control(n, control)),
        3 => select(vec![1, 100, 1_000, 3_000, 31_000]).prop_map(Step::Wait),
    ]
}
