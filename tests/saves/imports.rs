//! An actor from another world must not disturb its host.

use attr_core::{prelude::*, save::RestoreNote};
use serde_json::{Value, json};

use crate::{
    formats::{clean, reloaded},
    harness::{Stat::*, content, duel, duel_under, effects_on, game, give, secs},
};

const CONTENT: &str = "
effects.buff = { duration = 5, abilities = 'bolt', modifiers = { attribute = 'Attack', amount = 5 } }
abilities.bolt = { cooldown = 3, duration = 2 }
";

#[test]
fn a_huge_last_serial_does_not_spoil_the_host() {
    for last in [i64::MAX as u64, 1 << 56] {
        let (mut town, hero, _) = duel(CONTENT);
        let buff = give(&mut town, hero, "buff");
        let mut saved = serde_json::to_value(town.save_actor(hero).unwrap()).unwrap();
        saved["saved_actor"]["footer"]["serial"] = json!(last.to_string());

        let (mut world, native, _) = duel(CONTENT);
        let guest = clean(
            world
                .restore_actor(serde_json::from_value::<attr_core::save::SavedActor>(saved).unwrap())
                .unwrap(),
        );
        assert!(world.effect(buff.on(guest)).is_ok());
        let newest = [native, guest, native].map(|actor| give(&mut world, actor, "buff"))[2];
        assert!(serde_json::to_value(newest).unwrap()["serial"].as_u64() < Some(100));
        assert_eq!(reloaded(&world), world);
    }
}

#[test]
fn an_actor_whose_own_serials_are_huge_is_renumbered() {
    let (town, hero, _) = duel(CONTENT);
    let mut saved = serde_json::to_value(town.save()).unwrap();
    saved["saved_world"]["footer"]["serial"] = Value::from(i64::MAX - 9);
    let saved: attr_core::save::SavedWorld = serde_json::from_value(saved).unwrap();
    let mut town = clean(World::restore(town.rules().clone(), saved).unwrap());
    give(&mut town, hero, "buff");
    let bolt = town.actor(hero).unwrap().ability("bolt").unwrap().id();
    town.fill_slot(0, bolt).unwrap();
    town.cast(bolt, ()).unwrap();

    let (mut world, native, _) = duel(CONTENT);
    let (guest, report) = world.restore_actor(town.save_actor(hero).unwrap()).unwrap();
    assert_eq!((report.notes(), world.get(guest, Attack)), (&[RestoreNote::Renumbered][..], Ok(15.0)));
    (0..20).for_each(|_| _ = give(&mut world, native, "buff"));
    assert_eq!(reloaded(&world), world);
    world.advance(secs(5.0));
    assert_eq!((effects_on(&world, guest).len(), world.get(guest, Attack)), (0, Ok(10.0)));
}

#[test]
fn ids_in_a_context_are_translated() {
    #[derive(EffectContext, Clone, Debug, PartialEq)]
    struct Bond {
        owner: Option<ActorId>,
        allies: Vec<ActorId>,
        ability: Option<AbilityId>,
        shot: Option<LaunchId>,
        number: Option<u64>,
    }

    let toml = format!(
        "{CONTENT}abilities.nova.delivery.area.duration = 9\nabilities.nova.delivery.area.radius = 1"
    );
    let worlds = [(); 2].map(|()| {
        let (mut world, hero, friend) = duel_under(game::<Bond>().build(content(&toml)).unwrap());
        let nova = world.grant(hero, "nova").unwrap();
        world.cast(nova, ()).unwrap();
        (world, hero, friend, nova)
    });
    let [(mut town, hero, friend, nova), (mut world, ..)] = worlds;
    let (shot, number) = (town.launches().next().map(|launch| launch.id()), Some(hero.into()));
    let bond = Bond { owner: Some(hero), allies: vec![friend], ability: Some(nova), shot, number };
    let buff = town.apply(hero, "buff", Cause::new().context(bond)).unwrap().id().unwrap();

    let (guest, _) = world.restore_actor(town.save_actor(hero).unwrap()).unwrap();
    let bond = &world.effect(buff.on(guest)).unwrap().cause().context;
    assert_eq!((bond.owner, bond.ability, bond.number), (Some(guest), Some(nova.on(guest)), number));
    assert!(!world.contains(bond.allies[0]) && world.launch(bond.shot.unwrap()).is_err());
}
