//! The axes of a sweep: what varies, and over which values.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::MAX_SETTINGS;
use crate::qca::DataOptions;
use crate::qca::cases::Selection;
use crate::qca::fit::TOLERANCE;
use crate::qca::options::list;
use crate::{Error, Result};

/// One dimension of a grid. It can be parsed from `incl_cut=0.75,0.8` or from `incl_cut=0.7:0.9:0.05`, with a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Axis {
    /// `incl_cut`, `pri_cut`, `n_cut`, or an anchor of a calibrated column: `GDP:out`, `GDP:crossover`, `GDP:in`, or by
    /// its position from 1, as in `GDP:2`.
    pub parameter: String,
    /// The values to try.
    #[serde(deserialize_with = "list")]
    pub values: Vec<f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Parameter {
    InclCut,
    PriCut,
    NCut,
    /// A position in `calibrate`, and one among its thresholds.
    Anchor(usize, usize),
}

impl Axis {
    pub(super) fn check(&self, data: &DataOptions, selection: &Selection) -> Result<Parameter> {
        let name = &self.parameter;
        let fault = |what: &str| Error::InvalidOption(format!("the axis {name:?} {what}"));
        let (parameter, valid, rule): (_, fn(&f64) -> bool, _) = match &*name.replace(['-', '.'], "_") {
            "incl_cut" => (Parameter::InclCut, |value| (0.0..=1.0).contains(value), "from 0 to 1"),
            "pri_cut" => (Parameter::PriCut, |value| (0.0..=1.0).contains(value), "from 0 to 1"),
            "n_cut" => (Parameter::NCut, |value| *value >= 1.0 && value.fract() == 0.0, "whole and at least 1"),
            _ => {
                let unknown = || fault("is not incl_cut, pri_cut, n_cut or an anchor such as GDP:crossover");
                let (column, anchor) = name.rsplit_once(':').ok_or_else(unknown)?;
                let position = data.calibrate.iter().position(|(name, _)| name == column && selection.uses(column));
                let position = position.ok_or_else(|| fault("needs a condition or outcome that `calibrate` names"))?;
                let count = data.calibrate[position].1.thresholds.len();
                let named = ["out", "crossover", "in"].iter().position(|&name| name == anchor && count == 3);
                let anchor = named.or_else(|| anchor.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < count));
                let anchor = anchor.ok_or_else(|| fault(&format!("must name an anchor from 1 to {count}")))?;
                (Parameter::Anchor(position, anchor), |value| value.is_finite(), "finite")
            }
        };
        if self.values.is_empty() || !self.values.iter().all(valid) {
            return Err(fault(&format!("needs one or more values, all {rule}")));
        }
        Ok(parameter)
    }
}

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let fault =
            || Error::InvalidOption(format!("write the axis {text:?} as NAME=A,B,... or NAME=FROM:TO:STEP, rising"));
        let (parameter, items) = text.rsplit_once('=').ok_or_else(fault)?;
        let mut values = Vec::new();
        for item in items.split(',') {
            let numbers: Option<Vec<f64>> = item.split(':').map(|number| number.trim().parse().ok()).collect();
            match numbers.ok_or_else(fault)?[..] {
                [value] => values.push(value),
                [from, to, step] if step > 0.0 && (0.0..MAX_SETTINGS as f64).contains(&((to - from) / step)) => {
                    // Twelve digits give 0.85 where the sum is 0.8500000000000001.
                    let tidy = |value: f64| format!("{value:.11e}").parse().unwrap_or(value);
                    values.extend(
                        (0..=((to - from) / step + TOLERANCE) as usize).map(|at| tidy(from + at as f64 * step)),
                    );
                }
                _ => return Err(fault()),
            }
        }
        Ok(Self { parameter: parameter.trim().into(), values })
    }
}
