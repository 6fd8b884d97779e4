//! A game without `std`.

#![no_std]

extern crate alloc;

use alloc::boxed::Box;
use core::{error::Error, time::Duration};

use attr_core::{
    content::{Action, Combat, Effect},
    prelude::*,
};

/// `std` has one too, so the build fails if any dependency brings `std` in.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}

#[derive(AttributeData)]
struct Hero {
    #[attribute(min = 0, max = 99)]
    vitality: u8,
    #[attribute(min = 1, formula = max_health + 10.0 * attr_core::math::sqrt(vitality))]
    max_health: f32,
    #[attribute(max = max_health, pool)]
    health: f32,
}

#[derive(EffectContext, Clone, Debug, PartialEq)]
struct Shot {
    is_critical: bool,
}

/// Poisons a hero for three seconds, and returns the health that is left.
pub fn poisoned_health() -> Result<f32, Box<dyn Error>> {
    let poison = Effect::lasting(3).period(1).on_tick([Action::damage(5)]);
    let content = Content::default().combat(Combat::default().vital("Health")).effect("poison", poison);
    let mut world = World::new(Rules::<_, Shot>::builder().actor::<Hero>().build(content)?, 0);
    let hero = world.spawn(&Hero { vitality: 4, max_health: 80.0, health: 100.0 }, Team(0))?;
    world.apply(hero, "poison", Cause::new().context(Shot { is_critical: true }))?;
    world.advance(Duration::from_secs(3));
    Ok(world.get(hero, HeroAttribute::Health)?)
}
