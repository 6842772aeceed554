//! Checks a cover against its table. This works on the table's own cubes and shares nothing with the search.

use serde::{Deserialize, Serialize};

use super::cubes;
use crate::{Table, Term, bits};

/// A point at which a cover and its table differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mismatch {
    /// The point and its output, as a term that names every input.
    pub point: Term,
    /// The term that holds the point and should not; `None` if no term holds it and one should.
    pub term: Option<usize>,
}

impl Table {
    /// A point at which `cover` differs from this function, or `None` if it implements it.
    ///
    /// ```
    /// use ccubes_core::{Table, Term};
    ///
    /// let table = Table::from_strings(&["10", "11"], None, &[])?;
    /// assert_eq!(table.verify(&[Term::from_levels([(0, 1)])]), None);
    /// assert!(table.verify(&[Term::from_levels([(1, 1)])]).is_some());
    /// # Ok::<(), ccubes_core::Error>(())
    /// ```
    pub fn verify(&self, cover: &[Term]) -> Option<Mismatch> {
        let space = self.space();
        let cover: Vec<_> = cover.iter().map(|term| term.to_cube(space)).collect();
        let cover: Vec<_> = cover.iter().map(Vec::as_slice).collect();
        let mismatch =
            |gap: Vec<u64>, term| Mismatch { point: Term::from_cube(space, &cubes::first_point(space, &gap)), term };
        if let Some(gap) = self.on.iter().find_map(|cube| cubes::find_gap(space, cube, &cover)) {
            return Some(mismatch(gap, None));
        }
        let allowed: Vec<_> = self.on.iter().chain(self.dont_care.iter()).collect();
        cover.iter().enumerate().filter(|(_, cube)| space.meets(cube, cube)).find_map(|(term, cube)| {
            let hit = match &self.off {
                None => cubes::find_gap(space, cube, &allowed),
                Some(off) => off.iter().find(|row| space.meets(row, cube)).map(|row| {
                    let mut shared = row.to_vec();
                    bits::and(&mut shared, cube);
                    shared
                }),
            };
            hit.map(|point| mismatch(point, Some(term)))
        })
    }
}
