//! Every key and variant of content, and where each is valid.
//!
//! A new key is one line, behind its edition: `if r.at.recipe.edition >= 3 { r.key("pierce", 20, count) }`.
//! A new variant or value takes its own draw ahead of the old ones, so that theirs stay the same:
//! `if at.recipe.edition >= 3 && at.random.fork("taunt").chance(5) { return … }`.

mod abilities;
mod actions;
mod combat;
mod effects;
pub mod names;
mod numbers;
mod scripting;

use std::collections::BTreeMap;

use self::names::{DEFINITIONS, Definition, ITEMS, Kind, TAGS};
use crate::{
    node::Node,
    recipe::{Recipe, Record, any, list, record, word, yes},
};

/// What is valid at a place.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scope {
    /// The first of [`DEFINITIONS`] that may be set off from here.
    first_reachable: usize,
    /// How many `when` actions are around this place.
    nesting: u32,
    forbids_random: bool,
    /// `hit.amount` can be read.
    in_pipeline: bool,
    /// All of `hit.*` can be read.
    after_hit: bool,
    has_overkill: bool,
    has_power: bool,
    has_given: bool,
    has_held: bool,
    has_combo: bool,
    /// It is in a lasting effect, which can spend its stacks.
    in_effect: bool,
    /// `effect.*` can be read.
    has_own_state: bool,
}

/// `None` if patches have removed every tag that the type chart could name.
pub fn content(recipe: &Recipe) -> Option<Node> {
    recipe.root().record(|r| {
        let tags = TAGS.iter().filter(|tag| names::is_declared(recipe, tag));
        r.set("tags", Some(Node::List(tags.map(|tag| Node::text(recipe.name(tag))).collect())));
        r.key("version", 10, any("1"));
        r.key("slots", 40, any("1 | 2 | 4"));
        if recipe.edition >= 2 {
            r.need("formulas", record(numbers::formulas));
            r.need("tables", record(numbers::tables));
        }
        scripting::variables(r);
        r.need("abilities", record(|r| definitions(r, Kind::Ability, abilities::ability)));
        let set = || list(3, names::any_of(Kind::Ability));
        r.key("ability_sets", 70, record(|r| r.key("kit", 100, set())));
        r.key("regeneration", 60, combat::regenerations);

        // Outside an ability, a stat can be named if any ability has it.
        let abilities = r.get("abilities").map(Node::children).unwrap_or_default();
        let has_power = abilities
            .iter()
            .any(|(_, it)| it.get("stats").is_some_and(|it| it.get(recipe.name("power")).is_some()));
        r.at.scope.has_power = has_power;
        r.need("effects", record(|r| definitions(r, Kind::Effect, effects::effect)));
        if recipe.edition >= 3 {
            r.key("groups", 60, record(|r| r.need("songs", record(effects::ranked_group))));
        }
        r.need("combat", record(combat::combat));
        if recipe.edition >= 3 {
            r.need("item_slots", any("{ hand = 2 } | { hand = 3 }"));
            r.need("items", record(|r| ITEMS.iter().for_each(|name| r.key(name, 85, record(effects::item)))));
        }

        let abilities = r.get("abilities").map(Node::to_string).unwrap_or_default();
        let is_used = |name: &&&str| abilities.contains(recipe.name(name));
        let alias = r.at.child("alias").record(|r| {
            r.set("tags", aliases(recipe, TAGS.iter().filter(|tag| names::is_declared(recipe, tag))));
            r.set("stats", aliases(recipe, ["power"].iter().filter(|_| has_power)));
            r.set("groups", aliases(recipe, ["spells"].iter().filter(is_used)));
        });
        r.set("alias", alias);
    })
}

/// A table from the new name to the old, for those of `names` that were renamed with an alias.
fn aliases<'a>(recipe: &Recipe, names: impl Iterator<Item = &'a &'a str>) -> Option<Node> {
    let entry = |name: &&str| (format!("'{}'", recipe.name(name)), Node::text(name));
    let table = Node::Table(names.filter(|name| recipe.has_alias(name)).map(entry).collect());
    (table != Node::EMPTY).then_some(table)
}

fn definitions(r: &mut Record<'_>, kind: Kind, fill: fn(&mut Record<'_>, &str)) {
    let recipe = r.at.recipe;
    for (rank, definition) in DEFINITIONS.iter().enumerate() {
        if definition.kind == kind && definition.exists(recipe) {
            let value = r.at.child(definition.name).record(|r| {
                r.at.scope.first_reachable = rank + 1;
                r.key("description", 10, any("'Some text.' | 'Other text.'"));
                if recipe.edition >= 3 {
                    r.key("label", 10, any("'Name' | 'Other name'"));
                    r.key("icon", 10, any("'icon.png'"));
                    r.key("data", 10, any("{ price = 3 } | { weight = 0.5, sounds = ['a', { at = 1.0 }] }"));
                }
                r.set("alias", recipe.has_alias(definition.name).then(|| Node::text(definition.name)));
                fill(r, definition.name);
            });
            let value = value.map(|value| extended(r, definition, value));
            r.set(recipe.name(definition.name), value);
        }
    }
    if kind == Kind::Effect && recipe.edition >= 3 {
        r.need(names::HALO, record(effects::halo));
    }
}

/// Now and then moves a definition's keys into a base that nothing else names, and gives the child.
fn extended(r: &mut Record<'_>, definition: &Definition, value: Node) -> Node {
    let at = r.at.child(definition.name);
    let Node::Table(keys) = &value else { return value };
    // What a hit sets off may read its numbers, which a base that nothing applies could not.
    if at.recipe.edition < 2
        || value.to_string().contains("hit.")
        || at.optional("extends", 20, yes).is_none()
    {
        return value;
    }
    let (name, mut base) = (format!("{}_base", definition.name), keys.clone());
    let mut child = BTreeMap::from([("extends".to_owned(), Node::text(&name))]);
    child.extend(base.remove_entry("alias"));
    for (key, value) in keys {
        if at.random.fork("repeats").fork(key).chance(25) {
            child.insert(key.clone(), value.clone());
        }
    }
    child.extend(at.optional("without", 30, word("tags behaviour")).map(|key| ("without".to_owned(), key)));
    r.set(&name, Some(Node::Table(base)));
    Node::Table(child)
}

#[test]
fn generated_content_and_patches_are_valid() {
    for seed in crate::check::seeds(40) {
        let game = crate::script::generate(seed, crate::recipe::EDITION);
        game.load().unwrap_or_else(|error| panic!("seed {seed}:\n{error}"));
    }
}
