//! The experiments of the LSPI paper's section 6, by cross-validation on any labelled corpus.

mod corpus;
mod files;
mod heat_map;
mod methods;
mod results;
mod run;
mod significance;
mod tagger;

pub use corpus::{Corpus, Document, Plan};
pub use files::{run_study, study_corpus};
pub use heat_map::heat_map;
pub use methods::Study;
pub use results::{Cell, Comparison, Results, Row, Scans};
pub use run::{Rival, run};
pub use significance::PairedTest;
