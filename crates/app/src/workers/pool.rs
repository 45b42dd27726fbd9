//! Threads that use every core, and give way to a key press.

use std::thread;

use thread_priority::{ThreadPriority, ThreadPriorityValue, set_current_thread_priority};

use crate::Error;

/// On a scale to 99. It is below the usual priority on Linux, macOS and Windows.
const BELOW_USUAL: u8 = 25;

#[derive(Clone, Copy)]
pub(super) enum Urgency {
    /// Somebody may soon be waiting for it.
    Soon,
    Whenever,
}

/// Runs `work` in a pool of its own, which its parallel steps use too, and then gives the system
/// back what it freed.
///
/// The pool ends with it, since the libraries keep buffers and caches for each thread. Those are
/// small, but each would hold on to the allocator's page around it.
#[allow(unsafe_code)]
pub(super) fn run<T: Send>(
    name: &str,
    urgency: Urgency,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Error> {
    let mut threads = Vec::new();
    let pool = rayon::ThreadPoolBuilder::new()
        // Where the system refuses, the work is done all the same.
        .start_handler(move |_| give_way(urgency).unwrap_or_default())
        .spawn_handler(|worker| {
            threads.push(thread::Builder::new().name(name.into()).spawn(|| worker.run())?);
            Ok(())
        })
        .build()
        .map_err(Error::internal)?;
    let outcome = pool.install(work);
    drop(pool);
    // Unlike the end of a scope, this waits until each has dropped its own variables.
    threads.into_iter().for_each(|thread| drop(thread.join()));
    // SAFETY: it has no precondition, and touches no memory that is in use. Without it the programs'
    // allocator would keep what is free until it is next asked for memory.
    unsafe { libmimalloc_sys::mi_collect(true) };
    Ok(outcome)
}

fn give_way(urgency: Urgency) -> Result<(), thread_priority::Error> {
    match (urgency, ThreadPriorityValue::try_from(BELOW_USUAL)) {
        (Urgency::Soon, Ok(value)) => {
            set_current_thread_priority(ThreadPriority::Crossplatform(value))
        }
        // Only under this policy does Linux count the core as free. With a low priority alone, it
        // would crowd the page and the saving of a label onto another.
        #[cfg(target_os = "linux")]
        (Urgency::Whenever, _) => {
            use thread_priority::{NormalThreadSchedulePolicy::Idle, ThreadSchedulePolicy::Normal};
            let thread = thread_priority::thread_native_id();
            thread_priority::set_thread_priority_and_policy(
                thread,
                ThreadPriority::Min,
                Normal(Idle),
            )
        }
        _ => set_current_thread_priority(ThreadPriority::Min),
    }
}
