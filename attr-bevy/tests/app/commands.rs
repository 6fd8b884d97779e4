use attr_bevy::prelude::*;
use bevy_app::prelude::*;

use crate::{game::Stat, harness::*};

#[test]
fn refusals_reach_an_observer() {
    let mut app = app();
    let refusals = app.watch::<CastRefused<Stat>>();
    let (mage, scenery) = (app.spawn(0), app.world_mut().spawn_empty().id());
    app.order(mage, |mage| {
        mage.cast("sprint", ()).grant("sprint").cast("sprint", ()).cast("sprint", ());
        mage.grant("zap").cast("zap", scenery);
    });
    let refusals = refusals.take();
    assert!(refusals.iter().all(|refused| refused.entity == mage));
    let refusals: Vec<_> = refusals.iter().map(|refused| (refused.name.as_str(), &refused.reason)).collect();
    assert!(
        matches!(
            refusals[..],
            [("sprint", Refusal::NotGranted), ("sprint", Refusal::OnCooldown(_)), ("zap", Refusal::NoTarget)]
        ),
        "{refusals:?}"
    );
}

#[test]
fn a_pressed_key_repeats_until_it_is_released() {
    let mut app = app_from(App::new(), mirrored());
    let (mage, orc) = (app.spawn(0), app.spawn(1));
    app.order(mage, |mage| _ = mage.grant("spit").press("spit", orc));
    app.frames(12, STEP);
    app.order(mage, |mage| _ = mage.release("spit"));
    app.frames(20, STEP);
    assert_eq!(app.get(orc), Some(Life(97.0)), "at 0, 100 and 200 ms");
}

#[test]
fn a_wrong_name_is_reported_and_a_despawned_entity_is_not() {
    let mut app = app();
    app.keep_errors();
    let hero = app.spawn(0);
    app.order(hero, |hero| _ = hero.apply_effect("poisn", None).grant("zapp"));
    let reported = errors();
    assert!(matches!(&reported[..], [a, b] if a.contains("`poison`") && b.contains("`zap`")), "{reported:?}");

    app.order(hero, |hero| {
        hero.despawn();
        hero.apply_effect("poison", None).hit(Hit::<Stat>::damage(1.0), None).cast("zap", ());
    });
    assert_eq!(errors(), [""; 0]);
}

#[test]
fn an_entity_of_a_replaced_world_does_not_reach_the_new_one() {
    let mut app = app();
    let old = app.spawn(0);
    let mut loaded = attr_core::world::World::new(rules(), 0);
    let stranger = loaded.spawn(&crate::game::HERO, Team(0)).unwrap();
    app.sim().replace(loaded);
    app.order(old, |old| _ = old.hit(Hit::<Stat>::damage(1.0), None));
    assert_eq!(app.sim().get(stranger, Stat::Health), Ok(100.0));
}
