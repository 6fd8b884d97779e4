//! `show`: finished tooltips.

use std::io;

use attr_core::{
    AttributeType, EffectContext,
    attributes::Source,
    schema::Unit,
    world::{ActorId, Cause, Team, Tooltip, World, WorldError},
};

use crate::{
    console::{Console, Failure, printable},
    diagnostic::{Diagnostic, Severity},
    game::Game,
    loadout::{self, Kind, Loadout},
    number::Shown,
};

#[derive(clap::Args)]
#[command(mut_arg("content", |arg| arg.required(true)))]
#[command(mut_arg("level", |arg| arg.requires("row")), mut_arg("with", |arg| arg.requires("row")))]
pub(crate) struct Args {
    /// Items, effects and abilities [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Who uses them, as in heroes.csv:Mage
    #[arg(long, value_name = "ROW")]
    row: Option<String>,
    #[command(flatten)]
    options: loadout::Options,
    /// Whom they are used on
    #[arg(long, value_name = "ROW")]
    target: Option<String>,
    /// As --level, for the target
    #[arg(long, value_name = "N", value_parser = loadout::level, requires = "target")]
    target_level: Option<f64>,
    /// As --with, for the target
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', requires = "target")]
    target_with: Vec<String>,
    /// Also list every placeholder that a description could use
    #[arg(long)]
    values: bool,
}

pub(crate) fn run<K: AttributeType, C: EffectContext>(
    game: &Game<K, C>,
    args: &Args,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let mut world = args.options.world(game)?;
    let rules = world.rules().clone();
    let mut subjects = Vec::new();
    for name in &args.names {
        subjects.extend(Kind::find(rules.content(), name)?);
    }
    if args.names.is_empty() {
        let all = |kind: Kind| kind.names(rules.content()).into_iter().map(move |name| (kind, name));
        subjects.extend(Kind::ALL.into_iter().flat_map(all));
    }
    let user = args
        .row
        .as_deref()
        .map(|row| args.options.loadout(row).spawn(game, &mut world, Team(0)))
        .transpose()?;
    let target = args.target.as_deref().map(|row| {
        let loadout =
            Loadout { level: args.target_level, with: &args.target_with, ..args.options.loadout(row) };
        loadout.spawn(game, &mut world, Team(1))
    });
    let target = target.transpose()?;
    if user.is_none() {
        console.report(&[Diagnostic::new(Severity::Note, "without `--row`, every `source.*` reads 0")])?;
    }
    for (kind, name) in subjects {
        // An ability is granted, so that boosts count. A passive one must not change the next tooltip.
        let mut world = world.clone();
        let tooltip =
            tooltip(&mut world, (kind, name), user, target, &args.options).map_err(Diagnostic::error)?;
        match kind.label(rules.content(), name) {
            "" => writeln!(console.out, "{}.{name}", kind.key())?,
            label => writeln!(console.out, "{} ({}.{name})", printable(label), kind.key())?,
        }
        print(&tooltip, args.values, console.out)?;
    }
    Ok(())
}

fn tooltip<'a, K: AttributeType, C: EffectContext>(
    world: &'a mut World<K, C>,
    (kind, name): (Kind, &str),
    user: Option<ActorId>,
    target: Option<ActorId>,
    options: &loadout::Options,
) -> Result<Tooltip<'a>, WorldError> {
    let cause =
        target.into_iter().fold(user.map_or_else(Cause::new, Cause::by), Cause::target).level(options.rank);
    match (kind, user) {
        (Kind::Item, _) => {
            let item = world.rules().roll_item(Source::new(0), name, options.rank, || options.roll)?;
            world.item_tooltip(&item, user)
        }
        (Kind::Effect, _) => world.effect_tooltip(name, cause),
        (Kind::Ability, None) => world.ability_tooltip(name, cause),
        (Kind::Ability, Some(user)) => {
            let held = world.actor(user)?.ability(name).map(|ability| ability.id());
            let ability = held.map_or_else(|| world.grant(user, name), Ok)?;
            world.set_level(ability, options.rank)?;
            world.ability(ability)?.tooltip(target)
        }
    }
}

/// Without a description, it lists the values in any case.
fn print(tooltip: &Tooltip<'_>, with_values: bool, out: &mut dyn io::Write) -> io::Result<()> {
    let description = tooltip.to_string();
    description.lines().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
    for value in tooltip.values().iter().filter(|_| with_values || description.is_empty()) {
        let [min, max] = [value.min, value.max].map(|number| Shown::new(number, Unit::Plain).to_string());
        let range = if min == max { min } else { format!("{min} to {max}") };
        writeln!(out, "  {{{}}} = {range}", value.name)?;
    }
    writeln!(out)
}
