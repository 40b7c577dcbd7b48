//! A server, a headless browser, and elements in that browser which reach the server.

mod browser;
mod element;
mod server;

pub use browser::{Browser, BrowserOptions};
pub use element::{Element, Report, Scene};
pub use server::Server;

use crate::web;
use anyhow::Result;
use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

pub struct Session {
    pub server: Arc<Server>,
    browser: Browser,
    page_url: String,
    /// The element's `server-url`.
    server_url: Option<String>,
    renders: AtomicUsize,
}

impl Session {
    pub async fn new(server: Server, browser: Browser, server_url: Option<String>) -> Result<Session> {
        let server = Arc::new(server);
        let page_url = web::serve(0, include_str!("../../page/check.html"), server.clone()).await?;
        Ok(Session { server, browser, page_url, server_url, renders: AtomicUsize::new(0) })
    }

    /// An element in a tab of its own, which shares no process or storage with any other.
    pub async fn element(&self) -> Result<Element<'_>> {
        Ok(Element::new(self, self.browser.open(&self.page_url).await?))
    }

    fn next_render(&self) -> usize {
        self.renders.fetch_add(1, Ordering::Relaxed)
    }
}
