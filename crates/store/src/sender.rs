//! Tells whose file is being merged, by the events that it shares with ours. Their ids can't be
//! guessed, whereas what a file says of itself can be edited.

use std::collections::BTreeSet;
use std::path::Path;

use clausa_corpus::digest;
use rusqlite::{Connection, OptionalExtension};

use crate::event::{Body, new_id};
use crate::log::Log;
use crate::rows::{Entry, packet_owner};
use crate::{Actor, Audience, Error, PersonId, Project};

/// A project's second event, unless it was made with format version 1.
const KEY_CLOCK: i64 = 2;

impl Project {
    /// A secret that only copies of the lead's file hold. `None` in a packet, and in a file of
    /// format version 1 that can't be written and holds nothing to derive it from.
    pub fn lead_key(&self) -> Result<Option<String>, Error> {
        match lead_keys(&self.connection)?.into_iter().next() {
            None if packet_owner(&self.connection)?.is_none() => derived_key(&self.connection),
            own => Ok(own),
        }
    }

    /// Gives a key to a lead's file that comes from format version 1.
    pub(crate) fn ensure_lead_key(&mut self) -> Result<(), Error> {
        let sql = "SELECT 1 FROM project WHERE name = 'id' AND NOT EXISTS (SELECT 1 FROM packet)";
        if self.connection.prepare(sql)?.exists([])? && lead_keys(&self.connection)?.is_empty() {
            let actor = Actor { person: PersonId("migration".into()), device: String::new() };
            self.transact(|log| log.set_lead_key(&actor))?;
        }
        Ok(())
    }
}

impl Log<'_> {
    pub fn set_lead_key(&mut self, actor: &Actor) -> Result<(), Error> {
        let key = derived_key(&self.transaction)?.unwrap_or_else(new_id);
        self.append(actor, Audience::Lead, None, &Body::LeadKeySet { key })
    }
}

/// In the order of arrival. Where merged copies had two, each file goes on with the one it had, so
/// that its pseudonyms never change.
pub(crate) fn lead_keys(connection: &Connection) -> Result<Vec<String>, Error> {
    let sql = Entry::query("review IS NULL AND kind = 'lead_key_set'");
    let mut keys = Vec::new();
    for entry in connection.prepare(&sql)?.query_map([], Entry::read)? {
        if let Some(Body::LeadKeySet { key }) = entry?.event.decode() {
            keys.push(key);
        }
    }
    Ok(keys)
}

/// The key that copies of an older file arrive at apart, from the random id of the first event that
/// was for the lead alone. Any other event is in somebody's packet.
fn derived_key(connection: &Connection) -> Result<Option<String>, Error> {
    let sql = "SELECT id FROM events WHERE audience = 'lead' ORDER BY clock, id LIMIT 1";
    let id: Option<String> = connection.query_row(sql, [], |row| row.get(0)).optional()?;
    Ok(id.map(|id| digest(&["lead key", &id])))
}

/// If so, every copy of this file shares the key with it.
pub(crate) fn has_always_had_key(connection: &Connection) -> Result<bool, Error> {
    let sql = "SELECT 1 FROM events WHERE clock = ? AND kind = 'lead_key_set'";
    Ok(connection.prepare(sql)?.exists([KEY_CLOCK])?)
}

/// The annotator whose packet `theirs` is, or `None` for a copy of the lead's file. `claimed` is
/// the owner that it names.
pub(crate) fn sender(
    ours: &Connection,
    theirs: &Connection,
    claimed: Option<&PersonId>,
    path: &Path,
) -> Result<Option<PersonId>, Error> {
    let (mut audiences, mut reviews) = (BTreeSet::new(), BTreeSet::new());
    let mut own = ours.prepare("SELECT audience, review FROM events WHERE id = ?")?;
    for id in
        theirs.prepare("SELECT id FROM events")?.query_map([], |row| row.get::<_, String>(0))?
    {
        let shared: Option<(String, Option<String>)> =
            own.query_row([id?], |row| row.try_into()).optional()?;
        if let Some((audience, review)) = shared {
            audiences.insert(audience);
            reviews.extend(review);
        }
    }
    let person = |audience: &String| Some(PersonId(audience.strip_prefix("person:")?.to_owned()));
    let people: Vec<_> = audiences.iter().filter_map(person).collect();
    if claimed.is_none()
        && (audiences.contains(&Audience::Lead.to_string())
            || !has_always_had_key(ours)? && !is_within_a_share(ours, &people, &reviews)?)
    {
        return Ok(None);
    }
    let is_known = |person: &PersonId| {
        let sql = "SELECT 1 FROM events WHERE review IS NULL AND audience = ?";
        ours.prepare(sql)?.exists([Audience::Person(person.clone()).to_string()])
    };
    match (&people[..], claimed) {
        ([person], _) => Ok(Some(person.clone())),
        (people, Some(person)) if people.contains(person) => Ok(Some(person.clone())),
        // This file was restored from before they joined, or another copy of it made their packet.
        ([], Some(person)) if !is_known(person)? => Ok(Some(person.clone())),
        _ => Err(Error::UnknownSender(path.to_owned())),
    }
}

/// Whether one annotator's packet could have held events of these people and reviews.
fn is_within_a_share(
    connection: &Connection,
    people: &[PersonId],
    reviews: &BTreeSet<String>,
) -> Result<bool, Error> {
    let mut sharers =
        connection.prepare("SELECT DISTINCT audience FROM events WHERE kind = 'assigned'")?;
    let mut was_given =
        connection.prepare("SELECT 1 FROM events WHERE review = ? AND audience = ?")?;
    for audience in sharers.query_map([], |row| row.get::<_, String>(0))? {
        let audience = audience?;
        let mut is_within =
            people.iter().all(|person| Audience::Person(person.clone()).to_string() == audience);
        for review in reviews {
            is_within = is_within && was_given.exists([review, &audience])?;
        }
        if is_within {
            return Ok(true);
        }
    }
    Ok(false)
}
