//! What reactions hear, and their gates.

use attr_core::{content::Trigger, prelude::*};

use crate::harness::*;

const COUNTER: &str = r#"
effects.counter = { duration = "forever", reactions = { on = "hit_taken", chance = { pseudo = "25%" }, then.cue = "counter" } }
"#;

#[test]
fn a_pseudo_chance_starts_low_becomes_certain_and_averages_what_it_says() {
    let (mut world, a, b) = duel(COUNTER);
    give(&mut world, b, "counter");
    let (tries, mut since, mut gaps) = (40_000, 0, Vec::new());
    for _ in 0..tries {
        since += 1;
        strike(&mut world, a, b, 0.0);
        if world.drain_events().any(|event| matches!(event.kind, EventKind::Cue(_))) {
            gaps.push(std::mem::take(&mut since));
        }
    }
    // Each within four standard deviations.
    let first_tries = gaps.iter().filter(|&&gap| gap == 1).count() as f64 / gaps.len() as f64;
    assert!((first_tries - 0.0847).abs() < 0.012, "{first_tries}");
    assert!((gaps.len() as f64 / f64::from(tries) - 0.25).abs() < 0.005, "{}", gaps.len());
    assert!((10..=12).contains(gaps.iter().max().unwrap()));
    assert_survives(&world);
    let written = serde_json::to_string(world.rules().content()).unwrap();
    assert_eq!(&serde_json::from_str::<Content>(&written).unwrap(), world.rules().content());
}

#[test]
fn after_any_cast_the_next_attack_deals_more_once() {
    let (mut world, a, b) = duel(
        r#"
        abilities.spell = {}
        abilities.attack = { tags = "Attack", delivery = "target", on_hit = [{ damage = 10 }, { damage = 10 }] }
        [effects.sheen]
        duration = "forever"
        reactions = { on = "cast", when.ability.names = "spell", cooldown = 1.5, then.apply = { effect = "charged", to = "holder" } }
        [effects.charged]
        duration = 10
        stacking = 1
        reactions = { on = "hit_dealt", when.hit = "Attack", then.damage = 100, spends = 1 }
        "#,
    );
    give(&mut world, a, "sheen");
    for (pause, total) in [(0.0, 120.0), (1.0, 140.0), (0.5, 260.0)] {
        wait(&mut world, pause);
        cast(&mut world, a, "spell", ());
        cast(&mut world, a, "attack", b);
        assert_eq!(wounds(&world, b), total);
    }
}

#[test]
fn every_third_card_gives_energy() {
    let (mut world, a, b) = duel(
        r#"
        effects.energy.on_apply.change = { attribute = "Combo", amount = 1 }
        abilities.twin = { tags = "Card", delivery = "target", on_hit = [{ damage = 1 }, { damage = 1 }] }
        abilities.potion = {}
        [effects.relic]
        duration = "forever"
        reactions = { on = "cast", when.ability = "Card", every = 3, then.apply = { effect = "energy", to = "holder" } }
        "#,
    );
    give(&mut world, a, "relic");
    for energy in [0.0, 0.0, 1.0, 1.0, 1.0, 2.0] {
        cast(&mut world, a, "potion", ());
        cast(&mut world, a, "twin", b);
        assert_eq!(value(&world, a, Stat::Combo), energy);
        assert_survives(&world);
    }
}

#[test]
fn blocks_the_next_three_hits_and_a_recast_restores_them() {
    let (mut world, a, b) = duel(
        r#"
        abilities.refract.on_activate.apply = { effect = "refraction", stacks = 3 }
        abilities.flurry = { delivery = "target", on_hit = [{ damage = 1 }, { damage = 2 }, { damage = 4 }, { damage = 8 }] }
        [effects.refraction]
        duration = 20
        stacking = 3
        modifiers = { attribute = "Taken", operator = "set", amount = 0 }
        reactions = { on = "hit_taken", procs = true, spends = 1 }
        "#,
    );
    cast(&mut world, b, "refract", ());
    strike(&mut world, a, b, 50.0);
    assert_eq!(world.actor(b).unwrap().effect("refraction").unwrap().stacks(), 2);
    cast(&mut world, b, "refract", ());
    cast(&mut world, a, "flurry", b);
    assert_eq!((wounds(&world, b), effects_on(&world, b).len()), (8.0, 0));
}

#[test]
fn negates_only_the_next_debuff() {
    let (mut world, a, b) = duel(
        r#"
        effects.weak = { duration = 5, tags = "Debuff" }
        effects.frail = { duration = 5, tags = "Debuff" }
        effects.fizzle = { duration = 5, tags = "Debuff", requires = "Dead" }
        effects.artifact = { duration = "forever", blocks = "Debuff", reactions = { on = "effect_blocked", spends = 1 } }
        abilities.hex = { delivery = "target", on_hit = [{ apply = "fizzle" }, { apply = "weak" }, { apply = "frail" }] }
        "#,
    );
    give(&mut world, b, "artifact");
    let mut twice = world.clone();
    cast(&mut world, a, "hex", b);
    assert_eq!(effects_on(&world, b), ["frail"]);
    give(&mut twice, b, "artifact");
    cast(&mut twice, a, "hex", b);
    assert_eq!(effects_on(&twice, b), [""; 0], "each blocks one");
}

fn take_turn(world: &mut World<Stat>, actor: ActorId) {
    world.begin_turn(actor).unwrap();
    assert_survives(world);
    world.end_turn(actor).unwrap();
}

#[test]
fn poison_deals_its_stacks_at_each_turn_start_and_the_poisoner_gets_the_kill() {
    let (mut world, a, b) = duel(
        r#"
        abilities.dose = { delivery = "target", on_hit.apply = { effect = "poison", stacks = 5 } }
        [effects.poison]
        duration = "forever"
        stacking = 99
        reactions = { on = "turn_start", then.damage = { amount = "stacks", to = "holder" }, spends = 1 }
        "#,
    );
    strike(&mut world, b, b, 985.0);
    cast(&mut world, a, "dose", b);
    _ = world.drain_events();
    for _ in 0..5 {
        take_turn(&mut world, a);
        take_turn(&mut world, b);
    }
    assert!(lines(&mut world.clone()).contains(&"actor 1 is killed by actor 0".into()));
    assert_eq!(hits_dealt(&mut world), [5.0, 4.0, 3.0, 2.0, 1.0].map(|dealt| (b, dealt)));
}

#[test]
fn block_holds_through_the_enemys_turn() {
    let (mut world, a, b) = duel(
        r#"
        effects.block = { duration = "forever", shield = 10, reactions = { on = "turn_start", spends = "stacks" } }
        effects.plating = { duration = "forever", reactions = { on = "turn_end", then.apply = "block" } }
        "#,
    );
    give(&mut world, a, "plating");
    take_turn(&mut world, a);
    world.begin_turn(b).unwrap();
    strike(&mut world, b, a, 4.0);
    world.end_turn(b).unwrap();
    assert_eq!((wounds(&world, a), effects_on(&world, a)), (0.0, vec!["plating", "block"]));
    world.begin_turn(a).unwrap();
    assert_eq!(effects_on(&world, a), ["plating"]);
}

#[test]
fn sleep_ends_on_a_burn_that_a_reaction_applied() {
    let (mut world, a, b) = duel(
        r#"
        effects.sleep = { duration = 9, reactions = { on = "hit_taken", procs = true, spends = 1 } }
        effects.burn = { duration = 3, period = 1, on_tick.damage = 1 }
        effects.ignite = { duration = "forever", reactions = { on = "hit_dealt", procs = true, then.apply = "burn" } }
        "#,
    );
    give(&mut world, a, "ignite");
    strike(&mut world, a, b, 10.0);
    give(&mut world, b, "sleep");
    wait(&mut world, 1.0);
    assert_eq!(effects_on(&world, b), ["burn"], "and the burn does not light another");
    wait(&mut world, 9.0);
    assert_eq!(wounds(&world, b), 13.0);
}

#[test]
fn the_third_hit_in_a_row_on_one_target_deals_more() {
    let (mut world, [a, b, c]) = fight(
        r#"
        effects.bolts = { duration = "forever", reactions = { on = "hit_dealt", then.apply = "ring" } }
        [effects.ring]
        duration = 4
        stacking = { limit = 3, per = "source", holders = 1 }
        on_full_stacks = [{ damage = 50 }, { dispel = { effects.names = "ring", from_source = true } }]
        "#,
        [0, 1, 1],
    );
    give(&mut world, a, "bolts");
    [b, b, c, b, b].into_iter().for_each(|target| strike(&mut world, a, target, 1.0));
    assert_eq!(wounds(&world, b), 4.0);
    strike(&mut world, a, b, 1.0);
    assert_eq!(wounds(&world, b), 55.0);
}

#[test]
fn the_holder_cheats_death_once_a_minute() {
    let (mut world, a, b) = duel(
        r#"
        effects.buff.duration = 500
        effects.cheat = { duration = "forever", reactions = { on = "dying", cooldown = 60 } }
        effects.bounty = { duration = "forever", reactions = { on = "kill", then.change = { attribute = "Combo", amount = 1, to = "holder" } } }
        "#,
    );
    [(a, "bounty"), (b, "buff"), (b, "cheat")]
        .into_iter()
        .for_each(|(actor, name)| _ = give(&mut world, actor, name));
    for pause in [60.0, 59.0] {
        strike(&mut world, a, b, 5000.0);
        assert_eq!((value(&world, b, Stat::Health), effects_on(&world, b)), (1.0, vec!["buff", "cheat"]));
        assert_eq!(value(&world, a, Stat::Combo), 0.0);
        wait(&mut world, pause);
    }
    strike(&mut world, a, b, 5000.0);
    assert_eq!((world.actor(b).unwrap().is_dead(), value(&world, a, Stat::Combo)), (true, 1.0));
}

#[test]
fn thorns_that_answer_procs_end_their_exchange() {
    let (mut world, a, b) = duel(
        "effects.thorns = { duration = 9, reactions = { on = 'hit_taken', procs = true, then.damage = 'hit.dealt' } }",
    );
    [a, b].into_iter().for_each(|actor| _ = give(&mut world, actor, "thorns"));
    strike(&mut world, a, b, 10.0);
    assert_eq!(hits_dealt(&mut world), [(b, 10.0), (a, 10.0), (b, 10.0)]);
}

#[test]
fn holder_and_other_are_the_same_on_both_sides_of_a_hit() {
    for (on, holds) in [("hit_taken", 1), ("hit_dealt", 0)] {
        let (mut world, actors) = fight(
            &format!(
                r#"
                [effects.e]
                duration = 9
                [effects.e.reactions]
                on = "{on}"
                when = {{ other = "Status.Burning", holder.none = "Status.Burning", test = "holder.Attack < other.Attack" }}
                then.damage = {{ amount = "holder.Attack + other.Attack / 10", to = "other" }}
                "#
            ),
            [0, 1],
        );
        let (holder, other) = (actors[holds], actors[1 - holds]);
        give(&mut world, holder, "e");
        set_base(&mut world, holder, Stat::Attack, 7.0);
        strike(&mut world, actors[0], actors[1], 0.0);
        world.add_tag(other, "Status.Burning").unwrap();
        strike(&mut world, actors[0], actors[1], 0.0);
        assert_eq!((wounds(&world, holder), wounds(&world, other)), (0.0, 17.0), "{on}");
    }
}

/// What the first actor's count comes to, if its reaction adds `amount` for each of these triggers.
fn heard(reaction: &str, amount: &str, act: impl Fn(&mut World<Stat>, ActorId, ActorId)) -> f64 {
    let (mut world, a, b) = duel(&format!(
        r#"
        variables.Heard = 0
        effects.stun = {{ duration = 1, tags = "Debuff", grants = "Status.Stun" }}
        effects.plain = {{}}
        abilities.slow = {{ cast_time = 1, costs = {{ pool = "Mana", amount = 100 }}, on_activate.signal = {{ tag = "Card", amount = 4 }} }}
        [effects.ear]
        duration = "forever"
        reactions = {{ {reaction}, then.change = {{ attribute = "Heard", amount = "{amount}", to = "holder" }} }}
        "#
    ));
    give(&mut world, a, "ear");
    act(&mut world, a, b);
    assert_survives(&world);
    variable(&world, a, "Heard")
}

#[test]
fn each_trigger_is_heard_by_its_side_alone() {
    let stuns = |world: &mut World<Stat>, a, b| {
        for (to, name, from) in
            [(a, "stun", b), (a, "plain", b), (b, "stun", a), (b, "stun", a), (b, "stun", a)]
        {
            world.apply(to, name, from).unwrap();
        }
        wait(world, 1.0);
    };
    assert_eq!(heard("on = 'effect_gained'", "1", stuns), 2.0);
    assert_eq!(heard("on = 'effect_gained', when.effect = 'Debuff'", "1", stuns), 1.0);
    assert_eq!(heard("on = 'effect_given'", "1", stuns), 3.0);
    assert_eq!(heard("on = 'effect_lost'", "end.expired + 10 * end.dispelled", stuns), 1.0);
    assert_eq!(heard("on = 'tag_gained', when.tag = 'Status'", "1", stuns), 1.0);
    assert_eq!(heard("on = 'tag_lost', when.tag = ['Status.Stun', 'Dead']", "1", stuns), 1.0);

    let heals = |world: &mut World<Stat>, a, b| {
        for (to, amount, from) in [(a, 1.0, b), (b, 10.0, a), (a, 100.0, a)] {
            world.hit(to, Hit::heal(amount).by(from)).unwrap();
        }
    };
    assert_eq!(heard("on = 'heal_taken'", "hit.amount", heals), 101.0);
    assert_eq!(heard("on = 'heal_dealt'", "hit.amount", heals), 110.0);

    let casts = |world: &mut World<Stat>, a, b| {
        cast(world, a, "slow", ());
        world.cancel(world.actor(a).unwrap().ability("slow").unwrap().id()).unwrap();
        cast(world, a, "slow", ());
        wait(world, 1.0);
        world.signal(a, "Attack", 30.0, b).unwrap();
        strike(world, b, a, 5.0);
    };
    assert_eq!(heard("on = 'cast_started'", "1", casts), 2.0);
    assert_eq!(heard("on = 'cast'", "1", casts), 1.0);
    assert_eq!(heard("on = 'signal'", "signal.amount", casts), 34.0);
    assert_eq!(heard("on = 'signal', when.tag = 'Card'", "signal.amount", casts), 4.0);
    assert_eq!(heard("on = 'depleted'", "change.from", casts), 100.0);
    assert_eq!(heard("on = 'changed', when.attribute = 'Health'", "change.amount", casts), -5.0);
    assert_eq!(heard("on = 'changed'", "1", casts), 2.0, "it does not answer its own change");
}

#[test]
fn a_reaction_to_a_lost_effect_can_bring_it_back_again_and_again() {
    let (mut world, a, _) = duel(
        r#"
        effects.veil = { duration = 1, on_apply.damage = 1 }
        effects.weaver = { duration = 9, reactions = { on = "effect_lost", when.effect.names = "veil", then.apply = { effect = "veil", to = "holder" } } }
        "#,
    );
    ["weaver", "veil"].into_iter().for_each(|name| _ = give(&mut world, a, name));
    wait(&mut world, 3.5);
    assert_eq!(wounds(&world, a), 4.0);
}

#[test]
fn a_behaviour_hears_a_reaction_and_writes_its_effects_variables() {
    struct Ledger;
    impl Behaviour<Stat> for Ledger {
        fn on_event(&self, world: &mut World<Stat>, event: &Event<Stat>) -> Result<(), WorldError> {
            if let EventKind::Reacted {
                trigger: Trigger::Changed, effect: Some(id), subject, amount, ..
            } = &event.kind
            {
                assert_eq!(subject.as_deref(), Some("Health"));
                world.set_effect_variable(*id, "sum", world.effect(*id)?.variable("sum")? + amount)?;
            }
            Ok(())
        }
    }
    let toml = "effects.e = { duration = 9, variables.sum = 0, reactions = { on = 'changed', behaviour = 'ledger' } }";
    let mut world = World::new(game().behaviour("ledger", Ledger).build(content(toml)).unwrap(), 0);
    let a = world.spawn(&FIGHTER, Team(0)).unwrap();
    let effect = give(&mut world, a, "e");
    [3.0, 4.0].into_iter().for_each(|amount| strike(&mut world, a, a, amount));
    assert_eq!(world.effect(effect).unwrap().variable("sum"), Ok(-7.0));
}

#[test]
fn mistakes_in_reactions_say_what_to_write() {
    for (reaction, words) in [
        (
            "on = 'cast', when.hit = 'Card'",
            "`hit` has no meaning `on` \"cast\", which takes `holder`, `other`, `ability`",
        ),
        ("on = 'turn_start', then.damage = { amount = 1, to = 'other' }", "has no other side"),
        ("on = 'cast', then.damage = 'hit.dealt'", "there is no hit"),
        ("on = 'kill', then.damage = 'change.to'", "`on` \"changed\""),
        ("on = 'kill', chance = { psuedo = 0.2 }", "`{ pseudo = \"25%\" }`"),
        ("on = 'kill', chance = { pseudo = 25 }", "from 0 to 1"),
        ("on = 'kill', every = 0", "1 or more"),
    ] {
        assert_refused(&format!("effects.e = {{ duration = 1, reactions = {{ {reaction} }} }}"), words);
    }
    assert_refused("[combat]\nreactions = { on = 'cast', spends = 1 }", "outside an effect");
    assert_refused("[combat]\ncalculation = { amount = 1, when.holder = 'Dead' }", "only for a reaction");
}

#[test]
fn a_reaction_by_the_other_side_has_that_sides_values_even_once_it_is_gone() {
    let toml = r#"
        variables.Souls = 0
        effects.bleed = { duration = 1, period = 1, on_tick.damage = 1 }
        [effects.link]
        duration = "forever"
        reactions = { on = "hit_taken", by = "other", then.damage = { amount = "2 + source.Attack + source.Souls", to = "holder" } }
    "#;
    let (mut world, [attacker, holder, applier]) = fight(toml, [0, 1, 1]);
    set_base(&mut world, attacker, Stat::Attack, 30.0);
    world.set_variable(attacker, "Souls", 4.0).unwrap();
    world.set_variable(applier, "Souls", 50.0).unwrap();
    world.apply(holder, "link", applier).unwrap();
    world.apply(holder, "bleed", attacker).unwrap();
    world.despawn(attacker).unwrap();
    wait(&mut world, 1.0);
    world.hit(holder, Hit::damage(1.0)).unwrap();
    strike(&mut world, holder, holder, 1.0);
    let credited = world.drain_events().filter_map(|event| match &event.kind {
        EventKind::Hit(hit) if hit.dealt > 1.0 => Some((event.cause()?.instigator, hit.dealt)),
        _ => None,
    });
    assert_eq!(credited.collect::<Vec<_>>(), [(Some(attacker), 36.0), (None, 2.0), (Some(holder), 102.0)]);
}

#[test]
fn keys_that_do_not_fit_the_trigger_are_refused() {
    for (keys, words) in [
        ("on = 'turn_end', by = 'other'", "`other` is nobody on this trigger"),
        ("on = 'hit_taken', by = 'applier'", "outside an effect"),
        ("on = 'cast', at_once = true", "it is for hits, heals and blocked effects"),
        ("on = 'death', when.pool = 'Health'", "`pool` has no meaning `on` \"death\""),
        ("on = 'hit_taken', when.pool = 'Attack'", "`Attack` is not a pool"),
    ] {
        assert_refused(&format!("[combat]\nvital = 'Health'\nreactions = {{ {keys} }}"), words);
    }
}
