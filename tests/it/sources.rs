//! `--sources`, and other places where a name that a student chose becomes a path.

use crate::downloads::RIGHT_SCRIPT;
use crate::harness::*;

fn class_of_two() -> TestFolder {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01/hw.sh", PRINTS_OK);
    folder.write("class/s02/hw.sh", PRINTS_OK);
    folder
}

#[test]
fn sources_holds_the_graded_files_of_the_present_class() {
    let folder = TestFolder::new().with_ok_cases(1);
    for (name, text) in [
        ("s01/hw.sh", RIGHT_SCRIPT),
        ("s01/notes.txt", b"mine"),
        ("s02/hw.sh", RIGHT_SCRIPT),
    ] {
        folder.write(&format!("class/{name}"), text);
    }
    let run = folder.grade("--sources src").exits(0);
    assert_eq!(run.row("s01")["code_hash"], run.row("s02")["code_hash"]);
    assert!(folder.path("src/s01/hw.sh").exists());
    assert!(!folder.path("src/s01/notes.txt").exists());
    std::fs::remove_dir_all(folder.path("class/s02")).unwrap();
    folder.grade("--sources src").exits(0);
    assert!(!folder.path("src/s02").exists());
}

#[test]
fn sources_refuses_a_folder_among_the_submissions_or_with_other_files() {
    let folder = class_of_two();
    folder
        .grade("--sources class/src")
        .exits(2)
        .says(&["outside the submissions"]);
    folder.write("mine/keep.txt", "x");
    folder
        .grade("--sources mine")
        .exits(2)
        .says(&["name a new folder"]);
}

#[test]
fn a_line_break_in_a_files_name_deletes_nothing_of_the_teachers() {
    let folder = class_of_two();
    // The file's path becomes part of a name in a zip. The test's usual folder will not do for that,
    // since its name starts with a dot and hidden folders are left out of a submission.
    let teachers_folder = tempfile::Builder::new()
        .prefix("teacher")
        .tempdir()
        .unwrap();
    let thesis = teachers_folder.path().join("thesis.sh");
    std::fs::write(&thesis, "my own words").unwrap();
    let name = format!("a\n{}", thesis.display());
    folder.write("class/s03.zip", zip(&[(&name, RIGHT_SCRIPT)]));
    folder
        .grade("--out out --sources src")
        .has_verdicts("s01=AC s02=AC s03=AC");
    folder.grade("--out out --sources src --only s01").exits(0);
    assert!(folder.path("src/s03").join(&name).exists());

    std::fs::remove_file(folder.path("class/s03.zip")).unwrap();
    folder.grade("--out out --sources src").exits(0);
    assert!(!folder.path("src/s03").exists());
    assert_eq!(std::fs::read_to_string(thesis).unwrap(), "my own words");
}

#[test]
fn the_list_that_an_earlier_release_left_deletes_nothing_and_its_copies_are_kept() {
    let folder = class_of_two();
    folder.write("thesis.txt", "my own words");
    folder.write("src/notes.txt", "my own notes");
    folder.write("src/s01/hw.sh", "an earlier copy");
    let list = format!(
        "s01/hw.sh\nnotes.txt\n{}\n",
        folder.path("thesis.txt").display()
    );
    folder.write("src/.fleetgrade-sources", list);
    folder
        .grade("--sources src")
        .exits(0)
        .says(&["src/.history/001"]);
    assert_eq!(folder.read("src/s01/hw.sh"), PRINTS_OK);
    assert_eq!(folder.read("src/.history/001/s01/hw.sh"), "an earlier copy");
    assert_eq!(
        [folder.read("thesis.txt"), folder.read("src/notes.txt")],
        ["my own words", "my own notes"]
    );
}

#[test]
fn an_edited_copy_is_replaced_only_with_force_and_is_then_kept() {
    let folder = class_of_two();
    folder.grade("--sources src").exits(0);
    folder.write("src/s01/hw.sh", "# compare with s02");
    folder
        .grade("--sources src")
        .exits(2)
        .says(&["s01/hw.sh", "--force"]);
    assert_eq!(folder.read("src/s01/hw.sh"), "# compare with s02");

    folder
        .grade("--sources src --force")
        .exits(0)
        .says(&["src/.history/001"]);
    assert_eq!(folder.read("src/s01/hw.sh"), PRINTS_OK);
    assert_eq!(
        folder.read("src/.history/001/s01/hw.sh"),
        "# compare with s02"
    );
}

#[test]
fn an_edited_copy_stays_when_its_student_has_gone() {
    let folder = class_of_two();
    folder.grade("--sources src").exits(0);
    folder.write("src/s02/hw.sh", "# compare with s01");
    std::fs::remove_dir_all(folder.path("class/s02")).unwrap();
    folder.grade("--sources src").exits(0);
    assert_eq!(folder.read("src/s02/hw.sh"), "# compare with s01");
}

#[test]
fn an_uploaded_archive_whose_name_would_climb_is_refused() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write(
        "class/sone_101_5001_..",
        zip(&[("s02/hw.sh", RIGHT_SCRIPT)]),
    );
    folder.write("class/sone_101_5002_notes.txt", "notes");
    folder.write("class/stwo_102_5003_hw.sh", RIGHT_SCRIPT);
    folder
        .grade("--sources src")
        .has_verdicts("101=JE 102=AC")
        .says(&["no usable name"]);
    assert!(!folder.path("src/s02").exists());
}
