//! Tests marking by hand. This file has the class that the tests share.
//!
//! The highest mark is 10, of which the cases give 7. s01 and s04 have the same right program, s02
//! passes half of the cases, and 007 is right.

mod law;
mod page;
mod rubric;
mod server;
mod sheet;
mod teacher;

use crate::harness::*;

const SETTINGS: &str = "max-score = 10\n\n[rubric]\nstyle = 2\ndesign = 1\n";
const RIGHT_SOURCE: &str = "#!/bin/sh\nx=ok\necho $x\n";
const HALF_RIGHT_SOURCE: &str = "#!/bin/sh\nread n\n[ $n = 1 ] && echo ok || echo no\n";

fn with_unmarked_class() -> TestFolder {
    let folder = TestFolder::new().with_ok_cases(2);
    folder.write("cases/fleetgrade.toml", SETTINGS);
    folder.write_class(&[
        ("007.sh", PRINTS_OK),
        ("s01.sh", RIGHT_SOURCE),
        ("s02.sh", HALF_RIGHT_SOURCE),
        ("s04.sh", RIGHT_SOURCE),
    ]);
    folder.write(
        "roster.csv",
        "id,name\n007,S Siete\ns01,S Łúno\ns02,S Dos\ns04,S Cuatro\n",
    );
    regrade(&folder).exits(0);
    folder
}

fn regrade(folder: &TestFolder) -> Run {
    folder.grade("--out out --roster roster.csv --no-findings")
}

fn report(folder: &TestFolder) -> Run {
    folder.run("report out --format json")
}

/// The text of a sheet in which the teacher has typed into one cell.
fn with_cell(sheet: &str, id: &str, heading: &str, typed: &str) -> String {
    let mut reader = csv::Reader::from_reader(sheet.as_bytes());
    let headings = reader.headers().unwrap().clone();
    let column = headings.iter().position(|found| found == heading).unwrap();
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(&headings).unwrap();
    for record in reader.records().map(Result::unwrap) {
        let mut cells = Vec::from_iter(&record);
        if cells[0] == id {
            cells[column] = typed;
        }
        writer.write_record(cells).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

/// Each edit is an id, a heading and what the teacher types there.
fn type_in_sheet(folder: &TestFolder, edits: &[(&str, &str, &str)]) {
    let mut sheet = folder.read("out/marks.csv");
    for (id, heading, typed) in edits {
        sheet = with_cell(&sheet, id, heading, typed);
    }
    folder.write("out/marks.csv", sheet);
}

/// Fills a Canvas gradebook, in which each student is given as an id and what their cell holds.
/// Returns the cells afterwards, as in `s01=9 s02=`.
fn filled_gradebook(folder: &TestFolder, cells: &[(&str, &str)]) -> String {
    let mut sheet = "Student,ID,SIS User ID,SIS Login ID,Section,Week (7)\n".to_owned();
    sheet += "    Points Possible,,,,,10\n";
    for (index, (id, cell)) in cells.iter().enumerate() {
        let number = id.parse().unwrap_or(900 + index);
        sheet += &format!("Student {id},{number},,{id},A,{cell}\n");
    }
    folder.write("sheet.csv", sheet);
    let filled = folder.run("report out --gradebook sheet.csv").exits(0);
    let rows = filled.stdout.lines().skip(2).map(|line| {
        let row = Vec::from_iter(line.split(','));
        format!("{}={}", row[3], row[5])
    });
    Vec::from_iter(rows).join(" ")
}
