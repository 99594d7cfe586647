fn main() -> std::process::ExitCode {
    pivotlab::run_command_line()
}
