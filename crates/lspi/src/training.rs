//! Training a policy, with folds arranged so that no review's labels come back to it.
//!
//! A head learns its windows from first-look scores that are out of fold, and the head for fold
//! `f` must not see `f` at all. So there is a first look for each pair of folds left out, for each
//! single fold left out, and for none.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::calibration::Curve;
use crate::episodes::{PreparedExample, learn};
use crate::first_look::{FirstLook, StateScaling, dense_rows, dense_width};
use crate::hashing::combine;
use crate::policy::{FOLDS, Model, baseline, fold_of};
use crate::ridge::{Regressions, Rows, add_scaled};
use crate::state::Outline;
use crate::{Error, Features, Policy, Settings};

/// The first look's ridge penalty, for a label that is learned from nothing.
pub(crate) const SHRINKAGE: f32 = 3.0;
/// Stronger, since a prior's weights are nearer the truth than zeros are.
const SHRINKAGE_TO_PRIOR: f32 = 7.0;
/// Stronger again, since guesses leave less to learn.
const SHRINKAGE_TO_GUESSES: f32 = 60.0;
/// With this share of the clauses under new labels, old labels are held no harder than new ones.
const UPHEAVAL: f32 = 0.05;
/// The ridge penalty on Q's weights.
pub(crate) const SHRINKAGE_OF_Q: f32 = 25.0;
/// The clauses of one review are alike, so a few reviews hold less evidence than their clauses
/// suggest. With this many, the pull toward the starting point is doubled.
const FEW_REVIEWS: f32 = 30.0;
/// The first look's part of the progress.
const FIRST_LOOK_SHARE: f32 = 0.5;
/// Q has few weights, so more clauses than this would only cost time and memory.
const MOST_CLAUSES_PLAYED: usize = 20_000;
/// The prior's label shares count as much as this many clauses.
const TRUST_IN_SHARES: f32 = 200.0;
/// Keeps a very rare label from being suggested on a whim.
const MOST_REWARD: f32 = 3.0;

/// One annotator's labels for one review.
#[derive(Clone, Debug)]
pub struct Example<'a> {
    pub features: &'a Features,
    /// One entry a clause. `None` is unlabelled, and teaches nothing.
    pub labels: Vec<Option<usize>>,
}

/// An example that has labels, with what training needs to know of it.
pub(crate) struct Case<'a> {
    pub review: &'a Features,
    pub labels: &'a [Option<usize>],
    fold: usize,
    /// The examples of one text share one text's say.
    pub importance: f32,
}

impl Policy {
    /// Learns `labels` from `examples`, shrinking toward `prior`, whose labels are matched by id.
    ///
    /// The result reads encoder states if the prior does, or if every example has them.
    /// `progress` gets numbers that rise from 0 to 1, and cancels training by breaking.
    pub fn train(
        labels: &[String],
        examples: &[Example],
        prior: Option<&Policy>,
        settings: &Settings,
        progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Policy, Error> {
        settings.validate()?;
        validate(labels, examples)?;
        let mut report = |done: f32| match progress(done) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::Cancelled),
        };
        report(0.0)?;
        let prior = prior.map(|prior| &*prior.0);
        let prior = prior.filter(|prior| prior.labels.iter().any(|label| labels.contains(label)));
        let cases = cases(examples);
        if cases.is_empty() && prior.is_none() {
            return Err(Error::NothingToLearn);
        }
        let reviews: Vec<&Features> = cases.iter().map(|case| case.review).collect();
        let scaling = prior.and_then(|prior| prior.scaling.clone());
        let scaling = scaling.or_else(|| StateScaling::fit(&reviews));
        let mut model = Model::starting_point(prior, labels, scaling, settings);

        let played = select_played(&cases, settings.seed);
        let caution = caution(&cases);
        let is_guided = reviews.iter().any(|review| review.guesses.is_some());
        let to_prior = if is_guided { SHRINKAGE_TO_GUESSES } else { SHRINKAGE_TO_PRIOR };
        let inherited = |label| prior.map_or(is_guided, |prior| prior.labels.contains(label));
        // A new label takes its clauses from the old ones, whose weights must be free to give way.
        let given = cases.iter().flat_map(|case| case.labels).flatten();
        let new = given.clone().filter(|&&label| !inherited(&labels[label])).count();
        let upheaval = (new as f32 / given.count().max(1) as f32 / UPHEAVAL).min(1.0);
        let to_prior = (caution * to_prior).powf(1.0 - upheaval) * SHRINKAGE.powf(upheaval);
        let shrinkage = |label| if inherited(label) { to_prior } else { SHRINKAGE };
        let shrinkage: Vec<f32> = labels.iter().map(shrinkage).collect();
        let pairs: Vec<_> =
            (0..FOLDS).flat_map(|high| (0..high).map(move |low| [low, high])).collect();
        let scores =
            fit_first_looks(&mut model, &cases, &played, &shrinkage, &pairs, &mut |done| {
                report(done * FIRST_LOOK_SHARE)
            })?;
        let mut held_out = Vec::new();
        for (index, head) in model.heads.iter_mut().enumerate() {
            let seen = cases.iter().filter(|case| case.fold != index);
            head.shares = shares(&head.shares, seen);
            head.rewards = rewards(&head.shares, settings.balance);
            let prepare = |(&number, scores): (&usize, &Vec<Vec<f32>>)| {
                let Case { review, labels: given, importance, .. } = cases[number];
                let outline = Outline::new(review, scores[index].clone(), labels);
                PreparedExample { outline, labels: given, importance, number }
            };
            let (unseen, prepared): (Vec<_>, Vec<_>) = (played.iter().zip(&scores).map(prepare))
                .partition(|example| cases[example.number].fold == index);
            let (start, shrinkage) = (head.q(model.windows), caution * SHRINKAGE_OF_Q);
            let q = learn(start, shrinkage, &prepared, &head.rewards, settings, &mut |done| {
                let done = (index as f32 + done) / (FOLDS + 1) as f32;
                report(FIRST_LOOK_SHARE + done * (1.0 - FIRST_LOOK_SHARE))
            })?;
            held_out.extend(unseen.iter().flat_map(|example| example.examine(&q, settings)));
            head.corrections = q.weights();
            add_scaled(&mut head.corrections, &baseline(model.windows, &head.rewards), -1.0);
        }
        let curve = reviews.first().map_or(Curve::Softmax, |review| Curve::of(review));
        model.temperature = curve.fit_temperature(&held_out, model.temperature);
        model.learned.extend(reviews.iter().map(|review| review.hash));
        model.learned.sort_unstable();
        model.learned.dedup();
        report(1.0)?;
        Ok(Policy(Arc::new(model)))
    }
}

pub(crate) fn validate(labels: &[String], examples: &[Example]) -> Result<(), Error> {
    if labels.is_empty() {
        return Err(Error::NoLabels);
    }
    let mut seen = HashSet::new();
    if let Some(label) = labels.iter().find(|&label| !seen.insert(label)) {
        return Err(Error::RepeatedLabel(label.clone()));
    }
    for (example, Example { features, labels: given }) in examples.iter().enumerate() {
        if given.len() != features.len() {
            return Err(Error::LabelCount {
                example,
                labels: given.len(),
                clauses: features.len(),
            });
        }
        if let Some(&label) = given.iter().flatten().find(|&&label| label >= labels.len()) {
            return Err(Error::NoSuchLabel { example, label, labels: labels.len() });
        }
    }
    Ok(())
}

pub(crate) fn cases<'a>(examples: &'a [Example]) -> Vec<Case<'a>> {
    let labelled = examples.iter().filter(|example| example.labels.iter().any(Option::is_some));
    let mut copies: HashMap<u64, f32> = HashMap::new();
    labelled.clone().for_each(|example| *copies.entry(example.features.hash).or_default() += 1.0);
    let case = |example: &'a Example| Case {
        review: example.features,
        labels: &example.labels,
        fold: fold_of(example.features.hash),
        importance: copies[&example.features.hash].recip(),
    };
    labelled.map(case).collect()
}

/// What the pull toward the starting point is multiplied by.
pub(crate) fn caution(cases: &[Case]) -> f32 {
    let texts: f32 = cases.iter().map(|case| case.importance).sum();
    1.0 + (FEW_REVIEWS / texts.max(1.0)).powi(2)
}

/// The cases that episodes are played on: all of them, or a random part of a large corpus.
pub(crate) fn select_played(cases: &[Case], seed: u64) -> Vec<usize> {
    let mut order: Vec<usize> = (0..cases.len()).collect();
    order.sort_by_key(|&number| combine([seed, cases[number].review.hash]));
    let mut clauses = 0;
    order.retain(|&number| {
        let has_room = clauses < MOST_CLAUSES_PLAYED;
        clauses += cases[number].review.len();
        has_room
    });
    order
}

/// Moves each head's first look from its starting point. Returns, for each played case and each
/// head, scores from weights that saw neither that case's fold nor, if the two are among `pairs`,
/// that head's.
pub(crate) fn fit_first_looks(
    model: &mut Model,
    cases: &[Case],
    played: &[usize],
    shrinkage: &[f32],
    pairs: &[[usize; 2]],
    progress: &mut dyn FnMut(f32) -> Result<(), Error>,
) -> Result<Vec<Vec<Vec<f32>>>, Error> {
    let labels = model.labels.len();
    let scaling = model.scaling.as_ref();
    let left_out: Vec<_> = (0..=FOLDS).map(|head| [head; 2]).chain(pairs.iter().copied()).collect();
    let columns = left_out.len() * labels;

    // Least squares fits the mean of a clause's labels, so its annotators can share one row.
    let reviews = cases.chunk_by(|a, b| std::ptr::eq(a.review, b.review));
    let count: usize = reviews.clone().map(|same| same[0].review.len()).sum();
    let width = dense_width(scaling);
    let mut rows = Rows { sparse: Vec::new(), dense: Vec::with_capacity(count * width), width };
    let [mut targets, mut importance] = [(); 2].map(|()| Vec::with_capacity(count * columns));
    for same in reviews {
        progress(0.0)?;
        let Case { review, fold, .. } = same[0];
        let dense = dense_rows(review, scaling)?;
        let starts = model.heads.iter().chain([model.head_for(review)]);
        let starts: Vec<_> = starts.map(|head| model.first_scores(head, review, &dense)).collect();
        for clause in 0..review.len() {
            let Some((votes, say)) = votes(same, clause, labels) else { continue };
            rows.sparse.push(&review.clauses[clause].terms);
            rows.dense.extend(&dense[clause * rows.width..][..rows.width]);
            for (fit, folds) in left_out.iter().enumerate() {
                // A pair of folds has no head of its own, and starts from the prior's honest one.
                let start = &starts[fit.min(FOLDS + 1)][clause * labels..];
                targets.extend(votes.iter().zip(start).map(|(vote, start)| vote / say - start));
                let counts = if folds.contains(&fold) { 0.0 } else { say };
                importance.extend(std::iter::repeat_n(counts, labels));
            }
        }
    }
    let shrinkage = shrinkage.repeat(left_out.len());
    let moves =
        Regressions { rows: &rows, columns, targets, importance, shrinkage }.solve(progress)?;
    let moves_of =
        |fit: usize| moves.chunks(columns).flat_map(move |row| &row[fit * labels..][..labels]);

    let fitted = |fit: usize| match model.heads.get(fit) {
        Some(head) => FirstLook::from_weights(
            head.first_look.weights().zip(moves_of(fit)).map(|(a, b)| a + b),
        ),
        None => FirstLook::from_weights(moves_of(fit).copied()),
    };
    let fits: Vec<FirstLook> = (0..left_out.len()).map(fitted).collect();
    let score = |&number: &usize| {
        let Case { review, fold, .. } = cases[number];
        let dense = dense_rows(review, scaling)?;
        let start = model.first_scores(model.head_for(review), review, &dense);
        let own = review.guided(fits[fold].scores(review, &dense, labels), &model.labels);
        let mut by_head = vec![own; FOLDS + 1];
        for (&[low, high], fit) in left_out.iter().zip(&fits).skip(FOLDS + 1) {
            if low == fold || high == fold {
                let head = low + high - fold;
                by_head[head] = fit.scores(review, &dense, labels);
                add_scaled(&mut by_head[head], &start, 1.0);
            }
        }
        Ok(by_head)
    };
    let scores = played.iter().map(score).collect();
    model.heads.iter_mut().zip(fits).for_each(|(head, fit)| head.first_look = fit);
    scores
}

/// The importance behind each label of a clause, and its sum. `None` where nobody labelled it.
fn votes(cases: &[Case], clause: usize, labels: usize) -> Option<(Vec<f32>, f32)> {
    let mut votes = vec![0.0; labels];
    for case in cases {
        case.labels[clause].inspect(|&label| votes[label] += case.importance);
    }
    let sum: f32 = votes.iter().sum();
    (sum > 0.0).then_some((votes, sum))
}

pub(crate) fn shares<'a>(start: &[f32], cases: impl Iterator<Item = &'a Case<'a>>) -> Vec<f32> {
    let mut counts: Vec<f32> = start.iter().map(|share| share * TRUST_IN_SHARES).collect();
    for case in cases {
        case.labels.iter().flatten().for_each(|&label| counts[label] += case.importance);
    }
    let total: f32 = counts.iter().sum();
    counts.iter().map(|count| count / total).collect()
}

/// More for rare labels, which least squares would otherwise mask, and 1 for the average clause.
pub(crate) fn rewards(shares: &[f32], balance: f32) -> Vec<f32> {
    let mean: f32 = shares.iter().map(|share| share.powf(1.0 - balance)).sum();
    shares.iter().map(|share| (share.powf(-balance) / mean).min(MOST_REWARD)).collect()
}
