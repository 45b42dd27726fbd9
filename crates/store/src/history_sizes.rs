//! The lead's choice of how much history the label suggestions look at.

use crate::event::Body;
use crate::rows::events_where;
use crate::{Actor, Audience, Error, HistorySizes, Project, Setup};

const WIDEST: usize = 100;

impl HistorySizes {
    fn fit(self) -> bool {
        self.type_l.max(self.type_c) <= WIDEST
    }
}

impl Project {
    /// `None` until the lead has chosen.
    pub fn history_sizes(&self) -> Result<Option<HistorySizes>, Error> {
        let events = events_where(&self.connection, "review IS NULL AND kind = 'windows_set'", [])?;
        Ok(events.iter().rev().find_map(|event| match event.decode()? {
            Body::WindowsSet { windows } => windows.fit().then_some(windows),
            _ => None,
        }))
    }

    pub fn set_history_sizes(&mut self, actor: &Actor, windows: HistorySizes) -> Result<(), Error> {
        if !windows.fit() {
            return Err(Error::Refused(format!("a history window holds at most {WIDEST} labels")));
        }
        self.transact(|log| {
            Setup::read(&log.transaction)?.require_lead("the history windows are chosen")?;
            log.append(actor, Audience::Everyone, None, &Body::WindowsSet { windows })
        })
    }
}
