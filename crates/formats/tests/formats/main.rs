//! The crate's one test binary.

mod corpus;
mod exports;
mod fixture;
mod folders;
mod limits;
mod options;
mod pairs;
mod round_trips;
mod tables;
mod tools;
