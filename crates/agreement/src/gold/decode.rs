//! Picks one of the voted answers for each clause, so that together they break the fewest of the
//! scheme's rules and overrule the fewest votes, by branch and bound.
//!
//! A node of the search allows each clause some of its choices. Each clause takes its cheapest,
//! paying only for the breaches that are certain by then. Where that breaks another rule, the
//! search splits the choices of one clause at fault.

use std::ops::{Add, Range};

use clausa_corpus::Scheme;

/// How many splits the search makes in all, once it has an answer.
const SPLITS: usize = 1000;

/// How many choices it may weigh in all, which only a review of thousands of clauses reaches.
const EFFORT: usize = 4_000_000;

/// The scheme's rules, by the labels' numbers.
pub struct Rules {
    at_most: Vec<usize>,
    needs_link: Vec<bool>,
    may_link: Vec<Vec<bool>>,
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
        }
    }

    /// Whether a clause with this label could ever have a link, or lack one.
    pub fn permits(&self, label: usize, linked: bool) -> bool {
        if linked { self.may_link[label].contains(&true) } else { !self.needs_link[label] }
    }

    /// Whether it may have this target, among clauses that are labelled so.
    pub fn allows(&self, label: usize, target: Option<usize>, labels: &[Option<usize>]) -> bool {
        match target {
            Some(target) => labels[target].is_none_or(|theirs| self.may_link[label][theirs]),
            None => !self.needs_link[label],
        }
    }
}

/// Each field only breaks the ties of those before it. Whole numbers add up alike in any order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    pub breaches: usize,
    /// The negative logarithm of the votes' support, in billionths.
    pub votes: i64,
    /// Differences from the gold that there was.
    pub changes: usize,
    /// How many votes in the corpus went to other labels.
    pub rarity: usize,
    /// To the link's target.
    pub distance: usize,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            breaches: self.breaches + other.breaches,
            votes: self.votes + other.votes,
            changes: self.changes + other.changes,
            rarity: self.rarity + other.rarity,
            distance: self.distance + other.distance,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Choice {
    pub label: usize,
    pub target: Option<usize>,
    pub cost: Cost,
}

struct Search<'a> {
    rules: &'a Rules,
    choices: Vec<Choice>,
    /// Each clause's choices.
    clauses: Vec<Range<usize>>,
}

struct Node {
    /// One a choice.
    allowed: Vec<bool>,
    /// One a clause.
    picks: Vec<Option<usize>>,
    bound: Cost,
    /// A breach that the bound has not paid for.
    fault: Option<Fault>,
}

/// The clause to split, and what divides its allowed choices in two.
#[derive(Clone, Copy)]
enum Fault {
    Label { clause: usize, label: usize },
    TargetOf { clause: usize, source_label: usize },
    Cycle { clause: usize, target: Option<usize> },
}

/// One of its choices for each clause that has any. They break a rule where no others would do
/// better, or where the search ran out.
pub fn decode(rules: &Rules, clauses: impl Iterator<Item = Vec<Choice>>) -> Vec<Option<Choice>> {
    let mut search = Search { rules, choices: Vec::new(), clauses: Vec::new() };
    for choices in clauses {
        let start = search.choices.len();
        search.choices.extend(choices);
        search.clauses.push(start..search.choices.len());
    }
    let mut open = vec![search.relax(vec![true; search.choices.len()])];
    let (mut best, mut splits) = (None::<Node>, 0);
    while let Some(node) = open.pop() {
        if best.as_ref().is_some_and(|best| best.bound <= node.bound) {
            continue;
        }
        let Some(fault) = node.fault else {
            best = Some(node);
            continue;
        };
        splits += 1;
        if best.is_some() && splits > SPLITS || 2 * splits * search.choices.len() > EFFORT {
            best.get_or_insert(node);
            break;
        }
        let mut children = [false, true].map(|side| search.split(&node, fault, side));
        children.sort_by_key(|child| std::cmp::Reverse(child.bound));
        open.extend(children);
    }
    let picks = best.expect("the first dive ends in an answer").picks;
    picks.into_iter().map(|pick| Some(search.choices[pick?])).collect()
}

impl Search<'_> {
    fn split(&self, node: &Node, fault: Fault, side: bool) -> Node {
        let (Fault::Label { clause, .. }
        | Fault::TargetOf { clause, .. }
        | Fault::Cycle { clause, .. }) = fault;
        let mut allowed = node.allowed.clone();
        for index in self.clauses[clause].clone() {
            let choice = self.choices[index];
            let is_inside = match fault {
                Fault::Label { label, .. } => choice.label == label,
                Fault::TargetOf { source_label, .. } => {
                    self.rules.may_link[source_label][choice.label]
                }
                Fault::Cycle { target, .. } => choice.target == target,
            };
            allowed[index] &= is_inside == side;
        }
        self.relax(allowed)
    }

    fn relax(&self, allowed: Vec<bool>) -> Node {
        let Rules { at_most, needs_link, may_link } = self.rules;
        let (count, labels) = (self.clauses.len(), at_most.len());
        let left = |clause: usize| self.clauses[clause].clone().filter(|&index| allowed[index]);
        let mut possible = vec![false; count * labels];
        let (mut is_fixed, mut fixed) = (vec![false; count], vec![0; labels]);
        for clause in 0..count {
            let own = &mut possible[clause * labels..][..labels];
            left(clause).for_each(|index| own[self.choices[index].label] = true);
            is_fixed[clause] = own.iter().filter(|&&is| is).count() == 1;
            if let Some(index) = left(clause).next().filter(|_| is_fixed[clause]) {
                fixed[self.choices[index].label] += 1;
            }
        }
        let could_fit = |label: usize, target: usize| {
            let mut both = may_link[label].iter().zip(&possible[target * labels..]);
            self.clauses[target].is_empty() || both.any(|(&fits, &is)| fits && is)
        };

        let excess =
            fixed.iter().zip(at_most).map(|(held, &most)| usize::saturating_sub(*held, most));
        let mut bound = Cost { breaches: excess.sum(), ..Cost::default() };
        let (mut picks, mut held) = (Vec::with_capacity(count), vec![0; labels]);
        for (clause, &is_fixed) in is_fixed.iter().enumerate() {
            let priced = left(clause).map(|index| {
                let Choice { label, target, cost } = self.choices[index];
                let is_excess = !is_fixed && fixed[label] >= at_most[label];
                let is_astray = target.map_or(needs_link[label], |to| !could_fit(label, to));
                (Cost { breaches: usize::from(is_excess) + usize::from(is_astray), ..cost }, index)
            });
            let cheapest = priced.min();
            if let Some((cost, index)) = cheapest {
                bound = bound + cost;
                held[self.choices[index].label] += 1;
            }
            picks.push(cheapest.map(|(_, index)| index));
        }

        let picked = |clause: usize| picks[clause].map(|index| self.choices[index]);
        let too_many = (0..count).find_map(|clause| {
            let label = picked(clause)?.label;
            let is_over = fixed[label] < at_most[label] && held[label] > at_most[label];
            (is_over && !is_fixed[clause]).then_some(Fault::Label { clause, label })
        });
        let astray = |source: usize| {
            let Choice { label, target, .. } = picked(source)?;
            let clause = target?;
            let is_wrong = !may_link[label][picked(clause)?.label] && could_fit(label, clause);
            is_wrong.then_some(Fault::TargetOf { clause, source_label: label })
        };
        let mut fault = too_many.or_else(|| (0..count).find_map(astray));
        let target = |clause: usize| picked(clause)?.target;
        for cycle in cycles(count, target) {
            let can_leave = |&clause: &usize| {
                left(clause).any(|index| self.choices[index].target != target(clause))
            };
            match cycle.into_iter().find(can_leave) {
                Some(clause) => {
                    fault.get_or_insert(Fault::Cycle { clause, target: target(clause) });
                }
                None => bound.breaches += 1,
            }
        }
        Node { allowed, picks, bound, fault }
    }
}

/// The clauses of each cycle, where a clause has at most one target.
fn cycles(count: usize, target: impl Fn(usize) -> Option<usize>) -> Vec<Vec<usize>> {
    let (mut walked_from, mut cycles) = (vec![None; count], Vec::new());
    for start in 0..count {
        let mut path = std::iter::successors(Some(start), |&clause| target(clause));
        let met = path.find(|&clause| {
            let is_known = walked_from[clause].is_some();
            walked_from[clause].get_or_insert(start);
            is_known
        });
        if let Some(first) = met.filter(|&clause| walked_from[clause] == Some(start)) {
            let next = |&clause: &usize| target(clause).filter(|&next| next != first);
            cycles.push(std::iter::successors(Some(first), next).collect());
        }
    }
    cycles
}
