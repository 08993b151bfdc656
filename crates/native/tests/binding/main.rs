//! The build, the child and the search, through bindings that are written by hand. `CC` and `CXX` choose the compiler.
#![cfg(target_os = "linux")]

mod builds;
mod coverage;
mod faults;
mod search;
mod support;
mod tables;
