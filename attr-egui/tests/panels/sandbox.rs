//! Trying things on two actors.

use std::time::Duration;

use attr_core::{files::Loader, prelude::*};
use attr_egui::Sandbox;
use egui_kittest::Harness;

use crate::studio::*;

const MORE: &str = "
[abilities.mend]
delivery = 'target'
affects = ['friendly', 'self']
on_hit.heal = '5 * level'

[abilities.wind_up]
input.charge = 3
delivery = 'target'
on_hit.damage = '10 * held'

[items.boots]
modifiers = { attribute = 'Speed', amount = 5 }
";

type Trial = Harness<'static, (Sandbox, World<Stat>)>;

/// Its time is paused.
fn trial() -> Trial {
    let content = Loader::new().text("a.toml", &format!("{CONTENT}{MORE}")).load().unwrap();
    let mut world = World::new(Rules::new::<Fighter>(content).unwrap(), 1);
    for (team, name) in [(0, "Hero"), (1, "Bot")] {
        let actor = world.spawn(&FIGHTER, Team(team)).unwrap();
        world.set_name(actor, name).unwrap();
    }
    let frame = |ui: &mut egui::Ui, (sandbox, world): &mut (Sandbox, World<Stat>)| {
        sandbox.advance(world, Duration::from_millis(10));
        sandbox.show(ui, world);
    };
    let mut trial = Harness::new_ui_state(frame, (Sandbox::new(), world));
    trial.click("Pause time");
    trial
}

fn values(trial: &Trial, stat: Stat) -> Vec<f32> {
    trial.state().1.actors().map(|actor| actor.get(stat)).collect()
}

#[test]
fn a_projectile_lands_on_the_other_and_a_heal_on_its_caster() {
    let mut trial = trial();
    trial.click("Cast as Hero");
    assert_eq!(values(&trial, Stat::Health), [100.0, 80.0]);
    trial.choose("Cast as Hero", "+1 s");
    assert!(trial.shows("burn") && trial.shows("ready"), "the second cast is refused");
    assert_eq!(values(&trial, Stat::Health), [100.0, 78.0]);
    trial.choose("Ability of Bot", "mend");
    trial.fill("Level of casts", "3");
    trial.click("Cast as Bot");
    assert_eq!(values(&trial, Stat::Health), [100.0, 93.0]);
}

#[test]
fn a_charged_ability_waits_for_its_release() {
    let mut trial = trial();
    trial.choose("Ability of Bot", "wind_up");
    ["Cast as Bot", "+1 s", "+1 s", "Release as Bot"].into_iter().for_each(|button| trial.click(button));
    assert_eq!(values(&trial, Stat::Health), [80.0, 100.0]);
}

#[test]
fn effects_and_items_go_to_the_actor_that_is_meant() {
    let mut trial = trial();
    trial.choose("Inflict as Hero", "haste");
    trial.choose("Equip as Hero", "boots");
    assert_eq!(values(&trial, Stat::Speed), [15.0, 12.0]);
    trial.choose("Gain as Hero", "haste");
    assert_eq!(values(&trial, Stat::Speed), [17.0, 12.0]);
}
