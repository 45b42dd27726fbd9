//! How long the programs' allocator, mimalloc, keeps what training frees.

use libmimalloc_sys::{mi_option_set_default, mi_option_t};

/// `mi_option_purge_delay` in `mimalloc.h`, which the bindings leave out.
const PURGE_DELAY: mi_option_t = 15;

/// Keeps freed memory for ten seconds, unless `MIMALLOC_PURGE_DELAY` says otherwise. Each step of
/// training needs what the last one freed, and the system charges for clearing it again.
///
/// # Safety
///
/// mimalloc's options have no lock, so call it before the program starts a thread.
#[allow(unsafe_code)]
pub unsafe fn keep_freed_memory() {
    // SAFETY: the caller has no other thread that could read the option.
    unsafe { mi_option_set_default(PURGE_DELAY, 10_000) }
}
