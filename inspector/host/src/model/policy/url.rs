//! The parts of a URL that the browser has already made canonical.

pub(crate) struct Url<'a> {
    pub scheme: &'a str,
    /// The host and any port.
    pub authority: &'a str,
    pub rest: &'a str,
}

impl<'a> Url<'a> {
    pub fn split(url: &'a str) -> Option<Url<'a>> {
        let (scheme, after) = url.split_once("://")?;
        let (authority, rest) = after.split_at_checked(after.find(['/', '?', '#']).unwrap_or(after.len()))?;
        Some(Url { scheme, authority, rest })
    }

    pub fn is_web(&self) -> bool {
        matches!(self.scheme, "http" | "https")
    }

    pub fn host(&self) -> &'a str {
        self.authority.rsplit_once(':').filter(|(_, port)| !port.contains(']')).map_or(self.authority, |(host, _)| host)
    }

    /// Whether it is on the author's own machine or network.
    pub fn is_local(&self) -> bool {
        let host = self.host().trim_end_matches('.').to_ascii_lowercase();
        let ending = host.rsplit('.').next().unwrap_or_default();
        match host.parse::<std::net::Ipv4Addr>() {
            Ok(address) => address.is_loopback() || address.is_private() || address.is_unspecified(),
            Err(_) => ["localhost", "[::1]", "local", "internal", "lan", "home", "arpa"].contains(&ending),
        }
    }

    /// Whether a host's own servers could reach it: it is https, at a name that is not local.
    pub fn is_public(&self) -> bool {
        let host = self.host().trim_end_matches('.');
        let is_name = host
            .rsplit_once('.')
            .is_some_and(|(_, ending)| ending.starts_with(|first: char| first.is_ascii_alphabetic()));
        self.scheme == "https" && is_name && !self.is_local()
    }

    pub fn origin(&self) -> String {
        format!("{}://{}", self.scheme, self.authority)
    }
}
