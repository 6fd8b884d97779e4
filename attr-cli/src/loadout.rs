//! A loadout: one row of a sheet at a level, with items, effects and abilities.

use std::{fmt, path::PathBuf};

use attr_core::{
    AttributeType, EffectContext,
    attributes::Source,
    content::Content,
    schema::UnknownName,
    world::{ActorId, Applied, Blocked, Cause, Team, World},
};

use crate::{
    console::Failure,
    diagnostic::Diagnostic,
    game::{Game, level_attribute},
};

/// How often an effect whose chance fails is tried again.
const ATTEMPTS: usize = 100_000;

/// The options that `explain` and `show` share.
#[derive(clap::Args)]
pub(crate) struct Options {
    /// A content file or folder. Repeat it for several
    #[arg(long, short, value_name = "PATH")]
    pub content: Vec<PathBuf>,
    /// The level at which to read curves, and the value of an attribute called Level
    #[arg(long, value_name = "N", value_parser = level)]
    pub level: Option<f64>,
    /// Items to equip, effects to apply and abilities to grant, in order
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    pub with: Vec<String>,
    /// The level of items, effects and abilities
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub rank: u32,
    /// How well items are rolled, from 0 for the lowest numbers to 1 for the highest
    #[arg(long, value_name = "SHARE", default_value_t = 0.5, value_parser = share)]
    pub roll: f64,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

pub(crate) fn level(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|level: &f64| level.is_finite()).ok_or("expected a number")
}

#[derive(Clone, Copy)]
pub(crate) struct Loadout<'a> {
    /// Such as `heroes.csv:Mage`.
    pub row: &'a str,
    pub level: Option<f64>,
    pub with: &'a [String],
    pub rank: u32,
    pub roll: f64,
}

impl Options {
    /// An empty world that runs the content.
    pub(crate) fn world<K: AttributeType, C: EffectContext>(
        &self,
        game: &Game<K, C>,
    ) -> Result<World<K, C>, Failure> {
        Ok(World::new(game.rules(&self.content)?, 0))
    }

    pub(crate) fn loadout<'a>(&'a self, row: &'a str) -> Loadout<'a> {
        Loadout { row, level: self.level, with: &self.with, rank: self.rank, roll: self.roll }
    }
}

impl Loadout<'_> {
    pub(crate) fn spawn<K: AttributeType, C: EffectContext>(
        self,
        game: &Game<K, C>,
        world: &mut World<K, C>,
        team: Team,
    ) -> Result<ActorId, Failure> {
        let (file, name) = attr_sim::split_reference(self.row);
        let sheet = game.sheet(file.as_ref())?;
        let attributes = sheet.actor(name, self.level)?;
        if self.level.is_some() && !sheet.is_curves && level_attribute(&attributes).is_none() {
            let name = attributes.schema().name();
            let message =
                format!("a level changes nothing: {file} has no curves, and {name} has no attribute `Level`");
            return Err(Failure::Misuse(message));
        }
        let actor = world.spawn_from(attributes, team).map_err(Diagnostic::error)?;
        world.set_name(actor, name.unwrap_or(&sheet.names[0])).map_err(Diagnostic::error)?;
        let names = self.with.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
        // No two items in a world may share an id.
        let ids = (u64::from(team.0) << 32..).map(Source::new);
        for (name, id) in names.zip(ids) {
            let found = Kind::find(world.rules().content(), name)?[0];
            self.give(world, actor, found, id)?;
        }
        Ok(actor)
    }

    /// `id` is for an item.
    fn give<K: AttributeType, C: EffectContext>(
        self,
        world: &mut World<K, C>,
        actor: ActorId,
        (kind, name): (Kind, &str),
        id: Source,
    ) -> Result<(), Diagnostic> {
        match kind {
            Kind::Item => {
                let item = world.rules().roll_item(id, name, self.rank, || self.roll);
                let displaced =
                    world.equip(actor, &item.map_err(Diagnostic::error)?).map_err(Diagnostic::error)?;
                displaced.first().map_or(Ok(()), |old| {
                    Err(Diagnostic::error(format!("`{name}` and `{}` need the same slot", old.name)))
                })
            }
            Kind::Effect => {
                for _ in 0..ATTEMPTS {
                    match world
                        .apply(actor, name, Cause::by(actor).level(self.rank))
                        .map_err(Diagnostic::error)?
                    {
                        Applied::Blocked(Blocked::Chance) => {}
                        Applied::Blocked(why) => return Err(blocked(name, &why)),
                        _ => return Ok(()),
                    }
                }
                Err(blocked(name, &Blocked::Chance))
            }
            Kind::Ability => {
                let ability = world.grant(actor, name).map_err(Diagnostic::error)?;
                world.set_level(ability, self.rank).map_err(Diagnostic::error)
            }
        }
    }
}

/// Such as `heroes.csv:Mage at level 10 with staff, haste`.
impl fmt::Display for Loadout<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.row)?;
        self.level.iter().try_for_each(|level| write!(f, " at level {level}"))?;
        if self.with.is_empty() { Ok(()) } else { write!(f, " with {}", self.with.join(", ")) }
    }
}

fn blocked(effect: &str, why: &Blocked) -> Diagnostic {
    Diagnostic::error(format!("the effect `{effect}` does not apply: {why}"))
}

/// What a name on the command line can stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Item,
    Effect,
    Ability,
}

impl Kind {
    pub(crate) const ALL: [Self; 3] = [Self::Item, Self::Effect, Self::Ability];

    /// The top-level key that declares them.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Item => "items",
            Self::Effect => "effects",
            Self::Ability => "abilities",
        }
    }

    pub(crate) fn names(self, content: &Content) -> Vec<&str> {
        match self {
            Self::Item => content.items.iter().map(|(name, _)| name.as_str()).collect(),
            Self::Effect => content.effects.iter().map(|(name, _)| name.as_str()).collect(),
            Self::Ability => content.abilities.iter().map(|(name, _)| name.as_str()).collect(),
        }
    }

    pub(crate) fn label<'a>(self, content: &'a Content, name: &str) -> &'a str {
        let label = match self {
            Self::Item => content.items.get(name).map(|item| &item.effect.label),
            Self::Effect => content.effects.get(name).map(|effect| &effect.label),
            Self::Ability => content.abilities.get(name).map(|ability| &ability.label),
        };
        label.map_or("", String::as_str)
    }

    /// The definitions that `burn` or `effects.burn` names. There is at least one.
    pub(crate) fn find<'a>(content: &Content, text: &'a str) -> Result<Vec<(Self, &'a str)>, Failure> {
        let named = |kind: Self| {
            let qualified = text.strip_prefix(kind.key()).and_then(|rest| rest.strip_prefix('.'));
            let names = kind.names(content);
            [text].into_iter().chain(qualified).find(|name| names.contains(name)).map(|name| (kind, name))
        };
        let found: Vec<_> = Self::ALL.into_iter().filter_map(named).collect();
        let known: Vec<&str> = Self::ALL.iter().flat_map(|kind| kind.names(content)).collect();
        match (found.is_empty(), known.is_empty()) {
            (false, _) => Ok(found),
            (true, true) => {
                Err(Failure::Misuse(format!("`{text}` needs the content that defines it: give `--content`")))
            }
            (true, false) => {
                Err(Failure::Misuse(UnknownName::new("item, effect or ability", text, known).to_string()))
            }
        }
    }
}
