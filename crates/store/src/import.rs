//! Adds reviews and annotations that were made elsewhere, all or nothing.

use clausa_corpus::{Annotation, AnnotationKind, Review, Scheme, Span};

use crate::event::{Body, RoundRef};
use crate::log::Log;
use crate::replay::review_key;
use crate::{
    Actor, Assignment, Audience, Error, PersonId, Project, Round, Setup, StoredReview, Viewer, read,
};

/// What an import changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Imported {
    pub added: usize,
    /// Reviews that the project already had.
    pub known: usize,
    /// New annotations, of added and known reviews alike.
    pub annotations: usize,
    /// Those of them that are finished and break a rule.
    pub breached: usize,
}

/// An import under way. It holds the write lock, so read and split the reviews beforehand.
pub struct Importer<'a, 'b> {
    log: &'a mut Log<'b>,
    actor: &'a Actor,
    setup: Setup,
    imported: Imported,
}

impl Project {
    /// Commits all that `fill` adds, or on an error none of it.
    pub fn import<E: From<Error>>(
        &mut self,
        actor: &Actor,
        fill: impl FnOnce(&mut Importer<'_, '_>) -> Result<(), E>,
    ) -> Result<Imported, E> {
        self.transact(|log| {
            let setup = Setup::read(&log.transaction)?;
            let mut importer = Importer { log, actor, setup, imported: Imported::default() };
            fill(&mut importer)?;
            Ok(importer.imported)
        })
    }
}

impl Importer<'_, '_> {
    pub fn scheme(&self) -> &Scheme {
        &self.setup.scheme
    }

    pub fn set_scheme(&mut self, scheme: &Scheme) -> Result<(), Error> {
        if *scheme != self.setup.scheme {
            self.setup.require_lead("the scheme is changed")?;
            self.log.set_scheme(self.actor, scheme)?;
            self.setup = Setup::read(&self.log.transaction)?;
        }
        Ok(())
    }

    /// Adds a review that has its id and clauses, or to a known one the annotations that are new.
    pub fn add(&mut self, review: Review) -> Result<(), Error> {
        review.validate().map_err(|cause| Error::InvalidReview { id: review.id.clone(), cause })?;
        let Review { id, text, meta, clauses, annotations } = review;
        let key = review_key(&id, &text);
        let namesakes: Vec<String> = self
            .log
            .transaction
            .prepare_cached("SELECT key FROM reviews WHERE id = ?")?
            .query_map([&id], |row| row.get(0))?
            .collect::<Result<_, _>>()?;
        let (mut rounds, mut assignments) = (Vec::new(), Vec::new());
        if namesakes.contains(&key) {
            StoredReview { rounds, assignments, .. } =
                read::review(&self.log.transaction, &self.setup, &Viewer::Lead, &key)?;
            self.imported.known += 1;
        } else if namesakes.is_empty() {
            self.setup.require_lead("new reviews are imported")?;
            let body = Body::ReviewAdded { id: id.clone(), text, meta, clauses: clauses.clone() };
            self.log.append(self.actor, Audience::Review, Some(&key), &body)?;
            self.imported.added += 1;
        } else {
            return Err(Error::OtherText(id));
        }
        for annotation in annotations {
            self.add_round(&key, &id, annotation, &clauses, &assignments, &mut rounds)?;
        }
        self.log.derive()
    }

    fn add_round(
        &mut self,
        key: &str,
        id: &str,
        annotation: Annotation,
        clauses: &[Span],
        assignments: &[Assignment],
        known: &mut Vec<Round>,
    ) -> Result<(), Error> {
        let person = PersonId::named(&annotation.annotator);
        let is_a_persons = annotation.kind == AnnotationKind::Annotation;
        if !is_a_persons || self.setup.packet_owner.as_ref() != Some(&person) {
            self.setup.require_lead(
                "annotations under any other name, gold and predictions are imported",
            )?;
        }
        if is_a_persons && self.setup.person(&person).is_none() {
            self.log.add_person(self.actor, &annotation.annotator)?;
            self.setup = Setup::read(&self.log.transaction)?;
        }
        let which = RoundRef { person, kind: annotation.kind, number: annotation.round };
        let mut round = Round::imported(&which, annotation, clauses);
        let Annotation { annotator, kind, round: number, .. } = &round.annotation;
        let is_same_round = |other: &&Round| {
            let other = &other.annotation;
            (&other.annotator, &other.kind, &other.round) == (annotator, kind, number)
        };
        let mut as_read = round.clone();
        self.setup.scheme.apply_merges(&mut as_read.annotation);
        match known.iter().find(is_same_round) {
            Some(other) if other.says_the_same_as(&as_read) => return Ok(()),
            Some(_) => {
                return Err(Error::OtherContents {
                    id: id.to_owned(),
                    annotator: annotator.clone(),
                    round: *number,
                });
            }
            None => {}
        }
        // Work that was done on an assignment in another tool still belongs to its stage.
        let assignment =
            assignments.iter().find(|a| is_a_persons && a.active && a.person == which.person);
        let conditions = &mut round.annotation.conditions;
        conditions.stage = conditions
            .stage
            .take()
            .or(self.setup.stage_of(assignment).map(|stage| stage.name.clone()));
        self.imported.annotations += 1;
        self.imported.breached += usize::from(round.is_breached(Some(&self.setup.scheme)));
        let annotation =
            Annotation { clauses: Some(round.clauses.clone()), ..round.annotation.clone() };
        let (audience, scheme_version) = (which.audience(), self.setup.scheme_version.clone());
        let body = Body::RoundImported { round: which, annotation, scheme_version };
        known.push(as_read);
        self.log.append(self.actor, audience, Some(key), &body)
    }
}
