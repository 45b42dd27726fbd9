use clausa_formats::read_pairs;

fn read(contents: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.jsonl");
    std::fs::write(&path, contents).unwrap();
    let pairs = read_pairs(&path).map_err(|error| error.to_string())?;
    Ok(pairs
        .iter()
        .map(|p| format!("{}>{} {:?} {}", p.source, p.target, p.kind, p.rest.len()))
        .collect())
}

#[test]
fn pairs_are_read_in_order_however_the_file_was_saved() {
    let (first, second) = (
        r#"{"source": "café", "target": "b", "type": "attack", "id": 7}"#,
        r#"{"source": "", "target": "c"}"#,
    );
    let utf16 = format!("\u{feff}{first}\r\n\r\n{second}");
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in
        [format!("{first}\n{second}\n").into(), format!("[{first}, {second}]").into(), utf16]
    {
        assert_eq!(read(file).unwrap(), [r#"café>b Some("attack") 1"#, ">c None 0"]);
    }
}

#[test]
fn a_corpus_gives_its_links() {
    let review = r#"{"text": "Bad 🛏. It sagged.", "clauses": [{"start": 0, "end": 6}, {"start": 7, "end": 17}],
        "annotations": [{"labels": ["claim", "premise"], "links": [{"source": 1, "target": 0, "type": "support"}]}]}"#;
    assert_eq!(read(review.replace('\n', "")).unwrap(), [r#"It sagged.>Bad 🛏. Some("support") 1"#]);
}

#[test]
fn a_bad_pair_is_refused_by_its_line() {
    let good = r#"{"source": "a", "target": "b"}"#;
    for (line, cause) in [
        (r#"{"source": "a"}"#, r#"line 2: it has no "target""#),
        (r#"{"source": 1, "target": "b"}"#, r#"line 2: its "source" is not a string"#),
        (r#"{"source": "a", "target": "b", "type": []}"#, r#"line 2: its "type" is not"#),
        (r#"{"source": "a", "tar"#, "line 2"),
    ] {
        let message = read(format!("{good}\n{line}")).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
    assert!(read("").unwrap_err().contains("holds no pairs"));
    assert!(read(r#"{"text": "Fine."}"#).unwrap_err().contains("no links"));
}
