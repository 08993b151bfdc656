//! What a run has set up, kept on disk so that it can be taken down by whoever is left.
//!
//! That is the run itself; else its warden, a process that only waits for the run to end; else the user's next run.

use crate::driver::{Attempt, Driver, Options, Problem, Result, cannot};
use crate::environment::{Environment, SCRIPT_LIMIT};
use crate::files::{self, Lock};
use crate::holds::Hold;
use crate::list::Word;
use crate::logs::Logs;
use crate::platform::{self, Marks};
use crate::session;
use crate::step::{Site, Step};
use crate::variables::Variables;
use serde::{Deserialize, Serialize};
use source::Sources;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard};

/// `tickrig tat` with this and a record's folder calls [`stand_by`].
pub const WARDEN_FLAG: &str = "--warden";

const STATE: &str = "state.json";
/// Locked by the run that uses the record.
const IN_USE: &str = "in-use";
/// Locked by whoever cleans up after it.
const CLEANING: &str = "cleaning";

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    stamp: u64,
    /// Those of its modules.
    pub folders: Vec<PathBuf>,
    hold: PathBuf,
    pub is_session: bool,
    /// One for each worker.
    pub sets: Vec<Vec<Environment>>,
    /// Each is noted before its creation starts.
    pub created: Vec<Created>,
    pub epilogue: Option<Epilogue>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Created {
    pub set: usize,
    pub index: usize,
    pub variables: Variables,
    pub is_whole: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Epilogue {
    pub folder: PathBuf,
    pub commands: Vec<Word>,
    pub variables: Variables,
}

pub struct Record {
    pub folder: PathBuf,
    state: Mutex<State>,
    /// Unlocked before the warden is let go.
    in_use: Option<Lock>,
    warden: Option<Child>,
}

/// Large enough for no limit that anyone sets, and for no two runs to share it.
pub fn new_stamp() -> u64 {
    fastrand::u64(1 << 40..1 << 62)
}

fn records() -> Result<PathBuf> {
    let folder = files::private_folder()?.join("runs");
    files::make_folder(&folder, 0o700).map(|()| folder)
}

/// A record names commands to run, so only the user's own counts.
pub fn exists(folder: &Path) -> bool {
    files::is_my_folder(folder) && folder.join(STATE).is_file()
}

fn read(folder: &Path) -> Option<State> {
    serde_json::from_slice(&fs::read(folder.join(STATE)).ok().filter(|_| exists(folder))?).ok()
}

impl Record {
    /// Marks every process that is started from now on as this run's.
    pub fn begin(driver: &Driver<'_>, folders: Vec<PathBuf>, locks: &Path) -> Result<(Self, Hold)> {
        let stamp = new_stamp();
        let folder = records()?.join(format!("{stamp:x}"));
        // It gets its name once it is locked, or another run would take it for a dead one.
        let draft = folder.with_extension("new");
        files::make_folder(&draft, 0o700)?;
        let in_use = Lock::try_take(&draft.join(IN_USE))?;
        fs::rename(&draft, &folder).map_err(cannot("make", &folder))?;
        let (first, hold) = (folders[0].clone(), Hold::path(locks, &format!("{stamp:x}")));
        let state = Mutex::new(State { stamp, folders, hold, ..State::default() });
        let mut record = Self { folder, state, in_use, warden: None };
        let guarded = record.update(|_| {}).and_then(|()| {
            let hold = Hold::open(driver, locks, &record.tag(), &first, &record.folder)?;
            record.call_warden(driver, hold.lock.file.try_clone().map_err(cannot("lock", &hold.lock.path))?.into())?;
            Ok(hold)
        });
        let hold = guarded.inspect_err(|_| record.remove())?;
        platform::stamp_children(stamp);
        Ok((record, hold))
    }

    /// One that no run uses. `None` if it is gone.
    pub fn try_open(folder: &Path) -> Result<Attempt<Option<Self>>> {
        let in_use = match Lock::try_take(&folder.join(IN_USE)) {
            _ if !exists(folder) => return Ok(Attempt::Done(None)),
            Ok(None) => return Ok(Attempt::Waiting("another run that uses the session".to_owned())),
            in_use => in_use?,
        };
        let open = |state| Self { folder: folder.to_owned(), state: Mutex::new(state), in_use, warden: None };
        Ok(Attempt::Done(read(folder).map(open)))
    }

    /// The warden keeps `hold` open, and so the run's members stay held until it has cleaned them up.
    pub fn call_warden(&mut self, driver: &Driver<'_>, hold: Stdio) -> Result {
        let mut command = Command::new(&driver.options.tickrig);
        command.args(["tat", WARDEN_FLAG]).arg(&self.folder).current_dir("/");
        command.stdin(Stdio::piped()).stdout(hold).stderr(Stdio::null());
        platform::set_apart(&mut command, "tickrig".as_ref(), None);
        self.warden = Some(command.spawn().map_err(cannot("start", &driver.options.tickrig))?);
        Ok(())
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics under this lock")
    }

    pub fn tag(&self) -> String {
        format!("{:x}", self.state().stamp)
    }

    pub fn locks(&self) -> PathBuf {
        self.state().hold.parent().map(Path::to_owned).unwrap_or_default()
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> Result<T> {
        let mut state = self.state();
        let changed = change(&mut state);
        let path = self.folder.join(STATE);
        files::write(&path, &serde_json::to_vec(&*state).map_err(cannot("write", &path))?).map(|()| changed)
    }

    /// In reverse order. Goes on after a problem.
    pub fn delete_environments(&self, site: Site<'_>) {
        let last = || self.state().created.last().cloned();
        while let Some(Created { set, index, variables, is_whole }) = last() {
            let set = self.state().sets[set].clone();
            // What went wrong with one that never started has been told.
            if let (Err(problem), true) = (set[index].delete(site, &set, &variables), is_whole) {
                site.driver.report(problem);
            }
            site.driver.reporting(self.update(|state| state.created.pop()));
        }
    }

    pub fn run_epilogue(&self, site: Site<'_>, limit: Option<(std::time::Duration, &'static str)>) {
        let Some(Epilogue { folder, commands, variables }) = self.state().epilogue.clone() else { return };
        let step = Step { folder: &folder, limit, is_cleanup: true, ..site.step("the epilogue", "epilogue") };
        for command in &commands {
            site.driver.reporting(step.run_command(&mut site.watch(), command, &variables));
        }
        site.driver.reporting(self.update(|state| state.epilogue = None));
    }

    pub fn end_processes(&self) {
        let (tag, stamp) = (self.tag(), Some(self.state().stamp));
        platform::end_processes(Marks { tag: &tag, stamp, group: None });
    }

    /// Frees its members, and ends its session.
    pub fn remove(&self) {
        let state = self.state();
        state.folders.iter().for_each(|folder| session::forget(folder, &self.folder));
        let _ = fs::remove_file(&state.hold);
        let _ = fs::remove_file(self.folder.join(STATE));
        let _ = files::remove_folder(&self.folder);
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        self.in_use = None;
        // This closes its input first.
        let _ = self.warden.as_mut().map(Child::wait);
    }
}

/// The warden's whole life: waits until its input closes, and cleans up what the run has left.
pub fn stand_by(options: &Options, record: &Path) {
    platform::count_interruptions();
    let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
    // The system closes a killed process's files one after the other.
    for _ in 0..200 {
        if !is_in_use(record) || read(record).is_none_or(|state| state.is_session) {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    while !recover(&Driver::new(options, &Sources::default(), &|_| {}), record) {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}

fn is_in_use(record: &Path) -> bool {
    platform::open_shared(&record.join(IN_USE), false).is_ok_and(|file| files::is_locked(&file))
}

/// Cleans up after the user's dead runs. Where that is under way in one of these test folders, waits for it.
pub fn sweep(driver: &Driver<'_>, folders: &[PathBuf]) -> Result {
    let records = records()?;
    let entries = records.read_dir().map_err(cannot("read", &records))?.flatten();
    for record in entries.map(|entry| entry.path()).filter(|record| record.extension().is_none()) {
        let is_near = || read(&record).is_some_and(|state| state.folders.iter().any(|folder| folders.contains(folder)));
        driver.wait_for(|| match recover(driver, &record) || !is_near() {
            true => Ok(Attempt::Done(())),
            false => Ok(Attempt::Waiting("the cleaning up after a killed run".to_owned())),
        })?;
    }
    Ok(())
}

/// Takes down what a run has left, if it is dead and no lasting session. Gives `false` while another is at it.
pub fn recover(driver: &Driver<'_>, folder: &Path) -> bool {
    let lasts = |state: &State| state.is_session && session::may_name(&state.folders[0], folder);
    let is_dead =
        || files::is_my_folder(folder) && !is_in_use(folder) && !read(folder).is_some_and(|state| lasts(&state));
    if !is_dead() {
        return true;
    }
    let _cleaning = match Lock::try_take(&folder.join(CLEANING)) {
        Ok(None) => return false,
        Ok(Some(cleaning)) if is_dead() => cleaning,
        _ => return true,
    };
    let Some(state) = read(folder) else {
        let _ = files::remove_folder(folder);
        return true;
    };
    driver.notice(&format!("Cleaning up after a run that ended in {}", state.folders[0].display()));
    let record = Record { folder: folder.to_owned(), state: Mutex::new(state), in_use: None, warden: None };
    // Its problems are not those of the run that finds it.
    let observer = |event: crate::Event<'_>| {
        if let crate::Event::Problem(problem) = event {
            driver.report(Problem::clone(problem).into_warning());
        }
    };
    let driver = Driver::new(driver.options, driver.sources, &observer);
    let site = Site { driver: &driver, folder, logs: &Logs::under(folder), scratch: folder };
    // First of all, since a `start` may still be at work.
    record.end_processes();
    record.delete_environments(site);
    record.run_epilogue(site, Some(SCRIPT_LIMIT));
    record.end_processes();
    record.remove();
    true
}
