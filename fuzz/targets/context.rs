//! The bytes of a context, on the wire and through a save.

#![no_main]

use std::{collections::BTreeMap, sync::LazyLock};

use attr_core::{content::Effect, prelude::*};
use attr_fuzz::{
    fight::{Crate, Stat},
    laws::{assert_world_round_trips, through_json},
};
use serde::{Deserialize, Serialize};

#[derive(EffectContext, Clone, Debug, PartialEq)]
struct Everything {
    flag: bool,
    #[context(default = true)]
    raised: bool,
    #[context(default = 1.0)]
    scale: f32,
    wide: i128,
    count: u64,
    #[context(max_len = 12)]
    pellets: Vec<u8>,
    #[context(max_len = 4)]
    word: String,
    target: Option<ActorId>,
    table: BTreeMap<String, (char, f64)>,
    /// Its items take no bytes, so a length alone could ask for any amount of work.
    nothings: Vec<Vec<()>>,
    tree: Option<Tree>,
    #[context(local)]
    frame: u32,
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
enum Tree {
    Leaf,
    Weight(f32),
    Link(Box<Tree>),
    Fork { branches: Vec<Tree>, marks: [i16; 2] },
}

static RULES: LazyLock<Rules<Stat, Everything>> = LazyLock::new(|| {
    Rules::builder().actor::<Crate>().build(Content::default().effect("mark", Effect::forever())).unwrap()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let before = Everything { frame: 7, count: 9, ..Everything::default() };
    let (mut context, mut rest) = (before.clone(), data);
    if let Err(error) = context.decode(&mut rest) {
        assert_eq!((&context, rest), (&before, data), "{error}");
        return;
    }
    let (mut bytes, mut again) = (Vec::new(), before);
    context.encode(&mut bytes).unwrap();
    assert!(bytes.len() <= data.len() - rest.len());
    let mut rest = &bytes[..];
    again.decode(&mut rest).unwrap();
    assert_eq!((&again, rest, again.frame), (&context, &[][..], 0));

    let mut world = World::new(RULES.clone(), 1);
    let actor = world.spawn(&Crate { health: 1 }, Team(0)).unwrap();
    world.apply(actor, "mark", Cause::new().context(context)).unwrap();
    assert_world_round_trips(&world, through_json);
});
