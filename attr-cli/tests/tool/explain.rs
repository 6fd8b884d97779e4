use crate::harness::{Folder, HEROES, assert_has};

const CONTENT: &str = "
    tags = ['Cursed']
    variables.Souls = 2
    item_slots = { hand = 1, finger = 2 }
    [items]
    staff = { slots = 'hand', modifiers = { attribute = 'SpellPower', amount = 25 } }
    wand = { slots = 'hand', modifiers = { attribute = 'SpellPower', operator = 'multi', amount = '50%' } }
    [items.ring]
    slots = 'finger'
    rolls.power = { min = 2, max = 6 }
    modifiers = { attribute = 'Attack', amount = 'given.power' }
    [effects]
    might = { duration = 9, modifiers = { attribute = 'Attack', operator = 'multi', amount = ['20%', '50%'] } }
    luck = { duration = 9, chance = '1%', modifiers = { attribute = 'CriticalRate', amount = 0.1 } }
    reap = { duration = 9, modifiers = { attribute = 'Souls', amount = 3 } }
    hex = { duration = 9, requires = 'Cursed' }
    vigour = { duration = 'forever', modifiers = { attribute = 'MaxHealth', amount = 30 } }
    [abilities.hardy]
    input = 'passive'
    effects = 'vigour'";

fn explain(arguments: &str) -> crate::harness::Output {
    let levels = "---,1,11\nImp.MaxHealth,10,110\nImp.Attack,1,21\n";
    let folder = Folder::with(&[("heroes.csv", HEROES), ("levels.csv", levels), ("a.toml", CONTENT)]);
    folder.run(&format!("explain -c ./a.toml {arguments}"))
}

#[test]
fn each_value_is_traced_to_its_base_formula_and_effects() {
    let output = explain("./heroes.csv:Knight --level 5 --with might,hardy");
    assert_has(&output.out, "heroes.csv:Knight at level 5 with might, hardy\n\nLevel: 5\n");
    // 150 + 10 × 4 + 30, and 20 × 1.2.
    assert_has(&output.out, "Max health: 220\n  base 150\n  formula");
    assert_has(&output.out, "  add +30 from vigour");
    assert_has(&output.out, "Attack: 24\n  base 20\n  multi +20% from might");
    assert_has(&output.out, "Spell power: 0\nCritical rate: 5%\n");
}

#[test]
fn curves_are_read_at_the_level_and_effects_at_the_rank() {
    assert_has(
        &explain("./levels.csv:Imp attack --level 6 --with might --rank 2").out,
        "\n\nAttack: 16.5\n  base 11\n",
    );
}

#[test]
fn an_effect_with_a_chance_is_shown_as_if_it_landed() {
    assert_has(&explain("./heroes.csv:Mage CriticalRate --with luck").out, "Critical rate: 15%");
}

#[test]
fn items_are_worn_with_the_chosen_rolls() {
    assert_has(
        &explain("./heroes.csv:Mage magic --with staff --vs-with wand").out,
        "Spell power  65  60      -5",
    );
    assert_has(&explain("./heroes.csv:Mage attack --with ring,items.ring").out, "Attack: 13\n");
    assert_has(&explain("./heroes.csv:Mage attack --with ring --roll 1").out, "add +6 from ring");
}

#[test]
fn variables_stand_beside_attributes() {
    assert_has(&explain("./heroes.csv:Mage --with reap").out, "add +3 from reap");
    assert_has(&explain("./heroes.csv:Mage Souls --vs-with reap").out, "Souls  2  5      +3");
}

#[test]
fn two_builds_are_compared() {
    assert_eq!(
        explain(
            "./heroes.csv:Mage level attack magic critical_rate --with might --vs-with luck --vs-level 3"
        )
        .out,
        "A: heroes.csv:Mage with might\nB: heroes.csv:Mage at level 3 with luck\n\n\
         \x20               A    B  Change\n\
         Level           1    3      +2  +200.0%\n\
         Attack          6    5      -1   -16.7%\n\
         Spell power    40   40\n\
         Critical rate  5%  15%    +10%  +200.0%\n"
    );
    assert_has(&explain("./heroes.csv:Mage attack --with might --vs-with").out, "Attack  6  5      -1");
    assert_has(&explain("./levels.csv:Imp magic --vs ./heroes.csv:Mage").out, "Spell power  -  40\n");
}

#[test]
fn what_cannot_be_built_says_why() {
    for (arguments, code, message) in [
        ("./heroes.csv", 1, "name a row, as in `heroes.csv:Mage`"),
        ("./heroes.csv:Mge", 1, "did you mean `Mage`?"),
        ("./heroes.csv:Mage --with mihgt", 2, "did you mean `might`?"),
        ("./heroes.csv:Mage --with hex", 1, "`hex` does not apply"),
        ("./heroes.csv:Mage --with staff,wand", 1, "`wand` and `staff` need the same slot"),
        ("./heroes.csv:Mage Atack", 2, "did you mean `Attack`?"),
        ("./heroes.csv:Mage --level 61", 1, "level 61 is past the limit of 60"),
        ("./heroes.csv:Mage --level NaN", 2, "expected a number"),
    ] {
        let output = explain(arguments);
        assert_eq!((output.code, &*output.out), (code, ""), "{arguments}: {}", output.err);
        assert_has(&output.err, message);
    }
}
