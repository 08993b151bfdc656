//! A fault as the runtime reports it, and in words with its lines.

use super::server::Limits;
use super::wire::*;
use crate::files::Files;
use ir::{ForeignFault, Name};
use rustc_hash::FxHashMap;
use source::Location;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RawFault {
    pub kind: u32,
    pub message: String,
    /// The calls under way, from the program's start, innermost first.
    pub addresses: Vec<u32>,
}

impl RawFault {
    pub fn plain(message: String) -> Self {
        Self { kind: FAULT_SIGNAL, message, addresses: Vec::new() }
    }

    pub fn read(item: Item<'_>) -> Self {
        let end = item.bytes.iter().position(|&byte| byte == 0).unwrap_or(item.bytes.len());
        let addresses = item.bytes.get(end + 1..).unwrap_or_default().chunks_exact(4).map(|own| number(own) as u32);
        Self { kind: item.number, message: source::decode(&item.bytes[..end]), addresses: addresses.collect() }
    }

    pub fn is_hang(&self) -> bool {
        matches!(self.kind, FAULT_FUEL | FAULT_LONG | FAULT_STOPPED)
    }

    fn words(&self) -> String {
        let message = &self.message;
        match self.kind {
            FAULT_ASSERTION => format!("assertion failed: {message}"),
            FAULT_ADDRESS => format!("address sanitizer: {message}"),
            FAULT_UNDEFINED => {
                let first = message.chars().take(1).flat_map(char::to_lowercase);
                format!("undefined behaviour: {}", first.chain(message.chars().skip(1)).collect::<String>())
            }
            FAULT_FUEL | FAULT_LONG => {
                format!("hang: endless loop, or more than {} basic blocks in one call", Limits::TABLE.fuel)
            }
            FAULT_FLOOD => format!("one call has made more than {} MB of calls out and results", REPLY_SIZE >> 20),
            _ => message.clone(),
        }
    }
}

/// The user's functions at each address of a program that has been asked for. Inlining makes several of one.
#[derive(Default)]
pub struct Symbols(Mutex<FxHashMap<u32, Vec<(Name, Location)>>>);

impl Symbols {
    /// It has no lines if binutils' `addr2line` is missing.
    pub fn explain(&self, fault: &RawFault, program: &Path, files: &Files) -> ForeignFault {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let unknown: Vec<u32> =
            fault.addresses.iter().copied().filter(|address| !known.contains_key(address)).collect();
        known.extend(unknown.iter().map(|&address| (address, Vec::new())));
        known.extend(look_up(&unknown, program, files));
        let mut calls: Vec<_> = fault.addresses.iter().flat_map(|address| known[address].clone()).collect();
        calls.dedup();
        ForeignFault { message: fault.words(), calls }
    }
}

fn look_up(addresses: &[u32], program: &Path, files: &Files) -> Vec<(u32, Vec<(Name, Location)>)> {
    let mut command = Command::new("addr2line");
    command.args(["-a", "-f", "-i", "-e"]).arg(program).args(addresses.iter().map(|address| format!("{address:#x}")));
    let output = addresses.first().and_then(|_| command.stdin(Stdio::null()).output().ok());
    let text = output.map_or(String::new(), |output| source::decode(&output.stdout));
    let (mut lines, mut found) = (text.lines(), Vec::<(u32, Vec<_>)>::new());
    while let Some(line) = lines.next() {
        if let Some(address) = line.strip_prefix("0x").and_then(|digits| u32::from_str_radix(digits, 16).ok()) {
            found.push((address, Vec::new()));
            continue;
        }
        let place = lines.next().and_then(|place| place.split(" (discriminator").next()?.rsplit_once(':'));
        let location = place.and_then(|(file, number)| files.location(Path::new(file), number.parse().ok()?));
        if let (Some(location), Some((_, calls))) = (location, found.last_mut()) {
            calls.push((crate::files::function_name(line).into(), location));
        }
    }
    found
}
