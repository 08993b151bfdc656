//! Signals, pipes, permissions and users on Unix.

use super::Cause;
use std::ffi::{CStr, OsStr, OsString};
use std::fs::{self, File, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

pub const IS_SUPPORTED: bool = true;
pub const LIBRARY_PATH: &str = if cfg!(target_vendor = "apple") { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };

static INTERRUPTIONS: AtomicUsize = AtomicUsize::new(0);

/// From now on, the signals that ask a process to end are only counted.
pub fn count_interruptions() {
    extern "C" fn count(_: libc::c_int) {
        INTERRUPTIONS.fetch_add(1, Ordering::Relaxed);
    }
    // SAFETY: The handler only adds to an atomic, and the other two dispositions are the system's own.
    unsafe {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGQUIT, libc::SIGHUP] {
            let before = libc::signal(signal, count as *const () as libc::sighandler_t);
            // As under `nohup`.
            if signal == libc::SIGHUP && before == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
        // Were it ignored, no exit status could be had.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
    }
}

pub fn interruptions() -> usize {
    INTERRUPTIONS.load(Ordering::Relaxed)
}

pub fn describe_signal(signal: i32) -> Option<(&'static str, Cause)> {
    Some(match signal {
        libc::SIGSEGV => ("SIGSEGV", Cause::Crash),
        libc::SIGABRT => ("SIGABRT", Cause::Crash),
        libc::SIGBUS => ("SIGBUS", Cause::Crash),
        libc::SIGILL => ("SIGILL", Cause::Crash),
        libc::SIGFPE => ("SIGFPE", Cause::Crash),
        libc::SIGTRAP => ("SIGTRAP", Cause::Crash),
        libc::SIGSYS => ("SIGSYS", Cause::Crash),
        libc::SIGTERM => ("SIGTERM", Cause::Request),
        libc::SIGKILL => ("SIGKILL", Cause::Request),
        libc::SIGINT => ("SIGINT", Cause::Request),
        libc::SIGHUP => ("SIGHUP", Cause::Request),
        libc::SIGPIPE => ("SIGPIPE", Cause::ClosedPipe),
        _ => return None,
    })
}

pub fn signal_of(status: ExitStatus) -> Option<i32> {
    status.signal()
}

/// Gives a program its name, and a process group that Ctrl-C does not reach: a new one, if none is given.
pub fn set_apart(command: &mut Command, name: &OsStr, group: Option<u32>) {
    command.arg0(name).process_group(group.unwrap_or(0) as i32);
}

/// Whether a file could not be started because it is a script without `#!`.
pub fn lacks_interpreter(error: &io::Error) -> bool {
    error.raw_os_error() == Some(libc::ENOEXEC)
}

/// Wakes [`wait`] when a child ends, where the system can.
pub struct Bell(Option<OwnedFd>);

impl Bell {
    #[cfg(target_os = "linux")]
    pub fn of(child: &Child) -> Self {
        use std::os::fd::FromRawFd;
        // SAFETY: The call takes no pointer, and the descriptor that it gives is new and so has no other owner.
        Self(unsafe {
            let descriptor = libc::syscall(libc::SYS_pidfd_open, child.id(), 0);
            (descriptor >= 0).then(|| OwnedFd::from_raw_fd(descriptor as i32))
        })
    }

    #[cfg(not(target_os = "linux"))]
    pub fn of(_: &Child) -> Self {
        Self(None)
    }
}

/// Waits at most so long for a pipe or a bell. Says of each pipe whether it can be read without waiting.
pub fn wait(pipes: &[Option<&File>], bells: &[&Bell], mut longest: Duration) -> Vec<bool> {
    if bells.iter().any(|bell| bell.0.is_none()) {
        longest = longest.min(Duration::from_millis(1));
    }
    let descriptors = pipes.iter().map(|pipe| pipe.map(AsRawFd::as_raw_fd));
    let descriptors = descriptors.chain(bells.iter().map(|bell| bell.0.as_ref().map(AsRawFd::as_raw_fd)));
    let mut polled: Vec<_> =
        descriptors.map(|fd| libc::pollfd { fd: fd.unwrap_or(-1), events: libc::POLLIN, revents: 0 }).collect();
    let milliseconds = longest.as_micros().div_ceil(1000) as i32;
    // SAFETY: The pointer and the length are those of a live vector.
    while unsafe { libc::poll(polled.as_mut_ptr(), polled.len() as _, milliseconds) } < 0
        && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
    {}
    polled[..pipes.len()].iter().map(|pipe| pipe.revents != 0).collect()
}

/// The end to read from, and the one to write to.
pub fn pipe() -> io::Result<(File, File)> {
    io::pipe().map(|(reader, writer)| (OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

pub fn os_string(bytes: &[u8]) -> OsString {
    OsStr::from_bytes(bytes).to_owned()
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.mode() & 0o111 != 0)
}

pub fn is_named_pipe(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.file_type().is_fifo())
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

pub fn add_to_mode(path: &Path, bits: u32) -> io::Result<()> {
    let mode = path.metadata()?.mode();
    if mode & bits == bits { Ok(()) } else { set_mode(path, mode | bits) }
}

/// Opens a file in a folder that other users write to: never through a link, and a new one for all to use.
pub fn open_shared(path: &Path, writes: bool) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.read(true).write(writes).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK);
    // Linux refuses `O_CREAT` on another user's file in such a folder, even though it exists.
    match options.open(path) {
        Err(error) if writes && error.kind() == io::ErrorKind::NotFound => {}
        opened => return opened,
    }
    match options.clone().create_new(true).open(path) {
        Ok(file) => file.set_permissions(Permissions::from_mode(0o666)).map(|()| file),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => options.open(path),
        Err(error) => Err(error),
    }
}

pub fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
    (a.dev(), a.ino()) == (b.dev(), b.ino())
}

pub fn is_mine(metadata: &Metadata) -> bool {
    metadata.uid() == user_id()
}

pub fn user_id() -> u32 {
    // SAFETY: The call has no arguments, and cannot fail.
    unsafe { libc::geteuid() }
}

pub fn host_name() -> String {
    let mut name = [0u8; 256];
    // SAFETY: The buffer is live, and longer than the length given.
    unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len() - 1) };
    CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned()
}
