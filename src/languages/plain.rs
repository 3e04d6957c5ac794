//! A language that the teacher adds, a script or a binary: anything whose syntax we do not read.

use super::obstacle::Obstacle;
use super::support::{Commands, Outline, Plan, Source, Support};
use crate::text::split_extension;

pub struct Plain;

impl Support for Plain {
    fn name(&self) -> &'static str {
        "plain"
    }

    fn outline(&self, _: &str) -> Outline {
        Outline {
            has_main: true,
            ..Outline::default()
        }
    }

    fn plan(&self, main: &Source, files: &[&Source], _: &Commands) -> Result<Plan, Obstacle> {
        let extension = split_extension(&main.name).1;
        let mut sources = vec![main];
        sources.extend(files.iter().filter(|file| {
            file.is_in(self) && file.name != main.name && split_extension(&file.name).1 == extension
        }));
        Ok(Plan::trying(&[&sources], &[]))
    }
}
