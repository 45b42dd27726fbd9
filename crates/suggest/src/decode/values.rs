//! Suggests each clause's value for each field.

use std::collections::BTreeMap;

use clausa_corpus::{Error, Field, Scheme, Shown};
use clausa_lspi::Guesses;

use super::rounded;
use crate::analysis::Analysis;
use crate::model::fields::{guesses, has_values};
use crate::model::set::ModelSet;

/// One model's probabilities of one field's values.
struct Belief {
    field: String,
    model: String,
    is_silent: bool,
    guesses: Guesses,
}

/// The project's own policies come before the starter reader's heads.
pub struct Values(Vec<Belief>);

impl Values {
    /// `reader` is the id of the one whose output `analysis` has.
    pub fn new(
        models: &ModelSet,
        analysis: &Analysis,
        reader: Option<&str>,
    ) -> Result<Self, Error> {
        let mut beliefs = Vec::new();
        if let Some(model) = &models.fields {
            for (about, policy) in &model.policies {
                // A labeller that was trained with no encoder has the review analysed with none.
                let suits =
                    |own: &clausa_lspi::Features| own.states().is_some() || !policy.needs_states();
                let Some(features) = about.features(analysis).filter(suits) else { continue };
                // The other clauses' scores would turn a lone praise or complaint their way.
                let chances = policy.prepare(&features)?.first_look();
                beliefs.push(Belief {
                    field: about.field.clone(),
                    model: model.id.clone(),
                    is_silent: about.is_silent,
                    guesses: Guesses {
                        labels: policy.labels().to_vec(),
                        chances,
                        sways: Vec::new(),
                    },
                });
            }
        }
        if let Some((output, model)) = analysis.reader_output.as_ref().zip(reader) {
            beliefs.extend(output.fields.iter().filter_map(|(field, _)| {
                let (guesses, model) = (guesses(output, &field.name)?, model.to_owned());
                Some(Belief { field: field.name.clone(), model, is_silent: false, guesses })
            }));
        }
        Ok(Self(beliefs))
    }

    pub fn drop_silent(&mut self) {
        self.0.retain(|belief| !belief.is_silent);
    }

    /// By the field's id.
    pub fn of(&self, scheme: &Scheme, clause: usize) -> BTreeMap<String, Shown> {
        let best = |field: &Field| {
            let knows =
                |own: &&Belief| own.field == field.id && has_values(field, &own.guesses.labels);
            Some((field.id.clone(), self.0.iter().find(knows)?.best(field, clause)?))
        };
        scheme.offered_fields().filter_map(best).collect()
    }
}

impl Belief {
    /// A merged value's chance goes to the one that it is read as.
    fn best(&self, field: &Field, clause: usize) -> Option<Shown> {
        let mut chances = BTreeMap::<_, f32>::new();
        for (id, chance) in self.guesses.labels.iter().zip(&self.guesses.chances[clause]) {
            *chances.entry(field.current_value(id)).or_default() += chance;
        }
        chances.retain(|id, _| field.value(id).is_some_and(|value| !value.retired));
        let (id, &chance) = chances.iter().max_by(|a, b| a.1.total_cmp(b.1))?;
        let confidence = Some(rounded(chance));
        Some(Shown { value: (*id).to_owned(), target: None, confidence, model: self.model.clone() })
    }
}
