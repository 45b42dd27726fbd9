//! The two threads that retrain the project's models: the cheap ones as each review is finished,
//! and the neural one while nobody is labelling.

use std::collections::HashMap;
use std::sync::Arc;

use clausa_store::Project;

use super::assistant::{Shared, State};
use super::background;
use crate::models::{Card, Course, Curriculum, Library, Part};
use crate::{Code, Error, Job};

/// The state of the curriculum at the last try, by shelf. A model that lost its contest leaves no
/// card, and must not be trained again on the same annotations.
type Tries = HashMap<String, Card>;

pub(super) fn run(shared: &Arc<Shared>, mut project: Project, part: Part) {
    let mut tries = Tries::new();
    let news = |state: &mut State| {
        let library = state.library.clone()?;
        state.news.remove(&part).then_some(library)
    };
    while let Some(library) = shared.wait_for(news) {
        match Error::catching(|| learn(shared, &mut project, &library, part, &mut tries)) {
            Err(error) if error.code != Code::Cancelled => shared.report(error),
            _ => {}
        }
        background::release_memory();
        shared.set_training(part, false);
    }
}

fn learn(
    shared: &Arc<Shared>,
    project: &mut Project,
    library: &Arc<Library>,
    part: Part,
    tries: &mut Tries,
) -> Result<(), Error> {
    if part == Part::Links && (library.encoder.is_none() || !shared.wait_until_idle(library)) {
        return Ok(());
    }
    let curriculum = Curriculum::recent(project)?;
    let now = Card {
        curriculum: curriculum.digest(),
        rounds: curriculum.rounds,
        windows: Card::sizes(curriculum.windows),
        ..Card::default()
    };
    let (shelf, card) = (library.shelf(part), library.newest_card(project, part)?);
    let is_due =
        [card.as_ref(), tries.get(&shelf)].into_iter().all(|last| is_due(part, last, &now));
    if is_due && !curriculum.is_empty() {
        shared.set_training(part, true);
        tries.insert(shelf.clone(), now);
        let job = match part {
            Part::Labels => shared.job.clone(),
            Part::Links => patient_job(shared, library),
        };
        let outcome = Course::new(project, library, &curriculum, &job)
            .and_then(|mut course| course.train(part));
        if outcome.as_ref().is_err_and(|error| error.code == Code::Cancelled) {
            tries.remove(&shelf);
        }
        outcome?;
        shared.change(|state| state.queue.reread());
    }
    if part == Part::Labels {
        let card = library.newest_card(project, part)?;
        shared.announce(|status| {
            status.learned_reviews = card.as_ref().map(|card| card.reviews);
            status.learning = card.map_or(!status.has_starter, |card| card.is_silent);
        });
    }
    Ok(())
}

/// A job that stands still while somebody is labelling, and ends if the project closes or its
/// encoder changes.
fn patient_job(shared: &Arc<Shared>, library: &Arc<Library>) -> Job {
    let (shared, library) = (shared.clone(), library.clone());
    Job::gated(move || {
        let pauses = !shared.is_idle();
        if pauses {
            shared.set_training(Part::Links, false);
        }
        let goes_on = shared.wait_until_idle(&library);
        if pauses && goes_on {
            shared.set_training(Part::Links, true);
        }
        goes_on
    })
}

/// Training takes time in proportion to the corpus, so a larger one waits for more new rounds.
/// The neural model is much the slower, and gains less from one more review.
fn is_due(part: Part, last: Option<&Card>, now: &Card) -> bool {
    let last_rounds = last.map_or(0, |last| last.rounds);
    let needed = match part {
        Part::Labels if last.is_some_and(|last| last.windows != now.windows) => return true,
        Part::Labels => last_rounds / 200,
        Part::Links => (last_rounds / 3).max(10),
    };
    last.is_none_or(|last| last.curriculum != now.curriculum)
        && now.rounds.abs_diff(last_rounds) >= needed
}
