//! What a minimization returns.

use serde::{Deserialize, Serialize};

use crate::{Backend, Objective, Space, Stop, Term};

/// Whether a result is proven smallest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// No cover is smaller by the first objective.
    Optimal,
    /// The cover is valid, and a smaller one may exist.
    Feasible,
}

impl Status {
    pub(crate) fn of(cost: u64, lower_bound: u64) -> Self {
        if lower_bound >= cost { Self::Optimal } else { Self::Feasible }
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if *self == Self::Optimal { "optimal" } else { "feasible" })
    }
}

/// A cover that has been checked against its table, and what is proven about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Solution {
    /// The inputs and outputs.
    pub space: Space,
    /// The terms, in their order. For an output that [`Space::complement`] marks, they cover the points where it is 0.
    pub terms: Vec<Term>,
    /// Whether the first objective is proven smallest.
    pub status: Status,
    /// The first objective.
    pub objective: Objective,
    /// No cover has fewer terms, or literals if those are the objective.
    pub lower_bound: u64,
    /// What ended the run, if it has no proof.
    pub stopped: Option<Stop>,
    /// `Opencl` if any search ran on a device, else `Cpu`.
    pub backend: Backend,
}

impl Solution {
    /// The number of terms.
    pub fn size(&self) -> usize {
        self.terms.len()
    }

    /// The number of literals in all terms.
    pub fn literals(&self) -> usize {
        self.terms.iter().map(|term| term.literals.len()).sum()
    }

    /// The value of an output for a row with one level for each input.
    pub fn evaluate(&self, row: &[usize], output: usize) -> bool {
        self.space.complement()[output]
            != self.terms.iter().any(|term| term.outputs.contains(&output) && term.matches(row))
    }

    /// An output in QCA's notation, such as `A*~B + C` or `(A + B)*~C`. The constants are `0` and `1`.
    pub fn formula(&self, output: usize) -> String {
        Term::formula(&self.terms, &self.space, output)
    }

    /// One line on the size and the proof, such as `8 terms, 24 literals: optimal`.
    pub fn summary(&self) -> String {
        let size = format!("{}, {}", plural(self.size(), "term"), plural(self.literals(), "literal"));
        match self.stopped {
            None => format!("{size}: {}", self.status),
            Some(stop) => format!(
                "{size}: {}, with a lower bound of {} ({stop})",
                self.status,
                plural(self.lower_bound, self.objective.unit())
            ),
        }
    }
}

/// A formula for each output, then the summary.
impl std::fmt::Display for Solution {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.space
            .outputs()
            .iter()
            .enumerate()
            .try_for_each(|(output, name)| writeln!(f, "{name} = {}", self.formula(output)))?;
        f.write_str(&self.summary())
    }
}

/// `1 term`, `2 terms`.
pub(crate) fn plural(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
