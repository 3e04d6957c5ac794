//! Starts `fleetgrade mark`, and sends it what the page would.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::harness::*;

/// A running `fleetgrade mark`. Dropping it kills the process, with no chance to tidy up.
pub struct Server {
    process: Child,
    pub address: String,
    pub host: String,
    pub secret_path: String,
}

pub struct Reply {
    pub status: u16,
    pub body: String,
}

/// The data of a page as it was loaded. It does not follow later changes.
pub struct Tab<'a> {
    server: &'a Server,
    data: Value,
}

impl Server {
    pub fn start(folder: &TestFolder, flags: &str) -> Self {
        let mut process = folder
            .command(&format!("mark out --no-open {flags}"))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let address = lines.next().expect("mark printed no address").unwrap();
        let host_and_path = address.strip_prefix("http://").unwrap();
        let (host, secret_path) = host_and_path.split_at(host_and_path.find('/').unwrap());
        Self {
            process,
            host: host.to_owned(),
            secret_path: secret_path.to_owned(),
            address,
        }
    }

    /// Ends the server as Ctrl-C does, and returns its exit code.
    pub fn interrupt(mut self) -> Option<i32> {
        kill_process(Pid::from_child(&self.process), Signal::INT).unwrap();
        self.process.wait().unwrap().code()
    }

    pub fn own_headers(&self) -> String {
        format!("Host: {0}\r\nOrigin: http://{0}\r\n", self.host)
    }

    pub fn send(&self, method: &str, path: &str, headers: &str, body: &str) -> Reply {
        let mut connection = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        // Under HTTP 1.0 the reply comes in one piece.
        let request =
            format!("{method} {path} HTTP/1.0\r\n{headers}Content-Length: {length}\r\n\r\n{body}");
        connection.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        connection.read_to_string(&mut reply).unwrap();
        let (head, reply_body) = reply.split_once("\r\n\r\n").unwrap();
        Reply {
            status: head.split(' ').nth(1).unwrap().parse().unwrap(),
            body: reply_body.to_owned(),
        }
    }

    pub fn open_tab(&self) -> Tab<'_> {
        let page = self.send("GET", &self.secret_path, &self.own_headers(), "");
        assert_eq!(page.status, 200, "{}", page.body);
        let (_, from_tag) = page.body.split_once("application/json").unwrap();
        let (_, from_data) = from_tag.split_once('>').unwrap();
        let (data, _) = from_data.split_once("</script>").unwrap();
        Tab {
            server: self,
            data: serde_json::from_str(data).unwrap(),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Tab<'_> {
    fn student(&self, id: &str) -> &Value {
        let mut students = self.data["students"].as_array().unwrap().iter();
        students.find(|student| student["id"] == id).unwrap()
    }

    /// Adds to a request whom it is about.
    pub fn about(&self, id: &str, mut request: Value) -> Value {
        request["student"] = json!({ "id": id, "code": self.student(id)["code"] });
        request
    }

    pub fn message(&self, requests: &[Value]) -> String {
        let marking = &self.data["marking"];
        let message = json!({
            "assignment": marking["assignment"],
            "version": marking["version"],
            "requests": requests,
        });
        message.to_string()
    }

    /// Returns the requests that undo these, or fails with the server's reason.
    pub fn save(&self, requests: &[Value]) -> Result<Vec<Value>, String> {
        let Server { secret_path, .. } = self.server;
        let headers = self.server.own_headers();
        let message = self.message(requests);
        let reply = self.server.send("POST", secret_path, &headers, &message);
        match reply.status {
            200 => {
                let answer: Value = serde_json::from_str(&reply.body).unwrap();
                Ok(answer["undo"].as_array().unwrap().clone())
            }
            _ => Err(reply.body),
        }
    }

    pub fn type_cell(&self, id: &str, column: &str, typed: &str) -> Result<Vec<Value>, String> {
        let seen = &self.student(id)["cells"][column];
        let request = json!({ "do": "cell", "column": column, "was": seen, "text": typed });
        self.save(&[self.about(id, request)])
    }

    /// Gives a new comment on the second line of the student's script.
    pub fn comment(&self, id: &str, text: &str, style_points: f64) -> Result<Vec<Value>, String> {
        let wording = json!({ "text": text, "part": "style", "points": style_points });
        let line = json!({ "problem": "", "file": format!("{id}.sh"), "line": 2 });
        let attach = json!({ "do": "attach", "id": text, "comment": text, "line": line });
        self.save(&[
            json!({ "do": "define", "id": text, "wording": wording, "was": null }),
            self.about(id, attach),
        ])
    }

    pub fn finish(&self, id: &str) -> Result<Vec<Value>, String> {
        self.save(&[self.about(id, json!({ "do": "finish" }))])
    }
}
