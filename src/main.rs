fn main() -> std::process::ExitCode {
    fleetgrade::main()
}
