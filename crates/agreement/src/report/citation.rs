//! What catalogues read: the card's metadata for Hugging Face, `CITATION.cff` and BibTeX.

use super::wording::{latex, one_line};
use crate::{Background, Card};

/// The SPDX ids that the Citation File Format 1.2.0 takes, each with Hugging Face's name for it.
pub const LICENCES: [(&str, &str); 18] = [
    ("CC-BY-4.0", "cc-by-4.0"),
    ("CC-BY-SA-4.0", "cc-by-sa-4.0"),
    ("CC-BY-NC-4.0", "cc-by-nc-4.0"),
    ("CC-BY-NC-SA-4.0", "cc-by-nc-sa-4.0"),
    ("CC-BY-ND-4.0", "cc-by-nd-4.0"),
    ("CC-BY-NC-ND-4.0", "cc-by-nc-nd-4.0"),
    ("CC0-1.0", "cc0-1.0"),
    ("CC-BY-3.0", "cc-by-3.0"),
    ("CC-BY-SA-3.0", "cc-by-sa-3.0"),
    ("CC-BY-NC-3.0", "cc-by-nc-3.0"),
    ("CC-BY-NC-SA-3.0", "cc-by-nc-sa-3.0"),
    ("ODC-By-1.0", "odc-by"),
    ("ODbL-1.0", "odbl"),
    ("PDDL-1.0", "pddl"),
    ("CDLA-Permissive-1.0", "cdla-permissive-1.0"),
    ("CDLA-Sharing-1.0", "cdla-sharing-1.0"),
    ("MIT", "mit"),
    ("Apache-2.0", "apache-2.0"),
];

/// Also as people write it, such as "CC BY 4.0".
fn licence(card: &Card) -> Option<(&'static str, &'static str)> {
    let given = one_line(&card.licence).replace(' ', "-");
    let is_given = |id: &str| id.eq_ignore_ascii_case(&given);
    LICENCES.into_iter().find(|(spdx, hub)| is_given(spdx) || is_given(hub))
}

#[derive(PartialEq)]
enum Author {
    Person { given: String, family: String },
    Other(String),
}

fn authors(card: &Card) -> Vec<Author> {
    let mut authors = Vec::new();
    for name in card.authors.iter().map(|name| one_line(name)) {
        let whole = name.strip_prefix('{').and_then(|name| name.strip_suffix('}'));
        let parts = name.split_once(',').map(|(family, given)| (given, family));
        let author = match (whole, parts.or(name.rsplit_once(' '))) {
            (None, Some((given, family))) if !given.is_empty() && !family.is_empty() => {
                Author::Person { given: given.trim().into(), family: family.trim().into() }
            }
            _ => Author::Other(whole.unwrap_or(&name).trim().into()),
        };
        // The format refuses a blank name, and one that is given twice.
        if author != Author::Other(String::new()) && !authors.contains(&author) {
            authors.push(author);
        }
    }
    authors
}

/// As they are read aloud.
pub fn author_names(card: &Card) -> Vec<String> {
    let spoken = |author| match author {
        Author::Person { given, family } => format!("{given} {family}"),
        Author::Other(name) => name,
    };
    authors(card).into_iter().map(spoken).collect()
}

/// The YAML at the head of a card, with its two rules.
pub fn front_matter(card: &Card) -> String {
    let licence = match licence(card) {
        Some((_, id)) => format!("license: {id}\n"),
        None if card.licence.trim().is_empty() => String::new(),
        None => "license: other\nlicense_name: see-this-card\n".to_owned(),
    };
    format!(
        "---\npretty_name: {}\n{licence}task_categories:\n- text-classification\ntags:\n- argument-mining\n---",
        quoted(&card.title)
    )
}

/// The contents of `CITATION.cff`. `None` with no author, since the format needs one.
pub fn citation_file(Background { card, version, .. }: &Background) -> Option<String> {
    let message = match card.citation.trim() {
        "" => "If you use this corpus, please cite it as below.".to_owned(),
        citation => format!("If you use this corpus, please cite: {citation}"),
    };
    let mut lines = vec![
        "cff-version: 1.2.0".to_owned(),
        format!("message: {}", quoted(&message)),
        "type: dataset".to_owned(),
        format!("title: {}", quoted(&card.title)),
        "authors:".to_owned(),
    ];
    let authors = Some(authors(card)).filter(|authors| !authors.is_empty())?;
    lines.extend(authors.iter().map(|author| match author {
        Author::Person { given, family } => {
            format!("  - family-names: {}\n    given-names: {}", quoted(family), quoted(given))
        }
        Author::Other(name) => format!("  - name: {}", quoted(name)),
    }));
    if let Some(version) = version {
        lines.push(format!("version: {}", quoted(&version.name)));
        lines.push(format!("date-released: {}", quoted(&version.date)));
    }
    lines.extend(licence(card).map(|(spdx, _)| format!("license: {spdx}")));
    Some(lines.join("\n") + "\n")
}

/// `None` unless it is a release with an author.
pub fn bibtex(Background { card, version, .. }: &Background) -> Option<String> {
    let (version, authors) = (version.as_ref()?, authors(card));
    let (Author::Person { family: first, .. } | Author::Other(first)) = authors.first()?;
    let year = version.date.get(..4)?;
    let key = Some(first.replace([' ', '-'], ""));
    let key = key.filter(|key| key.chars().all(|c| c.is_ascii_alphanumeric())).unwrap_or_default();
    let names = authors.iter().map(|author| match author {
        Author::Person { given, family } => format!("{}, {}", latex(family), latex(given)),
        Author::Other(name) => format!("{{{}}}", latex(name)),
    });
    Some(format!(
        "@misc{{{}corpus{year},\n  title = {{{{{}}}}},\n  author = {{{}}},\n  year = {{{year}}},\n  note = {{Version {}}}\n}}",
        key.to_lowercase(),
        latex(&card.title),
        names.collect::<Vec<_>>().join(" and "),
        latex(&version.name),
    ))
}

/// A string on one line, that YAML reads back as it is.
fn quoted(text: &str) -> String {
    let escaped = one_line(text).replace('\\', "\\\\").replace('"', "\\\"");
    // A Markdown reader that knows nothing of front matter would take it for HTML.
    format!("\"{}\"", escaped.replace('<', "\\u003c"))
}
