//! Takes from each term the outputs that do not need it.
//!
//! A prime feeds every output that it can, which suits the search but leaves needless terms in each output's own formula.

use crate::bits;
use crate::table::cubes;
use crate::{Run, Table, Term};

/// The longest terms give way first. A term that no output needs is dropped.
pub(super) fn trim_outputs(table: &Table, terms: &mut Vec<Term>, run: &Run) {
    let space = table.space();
    terms.sort_unstable();
    let cubes: Vec<_> = terms.iter().map(|term| term.to_cube(space)).collect();
    for (output, on) in space.by_output(table.on.iter()).into_iter().enumerate() {
        let mut feeding: Vec<_> = (0..terms.len()).filter(|&term| terms[term].outputs.contains(&output)).collect();
        for place in (0..feeding.len()).rev().take_while(|_| run.stopped().is_none()) {
            let (term, own) = (feeding[place], &cubes[feeding[place]]);
            let others = feeding.iter().filter(|&&other| other != term).map(|&other| &cubes[other][..]);
            let others: Vec<_> = others.filter(|other| space.meets(own, other)).collect();
            let is_needed = on.iter().filter(|cube| space.meets(cube, own)).any(|cube| {
                let mut shared = cube.to_vec();
                bits::and(&mut shared, own);
                cubes::find_gap(space, &shared, &others).is_some()
            });
            if !is_needed {
                feeding.remove(place);
                terms[term].outputs.retain(|&fed| fed != output);
            }
        }
    }
    terms.retain(|term| !term.outputs.is_empty());
}
