//! The solver on processes whose answers are known.

use clausa_lspi::solver::{Lspi, Outcome};

const LENGTH: usize = 6;
const STOP: usize = 0;
const WALK: usize = 1;

fn one_hot(index: usize, width: usize) -> Vec<f32> {
    (0..width).map(|feature| f32::from(feature == index)).collect()
}

/// Stopping pays 1. Walking costs 0.1, but pays 10 from the last cell.
fn solve_chain(discount: f32) -> (Vec<f32>, usize) {
    let mut lspi = Lspi::new(&[0.0; LENGTH * 2], 2, discount, 1e-6);
    for cell in 0..LENGTH {
        let next = (cell + 1 < LENGTH).then_some(cell + 1);
        let walk = Outcome { reward: next.map_or(10.0, |_| -0.1), next, changes: &[] };
        lspi.add(
            &one_hot(cell, LENGTH),
            1.0,
            &[Outcome { reward: 1.0, ..Outcome::default() }, walk],
        );
    }
    let evaluations = lspi.improve(20).unwrap();
    (lspi.weights(), evaluations)
}

fn policy(weights: &[f32]) -> Vec<usize> {
    weights.chunks(2).map(|q| usize::from(q[WALK] > q[STOP])).collect()
}

#[test]
fn gives_up_an_immediate_reward_for_a_later_one() {
    let (weights, evaluations) = solve_chain(0.9);
    assert_eq!(policy(&weights), [WALK; LENGTH]);
    assert!((2..20).contains(&evaluations), "{evaluations} evaluations");
    let mut value = 10.0;
    for q in weights.chunks(2).rev() {
        assert!((q[WALK] - value).abs() < 0.01 && (q[STOP] - 1.0).abs() < 0.01, "{q:?}");
        value = 0.9 * value - 0.1;
    }
}

#[test]
fn the_discount_decides_how_far_it_walks() {
    assert_eq!(policy(&solve_chain(0.0).0), [STOP, STOP, STOP, STOP, STOP, WALK]);
    // From the end, walking is worth 10, 4.9, 2.35, 1.075, and then less than stopping.
    assert_eq!(policy(&solve_chain(0.5).0), [STOP, STOP, WALK, WALK, WALK, WALK]);
}

#[test]
fn values_an_endless_loop() {
    let mut lspi = Lspi::new(&[0.0; 2], 2, 0.9, 1e-6);
    let outcomes = [(5.0, None), (1.0, Some(0))];
    lspi.add(&[1.0], 1.0, &outcomes.map(|(reward, next)| Outcome { reward, next, changes: &[] }));
    lspi.improve(10).unwrap();
    let weights = lspi.weights();
    assert!((weights[0] - 5.0).abs() < 0.01 && (weights[1] - 10.0).abs() < 0.01, "{weights:?}");
}

#[test]
fn follows_what_an_action_changes_in_the_next_state() {
    // Both actions name the poor state as next, and the second turns it into the rich one.
    let mut lspi = Lspi::new(&[0.0; 6], 2, 0.5, 1e-6);
    let plain = Outcome { reward: 1.0, next: Some(1), changes: &[] };
    let changing = Outcome { reward: 0.0, next: Some(1), changes: &[(1, -1.0), (2, 1.0)] };
    lspi.add(&one_hot(0, 3), 1.0, &[plain, changing]);
    for (state, reward) in [(1, 0.0), (2, 8.0)] {
        lspi.add(&one_hot(state, 3), 1.0, &[Outcome { reward, ..Outcome::default() }; 2]);
    }
    lspi.improve(10).unwrap();
    let weights = lspi.weights();
    assert!((weights[0] - 1.0).abs() < 0.01 && (weights[1] - 4.0).abs() < 0.01, "{weights:?}");
}

#[test]
fn shrinks_toward_the_centre_by_the_weight_of_the_samples() {
    let mut lspi = Lspi::new(&[2.0, 7.0], 1, 0.9, 3.0);
    lspi.add(&[1.0, 0.0], 1.0, &[Outcome { reward: 6.0, ..Outcome::default() }]);
    lspi.add(&[0.0, 1.0], 0.0, &[Outcome { reward: -9.0, ..Outcome::default() }]);
    lspi.improve(10).unwrap();
    let weights = lspi.weights();
    assert!((weights[0] - 3.0).abs() < 1e-3 && (weights[1] - 7.0).abs() < 1e-3, "{weights:?}");
}
