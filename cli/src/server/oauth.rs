//! The OAuth browser flow. rmcp does discovery, registration, PKCE and refresh; this takes the redirect.

use super::ServerOptions;
use anyhow::{Context, Result, bail, ensure};
use axum::{Router, extract::RawQuery, http::StatusCode, routing::get};
use reqwest::Url;
use rmcp::transport::auth::{AuthorizationManager, AuthorizationRequest, OAuthState};
use std::{net::Ipv4Addr, time::Duration};
use tokio::{net::TcpListener, sync::mpsc};
use tokio_util::sync::CancellationToken;

const SIGN_IN_LIMIT: Duration = Duration::from_secs(600);

/// Shows the person the link at which to sign in.
pub type Prompt<'a> = &'a (dyn Fn(&str) + Sync);

pub(super) async fn sign_in(
    server_url: &str,
    challenge: Option<String>,
    options: &ServerOptions,
    prompt: Prompt<'_>,
) -> Result<AuthorizationManager> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, options.oauth_port.unwrap_or(0))).await;
    let listener = listener.context("cannot listen for the redirect")?;
    let redirect: Url = format!("http://{}/callback", listener.local_addr()?).parse()?;

    let mut request = AuthorizationRequest::new(redirect.as_str()).with_client_name("mcp-apps");
    request.challenge = challenge;
    if let Some(id) = &options.oauth_client_id {
        request = request.with_preregistered_client(id);
        request.client_secret = std::env::var("MCP_APPS_CLIENT_SECRET").ok();
    }
    let mut flow = OAuthState::new(server_url, None).await?;
    flow.start_authorization(request).await?;
    let link: Url = flow.get_authorization_url().await?.parse()?;
    // The server chose this link, and the system would open any scheme.
    ensure!(matches!(link.scheme(), "http" | "https"), "its sign-in page is not a web address");

    prompt(link.as_str());
    let answer = tokio::time::timeout(SIGN_IN_LIMIT, redirected(listener, redirect, parameter(&link, "state"))).await;
    let answer = answer.ok().flatten().context("nobody signed in for ten minutes")?;
    if let Some(error) = parameter(&answer, "error") {
        bail!("{error} {}", parameter(&answer, "error_description").unwrap_or_default());
    }
    flow.handle_callback_url(answer.as_str()).await?;
    flow.into_authorization_manager().context("no token was given")
}

/// Waits for the redirect that carries our `state`. Any other request leaves the flow waiting.
async fn redirected(listener: TcpListener, mut url: Url, state: Option<String>) -> Option<Url> {
    let (sender, mut receiver) = mpsc::channel(1);
    let callback = move |RawQuery(query): RawQuery| async move {
        url.set_query(query.as_deref());
        if parameter(&url, "state") != state {
            return (StatusCode::BAD_REQUEST, "This is not the sign-in that mcp-apps is waiting for.");
        }
        let _ = sender.try_send(url);
        (StatusCode::OK, "You can close this tab and go back to mcp-apps.")
    };
    let done = CancellationToken::new();
    let server = axum::serve(listener, Router::new().route("/callback", get(callback)));
    tokio::spawn(server.with_graceful_shutdown(done.clone().cancelled_owned()).into_future());
    let _stop = done.drop_guard();
    receiver.recv().await
}

fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}
