//! The socket that OSC comes in by.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::sync::{Arc, Weak};
use std::time::Duration;

use anyhow::{Context, Result};
use web_time::Instant;

use super::{Inbox, osc};

/// Over this many packets in a stretch are left for the system to drop, so that a flood costs next to nothing.
const MOST_PACKETS: usize = 50;
const STRETCH: Duration = Duration::from_millis(10);

/// `[ADDRESS:]PORT`, on loopback unless it says otherwise.
pub fn osc_address(typed: &str) -> Result<SocketAddr> {
    let (typed, on_loopback) = (typed.trim(), |port| (Ipv4Addr::LOCALHOST, port).into());
    let named =
        || typed.strip_prefix("localhost:").map_or(typed.parse().ok(), |port| port.parse().ok().map(on_loopback));
    let address = typed.parse().ok().map(on_loopback).or_else(named);
    address.context("write a port such as 9000, or an address and a port such as 0.0.0.0:9000")
}

/// It listens for as long as it is kept.
pub struct Port(Arc<UdpSocket>);

impl Port {
    pub fn open(address: impl ToSocketAddrs + std::fmt::Display) -> Result<Self> {
        let socket = UdpSocket::bind(&address).with_context(|| format!("cannot listen for OSC on {address}"))?;
        socket.set_read_timeout(Some(10 * STRETCH))?;
        Ok(Self(socket.into()))
    }

    pub fn address(&self) -> Option<SocketAddr> {
        self.0.local_addr().ok()
    }

    pub(super) fn deliver_to(&self, inbox: Arc<Inbox>) {
        let socket = Arc::downgrade(&self.0);
        crate::platform::spawn(async move || while serve(&socket, &inbox).is_some() {});
    }
}

/// For one stretch, unless the port has been closed.
fn serve(socket: &Weak<UdpSocket>, inbox: &Inbox) -> Option<()> {
    let (started, mut packet) = (Instant::now(), [0; osc::LONGEST_PACKET + 1]);
    for _ in 0..MOST_PACKETS {
        let length = socket.upgrade()?.recv(&mut packet).unwrap_or(0);
        osc::wishes(&packet[..length]).into_iter().for_each(|wish| inbox.add_wish(wish));
    }
    std::thread::sleep(STRETCH.saturating_sub(started.elapsed()));
    Some(())
}
