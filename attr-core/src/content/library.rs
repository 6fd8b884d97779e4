//! All of a game's definitions.

use alloc::{format, string::String, vec::Vec};

use super::{
    Ability, AbilityName, ActorVariable, Combat, Effect, Item, LookupTable, Magnitude, RankedGroup,
    Regeneration, TagName,
    formula::{Named, NamedFormula, Points},
    origins::Origins,
};

record! {
    /// A game's definitions, from Rust or from any number of files.
    pub struct Content {
        /// Every tag. Declaring `Status.Control.Stun` declares `Status.Control` and `Status` too.
        tags: list<TagName> [Tags],
        /// Formulas that any other can use as `formula.name`, by name.
        formulas: table<Magnitude> [Formulas, Finite, Public],
        /// Numbers that any formula can look up as `table.name(x)`, by name.
        tables: table<LookupTable> [Tables],
        /// The numbers that every actor has beside its attributes, by name.
        variables: table<ActorVariable> [Variables],
        /// The rules that every hit follows.
        combat: one<Combat>,
        /// The pools that refill by themselves.
        regeneration: list<Regeneration>,
        /// The number of ability slots that each actor has.
        slots: int<u32> [SlotCount] = 8_u32,
        /// The effects, by name.
        effects: table<Effect> [Effects],
        /// The abilities, by name.
        abilities: table<Ability> [Abilities],
        /// Lists of abilities that are granted together, by name.
        ability_sets: table<Vec<AbilityName>> [Reference],
        /// How many of each slot for items an actor has, by name.
        item_slots: table<u32>,
        /// The items, by name. None may have the name of an effect.
        items: table<Item>,
        /// The groups of modifiers in which more than the strongest counts, by name.
        groups: table<RankedGroup>,
        /// The earlier names of tags, ability stats and cooldown groups.
        alias: one<Aliases>,
    } + origins: Origins;

    /// Earlier names, by which saves and reloads still find things. Each key is a present name.
    pub struct Aliases {
        /// Tags. Those beneath a tag follow it.
        tags: table<Vec<String>>,
        /// Abilities' stats.
        stats: table<Vec<String>> [Stats],
        /// Cooldown groups.
        groups: table<Vec<String>>,
    }
}

impl Content {
    /// Its formulas and tables. It checks nothing: the linker reports what is wrong with each of them.
    pub(super) fn named(&self) -> Named {
        let formula = |magnitude: &Magnitude| match magnitude {
            Magnitude::Number(number) => NamedFormula::Number(*number),
            Magnitude::ByLevel(numbers) => NamedFormula::ByLevel(Points::new(&[], numbers, false)),
            Magnitude::Formula(formula) => NamedFormula::Text(formula.text().into()),
        };
        let table = |table: &LookupTable| {
            let numbers = |list: &[Magnitude]| list.iter().filter_map(Magnitude::number).collect::<Vec<_>>();
            Points::new(&numbers(&table.at), &numbers(&table.values), table.interpolate)
        };
        Named {
            formulas: self.formulas.iter().map(|(name, it)| (name.clone(), formula(it))).collect(),
            tables: self.tables.iter().map(|(name, it)| (name.clone(), table(it))).collect(),
            charts: (self.tables.iter().filter(|(_, it)| !it.rows.is_empty()))
                .map(|(name, it)| (name.clone(), it.rows.clone()))
                .collect(),
        }
    }

    /// The newest `version` of the stored format that can be read, and the one that is written.
    pub const VERSION: u32 = 1;

    /// Why content that is stored in this version cannot be read.
    pub(crate) fn version_fault(version: u32) -> Option<String> {
        let newest = Self::VERSION;
        (version > newest).then(|| {
            format!(
                "this content is in format version {version}, and this program reads up to version {newest}"
            )
        })
    }

    /// Adds an effect.
    #[must_use]
    pub fn effect(mut self, name: &str, effect: Effect) -> Self {
        self.effects.push(name, effect);
        self
    }

    /// Adds an ability.
    #[must_use]
    pub fn ability(mut self, name: &str, ability: Ability) -> Self {
        self.abilities.push(name, ability);
        self
    }
}
