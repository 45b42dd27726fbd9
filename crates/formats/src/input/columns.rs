//! Finds the column that holds the reviews, from the names and from what stands under them.

use crate::{
    Error,
    intake::{Intake, language::count_words},
    names::plain,
};

/// How many rows a preview shows.
const ROWS_SHOWN: usize = 10;

/// Names that mean a review's text, without case or separators.
const TEXT_NAMES: &str = "text texts review reviews reviewtext reviewstext reviewbody reviewcontent \
    reviewcomment reviewfull fullreview fulltext body content comment comments feedback texte texto \
    testo tekst avis commentaire commentaires bewertung bewertungstext kommentar rezension reseña \
    resena comentario comentário comentarios opinión recensione commento recensie opinia yorum \
    ulasan отзыв отзывы текст комментарий κριτική κείμενο 评论 评论内容 评价 评价内容 内容 文本 正文 \
    評論 評論內容 內容 レビュー 口コミ 本文 テキスト コメント 리뷰 후기 내용 نص مراجعة تعليق";

/// Words that suggest it, as part of a longer name.
const TEXT_WORDS: &str = "text review reviews body content comment comments feedback pros cons \
    liked disliked positive negative positives negatives";

/// Words that mark a column as being about the review, or an answer to it.
const OTHER_WORDS: &str = "id url link date time count counts number score rating title headline \
    name author user username reviewer address location response responses reply owner management \
    tags language lang type translated translation html markdown";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameSays {
    Other,
    Nothing,
    Perhaps,
    Text,
}

pub fn name_says(name: &str) -> NameSays {
    if name.len() > 200 {
        return NameSays::Nothing;
    }
    let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let words = words_of(name);
    if is_in(TEXT_NAMES, &plain(name)) && !name.ends_with(['.', '!']) {
        NameSays::Text
    } else if words.iter().any(|word| is_in(OTHER_WORDS, word)) {
        NameSays::Other
    } else if words.iter().any(|word| is_in(TEXT_WORDS, word)) {
        NameSays::Perhaps
    } else {
        NameSays::Nothing
    }
}

/// `reviewText`, `review_text` and `Review text` are the same two words.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in name.chars() {
        if after_lower && c.is_uppercase() {
            spaced.push(' ');
        }
        after_lower = c.is_lowercase();
        spaced.push(if c.is_alphabetic() { c } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// A table's names and its first rows.
pub struct Sample {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// Which columns make a review's text and its id.
pub struct Selection {
    pub text: Vec<usize>,
    pub id: Option<usize>,
}

struct Profile {
    column: usize,
    name: NameSays,
    filled: usize,
    worded: usize,
    words: usize,
}

impl Profile {
    fn has_words(&self) -> bool {
        self.worded > 0 && self.worded * 2 >= self.filled
    }

    fn is_prose(&self) -> bool {
        self.has_words() && self.words * 2 >= self.filled * 5
    }
}

impl Sample {
    /// Takes the text columns that were `asked` for, or else detects one, and records the choice.
    pub fn select(&self, asked: &[String], intake: &mut Intake) -> Result<Selection, Error> {
        self.show(intake);
        let (detected, candidates) = self.detect();
        let file = intake.file().to_owned();
        let find = |name: &String| {
            self.position(name).ok_or_else(|| Error::NoSuchColumn {
                file: file.clone(),
                name: name.clone(),
                columns: self.columns.clone(),
            })
        };
        let id = intake.options.id_column.as_ref().map(find).transpose()?;
        let mut text = asked.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        if text.is_empty() {
            let ambiguous = || Error::AmbiguousText { file, candidates: self.named(&candidates) };
            text.push(detected.ok_or_else(ambiguous)?);
        }
        for name in self.named(&text) {
            let chosen = &mut intake.summary.text_columns;
            if chosen.len() < 30 && !chosen.contains(&name) {
                chosen.push(name);
            }
        }
        Ok(Selection { text, id })
    }

    /// Gives the preview this table, unless it has one.
    pub fn show(&self, intake: &mut Intake) {
        if intake.is_preview() && intake.shape.columns.is_empty() {
            intake.shape.columns = self.columns.clone();
            intake.shape.candidates = self.named(&self.detect().1);
            intake.shape.rows = self.rows.iter().take(ROWS_SHOWN).cloned().collect();
        }
    }

    fn named(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.columns[column].clone()).collect()
    }

    /// The column with this name, in any case or spelling style, or with this number.
    pub fn position(&self, name: &str) -> Option<usize> {
        let loose = Some(plain(name)).filter(|loose| !loose.is_empty());
        let numbered = || name.parse::<usize>().ok()?.checked_sub(1);
        (self.columns.iter().position(|column| column == name))
            .or_else(|| self.columns.iter().position(|column| Some(plain(column)) == loose))
            .or_else(|| numbered().filter(|&column| column < self.columns.len()))
    }

    /// The name of the column that would be taken for the text.
    pub fn detected(&self) -> Option<String> {
        self.detect().0.map(|column| self.columns[column].clone())
    }

    /// How many words the likeliest column has, to tell a sheet of reviews from a sheet of notes.
    pub fn weight(&self) -> usize {
        self.detect().1.first().map_or(0, |&column| self.profile(column).words)
    }

    /// The text column, where one stands out, and the candidates, likeliest first.
    fn detect(&self) -> (Option<usize>, Vec<usize>) {
        let mut all: Vec<_> = (0..self.columns.len()).map(|column| self.profile(column)).collect();
        all.sort_by_key(|profile| std::cmp::Reverse((profile.name, profile.words)));
        let those = |test: &dyn Fn(&Profile) -> bool| -> Vec<&Profile> {
            all.iter().filter(|profile| test(profile)).collect()
        };
        let prose = those(&|p| p.is_prose() && p.name != NameSays::Other);
        // A column called "review" may hold a verdict such as "good", beside the real text.
        let is_called_text = |p: &Profile| self.columns[p.column].eq_ignore_ascii_case("text");
        let credible =
            |p: &Profile| p.is_prose() || (prose.is_empty() || is_called_text(p)) && p.has_words();
        let pools = [
            those(&|p| p.name == NameSays::Text && credible(p)),
            those(&|p| p.name == NameSays::Perhaps && credible(p)),
            those(&|p| p.name == NameSays::Text && (prose.is_empty() || p.filled == 0)),
            prose.clone(),
            those(&|p| p.filled > 0 && all.iter().all(|q| q.filled == 0 || q.column == p.column)),
        ];
        let pool = pools.into_iter().find(|pool| !pool.is_empty()).unwrap_or_default();
        let detected = match pool[..] {
            [only] => Some(only.column),
            [first, second, ..]
                if first.name == NameSays::Nothing && first.words >= second.words * 3 =>
            {
                Some(first.column)
            }
            _ => None,
        };
        let mut candidates: Vec<_> = pool.iter().map(|profile| profile.column).collect();
        let is_title =
            |p: &Profile| p.has_words() && plain(&self.columns[p.column]).contains("title");
        let others = those(&|p| is_title(p) || p.is_prose() && p.name != NameSays::Other);
        for profile in if pool.is_empty() { those(&|_| true) } else { others } {
            if !candidates.contains(&profile.column) {
                candidates.push(profile.column);
            }
        }
        (detected, candidates)
    }

    fn profile(&self, column: usize) -> Profile {
        let cells =
            self.rows.iter().filter_map(|row| row.get(column)).filter(|cell| !cell.is_empty());
        let words: Vec<_> = cells.map(|cell| prose_words(cell)).collect();
        Profile {
            column,
            name: name_says(&self.columns[column]),
            filled: words.len(),
            worded: words.iter().filter(|&&count| count > 0).count(),
            words: words.iter().sum(),
        }
    }
}

/// Numbers, addresses of pages and lists have no words, and a proper name counts as one.
fn prose_words(cell: &str) -> usize {
    let is_list = cell.starts_with(['[', '{']) && cell.ends_with([']', '}']);
    let is_url = cell.starts_with("http") && !cell.contains(' ');
    if is_list || is_url || !cell.chars().any(char::is_alphabetic) {
        return 0;
    }
    let is_proper_name = cell.len() < 100
        && cell.contains(char::is_lowercase)
        && !cell.ends_with(['.', '!', '?'])
        && cell
            .split_whitespace()
            .all(|word| word.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit()));
    if is_proper_name { 1 } else { count_words(cell) }
}
