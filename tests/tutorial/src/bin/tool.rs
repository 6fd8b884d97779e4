fn main() -> std::process::ExitCode {
    attr_cli::run::<brawl::Fighter>()
}
