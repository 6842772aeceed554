//! Turns a PLA file's rows into a function or a cover.

use super::file::File;
use crate::{Conflict, Error, Result, Run, Space, Table, Term, Value};

/// The function that a PLA file describes.
///
/// ```
/// use ccubes_core::{Conflict, format::pla};
///
/// let table = pla::parse(".i 2\n.o 1\n.ilb rain sun\n.type fr\n10 1\n01 0\n.e\n", Conflict::Error)?;
/// assert_eq!(table.on_rows().next().unwrap().notation(table.space()), "rain*~sun");
/// # Ok::<(), ccubes_core::Error>(())
/// ```
pub fn parse(text: &str, conflict: Conflict) -> Result<Table> {
    let file = File::read(text)?;
    let kind = file.kind();
    let unlisted = match (kind.contains('f'), kind.contains('r')) {
        (true, true) => Value::DontCare,
        (true, false) => Value::Off,
        (false, _) => Value::On,
    };
    let space = file.space()?;
    let mut builder = Table::builder(space.clone()).unlisted(unlisted).conflict(conflict);
    let mut lines = Vec::new();
    for (letter, symbol, value) in [('f', b'1', Value::On), ('r', b'0', Value::Off), ('d', b'-', Value::DontCare)] {
        if kind.contains(letter) {
            let (cubes, places) = file.cubes(&space, symbol);
            cubes.iter().for_each(|cube| builder.add_cube(cube, value));
            lines.extend(places);
        }
    }
    let table = builder.build_with(|row| format!("line {}", lines[row]))?;
    match &file.phase {
        Some(complement) => Ok(table.with_complement(complement, &Run::default())?.into_owned()),
        None => Ok(table),
    }
}

/// The rows of a PLA file as the terms of a cover. They describe the complement of the outputs that `.phase` gives a 0, and
/// of all outputs if the file lists only OFF rows.
pub fn parse_cover(text: &str) -> Result<(Space, Vec<Term>)> {
    let file = File::read(text)?;
    let (mut space, lists_on) = (file.space()?, file.kind().contains('f'));
    match (file.phase.clone(), lists_on) {
        (Some(complement), true) => space.complement = complement,
        (Some(_), false) => return Err(Error::Data("a cover cannot have both .phase and only OFF rows".into())),
        (None, _) => space.complement.fill(!lists_on),
    }
    let (cubes, _) = file.cubes(&space, if lists_on { b'1' } else { b'0' });
    let terms = cubes.iter().filter(|cube| space.meets(cube, cube)).map(|cube| Term::from_cube(&space, cube)).collect();
    Ok((space, terms))
}
