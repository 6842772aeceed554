//! Terms as users see them, and their notation.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{Space, bits};

/// A condition on one input.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Literal {
    /// The input's position in the table.
    pub input: usize,
    /// The levels allowed, in rising order.
    pub levels: Vec<usize>,
}

/// A conjunction of literals, and the outputs that it feeds. Terms are ordered by length, then input by input, with the
/// lower level first and an absent input last.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Term {
    /// At most one for each input, in the table's order. With none, the term is the constant 1.
    pub literals: Vec<Literal>,
    /// The positions of the outputs, in rising order.
    pub outputs: Vec<usize>,
}

impl Ord for Term {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (self.literals.len(), &self.literals, &self.outputs).cmp(&(
            other.literals.len(),
            &other.literals,
            &other.outputs,
        ))
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Term {
    /// The term of a single-output function with these pairs of input and level, given in the inputs' order.
    pub fn from_levels(pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let literals = pairs.into_iter().map(|(input, level)| Literal { input, levels: vec![level] }).collect();
        Self { literals, outputs: vec![0] }
    }

    /// Whether the term holds for a row with one level for each input.
    pub fn matches(&self, row: &[usize]) -> bool {
        self.literals.iter().all(|literal| literal.levels.contains(&row[literal.input]))
    }

    /// QCA's notation: `A*~B*M[high]`, or `1` for the empty term.
    pub fn notation(&self, space: &Space) -> String {
        let literal = |Literal { input, levels }: &Literal| {
            let input = &space.inputs()[*input];
            if input.is_binary() {
                return format!("{}{}", if levels[0] == 0 { "~" } else { "" }, quote_name(&input.name));
            }
            let labels: Vec<_> = levels.iter().map(|&level| quote_level(&input.levels[level])).collect();
            format!("{}[{}]", quote_name(&input.name), labels.join(","))
        };
        if self.literals.is_empty() {
            "1".into()
        } else {
            self.literals.iter().map(literal).collect::<Vec<_>>().join("*")
        }
    }

    /// The notation of a disjunction: `A*~B + C`, or `0` for no terms.
    pub fn sum<'a>(terms: impl IntoIterator<Item = &'a Self>, space: &Space) -> String {
        let terms: Vec<_> = terms.into_iter().map(|term| term.notation(space)).collect();
        if terms.is_empty() { "0".into() } else { terms.join(" + ") }
    }

    /// The notation, followed by the outputs if the function has several.
    pub fn describe(&self, space: &Space) -> String {
        let outputs: Vec<_> = self.outputs.iter().map(|&output| space.outputs()[output].as_str()).collect();
        match space.outputs().len() {
            1 => self.notation(space),
            _ => format!("{} (output {})", self.notation(space), outputs.join(", ")),
        }
    }

    /// The term of a set of the search's literals: `input = level` at an input's bits, and "not this output" at the
    /// outputs' bits.
    pub(crate) fn from_literals(space: &Space, chosen: &[u64]) -> Self {
        let outputs = space.output_bits();
        let levels = bits::ones(chosen).take_while(|&bit| bit < outputs.start).map(|bit| {
            let input = space.field_of(bit);
            (input, bit - space.field(input).start)
        });
        let mut term = Self::from_levels(levels);
        if !outputs.is_empty() {
            term.outputs =
                outputs.enumerate().filter(|&(_, bit)| !bits::get(chosen, bit)).map(|(output, _)| output).collect();
        }
        term
    }

    pub(crate) fn from_cube(space: &Space, cube: &[u64]) -> Self {
        let inputs = space.inputs().len();
        let literals = (0..inputs)
            .filter(|&input| space.field(input).any(|bit| !bits::get(cube, bit)))
            .map(|input| Literal { input, levels: space.levels(cube, input).collect() })
            .collect();
        Self {
            literals,
            outputs: if space.outputs().len() > 1 { space.levels(cube, inputs).collect() } else { vec![0] },
        }
    }

    pub(crate) fn to_cube(&self, space: &Space) -> Vec<u64> {
        let mut cube = space.universe();
        let literals = self.literals.iter().map(|literal| (space.field(literal.input), &literal.levels));
        for (field, levels) in literals.chain([(space.output_bits(), &self.outputs)]) {
            field
                .enumerate()
                .filter(|(level, _)| !levels.contains(level))
                .for_each(|(_, bit)| bits::clear(&mut cube, bit));
        }
        cube
    }
}

/// A name as it stands in a formula: in backticks unless it is a plain word.
pub fn quote_name(name: &str) -> Cow<'_, str> {
    let plain = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '.');
    quote_unless(plain, name)
}

/// A level's label as it stands between brackets: in backticks if it could be mistaken for the notation.
pub fn quote_level(label: &str) -> Cow<'_, str> {
    quote_unless(!label.is_empty() && label.trim() == label && !label.contains(['[', ']', ',', '`', '\n']), label)
}

fn quote_unless(plain: bool, text: &str) -> Cow<'_, str> {
    if plain { text.into() } else { format!("`{}`", text.replace('`', "``")).into() }
}
