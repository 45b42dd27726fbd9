//! One annotator at one open project. Every read here is through their eyes alone.

use clausa_corpus::{Span, best_overlap};
use clausa_store::{
    Actor, Edit, Filter, PersonId, Project, Reverted, ReviewQuery, Seat, Step, StoredReview, Viewer,
};

use super::assistant::Assistant;
use super::suggester::Subject;
use super::{desk, project_name};
use crate::{Aligned, Desk, Error, Jump, ProjectView};

const LONGEST_NAME: usize = 80;

pub(super) struct Session {
    pub project: Project,
    pub assistant: Assistant,
    device: String,
    seat: Option<Seat>,
}

impl Session {
    pub fn new(project: Project, device: String, assistant: Assistant) -> Result<Self, Error> {
        let seat = project.seat(&device)?;
        Ok(Self { project, assistant, device, seat })
    }

    pub fn view(&self) -> Result<ProjectView, Error> {
        let person = self.seat.as_ref().map(|seat| &seat.person);
        let people = self.project.people()?;
        Ok(ProjectView {
            name: project_name(self.project.path()),
            path: self.project.path().to_owned(),
            scheme: self.project.scheme()?,
            annotator: people
                .iter()
                .find(|(id, _)| Some(id) == person)
                .map(|(_, name)| name.clone()),
            people: people.into_iter().map(|(_, name)| name).collect(),
            suggestions_on: self.suggestions_on(),
            bookmark: person.map(|person| self.project.bookmark(person)).transpose()?.flatten(),
            counts: self.project.counts(person)?,
        })
    }

    pub fn actor(&self) -> Result<Actor, Error> {
        let seat = self.seat.as_ref().ok_or_else(|| Error::bad_input("give your name first"))?;
        Ok(Actor { person: seat.person.clone(), device: self.device.clone() })
    }

    pub fn set_annotator(&mut self, name: &str) -> Result<ProjectView, Error> {
        let name = name.trim();
        if name.is_empty() || name.chars().count() > LONGEST_NAME {
            return Err(Error::bad_input(format!("give a name of 1 to {LONGEST_NAME} characters")));
        }
        // Someone who types "ann" today and "Ann" tomorrow is one person.
        let known: Vec<_> = self.project.people()?.into_iter().map(|(_, name)| name).collect();
        let alike = known.iter().filter(|known| known.to_lowercase() == name.to_lowercase());
        let name = alike.max_by_key(|known| *known == name).map_or(name, String::as_str);
        let actor = Actor { person: PersonId::named(name), device: self.device.clone() };
        let person = self.project.add_person(&actor, name)?;
        self.take_seat(Seat { person, suggestions_on: self.suggestions_on() })
    }

    pub fn set_suggestions(&mut self, on: bool) -> Result<ProjectView, Error> {
        self.take_seat(Seat { person: self.actor()?.person, suggestions_on: on })
    }

    /// Also has the models read the reviews that the annotator is likely to open next.
    pub fn open_review(&self, key: &str) -> Result<Desk, Error> {
        let desk = self.desk(key)?;
        if self.suggestions_on() {
            let person = self.actor()?.person;
            let mut ahead = Vec::new();
            for filter in [Filter::Open, Filter::All] {
                let query = ReviewQuery { filter, ..ReviewQuery::default() };
                if let Some(next) = self.project.step(&person, &query, Some(key), Step::Next)? {
                    ahead.push(self.subject(&self.stored(&next)?)?);
                }
            }
            self.assistant.read_ahead(ahead);
        }
        Ok(desk)
    }

    pub fn desk(&self, key: &str) -> Result<Desk, Error> {
        let (stored, scheme) = (self.stored(key)?, self.project.scheme()?);
        let subject = self.subject(&stored)?;
        let mut desk = desk::lay_out(&scheme, stored, self.project.number(key)?);
        if let Some(round) = desk.rounds.last().filter(|_| self.suggestions_on()) {
            let last_round = desk.last_round.as_ref().map(|last| last.labels.as_slice());
            desk.suggestions =
                self.assistant.suggest(subject, &scheme, round.argument(), last_round);
        }
        Ok(desk)
    }

    pub fn edit(
        &mut self,
        key: &str,
        round: u32,
        edits: Vec<Edit>,
        active_ms: u32,
    ) -> Result<Desk, Error> {
        let finishes = edits.iter().any(|edit| matches!(edit, Edit::Finish { .. }));
        self.project.edit(&self.actor()?, key, round, edits, active_ms)?;
        if finishes {
            self.assistant.learn();
        }
        self.desk(key)
    }

    pub fn revert(
        &mut self,
        undo_or_redo: fn(&mut Project, &Actor) -> Result<Option<Reverted>, clausa_store::Error>,
    ) -> Result<Option<Jump>, Error> {
        let actor = self.actor()?;
        let Some(Reverted { review, edits }) = undo_or_redo(&mut self.project, &actor)? else {
            return Ok(None);
        };
        let desk = self.desk(&review)?;
        // A round's first decision comes with its `Start`, which is not what the person did.
        let main = edits.iter().find(|edit| !matches!(edit, Edit::Start { .. })).or(edits.first());
        let find = |span: Span| {
            best_overlap(Span::new(span.start, span.start + 1), &desk.rounds.last()?.clauses)
        };
        let clause = main.and_then(Edit::clause).and_then(find);
        Ok(Some(Jump { clause, what: main.map_or("edit", Edit::name).to_owned(), desk }))
    }

    pub fn align(&self, key: &str, round: u32, onto: u32) -> Result<Aligned, Error> {
        let rounds = desk::rounds(&self.project.scheme()?, &self.stored(key)?);
        let find = |number| {
            let found = rounds.iter().find(|round| round.number == number);
            found.ok_or_else(|| {
                Error::bad_input(format!("you have no round {number} of this review"))
            })
        };
        Ok(desk::align(find(round)?, find(onto)?))
    }

    fn suggestions_on(&self) -> bool {
        self.seat.as_ref().is_none_or(|seat| seat.suggestions_on)
    }

    fn take_seat(&mut self, seat: Seat) -> Result<ProjectView, Error> {
        self.project.set_seat(&self.device, &seat)?;
        self.seat = Some(seat);
        self.view()
    }

    fn stored(&self, key: &str) -> Result<StoredReview, Error> {
        Ok(self.project.review(&Viewer::Annotator(self.actor()?.person), key)?)
    }

    fn subject(&self, stored: &StoredReview) -> Result<Subject, Error> {
        Ok(Subject {
            review: stored.key.clone(),
            person: self.actor()?.person,
            text: stored.text.clone(),
            clauses: stored.rounds.last().map_or(&stored.clauses, |round| &round.clauses).clone(),
        })
    }
}
