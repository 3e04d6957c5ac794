//! Reads a report in JUnit's XML, which most test frameworks can write.

use anyhow::Result;
use roxmltree::{Document, Node};

use super::report::{EntryStatus, Report, ReportEntry};

pub fn parse(text: &str) -> Result<Report> {
    // Some frameworks quote a program's control characters, which XML does not allow.
    let is_forbidden = |character: char| character.is_ascii_control() && !character.is_whitespace();
    let clean_text = text.trim_start().replace(is_forbidden, "?");
    let document = Document::parse(&clean_text)?;
    let cases = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"));
    let is_numbered = false;
    Ok(Report::new(cases.map(read_entry).collect(), is_numbered))
}

fn read_entry(case: Node) -> ReportEntry {
    let mut parts = Vec::from_iter(case.attribute("classname"));
    parts.extend(case.attribute("name"));
    parts.retain(|part| !part.is_empty());
    parts.dedup();

    let child_named = |name: &str| case.children().find(|child| child.has_tag_name(name));
    let is_not_run = matches!(
        case.attribute("status"),
        Some("notrun" | "disabled" | "skipped")
    );
    let status = if child_named("failure").is_some() {
        EntryStatus::Failed
    } else if child_named("error").is_some() {
        EntryStatus::Crashed
    } else if child_named("skipped").is_some() || is_not_run {
        EntryStatus::Skipped
    } else {
        EntryStatus::Passed
    };
    let failure = child_named("failure").or(child_named("error"));
    ReportEntry {
        name: parts.join("/"),
        status,
        message: failure.map(message_of).unwrap_or_default(),
    }
}

fn message_of(failure: Node) -> String {
    let summary = failure.attribute("message").unwrap_or_default().trim();
    let body = failure.text().unwrap_or_default().trim();
    if body.starts_with(summary) {
        return body.to_owned();
    }
    format!("{summary}\n{body}")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_kind_of_child_gives_its_status() {
        let report = parse(
            "\n<?xml version='1.0'?><testsuites><testsuite>
             <testcase classname='a' name='b'><system-out>\u{1b}[1m</system-out></testcase>
             <testcase classname='a' name='b'><failure message='1 == 2'>at a.c:3</failure></testcase>
             <testcase name='c'><error/></testcase>
             <testcase name='d' status='notrun'/></testsuite></testsuites>",
        )
        .unwrap();
        let found = Vec::from_iter(
            report
                .entries
                .iter()
                .map(|entry| (&*entry.name, entry.status)),
        );
        let wanted = [
            ("a/b", EntryStatus::Passed),
            ("a/b/2", EntryStatus::Failed),
            ("c", EntryStatus::Crashed),
            ("d", EntryStatus::Skipped),
        ];
        assert_eq!(found, wanted);
        assert_eq!(report.entries[1].message, "1 == 2\nat a.c:3");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_report_that_is_cut_short_is_refused(length in 0..70_usize) {
            let whole = "<testsuite><testcase name='a'><failure message='m'/></testcase></testsuite>";
            prop_assert!(parse(&whole[..length]).is_err());
        }
    }
}
