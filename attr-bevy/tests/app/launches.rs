use attr_bevy::prelude::*;
use attr_core::world::Shape;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;

use crate::harness::*;

/// Returns the caster and the bolt.
fn shoot(app: &mut App) -> (Entity, Entity) {
    let mage = app.spawn(0);
    app.order(mage, |mage| _ = mage.grant("bolt").cast("bolt", [3.0, 4.0]));
    app.update();
    let [bolt] = app.all::<Launch>()[..] else { panic!("expected one launch") };
    (mage, bolt)
}

#[test]
fn a_launch_keeps_each_part_of_its_aim() {
    let mut app = app();
    let (mage, orc) = (app.spawn(0), app.spawn(1));
    let aim = EntityAim::new().target(orc).origin([3.0, 3.5]).point([3.0, 4.0]);
    app.order(mage, |mage| _ = mage.grant("bolt").cast("bolt", aim));
    app.update();
    let bolt = app.all::<Launch>()[0];
    let launch: Launch = app.get(bolt).unwrap();
    assert_eq!(
        (launch.target, launch.origin, launch.point),
        (Some(orc), Some([3.0, 3.5].into()), Some([3.0, 4.0].into()))
    );
}

#[test]
fn a_projectile_has_an_entity_until_it_hits() {
    let mut app = app_from(App::new(), mirrored());
    let (starts, hits, ends) =
        (app.watch::<LaunchStarted>(), app.watch::<LaunchHit>(), app.watch::<LaunchEnded>());
    let ((mage, bolt), orc) = (shoot(&mut app), app.spawn(1));
    let launch: Launch = app.get(bolt).unwrap();
    assert_eq!(
        (launch.caster, launch.ability.as_str(), launch.point),
        (mage, "bolt", Some([3.0, 4.0].into()))
    );
    assert!(matches!(launch.shape, Shape::Projectile { speed: 1.0, .. }));
    assert_eq!(app.sim().entity_of_launch(launch.id), Some(bolt));

    app.order(bolt, |bolt| _ = bolt.report_hit(orc, [1.0, 0.0]).report_hit(orc, [1.0, 0.0]));
    app.update();
    assert_eq!((app.exists(bolt), app.get(orc)), (false, Some(Life(93.0))));
    assert!(matches!(starts.take()[..], [start] if (start.entity, start.caster) == (bolt, mage)));
    assert!(
        matches!(hits.take()[..], [hit] if (hit.entity, hit.caster, hit.target) == (bolt, mage, Some(orc)))
    );
    assert!(matches!(ends.take()[..], [end] if (end.entity, end.caster) == (bolt, mage)));
}

#[test]
fn a_launch_and_its_entity_end_together_whichever_goes_first() {
    let endings: [fn(&mut App, Entity); 4] = [
        |app, bolt| _ = app.world_mut().despawn(bolt),
        |app, bolt| app.order(bolt, |bolt| _ = bolt.end_launch([1.0, 0.0])),
        |app, _| app.frames(100, STEP),
        |app, _| _ = app.sim().replace(attr_core::world::World::new(rules(), 0)),
    ];
    for (end, has_events) in endings.into_iter().flat_map(|end| [(end, true), (end, false)]) {
        let mut app = app();
        if !has_events {
            app.sim().listen_to(&[]);
        }
        let (_, bolt) = shoot(&mut app);
        end(&mut app, bolt);
        assert_eq!(app.sim().launches().count(), 0);
        app.update();
        assert!(!app.exists(bolt));
    }
}

#[test]
fn a_launch_that_came_and_went_between_syncs_is_still_seen() {
    let mut app = app();
    app.add_observer(|ended: On<LaunchEnded>, launches: Query<&Launch>| {
        assert!(launches.contains(ended.entity));
    });
    let (ends, mage) = (app.watch::<LaunchEnded>(), app.spawn(0));
    app.order(mage, |mage| _ = mage.grant("bolt").cast("bolt", ()));
    let launch = app.sim().launches().next().unwrap().id();
    app.sim().end_launch(launch, ()).unwrap();
    app.update();
    assert_eq!((ends.take().len(), app.all::<Launch>()), (1, vec![]));
}

#[test]
fn a_rollback_brings_a_projectile_back_and_takes_a_later_one_away() {
    let mut app = app();
    let before = (**app.sim()).clone();
    let (_, bolt) = shoot(&mut app);
    let during = (**app.sim()).clone();
    **app.sim() = before;
    app.update();
    assert!(!app.exists(bolt));
    **app.sim() = during;
    app.update();
    assert_eq!(app.all::<Launch>().len(), 1);
}
