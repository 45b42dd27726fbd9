//! How the lead chose the reviews of one sharing out.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use clausa_agreement::{counted, number};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Which reviews can be drawn, and in what groups. Fields are the reviews' metadata.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Sampling {
    /// A review must meet them all, but of several `=` on one field it need meet only one.
    pub conditions: Vec<Condition>,
    pub min_words: Option<usize>,
    pub max_words: Option<usize>,
    /// Each combination of these fields' values is a group, which gets its share of a sample.
    pub strata: Vec<String>,
    /// The groups get equal shares, and not shares in proportion to their sizes.
    pub equal: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Condition {
    pub field: String,
    pub comparison: Comparison,
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub enum Comparison {
    #[serde(rename = "=")]
    Is,
    #[serde(rename = "!=")]
    IsNot,
    #[serde(rename = "<")]
    Below,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = ">")]
    Above,
    #[serde(rename = ">=")]
    AtLeast,
}

impl Comparison {
    /// A sign comes before any that it begins with.
    const ALL: [Self; 6] =
        [Self::IsNot, Self::AtMost, Self::AtLeast, Self::Is, Self::Below, Self::Above];

    fn sign(self) -> &'static str {
        match self {
            Self::Is => "=",
            Self::IsNot => "!=",
            Self::Below => "<",
            Self::AtMost => "<=",
            Self::Above => ">",
            Self::AtLeast => ">=",
        }
    }
}

impl FromStr for Condition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let places =
            Comparison::ALL.into_iter().filter_map(|own| Some((text.find(own.sign())?, own)));
        let (at, comparison) = places
            .min_by_key(|(at, _)| *at)
            .filter(|(at, _)| *at > 0)
            .ok_or("write it like hotel=Alder or 'stars>=4', with one of = != < <= > >=")?;
        let (field, value) = (&text[..at], &text[at + comparison.sign().len()..]);
        Ok(Self { field: field.trim().to_owned(), comparison, value: value.trim().to_owned() })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {} “{}”", self.field, self.comparison.sign(), self.value)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DrawKind {
    /// At random, from those that passed the filter.
    Sample,
    /// By a list of ids.
    List,
    /// All that passed the filter.
    Everything,
}

/// It names reviews by key and groups by digest, so that an erased review leaves nothing here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    pub kind: DrawKind,
    pub sampling: Sampling,
    pub seed: u32,
    /// A stage's id.
    pub stage: Option<String>,
    /// Those that it shared out for the first time.
    pub reviews: Vec<String>,
    /// How many they were chosen from.
    pub out_of: usize,
    /// In a sample with equal shares, the chance of a review in each group.
    pub chances: BTreeMap<String, f64>,
    /// In a sample, those that passed the filter and had no chance, such as the excluded ones. It
    /// omits those that an earlier sample took.
    pub passed_over: Vec<String>,
}

impl Draw {
    /// How it chose, in a sentence with no stop.
    pub fn describe(&self) -> String {
        let Sampling { conditions, min_words, max_words, strata, equal } = &self.sampling;
        let mut filter: Vec<Vec<&Condition>> = Vec::new();
        for own in conditions {
            match filter.iter_mut().find(|either| either[0].is_alternative_to(own)) {
                Some(either) => either.push(own),
                None => filter.push(vec![own]),
            }
        }
        let either =
            |own: Vec<&Condition>| Vec::from_iter(own.iter().map(ToString::to_string)).join(" or ");
        let mut filter: Vec<_> = filter.into_iter().map(either).collect();
        filter.extend(min_words.map(|least| format!("at least {least} words")));
        filter.extend(max_words.map(|most| format!("at most {most} words")));
        let with = if filter.is_empty() {
            String::new()
        } else {
            format!(" with {}", filter.join(", and "))
        };
        let (chosen, pool) = (self.reviews.len(), counted(self.out_of, "review"));
        let unassigned = counted(self.out_of, "unassigned review");
        let groups = match (strata.join(" and "), equal) {
            (none, _) if none.is_empty() => none,
            (fields, true) => format!(", stratified by {fields} in equal shares"),
            (fields, false) => format!(", stratified by {fields} in proportion"),
        };
        let (drawn, seed) = (number(chosen), self.seed);
        match self.kind {
            DrawKind::Sample => format!(
                "A random sample of {drawn} from the {unassigned}{with}{groups}, by the seed {seed}"
            ),
            DrawKind::List if chosen < self.out_of => {
                format!("A random {drawn} from a list of {pool}{with}{groups}, by the seed {seed}")
            }
            DrawKind::List => format!("A list of {pool}{with}, given by id"),
            DrawKind::Everything => format!("All of the {unassigned}{with}"),
        }
    }
}

impl Condition {
    /// Whether meeting either is enough.
    pub fn is_alternative_to(&self, other: &Self) -> bool {
        [self.comparison, other.comparison] == [Comparison::Is; 2]
            && self.field.to_lowercase() == other.field.to_lowercase()
    }
}
