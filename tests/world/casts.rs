//! A cast, from its checks to its end.

use attr_core::{
    prelude::{AbilityMoment::*, *},
    world::{AbilityRef, CastEnd, CastStage, Topic},
};

use crate::{
    fight::{Fight, armed, scripted},
    harness::{
        FIGHTER,
        Stat::{self, *},
        content, duel, duel_under, game, secs,
    },
};

const SPELL: &str = "cast_time = 1\ncooldown = 5\ncosts = { pool = 'Mana', amount = 20 }\n";
const EVERY_STAGE: &str = "cast_time = 1\ncooldown = 5\nduration = 2\nperiod = 1\nnotifies = [0, 0.5]";
const DRAIN: &str = "
    duration = 3
    period = 1
    costs = { pool = 'Mana', amount = 10, each_tick = true }
    delivery = 'target'
    launches = 'tick'
    on_hit.damage = 10
";

fn every_moment() -> [(u128, AbilityMoment<Stat>); 11] {
    [
        (0, Started),
        (1000, Committed),
        (1000, CooldownStarted),
        (1000, Activated),
        (1000, Notified(1)),
        (1500, Notified(2)),
        (2000, Ticked),
        (3000, Ticked),
        (3000, Ending),
        (3000, Ended(CastEnd::Finished)),
        (6000, Recharged),
    ]
}

#[test]
fn each_stage_is_an_event_in_order() {
    let (mut world, it, ..) = armed(EVERY_STAGE);
    world.cast(it, ()).unwrap();
    world.advance(secs(9.0));
    assert_eq!(world.moments(), every_moment());
}

#[test]
fn each_stage_is_a_hook_even_if_its_events_are_off() {
    let (mut world, it, ..) = scripted(EVERY_STAGE, |world, event| match &event.kind {
        EventKind::Ability { moment, .. } => world.cue(event.actor, &format!("{moment:?}"), ()),
        _ => Ok(()),
    });
    world.listen_to(&[Topic::Cues]);
    world.cast(it, ()).unwrap();
    world.advance(secs(9.0));
    let heard: Vec<_> =
        world.drain_events().map(|event| (event.time.as_millis(), event.to_string())).collect();
    assert_eq!(heard, every_moment().map(|(time, moment)| (time, format!("actor 0 plays {moment:?}"))));
}

#[test]
fn mana_drained_while_casting_fails_the_commit() {
    let (mut world, it, hero, _) = armed(SPELL);
    world.put(hero, Mana, 30.0);
    world.cast(it, ()).unwrap();
    world.put(hero, Mana, 10.0);
    world.advance(secs(1.0));
    assert!(matches!(world.ends()[..], [CastEnd::Failed(Refusal::CannotAfford { pool: Mana, .. })]));
    assert_eq!((world.mana(hero), world.ability(it).unwrap().charges().ready), (10.0, 1));
}

#[test]
fn a_stun_cancels_a_cast_and_nothing_is_spent() {
    let (mut world, it, hero, _) = armed(SPELL);
    world.cast(it, ()).unwrap();
    world.advance(secs(0.4));
    world.add_tag(hero, "Status.Stun").unwrap();
    world.advance(secs(1.0));
    assert_eq!(world.ends(), [CastEnd::Interrupted("Status.Stun".into())]);
    assert_eq!((world.mana(hero), world.ability(it).unwrap().charges().ready), (100.0, 1));
}

#[test]
fn a_stun_stops_a_channel() {
    let (mut world, it, hero, foe) = armed(DRAIN);
    world.cast(it, Cause::at(foe)).unwrap();
    world.advance(secs(1.5));
    world.add_tag(hero, "Status.Stun").unwrap();
    world.advance(secs(9.0));
    assert_eq!((world.mana(hero), world.health(foe)), (90.0, 90.0));
}

#[test]
fn an_unstoppable_ability_heeds_only_its_own_cancelling_tags() {
    let (mut world, it, hero, _) = armed("duration = 9\nunstoppable = true\ncancelled_by = 'Status.Root'");
    world.add_tag(hero, "Status.Stun").unwrap();
    world.cast(it, ()).unwrap();
    world.add_tag(hero, "Status.Root").unwrap();
    assert_eq!(world.ends(), [CastEnd::Interrupted("Status.Root".into())]);
}

#[test]
fn a_refusal_is_typed_and_a_ui_can_ask_for_it() {
    let requires = "requires = { all = 'Status.Burning', none = 'Status.Root', test = 'source.Health > 50' }";
    let (mut world, it, hero, _) = armed(&format!("{SPELL}{requires}"));
    let refusal = |world: &mut World<Stat>| {
        let (before, asked) = (world.clone(), world.ability(it).unwrap().ready());
        assert_eq!(world.ability(it).unwrap().can_cast(()), asked);
        assert_eq!(world.cast(it, ()), asked);
        assert!(*world == before);
        asked.unwrap_err()
    };
    assert_eq!(refusal(&mut world), Refusal::MissingTag("Status.Burning".into()));
    world.add_tag(hero, "Status.Burning").unwrap();
    for tag in ["Status.Root", "Status.Stun"] {
        world.add_tag(hero, tag).unwrap();
        assert_eq!(refusal(&mut world), Refusal::BlockedBy(tag.into()));
        world.remove_tag(hero, tag).unwrap();
    }
    world.put(hero, Health, 50.0);
    assert_eq!(refusal(&mut world), Refusal::Requirement);
    world.put(hero, Health, 51.0);
    world.put(hero, Mana, 19.5);
    assert_eq!(refusal(&mut world).to_string(), "needs 20 Mana, but has 19.5");
    world.put(hero, Mana, 20.0);
    world.cast(it, ()).unwrap();
    assert_eq!(refusal(&mut world), Refusal::InUse);
    world.advance(secs(3.0));
    assert_eq!(refusal(&mut world), Refusal::OnCooldown(secs(3.0).into()));
    world.revoke(it).unwrap();
    assert_eq!(world.cast(it, ()), Err(Refusal::NotGranted));
}

#[test]
fn a_cast_whose_target_is_gone_fails_at_commit() {
    let (mut world, it, hero, foe) = armed(&format!("{SPELL}delivery = 'target'"));
    world.cast(it, Cause::at(foe)).unwrap();
    world.despawn(foe).unwrap();
    world.advance(secs(1.0));
    assert_eq!((world.ends(), world.mana(hero)), (vec![CastEnd::Failed(Refusal::BadTarget(foe))], 100.0));
}

#[test]
fn a_channel_whose_target_has_died_ends_and_pays_no_more() {
    let (mut world, it, hero, foe) = armed(DRAIN);
    world.put(foe, Health, 10.0);
    world.cast(it, Cause::at(foe)).unwrap();
    world.advance(secs(9.0));
    assert_eq!((world.ends(), world.mana(hero)), (vec![CastEnd::Failed(Refusal::BadTarget(foe))], 90.0));
}

#[test]
fn a_channel_ends_when_it_cannot_pay_for_a_tick() {
    let (mut world, it, hero, foe) = armed(DRAIN);
    world.put(hero, Mana, 25.0);
    world.cast(it, Cause::at(foe)).unwrap();
    world.advance(secs(9.0));
    assert!(matches!(world.ends()[..], [CastEnd::Failed(Refusal::CannotAfford { .. })]));
    assert_eq!((world.mana(hero), world.health(foe)), (5.0, 80.0));
}

#[test]
fn a_channel_can_be_aimed_anew_but_not_out_of_range() {
    let (mut world, it, _, foe) = armed(&DRAIN.replace("delivery = 'target'", "delivery.target.range = 5"));
    let other = world.recruit(1);
    let from_afar = |target, distance| Cause::at(target).origin([0.0, 0.0]).point([distance, 0.0]);
    world.cast(it, from_afar(foe, 5.0)).unwrap();
    assert_eq!(world.aim(it, from_afar(other, 6.0)), Err(Refusal::OutOfRange(5.0)));
    world.advance(secs(1.0));
    world.aim(it, from_afar(other, 4.0)).unwrap();
    world.advance(secs(2.0));
    assert_eq!((world.health(foe), world.health(other)), (90.0, 80.0));
}

#[test]
fn the_games_animation_sends_the_notifies_of_a_combo() {
    let (mut world, it, _, foe) =
        armed("duration = 'forever'\ndelivery = 'target'\nlaunches = 'notify'\non_hit.damage = '10 * combo'");
    assert_eq!(world.notify(it), Err(WorldError::NotActive));
    world.cast(it, Cause::at(foe)).unwrap();
    (0..3).for_each(|_| world.notify(it).unwrap());
    world.finish(it).unwrap();
    assert_eq!(world.health(foe), 40.0);
    world.cast(it, Cause::at(foe)).unwrap();
    world.notify(it).unwrap();
    assert_eq!(world.health(foe), 30.0);
}

#[test]
fn a_behaviour_starts_and_stops_ticks() {
    let (mut world, it, ..) = scripted("duration = 9\nnotifies = 2.5", |world, event| match event.kind {
        EventKind::Ability { id, moment: Activated, .. } => world.start_ticking(id, secs(1.0)),
        EventKind::Ability { id, moment: Notified(_), .. } => world.stop_ticking(id),
        _ => Ok(()),
    });
    world.cast(it, ()).unwrap();
    world.advance(secs(9.0));
    let ticks = world.moments().into_iter().filter_map(|(time, moment)| (moment == Ticked).then_some(time));
    assert_eq!(ticks.collect::<Vec<_>>(), [1000, 2000]);
}

#[test]
fn finishing_runs_the_last_actions_and_cancelling_does_not() {
    let (mut world, it, hero, _) = armed(
        "duration = 9
        grants = 'Status.Root'
        effects = 'stance'
        on_end.damage = 'source.Attack'
        [effects.stance]
        duration = 'forever'
        modifiers = { attribute = 'Attack', operator = 'add', amount = 5 }",
    );
    world.cast(it, ()).unwrap();
    assert_eq!((world.has(hero, "Status.Root"), world.get(hero, Attack)), (true, Ok(15.0)));
    assert_eq!([world.cancel(it), world.cancel(it)], [Ok(true), Ok(false)]);
    world.cast(it, ()).unwrap();
    world.finish(it).unwrap();
    assert_eq!(world.ends(), [CastEnd::Cancelled, CastEnd::Finished]);
    assert_eq!(
        (world.has(hero, "Status.Root"), world.get(hero, Attack), world.health(hero)),
        (false, Ok(10.0), 85.0)
    );
}

struct NotWhileHurt;

impl Behaviour<Stat> for NotWhileHurt {
    fn allow_cast(&self, ability: AbilityRef<'_, Stat>, _: &Cause<Stat>) -> bool {
        ability.actor().get(Health) == 100.0
    }
}

#[test]
fn a_behaviour_vetoes_at_the_start_and_at_commit() {
    let toml = format!("[abilities.it]\nbehaviour = 'veto'\n{SPELL}");
    let (mut world, hero, foe) =
        duel_under(game().behaviour("veto", NotWhileHurt).build(content(&toml)).unwrap());
    let it = world.grant(hero, "it").unwrap();
    world.cast(it, ()).unwrap();
    world.strike(foe, hero, 1.0);
    world.advance(secs(1.0));
    assert_eq!((world.ends(), world.mana(hero)), (vec![CastEnd::Failed(Refusal::Vetoed)], 100.0));
    assert_eq!(world.cast(it, ()), Err(Refusal::Vetoed));
}

#[test]
fn a_cast_bar_can_be_drawn() {
    let (mut world, it, ..) = armed(EVERY_STAGE);
    world.cast(it, ()).unwrap();
    let mut bar_after = |seconds| {
        world.advance(secs(seconds));
        let it = world.ability(it).unwrap();
        (it.stage(), it.elapsed(), it.time_left().map(Wait::amount))
    };
    assert_eq!(bar_after(0.25), (Some(CastStage::Casting), Some(secs(0.25)), Some(0.75)));
    assert_eq!(bar_after(1.25), (Some(CastStage::Active), Some(secs(0.5)), Some(1.5)));
    assert_eq!(bar_after(1.5), (None, None, None));
}

#[test]
fn an_actor_as_the_aim_is_the_target() {
    let (mut world, me, foe) =
        duel("abilities.jab = { cast_time = 1, delivery = 'target', on_hit.damage = 7 }");
    let other = world.spawn(&FIGHTER, Team(1)).unwrap();
    let jab = world.grant(me, "jab").unwrap();
    assert_eq!(world.ability(jab).unwrap().can_cast(foe), Ok(()));
    assert_eq!(world.cast(jab, me), Err(Refusal::BadTarget(me)));
    world.cast(jab, foe).unwrap();
    world.advance(secs(1.0));
    world.press(jab, foe).unwrap();
    world.aim(jab, other).unwrap();
    world.advance(secs(1.0));
    assert_eq!([me, foe, other].map(|id| world.get(id, Health).unwrap()), [100.0, 93.0, 93.0]);
}

#[test]
fn a_point_as_the_aim_reaches_the_launch() {
    let (mut world, me, _) = duel("abilities.ray.delivery.hitscan.range = 9");
    let ray = world.grant(me, "ray").unwrap();
    world.cast(ray, [1.0, 2.0]).unwrap();
    world.cast(ray, [3.0, 4.0, 5.0]).unwrap();
    let points: Vec<[f32; 3]> = world.launches().map(|ray| ray.cause().point.unwrap().into()).collect();
    assert_eq!(points, [[1.0, 2.0, 0.0], [3.0, 4.0, 5.0]]);
}

#[test]
fn a_casts_own_buff_counts_only_if_its_source_values_are_live() {
    for (values, health) in [("captured", 90.0), ("live", 85.0)] {
        let (mut world, hero, foe) = duel(&format!(
            "effects.buff = {{ duration = 9, modifiers = {{ attribute = 'Attack', amount = 5 }} }}
            [abilities.it]
            effects = 'buff'
            source_values = '{values}'
            delivery = 'target'
            on_hit.damage = 'source.Attack'"
        ));
        let it = world.grant(hero, "it").unwrap();
        world.cast(it, foe).unwrap();
        assert_eq!(world.get(foe, Health), Ok(health));
    }
}

#[test]
fn a_pool_of_integers_pays_what_it_reads() {
    #[derive(AttributeData)]
    struct Mage {
        #[attribute(min = 0, max = 100, pool)]
        mana: u32,
    }
    use MageAttribute::Mana;

    let cost = |amount: f64| format!("{{ pool = 'Mana', amount = {amount} }}");
    for (held, costs, outcome) in [
        (9.6, cost(10.0), Ok(())),
        (9.6, format!("[{}, {}]", cost(0.5), cost(9.5)), Ok(())),
        (9.6, format!("[{}, {}]", cost(10.0), cost(0.4)), Err("needs 0.4 Mana, but has 0")),
        (9.4, cost(10.0), Err("needs 10 Mana, but has 9")),
        (90.4, "{ pool = 'Mana', amount = 10, payment = 'add' }".into(), Ok(())),
    ] {
        let toml = format!("abilities.it.costs = {costs}");
        let content = attr_core::files::Loader::new().text("a.toml", &toml).load().unwrap();
        let mut world = World::new(Rules::new::<Mage>(content).unwrap(), 0);
        let mage = world.spawn(&Mage { mana: 0 }, Team(0)).unwrap();
        world.attributes_mut(mage).unwrap().set_pool(Mana, held).unwrap();
        assert_eq!(world.actor(mage).unwrap().can_spend(Mana, 10.0), held >= 9.5);
        let it = world.grant(mage, "it").unwrap();
        assert_eq!(world.cast(it, ()).map_err(|refusal| refusal.to_string()), outcome.map_err(String::from));
    }
}
