//! A real Chromium, driven over WebDriver.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::lab::*;

pub const ENTER: &str = "\u{E007}";
pub const ESCAPE: &str = "\u{E00C}";

pub struct Browser {
    driver: Child,
    port: u16,
    session: String,
}

impl Browser {
    pub fn open(lab: &Lab, page: &str) -> Self {
        let mut driver = lab
            .program("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap())
            .lines()
            .map(Result::unwrap);
        let port = lines
            .find_map(|line| {
                line.split_once("successfully on port ")?
                    .1
                    .trim_end_matches('.')
                    .parse()
                    .ok()
            })
            .unwrap();
        let mut browser = Self {
            driver,
            port,
            session: String::new(),
        };
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
        let mut flags: Vec<String> = flags.split(' ').map(str::to_owned).collect();
        flags.push(format!("--user-data-dir={}", lab.path("profile").display()));
        flags.extend(
            rustix::process::geteuid()
                .is_root()
                .then(|| "--no-sandbox".to_owned()),
        );
        let options = json!({ "binary": which::which("chromium").unwrap(), "args": flags });
        let session = browser.call(
            "POST",
            "",
            json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": options } } }),
        );
        browser.session = format!("/{}", plain(&session["sessionId"]));
        browser.call(
            "POST",
            "/url",
            json!({ "url": format!("file://{}", lab.path(page).display()) }),
        );
        browser
    }

    pub fn call(&self, method: &str, path: &str, body: Value) -> Value {
        let (mut stream, body) = (
            TcpStream::connect(("127.0.0.1", self.port)).unwrap(),
            body.to_string(),
        );
        let head = format!(
            "{method} /session{}{path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}",
            self.session,
            body.len()
        );
        stream
            .write_all(format!("{head}\r\n\r\n{body}").as_bytes())
            .unwrap();
        let mut reply = BufReader::new(stream);
        let headers: Vec<String> = reply
            .by_ref()
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        let length = headers
            .iter()
            .find_map(|line| {
                line.to_lowercase()
                    .strip_prefix("content-length:")?
                    .trim()
                    .parse()
                    .ok()
            })
            .unwrap();
        let value =
            serde_json::from_reader::<_, Value>(reply.take(length)).unwrap()["value"].take();
        assert!(
            value.get("error").is_none() || std::thread::panicking(),
            "{value}"
        );
        value
    }

    pub fn press(&self, selector: &str, keys: &str) {
        let found = self.call(
            "POST",
            "/element",
            json!({ "using": "css selector", "value": selector }),
        );
        let element = plain(found.as_object().unwrap().values().next().unwrap());
        self.call(
            "POST",
            &format!("/element/{element}/value"),
            json!({ "text": keys }),
        );
    }

    pub fn evaluate(&self, expression: &str) -> String {
        plain(&self.call(
            "POST",
            "/execute/sync",
            json!({ "script": format!("return {expression}"), "args": [] }),
        ))
    }

    /// The text of the page as a PDF.
    pub fn printed(&self, lab: &Lab) -> String {
        lab.write(
            "page.base64",
            plain(&self.call("POST", "/print", json!({}))),
        );
        lab.shell("base64 -d page.base64 | pdftotext - -").stdout
    }

    pub fn texts(&self, selector: &str) -> String {
        self.evaluate(&format!(
            "[...document.querySelectorAll({selector:?})].map((found) => found.textContent).join(' ')"
        ))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if !self.session.is_empty() {
            self.call("DELETE", "", json!({}));
        }
        let _ = self.driver.kill().and_then(|()| self.driver.wait());
    }
}
