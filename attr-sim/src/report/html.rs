//! The report as one page. `html!` escapes every name that it is given.

mod actor;
mod tournament;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{
    Lane, Report, Summary, Timeline,
    charts::{self, MAX_SERIES, Point},
    figures::{Cell, Table, number},
};
use crate::outcome::Metric;

const MAX_LANES: usize = 40;

pub(super) fn page(report: &Report) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (report.title) }
                style { (PreEscaped(include_str!("html/style.css"))) }
            }
            body {
                header { h1 { (report.title) } p.muted { (report.subtitle()) } }
                (alerts(report))
                @if let Some(base) = &report.base {
                    (tiles(report, base))
                    .grid { (variants(report)) (distributions(report, base)) (sweep(report)) (weights(report)) }
                    (card("All actors", "In the base fight. A group's figures are added up.", true,
                        table(&report.actor_table(base, &Metric::ALL))))
                    @let is_focus = |(name, _): &(&String, _)| **name == report.focus.actor;
                    @for (name, actor) in base.actors.iter().filter(is_focus) { (actor::section(name, actor)) }
                    @if let Some(timeline) = &report.timeline { (median_run(report, base, timeline)) }
                    @for (name, actor) in base.actors.iter().filter(|it| !is_focus(it)) { (actor::section(name, actor)) }
                }
                @if let Some(standings) = &report.tournament { (tournament::section(standings)) }
                (closing(report))
            }
        }
    }
}

fn card(title: &str, note: &str, is_wide: bool, body: Markup) -> Markup {
    html! { section.card.wide[is_wide] { h3 { (title) } @if !note.is_empty() { p.muted { (note) } } (body) } }
}

fn figure(cell: &Cell) -> Markup {
    html! {
        span.gain[cell.is_gain == Some(true)].loss[cell.is_gain == Some(false)] { (cell.text) }
        @if let Some(error) = &cell.error { " " small { "±" (error) } }
    }
}

fn table(table: &Table) -> Markup {
    html! { .scroll { table {
        thead { tr { @for title in &table.header { th { (title) } } } }
        tbody { @for row in &table.rows { tr { @for cell in row { td { (figure(cell)) } } } } }
    } } }
}

/// One row of a bar chart, which is `length` of the whole width long.
struct Bar<'a> {
    name: &'a str,
    length: f64,
    cell: Cell,
    note: String,
}

fn bars<'a>(colour: usize, rows: impl IntoIterator<Item = Bar<'a>>) -> Markup {
    html! { .bars { @for Bar { name, length, cell, note } in rows {
        .name { (name) @if !note.is_empty() { small { (note) } } }
        .track { i class={ "c" (colour) } style=(format!("width:{:.1}%", 100.0 * length.max(0.0))) {} }
        .value { (figure(&cell)) }
    } } }
}

/// Each name comes with the place of its colour.
fn legend<'a>(names: impl Iterator<Item = (usize, &'a str)>) -> Markup {
    html! { p.legend { @for (place, name) in names.filter(|(place, _)| *place < MAX_SERIES) {
        span { i class={ "c" (place) } {} (name) }
    } } }
}

fn alerts(report: &Report) -> Markup {
    html! {
        @for failure in report.failures() { p.alert.failed { b { "Failed. " } (failure) } }
        @for note in &report.notes { p.alert { (note) } }
    }
}

fn tiles(report: &Report, base: &Summary) -> Markup {
    let (actor, mut tiles) = (&report.focus.actor, vec![(report.focus_label(), report.focus_cell(base))]);
    for metric in [Metric::Dps, Metric::WinRate, Metric::TimeToKill] {
        let estimate = base.actors.get(actor).map(|it| &it.metrics[&metric]);
        if let Some(estimate) = estimate.filter(|it| metric != report.focus.metric && it.mean > 0.0) {
            tiles.push((
                format!("{actor}'s {}", report.label(metric)),
                Cell::new(estimate, metric.is_share()),
            ));
        }
    }
    tiles.push((format!("{} in a fight", report.unit), Cell::new(&base.duration, false)));
    html! { .tiles { @for (label, cell) in tiles.iter().take(4) { .card { strong { (figure(cell)) } span.muted { (label) } } } } }
}

fn variants(report: &Report) -> Markup {
    let note = format!(
        "{}. Each run has the same luck in every variant, so small differences show.",
        report.focus_label()
    );
    html! { @if let Some(variants) = report.variant_table() { (card("Variants", &note, false, table(&variants))) } }
}

fn distributions(report: &Report, base: &Summary) -> Markup {
    let (histogram, label, mean) = match (&report.distributions.metric, &report.distributions.duration) {
        (Some(it), _) => (it, report.focus_label(), report.focus_of(base).map_or(0.0, |it| it.mean)),
        (None, Some(it)) => (it, format!("the {} in a fight", report.unit), base.duration.mean),
        (None, None) => return html! {},
    };
    let note = format!("The share of runs by {label}. The line is the mean.");
    card("Distribution", &note, false, charts::histogram(histogram, mean))
}

fn sweep(report: &Report) -> Markup {
    let (Some(sweep), Some(numbers)) = (&report.sweep, report.sweep_table()) else { return html! {} };
    let curve = |variant: Option<&String>| {
        let mut points: Vec<Point> = (sweep.points.iter())
            .filter_map(|point| {
                let estimate =
                    report.focus_of(variant.map_or(Some(&point.base), |it| point.variants.get(it))?)?;
                let error = estimate.error.max(0.0);
                estimate.mean.is_finite().then_some(Point { x: point.value, y: estimate.mean, error })
            })
            .collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        points
    };
    let series: Vec<_> =
        [None].into_iter().chain(report.variants.keys().map(Some)).take(MAX_SERIES).map(curve).collect();
    let body = html! {
        (charts::curves(&series, report.focus.metric.is_share()))
        @if series.len() > 1 { (legend(report.summaries().map(|(name, _)| name).enumerate())) }
        details { summary { "The numbers" } (table(&numbers)) }
    };
    card("Sweep", &format!("{}, by {}.", report.focus_label(), sweep.key), false, body)
}

fn weights(report: &Report) -> Markup {
    let Some(weights) = &report.weights else { return html! {} };
    let ranked = report.ranked_weights();
    let most = ranked.first().map_or(1.0, |(_, worth)| worth.mean.abs());
    let rows = ranked.iter().map(|(name, worth)| {
        let cell = Cell::difference(worth, report.focus.metric);
        Bar { name, length: worth.mean.abs() / most, cell, note: String::new() }
    });
    let mut note = format!("What each point on {} adds to {}.", weights.actor, report.focus_label());
    if ranked.len() < weights.attributes.len() {
        note += " Attributes that add nothing are left out.";
    }
    card("Attribute weights", &note, false, bars(2, rows))
}

fn median_run(report: &Report, base: &Summary, timeline: &Timeline) -> Markup {
    let percent = |time: f64| 100.0 * time / timeline.duration;
    let lanes = html! { .lanes {
        @for ((actor, lane, name), spans) in timeline.lanes.iter().take(MAX_LANES) {
            .name { (name) " " small { (base.actors.get_index(*actor).map_or("", |(name, _)| name)) } }
            .track { @for [start, end] in spans {
                i.c0[*lane == Lane::Cast].c2[*lane == Lane::Effect]
                    style=(format!("left:{:.2}%;width:{:.2}%", percent(*start), percent(end - start))) {}
            } }
        }
        div {} .axis { span { "0" } span { (number(timeline.duration / 2.0)) } span { (number(timeline.duration)) } }
    } };
    html! {
        h2 { "The median run" }
        .grid {
            @for (pool, actors) in &timeline.pools {
                @let names = actors.keys().filter_map(|&place| Some((place, base.actors.get_index(place)?.0.as_str())));
                (card(pool, &format!("How full it is, by {} into the fight.", report.unit), false, html! {
                    (charts::steps(actors, timeline.duration)) (legend(names))
                }))
            }
        }
        @if !timeline.lanes.is_empty() {
            (card("Casts and effects", "Blue marks are casts. Green bars are effects on that actor.", true, lanes))
        }
    }
}

fn closing(report: &Report) -> Markup {
    let expectations = report.expect.iter().map(|it| {
        let verdict = Cell { is_gain: Some(it.is_met), ..if it.is_met { "met" } else { "missed" }.into() };
        let range = format!("{} to {}", it.range[0], it.range[1]);
        [it.path.as_str().into(), number(it.mean).into(), range.into(), verdict]
    });
    let expectations = Table::new(&["figure", "mean", "expected", ""], expectations);
    html! {
        @if report.notable.is_some() || report.comparison.is_some() || !report.expect.is_empty() { h2 { "Checks" } }
        .grid {
            @if !report.expect.is_empty() { (card("Expectations", "", false, table(&expectations))) }
            @if let Some(comparison) = &report.comparison {
                (card("Since the earlier result", &comparison.summary(), false, html! {
                    @if let Some(changes) = report.comparison_table() { (table(&changes)) }
                }))
            }
            @if let Some(runs) = report.notable_table() {
                (card("Runs to replay", "sim FILE --replay SEED prints a run's log.", false, table(&runs)))
            }
        }
    }
}
