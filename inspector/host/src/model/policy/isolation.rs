//! Chooses the isolation mode from `sandbox-url` and the page's origin.

use super::url::Url;
use crate::Environment;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Isolation {
    OwnOrigin,
    SharedOrigin,
    #[default]
    Srcdoc,
}

impl Isolation {
    pub fn name(self) -> &'static str {
        match self {
            Isolation::OwnOrigin => "own-origin",
            Isolation::SharedOrigin => "shared-origin",
            Isolation::Srcdoc => "srcdoc",
        }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Sandbox {
    pub isolation: Isolation,
    pub proxy_url: Option<String>,
    /// The URL with its `{id}`, in `own-origin` mode.
    pub(crate) template: Option<String>,
    /// Why a URL with `{id}` gives only an opaque view.
    pub(crate) downgraded: Option<&'static str>,
}

impl Sandbox {
    /// Fails with the reason why the URL is no use.
    pub(crate) fn choose(given: &str, page: &Environment) -> Result<Sandbox, &'static str> {
        if given.is_empty() {
            return Ok(Sandbox::default());
        }
        let resolve = |label: &str| (page.resolve_url)(&given.replace("{id}", label)).ok_or("it is not a URL");
        let proxy_url = resolve("proxy")?;
        let proxy = Url::split(&proxy_url).filter(Url::is_web).ok_or("it must be an http or https URL")?;
        if proxy.authority.contains('@') {
            return Err("it must not hold a user name or password");
        }
        if proxy.scheme == "http" && page.page_origin.starts_with("https:") && !is_loopback(proxy.host()) {
            return Err("an https page cannot frame an http URL");
        }
        let mut sandbox =
            Sandbox { isolation: Isolation::SharedOrigin, proxy_url: Some(proxy_url.clone()), ..Sandbox::default() };
        if !given.contains("{id}") {
            return Ok(sandbox);
        }
        const MARK: &str = "0id0mark0";
        let template = resolve(MARK)?.replace(MARK, "{id}");
        let first_label = Url::split(&template).and_then(|url| url.host().split_once('.')).map(|(label, _)| label);
        if !first_label.is_some_and(|label| label.contains("{id}")) || given.matches("{id}").count() > 1 {
            return Err("{id} must appear once, in the first label of the host name");
        }
        let page_host = Url::split(&page.page_origin).map(|url| url.host());
        if page_host.is_some_and(|host| site_of(host) == site_of(proxy.host())) {
            sandbox.downgraded = Some("it might share a site, and so cookies, with this page");
        } else if !page.secure_context || (proxy.scheme == "http" && !is_loopback(proxy.host())) {
            sandbox.downgraded = Some("it or this page is served over plain http");
        } else {
            sandbox.isolation = Isolation::OwnOrigin;
            sandbox.template = Some(template);
        }
        Ok(sandbox)
    }

    /// Whether a declared source could match an origin that this sandbox gives to views.
    pub(crate) fn is_under(&self, source: &str) -> bool {
        let (Some(template), Some(source)) = (self.template.as_deref().and_then(Url::split), Url::split(source)) else {
            return false;
        };
        let domain = template.host().split_once('.').map_or("", |(_, domain)| domain);
        let (suffix, declared) = (format!(".{domain}"), source.host().to_ascii_lowercase());
        declared.strip_prefix('*').map_or(declared.ends_with(&suffix), |tail| suffix.ends_with(tail))
    }
}

/// The last two labels. Without the public suffix list this errs towards "the same site", which is the safe side.
fn site_of(host: &str) -> &str {
    let host = host.trim_end_matches('.');
    host.rmatch_indices('.').nth(1).and_then(|(dot, _)| host.get(dot + 1..)).unwrap_or(host)
}

fn is_loopback(host: &str) -> bool {
    matches!(host, "localhost" | "127.0.0.1" | "[::1]") || host.ends_with(".localhost")
}
