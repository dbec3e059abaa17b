//! `demolab render`.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, anyhow};
use export::{Error, Format, Settings, Target};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use shader::Shader;

use super::args::Render;
use super::{WrongUsage, refuse_to_replace, resolve, say, warn};
use crate::platform;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Graphics drivers look for a Wayland display, and its library prints an error if this is not set at all.
#[expect(unsafe_code, reason = "it is called before any thread has started")]
fn quiet_wayland() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet to read the environment.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") }
    }
}

pub fn run(args: &Render) -> Result<()> {
    quiet_wayland();
    let resolved = resolve::preset(&args.chosen.preset, &args.chosen.changes)?;
    let name = args.output.display();
    let settings = Settings {
        format: format(args).with_context(|| name.to_string())?,
        size: args.size.or(resolved.preset.size).unwrap_or_default(),
        scale: args.scale,
        at: args.at,
        seconds: args.seconds,
        fps: args.fps,
        is_loop: args.is_loop,
        has_preset: !args.no_preset,
        reveals_unseen: args.with_preset,
    };
    let mut stdout;
    let target = if settings.format == Format::Raw {
        stdout = unbuffered_stdout()?;
        Target::Stream(&mut stdout)
    } else {
        refuse_to_replace(
            resolved.files().chain(args.chosen.changes.palette.as_deref().and_then(resolve::palette_file)),
            &args.output,
        )?;
        // The export stops at its next tick, and tidies up.
        platform::on_termination(|| IS_INTERRUPTED.store(true, Ordering::Relaxed))?;
        Target::File(&args.output)
    };

    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left")?;
    let bar = ProgressBar::new(1000).with_style(style).with_finish(ProgressFinish::AndClear);
    let progress = async move |done: f32| {
        bar.set_position((done * 1000.0) as u64);
        !IS_INTERRUPTED.load(Ordering::Relaxed)
    };
    match pollster::block_on(export::render(&resolved.preset, &settings, target, Shader::patient, progress)) {
        Ok(()) => {
            settings.notes(&resolved.preset).into_iter().for_each(warn);
            let is_left_out = settings.format.holds_preset() && !args.no_preset && !args.with_preset;
            if let Some(unseen) = resolved.preset.unseen(settings.size).filter(|_| is_left_out) {
                say("note", format!("the picture leaves out its preset, which has {unseen}; --with-preset puts it in"));
            }
            Ok(())
        }
        Err(_) if IS_INTERRUPTED.load(Ordering::Relaxed) => Err(Error::Cancelled.into()),
        Err(Error::Settings(problem)) => Err(WrongUsage(problem).into()),
        Err(Error::Loop(error)) => Err(WrongUsage(format!("{error}; use --seconds {}", error.seconds)).into()),
        Err(Error::Code(place, error)) => Err(anyhow!(resolved.locate(place, &error))),
        Err(Error::Io(error)) => Err(error).context(format!("cannot write {name}")),
        Err(other) => Err(other.into()),
    }
}

fn format(args: &Render) -> Result<Format, WrongUsage> {
    let format = if args.output.as_os_str() == "-" { Ok(Format::Raw) } else { Format::for_path(&args.output) };
    match (format.map_err(|error| WrongUsage(error.to_string()))?, args.sheet) {
        (Format::Png, Some(columns)) => Ok(Format::Sheet { columns }),
        (_, Some(_)) => Err(WrongUsage("--sheet makes one picture, so the name must end in .png".into())),
        (Format::Raw, _) if io::stdout().is_terminal() => {
            Err(WrongUsage("raw frames would garble the terminal; pipe them somewhere".into()))
        }
        (format, None) => Ok(format),
    }
}

/// `Stdout` would search every frame for line ends.
fn unbuffered_stdout() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    handle.map(File::from)
}
