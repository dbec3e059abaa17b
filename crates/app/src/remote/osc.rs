//! Open Sound Control's packets.

use rosc::{OscPacket, OscType};

use super::{Value, Wish};

/// In bytes. Reading bundles recurses, so a longer packet could exhaust the stack.
pub const LONGEST_PACKET: usize = 1536;

/// Nothing, if it is not OSC or not for demolab.
pub fn wishes(packet: &[u8]) -> Vec<Wish> {
    let decoded = (packet.len() <= LONGEST_PACKET).then(|| rosc::decoder::decode_udp(packet).ok()).flatten();
    let (mut left, mut wishes) = (Vec::from_iter(decoded.map(|(_, packet)| packet)), Vec::new());
    while let Some(packet) = left.pop() {
        match packet {
            OscPacket::Bundle(bundle) => left.extend(bundle.content.into_iter().rev()),
            OscPacket::Message(message) => wishes.extend(wish(&message.addr, message.args.into_iter().next())),
        }
    }
    wishes
}

fn wish(address: &str, argument: Option<OscType>) -> Option<Wish> {
    let path = address.strip_prefix("/demolab/")?.to_owned();
    let number = match argument? {
        OscType::String(text) => return Some(Wish { path, value: Value::Text(text) }),
        OscType::Int(number) => number.into(),
        OscType::Long(number) => number as f64,
        // As it was typed, and not as the nearest float.
        OscType::Float(number) => number.to_string().parse().ok()?,
        OscType::Double(number) => number,
        OscType::Bool(is_on) => is_on.into(),
        _ => return None,
    };
    f64::is_finite(number).then_some(Wish { path, value: Value::Number(number) })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const DECAY: &[u8] = b"/demolab/fire/decay\0,f\0\0\x3f\xb3\x33\x33";

    fn bundle(inside: &[u8]) -> Vec<u8> {
        [b"#bundle\0\0\0\0\0\0\0\0\x01", &(inside.len() as u32).to_be_bytes()[..], inside].concat()
    }

    #[test]
    fn a_number_is_read_from_within_any_bundles_that_fit() {
        let nested = |depth| wishes(&(0..depth).fold(DECAY.to_vec(), |inside, _| bundle(&inside)));
        let wish = || vec![Wish { path: "fire/decay".into(), value: Value::Number(1.4) }];
        assert_eq!([0, 1, 75, 3000].map(nested), [wish(), wish(), wish(), vec![]]);
        assert_eq!(
            [&b"/other/a\0\0\0\0,i\0\0\0\0\0\x01"[..], b"/demolab/a\0\0,f\0\0\x7f\xc0\0\0"].map(wishes),
            [[], []]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_damaged_packet_gives_one_wish_at_most(length in 0..=48_usize, damage: [(prop::sample::Index, u8); 3]) {
            let mut packet = bundle(DECAY);
            damage.into_iter().for_each(|(place, byte)| *place.get_mut(&mut packet) = byte);
            prop_assert!(wishes(&packet[..length]).len() <= 1);
        }
    }
}
