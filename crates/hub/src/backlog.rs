//! How much of a file's own work has not reached the hub.

use clausa_store::{Error, Project, Serial, Stream};

/// Remembers how far all was sent, so that counting again looks only at the newer events.
#[derive(Debug, Default)]
pub struct Backlog {
    sent_up_to: Serial,
}

impl Backlog {
    /// Needs no connection.
    pub fn count(&mut self, project: &Project) -> Result<usize, Error> {
        let newest = project.newest_serial()?;
        if newest == self.sent_up_to {
            return Ok(0);
        }
        let stream = project.setup()?.packet_owner.map_or(Stream::Lead, Stream::From);
        let unsent = project.unsent(&stream, self.sent_up_to)?;
        self.sent_up_to = unsent.iter().min().map_or(newest, |oldest| oldest.before());
        Ok(unsent.len())
    }
}
