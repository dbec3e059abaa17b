//! MIDI 1.0's stream of bytes, as far as a controller uses it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A knob or a pad, with its channel from 1 to 16 and its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Control {
    Knob(u8, u8),
    Bend(u8),
    Note(u8, u8),
    Program(u8, u8),
}

impl Control {
    pub fn has_position(self) -> bool {
        matches!(self, Self::Knob(..) | Self::Bend(_))
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Knob(channel, number) => write!(f, "CC {number} on channel {channel}"),
            Self::Bend(channel) => write!(f, "pitch bend on channel {channel}"),
            Self::Note(channel, number) => write!(f, "note {number} on channel {channel}"),
            Self::Program(channel, number) => write!(f, "program {number} on channel {channel}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Message {
    /// To a place from 0 to 1. A pad that is struck goes to 1.
    Move(Control, f64),
    /// There are 24 to a beat.
    Pulse,
    Start,
}

/// For one device.
#[derive(Default)]
pub struct Parser {
    /// It goes on from one message to the next, and is 0 where there is none.
    status: u8,
    first: Option<u8>,
}

impl Parser {
    pub fn push(&mut self, byte: u8) -> Option<Message> {
        match byte {
            // These may come in the middle of any other message.
            0xf8 => return Some(Message::Pulse),
            0xfa => return Some(Message::Start),
            0xf9.. => return None,
            0x80.. => {
                *self = Self { status: byte, first: None };
                return None;
            }
            _ => {}
        }
        let (kind, channel) = (self.status >> 4, (self.status & 15) + 1);
        if kind == 0xc {
            return Some(Message::Move(Control::Program(channel, byte), 1.0));
        }
        let first = self.first.replace(byte).inspect(|_| self.first = None)?;
        let (control, place) = match kind {
            0x9 if byte > 0 => (Control::Note(channel, first), 1.0),
            // The last eight numbers are commands, such as "all notes off".
            0xb if first < 120 => (Control::Knob(channel, first), f64::from(byte) / 127.0),
            0xe => (Control::Bend(channel), f64::from(u16::from(byte) << 7 | u16::from(first)) / 16383.0),
            _ => return None,
        };
        Some(Message::Move(control, place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Vec<Message> {
        let mut parser = Parser::default();
        bytes.iter().filter_map(|&byte| parser.push(byte)).collect()
    }

    #[test]
    fn the_status_runs_on_and_a_pulse_interrupts_nothing() {
        let knob = |place| Message::Move(Control::Knob(3, 7), place);
        assert_eq!(read(&[0xb2, 7, 0xf8, 127, 7, 0xfe, 0]), [Message::Pulse, knob(1.0), knob(0.0)]);
        assert_eq!(read(&[0xe0, 127, 127]), [Message::Move(Control::Bend(1), 1.0)]);
    }

    #[test]
    fn what_is_not_a_knob_or_a_pad_is_passed_over() {
        let others =
            [5, 6, 0xb0, 1, 0xf0, 7, 7, 7, 0xf7, 7, 7, 0xd0, 9, 0x80, 60, 9, 0x90, 60, 0, 0xb0, 123, 0, 0xf2, 1, 2];
        assert_eq!(read(&[&others[..], &[0x9f, 60, 1]].concat()), [Message::Move(Control::Note(16, 60), 1.0)]);
    }
}
