//! The targets that a clause could have, and what speaks for each.

use clausa_corpus::{Argument, Scheme};

use crate::Layout;

/// How many clauses of each label are considered on each side, which keeps the work linear.
const REACH: usize = 6;

pub(crate) const FEATURES: usize = 22;

/// The feature that marks the choice of [`nearest_target`].
pub(crate) const RULE: usize = 1;

pub(crate) struct Candidate<'a> {
    pub target: usize,
    pub label: &'a str,
    pub features: [f32; FEATURES],
}

/// The nearest earlier clause that `source` may link to, else the nearest later one.
///
/// The scheme lists a label's targets in order of preference, so a hotel premise goes to the
/// nearest earlier claim, and to the major claim only where there is none.
pub fn nearest_target(scheme: &Scheme, argument: Argument<'_>, source: usize) -> Option<usize> {
    nearest_of(scheme, argument, source, &within_reach(scheme, argument, source))
}

fn nearest_of(
    scheme: &Scheme,
    argument: Argument<'_>,
    source: usize,
    [earlier, later]: &[Vec<usize>; 2],
) -> Option<usize> {
    let preferred = scheme.label(argument.label(source)?)?.targets.as_deref();
    let nearest = |side: &[usize]| match preferred {
        Some(labels) => labels.iter().find_map(|label| {
            side.iter().copied().find(|&target| argument.label(target) == Some(label))
        }),
        None => side.first().copied(),
    };
    nearest(earlier).or_else(|| nearest(later))
}

/// The allowed targets before and after `source`, nearest first. None of them makes a cycle.
fn within_reach(scheme: &Scheme, argument: Argument<'_>, source: usize) -> [Vec<usize>; 2] {
    let Some(source_label) = argument.label(source) else { return Default::default() };
    let allowed = scheme.labels.iter().filter(|label| scheme.may_link(source_label, &label.id));
    let allowed: Vec<_> = allowed.map(|label| (label.id.as_str(), REACH)).collect();
    let is_a_target = argument.links.iter().any(|link| link.target == source);
    let side = |clauses: &mut dyn Iterator<Item = usize>| {
        let mut room = allowed.clone();
        let mut has_room = |clause: &usize| {
            let label = argument.label(*clause);
            let entry = room.iter_mut().find(|(id, left)| *left > 0 && Some(*id) == label);
            entry.map(|(_, left)| *left -= 1).is_some()
        };
        let makes_cycle = |clause| {
            is_a_target && argument.link_from(clause).is_some() && argument.leads_to(clause, source)
        };
        clauses.filter(|clause| has_room(clause) && !makes_cycle(*clause)).collect()
    };
    if allowed.is_empty() {
        return Default::default();
    }
    [side(&mut (0..source).rev()), side(&mut (source + 1..argument.labels.len()))]
}

pub(crate) fn candidates<'a>(
    scheme: &Scheme,
    Layout(clauses): &Layout,
    argument: Argument<'a>,
    source: usize,
) -> Vec<Candidate<'a>> {
    let sides = within_reach(scheme, argument, source);
    let by_rule = nearest_of(scheme, argument, source, &sides);
    let from = &clauses[source];
    let similarities = sides.each_ref().map(|side| {
        side.iter().map(|&target| from.similarity(&clauses[target])).collect::<Vec<_>>()
    });
    let most_similar = similarities.iter().flatten().copied().fold(f32::MIN, f32::max);
    let is_peer = |clause: usize| argument.label(clause) == argument.label(source);
    let mut candidates = Vec::new();
    for ((side, similarities), is_later) in sides.iter().zip(&similarities).zip([false, true]) {
        for (rank, (&target, &similarity)) in side.iter().zip(similarities).enumerate() {
            let Some(label) = argument.label(target) else { continue };
            let to = &clauses[target];
            let distance = source.abs_diff(target);
            let is_nearest = rank == 0;
            let is_unbroken_run = (source.min(target) + 1..source.max(target)).all(is_peer);
            // A premise often shares more with the premise before it than with their claim.
            let neighbour = if is_later { source + 1 } else { source - 1 };
            let bridge = if is_nearest { from.similarity(&clauses[neighbour]) } else { 0.0 };
            let (flag, shared_stems) = (f32::from, from.shared_stems(to));
            let features = [
                1.0,
                flag(by_rule == Some(target)),
                flag(is_later),
                flag(is_nearest && !is_later),
                flag(is_nearest && is_later),
                flag(distance == 1 && !is_later),
                flag(distance == 1 && is_later),
                (distance as f32).ln(),
                (rank as f32).ln_1p(),
                flag(is_unbroken_run && !is_later),
                flag(is_unbroken_run && is_later),
                flag(from.sentence == to.sentence),
                flag(from.paragraph == to.paragraph),
                flag(target == 0),
                (to.words as f32).ln_1p() - 2.0,
                flag(from.continues && is_nearest && !is_later),
                flag(to.concludes && is_nearest && is_later),
                flag(shared_stems > 0),
                (shared_stems as f32).ln_1p(),
                // Cosines differ by tenths, so they are scaled up to meet the penalty evenly.
                4.0 * similarity,
                flag(similarity == most_similar && similarity > 0.0),
                4.0 * bridge,
            ];
            candidates.push(Candidate { target, label, features });
        }
    }
    candidates
}
