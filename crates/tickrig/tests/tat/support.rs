use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// A module in a folder of its own, with its own locks and records. Its scripts may write to `$OUT`, which is `../out`.
pub struct Module(tempfile::TempDir);

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Module {
    /// Paths start at the test folder. Scripts have neither `#!` nor the permission to run, which the driver gives.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let module = Self(tempfile::tempdir().unwrap());
        ["test", "out", "tmp"].iter().for_each(|name| fs::create_dir(module.0.path().join(name)).unwrap());
        module.pools("");
        files.iter().for_each(|(name, text)| module.write(name, text));
        module
    }

    /// Writes the site's file.
    pub fn pools(&self, text: &str) {
        self.write("../site.toml", format!("[pools]\nlocks = 'locks'\n{text}"));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("test").join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Empty if there is no such file.
    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into_owned()
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The folder of the only run that has left its logs.
    pub fn logs(&self) -> String {
        let [run] = self.names_in("tatlogs").try_into().unwrap();
        format!("tatlogs/{run}")
    }

    /// As in a shell, variables may come before the arguments.
    pub fn command(&self, line: &str) -> Command {
        self.command_of(env!("CARGO_BIN_EXE_tickrig").into(), &format!("tat {line}"))
    }

    pub fn command_of(&self, program: PathBuf, line: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(self.path(""));
        let own = [("TMPDIR", "tmp"), ("OUT", "out"), ("TICKRIG_POOLS", "site.toml")];
        command.envs(own.map(|(variable, name)| (variable, self.0.path().join(name))));
        for word in line.split_whitespace() {
            match word.split_once('=') {
                Some((name, value)) => command.env(name, value),
                None => command.arg(word),
            };
        }
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, line: &str) -> Child {
        self.command(line).spawn().unwrap()
    }

    pub fn run(&self, line: &str) -> Output {
        finish(self.start(line))
    }

    #[track_caller]
    pub fn passes(&self, line: &str) -> Output {
        self.ends(line, 0, "")
    }

    /// The run ends with this status, and has these words in its output or its errors.
    #[track_caller]
    pub fn ends(&self, line: &str, status: i32, words: &str) -> Output {
        let output = self.run(line);
        let Output { out, err, .. } = &output;
        assert!(
            output.status == status && (out.contains(words) || err.contains(words)),
            "{}\n{out}{err}",
            output.status
        );
        output
    }

    /// What `-g` makes of the test `t`.
    #[track_caller]
    pub fn generates(&self, line: &str) -> String {
        self.passes(&format!("-g {line}"));
        self.read("ref/t.ref")
    }

    /// No record, environment or hold is left, and no process whose id is in `$OUT/pids`.
    #[track_caller]
    pub fn assert_clean(&self) {
        for user in self.names_in("../tmp").iter().filter(|name| name.starts_with("tickrig-")) {
            let left = ["runs", "environments"].map(|part| self.names_in(&format!("../tmp/{user}/{part}"))).concat();
            assert_eq!(left, [""; 0]);
        }
        assert!(!self.names_in("../locks").iter().any(|name| name.ends_with(".hold")));
        assert_eq!(self.survivors(), [""; 0]);
    }

    pub fn survivors(&self) -> Vec<String> {
        self.read("../out/pids").split_whitespace().filter(|id| is_running(id)).map(String::from).collect()
    }

    /// Until a script has written the file in `$OUT`.
    #[track_caller]
    pub fn await_file(&self, name: &str) {
        eventually(|| self.path("../out").join(name).exists());
    }
}

pub fn finish(child: Child) -> Output {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { status: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
}

#[track_caller]
pub fn eventually(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never came to hold");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn signal(name: &str, id: impl std::fmt::Display) -> bool {
    Command::new("sh").args(["-c", &format!("kill -{name} {id}")]).output().unwrap().status.success()
}

/// A container's first process may never reap those that have ended.
fn is_running(id: &str) -> bool {
    match cfg!(target_os = "linux") {
        true => {
            fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|it| !it.contains(") Z ") && !it.contains(") X "))
        }
        false => signal("0", id),
    }
}

/// A line for a script: leaves a process behind that only the driver will end.
pub const STRAY: &str = "sleep 600 >/dev/null 2>&1 & echo $! >>$OUT/pids\n";
