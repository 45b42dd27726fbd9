//! Checks an argument against its scheme's rules.

use serde::Serialize;
use ts_rs::TS;

use crate::{Argument, Label, Scheme};

/// One rule, broken at one clause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Breach {
    pub kind: BreachKind,
    pub clause: usize,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BreachKind {
    Unlabelled,
    TooMany,
    Unlinked,
    WrongTarget,
    SeveralLinks,
    Cycle,
}

impl Scheme {
    /// Every breach of the rules, in the order of the text.
    pub fn breaches(&self, argument: Argument<'_>) -> Vec<Breach> {
        let mut breaches = Vec::new();
        for clause in 0..argument.clauses.len() {
            let mut report = |kind, message| breaches.push(Breach { kind, clause, message });
            let links: Vec<_> =
                argument.links.iter().filter(|link| link.source == clause).collect();
            if links.len() > 1 {
                report(BreachKind::SeveralLinks, "A clause may have only one link.".into());
            }
            if !links.is_empty() && argument.leads_to(clause, clause) {
                report(BreachKind::Cycle, "This link is part of a cycle.".into());
            }
            let Some(id) = argument.label(clause) else {
                report(BreachKind::Unlabelled, "This clause has no label.".into());
                continue;
            };
            let Some(label) = self.label(id) else { continue };
            let name = &label.name;
            if let Some(limit) = label.at_most {
                let count = argument.labels.iter().flatten().filter(|other| *other == id).count();
                if count > limit {
                    let message = format!("“{name}” is used {count} times; the limit is {limit}.");
                    report(BreachKind::TooMany, message);
                }
            }
            if label.needs_link && links.is_empty() {
                report(BreachKind::Unlinked, format!("“{name}” needs a link."));
            }
            for target in links.iter().filter_map(|link| argument.label(link.target)) {
                if !self.may_link(id, target) {
                    report(BreachKind::WrongTarget, self.allowed_targets(label));
                }
            }
        }
        breaches
    }

    fn allowed_targets(&self, label: &Label) -> String {
        let targets = label.targets.iter().flatten().filter_map(|id| self.label(id));
        let names: Vec<_> = targets.map(|target| format!("“{}”", target.name)).collect();
        if names.is_empty() {
            format!("“{}” can't have a link.", label.name)
        } else {
            format!("“{}” may link only to {}.", label.name, names.join(" or "))
        }
    }
}
