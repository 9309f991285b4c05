fn main() -> std::process::ExitCode {
    tflab::cli::main()
}
