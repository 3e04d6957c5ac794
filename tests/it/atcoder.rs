use crate::lab::*;

#[test]
fn all_21_published_samples_are_reproduced() {
    let (lab, mut checked) = (Lab::new(), 0);
    for task in 'a'..='f' {
        let samples = in_repository(&format!("src/builtin/abc184/{task}/samples"));
        for (name, answer) in lab.files(&samples).into_iter().filter(|(name, _)| name.ends_with(".out")) {
            let input = samples.join(name).with_extension("in");
            assert_eq!(
                lab.run(&format!("solve --problem abc184-{task} {input:?}")).exits(0).stdout.as_bytes(),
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
    lab.run(&format!("diff s01.c --problem abc184-{task} --format json {flags}")).row("s01")
}

#[test]
fn a_mistake_in_c_is_named_and_shrunk() {
    assert_eq!(diff('c', &[], "")["verdict"], "AC");
    let row = diff('c', &["NO_ZERO_MOVES"], "");
    assert_eq!(
        [plain(&row["mistakes"][0]), plain(&row["smallest"]["input"])],
        ["no-zero-moves", "1 1\n1 1\n"]
    );
    assert_eq!(diff('c', &["PARITY_OF_ONE_TERM"], "")["mistakes"][0], "parity-of-one-term");
}

#[test]
fn d_is_compared_with_its_tolerance() {
    assert_eq!(diff('d', &["FORMAT \"%.7f\""], "")["verdict"], "AC");
    assert_eq!(diff('d', &["FORMAT \"%g\""], "")["mistakes"][0], "too-few-digits");
}

#[test]
fn the_default_sets_of_e_and_f_time_out_the_naive_algorithms() {
    assert_eq!(diff('e', &[], "")["verdict"], "AC");
    for (task, defined, mistake) in
        [('e', "RESCANS", "teleports-rescanned"), ('f', "PRUNES", "tries-every-subset")]
    {
        let row = diff(task, &[defined], "--no-shrink");
        assert_eq!(
            [plain(&row["verdict"]), plain(&row["mistakes"][0])],
            ["TLE", mistake],
            "{:?}",
            verdicts(&row)
        );
    }
}
