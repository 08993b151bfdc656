//! The one form for programs: types, statements and their arithmetic.
//!
//! A front end spells out its language's quirks, so each operation here has one meaning, given by `arithmetic` and
//! `intrinsic`. Every engine agrees with those bit for bit.

mod arena;
pub mod arithmetic;
mod code;
pub mod edit;
mod foreign;
mod goal;
mod intrinsic;
mod leaves;
mod link;
pub mod literal;
mod machine;
mod print;
mod scalar;
mod types;
mod verify;
pub mod walk;

pub use arena::{Arena, Id};
pub use code::*;
pub use foreign::{Connection, Foreign, ForeignFault, LINK, Window};
pub use goal::{Goal, GoalKind};
pub use intrinsic::{Intrinsic, TextOp};
pub use leaves::leaves;
pub use machine::*;
pub use scalar::Scalar;
pub use types::*;

/// A name as the user spelt it.
pub type Name = std::sync::Arc<str>;
