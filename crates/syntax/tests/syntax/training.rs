use std::io::Write;

use clausa_syntax::training::{
    Model, Sentence, Share, TreebankError, read_treebank, score_clauses, score_trees, train,
};

/// Columns are written with spaces here, and with tabs in the file.
const TREEBANK: &str = "\
# newdoc
1 We _ PRON PRP _ 2 nsubj _ Discourse=a
2 liked _ VERB VBD _ 0 root _ _
3 the _ DET DT _ 4 det _ _
4 pool _ NOUN NN _ 2 obj _ _
5 that _ PRON WDT _ 7 obj _ Discourse=b
6 they _ PRON PRP _ 7 nsubj _ _
7 built _ VERB VBD _ 4 acl:relcl _ SpaceAfter=No
8 . _ PUNCT . _ 2 punct _ _

1-2 It's _ _ _ _ _ _ _ _
1 It _ PRON PRP _ 3 nsubj _ Discourse=c
2 's _ AUX VBZ _ 3 cop _ _
3 warm _ ADJ JJ _ 0 root _ SpaceAfter=No
4 . _ PUNCT . _ 3 punct _ _

";

fn read(text: &str) -> Result<Vec<Sentence>, TreebankError> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.replace(' ', "\t").replace("#\t", "# ").as_bytes()).unwrap();
    read_treebank(file.path())
}

#[test]
fn a_treebank_gives_back_its_running_text() {
    let texts: Vec<String> = read(TREEBANK).unwrap().iter().map(Sentence::text).collect();
    assert_eq!(texts, ["We liked the pool that they built.", "It's warm."]);
}

#[test]
fn a_bad_treebank_is_refused_with_its_line() {
    for (text, message) in [
        (TREEBANK.replace("DET", "ART"), "line 4 of"),
        (TREEBANK.replace("4 det", "40 det"), "a head past its end"),
        ("some words".to_owned(), "other than ten columns"),
        (String::new(), "has no sentences"),
    ] {
        let error = read(&text).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn training_is_repeatable_and_its_file_holds_what_it_learned() {
    let treebank = read(&TREEBANK.repeat(24)).unwrap();
    let bytes = train(&treebank, &[], |_| ()).to_bytes().unwrap();
    assert!(bytes == train(&treebank, &[], |_| ()).to_bytes().unwrap());
    let scores = score_trees(&Model::from_bytes(&bytes).unwrap(), &treebank[..2]);
    assert_eq!(scores.tags, Share { right: 12, total: 12 });
    // So few sentences leave small weights, and pruning drops some of them.
    assert!(scores.labelled.right >= 8, "{scores:?}");
    assert!(Model::from_bytes(&bytes[..bytes.len() / 2]).is_err());
}

#[test]
fn the_start_of_a_document_is_no_cut() {
    let scores =
        score_clauses(&clausa_syntax::splitter(), &read(&TREEBANK.repeat(2)).unwrap(), " ");
    assert_eq!(scores.precision, Share { right: 2, total: 2 });
    assert_eq!(scores.recall, Share { right: 2, total: 4 });
}
