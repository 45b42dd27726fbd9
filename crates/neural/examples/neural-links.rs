//! Trains DPGNN on the links of a corpus file, and scores it on those of others, pair given.
//!
//! Usage: `neural-links [--train FILE] [--reviews N] [--negatives N] [--start MODEL] [--out MODEL]
//! [--encoder NAME] [--settings JSON] SCORED.jsonl...`

use std::collections::HashMap;
use std::error::Error;
use std::ops::ControlFlow;

use clausa_corpus::score::Classes;
use clausa_corpus::{Argument, Link, Review, Scheme, TextIndex};
use clausa_neural::{
    Component, DEFAULT_ENCODER, DeviceChoice, Dpgnn, Encoder, Node, Pair, Settings,
    download_encoder, find_encoder,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const CLASSES: [&str; 3] = ["support", "attack", "no link"];
const NO_LINK: usize = 2;
const OPTIONS: [&str; 7] = ["train", "reviews", "negatives", "start", "out", "encoder", "settings"];

fn main() -> Result<()> {
    let (mut options, mut scored) = (HashMap::new(), Vec::new());
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.strip_prefix("--") {
            Some(name) if OPTIONS.contains(&name) => {
                options
                    .insert(name.to_owned(), arguments.next().ok_or("an option lacks its value")?);
            }
            Some(name) => return Err(format!("--{name} is none of {OPTIONS:?}").into()),
            None => scored.push(argument),
        }
    }
    let number = |name, default| options.get(name).map_or(Ok(default), |value| value.parse());
    let negatives = number("negatives", 1)?;
    let name = options.get("encoder").map_or(DEFAULT_ENCODER, String::as_str);
    let folder = match find_encoder(name) {
        Some(folder) => folder,
        None => download_encoder(name, &mut |_, _| ControlFlow::Continue(()))?,
    };
    let encoder = Encoder::load(&folder, DeviceChoice::Auto)?;

    let mut model = match options.get("start") {
        Some(file) => Some(Dpgnn::from_bytes(&std::fs::read(file)?, &encoder)?),
        None => None,
    };
    if let Some(file) = options.get("train") {
        let settings: Settings = serde_json::from_str(options.get("settings").map_or("{}", |s| s))?;
        let corpus = Corpus::read(file, number("reviews", usize::MAX)?, negatives)?;
        let (classes, examples) = (CLASSES.map(String::from), corpus.examples());
        eprintln!("training on {} pairs", examples.len());
        let go_on = &mut |_| ControlFlow::Continue(());
        model = Some(Dpgnn::train(
            &encoder,
            &classes,
            &examples,
            &[],
            model.as_ref(),
            &settings,
            go_on,
        )?);
    }
    let model = model.ok_or("give --train FILE, --start MODEL or both")?;
    if model.classes().len() != CLASSES.len() || model.classes()[..NO_LINK] != CLASSES[..NO_LINK] {
        return Err(format!("the model's classes are not {CLASSES:?}").into());
    }
    if let Some(file) = options.get("out") {
        std::fs::write(file, model.to_bytes()?)?;
    }
    for file in scored {
        println!(
            "{file}: {}",
            score(&model, &encoder, &Corpus::read(&file, usize::MAX, negatives)?)?
        );
    }
    Ok(())
}

/// Clauses, and pairs of them as source, target and class.
#[derive(Default)]
struct Corpus {
    clauses: Vec<Component>,
    pairs: Vec<(usize, usize, usize)>,
}

impl Corpus {
    fn read(file: &str, reviews: usize, negatives: usize) -> Result<Self> {
        let text = std::fs::read_to_string(file).map_err(|cause| format!("{file}: {cause}"))?;
        let (mut corpus, scheme) = (Self::default(), Scheme::hotel());
        for review in serde_json::Deserializer::from_str(&text).into_iter::<Review>().take(reviews)
        {
            let review = review?;
            review.validate()?;
            let index = TextIndex::new(&review.text);
            for annotation in review.settled_annotations() {
                let (argument, first) =
                    (annotation.argument(&review.clauses), corpus.clauses.len());
                corpus
                    .clauses
                    .extend(argument.clauses.iter().map(|&span| parse(index.slice(span))));
                for link in argument.links {
                    let class = CLASSES.iter().position(|&class| class == link.kind);
                    let class = class.ok_or_else(|| format!("{} is no link type", link.kind))?;
                    corpus.pairs.push((first + link.source, first + link.target, class));
                    for wrong in wrong_targets(&scheme, argument, link).into_iter().take(negatives)
                    {
                        corpus.pairs.push((first + link.source, first + wrong, NO_LINK));
                    }
                }
            }
        }
        Ok(corpus)
    }

    fn examples(&self) -> Vec<(Pair<'_>, usize)> {
        let pair =
            |source, target| Pair { source: &self.clauses[source], target: &self.clauses[target] };
        self.pairs.iter().map(|&(source, target, class)| (pair(source, target), class)).collect()
    }
}

fn parse(text: &str) -> Component {
    let words = clausa_syntax::parse(text).into_iter();
    let words = words.map(|word| Node { span: word.span, head: word.head }).collect();
    Component { text: text.to_owned(), words }
}

/// Stands in for the ranker's shortlist: targets that the scheme allows, nearest first.
fn wrong_targets(scheme: &Scheme, argument: Argument<'_>, link: &Link) -> Vec<usize> {
    let allowed = |&target: &usize| match (argument.label(link.source), argument.label(target)) {
        (Some(source), Some(target)) => scheme.may_link(source, target),
        _ => false,
    };
    let others = (0..argument.clauses.len()).filter(|&at| at != link.source && at != link.target);
    let mut targets: Vec<usize> = others.filter(allowed).collect();
    targets.sort_by_key(|target| target.abs_diff(link.source));
    targets
}

fn score(model: &Dpgnn, encoder: &Encoder, corpus: &Corpus) -> Result<String> {
    let (pairs, classes): (Vec<_>, Vec<_>) = corpus.examples().into_iter().unzip();
    let (mut types, mut attacks, mut links) = (Classes::default(), Vec::new(), Vec::new());
    for (scores, class) in model.score(encoder, &pairs)?.into_iter().zip(classes) {
        links.push((1.0 - scores[NO_LINK], class != NO_LINK));
        if class != NO_LINK {
            types.add(CLASSES[class], Some(CLASSES[usize::from(scores[1] > scores[0])]));
            attacks.push((scores[1] / (scores[0] + scores[1]), class == 1));
        }
    }
    let attack = types.0.get("attack").copied().unwrap_or_default();
    let figures = [
        ("macro-F1", types.macro_f1()),
        ("accuracy", types.accuracy()),
        ("attack F1", attack.f1()),
        ("precision", attack.precision()),
        ("recall", attack.recall()),
        ("AUC", area_under_curve(&attacks)),
        ("link AUC", area_under_curve(&links)),
    ];
    let shown = |(name, figure): (_, Option<f64>)| match figure {
        Some(figure) => format!("{name} {figure:.3}"),
        None => format!("{name} undefined"),
    };
    Ok(format!("{} links, {}", attacks.len(), figures.map(shown).join(", ")))
}

/// The chance that a true case scores above a false one.
fn area_under_curve(cases: &[(f32, bool)]) -> Option<f64> {
    let scores = |truth| cases.iter().filter(move |case| case.1 == truth).map(|case| case.0);
    let (mut wins, mut count) = (0.0, 0.0);
    for (high, low) in scores(true).flat_map(|high| scores(false).map(move |low| (high, low))) {
        wins += if high == low { 0.5 } else { f64::from(high > low) };
        count += 1.0;
    }
    (count > 0.0).then(|| wins / count)
}
