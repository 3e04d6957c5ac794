//! Shows findings, for one student and for the whole class. A *finding* is a source line at which a
//! failing program goes wrong, with what is wrong there.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::phrases::{short_id, short_name, short_path};
use super::style::{STRONG, heading, indented, indented_paragraph, paint, paragraph};
use super::wording::shape_cause;
use crate::results::{FindingKind, Results, WordedFinding};
use crate::text;

/// Whether the reader may learn what is in the cases that are hidden from students.
#[derive(Clone, Copy, PartialEq)]
pub enum HiddenCases {
    Secret,
    Revealed,
}

/// Quotes the line of each finding in one program, and explains it.
pub fn findings_text(findings: &[WordedFinding], hidden_cases: HiddenCases) -> String {
    if findings.is_empty() {
        return String::new();
    }
    let sections: Vec<String> = findings
        .iter()
        .map(|finding| finding_text(finding, hidden_cases))
        .collect();
    // The line that prints a wrong output is often not the one to mend.
    let title = match findings[0].kind {
        FindingKind::WrongOutput => "Where it shows in the output",
        _ => "Where it went wrong",
    };
    heading(title) + &sections.join("\n")
}

fn finding_text(finding: &WordedFinding, hidden_cases: HiddenCases) -> String {
    let place = short_path(&format!("{}{}", finding.file, finding.place_in_file()));
    let mut output = format!("  {}{}\n", paint(STRONG, place), input_phrase(finding));
    output += &indented(&finding.line_text);
    output += &indented_paragraph(&finding.message);

    // The detail is the original message of a debugging tool, and may quote values from a hidden
    // case. A finding is `public` if its detail is known to be safe.
    let may_show_detail = finding.public || hidden_cases == HiddenCases::Revealed;
    if may_show_detail && !finding.detail.is_empty() {
        output += &indented_paragraph(&format!("({})", finding.detail));
    }
    output
}

/// Other cases may fail for other reasons, so a finding says on which it was made.
fn input_phrase(finding: &WordedFinding) -> String {
    match &finding.case_name {
        Some(_) if finding.is_on_shrunk_input => ", on the smallest failing input".to_owned(),
        Some(name) => format!(", on the case {}", short_name(name)),
        None => String::new(),
    }
}

/// Groups the class by the likeliest cause of each failure, and by the shapes of the wrong outputs.
/// The commonest comes first. Each line is like "2 students divided by zero: s01, s07".
pub fn causes_text(results: &Results) -> String {
    let mut groups: Vec<(&str, Vec<String>)> = ids_by_cause(results).into_iter().collect();
    groups.sort_by_key(|(_cause, ids)| Reverse(ids.len()));

    let mut output = String::new();
    for (cause, ids) in groups {
        let students = text::count(ids.len(), "student");
        output += &paragraph(&format!("{students} {cause}: {}", text::list(&ids)));
    }
    output
}

fn ids_by_cause(results: &Results) -> BTreeMap<&str, Vec<String>> {
    let mut groups: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for row in &results.rows {
        for result in &row.problems {
            // The findings are sorted with the likeliest cause first.
            let likeliest_cause = result
                .explanation
                .findings
                .first()
                .filter(|finding| finding.kind != FindingKind::WrongOutput)
                .map(|finding| finding.cause.as_str());
            let mut causes: Vec<&str> = result.shapes().into_iter().map(shape_cause).collect();
            causes.extend(likeliest_cause);
            for cause in causes {
                groups
                    .entry(cause)
                    .or_default()
                    .push(short_id(&row.owner.id));
            }
        }
    }

    // A student who has the same cause in several problems counts once. Such repeats are next to
    // each other, because the ids were added student by student.
    for ids in groups.values_mut() {
        ids.dedup();
    }
    groups
}
