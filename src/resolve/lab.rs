//! A lab: several problems in one submission, listed under `[[problems]]`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::assignment::{AssignedProblem, Assignment, Cases, Overall};
use super::exercise::Request;
use super::layers::{Layer, Layers};
use super::settings::Settings;
use super::source::ProblemSource;
use crate::cases;
use crate::files;
use crate::problem::ProblemLabel;
use crate::program::Submit;
use crate::results::Title;

const MOST_PROBLEMS: usize = 100;
/// These are about the whole, and its problems do not inherit them.
const LABS_OWN: &[&str] = &[
    "problems",
    "name",
    "statement",
    "max-score",
    "late-penalty",
    "late-per-day",
    "due",
];
/// These could only be one problem's.
const ONE_PROBLEMS: &[&str] = &[
    "problem",
    "solution",
    "submit",
    "entries",
    "weights",
    "groups",
    "wrong-solutions",
];

pub struct Lab {
    pub folder: PathBuf,
    pub problems: Vec<LabProblem>,
    /// The lab's file and the flags.
    settings: Settings,
    layer: Layer,
}

pub struct LabProblem {
    pub name: String,
    pub points: f64,
    /// Its own folder in the lab's.
    pub folder: PathBuf,
    /// What `--problem` would be, where the folder holds only its cases.
    pub named: Option<String>,
    submit: Vec<String>,
}

impl Assignment {
    /// The lab that the request names, or else its one problem.
    pub fn open(request: &Request, cases: Cases) -> Result<Self> {
        let sets = if let Cases::Folder(folder) = cases {
            Some(folder)
        } else {
            None
        };
        let Some(lab) = Lab::find(request, sets)? else {
            let problem = AssignedProblem::open(request, cases)?;
            return Ok(Self {
                overall: Overall::of(&problem.exercise.settings),
                problems: vec![problem],
            });
        };
        ensure!(
            !matches!(cases, Cases::One(_)),
            "--case is for one problem; name its folder with --problem"
        );
        let mut problems = Vec::new();
        for listed in &lab.problems {
            problems.push(
                lab.assign(request, listed, sets)
                    .with_context(|| format!("in {}", listed.name))?,
            );
        }
        Ok(Self {
            overall: lab.overall(),
            problems,
        })
    }
}

impl Lab {
    /// The lab that the flags name, if they name one.
    pub fn find(request: &Request, cases: Option<&Path>) -> Result<Option<Self>> {
        let config = request.config.as_deref().map(Layer::read).transpose()?;
        let own = request
            .problem
            .as_deref()
            .map(Path::new)
            .or(cases)
            .map(Layer::beside)
            .transpose()?
            .flatten();
        let is_lab = |layer: &&Layer| !layer.settings.problems.is_empty();
        let Some(layer) = config.iter().chain(&own).find(is_lab).cloned() else {
            return Ok(None);
        };
        let file = layer.path.clone().unwrap_or_default();
        let flags = Layer::of_flags(request.flags.clone())?;
        let settings = Layers(
            [flags]
                .into_iter()
                .chain(config)
                .chain([layer.clone()])
                .collect(),
        )
        .merged()?;
        let problems =
            problems_of(&settings, layer.folder()).with_context(|| file.display().to_string())?;
        let folder = layer.folder().to_owned();
        Ok(Some(Self {
            folder,
            problems,
            settings,
            layer: layer.without(LABS_OWN)?,
        }))
    }

    fn overall(&self) -> Overall {
        let real_folder = self.folder.canonicalize().unwrap_or_default();
        let title = match &self.settings.name {
            Some(name) => Title {
                name: Some(name.clone()),
                place: None,
            },
            None => Title {
                name: Some(files::name_of(&real_folder)),
                place: Some(files::hash_of_path(&real_folder)),
            },
        };
        let mut listed = Vec::new();
        for LabProblem { name, submit, .. } in &self.problems {
            let (name, submit) = (name.clone(), submit.clone());
            listed.push(toml::toml! { name = name submit = submit });
        }
        Overall {
            title: Some(title),
            folder: Some(self.folder.clone()),
            students_settings: toml::toml! { problems = listed },
            ..Overall::of(&self.settings)
        }
    }

    fn assign(
        &self,
        whole: &Request,
        listed: &LabProblem,
        sets: Option<&Path>,
    ) -> Result<AssignedProblem> {
        let (request, set) = self.request(whole, listed, sets)?;
        let mut problem = AssignedProblem::open(&request, Cases::in_folder(set.as_deref()))?;
        problem.label = ProblemLabel::named(&listed.name);
        problem.points = listed.points;
        problem.claims_every_file = false;

        // Besides what its own `submit` names, it has the files that the lab gives it, or else those of its name.
        let name = globset::escape(&listed.name);
        let by_name = [name.clone(), format!("{name}.*")];
        let from_lab = if listed.submit.is_empty() {
            &by_name
        } else {
            &listed.submit[..]
        };
        let submit = &mut problem.exercise.recipe.submit;
        *submit = Submit::new([submit.patterns(), from_lab].concat()).context("in its `submit`")?;
        Ok(problem)
    }

    /// The request for one problem, and its folder of cases if it has any. `sets` has a folder for each problem.
    pub fn request<'a>(
        &self,
        whole: &Request<'a>,
        problem: &LabProblem,
        sets: Option<&Path>,
    ) -> Result<(Request<'a>, Option<PathBuf>)> {
        let mut request = Request {
            problem: problem.named.clone(),
            config: None,
            inherited: Vec::new(),
            ..whole.clone()
        };
        request.flags.retain(|key, _| !LABS_OWN.contains(&key));
        if let Some(path) = &whole.config {
            request
                .inherited
                .push(Layer::read(path)?.without(LABS_OWN)?);
        }
        if request
            .inherited
            .iter()
            .all(|own| own.path != self.layer.path)
        {
            request.inherited.push(self.layer.clone());
        }
        let elsewhere = sets
            .map(|sets| sets.join(&problem.name))
            .filter(|set| set.is_dir());
        if let Some(set) = elsewhere.filter(|set| !files::is_same(set, &problem.folder)) {
            request
                .problem
                .get_or_insert(problem.folder.display().to_string());
            return Ok((request, Some(set)));
        }
        let has_cases = problem.named.is_none()
            || cases::find(&problem.folder).is_ok_and(|own| !own.pairs.is_empty());
        if !has_cases && Layer::beside(&problem.folder)?.is_some() {
            request.config = Some(problem.folder.join(cases::SETTINGS_FILE));
        }
        Ok((request, has_cases.then(|| problem.folder.clone())))
    }
}

fn problems_of(settings: &Settings, base: &Path) -> Result<Vec<LabProblem>> {
    ensure!(
        settings.problems.len() <= MOST_PROBLEMS,
        "a lab has at most {MOST_PROBLEMS} problems; split it"
    );
    for key in ONE_PROBLEMS {
        ensure!(
            !settings.origins.contains_key(*key),
            "`{key}` belongs to one problem; move it to that one's own settings"
        );
    }
    let mut problems: Vec<LabProblem> = Vec::new();
    for listed in &settings.problems {
        let (name, folder) = (listed.name.clone(), base.join(&listed.name));
        let is_plain = !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\']);
        ensure!(
            is_plain,
            "`{name}` cannot be a folder's name; choose another"
        );
        ensure!(
            problems
                .iter()
                .all(|own| !own.name.eq_ignore_ascii_case(&name)),
            "two problems are named {name}; rename one"
        );
        ensure!(
            listed.problem.is_some() || folder.is_dir(),
            "there is no folder {} for the problem {name}; make it, or name a `problem`",
            folder.display()
        );
        let named = listed
            .problem
            .as_ref()
            .map(|name| match ProblemSource::named(name, base) {
                ProblemSource::Folder(path) | ProblemSource::Archive(path) => {
                    path.display().to_string()
                }
                _ => name.clone(),
            });
        let points = listed.points.map_or(1.0, |points| points.0);
        problems.push(LabProblem {
            name,
            points,
            folder,
            named,
            submit: listed.submit.0.clone(),
        });
    }
    ensure!(
        problems.iter().any(|own| own.points > 0.0),
        "no problem is worth any points; give one some"
    );
    Ok(problems)
}
