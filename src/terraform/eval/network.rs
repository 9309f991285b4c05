//! The IPv4 functions that validations use to ask whether a text is a CIDR block.

use std::net::Ipv4Addr;

use super::Budget;
use super::functions::{Outcome, Stop, bad_argument, string, whole};
use crate::terraform::value::Value;

struct Network {
    first: u64,
    host_bits: u32,
}

pub(super) fn call(name: &str, arguments: &[Value], _: &Budget) -> Outcome {
    let dotted = |bits: u64| Ipv4Addr::from_bits(bits as u32).to_string();
    Ok(match (name, arguments) {
        ("cidrnetmask", [block]) => dotted(u64::MAX << network(block)?.host_bits).into(),
        ("cidrhost", [block, host]) => {
            let (network, host) = (network(block)?, whole(host)?);
            let size = 1 << network.host_bits;
            let offset = (-size..size).contains(&host).then(|| host.rem_euclid(size)).ok_or_else(bad_argument)?;
            dotted(network.first + offset as u64).into()
        }
        ("cidrsubnet", [block, more_bits, number]) => {
            let network = network(block)?;
            let (Ok(more_bits), Ok(number)) = (u32::try_from(whole(more_bits)?), u64::try_from(whole(number)?)) else {
                return Err(Stop::Unknown);
            };
            let host_bits = network
                .host_bits
                .checked_sub(more_bits)
                .filter(|_| number >> more_bits == 0)
                .ok_or_else(bad_argument)?;
            format!("{}/{}", dotted(network.first + (number << host_bits)), 32 - host_bits).into()
        }
        _ => return Err(Stop::Unknown),
    })
}

fn network(block: &Value) -> Outcome<Network> {
    let text = string(block)?;
    if text.contains(':') {
        return Err(Stop::Unknown);
    }
    // The engines allow leading zeros, which `Ipv4Addr` does not.
    let decimal = |part: &str| part.parse::<u8>().ok().filter(|_| !part.starts_with('+'));
    let parsed = text.split_once('/').and_then(|(address, length)| {
        let octets: [u8; 4] = address.split('.').map(decimal).collect::<Option<Vec<u8>>>()?.try_into().ok()?;
        let host_bits = 32u32.checked_sub(decimal(length)?.into())?;
        Some(Network { first: u64::from(u32::from_be_bytes(octets)) >> host_bits << host_bits, host_bits })
    });
    parsed.ok_or_else(bad_argument)
}
