//! The project file: an event log in SQLite, and the tables derived from it.

mod annotate;
mod backups;
mod derive;
mod direct;
mod doctor;
mod edit;
mod erasure;
mod error;
mod event;
mod file;
mod flags;
mod gold;
mod import;
mod interrupt;
mod list;
mod log;
mod merge;
mod models;
mod operation;
mod packet;
mod poll;
mod query;
mod read;
mod recent;
mod repair;
mod replay;
mod round;
mod schema;
mod schemes;
mod search;
mod seat;
mod sender;
mod slices;
mod sync;
mod team;
mod transcribe;
mod votes;
mod windows;

pub use annotate::Reverted;
pub use backups::{Backup, Backups, Occasion, chosen_home, data_folder};
pub use clausa_corpus::Conflict;
pub use direct::Directive;
pub use doctor::{Diagnosis, doctor};
pub use edit::{Edit, LinkEnd};
pub use error::Error;
pub use event::{Actor, Audience, Event, PersonId, Viewer};
pub use file::{FORMAT_VERSION, Project};
pub use flags::Flag;
pub use gold::{GOLD, GoldRuling};
pub use import::{Imported, Importer, Revisions};
pub use interrupt::interrupt;
pub use merge::Merged;
pub use models::{Lesson, ModelRecord, Teacher};
pub use operation::{Operation, OperationKind};
pub use poll::Poll;
pub use query::{Filter, Piece, ReviewCounts, ReviewPage, ReviewQuery, ReviewRow, Step};
pub use read::{Reviews, StoredReview};
pub use repair::{Repaired, repair};
pub use round::Round;
pub use seat::{Bookmark, Seat};
pub use sync::{Cursor, Received, Serial, Stream};
pub use team::{
    Answer, Assignment, GuidelineExample, Guidelines, GuidelinesVersion, Person, Practice, Setup,
    Stage,
};
pub use windows::Windows;
