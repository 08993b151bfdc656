//! The testee's process.

pub mod fault;
pub mod history;
pub mod platform;
pub mod server;
pub mod wire;
