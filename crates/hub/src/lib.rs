//! A team's shared PostgreSQL. It carries the same events as packets do.
//!
//! `migrations/hub` explains the tables and the policies, and `docs/hub.md` is the lead's guide.

mod address;
mod backlog;
mod client;
mod connection;
mod error;
mod exchange;
mod keychain;
mod members;
mod schema;
mod streams;
mod tls;

pub use address::Address;
pub use backlog::Backlog;
pub use client::{Hub, Wanted};
pub use error::Error;
pub use exchange::{Progress, Synced, Watcher};
pub use keychain::{Keychain, NoKeychain, SystemKeychain};
pub use members::Member;
pub use schema::Listing;
