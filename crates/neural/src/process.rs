//! Settings of the whole process that the neural models need in order to be fast.

use libmimalloc_sys::{mi_option_set_default, mi_option_t};

/// `mi_option_purge_delay` in `mimalloc.h`, which the bindings leave out.
const PURGE_DELAY: mi_option_t = 15;

/// # Safety
///
/// Neither the environment nor mimalloc's options have a lock, so call it before the program starts
/// a thread.
#[allow(unsafe_code)]
pub unsafe fn tune_process() {
    // SAFETY: the caller has no other thread that could read either.
    unsafe {
        // candle's own pool for element-wise steps waits by spinning, which takes a core from the
        // matrix products and from the window.
        std::env::set_var("CANDLE_NUM_THREADS", "1");
        // Each step of training needs the memory that the last one freed, and the system charges
        // for clearing it again. `MIMALLOC_PURGE_DELAY` overrides these ten seconds.
        mi_option_set_default(PURGE_DELAY, 10_000);
    }
}
