//! A save of one `Attributes`, in JSON or postcard.

#![no_main]

#[path = "../../tests/attributes/characters.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod characters;

use std::sync::LazyLock;

use attr_core::{attributes::SavedAttributes, prelude::*};
use attr_fuzz::{
    laws::{assert_in_range, through_json, through_postcard},
    tree::{Grafter, put},
};
use characters::{Hero, POOLS, RING, Stat};

static GRAFTER: LazyLock<Grafter> = LazyLock::new(|| {
    let mut stats = characters::hero_with_ring(30.0, 100.0, 20.0);
    let operators =
        [Modifier::multi, Modifier::compound, Modifier::set, Modifier::at_least, Modifier::at_most];
    for operator in operators {
        stats.add_modifier(operator(Stat::Vitality, 2.0).in_group(Group::new(1))).unwrap();
    }
    let fixture = serde_json::from_str(include_str!("../../tests/attributes/save_v1.json")).unwrap();
    Grafter::new([fixture, serde_json::to_value(stats.save()).unwrap()])
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let text = seed.is_multiple_of(16).then(|| serde_json::from_slice::<SavedAttributes>(&data[..size]).ok());
    let binary =
        text.flatten().and_then(|saved| put(&postcard::to_allocvec(&saved).ok()?, &mut data[..most]));
    binary.unwrap_or_else(|| GRAFTER.mutate(data, size, most, seed))
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let saved =
        serde_json::from_slice::<SavedAttributes>(data).ok().or_else(|| postcard::from_bytes(data).ok());
    match saved.map(Attributes::restore::<Hero>) {
        Some(Ok((mut stats, report))) => {
            assert_eq!(report.to_string().is_empty(), report.is_clean());
            check(&stats);
            _ = stats.add_modifier(Modifier::multi(Stat::MaxHealth, -0.5).with_source(RING));
            POOLS.into_iter().for_each(|pool| _ = stats.add_to_pool(pool, -1.0));
            check(&stats);
            while let Some(id) = { stats.modifiers().next().map(|(id, _)| id) } {
                stats.remove_modifier(id).expect("its handle is listed");
            }
            check(&stats);
        }
        Some(Err(error)) => assert!(!error.to_string().is_empty()),
        None => {}
    }
});

fn check(stats: &Attributes<Stat>) {
    assert_in_range(stats);
    for copy in [through_json, through_postcard] {
        let (again, report) = Attributes::restore::<Hero>(copy(&stats.save())).unwrap();
        assert!(report.is_clean(), "{report}");
        assert_eq!(&again, stats);
    }
}
