use crate::harness::{Folder, HEROES, Output, assert_has};

const CONTENT: &str = r#"
    combat = { vital = 'Health', calculation = 'hit.amount - target.Attack' }
    item_slots.hand = 1
    [items.staff]
    slots = 'hand'
    description = '+{power} spell power'
    rolls.power = { min = 10, max = 30 }
    modifiers = { attribute = 'SpellPower', amount = 'given.power' }
    boosts.modifiers = { stat = 'bonus', amount = 3 }
    [effects]
    burn = { duration = [3, 5], period = 1, on_tick.damage = 'random(4, 8)' }
    wise = { duration = 'forever', modifiers = { attribute = 'SpellPower', amount = 100 } }
    [abilities.wisdom]
    input = 'passive'
    effects = 'wise'
    [abilities.burn]
    label = "Burn\u001b"
    description = "Deals {damage} damage.\nBurns for {burn.duration} s."
    stats.bonus = 0
    delivery = 'target'
    on_hit = [{ damage = '2 * source.SpellPower + ability.bonus' }, { apply = 'burn' }]"#;

fn show(arguments: &str) -> Output {
    Folder::with(&[("heroes.csv", HEROES), ("a.toml", CONTENT)]).run(&format!("show -c ./a.toml {arguments}"))
}

#[test]
fn a_tooltip_counts_items_boosts_rank_and_the_target() {
    // 2 × (40 + 20) + 3, less the knight's 20.
    let output =
        show("abilities.burn --row ./heroes.csv:Mage --with staff --rank 2 --target ./heroes.csv:Knight");
    assert_eq!(
        output.out, "Burn  (abilities.burn)\n  Deals 103 damage.\n  Burns for 5 s.\n\n",
        "{}",
        output.err
    );
}

#[test]
fn with_no_name_everything_is_shown_and_passives_stay_apart() {
    let out = show("--row ./heroes.csv:Mage --roll 1").out;
    assert_has(&out, "items.staff\n  +30 spell power\n\neffects.burn\n");
    assert_has(&out, "  {damage} = 4 to 8\n");
    assert_has(&out, "Deals 80 damage.");
}

#[test]
fn with_no_row_it_says_that_the_source_is_missing() {
    let output = show("burn --values");
    assert_has(&output.err, "without `--row`");
    assert_has(&output.out, "effects.burn\n");
    assert_has(&output.out, "  {burn.duration} = 3\n");
    assert_eq!((show("--with staff").code, show("brun").code), (2, 2));
}
