use crate::lab::*;

const SENDS: &str = "outgoing.write(reply + \"\\n\")";

/// The example player with one piece of its source replaced.
fn player(piece: &str, replacement: &str) -> String {
    let example = source("demo/players/s01.py");
    assert!(example.contains(piece), "{piece}");
    example.replace(piece, replacement)
}

fn games(count: usize) -> Lab {
    let lab = Lab::new();
    lab.run(&format!(
        "gen --problem battlesalvo --seed 1 --count {count} --out cases"
    ))
    .exits(0);
    lab
}

#[test]
fn a_battleship_referee_is_graded_named_shrunk_and_drawn() {
    if lacks(&["python3"]) {
        return;
    }
    let (lab, right) = (Lab::new(), fixture("battleship.py", &[]));
    lab.write("s01.py", &right);
    lab.write(
        "s02.py",
        right
            .replace("[set(), set()]", "[set()] * 2")
            .replace("if shot in cells", "if shot in cells and result == 'miss'"),
    );
    lab.write("s03.py", right.replace("f\"sunk {name}\"", "'sunk'"));
    lab.run("diff s01.py --problem battleship").exits(0);
    lab.run("diff s03.py --problem battleship --no-shrink")
        .exits(1)
        .says(&["Mistake: sinking-not-reported", "Player 2's ships"]);
    lab.write(
        "s04.py",
        right.replace("\"repeat\" if shot in fired[me] else ", ""),
    );
    lab.run("diff s04.py --problem battleship --no-shrink")
        .exits(1)
        .says(&["Mistake: repeat-not-noticed"]);
    let input = plain(
        &lab.run("diff s02.py --problem battleship --format json")
            .row("s02")["smallest"]["input"],
    );
    assert!(input.lines().count() <= 11 + 3, "{input}");
}

#[test]
fn the_python_player_gets_full_marks_by_either_transport_and_its_games_repeat() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = games(12);
    lab.write("class/s01.py", player("", ""));
    let [tcp, stdio] = ["tcp", "stdio"].map(|transport| {
        lab.grade(&format!("--transport {transport}"))
            .has_verdicts("s01=AC")
            .row("s01")
    });
    assert_eq!(
        (&tcp["final_boards"], &tcp["wins"]),
        (&stdio["final_boards"], &stdio["wins"])
    );
    assert!(tcp["final_boards"].is_object() && tcp["wins"].as_array().unwrap().len() == 3);
    lab.write("cases/fleetgrade.toml", "[wins]\nrandom = 40\n");
    let expected = 60.0 + 40.0 * tcp["wins"][0]["rate"].as_f64().unwrap();
    assert!(
        (lab.grade("").row("s01")["score"].as_f64().unwrap() - expected).abs() < 0.01
            && expected < 100.0
    );
}

#[test]
fn the_java_player_gets_full_marks_as_a_source_tree_and_as_a_jar() {
    let jars = ["core", "databind", "annotations"]
        .map(|part| format!("/usr/share/java/jackson-{part}.jar"));
    if lacks(&["javac"])
        || skips_unless(
            jars.iter().all(|jar| std::path::Path::new(jar).exists()),
            "Jackson",
        )
    {
        return;
    }
    let lab = games(4);
    let tree = in_repository("demo/players/s02");
    lab.shell(&format!("mkdir class; cp -r {tree:?} class; javac -cp {} -d built class/s02/src/salvo/*; jar cfe class/s03.jar salvo.Driver -C built .", jars.join(":")));
    lab.grade("")
        .exits(2)
        .has_verdicts("s02=JE s03=JE")
        .says(&["class-path"]);
    lab.write(
        "class/s02/src/Main.java",
        "class Main { public static void main(String[] a) {} }",
    );
    lab.write(
        "cases/fleetgrade.toml",
        format!("[languages.java]\nclass-path = {jars:?}\nmain-class = 'Driver'\n"),
    );
    lab.grade("").exits(0).has_verdicts("s02=AC s03=AC");
}

#[test]
fn each_breach_gets_its_round_message_and_rule() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = Lab::new();
    lab.write("cases/1.in", "9 6\n1 1 1 2\ndensity 1\n");
    let players = [
        (
            "\"SUBMARINE\": 3",
            "\"SUBMARINE\": 2",
            "WA",
            "before round 1, setup: the fleet must have ships of lengths [6, 5, 4, 3, 3]",
        ),
        (
            "\"x\": 0, \"y\": y}",
            "\"x\": 4, \"y\": y}",
            "WA",
            "the ship of length 6 at (x 4, y 0) is off the board",
        ),
        (
            "\"x\": 0, \"y\": y}",
            "\"x\": 0, \"y\": 0}",
            "WA",
            "two ships overlap",
        ),
        (
            "return volley(salvo)",
            "return volley((-1, y) for _, y in salvo)",
            "WA",
            "round 1, take-shots: the shot at (x -1, y 0) is off the board",
        ),
        (
            "self.targets[afloat:]",
            "self.targets",
            "WA",
            "round 2, take-shots: the shot at (x 0, y 0) repeats",
        ),
        (
            "return volley(salvo)",
            "return volley(salvo[1:])",
            "WA",
            "has 4 shots and must have 5",
        ),
        (
            "return volley(hits)",
            "return volley([])",
            "WA",
            "report-damage: the damage report leaves out",
        ),
        (
            "return volley(hits)",
            "return volley(shots)",
            "WA",
            "where this salvo hit nothing",
        ),
        (
            "\"method-name\": method",
            "\"method-name\": 'x'",
            "WA",
            "method-name must be \"join\"",
        ),
        (
            "return volley(salvo)",
            "return {}",
            "WA",
            "missing field `coordinates`",
        ),
        (
            SENDS,
            "outgoing.write('hello')",
            "WA",
            "not JSON; the reply was hello",
        ),
        (
            SENDS,
            "outgoing.write('\"' + 'x' * 9_000_000)",
            "WA",
            "longer than 64 KiB",
        ),
        (
            "return volley(salvo)",
            "sys.exit()",
            "WA",
            "left before the game had ended",
        ),
        (
            "return volley(salvo)",
            "return salvo[99]",
            "RE",
            "an index was out of range",
        ),
        (
            "return volley(salvo)",
            "__import__('time').sleep(30)",
            "TLE",
            "round 1, take-shots: no whole reply came within 2 s",
        ),
        (
            "    player = Player()",
            "    sys.exit()",
            "WA",
            "left before",
        ),
        (
            "if len(sys.argv) == 3:",
            "if __import__('time').sleep(30):",
            "TLE",
            "did not connect",
        ),
        (SENDS, "outgoing.write(reply)", "AC", ""),
        (
            SENDS,
            "[(outgoing.write(part), outgoing.flush(), __import__('time').sleep(0.002)) for part in (reply[:9], reply[9:])]",
            "AC",
            "",
        ),
        ("return {}", "print('a board'); return 'void'", "AC", ""),
    ];
    players
        .iter()
        .enumerate()
        .for_each(|(id, (piece, replacement, ..))| {
            lab.write(&format!("class/s{id:02}.py"), player(piece, replacement))
        });
    let run = lab.grade("--problem battlesalvo --jobs 4").exits(0);
    for (row, (.., verdict, message)) in run.rows().iter().zip(players) {
        assert!(
            row["verdict"] == verdict && plain(&row["message"]).contains(message),
            "{}: {}",
            row["id"],
            row["message"]
        );
    }
    assert_eq!(
        run.row("s04")["failure"]["pictures"][0]["boards"][1]["mark"],
        serde_json::json!([0, 0])
    );
    let replay = lab
        .run("diff class/s04.py --problem battlesalvo --cases cases --no-shrink")
        .exits(1);
    assert!(
        replay
            .says(&["Round 1: the player hit", "When the game stopped (round 2)"])
            .stdout
            .lines()
            .all(|line| line.len() <= 80)
    );
}

#[test]
fn the_default_set_catches_swapped_sides_repeats_and_too_many_shots_at_the_end() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = games(50);
    lab.write(
        "class/s01.py",
        player(
            "for x in range(width) for y in range(height)",
            "for x in range(height) for y in range(width)",
        ),
    );
    lab.write(
        "class/s02.py",
        player(
            "self.targets[afloat:]",
            "self.targets[afloat - (len(self.targets) < 20):]",
        ),
    );
    lab.write(
        "class/s03.py",
        player(
            "return volley(salvo)",
            "return volley((salvo * 20)[:afloat])",
        ),
    );
    lab.grade("").has_verdicts("s01=WA s02=WA s03=WA").says(&[
        "off the board",
        "repeats",
        "for each cell not yet fired at",
    ]);
}

#[cfg(all(target_os = "linux", not(feature = "portable")))]
#[test]
fn a_player_reaches_its_referee_and_no_other_port() {
    if lacks(&["python3"]) {
        return;
    }
    let other = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let probe = format!(
        "    assert socket.socket().connect_ex(('127.0.0.1', {})) != 0\n    player = Player()",
        other.local_addr().unwrap().port()
    );
    for off in ["", "namespaces"] {
        let lab = games(1).disabling(off);
        lab.write("class/s01.py", player("    player = Player()", &probe));
        assert_eq!(
            lab.grade("")
                .has_verdicts("s01=AC")
                .stderr
                .contains("no guard for network"),
            !off.is_empty()
        );
        lab.grade("--sandbox off").has_verdicts("s01=RE");
    }
}

#[cfg(all(target_os = "linux", not(feature = "portable")))]
#[test]
fn a_busy_machine_does_not_fail_a_player_that_is_slow_to_start() {
    if lacks(&["python3", "taskset"]) {
        return;
    }
    let lab = games(1);
    let slow_start = "import time\nwhile time.process_time() < 3:\n    pass\nimport json\n";
    lab.write("class/s01.py", player("import json\n", slow_start));
    let core = rustix::thread::sched_getcpu().to_string();
    let spin = || {
        lab.program("taskset")
            .args(["-c", &core, "sh", "-c", "ulimit -t 3; while :; do :; done"])
            .spawn()
    };
    let spinners: Vec<_> = (0..8).map(|_| spin().unwrap()).collect();
    let mut grader = lab.program("taskset");
    grader
        .args(["-c", &core])
        .arg(lab.binary())
        .args("grade class --cases cases --format json".split(' '));
    let busy = Run::from(grader.output().unwrap()).column("verdict");
    for mut spinner in spinners {
        spinner.kill().unwrap();
        spinner.wait().unwrap();
    }
    assert!(busy == "s01=AC" || busy == "s01=JE", "{busy}");
    lab.grade("").has_verdicts("s01=AC");
}
