//! Tests how a rubric's points join the cases, lateness, overrides, teams and labs in a mark.

use serde_json::json;

use super::{SETTINGS, filled_gradebook, regrade, report, type_in_sheet, with_unmarked_class};
use crate::downloads::{HALF_RIGHT_SCRIPT, RIGHT_SCRIPT};
use crate::harness::*;
use crate::platforms::{grade_download, with_download};

#[test]
fn work_with_an_unmarked_part_has_no_mark_yet() {
    let folder = with_unmarked_class();
    folder.append("roster.csv", "s09,S Nueve\n");
    folder.append("roster.csv", "s05,S Cinco\n");
    folder.write("class/s05/design.txt", "A plan, and no program.\n");
    type_in_sheet(&folder, &[("s02", "style", "1")]);
    let run = regrade(&folder).exits(0).says(&["have no mark until"]);
    assert_eq!(run.row("s02")["computed_score"], 3.5);
    assert_eq!(run.row("s02")["unmarked"], json!(["design"]));
    run.has_marks("007=null s01=null s02=null s04=null s05=null s09=0.0");

    assert_eq!(
        filled_gradebook(&folder, &[("s02", "4"), ("s09", "")]),
        "s02=4 s09=0"
    );
    folder
        .run("report out --gradescope s02")
        .exits(2)
        .says(&["design"]);
}

#[test]
fn a_regrade_shows_what_has_changed_for_work_that_is_not_yet_marked() {
    let folder = with_unmarked_class();
    folder.write_case("3", "3\n", "ok\n");
    let run = folder.run("grade out").exits(0);
    assert_contains(&run.stdout, "[to mark by hand; computed 2.33]");
    run.says(&["s02: computed 3.5 -> computed 2.33"]);
}

#[test]
fn another_highest_mark_scales_the_points_that_were_given() {
    let folder = with_unmarked_class();
    type_in_sheet(&folder, &[("s02", "style", "1"), ("s02", "design", "1")]);
    let run = folder.run("grade out --max-score 100 --format json");
    assert_eq!(run.row("s02")["score"], 55.0);
    assert_contains(&folder.read("out/marks.csv"), "s02,S Dos,10,10,");
}

#[test]
fn new_overrides_replace_the_old_ones_and_never_what_was_entered() {
    let folder = with_unmarked_class();
    type_in_sheet(&folder, &[("s01", "style", "1"), ("s02", "score", "4")]);
    let with_overrides = |sheet: &str| {
        folder.write("mine.csv", sheet);
        folder.run("report out --overrides mine.csv --format json")
    };
    with_overrides("id,style,design\ns01,,1\nS Cuatro,0,0\n")
        .has_marks("007=null s01=9.0 s02=4.0 s04=7.0");
    with_overrides("id,design\ns01,0\n").has_marks("007=null s01=8.0 s02=4.0 s04=null");
    with_overrides("id,style\ns01,2\n")
        .exits(2)
        .says(&["s01", "disagree"]);
    report(&folder).has_marks("007=null s01=8.0 s02=4.0 s04=null");
}

#[test]
fn lateness_applies_to_the_sum_and_a_member_can_differ_from_the_team() {
    let folder = with_download(&[("reds_LATE_107_5001_hw.sh", RIGHT_SCRIPT)]);
    folder.write("cases/fleetgrade.toml", SETTINGS);
    folder.write(
        "roster.csv",
        "id,name,group\n107,S Seven,Reds\n108,S Eight,Reds\n",
    );
    folder.write("mine.csv", "id,member,style,design\n107,,1,0\n107,108,2,\n");
    let flags = "--roster roster.csv --overrides mine.csv --late-penalty 50";
    grade_download(&folder, flags).has_marks("107=4.0");

    assert_eq!(
        filled_gradebook(&folder, &[("107", ""), ("108", "")]),
        "107=4 108=4.5"
    );
    assert_eq!(
        folder.run("report out --gradescope 108").json()["score"],
        4.5
    );
}

#[test]
fn a_labs_rubric_is_for_its_total() {
    let folder = TestFolder::new();
    for problem in ["ex1", "ex2"] {
        for number in 1..=2 {
            folder.write(
                &format!("lab/{problem}/cases/{number}.in"),
                format!("{number}\n"),
            );
            folder.write(&format!("lab/{problem}/cases/{number}.out"), "ok\n");
        }
    }
    let problems = "[[problems]]\nname = \"ex1\"\n[[problems]]\nname = \"ex2\"\n";
    folder.write("lab/fleetgrade.toml", format!("{SETTINGS}{problems}"));
    folder.write("class/s01/ex1.sh", RIGHT_SCRIPT);
    folder.write("class/s01/ex2.sh", HALF_RIGHT_SCRIPT);
    folder.write("class/s05/design.txt", "A plan, and no program.\n");
    folder.run("grade class --problem lab --out out").exits(0);
    type_in_sheet(&folder, &[("s01", "style", "1"), ("s01", "design", "1")]);
    let row = report(&folder).row("s01");
    assert_eq!(row["computed_score"], 5.25);
    assert_eq!(row["score"], 7.25);
    assert!(report(&folder).row("s05")["score"].is_null());
}

#[test]
fn a_rubric_that_cannot_work_is_refused() {
    let folder = with_unmarked_class();
    for (settings, cause) in [
        ("[rubric]\nstyle = 2\n", "set that above them"),
        (
            "max-score = 1\n[rubric]\nstyle = 2\n",
            "more than `max-score`",
        ),
        ("max-score = 9\n[rubric]\nstyle = 0\n", "more than 0 points"),
        ("max-score = 9\n[rubric]\ncomments = 2\n", "rename it"),
    ] {
        folder.write("cases/fleetgrade.toml", settings);
        regrade(&folder).exits(2).says(&["fleetgrade.toml", cause]);
    }
}
