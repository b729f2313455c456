fn main() -> std::process::ExitCode {
    at::frontend::main()
}
