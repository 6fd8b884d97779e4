//! Events, results and state as text that depends on no `Display` or `Debug` wording, and on no format.
//!
//! A float is its bits, and then its value as `(=1.5)` for the reader. The id of an effect, an ability or a
//! launch stands between `<` and `>`, and is good only for telling it from others.

use std::time::Duration;

use attr_core::{
    content::{AbilityName, Anchor, CueName, EffectName, HitKind, Name, Payment, TagName},
    prelude::*,
    save::RestoreNote,
    world::{
        AbilityRef, ActorRef, Applied, Blocked, CastEnd, CastStage, Charges, Contact, EffectEnd, EffectRef,
        Fault, HitOutcome, HitReport, LaunchRef, Loss, Point, Price, Shape, Slot,
    },
};

use crate::schema::{GameCause, GameEvent, GameWorld, Shot, Stat};

pub trait Show {
    fn show(&self) -> String;
}

/// Some values, with spaces between them.
macro_rules! row {
    ($($value:expr),* $(,)?) => { <[String]>::join(&[$($value.show()),*], " ") };
}

/// Implements `Show` for some types with one expression.
macro_rules! show {
    ($($($type:ty),+ => |$it:ident| $text:expr;)*) => {$($(
        impl Show for $type {
            fn show(&self) -> String {
                let $it = self;
                $text
            }
        }
    )+)*};
}

/// Implements `Show` for enums as the variant's name and the listed fields. Others are `?`.
macro_rules! show_variants {
    ($($type:ty { $($variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* $(,)? })*) => {$(
        impl Show for $type {
            #[allow(unreachable_patterns, reason = "some of the enums are exhaustive")]
            fn show(&self) -> String {
                match self {
                    $(Self::$variant $(($($item),*))? $({ $($field,)* .. })? => {
                        row![stringify!($variant) $($(, $item)*)? $($(, $field)*)?]
                    })*
                    _ => "?".into(),
                }
            }
        }
    )*};
}

impl<T: Show + ?Sized> Show for &T {
    fn show(&self) -> String {
        T::show(self)
    }
}

impl<T: Show> Show for Option<T> {
    fn show(&self) -> String {
        self.as_ref().map_or_else(|| "-".into(), T::show)
    }
}

impl<T: Show, E: Show> Show for Result<T, E> {
    fn show(&self) -> String {
        self.as_ref().map_or_else(|error| row!["refused", error], T::show)
    }
}

impl<A: Show, B: Show> Show for (A, B) {
    fn show(&self) -> String {
        row![self.0, self.1]
    }
}

impl<T: Show> Show for [T] {
    fn show(&self) -> String {
        list(self)
    }
}

impl<T: Show> Show for Vec<T> {
    fn show(&self) -> String {
        list(self)
    }
}

fn list(items: impl IntoIterator<Item = impl Show>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.show()).collect::<Vec<_>>().join(", "))
}

/// For views whose order is not promised.
fn sorted(items: impl Iterator<Item = impl Show>) -> String {
    let mut items: Vec<_> = items.map(|item| item.show()).collect();
    items.sort();
    list(items)
}

show! {
    () => |_it| "done".into();
    bool, u32, usize, i8, str, String, Box<str> => |it| it.to_string();
    Name, TagName, EffectName, AbilityName, CueName => |it| it.as_str().into();
    f32, f64 => |it| format!("{:x}(={it})", it.to_bits());
    Duration => |it| format!("{}ns", it.as_nanos());
    Stat => |it| it.name().into();
    Team => |it| it.0.show();
    ActorId => |it| format!("@{:x}", u64::from(*it));
    EffectId, AbilityId, LaunchId => |it| format!("<{it:?}>");
    Source => |it| it.id().map_or_else(|| "effect".into(), |id| id.to_string());
    Point => |it| row![it.x, it.y, it.z];
    Shot => |it| row![it.critical, it.pierce];
    AttributeError => |_it| "Attribute".into();
    Slot => |it| row![it.ability, it.key, it.button];
    Charges => |it| row![it.ready, it.max, it.next_in, it.duration];
    Price<Stat> => |it| row![it.pool, it.amount, it.payment, it.each_tick];
    Modifier<Stat>, Modifier<&str> => |it| {
        let group = it.group().is_some();
        row![it.attribute(), it.operator(), it.amount(), it.layer(), group, it.source()]
    };
    HitReport<Stat> => |it| {
        let amounts = [it.requested, it.mitigated, it.absorbed, it.dealt, it.overkill];
        row![it.kind, it.pool, it.outcome, amounts, it.tags()]
    };
    GameCause => |it| {
        let who = row![it.instigator, it.causer, it.item, it.ability, it.launch, it.targets()];
        let captured = [it.source_value(Stat::Attack), it.source_value(Stat::Health)];
        format!("{{{}}}", row![who, it.level, it.origin, it.point, it.context, it.given_value("power"), captured])
    };
    GameEvent => |it| row![it.time, it.actor, it.kind, it.cause()];
    EffectRef<'_, Stat, Shot> => |it| {
        let time = row![it.time_left(), it.duration()];
        row!["effect", it.id(), it.name(), it.stacks(), it.is_suspended(), time, it.shield(), it.cause()]
    };
    AbilityRef<'_, Stat, Shot> => |it| {
        let crafted = row![it.level(), sorted(it.stats()), sorted(it.modifiers().map(|(_, modifier)| modifier))];
        let tooltip = row![list(it.costs()), it.cooldown(), it.cast_time(), it.charges(), it.ready()];
        let cast = row![it.stage(), it.is_held(), it.time_left(), it.elapsed(), it.cause()];
        row!["ability", it.id(), it.name(), crafted, tooltip, cast]
    };
    LaunchRef<'_, Stat, Shot> => |it| {
        row!["launch", it.id(), it.name(), it.caster(), it.shape(), it.time_left(), it.stat("power").ok(), it.cause()]
    };
    ActorRef<'_, Stat, Shot> => |it| {
        let values = it.iter().map(|(stat, value)| row![stat, value, it.base(stat)]);
        let modifiers = sorted(it.modifiers().map(|(_, modifier)| modifier));
        let mut lines = vec![
            row!["actor", it.id(), it.name(), it.team(), it.is_dead(), it.is_in_turn(), sorted(it.tags())],
            row!["values", it.id(), list(values)],
            row!["modifiers", it.id(), modifiers],
            row!["slots", it.id(), list(it.slots())],
        ];
        if let Ok(dealing) = it.when_dealing(&["Damage.Fire"], &["Status.Wet"]) {
            lines.push(row!["dealing", it.id(), dealing.get(Stat::Attack), dealing.get(Stat::Armour)]);
        }
        lines.extend(it.effects().map(|effect| effect.show()));
        lines.extend(it.abilities().map(|ability| ability.show()));
        lines.join("\n")
    };
    GameWorld => |it| {
        let stances = [(0, 0), (0, 1), (0, 2), (1, 1), (1, 2), (2, 2)].map(|(a, b)| it.is_hostile(Team(a), Team(b)));
        let mut lines = vec![row!["world", it.time(), it.clone().random(), stances]];
        lines.extend(it.actors().map(|actor| actor.show()));
        for launch in it.launches() {
            lines.push(row![launch, list(it.actors().map(|actor| launch.can_hit(actor.id())))]);
        }
        lines.join("\n")
    };
}

show_variants! {
    Wait { Time(time), Turns(turns) }
    Operator { Add, Multi, FinalMulti, Compound, FinalAdd, Set, AtLeast, AtMost }
    HitKind { Damage, Heal }
    HitOutcome { Landed, Killed, Immune, Invincible, Dead, Avoided }
    Payment { Spend, Add, Multiply, Set }
    Anchor { Caster, Point }
    CastStage { Charging, Casting, Active }
    Contact { Ignored, Struck, Stopped }
    Applied { New(id), Joined(id), Blocked(reason) }
    Blocked { Dead, Requirement, By(name), Invincible, Chance, Runaway }
    Fault { Runaway, Error(error), TooManyDeadlines, TooManyProjectiles }
    EventKind<Stat> {
        Spawned, Despawned, TeamChanged(team), TurnBegan, TurnEnded, AttributeChanged { attribute, from, to },
        PoolDepleted(pool), TagGained(tag), TagLost(tag), Effect { id, name, moment },
        EffectBlocked { name, reason }, Cue(name), Hit(report), HitAvoided(report), Died { killer }, DeathPrevented, Revived,
        Ability { id, name, moment }, Launch { id, name, moment }, Fault(fault),
    }
    EffectMoment {
        Applied, Reapplied, StacksChanged { from, to }, Ticked, Interval, Suspended, Resumed, PreventedDeath,
        Expiring, Ended(reason),
    }
    EffectEnd { Expired, Removed, Dispelled, Requirement, Depleted, Died, Despawned, Undefined }
    AbilityMoment<Stat> {
        Granted, Revoked, Charging, Started, Committed, Activated, Notified(count), Ticked, Ending, Ended(reason),
        CooldownStarted, Recharged,
    }
    CastEnd<Stat> { Finished, Cancelled, Interrupted(tag), Failed(refusal), Died, Revoked }
    LaunchMoment { Started(shape), Stepped(point), Hit(actor), Ended }
    Shape {
        Ray { range, radius }, Projectile { index, angle, speed, range, radius }, Area { radius, at, lasts },
        Dash { speed, radius },
    }
    Refusal<Stat> {
        NotGranted, Passive, Dead, OnCooldown(wait), InUse, MissingTag(tag), BlockedBy(tag), Requirement,
        CannotAfford { pool, cost, available }, NoRoom { pool, cost, room }, NoTarget, TooManyTargets(limit),
        BadTarget(actor), OutOfRange(range), MissingGiven(name), NotFinite, Vetoed, Undecided, NotOwner, TooFast,
        Unsendable,
    }
    WorldError {
        StaleActor(id), StaleEffect {}, StaleAbility {}, StaleLaunch {}, Unknown {}, Attribute {}, Content {},
        MissingGiven(name), NotFinite {}, Negative {}, NotPositive {}, NoVitalPool, NoSuchSlot(slots),
        TurnUnderWay, NoTurn, NotActive, NoCooldown, GrantedBy(id), NotDead, InBehaviour, Full,
    }
    Loss {
        Effect(actor, name), Ability(actor, name), Launch(actor, name), Boost(actor, name), Tag(actor, name),
        Stat { actor, ability, stat }, Cooldown(actor, name), Slot(actor, slot), Given(actor, name),
    }
    RestoreNote {
        Attribute {}, Lost(loss), EffectEnded(id, name), AbilityRevoked(id, name), CastEnded(id, name),
        LaunchLeftBehind(name), ChargeCut(id), Unfinished, Renumbered,
    }
}

/// The first line at which two texts differ, from each.
pub fn difference(a: &str, b: &str) -> String {
    let (mut a, mut b) = (a.lines(), b.lines());
    loop {
        match (a.next(), b.next()) {
            (None, None) => return "they differ in something that no public view shows".into(),
            (a, b) if a != b => return format!("  one:   {}\n  other: {}", a.show(), b.show()),
            _ => {}
        }
    }
}

pub fn lines(events: &[GameEvent]) -> String {
    events.iter().map(|event| event.show() + "\n").collect()
}
