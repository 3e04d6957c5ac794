//! The doubts in words, each with its remedy, and the teacher's short list of them.

use std::collections::{BTreeMap, HashMap};

use super::disputes::disputed_answers;
use crate::compare::Fitting;
use crate::explain::{Dependence, Lack, Suspicion};
use crate::grade::Risk;
use crate::program::MOST_CANDIDATES;
use crate::results::{Doubt, DoubtKind, Results, Row};
use crate::text;
use crate::verdict::Verdict;

pub fn doubt_of(suspicion: &Suspicion, entry: &str) -> Doubt {
    let (kind, message) = match suspicion {
        Suspicion::Prompts(fitting) => {
            let setting = match fitting {
                Fitting { ending: true, .. } => "`compare = \"ending\"`",
                Fitting { numbers: true, .. } => "`compare = \"numbers\"`",
                _ => "A pattern in `extract`",
            };
            (DoubtKind::Prompts, format!("printed the answer with other text around it, such as prompts. {setting} allows that."))
        }
        Suspicion::StrayNumbers => (
            DoubtKind::Prompts,
            "passed with numbers before the answer that are neither the input's nor a prompt's. `compare = \"numbers\"` \
             or `extract` is stricter."
                .to_owned(),
        ),
        Suspicion::ExitCode => (
            DoubtKind::ExitCode,
            "printed the right output, and lost the case to the exit code alone. `exit-code = \"any\"` forgives that."
                .to_owned(),
        ),
        Suspicion::NearLimit => (
            DoubtKind::NearLimit,
            "lost a case to the time limit, where half as much time again would have done. --time-limit gives more."
                .to_owned(),
        ),
        Suspicion::Confinement => (
            DoubtKind::Confinement,
            "failed after the confinement refused something. `read` under [languages] opens a folder of yours; \
             if the source is harmless, --only with --sandbox off allows anything."
                .to_owned(),
        ),
        Suspicion::MissingInclude(header) => (
            DoubtKind::MissingInclude,
            format!(
                "did not include <{header}>, which some compilers do not need. `flags = \"-include {header}\"` under \
                 [languages.cpp] forgives that."
            ),
        ),
        Suspicion::UndefinedBehaviour(dependence) => (DoubtKind::UndefinedBehaviour, dependence_text(*dependence)),
        Suspicion::ChosenFile(risk) => {
            let shown = |name: &str| text::one_line(name, 80);
            let risk = match risk {
                Risk::RivalDidBetter(name) => format!("{} does better", shown(name)),
                Risk::RivalDidNotCompile(name) => format!("{} does not compile", shown(name)),
                Risk::RivalCannotRun(name) => format!("{} cannot be run here", shown(name)),
                Risk::TooManyToTry => format!("only {MOST_CANDIDATES} of the programs were tried"),
            };
            (DoubtKind::ChosenFile, format!("had {} graded, and {risk}. [entries] names the file that counts.", shown(entry)))
        }
    };
    Doubt { kind, message }
}

fn dependence_text(dependence: Dependence) -> String {
    let (what, flag, does_forgive) = match dependence {
        Dependence::UnsetMemory { passes_with_zeros } => {
            ("memory that was never set", "-ftrivial-auto-var-init=zero", passes_with_zeros)
        }
        Dependence::Optimiser { passes_without } => ("the optimiser", "-O0", passes_without),
    };
    let effect = if does_forgive {
        "forgives that"
    } else {
        "often forgives that, but did not pass the case that was tried"
    };
    format!(
        "gave a result that depends on {what}, and may differ on the student's machine. `flags = \"{flag}\"` under [languages] {effect}."
    )
}

pub fn lack_text(lack: &Lack) -> String {
    let shown = |name: &str| text::one_line(name, 120);
    match lack {
        Lack::Header(name) => format!("the header {}", shown(name)),
        Lack::Module(name) => format!("the module {}", shown(name)),
        Lack::File(name) => format!("the file {}", shown(name)),
        Lack::Tool(name) => format!("the tool {}", shown(name)),
        Lack::WorkingDriver(language) => format!("a driver in {language} that is known to work"),
        Lack::WorkingCommand { language, message } => {
            format!("a working command under [languages.{language}] ({})", shown(message))
        }
    }
}

/// Renews the doubts that depend on the marks or on the rest of the class.
pub fn renew_doubts(results: &mut Results) {
    if results.problems.is_empty() {
        return renew_in(results.submissions.iter_mut().collect());
    }
    renew_in(results.submissions.iter_mut().flat_map(|row| &mut row.problems).collect());
    for row in &mut results.submissions {
        let each = row.problems.iter().flat_map(|own| {
            open_doubts(own).map(move |doubt| (own.problem.as_deref().unwrap_or_default(), doubt))
        });
        row.doubts = each
            .map(|(name, doubt)| Doubt { message: format!("(on {name}) {}", doubt.message), ..doubt.clone() })
            .collect();
        row.doubts.extend(outdated_override(row));
    }
}

/// A mark that the teacher has given is in doubt only if what it replaced has changed.
pub fn open_doubts(row: &Row) -> impl Iterator<Item = &Doubt> {
    let is_settled = row.teacher.as_ref().is_some_and(|own| own.score.is_some());
    row.doubts.iter().filter(move |doubt| !is_settled || doubt.kind == DoubtKind::Override)
}

fn outdated_override(row: &Row) -> Option<Doubt> {
    let message = "kept your own mark, though the computed one has changed since you gave it. `report --overrides` confirms or replaces it.";
    row.teacher.as_ref()?.replaced.map(|_| Doubt { kind: DoubtKind::Override, message: message.to_owned() })
}

fn renew_in(rows: Vec<&mut Row>) {
    let mut lacking: HashMap<String, usize> = HashMap::new();
    for lack in rows.iter().filter_map(|row| row.lacks.clone()) {
        *lacking.entry(lack).or_default() += 1;
    }
    let disputes = disputed_answers(&rows);
    for (row, disputes) in rows.into_iter().zip(disputes) {
        row.doubts.retain(|doubt| {
            !matches!(
                doubt.kind,
                DoubtKind::Override
                    | DoubtKind::Answer
                    | DoubtKind::Spacing
                    | DoubtKind::Edition
                    | DoubtKind::SharedCause
            )
        });
        row.doubts.extend(outdated_override(row));
        if row.computed_score.is_none_or(|score| score >= row.max_score) {
            continue;
        }
        row.doubts.extend(disputes);
        let mut add = |kind, message: &str| row.doubts.push(Doubt { kind, message: message.to_owned() });
        let has = |verdict| row.cases.iter().any(|case| case.verdict == verdict);
        if has(Verdict::Pe) && row.cases.iter().all(|case| case.verdict.has_right_content()) {
            add(
                DoubtKind::Spacing,
                "lost marks to spacing or letter case alone (PE). --pe-credit 1 forgives that, and a fraction forgives part.",
            );
        }
        if row.written_for.is_some() {
            add(
                DoubtKind::Edition,
                "lost marks for solving ANOTHER EDITION of the problem. --any-edition marks each in the edition that it was written for.",
            );
        }
        if let Some(lack) = row.lacks.as_ref().filter(|lack| lacking[*lack] > 1) {
            add(
                DoubtKind::SharedCause,
                &format!(
                    "failed for lack of {lack}. If the course provides it, make it available and grade again."
                ),
            );
        }
    }
}

pub fn doubt_groups(results: &Results) -> BTreeMap<&Doubt, Vec<&Row>> {
    let mut groups: BTreeMap<&Doubt, Vec<&Row>> = BTreeMap::new();
    for row in &results.submissions {
        for doubt in open_doubts(row) {
            groups.entry(doubt).or_default().push(row);
        }
    }
    groups
}

/// One paragraph for each cause.
pub fn grouped_doubts(results: &Results) -> Vec<String> {
    let paragraph = |(doubt, rows): (&Doubt, Vec<&Row>)| {
        let ids: Vec<String> = rows.iter().map(|row| text::one_line(&row.id, 40)).collect();
        format!(
            "[{}] {} {}\n  Look at {}",
            doubt.kind,
            text::count(rows.len(), "submission"),
            doubt.message,
            ids.join(", ")
        )
    };
    doubt_groups(results).into_iter().map(paragraph).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::examples::graded;

    #[test]
    fn a_lack_is_a_doubt_only_when_it_is_shared_and_spacing_only_while_it_costs_marks() {
        let mut results = graded(&["s01 RE RE", "s02 RE RE", "s03 RE RE", "s04 PE AC", "s05 PE WA"]);
        for (row, lack) in results.submissions.iter_mut().zip(["a", "a", "b"]) {
            row.lacks = Some(lack.to_owned());
        }
        let kinds = |results: &mut Results| {
            results.mark(Default::default());
            renew_doubts(results);
            let of_row = |row: &Row| row.doubts.iter().map(|doubt| doubt.kind.to_string()).collect();
            results.submissions.iter().map(of_row).collect::<Vec<String>>()
        };
        assert_eq!(kinds(&mut results), ["shared-cause", "shared-cause", "", "spacing", ""]);
        results.settings.scheme.pe_credit = 1.0;
        assert_eq!(kinds(&mut results), ["shared-cause", "shared-cause", "", "", ""]);
    }
}
