//! Feeds arbitrary bytes to the importer that `CLAUSA_FUZZ_TARGET` names.
//!
//! An import may fail but must not panic. What it yields must be valid, must export, and must
//! come back from a two-way format.

#![no_main]

use std::{fs, ops::ControlFlow, path::Path, sync::LazyLock};

use clausa_corpus::{Review, Scheme};
use clausa_formats::{Error, Format, ReadOptions};

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("CLAUSA_FUZZ_TARGET").expect("start this with fuzz/run"));

const TWO_WAY: [Format; 6] =
    [Format::Jsonl, Format::Csv, Format::Brat, Format::LabelStudio, Format::Doccano, Format::CasJson];
const ONE_WAY: [Format; 3] = [Format::Conll, Format::Aif, Format::Huggingface];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let put = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        path
    };
    let path = match TARGET.as_str() {
        "csv" => put("in.csv", bytes),
        "text" => put("in.txt", bytes),
        "zip" => put("in.zip", bytes),
        // The text, a tilde, and then the annotations.
        "brat" => {
            let mut parts = bytes.splitn(2, |&byte| byte == b'~');
            put("in.txt", parts.next().unwrap_or_default());
            put("in.ann", parts.next().unwrap_or_default())
        }
        // The JSON formats are told apart by their contents, so these differ in their seeds.
        _ => put("in.json", bytes),
    };
    let Ok(reviews) = import(&path, None) else { return };
    let Some(&format) = TWO_WAY.iter().chain(&ONE_WAY).nth(bytes.len() % 12) else { return };
    let out = folder.path().join("out");
    let mut outgoing = reviews.iter().cloned().map(Ok);
    let options = clausa_formats::WriteOptions { overwrite: false, card: None };
    match clausa_formats::stage(format, &Scheme::hotel(), &mut outgoing, &out, &options) {
        Err(Error::Limit { .. }) => return,
        staged => drop(clausa_formats::commit(vec![staged.unwrap().0]).unwrap()),
    }
    if TWO_WAY.contains(&format) {
        let essence = |r: &Review| (r.id.clone(), r.text.clone(), r.annotations.len());
        let back = match import(&out, Some(format)) {
            // An export nests metadata a little deeper than it came.
            Err(Error::Limit { .. }) => return,
            back => back.unwrap(),
        };
        assert!(back.iter().map(essence).eq(reviews.iter().map(essence)), "{format}: {back:?}");
    }
});

fn import(path: &Path, format: Option<Format>) -> Result<Vec<Review>, Error> {
    let mut reviews = Vec::new();
    let options = ReadOptions { format, ..ReadOptions::default() };
    clausa_formats::read(path, &options, &mut |incoming| {
        incoming.review.validate().unwrap();
        assert!(!incoming.review.id.is_empty());
        assert!(incoming.review.annotations.iter().all(|a| !a.annotator.is_empty()));
        reviews.push(incoming.review);
        ControlFlow::Continue(())
    })?;
    Ok(reviews)
}
