//! The command line. Results go to standard output, and all else to standard error.

mod args;
mod convert;
mod list;
mod playlist;
mod render;
mod resolve;
mod window;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};
use scene::{Preset, share};

use self::args::{Chosen, Cli, Command};
use crate::platform;

/// A request that makes no sense, as against one that failed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongUsage(String);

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
            if cfg!(feature = "no-console") {
                rfd::MessageDialog::new().set_title("demolab").set_description(format!("{error:#}")).show();
            }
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
    if let Some(width) = std::env::var("DEMOLAB_CPU").ok().filter(|width| !width.is_empty()) {
        effects::Cpu::limit_default(&width).map_err(|problem| WrongUsage(format!("DEMOLAB_CPU: {problem}")))?;
    }
    match cli.command {
        None => window::workbench(&cli),
        Some(Command::Play(args)) => window::play(&args),
        Some(Command::Render(args)) => render::run(&args),
        Some(Command::Show(chosen)) => print(checked(&chosen)?.to_file()?),
        Some(Command::Share(chosen)) => {
            let code = share::encode(&checked(&chosen)?);
            share::length_warning(&code)
                .inspect(|warning| warn(format!("{warning}; send the file that `demolab show` prints")));
            print(code + "\n")
        }
        Some(Command::Palette(args)) => convert::run(&args),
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
    shader::errors_in(&resolved.preset).for_each(|(place, error)| warn(resolved.locate(place, &error)));
    Ok(resolved.preset)
}

/// Refuses an output that would replace one of the inputs.
fn refuse_to_replace<'a>(inputs: impl IntoIterator<Item = &'a Path>, output: &Path) -> Result<(), WrongUsage> {
    let replaced = export::existing_outputs(output);
    match inputs.into_iter().find(|input| replaced.iter().any(|output| platform::is_same_file(input, output))) {
        Some(input) => Err(WrongUsage(format!(
            "{} is an input, and the output would replace it; use another name",
            input.display()
        ))),
        None => Ok(()),
    }
}
