//! The formats, and what can be done with each.

use std::{fmt, path::Path};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A kind of file or folder. `Display` and `FromStr` use the command line's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// The corpus format. On input, also any other JSON Lines with a text in each record.
    Jsonl,
    /// On input, with any of the usual separators.
    Csv,
    /// On input, also the older Excel formats.
    Xlsx,
    Ods,
    /// An array of records, or an object that wraps one.
    Json,
    Text,
    Brat,
    LabelStudio,
    Doccano,
    CasJson,
    Prodigy,
    Conll,
    Aif,
    Huggingface,
}

impl Format {
    pub const ALL: [Format; 14] = [
        Self::Jsonl,
        Self::Csv,
        Self::Xlsx,
        Self::Ods,
        Self::Json,
        Self::Text,
        Self::Brat,
        Self::LabelStudio,
        Self::Doccano,
        Self::CasJson,
        Self::Prodigy,
        Self::Conll,
        Self::Aif,
        Self::Huggingface,
    ];

    pub fn can_read(self) -> bool {
        !matches!(self, Self::Conll | Self::Huggingface)
    }

    pub fn can_write(self) -> bool {
        !matches!(self, Self::Ods | Self::Json | Self::Text | Self::Prodigy)
    }

    /// Whether an export is a folder of files.
    pub fn is_folder(self) -> bool {
        matches!(self, Self::Brat | Self::CasJson | Self::Aif | Self::Huggingface)
    }

    /// How a file's name ends, without the dot. Empty for a folder.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Jsonl | Self::Doccano | Self::Prodigy => "jsonl",
            Self::Csv => "csv",
            Self::Xlsx => "xlsx",
            Self::Ods => "ods",
            Self::Json | Self::LabelStudio => "json",
            Self::Text => "txt",
            Self::Conll => "conll",
            Self::Brat | Self::CasJson | Self::Aif | Self::Huggingface => "",
        }
    }

    /// The format that an export's name asks for, else the corpus format.
    pub fn to_write(out: &Path) -> Self {
        let is_named = |format: &Self| {
            out.extension().is_some_and(|own| own.eq_ignore_ascii_case(format.extension()))
        };
        [Self::Csv, Self::Xlsx, Self::Conll].into_iter().find(is_named).unwrap_or(Self::Jsonl)
    }

    /// What people call it.
    pub fn title(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Jsonl => ("jsonl", "JSON Lines"),
            Self::Csv => ("csv", "CSV"),
            Self::Xlsx => ("xlsx", "Excel"),
            Self::Ods => ("ods", "OpenDocument spreadsheet"),
            Self::Json => ("json", "JSON"),
            Self::Text => ("text", "plain text"),
            Self::Brat => ("brat", "brat"),
            Self::LabelStudio => ("label-studio", "Label Studio"),
            Self::Doccano => ("doccano", "doccano"),
            Self::CasJson => ("cas-json", "UIMA CAS JSON"),
            Self::Prodigy => ("prodigy", "Prodigy"),
            Self::Conll => ("conll", "CoNLL"),
            Self::Aif => ("aif", "AIF"),
            Self::Huggingface => ("huggingface", "Hugging Face dataset"),
        }
    }

    /// The names of the formats that pass `test`, for a message.
    pub(crate) fn list(test: impl Fn(Format) -> bool) -> String {
        let names = Self::ALL.into_iter().filter(|&format| test(format));
        names.map(|format| format.names().0).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.names().0)
    }
}
