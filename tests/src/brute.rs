//! Primes and covers from their definitions, on plain lists. Nothing here is shared with the library's algorithms.

use std::collections::BTreeSet;

use ccubes_core::{Space, Table, Term, Value, Variable};

/// A point of one output.
pub type Row = (Vec<usize>, usize);

/// A function as lists of points.
#[derive(Clone, Debug)]
pub struct Function {
    pub levels: Vec<usize>,
    pub outputs: usize,
    pub on: Vec<Row>,
    pub off: Vec<Row>,
}

impl Function {
    /// Binary inputs and one output, with a value for each minterm: 0 for OFF, 1 for ON and 2 for a don't-care.
    pub fn from_values(inputs: usize, value: impl Fn(usize) -> usize) -> Self {
        let point = |minterm: usize| ((0..inputs).map(|input| minterm >> (inputs - 1 - input) & 1).collect(), 0);
        let rows = |wanted| (0..1 << inputs).filter(|&minterm| value(minterm) == wanted).map(point).collect();
        Self { levels: vec![2; inputs], outputs: 1, on: rows(1), off: rows(0) }
    }

    /// Distinct random rows, `on` of them ON and `off` of them OFF, as far as there are that many.
    pub fn random(seed: u64, levels: &[usize], outputs: usize, on: usize, off: usize) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut seen, mut rows) = (BTreeSet::new(), Vec::new());
        let possible = levels.iter().fold(outputs, |product, &count| product.saturating_mul(count));
        while rows.len() < possible.min(on + off) {
            let row: Row = (levels.iter().map(|&count| rng.usize(..count)).collect(), rng.usize(..outputs));
            if seen.insert(row.clone()) {
                rows.push(row);
            }
        }
        let off = rows.split_off(rows.len() * on / (on + off).max(1));
        Self { levels: levels.to_vec(), outputs, on: rows, off }
    }

    pub fn table(&self) -> Table {
        let inputs = self.levels.iter().enumerate().map(|(input, &count)| Variable::new(format!("v{input}"), 0..count));
        let outputs = (0..self.outputs).map(|output| format!("y{output}")).collect();
        let mut builder = Table::builder(Space::new(inputs.collect(), outputs).unwrap());
        for (rows, value) in [(&self.on, Value::On), (&self.off, Value::Off)] {
            rows.iter().for_each(|(point, output)| builder.add_point(point, *output, value).unwrap());
        }
        builder.build().unwrap()
    }

    /// The outputs that a conjunction can feed.
    fn outputs_of(&self, literals: &[(usize, usize)]) -> Vec<usize> {
        let holds = |point: &[usize]| literals.iter().all(|&(input, level)| point[input] == level);
        (0..self.outputs).filter(|output| !self.off.iter().any(|(point, own)| own == output && holds(point))).collect()
    }

    /// All primes of at most `most` literals that cover an ON row, in order: every part of every ON row is tried.
    pub fn primes(&self, most: usize) -> Vec<Term> {
        let mut primes = BTreeSet::new();
        for (point, output) in &self.on {
            let mut open = vec![Vec::<(usize, usize)>::new()];
            while let Some(literals) = open.pop() {
                let outputs = self.outputs_of(&literals);
                let shorter = |dropped: usize| [&literals[..dropped], &literals[dropped + 1..]].concat();
                if outputs.contains(output)
                    && (0..literals.len()).all(|dropped| self.outputs_of(&shorter(dropped)) != outputs)
                {
                    primes.insert(Term { outputs: outputs.clone(), ..Term::from_levels(literals.iter().copied()) });
                }
                if literals.len() < most && outputs.len() < self.outputs {
                    let next = literals.last().map_or(0, |&(input, _)| input + 1);
                    open.extend((next..point.len()).map(|input| [&literals[..], &[(input, point[input])]].concat()));
                }
            }
        }
        primes.into_iter().collect()
    }

    /// The positions of the ON rows that a term covers.
    pub fn rows_of(&self, term: &Term) -> Vec<usize> {
        (0..self.on.len()).filter(|&row| covers(term, &self.on[row])).collect()
    }

    pub fn is_covered_by(&self, terms: &[Term]) -> bool {
        let is_covered = |row| terms.iter().any(|term| covers(term, row));
        self.on.iter().all(is_covered) && !self.off.iter().any(is_covered)
    }

    /// The irredundant covers made of `primes` that have at most `most` terms, as positions, in order.
    pub fn covers(&self, primes: &[Term], most: usize) -> Vec<Vec<usize>> {
        irredundant_covers(self.on.len(), &primes.iter().map(|prime| self.rows_of(prime)).collect::<Vec<_>>(), most)
    }

    /// The covers with the fewest terms, in order; none if there is no cover.
    pub fn minimum_covers(&self, primes: &[Term]) -> Vec<Vec<usize>> {
        (0..=self.on.len()).map(|size| self.covers(primes, size)).find(|covers| !covers.is_empty()).unwrap_or_default()
    }
}

fn covers(term: &Term, (point, output): &Row) -> bool {
    term.outputs.contains(output) && term.literals.iter().all(|literal| literal.levels.contains(&point[literal.input]))
}

/// The irredundant covers of a chart that have at most `most` columns: shortest first, then by their columns.
pub fn irredundant_covers(rows: usize, columns: &[Vec<usize>], most: usize) -> Vec<Vec<usize>> {
    let (mut found, mut level) = (Vec::new(), BTreeSet::from([Vec::<usize>::new()]));
    for size in 0..=most.min(rows) {
        let mut next = BTreeSet::new();
        for chosen in level {
            let mut counts = vec![0; rows];
            chosen.iter().flat_map(|&column| &columns[column]).for_each(|&row| counts[row] += 1);
            if !chosen.iter().all(|&column| columns[column].iter().any(|&row| counts[row] == 1)) {
                continue;
            }
            match counts.iter().position(|&count| count == 0) {
                None => found.push(chosen),
                Some(row) if size < most => {
                    next.extend((0..columns.len()).filter(|&column| columns[column].contains(&row)).map(|column| {
                        let mut longer = [&chosen[..], &[column]].concat();
                        longer.sort_unstable();
                        longer
                    }))
                }
                Some(_) => {}
            }
        }
        level = next;
    }
    found
}
