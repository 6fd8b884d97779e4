use attr_bevy::prelude::*;
use bevy_ecs::prelude::*;

use crate::game::{HERO, Stat, Stat::*};

/// What a system that filters on `Changed` found, each time that it was woken.
#[derive(Resource, Default)]
struct Seen(Vec<Vec<Stat>>);

struct Game {
    ecs: World,
    watch: Schedule,
    hero: Entity,
}

impl Game {
    fn new() -> Self {
        let (mut ecs, mut watch) = (World::new(), Schedule::default());
        ecs.init_resource::<Seen>();
        watch.add_systems(
            |mut changed: Query<&mut Stats<Stat>, Changed<Stats<Stat>>>, mut seen: ResMut<Seen>| {
                seen.0.extend(changed.iter_mut().map(|mut stats| stats.take_changed().iter().collect()));
            },
        );
        let hero = ecs.spawn(Stats::new(&HERO)).id();
        let mut game = Self { ecs, watch, hero };
        assert_eq!(game.seen(), [[]]);
        game
    }

    fn stats(&mut self) -> Mut<'_, Stats<Stat>> {
        self.ecs.get_mut(self.hero).unwrap()
    }

    fn seen(&mut self) -> Vec<Vec<Stat>> {
        self.watch.run(&mut self.ecs);
        std::mem::take(&mut self.ecs.resource_mut::<Seen>().0)
    }
}

#[test]
fn a_write_is_seen_once_with_what_it_moved() {
    let mut game = Game::new();
    game.stats().add_modifier(Modifier::multi(Speed, 0.5)).unwrap();
    assert_eq!(game.seen(), [[Speed]]);
    assert_eq!(game.stats().get(Speed), 15.0);
    assert!(game.seen().is_empty());
}

#[test]
fn taking_the_changes_is_no_change() {
    let mut game = Game::new();
    game.stats().take_changed();
    assert!(game.seen().is_empty());
}

#[test]
fn an_edit_is_seen_only_if_a_value_moves() {
    let mut game = Game::new();
    game.stats().edit(|stats| stats.add_to_pool(Health, 5.0)).unwrap();
    game.stats().edit(|stats| stats.spend(Health, 500.0)).unwrap_err();
    assert!(game.seen().is_empty());
    game.stats().edit(|stats| stats.spend(Health, 5.0)).unwrap();
    assert_eq!(game.seen(), [[Health]]);
}
