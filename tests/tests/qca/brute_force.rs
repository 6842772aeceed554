//! Random small analyses against the definitions, worked out over every row, term and set of terms.

use ccubes_core::qca::{self, Cases, DataOptions, NecessityOptions, Reason, Solution, SolutionOptions, TableOptions};
use ccubes_core::{Column, Frame, Resources, Run, Term};
use fastrand::Rng;

use crate::{assert_close, row_numbers};

/// A level for each condition, or none where the term omits it.
type Cube = Vec<Option<usize>>;

/// Charts with more primes are not searched by brute force.
const MAX_PRIMES: usize = 13;

#[derive(Debug)]
struct Study {
    levels: Vec<usize>,
    dashes: Vec<bool>,
    /// For each case and condition, the membership in each level; the dash is the last.
    memberships: Vec<Vec<Vec<f64>>>,
    outcome: Vec<f64>,
    frame: Frame,
}

fn product<T: Clone>(choices: impl Iterator<Item = Vec<T>>) -> Vec<Vec<T>> {
    choices.fold(vec![vec![]], |rows, next| {
        rows.iter().flat_map(|row| next.iter().map(|item| [row.clone(), vec![item.clone()]].concat())).collect()
    })
}

fn holds(cube: &Cube, row: &[usize]) -> bool {
    cube.iter().zip(row).all(|(wanted, level)| wanted.is_none_or(|wanted| wanted == *level))
}

fn is_part(short: &Cube, long: &Cube) -> bool {
    short.iter().zip(long).all(|(a, b)| a.is_none() || a == b)
}

fn term(cube: &Cube) -> Term {
    Term::from_levels(cube.iter().enumerate().filter_map(|(input, level)| Some((input, (*level)?))))
}

fn reaches(figure: f64, cut: f64) -> bool {
    figure + 1.49e-8 > cut
}

/// The wanted sets of `count` items that have no wanted subset, by size and then by their items.
fn minimal_sets(count: usize, wanted: impl Fn(&[usize]) -> bool) -> Vec<Vec<usize>> {
    let mut sets: Vec<Vec<_>> =
        (1..1 << count).map(|mask| (0..count).filter(|i| mask >> i & 1 == 1).collect()).collect();
    sets.sort_by_key(|set| (set.len(), set.clone()));
    let mut found = Vec::<Vec<usize>>::new();
    for set in sets {
        if !found.iter().any(|smaller| smaller.iter().all(|item| set.contains(item))) && wanted(&set) {
            found.push(set);
        }
    }
    found
}

impl Study {
    fn random(rng: &mut Rng) -> Self {
        let (width, cases) = (rng.usize(2..=5), rng.usize(5..=24));
        let (fuzzy, temporal) = (rng.bool(), rng.u8(..4) == 0);
        let mut study = Self {
            levels: vec![],
            dashes: vec![],
            memberships: vec![vec![]; cases],
            outcome: vec![],
            frame: Frame::default(),
        };
        let mut columns = Vec::new();
        for input in 0..width {
            let (levels, dash) = (if rng.u8(..5) == 0 { 3 } else { 2 }, temporal && rng.bool());
            let mut cells = Vec::new();
            for (case, memberships) in study.memberships.iter_mut().enumerate() {
                let level = if case < 4 {
                    case % (levels + usize::from(dash))
                } else {
                    rng.usize(..levels + usize::from(dash))
                };
                let mut own: Vec<_> = (0..=levels).map(|other| f64::from(other == level)).collect();
                cells.push(if level == levels { "-".into() } else { level.to_string() });
                if fuzzy && levels == 2 && level < 2 {
                    let score = f64::from(rng.u8(1..20)) / 20.0;
                    (own, cells[case]) = (vec![1.0 - score, score, 0.0], score.to_string());
                }
                memberships.push(own);
            }
            columns.push(Column::text(format!("X{input}"), cells));
            study.levels.push(levels);
            study.dashes.push(dash);
        }
        study.outcome = (0..cases)
            .map(|_| if fuzzy { f64::from(rng.u8(..=10)) / 10.0 } else { f64::from(rng.u8(..3) > 0) })
            .collect();
        columns.push(Column::numbers("Y", study.outcome.clone()));
        Self { frame: Frame::new(columns).unwrap(), ..study }
    }

    fn data(&self) -> DataOptions {
        DataOptions {
            conditions: (0..self.levels.len()).map(|input| format!("X{input}")).collect(),
            ..DataOptions::outcome("Y")
        }
    }

    fn rows(&self) -> Vec<Vec<usize>> {
        product(self.levels.iter().zip(&self.dashes).map(|(levels, &dash)| (0..levels + usize::from(dash)).collect()))
    }

    fn cubes(&self) -> Vec<Cube> {
        let mut cubes = product(self.levels.iter().map(|&levels| (0..levels).map(Some).chain([None]).collect()));
        cubes.sort_by_key(|cube| cube.iter().flatten().count());
        cubes
    }

    /// Each case's membership in a sum of cubes.
    fn scores<'a>(&self, sum: impl IntoIterator<Item = &'a Cube> + Clone) -> Vec<f64> {
        let within = |case: &[Vec<f64>], cube: &Cube| {
            cube.iter().zip(case).filter_map(|(l, m)| Some(m[(*l)?])).fold(1.0, f64::min)
        };
        self.memberships
            .iter()
            .map(|case| sum.clone().into_iter().map(|cube| within(case, cube)).fold(0.0, f64::max))
            .collect()
    }

    /// Consistency, PRI, coverage and relevance.
    fn fit(&self, x: &[f64]) -> [f64; 4] {
        let sum = |each: fn(f64, f64) -> f64| x.iter().zip(&self.outcome).map(|(&x, &y)| each(x, y)).sum::<f64>();
        let (x, both, vague) = (sum(|x, _| x), sum(f64::min), sum(|x, y| x.min(y).min(1.0 - y)));
        [both / x, (both - vague) / (x - vague), both / sum(|_, y| y), sum(|x, _| 1.0 - x) / sum(|x, y| 1.0 - x.min(y))]
    }

    fn output(&self, number: usize, row: &[usize], cuts: &TableOptions, barred: Option<&Cube>) -> &'static str {
        let scores = self.scores([&row.iter().copied().map(Some).collect()]);
        let [incl, pri, ..] = self.fit(&scores);
        match scores.iter().filter(|&&score| score > 0.5).count() {
            _ if cuts.exclude.contains(&number.to_string()) => "0",
            n if n < cuts.n_cut => {
                if barred.is_some_and(|cube| holds(cube, row)) {
                    "0"
                } else {
                    "?"
                }
            }
            _ if reaches(incl, cuts.incl_cut[0]) => ["0", "1"][usize::from(reaches(pri, cuts.pri_cut))],
            _ if cuts.incl_cut.get(1).is_some_and(|&cut| reaches(incl, cut)) => "C",
            _ => "0",
        }
    }
}

/// A study with the output of every row.
struct Reference<'a> {
    study: &'a Study,
    rows: Vec<(Vec<usize>, &'static str)>,
    options: SolutionOptions,
}

impl Reference<'_> {
    fn covered(&self, cube: &Cube) -> Vec<usize> {
        (0..self.rows.len()).filter(|&row| self.rows[row].1 == "1" && holds(cube, &self.rows[row].0)).collect()
    }

    /// The numbers of the rows inside some cube that are not positive.
    fn assumed(&self, cubes: &[Cube]) -> Vec<u64> {
        let inside = |(row, out): &(Vec<usize>, &str)| *out != "1" && cubes.iter().any(|cube| holds(cube, row));
        (1..).zip(&self.rows).filter(|(_, row)| inside(row)).map(|(number, _)| number).collect()
    }

    fn primes(&self, admissible: impl Fn(&Cube) -> bool) -> Vec<Cube> {
        let mut primes = Vec::<Cube>::new();
        for cube in self.study.cubes() {
            if !self.covered(&cube).is_empty() && !primes.iter().any(|prime| is_part(prime, &cube)) && admissible(&cube)
            {
                primes.push(cube);
            }
        }
        let covered: Vec<_> = primes.iter().map(|prime| self.covered(prime)).collect();
        let beaten = |own: &[usize]| {
            covered.iter().any(|other| other.len() > own.len() && own.iter().all(|row| other.contains(row)))
        };
        primes
            .into_iter()
            .zip(&covered)
            .filter(|(_, own)| !self.options.row_dom || !beaten(own))
            .map(|(prime, _)| prime)
            .collect()
    }

    /// The primes within the rows with these outputs and the `easy` cubes.
    fn primes_within(&self, outputs: &[&str], easy: &[Cube]) -> Vec<Cube> {
        let levels = &self.study.levels;
        let open = |row: &[usize]| -> Cube {
            row.iter().zip(levels).map(|(&level, &dash)| (level < dash).then_some(level)).collect()
        };
        let listed = self.rows.iter().filter(|(_, out)| outputs.contains(out)).map(|(row, _)| open(row));
        let allowed: Vec<_> = listed.chain(easy.iter().cloned()).collect();
        let is_fine = |(row, out): &(Vec<usize>, &str)| match row.iter().zip(levels).any(|(level, dash)| level == dash)
        {
            true if *out == "?" => true,
            _ if *out == "?" => allowed.iter().any(|cube| holds(cube, row)),
            _ => outputs.contains(out) || easy.iter().any(|cube| holds(cube, row)),
        };
        let barred: Vec<_> = self.rows.iter().filter(|row| !is_fine(row)).collect();
        self.primes(|cube| !barred.iter().any(|(row, _)| holds(cube, row)))
    }

    fn parsimonious_primes(&self) -> Vec<Cube> {
        let SolutionOptions { pi_cons, pi_depth, include_contradictions, .. } = self.options;
        self.primes(|cube| match cube.iter().flatten().count() {
            length if length == 0 || pi_depth > 0 && length > pi_depth => false,
            _ if pi_cons > 0.0 => reaches(self.study.fit(&self.study.scores([cube]))[0], pi_cons),
            _ => !self
                .rows
                .iter()
                .any(|(row, out)| (*out == "0" || *out == "C" && !include_contradictions) && holds(cube, row)),
        })
    }

    /// Checks a solution that has these primes, and gives its models unless there are too many primes.
    fn check(&self, solution: &Solution, primes: &[Cube], by_consistency: bool) -> Option<Vec<Vec<Cube>>> {
        let listed = solution.prime_chart(&Run::default()).unwrap().primes;
        let expected: Vec<_> = primes.iter().map(|prime| solution.table.cases.term_text(&term(prime))).collect();
        let context = || format!("{:?}\n{}{solution}", self.options, solution.table);
        assert_eq!(listed.into_iter().map(|prime| prime.fit.text).collect::<Vec<_>>(), expected, "{}", context());
        if primes.len() > MAX_PRIMES {
            return None;
        }
        let SolutionOptions { all_sol, sol_cons, sol_cov, sol_depth, .. } = self.options;
        let (positive, covered): (_, Vec<_>) =
            (self.covered(&vec![]), primes.iter().map(|prime| self.covered(prime)).collect());
        let depth = positive.len().min(if sol_depth > 0 {
            sol_depth
        } else if all_sol {
            7
        } else {
            usize::MAX
        });
        let sets = minimal_sets(primes.len(), |set| {
            if !by_consistency {
                return positive.iter().all(|row| set.iter().any(|&prime| covered[prime].contains(row)));
            }
            let [incl, _, cov, _] = self.study.fit(&self.study.scores(set.iter().map(|&prime| &primes[prime])));
            set.len() <= depth && reaches(incl, sol_cons) && reaches(cov, sol_cov)
        });
        let wanted = sets.iter().filter(|set| by_consistency || all_sol || set.len() == sets[0].len());
        let models: Vec<Vec<_>> = wanted.map(|set| set.iter().map(|&prime| primes[prime].clone()).collect()).collect();
        let found = solution.list(0..usize::MAX);
        let expected: Vec<Vec<_>> = models.iter().map(|model| model.iter().map(term).collect()).collect();
        assert_eq!(found.iter().map(|model| model.terms.clone()).collect::<Vec<_>>(), expected);
        assert_eq!(solution.models.reason == Some(Reason::NoSolution), models.is_empty());
        assert!(solution.models.complete && solution.models.count == models.len().into());
        for (found, cubes) in found.iter().zip(&models).take(3) {
            let [incl, _, cov, _] = self.study.fit(&self.study.scores(cubes));
            assert_close(found.fit.incl, Some(incl));
            assert_close(found.fit.cov, Some(cov));
            for (fit, left_out) in found.fit.terms.iter().zip(cubes) {
                let without = self.study.fit(&self.study.scores(cubes.iter().filter(|&cube| cube != left_out)))[2];
                assert_close(fit.unique_cov, (cubes.len() > 1).then_some(cov - without));
            }
            assert_eq!(row_numbers(&solution.assumptions(found.index).unwrap()), self.assumed(cubes));
        }
        Some(models)
    }
}

/// Checks one random analysis, and says whether it got as far as the intermediate solution.
fn check_analysis(seed: u64) -> Option<()> {
    let rng = &mut Rng::with_seed(seed);
    let (study, run) =
        (Study::random(rng), Run::new(&Resources { threads: Some(rng.usize(1..=2)), ..Resources::default() }).unwrap());
    let cases = Cases::new(&study.frame, &study.data()).unwrap();
    let (all_rows, cubes) = (study.rows(), study.cubes());
    let barred = (rng.u8(..4) == 0).then(|| &cubes[rng.usize(1..cubes.len())]);
    let numbers = (0..rng.usize(..3) / 2).map(|_| rng.usize(1..=all_rows.len()).to_string());
    let exclude = numbers.chain(barred.map(|cube| cases.term_text(&term(cube)))).collect();
    let incl_cut = [0.75, 0.5][..rng.usize(1..=2)].to_vec();
    let cuts = TableOptions { incl_cut, n_cut: 1 + rng.usize(..8) / 7, pri_cut: [0.0, 0.5][rng.usize(..2)], exclude };
    let rows: Vec<_> =
        (1..).zip(all_rows).map(|(n, row)| (study.output(n, &row, &cuts, barred), row)).map(|(a, b)| (b, a)).collect();
    let table = qca::TruthTable::new(cases, &cuts, &run).ok()?;
    table
        .rows
        .iter()
        .for_each(|row| assert_eq!(rows[row.number.at_most(usize::MAX) - 1], (row.levels.clone(), row.out.symbol())));
    let remainders: Vec<u64> = (1..).zip(&rows).filter(|(_, row)| row.1 == "?").map(|(number, _)| number).collect();
    assert_eq!(row_numbers(&table.remainders()), remainders);

    let mut one_in = |chances: u8| rng.u8(..chances) == 0;
    let mut options = SolutionOptions {
        include_contradictions: one_in(3),
        all_sol: one_in(4),
        row_dom: one_in(4),
        pi_cons: if one_in(4) { 0.75 } else { 0.0 },
        pi_depth: if one_in(6) { 2 } else { 0 },
        ..SolutionOptions::default()
    };
    if one_in(4) {
        (options.sol_cons, options.sol_cov, options.sol_depth) =
            (0.75, if one_in(2) { 0.5 } else { 0.7 }, 2 * usize::from(one_in(2)));
    }
    let expected: Cube = study.levels.iter().map(|&levels| (rng.u8(..4) > 0).then(|| rng.usize(..levels))).collect();
    let entries = expected.iter().map(|level| level.map_or("-".into(), |level| level.to_string()));
    let solution =
        qca::intermediate(&table, &SolutionOptions { dir_exp: entries.collect(), ..options.clone() }, &run).unwrap();
    let outputs = if options.include_contradictions { &["1", "C"][..] } else { &["1"] };
    let constant = if rows.iter().all(|row| row.1 != "1") {
        Some(Reason::NothingToExplain)
    } else {
        rows.iter().all(|row| row.1 == "?" || outputs.contains(&row.1)).then_some(Reason::Tautology)
    };
    if constant.is_some() {
        assert_eq!(solution.parsimonious().models.reason, constant);
        return None;
    }
    let reference = Reference { study: &study, rows, options };
    let long = reference.check(&solution.conservative(), &reference.primes_within(outputs, &[]), false);
    let short =
        reference.check(&solution.parsimonious(), &reference.parsimonious_primes(), reference.options.sol_cons > 0.0);
    let (long, short) = (long?, short?);
    assert_eq!(solution.pairs.len(), long.len() * short.len());
    for (at, pair) in solution.pairs.iter().enumerate().take(4) {
        let shorten = |c: &Cube, p: &Cube| {
            (0..c.len())
                .map(|i| c[i].filter(|_| p[i].is_some() || expected[i].is_none() || expected[i] == c[i]))
                .collect()
        };
        let parents = |c| short[pair.parsimonious].iter().filter(move |p| is_part(p, c)).map(move |p| shorten(c, p));
        let easy: Vec<Cube> = long[pair.conservative].iter().flat_map(parents).collect();
        let (mut difficult, easy_rows) = (reference.assumed(&short[pair.parsimonious]), reference.assumed(&easy));
        difficult.retain(|row| !easy_rows.contains(row));
        assert_eq!(row_numbers(&solution.easy(at).unwrap()), easy_rows);
        assert_eq!(row_numbers(&solution.difficult(at).unwrap()), difficult);
        reference.check(&solution.pair_solution(at).unwrap(), &reference.primes_within(&["1"], &easy), false);
    }
    solution.pairs.first().map(drop)
}

#[test]
fn analyses_agree_with_the_definitions() {
    let check = |&seed: &u64| {
        std::panic::catch_unwind(|| check_analysis(seed)).unwrap_or_else(|_| panic!("seed {seed}")).is_some()
    };
    let whole = (0..2000).filter(check).count();
    assert!(whole > 700, "only {whole} analyses had an intermediate solution");
}

#[test]
fn necessity_agrees_with_the_definition() {
    let mut seen = 0;
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let study = Study::random(rng);
        let mut pick = |cuts: [f64; 3]| cuts[rng.usize(..3)];
        let (incl_cut, cov_cut, ron_cut) = (pick([0.7, 0.9, 1.0]), pick([0.0, 0.5, 0.6]), pick([0.0, 0.0, 0.3]));
        let literals: Vec<_> = study.cubes().into_iter().filter(|cube| cube.iter().flatten().count() == 1).collect();
        let literal = |item: &usize| term(&literals[*item]).literals.remove(0);
        let expected = minimal_sets(literals.len(), |set| {
            let [cov, _, incl, ron] = study.fit(&study.scores(set.iter().map(|&item| &literals[item])));
            let distinct = set.windows(2).all(|pair| literal(&pair[0]).input != literal(&pair[1]).input);
            distinct && reaches(incl, incl_cut) && reaches(cov.max(0.0), cov_cut) && reaches(ron.max(0.0), ron_cut)
        });
        let options = NecessityOptions { incl_cut, cov_cut, ron_cut, ..NecessityOptions::default() };
        let found =
            qca::necessity(&Cases::new(&study.frame, &study.data()).unwrap(), &options, &Run::default()).unwrap();
        let expected: Vec<Vec<_>> = expected.iter().map(|set| set.iter().map(literal).collect()).collect();
        assert_eq!(found.necessary.into_iter().map(|set| set.literals).collect::<Vec<_>>(), expected, "seed {seed}");
        seen += expected.len();
    }
    assert!(seen > 1000);
}
