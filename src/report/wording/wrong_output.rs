//! Says what a statement has to do with a wrong output. The words never call it the mistake, since
//! that is often in the lines that worked out what it prints.

use crate::compare::{Lines, Shape, SpacingFault, TextFault, WrongSpot};
use crate::explain::{Role, ShownValue, WrongOutput};

pub fn role_sentence(wrong_output: &WrongOutput) -> &'static str {
    let is_empty = wrong_output.shape == Shape::Empty;
    let has_no_answer = wrong_output.shape == Shape::MissingLines(Lines::All);
    match wrong_output.role {
        Role::Printed(WrongSpot::AfterMissingLine(_)) => {
            "A line of the answer should have come before what is printed here."
        }
        Role::Printed(WrongSpot::EndOfShortLine(_)) => {
            "The output is right up to what is printed here, and does not go on as it should."
        }
        Role::Printed(WrongSpot::LastWithoutAnswer(_)) => {
            "The last thing is printed here, and the right answer is not in the output."
        }
        Role::Printed(_) => "The first wrong part of the output is printed here.",
        Role::ReturnedBefore => {
            "This was your last function to return before the test printed something wrong."
        }
        Role::EndedProgram if is_empty => "The program ended here, and its output was still empty.",
        Role::EndedProgram if has_no_answer => {
            "The program ended here, without printing the answer."
        }
        Role::EndedProgram => "The program ended here, before it had printed all of the answer.",
        Role::EndedFunction if is_empty => "Your function ended here, and no result was printed.",
        Role::EndedFunction => {
            "Your function ended here, and a part of the answer was never printed."
        }
    }
}

/// A beginner would otherwise stare at a statement that only prints a result.
pub fn advice_sentence(wrong_output: &WrongOutput) -> &'static str {
    match (wrong_output.role, wrong_output.shape) {
        (Role::Printed(_), Shape::Number { .. }) => "Check how the number is calculated.",
        (
            Role::Printed(_),
            Shape::Text(
                TextFault::OtherWord
                | TextFault::SomeMissing
                | TextFault::SomeExtra
                | TextFault::Other,
            ),
        ) => "The mistake may be earlier, in a calculation or a condition.",
        (
            Role::Printed(WrongSpot::FirstWrongCharacter(_)),
            Shape::Spacing(
                SpacingFault::MissingSpace
                | SpacingFault::MissingLineBreak
                | SpacingFault::MissingBlankLine,
            ),
        ) => "What is missing may belong at the end of what was printed before.",
        (Role::ReturnedBefore, _) => {
            "If the test made several calls, the mistake may be in an earlier one."
        }
        _ => "",
    }
}

/// A sentence such as "Before this line ran, `a` was 2." It is empty if there are no values.
pub fn values_sentence(values: &[ShownValue]) -> String {
    let clauses: Vec<String> = values
        .iter()
        .map(|value| format!("`{}` was {}", value.name, value.text))
        .collect();
    match &clauses[..] {
        [] => String::new(),
        [only] => format!("Before this line ran, {only}."),
        [earlier @ .., last] => format!("Before this line ran, {} and {last}.", earlier.join(", ")),
    }
}
