//! The thread that retrains the project's models as reviews are finished.

use std::collections::HashMap;

use clausa_store::Project;

use super::assistant::Shared;
use crate::models::{Course, Curriculum, Library, Part};
use crate::{Code, Error};

/// The curriculum's digest and number of rounds at the last try, by shelf. A model that lost
/// its contest leaves no card, and must not be trained again on the same annotations.
type Tries = HashMap<String, (String, usize)>;

pub(super) fn run(shared: &Shared, mut project: Project) {
    let mut tries = Tries::new();
    let news = |state: &mut super::assistant::State| {
        let library = state.library.clone()?;
        std::mem::take(&mut state.has_news).then_some(library)
    };
    while let Some(library) = shared.wait_for(news) {
        match Error::catching(|| learn(shared, &mut project, &library, &mut tries)) {
            Err(error) if error.code != Code::Cancelled => shared.report(error),
            _ => {}
        }
        shared.announce(|status| status.training = false);
    }
}

fn learn(
    shared: &Shared,
    project: &mut Project,
    library: &Library,
    tries: &mut Tries,
) -> Result<(), Error> {
    let curriculum = Curriculum::of(project)?;
    let digest = curriculum.digest();
    for part in [Part::Labels, Part::Links] {
        let card = library.newest_card(project, part)?.map(|card| (card.curriculum, card.rounds));
        let is_due =
            [card.as_ref(), tries.get(&library.shelf(part))].into_iter().all(|last| match last {
                Some((last_digest, last_rounds)) => {
                    *last_digest != digest && has_grown(part, *last_rounds, curriculum.rounds)
                }
                None => has_grown(part, 0, curriculum.rounds),
            });
        if is_due && !curriculum.is_empty() {
            shared.announce(|status| status.training = true);
            tries.insert(library.shelf(part), (digest.clone(), curriculum.rounds));
            Course::new(project, library, &curriculum, &shared.job)?.train(part)?;
            shared.change(|state| state.queue.reread(true));
        }
        let reviews = library.newest_card(project, Part::Labels)?.map(|card| card.reviews);
        shared.announce(|status| status.learned_reviews = reviews);
    }
    Ok(())
}

/// Training takes time in proportion to the corpus, so a larger one waits for more new rounds.
/// DPGNN is the slower to train, and gains less from one more review.
fn has_grown(part: Part, last_rounds: usize, rounds: usize) -> bool {
    let needed = match part {
        Part::Labels => last_rounds / 25,
        Part::Links => (last_rounds / 3).max(3),
    };
    rounds.abs_diff(last_rounds) >= needed
}
