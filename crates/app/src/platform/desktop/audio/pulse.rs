//! Sound on Linux, by PulseAudio's protocol, which PipeWire serves too. It needs no library.

use std::ffi::CString;
use std::io::{BufReader, Cursor, Read};
use std::os::unix::net::UnixStream;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail};
use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{self, ChannelMap, Command, CommandReply, SampleFormat, SampleSpec, SourceInfo};
use sound::Frame;
use web_time::Instant;

use crate::platform::Device;

const FRAME_BYTES: u32 = size_of::<Frame>() as u32;
const GONE: &str = "the sound server has stopped";
/// A server that says nothing for this long is stuck.
const PATIENCE: Duration = Duration::from_secs(3);

enum Message {
    Reply(Vec<u8>),
    Sound(Vec<u8>),
    /// Anything else, which has been taken note of.
    News,
}

struct Server {
    socket: BufReader<UnixStream>,
    version: u16,
    /// How many bytes of sound it has asked for and not got.
    wanted: usize,
}

impl Server {
    fn connect() -> Result<Self> {
        let socket = pulseaudio::socket_path_from_env().and_then(|path| UnixStream::connect(path).ok());
        let socket = socket.context("no sound server, such as PipeWire or PulseAudio, is running")?;
        socket.set_read_timeout(Some(PATIENCE)).and_then(|()| socket.set_write_timeout(Some(PATIENCE)))?;
        let mut server = Self { socket: BufReader::new(socket), version: protocol::MAX_VERSION, wanted: 0 };
        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok());
        // PipeWire wants no cookie, but one of the right length.
        let cookie = cookie.unwrap_or_else(|| vec![0; 256]);
        let auth = protocol::AuthParams { version: server.version, supports_shm: false, supports_memfd: false, cookie };
        server.version = server.ask::<protocol::AuthReply>(Command::Auth(auth))?.version.min(server.version);
        let mut name = protocol::Props::new();
        name.set(protocol::Prop::ApplicationName, c"demolab");
        server.ask::<protocol::SetClientNameReply>(Command::SetClientName(name))?;
        Ok(server)
    }

    fn receive(&mut self) -> Result<Message> {
        const LONGEST: u64 = 16 << 20;
        /// A command's number follows one byte of type.
        const REPLY: [u8; 4] = (protocol::CommandTag::Reply as u32).to_be_bytes();
        let (header, mut bytes) = (protocol::read_descriptor(&mut self.socket).ok().context(GONE)?, Vec::new());
        (&mut self.socket).take(LONGEST.min(header.length.into())).read_to_end(&mut bytes).ok().context(GONE)?;
        if header.channel != u32::MAX {
            return Ok(Message::Sound(bytes));
        } else if bytes.get(1..5) == Some(&REPLY) {
            return Ok(Message::Reply(bytes));
        }
        match Command::read_tag_prefixed(&mut Cursor::new(bytes), self.version) {
            Ok((_, Command::Request(request))) => self.wanted += request.length as usize,
            Ok((_, Command::PlaybackStreamKilled(_) | Command::RecordStreamKilled(_))) => bail!("the device has gone"),
            Ok((_, Command::Error(error))) | Err(protocol::ProtocolError::ServerError(error)) => {
                bail!("the sound server refused ({error:?})")
            }
            _ => {}
        }
        Ok(Message::News)
    }

    fn ask<Reply: CommandReply>(&mut self, command: Command) -> Result<Reply> {
        /// The command's number and the question's, each behind a byte of type.
        const HEADER: usize = 10;
        protocol::write_command_message(self.socket.get_mut(), 0, &command, self.version).ok().context(GONE)?;
        loop {
            if let Message::Reply(bytes) = self.receive()? {
                let mut reply = Cursor::new(bytes.get(HEADER..).unwrap_or_default());
                return Ok(protocol::TagStructReader::new(&mut reply, self.version).read()?);
            }
        }
    }

    fn sources(&mut self) -> Result<Vec<SourceInfo>> {
        self.ask(Command::GetSourceInfoList)
    }
}

fn stereo(sample_rate: u32) -> SampleSpec {
    SampleSpec { format: SampleFormat::Float32Le, channels: 2, sample_rate }
}

/// Unless it is told how much to hold, the server holds two seconds.
fn holding(rate: u32, milliseconds: u32) -> BufferAttr {
    let bytes = rate * milliseconds / 1000 * FRAME_BYTES;
    BufferAttr { target_length: bytes, fragment_size: bytes, ..BufferAttr::default() }
}

/// The default speakers. They fall silent when it is dropped.
pub struct Output {
    server: Server,
    channel: u32,
    rate: u32,
}

impl Output {
    pub fn open(wished_rate: u32) -> Result<Self> {
        let (mut server, rate) = (Server::connect()?, wished_rate.min(192_000));
        let stream: protocol::CreatePlaybackStreamReply =
            server.ask(Command::CreatePlaybackStream(protocol::PlaybackStreamParams {
                sample_spec: stereo(rate),
                channel_map: ChannelMap::stereo(),
                buffer_attr: holding(rate, 120),
                flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
                ..Default::default()
            }))?;
        server.wanted += stream.requested_bytes as usize;
        Ok(Self { server, channel: stream.channel, rate })
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Waits for room. Returns how many seconds had been heard at some moment, once they have started.
    pub async fn write(&mut self, frames: &[Frame], gain: f32) -> Result<Option<(f64, Instant)>> {
        let bytes: Vec<_> = frames.as_flattened().iter().flat_map(|sample| (sample * gain).to_le_bytes()).collect();
        while self.server.wanted == 0 {
            self.server.receive()?;
        }
        protocol::write_memblock(self.server.socket.get_mut(), self.channel, &bytes, 0).ok().context(GONE)?;
        self.server.wanted = self.server.wanted.saturating_sub(bytes.len());
        let question = protocol::LatencyParams { channel: self.channel, now: SystemTime::now() };
        let timing: protocol::PlaybackLatency = self.server.ask(Command::GetPlaybackLatency(question))?;
        let heard = timing.read_offset as f64 / f64::from(self.rate * FRAME_BYTES) - timing.sink_usec as f64 / 1e6;
        Ok(timing.playing.then(|| (heard, Instant::now())))
    }
}

fn name_of(source: &SourceInfo) -> String {
    source.description.as_ref().unwrap_or(&source.name).to_string_lossy().into()
}

/// The devices that can be named.
pub async fn inputs() -> Vec<String> {
    let sources = Server::connect().and_then(|mut server| server.sources()).unwrap_or_default();
    sources.iter().filter(|source| source.monitor_of_sink_index.is_none()).map(name_of).collect()
}

/// Hands over the rate and the sound as it comes, for as long as `take` returns true.
pub async fn listen(device: &Device, mut take: impl FnMut(u32, &[Frame]) -> bool) -> Result<()> {
    const RATE: u32 = 44_100;
    let mut server = Server::connect()?;
    let defaults: protocol::ServerInfo = server.ask(Command::GetServerInfo)?;
    let is_wanted = |source: &SourceInfo| match device {
        // PipeWire takes the name @DEFAULT_MONITOR@ for the microphone.
        Device::Computer => {
            source.monitor_of_sink_name.is_some() && source.monitor_of_sink_name == defaults.default_sink_name
        }
        Device::Microphone => source.monitor_of_sink_index.is_none(),
        Device::Named(name) => name_of(source) == *name || CString::new(&**name).is_ok_and(|name| name == source.name),
    };
    let sources = server.sources()?.into_iter().filter(is_wanted);
    let source = sources.max_by_key(|source| Some(&source.name) == defaults.default_source_name.as_ref());
    server.ask::<protocol::CreateRecordStreamReply>(Command::CreateRecordStream(protocol::RecordStreamParams {
        source_index: Some(source.context("there is no such device")?.index),
        sample_spec: stereo(RATE),
        channel_map: ChannelMap::stereo(),
        buffer_attr: holding(RATE, 6),
        // Otherwise, when the device goes, the server would switch to another that nobody asked to be heard.
        flags: StreamFlags { adjust_latency: true, no_move: true, ..StreamFlags::default() },
        ..Default::default()
    }))?;
    loop {
        let Message::Sound(bytes) = server.receive()? else { continue };
        let samples: Vec<_> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        if !take(RATE, samples.as_chunks().0) {
            return Ok(());
        }
    }
}
