//! `demolab render`.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use export::{Error, Format, Settings, Target};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use shader::Shader;

use super::args::Render;
use super::{WrongUsage, resolve, warn};

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn run(args: &Render) -> Result<()> {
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
    };
    let mut stdout;
    let target = if settings.format == Format::Raw {
        stdout = unbuffered_stdout()?;
        Target::Stream(&mut stdout)
    } else {
        ctrlc::set_handler(|| {
            IS_INTERRUPTED.store(true, Ordering::Relaxed);
            // The export stops at its next tick and tidies up, unless a driver or ffmpeg is holding it.
            std::thread::sleep(Duration::from_secs(10));
            std::process::exit(1);
        })?;
        Target::File(&args.output)
    };

    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left")?;
    let bar = ProgressBar::new(1000).with_style(style).with_finish(ProgressFinish::AndClear);
    let progress = async move |done: f32| {
        bar.set_position((done * 1000.0) as u64);
        !IS_INTERRUPTED.load(Ordering::Relaxed)
    };
    match pollster::block_on(export::render(&resolved.preset, &settings, target, Shader::default, progress)) {
        Ok(()) => {
            settings.notes(&resolved.preset).into_iter().for_each(warn);
            Ok(())
        }
        Err(_) if IS_INTERRUPTED.load(Ordering::Relaxed) => Err(Error::Cancelled.into()),
        Err(Error::Settings(problem)) => Err(WrongUsage(problem).into()),
        Err(Error::Code(error)) => Err(anyhow!(resolved.locate(&error))),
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
