//! The command line. Results go to standard output, and all else to standard error.

mod args;
mod list;
mod render;
mod resolve;
mod window;

use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};
use effects::{Preset, share};
use palette::files::{FORMATS, Format};

use self::args::{Chosen, Cli, Command};

/// A request that makes no sense, as against one that failed.
#[derive(Debug)]
struct WrongUsage(String);

impl fmt::Display for WrongUsage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongUsage {}

pub fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading has all that they want.
        Err(error)
            if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            say("error", format!("{error:#}"));
            ExitCode::from(if error.is::<WrongUsage>() { 2 } else { 1 })
        }
    }
}

/// Messages quote files from strangers, which must not get to drive the terminal.
fn say(kind: &str, message: String) {
    _ = writeln!(io::stderr(), "{kind}: {}", message.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}"));
}

fn warn(message: String) {
    say("warning", message);
}

fn print(text: impl AsRef<[u8]>) -> Result<()> {
    io::stdout().write_all(text.as_ref()).context("cannot write to standard output")
}

fn run(cli: Cli) -> Result<()> {
    match cli.command {
        None => window::workbench(cli.preset.as_deref(), &cli.changes),
        Some(Command::Play(args)) => window::play(&args),
        Some(Command::Render(args)) => render::run(&args),
        Some(Command::Show(chosen)) => print(checked(&chosen)?.to_json()),
        Some(Command::Share(chosen)) => print(share::encode(&checked(&chosen)?) + "\n"),
        Some(Command::Palette { palette, output, colors }) => convert_palette(&palette, output.as_deref(), colors),
        Some(Command::List { json }) => print(if json { list::json() } else { list::text() }),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "demolab", &mut script);
            print(script)
        }
    }
}

/// The preset, after a warning if its code is broken.
fn checked(chosen: &Chosen) -> Result<Preset> {
    let resolved = resolve::preset(&chosen.preset, &chosen.changes)?;
    if let Some(Err(error)) = resolved.preset.code().filter(|code| !code.trim().is_empty()).map(shader::check) {
        warn(resolved.locate(&error));
    }
    Ok(resolved.preset)
}

fn convert_palette(argument: &Path, output: Option<&Path>, count: Option<u32>) -> Result<()> {
    let mut palette = resolve::palette(argument)?;
    if let Some(count) = count {
        palette.posterize(count as usize);
    }
    let Some(path) = output.filter(|path| path.as_os_str() != "-") else {
        return print(palette.colors().iter().map(|color| color.to_hex8() + "\n").collect::<String>());
    };
    let (name, ending) = (path.display(), path.extension().unwrap_or_default().to_string_lossy());
    let format = Format::for_ending(&ending).ok_or_else(|| {
        let endings: Vec<_> = FORMATS.iter().map(|format| format.ending).collect();
        WrongUsage(format!("{name}: the ending picks the format: .{}", endings.join(", .")))
    })?;
    let written = format.write(&palette, &path.file_stem().unwrap_or_default().to_string_lossy());
    export::write_whole(path, &written.value).with_context(|| format!("cannot write {name}"))?;
    written.notes.iter().for_each(|note| warn(format!("{name}: {note}")));
    Ok(())
}
