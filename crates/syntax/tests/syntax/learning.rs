//! The cut model on whole reviews: as shipped, as trained anew, and as a project teaches it.

use clausa_corpus::{Code, Job, Review, Span, TextIndex};
use clausa_syntax::training::{CutModel, CutScores, shipped, train_cuts};
use clausa_syntax::{Example, Splitter, cut_probabilities, split, splitter};

type Cutting = fn(&str) -> Vec<Span>;
type Retyping = fn(&str) -> String;

/// Texts that the shipped cut model never saw.
fn texts(first: usize, count: usize) -> impl Iterator<Item = String> {
    let lines = include_str!("../../../../assets/starter/invented-reviews.jsonl").lines();
    lines.skip(first).take(count).map(|line| serde_json::from_str::<Review>(line).unwrap().text)
}

fn f1(splitter: &Splitter, reviews: &[(String, Vec<Span>)]) -> f64 {
    let starts = |clauses: &[Span]| clauses.iter().map(|clause| clause.start).collect::<Vec<_>>();
    let mut scores = CutScores::default();
    for (text, clauses) in reviews {
        scores.add(&starts(&splitter.split(text)), &starts(clauses));
    }
    2.0 * scores.recall.right as f64 / (scores.precision.total + scores.recall.total) as f64
}

fn cut_by(cutting: Cutting, first: usize, count: usize) -> Vec<(String, Vec<Span>)> {
    texts(first, count).map(|text| (text.clone(), cutting(&text))).collect()
}

fn examples(reviews: Vec<(String, Vec<Span>)>, is_mended: bool) -> Vec<Example> {
    reviews.into_iter().map(|(text, clauses)| Example { text, clauses, is_mended }).collect()
}

fn taught(examples: &[Example]) -> Splitter<'static> {
    splitter().taught(examples, &Job::quiet()).unwrap()
}

/// The shipped clauses, each joined to the one before unless `keeps` the cut between them.
fn joined(text: &str, keeps: impl Fn(&str, &str) -> bool) -> Vec<Span> {
    let (index, mut clauses) = (TextIndex::new(text), Vec::<Span>::new());
    for clause in split(text) {
        match clauses.last_mut() {
            Some(last) if !keeps(index.slice(*last), index.slice(clause)) => last.end = clause.end,
            _ => clauses.push(clause),
        }
    }
    clauses
}

fn sentences(text: &str) -> Vec<Span> {
    joined(text, |before, _| before.ends_with(['.', '!', '?']))
}

/// The shipped cuts, and one at every comma and "and".
fn finer(text: &str) -> Vec<Span> {
    let index = TextIndex::new(text);
    let cuts = cut_probabilities(text).into_iter().filter(|cut| {
        cut.probability > 0.5
            || index.slice(Span::new(0, cut.at)).ends_with(", ")
            || index.slice(Span::new(cut.at, index.len())).starts_with("and ")
    });
    let edges: Vec<_> =
        [0].into_iter().chain(cuts.map(|cut| cut.at)).chain([index.len()]).collect();
    edges.windows(2).map(|pair| index.trim(Span::new(pair[0], pair[1]))).collect()
}

#[test]
fn careless_typing_is_cut_much_as_careful_typing_is() {
    let styles: [(Retyping, &str, f64); 4] = [
        (str::to_owned, "", 0.95),
        (str::to_lowercase, " ", 0.95),
        (|clause| clause.trim_end_matches(['.', '!', '?']).to_owned(), " ", 0.92),
        (|clause| clause.replace(['.', '!', '?', ','], "").to_lowercase(), " ", 0.75),
    ];
    for (style, (retype, gap, least)) in styles.into_iter().enumerate() {
        let retyped = cut_by(split, 0, 40).into_iter().map(|(text, clauses)| {
            let (index, mut typed, mut spans) = (TextIndex::new(&text), String::new(), Vec::new());
            for clause in clauses.into_iter().map(|clause| retype(index.slice(clause))) {
                let start = typed.chars().count();
                spans.push(Span::new(start, start + clause.chars().count()));
                typed.extend([
                    clause.as_str(),
                    if clause.ends_with(['.', ',']) { gap } else { " " },
                ]);
            }
            (typed, spans)
        });
        let score = f1(&splitter(), &retyped.collect::<Vec<_>>());
        assert!(score > least, "style {style}: {score}");
    }
}

#[test]
fn a_project_in_another_style_comes_to_be_cut_in_it() {
    for cutting in [sentences as Cutting, finer] {
        let unseen = cut_by(cutting, 100, 40);
        let splitter = taught(&examples(cut_by(cutting, 0, 50), true));
        let (before, after) = (f1(&clausa_syntax::splitter(), &unseen), f1(&splitter, &unseen));
        assert!(before < 0.9 && after > 0.94, "from {before} to {after}");
    }
}

#[test]
fn unchanged_cuts_teach_a_style_but_not_an_earlier_splitters_mistakes() {
    let given = taught(&examples(cut_by(sentences, 0, 50), false));
    assert!(f1(&given, &cut_by(sentences, 100, 40)) > 0.94);

    let misses_but: Cutting = |text| joined(text, |_, after| !after.starts_with("but"));
    let put_up_with = taught(&examples(cut_by(misses_but, 0, 50), false));
    assert_eq!((put_up_with.examples(), f1(&put_up_with, &cut_by(split, 100, 40))), (0, 1.0));
    let buts = |splitter: Splitter| {
        let count = |text: String| {
            let index = TextIndex::new(&text);
            splitter.split(&text).iter().filter(|&&c| index.slice(c).starts_with("but")).count()
        };
        texts(100, 40).map(count).sum::<usize>()
    };
    let (before, after) =
        (buts(splitter()), buts(taught(&examples(cut_by(misses_but, 0, 50), true))));
    assert!(after * 2 < before, "from {before} to {after}");
}

#[test]
fn a_few_odd_reviews_change_little() {
    let unseen = cut_by(split, 100, 40);
    let alone = f1(&taught(&examples(cut_by(sentences, 0, 1), true)), &unseen);
    let mut among_others = examples(cut_by(sentences, 0, 3), true);
    among_others.extend(examples(cut_by(split, 3, 50), false));
    let outvoted = f1(&taught(&among_others), &unseen);
    assert!(alone > 0.97 && outvoted > 0.97, "{alone}, {outvoted}");
}

#[test]
fn learning_is_repeatable_bounded_and_can_be_cancelled() {
    let (few, text) = (examples(cut_by(sentences, 0, 5), true), &texts(100, 1).collect::<String>());
    assert_eq!(taught(&few).cut_probabilities(text), taught(&few).cut_probabilities(text));
    let text = format!("Good bed, kind staff.{}", " ".repeat(100_000));
    let long = examples(vec![(text, vec![Span::new(0, 21)]); 5], true);
    assert_eq!(taught(&long).examples(), 2);
    let job = Job::quiet();
    job.cancel();
    assert_eq!(splitter().taught(&few, &job).err().unwrap().code, Code::Cancelled);
}

#[test]
fn text_that_the_clauses_leave_out_teaches_nothing() {
    let mut reviews = cut_by(split, 0, 50);
    reviews.iter_mut().for_each(|(_, clauses)| clauses.truncate(2));
    assert!(f1(&taught(&examples(reviews, true)), &cut_by(split, 100, 40)) > 0.98);
}

#[test]
fn training_is_repeatable_and_its_file_holds_what_it_learned() {
    let train =
        |count| train_cuts(shipped(), &cut_by(sentences, 0, count), |_| ()).to_bytes().unwrap();
    assert!(train(3) == train(3));
    let bytes = train(40);
    let model = CutModel::from_bytes(&bytes).unwrap();
    let score = f1(&Splitter::new(shipped(), &model), &cut_by(sentences, 100, 40));
    assert!(score > 0.9, "{score}");
    assert!(CutModel::from_bytes(&bytes[..bytes.len() / 2]).is_err());
}
