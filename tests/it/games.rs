//! Tests the two built-in problems that are games.
//!
//! In `battleship`, the student's program is the referee: it reads two fleets and their shots, and
//! prints what happens. In `battlesalvo`, the student's program is a player, and fleetgrade is the
//! referee. The two exchange JSON messages over a socket, or over stdin and stdout.

use std::path::Path;

use serde_json::json;

use crate::harness::*;

/// A right player in Python. Most tests replace one piece of its source.
const EXAMPLE_PLAYER: &str = "demo/players/s01.py";
// These are pieces of that player's source.
const SEND_REPLY: &str = r#"outgoing.write(reply + "\n")"#;
const RETURN_SHOTS: &str = "return volley(salvo)";
const RETURN_DAMAGE: &str = "return volley(hits)";
const PLACE_SHIP: &str = r#""x": 0, "y": y}"#;
const REMAINING_TARGETS: &str = "self.targets[afloat:]";
const CREATE_PLAYER: &str = "    player = Player()";

fn right_referee() -> String {
    read_repository_file("tests/fixtures/battleship.py")
}

/// Runs `diff` on a referee for `battleship`.
fn diff_referee(program: &str, flags: &str) -> Run {
    let folder = TestFolder::new();
    folder.write("s01.py", program);
    folder.run(&format!("diff s01.py --problem battleship {flags}"))
}

/// Returns the example player, with one piece of its source replaced.
fn edited_player(old: &str, new: &str) -> String {
    edited(&read_repository_file(EXAMPLE_PLAYER), old, new)
}

/// Returns a test folder with generated games of `battlesalvo` as its cases.
fn with_games(count: usize) -> TestFolder {
    let folder = TestFolder::new();
    folder
        .run(&format!(
            "gen --problem battlesalvo --seed 1 --count {count} --out cases"
        ))
        .exits(0);
    folder
}

/// Returns a test folder with an edited player as s01, and one game to play.
fn with_edited_player(old: &str, new: &str) -> TestFolder {
    let folder = TestFolder::new();
    // The three lines give the board's size, how many ships there are of each kind, and the opponent.
    folder.write("cases/1.in", "9 6\n1 1 1 2\ndensity 1\n");
    folder.write("class/s01.py", edited_player(old, new));
    folder
}

/// Grades an edited player on one game.
fn play_edited(old: &str, new: &str) -> Run {
    let folder = with_edited_player(old, new);
    folder.grade("--problem battlesalvo").exits(0)
}

/// Checks the verdict of s01, and a phrase of its message.
#[track_caller]
fn assert_fails(run: &Run, verdict: &str, phrase: &str) {
    let row = run.row("s01");
    assert_eq!(row["verdict"], verdict, "{}", row["message"]);
    assert_contains(&as_text(&row["message"]), phrase);
}

#[test]
fn a_right_referee_passes() {
    if lacks_tools(&["python3"]) {
        return;
    }
    diff_referee(&right_referee(), "").exits(0);
}

#[test]
fn a_referees_mistake_is_named_and_the_boards_are_drawn() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let omits_ship_name = edited(&right_referee(), r#"f"sunk {name}""#, "'sunk'");
    diff_referee(&omits_ship_name, "--no-shrink")
        .exits(1)
        .says(&["Mistake: sinking-not-reported", "Player 2's ships"]);

    let check_for_repeat = r#""repeat" if shot in fired[me] else "#;
    let ignores_repeats = edited(&right_referee(), check_for_repeat, "");
    diff_referee(&ignores_repeats, "--no-shrink")
        .exits(1)
        .says(&["Mistake: repeat-not-noticed"]);
}

#[test]
fn a_game_that_a_referee_gets_wrong_is_shrunk_to_a_few_shots() {
    // An input starts with a line for each of the ten ships, and a line with the number of shots.
    const LINES_BEFORE_SHOTS: usize = 11;
    if lacks_tools(&["python3"]) {
        return;
    }
    // This referee keeps one set of shots for both players, and a repeated shot never hits.
    let program = right_referee()
        .replace("[set(), set()]", "[set()] * 2")
        .replace("if shot in cells", "if shot in cells and result == 'miss'");

    let row = diff_referee(&program, "--format json").row("s01");
    let input = as_text(&row["smallest"]["input"]);
    assert!(input.lines().count() <= LINES_BEFORE_SHOTS + 3, "{input}");
}

#[test]
fn the_example_player_plays_the_same_games_over_a_socket_and_over_stdio() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_games(12);
    folder.write("class/s01.py", read_repository_file(EXAMPLE_PLAYER));

    let tcp_run = folder.grade("--transport tcp").has_verdicts("s01=AC");
    let stdio_run = folder.grade("--transport stdio").has_verdicts("s01=AC");
    let tcp_row = tcp_run.row("s01");
    let stdio_row = stdio_run.row("s01");
    assert_eq!(tcp_row["final_boards"], stdio_row["final_boards"]);
    assert_eq!(tcp_row["wins"], stdio_row["wins"]);
    assert!(tcp_row["final_boards"].is_object());
    // There is a rate of wins against each of the three opponents.
    assert_eq!(tcp_row["wins"].as_array().unwrap().len(), 3);
}

#[test]
fn a_part_of_the_mark_can_depend_on_wins() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_games(12);
    folder.write("class/s01.py", read_repository_file(EXAMPLE_PLAYER));
    // The first opponent is `random`.
    let win_rate = folder.grade("").row("s01")["wins"][0]["rate"]
        .as_f64()
        .unwrap();
    assert!(win_rate < 1.0);

    folder.write("cases/fleetgrade.toml", "[wins]\nrandom = 40\n");
    let mark = folder.grade("").row("s01")["score"].as_f64().unwrap();
    let expected_mark = 60.0 + 40.0 * win_rate;
    assert!((mark - expected_mark).abs() < 0.01);
}

#[test]
fn the_java_player_gets_full_marks_as_a_source_tree_and_as_a_jar() {
    let jackson_jars = [
        "/usr/share/java/jackson-core.jar",
        "/usr/share/java/jackson-databind.jar",
        "/usr/share/java/jackson-annotations.jar",
    ];
    let has_jackson = jackson_jars.iter().all(|jar| Path::new(jar).exists());
    if lacks_tools(&["javac"]) || skips_unless(has_jackson, "Jackson") {
        return;
    }
    let folder = with_games(4);
    let source_tree = repository_path("demo/players/s02");
    let class_path = jackson_jars.join(":");
    folder.shell(&format!(
        "mkdir class
         cp -r {source_tree:?} class
         javac -cp {class_path} -d built class/s02/src/salvo/*
         jar cfe class/s03.jar salvo.Driver -C built ."
    ));

    // Nobody gets a mark (`JE`) until the settings say where the library is.
    folder
        .grade("")
        .exits(2)
        .has_verdicts("s02=JE s03=JE")
        .says(&["class-path"]);

    // `main-class` chooses the player over this second class with a `main`.
    let second_main = "class Main { public static void main(String[] a) {} }";
    folder.write("class/s02/src/Main.java", second_main);
    folder.write(
        "cases/fleetgrade.toml",
        format!("[languages.java]\nclass-path = {jackson_jars:?}\nmain-class = 'Driver'\n"),
    );
    folder.grade("").exits(0).has_verdicts("s02=AC s03=AC");
}

#[test]
fn an_illegal_fleet_is_refused_with_the_rule_that_it_breaks() {
    if lacks_tools(&["python3"]) {
        return;
    }
    assert_fails(
        &play_edited(r#""SUBMARINE": 3"#, r#""SUBMARINE": 2"#),
        "WA",
        "before round 1, setup: the fleet must have ships of lengths [6, 5, 4, 3, 3]",
    );
    assert_fails(
        &play_edited(PLACE_SHIP, r#""x": 4, "y": y}"#),
        "WA",
        "the ship of length 6 at (x 4, y 0) is off the board",
    );
    assert_fails(
        &play_edited(PLACE_SHIP, r#""x": 0, "y": 0}"#),
        "WA",
        "two ships overlap",
    );
}

#[test]
fn illegal_shots_are_refused_with_their_round() {
    if lacks_tools(&["python3"]) {
        return;
    }
    assert_fails(
        &play_edited(RETURN_SHOTS, "return volley((-1, y) for _, y in salvo)"),
        "WA",
        "round 1, take-shots: the shot at (x -1, y 0) is off the board",
    );
    assert_fails(
        &play_edited(REMAINING_TARGETS, "self.targets"),
        "WA",
        "round 2, take-shots: the shot at (x 0, y 0) repeats",
    );
    assert_fails(
        &play_edited(RETURN_SHOTS, "return volley(salvo[1:])"),
        "WA",
        "has 4 shots and must have 5",
    );
}

#[test]
fn a_false_damage_report_is_refused() {
    if lacks_tools(&["python3"]) {
        return;
    }
    assert_fails(
        &play_edited(RETURN_DAMAGE, "return volley([])"),
        "WA",
        "report-damage: the damage report leaves out",
    );
    assert_fails(
        &play_edited(RETURN_DAMAGE, "return volley(shots)"),
        "WA",
        "where this salvo hit nothing",
    );
}

#[test]
fn a_malformed_reply_is_refused() {
    if lacks_tools(&["python3"]) {
        return;
    }
    assert_fails(
        &play_edited(r#""method-name": method"#, r#""method-name": 'x'"#),
        "WA",
        r#"method-name must be "join""#,
    );
    assert_fails(
        &play_edited(RETURN_SHOTS, "return {}"),
        "WA",
        "missing field `coordinates`",
    );
    assert_fails(
        &play_edited(SEND_REPLY, "outgoing.write('hello')"),
        "WA",
        "not JSON; the reply was hello",
    );
    assert_fails(
        &play_edited(SEND_REPLY, r#"outgoing.write('"' + 'x' * 9_000_000)"#),
        "WA",
        "longer than 64 KiB",
    );
}

#[test]
fn a_player_that_quits_is_told_apart_from_one_that_crashes() {
    if lacks_tools(&["python3"]) {
        return;
    }
    assert_fails(
        &play_edited(CREATE_PLAYER, "    sys.exit()"),
        "WA",
        "left before",
    );
    assert_fails(
        &play_edited(RETURN_SHOTS, "sys.exit()"),
        "WA",
        "left before the game had ended",
    );
    assert_fails(
        &play_edited(RETURN_SHOTS, "return salvo[99]"),
        "RE",
        "an index was out of range",
    );
}

#[test]
fn a_silent_player_times_out() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let sleep = "__import__('time').sleep(30)";
    assert_fails(
        &play_edited(RETURN_SHOTS, sleep),
        "TLE",
        "round 1, take-shots: no whole reply came within 2 s",
    );
    assert_fails(
        &play_edited("if len(sys.argv) == 3:", &format!("if {sleep}:")),
        "TLE",
        "did not connect",
    );
}

#[test]
fn harmless_quirks_in_a_reply_are_accepted() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let send_without_newline = "outgoing.write(reply)";
    play_edited(SEND_REPLY, send_without_newline).has_verdicts("s01=AC");

    let send_in_two_parts = "outgoing.write(reply[:9]); outgoing.flush(); \
        __import__('time').sleep(0.002); outgoing.write(reply[9:])";
    play_edited(SEND_REPLY, send_in_two_parts).has_verdicts("s01=AC");

    // The player returns `{}` where the referee needs no information.
    let print_and_return_void = "print('a board'); return 'void'";
    play_edited("return {}", print_and_return_void).has_verdicts("s01=AC");
}

#[test]
fn players_that_play_at_the_same_time_each_get_the_verdict_that_they_earn() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_games(1);
    let ways_to_shoot = [
        RETURN_SHOTS,
        "return {}",
        "return salvo[99]",
        "__import__('time').sleep(30)",
        "sys.exit()",
        "print('a board'); return volley(salvo)",
    ];
    for (index, statement) in ways_to_shoot.iter().enumerate() {
        let player = edited_player(RETURN_SHOTS, statement);
        folder.write(&format!("class/s0{}.py", index + 1), player);
    }
    folder
        .grade("--jobs 4")
        .has_verdicts("s01=AC s02=WA s03=RE s04=TLE s05=WA s06=AC");
}

#[test]
fn an_illegal_shot_is_marked_on_the_board_and_the_game_is_replayed() {
    if lacks_tools(&["python3"]) {
        return;
    }
    // This player fires at (0, 0) again in round 2.
    let folder = with_edited_player(REMAINING_TARGETS, "self.targets");

    let row = folder.grade("--problem battlesalvo").exits(0).row("s01");
    let opponents_board = &row["failure"]["pictures"][0]["boards"][1];
    assert_eq!(opponents_board["mark"], json!([0, 0]));

    let replay = folder
        .run("diff class/s01.py --problem battlesalvo --cases cases --no-shrink")
        .exits(1)
        .says(&["Round 1: the player hit", "When the game stopped (round 2)"]);
    assert!(replay.stdout.lines().all(|line| line.len() <= 80));
}

#[test]
fn the_default_games_catch_mistakes_that_few_games_show() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let swaps_width_and_height = edited_player(
        "for x in range(width) for y in range(height)",
        "for x in range(height) for y in range(width)",
    );
    let repeats_a_shot_near_the_end = edited_player(
        REMAINING_TARGETS,
        "self.targets[afloat - (len(self.targets) < 20):]",
    );
    let fires_more_shots_than_cells_are_left =
        edited_player(RETURN_SHOTS, "return volley((salvo * 20)[:afloat])");
    let folder = with_games(50);
    folder.write("class/s01.py", swaps_width_and_height);
    folder.write("class/s02.py", repeats_a_shot_near_the_end);
    folder.write("class/s03.py", fires_more_shots_than_cells_are_left);

    folder
        .grade("")
        .has_verdicts("s01=WA s02=WA s03=WA")
        .says(&["off the board", "repeats", "for each cell not yet fired at"]);
}

#[cfg(all(target_os = "linux", not(feature = "portable")))]
#[test]
fn a_player_reaches_its_referee_and_no_other_port() {
    if lacks_tools(&["python3"]) {
        return;
    }
    // The player crashes if it can connect to this listener.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let check = format!("    assert socket.socket().connect_ex(('127.0.0.1', {port})) != 0");
    let player = edited_player(CREATE_PLAYER, &format!("{check}\n{CREATE_PLAYER}"));

    // Without namespaces the port is still closed, but the teacher is warned of a weaker guard.
    for (disabled_feature, should_warn) in [("", false), ("namespaces", true)] {
        let folder = with_games(1).disabling(disabled_feature);
        folder.write("class/s01.py", &player);

        let run = folder.grade("").has_verdicts("s01=AC");
        assert_eq!(run.stderr.contains("no guard for network"), should_warn);
        folder.grade("--sandbox off").has_verdicts("s01=RE");
    }
}

#[cfg(all(target_os = "linux", not(feature = "portable")))]
#[test]
fn a_busy_machine_does_not_fail_a_player_that_is_slow_to_start() {
    if lacks_tools(&["python3", "taskset"]) {
        return;
    }
    let folder = with_games(1);
    let slow_start = "import time\nwhile time.process_time() < 3:\n    pass\nimport json\n";
    folder.write("class/s01.py", edited_player("import json\n", slow_start));

    // Eight busy loops share one core with the grader.
    let core = rustix::thread::sched_getcpu().to_string();
    let mut busy_loops = Vec::new();
    for _ in 0..8 {
        let mut command = folder.external_command("taskset");
        command.args(["-c", &core, "sh", "-c", "ulimit -t 3; while :; do :; done"]);
        busy_loops.push(command.spawn().unwrap());
    }
    let mut grader = folder.external_command("taskset");
    grader.args(["-c", &core]).arg(folder.binary());
    grader.args(["grade", "class", "--cases", "cases", "--format", "json"]);
    let busy_run = Run::from(grader.output().unwrap());
    for busy_loop in busy_loops {
        kill_and_wait(busy_loop);
    }

    // fleetgrade may decline to give a mark (`JE`), but it must not blame the player.
    let verdict = as_text(&busy_run.row("s01")["verdict"]);
    assert!(verdict == "AC" || verdict == "JE", "{verdict}");
    folder.grade("").has_verdicts("s01=AC");
}
