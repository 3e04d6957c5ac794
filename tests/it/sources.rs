//! `--sources`, and other places where a name that a student chose becomes a path.

use crate::downloads::RIGHT;
use crate::lab::*;

fn class_of_two() -> Lab {
    let lab = Lab::new().with_ok_cases(1);
    lab.write("class/s01/hw.sh", SAYS_OK);
    lab.write("class/s02/hw.sh", SAYS_OK);
    lab
}

#[test]
fn sources_holds_the_graded_files_of_the_present_class() {
    let lab = Lab::new().with_ok_cases(1);
    for (name, text) in [
        ("s01/hw.sh", RIGHT),
        ("s01/notes.txt", b"mine"),
        ("s02/hw.sh", RIGHT),
    ] {
        lab.write(&format!("class/{name}"), text);
    }
    let run = lab.grade("--sources src").exits(0);
    assert_eq!(run.row("s01")["code_hash"], run.row("s02")["code_hash"]);
    assert!(lab.path("src/s01/hw.sh").exists());
    assert!(!lab.path("src/s01/notes.txt").exists());
    std::fs::remove_dir_all(lab.path("class/s02")).unwrap();
    lab.grade("--sources src").exits(0);
    assert!(!lab.path("src/s02").exists());
}

#[test]
fn sources_refuses_a_folder_among_the_submissions_or_with_other_files() {
    let lab = class_of_two();
    lab.grade("--sources class/src")
        .exits(2)
        .says(&["outside the submissions"]);
    lab.write("mine/keep.txt", "x");
    lab.grade("--sources mine")
        .exits(2)
        .says(&["name a new folder"]);
}

#[test]
fn a_line_break_in_a_files_name_deletes_nothing_of_the_teachers() {
    let lab = class_of_two();
    // The file's path becomes part of a name in a zip. The test's usual folder will not do for that,
    // since its name starts with a dot and hidden folders are left out of a submission.
    let teachers_folder = tempfile::Builder::new()
        .prefix("teacher")
        .tempdir()
        .unwrap();
    let thesis = teachers_folder.path().join("thesis.sh");
    std::fs::write(&thesis, "my own words").unwrap();
    let name = format!("a\n{}", thesis.display());
    lab.write("class/s03.zip", zip(&[(&name, RIGHT)]));
    lab.grade("--out out --sources src")
        .has_verdicts("s01=AC s02=AC s03=AC");
    lab.grade("--out out --sources src --only s01").exits(0);
    assert!(lab.path("src/s03").join(&name).exists());

    std::fs::remove_file(lab.path("class/s03.zip")).unwrap();
    lab.grade("--out out --sources src").exits(0);
    assert!(!lab.path("src/s03").exists());
    assert_eq!(std::fs::read_to_string(thesis).unwrap(), "my own words");
}

#[test]
fn the_list_that_an_earlier_release_left_deletes_nothing_and_its_copies_are_kept() {
    let lab = class_of_two();
    lab.write("thesis.txt", "my own words");
    lab.write("src/notes.txt", "my own notes");
    lab.write("src/s01/hw.sh", "an earlier copy");
    let list = format!(
        "s01/hw.sh\nnotes.txt\n{}\n",
        lab.path("thesis.txt").display()
    );
    lab.write("src/.fleetgrade-sources", list);
    lab.grade("--sources src")
        .exits(0)
        .says(&["src/.history/001"]);
    assert_eq!(lab.read("src/s01/hw.sh"), SAYS_OK);
    assert_eq!(lab.read("src/.history/001/s01/hw.sh"), "an earlier copy");
    assert_eq!(
        [lab.read("thesis.txt"), lab.read("src/notes.txt")],
        ["my own words", "my own notes"]
    );
}

#[test]
fn an_edited_copy_is_replaced_only_with_force_and_is_then_kept() {
    let lab = class_of_two();
    lab.grade("--sources src").exits(0);
    lab.write("src/s01/hw.sh", "# compare with s02");
    lab.grade("--sources src")
        .exits(2)
        .says(&["s01/hw.sh", "--force"]);
    assert_eq!(lab.read("src/s01/hw.sh"), "# compare with s02");

    lab.grade("--sources src --force")
        .exits(0)
        .says(&["src/.history/001"]);
    assert_eq!(lab.read("src/s01/hw.sh"), SAYS_OK);
    assert_eq!(lab.read("src/.history/001/s01/hw.sh"), "# compare with s02");
}

#[test]
fn an_edited_copy_stays_when_its_student_has_gone() {
    let lab = class_of_two();
    lab.grade("--sources src").exits(0);
    lab.write("src/s02/hw.sh", "# compare with s01");
    std::fs::remove_dir_all(lab.path("class/s02")).unwrap();
    lab.grade("--sources src").exits(0);
    assert_eq!(lab.read("src/s02/hw.sh"), "# compare with s01");
}

#[test]
fn an_uploaded_archive_whose_name_would_climb_is_refused() {
    let lab = Lab::new().with_ok_cases(1);
    lab.write("class/sone_101_5001_..", zip(&[("s02/hw.sh", RIGHT)]));
    lab.write("class/sone_101_5002_notes.txt", "notes");
    lab.write("class/stwo_102_5003_hw.sh", RIGHT);
    lab.grade("--sources src")
        .has_verdicts("101=JE 102=AC")
        .says(&["no usable name"]);
    assert!(!lab.path("src/s02").exists());
}
