//! The models that ship with Clausa.

use std::path::Path;

use clausa_corpus::Scheme;

use crate::EncoderOffer;

/// The models for one encoder. A project's labeller reads this very reader's states, so a release
/// that ships another must keep this one too.
pub(super) struct Starter {
    encoder: &'static str,
    pub fingerprint: &'static str,
    title: &'static str,
    summary: &'static str,
    megabytes: u32,
    pub reader: &'static [u8],
    pub labels: &'static [u8],
}

/// The default comes first.
pub(super) static STARTERS: [Starter; 2] = [
    Starter {
        encoder: "FacebookAI/roberta-base",
        fingerprint: "5bde1d28afb363d0",
        title: "Standard",
        summary: "The best suggestions. It needs 1 GB of memory, and up to 3 GB to learn.",
        megabytes: 500,
        reader: include_bytes!("../../../../assets/models/starter/standard/reader.safetensors"),
        labels: include_bytes!("../../../../assets/models/starter/standard/labels.bin"),
    },
    Starter {
        encoder: LIGHT_ENCODER,
        fingerprint: "53aa51172d142c89",
        title: "Light",
        summary: "For a slow computer or connection. It is several times as fast, and more often wrong.",
        megabytes: 91,
        reader: include_bytes!("../../../../assets/models/starter/light/reader.safetensors"),
        labels: include_bytes!("../../../../assets/models/starter/light/labels.bin"),
    },
];

/// What suggests where the default encoder can't be had.
pub const LIGHT_ENCODER: &str = "sentence-transformers/all-MiniLM-L6-v2";

/// `light` is short for the light encoder, unless a folder of that name holds an encoder.
pub fn full_encoder_name(name: &str) -> &str {
    if name == "light" && !Path::new(name).join("config.json").exists() {
        LIGHT_ENCODER
    } else {
        name
    }
}

/// For any other encoder, and for none.
pub(super) const HAND_BUILT: &[u8] =
    include_bytes!("../../../../assets/models/starter/hand-built/labels.bin");

/// The encoders that have starter models.
pub fn encoder_offers() -> Vec<EncoderOffer> {
    let offer = |starter: &Starter| EncoderOffer {
        name: starter.encoder.into(),
        title: starter.title.into(),
        summary: starter.summary.into(),
        download_megabytes: starter.megabytes,
    };
    STARTERS.iter().map(offer).collect()
}

/// The starter knows the hotel scheme, so it serves any scheme that has all of its labels and
/// link types.
pub(super) fn serves(scheme: &Scheme) -> bool {
    let hotel = Scheme::hotel();
    hotel.labels.iter().all(|label| scheme.label(&label.id).is_some())
        && hotel.link_types.iter().all(|kind| scheme.link_type_index(&kind.id).is_some())
}
