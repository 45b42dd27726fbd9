//! Policies as bytes.

use clausa_lspi::{Error, Features, Policy, Prepared};

use crate::reviews::*;

#[test]
fn a_saved_policy_suggests_the_same() {
    let loaded = Policy::from_bytes(&TRAINED.to_bytes()).unwrap();
    assert_eq!(loaded.labels(), ids());
    for review in plain(28..32) {
        assert_eq!(review.unaided(&loaded), review.unaided(&TRAINED));
    }
}

#[test]
fn damage_is_an_error() {
    let bytes = TRAINED.to_bytes();
    let places = (0..40).chain((40..bytes.len()).step_by(bytes.len() / 20));
    for place in places {
        assert_eq!(Policy::from_bytes(&bytes[..place]).unwrap_err(), Error::Damaged);
        let mut flipped = bytes.clone();
        flipped[place] ^= 0x10;
        assert!(Policy::from_bytes(&flipped).is_err(), "byte {place}");
    }
}

#[test]
fn another_version_is_named() {
    let mut bytes = TRAINED.to_bytes();
    bytes["clausa-lspi".len()] = 200;
    assert!(matches!(Policy::from_bytes(&bytes), Err(Error::Version { found: 200, .. })));
}

const _: () = {
    const fn crosses_threads<T: Send + Sync + 'static>() {}
    crosses_threads::<(Features, Policy, Prepared)>();
};
