//! Ten annotators push 50,000 events while the server is restarted twice, and the lead follows.
//!
//! `cargo run --workspace --example hub-benchmark`

#[allow(dead_code)]
#[path = "../tests/hub/server.rs"]
mod server;
#[allow(dead_code)]
#[path = "../tests/hub/team.rs"]
mod team;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use clausa_hub::{Progress, Wanted};
use clausa_store::doctor;

use crate::server::Server;
use crate::team::Client;

const CLIENTS: usize = 10;
const REVIEWS_EACH: usize = 500;
const EVENTS_A_REVIEW: usize = 10;
const EVENTS: usize = CLIENTS * REVIEWS_EACH * EVENTS_A_REVIEW;
/// So each review has two annotators.
const REVIEWS: usize = CLIENTS * REVIEWS_EACH / 2;

fn main() {
    eprintln!("Preparing {CLIENTS} annotators' files…");
    // With PostgreSQL's own settings, so every commit is synced to disk.
    let server = Server::with("");
    let mut lead = Client::lead(&server.lead_url(), REVIEWS);
    let mut annotators: Vec<_> = (0..CLIENTS).map(|number| prepare(&mut lead, number)).collect();
    let count = format!("SELECT count(*) FROM {}.events WHERE stream LIKE 'from:%'", lead.schema());
    let on_hub = || server.admin(&count).parse::<usize>().unwrap();
    let interrupted = AtomicUsize::new(0);

    let start = Instant::now();
    let (pushed, followed, down) = thread::scope(|scope| {
        let push = |annotator: &mut Client| {
            let was_waiting = std::cell::Cell::new(false);
            let watcher = |progress| {
                let is_waiting = progress == Progress::Waiting;
                let is_new = is_waiting && !was_waiting.get();
                was_waiting.set(is_waiting);
                interrupted.fetch_add(usize::from(is_new), Ordering::Relaxed);
                ControlFlow::Continue(())
            };
            let patience = Duration::from_secs(300);
            annotator.hub.sync_patiently(&mut annotator.project, patience, &watcher).unwrap();
            start.elapsed()
        };
        let pushes: Vec<_> = annotators.iter_mut().map(|a| scope.spawn(move || push(a))).collect();
        let follower = scope.spawn(|| {
            let mut received = 0;
            while received < EVENTS {
                thread::sleep(Duration::from_millis(100));
                received += lead.sync().received.events;
            }
            start.elapsed()
        });
        let mut down = Duration::ZERO;
        for (mode, after) in [("fast", EVENTS / 5), ("immediate", EVENTS / 2)] {
            while on_hub() < after {
                thread::sleep(Duration::from_millis(50));
            }
            let (seen, stopped) = (on_hub(), Instant::now());
            assert!(seen < EVENTS, "the pushes ended before the restart");
            server.stop(mode);
            server.start();
            down += stopped.elapsed();
            eprintln!("Restarted the server ({mode}) after {seen} events.");
        }
        let pushed = pushes.into_iter().map(|push| push.join().unwrap()).max().unwrap();
        (pushed, follower.join().unwrap(), down)
    });

    eprintln!("Checking everyone's contents…");
    assert_eq!(on_hub(), EVENTS);
    check(&lead, &mut annotators);
    let one_more = one_more_decision(&mut lead, &mut annotators[0]);
    let rate = |time: Duration| {
        format!(
            "{:.1} s, {:.0} events a second",
            time.as_secs_f64(),
            EVENTS as f64 / time.as_secs_f64()
        )
    };
    println!("{CLIENTS} clients, {EVENTS} events, none lost or doubled");
    println!(
        "restarts: {:.1} s in all, {} pushes cut off",
        down.as_secs_f64(),
        interrupted.into_inner()
    );
    println!("on the hub: {}", rate(pushed));
    println!("in the lead's file: {}", rate(followed));
    println!("one more decision, from file to file: {} ms", one_more.as_millis());
}

fn prepare(lead: &mut Client, number: usize) -> Client {
    let share = (0..REVIEWS_EACH).map(move |index| (number * REVIEWS_EACH / 2 + index) % REVIEWS);
    let mut annotator = lead.hire(&format!("annotator {number}"), share.clone());
    annotator.label_many(share, EVENTS_A_REVIEW);
    annotator
}

/// The median time of the two exchanges that carry a decision, now that the files are full.
fn one_more_decision(lead: &mut Client, annotator: &mut Client) -> Duration {
    lead.sync();
    let mut times: [Duration; 11] = std::array::from_fn(|review| {
        annotator.label(review, 0, "claim");
        let start = Instant::now();
        annotator.sync();
        assert_eq!(lead.sync().received.events, 1);
        start.elapsed()
    });
    times.sort();
    times[times.len() / 2]
}

fn check(lead: &Client, annotators: &mut [Client]) {
    let events = lead.events();
    assert_eq!(events.iter().filter(|event| event.kind == "round_edited").count(), EVENTS);
    for annotator in annotators {
        annotator.sync();
        assert!(
            annotator.events() == lead.share(annotator),
            "an annotator's file is not their share"
        );
    }
    let rebuilt = Client::fetch(&lead.url, "Lena", &Wanted::default()).unwrap();
    assert!(rebuilt.events() == events, "a rebuilt file differs from the lead's");
    assert_eq!(doctor(lead.project.path()).unwrap().problems, [""; 0]);
}
