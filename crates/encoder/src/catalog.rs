//! The encoders that have starter models. A starter works only on the exact weights listed here.

use std::path::Path;

pub const STANDARD_ENCODER: &str = "FacebookAI/roberta-base";
/// Used where the standard one can't be had, and by default for pairs.
pub const LIGHT_ENCODER: &str = "sentence-transformers/all-MiniLM-L6-v2";

pub struct CatalogEntry {
    pub name: &'static str,
    pub title: &'static str,
    /// Whom it suits, in a sentence.
    pub summary: &'static str,
    pub revision: &'static str,
    /// The size and SHA-256 of its configuration, its tokenizer and its weights.
    pub files: [(u64, &'static str); 3],
}

/// The default comes first.
pub static CATALOG: [CatalogEntry; 2] = [
    CatalogEntry {
        name: STANDARD_ENCODER,
        title: "Standard",
        summary: "The best suggestions. It needs 1 GB of memory, and up to 3 GB to learn.",
        revision: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        files: [
            (481, "ef0185e2aae6e06c5f105a285006952c340e20c7dbf43c86ec82601b13fc45e9"),
            (1_355_863, "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e"),
            (498_818_054, "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81"),
        ],
    },
    CatalogEntry {
        name: LIGHT_ENCODER,
        title: "Light",
        summary: "For a slow computer or connection. It is several times as fast, and more often wrong.",
        revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        files: [
            (612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
            (466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
            (90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
        ],
    },
];

impl CatalogEntry {
    pub fn named(name: &str) -> Option<&'static Self> {
        CATALOG.iter().find(|entry| entry.name == name)
    }

    /// A fingerprint is the start of the weights' SHA-256.
    pub fn with_fingerprint(fingerprint: &str) -> Option<&'static Self> {
        CATALOG.iter().find(|entry| entry.files[2].1.starts_with(fingerprint))
    }
}

/// `light` is short for the light encoder, unless a folder of that name holds an encoder.
pub fn full_encoder_name(name: &str) -> &str {
    let is_short = name == "light" && !Path::new(name).join("config.json").exists();
    if is_short { LIGHT_ENCODER } else { name }
}
