//! Which threads candle uses.

/// Keeps candle's element-wise steps on the calling thread. Its own pool for them waits by
/// spinning, which takes a core from the matrix products and from the window.
///
/// # Safety
///
/// It sets an environment variable, so call it before the program starts a thread.
#[allow(unsafe_code)]
pub unsafe fn avoid_spinning_threads() {
    // SAFETY: the caller has no other thread that could read the environment.
    unsafe { std::env::set_var("CANDLE_NUM_THREADS", "1") }
}
