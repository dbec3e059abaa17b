//! The manual's commands and examples work, and its parameter tables are the declarations.

use effects::Param;
use scene::{Kind, Preset};

use crate::program::{Folder, PROGRAM, project};

fn pages() -> Vec<String> {
    let paths = project("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).chain([project("README.md")]);
    paths
        .filter(|path| path.extension().unwrap() == "md")
        .map(|path| std::fs::read_to_string(path).unwrap().replace('\r', ""))
        .collect()
}

fn blocks(language: &str) -> Vec<String> {
    let opening = format!("{language}\n");
    let in_page = |page: String| {
        page.split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| block.strip_prefix(&opening))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let blocks: Vec<_> = pages().into_iter().flat_map(in_page).collect();
    assert!(!blocks.is_empty());
    blocks
}

#[test]
fn presets_and_code_are_valid() {
    blocks("json").iter().for_each(|json| assert_eq!(Preset::from_json(json).unwrap().warnings(), [""; 0]));
    blocks("wgsl").iter().chain(&blocks("glsl")).for_each(|code| shader::check(code).unwrap());
}

/// Those that open a window get as far as finding that there is no display.
#[test]
#[ignore = "needs ffmpeg and a graphics driver"]
fn commands_run() {
    for block in blocks("sh") {
        let folder = Folder::new();
        for line in block.lines().filter(|line| line.starts_with("demolab")) {
            let script = format!("set -o pipefail; demolab() {{ '{PROGRAM}' \"$@\"; }}; {line}");
            let output = folder.command("bash").env("HOME", folder.path("")).args(["-c", &script]).output().unwrap();
            let message = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success() || message.contains("there is no display"), "{line}: {message}");
        }
    }
}

#[test]
fn parameter_tables_are_the_declarations() {
    let page = pages().concat();
    for kind in Kind::all().filter(|kind| kind.own_params().count() > 0) {
        let row =
            |param @ Param { name, min, max, default, choices, unit, help, .. }: &Param| match param.choice(*default) {
                Some(default) => format!("| `{name}` | {} | {default} |  | {help} |\n", choices.join(", ")),
                None => format!("| `{name}` | {min} to {max} | {default} | {unit} | {help} |\n"),
            };
        let table = format!("|---|\n{}\n", kind.own_params().map(row).collect::<String>());
        assert!(page.contains(&table), "the manual should have these rows for {}:\n{table}", kind.name());
    }
}

#[test]
fn links_lead_somewhere() {
    for page in pages() {
        for link in page
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|link| !link.contains("://"))
        {
            assert!(project(link).exists() || project("docs").join(link).exists(), "{link}");
        }
    }
}
