//! The part of the page that explains one actor's figures.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::{Bar, bars, card, figure, table};
use crate::report::{
    ActorReport, LineReport, SourceReport,
    figures::{Cell, Table, number},
};

pub(super) fn section(name: &str, actor: &ActorReport) -> Markup {
    let cards = [
        sources("Damage", 1, &actor.damage),
        sources("Healing", 2, &actor.healing),
        priority(&actor.priority),
        uptime(actor),
        resources(actor),
    ];
    html! {
        @if cards.iter().any(Option::is_some) {
            h2 { (name) " " small { "team " (actor.team) @if actor.count != 1 { ", " (actor.count) " of them" } } }
            .grid.narrow { @for card in cards.iter().flatten() { (card) } }
        }
    }
}

fn sources(title: &str, colour: usize, sources: &IndexMap<String, SourceReport>) -> Option<Markup> {
    let most = sources.values().map(|it| it.share.mean).reduce(f64::max).filter(|&most| most > 0.0)?;
    let rows = sources.iter().map(|(name, it)| {
        let misses = Some(it.misses.mean).filter(|&it| it > 0.0).map(|it| format!(", {} misses", number(it)));
        let note = format!(
            "{} in {} hits{}",
            number(it.amount.mean),
            number(it.hits.mean),
            misses.unwrap_or_default()
        );
        Bar { name, length: it.share.mean / most, cell: Cell::new(&it.share, true), note }
    });
    Some(card(
        title,
        "Each ability's and effect's share, and what it deals in a fight.",
        false,
        bars(colour, rows),
    ))
}

fn uptime(actor: &ActorReport) -> Option<Markup> {
    // Items and passives are there throughout, which needs no bar.
    let (constant, varying): (Vec<_>, Vec<_>) = actor.uptime.iter().partition(|(_, it)| it.mean > 1.0 - 1e-9);
    let rows = varying.iter().map(|(name, it)| Bar {
        name,
        length: it.mean,
        cell: Cell::new(it, true),
        note: String::new(),
    });
    let constant: Vec<&str> = constant.iter().map(|(name, _)| name.as_str()).collect();
    let body =
        html! { (bars(4, rows)) @if !constant.is_empty() { p.muted { "Always: " (constant.join(", ")) } } };
    (!varying.is_empty())
        .then(|| card("Uptime", "The share of the fight for which it has each effect.", false, body))
}

fn resources(actor: &ActorReport) -> Option<Markup> {
    let used = actor.resources.iter().filter(|(_, it)| it.gained.mean + it.spent.mean + it.wasted.mean > 0.0);
    let rows = used.map(|(&name, it)| {
        let [gained, spent, wasted] = [&it.gained, &it.spent, &it.wasted].map(|it| Cell::new(it, false));
        [name.into(), gained, spent, wasted]
    });
    let flows = Table::new(&["pool", "gained", "spent", "wasted"], rows);
    let note = "In a fight. Waste is what a full pool had no room for.";
    (!flows.rows.is_empty()).then(|| card("Resources", note, false, table(&flows)))
}

fn priority(lines: &[LineReport]) -> Option<Markup> {
    let body = html! { table.lines { @for line in lines { tr {
        td {
            code { (line.line) }
            @if !line.refused.is_empty() { small {
                "Passed over for "
                @for (place, (reason, count)) in line.refused.iter().enumerate() {
                    @if place > 0 { ", " } (reason.label()) " " (number(count.mean)) "×"
                }
            } }
        }
        td { (figure(&Cell::new(&line.fired, false))) }
    } } } };
    (!lines.is_empty()).then(|| card("Priority list", "How often each line fires in a fight.", false, body))
}
