//! Named formulas and look-up tables.

use std::{fs, time::Duration};

use attr_core::{
    content::{Action, Magnitude, Vocabulary},
    files::Loader,
    net::{Client, ClientId, Server, Settings},
    prelude::*,
};

use crate::{problems, saving::Project, toml};

const NAMED: &str = "combat.vital = 'Health'
formulas.base = [10, 15, 25]
formulas.half = '50%'
formulas.power = 'formula.base + formula.half * source.Attack'
formulas.roll = 'random(1, 6)'
formulas.leech = 'hit.dealt / 2'
formulas.gift = 'given.power'
tables.steps = { at = [0, 0.3, 10], values = [1, 2, 4] }
tables.line = { at = [5, 25], values = [1, '50%'], interpolate = true }
tables.ranks = [7, 8, 9]
";

#[track_caller]
fn refused(text: &str, message: &str) {
    let found = problems(Loader::new().text("a.toml", &format!("{NAMED}{text}")));
    let [problem] = &found[..] else { panic!("{found:#?}") };
    assert!(problem.to_string().contains(message), "{problem}");
}

#[test]
fn names_and_tables_give_their_values() {
    let content = toml(NAMED);
    assert_eq!(content.check(&Vocabulary::default()), []);
    for (formula, expected) in [
        ("2 * formula.power", 2.0 * (15.0 + 20.0)),
        ("table.steps(-1)", 1.0),
        ("table.steps(0.29)", 1.0),
        ("table.steps(0.7 - 0.4)", 2.0),
        ("table.steps(1e9)", 4.0),
        ("table.steps(sqrt(-1))", 1.0),
        ("table.line(0)", 1.0),
        ("table.line(10)", 0.875),
        ("table.line(25)", 0.5),
        ("table.line(source.Attack)", 0.5),
        ("table.ranks(level)", 8.0),
        ("table.ranks(table.steps(0) + 1.9)", 8.0),
    ] {
        let read = |name: &str| if name == "level" { 2.0 } else { 40.0 };
        assert_eq!(content.preview(&formula.into(), read), Ok(expected), "{formula}");
    }
}

#[test]
fn a_preview_with_no_content_asks_for_them() {
    let read = |name: &str| [("formula.a", 3.0), ("table.b", 5.0)].iter().find(|it| it.0 == name).unwrap().1;
    assert_eq!(Magnitude::from("formula.a * table.b(1)").preview(read), Ok(15.0));
}

#[test]
fn a_named_formula_obeys_the_place_that_uses_it() {
    refused(
        "abilities.a.costs = { pool = 'Mana', amount = 'formula.roll' }",
        "in `formula.roll`: `random` cannot",
    );
    refused(
        "effects.a.on_apply.heal = 'formula.leech'",
        "effects.a.on_apply[0].heal.amount: `hit.dealt` is always 0",
    );
    refused(
        "regeneration = { pool = 'Mana', rate = 'Regen', delay = 'formula.gift' }",
        "no caller can supply `given.power`",
    );
    refused(
        "formulas.own = 'ability.x'\nabilities.a.stats.x = 1\nabilities.b.on_hit.heal = 'formula.own'",
        "this ability has no stat `x`",
    );
    refused("effects.a.chance = 'formula.half * 3'", "must be from 0 to 1");
    let allowed = "[effects.a]\nduration = 'formula.roll'\nreactions = { on = 'hit_dealt', then.heal = 'formula.leech' }";
    assert_eq!(toml(&format!("{NAMED}{allowed}")).check(&Vocabulary::default()), []);
}

#[test]
fn each_mistake_is_reported_once_with_what_to_write() {
    for (formula, message) in [
        ("formula.powr", "unknown formula `powr`; did you mean `power`?"),
        ("formula.xyzzy", "declare it in the top-level `formulas`"),
        ("table.step(1)", "did you mean `steps`?"),
        ("formulas.power", "did you mean `formula.power`?"),
        ("power", "the formula is `formula.power`"),
        ("steps(1)", "the table is `table.steps`"),
        ("table.steps", "as in `table.steps(level)`"),
        ("table.steps(1, 2)", "as in `table.steps(level)`"),
        ("formula.power(1)", "takes no arguments"),
    ] {
        refused(&format!("effects.a.on_apply.heal = '{formula}'"), message);
    }
    refused("formulas.a = 'levl'\neffects.a.on_apply.heal = 'formula.a'", "a.toml:11: formulas.a: in `levl`");
    refused("formulas.a = 'formula.b'\nformulas.b = '1 + formula.a'", "uses itself: b -> a -> b");
    refused("formulas.'a b' = 1", "formulas cannot read `a b`");
    refused("tables.a = []", "at least one of `values`");
    refused("tables.a = [1, 'level']", "only plain numbers");
    refused("tables.a = [1, inf]", "a finite number");
    refused("tables.a = { at = [1], values = [1, 2] }", "`at` has 1 numbers and `values` has 2");
    refused("tables.a = { at = [2, 2], values = [1, 2] }", "must rise, but 2 follows 2");
}

#[test]
fn formulas_that_grow_without_bound_meet_a_limit() {
    let chain = |length: usize, text: &str| {
        let line =
            |n: usize| format!("formulas.f{} = '{}'\n", n + 1, text.replace('@', &format!("formula.f{n}")));
        format!("formulas.f0 = 'level'\n{}", (0..length).map(line).collect::<String>())
    };
    refused(&chain(20, "@ + @"), "limit of 8192 characters");
    refused(&chain(40, "@"), "limit of 32");
    let uses = "'formula.long', ".repeat(10_100);
    let long = format!("formulas.long = 'level{}'", " ".repeat(1000));
    refused(&format!("{long}\nabilities.a.notifies = [{uses}]"), "limit of 10000000 bytes");
}

#[test]
fn edits_to_them_are_saved_in_place() {
    let mut project = Project::new(&[("a.toml", NAMED)]);
    let edit = project.save(|content| {
        *content.formulas.get_mut("roll").unwrap() = 3.into();
        content.tables.get_mut("ranks").unwrap().values[1] = 0.into();
    });
    edit.unwrap();
    let expected = NAMED.replace("'random(1, 6)'", "3").replace("7, 8", "7, 0");
    assert_eq!(fs::read_to_string(project.folder.path().join("a.toml")).unwrap(), expected);
}

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
enum Stat {
    Health,
    Attack,
}

#[derive(AttributeData, Clone, Debug)]
#[attribute(types = Stat)]
struct Fighter {
    #[attribute(min = 0, max = 1000, pool)]
    health: f32,
    #[attribute(replicate = "owner")]
    attack: f32,
}

#[test]
fn a_world_follows_a_named_formula_and_a_base_through_a_reload() {
    let text = format!(
        "{NAMED}effects.jab.on_apply.damage = 'formula.power * table.ranks(1)'\neffects.jab.chance = 'formula.half * 2'\n\
         effects.poke.extends = 'jab'"
    );
    let mut world = World::new(Rules::new::<Fighter>(toml(&text)).unwrap(), 1);
    let actor = world.spawn(&Fighter { health: 1000.0, attack: 4.0 }, Team(0)).unwrap();
    let poke = |world: &mut World<Stat>| {
        world.apply(actor, "poke", actor).unwrap();
        world.actor(actor).unwrap().get(Stat::Health)
    };
    assert_eq!(poke(&mut world), 1000.0 - 12.0 * 7.0);
    let chance = world.rules().content().effects.get("poke").unwrap().chance.clone().unwrap();
    assert_eq!(chance.preview(|_| 0.0), Ok(1.0));

    let mut edited = world.rules().content().clone();
    *edited.formulas.get_mut("base").unwrap() = 98.into();
    edited.effects.get_mut("jab").unwrap().on_apply = vec![Action::damage("formula.power")];
    world.reload(edited).unwrap();
    assert_eq!(poke(&mut world), 1000.0 - 84.0 - 100.0);
}

#[test]
fn a_named_formula_or_a_table_hides_what_it_reads() {
    let seen = |amount: &str| {
        let text = format!("{NAMED}effects.jab.on_apply.damage = '{amount}'");
        let rules = Rules::new::<Fighter>(toml(&text)).unwrap();
        let mut world = World::new(rules.clone(), 1);
        let actor = world.spawn(&Fighter { health: 30.0, attack: 4.0 }, Team(0)).unwrap();
        let mut server = Server::new(&mut world, Settings::default());
        let mut client = Client::new(rules, Settings::default());
        server.connect(ClientId(1));
        for _ in 0..3 {
            client.send(|bytes| server.receive(&mut world, ClientId(1), bytes).unwrap());
            world.apply(actor, "jab", actor).unwrap();
            server.advance(&mut world, Duration::from_millis(100));
            server.send(&mut world, |_, bytes| client.receive(bytes).unwrap());
        }
        format!("{:?}", client.drain_events().collect::<Vec<_>>())
    };
    // Each of these requests 12, which is more than the last hit can deal.
    let (hidden, public) = (seen("3 * source.Attack"), seen("12"));
    assert_ne!(hidden, public);
    assert_eq!(seen("formula.power"), hidden);
    assert_eq!(seen("3 + table.ranks(source.Attack)"), hidden);
    assert_eq!(seen("formula.base + 2"), public);
}
