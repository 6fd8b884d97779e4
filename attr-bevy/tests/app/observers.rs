use attr_bevy::prelude::*;
use attr_core::world::{CastEnd, EffectEnd};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;

use crate::{game::Stat, harness::*};

#[test]
fn a_fatal_cast_reaches_each_observer_with_entities() {
    let mut app = app();
    let (taken, dealt) = (app.watch::<HitTaken<Stat>>(), app.watch::<HitDealt<Stat>>());
    let (deaths, cues, casts) =
        (app.watch::<Died>(), app.watch::<CuePlayed>(), app.watch::<AbilityEvent<Stat>>());
    let (mage, orc) = (app.spawn(0), app.spawn(1));
    app.order(orc, |orc| _ = orc.hit(Hit::<Stat>::damage(50.0), None));
    app.order(mage, |mage| _ = mage.grant("zap").cast("zap", orc));
    app.update();

    let taken: Vec<_> =
        taken.take().iter().map(|hit| (hit.entity, hit.instigator, hit.report.dealt)).collect();
    assert_eq!(taken, [(orc, None, 50.0), (orc, Some(mage), 50.0)]);
    assert!(
        matches!(&dealt.take()[..], [hit] if (hit.entity, hit.target, hit.report.overkill) == (mage, orc, 10.0))
    );
    assert!(matches!(deaths.take()[..], [died] if (died.entity, died.killer) == (orc, Some(mage))));
    assert!(
        matches!(&cues.take()[..], [cue] if cue.name == "crackle" && (cue.entity, cue.instigator) == (orc, Some(mage)))
    );
    let casts = casts.take();
    assert!(casts.iter().all(|cast| cast.entity == mage && cast.name == "zap"));
    assert_eq!(casts[0].moment, AbilityMoment::Granted);
    assert_eq!(casts.last().unwrap().moment, AbilityMoment::Ended(CastEnd::Finished));

    let (revivals, Actor(fallen)) = (app.watch::<Revived>(), app.get(orc).unwrap());
    app.sim().revive(fallen, 1.0).unwrap();
    app.update();
    assert!(matches!(revivals.take()[..], [revived] if revived.entity == orc));
}

#[test]
fn an_effect_is_followed_from_start_to_end() {
    let mut app = app();
    let effects = app.watch::<EffectEvent>();
    let (mage, orc) = (app.spawn(0), app.spawn(1));
    app.order(orc, |orc| _ = orc.apply_effect("stun", mage));
    app.frames(50, STEP);
    let effects = effects.take();
    assert!(
        effects
            .iter()
            .all(|effect| effect.name == "stun" && (effect.entity, effect.instigator) == (orc, Some(mage)))
    );
    let moments: Vec<_> = effects.iter().map(|effect| effect.moment).collect();
    assert_eq!(
        moments,
        [EffectMoment::Applied, EffectMoment::Expiring, EffectMoment::Ended(EffectEnd::Expired)]
    );
}

#[test]
fn an_entitys_own_observer_sees_fresh_mirrors_and_may_despawn_it() {
    let mut app = app_from(App::new(), mirrored());
    let (first, second) = (app.spawn(0), app.spawn(0));
    app.world_mut().entity_mut(first).observe(
        |died: On<Died>, lives: Query<&Life>, mut commands: Commands| {
            assert_eq!(lives.get(died.entity), Ok(&Life(0.0)));
            commands.entity(died.entity).despawn();
        },
    );
    for entity in [first, second] {
        app.order(entity, |entity| _ = entity.hit(Hit::<Stat>::damage(100.0), None));
    }
    app.update();
    assert_eq!((app.all::<Actor>(), app.sim().actors().count()), (vec![second], 1));
}

#[test]
fn observers_see_the_same_messages_as_readers() {
    let mut app = app();
    let seen = app.watch::<ActorMessage<Stat>>();
    let hero = app.spawn(0);
    app.order(hero, |hero| _ = hero.apply_effect("poison", None));
    app.frames(12, STEP);
    let heard = app.heard();
    assert!(heard.len() > 4);
    assert_eq!(seen.take(), heard);
}
