//! The three formats, their shorthand and their notation.

use attr_core::{
    attributes::Operator,
    content::*,
    files::{self, Loader},
};

use crate::{game, toml};

fn game_in_rust() -> Content {
    let critical = Step::default()
        .amount("hit.amount * 2")
        .writes([ContextWrite::default().field("critical")])
        .when(HitFilter::default().source(Requirement::default().none(["Status.Burning"])));
    let armour = Step::default().amount("hit.amount * 100 / (100 + target.Armour)");
    let combat = Combat::default().vital("Health").dead("Dead").interrupts(["Status.Stun"]);
    let burn = Effect::lasting(Span::seconds([3.0, 4.5, 6.0]))
        .period(0.5)
        .grants(["Status.Burning"])
        .stacking(Stacking::default().limit(3).reapply(Reapply::CarryOver(0.3.into())))
        .modifiers([EffectModifier::new("Speed", Operator::FinalMulti, -0.1).layer(-1_i8)])
        .on_tick([Damage::default().amount("2 + level").tags(["Damage.Fire"])]);
    let gamble = When::default()
        .chance(0.25)
        .then([Action::apply("stun")])
        .otherwise([Action::apply("burn"), Action::cue("fizz")]);
    let fireball = Ability::default()
        .description("A ball of fire — très chaud.")
        .stats([("power", 20)])
        .costs([Cost::new("Mana", [10.0, 15.0])])
        .cooldown(3)
        .delivery(Projectiles::default().count(3).pattern(Pattern::Cone(30.into())).speed(12).range(20))
        .on_hit([Action::damage("ability.power"), gamble.into()]);
    Content::default()
        .tags(["Status.Stun", "Status.Burning", "Damage.Fire", "Dead"])
        .combat(combat.calculation([armour, critical]))
        .regeneration([Regeneration::default().pool("Mana").rate("ManaRegen")])
        .effect("stun", Effect::lasting(Span::turns(2)).grants(["Status.Stun"]))
        .effect("burn", burn)
        .ability("fireball", fireball)
        .ability_sets([("mage", vec![AbilityName::from("fireball")])])
}

#[test]
fn every_format_gives_the_content_that_rust_builds() {
    for extension in ["toml", "json", "ron"] {
        let content = files::load(game(extension)).unwrap();
        assert_eq!(content, game_in_rust(), "{extension}");
        assert_eq!(content.check(&Vocabulary::default()), []);
    }
}

#[test]
fn encodings_and_line_endings_change_nothing() {
    let text = crate::game_text();
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows: Vec<u8> = text.chars().map(|c| if c == '—' { 0x97 } else { c as u8 }).collect();
    for bytes in [format!("\u{FEFF}{text}").into(), text.replace('\n', "\r\n").into(), utf16, windows] {
        assert_eq!(Loader::new().bytes("GAME.TOML", &bytes).load().unwrap(), game_in_rust());
    }
}

#[test]
fn shorthand_means_what_the_long_form_does() {
    for (short, long) in [
        ("cooldown = 3", "cooldown = { duration = 3 }"),
        ("on_hit = { damage = 5 }", "on_hit = [{ damage = { amount = 5 } }]"),
        ("on_hit = 'revive'", "on_hit = [{ revive = { share = 1 } }]"),
        ("on_hit = { cooldown = 'start' }", "on_hit = [{ cooldown = { change = 'start' } }]"),
        ("on_hit.dispel.count = '2'", "on_hit = [{ dispel = { count = 2 } }]"),
        ("requires = 'A'", "requires = { all = ['A'] }"),
        ("requires = ['A', 'B']", "requires = { all = ['A', 'B'] }"),
        ("notifies = 0.5", "notifies = ['500ms']"),
        ("input = 'Toggle'", "input = { toggle = {} }"),
    ] {
        let [short, long] = [short, long].map(|line| toml(&format!("[abilities.a]\n{line}")));
        assert_eq!(short, long);
        assert_ne!(short.abilities.get("a"), Some(&Ability::default()));
    }
}

#[test]
fn a_list_replaces_its_default() {
    assert_eq!(toml("abilities.a.affects = 'self'").abilities.get("a").unwrap().affects, [Affects::Caster]);
    assert_eq!(toml("abilities.a.affects = []").abilities.get("a").unwrap().affects, []);
}

#[test]
fn durations_read_as_people_write_them() {
    for (written, expected) in [
        ("1.5", Span::seconds(1.5).into()),
        ("'1.5'", Span::seconds(1.5).into()),
        ("'250ms'", Span::seconds(0.25).into()),
        ("'2 Seconds'", Span::seconds(2).into()),
        ("'1.1 min'", Span::seconds(66).into()),
        ("'2h'", Span::seconds(7200).into()),
        ("'1 turn'", Span::turns(1).into()),
        ("'3 turns'", Span::turns(3).into()),
        ("['1 turn', '2 turns']", Span::turns([1.0, 2.0]).into()),
        ("'[1, 2] turns'", Span::turns([1.0, 2.0]).into()),
        ("'(1 + level) turns'", Span::turns("1 + level").into()),
        ("'given.turns'", Span::seconds("given.turns").into()),
        ("'forever'", Lifetime::Forever),
        ("'instant'", Lifetime::Instant),
    ] {
        let content = toml(&format!("effects.a.duration = {written}"));
        assert_eq!(content.effects.get("a").unwrap().duration, expected, "{written}");
    }
}

#[test]
fn text_of_several_lines_is_the_same_with_either_line_end() {
    let expected = Effect::instant().description("One\ntwo\r\n").chance("1 /\n2");
    for (name, text) in [
        ("a.toml", "[effects.a]\ndescription = \"\"\"\nOne\ntwo\\r\\n\"\"\"\nchance = '''1 /\n2'''"),
        ("a.ron", "(effects: {\"a\": (description: \"One\ntwo\\r\\n\", chance: r\"1 /\n2\")})"),
    ] {
        for end in ["\n", "\r\n"] {
            let content = Loader::new().text(name, &text.replace('\n', end)).load().unwrap();
            assert_eq!(content.effects.get("a"), Some(&expected), "{name} {end:?}");
        }
    }
}
