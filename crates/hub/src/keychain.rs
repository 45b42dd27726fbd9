//! Where a password is kept from one run to the next.

use crate::Address;

const SERVICE: &str = "Clausa hub";

/// A machine may have no keychain, or a locked one, so neither call can fail.
pub trait Keychain: Send + Sync {
    fn recall(&self, address: &Address) -> Option<String>;
    /// Returns whether the password was kept.
    fn keep(&self, address: &Address, password: &str) -> bool;
}

/// The Secret Service, the macOS keychain, or the Windows credential manager.
pub struct SystemKeychain;

impl Keychain for SystemKeychain {
    fn recall(&self, address: &Address) -> Option<String> {
        entry(address)?.get_password().ok()
    }

    fn keep(&self, address: &Address, password: &str) -> bool {
        entry(address).is_some_and(|entry| entry.set_password(password).is_ok())
    }
}

fn entry(address: &Address) -> Option<keyring::Entry> {
    keyring::Entry::new(SERVICE, &format!("{}@{}", address.login(), address.place())).ok()
}

/// Keeps nothing.
pub struct NoKeychain;

impl Keychain for NoKeychain {
    fn recall(&self, _: &Address) -> Option<String> {
        None
    }

    fn keep(&self, _: &Address, _: &str) -> bool {
        false
    }
}
