//! Derives an id for a review that came without one: from its text, and which of the reviews with
//! that text it is.

use std::collections::{BTreeMap, HashMap};

use clausa_corpus::{digest, text_hash};

use super::held::Record;

/// Among which records a text's occurrences are counted.
#[derive(Clone, Copy)]
pub enum Among<'a> {
    /// The same text twice is two reviews.
    Input,
    /// The same within this file, and another file's record of a text is the same review.
    File(&'a str),
    /// The same text is the same review, unless the tool has it as two tasks in this `scope`.
    Tasks { scope: &'a str, task: &'a str },
}

/// The positions in [`Ids::task_ids`] of one text's tasks, by the tool's own numbers, each as a
/// length and its digits.
type Tasks = BTreeMap<(usize, String), usize>;

/// Texts are known by their hashes, so that memory grows by a few bytes a review.
#[derive(Default)]
pub struct Ids {
    /// Both by text and scope.
    occurrences: HashMap<(u64, u64), usize>,
    tasks: HashMap<(u64, u64), Tasks>,
    task_ids: Vec<String>,
}

impl Ids {
    /// The id, and for a task its position, by which [`Self::settle`] knows it.
    pub fn derive(&mut self, text: &str, among: Among) -> (String, Option<usize>) {
        let id = |earlier: usize| digest(&[text, &earlier.to_string()]);
        let scope = match among {
            Among::Input => "",
            Among::File(name) => name,
            Among::Tasks { scope, task } => {
                let tasks = self.tasks.entry((exact_hash(text), text_hash(scope))).or_default();
                let earlier = tasks.len();
                let position = *tasks.entry((task.len(), task.to_owned())).or_insert_with(|| {
                    self.task_ids.push(id(earlier));
                    self.task_ids.len() - 1
                });
                return (self.task_ids[position].clone(), Some(position));
            }
        };
        let count = self.occurrences.entry((text_hash(text), text_hash(scope))).or_default();
        (id(std::mem::replace(count, *count + 1)), None)
    }

    /// Hands out the ids of tasks with one text by the tool's numbers, and not by their arrival.
    pub fn settle(self, records: &mut [Record]) {
        let mut moved = HashMap::new();
        for tasks in self.tasks.values().filter(|tasks| tasks.len() > 1) {
            let mut by_arrival: Vec<_> = tasks.values().collect();
            by_arrival.sort();
            moved.extend(tasks.values().zip(by_arrival));
        }
        for record in records {
            if let Some(&&position) = record.task.as_ref().and_then(|task| moved.get(task)) {
                record.id.clone_from(&self.task_ids[position]);
            }
        }
    }
}

/// Unlike `text_hash`, it minds the white space at the ends.
pub fn exact_hash(text: &str) -> u64 {
    text_hash(&digest(&[text]))
}
