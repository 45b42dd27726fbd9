//! Why a study can't be run.

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cancelled")]
    Cancelled,
    #[error("cross-validation needs 2 to 1000 folds, and 1 to 1000 repeats")]
    Plan,
    #[error(
        "{folds} folds need as many different labelled texts, and there are {texts}; use fewer folds, or a larger corpus"
    )]
    TooSmall { folds: usize, texts: usize },
    #[error(
        "the predictions of {0:?} are for another corpus, or other folds, repeats or seed; make them again with these"
    )]
    Rival(String),
    #[error(transparent)]
    Lspi(#[from] clausa_lspi::Error),
}
