#![cfg_attr(feature = "no-console", windows_subsystem = "windows")]

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    demolab::cli::main()
}

#[cfg(target_arch = "wasm32")]
fn main() {
    demolab::site::start();
}
