//! Tests filling marks into the gradebook sheet that a learning platform exports, so that the
//! teacher can upload it again.
//!
//! In the Canvas download, 101 and 102 earn full marks, 103 half, 104 no mark, and 105 hands in no
//! program. In the Moodle download, 12 earns half. An `@` in a sheet is a placeholder for a mark.

use crate::downloads::{HALF_RIGHT_SCRIPT, RIGHT_SCRIPT, canvas_download, moodle_download};
use crate::harness::*;
use crate::platforms::fill_placeholders;

/// Returns a test folder in which this download has been graded into `out/`.
fn with_graded_download(download: &[u8]) -> TestFolder {
    let folder = TestFolder::new().with_ok_cases(2);
    folder.write("download.zip", download);
    folder
        .run("grade download.zip --cases cases --out out")
        .says(&["wrote"]);
    folder
}

#[test]
fn one_column_of_a_canvas_sheet_is_filled_up_to_its_points_possible() {
    let sheet = r#"Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Ships (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,15.00,(read only)
"S, 101",101,00101,s101,A,3.00,@,=1
"S, 102",102,00102,s102,A,3.00,@,=1
"S, 103",103,00103,s103,A,3.00,@,=1
"S, 104",104,00104,s104,A,3.00,@,=1
"S, 105",105,00105,s105,A,3.00,@,=1
"S, 900",900,,,A,1.00,2.00,
"#;
    let folder = with_graded_download(&canvas_download());
    // `EX` means that the student is excused, and must stay.
    folder.write(
        "sheet.csv",
        fill_placeholders(sheet, &["", "EX", "", "", ""]),
    );

    // The sheet has two assignments, so the teacher must choose one.
    folder
        .run("report out --gradebook sheet.csv")
        .exits(2)
        .says(&["--column", "Ships (8)"]);

    let run = folder
        .run("report out --gradebook sheet.csv --column ships")
        .exits(0)
        .says(&["104 has no mark", "not in the results"]);
    assert_eq!(
        run.stdout,
        fill_placeholders(sheet, &["15", "EX", "7.5", "", "0"])
    );
}

#[test]
fn a_moodle_sheet_in_catalan_keeps_its_separator_and_decimal_comma() {
    let sheet = "\u{FEFF}Identificador;Nom complet;Estat;Nota final;Màxim;Darrera modificació;\
        Comentaris de retroacció\r\n\
        Participant 12;S Dos;Tramès;@;5,00;-;Style Mark: 4/5. See me.@\r\n\
        Participant 14;S Quatre;-;;5,00;-;\r\n";
    let fill_sheet = "report out --gradebook sheet.csv --column 'Nota final'";
    let folder = with_graded_download(&moodle_download());
    folder.write("sheet.csv", fill_placeholders(sheet, &["", ""]));

    // fleetgrade's comment goes after the one that the teacher wrote.
    let filled_sheet = folder.run(fill_sheet).exits(0).stdout;
    let added_comment = " [Mark: 2.5 of 5. Passed 1 of 2 cases. First failure: wrong answer. \
        One word is wrong. (fleetgrade)]";
    assert_eq!(
        filled_sheet,
        fill_placeholders(sheet, &["2,5", added_comment])
    );

    // Filling the sheet again does not add the comment a second time.
    folder.write("sheet.csv", &filled_sheet);
    assert_eq!(folder.run(fill_sheet).stdout, filled_sheet);
}

#[test]
fn gradescope_gets_a_students_mark_and_the_status_of_each_case() {
    let folder = with_graded_download(&canvas_download());
    let results = folder.run("report out --gradescope 103").exits(0).json();
    assert_eq!(as_text(&results["score"]), "50.0");
    assert_eq!(results["output_format"], "text");
    assert_eq!(results["tests"][0]["status"], "passed");
    assert_eq!(results["tests"][1]["status"], "failed");
}

#[test]
fn gradescope_gets_nothing_for_a_student_with_no_mark() {
    let folder = with_graded_download(&canvas_download());
    assert_eq!(
        folder.run("report out --gradescope 104").exits(2).stdout,
        ""
    );
}

/// Moodle numbers its teams apart from its students, so team 12 is not participant 12.
#[test]
fn a_teams_mark_goes_to_its_members_and_not_to_the_student_with_its_number() {
    let folder = with_graded_download(&zip(&[
        ("Team A_12_assignsubmission_file/hw.sh", RIGHT_SCRIPT),
        ("Team B_14_assignsubmission_file/hw.sh", HALF_RIGHT_SCRIPT),
    ]));
    let sheet = "Identifier,Full name,Group,Grade,Maximum Grade\n\
        Participant 11,s11,Team A,@,10\n\
        Participant 12,s12,Team B,@,10\n\
        Participant 13,s13,Team A,@,10\n\
        Participant 14,s14,Team C,@,10\n";
    folder.write("sheet.csv", fill_placeholders(sheet, &["", "", "", ""]));

    let filled_sheet = folder
        .run("report out --gradebook sheet.csv")
        .exits(0)
        .stdout;
    assert_eq!(
        filled_sheet,
        fill_placeholders(sheet, &["10", "5", "10", ""])
    );

    // With the sheet as a roster, participant 14 gets the id `14+`, because Team B has `14`.
    let run = folder.run("grade download.zip --cases cases --roster sheet.csv --format json");
    assert_eq!(
        run.column("name"),
        "12=Team A, a team of 2 14=Team B 14+=s14"
    );
}

#[test]
fn an_earlier_mark_is_replaced_unless_the_student_handed_in_nothing() {
    // None of the commas in these cells is a decimal comma, so the points possible are 1005.
    let sheet = r#"Student,ID,Section,Ships (8)
Points Possible,,,"1,005"
"Three, S",103,"1,2",@
"Five, S",105,"1,2",@
"#;
    let folder = with_graded_download(&canvas_download());
    folder.write("sheet.csv", fill_placeholders(sheet, &["3", "7"]));

    let run = folder
        .run("report out --gradebook sheet.csv")
        .says(&["103 (3 -> 502.5)", "keep the mark that the sheet has: 105"]);
    assert_eq!(run.stdout, fill_placeholders(sheet, &["502.5", "7"]));
}
