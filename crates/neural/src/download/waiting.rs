//! How long to wait before asking the hub again.

use std::time::{Duration, Instant};

use ureq::http::{Response, StatusCode};

use crate::Result;

const RETRIES: u32 = 3;
/// The hub counts requests over five minutes. A server that asks for more is left for another day.
const LONGEST: Duration = Duration::from_secs(310);
const TICK: Duration = Duration::from_millis(100);

/// One for each retry, each twice as long as the last.
pub(super) fn pauses(first: Duration) -> impl Iterator<Item = Duration> {
    (0..RETRIES).map(move |retry| first * 2u32.pow(retry))
}

/// `pause` and whatever the server asks for, if this answer may soon be another.
pub(super) fn after<B>(response: &Response<B>, pause: Duration) -> Option<Duration> {
    let header = |name| response.headers().get(name)?.to_str().ok();
    // As in `"resolvers";r=0;t=55`. Every answer has it, so it matters only at the limit.
    let reset = header("ratelimit")
        .filter(|_| response.status() == StatusCode::TOO_MANY_REQUESTS)
        .and_then(|limit| limit.split(';').find_map(|part| part.trim().strip_prefix("t=")));
    let asked = [header("retry-after"), reset].into_iter().find_map(|text| text?.parse().ok());
    let wait = pause.saturating_add(Duration::from_secs(asked.unwrap_or(0)));
    let is_busy = matches!(response.status().as_u16(), 429 | 500 | 502..=504);
    (is_busy && wait <= LONGEST).then_some(wait)
}

/// Sleeps, until `go_on` fails.
pub(super) fn sleep(wait: Duration, go_on: &mut dyn FnMut() -> Result<()>) -> Result<()> {
    let start = Instant::now();
    while let Some(left) = wait.checked_sub(start.elapsed()).filter(|left| !left.is_zero()) {
        go_on()?;
        std::thread::sleep(left.min(TICK));
    }
    Ok(())
}
