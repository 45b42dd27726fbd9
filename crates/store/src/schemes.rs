//! Combines changes that two copies made to the scheme apart.

use std::collections::BTreeSet;

use clausa_corpus::Scheme;

/// Takes from `current` each of the fields that the author left as they saw it.
macro_rules! keep_untouched {
    ($new:ident, $seen:ident, $current:ident: $($field:ident),*) => {
        $(if $new.$field == $seen.$field {
            $new.$field.clone_from(&$current.$field);
        })*
    };
}

/// Applies the change from `seen` to `new` to a scheme that has meanwhile become `current`.
/// Every label and link type of either side stays. Where both changed one field, `new` stands.
pub(crate) fn combine(current: &Scheme, seen: &Scheme, mut new: Scheme) -> Scheme {
    if current == seen {
        return new;
    }
    keep_untouched!(new, seen, current: name);
    for theirs in &current.labels {
        let Some(index) = new.label_index(&theirs.id) else {
            new.labels.push(theirs.clone());
            continue;
        };
        let (own, Some(before)) = (&mut new.labels[index], seen.label(&theirs.id)) else {
            continue;
        };
        keep_untouched!(own, before, theirs: name, key, color, definition, examples, at_most);
        keep_untouched!(own, before, theirs: targets, needs_link, retired, merged_into);
        if let (Some(own), Some(before)) = (&mut own.targets, &before.targets) {
            for target in theirs.targets.iter().flatten() {
                if !before.contains(target) && !own.contains(target) {
                    own.push(target.clone());
                }
            }
        }
    }
    for theirs in &current.link_types {
        match (new.link_type_index(&theirs.id), seen.link_type_index(&theirs.id)) {
            (None, _) => new.link_types.push(theirs.clone()),
            (Some(own), Some(before)) => {
                let (own, before) = (&mut new.link_types[own], &seen.link_types[before]);
                keep_untouched!(own, before, theirs: name, definition, retired, merged_into);
            }
            (Some(_), None) => {}
        }
    }
    // Each side gave its new label the first free key. A blank one is filled in below.
    let mut keys = BTreeSet::new();
    for label in &mut new.labels {
        if !keys.insert(label.key.clone()) {
            label.key.clear();
        }
    }
    untangle(new.labels.iter_mut().map(|l| (l.id.as_str(), &mut l.merged_into)).collect());
    untangle(new.link_types.iter_mut().map(|k| (k.id.as_str(), &mut k.merged_into)).collect());
    current.revised_to(new.clone()).unwrap_or(new)
}

/// Follows each merge to its end, and drops one merge of each cycle.
fn untangle(mut merges: Vec<(&str, &mut Option<String>)>) {
    for index in 0..merges.len() {
        for _ in 0..merges.len() {
            let target = merges.iter().find(|(id, _)| Some(*id) == merges[index].1.as_deref());
            let Some(onward) = target.and_then(|(_, into)| (**into).clone()) else { break };
            *merges[index].1 = (onward != merges[index].0).then_some(onward);
        }
    }
}
