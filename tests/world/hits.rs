//! The pipeline, from a hit's amount to its report.

use attr_core::{
    prelude::*,
    world::{Applied, Blocked, Calculation, HitOutcome},
};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use crate::{
    fight::{Fight, parts},
    harness::{
        Barrel,
        Stat::{self, *},
        content, duel, duel_under, game, give, secs,
    },
};

const SHIELD: &str = "effects.shield = { duration = 'forever', shield = 30 }\n";
const POISON: &str = "effects.poison = { duration = 3, period = 1, on_tick.damage = 5 }\n";
const SCALES: &str = "
    [combat]
    vital = 'Health'
    outgoing = 'Dealt'
    calculation = 'hit.amount - target.Armour'
    incoming = { attribute = 'Resist', scaling = 'reduction' }
";

#[test]
fn a_shield_absorbs_what_it_can_and_ends() {
    let (mut world, hero, foe) = duel(SHIELD);
    world.give(foe, "shield");
    assert_eq!(parts(&world.strike(hero, foe, 50.0)), [50.0, 0.0, 30.0, 20.0, 0.0]);
    assert_eq!((world.health(foe), world.effect_names(foe)), (80.0, vec![]));
}

#[test]
fn the_oldest_shield_that_suits_the_hit_absorbs_first() {
    let ward = "effects.ward = { duration = 9, shield = { amount = 50, absorbs = 'Damage.Fire' } }";
    let (mut world, hero, foe) = duel(&format!("{SHIELD}{ward}"));
    let [ward, old, new] = ["ward", "shield", "shield"].map(|name| world.give(foe, name));
    world.strike(hero, foe, 40.0);
    let left = [ward, old, new].map(|id| world.effect(id).ok().and_then(|effect| effect.shield()));
    assert_eq!(left, [Some(50.0), None, Some(20.0)]);
    assert_eq!(world.hit(foe, Hit::damage(75.0).tag("Damage.Fire")).unwrap().dealt, 5.0);
}

#[test]
fn poison_does_nothing_to_the_invincible_and_a_shield_takes_it() {
    let (mut world, invincible, shielded) = duel(&format!("{SHIELD}{POISON}"));
    world.add_tag(invincible, "Invincible").unwrap();
    let shield = world.give(shielded, "shield");
    world.give(invincible, "poison");
    world.give(shielded, "poison");
    world.advance(secs(3.0));
    assert_eq!((world.health(invincible), world.health(shielded)), (100.0, 100.0));
    assert_eq!(world.effect(shield).unwrap().shield(), Some(15.0));
}

#[test]
fn the_largest_hit_leaves_zero_and_no_nan() {
    let (mut world, hero, foe) = duel(SCALES);
    world.put(foe, Health, 20.0);
    world.put(hero, Dealt, f32::MAX);
    let report = world.strike(hero, foe, f32::MAX);
    assert_eq!((parts(&report), world.health(foe)), ([f32::MAX, 0.0, 0.0, 20.0, f32::MAX], 0.0));
}

#[test]
fn outgoing_scales_precede_the_calculation_and_incoming_ones_and_shields_follow() {
    let (mut world, hero, foe) = duel(&format!("{SHIELD}{SCALES}"));
    world.put(hero, Dealt, 2.0);
    world.put(foe, Armour, 10.0);
    world.put(foe, Resist, 0.5);
    world.give(foe, "shield");
    // (50 × 2 − 10) × 0.5 = 45
    assert_eq!(parts(&world.strike(hero, foe, 50.0)), [50.0, 5.0, 30.0, 15.0, 0.0]);
}

#[test]
fn each_scaling_does_its_own_sum() {
    for (scaling, dealt) in
        [("multiplier", 5.0), ("bonus", 25.0), ("reduction", 15.0), ("plus", 20.25), ("minus", 19.75)]
    {
        let rules = format!(
            "[combat]\nvital = 'Health'\nincoming = {{ attribute = 'Resist', scaling = '{scaling}' }}"
        );
        let (mut world, hero, foe) = duel(&rules);
        world.put(foe, Resist, 0.25);
        assert_eq!(world.strike(hero, foe, 20.0).dealt, dealt, "{scaling}");
    }
}

#[test]
fn armour_above_the_hit_does_not_heal() {
    let (mut world, hero, foe) = duel(SCALES);
    world.put(foe, Health, 50.0);
    world.put(foe, Armour, 30.0);
    assert_eq!(
        (parts(&world.strike(hero, foe, 10.0)), world.health(foe)),
        ([10.0, 10.0, 0.0, 0.0, 0.0], 50.0)
    );
}

#[test]
fn a_side_that_is_absent_or_lacks_the_attribute_skips_its_scale() {
    let (mut world, _, foe) = duel(SCALES);
    let barrel = world.spawn(&Barrel { health: 50.0 }, Team(2)).unwrap();
    assert_eq!(world.strike(barrel, foe, 10.0).dealt, 10.0);
    assert_eq!(world.hit(barrel, Hit::damage(10.0)).unwrap().dealt, 10.0);
}

/// Appends a digit at each of its stages.
struct Digits;

impl Behaviour<Stat> for Digits {
    fn outgoing(&self, hit: &mut Calculation<'_, Stat>) {
        hit.set_amount(hit.amount() * 10.0 + 1.0);
    }

    fn calculate(&self, hit: &mut Calculation<'_, Stat>) {
        hit.set_amount(hit.amount() * 10.0 + 3.0);
    }

    fn incoming(&self, hit: &mut Calculation<'_, Stat>) {
        hit.set_amount(hit.amount() * 10.0 + 4.0);
        hit.set_amount(f32::NAN);
    }
}

#[test]
fn behaviours_change_a_hit_at_their_own_stages() {
    let toml = "effects.charm = { duration = 9, behaviour = 'digits' }
        [combat]
        vital = 'Health'
        calculation = 'hit.amount * 10 + 2'
        behaviour = 'digits'";
    let (mut world, hero, foe) = duel_under(game().behaviour("digits", Digits).build(content(toml)).unwrap());
    world.give(hero, "charm");
    world.give(foe, "charm");
    assert_eq!(world.strike(hero, foe, 0.0).mitigated, -1234.0);
}

#[test]
fn a_critical_step_rolls_its_chance_and_tags_the_hit() {
    let (mut world, hero, foe) = duel(
        "tags = ['Critical']
        [combat]
        vital = 'Health'
        calculation = { amount = 'hit.amount * 2', chance = '25%', tags = 'Critical' }",
    );
    let mut criticals = 0;
    for _ in 0..1000 {
        let report = world.strike(hero, foe, 0.01);
        assert_eq!(report.dealt, if report.has_tag("Critical") { 0.02 } else { 0.01 });
        criticals += i32::from(report.has_tag("Critical"));
    }
    assert!((200..300).contains(&criticals), "{criticals}");
}

#[test]
fn immunity_to_a_tag_covers_those_beneath_it_and_spares_the_shield() {
    let (mut world, hero, foe) =
        duel(&format!("{SHIELD}effects.ward = {{ duration = 9, immune_to = 'Damage' }}"));
    world.give(foe, "ward");
    world.give(foe, "shield");
    let report = world.hit(foe, Hit::damage(10.0).tag("Damage.Ice")).unwrap();
    assert_eq!((report.outcome, parts(&report)), (HitOutcome::Immune, [10.0, 10.0, 0.0, 0.0, 0.0]));
    assert_eq!(world.strike(hero, foe, 40.0).absorbed, 30.0);
}

#[test]
fn the_invincible_refuse_damage_and_harmful_effects_but_take_healing() {
    let (mut world, hero, foe) =
        duel("effects = { curse = { duration = 9, tags = 'Harmful' }, blessing = { duration = 9 } }");
    world.put(foe, Health, 50.0);
    world.add_tag(foe, "Invincible").unwrap();
    assert_eq!(world.strike(hero, foe, 10.0).outcome, HitOutcome::Invincible);
    assert_eq!(world.apply(foe, "curse", hero), Ok(Applied::Blocked(Blocked::Invincible)));
    world.give(foe, "blessing");
    world.hit(foe, Hit::heal(10.0)).unwrap();
    assert_eq!(world.health(foe), 60.0);
}

#[test]
fn only_a_direct_change_bypasses_the_pipeline() {
    let (mut world, _, foe) =
        duel(&format!("{SHIELD}effects.toll.on_apply.change = {{ attribute = 'Health', amount = -10 }}"));
    world.add_tag(foe, "Invincible").unwrap();
    world.give(foe, "shield");
    world.give(foe, "toll");
    assert_eq!(world.health(foe), 90.0);
}

#[test]
fn healing_has_scales_of_its_own_and_overflows_into_a_shield() {
    let (mut world, hero, foe) = duel(
        "effects.barrier = { duration = 9, shield = 'hit.overkill' }
        [combat]
        vital = 'Health'
        outgoing = { attribute = 'Dealt', kind = 'heal' }",
    );
    world.put(hero, Dealt, 2.0);
    world.strike(hero, foe, 30.0);
    world.hit(foe, Hit::heal(5.0).by(hero).overflow("barrier")).unwrap();
    assert_eq!((world.health(foe), world.effect_names(foe)), (80.0, vec![]));
    let report = world.hit(foe, Hit::heal(25.0).by(hero).overflow("barrier")).unwrap();
    assert_eq!(parts(&report), [25.0, -25.0, 0.0, 20.0, 30.0]);
    assert_eq!(world.strike(foe, foe, 35.0).absorbed, 30.0);
}

#[test]
fn a_tick_carries_its_own_tags_and_its_effects() {
    let (mut world, hero, foe) = duel(
        "[effects.burn]
        duration = 1
        period = 1
        tags = 'Harmful'
        on_tick.damage = { amount = 5, tags = 'Damage.Fire' }",
    );
    world.apply(foe, "burn", hero).unwrap();
    world.advance(secs(1.0));
    let hit = world.drain_events().find(|event| matches!(event.kind, EventKind::Hit(_))).unwrap();
    assert_eq!(hit.to_string(), "actor 1 loses 5 Health [Damage.Fire, Harmful] from actor 0");
}

#[test]
fn emptying_another_pool_kills_nobody() {
    let (mut world, _, foe) = duel("");
    let report = world.hit(foe, Hit::damage(130.0).pool(Mana)).unwrap();
    assert_eq!((report.outcome, report.overkill), (HitOutcome::Landed, 30.0));
    assert_eq!((world.mana(foe), world.health(foe)), (0.0, 100.0));
}

#[test]
fn a_senseless_hit_is_refused_and_changes_nothing() {
    let (mut world, hero, foe) = duel("");
    world.despawn(hero).unwrap();
    let before = world.clone();
    let mut refusal = |hit| world.hit(foe, hit).unwrap_err().to_string();
    assert_eq!(refusal(Hit::damage(-1.0)), "the amount is negative");
    assert_eq!(refusal(Hit::heal(-1.0)), "the amount is negative");
    assert_eq!(refusal(Hit::damage(f32::NAN)), "the amount is NaN or infinite");
    assert_eq!(refusal(Hit::damage(1.0).by(hero)), "actor 0 has been despawned");
    assert!(refusal(Hit::damage(1.0).tag("Damage.Fir")).contains("Damage.Fire"));
    assert!(refusal(Hit::damage(1.0).pool(Attack)).contains("pool"));
    assert!(world == before);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::with_cases(64) })]

    /// Each step is: healing or damage, its amount, a new shield, the multiplier, armour, resistance.
    #[test]
    fn a_reports_parts_add_up_and_match_a_naive_model(
        steps in prop::collection::vec(
            (prop::bool::weighted(0.3), 0..9000, prop::bool::weighted(0.3), 0..300, -500..2000, -50..=100),
            1..30,
        ),
    ) {
        let (mut world, hero, foe) = duel(&format!("{SHIELD}{SCALES}"));
        let (mut health, mut shields) = (100.0_f64, 0.0_f64);
        for (heals, amount, adds_shield, dealt, armour, resist) in steps {
            let [amount, dealt, armour, resist] = [amount, dealt, armour, resist].map(|n| f64::from(n) / 100.0);
            world.put(hero, Dealt, dealt as f32);
            world.put(foe, Armour, armour as f32);
            world.put(foe, Resist, resist as f32);
            if adds_shield {
                world.give(foe, "shield");
                shields += 30.0;
            }
            let hit = if heals { Hit::heal(amount as f32) } else { Hit::damage(amount as f32) };
            let report = world.hit(foe, hit.by(hero)).unwrap();

            let landed = if heals { amount } else { (amount * dealt - armour).max(0.0) * (1.0 - resist) };
            let absorbed = if heals { 0.0 } else { landed.min(shields) };
            let moved = (landed - absorbed).min(if heals { 100.0 - health } else { health });
            (health, shields) = (if heals { health + moved } else { health - moved }, shields - absorbed);
            let expected = [amount, amount - landed, absorbed, moved, landed - absorbed - moved];
            let found = parts(&report).map(f64::from);
            prop_assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?} {expected:?}");
            prop_assert!((found[0] - found[1] - found[2..].iter().sum::<f64>()).abs() < 1e-3);
            prop_assert!(found[2..].iter().all(|&part| part >= 0.0));
            prop_assert!((f64::from(world.health(foe)) - health).abs() < 1e-3);
            prop_assert_eq!(report.outcome == HitOutcome::Killed, health < 1e-9);
            if report.outcome == HitOutcome::Killed {
                world.revive(foe, 1.0).unwrap();
                health = 100.0;
            }
        }
    }
}

#[test]
fn the_last_steps_round_what_the_target_scaled() {
    let (mut world, hero, _) = duel(
        "[combat]
        vital = 'Health'
        incoming = 'Dealt'
        finally = ['floor(hit.amount)', { amount = 'ceil(hit.amount)', kind = 'heal' }]
        [effects.ward]
        duration = 9
        shield = 4
        modifiers = { attribute = 'Dealt', amount = 0.5 }",
    );
    give(&mut world, hero, "ward");
    let report = world.hit(hero, Hit::damage(7.0)).unwrap();
    assert_eq!((report.absorbed, report.dealt), (4.0, 6.0));
    assert_eq!(world.hit(hero, Hit::heal(1.2)).unwrap().dealt, 2.0);
}
