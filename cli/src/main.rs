#[tokio::main]
async fn main() -> std::process::ExitCode {
    mcp_apps::run(std::env::args_os().collect()).await
}
