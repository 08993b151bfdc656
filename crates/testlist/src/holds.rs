//! Who holds which members and ports, across users and processes.
//!
//! Each run has a file in the folder of locks. It counts while it is locked, or while its session lasts, so nothing has
//! to be given back. A run takes all that it needs at once, under one lock for the folder, so no two wait for each other.

use crate::driver::{Attempt, Driver, Observer, Options, Problem, Result, cannot};
use crate::environment::Environment;
use crate::files::{self, Lock};
use crate::list::Need;
use crate::pools::{Kind, Member, Pools};
use crate::{platform, record, session};
use serde::{Deserialize, Serialize};
use source::Sources;
use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Below those that systems hand out for outgoing connections.
const PORTS: Range<u16> = 20_000..32_000;
const EXTENSION: &str = "hold";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Holder {
    user: String,
    host: String,
    process: u32,
    folder: PathBuf,
    record: PathBuf,
    is_session: bool,
    members: Vec<String>,
    ports: Vec<u16>,
    awaited: Vec<Kind>,
}

impl std::fmt::Display for Holder {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let what = if self.is_session { "a makeEnv session".to_owned() } else { format!("process {}", self.process) };
        write!(out, "{}@{}, {what} in {}", self.user, self.host, self.folder.display())
    }
}

pub struct Hold {
    pub lock: Lock,
    holder: Holder,
    locks: PathBuf,
}

pub fn user_name() -> String {
    let named = ["USER", "LOGNAME"].into_iter().find_map(|name| std::env::var(name).ok().filter(|it| !it.is_empty()));
    named.unwrap_or_else(|| format!("uid{}", platform::user_id()))
}

impl Hold {
    /// One of nothing, as yet.
    pub fn open(driver: &Driver<'_>, locks: &Path, run: &str, folder: &Path, record: &Path) -> Result<Self> {
        let _turn = take_turn(driver, locks)?;
        let lock = Lock::open(Self::path(locks, run))?;
        lock.try_alone()?;
        let (user, host, process) = (user_name(), platform::host_name(), std::process::id());
        let holder = Holder { user, host, process, folder: folder.into(), record: record.into(), ..Holder::default() };
        Ok(Self { lock, holder, locks: locks.to_owned() })
    }

    pub fn path(locks: &Path, run: &str) -> PathBuf {
        locks.join(run).with_extension(EXTENSION)
    }

    /// A set of environments for each of up to `most` workers. Waits until there is one.
    pub fn take(
        &mut self,
        driver: &Driver<'_>,
        pools: &Pools,
        needs: &[Need],
        most: usize,
    ) -> Result<Vec<Vec<Environment>>> {
        if needs.is_empty() {
            return Ok(vec![Vec::new(); most]);
        }
        let candidates: Vec<_> =
            needs.iter().map(|need| Environment::candidates(pools, need.kind)).collect::<Result<_>>()?;
        for (index, (need, members)) in needs.iter().zip(&candidates).enumerate() {
            let wanted = needs[..=index].iter().filter(|other| other.kind == need.kind).count();
            if (1..wanted).contains(&members.len()) {
                let message =
                    format!("{wanted} of type {} are needed, and the pool has {}", need.kind.name(), members.len());
                return Err(Problem::new(message, "add members to the pool").at(need.variable.span));
            }
        }
        driver.wait_for(|| {
            let turn = take_turn(driver, &self.locks)?;
            let (others, dead) = holders(&self.locks);
            let (mut sets, mut awaited) = (Vec::new(), Vec::new());
            while sets.len() < most && awaited.is_empty() {
                match self.one_set(pools, needs, &candidates, &others)? {
                    Ok(set) => sets.push(set),
                    Err(index) => awaited.push(index),
                }
            }
            let awaited = awaited.pop().filter(|_| sets.is_empty());
            self.holder.awaited = Vec::from_iter(awaited.map(|index| needs[index].kind));
            self.save()?;
            drop(turn);
            let Some(index) = awaited else { return Ok(Attempt::Done(sets)) };
            dead.iter().for_each(|record| _ = record::recover(driver, record));
            let held = |member: &&Member| Some(format!("{} is held by {}", member.name, holder_of(member, &others)?));
            let held: Vec<_> = candidates[index].iter().filter_map(held).collect();
            Ok(Attempt::Waiting(format!("a free {}: {}", needs[index].kind.name(), held.join("; "))))
        })
    }

    /// Or the index of a need that cannot be met now.
    fn one_set(
        &mut self,
        pools: &Pools,
        needs: &[Need],
        candidates: &[Vec<&Member>],
        others: &[Holder],
    ) -> Result<std::result::Result<Vec<Environment>, usize>> {
        let (mut holder, mut set) = (self.holder.clone(), Vec::new());
        for (index, (need, members)) in needs.iter().zip(candidates).enumerate() {
            let is_free =
                |member: &&Member| !holder.members.contains(&member.name) && holder_of(member, others).is_none();
            let member = members.iter().copied().find(is_free);
            if member.is_none() && !members.is_empty() {
                return Ok(Err(index));
            }
            let port = member.and_then(|member| member.port).map_or_else(|| free_port(pools, &holder, others), Ok)?;
            holder.members.extend(member.map(|member| member.name.clone()));
            holder.ports.push(port);
            set.push(Environment::new(need, pools.of(need.kind), member, port)?);
        }
        self.holder = holder;
        Ok(Ok(set))
    }

    /// From now on it lasts as long as the folder's `.testSession`.
    pub fn keep(&mut self, driver: &Driver<'_>) -> Result {
        let _turn = take_turn(driver, &self.locks)?;
        self.holder.is_session = true;
        self.save()
    }

    fn save(&self) -> Result {
        self.lock.replace(&serde_json::to_vec(&self.holder).map_err(cannot("write", &self.lock.path))?)
    }
}

fn holder_of<'h>(member: &Member, holders: &'h [Holder]) -> Option<&'h Holder> {
    holders.iter().find(|holder| holder.members.contains(&member.name))
}

fn take_turn(driver: &Driver<'_>, locks: &Path) -> Result<Lock> {
    files::make_folder(locks, 0o1777)?;
    let path = locks.join("turn");
    let waiting = || Attempt::Waiting(format!("the lock {}", path.display()));
    driver.wait_for(|| Ok(Lock::try_take(&path)?.map_or_else(waiting, Attempt::Done)))
}

/// Those that count. Among them are the user's own dead runs that are not cleaned up yet, whose records come second.
fn holders(locks: &Path) -> (Vec<Holder>, Vec<PathBuf>) {
    let (mut holders, mut dead) = (Vec::new(), Vec::new());
    let paths = locks.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION)) {
        let Ok(file) = platform::open_shared(&path, false) else { continue };
        let mut text = Vec::new();
        let _ = (&file).take(files::LARGEST_SETTINGS as u64).read_to_end(&mut text);
        let holder: Holder = serde_json::from_slice(&text).unwrap_or_default();
        let is_here = holder.host == platform::host_name();
        // Another machine's folders cannot be looked at from here.
        let lasts = holder.is_session && (!is_here || session::may_name(&holder.folder, &holder.record));
        if files::is_locked(&file) || lasts {
            holders.push(holder);
        } else if is_here && record::exists(&holder.record) {
            dead.push(holder.record.clone());
            holders.push(holder);
        } else {
            let _ = std::fs::remove_file(&path);
        }
    }
    (holders, dead)
}

fn free_port(pools: &Pools, own: &Holder, others: &[Holder]) -> Result<u16> {
    let first = fastrand::u16(PORTS);
    let is_free = |port: &u16| {
        !others.iter().chain([own]).any(|holder| holder.ports.contains(port))
            && !Kind::ALL.iter().flat_map(|&kind| &pools.of(kind).members).any(|member| member.port == Some(*port))
            && !TcpListener::bind((Ipv4Addr::LOCALHOST, *port))
                .is_err_and(|it| it.kind() == std::io::ErrorKind::AddrInUse)
    };
    let none = || Problem::new(format!("no port from {} to {} is free", PORTS.start, PORTS.end), "lower `-j`");
    (first..PORTS.end).chain(PORTS.start..first).find(is_free).ok_or_else(none)
}

pub struct PoolStatus {
    pub kind: Kind,
    pub members: Vec<MemberStatus>,
    pub waiting: Vec<Holder>,
}

pub struct MemberStatus {
    pub name: String,
    pub host: Option<String>,
    pub holder: Option<Holder>,
}

/// The pools of the current folder, after cleaning up behind the user's dead runs.
pub fn status(options: &Options, sources: &Sources, observer: Observer<'_>) -> Option<Vec<PoolStatus>> {
    let driver = Driver::new(options, sources, observer);
    let pools = driver.reporting(Pools::find(&driver, &options.folder))?;
    driver.reporting(record::sweep(&driver, &[]))?;
    let (holders, _) = driver.reporting(take_turn(&driver, &pools.locks).map(|_turn| holders(&pools.locks)))?;
    let member = |member: &Member| MemberStatus {
        name: member.name.clone(),
        host: member.host.clone(),
        holder: holder_of(member, &holders).cloned(),
    };
    let pool = |kind| PoolStatus {
        kind,
        members: pools.of(kind).members.iter().map(member).collect(),
        waiting: holders.iter().filter(|holder| holder.awaited.contains(&kind)).cloned().collect(),
    };
    Some(Kind::ALL.map(pool).into())
}
