//! Lists, counts and searches reviews, by one annotator's own progress.

use std::collections::HashMap;
use std::sync::LazyLock;

use rusqlite::{OptionalExtension, Row, params};

use crate::{
    Error, Filter, PersonId, Piece, Project, ReviewCounts, ReviewPage, ReviewQuery, ReviewRow, Step,
};

/// Unicode noncharacters, which mark a match in a snippet because no review's text has them.
const MATCH_START: char = '\u{fdd0}';
const MATCH_END: char = '\u{fdd1}';

const EXCERPT_LENGTH: usize = 240;

/// The reviews of the person `?1`, beside their last round: their share, and what they began
/// unasked. Someone who was never given a share has them all. A returned review is new again until
/// its next round is begun.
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
              iif(round > 1 AND round > {number}, NULL, {status}) AS status,
              iif(round > 1, round >= coalesce({number}, 0), false) AS was_returned
          FROM reviews LEFT JOIN assignments ON review = key AND person = ?1
          WHERE NOT excluded AND CASE
              WHEN active IS NOT NULL THEN active
              WHEN EXISTS (SELECT 1 FROM assignments WHERE person = ?1 AND was_shared)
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
        let mut statement = snapshot.prepare_cached(&format!(
            "SELECT row, key, position FROM {matching} ORDER BY position"
        ))?;
        let mut found = statement.query(params![person.0, terms])?;
        let (mut total, mut page) = (0, Vec::<(i64, String, String)>::new());
        while let Some(entry) = found.next()? {
            if total >= offset && page.len() < limit {
                page.push(entry.try_into()?);
            }
            total += 1;
        }
        let mut snippets = match &terms {
            Some(terms) => self.snippets(page.iter().map(|entry| entry.0).collect(), terms)?,
            None => HashMap::new(),
        };
        let (mut rows, mut number, mut previous) = (Vec::new(), 0, String::new());
        for (row, key, position) in page {
            number += self.count_between(&previous, &position)?;
            rows.push(self.row(person, key, number, snippets.remove(&row))?);
            previous = position;
        }
        Ok(ReviewPage { total, rows })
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
        let sql = format!("SELECT {} FROM {}", columns.join(", "), *WITH_LAST_ROUND);
        Ok(self.connection.prepare_cached(&sql)?.query_row(
            [person.map(|person| &person.0)],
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
        snippet: Option<Vec<Piece>>,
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
            excerpt: match snippet {
                Some(snippet) => snippet,
                None => vec![opening(&row.get::<_, String>(1)?)],
            },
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

    /// By one search, since each search for a short prefix gathers most of the index.
    fn snippets(&self, rows: Vec<i64>, terms: &str) -> Result<HashMap<i64, Vec<Piece>>, Error> {
        let mut statement = self.connection.prepare_cached(
            "SELECT rowid, snippet(review_search, 0, ?, ?, '…', 24) FROM review_search
             WHERE review_search MATCH ? AND +rowid IN (SELECT value FROM json_each(?))",
        )?;
        let rows = serde_json::to_string(&rows)?;
        let values = params![MATCH_START.to_string(), MATCH_END.to_string(), terms, rows];
        let snippet = |row: &Row<'_>| Ok((row.get(0)?, pieces(&row.get::<_, String>(1)?)));
        Ok(statement.query_map(values, snippet)?.collect::<Result<_, _>>()?)
    }
}

fn pieces(snippet: &str) -> Vec<Piece> {
    let pieces = snippet.split([MATCH_START, MATCH_END]).zip([false, true].into_iter().cycle());
    let pieces = pieces.filter(|(text, _)| !text.is_empty());
    pieces.map(|(text, matched)| Piece { text: text.to_owned(), matched }).collect()
}

/// The FROM and WHERE of a query, and the search terms that it takes as `?2`.
fn matching(query: &ReviewQuery) -> (String, Option<String>) {
    let terms = search_terms(&query.search);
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
        Filter::Open => "coalesce(status, 'draft') = 'draft'",
        Filter::New => "status IS NULL",
        Filter::Draft => "status = 'draft'",
        Filter::Finished => "status = 'finished'",
        Filter::Skipped => "status = 'skipped'",
        Filter::Flagged => "flagged",
        Filter::Breached => "breached",
        Filter::Returned => "was_returned AND coalesce(status, 'draft') = 'draft'",
        Filter::Practice => "practice AND coalesce(status, 'draft') = 'draft'",
    }
}

/// Quotes every term, so that nothing a person types is read as FTS5's query syntax.
fn search_terms(search: &str) -> Option<String> {
    let search = search.replace('\0', " ");
    let mut terms = Vec::new();
    for (part, quoted) in search.split(['"', '“', '”']).zip([false, true].into_iter().cycle()) {
        if quoted {
            terms.push(format!("\"{part}\""));
        } else {
            terms.extend(part.split_whitespace().map(|word| format!("\"{word}\"*")));
        }
    }
    terms.retain(|term| term != "\"\"");
    (!terms.is_empty()).then(|| terms.join(" "))
}

fn opening(text: &str) -> Piece {
    let text = match text.char_indices().nth(EXCERPT_LENGTH) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    };
    Piece { text, matched: false }
}

fn count(row: &Row<'_>, column: usize) -> rusqlite::Result<usize> {
    row.get::<_, u32>(column).map(|count| count as usize)
}
