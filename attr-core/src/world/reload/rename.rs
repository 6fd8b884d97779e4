//! Turning the indices of one content into those of another, by name.

use alloc::{format, sync::Arc, vec::Vec};
use core::mem;

use super::{
    loss::Loss,
    old::{OldIndices, OldNames},
};
use crate::{
    AttributeType, EffectContext,
    content::{AbilityName, AliasMap, EffectName, Name},
    world::{
        ability::state::{Cooldown, CooldownKey, GrantedAbility, Slot},
        actor::state::Actor,
        base::{
            AbilityId, AbilityIndex, AbilityMoment, ActorId, CastEnd, EffectEnd, EffectId, EffectIndex,
            EffectMoment, EventKind, GroupIndex, LaunchId, LaunchMoment, SharedCause, StatIndex, Stats,
            TagIndex, VarIndex, Vars,
        },
        defs::{Defs, NameTable, VarDef, Variables},
        engine::Engine,
    },
};

/// The index of the tag that is called `name`, or once was, or whose parent was renamed.
fn follow_tag(tags: &NameTable, aliases: &AliasMap, name: &str) -> Option<u32> {
    let beneath = |(dot, _)| {
        let (parent, rest) = name.split_at(dot);
        tags.follow(aliases, &format!("{}{rest}", tags.names[*aliases.get(parent)? as usize]))
    };
    tags.follow(aliases, name).or_else(|| name.rmatch_indices('.').find_map(beneath))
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

pub(super) struct Renaming<'o> {
    rules: &'o Defs,
    old: &'o OldNames,
    effects: Mapping<'o>,
    abilities: Mapping<'o>,
    tags: Mapping<'o>,
    stats: Mapping<'o>,
    groups: Mapping<'o>,
    vars: Mapping<'o>,
    pub losses: Vec<Loss>,
    pub old_indices: OldIndices,
}

impl<'o> Renaming<'o> {
    pub(super) fn new(rules: &'o Defs, old: &'o OldNames) -> Self {
        let aliases = &rules.linked.aliases;
        Self {
            effects: Mapping::new(&old.effects, |name| rules.effects.follow(&aliases.effects, name)),
            abilities: Mapping::new(&old.abilities, |name| rules.abilities.follow(&aliases.abilities, name)),
            tags: Mapping::new(&old.tags, |name| follow_tag(&rules.tags, &aliases.tags, name)),
            stats: Mapping::new(&old.stats, |name| rules.stats.find(name)),
            groups: Mapping::new(&old.groups, |name| rules.groups.follow(&aliases.groups, name)),
            vars: Mapping::new(&old.vars, |name| {
                rules
                    .vars
                    .names
                    .find(name)
                    .or_else(|| Some(rules.variables.renamed(&aliases.variables, name)?.0))
            }),
            old_indices: OldIndices::new(),
            losses: Vec::new(),
            rules,
            old,
        }
    }

    fn lasting_effect(&self, old: EffectIndex) -> Result<EffectIndex, Name> {
        let new =
            if old == EffectIndex::TIMED_MODIFIER { old } else { EffectIndex(self.effects.get(old.0)?) };
        let effect = self.rules.effect(new);
        if effect.lasts() { Ok(new) } else { Err(effect.name.0.clone()) }
    }

    /// Those of `vars` that their owner still `declares`.
    fn vars(&mut self, actor: ActorId, vars: &Vars, declares: &[VarDef]) -> Vars {
        let rename = |(old, value): (VarIndex, _)| {
            let new = self
                .vars
                .get(old.0)
                .ok()
                .map(VarIndex)
                .filter(|&new| declares.iter().any(|def| def.var == new));
            let name = self.old.vars.get(old.get()).and_then(|name| Variables::declared_name(name));
            self.losses.extend(name.filter(|_| new.is_none()).map(|name| Loss::Variable(actor, name.into())));
            Some((new?, value))
        };
        vars.iter().filter_map(rename).collect()
    }

    fn cause<K: AttributeType, C: Clone>(&self, cause: &mut SharedCause<K, C>) {
        let alias = |stat: StatIndex| self.rules.linked.aliases.stats.get(self.old.stats.get(stat.get())?);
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
            self.rules.linked.aliases.stats.get(&name).map(|&new| &self.rules.stats.names[new as usize]);
        let found = [Some(&name), alias]
            .into_iter()
            .flatten()
            .find_map(|name| self.rules.stat_named(ability, name).ok());
        let new = found.map(|new| *stat = new).ok_or(());
        let loss = Loss::Stat { actor, ability: self.rules.ability(ability).name.0.clone(), stat: name };
        let is_of_this_actor =
            |known: &&Loss| matches!(known, Loss::Stat { actor: holder, .. } if *holder == actor);
        if new.is_err() && !self.losses.iter().rev().take_while(is_of_this_actor).any(|known| *known == loss)
        {
            self.losses.push(loss);
        }
        new.is_ok()
    }

    fn granted<K: AttributeType, C: Clone>(
        &mut self,
        actor: ActorId,
        granted: &mut GrantedAbility<K, C>,
    ) -> Result<(), Name> {
        let causes = granted.held.iter_mut().chain(granted.cast.as_mut().map(|cast| &mut cast.cause));
        causes.for_each(|cause| self.cause(cause));
        let def = AbilityIndex(self.abilities.get(granted.def.0)?);
        self.old_indices.insert(AbilityId { actor, serial: granted.serial }, granted.def);
        granted.def = def;
        granted.bases.retain_mut(|(stat, _)| self.keeps_stat(actor, def, stat));
        granted.modifiers.retain_mut(|modifier| self.keeps_stat(actor, def, &mut modifier.stat));
        granted.passives.retain_mut(|def| self.effects.get(def.0).map(|new| *def = EffectIndex(new)).is_ok());
        Ok(())
    }

    /// Renames the actor's cooldowns, slots, variables and the tags that the game added.
    fn belongings<K: AttributeType, C>(&mut self, id: ActorId, actor: &mut Actor<K, C>) {
        let mut lose = |outcome: Result<(), Name>, loss: fn(ActorId, Name) -> Loss| {
            outcome.map_err(|name| self.losses.push(loss(id, name))).is_ok()
        };
        actor.cooldowns.retain_mut(|cooldown| {
            let outcome = match &mut cooldown.key {
                CooldownKey::Ability(_) | CooldownKey::Recast(_) => Ok(()),
                CooldownKey::Lockout(tag) => self.tags.get(tag.0).map(|new| *tag = TagIndex(new)),
                CooldownKey::Group(group) => self.groups.get(group.0).map(|new| *group = GroupIndex(new)),
                CooldownKey::Orphan(def) => self.abilities.get(def.0).map(|new| *def = AbilityIndex(new)),
            };
            lose(outcome, Loss::Cooldown)
        });
        for mut count in mem::take(&mut actor.tags).all().iter().copied().filter(|count| count.by_game > 0) {
            if lose(self.tags.get(count.tag.0).map(|new| count.tag = TagIndex(new)), Loss::Tag) {
                actor.tags.push(count);
            }
        }
        actor.vars = self.vars(id, &actor.vars, &self.rules.vars.of_actors);
        // Two groups may have become one.
        for place in (1..actor.cooldowns.len()).rev() {
            let later = actor.cooldowns[place];
            let is_twin =
                |twin: &&mut Cooldown| twin.key == later.key && matches!(twin.key, CooldownKey::Group(_));
            if let Some(twin) = actor.cooldowns[..place].iter_mut().find(is_twin) {
                *twin = if twin.next.at < later.next.at { later } else { *twin };
                actor.cooldowns.remove(place);
            }
        }
        let slots = self.rules.content().slots;
        let beyond = actor.slots.split_off(actor.slots.len().min(slots as usize));
        let used = (slots..).zip(beyond).filter(|(_, slot)| slot != Slot::EMPTY);
        self.losses.extend(used.map(|(slot, _)| Loss::Slot(id, slot)));
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    pub(super) fn rename_launch(&mut self, id: LaunchId, renaming: &mut Renaming<'_>) -> Option<()> {
        let (rules, launch) = (self.rules, self.state.launches.get_mut(id)?);
        renaming.cause(&mut launch.cause);
        launch.boosts.retain(|boost| {
            let renamed = renaming.lasting_effect(boost.effect).and_then(|new| {
                let effect = rules.effect(new);
                boost.effect = new;
                effect.boosts.get(boost.place as usize).ok_or_else(|| effect.name.0.clone())
            });
            renamed.map_err(|name| renaming.losses.push(Loss::Boost(launch.caster, name))).is_ok()
        });
        let name = renaming.abilities.get(launch.def.0).map(|new| launch.def = AbilityIndex(new)).err()?;
        let launch = self.state.launches.remove(id)?;
        renaming.losses.push(Loss::Launch(launch.caster, name.clone()));
        let kind = EventKind::Launch { id, name: AbilityName(name), moment: LaunchMoment::Ended };
        launch.starts.is_none().then(|| self.announce(launch.caster, Some(&launch.cause), kind))
    }

    /// Returns the names of the tags that the actor had.
    pub(super) fn rename_actor(&mut self, id: ActorId, renaming: &mut Renaming<'_>) -> Option<Vec<Name>> {
        let rules = self.rules;
        let actor = self.touch(id)?;
        let held = actor.tags.all().iter().filter(|count| count.total > 0);
        let tags = held.filter_map(|count| renaming.old.tags.get(count.tag.get()).cloned()).collect();
        renaming.belongings(id, actor);
        actor.cache.launches.clear();

        // An effect that ends looks for its modifiers only if its definition has some.
        let (mut undefined, mut bare, mut abilities) = (Vec::new(), Vec::new(), Vec::new());
        for mut live in actor.effects.take_all() {
            renaming.cause(&mut live.cause);
            let renamed = renaming.lasting_effect(live.def);
            if renamed.as_ref().map_or(true, |&def| {
                def != EffectIndex::TIMED_MODIFIER && rules.effect(def).modifiers.is_empty()
            }) {
                bare.push(live.serial);
            }
            match renamed {
                Ok(def) => {
                    (live.def, live.flags) = (def, rules.effect(def).flags);
                    if live.extras.vars != Vars::EMPTY {
                        live.extras.vars = renaming.vars(id, &live.extras.vars, &rules.effect(def).vars);
                    }
                    actor.effects.push(rules, live);
                }
                Err(name) => undefined.push((live.serial, name, live.cause)),
            }
        }
        let mut held = Vec::new();
        for granted in &mut actor.abilities {
            held.extend(granted.held.as_ref().map(|_| AbilityId { actor: id, serial: granted.serial }));
            abilities.extend(renaming.granted(id, granted).err().map(|name| (granted.serial, name)));
        }
        held.into_iter().for_each(|ability| _ = self.note_held_key(ability));

        if !bare.is_empty() {
            self.remove_modifiers_of(id, &bare, &[]);
        }
        for (serial, name, cause) in undefined {
            renaming.losses.push(Loss::Effect(id, name.clone()));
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
            let keys = [CooldownKey::Ability(serial), CooldownKey::Recast(serial)];
            self.touch(id)?.cooldowns.retain(|cooldown| !keys.contains(&cooldown.key));
            let kind = |moment| EventKind::Ability { id: ability, name: AbilityName(name.clone()), moment };
            if let Some(cast) = self.remove_ability(ability)?.cast {
                self.announce(id, Some(&cast.cause), kind(AbilityMoment::Ended(CastEnd::Revoked)));
            }
            self.announce(id, None, kind(AbilityMoment::Revoked));
        }
        Some(tags)
    }
}
