//! Picks the student's Java files that the tests need, and plans the two steps of the build.

use std::collections::BTreeSet;

use super::jars::{uses_junit_4, uses_junit_5};
use crate::languages::commands::Commands;
use crate::languages::java::class_path::RESOURCES_FOLDER;
use crate::languages::java::driven;
use crate::languages::java::language::Java;
use crate::languages::java::plan::{depends_on, package_prefix, placeholders};
use crate::languages::outline::Outline;
use crate::languages::plan::{BUILT_NAME, Plan, TextOrPaths};
use crate::languages::reach::{nearest_first, reachable_files};
use crate::languages::support::{DrivenFiles, Source};
use crate::languages::unit_tests::{Arrangement, TestedFiles};
use crate::text::base_name;

const UNFIT_FILE: &str = "fleetgrade/Unfit.java";
const COMPILER_FILE: &str = "fleetgrade/TestCompiler.java";
/// A student's own class of such a name would hide JUnit's from a test that imports it with a `*`.
const FRAMEWORK_CLASSES: &[&str] = &["Test", "Assert", "Assertions", "Before", "After", "Order"];

/// `tests` has the code of each of the teacher's test files.
pub fn arrange(files: &TestedFiles, tests: &[Source], commands: &Commands) -> Arrangement {
    let root = files.student_main.map_or("", Source::folder).to_owned();
    let mut teacher_files: Vec<Source> = Vec::new();
    for file in tests.iter().chain(files.provided_files.iter().copied()) {
        teacher_files.push(file.with_name(format!("{root}{}", file.name)));
    }
    let student_files = fit_student_files(files, &teacher_files);
    let runner_files = runner_files(tests);

    let mut own_files = student_files.iter().zip(&files.student_files);
    let main = own_files.find_map(|(fitted, original)| {
        fitted
            .as_ref()
            .filter(|_| Some(&original.name) == files.student_main.map(|file| &file.name))
    });
    let kept_files: Vec<&Source> = student_files.iter().flatten().collect();
    let first_step = main.map_or_else(Vec::new, |file| {
        files_of_student(file, &kept_files, &teacher_files, files.wanted_files)
    });
    let mut plan = Plan::from_sources(&first_step);
    plan.attempts[0].sources.push(format!("{root}{UNFIT_FILE}"));
    for file in &first_step {
        plan.external_imports
            .extend(file.outline().imports.iter().cloned());
    }

    // Java runs the compiler of the tests from its source, so the teacher's flags do not apply to it.
    let mode = if main.is_some() {
        "with-program"
    } else {
        "alone"
    };
    let compiler = format!("./{root}{COMPILER_FILE}");
    plan.second_step =
        Vec::from(["-XX:TieredStopAtLevel=1", &compiler, mode, BUILT_NAME].map(str::to_owned));
    for (name, _) in &runner_files[2..] {
        plan.second_step.push(format!("{root}{name}"));
    }
    for file in &teacher_files {
        if file.is_in_language(&Java) && !plan.attempts[0].sources.contains(&file.name) {
            plan.second_step.push(file.name.clone());
        }
    }

    plan.placeholders = placeholders("fleetgrade.TestRun".to_owned(), &[], commands);
    let class_path = class_path(&root, &teacher_files, &kept_files, commands);
    plan.placeholders
        .insert("{classpath}", TextOrPaths::Paths(class_path));
    Arrangement {
        root,
        student_files,
        runner_files,
        plan,
    }
}

/// `arrange` relies on the first two files being in this order.
fn runner_files(tests: &[Source]) -> Vec<(&'static str, String)> {
    let mut files = vec![
        (UNFIT_FILE, include_str!("Unfit.java")),
        (COMPILER_FILE, include_str!("TestCompiler.java")),
        ("fleetgrade/TestRun.java", include_str!("TestRun.java")),
        ("fleetgrade/Framework.java", include_str!("Framework.java")),
    ];
    let imports = || tests.iter().flat_map(|file| &file.outline().imports);
    if imports().any(|import| uses_junit_4(import)) {
        files.push(("fleetgrade/JUnit4.java", include_str!("JUnit4.java")));
    }
    if imports().any(|import| uses_junit_5(import)) {
        files.push(("fleetgrade/JUnit5.java", include_str!("JUnit5.java")));
    }
    files
        .into_iter()
        .map(|(name, text)| (name, text.to_owned()))
        .collect()
}

/// Leaves out the student's copies of the teacher's files, and moves the rest into the package in
/// which the tests look for them.
fn fit_student_files(files: &TestedFiles, teacher_files: &[Source]) -> Vec<Option<Source>> {
    let Some(main) = files.student_main else {
        return Vec::new();
    };
    let is_copy = |file: &Source| {
        let mut names = teacher_files.iter().map(Source::base_name);
        file.name != main.name && names.any(|name| name == file.base_name())
    };
    let mut own_files: Vec<Source> = files.student_files.iter().copied().cloned().collect();
    own_files.retain(|file| !is_copy(file));

    // Each package moves with the first of its files that the tests want.
    let mut leaders = vec![main];
    for &file in &files.student_files {
        let is_in_new_package = leaders
            .iter()
            .all(|leader| package_prefix(leader) != package_prefix(file));
        // A second class of the same name, such as an old version, must stay where it is.
        let namesakes = own_files
            .iter()
            .filter(|other| other.base_name() == file.base_name());
        let is_only_one = namesakes.count() == 1;
        if is_wanted(file.base_name(), files.wanted_files) && is_in_new_package && is_only_one {
            leaders.push(file);
        }
    }
    for leader in leaders {
        own_files = move_package(&leader.name, &own_files, teacher_files);
    }
    let fitted = |file: &&Source| {
        own_files
            .iter()
            .find(|moved| moved.name == file.name)
            .cloned()
    };
    files.student_files.iter().map(fitted).collect()
}

fn is_wanted(file_name: &str, wanted_files: &[String]) -> bool {
    wanted_files
        .iter()
        .any(|wanted| base_name(wanted) == file_name)
}

/// The student's files, once the package of the one named `leader_name` is where the tests look for it.
fn move_package(leader_name: &str, own_files: &[Source], teacher_files: &[Source]) -> Vec<Source> {
    let Some(leader) = own_files.iter().find(|file| file.name == leader_name) else {
        return own_files.to_vec();
    };
    let uses_leader = |file: &&Source| {
        let mut classes = leader.outline().defined_symbols.iter();
        classes.any(|class| file.outline().mentioned_names.contains(&class.name))
    };
    let test = teacher_files
        .iter()
        .find(uses_leader)
        .unwrap_or(&teacher_files[0]);
    let driver = test.with_name(format!("{}{}", leader.folder(), test.base_name()));
    let driven_files = DrivenFiles {
        driver: &driver,
        student_main: leader,
        teacher_files: teacher_files.iter().collect(),
        student_files: own_files.iter().collect(),
    };
    let adapt = |file: &Source| {
        let new_text = file
            .is_in_language(&Java)
            .then(|| driven::adapt(file, &driven_files));
        match new_text.flatten() {
            Some(text) => Source::new(file.name.clone(), text, file.language_support),
            None => file.clone(),
        }
    };
    own_files.iter().map(adapt).collect()
}

/// The student's files that the teacher's code needs, with what those need in turn. That may be a
/// file of the teacher's, such as an interface, but is never one that uses JUnit.
fn files_of_student<'a>(
    main: &'a Source,
    student_files: &[&'a Source],
    teacher_files: &'a [Source],
    wanted_files: &[String],
) -> Vec<&'a Source> {
    let mut mentioned_names = BTreeSet::new();
    for file in teacher_files {
        mentioned_names.extend(file.outline().mentioned_names.iter().cloned());
        mentioned_names.extend(
            package_prefix(file)
                .split_terminator('.')
                .map(str::to_owned),
        );
    }
    mentioned_names.retain(|name| {
        !FRAMEWORK_CLASSES.contains(&name.as_str())
            || is_wanted(&format!("{name}.java"), wanted_files)
    });
    let all_tests = main.with_outline(Outline {
        mentioned_names,
        ..Outline::default()
    });

    let helpers = teacher_files.iter().filter(|file| !file.outline().is_test);
    let mut candidates = Vec::from_iter(helpers);
    // Of two files that define one class, the earlier is taken.
    candidates.push(main);
    candidates.extend(nearest_first(main, student_files.iter().copied()));
    candidates.retain(|file| file.is_in_language(&Java));
    let needed_files = reachable_files(&all_tests, &candidates, |user, file| {
        let is_students = student_files
            .iter()
            .any(|student| student.name == file.name);
        let is_asked_by_tests = std::ptr::eq(user, &all_tests);
        depends_on(user, file) && (is_students || !is_asked_by_tests)
    });
    candidates.retain(|file| {
        needed_files
            .iter()
            .any(|needed| std::ptr::eq(*needed, *file))
    });
    candidates
}

/// The libraries come first, so that no class of the student's hides one of the framework's.
fn class_path(
    root: &str,
    teacher_files: &[Source],
    student_files: &[&Source],
    commands: &Commands,
) -> Vec<String> {
    let libraries = commands.class_path.iter();
    let mut entries: Vec<String> = libraries.map(|path| path.display().to_string()).collect();
    entries.extend([BUILT_NAME.to_owned(), format!("{root}{RESOURCES_FOLDER}")]);
    for file in teacher_files.iter().chain(student_files.iter().copied()) {
        if file.name.ends_with(".jar") {
            entries.push(file.name.clone());
        }
    }
    entries
}
