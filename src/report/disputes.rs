//! Cases on which the class outvotes the stored answer.

use std::collections::{BTreeMap, BTreeSet};

use crate::results::{Doubt, DoubtKind, Row};
use crate::text;
use crate::verdict::Verdict;

/// A wrong solution spoils many answers, and the first few show it.
const MOST_FOR_A_ROW: usize = 3;

/// The distinct programs that accept a stored answer, and those that agree on each other output.
#[derive(Default)]
struct Votes<'a> {
    accepting: BTreeSet<&'a str>,
    by_output: BTreeMap<&'a str, BTreeSet<&'a str>>,
}

/// For each row, a doubt about each case that it lost to an answer which is probably wrong.
pub fn disputed_answers(rows: &[&mut Row]) -> Vec<Vec<Doubt>> {
    let mut votes: BTreeMap<_, Votes> = BTreeMap::new();
    // A program with a known mistake is no witness.
    for row in rows.iter().filter(|row| 2 * row.passed > row.total && row.mistakes.is_empty()) {
        let Some(program) = row.code_hash.as_deref() else { continue };
        for case in &row.cases {
            let own = votes.entry((&row.problem, &case.name)).or_default();
            match &case.output_hash {
                _ if case.verdict.has_right_content() => own.accepting.insert(program),
                Some(output) => own.by_output.entry(output).or_default().insert(program),
                None => false,
            };
        }
    }
    let doubts_of = |row: &Row| {
        let disputed = row.cases.iter().filter(|case| case.verdict == Verdict::Wa).filter_map(|case| {
            let own = votes.get(&(&row.problem, &case.name))?;
            let (agreeing, accepting) = (own.by_output.get(case.output_hash.as_deref()?)?.len(), own.accepting.len());
            let message = format!(
                "lost {} with an output on which {agreeing} different programs agree, while {accepting} accept the \
                 stored answer ({}). Check that answer, and the solution that gave it.",
                text::one_line(&case.name, 60),
                case.message
            );
            (agreeing >= 2 && agreeing > accepting).then_some(Doubt { kind: DoubtKind::Answer, message })
        });
        disputed.take(MOST_FOR_A_ROW).collect()
    };
    rows.iter().map(|row| doubts_of(row)).collect()
}
