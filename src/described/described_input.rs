//! Makes a teacher's description of an input act as a problem's generator, validator and shrinker.
//!
//! A site is a place where the description leaves a choice open, such as the `1..9` of
//! `{int 1..9}`. A `DrawPlan` says what kind of input to generate, such as one whose values are all
//! negative. A named case is such a plan with a name, such as `all-negative`.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::arguments::{
    MAX_ARGUMENTS_BYTES, described_bytes, invocation_from, is_wholly_described, stdin_start,
};
use super::description_file::DescriptionSource;
use super::drawing::RandomChooser;
use super::english;
use super::events::{Event, Recording};
use super::extremes::{CrowdedList, End, ExtremeInput, MAX_INPUT_BYTES};
use super::input_features::input_features;
use super::named_cases::{LARGEST_INPUT, NamedCase, named_cases};
use super::parser::DescriptionError;
use super::plan::{CountPlan, DrawPlan};
use super::properties::input_properties;
use super::reader::read_input;
use super::shrinking::simpler_inputs;
use super::tree::{Description, Quote, Site, SiteIndex};
use super::writer::{WriteError, write_input};
use crate::cache::Key;
use crate::problem::{
    CaseKind, Flaw, Generator, InputProperty, Invocation, Rng, Shrinker, SimplerInput, SizeBounds,
    ValidInput, Validator,
};
use crate::sandbox::interrupt::{self, Interrupted};

const MIB: usize = 1 << 20;
/// Shrinking keeps a record of every number and character in the input. An input of more bytes than
/// this is not shrunk, since that record would take too much memory.
const MAX_BYTES_TO_SHRINK: usize = 2 * MIB;
/// How many trial draws decide whether a description, or a plan, can give any input.
const TRIAL_DRAWS: u64 = 12;
/// The size of a random input is a number from 1 (tiny) to 100 (large). Each trial asks for a size
/// that is this much more than the size of the trial before.
const SIZE_STEP_PER_TRIAL: u32 = 3;
/// Trial draws use a fixed seed, so that a description is always accepted or always refused.
const TRIAL_SEED: u64 = 0;

/// A description that has been parsed, and for which an input is known to exist.
pub struct DescribedInput {
    description: Description,
    /// The description as the teacher wrote it.
    source: DescriptionSource,
    /// A program of the teacher's that checks further constraints.
    extra_validator: Option<Arc<dyn Validator>>,
    /// The named cases that apply to this description. They are found when first needed.
    named_cases: OnceLock<Vec<NamedCase>>,
    boundary_names: Vec<BoundaryNames>,
}

/// The names of the two ends of one site's range, such as "n at its least". The command `audit`
/// uses them to list the extremes that no case of a set reaches.
struct BoundaryNames {
    site: SiteIndex,
    least: String,
    most: String,
}

impl DescribedInput {
    /// Parses a description, and refuses it if no input can be found that meets it.
    pub fn new(
        source: DescriptionSource,
        extra_validator: Option<Arc<dyn Validator>>,
    ) -> Result<Self> {
        let mut description = source.parse()?;
        let crowded_lists = ExtremeInput::new(&description, End::Greatest).crowded_lists;
        description.rejects_crowded_lists = crowded_lists.iter().any(|list| list.holds_texts);

        let described_input = Self {
            boundary_names: boundary_names(&description),
            description,
            source,
            extra_validator,
            named_cases: OnceLock::new(),
        };
        described_input.ensure_not_too_large(End::Least)?;
        described_input.ensure_some_input_exists()?;
        Ok(described_input)
    }

    /// Version 1 of this description's generator, if it gives other cases than the newest version.
    /// It goes on drawing texts for a `distinct` list after all of them are used.
    pub fn earlier_generator(&self) -> Option<Self> {
        if !self.description.rejects_crowded_lists {
            return None;
        }
        let description = self.source.parse().ok()?;
        Some(Self {
            boundary_names: boundary_names(&description),
            description,
            source: self.source.clone(),
            extra_validator: self.extra_validator.clone(),
            named_cases: OnceLock::new(),
        })
    }

    /// The description in English sentences, for a statement.
    pub fn in_words(&self) -> String {
        english::in_words(&self.description)
    }

    /// Fails if the input with every number and count at this end of its range is too large.
    fn ensure_not_too_large(&self, end: End) -> Result<()> {
        match ExtremeInput::new(&self.description, end).oversized_piece() {
            Some(culprit) => Err(self.too_large_error(culprit)),
            None => Ok(()),
        }
    }

    fn crowded_list_warning(&self, list: &CrowdedList) -> String {
        let count = match list.count_name {
            Some(name) => format!("`{}`", self.description.names[name]),
            None => "the list's length".to_owned(),
        };
        format!(
            "{count} never passes {}, since `{}` has no more different items; lower its bound, or \
             allow more items",
            list.different_items, list.quote.text
        )
    }

    fn ensure_some_input_exists(&self) -> Result<()> {
        let mut unmet_constraint_offset = 0;
        for trial in 0..TRIAL_DRAWS {
            let size = 1 + SIZE_STEP_PER_TRIAL * trial as u32;
            let plan = DrawPlan::random(size);
            let mut rng = Rng::new(TRIAL_SEED, trial);
            let mut chooser = RandomChooser::new(&self.description, plan, &mut rng);
            match write_input(&self.description, &mut chooser) {
                Ok(_) => return Ok(()),
                Err(WriteError::Unmet { constraint, .. }) => {
                    unmet_constraint_offset = constraint.offset;
                }
                Err(WriteError::TooLarge(culprit)) => return Err(self.too_large_error(culprit)),
                Err(WriteError::Interrupted) => return Err(Interrupted.into()),
            }
        }

        // The error points at the constraint that the last trial could not meet.
        let message = "no input was found that meets this; loosen it, or say it in a field's \
                       bounds, as in {b: int a..9}";
        Err(self.error_at(unmet_constraint_offset, message))
    }

    fn error_at(&self, offset: usize, message: &str) -> anyhow::Error {
        self.source.locate(&DescriptionError::new(offset, message))
    }

    /// `culprit` quotes the part of the description that would make the input too large.
    fn too_large_error(&self, culprit: &Quote) -> anyhow::Error {
        let limit = MAX_INPUT_BYTES / MIB;
        let message = format!("an input could pass {limit} MiB here; lower a count");
        self.error_at(culprit.offset, &message)
    }

    /// Generates one input. Returns `None` if this draw breaks a constraint or misses the plan.
    fn draw_input(&self, plan: DrawPlan, rng: &mut Rng) -> Result<Option<Invocation>> {
        interrupt::check()?;
        let mut chooser = RandomChooser::new(&self.description, plan, rng);
        match write_input(&self.description, &mut chooser) {
            Ok(bytes) if chooser.has_followed_plan() => {
                self.ensure_arguments_fit(&bytes)?;
                Ok(Some(invocation_from(
                    &self.description,
                    bytes,
                    &Invocation::default(),
                )))
            }
            Ok(_) | Err(WriteError::Unmet { .. }) => Ok(None),
            Err(WriteError::TooLarge(culprit)) => Err(self.too_large_error(culprit)),
            Err(WriteError::Interrupted) => Err(Interrupted.into()),
        }
    }

    fn ensure_arguments_fit(&self, bytes: &[u8]) -> Result<()> {
        if stdin_start(&self.description, bytes) <= MAX_ARGUMENTS_BYTES {
            return Ok(());
        }
        let limit = MAX_ARGUMENTS_BYTES / 1024;
        let message =
            format!("the arguments could pass {limit} KiB; lower a count, or move it to `input`");
        let start_of_arguments = 0;
        Err(self.error_at(start_of_arguments, &message))
    }

    fn applicable_named_cases(&self) -> &[NamedCase] {
        self.named_cases.get_or_init(|| {
            let mut cases = named_cases(&self.description);
            cases.retain(|case| self.can_follow(case.plan));
            cases
        })
    }

    /// Whether a plan can give an input for this description, as a few short trial inputs show.
    fn can_follow(&self, plan: DrawPlan) -> bool {
        // A flexible plan lets a value depart from the plan wherever a constraint demands that.
        // Such a plan can therefore always be followed.
        if plan.is_flexible {
            return true;
        }

        // `CountPlan::Trial` keeps every list short, so that the trials are quick.
        let trial_plan = DrawPlan {
            counts: CountPlan::Trial,
            ..plan
        };
        for trial in 0..TRIAL_DRAWS {
            match self.draw_input(trial_plan, &mut Rng::new(TRIAL_SEED, trial)) {
                Ok(Some(_input)) => return true,
                Ok(None) => {}
                // An error does not rule the plan out. The same error will then reach the teacher
                // when the plan's case is generated.
                Err(_) => return true,
            }
        }
        false
    }

    /// Reads an input, and returns an event for each number, count and branch that was chosen in
    /// it. The list is empty if the input is invalid.
    fn number_events(&self, input: &Invocation) -> Vec<Event> {
        self.read(input, Recording::Numbers).unwrap_or_default()
    }

    fn read(&self, input: &Invocation, recording: Recording) -> Result<Vec<Event>, Flaw> {
        let bytes = described_bytes(&self.description, input)?;
        read_input(&self.description, &bytes, recording)
    }

    /// The bytes of an input and every choice in them, unless the input is invalid or too large.
    fn read_for_shrinking<'a>(&self, input: &'a Invocation) -> Option<(Cow<'a, [u8]>, Vec<Event>)> {
        let bytes = described_bytes(&self.description, input).ok()?;
        if bytes.len() > MAX_BYTES_TO_SHRINK {
            return None;
        }
        let events = read_input(&self.description, &bytes, Recording::Everything).ok()?;
        Some((bytes, events))
    }
}

/// Names the two ends of the range of each count and number. A site's label is what messages call
/// the site, such as `n`. A site without a label is left out.
fn boundary_names(description: &Description) -> Vec<BoundaryNames> {
    let mut names = Vec::new();
    for (site_index, site) in description.sites.iter().enumerate() {
        let has_range = site.is_count() || site.is_number();
        if has_range && let Some(label) = &site.label {
            names.push(BoundaryNames {
                site: site_index,
                least: format!("{label} at its least"),
                most: format!("{label} at its most"),
            });
        }
    }
    names
}

impl Generator for DescribedInput {
    fn generate(
        &self,
        kind: CaseKind,
        _: &SizeBounds,
        rng: &mut Rng,
    ) -> Result<Option<Invocation>> {
        let plan = match kind {
            CaseKind::Named(index) => self.applicable_named_cases()[index].plan,
            CaseKind::Random { size } => DrawPlan::random(size),
        };
        let Some(input) = self.draw_input(plan, rng)? else {
            return Ok(None);
        };
        let Some(validator) = &self.extra_validator else {
            return Ok(Some(input));
        };

        match validator.validate(&input) {
            Ok(_) => Ok(Some(input)),
            // A `Flaw` is the error with which a validator rejects an input. Any other error means
            // that the validator itself failed.
            Err(error) if error.is::<Flaw>() => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn is_known_to_be_seeded(&self) -> bool {
        true
    }

    fn named_cases(&self) -> Vec<&str> {
        let cases = self.applicable_named_cases();
        cases.iter().map(|case| case.name.as_str()).collect()
    }

    fn title_of_case(&self, case_name: &str) -> Option<String> {
        // A random case's size is that of its counts, so without any it is neither small nor large.
        if case_name.starts_with("random-") && !self.description.sites.iter().any(Site::is_count) {
            return Some("A random input".to_owned());
        }
        // Finding the applicable cases takes trial draws, which a stored set can do without.
        let mut cases = named_cases(&self.description).into_iter();
        Some(cases.find(|case| case.name == case_name)?.title)
    }

    /// Refuses a description whose largest input is too large to generate.
    fn check_sizes(&self, _: &SizeBounds) -> Result<()> {
        self.ensure_not_too_large(End::Greatest)?;
        // Arithmetic cannot tell what the constraints allow, so the input is also drawn. It is then
        // thrown away.
        let trial = 0;
        self.draw_input(LARGEST_INPUT, &mut Rng::new(TRIAL_SEED, trial))?;
        Ok(())
    }

    fn warnings(&self) -> Vec<String> {
        let largest_input = ExtremeInput::new(&self.description, End::Greatest);
        let crowded_lists = largest_input.crowded_lists.iter();
        crowded_lists
            .map(|list| self.crowded_list_warning(list))
            .collect()
    }

    fn distinguishing_features(&self, input: &Invocation) -> Option<Vec<String>> {
        Some(input_features(
            &self.description,
            &self.number_events(input),
        ))
    }
}

impl Validator for DescribedInput {
    fn validate(&self, input: &Invocation) -> Result<ValidInput> {
        self.read(input, Recording::Nothing)?;
        match &self.extra_validator {
            Some(validator) => validator.validate(input),
            None => Ok(ValidInput::default()),
        }
    }

    fn properties(&self, input: &Invocation) -> Option<Vec<InputProperty>> {
        let events = self.read(input, Recording::Numbers).ok()?;
        Some(input_properties(&self.description, &events))
    }

    /// Lists the name of each end of a range, and whether the input reaches that end.
    fn boundaries(&self, input: &Invocation) -> Vec<(&str, bool)> {
        let site_count = self.description.sites.len();
        let mut reaches_least = vec![false; site_count];
        let mut reaches_most = vec![false; site_count];
        for event in self.number_events(input) {
            if let Event::Choice {
                site,
                is_least,
                is_most,
                ..
            } = event
            {
                reaches_least[site] |= is_least;
                reaches_most[site] |= is_most;
            }
        }

        let mut boundaries = Vec::new();
        for names in &self.boundary_names {
            boundaries.push((names.least.as_str(), reaches_least[names.site]));
            boundaries.push((names.most.as_str(), reaches_most[names.site]));
        }
        boundaries
    }
}

impl Shrinker for DescribedInput {
    fn simpler_inputs<'a>(
        &'a self,
        input: &'a Invocation,
    ) -> Box<dyn Iterator<Item = SimplerInput> + 'a> {
        let Some((original_bytes, events)) = self.read_for_shrinking(input) else {
            return Box::new(std::iter::empty());
        };

        // Whatever is described is generated anew, and is not cut out of the original's text.
        let is_written_afresh = is_wholly_described(&self.description, input);
        let smaller_inputs = simpler_inputs(&self.description, events)
            .filter(move |bytes| bytes.len() <= original_bytes.len() && *bytes != *original_bytes)
            .map(move |bytes| SimplerInput {
                input: invocation_from(&self.description, bytes, input),
                is_written_afresh,
            });
        Box::new(smaller_inputs)
    }

    fn key(&self) -> Result<Key> {
        let texts = (self.source.arguments_text(), self.source.input_text());
        Ok(Key::new("description", &texts))
    }
}
