fn main() {
    // `include_dir!` does not tell cargo when a file is added.
    println!("cargo::rerun-if-changed=presets");
}
