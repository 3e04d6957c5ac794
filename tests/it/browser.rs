//! report.html in a real Chromium, driven over WebDriver.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::lab::*;

const ENTER: &str = "\u{E007}";
const ESCAPE: &str = "\u{E00C}";

struct Browser {
    driver: Child,
    port: u16,
    session: String,
}

impl Browser {
    fn open(lab: &Lab, page: &str) -> Self {
        let mut driver = lab.program("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines
            .find_map(|line| line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok())
            .unwrap();
        let mut browser = Self { driver, port, session: String::new() };
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
        let mut flags: Vec<String> = flags.split(' ').map(str::to_owned).collect();
        flags.push(format!("--user-data-dir={}", lab.path("profile").display()));
        flags.extend(rustix::process::geteuid().is_root().then(|| "--no-sandbox".to_owned()));
        let options = json!({ "binary": which::which("chromium").unwrap(), "args": flags });
        let session = browser.call(
            "POST",
            "",
            json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": options } } }),
        );
        browser.session = format!("/{}", plain(&session["sessionId"]));
        browser.call("POST", "/url", json!({ "url": format!("file://{}", lab.path(page).display()) }));
        browser
    }

    fn call(&self, method: &str, path: &str, body: Value) -> Value {
        let (mut stream, body) = (TcpStream::connect(("127.0.0.1", self.port)).unwrap(), body.to_string());
        let head = format!(
            "{method} /session{}{path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}",
            self.session,
            body.len()
        );
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        let mut reply = BufReader::new(stream);
        let headers: Vec<String> =
            reply.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let length = headers
            .iter()
            .find_map(|line| line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok())
            .unwrap();
        let value = serde_json::from_reader::<_, Value>(reply.take(length)).unwrap()["value"].take();
        assert!(value.get("error").is_none() || std::thread::panicking(), "{value}");
        value
    }

    fn press(&self, selector: &str, keys: &str) {
        let found = self.call("POST", "/element", json!({ "using": "css selector", "value": selector }));
        let element = plain(found.as_object().unwrap().values().next().unwrap());
        self.call("POST", &format!("/element/{element}/value"), json!({ "text": keys }));
    }

    fn evaluate(&self, expression: &str) -> String {
        plain(&self.call(
            "POST",
            "/execute/sync",
            json!({ "script": format!("return {expression}"), "args": [] }),
        ))
    }

    fn texts(&self, selector: &str) -> String {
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

#[test]
fn the_page_sorts_searches_and_opens_by_keyboard_and_markup_stays_text() {
    if lacks(&["chromium", "chromedriver"]) {
        return;
    }
    let lab = Lab::new().with_ships_samples();
    let markup = "</script><img src=x onerror=window.ran=1>";
    lab.write("class/s01.c", source("demo/class/s01.c"));
    lab.write("class/s02.sh", format!("#!/bin/sh\necho '<b id=out>x'; echo '{markup}' >&2\n"));
    lab.write("class/s03.c", source("demo/class/s07.c"));
    lab.write("class/s04.c", source("demo/class/s07.c"));
    lab.write("roster.csv", format!("id,name\ns01,S Úno\ns02,{markup}\ns03,\ns04,\n"));
    lab.grade("--out out --roster roster.csv").exits(0);
    let browser = Browser::open(&lab, "out/report.html");
    let ids = || browser.texts("#students tbody th");
    assert_eq!(ids(), "s01 s02 s03 s04");
    browser.press("#students thead th:nth-child(4) button", ENTER);
    assert_eq!(ids(), "s02 s03 s04 s01");

    browser.press("#students tbody th button", ENTER);
    assert!(
        browser.texts("dialog[open] .difference").contains("<b·id=out>x")
            && browser.texts("dialog[open] pre").contains(markup)
    );
    assert!(browser.texts("#students td").contains(markup));
    assert_eq!(browser.evaluate("window.ran || document.querySelector('img, #out')"), "null");
    browser.press("dialog button", ESCAPE);

    browser.press("#groups button", ENTER);
    assert_eq!(ids(), "s03 s04");
    browser.press("#students tbody th button", ENTER);
    let opened = browser.texts("dialog[open]");
    assert!(
        ["rehit-counts-twice", "Identical to: s04", "calloc"].iter().all(|phrase| opened.contains(phrase)),
        "{opened}"
    );
    assert_eq!(browser.texts("dialog[open] .board .marked"), "T T");
    browser.press("dialog button", ESCAPE);

    browser.press("#clear", ENTER);
    browser.press("#search", "uno");
    assert_eq!(ids(), "s01");
    assert_eq!(browser.evaluate("performance.getEntriesByType('resource').length"), "0");
}

#[test]
fn a_thousand_students_by_a_hundred_cases_fit_in_20_mb_and_can_be_searched() {
    if lacks(&["chromium", "chromedriver"]) {
        return;
    }
    let lab = Lab::new();
    // Cases with one content are run once, and fill the page all the same.
    let [input, answer] = ["in", "out"].map(|end| source(&format!("cases/ships/sample-1.{end}")));
    (1..=100)
        .for_each(|number| lab.case(&format!("{number:03}-a-name-of-the-usual-length"), &input, &answer));
    let long = source("demo/class/s07.c") + &"// <a long comment>\n".repeat(1500);
    // Scripts, since a thousand builds would take minutes. Each differs in its source and in its output.
    for id in 1..=1000 {
        lab.write(
            &format!("class/s{id:04}"),
            format!("#!/bin/sh\necho student {id} >&2; echo {id}; exit\n{long}"),
        );
    }
    let rows = lab.grade("--out out --no-shrink").exits(0).rows();
    assert_eq!(
        rows.iter().map(|row| plain(&row["behaviour"])).collect::<std::collections::BTreeSet<_>>().len(),
        1000
    );
    assert!(lab.read("out/report.html").len() < 20_000_000);
    let browser = Browser::open(&lab, "out/report.html");
    println!("loaded in {} ms", browser.evaluate("performance.getEntriesByType('navigation')[0].duration"));
    browser.press("#search", "s0987");
    assert_eq!(browser.texts("#students tbody th"), "s0987");
}
