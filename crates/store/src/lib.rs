//! The project file: an event log in SQLite, and the tables derived from it.

mod annotate;
mod derive;
mod direct;
mod doctor;
mod edit;
mod error;
mod event;
mod file;
mod import;
mod list;
mod log;
mod models;
mod packet;
mod query;
mod read;
mod replay;
mod round;
mod seat;
mod team;

pub use annotate::Reverted;
pub use direct::Directive;
pub use doctor::{Diagnosis, doctor};
pub use edit::{Edit, LinkEnd};
pub use error::Error;
pub use event::{Actor, Audience, Event, PersonId, Viewer};
pub use file::{FORMAT_VERSION, Project};
pub use import::{Imported, Importer};
pub use models::{Lesson, ModelRecord, Teacher};
pub use packet::Merged;
pub use query::{Filter, Piece, ReviewCounts, ReviewPage, ReviewQuery, ReviewRow, Step};
pub use read::{Reviews, StoredReview};
pub use round::{Conflict, Round};
pub use seat::{Bookmark, Seat};
pub use team::{
    Answer, Assignment, GuidelineExample, Guidelines, GuidelinesVersion, Person, Practice, Setup,
    Stage,
};
