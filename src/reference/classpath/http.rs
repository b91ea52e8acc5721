//! Reading from a folder over HTTP.

use std::io;
use std::sync::Arc;

use ureq::http::Response;
use ureq::{Agent, Body};

use super::url;
use crate::reference::limits;

const BUFFER_BYTES: usize = 16 << 10;

pub struct HttpFolder {
    base: Arc<str>,
    agent: Agent,
}

impl HttpFolder {
    /// Uses no proxy and follows no redirect: requests go to `base` and nowhere else.
    pub fn new(base: Arc<str>) -> Self {
        let config = Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(limits::HTTP_TIMEOUT))
            .input_buffer_size(BUFFER_BYTES)
            .output_buffer_size(BUFFER_BYTES)
            .build();
        Self { base, agent: config.into() }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.request(name, |url| self.agent.head(url).call()).is_some()
    }

    /// `None` if the server does not have the file or cannot be reached.
    pub fn read(&self, name: &str, limit: u64) -> Option<io::Result<Vec<u8>>> {
        let body = self.request(name, |url| self.agent.get(url).call())?.into_body();
        let expected = body.content_length().unwrap_or(0);
        Some(limits::read_to_end(body.into_reader(), expected, limit))
    }

    fn request(
        &self,
        name: &str,
        send: impl Fn(&str) -> Result<Response<Body>, ureq::Error>,
    ) -> Option<Response<Body>> {
        let url = url::stays_inside(name).then(|| url::below(&self.base, name))?;
        let response = match send(&url) {
            // The server may have closed a pooled connection just as it was reused.
            Err(ureq::Error::Io(_)) => send(&url),
            other => other,
        };
        response.ok().filter(|response| response.status().is_success())
    }
}
