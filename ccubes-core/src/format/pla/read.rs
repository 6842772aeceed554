//! Reads a PLA file. Where Espresso would drop a row or shift the ones after it, this stops with the line and the cause.

use crate::bits::{self, BitMatrix};
use crate::{Conflict, Error, Result, Space, Table, Term, Value, Variable};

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
    let kind = file.kind.as_deref().unwrap_or("fd");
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
    builder.build_with(|row| format!("line {}", lines[row]))
}

/// The rows of a PLA file as the terms of a cover, each feeding the outputs that it has a 1 for.
pub fn parse_cover(text: &str) -> Result<(Space, Vec<Term>)> {
    let file = File::read(text)?;
    if let Some(kind) = file.kind.as_ref().filter(|kind| !kind.contains('f')) {
        return Err(Error::Data(format!("a file of .type {kind} lists no ON rows, so it is no cover")));
    }
    let space = file.space()?;
    let terms = file
        .cubes(&space, b'1')
        .0
        .iter()
        .filter(|cube| space.meets(cube, cube))
        .map(|cube| Term::from_cube(&space, cube))
        .collect();
    Ok((space, terms))
}

/// A file's keywords, and its rows as symbols without their synonyms.
#[derive(Default)]
struct File {
    inputs: Option<usize>,
    outputs: Option<usize>,
    input_names: Option<Vec<String>>,
    output_names: Option<Vec<String>>,
    kind: Option<String>,
    symbols: Vec<u8>,
    /// The line on which each row begins.
    lines: Vec<usize>,
}

fn fault<T>(line: usize, message: String) -> Result<T> {
    Err(Error::Syntax { line, message })
}

impl File {
    fn read(text: &str) -> Result<Self> {
        let mut file = Self::default();
        let lines =
            text.lines().enumerate().flat_map(|(index, line)| line.split('\r').map(move |line| (index + 1, line)));
        let mut lines = lines
            .map(|(number, line)| (number, line.split('#').next().unwrap_or_default().trim()))
            .filter(|(_, line)| !line.is_empty());
        while let Some((number, line)) = lines.next() {
            if !line.starts_with('.') {
                file.read_rows(number, line)?;
                continue;
            }
            file.check_whole_rows()?;
            let mut words = line.split_whitespace();
            match words.next().unwrap_or_default().to_ascii_lowercase().as_str() {
                ".e" | ".end" => break,
                keyword => file.read_keyword(number, keyword, words.collect(), &mut lines)?,
            }
        }
        file.check_whole_rows()?;
        Ok(file)
    }

    fn read_keyword<'a>(
        &mut self,
        line: usize,
        keyword: &str,
        mut words: Vec<&'a str>,
        following: &mut impl Iterator<Item = (usize, &'a str)>,
    ) -> Result<()> {
        match keyword {
            ".i" | ".o" => {
                let count = if keyword == ".i" { &mut self.inputs } else { &mut self.outputs };
                match (words.as_slice(), words.first().and_then(|word| word.parse().ok())) {
                    ([_], Some(value)) if count.is_none_or(|count| count == value) => *count = Some(value),
                    ([_], Some(_)) => {
                        return fault(line, format!("{keyword} is given twice; put each function in its own file"));
                    }
                    _ => return fault(line, format!("{keyword} must be followed by one whole number")),
                }
                Space::check_size(self.inputs.unwrap_or(0), self.outputs.unwrap_or(1))?;
            }
            ".ilb" | ".ob" => {
                let (count, names) = if keyword == ".ilb" {
                    (self.inputs, &mut self.input_names)
                } else {
                    (self.outputs, &mut self.output_names)
                };
                let Some(count) = count else { return fault(line, format!("{keyword} must come after .i and .o")) };
                let on_first_line = words.len();
                // A list may run over several lines, but it never takes in a row or a keyword.
                let is_names = |text: &str| {
                    !text.starts_with('.') && !text.chars().all(|c| c.is_whitespace() || "01234-~|".contains(c))
                };
                while words.len() < count {
                    let Some((_, more)) = following.next().filter(|(_, more)| is_names(more)) else { break };
                    words.extend(more.split_whitespace());
                }
                if words.len() != count {
                    return fault(line, format!("{keyword} needs {count} names, and this line has {on_first_line}"));
                }
                *names = Some(words.into_iter().map(String::from).collect());
            }
            ".type" => {
                let kind = words.concat().to_ascii_lowercase();
                if !["f", "fd", "fr", "fdr", "r", "dr"].contains(&kind.as_str()) {
                    return fault(line, format!("the type {kind:?} is unknown; use f, fd, fr, fdr, r or dr"));
                }
                if !self.lines.is_empty() && kind != self.kind.as_deref().unwrap_or("fd") {
                    return fault(line, ".type must come before the first row".into());
                }
                self.kind = Some(kind);
            }
            ".p" | ".model" | ".name" => {}
            _ => {
                return fault(
                    line,
                    format!("the keyword {keyword} is not supported, and ignoring it could change the function"),
                );
            }
        }
        Ok(())
    }

    /// A line holds whole rows, or a piece of a wrapped one.
    fn read_rows(&mut self, line: usize, text: &str) -> Result<()> {
        let (Some(inputs), Some(outputs)) = (self.inputs, self.outputs) else {
            // Text above the header is a title, but a row there would be lost.
            let is_row = text.chars().all(|c| c.is_whitespace() || "01-|".contains(c)) && text.contains(['0', '1']);
            return if is_row { fault(line, "a row comes before .i and .o".into()) } else { Ok(()) };
        };
        let (width, before) = (inputs + outputs, self.symbols.len());
        let mut column = before % width;
        for symbol in text.chars().filter(|&c| c != '|' && !c.is_whitespace()) {
            if column == 0 {
                self.lines.push(line);
            }
            self.symbols.push(match (symbol, column < inputs) {
                ('0' | '1' | '-', _) | ('?', true) | ('~', false) => symbol as u8,
                ('2', _) => b'-',
                ('3', false) => b'0',
                ('4', false) => b'1',
                (_, true) => {
                    return fault(line, format!("input {} is {symbol:?}; an input must be 0, 1 or -", column + 1));
                }
                (_, false) => {
                    return fault(
                        line,
                        format!("output {} is {symbol:?}; an output must be 0, 1, - or ~", column + 1 - inputs),
                    );
                }
            });
            column = if column + 1 == width { 0 } else { column + 1 };
        }
        let (pending, read) = (before % width, self.symbols.len() - before);
        match pending {
            0 if read > width && column > 0 => self.wrong_length(line, read),
            1.. if pending + read > width => self.wrong_length(self.lines[before / width], pending),
            _ => Ok(()),
        }
    }

    fn check_whole_rows(&self) -> Result<()> {
        let Some(&line) = self.lines.last() else { return Ok(()) };
        match self.symbols.len() % (self.inputs.unwrap_or(0) + self.outputs.unwrap_or(1)) {
            0 => Ok(()),
            found => self.wrong_length(line, found),
        }
    }

    fn wrong_length(&self, line: usize, found: usize) -> Result<()> {
        let (inputs, outputs) = (self.inputs.unwrap_or(0), self.outputs.unwrap_or(0));
        fault(
            line,
            format!("the row has {found} symbols, but .i {inputs} and .o {outputs} ask for {}", inputs + outputs),
        )
    }

    fn space(&self) -> Result<Space> {
        let (Some(inputs), Some(outputs)) = (self.inputs, self.outputs) else {
            return Err(Error::Data("a PLA file must give its numbers of inputs and outputs, as .i N and .o M".into()));
        };
        let unnamed = Space::binary(inputs, outputs)?;
        let inputs = self
            .input_names
            .as_ref()
            .map_or_else(|| unnamed.inputs().to_vec(), |names| names.iter().map(Variable::binary).collect());
        Space::new(inputs, self.output_names.clone().unwrap_or_else(|| unnamed.outputs().to_vec()))
    }

    /// For each row that has `symbol` among its outputs, the cube of those outputs, and its line.
    fn cubes(&self, space: &Space, symbol: u8) -> (BitMatrix, Vec<usize>) {
        let (inputs, universe) = (space.inputs().len(), space.universe());
        let (mut cubes, mut lines) = (BitMatrix::new(space.width()), Vec::new());
        for (row, &line) in self.symbols.chunks_exact(inputs + space.outputs().len()).zip(&self.lines) {
            if !row[inputs..].contains(&symbol) {
                continue;
            }
            let cube = cubes.push_mut(&universe);
            for (word, symbols) in cube.iter_mut().zip(row[..inputs].chunks(32)) {
                let barred = |symbol: u8| {
                    u64::from(matches!(symbol, b'1' | b'?')) | u64::from(matches!(symbol, b'0' | b'?')) << 1
                };
                *word &= !symbols.iter().rev().fold(0, |word, &symbol| word << 2 | barred(symbol));
            }
            space
                .output_bits()
                .zip(&row[inputs..])
                .filter(|&(_, &found)| found != symbol)
                .for_each(|(bit, _)| bits::clear(cube, bit));
            lines.push(line);
        }
        (cubes, lines)
    }
}
