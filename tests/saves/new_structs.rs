//! Saves that are loaded after the game's enum, structs or context have changed.

use attr_core::{
    prelude::*,
    save::{RestoreError, RestoreReport, SavedWorld},
};

use crate::{
    formats::{Format, clean, lines},
    harness::{content, secs},
};

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
enum Old {
    MaxHealth,
    Health,
    Regen,
    Attack,
}

#[derive(AttributeData)]
#[attribute(types = Old)]
struct Hero {
    #[attribute]
    max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    health: f32,
    #[attribute]
    regen: f32,
    #[attribute]
    attack: f32,
}

#[derive(AttributeData)]
#[attribute(types = Old)]
struct Trap {
    #[attribute]
    attack: f32,
}

#[derive(EffectContext, Clone, Debug, PartialEq)]
struct Blow {
    critical: bool,
    bounces: u8,
}

const CONTENT: &str = "
regeneration = { pool = 'Health', rate = 'Regen', period = 4 }
effects.poison = { duration = 9, period = 5, on_tick.damage = 'source.Attack' }
effects.rage = { duration = 9, modifiers = { attribute = 'Attack', amount = 'target.Attack' } }
effects.belt = { duration = 9, modifiers = { attribute = 'MaxHealth', amount = 20 } }
";

/// At 3 s, a hero with 110 of 120 health and twice 10 attack. It regains 4 at 4 s. At 5 s it is
/// hurt by the poison of a trap that had 7 attack and is gone.
fn old_save() -> (SavedWorld, ActorId) {
    let rules = Rules::builder().actor::<Hero>().actor::<Trap>().build(content(CONTENT)).unwrap();
    let mut world = World::new(rules, 0);
    let hero =
        world.spawn(&Hero { max_health: 100.0, health: 100.0, regen: 1.0, attack: 10.0 }, Team(0)).unwrap();
    let trap = world.spawn(&Trap { attack: 7.0 }, Team(1)).unwrap();
    world.apply(hero, "poison", Cause::by(trap).context(Blow { critical: true, bounces: 2 })).unwrap();
    ["rage", "belt"].into_iter().for_each(|name| _ = world.apply(hero, name, hero).unwrap());
    world.hit(hero, Hit::heal(10.0)).unwrap();
    world.despawn(trap).unwrap();
    world.advance(secs(3.0));
    (Format::Json.copy(&world.save()), hero)
}

/// Loads the old save into a game with these two structs, and its content with `edits`.
fn load<A, B, C>(edits: &[(&str, &str)]) -> (World<A::Attribute, C>, RestoreReport)
where
    A: AttributeData,
    B: AttributeData<Attribute = A::Attribute>,
    C: EffectContext,
{
    let toml = edits.iter().fold(CONTENT.to_owned(), |toml, (old, new)| toml.replace(old, new));
    let rules = Rules::builder().actor::<A>().actor::<B>().build(content(&toml)).unwrap();
    World::restore(rules, old_save().0).unwrap()
}

fn after_two_seconds<K: AttributeType, C: EffectContext, const N: usize>(
    mut world: World<K, C>,
    attributes: [K; N],
) -> [K::Value; N] {
    world.advance(secs(2.0));
    attributes.map(|attribute| world.get(old_save().1, attribute).unwrap())
}

#[test]
fn the_enum_may_be_reordered_and_its_attributes_and_structs_renamed() {
    #[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
    #[attribute(value = f64)]
    enum New {
        Power,
        Health,
        Recovery,
        MaxHealth,
    }

    #[derive(AttributeData)]
    #[attribute(types = New, alias = "Hero")]
    struct Knight {
        #[attribute(alias = "Attack")]
        power: f64,
        #[attribute(alias = "Regen")]
        recovery: f64,
        #[attribute(min = 0, max = max_health, pool)]
        health: f64,
        #[attribute]
        max_health: f64,
    }

    #[derive(AttributeData)]
    #[attribute(types = New, alias = "Trap")]
    struct Snare {
        #[attribute(alias = "Attack")]
        power: f64,
    }

    let world = clean(load::<Knight, Snare, Blow>(&[("Attack", "Power"), ("Regen", "Recovery")]));
    assert_eq!(after_two_seconds(world, [New::Health, New::Power]), [107.0, 20.0]);
}

#[test]
fn an_added_attribute_takes_its_default_or_0_clamped_even_in_captured_values() {
    #[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
    enum New {
        Scale,
        Level,
        Might,
        MaxHealth,
        Health,
        Regen,
        Attack,
    }

    #[derive(AttributeData)]
    #[attribute(types = New)]
    struct Hero {
        #[attribute(default = 3)]
        scale: f32,
        #[attribute(min = 2)]
        level: f32,
        #[attribute]
        max_health: f32,
        #[attribute(min = 0, max = max_health, pool)]
        health: f32,
        #[attribute]
        regen: f32,
        #[attribute]
        attack: f32,
    }

    #[derive(AttributeData)]
    #[attribute(types = New)]
    struct Trap {
        #[attribute]
        attack: f32,
        #[attribute(default = 1, formula = might + 2.0 * attack)]
        might: f32,
    }

    let edits = [("source.Attack", "source.Might"), ("target.Attack", "target.Scale * target.Level")];
    let (world, report) = load::<Hero, Trap, Blow>(&edits);
    assert_eq!(
        lines(&report),
        [
            "actor 0: Scale was not saved and has its default",
            "actor 0: Level was not saved and has its default"
        ]
    );
    assert_eq!(
        after_two_seconds(world, [New::Scale, New::Level, New::Attack, New::Health]),
        [3.0, 2.0, 16.0, 99.0]
    );
}

#[test]
fn a_removed_attribute_is_reported_wherever_it_was() {
    #[derive(AttributeData)]
    struct Hero {
        #[attribute]
        max_health: f32,
        #[attribute(min = 0, max = max_health, pool)]
        health: f32,
        #[attribute]
        attack: f32,
    }

    let (world, report) = load::<Hero, Hero, Blow>(&[("regeneration", "#")]);
    let expected = [
        "values were captured from a `Trap`, which the rules do not know",
        "`Regen` is no longer an attribute, and its captured values were dropped",
        "actor 0: `Regen` is no longer an attribute",
    ];
    assert_eq!(lines(&report), expected);
    assert_eq!(after_two_seconds(world, [HeroAttribute::Health]), [103.0]);
}

#[test]
fn a_pool_moves_once_when_struct_and_content_both_move_its_limit() {
    #[derive(AttributeData)]
    #[attribute(types = Old)]
    struct Hero {
        #[attribute(formula = max_health - 50.0)]
        max_health: f32,
        #[attribute(min = 0, max = max_health, pool)]
        health: f32,
        #[attribute]
        regen: f32,
        #[attribute]
        attack: f32,
    }

    let world = clean(load::<Hero, Trap, Blow>(&[("amount = 20", "amount = 70")]));
    assert_eq!(world.get(old_save().1, Old::Health), Ok(110.0));
}

#[test]
fn a_new_formula_alone_makes_conditions_be_looked_at() {
    #[derive(AttributeData)]
    #[attribute(types = Old, name = "Trap")]
    struct Blunt {
        #[attribute(formula = attack / 2.0)]
        attack: f32,
    }

    let toml = "effects.armed = { duration = 9, active_while.test = 'target.Attack > 5' }\n[combat]";
    let mut world = World::new(Rules::new::<Trap>(content(toml)).unwrap(), 0);
    let trap = world.spawn(&Trap { attack: 7.0 }, Team(0)).unwrap();
    let armed = world.apply(trap, "armed", ()).unwrap().id().unwrap();
    let world = clean(World::restore(Rules::new::<Blunt>(content(toml)).unwrap(), world.save()).unwrap());
    assert!(world.effect(armed).unwrap().is_suspended());
}

#[test]
fn a_changed_context_takes_what_it_can() {
    #[derive(EffectContext, Clone, Debug, PartialEq)]
    struct Shot {
        #[context(default = 1.5)]
        scale: f32,
        #[context(alias = "critical")]
        crit: bool,
    }

    let (world, report) = load::<Hero, Trap, Shot>(&[]);
    assert_eq!(lines(&report), ["the context has no place for the saved `bounces`"]);
    let poison = world.actor(old_save().1).unwrap().effect("poison").unwrap();
    assert_eq!(poison.cause().context, Shot { scale: 1.5, crit: true });
}

#[test]
fn an_actor_of_an_unknown_struct_is_an_error_that_says_what_to_do() {
    let rules = Rules::new::<Trap>(Content::default()).unwrap();
    let error = World::restore(rules, old_save().0).unwrap_err();
    assert!(matches!(&error, RestoreError::UnknownStruct { name, .. } if name == "Hero"));
    assert!(error.to_string().ends_with("give the struct that takes its place `alias = \"Hero\"`"));
}
