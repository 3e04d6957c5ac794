//! Tests whom the server of `fleetgrade mark` answers, and what it does when others write too.

use serde_json::json;

use super::teacher::Server;
use super::{regrade, report, type_in_sheet, with_unmarked_class};
use crate::harness::*;

const EXIT_CODE_INTERRUPTED: i32 = 130;
const NOBODY_MARKED: &str = "007=null s01=null s02=null s04=null";

#[test]
fn only_its_own_page_is_answered() {
    let folder = with_unmarked_class();
    let server = Server::start(&folder, "");
    assert!(server.host.starts_with("127.0.0.1:"));
    let tab = server.open_tab();
    let message = tab.message(&[tab.about("s01", json!({ "do": "finish" }))]);
    let (host, secret) = (&server.host, server.secret_path.as_str());
    let own_headers = server.own_headers();
    let other_origin = format!("Host: {host}\r\nOrigin: http://other.invalid\r\n");

    for (method, path, headers) in [
        ("GET", "/", own_headers.as_str()),
        ("GET", "/results.json", &own_headers),
        ("GET", &format!("{secret}/../results.json"), &own_headers),
        ("GET", secret, "Host: other.invalid\r\n"),
        ("GET", secret, &other_origin),
        ("POST", &secret[..secret.len() - 1], &own_headers),
        ("POST", secret, &other_origin),
        ("POST", secret, &format!("Host: {host}\r\n")),
        ("PUT", secret, &own_headers),
    ] {
        let reply = server.send(method, path, headers, &message);
        assert_eq!(reply.status, 403, "{method} {path} {headers}");
        assert_omits(&reply.body, "s01");
    }
    assert_eq!(server.send("POST", secret, &own_headers, "{").status, 409);
    report(&folder).has_marks(NOBODY_MARKED);

    let reply = server.send("POST", secret, &own_headers, &message);
    assert_eq!(reply.status, 200);
    assert_eq!(report(&folder).row("s01")["score"], 10.0);
}

#[test]
fn ctrl_c_leaves_the_reports_up_to_date_and_no_program_has_run() {
    let folder = with_unmarked_class().tracing();
    let server = Server::start(&folder, "");
    let tab = server.open_tab();
    tab.comment("s01", "Name it.", -0.5).unwrap();
    tab.finish("s01").unwrap();
    assert_eq!(server.interrupt(), Some(EXIT_CODE_INTERRUPTED));

    assert_contains(&folder.read("out/marks.csv"), "s01,S Łúno,1,1.5,");
    assert_contains(&folder.read("out/feedback/s01.txt"), "Name it.");
    assert!(!folder.take_trace().contains("run"));
}

#[test]
fn two_markers_add_up_and_neither_overwrites_the_other() {
    let folder = with_unmarked_class();
    let first_server = Server::start(&folder, "--marker ta1");
    let second_server = Server::start(&folder, "--marker ta2");
    let (first, second) = (first_server.open_tab(), second_server.open_tab());

    first.comment("s01", "Name it.", -0.5).unwrap();
    second.comment("s01", "Quote it.", -1.0).unwrap();
    first.type_cell("s01", "design", "0.5").unwrap();
    let refusal = second.type_cell("s01", "design", "1").unwrap_err();
    assert_contains(&refusal, "conflict");
    second.finish("s01").unwrap();

    let row = report(&folder).row("s01");
    assert_eq!(row["score"], 8.0);
    assert_eq!(row["markers"], json!(["ta1", "ta2"]));
}

#[test]
fn a_part_stays_within_its_range() {
    let folder = with_unmarked_class();
    let server = Server::start(&folder, "");
    let tab = server.open_tab();
    tab.comment("s01", "First.", -1.5).unwrap();
    tab.comment("s01", "Second.", -1.5).unwrap();
    tab.comment("s02", "Lovely.", 1.0).unwrap();
    let refusal = tab.comment("s04", "Too much.", -3.0).unwrap_err();
    assert_contains(&refusal, "at most 2");
    tab.finish("s01").unwrap();
    tab.finish("s02").unwrap();
    report(&folder).has_marks("007=null s01=8.0 s02=6.5 s04=null");
}

#[test]
fn comments_on_code_that_has_changed_are_kept_and_flagged() {
    let folder = with_unmarked_class();
    let server = Server::start(&folder, "");
    let tab = server.open_tab();
    tab.comment("s01", "Name it.", -0.5).unwrap();
    tab.finish("s01").unwrap();

    folder.write("class/s01.sh", "#!/bin/sh\n# New.\nword=ok\necho $word\n");
    let run = regrade(&folder).says(&["other code than the one that was marked", "s01"]);
    assert_eq!(run.row("s01")["score"], 9.5);
    assert_eq!(run.row("s01")["changed_since_marked"], true);
    let feedback = folder.read("out/feedback/s01.txt");
    assert_contains(&feedback, "s01.sh, in an earlier hand-in\n    x=ok\n");
    assert_omits(&feedback, "s01.sh:2");

    let refusal = tab.comment("s01", "Late.", 0.0).unwrap_err();
    assert_contains(&refusal, "has changed since this page was loaded");
    server.open_tab().finish("s01").unwrap();
    assert_ne!(report(&folder).row("s01")["changed_since_marked"], true);
}

#[test]
fn a_sheet_that_is_saved_while_the_server_runs_is_not_overwritten() {
    let folder = with_unmarked_class();
    let server = Server::start(&folder, "");
    let tab = server.open_tab();
    type_in_sheet(&folder, &[("s02", "style", "1"), ("s02", "design", "1")]);
    tab.finish("s01").unwrap();
    server.interrupt();
    report(&folder).has_marks("007=null s01=10.0 s02=5.5 s04=null");
}

#[test]
fn an_action_that_a_crash_cut_short_is_left_out() {
    let folder = with_unmarked_class();
    Server::start(&folder, "").open_tab().finish("s01").unwrap();
    folder.shell(r#"for journal in out/marking/*.jsonl; do printf '{"eve' >> "$journal"; done"#);
    Server::start(&folder, "").open_tab().finish("s02").unwrap();
    report(&folder).has_marks("007=null s01=10.0 s02=6.5 s04=null");
}

#[test]
fn undoing_restores_exactly_and_spares_another_markers_points() {
    let folder = with_unmarked_class();
    let server = Server::start(&folder, "");
    let tab = server.open_tab();
    let undo_finish = tab.finish("s02").unwrap();
    server.open_tab().type_cell("s02", "style", "0.5").unwrap();
    assert_contains(&tab.save(&undo_finish).unwrap_err(), "conflict");

    tab.comment("s01", "First.", -2.0).unwrap();
    let undo_comment = tab.comment("s01", "Second.", -1.0).unwrap();
    tab.finish("s01").unwrap();
    let undo_typing = server.open_tab().type_cell("s01", "style", "1").unwrap();
    tab.save(&undo_typing).unwrap();
    tab.save(&undo_comment).unwrap();
    report(&folder).has_marks("007=null s01=8.0 s02=5.0 s04=null");

    folder.append("class/s01.sh", "# More.\n");
    regrade(&folder).exits(0);
    let new_tab = server.open_tab();
    new_tab.save(&new_tab.finish("s01").unwrap()).unwrap();
    assert_eq!(report(&folder).row("s01")["changed_since_marked"], true);
}

#[test]
fn a_comment_cannot_take_points_that_an_overrides_file_gives() {
    let folder = with_unmarked_class();
    folder.write("mine.csv", "id,style,design\ns01,2,1\n");
    folder.run("report out --overrides mine.csv").exits(0);
    let server = Server::start(&folder, "");
    let tab = server.open_tab();
    assert_contains(
        &tab.comment("s01", "Name it.", -1.0).unwrap_err(),
        "disagree",
    );
    tab.comment("s01", "Well done.", 0.0).unwrap();
    assert_eq!(report(&folder).row("s01")["score"], 10.0);
}
