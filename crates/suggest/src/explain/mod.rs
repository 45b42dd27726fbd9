//! Gives the reasons for a suggestion, and finds labels that may be wrong.

pub mod doubt;
pub mod second_look;
pub mod why;
