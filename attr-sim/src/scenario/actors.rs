//! Reads an entry of `actors`: its attributes, what it starts with, and its priority list.

use attr_core::{
    AttributeError, AttributeType, Attributes, EffectContext,
    attributes::Modifier,
    content::{
        Ability, Affects, Clock, Delivery, EffectName, Formula, Input, Magnitude, Span, Table, Targeted,
    },
    schema::{FieldInfo, Number},
    world::{Rules, Team},
};

use super::{
    document::{Node, Value},
    reader::Reader,
};
use crate::setup::{Aim, Group, Line, Pick, Side, Space, Time};

pub(super) const MAX_ACTORS: u32 = 1000;
pub(super) const SPACE_KEYS: [&str; 3] = ["distance", "area_targets", "accuracy"];
/// The keys that a tournament's entrants have too.
pub(super) const BUILD_KEYS: [&str; 9] =
    ["level", "set", "add", "variables", "items", "effects", "abilities", "priority", "actions"];

/// What the names in one fight refer to.
pub(super) struct Scope<'a, K: AttributeType, C: EffectContext> {
    pub reader: &'a Reader,
    pub rules: &'a Rules<K, C>,
    pub clock: Clock,
    pub space: Space,
    /// The entries of `actors`.
    pub names: Vec<&'a str>,
}

impl Reader {
    pub(super) fn level(&self, actor: &Node) -> Option<u32> {
        self.whole(actor.get("level")?, 0..=1_000_000)
    }

    /// The table of numbers under `key`.
    fn numbers(&self, node: &Node, key: &str) -> Vec<(String, f64)> {
        let entries = node.get(key).and_then(|it| self.table(it)).unwrap_or_default().iter();
        entries.filter_map(|(name, node)| Some((name.clone(), self.finite(node)?))).collect()
    }

    pub(super) fn distance(&self, node: &Node) -> Option<f32> {
        Some(self.number(node, 0.0..=1e9)? as f32)
    }

    /// The distance alone does not fall back on `default`.
    pub(super) fn space(&self, node: &Node, default: Space) -> Space {
        Space {
            distance: node.get("distance").and_then(|it| self.distance(it)),
            area_targets: (node.get("area_targets").and_then(|it| self.whole(it, 1..=MAX_ACTORS)))
                .unwrap_or(default.area_targets),
            accuracy: node
                .get("accuracy")
                .and_then(|it| self.number(it, 0.0..=1.0))
                .unwrap_or(default.accuracy),
        }
    }

    /// Gives a row the actor's `level`, `set` and `add`. Pools that were full stay full.
    pub(super) fn adjust<K: AttributeType>(&self, actor: &Node, attributes: &mut Attributes<K>) {
        let schema = attributes.schema();
        let pools = schema.fields().iter().filter(|field| field.pool().is_some()).map(FieldInfo::attribute);
        let full: Vec<K> = pools.filter(|&pool| attributes.get(pool) == attributes.limits(pool).1).collect();
        if let (Some(level), Ok(field)) = (self.level(actor), schema.field_named("level"))
            && !ignores_base(field)
        {
            self.accept(actor.get("level").unwrap_or(actor), set(attributes, field, level.into()));
        }
        let mut changes = Vec::new();
        for key in ["set", "add"] {
            for (name, node) in actor.get(key).and_then(|it| self.table(it)).unwrap_or_default() {
                let field = self.accept(node, schema.field_named(name));
                changes
                    .extend(field.zip(self.finite(node)).map(|(field, amount)| (key, node, field, amount)));
            }
        }
        // A pool comes last, since the others move its limits.
        for is_pool in [false, true] {
            for &(key, node, field, amount) in changes.iter().filter(|it| it.2.pool().is_some() == is_pool) {
                let change = if key == "set" { set } else { add };
                self.accept(node, change(attributes, field, amount));
            }
            full.iter().filter(|_| !is_pool).for_each(|&pool| _ = attributes.refill(pool));
        }
    }
}

fn ignores_base<K: AttributeType>(field: &FieldInfo<K>) -> bool {
    field.formula().is_some_and(|formula| !formula.reads_base())
}

fn set<K: AttributeType>(actor: &mut Attributes<K>, field: &FieldInfo<K>, value: f64) -> Result<(), String> {
    let (attribute, name) = (field.attribute(), field.attribute().name());
    let (low, high) = actor.limits(attribute);
    let (low, high) = if field.pool().is_some() { (low.to_f64(), high.to_f64()) } else { field.range() };
    if ignores_base(field) {
        return Err(format!("{name} comes from a formula; set what it reads, or use `add`"));
    } else if value < low {
        return Err(format!("{name} is {value}, below its minimum of {low}"));
    } else if value > high {
        return Err(format!("{name} is {value}, above its maximum of {high}"));
    }
    actor.set_base(attribute, Number::from_f64(value)).map_err(|error| error.to_string())
}

fn add<K: AttributeType>(actor: &mut Attributes<K>, field: &FieldInfo<K>, amount: f64) -> Result<(), String> {
    let attribute = field.attribute();
    let outcome: Result<(), AttributeError> = if ignores_base(field) {
        actor.add_modifier(Modifier::add(attribute, Number::from_f64(amount))).map(drop)
    } else {
        actor.set_base(attribute, Number::from_f64(actor.base(attribute).to_f64() + amount))
    };
    outcome.map_err(|error| error.to_string())
}

impl<K: AttributeType, C: EffectContext> Scope<'_, K, C> {
    /// An actor, whose `attributes` are `None` if its row has failed.
    pub(super) fn group(
        &self,
        name: &str,
        node: &Node,
        attributes: Option<Attributes<K>>,
    ) -> Option<Group<K>> {
        let (reader, content) = (self.reader, self.rules.content());
        let whole = |key, range| node.get(key).and_then(|it| reader.whole(it, range));
        let time = |key| node.get(key).and_then(|it| reader.time(it, self.clock));
        let level = reader.level(node).unwrap_or(1);
        let mut abilities = self.abilities(node, level);
        let priority = node.list("priority").iter().filter_map(|line| self.line(line, level, &mut abilities));
        let (arrives, leaves) = (time("arrives").unwrap_or_default(), time("leaves").unwrap_or(Time::NEVER));
        if let Some(node) = node.get("leaves").filter(|_| leaves <= arrives) {
            reader.error(node, "it must be later than `arrives`");
        }
        if let Some(node) = node.get("actions").filter(|_| self.clock != Clock::Turns) {
            reader.error(node, "it has no meaning unless `length` is in turns");
        }
        let item = |node| Some(self.named(node, "item", &content.items)?.0.into());
        Some(Group {
            name: name.into(),
            is_added: false,
            team: Team(whole("team", 0..=u32::MAX).unwrap_or(0)),
            count: whole("count", 0..=MAX_ACTORS).unwrap_or(1),
            level,
            variables: reader.numbers(node, "variables"),
            items: node.list("items").iter().filter_map(item).collect(),
            effects: node.list("effects").iter().filter_map(|it| self.effect(it)).collect(),
            priority: priority.collect(),
            abilities,
            actions: whole("actions", 0..=100).unwrap_or(1),
            arrives,
            leaves,
            space: reader.space(node, self.space),
            attributes: attributes?,
        })
    }

    fn named<'t, T>(&self, node: &Node, noun: &'static str, table: &'t Table<T>) -> Option<(&'t str, &'t T)> {
        let place = self.reader.choice(node, noun, table.iter().map(|(name, _)| name.as_str()))?;
        table.iter().nth(place).map(|(name, entry)| (name.as_str(), entry))
    }

    pub(super) fn effect(&self, node: &Node) -> Option<EffectName> {
        self.reader.accept(node, self.rules.effect(self.reader.text(node)?))
    }

    pub(super) fn actor(&self, node: &Node) -> Option<usize> {
        self.reader.choice(node, "actor", self.names.iter().copied())
    }

    pub(super) fn formula(&self, node: &Node) -> Option<Formula> {
        match self.rules.formula(self.reader.text(node)?) {
            Ok(formula) => Some(formula),
            Err(error) => {
                let errors = error.problems().iter().filter(|problem| problem.is_error());
                errors.for_each(|problem| self.reader.error(node, problem.message()));
                None
            }
        }
    }

    /// A list of names, or a table from names to levels.
    fn abilities(&self, actor: &Node, level: u32) -> Vec<(String, u32)> {
        let ability =
            |node: &Node| Some(self.named(node, "ability", &self.rules.content().abilities)?.0.into());
        match actor.get("abilities").filter(|node| node.is_table()) {
            Some(table) => (table.entries().iter())
                .filter_map(|(name, node)| {
                    ability(&node.with(Value::Text(name.clone()))).zip(self.reader.whole(node, 0..=1_000_000))
                })
                .collect(),
            None => actor.list("abilities").iter().filter_map(|node| Some((ability(node)?, level))).collect(),
        }
    }

    /// Adds its ability to `abilities` if that lacks it.
    fn line(&self, node: &Node, level: u32, abilities: &mut Vec<(String, u32)>) -> Option<Line> {
        let reader = self.reader;
        let cast = if node.is_table() {
            reader.record(node, &["cast", "if", "target", "pick", "given", "wait", "hold"]);
            reader.need(node, "cast")?
        } else {
            node
        };
        let condition = node.get("if").and_then(|it| self.formula(it));
        let side = node.get("target").and_then(|it| self.side(it));
        let pick = node.get("pick").and_then(|it| self.pick(it));
        let given = reader.numbers(node, "given");
        let (name, ability) = self.named(cast, "ability", &self.rules.content().abilities)?;
        if ability.input == Input::Passive {
            return reader.fail(cast, format_args!("`{name}` is passive; list it under `abilities`"));
        }
        let place = abilities.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            abilities.push((name.into(), level));
            abilities.len() - 1
        });
        let aim = match &ability.delivery {
            Delivery::Caster => Aim::Nothing,
            Delivery::Target(Targeted { count, .. }) if *count != Magnitude::Number(1.0) => Aim::Several,
            _ => Aim::One,
        };
        let is_for_allies = aim != Aim::Nothing && !ability.affects.contains(&Affects::Hostile);
        let side = side.unwrap_or(if is_for_allies { Side::Ally } else { Side::Enemy });
        let label = match node.get("if").map(|it| &it.value) {
            Some(Value::Text(condition)) => format!("{name} if {condition}"),
            _ => name.into(),
        };
        Some(Line {
            label,
            ability: place,
            condition,
            side,
            pick: pick.unwrap_or(if side == Side::Ally || ability.affects_dead {
                Pick::Any
            } else {
                Pick::First
            }),
            given,
            aim,
            affects_dead: ability.affects_dead,
            waits: node.get("wait").and_then(|it| reader.flag(it)).unwrap_or(ability.input != Input::Toggle),
            hold: self.hold(node, ability),
        })
    }

    /// A charged ability is held to its limit, unless the line says otherwise.
    fn hold(&self, line: &Node, ability: &Ability) -> Option<Time> {
        match (line.get("hold"), &ability.input, self.clock) {
            (Some(node), Input::Charge(_), Clock::Seconds) => self.reader.time(node, Clock::Seconds),
            (Some(node), ..) => {
                self.reader.fail(node, "it has no meaning but for a charged ability in real time")
            }
            (None, Input::Charge(Span { amount: Magnitude::Number(limit), .. }), Clock::Seconds) => {
                Some(Time::of(*limit))
            }
            (None, Input::Charge(_), Clock::Seconds) => {
                self.reader.fail(line, "its limit of charge varies, so give the seconds as `hold`")
            }
            (None, ..) => None,
        }
    }

    fn side(&self, node: &Node) -> Option<Side> {
        let known = self.names.iter().copied().chain(["enemy", "ally", "self"]);
        let place = self.reader.choice(node, "target", known)?;
        Some(
            place
                .checked_sub(self.names.len())
                .map_or(Side::Group(place), |word| [Side::Enemy, Side::Ally, Side::Caster][word]),
        )
    }

    fn pick(&self, node: &Node) -> Option<Pick> {
        match node.entries() {
            _ if !node.is_table() => {
                let place = self.reader.choice(node, "pick", ["first", "any", "random"])?;
                [Pick::First, Pick::Any, Pick::Random].into_iter().nth(place)
            }
            [(key, formula)] if key == "lowest" => self.formula(formula).map(Pick::Lowest),
            [(key, formula)] if key == "highest" => self.formula(formula).map(Pick::Highest),
            _ => self.reader.fail(node, "expected one formula, as `lowest` or as `highest`"),
        }
    }
}
