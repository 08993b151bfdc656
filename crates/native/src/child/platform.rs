//! The operating system's part in running a child. The runtime needs Linux; elsewhere no child starts.

use std::fs::File;
use std::io;

/// How a process is doing.
pub struct Health {
    /// It waits for something other than a processor or a disk.
    pub is_waiting: bool,
    pub processor_time: std::time::Duration,
    pub resident_bytes: u64,
}

pub use system::*;

#[cfg(target_os = "linux")]
mod system {
    use super::{File, Health, io};
    use std::os::fd::{FromRawFd, OwnedFd};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, ExitStatus};
    use std::time::Duration;

    pub const IS_SUPPORTED: bool = true;
    pub type Socket = std::os::unix::net::UnixStream;

    pub fn memory_file() -> io::Result<File> {
        // SAFETY: The name is a C string.
        let file = unsafe { libc::memfd_create(c"tickrig".as_ptr(), libc::MFD_CLOEXEC) };
        // SAFETY: The descriptor is new, so nothing else owns it.
        if file < 0 { tempfile::tempfile() } else { Ok(unsafe { File::from_raw_fd(file) }) }
    }

    /// Starts it in a process group of its own, with a socket as its input.
    pub fn spawn(mut command: Command) -> io::Result<(Child, Socket)> {
        let (ours, theirs) = Socket::pair()?;
        // The same addresses each time make runs repeatable, and older sanitizers fail with some random ones.
        let fix_addresses = || {
            // SAFETY: It only sets a flag of the process.
            unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) };
            Ok(())
        };
        // SAFETY: The closure makes one system call, which is safe after a fork.
        unsafe { command.pre_exec(fix_addresses) };
        Ok((command.stdin(OwnedFd::from(theirs)).process_group(0).spawn()?, ours))
    }

    /// `None` unless the process is a child of `parent`.
    pub fn health(process: u32, parent: u32) -> Option<Health> {
        let status = std::fs::read(format!("/proc/{process}/stat")).ok()?;
        let status = source::decode(&status);
        let fields: Vec<_> = status.rsplit_once(") ")?.1.split(' ').collect();
        let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
        // SAFETY: It only reads settings.
        let [ticks, page] = [libc::_SC_CLK_TCK, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) } as u64);
        (number(1)? == u64::from(parent)).then_some(Health {
            is_waiting: matches!(fields[0], "S" | "T"),
            processor_time: Duration::from_millis((number(11)? + number(12)?) * 1000 / ticks),
            resident_bytes: number(21)? * page,
        })
    }

    /// Has a worker say where it is and end, or ends it by force.
    pub fn stop(process: u32, by_force: bool) {
        // SAFETY: It touches no memory.
        unsafe { libc::kill(process as _, if by_force { libc::SIGKILL } else { libc::SIGRTMAX() }) };
    }

    /// The child must not have been waited for.
    pub fn end_group(child: &Child) {
        // SAFETY: It touches no memory.
        unsafe { libc::killpg(child.id() as _, libc::SIGKILL) };
    }

    pub fn exit_status(raw: u64) -> ExitStatus {
        ExitStatus::from_raw(raw as i32)
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use super::{File, Health, io};
    use std::process::{Child, Command, ExitStatus};

    pub const IS_SUPPORTED: bool = false;
    pub type Socket = std::net::TcpStream;

    pub fn memory_file() -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn spawn(_: Command) -> io::Result<(Child, Socket)> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn health(_: u32, _: u32) -> Option<Health> {
        None
    }

    pub fn stop(_: u32, _: bool) {}

    pub fn end_group(_: &Child) {}

    pub fn exit_status(_: u64) -> ExitStatus {
        ExitStatus::default()
    }
}
