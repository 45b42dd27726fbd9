//! What the lead reads: progress, agreement, and the reviews behind the figures.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clausa_agreement::{Agreement, CellClause, Scope, TeamFigures, Trend};
use clausa_corpus::{Conflict, Note, Review, Status, TextIndex, best_overlap};
use clausa_store::{Assignment, Project, Round, Setup, StoredReview, Viewer};

use super::inbox::flags;
use super::sharing::outcome;
use super::{
    Cell, Counted, Dashboard, InspectedRound, Inspection, Lead, Member, RatedClause, ReviewSummary,
    StageProgress, Team, Workload,
};
use crate::home::write_whole;
use crate::project::{project_name, refuse_project_name};
use crate::{Code, Error};

const CELL_LIMIT: usize = 500;
const OPENING_LENGTH: usize = 120;

impl Lead {
    pub fn team(&mut self) -> Result<Team, Error> {
        Ok(team(self.project.setup()?, &self.stored()?))
    }

    pub fn dashboard(&mut self, scope: Scope) -> Result<Dashboard, Error> {
        let stored = self.stored()?;
        let team = team(self.project.setup()?, &stored);
        let (Counted { reviews, checks, .. }, scheme) =
            (stored.into_iter().collect(), &team.scheme);
        check_stage(&self.project, &reviews, &scope)?;
        let TeamFigures { agreement, trend, annotators, bias } =
            clausa_agreement::team_figures(scheme, &reviews, &scope, &checks);
        let corpus = clausa_agreement::corpus_statistics(scheme, &reviews);
        Ok(Dashboard { team, agreement, trend, annotators, bias, corpus })
    }

    pub fn cell(
        &mut self,
        scope: Scope,
        pair: Option<[String; 2]>,
        row: String,
        column: String,
    ) -> Result<Cell, Error> {
        let Counted { reviews, keys, .. } = self.counted()?;
        let pair = pair.as_ref().map(|pair| pair.each_ref().map(String::as_str));
        let found = clausa_agreement::confusion_cell(
            &self.project.scheme()?,
            &reviews,
            &scope,
            pair,
            &row,
            &column,
        );
        let rated = |CellClause { review: index, clause, votes }| {
            let Review { id, text, clauses, .. } = &reviews[index];
            let text = TextIndex::new(text).slice(clauses[clause]).to_owned();
            RatedClause { review: keys[index].clone(), id: id.clone(), clause, text, votes }
        };
        Ok(Cell {
            total: found.len(),
            clauses: found.into_iter().take(CELL_LIMIT).map(rated).collect(),
        })
    }

    pub fn review_summaries(&mut self) -> Result<Vec<ReviewSummary>, Error> {
        let setup = self.project.setup()?;
        let summary = |(mut stored, number): (StoredReview, usize)| {
            let active = || stored.assignments.iter().filter(|assignment| assignment.active);
            let stages: BTreeSet<_> =
                active().filter_map(|a| Some(setup.stage_of(Some(a))?.name.clone())).collect();
            // Practice is no vote, so it would never show as finished.
            let voters = active().filter(|a| a.practice.is_none());
            let assigned =
                voters.filter_map(|a| Some(setup.person(&a.person)?.name.clone())).collect();
            let (key, excluded) = (stored.key.clone(), stored.excluded);
            let is_check = !stored.checks.is_empty();
            let conflicts = stored.conflicted_rounds().map(|round| round.conflicts.len()).sum();
            stored.rounds.retain(|round| !round.excluded);
            let review = Review::from(stored);
            ReviewSummary {
                review: key,
                number,
                opening: opening(&review.text),
                stages: stages.into_iter().collect(),
                assigned,
                finished: review
                    .last_finished_rounds()
                    .iter()
                    .map(|round| round.annotator.clone())
                    .collect(),
                agreement: clausa_agreement::review_agreement(&review),
                has_gold: review.gold().is_some(),
                conflicts,
                is_check,
                excluded,
                id: review.id,
            }
        };
        Ok(self.stored()?.into_iter().zip(1..).map(summary).collect())
    }

    pub fn inspect(&mut self, review: String) -> Result<Inspection, Error> {
        let StoredReview { id, text, clauses, rounds, excluded, .. } =
            self.project.review(&Viewer::Lead, &review)?;
        let inspect = |round: &Round| {
            let (annotation, argument) = (&round.annotation, round.argument());
            let carry = |own: Option<usize>| best_overlap(*round.clauses.get(own?)?, &clauses);
            let note = |note: &Note| Note { clause: carry(note.clause), ..note.clone() };
            let conflict = |c: &Conflict| Conflict { clause: carry(c.clause), ..c.clone() };
            InspectedRound {
                annotator: annotation.annotator.clone(),
                kind: annotation.kind,
                number: annotation.round,
                status: annotation.status(),
                excluded: round.excluded,
                labels: argument.labels_on(&clauses),
                links: argument.links_on(&clauses),
                notes: annotation.notes.iter().map(note).collect(),
                conflicts: round.conflicts.iter().map(conflict).collect(),
                override_reason: annotation.override_reason.clone(),
            }
        };
        Ok(Inspection {
            rounds: rounds.iter().map(inspect).collect(),
            review,
            id,
            text,
            clauses,
            excluded,
        })
    }

    pub fn write_report(
        &mut self,
        path: PathBuf,
        named: bool,
        overwrite: bool,
    ) -> Result<(), Error> {
        refuse_project_name(&self.project, &path)?;
        if path.exists() && !overwrite {
            return Err(Error::new(Code::Exists, clausa_formats::Error::Exists(path)));
        }
        let Counted { reviews, checks, .. } = self.counted()?;
        let (title, scheme) = (project_name(self.project.path()), self.project.scheme()?);
        write_whole(
            &path,
            clausa_agreement::html_report(&title, &scheme, &reviews, &checks, named).as_bytes(),
        )
    }
}

/// Agreement within a scope, and its trend. In a packet, which has one annotator, it is undefined.
pub fn agreement(project: &Project, scope: &Scope) -> Result<(Agreement, Trend), Error> {
    let Counted { reviews, .. } =
        project.annotated_reviews(&Viewer::Lead).collect::<Result<_, _>>()?;
    check_stage(project, &reviews, scope)?;
    let scheme = project.scheme()?;
    Ok((
        clausa_agreement::agreement(&scheme, &reviews, scope),
        clausa_agreement::trend(&scheme, &reviews),
    ))
}

/// An imported round can name a stage that the project never set up.
fn check_stage(project: &Project, reviews: &[Review], scope: &Scope) -> Result<(), Error> {
    let Some(name) = &scope.stage else { return Ok(()) };
    let is_known = project.setup()?.stages.iter().any(|stage| stage.name == *name)
        || reviews
            .iter()
            .flat_map(|review| &review.annotations)
            .any(|round| round.conditions.stage == scope.stage);
    if is_known {
        Ok(())
    } else {
        Err(Error::bad_input(format!("the project has no stage {name:?}")))
    }
}

fn team(setup: Setup, stored: &[StoredReview]) -> Team {
    let reviews: Vec<_> = stored.iter().filter(|review| !review.excluded).collect();
    let mut work = Vec::new();
    for review in &reviews {
        for assignment in review.assignments.iter().filter(|assignment| assignment.active) {
            work.push((
                assignment,
                setup
                    .person(&assignment.person)
                    .and_then(|person| outcome(review, &person.name, assignment)),
            ));
        }
    }
    let workload = |belongs: &dyn Fn(&Assignment) -> bool| {
        let statuses =
            || work.iter().filter(|(assignment, _)| belongs(assignment)).map(|(_, status)| *status);
        let count = |wanted| statuses().filter(|status| *status == Some(wanted)).count();
        Workload {
            assigned: statuses().count(),
            finished: count(Status::Finished),
            skipped: count(Status::Skipped),
        }
    };
    let stages = setup.stages.into_iter().map(|stage| StageProgress {
        progress: workload(&|a| a.stage.as_ref() == Some(&stage.id)),
        stage,
    });
    let members = setup.people.into_iter().map(|person| Member {
        progress: workload(&|a| a.person == person.id),
        name: person.name,
        excluded: person.excluded,
    });
    let count = |is: fn(&StoredReview) -> bool| reviews.iter().filter(|review| is(review)).count();
    Team {
        scheme: setup.scheme,
        guidelines: setup.guidelines,
        stages: stages.collect(),
        members: members.collect(),
        reviews: reviews.len(),
        unassigned: count(|review| !review.assignments.iter().any(|assignment| assignment.active)),
        with_gold: count(StoredReview::has_gold),
        conflicts: count(|review| review.conflicted_rounds().next().is_some()),
        open_flags: reviews
            .iter()
            .flat_map(|review| flags(review))
            .filter(|flag| flag.answer.is_none())
            .count(),
        excluded: stored.len() - reviews.len(),
    }
}

fn opening(text: &str) -> String {
    match text.char_indices().nth(OPENING_LENGTH) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}
