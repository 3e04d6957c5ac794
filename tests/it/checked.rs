//! Tests the column `checked` of the overrides, which takes a student's doubts off the list until
//! their computed mark changes. A "doubt" is a reason for the teacher to look at a mark.

use crate::browser::{Browser, ENTER};
use crate::choosing::{doubt_kinds, with_sum_cases};
use crate::harness::*;

/// This adds two numbers, but it fails if the first is 2, and so gets the doubt `exit-code`.
const DOUBTFUL_SUM: &str = "#!/bin/sh\nread a b; echo $((a + b)); [ $a != 2 ]\n";
const BACK_ON_THE_LIST: &str = "the mark that you checked has changed";

fn report_with(folder: &TestFolder, overrides: &str) -> Run {
    folder.write("mine.csv", overrides);
    folder.run("report out --overrides mine.csv --format json")
}

#[test]
fn a_check_takes_doubts_off_every_list_until_the_computed_mark_changes() {
    let folder = with_sum_cases(&[("s01.sh", DOUBTFUL_SUM), ("s02.sh", DOUBTFUL_SUM)]);
    folder
        .grade("--out out")
        .says(&["2 marks to look at", "`yes` in the column `checked`"]);
    let feedback = folder.read("out/feedback/s01.txt");

    let run = report_with(&folder, "id,checked\ns01,yes\ns02,no\n")
        .has_marks("s01=66.67 s02=66.67")
        .says(&["Look at s02"]);
    assert_eq!(doubt_kinds(&run), "s01= s02=exit-code");
    assert_eq!(run.row("s01")["checked_doubts"][0]["kind"], "exit-code");
    assert_eq!(run.row("s01")["override"]["checked"], true);
    assert_eq!(
        folder.read("out/grades.csv").matches(",exit-code,").count(),
        1
    );
    assert_eq!(folder.read("out/feedback/s01.txt"), feedback);

    // Neither a regrade nor another scale changes the mark.
    for flags in ["", "--only s02", "--max-score 7", "--overrides mine.csv"] {
        let regrade = folder.grade(&format!("--out out {flags}"));
        assert_eq!(doubt_kinds(&regrade), "s01= s02=exit-code", "{flags}");
    }

    // A new case does, and the same file does not check the new mark.
    folder.write_case("4", "5 5\n", "10\n");
    for command in [
        "grade class --cases cases --out out --overrides mine.csv",
        "grade class --cases cases --out out",
        "report out",
    ] {
        folder
            .run(command)
            .says(&[BACK_ON_THE_LIST, "Look at s01, s02"]);
    }

    let confirmed = report_with(&folder, "id,checked\ns01,yes\ns02,yes\n");
    assert_eq!(doubt_kinds(&confirmed), "s01= s02=");
    assert_omits(&confirmed.stderr, "checked");

    // The doubts were not lost, and come back when the checks are withdrawn.
    let withdrawn = report_with(&folder, "id,checked\ns01,\n").says(&["overrides of s01, s02"]);
    assert_eq!(doubt_kinds(&withdrawn), "s01=exit-code s02=exit-code");
}

#[test]
fn a_check_is_read_as_a_spreadsheet_writes_it_and_an_unclear_one_is_refused() {
    let folder = with_sum_cases(&[("s01.sh", DOUBTFUL_SUM)]);
    folder.grade("--out out");
    for cell in ["Yes", "TRUE", "x", "✓", "VERDADERO"] {
        let run = report_with(&folder, &format!("ID;Checked\r\ns01;{cell}\r\n")).exits(0);
        assert_eq!(doubt_kinds(&run), "s01=", "{cell}");
    }
    report_with(&folder, "id,checked\ns01,?\n")
        .exits(2)
        .says(&["mine.csv:2: checked must be yes or no, not `?`"]);
}

#[test]
fn a_check_does_not_hide_a_score_on_the_wrong_scale() {
    let folder = with_sum_cases(&[("s01.sh", DOUBTFUL_SUM)]);
    folder.write("mine.csv", "id,score,checked\ns01,8,yes\n");
    folder.grade("--out out --overrides mine.csv --max-score 10");
    let run = folder.grade("--out out --overrides mine.csv");
    assert_eq!(doubt_kinds(&run), "s01=override");
}

#[test]
fn in_a_lab_a_check_is_for_the_total_or_for_one_problem() {
    let folder = TestFolder::new();
    for problem in ["ex1", "ex2"] {
        folder.write_case(&format!("{problem}/1"), "2 2\n", "4\n");
        folder.write_case(&format!("{problem}/2"), "3 4\n", "7\n");
        for id in ["s01", "s02", "s03"] {
            folder.write(&format!("class/{id}/{problem}.sh"), DOUBTFUL_SUM);
        }
    }
    let problems = "[[problems]]\nname = 'ex1'\n[[problems]]\nname = 'ex2'\n";
    folder.write("cases/fleetgrade.toml", problems);
    let grade = "grade class --problem cases --out out --format json";
    folder.run(grade).exits(0);

    let run = report_with(
        &folder,
        "id,problem,checked\ns01,,yes\ns02,ex1,yes\ns03,ex2,yes\n",
    );
    assert_eq!(doubt_kinds(&run), "s01= s02=exit-code s03=exit-code");
    assert_contains(&run.row("s02")["doubts"].to_string(), "(on ex2)");

    // This changes the mark for ex2 and the total, and leaves the mark for ex1 as it was.
    folder.write_case("ex2/3", "5 5\n", "10\n");
    let regrade = folder.run(grade).says(&[BACK_ON_THE_LIST, ": s01, s03."]);
    assert_eq!(
        doubt_kinds(&regrade),
        "s01=exit-code+exit-code s02=exit-code s03=exit-code+exit-code"
    );
}

#[test]
fn a_check_for_one_member_is_for_the_whole_team() {
    let folder = with_sum_cases(&[("team-a/sum.sh", DOUBTFUL_SUM)]);
    folder.write("roster.csv", "id,group\ns01,team-a\ns02,team-a\n");
    folder.grade("--out out --roster roster.csv");

    let run = report_with(&folder, "id,checked\ns01,\ns02,yes\n").exits(0);
    assert_eq!(doubt_kinds(&run), "team-a=");
    assert_eq!(
        doubt_kinds(&folder.grade("--out out --roster roster.csv")),
        "team-a="
    );
}

#[test]
fn the_page_lists_only_the_unchecked_doubts_and_shows_the_others_with_their_student() {
    if lacks_tools(&["chromium", "chromedriver"]) {
        return;
    }
    let another_program = format!("{DOUBTFUL_SUM}# another\n");
    let folder = with_sum_cases(&[("s01.sh", DOUBTFUL_SUM), ("s02.sh", &another_program)]);
    folder.write("mine.csv", "id,checked\ns01,yes\n");
    folder.grade("--out out --overrides mine.csv").exits(0);

    let browser = Browser::open(&folder, "out/report.html");
    let concerns = browser.texts("#concerns p");
    assert_contains(&concerns, "s02");
    assert_omits(&concerns, "s01");
    assert_contains(&concerns, "the column `checked`");

    let first_row = browser.texts("#students tbody tr:nth-child(1) .tag");
    assert_contains(&first_row, "checked");
    assert_omits(&first_row, "doubt");
    assert_omits(&first_row, "your note");
    browser.type_keys("#students tbody tr:nth-child(1) a", ENTER);
    assert_contains(&browser.texts("#student p"), "Checked by you");
}
