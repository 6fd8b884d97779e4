//! Each kind of mistake gives one message, at its line, that says what to write.

use attr_core::{
    content::ProblemKind::{self, *},
    files::Loader,
};

use crate::problems;

const PREAMBLE: &str = "tags = ['Status.Stun']\ncombat.vital = 'Health'\n[effects.burn]\n";

/// `lines` begin at line 4, within the effect `burn`, and the mistake is on the last of them.
#[track_caller]
fn refused(lines: &str, kind: ProblemKind, message: &str) {
    let found = problems(Loader::new().text("a.toml", &format!("{PREAMBLE}{lines}")));
    let [problem] = &found[..] else { panic!("{found:#?}") };
    let line = 3 + lines.lines().count() as u32;
    assert_eq!(
        (problem.kind(), problem.file(), problem.line()),
        (kind, Some("a.toml"), Some(line)),
        "{problem}"
    );
    assert!(problem.message().contains(message), "{problem}");
}

#[test]
fn an_unknown_key_is_given_the_nearest_and_causes_no_other_error() {
    refused(
        "grants = 'Status.Stun'\nduraton = 3",
        UnknownKey,
        "unknown key `duraton`; did you mean `duration`?",
    );
    refused("onApply = { cue = 'x' }", UnknownKey, "did you mean `on_apply`?");
    refused("on_apply = { damage = { amont = 5 } }", UnknownKey, "did you mean `amount`?");
    refused("requires.has = 'Status'", UnknownKey, "expected one of `all`, `any`, `none`, `test`");
    refused("[abilites.a]", UnknownKey, "did you mean `abilities`?");
}

#[test]
fn an_unknown_variant_is_given_the_nearest() {
    refused("on_apply = { damge = 5 }", UnknownKey, "did you mean `damage`?");
    refused("[abilities.a]\ninput = 'click'", UnknownKey, "expected one of `press`, `repeat`");
}

#[test]
fn an_unknown_tag_effect_or_ability_is_given_the_nearest() {
    refused("tags = 'Status.Stunn'", UnknownName, "unknown tag `Status.Stunn`; did you mean `Status.Stun`?");
    refused("tags = 'Stun'", UnknownName, "did you mean `Status.Stun`?");
    refused("tags = 'Frozen'", UnknownName, "declare it in the top-level `tags`");
    refused(
        "[abilities.a]\non_hit.apply = 'brun'",
        UnknownName,
        "unknown effect `brun`; did you mean `burn`?",
    );
    refused("[abilities.dash]\n[ability_sets]\nrogue = 'dahs'", UnknownName, "did you mean `dash`?");
}

#[test]
fn a_value_of_the_wrong_type_causes_no_other_error() {
    refused("grants = 'Status.Stun'\nduration = true", WrongType, "a time such as 1.5");
    refused("affects_dead = 'yes'", WrongType, "expected `true` or `false`, found the text \"yes\"");
    refused("duration = 1\nticks = 2.5", WrongType, "a whole number from 0 to 4294967295, found `2.5`");
    refused("duration = [1, '2 turns']", WrongType, "mixes seconds and turns");
    refused("chance = [0.1, 'level']", WrongType, "a number for level 2");
    refused("chance = true", WrongType, "found `true`");
    refused("tags = [5]", WrongType, "a name in quotes");
    refused("duration = 1\nmodifiers = 'Speed'", WrongType, "a map with `attribute` and `amount`");
    refused("on_apply = { damage = 5, tags = 'Status' }", WrongType, "`tags` goes inside `damage`");
    refused("on_apply = { damage = 5, cue = 'x' }", WrongType, "cannot share one map");
    refused("[abilities.a]\ninput = { toggle = 1 }", WrongType, "`toggle` takes no value");
}

#[test]
fn a_ron_name_around_a_number_is_not_taken_for_a_table_by_level() {
    let found = problems(Loader::new().text("a.ron", r#"(effects: { "a": (duration: Turns(3)) })"#));
    assert!(found[0].message().ends_with("\"3 turns\", found `Turns(…)`"), "{}", found[0]);
}

#[test]
fn what_is_needed_cannot_be_left_out() {
    refused("duration = 1\nmodifiers = { attribute = 'Speed' }", Missing, "`amount` is missing");
    refused("on_apply = 'apply'", Missing, "`effect` is missing");
    refused("[abilities.a]\ninput = 'charge'", Missing, "`charge` needs a value");
}

#[test]
fn a_repeated_name_or_key_is_refused_where_the_format_allows_it() {
    let text = "{ \"effects\": {\n\"a\": { \"chance\": 1,\n\"chance\": 0 },\n\"a\": {} } }";
    assert_eq!(
        Loader::new().text("a.json", text).load().unwrap_err().to_string(),
        "a.json:3: effects.a: `chance` is given twice\n\
         a.json:4: effects.a: `a` is defined twice; the first is at a.json:2"
    );
}

#[test]
fn a_bad_formula_is_quoted_with_its_column() {
    refused("on_apply.damage = '2 * (level'", Formula, "in `2 * (level`, column 11: expected");
    refused("[abilities.a]\nstats.power = 1\non_hit.heal = 'ability.powr'", Formula, "did you mean `power`?");
}

#[test]
fn a_misspelt_time_is_not_blamed_on_formulas() {
    refused("duration = '3 truns'", Formula, "unknown unit `truns`; did you mean `turns`?");
    refused("duration = '3 rounds'", Formula, "expected `s`, `ms`, `min`, `h` or `turns`");
    refused("duration = 'permanent'", Formula, "may be \"instant\" or \"forever\"");
    refused("duration = '2 * levl'", Formula, "did you mean `level`?");
}

#[test]
fn a_zero_period_and_other_senseless_numbers_are_refused() {
    refused("duration = 3\nperiod = 0", OutOfRange, "`period` must be more than 0, but is 0");
    refused("duration = 3\nperiod = [1, '0ms']", OutOfRange, "at level 2");
    refused("duration = '1.5 turns'", OutOfRange, "a whole number of turns");
    refused("chance = 30", OutOfRange, "from 0 to 1, such as 0.3 or \"30%\"");
    refused("on_apply.damage = nan", OutOfRange, "a finite number");
}

#[test]
fn a_charge_is_a_time_above_zero() {
    refused("[abilities.a]\ninput.charge = '2 turns'", OutOfRange, "`charge` cannot count turns");
    refused("[abilities.a]\ninput.charge = '0ms'", OutOfRange, "`charge` must be more than 0");
}

#[test]
fn a_key_that_can_never_matter_is_refused() {
    refused("grants = 'Status.Stun'", Unused, "give the effect a `duration`");
    refused("duration = 3\non_tick.damage = 1", Unused, "without a `period` or `ticks`");
}

#[test]
fn a_key_with_no_meaning_is_given_the_first_reason() {
    refused("on_expire.cue = 'x'", Unused, "on an instant effect");
    refused("duration = 'forever'\non_expire.cue = 'x'", Unused, "on an effect that lasts forever");
    refused("duration = 3\nperiod = 1\nticks = 3", Unused, "`ticks` has no meaning beside `period`");
    refused("[abilities.a]\nperiod = 1", Unused, "on an ability that ends at once");
    refused("[abilities.a]\ninput = 'passive'\nperiod = 1", Unused, "on a passive ability");
}

#[test]
fn random_is_refused_only_in_what_is_evaluated_repeatedly() {
    for lines in [
        "duration = 1\nactive_while.test = 'random() < 0.5'",
        "duration = 1\nmodifiers = { attribute = 'A', amount = 'random()', when.hit.test = 'random()' }",
        "[abilities.a]\nrequires.test = 'random() < 0.5'",
        "[abilities.a]\ncooldown = { duration = 'random()', charges = 'random(1, 3)' }",
    ] {
        refused(
            &format!("requires.test = 'random() < 0.5'\n{lines}"),
            Formula,
            "`random` cannot be used here",
        );
    }
}

#[test]
fn effects_that_apply_each_other_without_end_are_refused() {
    refused(
        "on_apply.apply = 'smoke'\n[effects.smoke]\non_apply.apply = 'burn'",
        Cycle,
        "burn -> smoke -> burn",
    );
}

#[test]
fn every_mistake_of_every_file_is_reported_at_once() {
    let loader = Loader::new()
        .text("b.toml", "[effects.a]\nduraton = 3\nperiod = 0\ngrants = 'Stunn'\npersists = 1")
        .text("a.ron", "(tags: \"Stun\",\nabilities: { \"b\": (cooldown: \"1 +\") })");
    assert_eq!(
        loader.load().unwrap_err().to_string(),
        "a.ron:2: abilities.b.cooldown.duration: in `1 +`, column 4: expected a number, a name or `(`, but the formula ends\n\
         b.toml:2: effects.a: unknown key `duraton`; did you mean `duration`?\n\
         b.toml:3: effects.a.period: `period` must be more than 0, but is 0\n\
         b.toml:4: effects.a.grants[0]: unknown tag `Stunn`; did you mean `Stun`?\n\
         b.toml:5: effects.a.persists: expected `true` or `false`, found `1`"
    );
}

#[test]
fn a_hit_is_not_read_where_there_is_none() {
    for lines in [
        "on_apply = [{ damage = 5 }, { heal = 'hit.dealt + hit.absorbed' }]",
        "[abilities.a]\ncosts = { pool = 'Mana', amount = 'hit.dealt' }",
        "[abilities.a]\non_hit.heal = 'hit.dealt'",
        "[abilities.a]\non_hit.apply = 'b'\n[effects.b]\non_apply.heal = 'hit.overkill'",
        "duration = 1\nboosts.on_hit.heal = 'hit.dealt'",
        "duration = 1\nreactions = { on = 'kill', then.launch = 'a' }\n[abilities.a]\ncooldown = 'hit.dealt'",
        "[[regeneration]]\npool = 'Mana'\nrate = 'Regen'\ndelay = '2 * hit.dealt'",
    ] {
        refused(lines, Formula, "is always 0 here, where there is no hit");
    }
}

#[test]
fn what_a_hit_did_is_not_read_before_it_lands() {
    let message = "`hit.dealt` is not known until the hit lands";
    refused("duration = 1\nshield = { amount = 5, absorbs.test = 'hit.dealt > 1' }", Formula, message);
    refused(
        "duration = 1\nmodifiers = { attribute = 'A', amount = 1, when.hit.test = 'hit.dealt' }",
        Formula,
        message,
    );
    let found = problems(Loader::new().text("a.toml", "combat.calculation = 'hit.dealt * 2'"));
    assert!(found[0].message().contains(message), "{found:?}");
}

#[test]
fn held_and_combo_need_an_ability_that_sets_them() {
    refused("[abilities.a]\non_hit.heal = '5 * held'", Formula, "give the ability an `input`");
    refused("[abilities.a]\non_hit.heal = '5 * combo'", Formula, "give the ability `notifies`");
}

#[test]
fn what_a_cause_carries_is_read_wherever_it_can_arrive() {
    for lines in [
        "combat.reactions = { on = 'kill', then.launch = 'a' }
        abilities.a.on_hit = [{ heal = 'hit.dealt' }, { apply = 'b' }]
        effects.b = { duration = 'hit.amount', boosts.on_hit = [{ heal = 'hit.dealt' }, { apply = 'c' }] }
        effects.c.on_apply.heal = 'hit.absorbed'",
        "abilities.a.on_hit.heal = { amount = 9, overflow = 'b' }
        effects.b.on_apply.heal = 'hit.requested'",
        "effects.named_by_the_game = { duration = 1, shield = 'hit.overkill / hit.requested' }",
        "effects.a = { duration = 1, shield = { amount = 5, absorbs.test = 'hit.amount > 1' } }",
        "abilities.a = { input.charge = 1, notifies = 1, on_hit.launch = 'b' }
        abilities.b.on_hit.heal = 'held + combo'",
    ] {
        let content = crate::toml(&format!("combat.vital = 'Health'\n{lines}"));
        assert_eq!(content.check(&Default::default()), [], "{lines}");
    }
}

#[test]
fn a_bare_stat_or_action_is_shown_its_place() {
    refused(
        "[abilities.a]\nstats.power = 1\non_hit.heal = '2 * power'",
        Formula,
        "the stat is `ability.power`",
    );
    refused("[abilities.a]\ndamage = 5", UnknownKey, "as in `on_hit.damage = …`");
    refused("heal = 5", UnknownKey, "as in `on_apply.heal = …`");
}

#[test]
fn an_ability_that_would_reach_the_wrong_actor_is_a_warning() {
    let warnings = |lines: &str| {
        let content =
            Loader::new().text("a.toml", &format!("{PREAMBLE}[abilities.a]\n{lines}")).load().unwrap();
        content
            .check(&Default::default())
            .iter()
            .map(|problem| problem.message().to_owned())
            .collect::<String>()
    };
    assert!(warnings("on_hit.damage = 5").contains("damages its own caster"));
    assert!(warnings("delivery = 'target'\non_hit.heal = 5").contains("hits only enemies"));
    for misread in ["requires.test = 'target.Health < 30'", "stats.power = 'target.Health'"] {
        assert!(warnings(&format!("delivery = 'target'\n{misread}")).contains("`target` is the caster here"));
        assert_eq!(warnings(misread), "");
    }
    assert_eq!(warnings("on_hit.damage = { amount = 5, to = 'source' }"), "");
    assert_eq!(warnings("delivery = 'target'\non_hit.heal = { amount = 5, to = 'source' }"), "");
}

#[test]
fn what_happens_as_a_launch_stops_needs_a_launch_and_an_end() {
    refused("[abilities.a]\ndelivery = 'target'\non_stop.cue = 'x'", Unused, "`on_stop` has no meaning");
    refused("[abilities.a]\ndelivery.hitscan.range = 1\non_stop.launch = 'a'", Cycle, "a -> a");
}

#[test]
fn an_alias_has_one_meaning() {
    refused("[effects.a]\n[effects.b]\nalias = 'a'", Duplicate, "`a` is still defined");
    refused("[abilities.a]\nalias = 'c'\n[abilities.b]\nalias = 'c'", Duplicate, "already an alias of `a`");
    refused("[abilities.a]\nalias = ''", BadName, "cannot be empty");
}
