//! The lead's choice of how much history the label suggestions look at.

use serde::{Deserialize, Serialize};

use crate::event::Body;
use crate::log::events_where;
use crate::{Actor, Audience, Error, Project, Setup};

const WIDEST: usize = 100;

/// The sizes of the history windows, in clauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Windows {
    /// Labels around a clause in the last round.
    pub type_l: usize,
    /// Labels before it in the current round.
    pub type_c: usize,
}

impl Windows {
    fn fit(self) -> bool {
        self.type_l.max(self.type_c) <= WIDEST
    }
}

impl Project {
    /// `None` until the lead has chosen.
    pub fn windows(&self) -> Result<Option<Windows>, Error> {
        // Read from the log: a derived row would make an older release's `doctor` see damage.
        let events = events_where(&self.connection, "review IS NULL AND kind = 'windows_set'", [])?;
        Ok(events.iter().rev().find_map(|event| match event.decode()? {
            Body::WindowsSet { windows } => windows.fit().then_some(windows),
            _ => None,
        }))
    }

    pub fn set_windows(&mut self, actor: &Actor, windows: Windows) -> Result<(), Error> {
        if !windows.fit() {
            return Err(Error::Refused(format!("a history window holds at most {WIDEST} labels")));
        }
        self.transact(|log| {
            Setup::read(&log.transaction)?.require_lead("the history windows are chosen")?;
            log.append(actor, Audience::Everyone, None, &Body::WindowsSet { windows })
        })
    }
}
