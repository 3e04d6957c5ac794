//! report.html in a real browser.

use serde_json::json;

use crate::browser::{Browser, ENTER, ESCAPE};
use crate::choosing::summing;
use crate::lab::*;

const TOOLS: &[&str] = &["chromium", "chromedriver", "pdftotext"];

fn ids(browser: &Browser) -> String {
    browser.texts("#students tbody th")
}

/// Each student prints their own number, which is wrong on all three cases but for the third student's 17.
fn numbered_class(size: usize) -> Lab {
    let lab = summing(&[]);
    for number in 1..=size {
        lab.write(
            &format!("class/s{number:03}.sh"),
            format!("#!/bin/sh\necho {} # own{number}x\n", number + 14),
        );
    }
    lab
}

#[test]
fn the_page_sorts_searches_and_opens_by_keyboard_and_markup_stays_text() {
    if lacks(TOOLS) {
        return;
    }
    let lab = Lab::new().with_ships_samples();
    let markup = "</script><img src=x onerror=window.ran=1>";
    lab.write("class/s01.c", source("demo/class/s01.c"));
    lab.write(
        "class/s02.sh",
        format!("#!/bin/sh\necho '<b id=out>x'; echo '{markup}' >&2\n"),
    );
    lab.write("class/s03.c", source("demo/class/s07.c"));
    lab.write("class/s04.c", source("demo/class/s07.c"));
    lab.write("class/s05.sh", "#!/bin/sh\nexit 3\n");
    lab.write(
        "roster.csv",
        format!("id,name\ns01,S Łúno\ns02,{markup}\ns03,S Tres\ns04,\ns05,\n"),
    );
    lab.grade("--out out --roster roster.csv").exits(0);
    let browser = Browser::open(&lab, "out/report.html");
    browser.press("#students thead .mark button", ENTER);
    assert_eq!(ids(&browser), "s02 s05 s03 s04 s01");

    browser.press("#students tbody a", ENTER);
    assert!(
        browser
            .texts("#student .difference")
            .contains("<b·id=out>x")
            && browser.texts("#student pre").contains(markup)
    );
    assert!(browser.texts("#students td").contains(markup));
    assert_eq!(
        browser.evaluate("window.ran || document.querySelector('img, #out')"),
        "null"
    );
    browser.press("#student a", ESCAPE);

    for (search, found) in [("luno", "s01"), ("RE", "s05"), ("crashed", "s05")] {
        browser.press("#search", search);
        assert_eq!(ids(&browser), found);
        browser.press("#clear", ENTER);
    }
    browser.press("#search", "s01");
    browser.press("#groups a", ENTER);
    assert_eq!(ids(&browser), "s03 s04");
    browser.press("#students tbody a", ENTER);
    let opened = browser.texts("#student");
    assert!(
        ["rehit-counts-twice", "copying): s04", "calloc"]
            .iter()
            .all(|phrase| opened.contains(phrase)),
        "{opened}"
    );
    assert_eq!(browser.texts("#student .board .marked"), "T T");
    browser.press("#student a", ESCAPE);
    browser.press("#clear", ENTER);
    assert_eq!(browser.texts("#shown"), "5 of 5");
    assert_eq!(
        browser.evaluate("performance.getEntriesByType('resource').length"),
        "0"
    );
}

#[test]
fn back_and_reload_keep_the_place_and_a_later_case_opens_whole() {
    if lacks(TOOLS) {
        return;
    }
    let lab = numbered_class(12);
    lab.case("4", "1 1\n".repeat(50) + "the-end\n", "2\n");
    lab.write("own.csv", "id,adjust,handed-in\ns003,2,2026-03-02\n");
    lab.grade(
        "--out out --overrides own.csv --due 2026-03-01 --late-per-day 20 --compare exact --time-limit 1.5",
    )
    .exits(0);
    let browser = Browser::open(&lab, "out/report.html");
    browser.press("#students thead .id button", ENTER);
    browser.press("#search", "s00");
    browser.press("#students tbody tr:nth-child(6) a", ENTER);
    browser.press("a[rel=next]", ENTER);
    browser.press(".case[data-case='3'] summary", ENTER);
    browser.call("POST", "/refresh", json!({}));
    assert_eq!(
        browser.evaluate("location.hash"),
        "#student=s003&case=3&search=s00&sort=Id&order=down"
    );
    assert_eq!(browser.texts(".case[open] .panes pre"), "30 12\n 42\n 17\n");
    assert_eq!(browser.texts(".reckoning .number"), "25 −5 +2 22");

    let command = browser.texts(".case[data-case='4'] > pre");
    assert!(command.contains("--compare exact"), "{command}");
    let whole = lab
        .run(command.strip_prefix("fleetgrade ").unwrap())
        .exits(1)
        .stdout;
    assert!(
        whole.contains("the-end") && whole.contains("4: WA"),
        "{whole}"
    );
    lab.run("diff class --only s003 --cases cases --case 5")
        .exits(2)
        .says(&["the cases are 1, 2"]);

    browser.call("POST", "/back", json!({}));
    assert_eq!(browser.texts("main:not([hidden]) h1"), "Marks");
    assert!(ids(&browser).starts_with("s009 s008"));
    assert_eq!(
        browser.evaluate("document.activeElement.textContent"),
        "s003"
    );
}

#[test]
fn a_student_prints_alone_and_the_class_in_full() {
    if lacks(TOOLS) {
        return;
    }
    let lab = numbered_class(130);
    lab.write("class/s131.sh", lab.read("class/s007.sh"));
    lab.grade("--out out --no-shrink").exits(0);
    let browser = Browser::open(&lab, "out/report.html");
    let named = |pdf: &str| {
        (1..=131)
            .filter(|number| pdf.contains(&format!("s{number:03}")))
            .collect::<Vec<_>>()
    };
    assert_eq!(named(&browser.printed(&lab)).len(), 131);
    browser.press("#students tbody tr:nth-child(7) a", ENTER);
    let pdf = browser.printed(&lab);
    assert_eq!(named(&pdf), [7]);
    assert!(
        pdf.contains("own7x") && pdf.matches("Actual output").count() >= 3,
        "{pdf}"
    );
}

#[test]
fn counts_agree_with_the_csv_and_doubts_and_findings_lead_to_their_lines() {
    if lacks(TOOLS) {
        return;
    }
    let unset =
        "#include <stdio.h>\nint main(void) {\nint sum;\nsum += 1;\nprintf(\"%d\\n\", sum);\n}\n";
    let lab = numbered_class(3);
    lab.write("class/s004.c", unset);
    lab.grade("--out out").exits(0);
    let mut results: serde_json::Value =
        serde_json::from_str(&lab.read("out/results.json")).unwrap();
    for (at, mistakes) in [
        json!(["shared"]),
        json!(["shared", "a"]),
        json!(["b", "c", "d", "e", "f", "g", "h", "i", "shared"]),
    ]
    .into_iter()
    .enumerate()
    {
        results["submissions"][at]["mistakes"] = mistakes;
    }
    lab.write("out/results.json", results.to_string());
    lab.run("report out --force").exits(0);
    let browser = Browser::open(&lab, "out/report.html");
    let in_csv = lab.read("out/grades.csv").matches("shared").count();
    assert_eq!(
        [
            in_csv.to_string(),
            browser.texts("#groups li[title=shared] > :last-child")
        ],
        ["3", "3"]
    );
    assert_eq!(browser.texts("#groups summary"), "3 more");

    browser.press("#concerns a:last-of-type", ENTER);
    assert_eq!(browser.texts("#student h1, .flagged th"), "s004 4");
    browser.call(
        "POST",
        "/window/rect",
        json!({ "width": 380, "height": 700 }),
    );
    browser.press("#student a", ESCAPE);
    assert_eq!(
        browser.evaluate("document.documentElement.scrollWidth <= innerWidth"),
        "true"
    );
}

#[test]
fn a_thousand_students_by_a_hundred_cases_fit_in_20_mb_and_can_be_searched() {
    if lacks(TOOLS) {
        return;
    }
    let lab = Lab::new();
    // Cases with one content are run once, and fill the page all the same.
    let [input, answer] = ["in", "out"].map(|end| source(&format!("cases/ships/sample-1.{end}")));
    (1..=100).for_each(|number| {
        lab.case(
            &format!("{number:03}-a-name-of-the-usual-length"),
            &input,
            &answer,
        )
    });
    let long = source("demo/class/s07.c") + &"// <a long comment>\n".repeat(1500);
    // Scripts, since a thousand builds would take minutes. Each differs in its source and in its output.
    for id in 1..=1000 {
        lab.write(
            &format!("class/s{id:04}"),
            format!("#!/bin/sh\necho student {id} >&2; echo {id}; exit\n{long}"),
        );
    }
    let rows = lab.grade("--out out --no-shrink").exits(0).rows();
    assert_eq!(
        rows.iter()
            .map(|row| plain(&row["behaviour"]))
            .collect::<std::collections::BTreeSet<_>>()
            .len(),
        1000
    );
    assert!(lab.read("out/report.html").len() < 20_000_000);
    let browser = Browser::open(&lab, "out/report.html");
    println!(
        "loaded in {} ms",
        browser.evaluate("performance.getEntriesByType('navigation')[0].duration")
    );
    browser.press("#search", "s0987");
    assert_eq!(browser.texts("#students tbody th"), "s0987");
    browser.press("#students tbody a", ENTER);
    assert!(browser.texts("#student .case").contains("student 987"));
}

#[test]
fn a_board_is_drawn_around_its_difference() {
    let (lab, water) = (Lab::new(), ".".repeat(1000));
    lab.write(
        "wide.in",
        format!("3 1000\n{water}\n{water}\n{water}\n\na0\n"),
    );
    lab.write(
        "s01.sh",
        format!(
            "#!/bin/sh\nprintf 'a0: aigua\\n\\n{water}\\n{}S'\n",
            &water[..898]
        ),
    );
    let row = lab
        .run("diff s01.sh --case wide.in --no-shrink --format json")
        .row("s01");
    let board = &row["failure"]["pictures"][0]["boards"][0];
    assert_eq!(
        [
            &board["mark"][0],
            &board["column_labels"][board["mark"][1].as_u64().unwrap() as usize]
        ],
        [&json!(1), &json!("898")]
    );
}
