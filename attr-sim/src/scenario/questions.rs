//! Reads what a scenario asks: variants, a sweep, attribute weights and a tournament.

use std::collections::HashSet;

use attr_core::{
    AttributeType, EffectContext,
    schema::{FieldInfo, Unit},
    world::Team,
};

use super::{
    Case, Role, Tournament,
    actors::{BUILD_KEYS, SPACE_KEYS},
    document::{Node, Value},
    loader::{Change, Loader},
};
use crate::{
    fight,
    setup::{Group, Pools, Setup},
};

const MAX_CASES: usize = 1000;
const MAX_ENTRANTS: usize = 500;

/// A case before it is loaded.
struct Question {
    name: String,
    role: Role,
    changes: Vec<Change>,
}

impl<K: AttributeType, C: EffectContext> Loader<'_, K, C> {
    /// The base, and then every fight that is compared with it. `subject` is the actor of the metric.
    pub(super) fn cases(&mut self, base: Setup<K, C>, subject: &str) -> Vec<Case<K, C>> {
        let (reader, root) = (self.reader, self.root);
        let variants = root.get("variants").and_then(|it| reader.table(it)).unwrap_or_default();
        let mut questions: Vec<Question> = (variants.iter())
            .filter(|(_, node)| reader.table(node).is_some())
            .map(|(name, node)| Question {
                name: name.clone(),
                role: Role::Variant,
                changes: node.leaves().into_iter().map(|(path, node)| (path, node.clone())).collect(),
            })
            .collect();
        let sweep = root.get("sweep").and_then(|node| self.sweep(node, &questions));
        let weights = root.get("weights").and_then(|node| self.weights(node, &base, subject));
        questions.extend(sweep.into_iter().chain(weights).flatten());
        let mut cases = vec![Case { name: "base".into(), role: Role::Base, setup: base }];
        if questions.len() > MAX_CASES {
            reader.error(root, too_many_cases());
            return cases;
        }
        for Question { name, role, changes } in questions {
            cases.extend(self.setup(&changes).map(|setup| Case { name, role, setup }));
        }
        cases
    }

    /// The base and each variant, at each value.
    fn sweep(&self, node: &Node, variants: &[Question]) -> Option<Vec<Question>> {
        let reader = self.reader;
        reader.record(node, &["key", "values", "from", "to", "step"])?;
        reader.need(node, "key")?;
        let keys: Vec<&Node> = node.list("key").iter().collect();
        let paths: Vec<&str> = keys.iter().map(|key| reader.text(key)).collect::<Option<_>>()?;
        let values = self.sweep_values(node)?;
        if paths.is_empty() || values.is_empty() {
            return reader.fail(node, "it needs at least one key and one value");
        } else if let Some(long) = paths.iter().position(|path| path.len() > super::document::MAX_KEY_BYTES) {
            return reader.fail(keys[long], "this key is too long");
        } else if values.len() * (variants.len() + 1) > MAX_CASES {
            return reader.fail(node, too_many_cases());
        }
        let mut questions = Vec::new();
        for value in values {
            let key = paths.join(", ");
            for variant in [None].into_iter().chain(variants.iter().map(Some)) {
                let own =
                    paths.iter().zip(&keys).map(|(&path, key)| (path.into(), key.with(Value::Float(value))));
                let changes = variant.iter().flat_map(|it| it.changes.clone()).chain(own).collect();
                let variant = variant.map(|it| it.name.clone());
                let name = format!("{} at {value}", variant.as_deref().unwrap_or("base"));
                questions.push(Question {
                    name,
                    role: Role::Sweep { key: key.clone(), value, variant },
                    changes,
                });
            }
        }
        Some(questions)
    }

    fn sweep_values(&self, node: &Node) -> Option<Vec<f64>> {
        let reader = self.reader;
        if node.get("values").is_some() {
            for extra in ["from", "to", "step"].iter().filter_map(|key| node.get(key)) {
                reader.error(extra, "it has no meaning beside `values`");
            }
            return node.list("values").iter().map(|it| reader.finite(it)).collect();
        }
        let from = reader.finite(reader.need(node, "from")?)?;
        let to = reader.number(reader.need(node, "to")?, from..=1e30)?;
        let step = node.get("step").map_or(Some(1.0), |it| reader.number(it, 1e-9..=1e30))?;
        let steps = (((to - from) / step + 1e-9) as usize).min(MAX_CASES);
        // Rounded, so that the third step of 0.1 is 0.3.
        Some((0..=steps).map(|place| ((from + step * place as f64) * 1e9).round() / 1e9).collect())
    }

    /// One case for each attribute, in which the actor has more of it.
    fn weights(&self, node: &Node, base: &Setup<K, C>, subject: &str) -> Option<Vec<Question>> {
        let reader = self.reader;
        reader.record(node, &["actor", "attributes", "points"])?;
        let names = base.groups.iter().map(|group| group.name.as_str());
        let place = match node.get("actor") {
            Some(actor) => reader.choice(actor, "actor", names)?,
            None => names.clone().position(|name| name == subject)?,
        };
        let (actor, schema) = (&base.groups[place].name, base.groups[place].attributes.schema());
        let points = node.get("points").map_or(Some(1.0), |it| reader.number(it, 1e-6..=1e9))?;
        let named = |name: &str, node| reader.accept(node, schema.field_named(name));
        let fields: Vec<(&FieldInfo<K>, f64)> = match node.get("attributes") {
            None => schema.fields().iter().filter(|it| it.pool().is_none()).map(|it| (it, points)).collect(),
            Some(table) if table.is_table() => (table.entries().iter())
                .filter_map(|(name, node)| named(name, node).zip(reader.number(node, 1e-6..=1e9)))
                .collect(),
            Some(_) => (node.list("attributes").iter())
                .filter_map(|node| Some((named(reader.text(node)?, node)?, points)))
                .collect(),
        };
        let added = self.root.get("actors")?.get(actor)?.get("add").map(Node::entries).unwrap_or_default();
        let question = |(field, points): (&FieldInfo<K>, f64)| {
            let is_share = field.unit() == Unit::Percent || field.range() == (0.0, 1.0);
            let (attribute, point_size) = (field.attribute().name(), if is_share { 0.01 } else { 1.0 });
            // It comes on top of what the actor adds already, however that spells the name.
            let earlier = added.iter().find(|(name, _)| {
                schema.field_named(name).is_ok_and(|it| it.attribute() == field.attribute())
            });
            let amount =
                earlier.and_then(|(_, node)| reader.finite(node)).unwrap_or(0.0) + points * point_size;
            let path = format!("actors.{actor}.add.{}", earlier.map_or(attribute, |(name, _)| name));
            Question {
                name: format!("more {attribute}"),
                role: Role::Weight { actor: actor.clone(), attribute, point_size, points },
                changes: vec![(path, node.with(Value::Float(amount)))],
            }
        };
        Some(fields.into_iter().map(question).collect())
    }

    pub(super) fn tournament(&mut self, node: &Node, base: &Setup<K, C>) -> Option<Tournament<K, C>> {
        let reader = self.reader;
        reader.record(node, &[&["rows"][..], &BUILD_KEYS, &SPACE_KEYS].concat())?;
        let file = reader.need(node, "rows")?;
        let rows = self.sheet(file, reader.text(file)?)?;
        if !(2..=MAX_ENTRANTS).contains(&rows.names.len()) {
            let count = rows.names.len();
            return reader
                .fail(file, format_args!("it has {count} rows, and must have from 2 to {MAX_ENTRANTS}"));
        }
        let (mut entrants, mut taken) = (Vec::new(), HashSet::new());
        for (place, name) in rows.names.iter().enumerate() {
            let name = if taken.insert(name) { name.clone() } else { format!("{name} (row {})", place + 1) };
            entrants.push((name, self.attributes(node, &rows, place)?));
        }
        let mut scope = self.scope(self.root, &base.rules, base.clock);
        scope.names.clear();
        let group = scope.group("", node, Some(entrants[0].1.clone()))?;
        let groups: Vec<_> = [0, 1].map(|team| Group { team: Team(team), ..group.clone() }).into();
        let pools = Pools::new(base.rules.content(), &groups);
        let setup = Setup { groups, pools, events: Vec::new(), ..base.clone() };
        reader.accept(node, fight::rehearse(&setup, 0))?;
        Some(Tournament { setup, entrants })
    }
}

fn too_many_cases() -> String {
    format!("variants, sweep and weights come to more than the limit of {MAX_CASES} different fights")
}
