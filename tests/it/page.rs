//! report.html in a real browser.

use std::collections::BTreeSet;

use serde_json::json;

use crate::browser::{Browser, ENTER, ESCAPE};
use crate::choosing::with_sum_cases;
use crate::findings::in_c;
use crate::harness::*;

const TOOLS: &[&str] = &["chromium", "chromedriver", "pdftotext"];

/// The ids in the table of students, from top to bottom.
fn ids(browser: &Browser) -> String {
    browser.texts("#students tbody th")
}

/// A class in which student 1 always prints 15, student 2 prints 16, and so on. Only 17 is the answer
/// to any case. A comment in each source, such as `student7x`, tells the sources apart.
fn numbered_class(size: usize) -> TestFolder {
    let folder = with_sum_cases(&[]);
    for number in 1..=size {
        folder.write(
            &format!("class/s{number:03}.sh"),
            format!("#!/bin/sh\necho {} # student{number}x\n", number + 14),
        );
    }
    folder
}

const MARKUP: &str = "</script><img src=x onerror=window.ran=1>";

/// Five graded students: s01 is right, s02 has markup in their name and their output, s03 and s04
/// have the same wrong program, and s05 crashes.
fn graded_ships_class() -> TestFolder {
    let folder = TestFolder::new().with_ships_samples();
    folder.write("class/s01.c", read_repository_file("demo/class/s01.c"));
    folder.write(
        "class/s02.sh",
        format!("#!/bin/sh\necho '<b id=out>x'; echo '{MARKUP}' >&2\n"),
    );
    folder.write("class/s03.c", read_repository_file("demo/class/s07.c"));
    folder.write("class/s04.c", read_repository_file("demo/class/s07.c"));
    folder.write("class/s05.sh", "#!/bin/sh\nexit 3\n");
    folder.write(
        "roster.csv",
        format!("id,name\ns01,S Łúno\ns02,{MARKUP}\ns03,S Tres\ns04,\ns05,\n"),
    );
    folder.grade("--out out --roster roster.csv").exits(0);
    folder
}

#[test]
fn a_students_markup_stays_text() {
    if lacks_tools(TOOLS) {
        return;
    }
    let folder = graded_ships_class();
    let browser = Browser::open(&folder, "out/report.html");
    browser.type_keys("#students tbody tr:nth-child(2) a", ENTER);
    assert!(
        browser
            .texts("#student .difference")
            .contains("<b·id=out>x")
    );
    assert!(browser.texts("#student pre").contains(MARKUP));
    assert!(browser.texts("#students td").contains(MARKUP));

    let effect_of_markup = browser.evaluate("window.ran || document.querySelector('img, #out')");
    assert_eq!(effect_of_markup, "null");
    let files_fetched = browser.evaluate("performance.getEntriesByType('resource').length");
    assert_eq!(files_fetched, "0");
}

#[test]
fn the_keyboard_alone_can_sort_search_and_open_a_student() {
    if lacks_tools(TOOLS) {
        return;
    }
    let folder = graded_ships_class();
    let browser = Browser::open(&folder, "out/report.html");
    browser.type_keys("#students thead .mark button", ENTER);
    assert_eq!(ids(&browser), "s02 s05 s03 s04 s01");

    for (search, matching_ids) in [("luno", "s01"), ("RE", "s05"), ("crashed", "s05")] {
        browser.type_keys("#search", search);
        assert_eq!(ids(&browser), matching_ids);
        browser.type_keys("#clear", ENTER);
    }

    // Choosing a group of students replaces the search.
    browser.type_keys("#search", "s01");
    browser.type_keys("#groups a", ENTER);
    assert_eq!(ids(&browser), "s03 s04");

    browser.type_keys("#students tbody a", ENTER);
    let student_view = browser.texts("#student");
    for phrase in ["rehit-counts-twice", "copying): s04", "calloc"] {
        assert!(student_view.contains(phrase), "{student_view}");
    }
    assert_eq!(browser.texts("#student .board .marked"), "T T");

    browser.type_keys("#student a", ESCAPE);
    browser.type_keys("#clear", ENTER);
    assert_eq!(browser.texts("#shown"), "5 of 5");
    let files_fetched = browser.evaluate("performance.getEntriesByType('resource').length");
    assert_eq!(files_fetched, "0");
}

#[test]
fn back_and_reload_keep_the_place() {
    if lacks_tools(TOOLS) {
        return;
    }
    let folder = numbered_class(12);
    folder.write_case("4", "1 1\n".repeat(50) + "the-end\n", "2\n");
    folder.write("mine.csv", "id,adjust,handed-in\ns003,2,2026-03-02\n");
    folder.grade(
        "--out out --overrides mine.csv --due 2026-03-01 --late-per-day 20 --compare exact --time-limit 1.5",
    )
    .exits(0);
    let browser = Browser::open(&folder, "out/report.html");
    browser.type_keys("#students thead .id button", ENTER);
    browser.type_keys("#search", "s00");
    browser.type_keys("#students tbody tr:nth-child(6) a", ENTER);
    browser.type_keys("a[rel=next]", ENTER);
    browser.type_keys(".case[data-case='3'] summary", ENTER);
    browser.send_command("POST", "/refresh", json!({}));
    assert_eq!(
        browser.evaluate("location.hash"),
        "#student=s003&case=3&search=s00&sort=Id&order=down"
    );
    assert_eq!(browser.texts(".case[open] .panes pre"), "30 12\n 42\n 17\n");
    assert_eq!(browser.texts(".reckoning .number"), "25 −5 +2 22");

    // The page has no room for all of case 4, so it gives a command that shows the case whole.
    let command = browser.texts(".case[data-case='4'] > pre");
    assert!(command.contains("--compare exact"), "{command}");
    let whole = folder
        .run(command.strip_prefix("fleetgrade ").unwrap())
        .exits(1)
        .stdout;
    assert!(
        whole.contains("the-end") && whole.contains("4: WA"),
        "{whole}"
    );
    folder
        .run("diff class --only s003 --cases cases --case 5")
        .exits(2)
        .says(&["the cases are 1, 2"]);

    browser.send_command("POST", "/back", json!({}));
    assert_eq!(browser.texts("main:not([hidden]) h1"), "Marks");
    assert!(ids(&browser).starts_with("s009 s008"));
    assert_eq!(
        browser.evaluate("document.activeElement.textContent"),
        "s003"
    );
}

#[test]
fn a_student_prints_alone_and_the_class_in_full() {
    if lacks_tools(TOOLS) {
        return;
    }
    let folder = numbered_class(130);
    folder.write("class/s131.sh", folder.read("class/s007.sh"));
    folder.grade("--out out --no-shrink").exits(0);
    let browser = Browser::open(&folder, "out/report.html");
    let students_in = |pdf: &str| {
        (1..=131)
            .filter(|number| pdf.contains(&format!("s{number:03}")))
            .collect::<Vec<_>>()
    };
    assert_eq!(students_in(&browser.print_to_text(&folder)).len(), 131);
    browser.type_keys("#students tbody tr:nth-child(7) a", ENTER);
    let pdf = browser.print_to_text(&folder);
    assert_eq!(students_in(&pdf), [7]);
    assert!(
        pdf.contains("student7x") && pdf.matches("Actual output").count() >= 3,
        "{pdf}"
    );
}

#[test]
fn the_count_of_a_mistake_agrees_with_the_csv() {
    if lacks_tools(TOOLS) {
        return;
    }
    let folder = numbered_class(3);
    folder.grade("--out out").exits(0);
    let mut results: serde_json::Value =
        serde_json::from_str(&folder.read("out/results.json")).unwrap();
    let rows = &mut results["submissions"];
    rows[0]["mistakes"] = json!(["shared"]);
    rows[1]["mistakes"] = json!(["shared", "a"]);
    rows[2]["mistakes"] = json!(["b", "c", "d", "e", "f", "g", "h", "i", "shared"]);
    folder.write("out/results.json", results.to_string());
    folder.run("report out --force").exits(0);

    let browser = Browser::open(&folder, "out/report.html");
    assert_eq!(folder.read("out/grades.csv").matches("shared").count(), 3);
    assert_eq!(browser.texts("#groups li[title=shared] > :last-child"), "3");
    assert_eq!(browser.texts("#groups summary"), "2 more");
}

#[test]
fn a_finding_leads_to_its_line_and_the_page_fits_a_phone() {
    if lacks_tools(TOOLS) {
        return;
    }
    let uses_an_unset_variable =
        "#include <stdio.h>\nint main(void) {\nint sum;\nsum += 1;\nprintf(\"%d\\n\", sum);\n}\n";
    let folder = numbered_class(3);
    folder.write("class/s004.c", uses_an_unset_variable);
    folder.grade("--out out").exits(0);
    let browser = Browser::open(&folder, "out/report.html");
    browser.type_keys("#concerns a:last-of-type", ENTER);
    assert_eq!(browser.texts("#student h1, .flagged th"), "s004 4 5");

    browser.send_command(
        "POST",
        "/window/rect",
        json!({ "width": 380, "height": 700 }),
    );
    browser.type_keys("#student a", ESCAPE);
    let fits = browser.evaluate("document.documentElement.scrollWidth <= innerWidth");
    assert_eq!(fits, "true");
}

#[test]
fn a_thousand_students_by_a_hundred_cases_fit_in_20_mb_and_can_be_searched() {
    if lacks_tools(TOOLS) {
        return;
    }
    let folder = TestFolder::new();
    // Cases with one content are run once, and fill the page all the same.
    let input = read_repository_file("cases/ships/sample-1.in");
    let answer = read_repository_file("cases/ships/sample-1.out");
    for number in 1..=100 {
        folder.write_case(
            &format!("{number:03}-a-name-of-the-usual-length"),
            &input,
            &answer,
        );
    }
    let long = read_repository_file("demo/class/s07.c") + &"// <a long comment>\n".repeat(1500);
    // Scripts, since a thousand builds would take minutes. Each differs in its source and in its output.
    for id in 1..=1000 {
        folder.write(
            &format!("class/s{id:04}"),
            format!("#!/bin/sh\necho student {id} >&2; echo {id}; exit\n{long}"),
        );
    }
    let rows = folder.grade("--out out --no-shrink").exits(0).rows();
    let behaviours: BTreeSet<String> = rows.iter().map(|row| as_text(&row["behaviour"])).collect();
    assert_eq!(behaviours.len(), 1000);
    assert!(folder.read("out/report.html").len() < 20_000_000);
    let browser = Browser::open(&folder, "out/report.html");
    println!(
        "loaded in {} ms",
        browser.evaluate("performance.getEntriesByType('navigation')[0].duration")
    );
    browser.type_keys("#search", "s0987");
    assert_eq!(browser.texts("#students tbody th"), "s0987");
    browser.type_keys("#students tbody a", ENTER);
    assert!(browser.texts("#student .case").contains("student 987"));
}

#[test]
fn a_board_is_drawn_around_its_difference() {
    let folder = TestFolder::new();
    let water = ".".repeat(1000);
    folder.write(
        "wide.in",
        format!("3 1000\n{water}\n{water}\n{water}\n\na0\n"),
    );
    folder.write(
        "s01.sh",
        format!(
            "#!/bin/sh\nprintf 'a0: aigua\\n\\n{water}\\n{}S'\n",
            &water[..898]
        ),
    );
    let row = folder
        .run("diff s01.sh --case wide.in --no-shrink --format json")
        .row("s01");
    let board = &row["failure"]["pictures"][0]["boards"][0];
    let marked_row = &board["mark"][0];
    let marked_column = board["mark"][1].as_u64().unwrap() as usize;
    assert_eq!(marked_row, 1);
    assert_eq!(board["column_labels"][marked_column], "898");
}

#[test]
fn a_mark_shows_every_number_of_its_sum() {
    if lacks_tools(TOOLS) {
        return;
    }
    let folder = with_sum_cases(&[(
        "s01.sh",
        "#!/bin/sh\nread a b; [ $a = 2 ] && echo ' 4' || echo 17\n",
    )]);
    folder.write(
        "cases/fleetgrade.toml",
        "pe-credit = 0.5\n[weights]\n1 = 2\n2 = 1\n3 = 5\n",
    );
    folder.write("mine.csv", "id,handed-in\ns01,2026-03-02 09:30\n");
    folder
        .grade("--out out --overrides mine.csv --due '2026-03-01 18:00' --late-per-day 20")
        .has_marks("s01=20.0");

    let browser = Browser::open(&folder, "out/report.html#student=s01");
    let sum = browser.texts(".reckoning");
    for phrase in [
        "50% credit for 1 case",
        "2 of 8 points",
        "09:30",
        "18:00",
        "20% for each day",
    ] {
        assert_contains(&sum, phrase);
    }
}

#[test]
fn a_labs_groups_and_sources_are_each_problems_own() {
    if lacks_tools(TOOLS) || lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.write(
        "lab/fleetgrade.toml",
        "[[problems]]\nname = \"ex1\"\n[[problems]]\nname = \"ex2\"\n",
    );
    for name in ["ex1", "ex2"] {
        folder.write(&format!("lab/{name}/fleetgrade.toml"), "");
        folder.write(&format!("lab/{name}/1.in"), "");
        folder.write(&format!("lab/{name}/1.out"), "1\n");
    }
    folder.write_class(&[
        ("s01/ex1.py", "print(2)\n"),
        ("s01/ex2.py", "print(7)\n"),
        ("s02/ex1.py", "print(3)\n"),
        ("s02/ex2.py", "print(3 + 4)\n"),
    ]);
    folder.run("grade class --problem lab --out out").exits(0);

    let browser = Browser::open(&folder, "out/report.html#student=s01");
    assert_contains(&browser.texts("#groups li"), "fail alike, as s01: ex2: 1:");
    assert_eq!(
        browser.texts("#student details:not(.case) summary"),
        "ex1.py ex2.py"
    );
}

#[test]
fn the_class_is_grouped_by_every_finding_and_by_shape() {
    if lacks_tools(TOOLS) {
        return;
    }
    let two_faults = in_c("if (a == 30) *(volatile int *)0 = 1;\nif (a = 0) puts(\"\");");
    let folder = with_sum_cases(&[("s01.c", &two_faults)]);
    folder.grade("--out out").exits(0);

    let causes = Browser::open(&folder, "out/report.html").texts("#groups li a");
    for cause in [
        "used a null pointer",
        "wrote `=` in a condition",
        "printed nothing",
    ] {
        assert_contains(&causes, cause);
    }
}

#[test]
fn a_reload_keeps_a_late_row_and_a_cases_student_opens_at_that_case() {
    if lacks_tools(TOOLS) {
        return;
    }
    let folder = numbered_class(260);
    folder.grade("--out out --no-shrink").exits(0);
    let browser = Browser::open(&folder, "out/report.html");

    browser.evaluate("[1, 2].forEach(() => document.getElementById('more').click())");
    let late_row = "document.querySelector('#students tbody').rows[230]";
    browser.evaluate(&format!("{late_row}.scrollIntoView({{block: 'center'}})"));
    let height_of_row = format!("Math.round({late_row}.getBoundingClientRect().top)");
    let height_before = browser.evaluate(&height_of_row);
    browser.send_command("POST", "/refresh", json!({}));
    assert_eq!(browser.evaluate(&height_of_row), height_before);

    browser.type_keys("#rates li[title='3'] a", ENTER);
    browser.type_keys("#students tbody a", ENTER);
    assert_eq!(browser.texts(".case[open] strong"), "3");
}

#[test]
fn badges_say_what_was_given_and_can_be_searched_for() {
    if lacks_tools(TOOLS) {
        return;
    }
    let folder = numbered_class(3);
    folder.write(
        "roster.csv",
        "id,name\ns001,S O’Uno\ns002,S Dos\ns003,S Tres\n",
    );
    folder.write(
        "mine.csv",
        "id,due,comment\ns002,2026-03-09,\ns003,,See me\n",
    );
    folder
        .grade("--out out --roster roster.csv --overrides mine.csv")
        .exits(0);
    let browser = Browser::open(&folder, "out/report.html");

    assert_eq!(
        browser.texts("#students .cause .tag"),
        "extension your comment"
    );
    for (search, matching_ids) in [
        ("o'uno", "s001"),
        ("extension", "s002"),
        ("comment", "s003"),
    ] {
        browser.type_keys("#search", search);
        assert_eq!(ids(&browser), matching_ids);
        browser.type_keys("#clear", ENTER);
    }
}

#[test]
fn a_student_with_many_failed_cases_prints_on_a_few_pages() {
    if lacks_tools(TOOLS) {
        return;
    }
    let folder = numbered_class(1);
    for number in 4..=35 {
        folder.write_case(&number.to_string(), "1 1\n".repeat(30), "2\n".repeat(12));
    }
    folder.grade("--out out").exits(0);

    let pdf = Browser::open(&folder, "out/report.html#student=s001").print_to_text(&folder);
    // `pdftotext` ends each page with a form feed.
    assert!(pdf.matches('\x0C').count() <= 4, "{pdf}");
    assert_contains(&pdf, "Failed cases (35)");
}
