//! Rewrites Python's printed values so that equal *plain data* has equal text.
//!
//! Plain data is numbers, strings, tuples, lists, dictionaries and sets. The order of a dictionary
//! or a set is no part of its value, and a `Counter` or a `defaultdict` is only a dictionary.

use std::str::Chars;

use memchr::memmem;

/// A line with deeper brackets is left as it is, so that the recursion here stays shallow.
const MAX_DEPTH: usize = 50;
/// An output is rewritten only if it is at most this many times as long as the answer.
const MAX_LENGTH_RATIO: usize = 32;

/// Returns the answer and the output with each value written in one way. Returns `None` if that
/// could not make them equal.
pub fn rewrite_by_value(expected: &[u8], actual: &[u8]) -> Option<(String, String)> {
    let has = |word: &str| memmem::find(expected, word.as_bytes()).is_some();
    let has_dictionary_or_set = ["{", "set()", "Counter(", "OrderedDict("]
        .into_iter()
        .any(has);
    if !has_dictionary_or_set || actual.len() > MAX_LENGTH_RATIO * expected.len() {
        return None;
    }
    // An answer that is an `OrderedDict` says that the order is the point.
    let keeps_order = has("OrderedDict(");
    let expected_text = rewrite_lines(str::from_utf8(expected).ok()?, keeps_order);
    let actual_text = rewrite_lines(str::from_utf8(actual).ok()?, keeps_order);
    Some((expected_text, actual_text))
}

fn rewrite_lines(text: &str, keeps_order: bool) -> String {
    let mut lines = Vec::new();
    for line in text.split('\n') {
        let mut reader = Reader {
            characters: line.chars(),
            keeps_order,
        };
        match reader.read_elements(None, 0) {
            Some(elements) => lines.push(join_texts(&elements, ",")),
            None => lines.push(line.to_owned()),
        }
    }
    lines.join("\n")
}

/// What stands between two commas.
#[derive(Default)]
struct Element {
    text: String,
    /// The elements in the last pair of brackets that this element has.
    inner_elements: Vec<Element>,
}

struct Reader<'a> {
    characters: Chars<'a>,
    keeps_order: bool,
}

impl Reader<'_> {
    /// Reads up to the bracket `closer`, or else to the end. Returns `None` if brackets do not match.
    fn read_elements(&mut self, closer: Option<char>, depth: usize) -> Option<Vec<Element>> {
        let mut elements = Vec::new();
        let mut element = Element::default();
        loop {
            let next = self.characters.next();
            if next == closer {
                elements.push(element);
                return Some(elements);
            }
            match next? {
                ',' => elements.push(std::mem::take(&mut element)),
                // Outside brackets, a quote may be an apostrophe in a sentence.
                quote @ ('\'' | '"') if depth > 0 || element.text.is_empty() => {
                    self.read_string(quote, &mut element.text)?;
                }
                opener @ ('(' | '[' | '{') if depth < MAX_DEPTH => {
                    element.inner_elements =
                        self.read_elements(Some(closer_of(opener)), depth + 1)?;
                    self.write_brackets(opener, &mut element);
                }
                '(' | '[' | '{' | ')' | ']' | '}' => return None,
                character => element.text.push(character),
            }
        }
    }

    fn read_string(&mut self, quote: char, text: &mut String) -> Option<()> {
        text.push(quote);
        loop {
            let character = self.characters.next()?;
            text.push(character);
            if character == quote {
                return Some(());
            }
            if character == '\\' {
                text.push(self.characters.next()?);
            }
        }
    }

    /// Adds an element's inner elements to its text, with their brackets.
    fn write_brackets(&self, opener: char, element: &mut Element) {
        if opener == '{' {
            let entries = element
                .inner_elements
                .iter()
                .map(|entry| entry.text.clone());
            element.text += &self.in_braces(entries.collect());
            return;
        }

        let before_name = element.text.trim_end_matches(char::is_alphanumeric).len();
        if opener == '('
            && let Some(content) = element.inner_elements.last()
            && let Some(plain_text) = self.without_class(&element.text[before_name..], content)
        {
            element.text.replace_range(before_name.., &plain_text);
            return;
        }
        let inner_text = join_texts(&element.inner_elements, ",");
        element.text += &format!("{opener}{inner_text}{}", closer_of(opener));
    }

    /// The `{'a': 1}` of `Counter({'a': 1})`, given the class's name and its last argument.
    fn without_class(&self, class_name: &str, content: &Element) -> Option<String> {
        let is_dictionary = matches!(class_name, "Counter" | "defaultdict" | "OrderedDict");
        if !is_dictionary && class_name != "frozenset" {
            return None;
        }
        let text = content.text.trim();
        match text.chars().next() {
            None if is_dictionary => Some("{}".to_owned()),
            None => Some("set()".to_owned()),
            Some('{') => Some(text.to_owned()),
            // Before Python 3.12, an `OrderedDict` is printed as a list of pairs.
            Some('[') if class_name == "OrderedDict" => {
                let pairs = content.inner_elements.iter();
                let entries = pairs.map(|pair| join_texts(&pair.inner_elements, ":"));
                Some(self.in_braces(entries.collect()))
            }
            Some(_) => None,
        }
    }

    fn in_braces(&self, entries: Vec<String>) -> String {
        let mut trimmed: Vec<&str> = entries.iter().map(|entry| entry.trim()).collect();
        if !self.keeps_order {
            trimmed.sort_unstable();
        }
        format!("{{{}}}", trimmed.join(", "))
    }
}

fn closer_of(opener: char) -> char {
    match opener {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}

fn join_texts(elements: &[Element], separator: &str) -> String {
    let texts: Vec<&str> = elements
        .iter()
        .map(|element| element.text.as_str())
        .collect();
    texts.join(separator)
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::seq::{IndexedRandom, SliceRandom};
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn are_equal(expected: &str, actual: &str) -> bool {
        let rewritten = rewrite_by_value(expected.as_bytes(), actual.as_bytes());
        rewritten.is_some_and(|(first, second)| first == second)
    }

    #[test]
    fn the_order_and_the_class_of_a_dictionary_or_set_do_not_count() {
        for (expected, actual) in [
            ("{'a': 1, 'b': 2}", "Counter({'b': 2, 'a': 1})"),
            ("{'a': [1]}", "defaultdict(<class 'list'>, {'a': [1]})"),
            ("{'a': 1, 'b': 2}", "OrderedDict([('b', 2), ('a', 1)])"),
            ("OrderedDict([('a', (1, 2))])", "OrderedDict({'a': (1, 2)})"),
            ("[({1, 2}, 3)]", "[(frozenset({2, 1}), 3)]"),
            ("Counter()", "{}"),
            ("It's {1, 2}\n3", "It's {2, 1}\n3"),
        ] {
            assert!(are_equal(expected, actual), "{actual}");
        }
    }

    #[test]
    fn everything_else_counts() {
        for (expected, actual) in [
            ("{'a': 1, 'b': 2}", "{'a': 2, 'b': 1}"),
            ("{'a': [1, 2]}", "{'a': [2, 1]}"),
            ("{'a': [1, 2]}", "{'a': (1, 2)}"),
            ("{'a': 1}", "{'a': True}"),
            ("{'a': 1}", "Tally({'a': 1})"),
            ("{}", "set()"),
            ("'{1, 2}'", "'{2, 1}'"),
            ("['\\'{1, 2}']", "['\\'{2, 1}']"),
            ("OrderedDict({'a': 1, 'b': 2})", "{'b': 2, 'a': 1}"),
        ] {
            assert!(!are_equal(expected, actual), "{actual}");
        }
    }

    /// Prints a value that `shape` decides. `order` decides only how its dictionaries are printed.
    fn random_value(shape: &mut ChaCha8Rng, order: &mut ChaCha8Rng, depth: u32) -> String {
        let leaves = ["1", "-2.5", "None", "'a, b'", "\"it's}\"", "'\\\\'", "'é{'"];
        if depth == 0 {
            return (*leaves.choose(shape).unwrap()).to_owned();
        }
        let mut members: Vec<String> = (0..shape.random_range(0..4))
            .map(|_| random_value(shape, order, depth - 1))
            .collect();
        if shape.random() {
            return format!("[{}]", members.join(", "));
        }
        for (key, member) in members.iter_mut().enumerate() {
            *member = format!("{key}: {member}");
        }
        members.shuffle(order);
        let class = ["Counter(", "defaultdict(None, "].choose(order).unwrap();
        format!("{class}{{{}}})", members.join(", "))
    }

    #[test]
    fn a_random_value_equals_itself_in_any_order_and_nothing_else() {
        for seed in 0..300 {
            let print = |order_seed| {
                let mut shape = ChaCha8Rng::seed_from_u64(seed);
                let mut order = ChaCha8Rng::seed_from_u64(order_seed);
                format!("{{'k': {}}}", random_value(&mut shape, &mut order, 3))
            };
            let (first, second) = (print(seed + 1), print(seed + 2));
            assert!(are_equal(&first, &second), "{first}\n{second}");

            let altered = second.replacen("None}", "0}", 1);
            assert_eq!(are_equal(&first, &altered), altered == second, "{altered}");
            let cut: String = second.chars().take(seed as usize % 40).collect();
            assert_eq!(are_equal(&first, &cut), cut == second, "{cut}");
        }
    }

    #[test]
    fn very_deep_brackets_are_left_as_they_are() {
        let deep = "{".repeat(100_000) + &"}".repeat(100_000);
        assert!(are_equal(&deep, &deep));
    }
}
