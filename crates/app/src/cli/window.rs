//! The two commands that open a window, and what to say when none can be opened.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, anyhow};
use egui::ViewportBuilder;

use super::args::{Changes, Cli, Play, Sound};
use super::{WrongUsage, playlist, resolve, warn};
use crate::input::Input;
use crate::music::Asked;
use crate::platform::{self, Device, Store};
use crate::player::{Options, Player};
use crate::remote::Port;
use crate::work::Preferences;
use crate::workbench::{Start, Windows, Workbench};

const LIBRARIES: &str = "libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libegl1 libgl1 libgl1-mesa-dri";

pub fn workbench(Cli { preset, changes, sound, remote, output, .. }: &Cli) -> Result<()> {
    if preset.is_none() && *changes != Changes::default() {
        return Err(WrongUsage("name the preset to change, as in `demolab fire --set decay=2`".into()).into());
    }
    let opening = preset.as_deref().map(|argument| resolve::stored(argument)?.opening(changes)).transpose()?;
    let viewport = ViewportBuilder::default().with_inner_size([1280.0, 800.0]).with_min_inner_size([360.0, 320.0]);
    let (sound, port) = (asked_sound(sound)?, remote.osc.map(Port::open).transpose()?);
    open(viewport, |ctx| {
        let mut start = pollster::block_on(Start::prepare(Store::usual(), opening.map(Ok)));
        (start.sound, start.port, start.uses_midi, start.has_output) = (sound, port, remote.midi, *output);
        let workbench = Workbench::new(ctx, start);
        _ = platform::on_termination(workbench.terminator(ctx));
        Box::new(Windows::new(workbench))
    })
}

pub fn play(args: &Play) -> Result<()> {
    let playlist = playlist::open(args)?;
    let mut mappings = pollster::block_on(Preferences::load(&Store::usual())).midi;
    mappings.is_on = args.remote.midi;
    let options = Options {
        each: args.each,
        bars: args.bars,
        cue: args.cue,
        fade: args.fade,
        fps: args.fps,
        is_screensaver: args.screensaver,
        is_embedded: false,
        sound: asked_sound(&args.sound)?,
        mappings,
        port: args.remote.osc.map(Port::open).transpose()?,
        report: warn,
    };
    let mut viewport = ViewportBuilder::default().with_inner_size([1280.0, 720.0]).with_fullscreen(!args.window);
    viewport.monitor = args.monitor.map(|number| usize::from(number) - 1);
    open(viewport, |ctx| Box::new(Player::new(ctx, playlist, options)))
}

/// What is plainly wrong with it is refused before a window opens.
fn asked_sound(args: &Sound) -> Result<Option<Asked>> {
    if let Some(path) = &args.tune {
        let input = Input::file(path)?;
        resolve::tune(&input, false)?;
        return Ok(Some(Asked::Tune(input)));
    }
    let Some(typed) = args.listen.as_deref().map(str::to_lowercase) else { return Ok(None) };
    Ok(Some(Asked::Live(match &*typed {
        "computer" => Device::Computer,
        "microphone" | "mic" => Device::Microphone,
        _ => {
            let inputs = pollster::block_on(platform::audio::inputs());
            let found = inputs.iter().filter(|name| name.to_lowercase().contains(&typed)).min_by_key(|name| name.len());
            let known =
                || inputs.iter().fold("computer, microphone".into(), |all: String, name| format!("{all}, \"{name}\""));
            Device::Named(
                found
                    .with_context(|| format!("--listen: there is no device \"{typed:.60}\", only {}", known()))?
                    .clone(),
            )
        }
    })))
}

fn open(viewport: ViewportBuilder, create: impl FnOnce(&egui::Context) -> Box<dyn eframe::App>) -> Result<()> {
    static IS_OPEN: AtomicBool = AtomicBool::new(false);
    // winit panics when a system library is missing. Until the window is open, that is an ordinary error.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if IS_OPEN.load(Ordering::Relaxed) {
            usual_hook(panic);
        }
    }));
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../../../assets/demolab.png"))?;
    // Dithering would change the palette's exact colours.
    let options = eframe::NativeOptions {
        viewport: viewport.with_app_id("demolab").with_icon(icon),
        dithering: false,
        ..Default::default()
    };
    let create: eframe::AppCreator = Box::new(|context| {
        IS_OPEN.store(true, Ordering::Relaxed);
        Ok(create(&context.egui_ctx))
    });
    let cause = match panic::catch_unwind(AssertUnwindSafe(|| eframe::run_native("demolab", options, create))) {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(eframe::Error::Glutin(_) | eframe::Error::NoGlutinConfigs(..) | eframe::Error::OpenGL(_))) => {
            "no working OpenGL driver was found".into()
        }
        Ok(Err(error)) => error.to_string(),
        Err(panic) if IS_OPEN.load(Ordering::Relaxed) => panic::resume_unwind(panic),
        Err(panic) => panic.downcast::<String>().map_or("a system library is missing".into(), |message| *message),
    };
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    // winit's errors start with the place in its own source.
    let cause = if has_display || !cfg!(target_os = "linux") {
        cause.rsplit(": ").next().unwrap_or_default()
    } else {
        "there is no display"
    };
    Err(anyhow!(
        "cannot open a window: {cause}\nThe window needs a desktop, and on Debian or Ubuntu:\n  sudo apt install {LIBRARIES}\n\
         `demolab render` needs neither; try `demolab render fire -o fire.gif`."
    ))
}
