//! Content with more tags than fit in one word of bits.

use attr_core::{
    files::Loader,
    prelude::*,
    world::{Applied, Blocked, CastEnd, Dispelling, HitOutcome},
};

use crate::harness::{Stat, Stat::*, duel_under, effects_on, game, give, lines};

const TOML: &str = r#"
[combat]
vital = "Health"
dead = "Dead"
invincible = "Invincible"
interrupts = "Status.Control"
calculation = [
    { amount = "2 * hit.amount", when.hit = "Damage.Fire", tags = "Hot" },
    { amount = "hit.amount + 1", when = { hit.all = ["Damage", "Hot"], target = "Wet" } },
    { amount = "hit.amount + 5", when.hit.none = "Damage" },
]

[effects]
all = { duration = 9, active_while.all = ["Aaa", "Status", "Wet"], modifiers = { attribute = "Speed", amount = 1 } }
any = { duration = 9, active_while.any = ["Aaa", "Wet"], modifiers = { attribute = "Speed", amount = 2 } }
none = { duration = 9, active_while.none = ["Status.Control", "Wet"], modifiers = { attribute = "Speed", amount = 4 } }
burn = { duration = 9, tags = "Damage.Fire", removed_when = "Wet" }
chill = { duration = 9, tags = "Damage.Ice" }
stun = { duration = 9, grants = "Status.Control.Stun" }
fireproof = { duration = 9, immune_to = "Damage.Fire" }
ward = { duration = 9, immune_to = "Damage", blocks.tags = "Damage" }

[abilities]
spell = { cast_time = 1, cancelled_by = "Wet" }
"#;

const TAGS: &str =
    "'Damage.Fire', 'Damage.Ice', 'Dead', 'Hot', 'Invincible', 'Status.Control.Stun', 'Status.Slow', 'Wet'";

/// The content, with `spare` more tags between the first and the rest.
fn content(spare: usize) -> Content {
    let spares: String = (0..spare).map(|number| format!("'B{number:03}', ")).collect();
    Loader::new().text("tags.toml", &format!("tags = ['Aaa', {spares}{TAGS}]{TOML}")).load().unwrap()
}

/// Plays with the 64th tag before, at and after each tag that matters, and so between each parent
/// and its children.
fn with_many_tags(play: impl Fn(&mut World<Stat>, ActorId)) {
    for spare in (50..=64).chain([0, 120, 200]) {
        println!("{spare} spare tags");
        let (mut world, hero, _) = duel_under(game().build(content(spare)).unwrap());
        play(&mut world, hero);
    }
}

#[test]
fn an_actor_has_each_tag_with_its_parents_and_no_other() {
    with_many_tags(|world, hero| {
        let stun = give(world, hero, "stun");
        world.add_tag(hero, "Status.Slow").unwrap();
        let counts = |world: &World<Stat>| {
            let tags = ["Status", "Status.Control", "Status.Control.Stun", "Status.Slow", "Aaa", "Wet"];
            let actor = world.actor(hero).unwrap();
            let counts = tags.map(|tag| actor.tag_count(tag).unwrap());
            assert_eq!(
                tags.map(|tag| actor.has_tag_handle(&world.rules().tag(tag).unwrap())),
                counts.map(|n| n > 0)
            );
            counts
        };
        assert_eq!(counts(world), [2, 1, 1, 1, 0, 0]);
        world.remove_effect(stun).unwrap();
        assert_eq!(counts(world), [1, 0, 0, 1, 0, 0]);
    });
}

#[test]
fn conditions_follow_every_combination_of_tags() {
    with_many_tags(|world, hero| {
        ["all", "any", "none"].into_iter().for_each(|effect| _ = give(world, hero, effect));
        let (tags, mut held) = (["Aaa", "Status.Control.Stun", "Status.Slow", "Wet"], [false; 4]);
        // A Gray code, which changes one tag at each step.
        for place in (1..16_u32).map(|step| step.trailing_zeros() as usize) {
            held[place] = !held[place];
            if held[place] {
                world.add_tag(hero, tags[place]).unwrap();
            } else {
                world.remove_tag(hero, tags[place]).unwrap();
            }
            let [first, stun, slow, wet] = held;
            let [all, any, none] =
                [first && (stun || slow) && wet, first || wet, !(stun || wet)].map(f32::from);
            assert_eq!(world.get(hero, Speed), Ok(10.0 + all + 2.0 * any + 4.0 * none), "{held:?}");
        }
    });
}

#[test]
fn tags_remove_dispel_and_block_effects() {
    with_many_tags(|world, hero| {
        ["burn", "chill", "stun"].into_iter().for_each(|effect| _ = give(world, hero, effect));
        world.add_tag(hero, "Wet").unwrap();
        assert_eq!(effects_on(world, hero), ["chill", "stun"]);
        assert_eq!(world.apply(hero, "burn", ()), Ok(Applied::Blocked(Blocked::Requirement)));
        assert_eq!(world.dispel(hero, Dispelling::tagged("Damage.Fire")), Ok(0));
        assert_eq!(world.dispel(hero, Dispelling::tagged("Damage")), Ok(1));
        give(world, hero, "ward");
        assert_eq!(world.apply(hero, "chill", ()), Ok(Applied::Blocked(Blocked::By("ward".into()))));
    });
}

#[test]
fn the_tags_of_a_hit_pick_its_steps() {
    with_many_tags(|world, hero| {
        let dealt = |world: &mut World<Stat>| {
            ["Damage.Fire", "Damage.Ice", "Aaa"]
                .map(|tag| world.hit(hero, Hit::damage(4.0).tag(tag)).unwrap().dealt)
        };
        assert_eq!(dealt(world), [8.0, 4.0, 9.0]);
        world.add_tag(hero, "Wet").unwrap();
        assert_eq!(dealt(world), [9.0, 4.0, 9.0]);
        let report = world.hit(hero, Hit::damage(1.0).tag("Aaa").tag("Damage.Fire").tag("Hot")).unwrap();
        assert_eq!(report.tags(), ["Aaa", "Damage.Fire", "Hot"]);
    });
}

#[test]
fn immunity_invincibility_and_death_go_by_their_tags() {
    use HitOutcome::{Immune, Invincible, Landed};
    with_many_tags(|world, hero| {
        let outcomes = |world: &mut World<Stat>| {
            ["Damage.Fire", "Damage.Ice", "Wet"]
                .map(|tag| world.hit(hero, Hit::damage(1.0).tag(tag)).unwrap().outcome)
        };
        give(world, hero, "fireproof");
        assert_eq!(outcomes(world), [Immune, Landed, Landed]);
        give(world, hero, "ward");
        assert_eq!(outcomes(world), [Immune, Immune, Landed]);
        world.add_tag(hero, "Invincible").unwrap();
        assert_eq!(outcomes(world)[2], Invincible);
        world.remove_tag(hero, "Invincible").unwrap();
        world.hit(hero, Hit::damage(100.0)).unwrap();
        assert_eq!(world.actor(hero).unwrap().has_tag("Dead"), Ok(true));
    });
}

#[test]
fn only_the_listed_tags_and_their_children_interrupt() {
    with_many_tags(|world, hero| {
        let spell = world.grant(hero, "spell").unwrap();
        for tag in ["Status.Control.Stun", "Wet"] {
            world.cast(spell, ()).unwrap();
            ["Aaa", "Status.Slow", "Hot"].iter().for_each(|other| world.add_tag(hero, other).unwrap());
            assert!(world.ability(spell).unwrap().stage().is_some());
            world.add_tag(hero, tag).unwrap();
            let is_interrupt = |event: &Event<Stat>| {
                matches!(
                    event.kind,
                    EventKind::Ability { moment: AbilityMoment::Ended(CastEnd::Interrupted(_)), .. }
                )
            };
            assert_eq!(world.drain_events().filter(is_interrupt).count(), 1, "{tag}");
            world.remove_tag(hero, tag).unwrap();
        }
    });
}

#[test]
fn held_tags_cross_the_64th_place_in_a_reload_or_a_load() {
    for (from, to) in [(0, 70), (70, 0), (55, 54)] {
        let (mut world, hero, _) = duel_under(game::<()>().build(content(from)).unwrap());
        ["all", "any", "none", "stun"].into_iter().for_each(|effect| _ = give(&mut world, hero, effect));
        ["Aaa", "Wet"].iter().for_each(|tag| world.add_tag(hero, tag).unwrap());
        _ = world.drain_events();
        let (loaded, _) = World::restore(game().build(content(to)).unwrap(), world.save()).unwrap();
        world.reload(content(to)).unwrap();
        for mut world in [world, loaded] {
            assert_eq!((world.get(hero, Speed), lines(&mut world)), (Ok(13.0), vec![]));
            assert_eq!(world.remove_tag(hero, "Wet"), Ok(true));
            assert_eq!(world.get(hero, Speed), Ok(12.0));
        }
    }
}
