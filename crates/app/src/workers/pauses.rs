//! Runs long work in the pauses between key presses.

use std::sync::Arc;
use std::time::Duration;

use clausa_suggest::ModelRegistry;

use super::pool::{self, Urgency};
use super::shared::Shared;
use crate::Error;

/// Longer than an annotator takes over one clause.
const PAUSE: Duration = Duration::from_secs(8);

/// Holds nothing that a key press waits for.
pub struct Pauses(pub(super) Arc<Shared>);

impl Pauses {
    /// Runs `work` at the lowest priority, once the encoder has loaded, and waits for it.
    ///
    /// `work` is given a function that sleeps while somebody is labelling, and fails if the project
    /// closes or the encoder changes. With another encoder, `work` begins again.
    pub fn run<T: Send>(
        self,
        mut work: impl FnMut(&ModelRegistry, &dyn Fn() -> Result<(), Error>) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        while let Some(registry) = self.0.wait_for(|state| state.registry.clone()) {
            let attempt = || Error::catching(|| work(&registry, &|| self.wait(&registry)));
            let outcome = pool::run("findings", Urgency::Whenever, attempt)?;
            if outcome.is_ok() || self.wait(&registry).is_ok() {
                return outcome;
            }
        }
        Err(Error::cancelled())
    }

    fn wait(&self, registry: &Arc<ModelRegistry>) -> Result<(), Error> {
        let mut state = self.0.state.lock();
        while !state.is_closed
            && state.registry.as_ref().is_some_and(|own| Arc::ptr_eq(own, registry))
        {
            let Some(left) = PAUSE.checked_sub(state.last_activity.elapsed()) else {
                return Ok(());
            };
            self.0.changed.wait_for(&mut state, left);
        }
        Err(Error::cancelled())
    }
}
