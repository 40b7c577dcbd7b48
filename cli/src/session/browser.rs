//! Headless Chromium, through the few DevTools commands that a check needs.

use crate::{
    process::{Child, Log},
    raw::Raw,
};
use anyhow::{Context, Result, anyhow, bail};
use base64::{Engine, prelude::BASE64_STANDARD};
use futures::{SinkExt, StreamExt};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::{ffi::OsString, num::NonZeroUsize, path::PathBuf, time::Duration};
use tokio::{net::TcpStream, process::Command, time::timeout};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, tungstenite::Message};

/// For the browser's own work. Past it the command could not run, which is no verdict on the app.
pub(super) const BROWSER_LIMIT: Duration = Duration::from_secs(120);
const VIEWPORT: (u64, u64) = (880, 720);
const MAX_HEIGHT: u64 = 4_000;

const PROGRAMS: &[&str] = &[
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
];

const FLAGS: &[&str] = &[
    "--headless",
    "--remote-debugging-port=0",
    "--no-startup-window",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-dev-shm-usage",
    "--disable-extensions",
    "--disable-sync",
    "--hide-scrollbars",
    "--mute-audio",
    "--password-store=basic",
    "--use-mock-keychain",
    // Starting a process for each view's origins, and drawing toolbars that nobody sees, nearly doubles a check's work.
    "--disable-features=OriginKeyedProcessesByDefault,SpareRendererForSitePerProcess,InitialWebUI,WebUIOmniboxPopup,\
     WebUIOmniboxAimPopup,WebUIReloadButton,PreloadTopChromeWebUI,AimEnabled,MediaRouter,OptimizationHints,Translate",
    // WebGL apps should render on a machine with no GPU.
    "--enable-unsafe-swiftshader",
];

#[derive(clap::Args)]
#[command(next_help_heading = "Browser")]
pub struct BrowserOptions {
    /// Chromium, Chrome or Edge [default: $CHROME, or the first one installed]
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::ExecutablePath)]
    browser: Option<OsString>,
    /// Pass this flag to the browser
    #[arg(long = "browser-arg", value_name = "FLAG", allow_hyphen_values = true)]
    browser_args: Vec<OsString>,
    /// Render this many views at once
    #[arg(short, long, value_name = "N", default_value = "2")]
    pub jobs: NonZeroUsize,
}

impl BrowserOptions {
    fn program(&self) -> Result<PathBuf> {
        match self.browser.clone().or_else(|| std::env::var_os("CHROME")).filter(|name| !name.is_empty()) {
            Some(name) => {
                which::which(&name).ok().with_context(|| format!("there is no browser at {}", name.display()))
            }
            None => PROGRAMS
                .iter()
                .find_map(|name| which::which(name).ok())
                .context("no Chromium, Chrome or Edge was found: install one, or pass --browser PATH"),
        }
    }
}

pub struct Browser {
    endpoint: String,
    _child: Child,
}

impl Browser {
    pub async fn launch(options: &BrowserOptions) -> Result<Browser> {
        let program = options.program()?;
        let profile = tempfile::Builder::new().prefix("mcp-apps-").tempdir()?;
        let mut command = Command::new(&program);
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.path().display()));
        // Chromium leaves files in its temporary folder when it is told to end.
        command.env("TMPDIR", profile.path());
        #[cfg(unix)]
        // SAFETY: geteuid takes nothing and cannot fail.
        if unsafe { libc::geteuid() } == 0 {
            // Chromium refuses to start as root with its own sandbox on, and containers run as root.
            command.arg("--no-sandbox");
        }
        command.args(&options.browser_args);
        let cannot_start = || format!("cannot start {}", program.display());
        let (child, _) = Child::spawn(command, Log::default(), Some(profile)).with_context(cannot_start)?;

        let mut stderr = child.stderr.subscribe();
        let mut endpoint = None;
        let announced = stderr.wait_for(|lines| {
            endpoint = lines.iter().find_map(|line| line.strip_prefix("DevTools listening on ")).map(str::to_owned);
            endpoint.is_some()
        });
        tokio::select! {
            _ = timeout(BROWSER_LIMIT, announced) => {}
            () = child.ended() => {}
        }
        match endpoint {
            Some(endpoint) => Ok(Browser { endpoint, _child: child }),
            None => bail!("{}. {}", cannot_start(), child.last_words().await),
        }
    }

    /// Opens `url` in a context of its own, which shares no process or storage and closes when the tab is dropped.
    pub(super) async fn open(&self, url: &str) -> Result<Tab> {
        timeout(BROWSER_LIMIT, self.open_tab(url)).await.context("the browser did not open a tab")?
    }

    async fn open_tab(&self, url: &str) -> Result<Tab> {
        let (socket, _) = tokio_tungstenite::connect_async_with_config(&self.endpoint, None, true).await?;
        let mut tab = Tab { socket, session: None, last_id: 0, loaded: false };
        let context = tab.call("Target.createBrowserContext", json!({"disposeOnDetach": true})).await?;
        let blank = json!({"url": "about:blank", "browserContextId": context["browserContextId"]});
        let target = tab.call("Target.createTarget", blank).await?;
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        tab.session = Some(tab.call("Target.attachToTarget", attach).await?["sessionId"].take());
        tab.resize(VIEWPORT.1).await?;
        tab.call("Page.enable", json!({})).await?;
        if let Some(error) = tab.call("Page.navigate", json!({"url": url})).await?["errorText"].as_str() {
            bail!("the browser cannot open the local page: {error}");
        }
        tab.loaded = false;
        while !tab.loaded {
            tab.receive().await?;
        }
        Ok(tab)
    }
}

pub(super) struct Tab {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    session: Option<Value>,
    last_id: u64,
    loaded: bool,
}

impl Tab {
    /// Calls one of the page's global functions. Values cross as JSON text, and so never as code.
    pub async fn invoke<T: DeserializeOwned>(&mut self, function: &str, argument: &Raw) -> Result<T> {
        let expression =
            format!("(async () => JSON.stringify(await {function}(JSON.parse({})) ?? null))()", json!(argument.text()));
        let call = json!({"expression": expression, "awaitPromise": true, "returnByValue": true});
        let reply = self.call("Runtime.evaluate", call).await?;
        if let Some(thrown) = reply.get("exceptionDetails") {
            bail!("the page failed: {}", thrown["exception"]["description"].as_str().unwrap_or("no cause was given"));
        }
        Ok(T::deserialize(parse(reply["result"]["value"].as_str().unwrap_or_default())?)?)
    }

    async fn resize(&mut self, height: u64) -> Result<()> {
        let metrics = json!({"width": VIEWPORT.0, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics).await.map(drop)
    }

    /// A PNG of the page, made `taller` for the purpose.
    pub async fn screenshot(&mut self, taller: u64) -> Result<Vec<u8>> {
        self.resize(MAX_HEIGHT.min(VIEWPORT.1 + taller)).await?;
        let shot = self.call("Page.captureScreenshot", json!({"format": "png", "optimizeForSpeed": true})).await?;
        self.resize(VIEWPORT.1).await?;
        Ok(BASE64_STANDARD.decode(shot["data"].as_str().unwrap_or_default())?)
    }

    async fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        let mut command = json!({"id": self.last_id, "method": method, "params": params});
        if let Some(session) = &self.session {
            command["sessionId"] = session.clone();
        }
        self.socket.send(Message::text(command.to_string())).await?;
        loop {
            let mut message = self.receive().await?;
            if message["id"] == self.last_id {
                return match message["error"]["message"].as_str() {
                    Some(error) => Err(anyhow!("the browser refused {method}: {error}")),
                    None => Ok(message["result"].take()),
                };
            }
        }
    }

    async fn receive(&mut self) -> Result<Value> {
        let message = self.socket.next().await.and_then(Result::ok).context("the browser closed unexpectedly")?;
        let message = parse(message.to_text()?)?;
        self.loaded |= message["method"] == "Page.loadEventFired";
        Ok(message)
    }
}

/// An app's text can hold half an emoji, which serde_json refuses.
fn parse(text: &str) -> Result<Value> {
    Ok(Raw::parse(text)?.json().value().clone())
}
