//! Reads labelled reviews and their encoder states.

use std::path::Path;

use clausa_corpus::{Review, TextIndex, text_hash};
use clausa_lspi::{Example, Features, Reading};
use serde::de::DeserializeOwned;

pub struct Labelled {
    pub hash: u64,
    pub features: Features,
    pub labels: Vec<Option<usize>>,
}

impl Labelled {
    pub fn example(&self) -> Example<'_> {
        Example { features: &self.features, labels: self.labels.clone() }
    }
}

/// Takes each review's first settled annotation, and adds new labels to `ids`.
pub fn read(
    path: &Path,
    states: Option<&Path>,
    ids: &mut Vec<String>,
) -> Result<Vec<Labelled>, String> {
    let reviews: Vec<Review> = lines(path)?;
    let states = states.zip(path.file_name()).map(|(folder, name)| folder.join(name));
    let states: Option<Vec<Vec<Vec<f32>>>> = states.map(|file| lines(&file)).transpose()?;
    let mut labelled = Vec::new();
    for (index, review) in reviews.iter().enumerate() {
        let fault = |cause: &str| format!("{}, review {}: {cause}", path.display(), index + 1);
        review.validate().map_err(|cause| fault(&cause.to_string()))?;
        let Some(&annotation) = review.settled_annotations().first() else { continue };
        let (text, clauses) = (&review.text, &review.clauses);
        let own = states.as_ref().map(|states| {
            let own = states.get(index).filter(|own| own.len() == clauses.len());
            own.map(Vec::as_slice).ok_or_else(|| fault("its states don't match its clauses"))
        });
        let offsets = TextIndex::new(text);
        let parses: Vec<_> =
            clauses.iter().map(|&c| clausa_syntax::parse(offsets.slice(c))).collect();
        let reading = Reading { text, clauses, parses: &parses, states: own.transpose()? };
        let mut number = |id: String| {
            ids.iter().position(|known| *known == id).unwrap_or_else(|| {
                ids.push(id);
                ids.len() - 1
            })
        };
        let labels = annotation.argument(clauses).labels_on(clauses);
        let labels = labels.into_iter().map(|id| id.map(&mut number)).collect();
        labelled.push(Labelled {
            hash: text_hash(text),
            features: Features::new(&reading),
            labels,
        });
    }
    Ok(labelled)
}

fn lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, String> {
    let name = path.display();
    let text = std::fs::read_to_string(path).map_err(|cause| format!("{name}: {cause}"))?;
    let values = serde_json::Deserializer::from_str(&text).into_iter();
    values.collect::<Result<_, _>>().map_err(|cause| format!("{name}: {cause}"))
}
