//! Reads an entry of `events`.

use attr_core::{AttributeType, EffectContext, content::HitKind};

use super::{actors::Scope, document::Node};
use crate::setup::{Action, Scheduled, Time};

const ACTIONS: [&str; 5] = ["apply", "dispel", "damage", "heal", "distance"];

impl<K: AttributeType, C: EffectContext> Scope<'_, K, C> {
    pub(super) fn event(&self, node: &Node) -> Option<Scheduled> {
        let reader = self.reader;
        reader.record(node, &[&["at", "every", "until", "to", "by", "tags"][..], &ACTIONS].concat())?;
        if ACTIONS.iter().all(|key| node.get(key).is_none()) {
            reader.error(node, format_args!("it does nothing; give one of: {}", ACTIONS.join(", ")));
        }
        let tags =
            node.list("tags").iter().filter_map(|it| reader.accept(it, self.rules.tag(reader.text(it)?)));
        let tags: Vec<_> = tags.collect();
        let hit = |key, kind| {
            let amount = node.get(key)?;
            if self.rules.content().combat.vital.is_none() {
                return reader.fail(amount, "the content has no `combat.vital` pool for it to change");
            }
            Some(Action::Hit(kind, reader.number(amount, 0.0..=1e30)?, tags.clone()))
        };
        let effects = |key| node.list(key).iter().filter_map(|it| self.effect(it));
        let actions = (effects("dispel").map(Action::Dispel).chain(effects("apply").map(Action::Apply)))
            .chain(hit("damage", HitKind::Damage))
            .chain(hit("heal", HitKind::Heal))
            .chain(node.get("distance").and_then(|it| reader.distance(it)).map(Action::Move))
            .collect();
        let to = match node.get("to") {
            Some(_) => node.list("to").iter().filter_map(|it| self.actor(it)).collect(),
            None => (0..self.names.len()).collect(),
        };
        let by = node.get("by").and_then(|it| self.actor(it));
        let every = node.get("every").and_then(|it| reader.period(it, self.clock));
        let until = node.get("until").and_then(|it| reader.time(it, self.clock)).unwrap_or(Time::NEVER);
        let at = match node.get("every") {
            Some(_) if node.get("at").is_none() => every?,
            _ => reader.time(reader.need(node, "at")?, self.clock)?,
        };
        if let Some(node) = node.get("until").filter(|_| until < at) {
            reader.error(node, "it is before the event's first time");
        }
        Some(Scheduled { at, every: every.unwrap_or(Time::NEVER), until, to, by, actions })
    }
}
