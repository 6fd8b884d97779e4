//! `explain`: where a row's values come from, and how two loadouts differ.

use std::{collections::HashSet, io};

use attr_core::{
    AttributeType, EffectContext,
    schema::{FieldInfo, Number, Unit, UnknownName},
    world::{ActorRef, Team},
};
use unicode_width::UnicodeWidthStr;

use crate::{
    console::{Console, Failure},
    diagnostic::Diagnostic,
    game::Game,
    loadout::{self, Loadout},
    number::Shown,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A sheet and one of its rows, as in heroes.csv:Mage
    row: String,
    /// The attributes and variables to show [default: all]
    #[arg(value_name = "ATTRIBUTE")]
    attributes: Vec<String>,
    #[command(flatten)]
    options: loadout::Options,
    #[command(flatten)]
    versus: Versus,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Comparing (what is not given stays the same)")]
struct Versus {
    /// Another row
    #[arg(long, value_name = "ROW")]
    vs: Option<String>,
    /// Another level
    #[arg(long, value_name = "N", value_parser = loadout::level)]
    vs_level: Option<f64>,
    /// What to have in place of --with. With no name, nothing
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', num_args = 0..=1)]
    vs_with: Option<Vec<String>>,
}

pub(crate) fn run<K: AttributeType, C: EffectContext>(
    game: &Game<K, C>,
    args: &Args,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let (first, Versus { vs, vs_level, vs_with }) = (args.options.loadout(&args.row), &args.versus);
    // Each has a world of its own, so that neither can affect the other.
    let mut world = args.options.world(game)?;
    let mut other_world = world.clone();
    let actor = first.spawn(game, &mut world, Team(0))?;
    let actor = world.actor(actor).map_err(Diagnostic::error)?;
    if vs.is_none() && vs_level.is_none() && vs_with.is_none() {
        let stats = stats(&[actor], &args.attributes)?;
        writeln!(console.out, "{first}\n")?;
        stats.iter().try_for_each(|stat| writeln!(console.out, "{}", stat.explain(actor)))?;
        return Ok(());
    }
    let row = vs.as_deref().unwrap_or(first.row);
    let second = Loadout {
        row,
        level: vs_level.or(first.level),
        with: vs_with.as_deref().unwrap_or(first.with),
        ..first
    };
    let other = second.spawn(game, &mut other_world, Team(0))?;
    let actors = [actor, other_world.actor(other).map_err(Diagnostic::error)?];
    let stats = stats(&actors, &args.attributes)?;
    writeln!(console.out, "A: {first}\nB: {second}\n")?;
    let header = ["", "A", "B", "Change", ""].map(String::from);
    let rows: Vec<_> = [header].into_iter().chain(stats.iter().map(|stat| stat.compare(actors))).collect();
    Ok(print_table(&rows, console.out)?)
}

#[derive(Clone, Copy)]
enum Stat<'a, K: AttributeType> {
    Attribute(&'static FieldInfo<K>),
    Variable(&'a str),
}

/// Those with these names, or else every one that any of the actors has.
fn stats<'a, K: AttributeType, C: EffectContext>(
    actors: &[ActorRef<'a, K, C>],
    names: &[String],
) -> Result<Vec<Stat<'a, K>>, Failure> {
    let mut seen = HashSet::new();
    let attributes = actors.iter().flat_map(|actor| actor.schema().fields()).map(Stat::Attribute);
    let variables = actors.iter().flat_map(|actor| actor.variables()).map(|(name, _)| Stat::Variable(name));
    let all: Vec<_> = attributes.chain(variables).filter(|stat| seen.insert(stat.name())).collect();
    let named = |name: &String| {
        let loosely =
            || actors.iter().find_map(|actor| actor.schema().field_named(name).ok()).map(Stat::Attribute);
        all.iter().copied().find(|stat| stat.name() == name).or_else(loosely).ok_or_else(|| {
            Failure::Misuse(UnknownName::new("attribute", name, all.iter().map(|it| it.name())).to_string())
        })
    };
    if names.is_empty() { Ok(all) } else { names.iter().map(named).collect() }
}

impl<'a, K: AttributeType> Stat<'a, K> {
    fn name(self) -> &'a str {
        match self {
            Self::Attribute(field) => field.attribute().name(),
            Self::Variable(name) => name,
        }
    }

    /// The steps from its base to its value, or just the value if there are none.
    fn explain<C: EffectContext>(self, actor: ActorRef<'_, K, C>) -> String {
        let mut text = match self {
            Self::Attribute(field) => actor.explain(field.attribute()).to_string(),
            Self::Variable(name) => {
                actor.explain_variable(name).map(|steps| steps.to_string()).unwrap_or_default()
            }
        };
        // The second line gives the base.
        if text.lines().count() == 2
            && let Some(end) = text.find("\n  base ")
        {
            text.truncate(end);
        }
        text
    }

    /// The label, both values, and their difference as an amount and as a share of the first.
    fn compare<C: EffectContext>(self, actors: [ActorRef<'_, K, C>; 2]) -> [String; 5] {
        let (label, unit, values) = match self {
            Self::Attribute(field) => {
                let attribute = field.attribute();
                let values =
                    actors.map(|it| it.schema().field(attribute).map(|_| it.get(attribute).to_f64()));
                (field.label(), field.unit(), values)
            }
            Self::Variable(name) => (name, Unit::Plain, actors.map(|actor| actor.variable(name).ok())),
        };
        let [first, second] =
            values.map(|value| value.map_or("-".into(), |it| Shown::new(it, unit).to_string()));
        let (change, share) = match values {
            [Some(from), Some(to)] if from != to => {
                let share = (from != 0.0).then(|| format!("{:+.1}%", 100.0 * (to - from) / from.abs()));
                (format!("{:+}", Shown::difference(from, to, unit)), share.unwrap_or_default())
            }
            _ => Default::default(),
        };
        [label.into(), first, second, change, share]
    }
}

/// The first column is aligned left, and the others right.
fn print_table<const N: usize>(rows: &[[String; N]], out: &mut dyn io::Write) -> io::Result<()> {
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0));
    for row in rows {
        let cells = row.iter().enumerate().map(|(at, cell)| {
            let padding = " ".repeat(widths[at] - cell.width());
            if at == 0 { format!("{cell}{padding}") } else { format!("  {padding}{cell}") }
        });
        writeln!(out, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}
