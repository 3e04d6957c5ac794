//! Tests programs that talk to their user: with prompts, a last pause or an exit code.
//!
//! A "doubt" tells the teacher that a mark deserves a look. A prompt is "glued" if nothing parts it
//! from the answer in the captured output.

use crate::choosing::doubt_kinds;
use crate::harness::*;

/// A program in one language that reads `a` and `b`, each from a line of its own. It prints
/// `@prompt@` before each read, and then `@answer@`. Last it runs the statements `@end@`.
struct Template {
    extension: &'static str,
    source: &'static str,
    /// Expressions for the sum, and for whether it is `even` or `not even`.
    sum: &'static str,
    parity: &'static str,
    /// Statements that print `Press Enter`, and wait for it.
    pause: &'static str,
}

/// Like most beginners' programs, those in C and C++ go on when a read fails.
const PLAIN_C: Template = Template {
    extension: "c",
    source: r#"#include <stdio.h>
int main(void) {
    int a, b;
    printf("@prompt@"); scanf("%d", &a);
    printf("@prompt@"); scanf("%d", &b);
    printf(@answer@); puts("");
    @end@
}
"#,
    sum: r#""%d", a + b"#,
    parity: r#"(a + b) % 2 ? "not even" : "even""#,
    pause: r#"printf("Press Enter"); getchar(); getchar();"#,
};
const CPP: Template = Template {
    extension: "cpp",
    source: r#"#include <iostream>
int main() {
    int a, b;
    std::cout << "@prompt@"; std::cin >> a;
    std::cout << "@prompt@"; std::cin >> b;
    std::cout << (@answer@) << "\n";
    @end@
}
"#,
    sum: "a + b",
    pause: r#"std::cout << "Press Enter"; std::cin.ignore(); std::cin.get();"#,
    ..PLAIN_C
};
const JAVA: Template = Template {
    extension: "java",
    source: r#"class Main {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.print("@prompt@"); int a = in.nextInt();
        System.out.print("@prompt@"); int b = in.nextInt();
        System.out.println(@answer@);
        @end@
    }
}
"#,
    sum: "a + b",
    parity: r#"(a + b) % 2 != 0 ? "not even" : "even""#,
    pause: r#"System.out.print("Press Enter"); in.nextLine(); in.nextLine();"#,
};
const PYTHON: Template = Template {
    extension: "py",
    source: "a = int(input('@prompt@'))\nb = int(input('@prompt@'))\nprint(@answer@)\n@end@\n",
    sum: "a + b",
    parity: "'not even' if (a + b) % 2 else 'even'",
    pause: "input('Press Enter')",
};
/// This never flushes its prompts.
const RUST: Template = Template {
    extension: "rs",
    source: r#"fn line() -> String { std::io::stdin().lines().next().unwrap().unwrap() }
fn main() {
    print!("@prompt@"); let a: i32 = line().parse().unwrap();
    print!("@prompt@"); let b: i32 = line().parse().unwrap();
    println!("{}", @answer@);
    @end@
}
"#,
    sum: "a + b",
    parity: r#"if (a + b) % 2 != 0 { "not even" } else { "even" }"#,
    pause: r#"print!("Press Enter"); line();"#,
};
const LANGUAGES: [Template; 5] = [PLAIN_C, CPP, JAVA, PYTHON, RUST];
const TOOLS: [&str; 4] = ["g++", "javac", "python3", "rustc"];

/// The two numbers of each case. Half of their sums are even, and some sums end as others do.
const INPUTS: [(i32, i32); 6] = [(-10, 4), (1, 5), (1, 1), (2, 3), (7, 8), (20, 21)];

/// A folder whose class is written student by student, as `s01`, `s02` and so on.
struct Class {
    folder: TestFolder,
    size: usize,
}

impl Class {
    fn adding(settings: &str) -> Self {
        Self::answering(settings, |sum| sum.to_string())
    }

    fn telling_parity(settings: &str) -> Self {
        let parity = |sum: i32| if sum % 2 == 0 { "even" } else { "not even" };
        Self::answering(settings, |sum| parity(sum).to_owned())
    }

    fn answering(settings: &str, answer_for_sum: impl Fn(i32) -> String) -> Self {
        let folder = TestFolder::new();
        for (index, (first, second)) in INPUTS.into_iter().enumerate() {
            let answer = answer_for_sum(first + second) + "\n";
            folder.write_case(&index.to_string(), format!("{first}\n{second}\n"), answer);
        }
        folder.write("cases/fleetgrade.toml", settings);
        Self { folder, size: 0 }
    }

    fn add(&mut self, template: &Template, prompt: &str, answer: &str, end: &str) {
        let source = template
            .source
            .replace("@prompt@", prompt)
            .replace("@answer@", answer)
            .replace("@end@", end);
        self.add_source(template.extension, &source);
    }

    fn add_source(&mut self, extension: &str, source: &str) {
        self.size += 1;
        let name = format!("class/s{:02}.{extension}", self.size);
        self.folder.write(&name, source);
    }

    fn grade(&self, flags: &str) -> Run {
        self.folder
            .grade(&format!("--no-shrink --no-findings {flags}"))
    }

    fn grade_with(&self, settings: &str) -> Run {
        self.folder.write("cases/fleetgrade.toml", settings);
        self.grade("")
    }
}

/// Each student's number of passed cases and kinds of doubt, as in `6 0:prompts 3`.
fn results(run: &Run) -> String {
    let kinds = doubt_kinds(run);
    let mut entries = Vec::new();
    for (row, id_and_kinds) in run.rows().iter().zip(kinds.split(' ')) {
        let (_id, row_kinds) = id_and_kinds.split_once('=').unwrap();
        let entry = format!("{}:{row_kinds}", row["passed"]);
        entries.push(entry.trim_end_matches(':').to_owned());
    }
    entries.join(" ")
}

#[test]
fn the_end_of_another_number_is_not_the_answer() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let mut class = Class::adding("");
    for start in [".", "\\u2212", "1,00", "1/"] {
        let answer = format!("'{start}' + str(abs(a + b)) if a > 0 else 0");
        class.add(&PYTHON, "", &answer, "");
        class.add(&PYTHON, "Enter a number", &answer, "");
    }
    class.add(&PLAIN_C, "", r#"".%d", a > 0 ? a + b : 0"#, "");
    class.add(&PYTHON, "", "str(a + b).replace('-', '\\u2212')", "");

    for mode in ["ending", "numbers"] {
        let run = class.grade(&format!("--compare {mode}"));
        let passed: Vec<String> = run
            .rows()
            .iter()
            .map(|row| row["passed"].to_string())
            .collect();
        assert_eq!(passed.join(" "), "0 0 0 0 0 0 0 0 0 6", "{mode}");
        if mode == "ending" {
            assert_omits(&doubt_kinds(&run), "prompts");
        }
    }
}

const JOINER_REMEDY: &str = r"extract = '(?:\B-|[^-,])+'";

#[test]
fn a_hyphen_that_may_be_a_minus_sign_is_in_doubt_whichever_text_has_it() {
    if lacks_tools(&["python3"]) {
        return;
    }
    for (separator, mode, expected) in [
        (" ", "ending", "0:prompts 6 0"),
        (" ", "numbers", "0:prompts 6 0"),
        ("-", "ending", "6 0:prompts 0"),
        ("-", "numbers", "6 6:prompts 0"),
    ] {
        let setting = format!("compare = '{mode}'");
        let mut class = Class::answering(&setting, |sum| {
            format!("a{separator}{}\nb{separator}1", sum + 10)
        });
        for answer in [
            r"f'a-{a + b + 10}\nb-1'",
            r"f'a: {a + b + 10}\nb: 1'",
            r"f'a-{a + b + 10}\nb-2'",
        ] {
            class.add(&PYTHON, "", answer, "");
        }
        let run = class.grade("").says(&[JOINER_REMEDY]);
        assert_eq!(results(&run), expected, "{mode} with `{separator}`");
        let remedied = class.grade_with(&format!("{setting}\n{JOINER_REMEDY}"));
        assert_eq!(results(&remedied), "6 6 0", "{mode} with `{separator}`");
    }
}

#[test]
fn an_echo_of_the_input_that_is_joined_to_the_answer_is_in_doubt() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let mut class = Class::adding("compare = 'ending'");
    class.add(&PYTHON, "", "f'({b},{a + b})'", "");
    class.add(&PYTHON, "", "f'{b}-{a + b}'", "");
    class.add(&PYTHON, "Number: ", "a, b, a + b, sep=','", "");
    class.add(&PYTHON, "", "f'{b}/{a + b}'", "");

    let run = class.grade("").says(&[JOINER_REMEDY]);
    assert_eq!(results(&run), "0:prompts 0:prompts 0:prompts 0");
    let remedied = class.grade_with(&format!("compare = 'ending'\n{JOINER_REMEDY}"));
    assert_eq!(results(&remedied), "6 6 6 0");
}

#[test]
fn a_label_that_touches_the_answers_word_is_in_doubt() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let parity = |sum: i32| if sum % 2 == 0 { "even" } else { "odd" };
    let mut class = Class::answering("compare = 'ending'", |sum| parity(sum).to_owned());
    for label in ["un", "not-", "Result: "] {
        let answer = format!("'{label}' + ['even', 'odd'][(a + b) % 2]");
        class.add(&PYTHON, "", &answer, "");
    }
    assert_eq!(results(&class.grade("")), "0:prompts 6:prompts 6");
}

#[test]
fn a_fixed_output_passes_only_the_cases_of_one_answer() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let mut class = Class::telling_parity("compare = 'ending'\nexit-code = 'any'\n");
    for (prompt, output) in [
        ("", "not: even"),
        ("not ", "even"),
        ("Even or not? ", "even"),
        ("Is it even or not ", "even"),
        ("Is it even or not\\n", "even"),
    ] {
        let constant = format!("\"{output}\"");
        class.add(&PYTHON, prompt, &constant, "");
        class.add(&PLAIN_C, prompt, &constant, "");
    }
    class.add(&PYTHON, "Enter a number", "'not even'", "");
    class.add(&PYTHON, "", "'even'", "input('It is: not even')");

    assert_eq!(results(&class.grade("")), ["3"; 12].join(" "));
}

#[test]
fn the_typed_line_ends_a_prompt_before_a_number() {
    if lacks_tools(&TOOLS) {
        return;
    }
    let mut class = Class::adding("compare = 'ending'");
    for template in &LANGUAGES {
        for prompt in ["Enter a number", "Enter a number.", "Enter 2 "] {
            class.add(template, prompt, template.sum, "");
        }
    }
    assert_eq!(results(&class.grade("")), ["6"; 15].join(" "));

    // Under `numbers` the prompt's own number counts, and the doubt names `ending`.
    let run = class.grade("--compare numbers");
    assert_eq!(results(&run), ["6 6 0:prompts"; 5].join(" "));
    run.says(&["`compare = \"ending\"` allows that"]);
}

#[test]
fn the_typed_line_ends_a_prompt_before_a_word() {
    if lacks_tools(&TOOLS) {
        return;
    }
    let mut class = Class::telling_parity("");
    for template in &LANGUAGES {
        for prompt in ["Enter a number", "I say if it is even or not "] {
            class.add(template, prompt, template.parity, "");
        }
    }
    // These two give the opposite answers.
    class.add(
        &PYTHON,
        "Enter a number",
        "'even' if (a + b) % 2 else 'not even'",
        "",
    );
    class.add(
        &PLAIN_C,
        "Enter a number",
        r#"(a + b) % 2 ? "even" : "not even""#,
        "",
    );

    let run = class
        .grade("")
        .says(&["`compare = \"ending\"` allows that"]);
    assert_eq!(results(&run), ["0:prompts"; 10].join(" ") + " 0 0");
    let by_ending = class.grade_with("compare = 'ending'");
    assert_eq!(results(&by_ending), ["6"; 10].join(" ") + " 0 0");
}

#[test]
fn a_prompt_cannot_supply_the_first_word_of_an_answer() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let mut class = Class::telling_parity("compare = 'ending'");
    // These take 15 for an even number.
    for prompt in [
        "Is it even or not ",
        "Is it even or not\\n",
        "Even or not? ",
    ] {
        class.add(
            &PYTHON,
            prompt,
            "'not even' if (a + b) % 2 and a != 7 else 'even'",
            "",
        );
        class.add(
            &PLAIN_C,
            prompt,
            r#"(a + b) % 2 && a != 7 ? "not even" : "even""#,
            "",
        );
    }
    class.add(&PYTHON, "", &format!("'It is', {}", PYTHON.parity), "");
    assert_eq!(
        class.grade("").column("passed"),
        "s01=5 s02=5 s03=5 s04=5 s05=5 s06=5 s07=6"
    );
}

#[test]
fn a_prompt_that_would_change_the_number_is_known_or_else_in_doubt() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let mut class = Class::adding("compare = 'ending'");
    for template in [&PYTHON, &PLAIN_C] {
        for prompt in ["Enter:-", "Enter number 1"] {
            class.add(template, prompt, template.sum, "");
        }
    }
    // These two have the wrong sign.
    class.add(&PYTHON, "Enter:", "-a - b", "");
    class.add(&PLAIN_C, "Enter: ", r#""%d", -a - b"#, "");

    let expected = "6 6 1:prompts 0:prompts 0 0";
    assert_eq!(results(&class.grade("")), expected);

    // Warm runs, which reuse an interpreter, change nothing.
    class.folder = class.folder.disabling("warm");
    assert_eq!(results(&class.grade("--no-cache")), expected);
}

#[test]
fn a_pause_with_a_prompt_gets_the_doubt_and_the_remedy_of_a_bare_pause() {
    if lacks_tools(&TOOLS) {
        return;
    }
    let mut class = Class::adding("");
    class.add(&PYTHON, "", PYTHON.sum, "input()");
    for template in [&JAVA, &PYTHON, &RUST] {
        class.add(template, "", template.sum, template.pause);
    }
    let run = class
        .grade("")
        .says(&["`exit-code = \"any\"` forgives that"]);
    assert_eq!(results(&run), ["0:exit-code"; 4].join(" "));
    assert_eq!(results(&class.grade_with("exit-code = 'any'")), "6 6 6 6");
}

#[test]
fn a_pause_an_exit_code_and_prompts_together_raise_doubts_whose_remedies_work() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let mut class = Class::adding("");
    class.add(&PYTHON, "Number: ", PYTHON.sum, PYTHON.pause);
    // These are right on half of the cases.
    let half_right = "a + b if a < 2 else 0";
    class.add(&PYTHON, "", half_right, PYTHON.pause);
    class.add(
        &PYTHON,
        "",
        half_right,
        "input('Press Enter'); raise SystemExit(1)",
    );
    for answer in [r#""%d", a < 2 ? a + b : 0"#, r#""%d", a - b"#] {
        class.add(&PLAIN_C, "Number: ", answer, "");
        class.add(&PLAIN_C, "Number: ", answer, "return 1;");
    }

    // The last two programs are plainly wrong.
    let both = "0:prompts+exit-code";
    for mode in ["lines", "tokens", "exact", "jutge"] {
        let run = class.grade(&format!("--compare {mode}"));
        let expected = format!("{both} 0:exit-code 0:exit-code 0:prompts {both} 0 0");
        assert_eq!(results(&run), expected, "{mode}");
        run.says(&[
            "`compare = \"contains\"` allows that",
            "`exit-code = \"any\"` forgives",
        ]);
    }
    assert_eq!(
        results(&class.grade_with("exit-code = 'any'")),
        "0:prompts 3 3 0:prompts 0:prompts 0 0"
    );
    for setting in [
        "compare = 'ending'",
        "compare = 'numbers'",
        r"extract = '-?\d+'",
    ] {
        assert_eq!(
            results(&class.grade_with(setting)),
            "0:exit-code 0:exit-code 0:exit-code 3 0:exit-code 0 0"
        );
        let with_both_remedies = class.grade_with(&format!("{setting}\nexit-code = 'any'"));
        assert_eq!(results(&with_both_remedies), "6 3 3 3 3 0 0");
    }
}

#[test]
fn text_after_the_answer_is_in_doubt_unless_it_is_the_prompt_of_a_failed_read() {
    if lacks_tools(&["g++", "python3"]) {
        return;
    }
    let mut class = Class::adding("compare = 'ending'\nexit-code = 'any'\n");
    class.add(&PLAIN_C, "Number: ", PLAIN_C.sum, PLAIN_C.pause);
    class.add(&CPP, "Number: ", CPP.sum, CPP.pause);
    class.add(&PYTHON, "", "a + b", "print('Press Enter'); input()");
    class.add(&PYTHON, "", "a + b", "print('Not found', end=''); 1 / 0");

    let run = class
        .grade("")
        .says(&["`compare = \"contains\"` allows that"]);
    assert_eq!(results(&run), ["0:prompts"; 4].join(" "));
    assert_eq!(results(&class.grade("--compare contains")), "6 6 6 6");
}

#[test]
fn a_prompt_is_in_doubt_under_a_tolerance_and_beside_other_capitals() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let mut class = Class::answering("tolerance = 1e-3", |sum| format!("Mean {sum}.0001"));
    class.add(&PYTHON, "Number: ", "'Mean', a + b", "");
    class.add(&PYTHON, "Number: ", "'mean', a + b", "");
    assert_eq!(results(&class.grade("")), "0:prompts 0:prompts");
    assert_eq!(results(&class.grade("--compare ending")), "6 0:spacing");
}

#[test]
fn numbered_prompts_and_spacing_that_has_credit_raise_no_doubt() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.write_case("1", "1\n70\n", "Total 70\n");
    folder.write_case("2", "2\n70\n80\n", "Total 150\n");
    folder.write_case("3", "4\n70\n80\n90\n60\n", "Total 300\n");
    folder.write(
        "cases/fleetgrade.toml",
        "compare = 'ending'\npe-credit = 0.8\n",
    );
    let program = "n = int(input('How many? '))\n\
        print('Total', sum(int(input(f'Mark {i + 1}: ')) for i in range(n)))\n";
    folder.write_class(&[
        ("s01.py", program),
        ("s02.py", &program.replace("Total", "total")),
    ]);

    let run = folder.grade("").has_marks("s01=100.0 s02=80.0");
    assert_eq!(doubt_kinds(&run), "s01= s02=");
}

#[test]
fn a_program_that_opens_files_for_its_streams_is_told_the_settings() {
    if lacks_tools(&TOOLS) {
        return;
    }
    let mut class = Class::adding("");
    let reopens =
        r#"freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout); int a = 0, b = 0;"#;
    let c_source = PLAIN_C
        .source
        .replace("@answer@", PLAIN_C.sum)
        .replace("@prompt@", "")
        .replace("@end@", "");
    class.add_source("c", &edited(&c_source, "int a, b;", reopens));
    class.add_source(
        "cpp",
        r#"#include <fstream>
std::ifstream in("sum.in"); std::ofstream out("sum.out");
int main() { int a = 0, b = 0; in >> a >> b; out << a + b; }"#,
    );
    class.add_source(
        "java",
        r#"class Main { public static void main(String[] args) throws Exception {
    var in = new java.util.Scanner(new java.io.File("sum.in"));
    try (var out = new java.io.PrintWriter("sum.out")) { out.println(in.nextInt() + in.nextInt()); }
} }"#,
    );
    class.add_source(
        "py",
        "print(sum(map(int, open('sum.in'))), file=open('sum.out', 'w'))\n",
    );
    class.add_source(
        "rs",
        r#"fn main() {
    let text = std::fs::read_to_string("sum.in").unwrap();
    let sum: i32 = text.lines().map(|line| line.parse::<i32>().unwrap()).sum();
    std::fs::write("sum.out", sum.to_string()).unwrap();
}"#,
    );
    // This is plainly wrong, and opens the file only on its author's machine.
    let only_at_home = format!("\n#ifdef HOME\n{reopens}\n#endif\nint a, b;");
    class.add_source(
        "c",
        &c_source
            .replace("a + b", "a - b")
            .replace("int a, b;", &only_at_home),
    );

    let run = class.grade("");
    for row in &run.rows()[..5] {
        let settings = r#"`input-file = \"sum.in\"` and `output-file = \"sum.out\"`"#;
        assert_contains(&row["doubts"].to_string(), settings);
    }
    assert!(run.row("s06")["doubts"].is_null());

    let with_input_file = class.grade_with("input-file = 'sum.in'");
    with_input_file.says(&["set `output-file = \"sum.out\"`"]);
    let with_both = class.grade_with("input-file = 'sum.in'\noutput-file = 'sum.out'");
    assert_eq!(results(&with_both), "6 6 6 6 6 0");
}
