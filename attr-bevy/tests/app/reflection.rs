use attr_bevy::{StatsView, prelude::*, reflect_stats};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_reflect::{PartialReflect, ReflectPath};

use crate::game::{HERO, Stat};

/// Reads as an inspector does, which knows only the registry and the names.
fn inspect(app: &App, entity: Entity, component: &str, path: &str) -> String {
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let reflect = registry.get_with_short_type_path(component).unwrap().data::<ReflectComponent>().unwrap();
    let value: &dyn PartialReflect =
        reflect.reflect(app.world().entity(entity)).unwrap().as_partial_reflect();
    format!("{:?}", path.reflect_element(value).unwrap())
}

#[cfg(feature = "world")]
#[test]
fn an_inspector_reads_an_actor() {
    use crate::harness::*;

    let mut app = app_from(App::new(), AttrPlugin::new(rules()).reflect());
    let hero = app.spawn(2);
    app.order(hero, |hero| _ = hero.apply_effect("haste", None).apply_effect("stun", None));
    app.update();
    let view = |path| inspect(&app, hero, "StatsView", path);
    assert_eq!(view("values"), r#"{"Health": 100.0, "Speed": 15.0}"#);
    assert_eq!(view("effects"), r#"{"haste": 1, "stun": 1}"#);
    assert!(view("tags").contains("Status.Stunned"));
    assert_eq!(inspect(&app, hero, "Actor", ""), "Actor(ActorId(0v1))");
}

#[test]
fn an_inspector_reads_stats_that_are_in_no_world() {
    let mut app = App::new();
    app.register_type::<StatsView>().add_systems(Update, reflect_stats::<Stat>);
    let hero = app.world_mut().spawn(Stats::new(&HERO)).id();
    app.update();
    app.world_mut().get_mut::<Stats<Stat>>(hero).unwrap().set_base(Stat::Speed, 3.0).unwrap();
    app.update();
    assert_eq!(inspect(&app, hero, "StatsView", "values"), r#"{"Health": 100.0, "Speed": 3.0}"#);
}
