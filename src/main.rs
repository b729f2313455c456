fn main() -> std::process::ExitCode {
    at::main()
}
