//! Where a clause starts inside a sentence, from its punctuation and its tree.

use std::ops::Range;

use crate::boundary::{Break, Gap};
use crate::phrases::{LEAD_INS, REACH, Sentence, is_subject};
use crate::tagger::Lexicon;
use crate::tokens::{Token, opens};
use crate::word::{Penn, Relation, Tag, Word};

/// Words that belong to a "because" or an "as" after them.
const QUALIFIERS: &str =
    "even just only as such not probably perhaps maybe mainly mostly partly simply";

/// The tokens of one sentence, other than its first, that start a clause.
pub fn starts(tokens: &[Token], words: &[Word], breaks: &[Break], lexicon: &Lexicon) -> Vec<usize> {
    let sentence = Sentence::new(tokens, words, breaks, lexicon);
    let mut starts = Vec::new();
    let mut start = 0;
    for index in 1..tokens.len() {
        let mut cut = index;
        while cut > start && index - cut < 3 && opens(tokens, cut - 1) && !tokens[cut - 1].is_dash()
        {
            cut -= 1;
        }
        let left = start.max(cut.saturating_sub(REACH))..cut;
        if tokens[index].is_word()
            && breaks[cut] != Break::Never
            && sentence.count(left.clone()) > 0
            && sentence.cuts(left, index)
        {
            starts.push(cut);
            start = cut;
        }
    }
    starts
}

impl Sentence<'_> {
    /// Whether the clause so far, `left`, ends before the word at `index`.
    fn cuts(&self, left: Range<usize>, index: usize) -> bool {
        let (before, token) = (&self.tokens[left.end - 1], &self.tokens[index]);
        let right = index..self.phrase_end(index);
        let (left_words, right_words) = (self.count(left.clone()), self.count(right.clone()));
        let last_word = left.clone().rfind(|&at| self.tokens[at].is_word());
        if last_word
            .is_some_and(|at| self.tokens[at].is(LEAD_INS) && !self.tokens[at].is("also then yet"))
        {
            return false;
        }
        if before.is(";") {
            return left_words > 1 && (right_words > 1 || self.tokens.len() > right.end + 1);
        }
        if before.is_ellipsis() || self.is_pause(left.end - 1) {
            return self.cuts_at_pause(left, right);
        }
        if before.is(":") {
            return left_words > 2 && self.is_complete(left) && self.states(right);
        }
        let comma = before.is(",");
        if left_words < 2 || !token.is_latin() || (!comma && token.gap < Gap::Space) {
            return false;
        }
        let rest = index + 1..self.phrase_end(index + 1);
        let complete = || self.is_complete(left.clone());
        match token.normal.as_str() {
            "but" | "yet" if self.words[index].tag == Tag::Cconj => {
                complete() && self.contrasts(left, rest, comma)
            }
            "and" | "&" | "plus" => self.adds_statement(left, index, comma),
            "so" | "however" | "therefore" | "otherwise" => {
                let adverb = self.words.get(index + 1).is_some_and(|next| {
                    matches!(next.tag, Tag::Adj | Tag::Adv)
                        && self.words[index].head == Some(index + 1)
                });
                let purpose = self.tokens.get(index + 1).is_some_and(|next| next.is("that as"));
                let follows = self.states(rest.clone()) || self.has_no_subject(rest);
                let parenthesis = comma && self.tokens.get(index + 1).is_some_and(|t| t.is(","));
                // In "was so stained", the tagger may take the adjective for a verb.
                let degree = before.is("is are was were be been");
                complete()
                    && follows
                    && !adverb
                    && !degree
                    && !purpose
                    && (!parenthesis || self.has_verb(left))
            }
            "because" | "although" | "though" | "whereas" | "since" | "as" | "cause" | "even" => {
                complete() && self.gives_reason(left, right, comma)
            }
            "while" if comma => self.has_verb(left.clone()) && complete() && self.states(rest),
            _ if comma => self.cuts_at_comma(left, right),
            _ => false,
        }
    }

    fn cuts_at_pause(&self, left: Range<usize>, right: Range<usize>) -> bool {
        let last = left.clone().rfind(|&at| self.tokens[at].is_word()).unwrap_or(left.start);
        let dangles = self.words[last].head.is_some_and(|head| head > last)
            && matches!(
                self.words[last].tag,
                Tag::Det | Tag::Adp | Tag::Aux | Tag::Sconj | Tag::Cconj
            );
        let ahead = right.start..self.tokens.len().min(right.start + REACH);
        let next_pause = ahead.clone().find(|&at| self.is_pause(at));
        // "The staff - all of them - were kind" is one clause.
        let resumes = |pause: usize| self.words.get(pause + 1).is_some_and(|w| w.penn.is_finite());
        let first_pause = (left.start..left.end - 1).find(|&at| self.is_pause(at));
        let subject = left.start..first_pause.unwrap_or(left.end);
        let aside = next_pause.is_some_and(resumes)
            || (resumes(right.start - 1) && !self.has_verb(subject));
        let said = self.count(right.start..next_pause.unwrap_or(ahead.end));
        let opening = right.start + usize::from(self.tokens[right.start].is(LEAD_INS));
        let states = self.states(opening..right.end) || self.has_no_subject(right.clone());
        let continues = matches!(self.words[right.start].tag, Tag::Adp | Tag::Cconj)
            && !self.tokens[right.start].is("but");
        !dangles
            && !aside
            && self.count(left.clone()) > 1
            && self.is_complete(left)
            && (states || (said > 2 && !continues))
    }

    fn cuts_at_comma(&self, left: Range<usize>, right: Range<usize>) -> bool {
        // "Like I said," and "The truth is," only lead up to the statement.
        if left.len() < 7
            && self.tokens[left.end.saturating_sub(2)].is("said say mean know is are was")
        {
            return false;
        }
        if self.states(right.clone()) {
            let concession =
                self.tokens[left.start..].iter().take(2).any(|t| t.is("although though"));
            let tag = self.count(right.clone()) < 3 || self.tokens[right.start].is("and or");
            return !tag && (self.is_complete(left.clone()) || (concession && self.has_verb(left)));
        }
        let new_statement = self.has_no_subject(right.clone())
            && !self.tokens[right.start].is("is are was were")
            && !self.continues_list(right.clone());
        self.is_complete(left.clone()) && (new_statement || self.lacks_copula(left, right))
    }

    /// "and" starts a clause only where a new subject follows.
    fn adds_statement(&self, left: Range<usize>, index: usize, comma: bool) -> bool {
        let rest = index + 1..self.phrase_end(index + 1);
        let elliptic = self.lacks_copula(left.clone(), rest.clone());
        if elliptic && comma {
            return true;
        }
        let after_comma = rest.end + 1..self.phrase_end(rest.end + 1);
        let follows = self.states(rest.clone())
            || (self.opens_condition(rest.start) && self.states(after_comma));
        // "Sam and the children and I were", "the total and utter lack of towels was"
        let tags = &self.words[left.clone()];
        let has = |tag| tags.iter().any(|word| word.tag == tag);
        let names = !has(Tag::Verb)
            && !has(Tag::Aux)
            && (!has(Tag::Adj) || self.tokens[left.start].is("the"));
        let modifier = matches!(tags, [.., a, b] if a.tag == Tag::Det && b.penn == Penn::Jj);
        (elliptic || follows)
            && self.is_complete(left.clone())
            && self.joins_clauses(index)
            && (comma || !(names || modifier || self.is_open(left)))
    }

    /// "but" starts a clause, unless it only joins two words, as in "small but clean".
    fn contrasts(&self, left: Range<usize>, rest: Range<usize>, comma: bool) -> bool {
        let after_comma = rest.end + 1..self.phrase_end(rest.end + 1);
        let length = self.count(rest.clone());
        let before = &self.tokens[left.end - 1];

        if before.is("nothing anything everything all") {
            return self.states(rest);
        }
        // "a small but very clean room"
        let previous = self.words[left.end - 1];
        let modifier = previous.tag == Tag::Adj
            && (previous.relation == Relation::Amod || !self.has_verb(left.clone()))
            && !left.clone().rev().take(3).any(|at| self.is_noun(at));
        let fragments = !self.has_verb(left.clone()) && left.clone().any(|at| self.is_noun(at));
        self.states(rest.clone())
            || (self.tokens.get(rest.end).is_some_and(|t| t.is(","))
                && length < 4
                && self.states(after_comma))
            || (length > 1 && self.has_no_subject(rest.clone()))
            || (!modifier && length > 2 && (comma || self.has_verb(rest.clone())))
            || (!modifier && fragments && length > 1 && rest.into_iter().any(|at| self.is_noun(at)))
    }

    fn gives_reason(&self, left: Range<usize>, right: Range<usize>, comma: bool) -> bool {
        let even = self.tokens[right.start].is("even");
        let word = right.start + usize::from(even);
        let Some(token) = self.tokens.get(word) else { return false };
        if (even && !token.is("though")) || self.tokens[left.end - 1].is(QUALIFIERS) {
            return even && comma && self.cuts_at_comma(left, right);
        }
        let compares = token.is("as")
            && (left.clone().rev().take(5).any(|at| self.tokens[at].is("as same"))
                || self.tokens.get(word + 1).is_some_and(|next| next.is("if though"))
                || self
                    .words
                    .get(word + 1)
                    .is_some_and(|next| matches!(next.tag, Tag::Adj | Tag::Adv)));
        // Before its main clause, it belongs with what follows.
        let fronted = self.words[word].head.is_some_and(|head| {
            self.words[head].relation == Relation::Advcl && self.words[head].head > Some(head)
        });
        let least = if token.is("as since") { 5 } else { 4 };
        let rest = word + 1..self.phrase_end(word + 1);
        !compares && self.count(right) >= least && self.states(rest) && (comma || !fronted)
    }

    /// Whether the conjunction at `index` joins more than two nouns, as it does not in
    /// "I think the bed and the sofa were new".
    fn joins_clauses(&self, index: usize) -> bool {
        let Some(head) = self.words[index].head else { return true };
        let first = self.words[head].head.filter(|_| self.words[head].relation == Relation::Conj);
        !first.is_some_and(|first| self.is_noun(head) && is_subject(&self.words[first]))
    }

    /// "…, the bathroom spotless": a subject and an adjective, after a clause that has the verb.
    fn lacks_copula(&self, left: Range<usize>, right: Range<usize>) -> bool {
        let earlier = &self.tokens[left.end.saturating_sub(REACH)..left.end];
        if !earlier.iter().any(|token| token.is("is are was were")) {
            return false;
        }
        let end = right.clone().find(|&at| self.tokens[at].is("and but")).unwrap_or(right.end);
        let Some(last) = (right.start..end).rfind(|&at| self.tokens[at].is_word()) else {
            return false;
        };
        let subject_end = (right.start..last).rfind(|&at| self.words[at].tag != Tag::Adv);
        let form = self.tokens[last].form();
        let adjective = self.words[last].tag == Tag::Adj || self.lexicon.allows(&form, Tag::Adj);
        // With no verb in sight, the tagger is apt to take a noun for one.
        let noun = |at: usize| {
            let form = self.tokens[at].form();
            let mistaken =
                self.words[at].penn == if at == right.start { Penn::Vb } else { Penn::Vbz };
            self.is_noun(at)
                || (mistaken
                    && (self.lexicon.allows(&form, Tag::Noun) || !self.lexicon.knows(&form)))
        };
        adjective
            && subject_end.is_some_and(|end| {
                noun(end) && (right.start..end).all(|at| noun(at) || self.tokens[at].is("the our"))
            })
    }
}
