//! The options of the QCA workflow, under QCA's names. Where a list is expected, one value may stand for it.

use serde::{Deserialize, Deserializer, Serialize};

use super::Calibration;
use crate::{Effort, Error, Result};

/// Which columns to analyse, and how to read them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Data"))]
#[serde(default, deny_unknown_fields)]
pub struct DataOptions {
    /// What to explain: a column such as `Y`, its negation `~Y`, or levels of it as in `Y[1,2]`
    #[cfg_attr(feature = "cli", arg(long, default_value = "", hide_default_value = true))]
    pub outcome: String,
    /// The conditions, in this order [default: all columns but the outcome and the case names]
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B,...", value_delimiter = ','))]
    #[serde(deserialize_with = "list")]
    pub conditions: Vec<String>,
    /// Calibrate a raw column first, as in `GDP=20,50,80` (out, crossover, in), `GDP=linear:20,50,80` or `GDP=crisp:50`
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN=ANCHORS", value_parser = super::calibrate::named))]
    pub calibrate: Vec<(String, Calibration)>,
    /// Columns whose values are categories, however many there are and whatever they look like
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B,...", value_delimiter = ','))]
    #[serde(deserialize_with = "list")]
    pub categorical: Vec<String>,
    /// Leave out, and list, the cases with a missing value
    #[cfg_attr(feature = "cli", arg(long))]
    pub drop_missing: bool,
}

impl DataOptions {
    /// This outcome, with all other columns as conditions.
    pub fn outcome(outcome: impl Into<String>) -> Self {
        Self { outcome: outcome.into(), ..Self::default() }
    }
}

/// How the rows of a truth table get their output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Truth table"))]
#[serde(default, deny_unknown_fields)]
pub struct TableOptions {
    /// The least consistency of a positive row; rows that reach only a second, lower cut are contradictions
    #[cfg_attr(feature = "cli", arg(long, value_name = "CUT[,CUT]", value_delimiter = ',', default_value = "1"))]
    #[serde(deserialize_with = "list")]
    pub incl_cut: Vec<f64>,
    /// Rows with fewer cases are remainders
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t = 1))]
    pub n_cut: usize,
    /// The least PRI of a positive row
    #[cfg_attr(feature = "cli", arg(long, value_name = "CUT", default_value_t = 0.0))]
    pub pri_cut: f64,
    /// Make negative the rows with these numbers, and the remainders inside these expressions
    #[cfg_attr(feature = "cli", arg(long, value_name = "ROWS"))]
    #[serde(deserialize_with = "texts")]
    pub exclude: Vec<String>,
}

impl Default for TableOptions {
    fn default() -> Self {
        Self { incl_cut: vec![1.0], n_cut: 1, pri_cut: 0.0, exclude: Vec::new() }
    }
}

impl TableOptions {
    /// This consistency cut, and the defaults otherwise.
    pub fn incl_cut(cut: f64) -> Self {
        Self { incl_cut: vec![cut], ..Self::default() }
    }

    pub(super) fn check(&self) -> Result<()> {
        self.incl_cut.iter().try_for_each(|&cut| proportion("incl_cut", cut))?;
        proportion("pri_cut", self.pri_cut)?;
        refuse(&[
            (!(1..=2).contains(&self.incl_cut.len()), "`incl_cut` takes one or two cuts"),
            (
                matches!(self.incl_cut[..], [first, second] if second > first),
                "the second `incl_cut` must not be above the first; write decimals with a point, as in 0.8",
            ),
            (self.n_cut == 0, "`n_cut` must be at least 1"),
        ])
    }
}

/// Which counterfactuals a solution may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// No remainder
    Conservative,
    /// Any remainder
    #[default]
    Parsimonious,
    /// The remainders that agree with the directional expectations
    Intermediate,
}

/// Which terms and models a solution has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Solutions"))]
#[serde(default, deny_unknown_fields)]
pub struct SolutionOptions {
    /// Directional expectations, by name (`A, ~B, M[2], C*D`) or one for each condition (`1, 0, -, 1;2`)
    #[cfg_attr(feature = "cli", arg(long, value_name = "EXPECTATIONS", allow_hyphen_values = true))]
    #[serde(deserialize_with = "texts")]
    pub dir_exp: Vec<String>,
    /// Let terms contain contradictions, which are otherwise negative rows
    #[cfg_attr(feature = "cli", arg(long))]
    pub include_contradictions: bool,
    /// Give all irredundant models, not only the smallest
    #[cfg_attr(feature = "cli", arg(long))]
    pub all_sol: bool,
    /// Drop each prime implicant whose positive rows are a proper subset of another's
    #[cfg_attr(feature = "cli", arg(long))]
    pub row_dom: bool,
    /// Give only one smallest model
    #[cfg_attr(feature = "cli", arg(long))]
    pub first_min: bool,
    /// Admit terms by this consistency on the cases, ignoring negative rows (0: off)
    #[cfg_attr(feature = "cli", arg(long, value_name = "CUT", default_value_t = 0.0))]
    pub pi_cons: f64,
    /// The most literals in a prime implicant (0: no limit)
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", default_value_t = 0))]
    pub pi_depth: usize,
    /// Choose models by this consistency on the cases, not by covering rows (0: off)
    #[cfg_attr(feature = "cli", arg(long, value_name = "CUT", default_value_t = 0.0))]
    pub sol_cons: f64,
    /// The coverage that `sol_cons` demands, and from which a model is written with `<->`
    #[cfg_attr(feature = "cli", arg(long, value_name = "CUT", default_value_t = 1.0))]
    pub sol_cov: f64,
    /// With `sol_cons`, the most terms in a model (0: 7 with `all_sol`, else no limit)
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", default_value_t = 0))]
    pub sol_depth: usize,
    /// How much work to spend on the proof and on the list of models
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    pub effort: Effort,
}

impl Default for SolutionOptions {
    fn default() -> Self {
        Self {
            dir_exp: Vec::new(),
            include_contradictions: false,
            all_sol: false,
            row_dom: false,
            first_min: false,
            pi_cons: 0.0,
            pi_depth: 0,
            sol_cons: 0.0,
            sol_cov: 1.0,
            sol_depth: 0,
            effort: Effort::default(),
        }
    }
}

impl SolutionOptions {
    /// These options without the ones that belong to another kind of solution.
    pub fn for_kind(&self, kind: Kind) -> Self {
        let Self { include_contradictions, all_sol, row_dom, sol_cov, effort, .. } = *self;
        match kind {
            Kind::Conservative => Self { include_contradictions, all_sol, row_dom, sol_cov, effort, ..Self::default() },
            Kind::Parsimonious => Self { dir_exp: Vec::new(), ..self.clone() },
            Kind::Intermediate => self.clone(),
        }
    }

    /// Refuses values out of range, and options that would do nothing.
    pub(super) fn check(&self, kind: Kind) -> Result<()> {
        let cuts = [("pi_cons", self.pi_cons), ("sol_cons", self.sol_cons), ("sol_cov", self.sol_cov)];
        cuts.into_iter().try_for_each(|(name, cut)| proportion(name, cut))?;
        let with_remainders = [
            ("first_min", self.first_min),
            ("pi_cons", self.pi_cons > 0.0),
            ("pi_depth", self.pi_depth > 0),
            ("sol_depth", self.sol_depth > 0),
        ];
        if let Some((name, _)) = with_remainders.iter().find(|(_, set)| *set && kind == Kind::Conservative) {
            return Err(Error::InvalidOption(format!(
                "`{name}` does nothing in a conservative solution; leave it out, or ask for the parsimonious one"
            )));
        }
        let intermediate = kind == Kind::Intermediate;
        refuse(&[
            (intermediate && self.dir_exp.is_empty(), "an intermediate solution needs expectations in `dir_exp`"),
            (!intermediate && !self.dir_exp.is_empty(), "`dir_exp` belongs to the intermediate solution alone"),
            (self.first_min && self.all_sol, "`first_min` asks for one model and `all_sol` for all; choose one"),
            (self.sol_depth > 0 && self.sol_cons == 0.0, "`sol_depth` does nothing without `sol_cons`"),
        ])
    }
}

/// Which expressions count as necessary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Necessity"))]
#[serde(default, deny_unknown_fields)]
pub struct NecessityOptions {
    /// The least consistency of a necessary expression
    #[cfg_attr(
        feature = "cli",
        arg(id = "nec_cut", long = "nec-cut", value_name = "CUT", default_value_t = 1.0, requires = "necessity")
    )]
    pub incl_cut: f64,
    /// Its least coverage
    #[cfg_attr(feature = "cli", arg(long, value_name = "CUT", default_value_t = 0.0, requires = "necessity"))]
    pub cov_cut: f64,
    /// Its least relevance (RoN)
    #[cfg_attr(feature = "cli", arg(long, value_name = "CUT", default_value_t = 0.0, requires = "necessity"))]
    pub ron_cut: f64,
    /// The most conditions in it (0: no limit)
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", default_value_t = 0, requires = "necessity"))]
    pub depth: usize,
    /// List the necessary conjunctions too
    #[cfg_attr(feature = "cli", arg(long, requires = "necessity"))]
    pub conjunctions: bool,
    /// How much work to spend on the list
    #[cfg_attr(feature = "cli", arg(skip))]
    pub effort: Effort,
}

impl Default for NecessityOptions {
    fn default() -> Self {
        Self { incl_cut: 1.0, cov_cut: 0.0, ron_cut: 0.0, depth: 0, conjunctions: false, effort: Effort::default() }
    }
}

pub(super) fn proportion(name: &str, value: f64) -> Result<()> {
    if (0.0..=1.0).contains(&value) {
        return Ok(());
    }
    Err(Error::InvalidOption(format!("`{name}` is {value}; it must be from 0 to 1, with a decimal point, as in 0.8")))
}

/// The first message whose fault holds, as an error.
pub(super) fn refuse(faults: &[(bool, &str)]) -> Result<()> {
    faults
        .iter()
        .find(|(found, _)| *found)
        .map_or(Ok(()), |(_, message)| Err(Error::InvalidOption(message.to_string())))
}

/// Reads a list, one value or nothing.
pub(super) fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> std::result::Result<Vec<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a value of the option's type, or a list of such values")]
    enum Given<T> {
        Many(Vec<T>),
        One(Option<T>),
    }
    Ok(match Given::deserialize(from)? {
        Given::Many(values) => values,
        Given::One(value) => value.into_iter().collect(),
    })
}

/// As [`list`], with numbers taken as their text.
fn texts<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Item {
        Text(String),
        Whole(u64),
        Number(f64),
    }
    let text = |item| match item {
        Item::Text(text) => text,
        Item::Whole(number) => number.to_string(),
        Item::Number(number) => number.to_string(),
    };
    Ok(list(from)?.into_iter().map(text).collect())
}
