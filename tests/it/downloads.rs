//! Tests reading a class's submissions from a learning platform's download, and matching them with
//! a roster, which is the teacher's list of students.
//!
//! The verdict `NS` means that a student handed in no program, which scores zero. `JE` means that
//! fleetgrade gives no mark and asks the teacher, and the command then exits with 2.

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::harness::*;

/// A script that passes every case that `with_ok_cases` writes.
pub const RIGHT_SCRIPT: &[u8] = PRINTS_OK.as_bytes();
/// A script that passes only the first of those cases, which is half of them if there are two.
pub const HALF_RIGHT_SCRIPT: &[u8] = b"#!/bin/sh\nread n; [ $n = 1 ] && echo ok || echo no\n";

/// Returns a Canvas download of students 101 to 105. Canvas names a file
/// `student_id_upload_name`, adds `LATE` if it is late, and `-1` if the name was uploaded before.
pub fn canvas_download() -> Vec<u8> {
    let main_c = b"#include \"say.h\"\nint main(void) { say(); }\n";
    let say_h = b"#include <stdio.h>\nvoid say(void) { puts(\"ok\"); }\n";
    let half_right_archive = tar_gz("hw/run.sh", HALF_RIGHT_SCRIPT);
    let windows_binary = b"MZ\0\0";
    zip(&[
        ("sone_101_9001_main-1.c", main_c),
        ("sone_101_9002_say-2.h", say_h),
        ("stwo_LATE_102_9010_hw-1.sh", RIGHT_SCRIPT),
        ("sthrée_103_9020_hw.tar-1.gz", &half_right_archive),
        ("sfour_104_9030_hw.exe", windows_binary),
        ("sfive_105_text.html", b"<p>I forgot</p>"),
    ])
}

/// Returns a Moodle download of participants 11 to 13, each named in a different style of Moodle's.
pub fn moodle_download() -> Vec<u8> {
    let half_right_archive = zip(&[("hw.sh", HALF_RIGHT_SCRIPT)]);
    zip(&[
        ("S Uñ_11_assignsubmission_file/src/hw.sh", RIGHT_SCRIPT),
        (
            "S Uñ_11_assignsubmission_onlinetext/onlinetext.html",
            b"<p>hello</p>",
        ),
        (
            "S Dos_12_assignsubmission_file_/hw.zip",
            &half_right_archive,
        ),
        ("S Tres_13_assignsubmission_file_hw.sh", RIGHT_SCRIPT),
    ])
}

/// Builds a `.tar.gz` archive of one file.
fn tar_gz(name: &str, content: &[u8]) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    // The name is copied in as bytes, because `set_path` would refuse a path with `..`.
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_size(content.len() as u64);
    header.set_cksum();

    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    builder.append(&header, content).unwrap();
    builder.into_inner().unwrap().finish().unwrap()
}

/// Returns a test folder with two cases, and this archive as `download.zip`.
fn with_download(download: &[u8]) -> TestFolder {
    let folder = TestFolder::new().with_ok_cases(2);
    folder.write("download.zip", download);
    folder
}

fn grade_download(folder: &TestFolder, flags: &str) -> Run {
    folder.run(&format!(
        "grade download.zip --cases cases --format json {flags}"
    ))
}

#[test]
fn canvas_files_are_grouped_by_student_and_get_their_names_back() {
    let folder = with_download(&canvas_download());
    let run = grade_download(&folder, "--late-penalty 10")
        .exits(2)
        .says(&["Canvas"])
        .has_marks("101=100.0 102=90.0 103=50.0 104=null 105=0.0");
    assert_eq!(run.row("103")["name"], "sthrée");
}

#[test]
fn a_moodle_download_is_read_with_or_without_folders() {
    let folder = with_download(&moodle_download());
    let run = grade_download(&folder, "")
        .exits(0)
        .says(&["Moodle"])
        .has_marks("11=100.0 12=50.0 13=100.0");
    assert_eq!(run.column("name"), "11=S Uñ 12=S Dos 13=S Tres");
}

#[test]
fn a_moodle_number_that_is_another_students_id_does_not_hide_that_student() {
    let folder = with_download(&moodle_download());
    // On this roster 12 is the id of an absent student, and not Moodle's participant 12.
    folder.write("roster.csv", "id,name\n501,\"Un, S\"\n12,Absent\n");

    let run = grade_download(&folder, "--roster roster.csv");
    assert_eq!(run.column("name"), "11=Un, S 12=S Dos 12+=Absent 13=S Tres");
}

#[test]
fn a_blackboard_download_gives_each_students_latest_attempt() {
    // Blackboard adds a receipt to each attempt, and only the receipt has the student's name.
    let receipt = b"Name: S One (a_s01)\nAssignment: Lab_1\n";
    let folder = with_download(&zip(&[
        (
            "Lab_1_a_s01_attempt_2026-03-01-10-00-00_hw.sh",
            HALF_RIGHT_SCRIPT,
        ),
        (
            "Lab_1_a_s01_attempt_2026-03-02-09-00-00_other.sh",
            RIGHT_SCRIPT,
        ),
        ("Lab_1_a_s01_attempt_2026-03-02-09-00-00.txt", receipt),
        (
            "Lab_1_b_s01_attempt_2026-03-01-11-00-00_hw.sh",
            HALF_RIGHT_SCRIPT,
        ),
        ("notes.pdf", b"%PDF"),
    ]));

    let run = grade_download(&folder, "")
        .exits(0)
        .says(&["Blackboard", "and not 2026-03-01-10-00-00"])
        .has_marks("a_s01=100.0 b_s01=50.0 notes=0.0");
    assert_eq!(run.row("a_s01")["name"], "S One");
}

#[test]
fn cloned_repositories_are_named_by_their_owners() {
    let folder = with_download(&zip(&[
        ("hw-submissions/hw-s01/run.sh", RIGHT_SCRIPT),
        (
            "hw-submissions/hw-s01/.git/hooks/pre-commit",
            HALF_RIGHT_SCRIPT,
        ),
        ("hw-submissions/hw-s02/run.sh", HALF_RIGHT_SCRIPT),
    ]));
    grade_download(&folder, "")
        .exits(0)
        .says(&["cloned repositories"])
        .has_verdicts("s01=AC s02=WA");
}

#[test]
fn students_zips_from_macos_and_windows_are_read() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let with_macos_extras = zip(&[
        ("hw/main.py", b"print('ok')"),
        ("__MACOSX/hw/._main.py", b"\0\x05"),
        ("hw/.DS_Store", b"\0"),
    ]);
    let without_a_program = zip(&[("hw/essay.docx", b"x")]);
    let with_backslashes = zip(&[("hw\\a.py", b"print(1)"), ("hw\\b.py", b"print(2)")]);
    let folder = with_download(&zip(&[
        ("s01.zip", &with_macos_extras),
        ("s02.zip", &without_a_program),
        ("s03.zip", &with_backslashes),
    ]));

    grade_download(&folder, "")
        .has_verdicts("s01=AC s02=NS s03=WA")
        .says(&["no program among: hw/essay.docx", "hw/a.py", "hw/b.py"]);
}

#[test]
fn every_student_gets_a_row_however_their_submission_fails() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.sh", RIGHT_SCRIPT);
    folder.write("class/s02.c", fixture("runaway/runaway.c", &["LOOPS"]));
    folder.write("class/s03.c", "int main(void) {");
    folder.shell("mkdir class/s04");
    let truncated_zip = &zip(&[("hw.sh", RIGHT_SCRIPT)])[..40];
    folder.write("class/s05.zip", truncated_zip);

    folder
        .grade("--time-limit 0.1")
        .exits(2)
        .has_verdicts("s01=AC s02=TLE s03=CE s04=NS s05=JE");
}

#[test]
fn an_archive_cannot_write_outside_its_folder() {
    let folder = TestFolder::new().with_ok_cases(1);
    let absolute_path = folder.path("absolute");
    let escaping_zip = zip(&[
        ("../../../escaped", b"x"),
        (absolute_path.to_str().unwrap(), b"x"),
        ("hw.sh", RIGHT_SCRIPT),
    ]);
    folder.write("class/s01.zip", escaping_zip);
    folder.write("class/s02.tar.gz", tar_gz("../../../escaped", b"x"));

    folder
        .grade("")
        .has_verdicts("s01=AC s02=NS")
        .says(&["leads out"]);
    assert!(!folder.path("escaped").exists());
    assert!(!absolute_path.exists());
    folder.assert_no_temporary_files();
}

#[test]
fn an_archive_over_a_limit_stops_only_its_own_submission() {
    let mut four_archives_deep = zip(&[("hw.sh", RIGHT_SCRIPT)]);
    for _ in 0..3 {
        four_archives_deep = zip(&[("in.zip", &four_archives_deep)]);
    }
    let file_names: Vec<String> = (0..5001).map(|number| number.to_string()).collect();
    let too_many_files: Vec<(&str, &[u8])> = file_names
        .iter()
        .map(|name| (name.as_str(), b"".as_slice()))
        .collect();
    let too_many_bytes = vec![0; 257 * 1024 * 1024];

    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.zip", zip(&[("hw.sh", RIGHT_SCRIPT)]));
    folder.write("class/s03.zip", four_archives_deep);
    folder.write("class/s04.zip", zip(&too_many_files));
    folder.write("class/s05.zip", zip(&[("zeros", &too_many_bytes)]));

    folder
        .grade("")
        .has_verdicts("s01=AC s03=JE s04=JE s05=JE")
        .says(&["3 archives deep", "5000 files", "256 MiB"]);
    folder.assert_no_temporary_files();
}

#[test]
fn a_roster_is_read_however_it_was_saved() {
    let folder = TestFolder::new().with_ok_cases(1);
    for id in ["007", "7", "sé"] {
        folder.write(&format!("class/{id}.sh"), RIGHT_SCRIPT);
    }

    let roster = "id,name\n007,\"Ñu, Sé\"\n\n008,S Eight\nSÉ,S Nine\n";
    let with_bom_and_crlf = format!("\u{FEFF}{}", roster.replace('\n', "\r\n"));
    let with_title_and_semicolons =
        "Class list, term 1\n;\nID;Name\n007;Ñu, Sé\n\n008;S Eight\nSÉ;S Nine\n";
    let with_tabs_and_combining_accents =
        "id\tname\n007\t\"N\u{303}u, Sé\"\n\n008\tS Eight\nSE\u{301}\tS Nine\n";
    let in_latin_1: Vec<u8> = roster.chars().map(|character| character as u8).collect();

    for saved_roster in [
        with_bom_and_crlf.as_bytes(),
        with_title_and_semicolons.as_bytes(),
        &utf16(with_tabs_and_combining_accents),
        &in_latin_1,
    ] {
        folder.write("roster.csv", saved_roster);
        let run = folder
            .grade("--roster roster.csv")
            .exits(0)
            .says(&["match nobody on the roster: 7"])
            .has_verdicts("007=AC 008=NS 7=AC sé=AC");
        assert_eq!(
            run.column("name"),
            "007=Ñu, Sé 008=S Eight 7=null sé=S Nine"
        );
    }
}

#[test]
fn a_roster_with_an_unclosed_quote_is_refused_with_its_line() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/007.sh", RIGHT_SCRIPT);
    folder.write("roster.csv", "id,name\n007,\"S Seven\n008,S Eight\n");
    folder
        .grade("--roster roster.csv")
        .exits(2)
        .says(&["roster.csv:2: a quote"]);
}

#[test]
fn a_roster_without_a_header_is_read_unless_it_matches_nobody() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.sh", PRINTS_OK);
    folder.write("roster.csv", "s01\ns02\n");

    folder
        .grade("--roster roster.csv")
        .exits(0)
        .has_verdicts("s01=AC s02=NS");
    folder
        .grade("--roster cases/1.out")
        .exits(2)
        .says(&["is it the right file?"]);
}

#[test]
fn a_moodle_worksheet_in_german_is_a_roster() {
    let folder = with_download(&moodle_download());
    let worksheet = "ID;Vollständiger Name\nTeilnehmer/in11;S Uñ\nTeilnehmer/in15;s05\n";
    folder.write("roster.csv", worksheet);

    grade_download(&folder, "--roster roster.csv")
        .says(&["match nobody on the roster: 12, 13"])
        .has_verdicts("11=AC 12=WA 13=AC 15=NS");
}

/// Canvas may have added `-1` and `-2` to two uploads of `ex.sh`, or these may be the real names.
#[test]
fn canvas_files_that_differ_only_by_a_suffix_are_both_kept() {
    let folder = with_download(&zip(&[
        ("sone_101_9001_ex-1.sh", RIGHT_SCRIPT),
        ("sone_101_9002_ex-2.sh", HALF_RIGHT_SCRIPT),
    ]));
    grade_download(&folder, "")
        .has_verdicts("101=JE")
        .says(&["ex-1.sh, ex-2.sh"]);

    // The teacher can choose one, by its short name or by its name in the download.
    for file_name in ["ex-1.sh", "sone_101_9001_ex-1.sh"] {
        folder.write(
            "cases/fleetgrade.toml",
            format!("[entries]\n101 = '{file_name}'\n"),
        );
        grade_download(&folder, "").has_verdicts("101=AC");
    }
}

#[test]
fn a_document_and_a_program_of_the_same_name_belong_to_one_student() {
    let folder = TestFolder::new().with_ok_cases(2);
    for program in ["s01.sh", "s02/hw.sh"] {
        folder.write(&format!("class/{program}"), RIGHT_SCRIPT);
    }
    for document in ["s01.pdf", "s02.PDF", "s02.docx", "s03.pdf"] {
        folder.write(&format!("class/{document}"), "%PDF\0");
    }
    folder.write("roster.csv", "id\ns01\ns02\ns03\n");
    folder
        .grade("--roster roster.csv")
        .has_marks("s01=100.0 s02=100.0 s03=0.0");

    // Earlier releases gave the program's row the id `s01.sh`, so an override may still use it.
    folder.write("overrides.csv", "id,adjust\ns01.sh,-5\n");
    folder
        .grade("--overrides overrides.csv")
        .has_marks("s01=95.0 s02=100.0 s03=0.0");
}

#[test]
fn totals_at_the_end_of_a_roster_are_not_students() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.sh", RIGHT_SCRIPT);

    // `mean` is a real student's id, since the row has a name.
    folder.write(
        "roster.csv",
        "id,name\ns01,S One\nmean,S Two\nTotal,2\nClass average,\n",
    );
    folder
        .grade("--roster roster.csv")
        .has_verdicts("mean=NS s01=AC")
        .says(&[
            "roster.csv:4: passed over the row `Total 2`",
            "roster.csv:5",
        ]);

    // The id need not be the first column.
    folder.write("roster.csv", "name,id\nS One,s01\n1,Total\n");
    folder.grade("--roster roster.csv").has_verdicts("s01=AC");
}
