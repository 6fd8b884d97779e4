//! Values that are valid but most likely a slip are warned of, and no suggestion changes a meaning.

use attr_core::{files::Loader, prelude::*};

use crate::{problems, saving::Project, toml};

#[derive(AttributeData)]
struct Hero {
    #[attribute(min = 0, max = 100, pool)]
    health: f32,
    #[attribute]
    speed: f32,
    #[attribute(unit = "percent")]
    haste: f32,
    #[attribute(min = 0, max = 1)]
    luck: f32,
    #[attribute]
    fury: f32,
}

const PREAMBLE: &str = "tags = ['Spell.Fire', 'Kick']
combat = { vital = 'Health', outgoing = { attribute = 'Fury', scaling = 'bonus' } }
abilities.bolt = { tags = 'Spell.Fire', stats.power = 1 }
abilities.kick.tags = 'Kick'
[effects.e]
duration = 5
";

fn warnings(lines: &str) -> Vec<String> {
    let rules = Rules::new::<Hero>(toml(&format!("{PREAMBLE}{lines}"))).unwrap();
    rules.warnings().iter().map(|warning| warning.message().to_owned()).collect()
}

#[track_caller]
fn warned(lines: &str, advice: &str) {
    let found = warnings(lines);
    assert!(matches!(&found[..], [only] if only.contains(advice)), "{lines}: {found:?}");
}

#[track_caller]
fn accepted(lines: &str) {
    assert_eq!(warnings(lines), [""; 0], "{lines}");
}

fn modifier(attribute: &str, operator: &str, amount: &str) -> String {
    format!("modifiers = {{ attribute = '{attribute}', operator = '{operator}', amount = {amount} }}")
}

#[test]
fn a_share_that_lacks_its_percent_sign_is_warned_of() {
    for operator in ["multi", "final_multi", "compound"] {
        warned(&modifier("Speed", operator, "-30"), "-30 means -3000%; write \"-30%\"");
        warned(&modifier("Speed", operator, "[0.5, 25]"), "write \"25%\"");
        ["-1", "2", "'1500%'"].into_iter().for_each(|amount| accepted(&modifier("Speed", operator, amount)));
    }
    warned("boosts.modifiers = { stat = 'power', operator = 'multi', amount = 20 }", "write \"20%\"");
    warned("on_apply.change = { attribute = 'Health', amount = -25, of = 'max' }", "write \"-25%\"");
    warned("stacking.reapply.carry_over = 30", "write \"30%\"");
    accepted(&format!("{}\n[effects.child]\nextends = 'e'", modifier("Speed", "multi", "'1500%'")));
}

#[test]
fn a_percentage_that_is_added_to_a_plain_attribute_is_warned_of() {
    for amount in ["'-30%'", "['10%', '20%']"] {
        warned(&modifier("Speed", "add", amount), "write `operator = \"multi\"`");
        ["Haste", "Luck", "Fury"].into_iter().for_each(|share| accepted(&modifier(share, "add", amount)));
    }
    accepted(&modifier("Speed", "add", "-0.3"));
    accepted(&modifier("Speed", "add", "'30% * source.Speed'"));
    warned("on_apply.change = { attribute = 'Health', amount = '10%' }", "write `of = \"max\"`");
}

#[test]
fn a_time_that_falls_after_the_end_is_warned_of() {
    warned("period = 500", "500s is longer than the `duration` of 5s");
    warned("[abilities.a]\nduration = 2\nperiod = 250", "250s is longer");
    warned("[abilities.a]\nduration = 2\nnotifies = [1, 300]", "300s is longer");
    ["period = 5", "period = '500ms'", "period = [9, 4]"].into_iter().for_each(accepted);
}

#[test]
fn a_boost_of_a_stat_that_its_abilities_lack_says_what_to_write() {
    let boost =
        |filter| format!("boosts = {{ abilities = {filter}, modifiers = {{ stat = 'power', amount = 1 }} }}");
    warned(&boost("{ names = ['bolt', 'kick'] }"), "add `stats.power` to `kick`");
    warned(&boost("'Kick'"), "no ability with these tags has a stat `power`");
    ["{ names = 'bolt' }", "'Spell'", "['Kick', 'Spell.Fire']", "{}"]
        .into_iter()
        .for_each(|it| accepted(&boost(it)));
}

#[test]
fn no_suggestion_has_another_meaning() {
    let message = |lines: &str| {
        problems(Loader::new().text("a.toml", &format!("{PREAMBLE}{lines}")))[0].message().to_owned()
    };
    for unit in ["msec", "msecs", "mseconds", "microseconds", "ns", "mil"] {
        assert!(message(&format!("period = '500 {unit}'")).contains("expected `s`, `ms`"), "{unit}");
    }
    for lines in [
        "reactions.on = 'hug_dealt'",
        "grants = 'Spell.Air'",
        "on_apply.damage = 'sin(1)'",
        "on_apply.apply = 'fire_3'\n[effects.fire_2]",
        "on_apply.apply = 'unequipped'\n[effects.equipped]",
        "on_apply.apply = 'min_health_up'\n[effects.max_health_up]",
        "on_apply.apply = 'heal_dealt'\n[effects.hit_dealt]",
    ] {
        assert!(!message(lines).contains("did you mean"), "{}", message(lines));
    }
    assert!(message("reactions.on = 'hit_delt'").contains("did you mean `hit_dealt`"));
}

#[test]
fn a_number_is_saved_as_it_was_typed() {
    let file = |amount: &str| format!("[effects.e]\nduration = 5\n{}\n", modifier("Speed", "multi", amount));
    for (old, typed, new) in [
        ("-0.3", "-40%", "\"-40%\""),
        ("-0.3", "-30%", "\"-30%\""),
        ("'-30%'", "-0.3", "-0.3"),
        ("0.1", "[10%, 0.2]", "[\"10%\", 0.2]"),
        ("[ 0.1, 0.5 ]", "[10%, 20%]", "[ \"10%\", \"20%\" ]"),
    ] {
        let mut project = Project::new(&[("a.toml", &file(old))]);
        let path = attr_core::content::Path::from_iter({
            use attr_core::content::Segment::*;
            [Key("effects"), Entry("e".into()), Key("modifiers"), Item(0), Key("amount")]
        });
        let edit = |content: &mut Content| {
            content.effects.get_mut("e").unwrap().modifiers[0].amount = typed.into();
            content.spellings_mut().note(&path, typed);
        };
        project.save(edit).unwrap();
        assert_eq!(std::fs::read_to_string(project.folder.path().join("a.toml")).unwrap(), file(new));
    }
}
