//! The cheapest links that form no cycle: Chu, Liu and Edmonds' algorithm, in quadratic time.

/// A clause, or a cycle of cheapest links drawn together into one node.
struct Group {
    /// For each target, the cheapest way to leave for it, and the clause that the link leaves.
    exits: Vec<(f64, usize)>,
    /// The source, target and cost of the exit taken.
    taken: (usize, usize, f64),
    parent: Option<usize>,
    reaches_root: bool,
}

impl Group {
    fn new(exits: Vec<(f64, usize)>) -> Self {
        Self { exits, taken: (0, 0, 0.0), parent: None, reaches_root: false }
    }
}

/// Picks a target for each of `n` clauses, from its `n + 1` costs. The last of these is for having
/// no link, and must be finite.
pub fn cheapest_targets(costs: impl Iterator<Item = Vec<f64>>) -> Vec<usize> {
    let alone = |(clause, costs): (usize, Vec<f64>)| {
        Group::new(costs.into_iter().map(|cost| (cost, clause)).collect())
    };
    let mut groups: Vec<Group> = costs.enumerate().map(alone).collect();
    let root = groups.len();
    let mut outermost: Vec<usize> = (0..root).collect();
    for start in 0..root {
        let (mut path, mut current) = (Vec::new(), outermost[start]);
        while !groups[current].reaches_root {
            let exits = &groups[current].exits;
            let outside = (0..root).filter(|&target| outermost[target] != current);
            let target =
                outside.fold(root, |best, t| if exits[t].0 < exits[best].0 { t } else { best });
            groups[current].taken = (exits[target].1, target, exits[target].0);
            path.push(current);
            if target == root {
                break;
            }
            current = outermost[target];
            if let Some(position) = path.iter().position(|&group| group == current) {
                current = contract(&mut groups, &path.split_off(position), root);
                outermost
                    .iter_mut()
                    .for_each(|group| *group = groups[*group].parent.unwrap_or(*group));
            }
        }
        path.into_iter().for_each(|group| groups[group].reaches_root = true);
    }
    // From the outside in: a group's exit replaces those of the groups that hold its source.
    let (mut targets, mut replaced) = (vec![root; root], vec![false; groups.len()]);
    for (index, group) in groups.iter().enumerate().rev() {
        if !replaced[index] {
            let (source, target, _) = group.taken;
            targets[source] = target;
            let holders = std::iter::successors(Some(source), |&inner| groups[inner].parent);
            holders.take_while(|&inner| inner != index).for_each(|inner| replaced[inner] = true);
        }
    }
    targets
}

/// Adds a group for a cycle. Leaving it costs what the new link costs beyond the one it breaks.
fn contract(groups: &mut Vec<Group>, cycle: &[usize], root: usize) -> usize {
    let index = groups.len();
    let mut exits = vec![(f64::INFINITY, 0); root + 1];
    for &member in cycle {
        let member = &mut groups[member];
        member.parent = Some(index);
        for (best, (cost, source)) in exits.iter_mut().zip(std::mem::take(&mut member.exits)) {
            if cost - member.taken.2 < best.0 {
                *best = (cost - member.taken.2, source);
            }
        }
    }
    groups.push(Group::new(exits));
    index
}
