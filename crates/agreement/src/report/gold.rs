//! Counts how gold was reached.

use std::collections::{BTreeMap, BTreeSet};

use clausa_corpus::{Review, Way};

use super::wording::{counted, number};

pub struct GoldCounts<'a> {
    /// Labels and links. `None` is for gold that came with no record.
    ways: BTreeMap<Option<Way>, [usize; 2]>,
    /// Clauses that gold leaves unlinked, where the votes don't settle that.
    unlinked: usize,
    open_reviews: usize,
    methods: BTreeSet<&'a str>,
}

impl<'a> GoldCounts<'a> {
    /// `None` where there is no gold.
    pub fn new(reviews: &'a [Review]) -> Option<Self> {
        let (ways, methods) = Default::default();
        let mut counts = Self { ways, unlinked: 0, open_reviews: 0, methods };
        for gold in reviews.iter().filter_map(Review::latest_gold) {
            if gold.is_open() {
                counts.open_reviews += 1;
                continue;
            }
            let reached = gold.reached.as_deref();
            counts.methods.extend(reached.and_then(|reached| reached.method.as_deref()));
            let link_way = |clause: usize| reached.and_then(|reached| reached.links[clause]);
            for clause in (0..gold.labels.len()).filter(|&clause| gold.labels[clause].is_some()) {
                counts.ways.entry(reached.and_then(|r| r.labels[clause])).or_default()[0] += 1;
            }
            let mut is_linked = vec![false; gold.labels.len()];
            for link in &gold.links {
                counts.ways.entry(link_way(link.source)).or_default()[1] += 1;
                is_linked[link.source] = true;
            }
            let unlinked = (0..is_linked.len()).filter(|&clause| !is_linked[clause]);
            counts.unlinked += unlinked.filter_map(link_way).filter(|w| !w.is_settled()).count();
        }
        (!counts.ways.is_empty() || counts.open_reviews > 0).then_some(counts)
    }

    /// The name and meaning of each way that occurs, and its labels and links.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let row = |(&way, both): (&Option<Way>, &[usize; 2])| {
            let words = describe(way).map(str::to_owned);
            words.into_iter().chain(both.map(number)).collect()
        };
        self.ways.iter().map(row).collect()
    }

    /// What the rows leave unsaid.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if !self.methods.is_empty() {
            let methods: Vec<_> = self.methods.iter().copied().collect();
            remarks.push(format!("The votes were counted by {}.", methods.join(" and ")));
        }
        remarks.extend(self.left_open());
        remarks
    }

    fn left_open(&self) -> impl Iterator<Item = String> {
        let unlinked = (self.unlinked > 0).then(|| {
            let clauses = counted(self.unlinked, "clause");
            format!("Gold has no link from {clauses} where the votes leave the link in dispute.")
        });
        let open = (self.open_reviews > 0).then(|| {
            let reviews = counted(self.open_reviews, "review");
            format!(
                "The gold of {reviews} breaks a rule, so it is unfinished and not counted here."
            )
        });
        unlinked.into_iter().chain(open)
    }
}

pub const HEAD: [&str; 4] = ["Reached", "Meaning", "Labels", "Links"];

fn describe(way: Option<Way>) -> [&'static str; 2] {
    match way {
        Some(Way::Unanimous) => ["unanimous", "Every annotator of the review gave it."],
        Some(Way::Majority) => ["majority", "It has more votes than any other answer."],
        Some(Way::Single) => ["single", "It is the only vote."],
        Some(Way::Ruled) => ["ruled", "The lead decided it."],
        Some(Way::Tie) => ["tie", "Still in dispute: another answer has as many votes."],
        Some(Way::Minority) => [
            "minority",
            "Still in dispute: an answer with more votes breaks a rule, or was weighed as less likely.",
        ],
        Some(Way::Open) => ["open", "It breaks a rule."],
        None => ["imported", "It came with no record of how it was reached."],
    }
}

/// How the gold in these reviews was reached, in a few sentences. `None` where they have none.
pub fn gold_summary(reviews: &[Review]) -> Option<String> {
    let counts = GoldCounts::new(reviews)?;
    let sentence = |(side, what): (usize, &str)| {
        let found = counts.ways.iter().filter(|(_, both)| both[side] > 0);
        let found: Vec<_> = found
            .map(|(&way, both)| format!("{} {}", number(both[side]), describe(way)[0]))
            .collect();
        (!found.is_empty()).then(|| format!("Gold’s {what}: {}.", found.join(", ")))
    };
    let mut sentences: Vec<_> =
        ["labels", "links"].into_iter().enumerate().filter_map(sentence).collect();
    if counts.ways.keys().flatten().any(|way| !way.is_settled()) {
        sentences.push("A tie or a minority is in dispute until the lead rules on it.".to_owned());
    }
    sentences.extend(counts.left_open());
    Some(sentences.join(" "))
}
