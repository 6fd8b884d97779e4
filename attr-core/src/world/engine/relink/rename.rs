//! Turning the indices of one content into those of another, by name.

use alloc::{
    format,
    string::{String, ToString},
    sync::Arc,
    vec::Vec,
};

use hashbrown::HashMap;

use super::Loss;
use crate::{
    AttributeType, EffectContext,
    attributes::Source,
    content::{Ability, AbilityName, AliasMap, EffectName, Name},
    world::{
        book::{Book, Index},
        cause::{Shared, Stats},
        engine::Engine,
        event::{AbilityMoment, CastEnd, EffectEnd, EffectMoment, EventKind, LaunchMoment},
        ids::{
            AbilityId, AbilityIndex, ActorId, EffectId, EffectIndex, GroupIndex, LaunchId, StatIndex,
            TagIndex,
        },
        state::{Actor, Granted, Recharge, RechargeKey, Slot},
    },
};

/// What each index in some live state stands for.
#[derive(Clone, Debug, Default)]
pub(crate) struct OldNames {
    pub effects: Vec<Name>,
    pub abilities: Vec<Name>,
    pub tags: Vec<Name>,
    pub stats: Vec<Name>,
    pub groups: Vec<Name>,
    /// By ability. A save of version 1 has none.
    pub keys: Vec<Option<AbilityKeys>>,
}

/// The keys of an ability whose old values a reload needs, to tell what has changed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AbilityKeys {
    pub effects: Vec<Name>,
    pub period: Option<String>,
    pub group: Option<Name>,
    /// Each as `name = amount`.
    pub stats: Vec<String>,
}

impl AbilityKeys {
    pub(crate) fn of(ability: &Ability) -> Self {
        Self {
            effects: ability.effects.iter().map(|name| name.0.clone()).collect(),
            stats: ability.stats.iter().map(|(name, amount)| format!("{name} = {amount}")).collect(),
            period: ability.period.as_ref().map(ToString::to_string),
            group: ability.cooldown.as_ref().and_then(|cooldown| Some(cooldown.group.clone()?.0)),
        }
    }
}

impl OldNames {
    pub(crate) fn of<K: AttributeType, C: EffectContext>(book: &Book<K, C>) -> Self {
        let [effects, abilities, tags, stats, groups] =
            [&book.effects, &book.abilities, &book.tags, &book.stats, &book.groups]
                .map(|index| index.names.clone());
        let keys = book.content().abilities.iter().map(|(_, def)| Some(AbilityKeys::of(def))).collect();
        Self { effects, abilities, tags, stats, groups, keys }
    }
}

/// The index of what is called `name`, or once was.
pub(super) fn follow(names: &Index, aliases: &AliasMap, name: &str) -> Option<u32> {
    names.find(name).or_else(|| aliases.get(name).copied())
}

/// As [`follow`], also for a tag whose parent was renamed.
fn follow_tag(tags: &Index, aliases: &AliasMap, name: &str) -> Option<u32> {
    let beneath = |(dot, _)| {
        let (parent, rest) = name.split_at(dot);
        follow(tags, aliases, &format!("{}{rest}", tags.names[*aliases.get(parent)? as usize]))
    };
    follow(tags, aliases, name).or_else(|| name.rmatch_indices('.').find_map(beneath))
}

/// For each old index: the new one, or else the name that is gone.
struct Mapping<'o>(Vec<Result<u32, &'o Name>>);

impl<'o> Mapping<'o> {
    fn new(old: &'o [Name], find: impl Fn(&str) -> Option<u32>) -> Self {
        Self(old.iter().map(|name| find(name).ok_or(name)).collect())
    }

    fn get(&self, old: u32) -> Result<u32, Name> {
        self.0.get(old as usize).map_or_else(|| Err(Name::default()), |new| new.map_err(Name::clone))
    }
}

/// The old keys of each granted ability.
pub(crate) type OldKeys<'o> = HashMap<AbilityId, &'o AbilityKeys>;

pub(super) struct Renaming<'o, K: AttributeType, C: EffectContext> {
    book: &'o Book<K, C>,
    old: &'o OldNames,
    effects: Mapping<'o>,
    abilities: Mapping<'o>,
    tags: Mapping<'o>,
    stats: Mapping<'o>,
    groups: Mapping<'o>,
    pub losses: Vec<Loss>,
    pub keys: OldKeys<'o>,
}

impl<'o, K: AttributeType, C: EffectContext> Renaming<'o, K, C> {
    pub(super) fn new(book: &'o Book<K, C>, old: &'o OldNames) -> Self {
        let aliases = &book.linked.aliases;
        Self {
            effects: Mapping::new(&old.effects, |name| follow(&book.effects, &aliases.effects, name)),
            abilities: Mapping::new(&old.abilities, |name| follow(&book.abilities, &aliases.abilities, name)),
            tags: Mapping::new(&old.tags, |name| follow_tag(&book.tags, &aliases.tags, name)),
            stats: Mapping::new(&old.stats, |name| book.stats.find(name)),
            groups: Mapping::new(&old.groups, |name| follow(&book.groups, &aliases.groups, name)),
            keys: HashMap::new(),
            losses: Vec::new(),
            book,
            old,
        }
    }

    fn lasting_effect(&self, old: EffectIndex) -> Result<EffectIndex, Name> {
        let new =
            if old == EffectIndex::TIMED_MODIFIER { old } else { EffectIndex(self.effects.get(old.0)?) };
        let (name, effect) = self.book.effect(new);
        if effect.lasts() { Ok(new) } else { Err(name.clone()) }
    }

    fn cause(&self, cause: &mut Shared<K, C>) {
        let alias = |stat: StatIndex| self.book.linked.aliases.stats.get(self.old.stats.get(stat.get())?);
        let old = &cause.captured.stats;
        if old.iter().any(|&(stat, _)| self.stats.get(stat.0) != Ok(stat.0) || alias(stat).is_some()) {
            let kept = old.iter().filter_map(|&(stat, value)| Some((self.stats.get(stat.0).ok()?, value)));
            let renamed = old.iter().filter_map(|&(stat, value)| Some((*alias(stat)?, value)));
            let mut stats = Stats::new();
            for (stat, value) in kept.chain(renamed) {
                if stats.iter().all(|&(known, _)| known.0 != stat) {
                    stats.push((StatIndex(stat), value));
                }
            }
            Arc::make_mut(cause).captured.stats = stats;
        }
    }

    /// Renames a stat that `ability` still declares, and reports any other.
    fn keeps_stat(&mut self, actor: ActorId, ability: AbilityIndex, stat: &mut StatIndex) -> bool {
        let name = self.old.stats.get(stat.get()).cloned().unwrap_or_default();
        let alias =
            self.book.linked.aliases.stats.get(&name).map(|&new| &self.book.stats.names[new as usize]);
        let found = [Some(&name), alias]
            .into_iter()
            .flatten()
            .find_map(|name| self.book.stat_named(ability, name).ok());
        let new = found.map(|new| *stat = new).ok_or(());
        let loss = Loss::Stat { actor, ability: self.book.ability(ability).0.clone(), stat: name };
        if new.is_err() && !self.losses.contains(&loss) {
            self.losses.push(loss);
        }
        new.is_ok()
    }

    fn granted(&mut self, actor: ActorId, granted: &mut Granted<K, C>) -> Result<(), Name> {
        let def = AbilityIndex(self.abilities.get(granted.def.0)?);
        let keys = self.old.keys.get(granted.def.get()).and_then(Option::as_ref);
        self.keys.extend(keys.map(|keys| (AbilityId { actor, serial: granted.serial }, keys)));
        granted.def = def;
        granted.bases.retain_mut(|(stat, _)| self.keeps_stat(actor, def, stat));
        granted.modifiers.retain_mut(|modifier| self.keeps_stat(actor, def, &mut modifier.stat));
        granted.passives.retain_mut(|def| self.effects.get(def.0).map(|new| *def = EffectIndex(new)).is_ok());
        let causes = granted.held.iter_mut().chain(granted.cast.as_mut().map(|cast| &mut cast.cause));
        causes.for_each(|cause| self.cause(cause));
        Ok(())
    }

    /// Renames the actor's cooldowns, slots and the tags that the game added.
    fn belongings(&mut self, id: ActorId, actor: &mut Actor<K, C>) {
        let mut lose = |outcome: Result<(), Name>, loss: fn(ActorId, Name) -> Loss| {
            outcome.map_err(|name| self.losses.push(loss(id, name))).is_ok()
        };
        actor.recharges.retain_mut(|recharge| {
            let outcome = match &mut recharge.key {
                RechargeKey::Ability(_) => Ok(()),
                RechargeKey::Group(group) => self.groups.get(group.0).map(|new| *group = GroupIndex(new)),
                RechargeKey::Orphan(def) => self.abilities.get(def.0).map(|new| *def = AbilityIndex(new)),
            };
            lose(outcome, Loss::Cooldown)
        });
        actor.tags.0.retain_mut(|count| {
            count.by_game > 0
                && lose(self.tags.get(count.tag.0).map(|new| count.tag = TagIndex(new)), Loss::Tag)
        });
        // Two groups may have become one.
        for place in (1..actor.recharges.len()).rev() {
            let later = actor.recharges[place];
            let is_twin =
                |twin: &&mut Recharge| twin.key == later.key && matches!(twin.key, RechargeKey::Group(_));
            if let Some(twin) = actor.recharges[..place].iter_mut().find(is_twin) {
                *twin = if twin.next.at < later.next.at { later } else { *twin };
                actor.recharges.remove(place);
            }
        }
        let slots = self.book.content().slots;
        let beyond = actor.slots.split_off(actor.slots.len().min(slots as usize));
        let used = (slots..).zip(beyond).filter(|(_, slot)| slot != Slot::EMPTY);
        self.losses.extend(used.map(|(slot, _)| Loss::Slot(id, slot)));
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    pub(super) fn rename_launch(&mut self, id: LaunchId, renaming: &mut Renaming<'_, K, C>) -> Option<()> {
        let (book, launch) = (self.book, self.state.launch_mut(id)?);
        renaming.cause(&mut launch.cause);
        launch.boosts.retain(|boost| {
            let renamed = renaming.lasting_effect(boost.effect).and_then(|new| {
                let (name, effect) = book.effect(new);
                boost.effect = new;
                effect.boosts.get(boost.place as usize).ok_or_else(|| name.clone())
            });
            renamed.map_err(|name| renaming.losses.push(Loss::Boost(launch.caster, name))).is_ok()
        });
        let name = renaming.abilities.get(launch.def.0).map(|new| launch.def = AbilityIndex(new)).err()?;
        let launch = self.state.launches.remove(self.state.launch_place(id)?)?;
        renaming.losses.push(Loss::Launch(launch.caster, name.clone()));
        let kind = EventKind::Launch { id, name: AbilityName(name), moment: LaunchMoment::Ended };
        launch.starts.is_none().then(|| self.announce(launch.caster, Some(&launch.cause), kind))
    }

    /// Returns the names of the tags that the actor had.
    pub(super) fn rename_actor(
        &mut self,
        id: ActorId,
        renaming: &mut Renaming<'_, K, C>,
    ) -> Option<Vec<Name>> {
        let book = self.book;
        let actor = self.touch(id)?;
        let held = actor.tags.0.iter().filter(|count| count.total > 0);
        let tags = held.filter_map(|count| renaming.old.tags.get(count.tag.get()).cloned()).collect();
        renaming.belongings(id, actor);
        actor.notes.dashes.clear();

        let (mut effects, mut abilities) = (Vec::new(), Vec::new());
        actor.effects.retain_mut(|live| {
            renaming.cause(&mut live.cause);
            let renamed = renaming
                .lasting_effect(live.def)
                .map(|def| (live.def, live.traits) = (def, book.profile(def).traits));
            renamed.map_err(|name| effects.push((live.serial, name, Arc::clone(&live.cause)))).is_ok()
        });
        actor.gather_traits();
        // An effect that ends looks for its modifiers only if its definition has some.
        let bare = actor.effects.iter().filter(|live| {
            live.def != EffectIndex::TIMED_MODIFIER && book.effect(live.def).1.modifiers.is_empty()
        });
        let bare: Vec<Source> = bare.map(|live| Source::effect(live.serial.0)).collect();
        for granted in &mut actor.abilities {
            abilities.extend(renaming.granted(id, granted).err().map(|name| (granted.serial, name)));
        }

        for source in bare {
            self.reshape(id, |attributes| attributes.remove_source(source));
        }
        for (serial, name, cause) in effects {
            renaming.losses.push(Loss::Effect(id, name.clone()));
            self.reshape(id, |attributes| attributes.remove_source(Source::effect(serial.0)));
            let moment = EffectMoment::Ended(EffectEnd::Undefined);
            self.announce(
                id,
                Some(&cause),
                EventKind::Effect { id: EffectId { actor: id, serial }, name: EffectName(name), moment },
            );
        }
        for (serial, name) in abilities {
            let ability = AbilityId { actor: id, serial };
            renaming.losses.push(Loss::Ability(id, name.clone()));
            self.touch(id)?.recharges.retain(|recharge| recharge.key != RechargeKey::Ability(serial));
            let kind = |moment| EventKind::Ability { id: ability, name: AbilityName(name.clone()), moment };
            if let Some(cast) = self.unlist_ability(ability)?.cast {
                self.announce(id, Some(&cast.cause), kind(AbilityMoment::Ended(CastEnd::Revoked)));
            }
            self.announce(id, None, kind(AbilityMoment::Revoked));
        }
        Some(tags)
    }
}
