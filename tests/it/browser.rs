//! Drives a real, headless Chromium, for the tests of the HTML report.
//!
//! The tests talk to `chromedriver`, which speaks WebDriver: JSON over HTTP on a local port.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::harness::{TestFolder, as_text};

// WebDriver gives each special key a character from Unicode's private use area.
pub const TAB: &str = "\u{E004}";
pub const ENTER: &str = "\u{E007}";
pub const ESCAPE: &str = "\u{E00C}";

/// A session is one run of the browser. A command's path is relative to its session, so the
/// commands that open and close the session itself have an empty path.
const SESSION_ITSELF: &str = "";

/// Chromium runs with no window, and makes no network requests of its own.
const CHROMIUM_FLAGS: [&str; 7] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

/// A browser with one page open. Dropping it closes the browser.
pub struct Browser {
    chromedriver: Child,
    port: u16,
    /// `None` until chromedriver has started Chromium.
    session_id: Option<String>,
}

impl Browser {
    /// Starts a browser, and opens a file of the test's folder in it.
    pub fn open(folder: &TestFolder, page: &str) -> Self {
        Self::open_address(folder, &format!("file://{}", folder.path(page).display()))
    }

    pub fn open_address(folder: &TestFolder, address: &str) -> Self {
        // With port 0, chromedriver picks a free port and prints its number.
        let mut chromedriver = folder
            .external_command("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let port = read_port(&mut chromedriver);
        let mut browser = Self {
            chromedriver,
            port,
            session_id: None,
        };

        let session = browser.send_command("POST", SESSION_ITSELF, session_request(folder));
        browser.session_id = Some(as_text(&session["sessionId"]));

        browser.go_to(address);
        browser
    }

    pub fn go_to(&self, address: &str) {
        self.send_command("POST", "/url", json!({ "url": address }));
    }

    /// Presses keys one after another, wherever the focus is.
    pub fn press_keys(&self, keys: &str) {
        let strokes = keys.chars().flat_map(|key| {
            ["keyDown", "keyUp"].map(|movement| json!({ "type": movement, "value": key }))
        });
        let keyboard =
            json!({ "type": "key", "id": "keyboard", "actions": Vec::from_iter(strokes) });
        self.send_command("POST", "/actions", json!({ "actions": [keyboard] }));
    }

    /// Types keys into the first element that matches a CSS selector.
    pub fn type_keys(&self, selector: &str, keys: &str) {
        let query = json!({ "using": "css selector", "value": selector });
        let reply = self.send_command("POST", "/element", query);
        // The reply is an object with one entry, whose value is the element's id.
        let element_id = as_text(reply.as_object().unwrap().values().next().unwrap());

        let path = format!("/element/{element_id}/value");
        self.send_command("POST", &path, json!({ "text": keys }));
    }

    /// Returns the value of a JavaScript expression in the page, as text.
    pub fn evaluate(&self, expression: &str) -> String {
        let request = json!({ "script": format!("return {expression}"), "args": [] });
        as_text(&self.send_command("POST", "/execute/sync", request))
    }

    /// Returns the texts of all elements that match a CSS selector, joined by spaces.
    pub fn texts(&self, selector: &str) -> String {
        self.evaluate(&format!(
            "[...document.querySelectorAll({selector:?})]\
             .map((element) => element.textContent).join(' ')"
        ))
    }

    /// Prints the page to a PDF, and returns the PDF's text.
    pub fn print_to_text(&self, folder: &TestFolder) -> String {
        let pdf_in_base64 = as_text(&self.send_command("POST", "/print", json!({})));
        folder.write("page.base64", pdf_in_base64);
        folder.shell("base64 -d page.base64 | pdftotext - -").stdout
    }

    /// Sends one WebDriver command, and returns its result. `path` is relative to the session.
    pub fn send_command(&self, method: &str, path: &str, body: Value) -> Value {
        let full_path = match &self.session_id {
            Some(session_id) => format!("/session/{session_id}{path}"),
            None => format!("/session{path}"),
        };
        let body = body.to_string();
        let request = format!(
            "{method} {full_path} HTTP/1.1\r\n\
             Host: localhost\r\n\
             Content-Length: {}\r\n\
             \r\n\
             {body}",
            body.len()
        );
        let mut connection = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        connection.write_all(request.as_bytes()).unwrap();

        let result = read_json_reply(connection)["value"].take();
        // `drop` also sends a command, perhaps while a failed test is already panicking. A second
        // panic would abort all the tests, so the reply is not checked then.
        if !std::thread::panicking() {
            assert!(result.get("error").is_none(), "{result}");
        }
        result
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if self.session_id.is_some() {
            self.send_command("DELETE", SESSION_ITSELF, json!({}));
        }
        if self.chromedriver.kill().is_ok() {
            let _ = self.chromedriver.wait();
        }
    }
}

/// Reads the port that chromedriver chose, from its line `... started successfully on port 4711.`
fn read_port(chromedriver: &mut Child) -> u16 {
    let stdout = BufReader::new(chromedriver.stdout.as_mut().unwrap());
    for line in stdout.lines() {
        if let Some((_, port)) = line.unwrap().split_once("successfully on port ") {
            return port.trim_end_matches('.').parse().unwrap();
        }
    }
    panic!("chromedriver ended without naming its port");
}

/// Returns the request that makes chromedriver start Chromium.
fn session_request(folder: &TestFolder) -> Value {
    let mut flags = CHROMIUM_FLAGS.map(String::from).to_vec();
    flags.push(format!(
        "--user-data-dir={}",
        folder.path("profile").display()
    ));
    // Chromium refuses to start its sandbox as root.
    if rustix::process::geteuid().is_root() {
        flags.push("--no-sandbox".to_owned());
    }

    let options = json!({ "binary": which::which("chromium").unwrap(), "args": flags });
    json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": options } } })
}

/// Reads an HTTP reply, and parses its body as JSON.
fn read_json_reply(connection: TcpStream) -> Value {
    let mut reply = BufReader::new(connection);
    let mut body_length = None;
    for header in reply.by_ref().lines() {
        let header = header.unwrap().to_lowercase();
        // An empty line ends the headers.
        if header.is_empty() {
            break;
        }
        if let Some(length) = header.strip_prefix("content-length:") {
            body_length = Some(length.trim().parse().unwrap());
        }
    }
    serde_json::from_reader(reply.take(body_length.unwrap())).unwrap()
}
