//! Progress and cancellation for long work, such as an import or a training run.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;
use ts_rs::TS;

use crate::Error;

/// Quicker than this, nobody can read it.
const REPORT_EVERY: Duration = Duration::from_millis(80);

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Progress {
    pub stage: String,
    /// The share of the stage that is done, where it is known.
    pub done: Option<f32>,
}

/// Reports progress, and notices cancellation where it does. Clones are the same job.
#[derive(Clone)]
pub struct Job(Arc<Shared>);

struct Shared {
    cancelled: AtomicBool,
    listener: Box<dyn Fn(Progress) + Send + Sync>,
    /// Called at each report. It may wait, and cancels by returning false.
    gate: Box<dyn Fn() -> bool + Send + Sync>,
    last_report: Mutex<(&'static str, Instant)>,
}

impl Job {
    pub fn new(listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self::with(Box::new(listener), Box::new(|| true))
    }

    /// A quiet job that goes on only when `gate` returns, and only if it returns true.
    pub fn gated(gate: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self::with(Box::new(|_| {}), Box::new(gate))
    }

    fn with(
        listener: Box<dyn Fn(Progress) + Send + Sync>,
        gate: Box<dyn Fn() -> bool + Send + Sync>,
    ) -> Self {
        let last_report = Mutex::new(("", Instant::now()));
        Self(Arc::new(Shared { cancelled: false.into(), listener, gate, last_report }))
    }

    /// A job whose progress nobody watches.
    pub fn quiet() -> Self {
        Self::new(|_| {})
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }

    /// Fails once the job has been cancelled.
    pub fn report(&self, stage: &'static str, done: impl Into<Option<f32>>) -> Result<(), Error> {
        let mut last = self.0.last_report.lock();
        if last.0 != stage || last.1.elapsed() >= REPORT_EVERY {
            *last = (stage, Instant::now());
            (self.0.listener)(Progress { stage: stage.to_owned(), done: done.into() });
        }
        let goes_on = !self.0.cancelled.load(Ordering::Relaxed) && (self.0.gate)();
        if goes_on { Ok(()) } else { Err(Error::cancelled()) }
    }

    /// Reports that `done` items of `total` are behind us.
    pub fn count(&self, stage: &'static str, done: usize, total: usize) -> Result<(), Error> {
        self.report(stage, done as f32 / total.max(1) as f32)
    }

    /// One stage, as the callback that the model crates take.
    pub fn stage(&self, stage: &'static str) -> impl Fn(f32) -> ControlFlow<()> {
        move |done| self.report(stage, done).map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }
}
