use attr_core::prelude::*;

use crate::harness::{Stat::*, duel, secs};

#[test]
fn expired_haste_restores_speed() {
    let (mut world, hero, _) = duel("");
    world.add_timed_modifier(hero, Modifier::multi(Speed, 0.3), secs(2.0)).unwrap();
    world.advance(secs(1.999));
    assert_eq!(world.get(hero, Speed), Ok(13.0));
    world.advance(secs(0.001));
    assert_eq!(world.get(hero, Speed), Ok(10.0));
}

#[test]
fn poison_outlives_its_caster() {
    let (mut world, caster, victim) =
        duel("effects.poison = { duration = 6, period = 1, on_tick = { damage = 'source.Attack' } }");
    world.apply(victim, "poison", caster).unwrap();
    world.advance(secs(2.0));
    world.despawn(caster).unwrap();
    world.advance(secs(60.0));
    assert_eq!(world.get(victim, Health), Ok(40.0));
}
