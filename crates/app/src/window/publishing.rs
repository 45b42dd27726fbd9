//! The window's one step of publishing that needs the encoder.

use std::path::PathBuf;

use super::App;
use crate::{Error, Tables};

impl App {
    pub fn write_tables(
        &self,
        job: String,
        release: String,
        path: PathBuf,
        use_encoder: bool,
        overwrite: bool,
    ) -> Result<Vec<String>, Error> {
        let wait = self.session()?.workers.registry_waiter();
        let registry = use_encoder.then(wait).flatten();
        let encoder = registry.and_then(|registry| registry.analyser.encoder.clone());
        self.run(job, |job| {
            let project = self.own_connection()?;
            Tables::prepare(&project, Some(&release), &path, overwrite, job)?.write(encoder, job)
        })
    }
}
