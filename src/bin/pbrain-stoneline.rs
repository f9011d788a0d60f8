//! The brain for Piskvork and other managers.

fn main() -> std::process::ExitCode {
    stoneline::brain::main(std::env::args_os())
}
