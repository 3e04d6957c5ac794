//! A web server on loopback that has one address. `GET` gives the page, and `POST` takes its actions.
//!
//! The address holds a secret, so that no other user of the machine can use it. `Host` and `Origin` are
//! checked, so that no other page in the marker's browser can.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use rand::TryRng;
use rand::rngs::SysRng;
use serde_json::json;
use tiny_http::{Header, Method, Request, Response, Server};

use crate::files::{self, MIB};
use crate::pipeline::MarkingSession;
use crate::sandbox::interrupt;

const MAX_MESSAGE_BYTES: u64 = 4 * MIB;
/// How often the server looks for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// Writing the reports of a large class takes a moment, so it waits for a pause in the marking.
const PAUSE_BEFORE_REPORTS: Duration = Duration::from_secs(20);

const OK: u16 = 200;
const FORBIDDEN: u16 = 403;
const CONFLICT: u16 = 409;

const SAFETY_HEADERS: [(&str, &str); 4] = [
    ("Cache-Control", "no-store"),
    ("Content-Security-Policy", "frame-ancestors 'none'"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
];

pub struct PageServer {
    server: Server,
    /// The address and the port, as in `127.0.0.1:4711`.
    host: String,
    secret_path: String,
}

struct Reply {
    status: u16,
    content_type: &'static str,
    body: String,
}

impl PageServer {
    pub fn start() -> Result<Self> {
        let server = Server::http("127.0.0.1:0")
            .map_err(|error| anyhow!("cannot listen on loopback: {error}"))?;
        let host = server
            .server_addr()
            .to_ip()
            .context("the server has no port")?
            .to_string();
        Ok(Self {
            server,
            host,
            secret_path: format!(
                "/{:016x}{:016x}",
                SysRng.try_next_u64()?,
                SysRng.try_next_u64()?
            ),
        })
    }

    pub fn address(&self) -> String {
        format!("http://{}{}", self.host, self.secret_path)
    }

    pub fn serve_until_interrupted(&self, marking: &mut MarkingSession) -> Result<()> {
        interrupt::defer();
        let mut last_request_time = Instant::now();
        while !interrupt::was_interrupted() {
            if let Some(mut request) = self.server.recv_timeout(POLL_INTERVAL)? {
                let reply = self.reply_to(&mut request, marking);
                // The tab may have been closed meanwhile, and what it asked for is saved all the same.
                let _ = reply.send(request);
                last_request_time = Instant::now();
            } else if last_request_time.elapsed() > PAUSE_BEFORE_REPORTS {
                marking.write_reports_if_behind();
            }
        }
        Ok(())
    }

    fn reply_to(&self, request: &mut Request, marking: &mut MarkingSession) -> Reply {
        if !self.is_allowed(request) {
            return Reply::new(
                FORBIDDEN,
                "text/plain",
                "Open the address that fleetgrade printed.".to_owned(),
            );
        }
        if *request.method() == Method::Get {
            return match marking.page() {
                Ok(page) => Reply::new(OK, "text/html", page),
                Err(error) => Reply::new(CONFLICT, "text/plain", format!("{error:#}")),
            };
        }
        let answer = files::read_within(request.as_reader(), 0, MAX_MESSAGE_BYTES)
            .and_then(|body| Ok(serde_json::from_slice(&body)?))
            .and_then(|message| marking.answer(&message))
            .unwrap_or_else(|error| json!({ "error": format!("{error:#}") }));
        let status = if answer.get("error").is_some() {
            CONFLICT
        } else {
            OK
        };
        Reply::new(status, "application/json", answer.to_string())
    }

    fn is_allowed(&self, request: &Request) -> bool {
        let header = |name: &'static str| {
            let found = request
                .headers()
                .iter()
                .find(|header| header.field.equiv(name))?;
            Some(found.value.as_str())
        };
        let has_right_origin = match (request.method(), header("Origin")) {
            (Method::Get | Method::Post, Some(origin)) => origin == format!("http://{}", self.host),
            // A browser sends no origin when the marker opens the address.
            (Method::Get, None) => true,
            _ => false,
        };
        // Hashes are compared in constant time, so the time of a refusal gives nothing away.
        let has_secret =
            blake3::hash(request.url().as_bytes()) == blake3::hash(self.secret_path.as_bytes());
        has_secret && has_right_origin && header("Host") == Some(&self.host)
    }
}

impl Reply {
    fn new(status: u16, content_type: &'static str, body: String) -> Self {
        Self {
            status,
            content_type,
            body,
        }
    }

    fn send(self, request: Request) -> std::io::Result<()> {
        let content_type = format!("{}; charset=utf-8", self.content_type);
        let mut response = Response::from_data(self.body).with_status_code(self.status);
        for (name, value) in SAFETY_HEADERS
            .into_iter()
            .chain([("Content-Type", &*content_type)])
        {
            if let Ok(header) = Header::from_bytes(name, value) {
                response.add_header(header);
            }
        }
        request.respond(response)
    }
}
