//! A shader of several passes is one text. `#pragma pass A` starts one, and `#pragma channel 0 A` gives it an input.

use std::fmt;
use std::ops::Range;

use super::{CodeError, Feed};

pub const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    /// All that comes before the first `#pragma pass`.
    Image,
    Common,
    Buffer(usize),
    /// An ISF shader's vertex shader.
    Vertex,
}

impl Pass {
    /// With their names in the code.
    pub const OTHERS: [(Self, &str); 6] = [
        (Self::Common, "Common"),
        (Self::Buffer(0), "A"),
        (Self::Buffer(1), "B"),
        (Self::Buffer(2), "C"),
        (Self::Buffer(3), "D"),
        (Self::Vertex, "Vertex"),
    ];

    pub fn name(self) -> &'static str {
        Self::OTHERS.into_iter().find(|&(pass, _)| pass == self).map_or("Image", |(_, name)| name)
    }

    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Image | Self::Buffer(_))
    }

    /// What starts it, after the text before it.
    pub fn heading(self) -> String {
        format!("\n#pragma pass {}\n", self.name())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filtering {
    Nearest,
    Linear,
    Mipmap,
}

impl Filtering {
    pub const ALL: [(Self, &str); 3] = [(Self::Nearest, "nearest"), (Self::Linear, "linear"), (Self::Mipmap, "mipmap")];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel {
    pub feed: Feed,
    pub filtering: Filtering,
    pub repeats: bool,
}

impl From<Feed> for Channel {
    fn from(feed: Feed) -> Self {
        let repeats = !matches!(feed, Feed::Buffer(_) | Feed::Previous | Feed::Below | Feed::Palette | Feed::Sound);
        Self { feed, filtering: Filtering::Linear, repeats }
    }
}

/// As it stands in its line, after the channel's number.
impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let feed = Feed::CHOICES.into_iter().find(|&(feed, _)| feed == self.feed).map_or("nothing", |(_, name)| name);
        write!(
            f,
            "{feed} {} {}",
            Filtering::ALL[self.filtering as usize].1,
            if self.repeats { "repeat" } else { "clamp" }
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    /// Nothing, if its heading names no pass that there is.
    pub pass: Option<Pass>,
    /// In bytes: its heading with the line breaks around that, and what follows it.
    pub heading: Range<usize>,
    pub range: Range<usize>,
}

fn named<T: Copy>(choices: &[(T, &str)], word: &str) -> Option<T> {
    choices.iter().find(|(_, name)| name.eq_ignore_ascii_case(word)).map(|&(choice, _)| choice)
}

/// The lines within `range` that start with `#pragma` and this word: their bytes, and what else they say.
fn pragmas<'a>(code: &'a str, range: Range<usize>, word: &'a str) -> impl Iterator<Item = (Range<usize>, &'a str)> {
    let mut at = range.start;
    code[range].split_inclusive('\n').filter_map(move |line| {
        at += line.len();
        let rest = line.trim_start().strip_prefix("#pragma ")?.trim_start().strip_prefix(word)?.strip_prefix(' ')?;
        Some((at - line.len()..at, rest.trim()))
    })
}

/// The image's comes first.
pub fn sections(code: &str) -> Vec<Section> {
    let mut sections = vec![Section { pass: Some(Pass::Image), heading: 0..0, range: 0..code.len() }];
    for (line, name) in pragmas(code, 0..code.len(), "pass") {
        let last = sections.len() - 1;
        let start = line.start.saturating_sub(1).max(sections[last].range.start);
        sections[last].range.end = start;
        let pass = named(&Pass::OTHERS, name)
            .filter(|&pass| sections.iter().take(8).all(|earlier| earlier.pass != Some(pass)));
        sections.push(Section { pass, heading: start..line.end, range: line.end..code.len() });
    }
    sections
}

impl Section {
    /// Those that it sets.
    pub fn channels(&self, code: &str) -> Result<[Option<Channel>; 4], CodeError> {
        let mut channels = [None; 4];
        for (line, text) in pragmas(code, self.range.clone(), "channel") {
            let mut words = text.split("//").next().unwrap_or_default().split_whitespace();
            let mut read = || {
                let (slot, feed) =
                    (channels.get_mut(words.next()?.parse::<usize>().ok()?)?, named(&Feed::CHOICES, words.next()?)?);
                let channel = slot.insert(Channel::from(feed));
                words.try_for_each(|word| {
                    let wrapping =
                        named(&[(true, "repeat"), (false, "clamp")], word).map(|repeats| channel.repeats = repeats);
                    wrapping.or(named(&Filtering::ALL, word).map(|filtering| channel.filtering = filtering))
                })
            };
            if read().is_none() {
                let feeds = Feed::CHOICES.map(|(_, name)| name).join(", ");
                return Err(CodeError::at(
                    code,
                    line,
                    format!("a channel is like `#pragma channel 0 A linear clamp`, and reads one of {feeds}"),
                ));
            }
        }
        Ok(channels)
    }

    /// The code, with one of this pass's channels set.
    pub fn with_channel(&self, code: &str, number: usize, channel: Channel) -> String {
        let own = pragmas(code, self.range.clone(), "channel")
            .filter(|(_, text)| text.split_whitespace().next() == Some(&number.to_string()));
        let line = own.last().map_or(self.range.start..self.range.start, |(line, _)| line);
        let (before, after) = (&code[..line.start], &code[line.end..]);
        let gap = if before.is_empty() || before.ends_with('\n') { "" } else { "\n" };
        format!("{before}{gap}#pragma channel {number} {channel}\n{after}")
    }

    /// What an import had to leave out.
    pub(super) fn notes<'a>(&self, code: &'a str) -> impl Iterator<Item = &'a str> {
        pragmas(code, self.range.clone(), "note").map(|(_, note)| &note[..note.floor_char_boundary(200)])
    }
}
