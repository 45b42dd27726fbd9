//! What the clause rules ask about a run of words. Each answer allows for a flawed tree.

use std::ops::Range;

use crate::boundary::{Break, Gap};
use crate::tagger::Lexicon;
use crate::tokens::{Kind, Token};
use crate::word::{Penn, Relation, Tag, Word};

/// How many tokens a rule looks at on each side, which keeps the time linear.
pub const REACH: usize = 40;
/// Words that lead into a statement, and never end one.
pub const LEAD_INS: &str = "and but so yet then plus however also";

pub fn is_subject(word: &Word) -> bool {
    matches!(word.relation, Relation::Nsubj | Relation::Expl | Relation::Csubj)
}

pub struct Sentence<'a> {
    pub tokens: &'a [Token<'a>],
    pub words: &'a [Word],
    breaks: &'a [Break],
    pub lexicon: &'a Lexicon,
    subjects: Vec<Option<usize>>,
}

impl<'a> Sentence<'a> {
    pub fn new(
        tokens: &'a [Token],
        words: &'a [Word],
        breaks: &'a [Break],
        lexicon: &'a Lexicon,
    ) -> Self {
        let mut subjects = vec![None; words.len()];
        for (index, word) in words.iter().enumerate().rev() {
            if let Some(head) = word.head.filter(|_| is_subject(word)) {
                subjects[head] = Some(index);
            }
        }
        Self { tokens, words, breaks, lexicon, subjects }
    }

    /// Whether `range` opens with a main clause that has a subject.
    pub fn states(&self, range: Range<usize>) -> bool {
        let Some(verb) =
            range.clone().find(|&at| self.words[at].penn.is_finite() && self.is_outside(at))
        else {
            return false;
        };
        let predicate = self.predicate(verb);
        let subject = self.subjects[predicate].filter(|&at| range.start <= at && at < verb);
        let subject = subject.or_else(|| {
            // The parser often hangs the subject of a run-on clause on the clause before.
            let last = (range.start..verb).rfind(|&at| self.words[at].tag != Tag::Adv)?;
            let pronoun = self.tokens[last].is("i we he she they it there this you");
            let determined = self.tokens[range.start].is("the our my") && self.is_noun(last);
            let plain = (range.start..last)
                .all(|at| !matches!(self.words[at].tag, Tag::Adp | Tag::Cconj | Tag::Verb));
            (plain && (pronoun || (determined && self.subjects[predicate].is_none())))
                .then_some(last)
        });
        // In "a view that we loved" and "a view we loved", the verb only describes a noun.
        let describes = self.words[predicate].relation == Relation::Acl
            && self.words[predicate].head.is_some_and(|noun| noun >= range.start);
        let main_verb_follows = || {
            (verb + 1..range.end).any(|at| {
                self.words[at].penn.is_finite()
                    && self.subjects[self.predicate(at)]
                        .is_some_and(|s| (range.start..verb).contains(&s))
                    && self.predicate(at) != predicate
            })
        };
        if describes {
            return main_verb_follows();
        }
        // A conjunction before the subject means that the clause starts only there.
        let later = |subject| {
            (range.start..subject)
                .any(|at| self.words[at].tag == Tag::Cconj && self.words[at].head >= Some(verb))
        };
        subject.is_some_and(|subject| !later(subject))
            && !(range.start..verb).any(|at| self.subordinates(at))
    }

    /// Whether `range` opens with a verb that has no subject there: "would return", "ask for a fan".
    pub fn has_no_subject(&self, range: Range<usize>) -> bool {
        let skipped = |at: usize| self.words[at].tag == Tag::Adv || self.tokens[at].is("please");
        let first = range.clone().find(|&at| !skipped(at));
        self.count(range) > 1
            && first.is_some_and(|at| {
                self.words[at].penn.is_finite() || self.words[at].penn == Penn::Vb
            })
    }

    /// Whether the verb that opens `range` shares an earlier subject: "we swam, ate and slept".
    pub fn continues_list(&self, range: Range<usize>) -> bool {
        let verb = range.clone().find(|&at| matches!(self.words[at].tag, Tag::Verb | Tag::Aux));
        let Some(verb) = verb else { return true };
        let predicate = self.predicate(verb);
        let word = self.words[predicate];
        let parallel = word.head.is_some_and(|first| {
            let (first, own) = (self.words[first].penn, word.penn);
            first == own
                || (first.is_finite() && own.is_finite())
                || (predicate != verb && self.words[verb].penn != Penn::Md && own != Penn::Vb)
        });
        self.subjects[predicate].is_some_and(|subject| subject < range.start)
            || self.count(range) < 3
            || self.tokens.get(verb + 1).is_some_and(|next| next.is("and or"))
            || (word.relation == Relation::Conj && parallel)
    }

    /// Whether `range` can stand alone, as a main clause or as a fragment like "Great location".
    pub fn is_complete(&self, range: Range<usize>) -> bool {
        let lead_in = |at: usize| !self.tokens[at].is_word() || self.tokens[at].is(LEAD_INS);
        let Some(first) = range.clone().find(|&at| !lead_in(at)) else { return false };
        // "Tip: if you drive," still lacks its main clause.
        let leads_up = |at: usize| {
            (self.words[at].tag == Tag::Adp || self.tokens[at].is("considering"))
                && self.tokens[range.end - 1].is(",")
                && !self.has_verb(at..range.end)
        };
        let restarts = |&at: &usize| {
            self.tokens[at - 1].is(": and but") && (self.opens_condition(at) || leads_up(at))
        };
        let first = (first + 1..range.end).rfind(restarts).unwrap_or(first);
        let range = first..range.end;

        let main = |verb: usize| {
            let predicate = self.words[self.predicate(verb)];
            let early = predicate.head.is_some_and(|head| head >= range.end);
            let fronted =
                early && predicate.relation == Relation::Advcl && self.subordinates(first);
            !fronted && predicate.relation != Relation::Acl
        };
        // A subject in `range` may still be waiting for its verb.
        let waiting = range
            .clone()
            .any(|at| is_subject(&self.words[at]) && self.words[at].head >= Some(range.end));
        let mut verbs =
            range.clone().filter(|&at| self.words[at].penn.is_finite() && self.is_outside(at));
        if self.opens_condition(first) {
            // It takes a second clause, after the condition.
            let Some(condition) = verbs.next() else { return false };
            let comma = (condition..range.end - 1).find(|&at| self.tokens[at].is(","));
            let second = |verb: usize| {
                !(condition..verb)
                    .any(|at| self.words[at].tag == Tag::Cconj || self.subordinates(at))
            };
            return comma.is_some_and(|at| self.has_verb(at..range.end)) || verbs.any(second);
        }
        if verbs.any(main) {
            return true;
        }
        let word = self.words[first];
        let introduces = matches!(word.tag, Tag::Adp | Tag::Sconj | Tag::Part | Tag::Intj)
            || matches!(word.penn, Penn::Vbg | Penn::Wrb)
            || self.tokens[first].is("all overall needless having last first next");
        let modifies = range.clone().any(|at| {
            self.words[at].head >= Some(range.end)
                && matches!(
                    self.words[at].relation,
                    Relation::Advcl | Relation::Obl | Relation::Vocative
                )
        });
        let content =
            range.clone().any(|at| matches!(self.words[at].tag, Tag::Noun | Tag::Adj | Tag::Verb));
        let praised = range.clone().any(|at| self.words[at].tag == Tag::Adj)
            && self.tokens[range.end - 1].kind == Kind::Mark;
        content
            && !introduces
            && !modifies
            && (!waiting || (praised && word.tag != Tag::Det && word.tag != Tag::Pron))
    }

    /// Whether a subordinate clause with a subject starts at `index`, as not in "After dinner".
    pub fn opens_condition(&self, index: usize) -> bool {
        let index = index + usize::from(self.tokens.get(index).is_some_and(|t| t.is("even in")));
        let Some(next) = self.words.get(index + 1) else { return false };
        let conjunction = self.words[index].tag == Tag::Sconj
            || self.tokens[index].is("if when once whenever whatever wherever");
        (conjunction && !matches!(next.tag, Tag::Verb | Tag::Adj | Tag::Adp))
            || self.tokens[index].is("spite")
    }

    /// Whether `range` ends inside a condition, which "and" would only prolong.
    pub fn is_open(&self, range: Range<usize>) -> bool {
        range
            .rev()
            .take_while(|&at| !self.tokens[at].is(","))
            .any(|at| self.tokens[at].is("if unless whether"))
    }

    fn subordinates(&self, index: usize) -> bool {
        let word = self.words[index];
        word.tag == Tag::Sconj
            || matches!(word.penn, Penn::Wdt | Penn::Wp | Penn::WpPoss | Penn::Wrb)
            || self.tokens[index]
                .is("which who if when where because although assuming considering")
    }

    /// The word that heads the clause of `verb`, which may be a mere auxiliary.
    fn predicate(&self, verb: usize) -> usize {
        let word = self.words[verb];
        word.head.filter(|_| matches!(word.relation, Relation::Aux | Relation::Cop)).unwrap_or(verb)
    }

    /// A dash between phrases, and not one in "check-in" or "5 - 6".
    pub fn is_pause(&self, index: usize) -> bool {
        let (token, Some(next)) = (&self.tokens[index], self.tokens.get(index + 1)) else {
            return false;
        };
        let spaced = token.gap > Gap::None || next.gap > Gap::None;
        let range = index > 0
            && next.is_number()
            && self.tokens[index.saturating_sub(2)..index].iter().any(Token::is_number);
        token.is_dash() && !range && (spaced || !matches!(token.written, "-" | "–" | "‐" | "‑"))
    }

    /// The next mark from `start` that ends a phrase.
    pub fn phrase_end(&self, start: usize) -> usize {
        let limit = self.tokens.len().min(start + REACH).max(start);
        let ends = |at: usize| {
            let token = &self.tokens[at];
            token.kind == Kind::Mark
                && self.is_outside(at)
                && (token.is(", ; :") || token.is_stop() || self.is_pause(at))
        };
        (start..limit).find(|&at| ends(at)).unwrap_or(limit)
    }

    /// Whether the token is outside any aside. The second half of "it's" goes by the first.
    fn is_outside(&self, index: usize) -> bool {
        let bound = index > 0 && self.tokens[index].gap == Gap::Bound;
        self.breaks[index - usize::from(bound)] != Break::Never
    }

    pub fn is_noun(&self, index: usize) -> bool {
        matches!(self.words[index].tag, Tag::Noun | Tag::Propn)
    }

    pub fn has_verb(&self, mut range: Range<usize>) -> bool {
        range.any(|at| self.words[at].penn.is_finite() || self.words[at].penn == Penn::Vb)
    }

    pub fn count(&self, range: Range<usize>) -> usize {
        range.filter(|&at| self.tokens[at].is_word()).count()
    }
}
