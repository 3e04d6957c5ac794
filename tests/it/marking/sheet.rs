//! Tests `marks.csv`, as spreadsheets and teachers save it.

use super::teacher::Server;
use super::{regrade, report, type_in_sheet, with_cell, with_unmarked_class};
use crate::harness::*;

const MARKS: &str = "007=8.5 s01=null s02=6.5 s04=null";
const EDITS: &[(&str, &str, &str)] = &[
    ("007", "style", "1.5"),
    ("007", "design", "0"),
    ("s01", "style", "2"),
    ("s02", "style", "2"),
    ("s02", "design", "1"),
    ("s02", "comment", "Très bien"),
];

#[test]
fn every_way_of_saving_gives_the_same_marks() {
    let folder = with_unmarked_class();
    type_in_sheet(&folder, EDITS);
    let sheet = folder.read("out/marks.csv");
    folder.shell("mv out unmarked");
    let mut lines = Vec::from_iter(sheet.lines());
    lines[1..].reverse();
    let in_latin_1 = sheet
        .chars()
        .map(|letter| letter.try_into().unwrap_or(b'?'));

    for saved in [
        sheet.clone().into_bytes(),
        sheet.replace('\n', "\r\n\r\n").into(),
        sheet.replace(',', ";").replace("1.5", "1,5").into(),
        utf16(&sheet.replace(',', "\t")),
        in_latin_1.collect(),
        sheet.replace("007,", "7,").into(),
        sheet.replace("design,style", "Design , STYLE").into(),
        lines.join("\n").into(),
    ] {
        folder.shell("rm -rf out; cp -r unmarked out");
        folder.write("out/marks.csv", saved);
        report(&folder).exits(0).has_marks(MARKS);
        let rewritten = folder.read("out/marks.csv");
        assert_contains(&rewritten, "007,S Siete,0,1.5,");
        assert_contains(&rewritten, "s02,S Dos,1,2,,,Très bien,");
    }
}

#[test]
fn a_slip_is_refused_with_its_line_and_the_sheet_stays() {
    let folder = with_unmarked_class();
    let sheet = folder.read("out/marks.csv");
    for (saved, cause) in [
        (with_cell(&sheet, "s01", "style", "3"), "not from 0 to 2"),
        (with_cell(&sheet, "s01", "style", "good"), "not a number"),
        (with_cell(&sheet, "s01", "score", "-1"), "use `adjust`"),
        (with_cell(&sheet, "s01", "name", "S Dos"), "correct one"),
        (sheet.replace("s01,S Łúno", "s99,S Nadie"), "matches nobody"),
    ] {
        folder.write("out/marks.csv", &saved);
        report(&folder).exits(2).says(&["marks.csv:3", cause]);
        regrade(&folder).exits(2).says(&["marks.csv:3", cause]);
        assert_eq!(folder.read("out/marks.csv"), saved);
    }
}

#[test]
fn a_stale_copy_undoes_nothing_and_its_conflict_is_named() {
    let folder = with_unmarked_class();
    let stale_copy = folder.read("out/marks.csv");
    Server::start(&folder, "").open_tab().finish("s01").unwrap();
    report(&folder).exits(0);

    folder.write("out/marks.csv", with_cell(&stale_copy, "s02", "score", "4"));
    report(&folder).has_marks("007=null s01=10.0 s02=4.0 s04=null");

    folder.write("out/marks.csv", with_cell(&stale_copy, "s01", "style", "1"));
    report(&folder)
        .exits(2)
        .says(&["marks.csv:3", "`style` of s01", "conflict"]);
}

#[test]
fn deleting_rows_or_the_sheet_loses_nothing_and_an_own_column_is_kept() {
    let folder = with_unmarked_class();
    type_in_sheet(&folder, EDITS);
    report(&folder).has_marks(MARKS);
    folder.shell(r"sed -i -e '/^007/d' -e '1s/$/,todo/' -e '/^s02/s/$/,=ask/' out/marks.csv");
    report(&folder).has_marks(MARKS);
    folder.shell("rm out/marks.csv");
    regrade(&folder).has_marks(MARKS);
    assert_contains(&folder.read("out/marks.csv"), ",'=ask,");
}

#[test]
fn a_sheet_of_the_teachers_own_is_neither_read_nor_replaced() {
    let folder = with_unmarked_class();
    let own_sheet = "id,style,design\ns01,1,1\n";
    folder.write("out/marks.csv", own_sheet);
    for command in ["report out --force", "grade out --force"] {
        let run = folder.run(&format!("{command} --format json")).exits(0);
        assert!(run.says(&["neither read nor replaced"]).row("s01")["score"].is_null());
        assert_eq!(folder.read("out/marks.csv"), own_sheet);
    }
}

#[test]
fn marks_stay_with_their_problem() {
    let folder = with_unmarked_class();
    type_in_sheet(&folder, EDITS);
    folder.write("next/1.in", "next week\n");
    folder.write("next/1.out", "ok\n");
    folder.write("next/fleetgrade.toml", super::SETTINGS);
    folder
        .run("grade class --cases next --out out --format json")
        .has_marks("007=null s01=null s02=null s04=null");
    assert_omits(&folder.read("out/marks.csv"), "Très bien");
    regrade(&folder).has_marks(MARKS);
}

#[test]
fn a_change_that_does_not_count_is_never_passed_over_in_silence() {
    let folder = with_unmarked_class();
    let open_sheet = folder.read("out/marks.csv");
    type_in_sheet(&folder, &[("s01", "adjust", "-3")]);
    folder
        .run("report out --overrides out/marks.csv")
        .exits(2)
        .says(&["give no --overrides"]);
    report(&folder).exits(0);

    folder.write("out/marks.csv", open_sheet);
    report(&folder).says(&["old copy", "`adjust` of s01"]);
    folder.shell(r"sed -i -e '1s/$/,docs/' -e '/^s02/s/$/,1/' out/marks.csv");
    report(&folder).says(&["`docs` of marks.csv is kept, and does not count"]);
    folder.append("cases/fleetgrade.toml", "docs = 1\n");
    regrade(&folder).says(&["another [rubric]", "was not yet in the rubric: s02"]);
}

#[test]
fn points_in_an_old_copy_are_for_the_code_of_that_time() {
    let folder = with_unmarked_class();
    let old_copy = folder.read("out/marks.csv");
    folder.append("class/s02.sh", "# More.\n");
    regrade(&folder).exits(0);
    folder.write("out/marks.csv", with_cell(&old_copy, "s02", "style", "1"));
    assert_eq!(report(&folder).row("s02")["changed_since_marked"], true);
}
