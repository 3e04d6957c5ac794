use crate::lab::*;

pub const RIGHT: &[u8] = SAYS_OK.as_bytes();
/// Passes the first of two cases.
pub const HALF_RIGHT: &[u8] = b"#!/bin/sh\nread n; [ $n = 1 ] && echo ok || echo no\n";

fn tar_gz(name: &str, content: &[u8]) -> Vec<u8> {
    let mut builder = tar::Builder::new(flate2::write::GzEncoder::new(
        Vec::new(),
        Default::default(),
    ));
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_size(content.len() as u64);
    header.set_cksum();
    builder.append(&header, content).unwrap();
    builder.into_inner().unwrap().finish().unwrap()
}

pub fn canvas() -> Vec<u8> {
    zip(&[
        (
            "sone_101_9001_main-1.c",
            b"#include \"say.h\"\nint main(void) { say(); }\n",
        ),
        (
            "sone_101_9002_say-2.h",
            b"#include <stdio.h>\nvoid say(void) { puts(\"ok\"); }\n",
        ),
        ("stwo_LATE_102_9010_hw-1.sh", RIGHT),
        (
            "sthrée_103_9020_hw.tar-1.gz",
            &tar_gz("hw/run.sh", HALF_RIGHT),
        ),
        ("sfour_104_9030_hw.exe", b"MZ\0\0"),
        ("sfive_105_text.html", b"<p>I forgot</p>"),
    ])
}

pub fn moodle() -> Vec<u8> {
    zip(&[
        ("S Uñ_11_assignsubmission_file/src/hw.sh", RIGHT),
        (
            "S Uñ_11_assignsubmission_onlinetext/onlinetext.html",
            b"<p>hello</p>",
        ),
        (
            "S Dos_12_assignsubmission_file_/hw.zip",
            &zip(&[("hw.sh", HALF_RIGHT)]),
        ),
        ("S Tres_13_assignsubmission_file_hw.sh", RIGHT),
    ])
}

fn grade(download: &[u8], flags: &str) -> Run {
    let lab = Lab::new().with_ok_cases(2);
    lab.write("download.zip", download);
    lab.run(&format!(
        "grade download.zip --cases cases --format json {flags}"
    ))
}

#[test]
fn a_canvas_download_is_grouped_and_renamed() {
    let run = grade(&canvas(), "--late-penalty 10")
        .exits(2)
        .says(&["Canvas"]);
    assert_eq!(
        run.column("score"),
        "101=100.0 102=90.0 103=50.0 104=null 105=0.0"
    );
    assert_eq!(run.row("103")["name"], "sthrée");
}

#[test]
fn a_moodle_download_is_read_in_folders_and_flat() {
    let run = grade(&moodle(), "").exits(0).says(&["Moodle"]);
    assert_eq!(
        [run.column("score"), run.column("name")],
        ["11=100.0 12=50.0 13=100.0", "11=S Uñ 12=S Dos 13=S Tres"]
    );
}

#[test]
fn a_moodle_number_that_is_another_students_id_does_not_hide_that_student() {
    let lab = Lab::new().with_ok_cases(2);
    lab.write("download.zip", moodle());
    lab.write("roster.csv", "id,name\n501,\"Un, S\"\n12,Absent\n");
    let run = lab.run("grade download.zip --cases cases --roster roster.csv --format json");
    assert_eq!(run.column("name"), "11=Un, S 12=S Dos 12+=Absent 13=S Tres");
}

#[test]
fn a_blackboard_download_takes_the_latest_attempt_and_the_receipts_name() {
    let download = zip(&[
        ("Lab_1_a_s01_attempt_2026-03-01-10-00-00_hw.sh", HALF_RIGHT),
        ("Lab_1_a_s01_attempt_2026-03-02-09-00-00_other.sh", RIGHT),
        (
            "Lab_1_a_s01_attempt_2026-03-02-09-00-00.txt",
            b"Name: S One (a_s01)\nAssignment: Lab_1\n",
        ),
        ("Lab_1_b_s01_attempt_2026-03-01-11-00-00_hw.sh", HALF_RIGHT),
        ("notes.pdf", b"%PDF"),
    ]);
    let run = grade(&download, "")
        .exits(0)
        .says(&["Blackboard", "and not 2026-03-01-10-00-00"]);
    assert_eq!(
        [run.column("score"), plain(&run.row("a_s01")["name"])],
        ["a_s01=100.0 b_s01=50.0 notes=0.0", "S One"]
    );
}

#[test]
fn cloned_repositories_are_named_by_their_owners() {
    let download = zip(&[
        ("hw-submissions/hw-s01/run.sh", RIGHT),
        ("hw-submissions/hw-s01/.git/hooks/pre-commit", HALF_RIGHT),
        ("hw-submissions/hw-s02/run.sh", HALF_RIGHT),
    ]);
    grade(&download, "")
        .exits(0)
        .says(&["cloned repositories"])
        .has_verdicts("s01=AC s02=WA");
}

#[test]
fn what_macos_adds_to_a_zip_is_ignored_and_other_files_are_listed() {
    if lacks(&["python3"]) {
        return;
    }
    let download = zip(&[
        (
            "s01.zip",
            &zip(&[
                ("hw/main.py", b"print('ok')"),
                ("__MACOSX/hw/._main.py", b"\0\x05"),
                ("hw/.DS_Store", b"\0"),
            ]),
        ),
        ("s02.zip", &zip(&[("hw/essay.docx", b"x")])),
        (
            "s03.zip",
            &zip(&[("hw\\a.py", b"print(1)"), ("hw\\b.py", b"print(2)")]),
        ),
    ]);
    grade(&download, "")
        .has_verdicts("s01=AC s02=NS s03=WA")
        .says(&["no program among: hw/essay.docx", "hw/a.py", "hw/b.py"]);
}

#[test]
fn five_kinds_of_student_get_five_rows() {
    let lab = Lab::new().with_ok_cases(1);
    lab.write("class/s01.sh", RIGHT);
    lab.write("class/s02.c", fixture("runaway/runaway.c", &["LOOPS"]));
    lab.write("class/s03.c", "int main(void) {");
    lab.shell("mkdir class/s04");
    lab.write("class/s05.zip", &zip(&[("hw.sh", RIGHT)])[..40]);
    lab.grade("--time-limit 0.1")
        .exits(2)
        .has_verdicts("s01=AC s02=TLE s03=CE s04=NS s05=JE");
}

#[test]
fn an_archive_cannot_climb_and_its_limits_refuse_only_that_submission() {
    let lab = Lab::new().with_ok_cases(1);
    lab.write(
        "class/s01.zip",
        zip(&[
            ("../../../escaped", b"x"),
            (lab.path("absolute").to_str().unwrap(), b"x"),
            ("hw.sh", RIGHT),
        ]),
    );
    lab.write("class/s02.tar.gz", tar_gz("../../../escaped", b"x"));
    lab.write(
        "class/s03.zip",
        (0..4).fold(RIGHT.to_vec(), |inner, depth| {
            zip(&[(if depth == 0 { "hw.sh" } else { "in.zip" }, &inner)])
        }),
    );
    let names: Vec<String> = (0..5001).map(|number| number.to_string()).collect();
    lab.write(
        "class/s04.zip",
        zip(&names
            .iter()
            .map(|name| (name.as_str(), &b""[..]))
            .collect::<Vec<_>>()),
    );
    lab.write("class/s05.zip", zip(&[("zeros", &vec![0; 257 << 20])]));
    lab.grade("")
        .has_verdicts("s01=AC s02=NS s03=JE s04=JE s05=JE")
        .says(&["leads out", "3 archives deep", "5000 files", "256 MiB"]);
    assert!(
        !lab.path("escaped").exists()
            && !lab.path("absolute").exists()
            && lab.files("tmp").is_empty()
    );
}

#[test]
fn a_roster_is_read_however_it_was_saved() {
    let lab = Lab::new().with_ok_cases(1);
    ["007", "7", "sé"]
        .iter()
        .for_each(|id| lab.write(&format!("class/{id}.sh"), RIGHT));
    let roster = "id,name\n007,\"Ñu, Sé\"\n\n008,S Eight\nSÉ,S Nine\n";
    let with = |separator| {
        roster
            .replace(", ", "\0")
            .replace(',', separator)
            .replace('\0', ", ")
    };
    for saved in [
        format!("\u{FEFF}{}", roster.replace('\n', "\r\n")).into_bytes(),
        format!(
            "Class list, term 1\n;\n{}",
            with(";").replace("id;name", "ID;Name").replace('"', "")
        )
        .into_bytes(),
        utf16(&with("\t").replace('É', "E\u{301}").replace('Ñ', "N\u{303}")),
        roster.chars().map(|character| character as u8).collect(),
    ] {
        lab.write("roster.csv", saved);
        let run = lab
            .grade("--roster roster.csv")
            .exits(0)
            .says(&["match nobody on the roster: 7"])
            .has_verdicts("007=AC 008=NS 7=AC sé=AC");
        assert_eq!(
            run.column("name"),
            "007=Ñu, Sé 008=S Eight 7=null sé=S Nine"
        );
    }
    lab.write("roster.csv", "id,name\n007,\"S Seven\n008,S Eight\n");
    lab.grade("--roster roster.csv")
        .exits(2)
        .says(&["roster.csv:2: a quote"]);
}

#[test]
fn a_roster_without_a_header_is_read_unless_it_matches_nobody() {
    let lab = Lab::new().with_ok_cases(1);
    lab.write("class/s01.sh", SAYS_OK);
    lab.write("roster.csv", "s01\ns02\n");
    lab.grade("--roster roster.csv")
        .exits(0)
        .has_verdicts("s01=AC s02=NS");
    lab.grade("--roster cases/1.out")
        .exits(2)
        .says(&["is it the right file?"]);
}

#[test]
fn a_german_worksheet_is_a_roster() {
    let lab = Lab::new().with_ok_cases(2);
    lab.write("download.zip", moodle());
    lab.write(
        "roster.csv",
        "ID;Vollständiger Name\nTeilnehmer/in11;S Uñ\nTeilnehmer/in15;s05\n",
    );
    let run = lab.run("grade download.zip --cases cases --roster roster.csv --format json");
    run.says(&["match nobody on the roster: 12, 13"])
        .has_verdicts("11=AC 12=WA 13=AC 15=NS");
}

#[test]
fn canvas_files_that_differ_by_a_suffix_both_stay_and_the_settings_can_name_one() {
    let lab = Lab::new().with_ok_cases(2);
    lab.write(
        "download.zip",
        zip(&[
            ("sone_101_9001_ex-1.sh", RIGHT),
            ("sone_101_9002_ex-2.sh", HALF_RIGHT),
        ]),
    );
    let grade = || lab.run("grade download.zip --cases cases --format json");
    grade().has_verdicts("101=JE").says(&["ex-1.sh, ex-2.sh"]);
    for entry in ["ex-1.sh", "sone_101_9001_ex-1.sh"] {
        lab.write(
            "cases/fleetgrade.toml",
            format!("[entries]\n101 = '{entry}'\n"),
        );
        grade().has_verdicts("101=AC");
    }
}

#[test]
fn a_document_beside_a_program_of_its_name_is_the_same_students() {
    let lab = Lab::new().with_ok_cases(2);
    for program in ["s01.sh", "s02/hw.sh"] {
        lab.write(&format!("class/{program}"), RIGHT);
    }
    for document in ["s01.pdf", "s02.PDF", "s02.docx", "s03.pdf"] {
        lab.write(&format!("class/{document}"), "%PDF\0");
    }
    lab.write("roster.csv", "id\ns01\ns02\ns03\n");
    assert_eq!(
        lab.grade("--roster roster.csv").column("score"),
        "s01=100.0 s02=100.0 s03=0.0"
    );
    // This was the id of the program's row in earlier releases.
    lab.write("mine.csv", "id,adjust\ns01.sh,-5\n");
    assert_eq!(
        lab.grade("--overrides mine.csv").column("score"),
        "s01=95.0 s02=100.0 s03=0.0"
    );
}

#[test]
fn the_sums_at_the_end_of_a_roster_are_no_students() {
    let lab = Lab::new().with_ok_cases(1);
    lab.write("class/s01.sh", RIGHT);
    lab.write(
        "roster.csv",
        "id,name\ns01,S One\nmean,S Two\nTotal,2\nClass average,\n",
    );
    let run = lab
        .grade("--roster roster.csv")
        .has_verdicts("mean=NS s01=AC");
    run.says(&[
        "roster.csv:4: passed over the row `Total 2`",
        "roster.csv:5",
    ]);
    lab.write("roster.csv", "name,id\nS One,s01\n1,Total\n");
    lab.grade("--roster roster.csv").has_verdicts("s01=AC");
}
