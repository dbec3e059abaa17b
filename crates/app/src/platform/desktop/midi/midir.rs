//! MIDI on Windows and macOS.

use std::collections::BTreeMap;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::Result;
use midir::MidiInput;

use crate::platform::FromMidi;

/// Hands over what comes, for as long as `take` returns true.
pub async fn listen(mut take: impl FnMut(FromMidi) -> bool) -> Result<()> {
    let (finder, (sender, receiver), mut open) =
        (MidiInput::new("demolab")?, mpsc::sync_channel(1024), BTreeMap::new());
    loop {
        let ports = finder.ports();
        open.retain(|id, _| ports.iter().any(|port| port.id() == *id));
        for port in ports.iter().filter(|port| !open.contains_key(&port.id())).collect::<Vec<_>>() {
            let (name, sender) = (finder.port_name(port).unwrap_or_else(|_| port.id()), sender.clone());
            let own = name.clone();
            let pass_on = move |_, bytes: &[u8], (): &mut ()| _ = sender.try_send((own.clone(), bytes.to_vec()));
            // One that another program has is tried again on the next round.
            if let Ok(connection) = MidiInput::new("demolab")?.connect(port, "demolab", pass_on, ()) {
                open.insert(port.id(), (name, connection));
            }
        }
        if !take(FromMidi::Devices(open.values().map(|(name, _)| name.clone()).collect())) {
            return Ok(());
        }
        let until = Instant::now() + Duration::from_secs(1);
        while let Some(Ok((name, bytes))) =
            until.checked_duration_since(Instant::now()).map(|left| receiver.recv_timeout(left))
        {
            take(FromMidi::Bytes(&name, &bytes));
        }
    }
}
