//! Every command of the window, declared once. `ui/src/api/types.ts` is generated from here.

mod typescript;
mod views;

use std::path::PathBuf;

use clausa_corpus::Span;
use clausa_formats::Preview;
use clausa_store::{Edit, ReviewPage, ReviewQuery, Step};
use serde::Deserialize;

pub use self::typescript::typescript;
pub use self::views::*;
use crate::{App, Error, ExportOptions, ExportSummary, ImportOptions, ImportSummary};

macro_rules! commands {
    ($($(#[doc = $doc:literal])* $name:ident($($arg:ident: $type:ty),*) -> $reply:ty;)*) => {
        /// A call of the [`App`] method of the same name.
        #[derive(Debug, Deserialize)]
        #[serde(tag = "command", content = "args")]
        #[allow(non_camel_case_types)]
        pub enum Request {
            $($(#[doc = $doc])* $name { $($arg: $type),* },)*
        }

        impl App {
            /// Runs a command, and returns when it is done.
            pub fn call(&self, request: Request) -> Result<serde_json::Value, Error> {
                match request {
                    $(Request::$name { $($arg),* } => {
                        let reply: $reply = self.$name($($arg),*)?;
                        serde_json::to_value(reply).map_err(Error::internal)
                    })*
                }
            }
        }

        fn declare_commands(out: &mut typescript::Declarations) {
            $(
                let args = [$((stringify!($arg), out.name::<$type>())),*];
                let reply = out.name::<$reply>();
                out.command(stringify!($name), concat!($($doc),*), &args, &reply);
            )*
        }
    };
}

commands! {
    /// What the window starts with. Reopens the project that was open when it last quit.
    start() -> Start;
    /// Makes a project and opens it. `scheme` is `hotel`, `essay` or a file's path.
    create_project(path: PathBuf, scheme: String) -> ProjectView;
    open_project(path: PathBuf) -> ProjectView;
    /// Opens the sample project of invented reviews, making it the first time.
    open_sample() -> ProjectView;
    close_project() -> ();
    /// The open project as it is now. Another program may have changed it.
    project() -> ProjectView;
    /// Says who is annotating. A name that the project knows resumes that person's work.
    set_annotator(name: String) -> ProjectView;
    set_suggestions(on: bool) -> ProjectView;

    list_reviews(query: ReviewQuery, offset: usize, limit: usize) -> ReviewPage;
    /// The key of the review after or before `from` among those that match; with `from` null,
    /// of the first or last. Null where there is none.
    step_review(from: Option<String>, step: Step, query: ReviewQuery) -> Option<String>;
    open_review(review: String) -> Desk;
    /// Commits one decision, which is one step of undo. `round` is the last round's number, or
    /// with a `start` edit the next. `active_ms` is the active time since the last decision.
    edit(review: String, round: u32, edits: Vec<Edit>, active_ms: u32) -> Desk;
    /// Takes back the annotator's last decision, in whichever review. Null where there is none.
    undo() -> Option<Jump>;
    redo() -> Option<Jump>;
    /// Remembers where the annotator is, for the next launch.
    bookmark(review: String, clause: Span) -> ();
    /// The suggestions that are ready now. Never waits for a model.
    suggestions(review: String) -> Suggestions;
    /// One of the annotator's rounds, carried by overlap onto the clauses of another.
    align(review: String, round: u32, onto: u32) -> Aligned;

    preview_import(path: PathBuf, options: ImportOptions) -> Preview;
    /// All or nothing. `job` is any id of the caller's: it marks the `progress` notices.
    import(job: String, path: PathBuf, options: ImportOptions) -> ImportSummary;
    export(job: String, path: PathBuf, options: ExportOptions) -> ExportSummary;
    download_encoder(job: String) -> ();
    /// Makes the job's own call fail with the code `cancelled`.
    cancel(job: String) -> ();
    models() -> ModelStatus;
}
