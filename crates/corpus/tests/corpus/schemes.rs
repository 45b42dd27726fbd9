use clausa_corpus::Scheme;

#[test]
fn a_bare_scheme_gets_names_keys_and_colours() {
    let json = r#"{"name": "mine", "labels": [{"id": "hot_take"}, {"id": "fact", "key": "1"}]}"#;
    let mut scheme = Scheme::from_json(json).unwrap();
    scheme.add_label("aside");
    let summary: Vec<_> =
        scheme.labels.iter().map(|l| (l.name.as_str(), l.key.as_str(), l.color.as_str())).collect();
    assert_eq!(
        summary,
        [("Hot take", "2", "#d55e00"), ("Fact", "1", "#0072b2"), ("Aside", "3", "#009e73")]
    );
    assert!(scheme.may_link("aside", "fact"));
}

#[test]
fn a_faulty_scheme_is_refused_with_the_cause() {
    for (labels, expected) in [
        (r#"{"id": "a"}, {"id": "a"}"#, "label \"a\" is used twice"),
        (r#"{"id": "a", "key": "1"}, {"id": "b", "key": "1"}"#, "key \"1\" is used twice"),
        (r#"{"id": "a", "key": "l"}"#, "choose one of"),
        (r#"{"id": "a", "color": "url(x)"}"#, "#rrggbb"),
        (r#"{"id": "a", "targets": ["b"]}"#, "does not have"),
        (r#"{"name": "A"}"#, "needs an \"id\""),
    ] {
        let error =
            Scheme::from_json(&format!(r#"{{"name": "s", "labels": [{labels}]}}"#)).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}
