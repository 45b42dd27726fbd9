//! Sends the reply to an edit as what changed since the last. A long review's whole reply is
//! hundreds of kilobytes, and takes longer to reach the page than the edit takes to commit.

use std::sync::{Mutex, PoisonError};

use serde_json::{Value, json};

/// The last reply, and its serial number.
#[derive(Default)]
pub struct Changes(Mutex<(u64, Value)>);

impl Changes {
    /// A JSON Patch on the reply with the serial `held`. Where that was not the last, as after the
    /// page is reloaded, or was about another review, the patch replaces everything. So no path in
    /// a patch comes from the names of a review's metadata.
    pub fn since(&self, held: Option<u64>, reply: Value) -> Value {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let follows = held == Some(last.0) && last.1["review"] == reply["review"];
        let mut base = if follows { last.1.take() } else { Value::Null };
        forget_shifted_lists(&mut base, &reply);
        let patch = json_patch::diff(&base, &reply);
        *last = (last.0 + 1, reply);
        json!({ "serial": last.0, "patch": patch })
    }
}

/// A list that gained or lost an entry is sent whole, since every later entry would be a change.
fn forget_shifted_lists(base: &mut Value, reply: &Value) {
    match (&mut *base, reply) {
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter_mut().zip(new).for_each(|(old, new)| forget_shifted_lists(old, new));
        }
        (Value::Array(_), Value::Array(_)) => *base = Value::Null,
        (Value::Object(old), _) => {
            old.iter_mut().for_each(|(name, old)| forget_shifted_lists(old, &reply[name]));
        }
        _ => {}
    }
}
