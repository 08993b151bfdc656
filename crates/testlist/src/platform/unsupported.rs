//! Lets the driver compile where it does not run: it refuses before it starts anything.

use super::{Cause, Marks};
use std::ffi::{OsStr, OsString};
use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

pub const IS_SUPPORTED: bool = false;
pub const LIBRARY_PATH: &str = "PATH";

pub struct Bell;

macro_rules! never_called {
    ($(fn $name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        $(pub fn $name($(_: $parameter),*) $(-> $result)? { unreachable!("the driver needs Unix") })*
    };
}

impl Bell {
    never_called! { fn of(&Child) -> Self; }
}

never_called! {
    fn count_interruptions();
    fn interruptions() -> usize;
    fn describe_signal(i32) -> Option<(&'static str, Cause)>;
    fn signal_of(ExitStatus) -> Option<i32>;
    fn set_apart(&mut Command, &OsStr, Option<u32>);
    fn lacks_interpreter(&io::Error) -> bool;
    fn wait(&[Option<&File>], &[&Bell], Duration) -> Vec<bool>;
    fn pipe() -> io::Result<(File, File)>;
    fn is_executable(&Path) -> bool;
    fn is_named_pipe(&Path) -> bool;
    fn set_mode(&Path, u32) -> io::Result<()>;
    fn add_to_mode(&Path, u32) -> io::Result<()>;
    fn open_shared(&Path, bool) -> io::Result<File>;
    fn is_same_file(&Metadata, &Metadata) -> bool;
    fn is_mine(&Metadata) -> bool;
    fn user_id() -> u32;
    fn host_name() -> String;
    fn end_processes(Marks<'_>);
    fn group_exists(u32) -> bool;
    fn stamp_children(u64);
}

pub fn os_string(bytes: &[u8]) -> OsString {
    String::from_utf8_lossy(bytes).into_owned().into()
}
