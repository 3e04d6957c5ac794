//! Reads a report in TAP, the Test Anything Protocol, which has a line such as `ok 1 - adds` for
//! each test. An indented subtest counts as a part of the test that follows it.

use std::sync::LazyLock;

use regex::Regex;

use super::report::{EntryStatus, Report, ReportEntry};
use crate::text;

/// Captures the `not`, the number, the description, and the directive `SKIP` or `TODO`.
static TEST_LINE: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(r"^(not )?ok\b\s*(\d*)\s*-?\s*(.*?)\s*(?:(?:^|\B)#\s*(?i:(skip|todo)).*)?$")
});

pub fn parse(text: &str) -> Report {
    let mut entries: Vec<ReportEntry> = Vec::new();
    let mut is_within_message = false;
    let mut is_garbled = false;
    for line in text.lines() {
        let next_number = (entries.len() + 1).to_string();
        if let Some(captures) = TEST_LINE.captures(line) {
            is_garbled |= !captures[2].is_empty() && captures[2] != next_number;
            let status = match (captures.get(1), captures.get(4)) {
                (_, Some(_directive)) => EntryStatus::Skipped,
                (Some(_not), None) => EntryStatus::Failed,
                (None, None) => EntryStatus::Passed,
            };
            let name = match &captures[3] {
                "" => next_number,
                description => description.to_owned(),
            };
            is_within_message = status == EntryStatus::Failed;
            entries.push(ReportEntry {
                name,
                status,
                message: String::new(),
            });
            continue;
        }
        // A program that prints without a line end leaves its text in front of the next result.
        let is_subtest_or_comment = line.starts_with("    ") || line.starts_with('#');
        is_garbled |=
            !is_subtest_or_comment && format!("{line} ").contains(&format!("ok {next_number} "));
        // The next test may be announced before its own line, and may be a hidden one.
        is_within_message &= line.starts_with([' ', '#']) && !line.trim().starts_with("# Subtest");
        let words = line.trim_start_matches(['#', ' ']);
        if let Some(entry) = entries
            .last_mut()
            .filter(|_| is_within_message && words != "---")
        {
            entry.message += &format!("{words}\n");
        }
    }
    let is_numbered = true;
    Report {
        is_garbled,
        ..Report::new(entries, is_numbered)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn directives_subtests_and_other_output_are_no_passes() {
        let report = parse(
            "1..4\nokay\n    ok 1 - inner\nnot ok 1 - adds\n# got 3\n# Subtest: later\n\
             ok 2 - later # SKIP no time\nok 3\nnot ok 4 # todo\n",
        );
        let found = Vec::from_iter(
            report
                .entries
                .iter()
                .map(|entry| (&*entry.name, entry.status)),
        );
        let wanted = [
            ("adds", EntryStatus::Failed),
            ("later", EntryStatus::Skipped),
            ("3", EntryStatus::Passed),
            ("4", EntryStatus::Skipped),
        ];
        assert_eq!(found, wanted);
        assert_eq!(report.entries[0].message, "got 3\n");
        assert!(!report.is_garbled);
    }

    #[test]
    fn a_programs_text_among_the_results_is_noticed() {
        for text in [
            "sum: ok 1 - adds\n",
            "ok 1\nsum: not ok 2\n",
            "ok\nnot ok 1 - adds\n",
        ] {
            assert!(parse(text).is_garbled, "{text}");
        }
        assert!(!parse("sum: 3\nok 1 - adds\n").is_garbled);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn what_is_written_is_read_back(tests in prop::collection::vec((any::<bool>(), "[a-z][a-z ]{0,9}"), 0..9)) {
            let mut text = String::new();
            for (index, (passes, name)) in tests.iter().enumerate() {
                text += &format!("{}ok {} - {name}\r\n", if *passes { "" } else { "not " }, index + 1);
            }
            let found = parse(&text).entries.into_iter().map(|entry| entry.status == EntryStatus::Passed);
            prop_assert!(found.eq(tests.iter().map(|(passes, _)| *passes)));
        }
    }
}
