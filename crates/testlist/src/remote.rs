//! Works on an environment of another host, through the system's `ssh`.

use crate::driver::{Result, cannot};
use crate::pipeline::{Input, Pipeline};
use crate::pools::Access;
use crate::variables::needed_program;
use crate::{holds, record};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::Path;

/// All that the login shell sees, whichever it is. The script is the first line of input, so no name is on this line.
const COMMAND: &str = r#"sh -c 'IFS= read -r script; eval "$(printf %b "$script")"'"#;
/// Nobody is there to answer a prompt.
const OPTIONS: [&str; 2] = ["-oBatchMode=yes", "-oConnectTimeout=15"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remote {
    ssh: Option<Vec<String>>,
    destination: String,
    pub root: String,
    root_is_private: bool,
    stamp: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Create,
    Overlay,
    Delete,
    /// As `Delete`, but without its `stop`.
    Remove,
}

impl Remote {
    pub fn new(destination: &str, access: &Access) -> Self {
        let user = destination.rsplit_once('@').map_or_else(holds::user_name, |(user, _)| user.to_owned());
        let private =
            || format!("/tmp/tickrig-environments-{}", user.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
        Self {
            ssh: access.ssh.clone(),
            destination: destination.to_owned(),
            root: access.root.clone().unwrap_or_else(private),
            root_is_private: access.root.is_none(),
            stamp: record::new_stamp(),
        }
    }

    /// The words that reach the host.
    pub fn command(&self) -> Vec<String> {
        let ssh = self.ssh.clone().unwrap_or(vec!["ssh".to_owned()]);
        ssh.into_iter().chain(OPTIONS.map(String::from)).chain([self.destination.clone()]).collect()
    }

    pub fn pipeline(
        &self,
        action: Action,
        name: &str,
        exported: &[(String, OsString)],
        files: Option<&Path>,
    ) -> Result<Pipeline> {
        let own = [
            ("action", format!("{action:?}").to_lowercase()),
            ("root", self.root.clone()),
            ("root_is_private", if self.root_is_private { "yes" } else { "" }.to_owned()),
            ("name", name.to_owned()),
            ("stamp", self.stamp.to_string()),
        ];
        // The list's variables reach the scripts as arguments of `env`, so that none can be taken for one of these.
        let exported = exported.iter().map(|(name, value)| quoted(&format!("{name}={}", value.display())));
        let mut script = format!("with_variables() {{ env {} \"$@\"; }}\n", Vec::from_iter(exported).join(" "));
        script.extend(own.map(|(name, value)| format!("{name}={}\n", quoted(&value))));
        script += include_str!("remote.sh");
        let mut input = (script.replace('\\', r"\\").replace('\n', r"\n") + "\n").into_bytes();
        if let Some(folder) = files {
            let mut archive = tar::Builder::new(&mut input);
            archive.sparse(false);
            archive.append_dir_all(".", folder).and_then(|()| archive.finish()).map_err(cannot("pack", folder))?;
        }
        let mut words: Vec<OsString> = self.command().into_iter().map(Into::into).chain([COMMAND.into()]).collect();
        if self.ssh.is_none() {
            words[0] = needed_program("ssh", "for a remote environment")?;
        }
        // A terminal would echo and alter the input.
        words.insert(words.len() - 2, "-T".into());
        Ok(Pipeline { input: Input::Bytes(input), ..Pipeline::of(words) })
    }
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
