//! `demolab render`.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, anyhow};
use export::{Error, Format, Piece, Settings, Target};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use shader::Shader;

use super::args::Render;
use super::{WrongUsage, refuse_to_replace, resolve, say, warn};
use crate::input::Input;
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
    let format = format(args).with_context(|| name.to_string())?;
    let tune = args.sound.as_deref().map(|path| resolve::tune(&Input::file(path)?, true).map(Arc::new)).transpose()?;
    let (piece, usual) =
        (Piece { preset: &resolved.preset, tune: tune.as_ref() }, Settings { format, ..Settings::default() });
    let [usual_at, usual_seconds] = usual.span(piece).unwrap_or([usual.at, usual.seconds]);
    let at = args.at.unwrap_or(usual_at);
    // A video that starts within its tune still ends with it.
    let is_tune = format.is_video() && tune.is_some() && resolved.preset.length.is_none() && at < usual_seconds;
    let seconds = args.seconds.unwrap_or(if is_tune { usual_seconds - at } else { usual_seconds });
    let settings = Settings {
        format,
        size: args.size.or(resolved.preset.size).unwrap_or_default(),
        scale: args.scale,
        at,
        seconds,
        fps: args.frames.map_or(args.fps, |frames| f64::from(frames) / seconds),
        padding: args.padding,
        is_loop: args.is_loop,
        has_preset: !args.no_preset,
        reveals_unseen: args.with_preset,
    };
    let atlas = args
        .atlas
        .as_deref()
        .map(|path| Ok::<_, anyhow::Error>((path, way_to_sheet(path, &args.output)?)))
        .transpose()?;
    let mut stdout;
    let target = if settings.format == Format::Raw {
        stdout = unbuffered_stdout()?;
        Target::Stream(&mut stdout)
    } else {
        let inputs = || resolved.files().chain(resolve::files_of(&args.chosen.changes)).chain(args.sound.as_deref());
        [&args.output].into_iter().chain(&args.atlas).try_for_each(|output| refuse_to_replace(inputs(), output))?;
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
    match pollster::block_on(export::render(piece, &settings, target, Shader::patient, progress)) {
        Ok(()) => {
            if let Some((path, sheet)) = atlas {
                let text = export::atlas(&settings, &sheet);
                export::write_whole(path, text.as_bytes())
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
            settings.notes(&resolved.preset).into_iter().for_each(warn);
            if let Some(tune) = tune.as_ref().filter(|tune| at >= tune.seconds() && args.at.is_some()) {
                warn(format!("the tune ends after {:.1} seconds, so there is only silence from {at}", tune.seconds()));
            } else if tune.is_some() && !resolved.preset.listens() {
                say("note", "nothing in the preset moves to the sound; give a slider a motion such as \"bass\"".into());
            }
            let is_left_out = settings.format.holds_preset() && !args.no_preset && !args.with_preset;
            if let Some(unseen) = resolved.preset.unseen(settings.size).filter(|_| is_left_out) {
                say("note", format!("the picture leaves out its preset, which has {unseen}; --with-preset puts it in"));
            }
            Ok(())
        }
        Err(_) if IS_INTERRUPTED.load(Ordering::Relaxed) => Err(Error::Cancelled.into()),
        Err(Error::Settings(problem)) => {
            let origin = |frames| format!(" (--frames {frames} in {seconds} seconds is {:.3} fps)", settings.fps);
            let origin = args.frames.filter(|_| problem.contains("fps")).map(origin);
            Err(WrongUsage(problem + &origin.unwrap_or_default()).into())
        }
        Err(Error::Loop(error)) => Err(WrongUsage(format!("{error}; use --seconds {}", error.seconds)).into()),
        Err(Error::Code(place, error)) => Err(anyhow!(resolved.locate(place, &error))),
        Err(Error::Io(error)) => Err(error).context(format!("cannot write {name}")),
        Err(other) => Err(other.into()),
    }
}

/// The sheet's path as an atlas names it.
fn way_to_sheet(atlas: &Path, sheet: &Path) -> Result<String> {
    if !atlas.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json")) {
        return Err(WrongUsage(format!("{}: an atlas's name must end in .json", atlas.display())).into());
    }
    export::check_writable(atlas).with_context(|| format!("cannot write {}", atlas.display()))?;
    let folder = |file: &Path| {
        let folder = std::path::absolute(file).and_then(|file| file.with_file_name("").canonicalize());
        folder.with_context(|| format!("cannot write {}", file.display()))
    };
    let sheet = folder(sheet)?.join(sheet.file_name().unwrap_or_default());
    let way = pathdiff::diff_paths(&sheet, folder(atlas)?).unwrap_or(sheet);
    Ok(way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

fn format(args: &Render) -> Result<Format, WrongUsage> {
    let format = if args.output.as_os_str() == "-" { Ok(Format::Raw) } else { Format::for_path(&args.output) };
    match (format.map_err(|error| WrongUsage(error.to_string()))?, args.sheet) {
        (Format::Png, Some(columns)) => Ok(Format::Sheet { columns }),
        (_, Some(_)) => Err(WrongUsage("--sheet makes one picture, so the name must end in .png".into())),
        (Format::Png, None) if args.frames > Some(1) => {
            Err(WrongUsage("a .png is one frame; for --frames, add --sheet or use name-%d.png".into()))
        }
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
