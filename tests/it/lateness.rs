//! Tests named zones, minutes of grace, and the times in Moodle's worksheets.

use crate::downloads::RIGHT_SCRIPT;
use crate::harness::*;
use crate::platforms::{grade_download, with_download};

fn with_moodle_download() -> TestFolder {
    with_download(&[
        ("s11_11_assignsubmission_file/hw.sh", RIGHT_SCRIPT),
        ("s12_12_assignsubmission_file/hw.sh", RIGHT_SCRIPT),
    ])
}

/// Grades two right programs that came at these times, with 10 points off for each late day.
fn grade_with_times(first_time: &str, second_time: &str, flags: &str) -> Run {
    let folder = with_moodle_download();
    folder.write(
        "mine.csv",
        format!("id,handed-in\n11,{first_time}\n12,{second_time}\n"),
    );
    grade_download(
        &folder,
        &format!("--overrides mine.csv --late-per-day 10 {flags}"),
    )
}

fn grade_with_worksheet(worksheet: &str, flags: &str) -> Run {
    let folder = with_moodle_download();
    folder.write("sheet.csv", worksheet);
    grade_download(&folder, &format!("--roster sheet.csv {flags}"))
}

#[test]
fn days_are_counted_by_the_wall_clock_of_a_named_zone() {
    // In Madrid the clocks go forward on 29 March 2026, and back on 25 October.
    for due in [
        "--due 2026-03-28T23:59:00+01:00[Europe/Madrid]",
        "--due '2026-03-28 23:59 [Europe/Madrid]'",
        "--due '2026-03-28 23:59' --zone europe/madrid",
    ] {
        grade_with_times("2026-03-29T21:59:00Z", "2026-03-29T22:30:00Z", due)
            .has_marks("11=90.0 12=80.0");
    }
    let in_autumn = "--due 2026-10-24 --zone Europe/Madrid";
    grade_with_times("2026-10-25 23:30", "2026-10-25T23:01:00Z", in_autumn)
        .has_marks("11=90.0 12=80.0");
}

#[test]
fn an_unknown_zone_is_refused() {
    let folder = with_moodle_download();
    for flags in ["--zone Europe/Madird", "--due 2026-03-28[Europe/Madird]"] {
        folder
            .run(&format!("grade download.zip --cases cases {flags}"))
            .exits(2)
            .says(&["`Europe/Madird` is no time zone"]);
    }
}

#[test]
fn grace_moves_the_deadline_each_late_day_and_an_extension() {
    let flags = "--due '2026-03-01 23:59' --grace 15";
    grade_with_times("2026-03-02 00:14", "2026-03-02 00:15", flags).has_marks("11=100.0 12=90.0");
    grade_with_times("2026-03-03 00:14", "2026-03-03 00:15", flags).has_marks("11=90.0 12=80.0");

    let folder = with_moodle_download();
    folder.write(
        "cases/fleetgrade.toml",
        "due = 2026-03-01\nzone = \"Asia/Tokyo\"\ngrace = 15\nlate-penalty = 50\n",
    );
    folder.write(
        "mine.csv",
        "id,due,handed-in\n11,2026-03-04,2026-03-04T15:08:00Z\n12,2026-03-04,2026-03-04T15:20:00Z\n",
    );
    grade_download(&folder, "--overrides mine.csv").has_marks("11=100.0 12=50.0");
    folder
        .run("report out --grace 30 --format json")
        .has_marks("11=100.0 12=100.0");
}

#[test]
fn a_flag_with_no_time_cannot_show_that_the_grace_was_used_up() {
    let folder = with_download(&[("s01_LATE_101_9001_hw.sh", RIGHT_SCRIPT)]);
    let warning = "may be late by an unknown time";
    assert_omits(
        &grade_download(&folder, "--late-penalty 20").stderr,
        warning,
    );
    grade_download(&folder, "--late-penalty 20 --grace 10").says(&[warning]);
}

#[test]
fn a_later_due_date_in_the_worksheet_is_that_students_deadline() {
    let worksheet = r#"Identifier,Full name,Status,Due date,Last modified (submission)
Participant 11,s11,Submitted,"Thursday, 5 March 2026, 11:59 PM","Wednesday, 4 March 2026, 9:00 AM"
Participant 12,s12,Submitted - 2 days late,"Sunday, 1 March 2026, 11:59 PM","Wednesday, 4 March 2026, 9:00 AM"
"#;
    grade_with_worksheet(worksheet, "--due 2026-03-01 --late-per-day 10")
        .has_marks("11=100.0 12=70.0");
    grade_with_worksheet(worksheet, "--late-per-day 10").has_marks("11=100.0 12=70.0");
    // A date that most students have is no extension, so an earlier `--due` holds for them.
    let with_common_date =
        format!("{worksheet}Participant 13,s13,No submission,2026-03-01 23:59,-\n");
    grade_with_worksheet(&with_common_date, "--due 2026-02-28 --late-per-day 10")
        .has_marks("11=100.0 12=60.0 13=0.0");
    // The teacher has since given the whole class two more days.
    grade_with_worksheet(worksheet, "--due 2026-03-03 --late-per-day 10")
        .has_marks("11=100.0 12=90.0");
}

#[test]
fn lateness_is_read_from_worksheets_in_spanish_portuguese_and_basque() {
    let worksheets = [
        "Identificador,Nombre completo,Estado\nParticipante11,s11,Enviado para calificar\n\
         Participante12,s12,Enviado para calificar - 2 horas después\n",
        "Identificador,Nome completo,Status\nParticipante11,s11,Enviado para avaliação\n\
         Participante12,s12,Enviado para avaliação - 2 horas atrasado\n",
        "Identificador;Nome completo;Última modificação (envio)\n\
         Participante11;s11;domingo, 1 mar. 2026, 21:51\n\
         Participante12;s12;segunda-feira, 2 de março de 2026 às 09:00\n",
        "Identifikatzailea,Izen osoa,Egoera\nPartaidea11,s11,Kalifikatzeko bidalia\n\
         Partaidea12,s12,Kalifikatzeko bidalia - 2 ordu beranduago\n",
    ];
    for worksheet in worksheets {
        grade_with_worksheet(worksheet, "--due 2026-03-01 --late-penalty 20")
            .has_marks("11=100.0 12=80.0");
    }
}

#[test]
fn times_that_are_not_read_get_a_warning() {
    let in_basque = "Identifikatzailea;Izen osoa;Azken aldaketa (bidalketa)\nPartaidea11;s11;-\n\
                     Partaidea12;s12;2026(e)ko martxoaren 2(a), 09:00\n";
    grade_with_worksheet(in_basque, "").says(&["sheet.csv", "times such as `2026(e)ko"]);
    let in_finnish = "Tunniste;Koko nimi;Muokattu\nOsallistuja11;s11;2.3.2026, 09:00\n";
    grade_with_worksheet(in_finnish, "").says(&["so the times are not read"]);
}

#[test]
fn overrides_may_have_a_column_of_remarks_a_name_and_a_date_with_slashes() {
    let folder = with_moodle_download();
    folder.write(
        "mine.csv",
        "name,due,handed-in,Remarks\ns11,2026/03/04,2026/3/4 9:05,Was ill\ns12,,2026/03/04,\n",
    );
    grade_download(
        &folder,
        "--overrides mine.csv --due 2026-03-01 --late-penalty 20",
    )
    .has_marks("11=100.0 12=80.0")
    .says(&["warning:", "`Remarks` is not a column", "is not read"]);

    // Reading this file would do nothing but remove the extension.
    folder.write("mine.csv", "id,scroe\n12,90\n");
    folder.run("report out --overrides mine.csv").exits(2);
}

#[test]
fn an_override_by_a_name_that_two_students_have_is_refused() {
    let folder = with_download(&[
        ("S One_11_assignsubmission_file/hw.sh", RIGHT_SCRIPT),
        ("S One_12_assignsubmission_file/hw.sh", RIGHT_SCRIPT),
    ]);
    grade_download(&folder, "");
    folder.write("mine.csv", "id,score\nS One,5\n");
    folder
        .run("report out --overrides mine.csv")
        .exits(2)
        .says(&["matches several students; the ids are 11"]);
}

#[test]
fn an_anonymous_canvas_download_gets_a_feedback_zip() {
    let folder = with_download(&[("LATE_anon_x7Qb2_4567_hw.sh", RIGHT_SCRIPT)]);
    grade_download(&folder, "");
    folder.run("report out --feedback-zip back.zip").exits(0);
    let file = std::fs::File::open(folder.path("back.zip")).unwrap();
    let mut archive = zip::ZipArchive::new(file).unwrap();
    assert!(archive.by_name("anon_x7Qb2_4567_feedback.txt").is_ok());
}
