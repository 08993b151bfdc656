//! Runs many scripts for one round trip. The child puts the testee's variables back between them.

use super::script::{Interface, Script};
use crate::build::Program;
use crate::child::fault::RawFault;
use crate::child::server::{Limits, Server};
use crate::child::wire::*;
use std::sync::{Mutex, PoisonError};

/// A worker's heap grows with what its testees have leaked.
const SEQUENCES_PER_WORKER: usize = 8192;

/// Waiting for a hang costs as much as many other deaths.
const HANG: usize = 32;

/// What became of one script.
#[derive(Default)]
pub struct Ran {
    pub items: Vec<u8>,
    /// The basic blocks that it took.
    pub cost: u64,
    /// With the step in which it came.
    pub fault: Option<(RawFault, usize)>,
}

/// The servers of one program, each with the number of sequences that its worker has run.
pub struct Pool<'p> {
    program: &'p Program,
    idle: Mutex<Vec<(Server, usize)>>,
    pub reads_clock: std::sync::atomic::AtomicBool,
}

pub struct Batch<'a> {
    pub scripts: &'a [Script],
    pub how: u32,
    pub limits: Limits,
    pub seen: Option<&'a [u8]>,
    /// The rest is left out once so many scripts have ended their process.
    pub most_deaths: usize,
}

impl<'p> Pool<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self { program, idle: Mutex::default(), reads_clock: false.into() }
    }

    /// The results are in the order of the scripts, and may end early.
    pub fn run(&self, interface: &Interface<'_>, batch: &Batch<'_>) -> Result<Vec<Ran>, String> {
        let (mut request, mut starts) = (Vec::new(), Vec::new());
        for script in batch.scripts {
            if request.len() < REQUEST_SIZE / 2 {
                starts.push(request.len());
                interface.put_sequence(script, batch.how, &mut request);
            }
        }
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut results, mut deaths) = (Vec::<Ran>::new(), 0);
        while results.len() < starts.len() && deaths < batch.most_deaths {
            let known = idle().pop();
            let (mut server, mut sequences) =
                known.map_or_else(|| Server::start(self.program).map(|own| (own, 0)), Ok)?;
            batch.seen.into_iter().for_each(|seen| server.set_seen(seen));
            let (reply, death) = server.exchange(BELL_BATCH, &request[starts[results.len()]..], batch.limits);
            let (before, mut ran, mut start, mut end) = (results.len(), Ran::default(), 0, 0);
            for item in items(&reply) {
                match item.tag {
                    ITEM_FAULT => ran.fault = Some((RawFault::read(item), 0)),
                    ITEM_SEQUENCE => {
                        ran.fault.iter_mut().for_each(|(_, step)| *step = item.number as usize);
                        (ran.items, ran.cost) = (reply[start..end].to_vec(), number(item.bytes));
                        results.push(std::mem::take(&mut ran));
                        start = end + item.size();
                    }
                    _ => {}
                }
                end += item.size();
            }
            sequences += results.len() - before;
            match death {
                Some(fault) => {
                    deaths += if fault.is_hang() { HANG } else { 1 };
                    results.push(Ran { fault: Some((fault, server.word(WORD_STEP) as usize)), ..Ran::default() });
                    sequences = 0;
                }
                None if results.len() < starts.len() => deaths = batch.most_deaths,
                None => {}
            }
            if sequences > SEQUENCES_PER_WORKER {
                server.renew();
                sequences = 0;
            }
            self.reads_clock.fetch_or(server.word(WORD_CLOCK_READ) != 0, std::sync::atomic::Ordering::Relaxed);
            idle().extend((!server.is_gone()).then_some((server, sequences)));
        }
        results.truncate(starts.len());
        Ok(results)
    }
}
