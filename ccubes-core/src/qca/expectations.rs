//! Directional expectations, and the easy counterfactuals that they admit.

use super::{Cases, formula};
use crate::{Error, Literal, Result, Term};

/// What the researcher expects to bring the outcome about.
pub(super) struct Expectations {
    /// For each condition the levels expected; none if there is no expectation.
    simple: Vec<Vec<usize>>,
    conjunctions: Vec<Term>,
}

impl Expectations {
    /// Reads expectations given by name, or as one entry for each condition.
    pub(super) fn new(cases: &Cases, given: &[String]) -> Result<Self> {
        let entries = formula::entries(given);
        let conditions = &cases.conditions;
        let is_name = |entry: &str| conditions.iter().any(|condition| condition.variable.name == entry);
        let is_level = |label: &str| {
            label.trim().parse::<f64>().is_ok()
                || conditions.iter().any(|c| c.variable.levels.iter().any(|l| l == label.trim()))
        };
        if entries.iter().any(|&entry| entry == "-" || !is_name(entry) && entry.split(';').all(is_level)) {
            if entries.len() != conditions.len() {
                return Err(Error::InvalidOption(format!(
                    "`dir_exp` has {} entries for {} conditions; give a level or a dash for each, or give them by name",
                    entries.len(),
                    conditions.len()
                )));
            }
            let levels = |(entry, condition): (&str, &super::Condition)| {
                let labels: Vec<_> = entry.split(';').map(|label| label.trim().to_owned()).collect();
                if entry == "-" { Ok(Vec::new()) } else { condition.levels(Some(&labels), false) }
            };
            let simple = entries.into_iter().zip(conditions).map(levels).collect::<Result<_>>()?;
            return Ok(Self { simple, conjunctions: Vec::new() });
        }
        let mut expectations = Self { simple: vec![Vec::new(); conditions.len()], conjunctions: Vec::new() };
        for entry in entries {
            let terms = formula::expression(entry)?.terms(cases)?;
            if terms.is_empty() {
                return Err(Error::InvalidOption(format!("the expectation {entry:?} contradicts itself")));
            }
            for term in terms {
                match &term.literals[..] {
                    [only] => expectations.simple[only.input].extend(&only.levels),
                    _ => expectations.conjunctions.push(term),
                }
            }
        }
        Ok(expectations)
    }

    /// If the parsimonious term lies within the conservative one: that one without the further literals that go against
    /// the expectations. The rows inside it are positive, or easy counterfactuals.
    pub(super) fn shorten(&self, conservative: &Term, parsimonious: &Term) -> Option<Term> {
        if !parsimonious.literals.iter().all(|literal| conservative.literals.contains(literal)) {
            return None;
        }
        let is_extra = |literal: &Literal| !parsimonious.literals.contains(literal);
        let against =
            |extra: &Literal, expected: &[usize]| !expected.is_empty() && !expected.contains(&extra.levels[0]);
        let contradicts = |extra: &Literal, conjunction: &Term| {
            conjunction
                .literals
                .iter()
                .any(|expected| expected.input == extra.input && against(extra, &expected.levels))
        };
        let extras = || conservative.literals.iter().filter(|literal| is_extra(literal));
        let broken =
            self.conjunctions.iter().filter(|conjunction| extras().any(|extra| contradicts(extra, conjunction)));
        let freed: Vec<_> = broken.flat_map(|conjunction| &conjunction.literals).map(|literal| literal.input).collect();
        let stays = |literal: &&Literal| {
            !is_extra(literal) || !against(literal, &self.simple[literal.input]) && !freed.contains(&literal.input)
        };
        Some(formula::term(conservative.literals.iter().filter(stays).cloned().collect()))
    }
}
