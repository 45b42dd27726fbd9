use clausa_corpus::{Argument, Link, Scheme, Span};
use clausa_ranker::{Example, Layout, Ranker, nearest_target};

struct Case {
    layout: Layout,
    clauses: Vec<Span>,
    labels: Vec<Option<String>>,
    links: Vec<Link>,
}

impl Case {
    /// One letter a clause: Major claim, Claim, Premise, Other, or `-` for none.
    fn new(letters: &str, links: &[(usize, usize)]) -> Self {
        let clauses: Vec<_> = (0..letters.len()).map(|i| Span::new(i * 4, i * 4 + 3)).collect();
        let label = |letter| {
            ["major_claim", "claim", "premise", "other"]
                .get("MCPO".find(letter)?)
                .map(|id| id.to_string())
        };
        Self {
            layout: Layout::new(&"ab. ".repeat(letters.len()), &clauses, None),
            clauses,
            labels: letters.chars().map(label).collect(),
            links: links
                .iter()
                .map(|&(source, target)| Link { source, target, kind: "support".into() })
                .collect(),
        }
    }

    fn argument(&self) -> Argument<'_> {
        Argument { clauses: &self.clauses, labels: &self.labels, links: &self.links }
    }

    fn example(&self) -> Example<'_> {
        Example { layout: &self.layout, argument: self.argument() }
    }

    fn targets(&self, ranker: &Ranker, scheme: &Scheme, source: usize) -> Vec<usize> {
        let ranking = ranker.rank(scheme, &self.layout, self.argument(), source);
        let total = ranking.targets.iter().map(|target| target.1).sum::<f32>() + ranking.no_link;
        assert!((total - 1.0).abs() < 1e-5, "{ranking:?}");
        ranking.targets.iter().map(|target| target.0).collect()
    }
}

#[test]
fn an_untrained_ranker_follows_the_rule() {
    let scheme = Scheme::hotel();
    for (letters, source, expected) in [
        ("MCCP", 3, Some(2)),
        ("CMOP", 3, Some(0)),
        ("MPC", 1, Some(0)),
        ("PPMC", 0, Some(3)),
        ("CCM", 0, Some(2)),
        ("CC", 1, None),
        ("CO", 1, None),
        ("C-", 1, None),
    ] {
        let case = Case::new(letters, &[]);
        assert_eq!(nearest_target(&scheme, case.argument(), source), expected, "{letters}");
        assert_eq!(
            case.targets(&Ranker::default(), &scheme, source).first().copied(),
            expected,
            "{letters}"
        );
    }
}

#[test]
fn it_learns_a_habit_that_the_rule_gets_wrong() {
    let scheme = Scheme::hotel();
    let reasons_first = Case::new("CPCPC", &[(1, 2), (3, 4)]);
    let examples: Vec<_> = (0..20).map(|_| reasons_first.example()).collect();
    let ranker = Ranker::default().trained(&scheme, &examples);
    assert_eq!(Case::new("OCPC", &[]).targets(&ranker, &scheme, 2), [3, 1]);
}

#[test]
fn one_odd_example_does_not_overturn_the_prior() {
    let scheme = Scheme::hotel();
    let usual = Case::new("CPCP", &[(1, 0), (3, 2)]);
    let prior =
        Ranker::default().trained(&scheme, &(0..50).map(|_| usual.example()).collect::<Vec<_>>());
    let ranker = prior.trained(&scheme, &[Case::new("CPC", &[(1, 2)]).example()]);
    assert_eq!(Case::new("CPC", &[]).targets(&ranker, &scheme, 1), [0, 2]);
}

#[test]
fn it_learns_when_claims_go_unlinked() {
    let scheme = Scheme::hotel();
    let unlinked = Case::new("MCC", &[]);
    let ranker = Ranker::default()
        .trained(&scheme, &(0..20).map(|_| unlinked.example()).collect::<Vec<_>>());
    assert!(ranker.rank(&scheme, &unlinked.layout, unlinked.argument(), 1).no_link > 0.8);
}

#[test]
fn no_target_makes_a_cycle_and_a_far_major_claim_is_in_reach() {
    let essay = Scheme::built_in("essay").unwrap();
    assert_eq!(Case::new("CPPP", &[(2, 1), (3, 2)]).targets(&Ranker::default(), &essay, 1), [0]);
    let long = Case::new(&format!("M{}P", "C".repeat(40)), &[]);
    assert!(long.targets(&Ranker::default(), &Scheme::hotel(), 41).contains(&0));
}
