//! How cost grows at ten times the size.

#[cfg(feature = "recent")]
mod auras;

use std::{fmt::Write, hint::black_box, time::Duration};

use attr_core::{files::Loader, prelude::*};

use crate::{
    characters::{
        attr::{Hero, HeroAttribute},
        work::bases,
    },
    frame::attr::{Caster, frames},
    harness::{ATTR, Goal, Row},
    report::Report,
};

pub const SMALL: &str = "a tenth";
/// Ten times the work, with room for the larger size falling out of a cache.
pub const LINEAR: Goal = Goal::Within(20.0, SMALL);
const CONSTANT: Goal = Goal::Within(2.0, SMALL);

/// Runs `work` at `size` and at a tenth of it. A pass returns whether it came out right.
fn compare<P: FnMut() -> bool>(
    name: &'static str,
    title: &str,
    size: usize,
    work: impl Fn(usize) -> P,
    goal: Goal,
    report: &mut Report,
) {
    if !report.wants(name) {
        return;
    }
    let mut row = Row::new(name, title, 1);
    for (name, size) in [(SMALL, size / 10), (ATTR, size)] {
        let mut pass = work(size);
        row.enter(name, move || {
            assert!(pass(), "{title}: a wrong result at {size}");
            0
        });
    }
    row.run(&[goal], report);
}

/// Effects that each add 1 to health for a second, under names of their own.
fn definitions(count: usize) -> String {
    (0..count).fold(String::from("[effects]\n"), |mut text, number| {
        let _ = writeln!(
            text,
            "e{number} = {{ duration = 1, modifiers = {{ attribute = 'Health', amount = 'level' }} }}"
        );
        text
    })
}

fn rules(text: &str) -> Rules<HeroAttribute> {
    Rules::new::<Hero>(Loader::new().text("many.toml", text).load().unwrap()).unwrap()
}

/// Applies an effect to an actor that has `held` already, and lets it expire.
fn one_more_effect(defined: usize, held: usize) -> impl FnMut() -> bool {
    let mut world = World::new(rules(&definitions(defined)), 0);
    world.listen_to(&[]);
    let actor = world.spawn(&Hero::new(&bases(0)), Team(0)).unwrap();
    for _ in 0..held {
        world.add_timed_modifier(actor, Modifier::add(HeroAttribute::Health, 1.0), Duration::MAX).unwrap();
    }
    let last = format!("e{}", defined - 1);
    move || {
        world.apply(actor, &last, ()).unwrap();
        let with = world.get(actor, HeroAttribute::Health);
        world.advance(Duration::from_secs(1));
        with == Ok(101.0 + held as f32)
    }
}

fn one_more_modifier<K: AttributeType<Value = f32>>(
    mut stats: Attributes<K>,
    held: usize,
) -> impl FnMut() -> bool {
    let modifier = Modifier::add(K::ALL[0], 1.0);
    stats.add_modifiers(vec![modifier; held]).unwrap();
    move || {
        let id = stats.add_modifier(black_box(modifier)).unwrap();
        let with = stats.get(K::ALL[0]);
        stats.remove_modifier(id);
        with == stats.base(K::ALL[0]) + 1.0 + held as f32
    }
}

/// Writes a struct with ten fields for each name.
macro_rules! wide {
    ($name:ident: $($ten:ident)*) => {
        pastey::paste! {
            #[derive(AttributeData, Default)]
            struct $name {$(
                #[attribute] [<$ten 0>]: f32, #[attribute] [<$ten 1>]: f32,
                #[attribute] [<$ten 2>]: f32, #[attribute] [<$ten 3>]: f32,
                #[attribute] [<$ten 4>]: f32, #[attribute] [<$ten 5>]: f32,
                #[attribute] [<$ten 6>]: f32, #[attribute] [<$ten 7>]: f32,
                #[attribute] [<$ten 8>]: f32, #[attribute] [<$ten 9>]: f32,
            )*}
        }
    };
}

wide!(Fifty: a b c d e);
wide!(FiveHundred: a b c d e f g h i j k l m n o p q r s t u v w x y
    za zb zc zd ze zf zg zh zi zj zk zl zm zn zo zp zq zr zs zt zu zv zw zx zy);

fn timed_modifier<T: AttributeData<Attribute: AttributeType<Value = f32>> + Default>() -> impl FnMut() -> bool
{
    let (mut world, attribute) =
        (World::new(Rules::new::<T>(Content::default()).unwrap(), 0), T::Attribute::ALL[0]);
    world.listen_to(&[]);
    let actor = world.spawn(&T::default(), Team(0)).unwrap();
    move || {
        world.add_timed_modifier(actor, Modifier::add(attribute, 1.0), Duration::from_secs(1)).unwrap();
        let with = world.get(actor, attribute);
        world.advance(Duration::from_secs(1));
        with == Ok(1.0)
    }
}

pub fn run(report: &mut Report) {
    let steady = |actors| {
        let mut frame = frames(actors, Caster::Nobody);
        let first = frame();
        move || frame() == first
    };
    compare("scale/frame", "A frame of a million actors", 1_000_000, steady, LINEAR, report);

    let modifiers = |held| one_more_modifier(Attributes::new(&Hero::new(&bases(0))), held);
    compare("scale/modifiers", "Add and remove beside 10,000 modifiers", 10_000, modifiers, LINEAR, report);
    compare(
        "scale/effects",
        "Apply and expire beside 10,000 effects",
        10_000,
        |held| one_more_effect(1, held),
        LINEAR,
        report,
    );

    #[cfg(feature = "recent")]
    auras::run(report);

    let load = |count| {
        let text = definitions(count);
        move || rules(&text).content().effects.len() == count
    };
    compare("scale/load", "Load and check 10,000 definitions", 10_000, load, LINEAR, report);
    compare(
        "scale/definitions",
        "Apply and expire one of 10,000 definitions",
        10_000,
        |count| one_more_effect(count, 0),
        CONSTANT,
        report,
    );

    let plain = |fields| -> Box<dyn FnMut() -> bool> {
        match fields {
            50 => Box::new(one_more_modifier(Attributes::new(&Fifty::default()), 4)),
            _ => Box::new(one_more_modifier(Attributes::new(&FiveHundred::default()), 4)),
        }
    };
    compare("scale/attributes", "Add and remove among 500 attributes", 500, plain, CONSTANT, report);
    let timed = |fields| -> Box<dyn FnMut() -> bool> {
        if fields == 50 {
            Box::new(timed_modifier::<Fifty>())
        } else {
            Box::new(timed_modifier::<FiveHundred>())
        }
    };
    compare("scale/timed-attributes", "Apply and expire among 500 attributes", 500, timed, LINEAR, report);
}
