//! The encoders that have starter models, which work only on these very weights.

use std::path::Path;

use super::{BASE_ENCODER, DEFAULT_ENCODER, FILES, cache};

pub(super) struct Pin {
    name: &'static str,
    pub revision: &'static str,
    /// The size and SHA-256 of each of `FILES`.
    pub files: [(u64, &'static str); 3],
}

const PINS: [Pin; 2] = [
    Pin {
        name: DEFAULT_ENCODER,
        revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        files: [
            (612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
            (466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
            (90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
        ],
    },
    Pin {
        name: BASE_ENCODER,
        revision: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        files: [
            (481, "ef0185e2aae6e06c5f105a285006952c340e20c7dbf43c86ec82601b13fc45e9"),
            (1_355_863, "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e"),
            (498_818_054, "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81"),
        ],
    },
];

impl Pin {
    pub fn of(name: &str) -> Option<&'static Self> {
        PINS.iter().find(|pin| pin.name == name)
    }

    pub fn has_sizes(&self, folder: &Path) -> bool {
        let mut files = FILES.iter().zip(self.files);
        files.all(|(file, (size, _))| {
            folder.join(file).metadata().is_ok_and(|found| found.len() == size)
        })
    }

    pub fn has_checksums(&self, folder: &Path) -> bool {
        let mut files = FILES.iter().zip(self.files);
        files
            .all(|(file, (_, pin))| cache::sha256(&folder.join(file)).is_some_and(|sum| sum == pin))
    }
}
