//! Calibration: raw numbers become crisp levels, or fuzzy scores by the direct method.
//!
//! A fuzzy set is one ramp through three anchors (out, crossover, in), or two ramps that face each other. A value's place
//! on a ramp is its distance from the crossover in units of the anchor on its side, so one formula serves rising and
//! falling sets.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::options::{list, refuse};
use crate::{Error, Result};

const DEFAULT_IDM: f64 = 0.95;
/// As in QCA, a score nearer than this to 0 or 1 is 0 or 1.
const NEGLIGIBLE: f64 = 1e-4;

/// How values between the thresholds are scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// The level is the number of thresholds that the value reaches.
    Crisp,
    /// An S-shaped curve that has `idm` at the anchor of inclusion.
    Logistic,
    /// Straight lines that reach 0 and 1 at the outer anchors, bent by `below` and `above`.
    Linear,
}

/// One column's calibration. It can be parsed from `20,50,80`, `linear:e=20,c=50,i=80` or `crisp:30,70`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Calibration {
    /// By default logistic with three anchors and linear with six, as in QCA.
    pub method: Option<Method>,
    /// Crisp: rising thresholds. Fuzzy: out, crossover and in, which fall for a falling set; or six rising anchors for a
    /// bell: out, crossover, in, in, crossover, out.
    #[serde(deserialize_with = "list")]
    pub thresholds: Vec<f64>,
    /// Turns a bell over, so that its anchors mean in, crossover, out, out, crossover, in.
    pub valley: bool,
    /// Logistic: the score at the anchor of inclusion.
    pub idm: f64,
    /// Linear: the power of the curve where scores are below 0.5.
    pub below: f64,
    /// Linear: the power of the curve where scores are above 0.5.
    pub above: f64,
}

impl Default for Calibration {
    fn default() -> Self {
        Self { method: None, thresholds: Vec::new(), valley: false, idm: DEFAULT_IDM, below: 1.0, above: 1.0 }
    }
}

/// Calibrates `values`. A missing value (NaN) stays missing.
///
/// ```
/// let scores = ccubes_core::qca::calibrate(&[20.0, 35.0, 90.0], &"linear:20,50,80".parse()?)?;
/// assert_eq!(scores, [0.0, 0.25, 1.0]);
/// # Ok::<(), ccubes_core::Error>(())
/// ```
pub fn calibrate(values: &[f64], calibration: &Calibration) -> Result<Vec<f64>> {
    calibration.check()?;
    Ok(values.iter().map(|&value| if value.is_nan() { value } else { calibration.score(value) }).collect())
}

impl Calibration {
    /// A calibration with the default curve.
    pub fn new(method: Method, thresholds: impl Into<Vec<f64>>) -> Self {
        Self { method: Some(method), thresholds: thresholds.into(), ..Self::default() }
    }

    pub(super) fn method(&self) -> Method {
        self.method.unwrap_or(if self.thresholds.len() == 6 { Method::Linear } else { Method::Logistic })
    }

    pub(super) fn check(&self) -> Result<()> {
        let (method, anchors) = (self.method(), &self.thresholds[..]);
        let crisp = method == Method::Crisp;
        refuse(&[
            (anchors.iter().any(|anchor| !anchor.is_finite()), "every threshold must be a finite number"),
            (crisp && anchors.is_empty(), "a crisp calibration needs at least one threshold"),
            (
                !crisp && ![3, 6].contains(&anchors.len()),
                "a fuzzy calibration needs three anchors (out, crossover, in), or six for a bell; for thresholds \
                 between levels choose the method `crisp`",
            ),
            (self.valley && (crisp || anchors.len() != 6), "`valley` needs six fuzzy anchors"),
            (!(self.idm > 0.5 && self.idm < 1.0), "`idm` must lie between 0.5 and 1"),
            (!(self.below > 0.0 && self.above > 0.0), "`below` and `above` must be above 0"),
            (method != Method::Logistic && self.idm != DEFAULT_IDM, "`idm` belongs to the logistic method alone"),
            (
                method != Method::Linear && (self.below, self.above) != (1.0, 1.0),
                "`below` and `above` belong to the linear method alone",
            ),
        ])?;
        let rising = |anchors: &[f64]| anchors.is_sorted_by(|a, b| a < b);
        let (ordered, rule) = match anchors {
            _ if crisp => (rising(anchors), "each must be above the one before"),
            [out, cross, full] => (
                rising(anchors) || rising(&[*full, *cross, *out]),
                "the crossover must lie strictly between the others",
            ),
            _ => (
                rising(&anchors[..3]) && rising(&anchors[3..]) && anchors[2] <= anchors[3],
                "they must rise, and only the middle two may be equal",
            ),
        };
        refuse(&[(!ordered, &format!("the thresholds {anchors:?} are equal or out of order; {rule}"))])
    }

    fn score(&self, value: f64) -> f64 {
        let ramp = |out, cross, full| self.ramp(value, out, cross, full);
        match self.thresholds[..] {
            ref thresholds if self.method() == Method::Crisp => thresholds.partition_point(|&t| t <= value) as f64,
            [a, b, c, d, e, f] if self.valley => ramp(c, b, a).max(ramp(d, e, f)),
            [a, b, c, d, e, f] => ramp(a, b, c).min(ramp(f, e, d)),
            ref anchors => ramp(anchors[0], anchors[1], anchors[2]),
        }
    }

    fn ramp(&self, value: f64, out: f64, cross: f64, full: f64) -> f64 {
        let inward = (value - cross) / (full - cross);
        let place = if inward >= 0.0 { inward } else { (cross - value) / (out - cross) };
        let score = match self.method() {
            Method::Logistic => 1.0 / (1.0 + (-place * (self.idm / (1.0 - self.idm)).ln()).exp()),
            _ if place >= 0.0 => 1.0 - (1.0 - place).max(0.0).powf(self.above) / 2.0,
            _ => (1.0 + place).max(0.0).powf(self.below) / 2.0,
        };
        if score.min(1.0 - score) < NEGLIGIBLE { score.round() } else { score }
    }
}

impl FromStr for Calibration {
    type Err = Error;

    /// Reads `[METHOD:]ITEM,ITEM,...`. An item is a threshold, a threshold under QCA's name for it (`e`, `c`, `i`, or `e1`
    /// to `i2`), or a value for `idm`, `below` or `above`.
    fn from_str(text: &str) -> Result<Self> {
        let fault = |what: String| Error::InvalidOption(format!("in the calibration {text:?}, {what}"));
        let mut calibration = Self::default();
        let (method, items) = text.split_once(':').unwrap_or(("", text));
        calibration.method = match method.trim() {
            "" => None,
            "crisp" => Some(Method::Crisp),
            "logistic" => Some(Method::Logistic),
            "linear" => Some(Method::Linear),
            other => return Err(fault(format!("{other:?} is no method; choose crisp, logistic or linear"))),
        };
        let mut named = Vec::new();
        for item in items.split(',') {
            let (name, value) = item.split_once('=').unwrap_or(("", item));
            let value = value.trim().parse().map_err(|_| fault(format!("{:?} is not a number", value.trim())))?;
            match name.trim() {
                "" => calibration.thresholds.push(value),
                "idm" => calibration.idm = value,
                "below" => calibration.below = value,
                "above" => calibration.above = value,
                name => named.push((name, value)),
            }
        }
        if !named.is_empty() {
            let find = |name: &str| named.iter().find(|(other, _)| *other == name).map(|(_, value)| *value);
            calibration.valley = find("i1") < find("e1");
            let order: &[&str] = match named.len() {
                3 => &["e", "c", "i"],
                _ if calibration.valley => &["i1", "c1", "e1", "e2", "c2", "i2"],
                _ => &["e1", "c1", "i1", "i2", "c2", "e2"],
            };
            let whole = calibration.thresholds.is_empty() && named.len() == order.len();
            calibration.thresholds = (order.iter().map(|name| find(name).filter(|_| whole)).collect::<Option<_>>())
                .ok_or_else(|| fault("name the anchors e, c, i or e1, c1, i1, i2, c2, e2, or name none".into()))?;
        }
        calibration.check().map(|()| calibration)
    }
}

/// Reads `COLUMN=CALIBRATION`.
#[cfg(feature = "cli")]
pub(super) fn named(text: &str) -> Result<(String, Calibration)> {
    let fault = || Error::InvalidOption("name the column first, as in GDP=20,50,80".into());
    let (column, calibration) = text.split_once('=').ok_or_else(fault)?;
    Ok((column.trim().into(), calibration.parse()?))
}
