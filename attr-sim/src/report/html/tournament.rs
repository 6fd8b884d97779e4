//! A tournament's standings, and its heat map.

use maud::{Markup, html};

use super::{Bar, bars, card};
use crate::report::{Standing, Standings, figures::Cell};

/// Beyond this many rows, the cells are too small to hold their numbers.
const MAX_NUMBERED: usize = 20;
/// A larger tournament's map shows this many rows, at even steps of rank.
const MAX_MAPPED: usize = 160;

pub(super) fn section(standings: &Standings) -> Markup {
    let ranking = bars(
        0,
        standings.rows.iter().map(|(name, row)| {
            let draws =
                (row.draw_rate.mean > 0.0).then(|| format!("{} draws", Cell::new(&row.draw_rate, true).text));
            Bar {
                name,
                length: row.win_rate.mean,
                cell: Cell::new(&row.win_rate, true),
                note: draws.unwrap_or_default(),
            }
        }),
    );
    let step = standings.rows.len().div_ceil(MAX_MAPPED);
    let rows: Vec<(&String, &Standing)> = standings.rows.iter().step_by(step).collect();
    let is_small = rows.len() <= MAX_NUMBERED;
    let mut note = String::from("How often each row beats each column: blue above half, and orange below.");
    if step > 1 {
        note += &format!(" One row in {step} is shown.");
    }
    html! {
        h2 { "Tournament" }
        .grid {
            (card("Every pair", &note, rows.len() > 8, heat_map(&rows, is_small)))
            (card("Standings", "The share of its fights that each row wins.", !is_small, ranking))
        }
    }
}

fn heat_map(rows: &[(&String, &Standing)], is_small: bool) -> Markup {
    let cell = |name: &str, row: &Standing, rival: &str| match row.against.get(rival).filter(|it| it.runs > 0)
    {
        None => html! { td {} },
        Some(rate) => {
            let (percent, shade) = ((100.0 * rate.mean).round(), (10.0 * rate.mean).round());
            html! { td class={ "h" (shade) } title={ (name) " beats " (rival) ": " (percent) "%" } { @if is_small { (percent) } } }
        }
    };
    html! { .scroll { table.heat.dense[!is_small] {
        tr { td {} @for (name, _) in rows { th scope="col" { span { (name) } } } }
        @for (name, row) in rows { tr { th scope="row" { (name) } @for (rival, _) in rows { (cell(name, row, rival)) } } }
    } } }
}
