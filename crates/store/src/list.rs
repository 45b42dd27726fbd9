//! Lists, counts and searches reviews, by one annotator's own progress.

use std::collections::HashMap;
use std::sync::LazyLock;

use rusqlite::{OptionalExtension, Row, params};

use crate::search::{Search, excerpt};
use crate::{
    Error, Filter, PersonId, Project, ReviewCounts, ReviewPage, ReviewQuery, ReviewRow, Step,
};

/// The reviews of the person `?1`, beside their last round: their share, and whatever else they
/// have worked on. In the lead's file, someone who was never given a share has them all. A returned
/// review is new again until its next round is begun.
///
/// Each column has a subquery, which reads the index `last_rounds` alone where that has it. A left
/// join would visit the table for every review, to test the index's own condition.
static WITH_LAST_ROUND: LazyLock<String> = LazyLock::new(|| {
    let [number, status, labelled, flagged, breached, clause_count] =
        ["number", "status", "labelled", "flagged", "breached", "clause_count"].map(|column| {
            format!(
                "(SELECT rounds.{column} FROM rounds INDEXED BY last_rounds
                  WHERE rounds.person = ?1 AND rounds.review = key AND is_last AND kind = 'annotation')"
            )
        });
    format!(
        "(SELECT row, key, position, id, text, practice, {number} AS number, {labelled} AS labelled,
              {flagged} AS flagged, {breached} AS breached,
              coalesce({clause_count}, clause_count) AS clause_count,
              iif(active AND round > 1 AND round > {number}, NULL, {status}) AS status,
              coalesce(active, true) AS is_wanted,
              iif(active AND round > 1, round >= coalesce({number}, 0), false) AS was_returned
          FROM reviews LEFT JOIN assignments ON review = key AND person = ?1
          WHERE NOT excluded
            AND (NOT EXISTS (SELECT 1 FROM unfinished_import)
                 OR substr(position, 20, 12) NOT IN (SELECT operation FROM unfinished_import))
            AND CASE
              WHEN active THEN true
              WHEN active IS NOT NULL OR EXISTS (SELECT 1 FROM packet)
                OR EXISTS (SELECT 1 FROM assignments WHERE person = ?1 AND was_shared)
              THEN {status} IS NOT NULL
              ELSE true END)"
    )
});

impl Project {
    pub fn list(
        &self,
        person: &PersonId,
        query: &ReviewQuery,
        offset: usize,
        limit: usize,
    ) -> Result<ReviewPage, Error> {
        let snapshot = self.connection.unchecked_transaction()?;
        let (matching, terms) = matching(query);
        let mut statement = snapshot
            .prepare_cached(&format!("SELECT key, position FROM {matching} ORDER BY position"))?;
        let mut found = statement.query(params![person.0, terms])?;
        let (mut total, mut page) = (0, Vec::<(String, String)>::new());
        while let Some(entry) = found.next()? {
            if total >= offset && page.len() < limit {
                page.push(entry.try_into()?);
            }
            total += 1;
        }
        let search = Search::parse(&query.search);
        let (mut rows, mut number, mut previous) = (Vec::new(), 0, String::new());
        for (key, position) in page {
            number += self.count_between(&previous, &position)?;
            rows.push(self.row(person, key, number, search.as_ref())?);
            previous = position;
        }
        let counts = search.filter(|_| limit == 0);
        let counts = counts.map(|_| self.count_matches(Some(person), &query.search)).transpose()?;
        Ok(ReviewPage { total, rows, counts })
    }

    /// The next or previous review that matches. `from` itself need not.
    pub fn step(
        &self,
        person: &PersonId,
        query: &ReviewQuery,
        from: Option<&str>,
        step: Step,
    ) -> Result<Option<String>, Error> {
        let (matching, terms) = matching(query);
        // Positions start with a digit, so they all lie between these two ends.
        let (beyond, order, end) = match step {
            Step::Next => (">", "ASC", ""),
            Step::Previous => ("<", "DESC", "~"),
        };
        let from = from.map_or(Ok(end.to_owned()), |key| self.position(key))?;
        let sql = format!(
            "SELECT key FROM {matching} AND position {beyond} ?3 ORDER BY position {order} LIMIT 1"
        );
        let mut statement = self.connection.prepare_cached(&sql)?;
        Ok(statement.query_row(params![person.0, terms, from], |row| row.get(0)).optional()?)
    }

    /// A review's place in the project, from 1.
    pub fn number(&self, key: &str) -> Result<usize, Error> {
        self.count_between("", &self.position(key)?)
    }

    /// Every review's place, by its key.
    pub fn numbers(&self) -> Result<HashMap<String, usize>, Error> {
        let mut statement = self.connection.prepare("SELECT key FROM reviews ORDER BY position")?;
        let keys = statement.query_map([], |row| row.get(0))?;
        keys.zip(1..).map(|(key, number)| Ok((key?, number))).collect()
    }

    /// With no person, every review counts as new.
    pub fn counts(&self, person: Option<&PersonId>) -> Result<ReviewCounts, Error> {
        self.count_matches(person, "")
    }

    fn count_matches(
        &self,
        person: Option<&PersonId>,
        search: &str,
    ) -> Result<ReviewCounts, Error> {
        let (matching, terms) =
            matching(&ReviewQuery { filter: Filter::All, search: search.into() });
        let filters = [
            Filter::All,
            Filter::New,
            Filter::Draft,
            Filter::Finished,
            Filter::Skipped,
            Filter::Flagged,
            Filter::Breached,
            Filter::Returned,
            Filter::Practice,
        ];
        let columns =
            filters.map(|filter| format!("count(*) FILTER (WHERE {})", condition(filter)));
        let sql = format!("SELECT {} FROM {matching}", columns.join(", "));
        Ok(self.connection.prepare_cached(&sql)?.query_row(
            params![person.map(|person| &person.0), terms],
            |row| {
                Ok(ReviewCounts {
                    all: count(row, 0)?,
                    new: count(row, 1)?,
                    draft: count(row, 2)?,
                    finished: count(row, 3)?,
                    skipped: count(row, 4)?,
                    flagged: count(row, 5)?,
                    breached: count(row, 6)?,
                    returned: count(row, 7)?,
                    practice: count(row, 8)?,
                })
            },
        )?)
    }

    fn position(&self, key: &str) -> Result<String, Error> {
        let mut statement =
            self.connection.prepare_cached("SELECT position FROM reviews WHERE key = ?")?;
        statement.query_row([key], |row| row.get(0)).optional()?.ok_or(Error::NoSuchReview)
    }

    fn count_between(&self, after: &str, up_to: &str) -> Result<usize, Error> {
        let sql = "SELECT count(*) FROM reviews WHERE position > ? AND position <= ?";
        Ok(self.connection.prepare_cached(sql)?.query_row([after, up_to], |row| count(row, 0))?)
    }

    fn row(
        &self,
        person: &PersonId,
        key: String,
        number: usize,
        search: Option<&Search>,
    ) -> Result<ReviewRow, Error> {
        let mut statement = self.connection.prepare_cached(&format!(
            "SELECT id, text, coalesce(number, 0), status, clause_count, coalesce(labelled, 0),
                coalesce(flagged, 0), coalesce(breached, 0), coalesce({}, 0), coalesce(practice, 0)
             FROM {} WHERE key = ?2",
            condition(Filter::Returned),
            *WITH_LAST_ROUND
        ))?;
        let mut rows = statement.query([&person.0, &key])?;
        let row = rows.next()?.ok_or(Error::NoSuchReview)?;
        let status: Option<String> = row.get(3)?;
        Ok(ReviewRow {
            id: row.get(0)?,
            review: key,
            number,
            excerpt: excerpt(&row.get::<_, String>(1)?, search),
            round: row.get(2)?,
            status: status.map(|status| serde_json::from_value(status.into())).transpose()?,
            clauses: count(row, 4)?,
            labelled: count(row, 5)?,
            flagged: row.get(6)?,
            breached: row.get(7)?,
            returned: row.get(8)?,
            practice: row.get(9)?,
        })
    }
}

/// The FROM and WHERE of a query, and the search terms that it takes as `?2`.
fn matching(query: &ReviewQuery) -> (String, Option<String>) {
    let terms = Search::parse(&query.search).map(|search| search.query());
    let search = match terms {
        // The plus keeps the scan on the index that is in order.
        Some(_) => "+row IN (SELECT rowid FROM review_search WHERE review_search MATCH ?2)",
        None => "?2 IS NULL",
    };
    (format!("{} WHERE {} AND {search}", *WITH_LAST_ROUND, condition(query.filter)), terms)
}

fn condition(filter: Filter) -> &'static str {
    match filter {
        Filter::All => "true",
        Filter::Open => "is_wanted AND coalesce(status, 'draft') = 'draft'",
        Filter::New => "status IS NULL",
        Filter::Draft => "status = 'draft'",
        Filter::Finished => "status = 'finished'",
        Filter::Skipped => "status = 'skipped'",
        Filter::Flagged => "flagged",
        Filter::Breached => "breached",
        Filter::Returned => "was_returned AND coalesce(status, 'draft') = 'draft'",
        Filter::Practice => "practice AND is_wanted AND coalesce(status, 'draft') = 'draft'",
    }
}

fn count(row: &Row<'_>, column: usize) -> rusqlite::Result<usize> {
    row.get::<_, u32>(column).map(|count| count as usize)
}
