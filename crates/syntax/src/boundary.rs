//! The place between two tokens.

/// What lies between a token and the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// The two are parts of one word, or share a grapheme with white space: never a cut.
    Bound,
    None,
    Space,
    Line,
    Paragraph,
}

/// What the text alone says about the place before a token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Break {
    /// Inside a short aside or quotation, or just after a list's marker.
    Never,
    Unmarked,
    /// After an emoji, or a line that may have been wrapped.
    Possible,
    Certain,
}
