//! The HTTP client: its headers, its trust, and where it may be sent.

use reqwest::Client;
use reqwest::redirect::{Action, Attempt, Policy};
use url::Url;

use crate::connection::OpenError;
use crate::connection::target::{Address, is_loopback};

const MOST_REDIRECTS: usize = 5;

pub(super) fn build(address: &Address) -> Result<Client, OpenError> {
    // It fails only if one is installed already.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds everywhere")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = Client::builder()
        .user_agent(concat!("casewise/", env!("CARGO_PKG_VERSION")))
        .default_headers(address.headers.clone())
        .referer(false)
        .redirect(Policy::custom(within_origin));
    if is_loopback(&address.url) {
        builder = builder.no_proxy();
    }
    if address.url.scheme() == "http" {
        // Loading the system's certificates takes time, and fails where there are none.
        builder = builder.tls_certs_only([]);
    }
    builder.build().map_err(|error| {
        let message = format!("cannot set up HTTPS: {}", error.without_url());
        OpenError::new(
            message,
            "install root certificates, or name a file of them in SSL_CERT_FILE",
        )
    })
}

/// Headers hold secrets, so they go to no other origin. Only 307 and 308 repeat a POST.
fn within_origin(attempt: Attempt) -> Action {
    let origin = attempt.previous().first().map(Url::origin);
    let is_safe = origin == Some(attempt.url().origin())
        && matches!(attempt.status().as_u16(), 307 | 308)
        && attempt.previous().len() <= MOST_REDIRECTS;
    if is_safe { attempt.follow() } else { attempt.stop() }
}
