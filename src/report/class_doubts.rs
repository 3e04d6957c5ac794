//! The doubts that depend on the marks or on the rest of the class, and so are renewed with the marks.

use std::collections::{BTreeMap, HashMap};

use super::disputes::disputed_answers;
use crate::marks::Override;
use crate::results::{Doubt, DoubtKind, Results, Row};
use crate::verdict::Verdict;

pub fn mark(results: &mut Results, overrides: BTreeMap<String, Override>) {
    results.mark(overrides);
    renew_doubts(results);
}

fn renew_doubts(results: &mut Results) {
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
            mark(results, Default::default());
            let of_row = |row: &Row| row.doubts.iter().map(|doubt| doubt.kind.to_string()).collect();
            results.submissions.iter().map(of_row).collect::<Vec<String>>()
        };
        assert_eq!(kinds(&mut results), ["shared-cause", "shared-cause", "", "spacing", ""]);
        results.settings.scheme.pe_credit = 1.0;
        assert_eq!(kinds(&mut results), ["shared-cause", "shared-cause", "", "", ""]);
    }
}
