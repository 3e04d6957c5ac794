//! Starts Java "warm": one virtual machine runs case after case, with a fresh class loader for
//! each, and another compiles program after program.
//!
//! `FleetgradeServer.java` runs the cases. It first inspects the program's classes, and refuses a
//! program whose run on one case could affect the next case. `BuildServer.java` compiles.

use crate::languages::warm::{BuildServer, WarmStart};

const JVM_OPTIONS: &[&str] = &[
    // This turns off the JVM's optimising compiler, which costs more than it saves on short cases.
    "-XX:TieredStopAtLevel=1",
    // A warm run has a smaller heap than a normal run. If a program fills that heap, the JVM exits.
    // Otherwise the program could catch the error, and go on to behave unlike in a normal run.
    "-Xmx{memory}m",
    "-XX:+ExitOnOutOfMemoryError",
];

pub const BUILD_SERVER: BuildServer = BuildServer {
    tool: "java",
    // These are the options that the usual build command gives to the JVM of `javac`.
    options: &[
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-XX:TieredStopAtLevel=1",
        "-Xmx1g",
        "-Duser.language=en",
    ],
    source_name: "fleetgrade/BuildServer.java",
    source: build_server_source,
    source_ending: ".java",
    // The compiler starts any plug-in that it finds on the class path.
    unsafe_endings: &[".jar", ".class"],
};

pub fn start() -> WarmStart {
    start_server(&["-cp", "{helper}"])
}

/// The frameworks' jars are loaded once, together with the server.
pub fn start_for_tests() -> WarmStart {
    start_server(&[
        "-Dfleetgrade.warm-tests=true",
        "-cp",
        "{helper}:{libraries}",
    ])
}

fn start_server(class_path_options: &[&str]) -> WarmStart {
    let options = [
        JVM_OPTIONS,
        class_path_options,
        &["FleetgradeServer", "{binary}"],
    ]
    .concat();
    let server_source = include_str!("FleetgradeServer.java");
    WarmStart {
        options: options.into_iter().map(str::to_owned).collect(),
        server_source: Some(("FleetgradeServer.java", server_source)),
    }
}

/// Java runs only a single file from its source, so the compiler of tests is joined to the server.
fn build_server_source() -> String {
    let parts = [
        include_str!("BuildServer.java"),
        include_str!("junit/TestCompiler.java"),
    ];
    let (imports, code): (Vec<&str>, Vec<&str>) = parts
        .into_iter()
        .flat_map(str::lines)
        .filter(|line| !line.starts_with("package "))
        .partition(|line| line.starts_with("import "));
    format!(
        "package fleetgrade;\n{}\n{}\n",
        imports.join("\n"),
        code.join("\n")
    )
}
