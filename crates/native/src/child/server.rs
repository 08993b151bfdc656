//! One running copy of a program: a fork server, and the worker that it has at the moment.

use super::fault::RawFault;
use super::platform::{self, Socket};
use super::wire::*;
use crate::build::Program;
use memmap2::MmapRaw;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::process::{Child, Command};
use std::time::Duration;

/// How often a worker that does not reply is looked at.
const GLANCE: Duration = Duration::from_millis(50);
const MOST_RESIDENT_BYTES: u64 = 2 << 30;
/// The runtime handles signals itself, and reports before the sanitizer would.
const SANITIZER_OPTIONS: &str = "detect_leaks=0:symbolize=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:\
    use_sigaltstack=0:malloc_context_size=0:quarantine_size_mb=16:allocator_may_return_null=1:\
    max_allocation_size_mb=1024:detect_odr_violation=0:detect_stack_use_after_return=0:verify_asan_link_order=0:\
    protect_shadow_gap=0";

/// When a call counts as hung. None of these depends on how busy the machine is.
#[derive(Clone, Copy)]
pub struct Limits {
    /// In basic blocks.
    pub fuel: u64,
    /// For code that has no probes, such as a library's.
    pub processor_time: Duration,
    /// Asleep all the while.
    pub waiting: Duration,
}

impl Limits {
    pub const TABLE: Self =
        Self { fuel: 100_000_000, processor_time: Duration::from_secs(10), waiting: Duration::from_secs(2) };
}

pub struct Server {
    child: Child,
    socket: Socket,
    shared: MmapRaw,
    /// The last worker has been told to end.
    is_renewing: bool,
    is_gone: bool,
    /// Where the testee's files go.
    _folder: tempfile::TempDir,
}

/// What is known of a call that takes long.
#[derive(Default)]
struct Watch {
    progress: Option<u64>,
    first_time: Duration,
    last_time: Duration,
    waited: Duration,
    stopped: Option<String>,
    glances_since_stop: u32,
}

impl Server {
    /// Its first reply lists the functions that have counters.
    pub fn start(program: &Program) -> Result<Self, String> {
        let cannot = |cause: io::Error| format!("cannot start the testee: {cause}");
        let (memory, mut errors) = (platform::memory_file().map_err(cannot)?, tempfile::tempfile().map_err(cannot)?);
        memory.set_len(SHARED_SIZE as u64).map_err(cannot)?;
        let (shared, folder) = (MmapRaw::map_raw(&memory).map_err(cannot)?, tempfile::tempdir().map_err(cannot)?);
        let ranges = program.registers.iter().flat_map(|range| [range.start, range.end]);
        let counts = [program.variables, program.answers, program.registers.len()].map(|count| count as u64);
        for (index, word) in (WORD_VARIABLES..SEEN_AT / 8).zip(counts.into_iter().chain(ranges)) {
            set_word(&shared, index, word);
        }
        let mut command = Command::new(&program.path);
        command.current_dir(folder.path()).stdout(memory).stderr(errors.try_clone().map_err(cannot)?);
        command.env("ASAN_OPTIONS", SANITIZER_OPTIONS).env("UBSAN_OPTIONS", "symbolize=0").env("LD_BIND_NOW", "1");
        let (child, socket) = platform::spawn(command).map_err(cannot)?;
        let mut server = Self { child, socket, shared, is_renewing: false, is_gone: false, _folder: folder };
        if server.socket.read_exact(&mut [0]).is_err() {
            let mut said = Vec::new();
            errors.rewind().and_then(|()| errors.read_to_end(&mut said)).map_err(cannot)?;
            return Err(format!("cannot start the testee: {}", source::decode(&said).trim_end()));
        }
        server.socket.set_read_timeout(Some(GLANCE)).map_err(cannot)?;
        Ok(server)
    }

    pub fn word(&self, index: usize) -> u64 {
        assert!(index < SEEN_AT / 8);
        // SAFETY: The word is aligned, and within the mapping.
        unsafe { self.shared.as_ptr().cast::<u64>().add(index).read_volatile() }
    }

    fn write(&mut self, at: usize, bytes: &[u8]) {
        assert!(at + bytes.len() <= REPLY_AT);
        // SAFETY: The bytes are within the mapping, which nothing in this process borrows.
        unsafe { self.shared.as_mut_ptr().add(at).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }

    /// The level of each feature that is no longer new.
    pub fn set_seen(&mut self, seen: &[u8]) {
        self.write(SEEN_AT, seen);
    }

    pub fn reply(&self) -> Vec<u8> {
        let length = (self.word(WORD_WRITTEN) as usize).min(REPLY_SIZE);
        let mut reply = vec![0; length];
        // SAFETY: The bytes are within the mapping. They are copied, since a thread of the testee could change them.
        unsafe { self.shared.as_ptr().add(REPLY_AT).copy_to_nonoverlapping(reply.as_mut_ptr(), length) };
        reply
    }

    pub fn is_gone(&self) -> bool {
        self.is_gone
    }

    /// The next request goes to a fresh worker.
    pub fn renew(&mut self) {
        if !std::mem::replace(&mut self.is_renewing, true) {
            self.is_gone |= self.socket.write_all(&[BELL_QUIT]).is_err();
        }
    }

    /// Gives the reply, and the fault that ended the worker if one did. The next worker is then fresh.
    pub fn exchange(&mut self, bell: u8, request: &[u8], limits: Limits) -> (Vec<u8>, Option<RawFault>) {
        if std::mem::take(&mut self.is_renewing) {
            self.wait(Limits::TABLE, &mut Watch::default());
        }
        if request.len() > REQUEST_SIZE {
            self.renew();
            return (Vec::new(), Some(RawFault::plain("the arguments of this call are too long".to_owned())));
        }
        self.write(REQUEST_AT, request);
        for (index, word) in [(WORD_LENGTH, request.len() as u64), (WORD_WRITTEN, 0), (WORD_FUEL, limits.fuel)] {
            set_word(&self.shared, index, word);
        }
        self.is_gone |= self.socket.write_all(&[bell]).is_err();
        let mut watch = Watch::default();
        let (is_done, mut reply) = (self.wait(limits, &mut watch) == BELL_DONE, self.reply());
        if is_done {
            // It may have finished just as it was stopped, and be about to end.
            self.is_gone |= watch.stopped.is_some();
            return (reply, None);
        }
        let last = items(&reply).last().filter(|item| item.tag == ITEM_FAULT);
        let (size, fault) = (last.map_or(0, |item| item.size()), last.map(RawFault::read));
        reply.truncate(reply.len() - size);
        let mut fault = fault.unwrap_or_else(|| {
            // A worker that was ended from outside may have left the request unread.
            let was_gone = std::mem::replace(&mut self.is_gone, true);
            let status = platform::exit_status(self.word(WORD_STATUS));
            RawFault::plain(match status.code() {
                _ if was_gone => "the testee's process was killed".to_owned(),
                Some(code) => format!("the testee exited with status {code}"),
                None => format!("the testee's process ended with {status}"),
            })
        });
        if let Some(why) = watch.stopped {
            (fault.kind, fault.message) = (FAULT_STOPPED, why);
        }
        (reply, Some(fault))
    }

    fn wait(&mut self, limits: Limits, watch: &mut Watch) -> u8 {
        let mut bell = [BELL_ENDED];
        while !self.is_gone {
            match self.socket.read(&mut bell).map_err(|error| error.kind()) {
                Ok(1) => break,
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut) => self.glance(limits, watch),
                Err(ErrorKind::Interrupted) => {}
                _ => self.is_gone = true,
            }
        }
        bell[0]
    }

    fn glance(&mut self, limits: Limits, watch: &mut Watch) {
        const GLANCES_BEFORE_FORCE: u32 = 40;
        let (worker, progress) = (self.word(WORD_WORKER) as u32, self.word(WORD_PROGRESS));
        let Some(health) = platform::health(worker, self.child.id()) else { return };
        if watch.stopped.is_some() {
            watch.glances_since_stop += 1;
            (watch.glances_since_stop > GLANCES_BEFORE_FORCE).then(|| platform::stop(worker, true));
            return;
        }
        let time = health.processor_time;
        if watch.progress.replace(progress) != Some(progress) {
            (watch.first_time, watch.waited) = (time, Duration::ZERO);
        }
        let is_asleep = std::mem::replace(&mut watch.last_time, time) == time && health.is_waiting;
        watch.waited = if is_asleep { watch.waited + GLANCE } else { Duration::ZERO };
        watch.stopped = if health.resident_bytes > MOST_RESIDENT_BYTES {
            Some(format!("the testee uses more than {} GB of memory", MOST_RESIDENT_BYTES >> 30))
        } else if time.saturating_sub(watch.first_time) > limits.processor_time {
            Some(format!("hang: one call has taken {} s of processor time", limits.processor_time.as_secs()))
        } else {
            (watch.waited >= limits.waiting)
                .then(|| "hang: this call waits for something that does not come".to_owned())
        };
        watch.stopped.iter().for_each(|_| platform::stop(worker, false));
    }
}

fn set_word(shared: &MmapRaw, index: usize, word: u64) {
    assert!(index < SEEN_AT / 8);
    // SAFETY: The word is aligned, and within the mapping.
    unsafe { shared.as_mut_ptr().cast::<u64>().add(index).write_volatile(word) };
}

impl Drop for Server {
    fn drop(&mut self) {
        // Given the time, the server waits for its worker, which then leaves no zombie.
        if self.socket.shutdown(std::net::Shutdown::Write).is_ok() {
            let _ = self.socket.read_to_end(&mut Vec::new());
        }
        platform::end_group(&self.child);
        let _ = self.child.wait();
    }
}
