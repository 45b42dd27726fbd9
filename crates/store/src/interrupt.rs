//! Stops long work on every project of this program, as Ctrl+C should.

use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) struct Interrupted;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on, adding an event or reading through the reviews fails, and its transaction rolls back.
pub fn interrupt() {
    IS_INTERRUPTED.store(true, Ordering::Relaxed);
}

pub(crate) fn check() -> Result<(), Interrupted> {
    if IS_INTERRUPTED.load(Ordering::Relaxed) { Err(Interrupted) } else { Ok(()) }
}
