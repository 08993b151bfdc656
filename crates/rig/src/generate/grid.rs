//! A table's cells, before it is known which columns it needs.

use table::Column;

/// The columns in their order, and for each row the cells that it has.
#[derive(Default)]
pub struct Grid {
    columns: Vec<Column>,
    pub rows: Vec<Vec<(usize, String)>>,
}

impl Grid {
    pub fn column(&mut self, column: Column) -> usize {
        self.columns.push(column);
        self.columns.len() - 1
    }

    pub fn put(&mut self, column: usize, cell: String) {
        self.rows.last_mut().expect("a row was begun").extend((!cell.is_empty()).then_some((column, cell)));
    }

    /// With nothing to compare, the case that starts at row `first` still checks that it runs with no fault.
    pub fn ensure_check(&mut self, first: usize, first_checked: usize, check: usize) {
        let rows = &self.rows[first..];
        if !rows.is_empty() && !rows.iter().flatten().any(|&(column, _)| column >= first_checked) {
            self.put(check, "TRUE".to_owned());
        }
    }

    /// The columns that have a cell or are wanted anyway, and the rows.
    pub fn finish(self, wanted: impl IntoIterator<Item = usize>) -> (Vec<Column>, Vec<Vec<String>>) {
        let mut is_kept = vec![false; self.columns.len()];
        self.rows.iter().flatten().map(|&(column, _)| column).chain(wanted).for_each(|column| is_kept[column] = true);
        let kept: Vec<usize> = (0..is_kept.len()).filter(|&column| is_kept[column]).collect();
        let row = |cells: Vec<(usize, String)>| {
            let mut row = vec![String::new(); kept.len()];
            cells.into_iter().for_each(|(column, cell)| row[kept.partition_point(|&other| other < column)] = cell);
            row
        };
        (kept.iter().map(|&column| self.columns[column].clone()).collect(), self.rows.into_iter().map(row).collect())
    }
}
