//! `ccubes primes`.

use std::path::PathBuf;

use serde_json::json;

use super::input::{Format, Reading};
use super::output::{Output, Writer, term_json, term_text};
use super::terminal::Terminal;
use crate::format::pla;
use crate::solution::plural;
use crate::{Backend, PrimeOptions, PrimePages, Primes, Resources, Result, Run, Stop, Table};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A PLA, CSV or equation file [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    options: PrimeOptions,
    /// Print only their number
    #[arg(long)]
    count: bool,
    /// Print only the N that cover the most ON rows
    #[arg(long, value_name = "N", conflicts_with = "count")]
    best: Option<usize>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    resources: Resources,
}

pub(super) fn run(arguments: &Arguments, terminal: &Terminal) -> Result<u8> {
    let (table, format) = arguments.reading.table(arguments.file.as_ref(), terminal)?;
    let (run, mut writer) = (terminal.run(&arguments.resources)?, arguments.output.open()?);
    let (count, stopped, ending) = if arguments.count {
        let count = crate::count_primes(&table, &arguments.options, &run)?;
        (
            count.count,
            count.stopped,
            if arguments.output.json { json!(count).to_string() } else { count.count.to_string() } + "\n",
        )
    } else {
        let (count, stopped, backend) = list(arguments, (&table, format), &mut writer, &run, terminal)?;
        let ending = match (arguments.output.json, format) {
            (true, _) => format!(
                "],{}\n",
                &json!({"count": count, "complete": stopped.is_none(), "stopped": stopped, "backend": backend})
                    .to_string()[1..]
            ),
            (false, Format::Pla) => ".e\n".into(),
            (false, _) => String::new(),
        };
        (count, stopped, ending)
    };
    terminal.erase();
    writer.finish(&ending)?;
    match stopped {
        None => terminal.note(&format!("{}: complete", plural(count, "prime"))),
        Some(stop) => terminal.say(&format!("{}: not complete ({stop})", plural(count, "prime"))),
    }
    Ok(super::SUCCESS)
}

/// Writes the primes as they come, all but the closing lines.
fn list(
    arguments: &Arguments,
    (table, format): (&Table, Format),
    writer: &mut Writer,
    run: &Run,
    terminal: &Terminal,
) -> Result<(u64, Option<Stop>, Backend)> {
    let (space, json, mut count) = (table.space(), arguments.output.json, 0);
    match (json, format) {
        (true, _) => writer.write("{\"terms\":[")?,
        (false, Format::Pla) => writer.write(&pla::header(space, None))?,
        (false, _) => {}
    }
    let (rows, mut text) = (pla::Rows::new(space), String::new());
    let mut write = |primes: &Primes, count: &mut u64| {
        terminal.erase();
        for prime in 0..primes.len() {
            text.clear();
            match (json, format) {
                (true, _) => {
                    text = format!(
                        "{}{}",
                        if *count > 0 { "," } else { "" },
                        term_json(&primes.term(prime), space, format)
                    )
                }
                (false, Format::Pla) => rows.push_cube(&mut text, &space.cube_of(primes.literals.row(prime))),
                (false, _) => text = term_text(&primes.term(prime), space, format),
            }
            text.extend((!json).then_some('\n'));
            writer.write(&text)?;
            *count += 1;
        }
        Ok::<_, crate::Error>(())
    };
    if let Some(best) = arguments.best {
        let primes = crate::heaviest_primes(table, &arguments.options, best, run)?;
        write(&primes, &mut count)?;
        return Ok((count, primes.stopped, primes.backend));
    }
    let mut pages = PrimePages::new(table, &arguments.options, run)?;
    while let Some((_, page)) = pages.page(count, run)? {
        write(&page, &mut count)?;
    }
    Ok((count, pages.stopped(), pages.backend()))
}
