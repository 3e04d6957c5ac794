//! Checks the third law for marks by hand: no sequence of commands loses one, whichever way it came in.
//!
//! It plays random evenings on the real binary. The model is what each cell should hold, and which
//! comments each student should have.

use std::collections::BTreeMap;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::teacher::Server;
use super::{SETTINGS, regrade, report, with_cell, with_unmarked_class};
use crate::harness::*;

const SEQUENCE_COUNT: u32 = 4;
const STEPS_IN_A_SEQUENCE: usize = 25;
const IDS: [&str; 3] = ["007", "s01", "s02"];

type Cells = BTreeMap<(&'static str, &'static str), String>;

struct Evening {
    folder: TestFolder,
    server: Server,
    random: ChaCha8Rng,
    cells: Cells,
    comments: Vec<(&'static str, String)>,
    /// Each `marks.csv` so far, with the cells of that moment.
    sheet_copies: Vec<(String, Cells)>,
}

#[test]
fn no_sequence_of_commands_loses_a_mark_by_hand() {
    let count = number_from_environment("FLEETGRADE_LAW_SEQUENCES").unwrap_or(SEQUENCE_COUNT);
    for seed in 0..count {
        let mut evening = Evening::start(seed);
        for step in 0..STEPS_IN_A_SEQUENCE {
            println!("seed {seed}, step {step}");
            evening.take_step(step);
            // Some steps go unchecked, since the check itself brings the reports up to date.
            if evening.random.random_bool(0.4) {
                evening.check();
            }
        }
        evening.check();
    }
}

impl Evening {
    fn start(seed: u32) -> Self {
        let folder = with_unmarked_class();
        folder.write("next/1.in", "next week\n");
        folder.write("next/1.out", "ok\n");
        folder.write("next/fleetgrade.toml", SETTINGS);
        Self {
            server: Server::start(&folder, ""),
            random: ChaCha8Rng::seed_from_u64(seed.into()),
            cells: Cells::new(),
            comments: Vec::new(),
            sheet_copies: vec![(folder.read("out/marks.csv"), Cells::new())],
            folder,
        }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.random_range(0..choices.len())]
    }

    fn take_step(&mut self, step: usize) {
        let id = self.pick(&IDS);
        let column = self.pick(&["style", "design", "adjust"]);
        let typed = self.pick(&["", "0.25", "0.5", "1"]);
        match self.random.random_range(0..10) {
            0..=2 => self.edit_copy_of_sheet(id, column, typed),
            3 | 4 => {
                self.server.open_tab().type_cell(id, column, typed).unwrap();
                self.cells.insert((id, column), typed.to_owned());
            }
            5 => {
                let text = format!("Remark {step}.");
                self.server.open_tab().comment(id, &text, 0.0).unwrap();
                self.comments.push((id, text));
            }
            6 => self.server = Server::start(&self.folder, ""),
            7 => {
                self.folder.append(&format!("class/{id}.sh"), "# More.\n");
                regrade(&self.folder).exits(0);
            }
            _ => self.run_other_command(id),
        }
    }

    /// The copy may be of any age. A conflict must be named, and the teacher then drops the copy.
    fn edit_copy_of_sheet(&mut self, id: &'static str, column: &'static str, typed: &str) {
        let index = self.random.random_range(0..self.sheet_copies.len());
        let (copy, cells_then) = &self.sheet_copies[index];
        let cell_in = |cells: &Cells| cells.get(&(id, column)).cloned().unwrap_or_default();
        let (seen, present) = (cell_in(cells_then), cell_in(&self.cells));
        self.folder
            .write("out/marks.csv", with_cell(copy, id, column, typed));

        if typed != seen && typed != present && seen != present {
            report(&self.folder).exits(2).says(&["conflict", id]);
            self.folder.shell("rm out/marks.csv");
            return;
        }
        if typed != seen {
            self.cells.insert((id, column), typed.to_owned());
        }
        match self.random.random_range(0..3) {
            0 => drop(report(&self.folder).exits(0)),
            1 => drop(regrade(&self.folder).exits(0)),
            _ => drop(self.server.open_tab()),
        }
    }

    fn run_other_command(&mut self, id: &str) {
        self.folder.write("mine.csv", "id,comment\ns04,Seen\n");
        let command = self.pick(&[
            "grade out",
            "grade out --force --only ID",
            "grade class/ID.sh --as ID --out out",
            "report out --overrides mine.csv",
            "grade class --cases next --out out",
        ]);
        self.folder.run(&command.replace("ID", id)).exits(0);
        if command.contains("next") {
            regrade(&self.folder).exits(0);
        }
    }

    fn check(&mut self) {
        let run = report(&self.folder).exits(0);
        for id in IDS {
            let number = |column| self.cells.get(&(id, column))?.parse::<f64>().ok();
            let cases_points = if id == "s02" { 3.5 } else { 7.0 };
            let adjustment = number("adjust").unwrap_or(0.0);
            let parts = number("style").zip(number("design"));
            let mark = parts.map(|(style, design)| cases_points + style + design + adjustment);
            let row = run.row(id);
            assert_eq!(
                row["score"].as_f64(),
                mark.map(|sum| sum.min(10.0)),
                "{row}"
            );
        }
        for (id, text) in &self.comments {
            assert_contains(&self.folder.read(&format!("out/feedback/{id}.txt")), text);
        }
        let sheet = self.folder.read("out/marks.csv");
        for ((id, column), typed) in &self.cells {
            let unchanged = with_cell(&sheet, "nobody", column, "");
            assert_eq!(with_cell(&sheet, id, column, typed), unchanged);
        }
        self.sheet_copies.push((sheet, self.cells.clone()));
    }
}
