//! What the window and the command line are told about a hub.

use serde::Serialize;
use ts_rs::TS;

use crate::Error;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct HubStatus {
    /// With no password.
    pub address: String,
    pub state: HubState,
    /// This file's own events that have not reached the hub.
    pub waiting: usize,
    /// Why it is offline or stopped.
    pub problem: Option<Error>,
    /// Events from the hub that were not taken in, since the project was opened.
    pub left_out: usize,
    /// No keychain took the password, so the next launch will ask for it.
    pub forgets_password: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum HubState {
    /// The first exchange, or a long one, is under way.
    Syncing,
    Online,
    /// Nothing has happened for a while, so the hub is left alone until something does.
    Paused,
    /// It comes back by itself.
    Offline,
    /// Somebody has to do something, such as give the password.
    Stopped,
}

/// A project that an address gives access to.
#[derive(Debug, Serialize, TS)]
pub struct HubProject {
    pub id: String,
    pub name: String,
    /// The address is the lead's, and not an invitation.
    pub is_lead: bool,
}

#[derive(Debug, PartialEq, Eq, Serialize, TS)]
pub struct HubMember {
    pub name: String,
    pub access: Access,
    pub has_share: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Uninvited,
    Invited,
    Revoked,
}

// Not `Debug`, so that it can't end up in a log.
#[derive(Serialize, TS)]
pub struct Invitation {
    pub annotator: String,
    /// Holds the annotator's password, which is kept nowhere.
    pub url: String,
    /// It names this machine, so it works on no other.
    pub is_local: bool,
}

/// What one `clausa sync` did. Its counts are of events, unless they say otherwise.
#[derive(Debug, Serialize)]
pub struct SyncReport {
    /// The file was made from the hub.
    pub created: bool,
    /// Whose packet it is; `None` for the lead's file.
    pub annotator: Option<String>,
    pub sent: usize,
    /// Added to annotators' shares.
    pub shared: usize,
    pub received: usize,
    pub new_reviews: usize,
    pub finished_rounds: usize,
    /// Reviews that went from this file, since the lead has erased them.
    pub erased_reviews: usize,
    /// Taken off the hub, since this file has erased their reviews.
    pub erased: usize,
    /// On the hub, but malformed or not their sender's own work.
    pub left_out: usize,
    /// Still to be sent.
    pub waiting: usize,
    /// The hub had lost events, and was sent them again.
    pub refilled: bool,
}
