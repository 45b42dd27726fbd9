//! Maps a file's labels and link types onto the scheme's.

use std::collections::BTreeMap;

use clausa_corpus::{Review, Scheme};
use clausa_formats::match_name;

use crate::{Code, Error, ImportOptions};

/// The labels and link types that a file uses, by the file's own spelling.
#[derive(Default)]
pub(super) struct Names {
    labels: BTreeMap<String, Name>,
    link_types: BTreeMap<String, Name>,
}

struct Name {
    first_place: String,
    /// What the scheme calls it.
    id: String,
}

impl Names {
    pub fn note(&mut self, review: &Review, place: &str) {
        let note = |names: &mut BTreeMap<String, Name>, name: &String| {
            if !names.contains_key(name) {
                names
                    .insert(name.clone(), Name { first_place: place.to_owned(), id: name.clone() });
            }
        };
        for annotation in &review.annotations {
            annotation.labels.iter().flatten().for_each(|label| note(&mut self.labels, label));
            annotation.links.iter().for_each(|link| note(&mut self.link_types, &link.kind));
        }
    }

    /// Finds or adds each name in the scheme, and says what it did.
    pub fn resolve(
        &mut self,
        scheme: &mut Scheme,
        options: &ImportOptions,
    ) -> Result<Vec<String>, Error> {
        let labels: Vec<_> = scheme.labels.iter().map(|label| label.id.clone()).collect();
        let link_types: Vec<_> = scheme.link_types.iter().map(|kind| kind.id.clone()).collect();
        let kinds = [
            ("label", &mut self.labels, labels, Scheme::add_label as fn(&mut Scheme, &str)),
            ("link type", &mut self.link_types, link_types, Scheme::add_link_type),
        ];
        let (mut messages, mut unknown) = (Vec::new(), Vec::new());
        for (what, names, ids, add) in kinds {
            // One file's "book" and "booking" are two names, so these match by case alone.
            let mut added = BTreeMap::<String, String>::new();
            for (spelling, name) in names {
                let wanted = options.names.get(spelling).unwrap_or(spelling);
                if let Some(index) =
                    match_name(wanted, &Vec::from_iter(ids.iter().map(String::as_str)))
                {
                    name.id.clone_from(&ids[index]);
                } else if let Some(id) = added.get(&wanted.to_lowercase()) {
                    name.id.clone_from(id);
                } else if options.extend_scheme && !wanted.trim().is_empty() {
                    name.id.clone_from(wanted);
                    add(scheme, wanted);
                    added.insert(wanted.to_lowercase(), wanted.clone());
                    messages.push(format!("Added the {what} {wanted:?} to the scheme."));
                } else {
                    unknown.push(format!("the {what} {wanted:?} ({})", name.first_place));
                }
                if name.id != *spelling {
                    messages.push(format!("Read the {what} {spelling:?} as {:?}.", name.id));
                }
            }
        }
        if unknown.is_empty() {
            return Ok(messages);
        }
        let more = if unknown.len() > 20 { ", and more" } else { "" };
        unknown.truncate(20);
        let message =
            format!("the scheme {:?} does not have {}{more}", scheme.name, unknown.join(", "));
        Err(Error::new(Code::UnknownName, message))
    }

    pub fn rename(&self, review: &mut Review) {
        for annotation in &mut review.annotations {
            for label in annotation.labels.iter_mut().flatten() {
                label.clone_from(&self.labels[label].id);
            }
            for link in &mut annotation.links {
                link.kind.clone_from(&self.link_types[&link.kind].id);
            }
        }
    }
}
