//! The game's own context, beside the built-in one.

use attr_core::{
    prelude::*,
    world::{Calculation, Impact, Topic},
};

use crate::{
    fight::{Fight, parts},
    harness::{Stat, content, duel_under, game, secs},
};

#[derive(EffectContext, Clone, Debug, PartialEq)]
struct Shot {
    through_shield: bool,
    #[context(default = 1.0)]
    shield_multiplier: f32,
    critical: bool,
    pellets: Vec<u8>,
}

/// Counts the pellets, and makes three or more a critical hit.
struct Pellets;

impl Behaviour<Stat, Shot> for Pellets {
    fn calculate(&self, hit: &mut Calculation<'_, Stat, Shot>) {
        let pellets = hit.context().pellets.len();
        hit.set_amount(hit.amount() * pellets as f32);
        hit.context_mut().critical = pellets >= 3;
    }

    fn on_event(&self, world: &mut World<Stat, Shot>, event: &Event<Stat, Shot>) -> Result<(), WorldError> {
        match (&event.kind, event.cause()) {
            (EventKind::Hit(_), Some(cause)) if cause.context.critical => {
                world.cue(event.actor, "crack", cause)
            }
            _ => Ok(()),
        }
    }
}

fn duel(toml: &str) -> (World<Stat, Shot>, ActorId, ActorId) {
    duel_under(game().behaviour("pellets", Pellets).build(content(toml)).unwrap())
}

#[test]
fn a_shot_through_a_shield_is_read_from_the_context() {
    let (mut world, hero, foe) = duel(
        "effects.shield = { duration = 9, shield = 30 }
        [combat]
        vital = 'Health'
        [[combat.calculation]]
        when.hit.test = 'context.through_shield'
        amount = 'hit.amount * context.shield_multiplier'
        through_shields = 0.75",
    );
    world.give(foe, "shield");
    assert_eq!(parts(&world.strike(hero, foe, 10.0)), [10.0, 0.0, 10.0, 0.0, 0.0]);
    let shot =
        Cause::by(hero).context(Shot { through_shield: true, shield_multiplier: 0.5, ..Shot::default() });
    assert_eq!(parts(&world.hit(foe, Hit::damage(40.0).by(shot)).unwrap()), [40.0, 20.0, 5.0, 15.0, 0.0]);
}

#[test]
fn what_a_step_writes_reaches_later_steps_the_event_and_reactions() {
    let (mut world, hero, foe) = duel(
        "[combat]
        vital = 'Health'
        calculation = [
            { when.hit.test = 'hit.amount >= 10', writes = ['critical', { field = 'shield_multiplier', value = 3 }] },
            { amount = 'hit.amount * if(context.critical, context.shield_multiplier, 1)' },
        ]
        reactions = { on = 'hit_taken', when.hit.test = 'context.critical', then.cue = 'ouch' }",
    );
    world.listen_to(&[Topic::Hits, Topic::Cues]);
    assert_eq!([9.0, 10.0].map(|amount| world.strike(hero, foe, amount).dealt), [9.0, 30.0]);
    let flags: Vec<_> = world.drain_events().map(|event| event.cause().unwrap().context.critical).collect();
    assert_eq!(flags, [false, true, true]);
}

#[test]
fn a_behaviour_reads_and_writes_each_impacts_own_context() {
    let (mut world, hero, foe) = duel(
        "abilities.gun = { behaviour = 'pellets', delivery.hitscan = { range = 9, pierce = 2 }, on_hit.damage = 5 }",
    );
    let (gun, near, far) = (world.grant(hero, "gun").unwrap(), world.recruit(1), world.recruit(1));
    let pellets = |count| Shot { pellets: vec![0; count], ..Shot::default() };
    world.cast(gun, Cause::new().context(pellets(2))).unwrap();
    let ray = world.in_flight()[0];
    world.report_hit(ray, foe, Impact::new().context(pellets(4))).unwrap();
    world.report_hit(ray, near, ()).unwrap();
    world.report_hit(ray, far, Impact::new().context(pellets(1))).unwrap();
    assert_eq!([foe, near, far].map(|actor| world.health(actor)), [80.0, 90.0, 95.0]);
    let cues = world.drain_events().filter(|event| matches!(event.kind, EventKind::Cue(_)));
    assert_eq!(cues.map(|event| event.actor).collect::<Vec<_>>(), [foe]);
}

#[test]
fn both_contexts_travel_from_a_cast_to_the_last_tick_cue_and_death() {
    let (mut world, hero, foe) = duel(
        "abilities.dart = { delivery.projectiles = { speed = 9, range = 9 }, on_hit.apply = 'venom' }
        [effects.venom]
        duration = 1
        period = 1
        on_tick = [{ cue = 'hiss' }, { damage = '25 * level * context.shield_multiplier' }]",
    );
    let (dart, turret) = (world.grant(hero, "dart").unwrap(), world.recruit(0));
    world.set_level(dart, 2).unwrap();
    let shot = Shot { shield_multiplier: 2.0, pellets: vec![7], ..Shot::default() };
    let aim = Cause::new().causer(turret).item(Source::new(9)).origin([1.0, 2.0]).context(shot.clone());
    world.cast(dart, aim).unwrap();
    let launch = world.in_flight()[0];
    world.report_hit(launch, foe, [3.0, 4.0]).unwrap();
    _ = world.drain_events();
    world.advance(secs(1.0));

    let events: Vec<_> = world.drain_events().collect();
    let is_meant = |kind: &EventKind<Stat>| {
        matches!(kind, EventKind::Cue(_) | EventKind::Hit(_) | EventKind::Died { .. })
    };
    let causes: Vec<_> =
        events.iter().filter(|event| is_meant(&event.kind)).filter_map(Event::cause).collect();
    assert_eq!(causes.len(), 3);
    for cause in causes {
        assert_eq!(
            (cause.instigator, cause.causer, cause.item),
            (Some(hero), Some(turret), Some(Source::new(9)))
        );
        assert_eq!((cause.ability, cause.launch, cause.level), (Some(dart), Some(launch), 2));
        assert_eq!((cause.origin, cause.point), (Some([1.0, 2.0].into()), Some([3.0, 4.0].into())));
        assert_eq!((cause.targets(), &cause.context), (&[foe][..], &shot));
    }
}

#[test]
fn a_conditional_modifier_sees_what_the_calculation_wrote() {
    let (mut world, hero, foe) = duel(
        "[effects.helmet]
        duration = 9
        modifiers = { attribute = 'Resist', operator = 'add', amount = 0.5, when.hit.test = 'context.critical' }
        [combat]
        vital = 'Health'
        calculation = { when.hit.test = 'hit.amount >= 20', writes = 'critical' }
        incoming = { attribute = 'Resist', scaling = 'reduction' }",
    );
    world.give(foe, "helmet");
    assert_eq!([10.0, 30.0].map(|amount| world.strike(hero, foe, amount).dealt), [10.0, 15.0]);
}
