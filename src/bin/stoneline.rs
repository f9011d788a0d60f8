//! The command for people and scripts.

fn main() -> std::process::ExitCode {
    stoneline::cli::main()
}
