//! The support for anything whose syntax we do not read: a language that the teacher adds, a
//! script or a binary.

use super::commands::Commands;
use super::obstacle::Obstacle;
use super::outline::Outline;
use super::plan::Plan;
use super::support::{LanguageSupport, Source};
use crate::text::split_extension;

/// Every language without support of its own is handled by this type.
pub struct Plain;

impl LanguageSupport for Plain {
    fn name(&self) -> &'static str {
        "plain"
    }

    /// An outline sums up what a file defines and imports. Since we cannot parse this file, we only
    /// assume that a program can start in it.
    fn outline(&self, _text: &str) -> Outline {
        Outline {
            has_main: true,
            ..Outline::default()
        }
    }

    /// Plans a build of the main file together with every other file that has the same extension.
    fn plan(&self, main: &Source, files: &[&Source], _: &Commands) -> Result<Plan, Obstacle> {
        let (_, main_extension) = split_extension(&main.name);

        let mut sources = vec![main];
        for &file in files {
            let (_, extension) = split_extension(&file.name);
            // Several languages may all be "plain", so only the extension tells them apart.
            if file.is_in_language(self) && file.name != main.name && extension == main_extension {
                sources.push(file);
            }
        }
        Ok(Plan::from_sources(&sources))
    }
}
