//! The window's commands for a hub.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use clausa_hub::{Address, Hub, Keychain, Listing};
use parking_lot::Mutex;

use super::App;
use super::sync_worker::SyncWorker;
use crate::hub::not_connected;
use crate::project::with_extension;
use crate::{Connected, Error, HubMember, HubProject, HubStatus, Invitation, ProjectView, Wanted};

/// Holds the passwords that were typed until the program ends, in case there is no keychain.
pub(super) struct Passwords {
    keychain: Arc<dyn Keychain>,
    /// By address, each with whether the keychain took it.
    typed: Mutex<HashMap<String, (String, bool)>>,
}

impl Passwords {
    pub fn new(keychain: Arc<dyn Keychain>) -> Arc<Self> {
        Arc::new(Self { keychain, typed: Mutex::default() })
    }

    fn will_forget(&self, address: &Address) -> bool {
        self.typed.lock().get(&address.to_string()).is_some_and(|(_, kept)| !kept)
    }
}

impl Keychain for Passwords {
    fn recall(&self, address: &Address) -> Option<String> {
        let typed = self.typed.lock().get(&address.to_string()).cloned();
        typed.map(|(password, _)| password).or_else(|| self.keychain.recall(address))
    }

    fn keep(&self, address: &Address, password: &str) -> bool {
        let kept = self.keychain.keep(address, password);
        self.typed.lock().insert(address.to_string(), (password.to_owned(), kept));
        kept
    }
}

impl App {
    /// The page asks now and then while someone is at the window, which keeps syncing awake.
    pub fn hub_status(&self) -> Result<Option<HubStatus>, Error> {
        Ok(self.sync_worker.lock().as_ref().map(SyncWorker::attend))
    }

    pub fn connect_hub(&self, url: String, password: String) -> Result<Option<HubStatus>, Error> {
        let (hub, project) = (self.hub_at(&url, &password)?, self.own_connection()?);
        let (address, path) = (hub.address().without_password(), project.path().to_owned());
        Connected::connect(&self.home, hub, project)?;
        // Connecting can take a while, and the window does not wait for it.
        if self.session()?.project.path() == path {
            self.start_sync_worker(Some(address))?;
        }
        self.hub_status()
    }

    pub fn disconnect_hub(&self) -> Result<(), Error> {
        self.home.forget_hub(&self.session()?.project)?;
        self.start_sync_worker(None)
    }

    pub fn hub_projects(&self, url: String, password: String) -> Result<Vec<HubProject>, Error> {
        let listings = self.hub_at(&url, &password)?.projects()?.into_iter();
        Ok(listings.map(|Listing { id, name, is_lead }| HubProject { id, name, is_lead }).collect())
    }

    pub fn join_hub(
        &self,
        job: String,
        url: String,
        password: String,
        project: String,
        path: PathBuf,
    ) -> Result<ProjectView, Error> {
        let path = with_extension(path);
        let hub = self.hub_at(&url, &password)?;
        let address = hub.address().without_password();
        let wanted = Wanted { project: Some(project), annotator: None };
        self.run(job, |job| Connected::fetch(&self.home, hub, &path, &wanted, job))?;
        let view = self.open_project(path)?;
        // The settings may not have taken the address.
        if self.sync_worker.lock().is_none() {
            self.start_sync_worker(Some(address))?;
        }
        Ok(view)
    }

    pub fn hub_members(&self) -> Result<Vec<HubMember>, Error> {
        self.connected()?.members()
    }

    pub fn invite(&self, annotator: String) -> Result<Invitation, Error> {
        self.connected()?.invite(&self.author()?, &annotator, false)
    }

    pub fn revoke(&self, annotator: String) -> Result<(), Error> {
        self.connected()?.revoke(&annotator)
    }

    /// Starts to sync the project that was just opened, if this computer has connected it.
    pub(super) fn resume_hub(&self) -> Result<(), Error> {
        let address = self.home.hub_of(&self.session()?.project)?;
        self.start_sync_worker(address)
    }

    fn start_sync_worker(&self, address: Option<Address>) -> Result<(), Error> {
        let start = |address: Address| {
            let forgets_password = self.passwords.will_forget(&address);
            let hub = Hub::new(address, self.passwords.clone());
            let (project, idle_limit) = (self.own_connection()?, self.home.hub_idle_limit());
            let learn = self.session()?.workers.learner();
            SyncWorker::start(
                hub,
                project,
                forgets_password,
                idle_limit,
                self.notify.clone(),
                learn,
            )
        };
        let sync_worker = address.map(start).transpose()?;
        *self.sync_worker.lock() = sync_worker;
        Ok(())
    }

    fn hub_at(&self, url: &str, password: &str) -> Result<Hub, Error> {
        Ok(Hub::new(url.parse::<Address>()?.with_password(password), self.passwords.clone()))
    }

    /// On a connection of its own, so that it never waits for a long exchange.
    fn connected(&self) -> Result<Connected, Error> {
        let address = self.sync_worker.lock().as_ref().map(|worker| worker.address.clone());
        let address = address.ok_or_else(not_connected)?;
        Ok(Connected::resume(address, self.passwords.clone(), self.own_connection()?))
    }
}
