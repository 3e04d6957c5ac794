//! What students may have for checking themselves: a folder on which `diff` judges as the teacher's does.

mod languages;
mod secrets;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use toml::{Table, Value, toml};

use crate::cases::{self, SETTINGS_FILE};
use crate::files::{self, Batch, DATA_LIMIT};
use crate::log::{Log, Silence};
use crate::pipeline::{Coursework, Task};
use crate::problem::Judging;
use crate::resolve::{Cases, Request};
use crate::tools::{files_in_use, files_of};
use crate::tree::NamedFile;
use crate::{builtin, text};
use secrets::Secrets;

/// The keys that decide a verdict and name no file.
#[rustfmt::skip]
const PLAIN_KEYS: &[&str] = &[
    "compare", "tolerance", "extract", "exit-code", "transport", "run-all", "any-edition", "submit", "join-driver",
    "calls", "build", "run", "input-file", "output-file", "rules", "checker-convention",
];
const INSTRUCTIONS: &str =
    "To try your program on the public cases, install fleetgrade, and run this beside this folder:

    fleetgrade diff YOUR_PROGRAM --cases THIS_FOLDER

Your mark will also depend on cases that are not here.
";

/// Each file's content, by its path in the kit.
#[derive(Default)]
pub struct Kit(BTreeMap<String, Vec<u8>>);

/// The part of a kit that one problem has.
struct Packer<'a> {
    task: &'a Task,
    secrets: Secrets,
    kit: Kit,
    settings: Table,
}

impl Kit {
    /// `shares_code` lets students have a driver or a checker. The work's time limits must be settled.
    pub fn of(
        work: &Coursework,
        request: &Request,
        shares_code: bool,
        log: &dyn Log,
    ) -> Result<Self> {
        let mut kit = Self::default();
        let mut settings = BTreeMap::from([(
            SETTINGS_FILE.to_owned(),
            work.overall.students_settings.clone(),
        )]);
        for task in &work.tasks {
            let label = &task.assigned.label;
            let packed =
                Packer::pack(task, shares_code, log).map_err(|error| label.locate(error))?;
            kit.0.extend(
                packed
                    .kit
                    .0
                    .into_iter()
                    .map(|(path, bytes)| (label.qualify(&path), bytes)),
            );
            settings
                .entry(label.qualify(SETTINGS_FILE))
                .or_default()
                .extend(packed.settings);
        }
        for (path, mut table) in settings {
            table.insert("format".to_owned(), 1.into());
            kit.0.insert(path, toml::to_string(&table)?.into());
        }
        kit.0.insert("README.txt".to_owned(), INSTRUCTIONS.into());
        kit.try_out(work, request)
            .context("a kit would not judge as you do, so none was written")?;
        Ok(kit)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut batch = Batch::default();
        self.0
            .iter()
            .try_for_each(|(name, bytes)| batch.add(&folder.join(name), bytes))?;
        batch.commit()
    }

    /// Opens a copy as a student would.
    fn try_out(&self, teachers: &Coursework, request: &Request) -> Result<()> {
        let folder = request.machine.workspace()?.folder()?;
        self.write(&folder)?;
        let bare = Request {
            problem: None,
            config: None,
            flags: Table::new(),
            ..request.clone()
        };
        let students = Coursework::open(&bare, Cases::Folder(&folder), &Silence)?;
        let public_part = |own: &Task| -> Vec<_> {
            let public = own
                .suite
                .judged
                .iter()
                .filter(|judged| judged.case.is_public());
            public
                .map(|own| {
                    (
                        own.case.name.clone(),
                        own.case.hash(),
                        own.judging.describe(),
                        own.exit_code,
                    )
                })
                .collect()
        };
        for (teachers, students) in teachers.tasks.iter().zip(&students.tasks) {
            let is_alike = public_part(teachers) == public_part(students)
                && students.suite.cases().all(|case| case.is_public());
            ensure!(
                is_alike,
                "its cases would differ from yours; rename any provided file that looks like a case"
            );
        }
        Ok(())
    }
}

impl<'a> Packer<'a> {
    fn pack(task: &'a Task, shares_code: bool, log: &dyn Log) -> Result<Self> {
        let secrets = Secrets::of(task)?;
        let mut packer = Self {
            task,
            secrets,
            kit: Kit::default(),
            settings: Table::new(),
        };
        let code = packer.teachers_code();
        if !code.is_empty() && !shares_code {
            bail!(
                "a kit would need your {}; add --share-code if students may read it",
                code.join(" and ")
            );
        }
        packer.add_cases()?;
        packer.add_settings();
        packer.add_teachers_files()?;
        packer.add_languages(log)?;
        packer.add_statement()?;
        let judging = &task.suite.problem.judging;
        if matches!(judging, Judging::Compare(comparison) if comparison.learns()) {
            log.warn(
                "`ending` also refuses a hidden case's answer before the right one, which a kit cannot know",
            );
        }
        Ok(packer)
    }

    fn teachers_code(&self) -> Vec<&'static str> {
        let suite = &self.task.suite;
        let exercise = &self.task.assigned.exercise;
        let mut recipes = exercise
            .recipe
            .by_language
            .values()
            .chain([&exercise.recipe]);
        let needs = [
            ("driver", recipes.any(|recipe| !recipe.drivers.is_empty())),
            (
                "checker",
                matches!(suite.problem.judging, Judging::Check(_)),
            ),
            (
                "interactor",
                suite.problem.referee().is_some() && !self.is_built_in(),
            ),
        ];
        needs
            .into_iter()
            .filter(|(_, is_needed)| *is_needed)
            .map(|(name, _)| name)
            .collect()
    }

    /// Then a student's fleetgrade has the problem too.
    fn is_built_in(&self) -> bool {
        let problem = &self.task.suite.problem;
        let has_our_parts = problem
            .reference
            .as_ref()
            .is_some_and(|own| own.is_instant())
            || problem
                .referee()
                .is_some_and(|own| !own.opponents().is_empty());
        has_our_parts && builtin::named(problem.label(), Default::default()).is_ok()
    }

    fn add_cases(&mut self) -> Result<()> {
        let suite = &self.task.suite;
        let exercise = &self.task.assigned.exercise;
        let folder = exercise
            .package
            .as_ref()
            .map_or("", |package| package.case_prefix());
        for case in suite.cases().filter(|case| case.is_public()) {
            let files = cases::files_for(
                case,
                suite.problem.referee().is_none() || !case.expected.stdout.is_empty(),
            )?;
            self.kit.0.extend(
                files
                    .into_iter()
                    .map(|(name, bytes)| (format!("{folder}{name}"), bytes)),
            );
        }
        ensure!(
            !self.kit.0.is_empty(),
            "no case is public; add one whose name starts with `sample`, and run `gen` again if the set is generated"
        );
        Ok(())
    }

    fn add_statement(&mut self) -> Result<()> {
        let exercise = &self.task.assigned.exercise;
        if let Some(path) = exercise
            .settings
            .path("statement", &exercise.settings.statement)
        {
            self.secrets
                .refuse(&path, &files::read(&path, DATA_LIMIT)?)?;
            let extension = text::split_extension(&files::name_of(&path)).1;
            ensure!(
                exercise.languages.with_extension(&extension).is_none(),
                "a kit would hold {} as the statement, and it is source code; name a text file as `statement`",
                path.display()
            );
        }
        let statement = &self.task.suite.problem.about.statement;
        if !statement.is_empty() {
            self.kit
                .0
                .insert("statement.md".to_owned(), statement.clone().into());
        }
        Ok(())
    }

    fn add_settings(&mut self) {
        let (problem, settings) = (
            &self.task.suite.problem,
            &self.task.assigned.exercise.settings,
        );
        let given = |key: &&str| Some(((*key).to_owned(), settings.table.get(*key)?.clone()));
        self.settings.extend(PLAIN_KEYS.iter().filter_map(given));
        if self.is_built_in() {
            self.set("problem", problem.label());
        } else if let Some(name) = &problem.name {
            self.set("name", name.as_str());
        }
        self.set("time-limit", problem.limits.seconds());
        self.set("memory-limit", problem.limits.memory_mib);
        if let Some(mebibytes) = problem.limits.output_mib {
            self.set("output-limit", mebibytes);
        }
        // A package's own scoring gives its samples no points.
        if problem.scoring.is_some() {
            self.set("weights", toml! { "*" = 1 });
        }
    }

    fn add_teachers_files(&mut self) -> Result<()> {
        let exercise = &self.task.assigned.exercise;
        let (settings, package) = (&exercise.settings, exercise.package.as_ref());
        if let Some(package) = package {
            self.copy("", &package.files_for_judging()?)?;
        }
        let is_the_packages = |key| {
            settings
                .file_of(key)
                .zip(package)
                .is_some_and(|(file, own)| file == own.settings().0)
        };
        for (key, folder, files) in [
            ("provide", "provided", &exercise.recipe.provided),
            ("driver", "driver", &exercise.recipe.drivers),
        ] {
            if !files.is_empty() && !is_the_packages(key) {
                self.copy(folder, files)?;
                let mut tops: Vec<String> = files
                    .iter()
                    .map(|file| {
                        format!(
                            "{folder}/{}",
                            file.name.split('/').next().unwrap_or_default()
                        )
                    })
                    .collect();
                tops.dedup();
                self.set(key, tops);
            }
        }
        if let Some(path) = settings.path("checker", &settings.checker) {
            ensure!(
                package.is_none(),
                "a kit cannot hold both a package and a `checker` of yours; remove one"
            );
            let (name, files) = (files::name_of(&path), files_in_use(&path)?);
            self.copy("checker", &files)?;
            self.set(
                "checker",
                if path.is_dir() {
                    "checker".to_owned()
                } else {
                    format!("checker/{name}")
                },
            );
        }
        Ok(())
    }

    fn add_languages(&mut self, log: &dyn Log) -> Result<()> {
        let suite = &self.task.suite;
        let exercise = &self.task.assigned.exercise;
        let (tables, libraries) =
            languages::settings(&exercise.languages, suite.problem.limits.is_multiplied)?;
        languages::refuse_teacher_paths(
            exercise
                .recipe
                .project
                .iter()
                .flat_map(|own| own.build.iter().chain(&own.run)),
        )?;
        for path in libraries.left_behind {
            log.warn(&format!("your students' programs may read {}, which a kit does not hold; name what they need under `provide`", path.display()));
        }
        for (name, path) in libraries.moved {
            let mut files = files_of(&path)?;
            files.retain(|file| {
                file.path == path || (path.is_dir() && languages::is_library(&file.path))
            });
            let folder = if path.is_dir() {
                &name
            } else {
                name.trim_end_matches(text::base_name(&name))
            };
            ensure!(
                !files.is_empty(),
                "{} holds no header or library; remove it from your settings",
                path.display()
            );
            self.copy(folder, &files)?;
        }
        if !tables.is_empty() {
            self.set("languages", tables);
        }
        Ok(())
    }

    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.settings.insert(key.to_owned(), value.into());
    }

    fn copy(&mut self, folder: &str, files: &[NamedFile]) -> Result<()> {
        for file in files {
            let bytes = files::read(&file.path, DATA_LIMIT)?;
            self.secrets.refuse(&file.path, &bytes)?;
            self.kit.0.insert(
                Path::new(folder).join(&file.name).display().to_string(),
                bytes,
            );
        }
        Ok(())
    }
}
