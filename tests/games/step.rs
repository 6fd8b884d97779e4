//! The calls that a game makes, as data.
//!
//! A step holds no id. It finds its actors, effects and launches in the world that it is played on, so
//! equal worlds get equal calls, and a step still means something when those before it are dropped.

use std::time::Duration;

use attr_core::{
    content::Effect,
    prelude::*,
    world::{Applying, Dispelling, Impact},
};

use crate::{
    schema::{BARREL, GameCause, GameRules, GameWorld, HERO, Shot, Stat},
    show::Show,
};

/// The source of every modifier that a step adds.
pub const ITEM: Source = Source::new(1);

#[derive(Clone, Debug)]
pub enum Step {
    Advance(Duration),
    /// Reloads this version of the content.
    Reload(usize),
    /// Saves, and goes on in a world that is restored under this version of the content.
    Restore(usize),
    ReloadInvalid,
    SpawnHero(Team),
    SpawnBarrel(Team),
    /// Spawns a hero that has a modifier already.
    SpawnEquipped(Team),
    SetHostile(Team, Team, bool),
    Random,
    Actor(Who, ActorCall),
    /// A call on the actor's oldest effect of this name.
    Effect(Who, String, EffectCall),
    /// A call on the actor's newest ability of this name.
    Ability(Who, String, AbilityCall),
    /// A call on the launch at this place, counted round those that are live.
    Launch(u32, LaunchCall),
    /// Moves an actor into or out of the range of the aura at this place, counted round those that are live.
    InRange(u32, Who, bool),
}

#[derive(Clone, Copy, Debug)]
pub enum Who {
    /// The actor at this place, counted round those that exist.
    Nth(u32),
    FirstDead,
    /// The first id that this place had. It is stale if that actor was despawned, or never spawned.
    Original(u32),
}

/// A cause or an aim.
#[derive(Clone, Debug, Default)]
pub struct With(pub Vec<Detail>);

#[derive(Clone, Copy, Debug)]
pub enum Detail {
    By(Who),
    Causer(Who),
    Target(Who),
    Level(u32),
    Power(f32),
    Pierce(f32),
    /// From the origin to a point this far away.
    Point(f32),
    Item,
    /// The first ability of this actor.
    Boosting(Who),
}

#[derive(Clone, Debug)]
pub enum ActorCall {
    Despawn,
    /// Saves the actor, and restores it as another.
    Duplicate,
    SetName,
    SetSouls(f32),
    SetOwner(Option<Who>),
    Signal(String, With),
    SetTeam(Team),
    AddTag(String),
    RemoveTag(String),
    BeginTurn,
    EndTurn,
    SetBase(Stat, f32),
    AddToPool(Stat, f32),
    Spend(Stat, f32),
    AddModifier(Stat, Operator, f32),
    /// Removes the first modifier, even one that an effect holds.
    RemoveModifier,
    RemoveSource,
    AddTimedModifier(Stat, Operator, f32, Wait),
    Apply(String, With),
    ApplyStacks(String, u32, Wait, With),
    DispelAll,
    DispelNamed(String),
    DispelFirstTagged(String),
    DispelBy(Who),
    DispelItem,
    Cue(With),
    Damage(f32, Option<String>, Option<Stat>, With),
    /// The name is that of the overflow effect.
    Heal(f32, Option<String>, With),
    Revive(f32),
    Grant(String),
    GrantSet,
    /// Revokes the newest ability, which an effect may have granted.
    RevokeNewest,
    /// Equips a copy with this id and level, and middling rolls.
    Equip(u64, &'static str, u32),
    Unequip(u64),
    LockOut(String, Wait),
    ClearSlot(u32),
    BindKey(u32, Option<&'static str>),
    BindButton(u32, Option<&'static str>),
}

#[derive(Clone, Debug)]
pub enum EffectCall {
    Remove,
    RemoveStacks(u32),
    Replace(String, With),
    SetTimeLeft(Wait),
    StartInterval(Wait),
    StopInterval,
}

#[derive(Clone, Debug)]
pub enum AbilityCall {
    Cast(With),
    Press(With),
    Aim(With),
    Release,
    Notify,
    Finish,
    Cancel,
    StartTicking(Wait),
    StopTicking,
    StartCooldown,
    ShortenCooldown(Wait),
    ResetCooldown,
    Revoke,
    SetLevel(u32),
    SetStat(String, f32),
    AddStatModifier(String, Operator, f32),
    RemoveStatModifier,
    RemoveStatSource,
    FillSlot(u32),
}

#[derive(Clone, Debug)]
pub enum LaunchCall {
    /// A hit at this distance, and perhaps with a context of this `pierce`.
    Hit(Who, f32, Option<f32>),
    Move(f32),
    End(f32),
}

/// What a call returned, as text. It is `Err` if the world refused.
pub type Outcome = Result<String, String>;

fn outcome(result: Result<impl Show, impl Show>) -> Outcome {
    result.map(|value| value.show()).map_err(|error| error.show())
}

fn skipped() -> Outcome {
    Ok("nothing to call it on".into())
}

impl Who {
    pub fn find(self, world: &GameWorld) -> ActorId {
        let original = |place| ActorId::try_from(1 << 32 | u64::from(place)).unwrap();
        let found = match self {
            Self::Nth(place) => world.actors().nth(place as usize % world.actors().count().max(1)),
            Self::FirstDead => world.actors().find(|actor| actor.is_dead()),
            Self::Original(place) => return original(place),
        };
        found.map_or(original(0), |actor| actor.id())
    }

    /// The actor's newest ability of this name. If it has none, the id is stale.
    pub fn ability(self, world: &GameWorld, name: &str) -> Option<AbilityId> {
        let actor = self.find(world);
        let named =
            || world.actors().flat_map(|it| it.abilities()).filter(|it| it.name() == name).map(|it| it.id());
        named().filter(|id| id.actor() == actor).last().or_else(|| Some(named().next()?.on(actor)))
    }

    /// The actor's oldest effect of this name. If it has none, the id is stale.
    pub fn effect(self, world: &GameWorld, name: &str) -> Option<EffectId> {
        let actor = self.find(world);
        let named =
            || world.actors().flat_map(|it| it.effects()).filter(|it| it.name() == name).map(|it| it.id());
        named().find(|id| id.actor() == actor).or_else(|| Some(named().next()?.on(actor)))
    }
}

impl With {
    pub fn cause(&self, world: &GameWorld) -> GameCause {
        self.0.iter().fold(Cause::new(), |mut cause, &detail| match detail {
            Detail::By(who) => {
                cause.instigator = Some(who.find(world));
                cause
            }
            Detail::Causer(who) => cause.causer(who.find(world)),
            Detail::Target(who) => cause.target(who.find(world)),
            Detail::Level(level) => cause.level(level),
            Detail::Power(power) => cause.given("power", power.into()),
            Detail::Pierce(pierce) => cause.context(Shot { critical: false, pierce }),
            Detail::Point(x) => cause.origin([0.0, 0.0]).point([x, 1.0]),
            Detail::Item => cause.item(ITEM),
            Detail::Boosting(who) => {
                let ability = world.actor(who.find(world)).ok().and_then(|actor| actor.abilities().next());
                ability.into_iter().fold(cause, |cause, ability| cause.boosting(ability.id()))
            }
        })
    }
}

impl Step {
    /// Makes the call. `versions` holds the rules of each version of the content.
    pub fn play(&self, world: &mut GameWorld, versions: &[GameRules]) -> Outcome {
        match *self {
            Self::Advance(step) => Ok(world.advance(step).show()),
            Self::Reload(version) => outcome(world.reload(versions[version].content().clone())),
            Self::Restore(version) => {
                let restored = World::restore(versions[version].clone(), world.save());
                let (restored, report) = restored.expect("a world's own save is restored");
                *world = restored;
                Ok(report.notes().show())
            }
            Self::ReloadInvalid => {
                let mut content = Content::default();
                content.effects.push("broken", Effect::forever().grants(["Undeclared"]));
                outcome(world.reload(content))
            }
            Self::SpawnHero(team) => outcome(world.spawn(&HERO, team)),
            Self::SpawnBarrel(team) => outcome(world.spawn(&BARREL, team)),
            Self::SpawnEquipped(team) => {
                let mut attributes = Attributes::new(&HERO);
                attributes.add_modifier(Modifier::add(Stat::Attack, 4.0).with_source(ITEM)).unwrap();
                outcome(world.spawn_from(attributes, team))
            }
            Self::SetHostile(a, b, is_hostile) => {
                world.set_hostile(a, b, is_hostile);
                Ok(world.is_hostile(b, a).show())
            }
            Self::Random => Ok(world.random().show()),
            Self::Actor(who, ref call) => call.play(world, who.find(world)),
            Self::Effect(who, ref name, ref call) => {
                who.effect(world, name).map_or_else(skipped, |id| call.play(world, id))
            }
            Self::Ability(who, ref name, ref call) => {
                who.ability(world, name).map_or_else(skipped, |id| call.play(world, id))
            }
            Self::InRange(place, who, enters) => {
                let aura = world.auras().nth(place as usize % world.auras().count().max(1)).map(|it| it.id());
                let (actor, call) =
                    (who.find(world), if enters { World::enter_aura } else { World::leave_aura });
                aura.map_or_else(skipped, |aura| outcome(call(world, aura, actor)))
            }
            Self::Launch(place, ref call) => {
                let live = world.launches().nth(place as usize % world.launches().count().max(1));
                let stale = || serde_json::from_str("1").unwrap();
                let id = live.map_or_else(stale, |launch| launch.id());
                call.play(world, id)
            }
        }
    }

    /// The version of the content that this step brings in.
    pub fn version(&self) -> Option<usize> {
        if let Self::Reload(version) | Self::Restore(version) = *self { Some(version) } else { None }
    }
}

impl ActorCall {
    fn play(&self, world: &mut GameWorld, id: ActorId) -> Outcome {
        let modifier = |stat, operator, amount| Modifier::new(stat, operator, amount).with_source(ITEM);
        let mut write = |write: &dyn Fn(&mut Attributes<Stat>) -> Outcome| {
            write(&mut *world.attributes_mut(id).map_err(|error| error.show())?)
        };
        match *self {
            Self::SetBase(stat, value) => write(&|it| outcome(it.set_base(stat, value))),
            Self::AddToPool(pool, amount) => write(&|it| outcome(it.add_to_pool(pool, amount).map(drop))),
            Self::Spend(pool, cost) => write(&|it| outcome(it.spend(pool, cost).map(drop))),
            Self::AddModifier(stat, operator, amount) => {
                write(&|it| outcome(it.add_modifier(modifier(stat, operator, amount)).map(drop)))
            }
            Self::RemoveModifier => write(&|it| {
                let first = it.modifiers().map(|(id, _)| id).min();
                Ok(first.and_then(|id| it.remove_modifier(id)).show())
            }),
            Self::RemoveSource => write(&|it| Ok(it.remove_source(ITEM).show())),
            Self::Despawn => outcome(world.despawn(id)),
            Self::Duplicate => {
                let saved = world.save_actor(id).map_err(|error| error.show())?;
                let (copy, report) = world.restore_actor(saved).expect("an actor's own save is restored");
                Ok(format!("{} {}", copy.show(), report.notes().show()))
            }
            Self::SetSouls(souls) => outcome(world.set_variable(id, "Souls", souls.into())),
            Self::SetOwner(owner) => outcome(world.set_owner(id, owner.map(|who| who.find(world)))),
            Self::Signal(ref tag, ref with) => outcome(world.signal(id, tag, 3.0, with.cause(world))),
            Self::SetName => outcome(world.set_name(id, "Ada")),
            Self::SetTeam(team) => outcome(world.set_team(id, team)),
            Self::AddTag(ref tag) => outcome(world.add_tag(id, tag)),
            Self::RemoveTag(ref tag) => outcome(world.remove_tag(id, tag)),
            Self::BeginTurn => outcome(world.begin_turn(id)),
            Self::EndTurn => outcome(world.end_turn(id)),
            Self::AddTimedModifier(stat, operator, amount, wait) => {
                outcome(world.add_timed_modifier(id, modifier(stat, operator, amount), wait))
            }
            Self::Apply(ref name, ref with) => outcome(world.apply(id, name, with.cause(world))),
            Self::ApplyStacks(ref name, stacks, wait, ref with) => outcome(world.apply_with(
                id,
                Applying::named(name).stacks(stacks).duration(wait),
                with.cause(world),
            )),
            Self::DispelAll => outcome(world.dispel(id, Dispelling::all())),
            Self::DispelNamed(ref name) => outcome(world.dispel(id, Dispelling::named(name))),
            Self::DispelFirstTagged(ref tag) => outcome(world.dispel(id, Dispelling::tagged(tag).first(1))),
            Self::DispelBy(who) => outcome(world.dispel(id, Dispelling::all().by(who.find(world)))),
            Self::DispelItem => outcome(world.dispel(id, Dispelling::all().item(ITEM))),
            Self::Cue(ref with) => outcome(world.cue(id, "shout", with.cause(world))),
            Self::Damage(amount, ref tag, pool, ref with) => {
                let hit = tag.as_deref().into_iter().fold(Hit::damage(amount), Hit::tag);
                outcome(world.hit(id, pool.into_iter().fold(hit, Hit::pool).by(with.cause(world))))
            }
            Self::Heal(amount, ref overflow, ref with) => {
                let hit = overflow.as_deref().into_iter().fold(Hit::heal(amount), Hit::overflow);
                outcome(world.hit(id, hit.by(with.cause(world))))
            }
            Self::Revive(share) => outcome(world.revive(id, share.into())),
            Self::Grant(ref name) => outcome(world.grant(id, name)),
            Self::GrantSet => outcome(world.grant_set(id, "kit")),
            Self::RevokeNewest => {
                let newest = world.actor(id).ok().and_then(|actor| actor.abilities().last());
                newest.map(|it| it.id()).map_or_else(skipped, |newest| outcome(world.revoke(newest)))
            }
            Self::Equip(item, name, level) => {
                let item = world.rules().roll_item(Source::new(item), name, level, || 0.5);
                let item = item.map_err(|error| error.to_string())?;
                outcome(world.equip(id, &item).map(|off| format!("{off:?}")))
            }
            Self::Unequip(item) => {
                outcome(world.unequip(id, Source::new(item)).map(|off| format!("{off:?}")))
            }
            Self::LockOut(ref tag, wait) => outcome(world.lock_out(id, tag, wait)),
            Self::ClearSlot(slot) => outcome(world.clear_slot(id, slot)),
            Self::BindKey(slot, key) => outcome(world.bind_key(id, slot, key)),
            Self::BindButton(slot, button) => outcome(world.bind_button(id, slot, button)),
        }
    }
}

impl EffectCall {
    fn play(&self, world: &mut GameWorld, id: EffectId) -> Outcome {
        match *self {
            Self::Remove => outcome(world.remove_effect(id)),
            Self::RemoveStacks(count) => outcome(world.remove_stacks(id, count)),
            Self::Replace(ref name, ref with) => outcome(world.replace_effect(id, name, with.cause(world))),
            Self::SetTimeLeft(wait) => outcome(world.set_time_left(id, wait)),
            Self::StartInterval(wait) => outcome(world.start_interval(id, wait)),
            Self::StopInterval => outcome(world.stop_interval(id)),
        }
    }
}

impl AbilityCall {
    fn play(&self, world: &mut GameWorld, id: AbilityId) -> Outcome {
        match *self {
            Self::Cast(ref aim) => outcome(world.cast(id, aim.cause(world))),
            Self::Press(ref aim) => outcome(world.press(id, aim.cause(world))),
            Self::Aim(ref aim) => outcome(world.aim(id, aim.cause(world))),
            Self::Release => outcome(world.release(id)),
            Self::Notify => outcome(world.notify(id)),
            Self::Finish => outcome(world.finish(id)),
            Self::Cancel => outcome(world.cancel(id)),
            Self::StartTicking(wait) => outcome(world.start_ticking(id, wait)),
            Self::StopTicking => outcome(world.stop_ticking(id)),
            Self::StartCooldown => outcome(world.start_cooldown(id)),
            Self::ShortenCooldown(wait) => outcome(world.shorten_cooldown(id, wait)),
            Self::ResetCooldown => outcome(world.reset_cooldown(id)),
            Self::Revoke => outcome(world.revoke(id)),
            Self::SetLevel(level) => outcome(world.set_level(id, level)),
            Self::SetStat(ref stat, base) => outcome(world.set_stat(id, stat, base.into())),
            Self::AddStatModifier(ref stat, operator, amount) => {
                let modifier = Modifier::new(stat.as_str(), operator, amount.into()).with_source(ITEM);
                outcome(world.add_stat_modifier(id, modifier).map(drop))
            }
            Self::RemoveStatModifier => {
                let first = world.ability(id).ok().and_then(|it| it.modifiers().map(|(id, _)| id).min());
                first.map_or_else(skipped, |first| outcome(world.remove_stat_modifier(id, first)))
            }
            Self::RemoveStatSource => outcome(world.remove_stat_source(id, ITEM)),
            Self::FillSlot(slot) => outcome(world.fill_slot(slot, id)),
        }
    }
}

impl LaunchCall {
    fn play(&self, world: &mut GameWorld, id: LaunchId) -> Outcome {
        match *self {
            Self::Hit(who, x, pierce) => {
                let context = pierce.map(|pierce| Shot { critical: true, pierce });
                let impact = context.into_iter().fold(Impact::new().point([x, 2.0]), Impact::context);
                outcome(world.report_hit(id, who.find(world), impact))
            }
            Self::Move(x) => outcome(world.report_step(id, [x, 2.0])),
            Self::End(x) => outcome(world.end_launch(id, [x, 2.0])),
        }
    }
}
