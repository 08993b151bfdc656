//! Finds the processes of a run or a test, wherever they have moved, and ends them.

use super::{Marks, TAGS};
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// Between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_secs(2);
/// A process that outlasts this is stuck in the kernel.
const LONGEST_WAIT: Duration = Duration::from_secs(7);

struct Process {
    id: u32,
    parent: u32,
    group: u32,
    /// Tells it from a later one with its id.
    started: u64,
    is_marked: bool,
}

/// Asks the processes to end, kills those that do not, and returns when they are gone.
pub fn end_processes(marks: Marks<'_>) {
    let (start, mut pause) = (Instant::now(), Duration::from_millis(1));
    let mut asked = HashSet::new();
    while start.elapsed() < LONGEST_WAIT {
        let mut others = running(marks);
        others.retain(|process| process.id != std::process::id());
        let is_root = |process: &mut Process| {
            process.is_marked || marks.group == Some(process.group) || asked.contains(&(process.id, process.started))
        };
        let mut found: Vec<_> = others.extract_if(.., is_root).collect();
        let mut next = 0;
        while let Some(parent) = found.get(next).map(|process| process.id) {
            found.extend(others.extract_if(.., |process| process.parent == parent));
            next += 1;
        }
        // Those of another user, as under `sudo`, are not ours to wait for.
        found.retain(|process| match asked.insert((process.id, process.started)) {
            _ if start.elapsed() > GRACE => send(process.id as i32, libc::SIGKILL),
            true => send(process.id as i32, libc::SIGTERM) && send(process.id as i32, libc::SIGCONT),
            false => send(process.id as i32, 0),
        });
        if found.is_empty() {
            return;
        }
        std::thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(50));
    }
}

pub fn group_exists(group: u32) -> bool {
    send(-(group as i32), 0)
}

fn send(target: i32, signal: i32) -> bool {
    // SAFETY: The call takes no pointer.
    unsafe { libc::kill(target, signal) == 0 }
}

fn has_tag(tags: &[u8], tag: &str) -> bool {
    tags.split(|&byte| byte == b':').any(|word| word == tag.as_bytes())
}

/// Marks all that this process starts from now on.
///
/// Daemons leave their group and their parent, and some overwrite their variables; but all inherit their limits. Linux
/// has not enforced the one on file locks since 2.4.25, so it can carry a number.
#[cfg(target_os = "linux")]
pub fn stamp_children(stamp: u64) {
    if let Some(limit) = lock_limit(0) {
        // SAFETY: The pointer is to a live value.
        unsafe { libc::setrlimit64(libc::RLIMIT_LOCKS, &libc::rlimit64 { rlim_cur: stamp, ..limit }) };
    }
}

#[cfg(target_os = "linux")]
fn lock_limit(process: u32) -> Option<libc::rlimit64> {
    let mut limit = libc::rlimit64 { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: With a null pointer for the new limit, the call only writes the old one, to a live local.
    (unsafe { libc::prlimit64(process as i32, libc::RLIMIT_LOCKS, std::ptr::null(), &mut limit) } == 0).then_some(limit)
}

#[cfg(target_os = "linux")]
fn running(marks: Marks<'_>) -> Vec<Process> {
    use std::fs;
    const KERNEL_THREAD: u64 = 0x0020_0000;
    let prefix = format!("{TAGS}=");
    let read = |id: u32| {
        let status = fs::read(format!("/proc/{id}/stat")).ok()?;
        // The name before the fields may hold any byte.
        let fields = str::from_utf8(&status[memchr::memrchr(b')', &status)? + 1..]).ok()?;
        let fields: Vec<_> = fields.split_ascii_whitespace().collect();
        let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
        let (parent, group, flags, threads, started) = (number(1)?, number(2)?, number(6)?, number(17)?, number(19)?);
        if flags & KERNEL_THREAD != 0 || (matches!(fields[0], "Z" | "X") && threads <= 1) {
            return None;
        }
        let is_marked = marks.stamp.is_some_and(|stamp| lock_limit(id).is_some_and(|limit| limit.rlim_cur == stamp))
            || fs::read(format!("/proc/{id}/environ")).is_ok_and(|variables| {
                let mut tags = variables.split(|&byte| byte == 0).filter_map(|one| one.strip_prefix(prefix.as_bytes()));
                tags.any(|tags| has_tag(tags, marks.tag))
            });
        Some(Process { id, parent: parent as u32, group: group as u32, started, is_marked })
    };
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| read(entry.file_name().to_str()?.parse().ok()?)).collect()
}

#[cfg(not(target_os = "linux"))]
pub fn stamp_children(_: u64) {}

#[cfg(not(target_os = "linux"))]
fn running(Marks { tag, stamp: _stamp, .. }: Marks<'_>) -> Vec<Process> {
    let with_variables = if cfg!(target_vendor = "apple") { "-E" } else { "-e" };
    let mut ps = std::process::Command::new("/bin/ps");
    ps.args(["-axww", with_variables])
        .args(["pid=", "ppid=", "pgid=", "stat=", "command="].map(|key| format!("-o{key}")));
    let prefix = format!("{TAGS}=");
    let read = |line: &str| {
        let mut words = line.split_ascii_whitespace();
        let mut number = || words.next()?.parse().ok();
        let (id, parent, group) = (number()?, number()?, number()?);
        words.next().filter(|state| !state.starts_with('Z'))?;
        let is_marked = words.filter_map(|word| word.strip_prefix(&prefix)).any(|tags| has_tag(tags.as_bytes(), tag));
        Some(Process { id, parent, group, started: 0, is_marked })
    };
    String::from_utf8_lossy(&ps.output().map(|output| output.stdout).unwrap_or_default())
        .lines()
        .filter_map(read)
        .collect()
}
