//! Hidden values stay out of the bytes, by whatever way they could get in.

use attr_core::{net::Settings, prelude::*, schema::Number};

use crate::{
    game::{ability, content},
    harness::{Link, Net, refusals},
};

#[derive(AttributeData, Clone, Debug)]
struct Spy {
    #[attribute(replicate = "never")]
    luck: f32,
    #[attribute(replicate = "owner")]
    gold: f32,
    #[attribute(min = 0, max = 5000, pool, replicate = "never")]
    sanity: f32,
    #[attribute(min = 0, max = 5000, pool, replicate = "owner")]
    mana: f32,
    #[attribute(formula = max_health + luck)]
    max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    health: f32,
    #[attribute(min = 0, max = luck, pool)]
    focus: f32,
    #[attribute]
    speed: f32,
}

use SpyAttribute as Stat;

#[derive(EffectContext, Clone, Debug, PartialEq)]
struct Note {
    odds: f32,
}

const LUCK: f32 = 123.456;
const SANITY: f32 = 3456.78;
/// The first spy's, and then the second's.
const GOLD: [f32; 2] = [234.567, 345.678];
const MANA: [f32; 2] = [2345.67, 1234.56];

const TOML: &str = r#"
[combat]
vital = "Health"
calculation = [{ amount = "hit.amount - target.Luck" }, { writes = { field = "odds", value = "target.Luck" } }]

[effects]
lucky = { duration = 9, modifiers = [{ attribute = "Speed", amount = "source.Luck" }, { attribute = "Luck", amount = 0 }] }
rich = { duration = 9, modifiers = { attribute = "Speed", amount = "source.Gold" } }
envy = { duration = 9, modifiers = { attribute = "Speed", amount = "target.Luck" } }
passed = { duration = 9, shield = "given.amount", modifiers = { attribute = "Speed", amount = "given.amount" } }
stolen = { duration = 9, modifiers = { attribute = "Speed", amount = "given.loot" } }
ward = { duration = 9, shield = "source.Gold" }
echo = { duration = 9, reactions = { on = "hit_taken", then.apply = { effect = "mark", to = "source" } } }
mark = { duration = 9 }
sturdy = { duration = 1, modifiers = { attribute = "MaxHealth", amount = 50 } }

[abilities]
hex = { stats = { power = "source.Luck", price = "source.Gold" }, delivery = "target", on_hit = [{ apply = "lucky" }, { apply = "rich" }, { apply = "envy" }, { apply = { effect = "passed", given.amount = "ability.power" } }, { apply = { effect = "stolen", to = "source", given.loot = "target.Gold" } }] }
dart = { stats = { power = "source.Luck", price = "source.Gold" }, duration = 2, delivery.projectiles = { speed = 1, range = 9 } }
rave = { cast_time = 0.5, costs = { pool = "Sanity", amount = 4000 } }
splurge = { cast_time = 0.5, costs = { pool = "Mana", amount = 1000 } }
pray = { cooldown = 5, costs = { pool = "Sanity", amount = 1 }, cast_time = 0.5 }
brace = { on_hit.apply = "sturdy", costs = { pool = "Health", amount = 10 } }

[ability_sets]
all = ["hex", "dart", "rave", "splurge", "pray", "brace"]
"#;

fn spies() -> (Net<Stat, Note>, ActorId, ActorId) {
    let mut world =
        World::new(Rules::builder().actor::<Spy>().build(content(TOML)).unwrap(), 0x1234_5678_9ABC_DEF0);
    let [a, b] = [0, 1].map(|team| {
        let (gold, mana) = (GOLD[team], MANA[team]);
        let spy = Spy {
            luck: LUCK,
            gold,
            sanity: SANITY,
            mana,
            max_health: 900.0,
            health: 1000.0,
            focus: 7.0,
            speed: 10.0,
        };
        world.spawn(&spy, Team(team as u32)).unwrap()
    });
    [a, b].into_iter().for_each(|spy| _ = world.grant_set(spy, "all").unwrap());
    let mut net = Net::new(world, Settings::default(), 1);
    [Some(a), Some(b), None].into_iter().for_each(|spy| net.join(spy, Link::slow(100)));
    net.warm_up();
    (net, a, b)
}

fn holds(messages: &[Vec<u8>], number: f32) -> bool {
    let forms = [&number.to_le_bytes()[..], &number.to_f64().to_le_bytes(), &f64::from(number).to_le_bytes()];
    messages
        .iter()
        .any(|message| forms.iter().any(|form| message.windows(form.len()).any(|bytes| bytes == *form)))
}

#[test]
fn a_client_can_tell_a_hidden_value_from_a_zero() {
    let (net, a, b) = spies();
    let hidden = |world: &World<Stat, Note>, spy| {
        [Stat::Luck, Stat::Gold, Stat::Speed].map(|stat| world.actor(spy).unwrap().is_hidden(stat))
    };
    assert_eq!(hidden(net.seen(0), a), [true, false, false]);
    assert_eq!(hidden(net.seen(0), b), [true, true, false]);
    assert_eq!(hidden(&net.world, b), [false; 3]);
}

#[test]
fn hidden_values_never_reach_the_bytes() {
    let (mut net, a, b) = spies();
    net.world.apply(b, "echo", a).unwrap();
    net.world.hit(b, Hit::damage(200.0).by(a)).unwrap();
    for (pool, all) in [(Stat::Sanity, SANITY), (Stat::Mana, MANA[1])] {
        net.world.hit(b, Hit::damage(9000.0).pool(pool).by(a)).unwrap();
        net.world.attributes_mut(b).unwrap().set_pool(pool, all).unwrap();
    }
    for name in ["hex", "dart", "rave"] {
        let key = ability(&net.world, a, name);
        net.client(0).cast(key, Cause::at(b)).unwrap();
    }
    net.world.apply(b, "ward", a).unwrap();
    net.run(0.5);
    net.world.hit(b, Hit::damage(600.0).by(a)).unwrap();
    net.world.attributes_mut(b).unwrap().set_pool(Stat::Mana, 3000.0).unwrap();
    net.world.cast(ability(&net.world, b, "splurge"), ()).unwrap();
    net.world.attributes_mut(b).unwrap().set_pool(Stat::Mana, 987.654).unwrap();
    net.run(1.0);
    net.assert_converges();
    assert!(
        ["lucky", "rich", "envy", "mark"].iter().all(|name| net
            .seen(1)
            .actor(b)
            .unwrap()
            .effect(name)
            .is_some())
    );

    for (place, player) in net.players.iter().enumerate() {
        assert!(!holds(&player.heard, LUCK) && !holds(&player.heard, SANITY), "client {place}");
        for spy in 0..2 {
            assert_eq!(
                [GOLD[spy], MANA[spy]].map(|number| holds(&player.heard, number)),
                [spy == place; 2],
                "client {place}"
            );
        }
        assert_eq!(holds(&player.heard, 987.654), place == 1);
    }
    assert_eq!(refusals(&net.players[0].notices)[0].to_string(), "needs more Sanity");
}

#[test]
fn what_is_sent_does_not_depend_on_a_hidden_pool_or_on_the_random_state() {
    let heard = |sanity, rolls| {
        let (mut net, a, b) = spies();
        net.world.attributes_mut(a).unwrap().set_pool(Stat::Sanity, sanity).unwrap();
        (0..rolls).for_each(|_| _ = net.world.random());
        for name in ["hex", "dart", "rave", "pray"] {
            let key = ability(&net.world, a, name);
            net.client(0).cast(key, Cause::at(b)).unwrap();
        }
        net.run(2.0);
        net.players.into_iter().map(|player| player.heard).collect::<Vec<_>>()
    };
    assert_eq!(heard(100.0, 0), heard(200.0, 5));
}

#[test]
fn a_hidden_attribute_reads_zero_and_one_derived_from_it_is_the_servers() {
    let (mut net, a, b) = spies();
    net.world.apply(a, "lucky", b).unwrap();
    net.run(0.5);
    let read =
        |place| Stat::ALL.iter().map(|&stat| net.seen(place).get(a, stat).unwrap()).collect::<Vec<_>>();
    assert_eq!(read(0), [0.0, GOLD[0], 0.0, MANA[0], 1023.456, 1000.0, 7.0, 133.456]);
    assert_eq!(read(1), [0.0, 0.0, 0.0, 0.0, 1023.456, 1000.0, 7.0, 133.456]);
    assert_eq!(
        net.seen(0).actor(a).unwrap().explain(Stat::MaxHealth).to_string(),
        "Max health: 1023.456\n  base 1023.456"
    );
}

#[test]
fn a_prediction_leaves_what_depends_on_a_hidden_value_to_the_server() {
    let (mut net, a, _) = spies();
    let [brace, pray] = ["brace", "pray"].map(|name| ability(&net.world, a, name));
    [brace, pray].into_iter().for_each(|key| net.client(0).cast(key, ()).unwrap());
    let read =
        |net: &Net<_, _>| [Stat::Health, Stat::MaxHealth].map(|stat| net.seen(0).get(a, stat).unwrap());
    assert_eq!((read(&net), net.seen(0).ability(pray).unwrap().stage()), ([990.0, 1023.456], None));
    net.run(0.3);
    assert_eq!(read(&net), [990.0, 1073.456]);
    net.run(1.0);
    let lines: Vec<_> = net.players[0]
        .events
        .iter()
        .map(ToString::to_string)
        .filter(|line| line.contains("pray ends"))
        .collect();
    assert_eq!(lines, ["actor 0's pray ends: finished"]);
    net.assert_converges();
}
