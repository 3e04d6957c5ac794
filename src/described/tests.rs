//! Properties of the whole: what is generated validates and reads back, and shrinking keeps it valid.

use proptest::prelude::*;

use super::events::{Record, choices};
use super::reader::read;
use super::shrinking::replay;
use super::{Described, Origin, lines};
use crate::problem::{CaseKind, Generator, Rng, Shrinker, Sizes, Validator};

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

/// Lines that use every field and directive, and that can follow one another in any order.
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
    "@repeat 0..3\n{a: int 1..n} {b: int a..n+1}\n@require a < b and (b % 2 == 0 or a = 1)\n@end\n0",
    "@repeat n\n@either\n{s: text /[xy]{1,4}/} {int 0..len(s)}\n@or\n\n@or\n@end\n;\n@end",
    "@repeat 1\n{low: real 0.00..9.00} {real low..min(9.5, low + 1)}\n@end",
];

fn described(text: &str) -> anyhow::Result<Described> {
    Described::new(
        text,
        Origin {
            file: "f".into(),
            document: format!("input = '''\n{text}'''"),
        },
        None,
    )
}

fn any_description() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 1..4)
        .prop_map(|own| format!("{{n: int 1..12}}\n{}", own.join("\n")))
}

/// A description with some of its bytes dropped, doubled or replaced by others of the language.
fn damaged_description() -> impl Strategy<Value = String> {
    let word = r"[{}@/\\:.^()\-+*%<=0-9a-e \né\[\],]{0,2}|@end|@or|\.\.|len\(|sorted|once|int |list n |min\(";
    (
        any_description(),
        prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, word), 1..4),
    )
        .prop_map(|(text, edits)| {
            let mut characters: Vec<char> = text.chars().collect();
            for (at, length, word) in edits {
                let at = at.index(characters.len());
                characters.splice(at..characters.len().min(at + length), word.chars());
            }
            characters.into_iter().collect()
        })
}

fn generated(own: &Described, recipe: usize, seed: u64) -> Option<Vec<u8>> {
    let kind = match recipe < own.recipes().len() {
        true => CaseKind::Recipe(recipe),
        false => CaseKind::Random {
            size: 1 + (seed % 100) as u32,
        },
    };
    own.generate(kind, &Sizes::default(), &mut Rng::new(seed, 0))
        .ok()?
}

fn by_recipe(text: &str, name: &str) -> String {
    let own = described(text).unwrap();
    let recipe = own
        .recipes()
        .iter()
        .position(|own| *own == name)
        .unwrap_or_else(|| panic!("{:?}", own.recipes()));
    String::from_utf8(
        (0..60)
            .find_map(|seed| generated(&own, recipe, seed))
            .unwrap(),
    )
    .unwrap()
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn what_is_generated_validates_and_reads_back_into_its_choices(text in any_description(), recipe in 0..90usize, seed: u64) {
        let (own, tree) = (described(&text).unwrap(), lines::parse(&text).unwrap());
        let input = generated(&own, recipe, seed).or_else(|| generated(&own, usize::MAX, seed)).unwrap();
        let shown = String::from_utf8_lossy(&input).into_owned();
        let events = read(&tree, &input, Record::Everything).map_err(|flaw| TestCaseError::fail(format!("{flaw}\n{shown}")))?;
        let again = replay(&tree, choices(&events).map(|(_, site, value)| (site, value))).unwrap();
        prop_assert_eq!(String::from_utf8_lossy(&again), shown);
    }

    #[test]
    fn every_shrunk_input_is_valid_and_no_longer(text in any_description(), seed: u64) {
        let own = described(&text).unwrap();
        let input = generated(&own, usize::MAX, seed).unwrap();
        for smaller in own.smaller(&input).take(60) {
            prop_assert!(smaller.input.len() <= input.len() && smaller.input != input);
            prop_assert!(own.validate(&smaller.input).is_ok(), "{}", String::from_utf8_lossy(&smaller.input));
        }
    }

    #[test]
    fn a_damaged_description_is_parsed_or_refused_at_one_of_its_places(text in damaged_description()) {
        match lines::parse(&text) {
            Ok(tree) => prop_assert!(!super::words::in_words(&tree).contains("; then .")),
            Err(slip) => prop_assert!(text.is_char_boundary(slip.offset) && !slip.message.is_empty()),
        }
    }

    #[test]
    fn a_damaged_input_is_read_or_refused_at_one_of_its_lines(
        text in any_description(), seed: u64, at: prop::sample::Index, word in "[-0-9. \nSa]{0,2}",
    ) {
        let own = described(&text).unwrap();
        let mut input = generated(&own, usize::MAX, seed).unwrap();
        let at = at.index(input.len());
        input.splice(at..=at, word.bytes());
        match read(&lines::parse(&text).unwrap(), &input, Record::Nothing) {
            Ok(_) => prop_assert!(own.smaller(&input).take(9).all(|smaller| own.validate(&smaller.input).is_ok())),
            Err(flaw) => prop_assert!(flaw.place.unwrap().0 <= input.split(|&byte| byte == b'\n').count()),
        }
    }
}

#[test]
fn a_slip_gets_its_line_its_column_and_a_remedy() {
    for (text, said) in [
        (
            "{n: int 1..9}\n{list m int 1..9}",
            "f:3:7: the name `m` is not known here; give it",
        ),
        (
            "{int 1..1e9}",
            "f:2:10: a letter follows this number; write 10^9",
        ),
        ("{int 9..1}", "f:2:6: no number lies in this range"),
        ("{real 0..1}", "0.00..9.99"),
        (
            "{text /[a-z]+/}",
            "f:2:8: this pattern has no greatest length",
        ),
        (
            "@repeat 2\n{a: int 1..2}\n@end\n{int 1..a}",
            "a name ends with its repeat",
        ),
        ("x\n  @repeat 2\ny", "f:3:3: this is never closed; add @end"),
        (
            "{a: int 1..5}\n@require a > 5",
            "f:3:1: no input was found that meets this",
        ),
        ("{list 9 int 1..5 distinct}", "f:2:1: no input was found"),
        ("{list 10^12 int 1..5}", "could pass 64 MiB"),
        (
            &format!("{{int 1..{}", "(".repeat(9000)),
            "more than 100 terms",
        ),
        (&"@repeat 2\n".repeat(99), "may nest 16 deep"),
    ] {
        let error = described(text).err().unwrap().to_string();
        assert!(error.contains(said), "{error}");
    }
}

#[test]
fn an_invalid_input_is_told_the_constraint_that_it_breaks() {
    for (text, input, said) in [
        (
            EXAMPLE,
            "2 1\n5 6\nadd 3 1.00\n",
            "3:5: 3 is out of range; the description has `{int 1..n}`, where n is 2",
        ),
        (
            EXAMPLE,
            "2 1\n5\nfind a\n",
            "2:2: expected a space and item 2, and found the end of the line",
        ),
        (
            EXAMPLE,
            "1 1\n5\nadd 1 1.5\n",
            "3:7: expected a number written with exactly 2 decimals",
        ),
        (
            EXAMPLE,
            "1 1\n5\nfind a\nfind b\n",
            "4:1: expected the end of the input",
        ),
        (
            "{a: int 0..9} {b: int 0..9}\n@require a+b > 0",
            "0 0",
            "`@require a+b > 0`, where a is 0, b is 0",
        ),
        (
            "{list 3 int 1..20 sorted}",
            "2 10 9",
            "1:6: `9` is less than the item before it",
        ),
        ("{tree 4}", "1 2\n2 3\n3 1\n", "do not join all the nodes"),
        (
            "{graph 10^5 2}",
            "1 2\n2 1\n",
            "2:1: this edge is a loop, or is there twice",
        ),
        (
            "{grid 2 2 /./ once \"S\"}",
            "S.\n.S\n",
            "2:2: this is a second `S`",
        ),
        ("{text /(a{1,9}){1,40}b/}", &"a".repeat(99), "was given up"),
    ] {
        let error = described(text)
            .unwrap()
            .validate(input.as_bytes())
            .unwrap_err()
            .to_string();
        assert!(error.contains(said), "{error}");
    }
    for (text, input) in [
        (EXAMPLE, "1 1  \n5\t\nfind a"),
        ("{n: int 0..1} {list n int 1..2}", "0\n\n"),
        ("{int -7/2..-10^2%97-98}", "-4"),
    ] {
        described(text).unwrap().validate(input.as_bytes()).unwrap();
    }
}

#[test]
fn a_case_is_what_its_name_says() {
    let numbers = |name: &str| -> Vec<i64> {
        by_recipe(EXAMPLE, name)
            .lines()
            .nth(1)
            .unwrap()
            .split(' ')
            .map(|own| own.parse().unwrap())
            .collect()
    };
    assert_eq!(numbers("all-at-most"), [1_000_000_000; 100]);
    assert_eq!(numbers("least-sum"), [-1_000_000_000; 100]);
    assert_eq!(numbers("all-next-to-least"), [-999_999_999; 2]);
    assert_eq!(
        (numbers("n-at-most").len(), numbers("n-at-least").len()),
        (100, 1)
    );
    assert!(numbers("all-negative").iter().all(|&own| own < 0));
    assert!(numbers("long-ascending").is_sorted() && numbers("long-ascending").len() >= 50);
    let differences = |name| {
        numbers(name)
            .iter()
            .zip(numbers(name).iter().rev())
            .filter(|(a, b)| a != b)
            .count()
    };
    assert_eq!(
        [differences("mirrored"), differences("nearly-mirrored")],
        [0, 2]
    );
    assert!(
        by_recipe(EXAMPLE, "line-4-branch-2-run")
            .lines()
            .skip(2)
            .take(20)
            .all(|line| line.starts_with("find"))
    );

    let greatest_degree = |name| {
        let edges = by_recipe("{n: int 20..20}\n{tree n}", name);
        (1..=20)
            .map(|node| {
                edges
                    .split_whitespace()
                    .skip(1)
                    .filter(|own| *own == node.to_string())
                    .count()
            })
            .max()
    };
    assert_eq!(
        [greatest_degree("path"), greatest_degree("star")],
        [Some(2), Some(19)]
    );
    assert!(
        by_recipe("{chars 9 /[a-zA-Z]/}", "class-edges")
            .trim()
            .chars()
            .all(|own| "azAZ".contains(own))
    );
    assert!(
        !described("{int 1..9}")
            .unwrap()
            .recipes()
            .iter()
            .any(|name| ["all-negative", "path", "mirrored"].contains(name))
    );
}

#[test]
fn constraints_neither_bend_a_name_nor_move_a_corner_far() {
    let permutation = "{n: int 5..5}\n{list n int 1..n distinct}";
    assert_eq!(by_recipe(permutation, "descending"), "5\n5 4 3 2 1\n");
    let unequal = "{a: int 1..99} {b: int 1..99}\n@require a != b";
    assert!(["1 2\n", "2 1\n"].contains(&&*by_recipe(unequal, "all-at-least")));
    assert_eq!(
        by_recipe("{grid 1..9 1..9 /[.]/ once \"SG\"}", "all-at-least")
            .replace('\n', "")
            .len(),
        2
    );
    for (text, untrue) in [
        (permutation, "all-equal"),
        (unequal, "ties"),
        ("{list 5 int 1..9 sorted}", "descending"),
        ("{int 1..31}/{int 1900..2100}", "all-equal"),
    ] {
        assert!(
            !described(text).unwrap().recipes().contains(&untrue),
            "{text}"
        );
    }
}

#[test]
fn shrinking_ends_at_a_list_of_one_and_values_near_zero() {
    let own = described(EXAMPLE).unwrap();
    let fails = |input: &[u8]| String::from_utf8_lossy(input).contains('-');
    let mut input = by_recipe(EXAMPLE, "long-mirrored").into_bytes();
    while let Some(smaller) = own.smaller(&input).find(|own| fails(&own.input)) {
        input = smaller.input;
    }
    assert!(
        ["1 1\n-1\nadd 1 0.00\n", "1 1\n-1\nfind a\n"].contains(&&*String::from_utf8_lossy(&input))
    );
}
