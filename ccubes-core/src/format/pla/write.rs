//! Writes terms as a PLA file that Espresso and ABC read.

use crate::{Error, Result, Space, Term};

/// A whole file.
pub fn write(space: &Space, terms: &[Term]) -> Result<String> {
    let mut text = header(space, Some(terms.len()))?;
    terms.iter().for_each(|term| {
        push_row(&mut text, space, term);
        text.push('\n');
    });
    Ok(text + ".e\n")
}

/// The lines before the rows. Names are given unless they are those that a file without names gets.
pub fn header(space: &Space, rows: Option<usize>) -> Result<String> {
    if let Some(input) = space.inputs().iter().find(|input| !input.is_binary()) {
        return Err(Error::Data(format!("a PLA file holds only 0/1 inputs, and {:?} has other levels", input.name)));
    }
    let (inputs, outputs) = (space.inputs().len(), space.outputs().len());
    let unnamed = Space::binary(inputs, outputs)?;
    let mut text = format!(".i {inputs}\n.o {outputs}\n");
    let word = |name: &String| name.replace(|c: char| c.is_whitespace() || c == '#', "_");
    if space.inputs() != unnamed.inputs() {
        text +=
            &format!(".ilb {}\n", space.inputs().iter().map(|input| word(&input.name)).collect::<Vec<_>>().join(" "));
    }
    if space.outputs() != unnamed.outputs() {
        text += &format!(".ob {}\n", space.outputs().iter().map(word).collect::<Vec<_>>().join(" "));
    }
    Ok(text + &rows.map_or(String::new(), |rows| format!(".p {rows}\n")))
}

/// Appends a term as a row, such as `1-0 10`, with no line end.
pub fn push_row(text: &mut String, space: &Space, term: &Term) {
    let inputs = space.inputs().len();
    let mut row = vec![b'-'; inputs];
    term.literals.iter().for_each(|literal| row[literal.input] = b'0' + literal.levels[0] as u8);
    row.push(b' ');
    row.resize(inputs + 1 + space.outputs().len(), b'0');
    term.outputs.iter().for_each(|output| row[inputs + 1 + output] = b'1');
    text.push_str(str::from_utf8(&row).unwrap_or_default());
}
