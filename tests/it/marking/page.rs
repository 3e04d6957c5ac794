//! Marks a class in a real browser, with the keyboard alone.

use super::teacher::Server;
use super::{filled_gradebook, regrade, report, with_unmarked_class};
use crate::browser::{Browser, ENTER, TAB};
use crate::findings::in_c;
use crate::harness::*;

const TOOLS: &[&str] = &["chromium", "chromedriver"];

/// Presses the keys, and waits until the page has its answer from the server.
fn press(browser: &Browser, keys: &str) {
    browser.press_keys(keys);
    wait_until("the page has saved", || {
        browser.texts("#saved") != "Saving…"
    });
}

fn shown_student(browser: &Browser) -> String {
    browser.evaluate("new URLSearchParams(location.hash.slice(1)).get('student')")
}

#[test]
fn a_class_is_marked_by_keyboard_through_a_kill_and_a_regrade() {
    if lacks_tools(TOOLS) {
        return;
    }
    let folder = with_unmarked_class();
    let server = Server::start(&folder, "");
    let browser = Browser::open_address(&folder, &server.address);
    assert_eq!(browser.texts("#left"), "4 left to mark");

    press(&browser, "m");
    press(&browser, &format!("jjcSay why.{TAB}0,5{TAB}s{ENTER}"));
    press(&browser, &format!("kkcSplit it.{TAB}1{ENTER}"));
    press(&browser, ENTER);
    assert_eq!(shown_student(&browser), "s01");

    // Two known comments and moving on take three keys.
    press(&browser, &format!("12{ENTER}"));
    assert_eq!(shown_student(&browser), "s02");
    assert_eq!(browser.texts("#left"), "2 left to mark");

    drop(server);
    press(&browser, "1");
    assert_contains(&browser.texts(".failure"), "Not saved: “Say why.”");

    let second_server = Server::start(&folder, "");
    browser.go_to(&second_server.address);
    assert_eq!(browser.texts("#left"), "2 left to mark");
    press(&browser, "m");
    press(&browser, &format!("={TAB}1{TAB}{TAB}{TAB}See me.{ENTER}"));
    press(&browser, "2");
    press(&browser, "u");
    press(&browser, ENTER);

    // With the answer corrected, s02 passes every case and the others only half.
    folder.write("cases/2.out", "no\n");
    regrade(&folder).exits(0);
    press(&browser, &format!("e1 Always.{TAB}1{ENTER}"));
    press(&browser, ENTER);
    assert_eq!(browser.texts("#left"), "Everybody is marked");
    assert_eq!(browser.texts(".failure"), "");
    drop(second_server);

    regrade(&folder).has_marks("007=4.5 s01=4.5 s02=9.0 s04=6.5");
    assert_marks_have_reached_everybody(&folder);
}

fn assert_marks_have_reached_everybody(folder: &TestFolder) {
    let grades = folder.read("out/grades.csv");
    for phrase in [
        "007.sh:2: Say why. Always. (style -1)",
        "Split it.",
        "See me.",
    ] {
        assert_contains(&grades, phrase);
    }
    assert_contains(
        &folder.read("out/feedback/007.txt"),
        "007.sh:2\n    echo ok\n  Say why. Always. (style -1)\n",
    );
    assert_contains(
        &folder.read("out/feedback/s01.txt"),
        "Split it. (design -1)",
    );
    assert_omits(&folder.read("out/feedback/s02.txt"), "Split it.");

    let empty_cells = ["007", "s01", "s02", "s04"].map(|id| (id, ""));
    assert_eq!(
        filled_gradebook(folder, &empty_cells),
        "007=4.5 s01=4.5 s02=9 s04=6.5"
    );
}

#[test]
fn students_with_the_same_code_are_marked_at_once_and_text_stays_text() {
    if lacks_tools(TOOLS) {
        return;
    }
    let markup = "</script><img src=x onerror=window.ran=1>";
    let folder = with_unmarked_class();
    for id in ["s01", "s04"] {
        folder.append(&format!("class/{id}.sh"), &format!("# {markup}\n"));
    }
    regrade(&folder).exits(0);
    let server = Server::start(&folder, "");
    let browser = Browser::open_address(&folder, &format!("{}#student=s01", server.address));
    press(&browser, &format!("gjjc{markup}{TAB}1{ENTER}"));
    assert_eq!(browser.texts("#source").matches(markup).count(), 2);
    press(&browser, ENTER);

    assert_eq!(
        browser.evaluate("window.ran || document.querySelector('img')"),
        "null"
    );
    report(&folder).has_marks("007=null s01=9.0 s02=null s04=9.0");
    assert_contains(&folder.read("out/feedback/s04.txt"), "s04.sh:2\n    x=ok");
}

#[test]
fn one_key_makes_a_breach_a_comment_and_one_settles_a_doubt() {
    if lacks_tools(TOOLS) {
        return;
    }
    let folder = TestFolder::new().with_ok_cases(2);
    folder.write(
        "cases/fleetgrade.toml",
        format!("{}[[rules]]\nforbid = [\"goto\"]\n", super::SETTINGS),
    );
    folder.write("class/s01.c", in_c("goto end; end: puts(\"ok\");"));
    folder.write("class/s02.sh", "#!/bin/sh\necho OK\n");
    let is_doubtful = |run: Run| !run.row("s02")["doubts"][0].is_null();
    assert!(is_doubtful(folder.grade("--out out")));

    let server = Server::start(&folder, "");
    let browser = Browser::open_address(&folder, &server.address);
    for keys in ["m", "f", ENTER, "x", ENTER] {
        press(&browser, keys);
    }
    let run = report(&folder);
    let comment = &run.row("s01")["comments"][0];
    assert_contains(&as_text(&comment["text"]), "goto");
    assert_contains(&as_text(&comment["place"]["source"]), "goto end");
    assert!(!is_doubtful(run));
}
