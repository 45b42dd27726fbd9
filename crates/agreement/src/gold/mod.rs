//! Turns a review's votes into gold that obeys the scheme's rules, and lists what is in dispute.

mod arborescence;
mod ballot;
mod dawid_skene;
mod decode;

use clausa_corpus::{
    Annotation, AnnotationKind, Link, Provenance, Review, Scheme, Shown, Status, Via,
};

use crate::ratings::{LabelSet, Ratings, last_rounds, outgoing_links};
use crate::{Dispute, DisputeLink, DisputeOption, Method, Ruling};
use ballot::{Ballot, Cast};
use dawid_skene::DawidSkene;
use decode::{Answer, Clause, Rules, decode};

/// How much each annotator's vote counts, learned from a corpus.
#[derive(Clone, Debug)]
pub struct Voters {
    method: Method,
    /// The labels at the time of fitting, which `counts` and `model` go by.
    labels: Vec<String>,
    counts: Vec<usize>,
    model: Option<DawidSkene>,
}

/// A review's votes, and the argument that they lead to.
struct Verdict<'a> {
    labels: LabelSet<'a>,
    clauses: Vec<Settled<'a>>,
}

struct Settled<'a> {
    ballot: Ballot<'a>,
    is_ruled: bool,
    label: usize,
    link: Option<Link>,
}

impl Voters {
    /// Learns from each annotator's last finished round. Existing gold plays no part.
    pub fn fit(scheme: &Scheme, reviews: &[Review], method: Method) -> Self {
        let ratings = Ratings::new(scheme, reviews);
        let mut counts = vec![0; ratings.labels.len()];
        for round in ratings.reviews.iter().flat_map(|rated| rated.last()) {
            round.labels.iter().flatten().for_each(|&label| counts[label] += 1);
        }
        let has_model = method == Method::DawidSkene && counts.len() > 1;
        let labels = ratings.labels.ids.iter().map(|&id| id.to_owned()).collect();
        Self { method, labels, counts, model: has_model.then(|| DawidSkene::fit(&ratings)) }
    }

    /// The likeliest argument that keeps the rulings and, as far as they allow, obeys the rules.
    /// It is round 1 by "gold". `None` where nobody has finished the review.
    ///
    /// The last ruling on a clause stands. A ruling on a clause that the review lacks is ignored,
    /// as is a ruled link to such a clause or to its own source.
    pub fn gold(&self, scheme: &Scheme, review: &Review, fixed: &[Ruling]) -> Option<Annotation> {
        let Verdict { labels, clauses } = self.verdict(scheme, review, fixed)?;
        let mut gold = Annotation::new("gold", Vec::new(), Vec::new());
        (gold.kind, gold.status) = (AnnotationKind::Gold, Some(Status::Finished));
        for Settled { ballot, is_ruled, label, link } in clauses {
            let id = labels.ids[label].to_owned();
            let shown = (!is_ruled).then(|| Shown {
                value: id.clone(),
                target: None,
                confidence: ballot.probabilities[label],
                model: self.method.name().to_owned(),
            });
            let via = if is_ruled { Via::Chosen } else { Via::Voted };
            gold.provenance.push(Some(Provenance { via, shown, active_ms: 0 }));
            gold.labels.push(Some(id));
            gold.links.extend(link);
        }
        Some(gold)
    }

    /// The clauses with no ruling where annotators differ in label or link, or where gold must
    /// take an answer that nobody gave. The most doubtful come first.
    pub fn disputes(&self, scheme: &Scheme, review: &Review, fixed: &[Ruling]) -> Vec<Dispute> {
        let Some(Verdict { labels, clauses }) = self.verdict(scheme, review, fixed) else {
            return Vec::new();
        };
        let open = clauses.iter().enumerate().filter(|(_, settled)| !settled.is_ruled);
        let mut disputes: Vec<_> =
            open.filter_map(|(c, settled)| settled.dispute(c, &labels)).collect();
        disputes.sort_by(|first, second| second.doubt.total_cmp(&first.doubt));
        disputes
    }

    fn verdict<'a>(
        &self,
        scheme: &'a Scheme,
        review: &'a Review,
        fixed: &'a [Ruling],
    ) -> Option<Verdict<'a>> {
        let rounds = last_rounds(review);
        let mut labels = LabelSet::new(scheme, rounds.iter().copied());
        fixed.iter().for_each(|ruling| labels.add(&ruling.label));
        if rounds.is_empty() || labels.ids.is_empty() {
            return None;
        }
        let fitted: Vec<_> =
            labels.ids.iter().map(|id| self.labels.iter().position(|l| l == id)).collect();
        let ballots = self.ballots(scheme, review, &rounds, &labels, &fitted);
        let rules = Rules::new(scheme, &labels.ids);
        let total = self.counts.iter().sum::<usize>() + labels.len();
        let price = |ballot: &Ballot, label: usize| {
            let frequency = (fitted[label].map_or(0, |l| self.counts[l]) + 1) as f64 / total as f64;
            let is_retired = scheme.label(labels.ids[label]).is_none_or(|label| label.retired);
            ballot.price(&rules, label, frequency, is_retired)
        };
        let ruling = |clause: usize| fixed.iter().rfind(|ruling| ruling.clause == clause);
        let ruled = |clause: usize| {
            let Ruling { label, link, .. } = ruling(clause)?;
            let target =
                link.as_ref().map(|link| link.0).filter(|&t| t != clause && t < ballots.len());
            Some(Clause::Ruled(Answer { label: labels.index(label)?, target }))
        };
        let clause = |(clause, ballot): (usize, &Ballot)| {
            let open =
                || Clause::Open((0..labels.len()).map(|label| price(ballot, label)).collect());
            ruled(clause).unwrap_or_else(open)
        };
        let answers = decode(&rules, &ballots.iter().enumerate().map(clause).collect::<Vec<_>>());

        let rank = |kind: &str| scheme.link_type_index(kind).unwrap_or(usize::MAX);
        let usual_type = scheme.link_types.iter().min_by_key(|kind| kind.retired);
        let mut clauses = Vec::with_capacity(answers.len());
        for (source, (ballot, Answer { label, target })) in
            ballots.into_iter().zip(answers).enumerate()
        {
            let link = target.and_then(|target| {
                let kind = match ruling(source) {
                    Some(ruling) => ruling.link.as_ref()?.1.as_str(),
                    None => ballot
                        .link_type(label, target, rank)
                        .or(usual_type.map(|k| k.id.as_str()))?,
                };
                Some(Link { source, target, kind: scheme.current_link_type(kind).to_owned() })
            });
            clauses.push(Settled { ballot, is_ruled: ruling(source).is_some(), label, link });
        }
        Some(Verdict { labels, clauses })
    }

    /// `fitted` has each label's number at the time of fitting, if it existed then.
    fn ballots<'a>(
        &self,
        scheme: &Scheme,
        review: &Review,
        rounds: &[&'a Annotation],
        labels: &LabelSet,
        fitted: &[Option<usize>],
    ) -> Vec<Ballot<'a>> {
        let mut casts: Vec<Vec<Cast>> = review.clauses.iter().map(|_| Vec::new()).collect();
        for &round in rounds {
            let annotator = round.annotator.as_str();
            let weight = self.model.as_ref().map_or(1.0, |m| m.accuracy(m.annotator(annotator)));
            let given = labels.on(round, review, &review.clauses).into_iter();
            for (casts, (label, link)) in
                casts.iter_mut().zip(given.zip(outgoing_links(scheme, round, review)))
            {
                casts.extend(label.map(|label| Cast { annotator, label, link, weight }));
            }
        }
        let ballot = |casts: Vec<Cast<'a>>| {
            let share = |label| {
                casts.iter().filter(|cast| cast.label == label).count() as f64
                    / casts.len().max(1) as f64
            };
            let shares = || (0..labels.len()).map(share).collect();
            Ballot { probabilities: self.posterior(&casts, fitted).unwrap_or_else(shares), casts }
        };
        casts.into_iter().map(ballot).collect()
    }

    /// `None` for a majority vote, and for a vote for a label that is newer than the model.
    fn posterior(&self, casts: &[Cast], fitted: &[Option<usize>]) -> Option<Vec<f64>> {
        let model = self.model.as_ref()?;
        let vote = |cast: &Cast| Some((model.annotator(cast.annotator), fitted[cast.label]?));
        let posterior = model.posterior(&casts.iter().map(vote).collect::<Option<Vec<_>>>()?);
        Some(fitted.iter().map(|label| label.map_or(0.0, |label| posterior[label])).collect())
    }
}

impl Settled<'_> {
    fn dispute(&self, clause: usize, labels: &LabelSet) -> Option<Dispute> {
        let casts = &self.ballot.casts;
        let mut answers = vec![(self.label, &self.link)];
        for cast in casts {
            if !answers.contains(&(cast.label, &cast.link)) {
                answers.push((cast.label, &cast.link));
            }
        }
        if answers.len() == 1 && !casts.is_empty() {
            return None;
        }
        let option = |(label, link): (usize, &Option<Link>)| {
            let voters = casts.iter().filter(|cast| cast.label == label && cast.link == *link);
            DisputeOption {
                label: labels.ids[label].to_owned(),
                link: link.as_ref().map(|l| DisputeLink { target: l.target, kind: l.kind.clone() }),
                annotators: voters.map(|cast| cast.annotator.to_owned()).collect(),
                probability: self.ballot.probability(label, link),
                decoded: label == self.label && *link == self.link,
            }
        };
        let mut options: Vec<_> = answers.into_iter().map(option).collect();
        let doubt = (1.0 - options[0].probability).max(0.0);
        options.sort_by(|first, second| second.probability.total_cmp(&first.probability));
        Some(Dispute { clause, doubt, options })
    }
}
