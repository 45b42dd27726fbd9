//! Trains the four parts of the model. The same files give the same bytes.

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::learner::Learner;
use super::noise::Style;
use super::treebank::Sentence;
use crate::model::Model;
use crate::parser::{LEFT, MOVES, SHIFT, State};
use crate::run_ons::Stretch;
use crate::spelling::is_among;
use crate::tagger::{self, Lexicon, Tagged, Tagger};
use crate::tokens::tokenise;
use crate::weights::Weights;
use crate::word::{Penn, Relation, Tag};
use crate::{labeller, sentences};

const FOLDS: usize = 4;
/// How many sentences in a row go to one fold, and make one run-on text.
const BLOCK: usize = 6;
const TAGGER_EPOCHS: usize = 6;
const PARSER_EPOCHS: usize = 10;
const LABELLER_EPOCHS: usize = 4;
const RUN_ON_EPOCHS: usize = 5;

/// A sentence with the tags of a tagger that never saw it, so that they are as wrong as in use.
struct Example {
    gold: Sentence,
    words: Vec<Tagged>,
}

/// The features of a place between two words, and whether a sentence starts there.
type Place = (Vec<u32>, bool);

/// `reviews` are texts cut into clauses, which teach the run-on model alone.
pub fn train(treebank: &[Sentence], reviews: &[Vec<String>], report: impl Fn(&str)) -> Model {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let (mut examples, mut places) = (Vec::new(), Vec::new());
    for fold in 0..FOLDS {
        report(&format!("Tagging fold {} of {FOLDS}", fold + 1));
        let blocks = |held_out: bool| {
            let blocks = treebank.chunks(BLOCK).enumerate();
            blocks.filter(move |(at, _)| (at % FOLDS == fold) == held_out).map(|(_, block)| block)
        };
        let tagger = train_tagger(&blocks(false).collect::<Vec<_>>(), random);
        for block in blocks(true) {
            let mut sentences = block.to_vec();
            for sentence in block {
                if random.random_bool(0.5) {
                    sentences.push(sentence.roughened(random));
                }
            }
            examples.extend(sentences.into_iter().map(|gold| {
                let forms = gold.forms();
                Example { words: Tagged::all(&forms, &tagger.tag(&forms)), gold }
            }));
            add_places(&block.iter().map(Sentence::text).collect::<Vec<_>>(), &tagger, &mut places);
        }
    }
    report("Training the tagger");
    let tagger = train_tagger(&treebank.chunks(BLOCK).collect::<Vec<_>>(), random);
    report("Training the run-on model");
    for review in reviews {
        add_places(&statements(review), &tagger, &mut places);
    }
    let run_ons = train_run_ons(places, random);
    report("Training the parser");
    let parser = train_parser(&mut examples, random);
    report("Training the labeller");
    let labeller = train_labeller(&mut examples, random);
    Model { tagger, parser, labeller, run_ons }
}

/// Rare words are left out, so that training meets unknown words too.
fn lexicon(blocks: &[&[Sentence]]) -> Lexicon {
    let mut counts: BTreeMap<u32, BTreeMap<Tag, usize>> = BTreeMap::new();
    for sentence in blocks.iter().copied().flatten() {
        for (form, word) in sentence.forms().iter().zip(&sentence.words) {
            *counts.entry(form.word as u32).or_default().entry(word.tag).or_default() += 1;
        }
    }
    let entries = counts.into_iter().filter_map(|(word, tags)| {
        let total: usize = tags.values().sum();
        let usual = tags.into_iter().filter(|&(_, count)| count * 12 >= total);
        (total >= 4).then(|| (word, usual.map(|(tag, _)| 1 << tag as u32).sum()))
    });
    Lexicon(entries.collect())
}

fn train_tagger(blocks: &[&[Sentence]], random: &mut ChaCha8Rng) -> Tagger {
    let lexicon = lexicon(blocks);
    let words = blocks.iter().copied().flatten().flat_map(|sentence| &sentence.words);
    let mut classes: Vec<(Tag, Penn)> = words.map(|word| (word.tag, word.penn)).collect();
    classes.sort_unstable();
    classes.dedup();
    // A class is stored in a byte. English treebanks use about a hundred pairs of tags.
    classes.truncate(u8::MAX.into());
    let mut learner = Learner::new(classes.len());
    for _ in 0..TAGGER_EPOCHS {
        let mut sentences: Vec<Sentence> = blocks.iter().copied().flatten().cloned().collect();
        for block in blocks {
            // The run-on model reads the tags of sentences that were run together.
            if random.random_bool(0.4) {
                let words = block.iter().flat_map(|sentence| sentence.roughened(random).words);
                sentences.push(Sentence { words: words.collect(), ..Sentence::default() });
            }
        }
        sentences.shuffle(random);
        for sentence in sentences {
            tagger::walk(&sentence.forms(), &lexicon, |index, features| {
                let gold = (sentence.words[index].tag, sentence.words[index].penn);
                learner.learn(features, |_| true, |class| classes[class] == gold).0
            });
        }
    }
    Tagger { classes, lexicon, weights: learner.finish(1.5) }
}

/// Joins each clause that starts with a conjunction to the one before: the rules make those cuts.
fn statements(clauses: &[String]) -> Vec<String> {
    let joiners = "and but so as because although though since which when if with";
    let continues = |clause: &str| clause.split(' ').next().is_some_and(|w| is_among(w, joiners));
    clauses.chunk_by(|_, next| continues(next)).map(|parts| parts.join(" ")).collect()
}

fn add_places(sentences: &[String], tagger: &Tagger, places: &mut Vec<Place>) {
    for style in Style::ALL {
        let (text, starts) = style.join(sentences);
        let tokens = tokenise(&text);
        let breaks = sentences::breaks(&tokens, &tagger.lexicon);
        for range in sentences::ranges(&breaks) {
            Stretch::new(&tokens, &breaks, range.clone(), tagger).walk(|index, features| {
                let is_start = starts.contains(&tokens[range.start + index].span.start);
                places.push((features.to_vec(), is_start));
                is_start
            });
        }
    }
}

fn train_run_ons(mut places: Vec<Place>, random: &mut ChaCha8Rng) -> Weights {
    let mut learner = Learner::new(2);
    for _ in 0..RUN_ON_EPOCHS {
        places.shuffle(random);
        for (features, is_start) in &places {
            learner.learn(features, |_| true, |class| class == usize::from(*is_start));
        }
    }
    learner.finish(1.5)
}

/// How many gold arcs a move puts out of reach: the arc-hybrid dynamic oracle.
fn cost(state: &State, gold: &Sentence, step: usize) -> usize {
    let head = |word: usize| gold.words[word].head;
    let (stack, next) = (&state.stack, state.next);
    if step == SHIFT {
        let below_top = &stack[..stack.len().saturating_sub(1)];
        // The root must end at the bottom of the stack.
        let loses_head = head(next).map_or(!stack.is_empty(), |head| below_top.contains(&head));
        return usize::from(loses_head)
            + stack.iter().filter(|&&at| head(at) == Some(next)).count();
    }
    let top = stack[stack.len() - 1];
    let under = stack.len().checked_sub(2).map(|at| stack[at]);
    let loses_head = match head(top) {
        None => under.is_none(),
        Some(head) if step == LEFT => head > next || Some(head) == under,
        Some(head) => head >= next,
    };
    usize::from(loses_head) + (next..gold.words.len()).filter(|&at| head(at) == Some(top)).count()
}

fn train_parser(examples: &mut [Example], random: &mut ChaCha8Rng) -> Weights {
    let mut learner = Learner::new(MOVES);
    let mut features = Vec::new();
    for epoch in 0..PARSER_EPOCHS {
        examples.shuffle(random);
        for Example { gold, words } in examples.iter() {
            let mut state = State::new(words);
            while !state.is_done() {
                state.features(&mut features);
                let costs: [usize; MOVES] = std::array::from_fn(|step| {
                    if state.allows(step) { cost(&state, gold, step) } else { usize::MAX }
                });
                let least = costs.into_iter().min();
                let allowed = |step| state.allows(step);
                let (guess, good) =
                    learner.learn(&features, allowed, |at| Some(costs[at]) == least);
                // Following its own mistakes teaches the parser to recover from them.
                state.apply(if epoch > 0 && random.random_bool(0.9) { guess } else { good });
            }
        }
    }
    learner.finish(3.0)
}

fn train_labeller(examples: &mut [Example], random: &mut ChaCha8Rng) -> Weights {
    let mut learner = Learner::new(Relation::ALL.len());
    for _ in 0..LABELLER_EPOCHS {
        examples.shuffle(random);
        for Example { gold, words } in examples.iter() {
            let heads: Vec<_> = gold.words.iter().map(|word| word.head).collect();
            labeller::walk(words, &heads, |index, features| {
                let right = |class| class == gold.words[index].relation as usize;
                Relation::ALL[learner.learn(features, |_| true, right).0]
            });
        }
    }
    learner.finish(1.5)
}
