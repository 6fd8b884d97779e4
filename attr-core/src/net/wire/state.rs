//! Encodes ids, times and the simple parts of live state.

use core::{num::NonZeroU32, time::Duration};

use smallvec::SmallVec;

use super::{Detail, ReadResult, Reader, Writer, read_cause, wire_as, wire_enum, wire_struct, write_cause};
use crate::{
    AttributeType, EffectContext,
    attributes::{Group, ModifierId, Operator, Source, Term},
    content::{Anchor, Clock},
    net::visibility::{Audience, NetSchema},
    world::{
        AbilityId, ActorId, LaunchId, Point, Shape, Slot, Team, Wait,
        ability::{
            launch_list::{Launch, Struck},
            state::{ActiveCast, CastPhase, Cooldown, CooldownKey, Pace, StatModifier},
        },
        actor::state::Life,
        base::{
            AbilityIndex, Deadline, EffectIndex, GroupIndex, Length, Serial, StatIndex, TagIndex, Ticker,
            VarIndex, VarValue, Vars,
        },
        effect::state::EffectOwner,
    },
};

/// The longest length that is accepted, so that adding one to a time cannot overflow.
const LONGEST: u64 = 1 << 62;

wire_as! {
    [] NonZeroU32, "generation": u32 = |number| number.get(), |number, _| Self::new(number);
    [] Serial, "serial": u64 = |serial| serial.0, |number, _| (number < Self::PREDICTED.0).then_some(Self(number));
    [] LaunchId, "launch": Serial = |id| id.0, |serial, _| Some(Self(serial));
    [] Vars, "variables": SmallVec<[(VarIndex, VarValue); 2]> = |vars| vars.iter().collect(),
        |vars, _| vars.is_sorted_by(|a, b| a.0 < b.0).then(|| vars.into_iter().collect());
    [] Team, "team": u32 = |team| team.0, |number, _| Some(Self(number));
    [] Duration, "time": u64 = |time| time.as_nanos() as u64, |nanos, _| Some(Self::from_nanos(nanos));
    [] ModifierId, "handle": u32 = |id| id.number(), |number, _| Some(Self::new(number));
    [] Operator, "operator": usize = |&operator| operator as usize, |place, _| Self::ALL.get(place).copied();
    [] Source, "source": (bool, u64) = |source| (source.id().is_some(), source.id().or(source.as_effect()).unwrap_or(0)),
        |(is_own, number), _| Some(if is_own { Self::new(number) } else { Self::effect(number) });
    [] Group, "group": (bool, u16) = |group| (group.id().is_some(), group.number()),
        |(is_own, number), _| Some(if is_own { Self::new(number) } else { Self::content(number) });
    // The index is sent plus one, which wraps a timed modifier's to 0.
    [] EffectIndex, "effect": u32 = |index| index.0.wrapping_add(1),
        |number, names| (number as usize <= names.effects.names.len()).then_some(Self(number.wrapping_sub(1)));
}

macro_rules! indices {
    ($($name:ident in $table:ident, $what:literal;)*) => {
        wire_as! {$(
            [] $name, $what: u32 = |index| index.0,
                |number, names| ((number as usize) < names.$table.names.len()).then_some(Self(number));
        )*}
    };
}

indices! {
    AbilityIndex in abilities, "ability";
    TagIndex in tags, "tag";
    StatIndex in stats, "stat";
    GroupIndex in groups, "group";
    VarIndex in vars, "variable";
}

wire_struct!(ActorId { index, generation });
wire_struct!(AbilityId { actor, serial });
wire_struct!(Point { x, y, z });
wire_struct!(Deadline { at, clock });
wire_struct!(Length { amount, clock }, "length" if amount <= LONGEST);
wire_struct!(Ticker { next, span, parts, part }, "period" if (1..=LONGEST).contains(&span) && part < parts);
wire_struct!(Term { operator, amount, layer, group }, "modifier" if f64::is_finite(amount));
wire_struct!(StatModifier { id, stat, term, source });
wire_struct!(ActiveCast { notifies, ticker, ends, duration });
wire_struct!(Cooldown { key, serial, spent, next, duration, pace }, "cooldown" if spent > 0 && duration <= LONGEST && Pace::is_valid(pace));
wire_struct!(Slot { ability, key, button });

wire_enum!([] Clock, "clock" { 0 => Seconds, 1 => Turns });
wire_enum!([] Wait, "wait" { 0 => Time(time), 1 => Turns(turns) });
wire_enum!([] VarValue, "variable" { 0 => Number(number), 1 => Actor(actor), 2 => Deadline(deadline) });
wire_enum!([] Life, "life" { 0 => Alive, 1 => Dead });
wire_enum!([] Anchor, "anchor" { 0 => Caster, 1 => Point });
wire_enum!([] EffectOwner, "keeper" { 0 => Passive(serial), 1 => Cast(serial), 2 => Modifier(handle), 3 => Aura(serial) });
wire_enum!([] CooldownKey, "cooldown" { 0 => Ability(serial), 1 => Group(group), 2 => Orphan(def), 3 => Lockout(tag), 4 => Recast(serial) });
wire_enum!([] Pace, "cooldown" { 0 => Rate(rate), 1 => Stopped(left) });
wire_enum!([] CastPhase, "stage" {
    0 => Charging(since), 1 => Casting { since, commits }, 2 => Active(active), 3 => Ending,
});
wire_enum!([] Shape, "shape" {
    0 => Ray { range, radius },
    1 => Projectile { index, angle, speed, range, radius },
    2 => Area { radius, at, lasts },
    3 => Dash { speed, radius },
});

/// Leaves out whom the launch has hit and what a hit would do, because a client reports no hits.
pub(in crate::net) fn write_launch<K: AttributeType, C: EffectContext>(
    out: &mut Writer<'_>,
    launch: &Launch<K, C>,
    audience: Audience<'_, K>,
) {
    out.put(&launch.def).put(&launch.caster).put(&launch.shape).put(&launch.starts).put(&launch.ends);
    write_cause(out, &launch.cause, audience, Detail::Stats);
}

pub(in crate::net) fn read_launch<K: AttributeType, C: EffectContext>(
    from: &mut Reader<'_>,
    serial: Serial,
    net_schema: &NetSchema<K>,
) -> ReadResult<Launch<K, C>> {
    Ok(Launch {
        serial,
        def: from.take()?,
        caster: from.take()?,
        shape: from.take()?,
        starts: from.take()?,
        ends: from.take()?,
        cause: read_cause(from, net_schema)?,
        hits_left: None,
        rehit: None,
        struck: Struck::default(),
        boosts: SmallVec::new(),
    })
}
