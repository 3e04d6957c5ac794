//! Opens an assignment, which is either a single problem or a lab.
//!
//! A lab is several problems that are handed in together. Its settings file lists them under
//! `[[problems]]`, and each problem inherits the lab's other settings. A layer is the settings of
//! one file, and a request is what the command line says about a problem.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::assignment::{AssignedProblem, Assignment, AssignmentDetails, CaseSelection};
use super::layers::{Layer, Layers};
use super::settings::{ProblemSettings, Settings};
use super::setup::ProblemRequest;
use super::source::ProblemSource;
use super::values::Points;
use crate::cases;
use crate::files;
use crate::problem::ProblemLabel;
use crate::program::SubmitPatterns;
use crate::results::Title;

const MAX_PROBLEMS: usize = 100;
/// What a problem is worth if its entry gives no `points`.
const DEFAULT_POINTS: f64 = 1.0;

/// The keys that are about the lab as a whole. Its problems do not inherit them.
const LAB_ONLY_KEYS: &[&str] = &[
    "problems",
    "name",
    "statement",
    "max-score",
    "rubric",
    "late-penalty",
    "late-per-day",
    "due",
    "zone",
    "grace",
];

/// The keys that make sense only for a single problem. A lab must not set them.
const PROBLEM_ONLY_KEYS: &[&str] = &[
    "problem",
    "solution",
    "submit",
    "entries",
    "cases",
    "weights",
    "groups",
    "wrong-solutions",
    "tests",
];

impl Assignment {
    /// Opens the lab that the request names, or else its single problem.
    pub fn open(request: &ProblemRequest, cases: CaseSelection) -> Result<Self> {
        let cases_folder = match cases {
            CaseSelection::Folder(folder) => Some(folder),
            _ => None,
        };
        let Some(lab) = Lab::find(request, cases_folder)? else {
            let problem = AssignedProblem::open(request, cases)?;
            return Ok(Self {
                details: AssignmentDetails::from_settings(&problem.setup.settings),
                problems: vec![problem],
            });
        };
        ensure!(
            !matches!(cases, CaseSelection::SingleInput(_)),
            "--case is for one problem; name its folder with --problem"
        );

        let mut problems = Vec::new();
        for lab_problem in &lab.problems {
            let problem = lab
                .open_problem(request, lab_problem, cases_folder)
                .with_context(|| format!("in {}", lab_problem.name))?;
            problems.push(problem);
        }
        Ok(Self {
            details: lab.details(),
            problems,
        })
    }
}

pub struct Lab {
    pub folder: PathBuf,
    pub problems: Vec<LabProblem>,
    /// The lab's settings file, merged with the flags.
    settings: Settings,
    /// The part of the lab's settings file that its problems inherit.
    inherited_layer: Layer,
}

/// One entry under `[[problems]]`.
pub struct LabProblem {
    pub name: String,
    pub points: f64,
    /// The subfolder of the lab that has this problem's name.
    pub folder: PathBuf,
    /// The entry's `problem`, in the form that `--problem` takes. It is set if the problem is
    /// defined outside `folder`, as with `problem = "ships"`.
    problem_flag: Option<String>,
    /// Glob patterns for the students' files that belong to this problem.
    submit_patterns: Vec<String>,
}

impl Lab {
    /// Reads the lab that `--config`, `--problem` or the folder of cases names, if any does.
    pub fn find(request: &ProblemRequest, cases_folder: Option<&Path>) -> Result<Option<Self>> {
        let config_layer = request.config.as_deref().map(Layer::read).transpose()?;
        let problem_folder = request.problem.as_deref().map(Path::new);
        let folder_layer = match problem_folder.or(cases_folder) {
            Some(folder) => Layer::read_in_folder(folder)?,
            None => None,
        };
        // If both files define a lab, the file of `--config` wins.
        let lab_layer = match (&config_layer, folder_layer) {
            (Some(layer), _) if is_lab(layer) => layer.clone(),
            (_, Some(layer)) if is_lab(&layer) => layer,
            _ => return Ok(None),
        };

        // The flags override `--config`, which overrides the lab's file. `add_with_lowest_priority`
        // adds a layer that all the earlier layers override.
        let mut layers = Layers::from_flags(&request.flags)?;
        if let Some(layer) = config_layer {
            layers.add_with_lowest_priority(layer);
        }
        layers.add_with_lowest_priority(lab_layer.clone());
        let settings = layers.merge()?;

        let lab_file = lab_layer.path.clone().unwrap_or_default();
        let folder = lab_layer.folder().to_owned();
        let problems =
            listed_problems(&settings, &folder).with_context(|| lab_file.display().to_string())?;
        Ok(Some(Self {
            folder,
            problems,
            settings,
            inherited_layer: lab_layer.without_keys(LAB_ONLY_KEYS)?,
        }))
    }

    fn details(&self) -> AssignmentDetails {
        // Students get a short form of `[[problems]]`, with each problem's name and files.
        let mut problem_tables = Vec::new();
        for problem in &self.problems {
            let mut table = toml::Table::new();
            table.insert("name".to_owned(), problem.name.clone().into());
            table.insert("submit".to_owned(), problem.submit_patterns.clone().into());
            problem_tables.push(table);
        }

        AssignmentDetails {
            title: Some(self.title()),
            lab_folder: Some(self.folder.clone()),
            settings_for_students: toml::toml! { problems = problem_tables },
            ..AssignmentDetails::from_settings(&self.settings)
        }
    }

    /// The lab's `name`, or else the name of its folder.
    fn title(&self) -> Title {
        if let Some(name) = &self.settings.name {
            return Title {
                name: Some(name.clone()),
                folder_hash: None,
            };
        }
        let canonical_folder = self.folder.canonicalize().unwrap_or_default();
        Title {
            name: Some(files::name_of(&canonical_folder)),
            // The hash tells apart folders of the same name, such as `2024/lab1` and `2025/lab1`.
            folder_hash: Some(files::hash_of_path(&canonical_folder)),
        }
    }

    fn open_problem(
        &self,
        lab_request: &ProblemRequest,
        lab_problem: &LabProblem,
        lab_cases_folder: Option<&Path>,
    ) -> Result<AssignedProblem> {
        let (request, cases_folder) =
            self.request_for(lab_request, lab_problem, lab_cases_folder)?;
        let cases = CaseSelection::folder_or_default(cases_folder.as_deref());

        let mut problem = AssignedProblem::open(&request, cases)?;
        problem.label = ProblemLabel::named(&lab_problem.name);
        problem.points = lab_problem.points;
        // A submission to a lab holds files for the other problems too.
        problem.claims_every_file = false;

        // A student's file belongs to the problem if it matches a `submit` pattern, either in the
        // problem's settings or in the lab's. The recipe says how a submission is built.
        let recipe = &mut problem.setup.recipe;
        let mut patterns = recipe.submit.patterns().to_vec();
        patterns.extend(lab_problem.file_patterns());
        recipe.submit = SubmitPatterns::new(patterns).context("in its `submit`")?;
        Ok(problem)
    }

    /// Turns the request for the whole lab into a request for one problem. Also returns the folder
    /// of that problem's cases, if there is one.
    ///
    /// `lab_cases_folder` is the value of `--cases`, which may hold a subfolder for each problem.
    pub fn request_for<'a>(
        &self,
        lab_request: &ProblemRequest<'a>,
        problem: &LabProblem,
        lab_cases_folder: Option<&Path>,
    ) -> Result<(ProblemRequest<'a>, Option<PathBuf>)> {
        let mut request = ProblemRequest {
            problem: problem.problem_flag.clone(),
            config: None,
            inherited_layers: self.inherited_layers(lab_request)?,
            ..lab_request.clone()
        };
        request.flags.retain(|key, _| !LAB_ONLY_KEYS.contains(&key));

        // With `--cases sets`, the cases of `ex1` may be in `sets/ex1`. That folder does not define
        // the problem, so the request must name the problem's own folder.
        if let Some(parent) = lab_cases_folder {
            let cases_folder = parent.join(&problem.name);
            if cases_folder.is_dir() && !files::is_same_file(&cases_folder, &problem.folder) {
                if request.problem.is_none() {
                    request.problem = Some(problem.folder.display().to_string());
                }
                return Ok((request, Some(cases_folder)));
            }
        }

        // Otherwise the cases are looked for in the problem's subfolder of the lab.
        let is_defined_in_own_folder = problem.problem_flag.is_none();
        if is_defined_in_own_folder || holds_cases(&problem.folder) {
            return Ok((request, Some(problem.folder.clone())));
        }

        // The problem and its cases come from elsewhere, but its folder may still have settings.
        if Layer::read_in_folder(&problem.folder)?.is_some() {
            request.config = Some(problem.folder.join(cases::SETTINGS_FILE));
        }
        Ok((request, None))
    }

    /// The settings that each problem inherits: those of `--config`, and then the lab's file.
    fn inherited_layers(&self, lab_request: &ProblemRequest) -> Result<Vec<Layer>> {
        let mut layers = Vec::new();
        if let Some(path) = &lab_request.config {
            layers.push(Layer::read(path)?.without_keys(LAB_ONLY_KEYS)?);
        }
        let config_is_the_labs_file = layers
            .iter()
            .any(|layer| layer.path == self.inherited_layer.path);
        if !config_is_the_labs_file {
            layers.push(self.inherited_layer.clone());
        }
        Ok(layers)
    }
}

impl LabProblem {
    fn new(entry: &ProblemSettings, lab_folder: &Path) -> Result<Self> {
        let name = entry.name.clone();
        let folder = lab_folder.join(&name);
        ensure!(
            entry.problem.is_some() || folder.is_dir(),
            "there is no folder {} for the problem {name}; make it, or name a `problem`",
            folder.display()
        );

        let problem_flag = entry
            .problem
            .as_deref()
            .map(|problem| as_problem_flag(problem, lab_folder));
        Ok(Self {
            name,
            points: entry.points.map_or(DEFAULT_POINTS, Points::value),
            folder,
            problem_flag,
            submit_patterns: entry.submit.to_vec(),
        })
    }

    /// The patterns for this problem's files. For a problem `ex1` the default is `ex1` and `ex1.*`.
    fn file_patterns(&self) -> Vec<String> {
        if !self.submit_patterns.is_empty() {
            return self.submit_patterns.clone();
        }
        let name = globset::escape(&self.name);
        vec![name.clone(), format!("{name}.*")]
    }
}

fn is_lab(layer: &Layer) -> bool {
    !layer.settings.problems.is_empty()
}

fn holds_cases(folder: &Path) -> bool {
    cases::find_cases(folder).is_ok_and(|listing| !listing.case_files.is_empty())
}

/// Checks the entries under `[[problems]]`, and returns them.
fn listed_problems(settings: &Settings, lab_folder: &Path) -> Result<Vec<LabProblem>> {
    ensure!(
        settings.problems.len() <= MAX_PROBLEMS,
        "a lab has at most {MAX_PROBLEMS} problems; split it"
    );
    for key in PROBLEM_ONLY_KEYS {
        ensure!(
            !settings.is_given(key),
            "`{key}` belongs to one problem; move it to that one's own settings"
        );
    }

    let mut problems: Vec<LabProblem> = Vec::new();
    for entry in &settings.problems {
        let name = &entry.name;
        ensure!(
            is_plain_folder_name(name),
            "`{name}` cannot be a folder's name; choose another"
        );
        let is_duplicate = problems
            .iter()
            .any(|earlier| earlier.name.eq_ignore_ascii_case(name));
        ensure!(!is_duplicate, "two problems are named {name}; rename one");
        problems.push(LabProblem::new(entry, lab_folder)?);
    }

    ensure!(
        problems.iter().any(|problem| problem.points > 0.0),
        "no problem is worth any points; give one some"
    );
    Ok(problems)
}

fn is_plain_folder_name(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\'])
}

/// Rewrites an entry's `problem` for use as `--problem`. A path in the entry is relative to the
/// lab's folder, while a path in the flag is relative to the current folder.
fn as_problem_flag(problem: &str, lab_folder: &Path) -> String {
    match ProblemSource::from_name(problem, lab_folder) {
        ProblemSource::Folder(path) | ProblemSource::Archive(path) => path.display().to_string(),
        // The value needs no rewriting, as when it is the name of a built-in problem.
        _ => problem.to_owned(),
    }
}
