//! An aura's cost must not grow with the actors under it.

use super::*;

/// A world in which an aura has inspired this many actors, with the aura and the last of them.
fn inspired_crowd(actors: usize) -> (World<HeroAttribute>, EffectId, ActorId) {
    let content = "effects.banner = { duration = 'forever', aura = 'inspired' }
        effects.inspired = { duration = 'forever', modifiers = { attribute = 'Health', amount = 5 } }";
    let mut world = World::new(rules(content), 0);
    world.listen_to(&[]);
    let crowd: Vec<_> = (0..actors).map(|_| world.spawn(&Hero::new(&bases(0)), Team(0)).unwrap()).collect();
    let aura = world.apply(crowd[0], "banner", ()).unwrap().id().unwrap();
    world.set_in_range(aura, crowd.iter().copied()).unwrap();
    (world, aura, crowd[actors - 1])
}

fn frame_under_an_aura(actors: usize) -> impl FnMut() -> bool {
    let (mut world, _, last) = inspired_crowd(actors);
    move || {
        world.advance(black_box(Duration::from_millis(16)));
        world.get(last, HeroAttribute::Health) == Ok(105.0)
    }
}

fn leave_and_enter_an_aura(actors: usize) -> impl FnMut() -> bool {
    let (mut world, aura, last) = inspired_crowd(actors);
    move || {
        world.leave_aura(aura, last).unwrap();
        let outside = world.get(last, HeroAttribute::Health);
        world.enter_aura(aura, last).unwrap();
        (outside, world.get(last, HeroAttribute::Health)) == (Ok(100.0), Ok(105.0))
    }
}

pub fn run(report: &mut Report) {
    let title = "A frame under an aura over 1,000 actors";
    compare("scale/aura", title, 1_000, frame_under_an_aura, CONSTANT, report);
    let title = "Leave and enter an aura over 1,000 actors";
    compare("scale/aura-crossing", title, 1_000, leave_and_enter_an_aura, CONSTANT, report);
}
