//! Reads one CodeRunner question. An error is the reason why it has to be left out.

use anyhow::{Context, Result, bail, ensure};
use roxmltree::Node;
use toml_edit::Array;

use super::solution::add_solution;
use super::templates::{self, QuestionType, TestCode};
use super::xml::{self, field, option};
use crate::import::exercise::{
    Answer, Exercise, ImportedCase, MAX_CASES, Mode, number, parse_points,
};
use crate::import::notes::quote;

/// With this value of `precheck`, each test says whether it is for the precheck or for the mark.
const PRECHECK_OF_SELECTED_TESTS: &str = "3";
const TEST_ONLY_FOR_PRECHECK: &str = "1";
const MAX_SECONDS: f64 = 3600.0;
const MAX_MEBIBYTES: f64 = 1_048_576.0;

/// The fields that have no setting here, each with what to tell the teacher if it is filled in.
const LOST_FIELDS: [(&str, &str); 4] = [
    ("penaltyregime", "There is no penalty for repeated tries."),
    (
        "sandboxparams",
        "The sandbox's parameters are not kept; a compiler's go in `flags` under [languages].",
    ),
    (
        "answerpreload",
        "The text that the answer box starts with is not kept.",
    ),
    ("generalfeedback", "The general feedback is not kept."),
];

pub fn read(question: Node, folder: &str) -> Result<Exercise> {
    let question_type = supported_type(question)?;
    let mut exercise = Exercise::new("CodeRunner", folder);
    exercise.set("name", option(question, "name"));
    add_statement(&mut exercise, question);
    exercise.set_max_score(parse_points(&field(question, "defaultgrade")).unwrap_or(1.0));
    exercise.is_all_or_nothing = option(question, "allornothing") != "0";
    add_limits(&mut exercise, question);

    let test_codes = add_cases(&mut exercise, question)?;
    let model_answer = field(question, "answer");
    templates::add_driver(&mut exercise, question_type, &test_codes, &model_answer);
    let answer_files = xml::attached_files(question, "answerfiles")?;
    add_solution(&mut exercise, question_type, &model_answer, answer_files)?;
    add_support_files(&mut exercise, question)?;

    for (tag, message) in LOST_FIELDS {
        if !option(question, tag).is_empty() {
            exercise.notes.add(message);
        }
    }
    exercise.notes.add(
        "Programs are built and run in fleetgrade's way: a compiler's warning or text on standard \
         error fails nothing, an exit code other than 0 fails that case alone, and limits that \
         the question does not set are fleetgrade's.",
    );
    Ok(exercise)
}

fn supported_type(question: Node) -> Result<QuestionType> {
    ensure!(
        question.attribute("type") == Some("coderunner"),
        "it is no CodeRunner question"
    );
    ensure!(
        matches!(&*option(question, "prototypetype"), "" | "0"),
        "it is a prototype, which defines a type of question"
    );
    let type_name = option(question, "coderunnertype");
    let question_type = QuestionType::named(&type_name).with_context(|| {
        format!(
            "its type {} is not one of CodeRunner's own for C, C++, Java or Python 3",
            quote(&type_name)
        )
    })?;

    // Old exports have the last two.
    let template_tags = ["template", "pertesttemplate", "combinatortemplate"];
    ensure!(
        template_tags
            .iter()
            .all(|tag| option(question, tag).is_empty()),
        "it has a template of its own, which decides what its tests mean; write a `driver` for it"
    );
    ensure!(
        matches!(
            &*option(question, "uiplugin").to_lowercase(),
            "" | "ace" | "none"
        ),
        "its answer is entered in a form, and is no source file"
    );
    ensure!(
        option(question, "twigall") != "1" || !has_twig_in_tests(question),
        "Twig fills in its tests or its answer, perhaps differently for each student"
    );
    Ok(question_type)
}

fn has_twig_in_tests(question: Node) -> bool {
    let fields = xml::children(question, "testcases").chain(xml::children(question, "answer"));
    fields
        .flat_map(|node| node.descendants())
        .filter_map(|node| node.text())
        .any(|text| text.contains("{{") || text.contains("{%"))
}

fn add_statement(exercise: &mut Exercise, question: Node) {
    let statement = option(question, "questiontext");
    if statement.is_empty() {
        return;
    }
    let format = xml::child(question, "questiontext").and_then(|node| node.attribute("format"));
    let file_name = match format {
        Some("markdown") => "statement.md",
        Some("plain_text") => "statement.txt",
        _ => "statement.html",
    };
    if statement.contains("@@PLUGINFILE@@") {
        exercise
            .notes
            .add("The statement's pictures and attachments are not kept.");
    }
    exercise.set("statement", file_name);
    exercise.add_file(file_name, statement + "\n");
}

fn add_limits(exercise: &mut Exercise, question: Node) {
    let limit = |tag| parse_points(&field(question, tag)).filter(|&amount| amount >= 1.0);
    if let Some(seconds) = limit("cputimelimitsecs") {
        exercise.set("time-limit", number(seconds.min(MAX_SECONDS)));
        exercise
            .notes
            .add("Java and Python get a multiple of `time-limit`; see `time-multiplier`.");
    }
    if let Some(mebibytes) = limit("memlimitmb") {
        exercise.set("memory-limit", number(mebibytes.min(MAX_MEBIBYTES)));
    }
}

/// Returns the code of each case that was added.
fn add_cases(exercise: &mut Exercise, question: Node) -> Result<Vec<TestCode>> {
    let mode = choose_mode(exercise, &option(question, "grader"))?;
    let selects_tests = option(question, "precheck") == PRECHECK_OF_SELECTED_TESTS;
    let tests = xml::children(question, "testcases").flat_map(|all| xml::children(all, "testcase"));

    let mut test_codes = Vec::new();
    let mut may_be_shown = true;
    for (index, test) in tests.enumerate() {
        ensure!(index < MAX_CASES, "it has more than {MAX_CASES} tests");
        let name = format!("test-{}", index + 1);
        if selects_tests && test.attribute("testtype") == Some(TEST_ONLY_FOR_PRECHECK) {
            exercise
                .notes
                .leave_out(&name, "it is only for the precheck");
            continue;
        }
        let mark = test.attribute("mark").unwrap_or("1");
        let weight = parse_points(mark)
            .with_context(|| format!("the mark {} of {name} is no number", quote(mark)))?;
        let is_example = test.attribute("useasexample") == Some("1");
        let answer = answer_of(test, mode);
        if mode == Mode::Lines
            && ["\\t", "\\r", "\\x"]
                .iter()
                .any(|escape| answer.text.contains(escape))
        {
            exercise.notes.add_about(
                &name,
                "CodeRunner shows a printed tab as a backslash and a `t`, and other control \
                 characters likewise. If the `output` means such a character, put that in its place.",
            );
        }
        exercise.cases.push(ImportedCase {
            name,
            input: field(test, "stdin"),
            answer: Some(answer),
            weight,
            is_public: is_example || (may_be_shown && is_shown_on_failure(test)),
            ..ImportedCase::default()
        });
        test_codes.push(TestCode {
            code: field(test, "testcode").trim_end().to_owned(),
            extra: option(test, "extra"),
        });
        may_be_shown &= test.attribute("hiderestiffail") != Some("1");
    }
    Ok(test_codes)
}

fn choose_mode(exercise: &mut Exercise, grader: &str) -> Result<Mode> {
    match grader {
        "" | "EqualityGrader" => Ok(Mode::Lines),
        "NearEqualityGrader" => {
            exercise.set("pe-credit", 1);
            exercise.notes.add(
                "`pe-credit = 1` stands for the near-equality grader. It forgives any difference \
                 in spacing, where that forgives only blank lines and repeated spaces.",
            );
            Ok(Mode::Lines)
        }
        "RegexGrader" => {
            exercise.notes.add(
                "check.py judges the patterns. It needs Python, whose patterns differ from PHP's \
                 in rare forms, and it also tries a pattern on the trimmed output.",
            );
            Ok(Mode::Checker)
        }
        _ => bail!(
            "it is marked by {}; write a `checker` for it",
            quote(grader)
        ),
    }
}

fn answer_of(test: Node, mode: Mode) -> Answer {
    // Old exports call it `output`.
    let expected = field(test, "expected") + &field(test, "output");
    match mode {
        Mode::Checker => Answer::new(format!("/{}/ms", expected.trim_end()), mode),
        _ => Answer::new(expected.trim_end(), mode),
    }
}

fn is_shown_on_failure(test: Node) -> bool {
    match &*option(test, "display") {
        "SHOW" | "HIDE_IF_SUCCEED" => true,
        "" => test.attribute("hidden") != Some("1"),
        _ => false,
    }
}

fn add_support_files(exercise: &mut Exercise, question: Node) -> Result<()> {
    let mut paths = Array::new();
    for file in xml::attached_files(question, "testcases")? {
        // In a folder without the dot, a file such as `data.in` would be taken for a case.
        let path = format!(".support/{}", file.name);
        exercise.add_file(&path, file.bytes);
        paths.push(path);
    }
    if !paths.is_empty() {
        exercise.set("provide", paths);
    }
    Ok(())
}
