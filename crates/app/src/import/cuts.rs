//! The cuts that a project's people have made or confirmed, which teach its later imports.

use clausa_corpus::Via;
use clausa_store::{Project, Viewer};
use clausa_syntax::{Example, Splitter};

use crate::{Error, Job};

/// How many of the reviews that were last worked on are looked at.
const RECENT: usize = 500;

/// Nothing is stored: the same finished work always gives the same splitter.
pub fn splitter(project: &Project, job: &Job) -> Result<Splitter<'static>, Error> {
    let mut examples = Vec::new();
    for key in project.recently_finished(None, RECENT)?.iter().rev() {
        job.report("Learning the project's cuts", None)?;
        let Some(review) = project.review(&Viewer::Lead, key)?.counted() else { continue };
        // Nobody chose the cuts of gold that a vote made.
        let gold = review.gold().filter(|gold| !gold.has(Via::Voted));
        let first = examples.len();
        for annotation in gold.map_or_else(|| review.last_finished_rounds(), |gold| vec![gold]) {
            let clauses = annotation.argument(&review.clauses).clauses.to_vec();
            let is_mended = clauses != review.clauses;
            let example = Example { text: review.text.clone(), clauses, is_mended };
            if !examples[first..].contains(&example) {
                examples.push(example);
            }
        }
    }
    clausa_syntax::splitter().taught(&examples, job)
}
