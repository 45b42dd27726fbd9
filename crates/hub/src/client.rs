//! One person's side of a hub.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clausa_store::{Person, PersonId, Project};

use crate::connection::Connection;
use crate::exchange::{Exchange, Offered};
use crate::schema::{self, Schema};
use crate::{Address, Error, Keychain, Listing, Member, Progress, Synced, Watcher};
use crate::{members, streams};

const RETRY_EVERY: Duration = Duration::from_millis(250);

/// Serves one project file. It connects when it must, and again after any failure.
pub struct Hub {
    address: Address,
    keychain: Arc<dyn Keychain>,
    /// The address's password goes to the keychain once it is known to be right.
    has_logged_in: bool,
    link: Option<Link>,
}

struct Link {
    connection: Connection,
    schema: Option<Schema>,
    offered: Offered,
}

/// Which project to make a file of, and for whom.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    /// Its name or id. It may be left out where the login can see only one.
    pub project: Option<String>,
    /// With the lead's login, fetches this annotator's share in place of the lead's file.
    pub annotator: Option<String>,
}

impl Hub {
    pub fn new(address: Address, keychain: Arc<dyn Keychain>) -> Self {
        Self { address, keychain, has_logged_in: false, link: None }
    }

    pub fn address(&self) -> &Address {
        &self.address
    }

    /// Closes the connection until the next call.
    pub fn hang_up(&mut self) {
        self.link = None;
    }

    pub fn projects(&mut self) -> Result<Vec<Listing>, Error> {
        self.linked(|link| schema::list(&mut link.connection))
    }

    /// Makes the project's schema if there is none, and checks that the login fits the file.
    pub fn connect(&mut self, project: &Project) -> Result<(), Error> {
        let setup = project.setup()?;
        let title = project.path().file_stem().unwrap_or_default().to_string_lossy();
        self.linked(|link| {
            Schema::create(&mut link.connection, &setup.project)?;
            let schema = link.enter(&setup.project, setup.packet_owner.as_ref())?;
            match setup.packet_owner {
                Some(_) => Ok(()),
                None => schema.set_title(&mut link.connection, &title),
            }
        })
    }

    /// One exchange with a project that has been connected. What it moves is added to `synced`,
    /// even if it then fails.
    pub fn sync(
        &mut self,
        project: &mut Project,
        synced: &mut Synced,
        watcher: Watcher<'_>,
    ) -> Result<(), Error> {
        let setup = project.setup()?;
        let owner = setup.packet_owner.as_ref();
        self.linked(|link| {
            link.enter(&setup.project, owner)?;
            let Link { connection, offered, .. } = link;
            Exchange { connection, project, owner, offered, synced, watcher }.run()
        })
    }

    /// As [`Hub::sync`], but waits for a hub that goes away, for up to `patience` at a time.
    pub fn sync_patiently(
        &mut self,
        project: &mut Project,
        patience: Duration,
        watcher: Watcher<'_>,
    ) -> Result<Synced, Error> {
        let (mut synced, mut lost) = (Synced::default(), None);
        let moved = |synced: &Synced| synced.sent + synced.shared + synced.received.events;
        loop {
            let before = moved(&synced);
            let Err(error) = self.sync(project, &mut synced, watcher) else { return Ok(synced) };
            let since = lost.filter(|_| moved(&synced) == before).unwrap_or_else(Instant::now);
            if !matches!(error, Error::Offline { .. }) || since.elapsed() >= patience {
                return Err(error);
            }
            if watcher(Progress::Waiting).is_break() {
                return Err(Error::Cancelled);
            }
            lost = Some(since);
            std::thread::sleep(RETRY_EVERY);
        }
    }

    /// Makes a file from the hub: an annotator's share, or for the lead's login the whole project.
    /// It appears whole or not at all.
    pub fn fetch(
        &mut self,
        path: &Path,
        wanted: &Wanted,
        watcher: Watcher<'_>,
    ) -> Result<(Project, Synced), Error> {
        let id = choose(self.projects()?, wanted.project.as_deref(), path)?;
        self.linked(|link| {
            let schema = link.schema.insert(Schema::enter(&mut link.connection, &id)?);
            let owner = match &wanted.annotator {
                Some(name) => Some(PersonId::among(streams::namings(&mut link.connection)?, name)),
                None => schema.member.clone(),
            };
            let owner = owner.as_ref();
            link.enter(&id, owner)?;
            let (Link { connection, offered, .. }, mut synced) = (link, Synced::default());
            *offered = Offered::default();
            let fill = |project: &mut Project| {
                Exchange { connection, project, owner, offered, synced: &mut synced, watcher }
                    .pull()?;
                match project.setup() {
                    Ok(setup) if setup.project == id => Ok(()),
                    Ok(_) | Err(clausa_store::Error::Damaged(_)) => Err(Error::Refused(
                        "the hub has nothing yet for this person; check the name, or ask the lead to sync".into(),
                    )),
                    Err(error) => Err(error.into()),
                }
            };
            let project = match owner {
                Some(owner) => Project::create_packet_with(path, owner, fill)?,
                None => Project::create_with(path, fill)?,
            };
            Ok((project, synced))
        })
    }

    pub fn members(&mut self, project: &Project) -> Result<Vec<Member>, Error> {
        self.as_lead(project, members::list)
    }

    /// Returns the URL to hand over, with a new password in it. An earlier one stops working.
    /// The person's share goes out with the next exchange.
    pub fn invite(&mut self, project: &Project, person: &Person) -> Result<String, Error> {
        self.as_lead(project, |connection| members::invite(connection, person))
    }

    pub fn revoke(&mut self, project: &Project, person: &Person) -> Result<(), Error> {
        if self.as_lead(project, |connection| members::revoke(connection, &person.id))? {
            Ok(())
        } else {
            Err(Error::Refused(format!("{:?} was never invited to this hub", person.name)))
        }
    }

    fn as_lead<T>(
        &mut self,
        project: &Project,
        work: impl FnOnce(&mut Connection) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let setup = project.setup()?;
        setup.require_lead("annotators are invited and revoked")?;
        self.linked(|link| {
            link.enter(&setup.project, None)?;
            work(&mut link.connection)
        })
    }

    fn linked<T>(&mut self, work: impl FnOnce(&mut Link) -> Result<T, Error>) -> Result<T, Error> {
        let mut link = match self.link.take() {
            Some(link) => link,
            None => {
                let mut connection = Connection::open(&self.address, &*self.keychain)?;
                members::check_own_role(&mut connection)?;
                if let (Some(password), false) = (&self.address.password, self.has_logged_in) {
                    self.keychain.keep(&self.address, password);
                }
                self.has_logged_in = true;
                Link { connection, schema: None, offered: Offered::default() }
            }
        };
        let outcome = work(&mut link)?;
        self.link = Some(link);
        Ok(outcome)
    }
}

impl Link {
    /// `owner` is whose packet the file is. The lead's login serves any file of the project.
    fn enter(&mut self, project: &str, owner: Option<&PersonId>) -> Result<Schema, Error> {
        let schema = match self.schema.take().filter(|schema| schema.project == project) {
            Some(schema) => schema.check(&mut self.connection).map(|()| schema)?,
            None => {
                self.offered = Offered::default();
                Schema::enter(&mut self.connection, project)?
            }
        };
        match (&schema.member, owner) {
            (Some(_), None) => Err(Error::Refused(
                "this is the lead's file, and the address is an annotator's invitation; use the lead's own address".into(),
            )),
            (Some(member), Some(owner)) if member != owner => Err(Error::Refused(
                "this invitation is another annotator's; ask the lead for your own".into(),
            )),
            _ => Ok(self.schema.insert(schema).clone()),
        }
    }
}

/// Among several, the one that the new file is named after will do.
fn choose(listings: Vec<Listing>, wanted: Option<&str>, path: &Path) -> Result<String, Error> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_only = wanted.is_none() && listings.len() == 1;
    let wanted = wanted.unwrap_or(&stem);
    let mut matches =
        listings.iter().filter(|known| is_only || known.id == wanted || known.name == wanted);
    match (matches.next(), matches.next()) {
        (Some(only), None) => Ok(only.id.clone()),
        _ if listings.is_empty() => Err(Error::Refused(format!(
            "there is no project at {}, and the hub has none for this login; check the path and the address",
            path.display()
        ))),
        _ => Err(Error::WhichProject(
            listings.iter().map(|known| format!("{:?} ({})", known.name, known.id)).collect(),
        )),
    }
}
