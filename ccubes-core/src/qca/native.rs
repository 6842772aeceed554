//! Single steps of an analysis, for a caller that takes the others itself, as R's QCA package does around its native
//! routines.

use super::expectations::Expectations;
use super::fit::Scored;
use super::implicants::{Counterfactuals, Implicants};
use super::{Cases, Fit, SolutionOptions, TruthTable};
use crate::{Result, Run, Stop, Term};

impl TruthTable {
    /// The prime implicants in order, with or without `remainders`, and why some may be missing. No model is sought.
    pub fn implicants(
        &self,
        remainders: bool,
        options: &SolutionOptions,
        run: &Run,
    ) -> Result<(Vec<Term>, Option<Stop>)> {
        let used = if remainders { Counterfactuals::All } else { Counterfactuals::None };
        Implicants::list(self, used, options, run).map(|found| (found.terms, found.stopped))
    }
}

impl Cases {
    /// The fit of each model, given as positions in `terms`.
    pub fn fits(&self, terms: &[Term], models: &[Vec<usize>]) -> Vec<Fit> {
        let scored: Vec<_> = terms.iter().map(|term| Scored::term(self, term)).collect();
        models
            .iter()
            .map(|model| Fit::new(self, &model.iter().map(|&term| &scored[term]).collect::<Vec<_>>()))
            .collect()
    }

    /// The terms that hold the easy counterfactuals of a conservative and a parsimonious model.
    pub fn easy_terms(&self, dir_exp: &[String], conservative: &[Term], parsimonious: &[Term]) -> Result<Vec<Term>> {
        let expectations = &Expectations::new(self, dir_exp)?;
        let shortened = |long| parsimonious.iter().filter_map(move |short| expectations.shorten(long, short));
        Ok(conservative.iter().flat_map(shortened).collect())
    }
}
