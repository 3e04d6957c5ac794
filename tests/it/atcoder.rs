use crate::lab::*;

#[test]
fn all_21_published_samples_are_reproduced() {
    let (lab, mut checked) = (Lab::new(), 0);
    for task in 'a'..='f' {
        let samples = in_repository(&format!("src/builtin/abc184/{task}/samples"));
        for (name, answer) in lab
            .files(&samples)
            .into_iter()
            .filter(|(name, _)| name.ends_with(".out"))
        {
            let input = samples.join(name).with_extension("in");
            assert_eq!(
                lab.run(&format!("solve --problem abc184-{task} {input:?}"))
                    .exits(0)
                    .stdout
                    .as_bytes(),
                answer
            );
            checked += 1;
        }
    }
    assert_eq!(checked, 21);
}

fn diff(task: char, defined: &[&str], flags: &str) -> serde_json::Value {
    let lab = Lab::new();
    lab.write("s01.c", fixture(&format!("abc184/{task}.c"), defined));
    lab.run(&format!(
        "diff s01.c --problem abc184-{task} --format json {flags}"
    ))
    .row("s01")
}

#[test]
fn a_mistake_in_c_is_named_and_shrunk() {
    assert_eq!(diff('c', &[], "")["verdict"], "AC");
    let row = diff('c', &["NO_ZERO_MOVES"], "");
    assert_eq!(
        [plain(&row["mistakes"][0]), plain(&row["smallest"]["input"])],
        ["no-zero-moves", "1 1\n1 1\n"]
    );
    assert_eq!(
        diff('c', &["PARITY_OF_ONE_TERM"], "")["mistakes"][0],
        "parity-of-one-term"
    );
}

#[test]
fn a_stray_abs_in_c_fails_on_mirrored_squares_at_any_seed() {
    let lab = Lab::new();
    lab.write(
        "class/near.c",
        fixture("abc184/c.c", &["ABS_NEAR_A_DIAGONAL"]),
    );
    lab.write("class/on.c", fixture("abc184/c.c", &["ABS_ON_A_DIAGONAL"]));
    for seed in 1..=5 {
        lab.run(&format!("gen --problem abc184-c --seed {seed} --out cases"))
            .exits(0);
        let run = lab.grade("").exits(0);
        for (id, kind) in [("near", "nearly-mirrored"), ("on", "mirrored-same-colour")] {
            let (cases, verdicts) = (run.json()["cases"].clone(), verdicts(&run.row(id)));
            let is_of_kind = |at: &usize| plain(&cases[at]["name"]).contains(kind);
            let of_kind: Vec<_> = (0..verdicts.len())
                .filter(is_of_kind)
                .map(|at| &verdicts[at])
                .collect();
            assert_eq!(of_kind, ["WA", "WA"], "{id} at seed {seed}");
        }
    }
}

/// The input and answer of the case of this name in `cases`.
fn named_case(lab: &Lab, name: &str) -> [String; 2] {
    let files = lab.files("cases");
    ["in", "out"].map(|extension| {
        let file = files
            .iter()
            .find(|(own, _)| own.ends_with(&format!("{name}.{extension}")));
        String::from_utf8(file.unwrap().1.clone()).unwrap()
    })
}

#[test]
fn f_has_an_exact_total_at_each_end_of_the_tasks() {
    let lab = Lab::new();
    lab.run("gen --problem abc184-f --seed 1 --count 21 --out cases")
        .exits(0);
    for (name, position) in [
        ("first-task-fills-the-time", 2),
        ("last-task-fills-the-time", 7),
    ] {
        let [input, answer] = named_case(&lab, name);
        let numbers: Vec<&str> = input.split_whitespace().collect();
        assert_eq!([numbers[1], numbers[position]], [answer.trim(); 2]);
    }
}

#[test]
fn e_has_a_start_with_no_way_out_and_teleports_to_both_ends() {
    let lab = Lab::new();
    lab.run("gen --problem abc184-e --seed 1 --count 23 --out cases")
        .exits(0);
    let [input, answer] = named_case(&lab, "start-walled-in");
    assert!(input.ends_with("#S\n") && answer == "-1\n", "{input}");
    for name in ["teleport-to-the-first-cell", "teleport-to-the-last-cell"] {
        let [input, answer] = named_case(&lab, name);
        let without_teleports = input.replace(|cell: char| cell.is_ascii_lowercase(), ".");
        lab.write("plain.in", without_teleports);
        assert_eq!(
            lab.run("solve --problem abc184-e plain.in").exits(0).stdout,
            "-1\n"
        );
        assert_ne!(answer, "-1\n");
    }
}

#[test]
fn d_is_compared_with_its_tolerance() {
    assert_eq!(diff('d', &["FORMAT \"%.7f\""], "")["verdict"], "AC");
    assert_eq!(
        diff('d', &["FORMAT \"%g\""], "")["mistakes"][0],
        "too-few-digits"
    );
}

#[test]
fn the_default_sets_of_e_and_f_time_out_the_naive_algorithms() {
    assert_eq!(diff('e', &[], "")["verdict"], "AC");
    for (task, defined, mistake) in [
        ('e', "RESCANS", "teleports-rescanned"),
        ('f', "PRUNES", "tries-every-subset"),
    ] {
        let row = diff(task, &[defined], "--no-shrink");
        assert_eq!(
            [plain(&row["verdict"]), plain(&row["mistakes"][0])],
            ["TLE", mistake],
            "{:?}",
            verdicts(&row)
        );
    }
}

#[test]
fn a_slow_meeting_in_the_middle_is_not_taken_for_trying_every_subset() {
    let lab = Lab::new();
    lab.write("s01.c", fixture("abc184/f_halves.c", &[]));
    let flags = "--problem abc184-f --format json --no-shrink --no-findings --time-limit 0.3";
    let row = lab.run(&format!("diff s01.c {flags}")).row("s01");
    assert_eq!(
        [row["verdict"].to_string(), row["mistakes"].to_string()],
        ["\"TLE\"", "[]"]
    );
}
