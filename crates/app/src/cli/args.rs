//! The command line's grammar.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use effects::Size;

use crate::remote::osc_address;
use crate::show::{Cue, LONGEST_FADE};

const TERMS: &str = "\
PRESET is a built-in name or any effect or filter (see `demolab list`), a .json file, a shader,
`-` for JSON on standard input, a picture that demolab exported, or a share code or link.
PALETTE is a built-in name, a palette file, any picture or text with colours in it, or typed
colours, a CSS gradient or a Coolors link.";

/// A live-coding workbench for demo effects. With no command, opens the window.
#[derive(Parser)]
#[command(name = "demolab", version, after_help = TERMS, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The preset to open [default: your latest work]
    pub preset: Option<PathBuf>,
    #[command(flatten)]
    pub changes: Changes,
    #[command(flatten)]
    pub sound: Sound,
    #[command(flatten)]
    pub remote: Remote,
    /// Also open the picture alone in a second window, on the monitor that was chosen last
    #[arg(long)]
    pub output: bool,
}

#[derive(Args)]
pub struct Remote {
    /// Take OSC messages, on loopback unless an address is given
    #[arg(long, value_name = "[ADDRESS:]PORT", value_parser = osc_address)]
    pub osc: Option<SocketAddr>,
    /// Follow a MIDI clock, and the knobs and pads that were learnt in the workbench
    #[arg(long)]
    pub midi: bool,
}

#[derive(Args)]
pub struct Sound {
    /// Play a tune for the picture to move to: WAV, FLAC, MP3, Ogg Vorbis, M4A, MOD, XM, S3M or IT
    #[arg(long = "sound", value_name = "FILE")]
    pub tune: Option<PathBuf>,
    /// Move to live sound: `computer` for what it plays, `microphone`, or a device's name
    #[arg(long, value_name = "DEVICE", num_args = 0..=1, default_missing_value = "computer", conflicts_with = "tune")]
    pub listen: Option<String>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show presets full screen, with no controls
    #[command(after_help = TERMS)]
    Play(Play),
    /// Write a picture or an animation; needs no display
    #[command(after_help = TERMS)]
    Render(Render),
    /// Print the complete preset as JSON
    #[command(after_help = TERMS)]
    Show(Chosen),
    /// Print the preset's share code
    #[command(after_help = TERMS)]
    Share(Chosen),
    /// Print or convert a palette
    #[command(after_help = TERMS)]
    Palette(Convert),
    /// List the effects with their parameters, and the built-in presets and palettes
    List {
        /// As JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the script that completes demolab's commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Convert {
    pub palette: PathBuf,
    /// Write a .gpl, .ggr, .pal, .act, .map, .hex, .txt, .png, .css, .json, .rs, .h or .wgsl file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Which of the file's palettes, by name or number; a photo has `gradient` and `list`
    #[arg(long, value_name = "NAME")]
    pub pick: Option<String>,
    /// Resample to this many colours, or take as many of a photo's most telling ones
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=palette::MAX_COLORS as i64))]
    pub colors: Option<u32>,
    /// Put the colours in order
    #[arg(long, value_name = "BY")]
    pub sort: Option<SortBy>,
    /// Replace each colour by the nearest of another palette's
    #[arg(long, value_name = "PALETTE")]
    pub snap: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SortBy {
    Lightness,
    Hue,
}

#[derive(Args)]
pub struct Chosen {
    pub preset: PathBuf,
    #[command(flatten)]
    pub changes: Changes,
}

#[derive(Args, Clone, Default, PartialEq)]
pub struct Changes {
    /// Add another preset's layers on top; may be repeated, and comes before the other changes
    #[arg(long, value_name = "PRESET")]
    pub over: Vec<PathBuf>,
    /// Change a parameter of one layer, or of the top layer that has it; may be repeated
    #[arg(long, value_name = "[LAYER/]NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// Give the top layer that has a palette another one
    #[arg(long)]
    pub palette: Option<PathBuf>,
    /// Give the top effect another seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,
    /// Give a PNG, JPEG, WebP, GIF, BMP or SVG picture to the top layer that takes one
    #[arg(long, value_name = "FILE")]
    pub image: Option<PathBuf>,
    /// Set the top layer's text in an installed font, or in a .ttf or .otf file
    #[arg(long, value_name = "FILE-OR-FAMILY")]
    pub font: Option<PathBuf>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, such as decay=2")?;
    Ok((name.trim().into(), value.into()))
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Render {
    #[command(flatten)]
    pub chosen: Chosen,
    /// A .png, .gif, .apng, .mp4 or .webm file, name-%04d.png, or `-` for raw RGBA on standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// The tune that it moves to, from time 0; a video carries it
    #[arg(long, value_name = "FILE")]
    pub sound: Option<PathBuf>,
    /// The canvas [default: the preset's size, else 640x360]
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// Enlarge each pixel to a sharp square of this side
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub scale: usize,
    /// The time of the first frame [default: 4, or 0 for an animation of a preset with a length, or a video of a tune]
    #[arg(long, value_name = "SECONDS")]
    pub at: Option<f64>,
    /// An animation's length [default: the preset's length, else for a video the tune's, else 4]
    #[arg(long, value_name = "S")]
    pub seconds: Option<f64>,
    /// This many frames, spread over the animation, in place of --fps
    #[arg(long, value_name = "N", conflicts_with = "fps", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = 30.0)]
    pub fps: f64,
    /// Make the end meet the beginning with no seam
    #[arg(long = "loop")]
    pub is_loop: bool,
    /// Lay the frames out in one PNG
    #[arg(long, value_name = "COLUMNS")]
    pub sheet: Option<usize>,
    /// Clear pixels between a sheet's cells
    #[arg(long, value_name = "N", default_value_t = 0, requires = "sheet")]
    pub padding: usize,
    /// Also write where a sheet's frames are, as Aseprite's JSON array
    #[arg(long, value_name = "FILE.json", requires = "sheet")]
    pub atlas: Option<PathBuf>,
    /// Leave the preset out of the picture
    #[arg(long)]
    pub no_preset: bool,
    /// Put the preset in the picture even if that gives away code, pictures, fonts, hidden layers or unseen text
    #[arg(long, conflicts_with = "no_preset")]
    pub with_preset: bool,
}

#[derive(Args)]
pub struct Play {
    /// Presets, or folders of them [default: the whole gallery]
    #[arg(value_name = "PRESET")]
    pub presets: Vec<PathBuf>,
    #[command(flatten)]
    pub changes: Changes,
    #[command(flatten)]
    pub sound: Sound,
    #[command(flatten)]
    pub remote: Remote,
    /// How long each preset plays
    #[arg(long, value_name = "SECONDS", default_value_t = 20.0, value_parser = |text: &str| within(text, 0.1, 86_400.0))]
    pub each: f64,
    /// Move on every so many bars of four beats, in place of --each
    #[arg(long, value_name = "N", conflicts_with = "each", value_parser = clap::value_parser!(u32).range(1..))]
    pub bars: Option<u32>,
    /// When the next preset comes in, once it is ready
    #[arg(long, value_name = "WHEN", default_value = "now")]
    pub cue: Cue,
    /// How long it takes to fade in; 0 is a cut [default: 1.5]
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| within(text, 0.0, LONGEST_FADE))]
    pub fade: Option<f64>,
    /// Play in a random order
    #[arg(long)]
    pub shuffle: bool,
    /// The most frames a second
    #[arg(long, value_name = "N", default_value_t = 60.0, value_parser = |text: &str| within(text, 1.0, 240.0))]
    pub fps: f64,
    /// Stay in a window, for capture by streaming software
    #[arg(long)]
    pub window: bool,
    /// Which monitor to fill, from 1
    #[arg(long, value_name = "N", conflicts_with = "window", value_parser = clap::value_parser!(u8).range(1..))]
    pub monitor: Option<u8>,
    /// Quit at the first key, click or real pointer movement
    #[arg(long)]
    pub screensaver: bool,
}

fn within(text: &str, min: f64, max: f64) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|number| (min..=max).contains(number))
        .ok_or(format!("it must be a number from {min} to {max}"))
}
