//! The `fleetgrade` executable. All of its work is done in the library.

fn main() -> std::process::ExitCode {
    fleetgrade::main()
}
