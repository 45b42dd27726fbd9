//! What each study compares.

use clausa_lspi::{Context, Design, Settings};

use super::Cell;

const TYPE_L: [usize; 5] = [0, 3, 5, 7, 9];
const TYPE_C: [usize; 4] = [0, 1, 3, 5];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Study {
    /// The paper's Table 2.
    Table,
    /// Its Figure 3.
    Windows,
    /// Ways to make the history count, one at a time.
    History,
    Discount,
    /// The linear basis, the kernel, and the encoder's states where the corpus has them.
    Basis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Basis {
    pub kernel: bool,
    pub states: bool,
}

pub(crate) const HAND_BUILT: Basis = Basis { kernel: true, states: false };

/// The true labels that a policy sees in a test document. A clause's own is never among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Told {
    Nothing,
    /// Those above, as an annotator would have entered them.
    Earlier,
    /// Those, and those around as a last round.
    EarlierAndAround,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Learner {
    pub basis: Basis,
    pub settings: Settings,
    pub design: Design,
}

#[derive(Clone, Debug)]
pub(crate) struct Method {
    pub name: String,
    /// `None` for the sequence tagger.
    pub learner: Option<Learner>,
    pub told: Told,
    pub cell: Option<Cell>,
}

impl Method {
    fn lspi(name: impl ToString, (type_l, type_c): (usize, usize), context: Context) -> Self {
        let settings = Settings { type_l, type_c, ..Settings::default() };
        let learner =
            Learner { basis: HAND_BUILT, settings, design: Design { context, in_sample: false } };
        Self { name: name.to_string(), learner: Some(learner), told: Told::Nothing, cell: None }
    }

    fn without_history(name: impl ToString) -> Self {
        Self::lspi(name, (0, 0), Context::Clause)
    }

    /// As the window has it.
    fn usual(name: impl ToString) -> Self {
        Self::lspi(name, usual_windows(), Context::Review)
    }

    fn with(mut self, change: impl FnOnce(&mut Learner)) -> Self {
        self.learner.as_mut().map(change);
        self
    }
}

fn usual_windows() -> (usize, usize) {
    let Settings { type_l, type_c, .. } = Settings::default();
    (type_l, type_c)
}

impl Study {
    /// Methods that share a basis or a learner stand together, and are trained once.
    pub(crate) fn methods(self, has_states: bool) -> Vec<Method> {
        match self {
            Self::Table => vec![
                Method { learner: None, ..Method::usual("sequence tagger") },
                Method::without_history("LSPI without history"),
                Method::usual("LSPI with history"),
            ],
            Self::Windows => {
                let sizes = TYPE_C.into_iter().flat_map(|c| TYPE_L.map(|l| (l, c)));
                let cells = sizes.flat_map(|(type_l, type_c)| {
                    [false, true].map(|true_labels| Cell { type_l, type_c, true_labels })
                });
                cells.map(grid_method).collect()
            }
            Self::History => vec![
                Method::without_history("no history"),
                Method::lspi("windows, learned in sample", usual_windows(), Context::Clause)
                    .with(|learner| learner.design.in_sample = true),
                Method::lspi("windows, learned out of fold", usual_windows(), Context::Clause),
                Method::lspi(
                    "those, and the neighbours' confidences",
                    usual_windows(),
                    Context::Neighbours,
                ),
                Method::usual("those, and summaries of the review"),
                Method { told: Told::Earlier, ..Method::usual("all, with true earlier labels") },
                Method {
                    told: Told::EarlierAndAround,
                    ..Method::usual("all, with a true last round too")
                },
                Method::lspi("all but the windows", (0, 0), Context::Review),
                Method::usual("all, with equal rewards").with(|l| l.settings.balance = 0.0),
                Method::usual("all, with rare labels rewarded more")
                    .with(|l| l.settings.balance = 0.6),
            ],
            Self::Discount => Vec::from([0.0, 0.1, 0.5, 0.9].map(|discount| {
                Method::usual(format!("discount {discount}"))
                    .with(|l| l.settings.discount = discount)
            })),
            Self::Basis => {
                let bases = [
                    ("linear", false, false),
                    ("kernel", true, false),
                    ("kernel and encoder", true, true),
                ];
                let bases = bases.into_iter().filter(|&(_, _, states)| has_states || !states);
                let both = |(name, kernel, states)| {
                    [
                        Method::without_history(format!("{name}, no history")),
                        Method::usual(format!("{name}, history")),
                    ]
                    .map(|method| method.with(|l| l.basis = Basis { kernel, states }))
                };
                bases.flat_map(both).collect()
            }
        }
    }
}

fn grid_method(cell: Cell) -> Method {
    let Cell { type_l, type_c, true_labels } = cell;
    let (told, whose) =
        if true_labels { (Told::EarlierAndAround, "true") } else { (Told::Nothing, "own") };
    let name = format!("({type_l}, {type_c}), {whose} labels");
    Method { told, cell: Some(cell), ..Method::lspi(name, (type_l, type_c), Context::Clause) }
}
