#[test]
fn the_windows_types_are_up_to_date() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui/src/api/types.ts");
    if std::env::var_os("CLAUSA_UPDATE").is_some() {
        std::fs::write(path, clausa_app::typescript()).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap();
    assert!(committed == clausa_app::typescript(), "run this test with CLAUSA_UPDATE=1");
}
