//! The two threads that retrain the project's models: the cheap ones as each review is finished,
//! and the neural one while nobody is labelling.

use std::collections::HashMap;
use std::sync::Arc;

use clausa_store::Project;
use clausa_suggest::{ModelCard, ModelRegistry, ModelRole, TrainingRun, TrainingSet};

use super::pool::{self, Urgency};
use super::shared::{Shared, State};
use crate::{Code, Error, Job};

/// The training data at the last try, by model key. A model that lost its contest leaves no
/// card, and must not be trained again on the same annotations.
type Tries = HashMap<String, ModelCard>;

pub(super) fn run(shared: &Arc<Shared>, mut project: Project, role: ModelRole) {
    let mut tries = Tries::new();
    let news = |state: &mut State| {
        let registry = state.registry.clone()?;
        state.new_data.remove(&role).then_some(registry)
    };
    while let Some(registry) = shared.wait_for(news) {
        let train = || {
            let outcome =
                Error::catching(|| learn(shared, &mut project, &registry, role, &mut tries));
            registry.analyser.forget_samples();
            outcome
        };
        match pool::run("trainer", Urgency::Whenever, train).flatten() {
            Err(error) if error.code != Code::Cancelled => shared.report(error),
            _ => {}
        }
        shared.set_training(role, false);
    }
}

fn learn(
    shared: &Arc<Shared>,
    project: &mut Project,
    registry: &Arc<ModelRegistry>,
    role: ModelRole,
    tries: &mut Tries,
) -> Result<(), Error> {
    if role == ModelRole::Neural
        && (registry.analyser.encoder.is_none() || !shared.wait_until_idle(registry))
    {
        return Ok(());
    }
    let training_set = TrainingSet::recent(project)?;
    let now = ModelCard {
        data_digest: training_set.digest(),
        rounds: training_set.rounds,
        windows: ModelCard::sizes(training_set.windows),
        ..ModelCard::default()
    };
    let (key, card) = (registry.key(role).to_string(), registry.newest_card(project, role)?);
    let is_due = [card.as_ref(), tries.get(&key)].into_iter().all(|last| is_due(role, last, &now));
    if is_due && !training_set.is_empty() {
        shared.set_training(role, true);
        tries.insert(key.clone(), now);
        let job = match role {
            ModelRole::Policy => shared.job.clone(),
            ModelRole::Neural => idle_job(shared, registry),
        };
        let outcome = TrainingRun::new(project, registry, &training_set, &job)
            .and_then(|mut training| training.train(role));
        if outcome.as_ref().is_err_and(|error| error.code == Code::Cancelled) {
            tries.remove(&key);
        }
        outcome?;
        shared.change(|state| state.queue.reread());
    }
    if role == ModelRole::Policy {
        let card = registry.newest_card(project, role)?;
        shared.announce(|status| {
            status.learned_reviews = card.as_ref().map(|card| card.reviews);
            status.learning = card.map_or(!status.has_starter, |card| card.is_silent);
        });
    }
    Ok(())
}

/// A job that stands still while somebody is labelling, and ends if the project closes or its
/// encoder changes.
fn idle_job(shared: &Arc<Shared>, registry: &Arc<ModelRegistry>) -> Job {
    let (shared, registry) = (shared.clone(), registry.clone());
    Job::gated(move || {
        let pauses = !shared.is_idle();
        if pauses {
            shared.set_training(ModelRole::Neural, false);
        }
        let goes_on = shared.wait_until_idle(&registry);
        if pauses && goes_on {
            shared.set_training(ModelRole::Neural, true);
        }
        goes_on
    })
}

/// Training takes time in proportion to the corpus, so a larger one waits for more new rounds.
/// The neural model is much the slower, and gains less from one more review.
fn is_due(role: ModelRole, last: Option<&ModelCard>, now: &ModelCard) -> bool {
    let last_rounds = last.map_or(0, |last| last.rounds);
    let needed = match role {
        ModelRole::Policy if last.is_some_and(|last| last.windows != now.windows) => return true,
        ModelRole::Policy => last_rounds / 200,
        ModelRole::Neural => (last_rounds / 3).max(10),
    };
    last.is_none_or(|last| last.data_digest != now.data_digest)
        && now.rounds.abs_diff(last_rounds) >= needed
}
