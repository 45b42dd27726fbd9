//! A team's hub: what the window and the command line both do with one.

mod remembered;
mod views;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub use clausa_hub::Wanted;
use clausa_hub::{Address, Backlog, Hub, Keychain, Member, Progress, Synced};
use clausa_store::{Actor, Person, Project, Setup};

pub use self::views::{Access, HubMember, HubProject, HubState, HubStatus, Invitation, SyncReport};
use crate::lead::{known_person, spelled_name};
use crate::{Error, Home, Job};

/// Long enough for a server to restart.
const PATIENCE: Duration = Duration::from_secs(60);

/// A project file, and the hub that it has been connected to.
pub struct Connected {
    hub: Hub,
    project: Project,
    /// What making the file brought, if it was made from the hub.
    fetched: Option<Synced>,
}

impl Connected {
    /// Connects the project at `path`, or where there is none makes it from the hub. With no
    /// `url`, it uses the hub that this computer last connected the project to.
    pub fn open(
        home: &Home,
        path: &Path,
        url: Option<&str>,
        wanted: &Wanted,
        job: &Job,
    ) -> Result<Self, Error> {
        let address = url.map(str::parse::<Address>).transpose()?;
        match address {
            Some(address) if !path.exists() => {
                Self::fetch(home, Hub::new(address, home.keychain()), path, wanted, job)
            }
            _ => {
                let project = Project::open(path)?;
                let address = address.or(home.hub_of(&project)?).ok_or_else(not_connected)?;
                Self::connect(home, Hub::new(address, home.keychain()), project)
            }
        }
    }

    pub(crate) fn connect(home: &Home, mut hub: Hub, project: Project) -> Result<Self, Error> {
        hub.connect(&project)?;
        home.remember_hub(&project, hub.address())?;
        Ok(Self { hub, project, fetched: None })
    }

    pub(crate) fn fetch(
        home: &Home,
        mut hub: Hub,
        path: &Path,
        wanted: &Wanted,
        job: &Job,
    ) -> Result<Self, Error> {
        let (project, synced) = hub.fetch(path, wanted, &watcher(job))?;
        home.remember_hub(&project, hub.address())?;
        Ok(Self { hub, project, fetched: Some(synced) })
    }

    /// For a project that is known to be on the hub.
    pub(crate) fn resume(address: Address, keychain: Arc<dyn Keychain>, project: Project) -> Self {
        Self { hub: Hub::new(address, keychain), project, fetched: None }
    }

    /// Waits for a hub that goes away meanwhile.
    pub fn sync(&mut self, job: &Job) -> Result<SyncReport, Error> {
        let synced = self.hub.sync_patiently(&mut self.project, PATIENCE, &watcher(job))?;
        let Synced { sent, shared, erased, mut received, refilled, .. } = synced;
        let fetched = self.fetched.take();
        fetched.iter().for_each(|fetched| received.add(&fetched.received));
        let setup = self.project.setup()?;
        Ok(SyncReport {
            created: fetched.is_some(),
            annotator: setup
                .packet_owner
                .as_ref()
                .and_then(|id| Some(setup.person(id)?.name.clone())),
            sent,
            shared,
            received: received.events,
            new_reviews: received.new_reviews,
            finished_rounds: received.finished_rounds,
            erased_reviews: received.erased_reviews,
            erased,
            left_out: received.left_out,
            waiting: Backlog::default().count(&self.project)?,
            refilled,
        })
    }

    /// Everyone whom the project or the hub knows, by name.
    pub fn members(&mut self) -> Result<Vec<HubMember>, Error> {
        let invited = self.hub.members(&self.project)?;
        let member = |person: Person| {
            let access = match invited.iter().find(|member| member.person == person.id) {
                Some(member) if member.revoked => Access::Revoked,
                Some(_) => Access::Invited,
                None => Access::Uninvited,
            };
            Ok(HubMember {
                has_share: self.project.has_share(&person.id)?,
                name: person.name,
                access,
            })
        };
        self.setup_with(&invited)?.people.into_iter().map(member).collect()
    }

    /// A name that the project does not know is added to it. An invitation that works is replaced
    /// only if that is allowed and the name is exactly theirs: `BEN` may be meant as someone new.
    pub fn invite(
        &mut self,
        actor: &Actor,
        typed: &str,
        may_replace: bool,
    ) -> Result<Invitation, Error> {
        let setup = self.project.setup()?;
        let name = spelled_name(&setup, typed)?;
        let person = Person { id: setup.id_of(&name), name: name.clone(), excluded: false };
        let invited = self.hub.members(&self.project)?;
        let is_invited = invited.iter().any(|member| member.person == person.id && !member.revoked);
        if is_invited && !(may_replace && name == typed.trim()) {
            return Err(Error::bad_input(format!(
                "{name} is already invited; give someone new another name, or invite {name:?} again to replace that invitation"
            )));
        }
        let url = self.hub.invite(&self.project, &person)?;
        self.project.add_person(actor, &name)?;
        Ok(Invitation { annotator: name, url, is_local: self.hub.address().is_local() })
    }

    pub fn revoke(&mut self, name: &str) -> Result<(), Error> {
        let invited = self.hub.members(&self.project)?;
        let setup = self.setup_with(&invited)?;
        Ok(self.hub.revoke(&self.project, known_person(&setup, name)?)?)
    }

    /// Also with those whose assignment was undone, which the project forgets and the hub does not.
    fn setup_with(&self, invited: &[Member]) -> Result<Setup, Error> {
        let mut setup = self.project.setup()?;
        for Member { person, name, .. } in invited {
            if setup.person(person).is_none() {
                setup.people.push(Person {
                    id: person.clone(),
                    name: name.clone(),
                    excluded: false,
                });
            }
        }
        Ok(setup)
    }
}

pub(crate) fn not_connected() -> Error {
    Error::bad_input(
        "this computer has not connected the project to a hub; give the hub's address (`--hub URL`)",
    )
}

fn watcher(job: &Job) -> impl Fn(Progress) -> ControlFlow<()> {
    move |progress| {
        let reported = match progress {
            Progress::Receiving(done) => job.report("Receiving", done),
            Progress::Sending(done) => job.report("Sending", done),
            Progress::Waiting => job.report("Waiting for the hub", None),
        };
        reported.map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }
}
