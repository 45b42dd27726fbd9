//! Finds the cheapest labels and links that obey a scheme's rules, by branch and bound.
//!
//! A node of the search allows each clause some of the labels. Its bound lets a clause link to any
//! other that *could* take a fitting label, and is solved exactly for cycles. Where that answer
//! breaks a rule, the search splits the labels allowed to one clause at fault.
//!
//! A breach is a large cost and not a dead end, so there is an answer even where the rulings or
//! the scheme leave no way to obey every rule.

use clausa_corpus::Scheme;

use super::arborescence::cheapest_targets;

/// Far above the cost of any number of overruled votes.
const BREACH: f64 = 1e6;

/// Breaks ties toward the nearest target, and the earlier of two.
const COST_OF_DISTANCE: f64 = 1e-8;

/// How many link costs the search may weigh before it settles for its best answer so far. It goes
/// on for ten times as long while that answer breaks a rule.
const EFFORT: usize = 2_000_000;

/// The scheme's rules, by the labels' numbers.
pub struct Rules {
    at_most: Vec<usize>,
    needs_link: Vec<bool>,
    may_link: Vec<Vec<bool>>,
    /// A link that nobody drew needs a type.
    can_add_links: bool,
}

impl Rules {
    /// A label that the scheme lacks is under no rule of its own, as in [`Scheme::breaches`].
    pub fn new(scheme: &Scheme, ids: &[&str]) -> Self {
        let labels = || ids.iter().map(|id| scheme.label(id));
        let targets = |source: &&str| {
            let is_free = scheme.label(source).is_none();
            ids.iter().map(|target| is_free || scheme.may_link(source, target)).collect()
        };
        Self {
            at_most: labels().map(|l| l.and_then(|l| l.at_most).unwrap_or(usize::MAX)).collect(),
            needs_link: labels().map(|label| label.is_some_and(|label| label.needs_link)).collect(),
            may_link: ids.iter().map(targets).collect(),
            can_add_links: !scheme.link_types.is_empty(),
        }
    }

    /// Whether a clause with this label could ever have a link, or lack one.
    pub fn permits(&self, label: usize, linked: bool) -> bool {
        if linked { self.may_link[label].contains(&true) } else { !self.needs_link[label] }
    }
}

/// What it costs to give one clause one label.
pub struct Price {
    pub label: f64,
    /// The further cost of each target that was voted for. `None` is having no link.
    pub voted: Vec<(Option<usize>, f64)>,
    /// The further cost of any other.
    pub unvoted: f64,
}

pub enum Clause {
    /// One price a label.
    Open(Vec<Price>),
    Ruled(Answer),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Answer {
    pub label: usize,
    pub target: Option<usize>,
}

struct Node {
    /// `[clause][label]`
    allowed: Vec<Vec<bool>>,
    answers: Vec<Answer>,
    bound: f64,
}

/// One answer a clause. There must be at least one label.
pub fn decode(rules: &Rules, clauses: &[Clause]) -> Vec<Answer> {
    let labels = rules.at_most.len();
    let allowed = |clause: &Clause| match clause {
        Clause::Open(_) => vec![true; labels],
        Clause::Ruled(answer) => (0..labels).map(|label| label == answer.label).collect(),
    };
    let mut open = vec![relax(rules, clauses, clauses.iter().map(allowed).collect())];
    let (mut best, mut best_cost, mut spent) = (Vec::new(), f64::INFINITY, 0);
    while let Some(node) = open.pop() {
        let effort = if best_cost < BREACH { EFFORT } else { 10 * EFFORT };
        if best_cost.is_finite() && spent > effort {
            break;
        }
        if node.bound >= best_cost {
            continue;
        }
        let Some((clause, side)) = fault(rules, &node) else {
            (best, best_cost) = (node.answers, node.bound);
            continue;
        };
        let mut children = [true, false].map(|inside| {
            let mut allowed = node.allowed.clone();
            allowed[clause].iter_mut().zip(&side).for_each(|(label, &s)| *label &= s == inside);
            relax(rules, clauses, allowed)
        });
        spent += 2 * clauses.len() * clauses.len() * labels;
        children.sort_by(|first, second| second.bound.total_cmp(&first.bound));
        open.extend(children);
    }
    // Rulings stand even where they form a cycle among themselves.
    for (answer, clause) in best.iter_mut().zip(clauses) {
        if let Clause::Ruled(ruled) = clause {
            *answer = *ruled;
        }
    }
    best
}

fn only_label(allowed: &[bool]) -> Option<usize> {
    let first = allowed.iter().position(|&is| is)?;
    (!allowed[first + 1..].contains(&true)).then_some(first)
}

/// How many clauses have each label as their only choice.
fn fixed_counts(allowed: &[Vec<bool>], labels: usize) -> Vec<usize> {
    let mut counts = vec![0; labels];
    allowed.iter().filter_map(|clause| only_label(clause)).for_each(|label| counts[label] += 1);
    counts
}

fn meet(first: &[bool], second: &[bool]) -> bool {
    first.iter().zip(second).any(|(&first, &second)| first && second)
}

fn relax(rules: &Rules, clauses: &[Clause], allowed: Vec<Vec<bool>>) -> Node {
    let (root, labels) = (clauses.len(), rules.at_most.len());
    let fixed = fixed_counts(&allowed, labels);
    // A wrong target costs more than a missing link, and undoing a ruling more than both.
    let breaches = |label: usize| -> Vec<f64> {
        let to = |target: &Vec<bool>| if meet(&rules.may_link[label], target) { 0.0 } else { 2.0 };
        let unlinked = f64::from(rules.needs_link[label]);
        allowed.iter().map(to).chain([unlinked]).map(|count| count * BREACH).collect()
    };
    let breaches: Vec<Vec<f64>> = (0..labels).map(breaches).collect();
    let mut cheapest = vec![vec![(f64::INFINITY, 0); root + 1]; root];
    for (source, clause) in clauses.iter().enumerate() {
        let is_fixed = only_label(&allowed[source]).is_some();
        for label in (0..labels).filter(|&label| allowed[source][label]) {
            let ruled;
            let price = match clause {
                Clause::Open(prices) => &prices[label],
                Clause::Ruled(answer) => {
                    let voted = vec![(answer.target, 0.0)];
                    ruled = Price { label: 0.0, voted, unvoted: 8.0 * BREACH };
                    &ruled
                }
            };
            let is_excess = !is_fixed && fixed[label] >= rules.at_most[label];
            let base = price.label + f64::from(is_excess) * BREACH;
            let mut offer = |target: usize, cost: f64| {
                let distance = 2 * source.abs_diff(target) + usize::from(target > source);
                let distance =
                    if target == root { 0.0 } else { distance as f64 * COST_OF_DISTANCE };
                let cost = base + cost + breaches[label][target] + distance;
                if cost < cheapest[source][target].0 {
                    cheapest[source][target] = (cost, label);
                }
            };
            let first_target = if rules.can_add_links { 0 } else { root };
            (first_target..=root).for_each(|target| offer(target, price.unvoted));
            price.voted.iter().for_each(|&(target, cost)| offer(target.unwrap_or(root), cost));
        }
    }
    let targets = cheapest_targets(cheapest.iter().map(|row| row.iter().map(|c| c.0).collect()));
    let excess =
        fixed.iter().zip(&rules.at_most).map(|(count, &limit)| count.saturating_sub(limit));
    let mut bound = excess.sum::<usize>() as f64 * BREACH;
    let mut answers = Vec::with_capacity(root);
    for (row, target) in cheapest.iter().zip(targets) {
        bound += row[target].0;
        answers.push(Answer { label: row[target].1, target: (target != root).then_some(target) });
    }
    Node { allowed, answers, bound }
}

/// A breach that the node's bound has not paid for: the clause to split on, and a set of labels
/// that divides those allowed to it in two.
fn fault(rules: &Rules, node: &Node) -> Option<(usize, Vec<bool>)> {
    let labels = rules.at_most.len();
    let fixed = fixed_counts(&node.allowed, labels);
    for (label, &limit) in rules.at_most.iter().enumerate() {
        let holders = || (0..node.answers.len()).filter(|&c| node.answers[c].label == label);
        if fixed[label] < limit
            && holders().count() > limit
            && let Some(clause) = holders().find(|&c| only_label(&node.allowed[c]).is_none())
        {
            return Some((clause, (0..labels).map(|other| other == label).collect()));
        }
    }
    node.answers.iter().find_map(|answer| {
        let (target, fitting) = (answer.target?, &rules.may_link[answer.label]);
        let is_wrong = !fitting[node.answers[target].label];
        (is_wrong && meet(fitting, &node.allowed[target])).then(|| (target, fitting.clone()))
    })
}
