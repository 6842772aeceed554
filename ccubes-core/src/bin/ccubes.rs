//! The `ccubes` command.

fn main() -> std::process::ExitCode {
    ccubes_core::cli::main(std::env::args_os()).into()
}
