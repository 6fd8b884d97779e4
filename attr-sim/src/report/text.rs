//! The report as short tables, for a terminal.

use std::fmt::{self, Formatter};

use super::{
    Report,
    figures::{Cell, Table, plain},
};
use crate::outcome::Metric;

/// A longer table of standings or changes shows only its ends.
const MAX_ROWS: usize = 20;

fn cell_text(cell: &Cell) -> String {
    plain(&cell.error.as_ref().map_or(cell.text.clone(), |error| format!("{} ± {error}", cell.text)))
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let header = self.header.iter().map(|title| plain(title)).collect();
        let rows = self.rows.iter().map(|row| row.iter().map(cell_text).collect());
        let lines: Vec<Vec<String>> = [header].into_iter().chain(rows).collect();
        let width =
            |column: usize| lines.iter().filter_map(|line| Some(line.get(column)?.chars().count())).max();
        let widths: Vec<usize> = (0..).map_while(width).map(|width| width.min(200)).collect();
        for line in &lines {
            let cells = line.iter().zip(&widths).enumerate().map(|(column, (text, &width))| {
                if column == 0 { format!("{text:<width$}") } else { format!("{text:>width$}") }
            });
            writeln!(f, "  {}", cells.collect::<Vec<_>>().join("   ").trim_end())?;
        }
        Ok(())
    }
}

fn shortened(mut table: Table) -> Table {
    if let Some(extra) = table.rows.len().checked_sub(MAX_ROWS).filter(|&extra| extra > 1) {
        table.rows.splice(MAX_ROWS / 2..MAX_ROWS / 2 + extra, [vec![format!("({extra} more)").into()]]);
    }
    table
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}", plain(&self.title), self.subtitle())?;
        let mut section = |title: String, table: Option<Table>| {
            table.map_or(Ok(()), |table| write!(f, "\n{}\n{table}", plain(&title)))
        };
        if let Some(base) = &self.base {
            let metrics =
                [Metric::Dps, Metric::Hps, Metric::DamageTaken, Metric::WinRate, Metric::TimeToKill];
            let duration = cell_text(&Cell::new(&base.duration, false));
            section(
                format!("A fight lasts {duration} {}", self.unit),
                Some(self.actor_table(base, &metrics)),
            )?;
            let damage = base.actors.get(&self.focus.actor).map(|it| &it.damage).filter(|it| it.len() > 1);
            let shares = damage.map(|damage| {
                let rows = damage
                    .iter()
                    .map(|(name, it)| [name.into(), Cell::new(&it.share, true), Cell::new(&it.hits, false)]);
                shortened(Table::new(&["source", "share", "hits"], rows))
            });
            section(format!("{}'s damage", self.focus.actor), shares)?;
        }
        let focus = self.focus_label();
        section(format!("Variants: {focus}"), self.variant_table())?;
        let key = self.sweep.as_ref().map_or("", |sweep| &sweep.key);
        section(format!("Sweep of {key}: {focus}"), self.sweep_table())?;
        let weights = self.ranked_weights().into_iter();
        let weights = weights.map(|(name, worth)| [name.into(), Cell::difference(worth, self.focus.metric)]);
        let weights = self.weights.as_ref().map(|it| Table::new(&[&it.actor, "adds"], weights));
        section(format!("Weights: {focus}"), weights)?;
        let standings = self.tournament.as_ref().map(|standings| {
            let rows = standings.rows.iter().zip(1..).map(|((name, row), rank): (_, u32)| {
                [
                    format!("{rank:>3} {name}").into(),
                    Cell::new(&row.win_rate, true),
                    Cell::new(&row.draw_rate, true),
                ]
            });
            shortened(Table::new(&["    row", "win rate", "draws"], rows))
        });
        section("Tournament".into(), standings)?;
        section("Runs to replay".into(), self.notable_table())?;
        if let Some(comparison) = &self.comparison {
            writeln!(f, "\nSince the earlier result, {}", comparison.summary())?;
            self.comparison_table().map_or(Ok(()), |table| write!(f, "{}", shortened(table)))?;
        }
        let met = self.expect.iter().filter(|it| it.is_met).count();
        let expected = (!self.expect.is_empty())
            .then(|| format!("{met} of {} expectations are met.", self.expect.len()));
        let failures = self.failures().into_iter().map(|failure| format!("FAILED {failure}"));
        let mut lines = self.notes.iter().cloned().chain(expected).chain(failures).peekable();
        lines.peek().map_or(Ok(()), |_| writeln!(f))?;
        lines.try_for_each(|line| writeln!(f, "{}", plain(&line)))
    }
}
