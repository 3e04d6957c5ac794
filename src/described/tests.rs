//! Tests descriptions of inputs as a whole: what is generated is valid and reads back, errors say
//! what is wrong and where, named cases are what their names say, and shrinking keeps inputs valid.
//!
//! A *description* states the form of a problem's input, as `EXAMPLE` below does. It has fields in
//! braces, and directives that start with `@`. A *named case*, such as `all-negative`, is an input
//! that is generated to test one thing. *Shrinking* makes a failing input simpler step by step.

use proptest::prelude::{
    Strategy, TestCaseError, any, prop, prop_assert, prop_assert_eq, proptest,
};
use proptest::sample::Index;

use super::english::in_words;
use super::events::{Recording, recorded_choices};
use super::extremes::{End, ExtremeInput};
use super::parser::{self, DescriptionError};
use super::reader::read_input;
use super::shrinking::replay;
use super::tree::Description;
use super::{DescribedInput, DescriptionFile, DescriptionSource};
use crate::problem::{CaseKind, Generator, Invocation, Rng, Shrinker, SizeBounds, Validator};

/// Describes an input that has a line with the counts `n` and `q`, a line with `n` numbers, and
/// then `q` lines that each hold an `add` or a `find` command.
const EXAMPLE: &str = "
{n: int 1..100} {q: int 1..50}
{list n int -10^9..10^9}
@repeat q
  @either
    add {int 1..n} {real 0.00..9.99}
  @or
    find {text /[a-z]{1,10}/}
  @end
@end";
const PERMUTATION: &str = "{n: int 5..5}\n{list n int 1..n distinct}";
const UNEQUAL_PAIR: &str = "{a: int 1..99} {b: int 1..99}\n@require a != b";

/// Pieces from which random descriptions are put together, in any order. Between them, they use
/// every kind of field and directive. Their meaning does not matter. They can all use the name `n`.
const PIECES: &[&str] = &[
    "{list n int -5..5 sorted}",
    "{list 0..n int 1..2*n distinct} end",
    "{list n real -1.5..1.5 sorted distinct}",
    "{list n/2 text /[a-c]{1,3}/ distinct sorted}",
    "x {list n-1 chars 2 /[ab ]/}",
    "{int -10^30..10^30},{int 0..99}{int 0..9}",
    r"{text /(ab|c\/){0,3}[0-9]?-?/}\{é",
    "{chars 0..n /[ -~]/}.",
    "{grid n 2..4 /[.#a-c]/ once \"SG\"}\n=",
    "{grid 1..2 n /./}\n\\@",
    "{tree n}",
    "{graph n n-1..2*n connected}\n=",
    "{graph n 0..9}\n=",
    "@repeat 0..3\n{a: int 1..n} {b: int a..n+1}\n\
     @require a < b and (b % 2 == 0 or a = 1)\n@end\n0",
    "@repeat n\n@either\n{s: text /[xy]{1,4}/} {int 0..len(s)}\n@or\n\n@or\n@end\n;\n@end",
    "@repeat 1\n{low: real 0.00..9.00} {real low..min(9.5, low + 1)}\n@end",
];

/// Matches what is put into a description to damage it: up to two of the characters that mean
/// something in it, or a keyword such as `@end` or `len(`.
const DESCRIPTION_DAMAGE: &str = concat!(
    r"[{}@/\\:.^()\-+*%<=0-9a-e \né\[\],]{0,2}",
    r"|@end|@or|\.\.|len\(|sorted|once|int |list n |min\(",
);
/// Matches what replaces one byte of an input to damage it.
const INPUT_DAMAGE: &str = "[-0-9. \nSa]{0,2}";

/// Pieces from which random lines of arguments are put together. They too can use the name `n`.
const ARGUMENT_PIECES: &[&str] = &[
    "-v",
    r"--size={int -9..n}x{real 0.0..9.9} \@\{é",
    "{text /[ -~]{0,6}/}",
    r#"{text /(a b|'|"|\\|\t|#)?/}"#,
    "{list n int -5..20 sorted distinct}",
    "{list 0..n text /[a ]{0,4}/ sorted distinct} --",
    "{list 0..2 chars 0..n /[ab]/} --",
];

/// Opens a description as if it started on line 2 of a file named `f`. An error on its first line
/// is therefore reported at `f:2`.
fn open(text: &str) -> anyhow::Result<DescribedInput> {
    let source = DescriptionSource {
        arguments: None,
        input: Some(file_with("input", text)),
    };
    let extra_validator = None;
    DescribedInput::new(source, extra_validator)
}

fn file_with(key: &'static str, description: &str) -> DescriptionFile {
    DescriptionFile {
        name: "f".into(),
        text: format!("{key} = '''\n{description}'''"),
        key,
        description: description.to_owned(),
    }
}

fn parse(text: &str) -> Result<Description, DescriptionError> {
    let no_arguments = None;
    parser::parse(no_arguments, Some(text))
}

fn with_stdin(stdin: impl AsRef<[u8]>) -> Invocation {
    Invocation::from(stdin.as_ref().to_vec())
}

/// A description of arguments, with or without a description of standard input that uses their `n`.
fn any_description_with_arguments() -> impl Strategy<Value = DescriptionSource> {
    let arguments = prop::collection::vec(prop::sample::select(ARGUMENT_PIECES), 0..4);
    let input = prop::option::of(prop::sample::select(PIECES));
    (arguments, input).prop_map(|(pieces, input_text)| {
        let arguments_text = format!("{{n: int 1..12}} {}", pieces.join(" "));
        DescriptionSource {
            arguments: Some(file_with("arguments", &arguments_text)),
            input: input_text.map(|text| file_with("input", text)),
        }
    })
}

fn any_description() -> impl Strategy<Value = String> {
    let pieces = prop::collection::vec(prop::sample::select(PIECES), 1..4);
    pieces.prop_map(|lines| format!("{{n: int 1..12}}\n{}", lines.join("\n")))
}

/// A description in which a few short stretches are replaced by other bits of the language.
fn damaged_description() -> impl Strategy<Value = String> {
    // An edit is a position, a count of characters to remove, and their replacement.
    let any_edit = (any::<Index>(), 0..4usize, DESCRIPTION_DAMAGE);
    let any_edits = prop::collection::vec(any_edit, 1..4);
    (any_description(), any_edits).prop_map(|(text, edits)| {
        let mut characters: Vec<char> = text.chars().collect();
        for (position, length, replacement) in edits {
            let start = position.index(characters.len());
            let end = characters.len().min(start + length);
            characters.splice(start..end, replacement.chars());
        }
        characters.into_iter().collect()
    })
}

fn generate(described_input: &DescribedInput, kind: CaseKind, seed: u64) -> Option<Vec<u8>> {
    let stream = 0;
    let mut rng = Rng::new(seed, stream);
    described_input
        .generate(kind, &SizeBounds::default(), &mut rng)
        .ok()?
        .map(|input| input.stdin)
}

fn random_input(described_input: &DescribedInput, seed: u64) -> Vec<u8> {
    // Sizes go from 1 to 100.
    let size = 1 + (seed % 100) as u32;
    generate(described_input, CaseKind::Random { size }, seed).unwrap()
}

/// The input of the named case with this index if there is one, and otherwise a random input.
fn named_or_random_input(
    described_input: &DescribedInput,
    case_index: usize,
    seed: u64,
) -> Vec<u8> {
    if case_index < described_input.named_cases().len()
        && let Some(input) = generate(described_input, CaseKind::Named(case_index), seed)
    {
        return input;
    }
    random_input(described_input, seed)
}

fn named_input(text: &str, case_name: &str) -> String {
    let described_input = open(text).unwrap();
    let names = described_input.named_cases();
    let Some(case_index) = names.iter().position(|name| *name == case_name) else {
        panic!("{case_name} is not among {names:?}");
    };
    // The generator can give up on one seed, so up to 60 seeds are tried.
    let input =
        (0..60).find_map(|seed| generate(&described_input, CaseKind::Named(case_index), seed));
    String::from_utf8(input.unwrap()).unwrap()
}

fn has_named_case(text: &str, case_name: &str) -> bool {
    open(text).unwrap().named_cases().contains(&case_name)
}

/// The list on the second line of one of the named cases of `EXAMPLE`.
fn example_list(case_name: &str) -> Vec<i64> {
    let input = named_input(EXAMPLE, case_name);
    let list_line = input.lines().nth(1).unwrap();
    list_line
        .split(' ')
        .map(|word| word.parse().unwrap())
        .collect()
}

#[track_caller]
fn assert_description_refused(text: &str, expected_message: &str) {
    let error = open(text).err().unwrap().to_string();
    assert!(error.contains(expected_message), "{error}");
}

#[track_caller]
fn assert_input_refused(text: &str, input: &str, expected_message: &str) {
    let error = open(text)
        .unwrap()
        .validate(&with_stdin(input))
        .unwrap_err()
        .to_string();
    assert!(error.contains(expected_message), "{error}");
}

#[track_caller]
fn assert_input_accepted(text: &str, input: &str) {
    open(text).unwrap().validate(&with_stdin(input)).unwrap();
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    /// A choice is one random decision of the generator, such as a number's value or a list's
    /// length. Reading an input recovers its choices, and replaying those must write the same input
    /// again.
    #[test]
    fn a_generated_input_is_valid_and_reads_back_into_its_choices(
        text in any_description(),
        // An index past the last named case gives a random input.
        case_index in 0..90usize,
        seed: u64,
    ) {
        let description = parse(&text).unwrap();
        let input = named_or_random_input(&open(&text).unwrap(), case_index, seed);
        let input_text = String::from_utf8_lossy(&input);

        let events = read_input(&description, &input, Recording::Everything)
            .map_err(|flaw| TestCaseError::fail(format!("{flaw}\n{input_text}")))?;
        let rewritten = replay(&description, recorded_choices(&events).collect()).unwrap();

        prop_assert_eq!(String::from_utf8_lossy(&rewritten), input_text);
    }

    #[test]
    fn a_shrunk_input_is_valid_and_is_not_longer(text in any_description(), seed: u64) {
        let described_input = open(&text).unwrap();
        let input = with_stdin(random_input(&described_input, seed));

        for simpler_input in described_input.simpler_inputs(&input).take(60) {
            prop_assert!(simpler_input.input.size() <= input.size());
            prop_assert!(simpler_input.input != input);
            let is_valid = described_input.validate(&simpler_input.input).is_ok();
            prop_assert!(is_valid, "{}", String::from_utf8_lossy(&simpler_input.input.stdin));
        }
    }

    #[test]
    fn generated_and_shrunk_arguments_are_valid_and_survive_their_file(
        source in any_description_with_arguments(),
        case_index in 0..60usize,
        seed: u64,
    ) {
        let described_input = DescribedInput::new(source, None).unwrap();
        let kind = if case_index < described_input.named_cases().len() {
            CaseKind::Named(case_index)
        } else {
            CaseKind::Random { size: 1 + (seed % 100) as u32 }
        };
        let sizes = SizeBounds::default();
        let mut rng = Rng::new(seed, 0);
        let Some(input) = described_input.generate(kind, &sizes, &mut rng).unwrap() else {
            return Ok(());
        };

        let mut invocations = vec![input.clone()];
        for simpler_input in described_input.simpler_inputs(&input).take(40) {
            prop_assert!(simpler_input.is_written_afresh && simpler_input.input != input);
            invocations.push(simpler_input.input);
        }
        for invocation in invocations {
            let validation = described_input.validate(&invocation);
            prop_assert!(validation.is_ok(), "{:?}: {:?}", invocation, validation);
            let line = invocation.arguments_line().unwrap();
            prop_assert_eq!(shlex::split(&line), Some(invocation.arguments));
        }
    }

    #[test]
    fn damaged_arguments_are_parsed_or_refused_at_a_real_offset(text in damaged_description()) {
        let line = text.replace('\n', " ");
        if let Err(error) = parser::parse(Some(&line), None) {
            prop_assert!(line.is_char_boundary(error.offset));
        }
    }

    #[test]
    fn a_damaged_description_is_parsed_or_refused_at_a_real_offset(text in damaged_description()) {
        match parse(&text) {
            Ok(description) => {
                // `in_words` puts a description into English, and joins the parts with "; then". If
                // the last part had no words, the sentence would end in "; then .".
                let has_empty_phrase = in_words(&description).contains("; then .");
                prop_assert!(!has_empty_phrase);
            }
            Err(error) => {
                prop_assert!(text.is_char_boundary(error.offset));
                prop_assert!(!error.message.is_empty());
            }
        }
    }

    #[test]
    fn a_damaged_input_is_read_or_refused_at_a_real_line(
        text in any_description(),
        seed: u64,
        position: Index,
        replacement in INPUT_DAMAGE,
    ) {
        let described_input = open(&text).unwrap();
        let mut input = random_input(&described_input, seed);
        let offset = position.index(input.len());
        input.splice(offset..=offset, replacement.bytes());

        match read_input(&parse(&text).unwrap(), &input, Recording::Nothing) {
            Ok(_) => {
                for simpler_input in described_input.simpler_inputs(&with_stdin(&input)).take(9) {
                    prop_assert!(described_input.validate(&simpler_input.input).is_ok());
                }
            }
            Err(flaw) => {
                let (line, _column) = flaw.line_and_column.unwrap();
                let line_count = input.split(|&byte| byte == b'\n').count();
                prop_assert!(line <= line_count);
            }
        }
    }
}

#[test]
fn a_name_that_is_not_in_scope_is_refused() {
    assert_description_refused(
        "{n: int 1..9}\n{list m int 1..9}",
        "f:3:7: the name `m` is not known here; give it",
    );
    // The name `a` is defined inside the repeat, and so goes out of scope at the `@end`.
    assert_description_refused(
        "@repeat 2\n{a: int 1..2}\n@end\n{int 1..a}",
        "a name ends with its repeat",
    );
}

#[test]
fn badly_written_bounds_are_refused_with_a_remedy() {
    assert_description_refused(
        "{int 1..1e9}",
        "f:2:10: a letter follows this number; write 10^9",
    );
    assert_description_refused("{int 9..1}", "f:2:6: no number lies in this range");
    // The bounds of a `real` must show its number of decimals. The message gives this example.
    assert_description_refused("{real 0..1}", "0.00..9.99");
}

#[test]
fn a_pattern_with_no_greatest_length_is_refused() {
    assert_description_refused(
        "{text /[a-z]+/}",
        "f:2:8: this pattern has no greatest length",
    );
}

#[test]
fn an_unclosed_block_is_refused_at_its_directive() {
    assert_description_refused("x\n  @repeat 2\ny", "f:3:3: this is never closed; add @end");
}

#[test]
fn a_description_that_no_input_meets_is_refused() {
    assert_description_refused(
        "{a: int 1..5}\n@require a > 5",
        "f:3:1: no input was found that meets this",
    );
    assert_description_refused("{list 9 int 1..5 distinct}", "f:2:1: no input was found");
}

#[test]
fn a_description_that_exceeds_a_limit_is_refused() {
    assert_description_refused("{list 10^12 int 1..5}", "could pass 64 MiB");
    let deep_brackets = format!("{{int 1..{}", "(".repeat(9000));
    assert_description_refused(&deep_brackets, "more than 100 terms");
    assert_description_refused(&"@repeat 2\n".repeat(99), "may nest 16 deep");
}

#[test]
fn a_broken_constraint_is_quoted_with_the_values_of_its_names() {
    assert_input_refused(
        EXAMPLE,
        "2 1\n5 6\nadd 3 1.00\n",
        "3:5: 3 is out of range; the description has `{int 1..n}`, where n is 2",
    );
    assert_input_refused(
        "{a: int 0..9} {b: int 0..9}\n@require a+b > 0",
        "0 0",
        "`@require a+b > 0`, where a is 0, b is 0",
    );
}

#[test]
fn an_input_of_the_wrong_form_is_told_what_was_expected() {
    assert_input_refused(
        EXAMPLE,
        "2 1\n5\nfind a\n",
        "2:2: expected a space and item 2, and found the end of the line",
    );
    assert_input_refused(
        EXAMPLE,
        "1 1\n5\nadd 1 1.5\n",
        "3:7: expected a number written with exactly 2 decimals",
    );
    assert_input_refused(
        EXAMPLE,
        "1 1\n5\nfind a\nfind b\n",
        "4:1: expected the end of the input",
    );
}

#[test]
fn a_sorted_list_is_compared_by_value() {
    assert_input_refused(
        "{list 3 int 1..20 sorted}",
        "2 10 9",
        "1:6: `9` is less than the item before it",
    );
}

#[test]
fn a_tree_must_be_connected() {
    // Each line is an edge, and no edge reaches node 4.
    assert_input_refused("{tree 4}", "1 2\n2 3\n3 1\n", "do not join all the nodes");
}

#[test]
fn a_graph_may_not_have_an_edge_twice() {
    assert_input_refused(
        "{graph 10^5 2}",
        "1 2\n2 1\n",
        "2:1: this edge is a loop, or is there twice",
    );
}

#[test]
fn a_grid_may_not_have_a_marker_twice() {
    // `once "S"` makes `S` a marker, which must occur exactly once.
    assert_input_refused(
        "{grid 2 2 /./ once \"S\"}",
        "S.\n.S\n",
        "2:2: this is a second `S`",
    );
}

#[test]
fn endless_backtracking_is_given_up() {
    // The pattern can split the 99 letters into groups in a vast number of ways, and every way then
    // fails for lack of a `b`.
    assert_input_refused("{text /(a{1,9}){1,40}b/}", &"a".repeat(99), "was given up");
}

#[test]
fn white_space_at_the_end_of_a_line_may_be_added_or_left_out() {
    assert_input_accepted(EXAMPLE, "1 1  \n5\t\nfind a");
    assert_input_accepted("{n: int 0..1} {list n int 1..2}", "0\n\n");
}

#[test]
fn division_rounds_down_and_a_power_binds_tighter_than_a_minus() {
    // The lower bound is -7/2, which is -3.5 and rounds down to -4.
    // In the upper bound, -10^2 is -100. Then -100 % 97 is 94, and 94 - 98 is -4 too.
    assert_input_accepted("{int -7/2..-10^2%97-98}", "-4");
}

#[test]
fn the_cases_named_for_ends_are_at_those_ends() {
    // In `EXAMPLE`, the list's length `n` is from 1 to 100, and its values are from -10^9 to 10^9.
    assert_eq!(example_list("all-at-most"), [1_000_000_000; 100]);
    assert_eq!(example_list("least-sum"), [-1_000_000_000; 100]);
    // This case puts everything one above its minimum, including the length, which becomes 2.
    assert_eq!(example_list("all-next-to-least"), [-999_999_999; 2]);
    assert_eq!(example_list("n-at-most").len(), 100);
    assert_eq!(example_list("n-at-least").len(), 1);
}

#[test]
fn all_negative_has_only_negative_values() {
    assert!(example_list("all-negative").iter().all(|&value| value < 0));
}

#[test]
fn long_ascending_is_long_and_sorted() {
    // The list may have 100 items, and a long list has at least half of its maximum.
    let list = example_list("long-ascending");
    assert!(list.is_sorted());
    assert!(list.len() >= 50);
}

#[test]
fn nearly_mirrored_differs_from_a_mirrored_list_in_one_pair() {
    fn count_unmirrored(list: &[i64]) -> usize {
        let opposites = list.iter().zip(list.iter().rev());
        opposites
            .filter(|(value, opposite)| value != opposite)
            .count()
    }

    assert_eq!(count_unmirrored(&example_list("mirrored")), 0);
    // The one pair that differs is counted twice, once from each end.
    assert_eq!(count_unmirrored(&example_list("nearly-mirrored")), 2);
}

#[test]
fn a_run_of_one_branch_starts_with_only_that_branch() {
    // `EXAMPLE` chooses between the commands `add` (branch 1) and `find` (branch 2). A case's name
    // identifies such a choice by the line of its `@either`.
    let case_with_many_finds = "line-4-branch-2-run";
    let input = named_input(EXAMPLE, case_with_many_finds);
    let lines_before_commands = 2;
    for command in input.lines().skip(lines_before_commands).take(20) {
        assert!(command.starts_with("find"));
    }
}

#[test]
fn a_path_and_a_star_have_their_shapes() {
    fn greatest_degree(case_name: &str) -> usize {
        let input = named_input("{n: int 20..20}\n{tree n}", case_name);
        let mut degrees = [0; 20];
        // The first word is `n`. Each later word is one end of an edge: a node from 1 to 20.
        for node in input.split_whitespace().skip(1) {
            degrees[node.parse::<usize>().unwrap() - 1] += 1;
        }
        degrees.into_iter().max().unwrap()
    }

    assert_eq!(greatest_degree("path"), 2);
    assert_eq!(greatest_degree("star"), 19);
}

#[test]
fn class_edges_has_only_the_first_and_last_letters() {
    // The edges of a character class are the ends of its ranges, such as `a` and `z` for `a-z`.
    let input = named_input("{chars 9 /[a-zA-Z]/}", "class-edges");
    assert!(input.trim().chars().all(|letter| "azAZ".contains(letter)));
}

#[test]
fn a_case_that_does_not_apply_is_left_out() {
    for case_name in ["all-negative", "path", "mirrored"] {
        assert!(!has_named_case("{int 1..9}", case_name), "{case_name}");
    }
}

#[test]
fn a_case_that_the_constraints_rule_out_is_left_out() {
    assert!(!has_named_case(PERMUTATION, "all-equal"));
    assert!(!has_named_case(UNEQUAL_PAIR, "ties"));
    assert!(!has_named_case("{list 5 int 1..9 sorted}", "descending"));
    // The two ranges have no number in common.
    assert!(!has_named_case("{int 1..31}/{int 1900..2100}", "all-equal"));
}

#[test]
fn a_list_keeps_its_shape_when_it_is_made_distinct() {
    assert_eq!(named_input(PERMUTATION, "descending"), "5\n5 4 3 2 1\n");
}

#[test]
fn a_constraint_moves_values_only_a_little_from_their_ends() {
    // This case wants both numbers at their minimum, 1, but the two must differ.
    let pair = named_input(UNEQUAL_PAIR, "all-at-least");
    assert!(pair == "1 2\n" || pair == "2 1\n");
}

#[test]
fn the_least_grid_grows_only_as_far_as_its_markers_need() {
    let grid = named_input("{grid 1..9 1..9 /[.]/ once \"SG\"}", "all-at-least");
    // The smallest grid has one cell, but the markers `S` and `G` need a cell each.
    assert_eq!(grid.replace('\n', "").len(), 2);
}

#[test]
fn shrinking_ends_at_a_list_of_one_and_values_near_zero() {
    let described_input = open(EXAMPLE).unwrap();
    let mut input = named_input(EXAMPLE, "long-mirrored").into_bytes();

    // The imagined program fails on any input that has a negative number.
    while let Some(still_failing) = described_input
        .simpler_inputs(&with_stdin(&input))
        .find(|simpler_input| simpler_input.input.stdin.contains(&b'-'))
    {
        input = still_failing.input.stdin;
    }

    let smallest = String::from_utf8_lossy(&input);
    assert!(smallest == "1 1\n-1\nadd 1 0.00\n" || smallest == "1 1\n-1\nfind a\n");
}

/// Whether arithmetic alone shows that the input at this end of every range is too large.
fn is_plainly_too_large(text: &str, end: End) -> bool {
    let description = parse(text).ok().unwrap();
    let input = ExtremeInput::new(&description, end);
    input.oversized_piece().is_some()
}

#[test]
fn arithmetic_finds_an_input_that_is_too_large() {
    let nested_pattern = "{text /((((a{1000}){1000}){1000}){1000})/}";
    assert!(is_plainly_too_large(nested_pattern, End::Least));

    let nested_repeats = format!("{}x\n{}", "@repeat 1..4\n".repeat(16), "@end\n".repeat(16));
    assert!(is_plainly_too_large(&nested_repeats, End::Greatest));
    assert!(!is_plainly_too_large(&nested_repeats, End::Least));

    let square = "{n: int 1..10^5}\n@repeat n\n{list n int 0..9}\n@end";
    assert!(is_plainly_too_large(square, End::Greatest));
}

#[test]
fn a_size_that_a_constraint_rules_out_is_not_refused() {
    let text = "{n: int 1..10^5} {m: int 1..10^5}\n@require n * m <= 100\n{grid n m /[ab]/}";
    assert!(!is_plainly_too_large(text, End::Greatest));
}

#[test]
fn a_distinct_list_that_cannot_reach_its_length_gets_a_warning() {
    for (field, warning) in [
        ("{list n text /[ab]/ distinct}", "`n` never passes 2,"),
        (
            "{list n text /[ab]{1,2}|xy/ distinct}",
            "`n` never passes 7,",
        ),
        ("{list n chars 2 /[abc]/ distinct}", "`n` never passes 9,"),
        ("{list n int 1..5 distinct}", "`n` never passes 5,"),
        ("{list 1..9 int 1..5 distinct}", "length never passes 5,"),
    ] {
        let described_input = open(&format!("{{n: int 1..100}}\n{field}")).unwrap();
        let warnings = described_input.warnings().concat();
        assert!(warnings.contains(warning), "{field}: {warnings}");
    }
}

#[test]
fn a_distinct_list_with_enough_items_keeps_its_generator_and_gets_no_warning() {
    let described_input = open("{n: int 1..100}\n{list n text /[a-z]{2}/ distinct}").unwrap();
    assert!(described_input.warnings().is_empty());
    assert!(described_input.earlier_generator().is_none());
}

#[test]
fn a_title_speaks_of_a_field_by_its_name_if_it_has_one() {
    let described_input = open(EXAMPLE).unwrap();
    let title = |name| described_input.title_of_case(name).unwrap();

    assert_eq!(title("n-at-least"), "`n` is at its smallest");
    assert_eq!(
        title("line-2-item-at-most"),
        "An item of a list is at its largest"
    );
    assert_eq!(
        title("line-5-field-1-at-most"),
        "One number is at its largest"
    );
    assert_eq!(
        title("line-4-branch-2-run"),
        "One kind of line comes many times"
    );
    assert_eq!(described_input.title_of_case("unknown"), None);
}
