//! Chooses a whole review's labels at once, so that they obey the scheme and what is entered.

use clausa_corpus::{Label, Scheme};

/// Each clause's label and runner-up, as places among `ids`. It brings `chances` into line with
/// the rules.
pub fn choose(
    scheme: &Scheme,
    ids: &[String],
    chances: &mut [Vec<f32>],
    current: &[Option<usize>],
    once_odds: f32,
) -> Vec<(usize, Option<usize>)> {
    let rules: Vec<_> =
        ids.iter().map(|id| scheme.label(id).filter(|label| !label.retired)).collect();
    let mut room: Vec<_> =
        rules.iter().map(|rule| rule.map_or(Some(0), |rule| rule.at_most)).collect();
    // The annotator's own labels use up the room first.
    current.iter().flatten().for_each(|&label| take(&mut room, label));
    for (label, room) in room.iter().enumerate() {
        match room {
            Some(0) => rule_out(chances, current, label),
            Some(1) => share_out(chances, current, label, once_odds),
            _ => {}
        }
    }
    // Then come the clauses that the policy is surest of.
    let most = |clause: usize| chances[clause].iter().copied().fold(0.0, f32::max);
    let mut order: Vec<_> = (0..chances.len()).collect();
    order.sort_by(|&a, &b| most(b).total_cmp(&most(a)));
    let mut ranked = vec![Vec::new(); chances.len()];
    for clause in order {
        // A labelled clause may always be told the label that it has.
        let has_room = |label: &usize| room[*label] != Some(0) || current[clause] == Some(*label);
        let mut labels: Vec<_> = (0..ids.len()).filter(has_room).collect();
        labels.sort_by(|&a, &b| chances[clause][b].total_cmp(&chances[clause][a]));
        if let (None, Some(&label)) = (current[clause], labels.first()) {
            take(&mut room, label);
        }
        ranked[clause] = labels;
    }
    avoid_orphans(scheme, &rules, &mut ranked, current);
    ranked
        .iter()
        .map(|labels| (labels.first().copied().unwrap_or(0), labels.get(1).copied()))
        .collect()
}

fn take(room: &mut [Option<usize>], label: usize) {
    room[label] = room[label].map(|left| left.saturating_sub(1));
}

/// Gives a label the chance `new`, and the others their share of the rest.
fn set_chance(chances: &mut [f32], label: usize, new: f32) {
    let rest = chances.iter().sum::<f32>() - chances[label];
    if rest > 0.0 {
        chances.iter_mut().for_each(|chance| *chance *= (1.0 - new) / rest);
        chances[label] = new;
    }
}

fn rule_out(chances: &mut [Vec<f32>], current: &[Option<usize>], label: usize) {
    let others = chances.iter_mut().zip(current).filter(|(_, own)| **own != Some(label));
    others.for_each(|(chances, _)| set_chance(chances, label, 0.0));
}

/// Conditions the unlabelled clauses' chances on one of them, at most, having this label.
fn share_out(chances: &mut [Vec<f32>], current: &[Option<usize>], label: usize, once_odds: f32) {
    let odds = |chances: &[f32]| once_odds * chances[label] / (1.0 - chances[label]).max(1e-4);
    let open = chances.iter().zip(current).filter(|(_, own)| own.is_none());
    let total = 1.0 + open.map(|(chances, _)| odds(chances)).sum::<f32>();
    for (chances, _) in chances.iter_mut().zip(current).filter(|(_, own)| own.is_none()) {
        let share = odds(chances) / total;
        set_chance(chances, label, share);
    }
}

/// A clause with nothing that it may link to is not told a label that needs a link.
fn avoid_orphans(
    scheme: &Scheme,
    rules: &[Option<&Label>],
    ranked: &mut [Vec<usize>],
    current: &[Option<usize>],
) {
    let mut uses = vec![0usize; rules.len()];
    let standing =
        current.iter().zip(&*ranked).filter_map(|(own, ranked)| own.or(ranked.first().copied()));
    standing.for_each(|label| uses[label] += 1);
    for (labels, _) in ranked.iter_mut().zip(current).filter(|(_, own)| own.is_none()) {
        let Some(&first) = labels.first() else { continue };
        uses[first] -= 1;
        let may_link = |source: &Label| {
            let mut used =
                rules.iter().zip(&uses).filter_map(|(rule, &uses)| rule.filter(|_| uses > 0));
            used.any(|target| scheme.may_link(&source.id, &target.id))
        };
        let fits = |&label: &usize| {
            rules[label].is_some_and(|rule| {
                (!rule.needs_link || may_link(rule))
                    && rule.at_most.is_none_or(|most| uses[label] < most)
            })
        };
        if let Some(place) = labels.iter().position(fits) {
            labels[..=place].rotate_right(1);
        }
        uses[labels[0]] += 1;
    }
}
