//! From live state to the saved form.

use alloc::{collections::BTreeMap, string::String, sync::Arc, vec::Vec};

use hashbrown::HashMap;

use super::format::{self as saved, CausePlace, Who};
use crate::{
    AttributeType, EffectContext,
    attributes::{Term, Wide},
    content::{Anchor, Clock, Name},
    context::SavedContext,
    schema::{Number, Schema, Values},
    world::{
        AbilityId, ActorId, Cause, Point, Shape,
        ability::{
            launch_list::Launch,
            state::{ActiveCast, Cast, CastPhase, Cooldown, CooldownKey, GrantedAbility, Pace, StatModifier},
        },
        actor::{
            state::{Actor, Regeneration},
            tags::TagCounts,
        },
        base::{
            AbilityIndex, Captured, Deadline, EffectIndex, Length, Notes, SharedCause, StatIndex, Ticker,
            VarValue, Vars,
        },
        binding::Binding,
        effect::state::{EffectExtras, EffectOwner, LiveEffect},
        reload::old::AbilityKeys,
    },
};

pub(super) struct Writer<'a, K: AttributeType, C: EffectContext> {
    rules: &'a Binding<K, C>,
    places: HashMap<*const Cause<K, C>, CausePlace>,
    /// Those that have been met, each once.
    pub causes: Vec<saved::Cause>,
    pub notes: Vec<saved::Note>,
    pub definitions: BTreeMap<String, saved::AbilityKeys>,
}

pub(super) fn who(id: ActorId) -> Who {
    (id.index, id.generation)
}

fn text(name: &Name) -> String {
    name.as_str().into()
}

fn moment(Deadline { at, clock }: Deadline) -> saved::Moment {
    match clock {
        Clock::Seconds => saved::Moment::Nanosecond(Wide(at)),
        Clock::Turns => saved::Moment::Turn(Wide(at)),
    }
}

fn length(Length { amount, clock }: Length) -> saved::Length {
    match clock {
        Clock::Seconds => saved::Length::Nanoseconds(Wide(amount)),
        Clock::Turns => saved::Length::Turns(Wide(amount)),
    }
}

fn ticker(Ticker { next, span, parts, part }: Ticker) -> saved::Ticker {
    saved::Ticker { next: moment(next), span: Wide(span), parts, part }
}

fn shape(shape: Shape) -> saved::Shape {
    match shape {
        Shape::Ray { range, radius } => saved::Shape::Ray { range: range.to_f64(), radius: radius.to_f64() },
        Shape::Projectile { index, angle, speed, range, radius } => {
            let [angle, speed, range, radius] = [angle, speed, range, radius].map(f32::to_f64);
            saved::Shape::Projectile { index, angle, speed, range, radius }
        }
        Shape::Area { radius, at, lasts } => {
            saved::Shape::Area { radius: radius.to_f64(), on_caster: at == Anchor::Caster, lasts }
        }
        Shape::Dash { speed, radius } => {
            saved::Shape::Dash { speed: speed.to_f64(), radius: radius.to_f64() }
        }
    }
}

/// Zeros are written too, so that a load can tell them from attributes that have been added.
fn captured<K: AttributeType>(schema: &Schema<K>, values: &Values<K>) -> saved::Captured {
    let all = K::ALL.iter().zip(values.as_ref()).map(|(&attribute, value)| (attribute, value.to_f64()));
    let held = all.filter(|&(attribute, value)| value != 0.0 || schema.field(attribute).is_some());
    saved::Captured {
        holder: schema.name().into(),
        values: held.map(|(attribute, value)| (attribute.name().into(), value)).collect(),
    }
}

fn save_regeneration<K: AttributeType>(regen: &Regeneration<K>) -> saved::Regeneration {
    let Regeneration { rule: _, pool, rate, serial, next, period, paused_until } = *regen;
    saved::Regeneration {
        serial: Wide(serial.0),
        pool: pool.map_or("", K::name).into(),
        rate: rate.map_or("", K::name).into(),
        next: next.map(moment),
        period: Wide(period),
        paused_until: paused_until.map(moment),
    }
}

// Live state is taken apart field by field, so that one which is added cannot be forgotten.
impl<'a, K: AttributeType, C: EffectContext> Writer<'a, K, C> {
    pub(super) fn new(rules: &'a Binding<K, C>) -> Self {
        Self {
            rules,
            places: HashMap::new(),
            causes: Vec::new(),
            notes: Vec::new(),
            definitions: BTreeMap::new(),
        }
    }

    fn effect_name(&self, def: EffectIndex) -> String {
        text(&self.rules.effect(def).name.0)
    }

    pub(super) fn ability_name(&self, def: AbilityIndex) -> String {
        text(&self.rules.ability(def).name.0)
    }

    fn stat_name(&self, stat: StatIndex) -> String {
        text(&self.rules.stats.names[stat.get()])
    }

    fn stats(&self, stats: &[(StatIndex, f64)]) -> Vec<(String, f64)> {
        // The game may bring a cause that it kept from before a reload.
        let name = |stat: StatIndex| self.rules.stats.names.get(stat.get()).map(text);
        stats.iter().filter_map(|&(stat, number)| Some((name(stat)?, number))).collect()
    }

    /// `holder` is the struct of the actor that has it.
    fn cause(&mut self, shared: &SharedCause<K, C>, holder: Option<&Schema<K>>) -> CausePlace {
        let next = self.causes.len() as CausePlace;
        let place = *self.places.entry(Arc::as_ptr(shared)).or_insert(next);
        if place == next {
            self.causes.push(self.new_cause(shared, holder));
            let Notes { numbers, marks } = &shared.captured.notes;
            let numbers = numbers.iter().map(|(name, number)| (name, saved::Value::Number(*number)));
            let all =
                numbers.chain(marks.iter().map(|(name, actor)| (name, saved::Value::Actor(who(*actor)))));
            self.notes.extend(all.map(|(name, value)| saved::Note { cause: place, name: text(name), value }));
        }
        place
    }

    fn new_cause(&self, cause: &Cause<K, C>, holder: Option<&Schema<K>>) -> saved::Cause {
        let Cause {
            instigator,
            causer,
            item,
            ability,
            launch,
            level,
            origin,
            point,
            ref context,
            ref targets,
            ref given,
            boosting,
            captured:
                Captured { source, target, ref stats, hit, held, combo, chain, is_reaction, request: _, notes: _ },
        } = *cause;
        let granted = |id: AbilityId| (who(id.actor), Wide(id.serial.0));
        let place = |point: Point| <[f32; 3]>::from(point).map(f32::to_f64);
        saved::Cause {
            instigator: instigator.map(who),
            causer: causer.map(who),
            ability: ability.map(granted),
            launch: launch.map(|launch| Wide(launch.0.0)),
            origin: origin.map(place),
            point: point.map(place),
            targets: targets.iter().copied().map(who).collect(),
            given: given.iter().map(|(name, number)| (text(name), *number)).collect(),
            boosting: boosting.map(granted),
            stats: self.stats(stats),
            reaction: is_reaction,
            context: SavedContext::of(context),
            source: source.map(|source| saved::CapturedSource {
                actor: who(source.actor),
                team: source.team.0,
                captured: captured(source.schema, &source.values),
            }),
            target: holder.zip(target).map(|(holder, values)| captured(holder, &values)),
            item,
            level,
            hit,
            held,
            combo,
            chain,
        }
    }

    fn variables(&self, vars: &Vars) -> saved::Variables {
        let value = |value| match value {
            VarValue::Number(number) => saved::Value::Number(number),
            VarValue::Actor(actor) => saved::Value::Actor(who(actor)),
            VarValue::Deadline(deadline) => saved::Value::Deadline(moment(deadline)),
        };
        vars.iter().map(|(var, held)| (text(&self.rules.vars.names.names[var.get()]), value(held))).collect()
    }

    pub(super) fn held_tags(&self, tags: &TagCounts) -> Vec<String> {
        tags.all().iter().map(|count| text(self.rules.tag(count.tag))).collect()
    }

    pub(super) fn actor(&mut self, id: ActorId, actor: &Actor<K, C>) -> saved::Actor {
        let Actor {
            attributes,
            team,
            name,
            role: _,
            life: _,
            turn,
            is_in_turn,
            tags,
            effects,
            abilities,
            cooldowns,
            slots,
            regeneration,
            vars,
            cache: _,
        } = actor;
        let added = tags.all().iter().filter(|count| count.by_game > 0);
        let slots = slots.iter().map(|slot| saved::Slot {
            ability: slot.ability.map(|id| Wide(id.serial.0)),
            key: slot.key.as_deref().map(Into::into),
            button: slot.button.as_deref().map(Into::into),
        });
        saved::Actor {
            id: who(id),
            name: name.as_deref().map(Into::into),
            team: team.0,
            dead: actor.is_dead(),
            turn: Wide(*turn),
            in_turn: *is_in_turn,
            tags: added.map(|count| (text(self.rules.tag(count.tag)), count.by_game)).collect(),
            held_tags: Some(self.held_tags(tags)),
            attributes: attributes.save(),
            effects: effects.iter().map(|live| self.effect(live, attributes.schema())).collect(),
            abilities: abilities.iter().map(|granted| self.ability(granted, attributes.schema())).collect(),
            cooldowns: cooldowns.iter().map(|recharge| self.cooldown(recharge)).collect(),
            slots: slots.collect(),
            variables: self.variables(vars),
            regeneration: regeneration.iter().map(save_regeneration).collect(),
        }
    }

    fn effect(&mut self, live: &LiveEffect<K, C>, holder: &Schema<K>) -> saved::Effect {
        let LiveEffect {
            serial,
            def,
            stacks,
            flags: _,
            is_active,
            ref cause,
            expires,
            duration,
            owner,
            ref extras,
        } = *live;
        let EffectExtras { ref later, ticker: period, interval, ref vars, ref seed } = **extras;
        saved::Effect {
            serial: Wide(serial.0),
            name: (def != EffectIndex::TIMED_MODIFIER).then(|| self.effect_name(def)),
            stacks,
            active: is_active,
            cause: self.cause(cause, Some(holder)),
            expires: expires.map(moment),
            duration: Wide(duration),
            later: later.iter().copied().map(Wide).collect(),
            keeper: owner.map(|owner| match owner {
                EffectOwner::Passive(serial) => saved::Keeper::Passive(Wide(serial.0)),
                EffectOwner::Cast(serial) => saved::Keeper::Cast(Wide(serial.0)),
                EffectOwner::Aura(serial) => saved::Keeper::Aura(Wide(serial.0)),
                EffectOwner::Modifier(handle) => saved::Keeper::Modifier(handle),
            }),
            ticker: period.map(ticker),
            interval: interval.map(ticker),
            variables: self.variables(vars),
            seed: seed.state().map(Wide),
        }
    }

    fn ability(&mut self, granted: &GrantedAbility<K, C>, holder: &Schema<K>) -> saved::Ability {
        let GrantedAbility {
            serial,
            def,
            level,
            giver,
            bases,
            modifiers,
            next_modifier,
            passives,
            held,
            rests_until,
            cast,
        } = granted;
        self.definitions.entry(self.ability_name(*def)).or_insert_with(|| {
            let AbilityKeys { effects, period, group, stats } =
                AbilityKeys::of(self.rules.ability_content(*def));
            saved::AbilityKeys {
                effects: effects.iter().map(text).collect(),
                period,
                stats,
                group: group.as_ref().map(text),
            }
        });
        let modifiers = modifiers.iter().map(|&StatModifier { id, stat, term, source }| {
            let Term { operator, amount, layer, group } = term;
            saved::StatModifier { id, stat: self.stat_name(stat), operator, amount, layer, group, source }
        });
        saved::Ability {
            serial: Wide(serial.0),
            name: self.ability_name(*def),
            level: *level,
            giver: giver.map(|giver| Wide(giver.0)),
            bases: self.stats(bases),
            modifiers: modifiers.collect(),
            next_modifier: *next_modifier,
            passives: passives.iter().map(|&def| self.effect_name(def)).collect(),
            held: held.as_ref().map(|held| self.cause(held, Some(holder))),
            rests_until: rests_until.map(moment),
            cast: cast.as_ref().map(|cast| self.cast(cast, holder)),
        }
    }

    fn cast(&mut self, Cast { serial, cause, stage }: &Cast<K, C>, holder: &Schema<K>) -> saved::Cast {
        let stage = match *stage {
            CastPhase::Charging(since) => saved::Stage::Charging { since: Wide(since) },
            CastPhase::Casting { since, commits } => {
                saved::Stage::Casting { since: Wide(since), commits: moment(commits) }
            }
            CastPhase::Active(ActiveCast { ref notifies, ticker: period, ends, duration }) => {
                saved::Stage::Active {
                    notifies: notifies.iter().copied().map(moment).collect(),
                    ticker: period.map(ticker),
                    ends: ends.map(moment),
                    duration: Wide(duration),
                }
            }
            CastPhase::Ending => saved::Stage::Ending,
        };
        saved::Cast { serial: Wide(serial.0), cause: self.cause(cause, Some(holder)), stage }
    }

    fn cooldown(&self, &Cooldown { key, serial, spent, next, duration, pace }: &Cooldown) -> saved::Cooldown {
        let of = match key {
            CooldownKey::Ability(serial) => saved::CooldownOf::Ability(Wide(serial.0)),
            CooldownKey::Group(group) => {
                saved::CooldownOf::Group(text(&self.rules.groups.names[group.get()]))
            }
            CooldownKey::Orphan(def) => saved::CooldownOf::Revoked(self.ability_name(def)),
            CooldownKey::Lockout(tag) => saved::CooldownOf::Lockout(text(self.rules.tag(tag))),
            CooldownKey::Recast(serial) => saved::CooldownOf::Recast(Wide(serial.0)),
        };
        let pace = match pace {
            Pace::NORMAL => None,
            Pace::Rate(rate) => Some(saved::Pace::Rate(rate)),
            Pace::Stopped(left) => Some(saved::Pace::Stopped(Wide(left))),
        };
        saved::Cooldown {
            serial: Wide(serial.0),
            of,
            spent,
            next: moment(next),
            duration: Wide(duration),
            pace,
        }
    }

    pub(super) fn launch(&mut self, launch: &Launch<K, C>) -> saved::Launch {
        let Launch {
            serial,
            def,
            caster,
            cause,
            shape: form,
            starts,
            ends,
            hits_left,
            rehit,
            struck,
            boosts,
        } = launch;
        let struck =
            struck.iter().map(|(actor, again)| saved::Struck { actor: who(actor), again: again.map(moment) });
        let boosts = boosts.iter().map(|boost| saved::Boost {
            effect: self.effect_name(boost.effect),
            place: boost.place,
            stacks: boost.stacks,
        });
        saved::Launch {
            serial: Wide(serial.0),
            ability: self.ability_name(*def),
            caster: who(*caster),
            shape: shape(*form),
            starts: starts.map(moment),
            ends: moment(*ends),
            hits_left: *hits_left,
            rehit: rehit.map(length),
            struck: struck.collect(),
            boosts: boosts.collect(),
            cause: self.cause(cause, None),
        }
    }
}
