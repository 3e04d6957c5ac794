use crate::downloads::{HALF_RIGHT, RIGHT, canvas, moodle};
use crate::lab::*;
use crate::platforms::marked;

fn graded(download: Vec<u8>) -> Lab {
    let lab = Lab::new().with_ok_cases(2);
    lab.write("download.zip", download);
    lab.run("grade download.zip --cases cases --out out")
        .says(&["wrote"]);
    lab
}

#[test]
fn a_canvas_sheet_is_filled_to_its_own_maximum_and_nothing_else_changes() {
    let lab = graded(canvas());
    let sheet = |marks: [&str; 5]| {
        let students = (101..)
            .zip(marks)
            .map(|(id, mark)| format!("\"S, {id}\",{id},00{id},s{id},A,3.00,{mark},=1\n"));
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Ships (8),Current Score\n,,,,,,Manual Posting,\n    Points Possible,,,,,5.00,15.00,(read only)\n".to_owned()
            + &students.collect::<String>()
            + "\"S, 900\",900,,,A,1.00,2.00,\n"
    };
    lab.write("sheet.csv", sheet(["", "EX", "", "", ""]));
    lab.run("report out --gradebook sheet.csv")
        .exits(2)
        .says(&["--column", "Ships (8)"]);
    let filled = lab
        .run("report out --gradebook sheet.csv --column ships")
        .exits(0)
        .says(&["104 has no mark", "not in the results"]);
    assert_eq!(filled.stdout, sheet(["15", "EX", "7.5", "", "0"]));
}

#[test]
fn a_localised_moodle_sheet_keeps_its_separator_and_decimal_sign() {
    let lab = graded(moodle());
    let header = "\u{FEFF}Identificador;Nom complet;Estat;Nota final;Màxim;Darrera modificació;Comentaris de retroacció\r\n";
    lab.write(
        "sheet.csv",
        format!(
            "{header}Participant 12;S Dos;Tramès;;5,00;-;Style Mark: 4/5. See me.\r\nParticipant 14;S Quatre;-;;5,00;-;\r\n"
        ),
    );
    let filled = lab
        .run("report out --gradebook sheet.csv --column 'Nota final'")
        .exits(0)
        .stdout;
    let comment = "Style Mark: 4/5. See me. [Mark: 2.5 of 5. Passed 1 of 2 cases. First failure: wrong answer. (fleetgrade)]";
    assert_eq!(
        filled,
        format!(
            "{header}Participant 12;S Dos;Tramès;2,5;5,00;-;{comment}\r\nParticipant 14;S Quatre;-;;5,00;-;\r\n"
        )
    );
    lab.write("sheet.csv", &filled);
    assert_eq!(
        lab.run("report out --gradebook sheet.csv --column 'Nota final'")
            .stdout,
        filled
    );
}

#[test]
fn gradescope_gets_the_score_as_text_and_nothing_for_a_je() {
    let lab = graded(canvas());
    let results = lab.run("report out --gradescope 103").exits(0).json();
    let fields = [
        &results["score"],
        &results["output_format"],
        &results["tests"][0]["status"],
        &results["tests"][1]["status"],
    ];
    assert_eq!(fields.map(plain), ["50.0", "text", "passed", "failed"]);
    assert_eq!(lab.run("report out --gradescope 104").exits(2).stdout, "");
}

#[test]
fn a_teams_mark_goes_to_its_members_and_not_to_the_student_with_its_number() {
    let lab = graded(zip(&[
        ("Team A_12_assignsubmission_file/hw.sh", RIGHT),
        ("Team B_14_assignsubmission_file/hw.sh", HALF_RIGHT),
    ]));
    let sheet = |marks: [&str; 4]| {
        let rows = (11..).zip(["A", "B", "A", "C"]).zip(marks);
        let rows = rows
            .map(|((id, team), mark)| format!("Participant {id},s{id},Team {team},{mark},10\n"));
        "Identifier,Full name,Group,Grade,Maximum Grade\n".to_owned() + &rows.collect::<String>()
    };
    lab.write("sheet.csv", sheet([""; 4]));
    assert_eq!(
        lab.run("report out --gradebook sheet.csv").exits(0).stdout,
        sheet(["10", "5", "10", ""])
    );
    let run = lab.run("grade download.zip --cases cases --roster sheet.csv --format json");
    assert_eq!(
        run.column("name"),
        "12=Team A, a team of 2 14=Team B 14+=s14"
    );
}

#[test]
fn a_no_shows_zero_replaces_no_mark_and_commas_in_other_cells_set_no_decimal_sign() {
    let lab = graded(canvas());
    let sheet = "Student,ID,Section,Ships (8)\nPoints Possible,,,\"1,005\"\n\"Three, S\",103,\"1,2\",@\n\"Five, S\",105,\"1,2\",@\n";
    lab.write("sheet.csv", marked(sheet, &["3", "7"]));
    let run = lab
        .run("report out --gradebook sheet.csv")
        .says(&["103 (3 -> 502.5)", "keep the mark that the sheet has: 105"]);
    assert_eq!(run.stdout, marked(sheet, &["502.5", "7"]));
}
