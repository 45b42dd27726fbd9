//! Reads CoNLL-U.

use std::path::{Path, PathBuf};

use crate::form::Form;
use crate::word::{Penn, Relation, Tag};

#[derive(Debug, thiserror::Error)]
pub enum TreebankError {
    #[error("cannot read {}: {source}. Check the path.", path.display())]
    Read { path: PathBuf, source: std::io::Error },
    #[error("line {line} of {} has {problem}. Give a Universal Dependencies .conllu file.", path.display())]
    Line { path: PathBuf, line: usize, problem: &'static str },
    #[error("{} has no sentences. Give a Universal Dependencies .conllu file.", path.display())]
    Empty { path: PathBuf },
}

#[derive(Clone)]
pub struct GoldWord {
    pub written: String,
    pub tag: Tag,
    pub penn: Penn,
    pub head: Option<usize>,
    pub relation: Relation,
    pub space_after: bool,
    /// GUM marks these.
    pub starts_discourse_unit: bool,
}

#[derive(Clone, Default)]
pub struct Sentence {
    pub words: Vec<GoldWord>,
    pub starts_document: bool,
    pub starts_paragraph: bool,
}

impl Sentence {
    pub(crate) fn forms(&self) -> Vec<Form> {
        self.words.iter().map(|word| Form::new(&word.written)).collect()
    }

    pub fn text(&self) -> String {
        let spaced =
            |word: &GoldWord| word.written.clone() + if word.space_after { " " } else { "" };
        self.words.iter().map(spaced).collect::<String>().trim_end().to_owned()
    }
}

pub fn read_treebank(path: &Path) -> Result<Vec<Sentence>, TreebankError> {
    let text = std::fs::read_to_string(path)
        .map_err(|source| TreebankError::Read { path: path.to_owned(), source })?;
    let mut sentences = Vec::new();
    let mut sentence = Sentence::default();
    // The last word of the latest multiword token, and whether a space follows that token.
    let mut token = (0, true);
    for (index, line) in text.lines().chain([""]).enumerate() {
        let fault =
            |problem| TreebankError::Line { path: path.to_owned(), line: index + 1, problem };
        if line.is_empty() {
            if sentence.words.iter().any(|word| word.head >= Some(sentence.words.len())) {
                return Err(fault("a sentence before it with a head past its end"));
            }
            if !sentence.words.is_empty() {
                sentences.push(std::mem::take(&mut sentence));
            }
            token = (0, true);
            continue;
        }
        if line.starts_with('#') {
            sentence.starts_document |= line.starts_with("# newdoc");
            sentence.starts_paragraph |= line.starts_with("# newpar");
            continue;
        }
        let columns: Vec<&str> = line.split('\t').collect();
        let [id, written, _, tag, penn, _, head, relation, _, notes] = columns[..] else {
            return Err(fault("other than ten columns"));
        };
        let spaced = !notes.contains("SpaceAfter=No");
        if let Some((_, last)) = id.split_once('-') {
            token = (last.parse().map_err(|_| fault("a bad range of words"))?, spaced);
        } else if !id.contains('.') {
            let number = sentence.words.len() + 1;
            let head: usize = head.parse().map_err(|_| fault("a head that is no number"))?;
            let universal = relation.split(':').next().and_then(Relation::named);
            sentence.words.push(GoldWord {
                written: written.to_owned(),
                tag: Tag::named(tag).ok_or_else(|| fault("an unknown tag"))?,
                penn: Penn::named(penn).unwrap_or(Penn::Other),
                head: head.checked_sub(1),
                relation: universal.ok_or_else(|| fault("an unknown relation"))?,
                space_after: if number <= token.0 { number == token.0 && token.1 } else { spaced },
                starts_discourse_unit: notes.split('|').any(|note| note.starts_with("Discourse=")),
            });
        }
    }
    if sentences.is_empty() {
        return Err(TreebankError::Empty { path: path.to_owned() });
    }
    Ok(sentences)
}
