//! Content loads at each limit of the manual, and is refused one step past it.

use attr_core::{content::Vocabulary, files::Loader};

use crate::problems;

/// `file` makes the TOML of a given size.
#[track_caller]
fn assert_edge(most: usize, words: &str, file: impl Fn(usize) -> String) {
    let loader = |size| Loader::new().text("a.toml", &file(size));
    loader(most).load_checked(&Vocabulary::default()).unwrap();
    let found = problems(loader(most + 1));
    assert!(found.iter().any(|problem| problem.is_error() && problem.message().contains(words)), "{found:?}");
}

fn joined(count: usize, between: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(between)
}

#[test]
fn a_name_has_at_most_128_bytes() {
    assert_edge(128, "limit of 128 bytes", |size| format!("effects.{}.duration = 1", "x".repeat(size)));
}

#[test]
fn an_actor_has_at_most_256_slots() {
    assert_edge(256, "limit of 256", |size| format!("slots = {size}"));
}

#[test]
fn an_effect_needs_at_most_32_given_values() {
    assert_edge(32, "limit of 32 `given.*`", |size| {
        format!("effects.a.chance = '{}'", joined(size, " + ", |n| format!("given.g{n}")))
    });
}

#[test]
fn without_has_at_most_256_keys() {
    assert_edge(256, "limit of 256 keys", |size| {
        let stats = joined(size, ", ", |n| format!("s{n} = 1"));
        let keys = joined(size, ", ", |n| format!("'stats.s{n}'"));
        format!("abilities.a.stats = {{ {stats} }}\nabilities.b = {{ extends = 'a', without = [{keys}] }}")
    });
}

#[test]
fn data_nests_16_deep() {
    assert_edge(16, "limit of 16", |size| {
        format!("effects.a.data.it = {}1{}", "[".repeat(size), "]".repeat(size))
    });
}

#[test]
fn an_ability_has_at_most_16_follow_ups() {
    assert_edge(16, "limit of 16", |size| {
        let link = |n| format!("abilities.a{n}.recast = {{ ability = 'a{}', within = 1 }}", n + 1);
        format!("{}\nabilities.a{size} = {{}}", joined(size, "\n", link))
    });
}

#[test]
fn named_formulas_nest_32_deep() {
    assert_edge(32, "limit of 32", |size| {
        let links = joined(size - 1, "\n", |n| format!("formulas.f{n} = 'formula.f{}'", n + 1));
        format!("effects.a.chance = 'formula.f0'\n{links}\nformulas.f{} = 'level'", size - 1)
    });
}
