//! What can go wrong in training, loading or applying a policy.

/// Why a policy could not be trained, read or applied.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("training was cancelled")]
    Cancelled,
    #[error("there is nothing to learn from; label a review first")]
    NothingToLearn,
    #[error("a policy needs at least one label; add one to the scheme")]
    NoLabels,
    #[error("the label {0:?} is listed twice; give each label its own id")]
    RepeatedLabel(String),
    #[error("example {example} has {labels} labels for {clauses} clauses; give one a clause")]
    LabelCount { example: usize, labels: usize, clauses: usize },
    #[error("example {example} uses label {label}, but there are {labels}, counted from 0")]
    NoSuchLabel { example: usize, label: usize, labels: usize },
    #[error("the setting {name} must be {range}")]
    Setting { name: &'static str, range: &'static str },
    #[error(
        "this policy needs an encoder state for every clause; encode the review, or use a policy \
         that was trained without states"
    )]
    MissingStates,
    #[error(
        "the encoder states have {found} numbers each, where {expected} were expected; use the \
         same encoder throughout, or train again"
    )]
    StateWidth { expected: usize, found: usize },
    #[error("the saved policy is damaged, or is not a policy; train again")]
    Damaged,
    #[error("the saved policy has format {found}, and this version reads {supported}; train again")]
    Version { found: u8, supported: u8 },
    #[error("the least-squares system has no stable solution; lower the discount")]
    Unstable,
}

impl From<Error> for clausa_corpus::Error {
    fn from(error: Error) -> Self {
        use clausa_corpus::Code;
        match error {
            Error::Cancelled => Self::cancelled(),
            _ => Self::new(Code::Model, error),
        }
    }
}
