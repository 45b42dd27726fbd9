//! The thread that reads the review in hand, then the next ones, and then candidates for the
//! informative order.

use std::iter::{from_fn, once};
use std::sync::Arc;

use clausa_corpus::Argument;
use clausa_store::{Project, Viewer};
use clausa_suggest::{Advisor, Candidate, ModelRegistry};

use super::pool::{self, Urgency};
use super::queue::{Subject, Task};
use super::shared::{Choice, Shared, State};
use crate::{EncoderStatus, Error};

enum Next {
    LoadEncoder(Choice),
    Run(Task),
}

pub(super) fn run(shared: &Arc<Shared>, mut project: Project) {
    let next = |state: &mut State| match &state.registry {
        None => Some(Next::LoadEncoder(state.choice.clone())),
        Some(registry) => state.queue.next_task(registry).map(Next::Run),
    };
    while let Some(first) = shared.wait_for(next) {
        // A project can be lent to one other thread, but not shared.
        let project = &mut project;
        let until_none_waits = move || {
            let waiting = from_fn(|| shared.wait_for(|state| Some(next(state))).flatten());
            once(first).chain(waiting).for_each(|task| perform(shared, project, task));
        };
        pool::run("suggester", Urgency::Soon, until_none_waits)
            .unwrap_or_else(|error| shared.report(error));
    }
}

fn perform(shared: &Shared, project: &Project, task: Next) {
    let (subject, outcome) = match task {
        Next::LoadEncoder(choice) => return load_encoder(shared, &choice),
        Next::Run(Task::Read(registry, subject)) => {
            let outcome = Error::catching(|| read(shared, project, &registry, &subject));
            (subject, outcome)
        }
        Next::Run(Task::Score(advisor, subject, pairs)) => {
            (subject, Error::catching(|| advisor.score(&pairs)))
        }
        Next::Run(Task::Scout(registry, subject)) => {
            let outcome = Error::catching(|| scout(shared, project, &registry, &subject));
            (subject, outcome)
        }
    };
    if let Err(error) = outcome {
        // Asking again would only fail again, so this review goes without.
        shared.change(|state| state.queue.set_advisor(&subject, None, Vec::new()));
        shared.report(error);
    }
    if shared.state.lock().queue.is_focused(&subject) {
        shared.refresh_window();
    }
}

fn load_encoder(shared: &Shared, choice: &Choice) {
    shared.announce(|status| status.encoder = EncoderStatus::Loading);
    let load = |name: &String| {
        Some((
            name.clone(),
            Error::catching(|| shared.loader.load(name, choice.device)).transpose()?,
        ))
    };
    let (encoder, status) = match choice.names.iter().find_map(load) {
        Some((name, Ok(encoder))) => {
            let device = encoder.device().to_owned();
            (Some(encoder), EncoderStatus::Ready { name, device })
        }
        Some((name, Err(error))) => (None, EncoderStatus::Failed { name, message: error.message }),
        None => (None, EncoderStatus::Missing { name: choice.names[0].clone() }),
    };
    let problem = encoder.as_ref().and_then(|encoder| encoder.fallback());
    let is_wanted = shared.change(|state| {
        // Another may have been chosen, or downloaded, meanwhile.
        let is_wanted = state.choice == *choice;
        if is_wanted {
            state.registry = Some(Arc::new(ModelRegistry::new(encoder)));
            state.queue.reread();
            state.mark_new_data();
        }
        is_wanted
    });
    if is_wanted {
        shared.announce(|models| (models.encoder, models.problem) = (status, problem));
    }
}

fn advisor(
    project: &Project,
    registry: &ModelRegistry,
    Subject { person, text, clauses, .. }: &Subject,
) -> Result<Option<Advisor>, Error> {
    registry.window_advisor(project, &Viewer::Annotator(person.clone()), text, clauses)
}

fn read(
    shared: &Shared,
    project: &Project,
    registry: &ModelRegistry,
    subject: &Subject,
) -> Result<(), Error> {
    let (advisor, scheme, clauses) =
        (advisor(project, registry, subject)?, project.scheme()?, &subject.clauses);
    // The pairs that the review will need if the annotator agrees with every suggestion.
    let blank = Argument { clauses, labels: &vec![None; clauses.len()], links: &[] };
    let unscored = advisor.as_ref().map(|advisor| advisor.advise(&scheme, blank, None).unscored);
    shared.change(|state| state.queue.set_advisor(subject, advisor, unscored.unwrap_or_default()));
    Ok(())
}

fn scout(
    shared: &Shared,
    project: &Project,
    registry: &ModelRegistry,
    subject: &Subject,
) -> Result<(), Error> {
    if let Some(advisor) = advisor(project, registry, subject)? {
        let candidate = Candidate::new(subject.review.clone(), &advisor, &project.scheme()?);
        shared.change(|state| state.queue.pool.add(candidate));
    }
    Ok(())
}
