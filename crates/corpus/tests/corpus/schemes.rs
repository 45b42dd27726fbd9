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
        ("", "it has no labels"),
        (r#"{"id": "a", "target": ["a"]}"#, "no field \"target\"; did you mean \"targets\"?"),
        (r#"{"id": "a", "needs_links": true}"#, "did you mean \"needs_link\"?"),
        (r#"{"id": "a", "atmost": 1}"#, "did you mean \"at_most\"?"),
        (r##"{"id": "a", "colour": "#000000"}"##, "did you mean \"color\"?"),
        (r#"{"id": "a", "needs_link": "yes"}"#, "its \"needs_link\" is wrong"),
        (r#"{"id": "a", "at_most": -1}"#, "its \"at_most\" is wrong"),
    ] {
        let error =
            Scheme::from_json(&format!(r#"{{"name": "s", "labels": [{labels}]}}"#)).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn unknown_fields_are_listed_in_a_file_and_ignored_in_what_was_stored() {
    let json = r#"{"name": "s", "author": "Ana", "labels": [{"id": "a", "shape": "round"}]}"#;
    let (_, passed_over) = Scheme::from_file(json).unwrap();
    assert_eq!(passed_over.unwrap(), r#"unknown fields were passed over: "author", "shape""#);
    let stored = r#"{"name": "s", "labels": [{"id": "a", "target": ["a"]}]}"#;
    assert_eq!(serde_json::from_str::<Scheme>(stored).unwrap().labels[0].targets, None);
}
