//! Splits a chart into blocks that share no column. Its covers are exactly the unions of one cover of each block.

use super::{Chart, Lists, Part};

impl Chart {
    /// The blocks, smallest first.
    pub(crate) fn blocks(&self) -> Vec<Part> {
        let mut parents: Vec<_> = (0..self.rows as u32).collect();
        let mut root = |mut row: u32, joined: Option<u32>| {
            while parents[row as usize] != row {
                parents[row as usize] = parents[parents[row as usize] as usize];
                row = parents[row as usize];
            }
            parents[row as usize] = joined.unwrap_or(row);
            parents[row as usize]
        };
        for column in self.columns.iter() {
            column.iter().fold(None, |joined, &row| Some(root(row, joined)));
        }
        let roots: Vec<_> = (0..self.rows as u32).map(|row| root(row, None)).collect();
        let rows = roots.iter().map(|&root| [root]).collect::<Lists>().transposed(self.rows);
        let columns = self
            .columns
            .iter()
            .map(|column| column.first().map(|&row| roots[row as usize]))
            .collect::<Lists>()
            .transposed(self.rows);
        let mut numbers = vec![0; self.rows];
        rows.iter()
            .flat_map(|rows| rows.iter().enumerate())
            .for_each(|(number, &row)| numbers[row as usize] = number as u32);
        let block = |(rows, columns): (&[u32], &[u32])| {
            let lists = columns
                .iter()
                .map(|&column| self.columns[column as usize].iter().map(|&row| numbers[row as usize]))
                .collect();
            let costs = columns.iter().map(|&column| self.costs[column as usize]).collect();
            Part {
                chart: Chart { rows: rows.len(), columns: lists, costs },
                rows: rows.to_vec(),
                columns: columns.to_vec(),
            }
        };
        let mut blocks: Vec<_> =
            rows.iter().zip(columns.iter()).filter(|(rows, _)| !rows.is_empty()).map(block).collect();
        blocks.sort_by_key(|block| block.chart.columns.entries());
        blocks
    }
}
