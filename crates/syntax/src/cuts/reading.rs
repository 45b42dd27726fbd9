//! A text as the cut model reads it.

use clausa_corpus::Span;

use super::cues::cues;
use super::parsed::Parsed;
use super::places::{Place, places};
use crate::model::Model;
use crate::network::Passage;

/// The network reads so many tokens at a time, so that its memory stays flat.
const WINDOW: usize = 400;
/// How many more it sees on each side.
const MARGIN: usize = 40;

pub struct Reading<'a> {
    text: Parsed<'a>,
    pub places: Vec<Place>,
}

impl<'a> Reading<'a> {
    pub fn new(parser: &Model, text: &'a str) -> Self {
        let text = Parsed::new(parser, text);
        Self { places: places(&text, &parser.tagger.lexicon), text }
    }

    /// The places that no rule decides.
    pub fn open_places(&self) -> Vec<usize> {
        (0..self.places.len()).filter(|&at| self.places[at].ruled.is_none()).collect()
    }

    /// Some places in order, in runs, each with what the network reads for it.
    pub fn passages<'p>(
        &self,
        places: &'p [usize],
    ) -> impl Iterator<Item = (&'p [usize], Passage)> {
        let token = |&place: &usize| self.places[place].token;
        places.chunk_by(move |a, b| token(a) / WINDOW == token(b) / WINDOW).map(move |run| {
            let start = token(&run[0]).saturating_sub(MARGIN);
            let end = self.text.tokens.len().min(token(&run[run.len() - 1]) + MARGIN);
            let tokens = (start..end).map(|at| self.text.features(at)).collect();
            (run, Passage { tokens, places: run.iter().map(|at| token(at) - start).collect() })
        })
    }

    pub fn cues(&self, place: usize) -> Vec<u32> {
        cues(&self.text, &self.places, place)
    }

    /// `None` where the clauses leave a gap.
    pub fn is_cut(&self, place: usize, clauses: &[Span]) -> Option<bool> {
        self.places[place].is_cut(&self.text, clauses)
    }

    /// The code point at which a clause would start.
    pub fn start(&self, place: usize) -> usize {
        self.text.tokens[self.places[place].token].span.start
    }

    /// The clauses that cuts at these places make.
    pub fn clauses(&self, cuts: impl Iterator<Item = usize>) -> Vec<Span> {
        let tokens = &self.text.tokens;
        let starts = [0].into_iter().chain(cuts.map(|at| self.places[at].token));
        let edges: Vec<usize> = starts.chain([tokens.len()]).collect();
        let span =
            |pair: &[usize]| Span::new(tokens[pair[0]].span.start, tokens[pair[1] - 1].span.end);
        edges.windows(2).filter(|pair| pair[0] < pair[1]).map(span).collect()
    }
}
