//! Parsed text, as the neural models take it.

use clausa_corpus::Span;
use clausa_syntax::Word;

/// A clause's text and its dependency tree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Component {
    pub text: String,
    pub words: Vec<Node>,
}

/// A word in a dependency tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    /// In code points of the component's text.
    pub span: Span,
    /// The position of its head among the component's words, or `None` for a root.
    pub head: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Pair<'a> {
    pub source: &'a Component,
    pub target: &'a Component,
}

/// A review, cut into clauses.
#[derive(Clone, Copy, Debug)]
pub struct Passage<'a> {
    pub text: &'a str,
    pub clauses: &'a [Span],
    /// One for each clause.
    pub components: &'a [Component],
}

impl Component {
    pub fn new(text: &str, words: &[Word]) -> Self {
        let words = words.iter().map(|word| Node { span: word.span, head: word.head });
        Self { text: text.to_owned(), words: words.collect() }
    }

    pub fn parse(text: &str) -> Self {
        Self::new(text, &clausa_syntax::parse(text))
    }
}

impl<'a> From<&'a [Component; 2]> for Pair<'a> {
    fn from([source, target]: &'a [Component; 2]) -> Self {
        Self { source, target }
    }
}
