//! A mistake is reported with its line, its key and what to write.

use attr_core::{content::Segment, prelude::*};
use attr_sim::Scenario;

use crate::harness::*;

const SCENARIO: &str =
    "length = 10\nruns = 1\n[actors.mage]\nrow = 'units.csv:Mage'\nteam = 0\npriority = 'bolt'\n";

fn errors(scenario: &str) -> String {
    let content = "item_slots.hand = 1\nitems.club.slots = 'hand'\nabilities.aura.input = 'passive'";
    let folder = Folder::new(content, scenario);
    folder.load().unwrap_err().to_string().replace(&format!("{}/", folder.0.path().display()), "")
}

#[test]
fn each_mistake_says_what_to_change() {
    for (from, to, message) in [
        ("length", "lenght", "test.toml:2: lenght: unknown key `lenght`; did you mean `length`?"),
        ("= 10", "= '3 days'", "test.toml:2: length: expected a time"),
        ("= 10", "= 1e9", "above the maximum of 86400"),
        ("= 10", "= nan", "expected a number"),
        ("= 10", "= 0", "more than 0"),
        ("= 10", "= 10\nturns.seconds = 1", "no meaning when `length` is in seconds"),
        ("runs = 1", "runs = 0", "runs: 0 is below the minimum of 1"),
        ("runs = 1", "runs = 1 1", "test.toml:3: "),
        ("runs = 1", "metric = 'actors.mage.dsp'", "did you mean `dps`?"),
        (":Mage", ":Mag", "test.toml:5: actors.mage.row: unknown row `Mag`; did you mean `Mage`?"),
        (":Mage", "", "name a row, as in `units.csv:Mage`"),
        ("units", "unit", "`unit.csv` could not be loaded"),
        ("team = 0\n", "", "test.toml:4: actors.mage: `team` is missing"),
        (
            "'bolt'",
            "['bolt', 'jabb']",
            "test.toml:7: actors.mage.priority[1]: unknown ability `jabb`; did you mean `jab`?",
        ),
        ("'bolt'", "'aura'", "`aura` is passive"),
        ("'bolt'", "{ cast = 'bolt', if = 'target.Helth < 1' }", "did you mean `Health`?"),
        ("'bolt'", "{ cast = 'bolt', target = 'enemey' }", "did you mean `enemy`?"),
    ] {
        assert_has(&errors(&SCENARIO.replace(from, to)), message);
    }
    for (more, message) in [
        ("set.Crit = 2", "test.toml:8: actors.mage.set.Crit: Crit is 2, above its maximum of 1"),
        ("items = ['club', 'club']", "leave no slot for `club`"),
        ("count = 5000", "above the maximum of 1000"),
        ("variables.Souls = 1", "`Souls`"),
        ("[[events]]\nat = '2 turns'\ndamage = 1", "this is in turns"),
        ("[[events]]\nat = 1", "it does nothing"),
        (
            "[variants.a]\n'actors.mgae.level' = 2",
            "test.toml:9: variants.a.actors.mgae.level: unknown actor `mgae`; did you mean `mage`?",
        ),
        ("[variants.a]\n'actor.mage.level' = 2", "did you mean `actors`?"),
        ("[variants.a]\nseed = 2", "`seed` is the same for every variant"),
        ("[variants.a]\n'abilities.bolt.cast_tim' = 2", "did you mean `cast_time`?"),
        (
            "[variants.a]\n'abilities.bolt.cast_time' = -2",
            "test.toml:9: variants.a.abilities.bolt.cast_time: ",
        ),
        ("[variants.a]\n'abilities.bolt.on_hit.heal' = 2", "the content has `damage` here, not `heal`"),
        ("[sweep]\nkey = 'length'\nfrom = 1\nto = 1e9", "the limit of 1000"),
        (
            "[expect]\n'actors.mage.dsp' = [1, 2]",
            "test.toml:9: expect.actors.mage.dsp: unknown key `dsp`; did you mean `dps`?",
        ),
        ("[expect]\n'actors.mage.damage.blot.share' = [1, 2]", "did you mean `bolt`?"),
        ("[expect]\n'actors.mage' = [1, 2]", "this is no figure"),
        ("[expect]\n'actors.mage.dps' = [2, 1]", "1 is below the minimum of 2"),
    ] {
        assert_has(&errors(&format!("{SCENARIO}{more}")), message);
    }
}

#[test]
fn a_mistake_has_the_path_of_its_key() {
    let error = Folder::new("", &SCENARIO.replace("'bolt'", "['bolt', 'jabb']")).load().unwrap_err();
    let [actors, mage, priority] = ["actors", "mage", "priority"].map(|name| Segment::Entry(name.into()));
    assert_eq!(**error.problems()[0].path(), [actors, mage, priority, Segment::Item(1)]);
}

#[test]
fn a_level_past_the_attributes_limit_is_refused() {
    #[derive(AttributeData, serde::Deserialize)]
    struct Hero {
        #[attribute(max = 60)]
        level: f32,
    }
    let load = |level: u32| {
        let hero = format!("actors.hero = {{ row = 'heroes.csv', team = 0, level = {level} }}");
        let folder = Folder::new("", &format!("length = 1\n{hero}"));
        folder.write("common.toml", "tags = ['Any']");
        folder.write("heroes.csv", "Name,Level\nAda,1\n");
        Scenario::load::<Hero>(folder.0.path().join("test.toml"))
    };
    load(60).unwrap();
    assert_has(&load(61).unwrap_err().to_string(), "actors.hero.level: Level is 61, above its maximum of 60");
}

#[test]
fn every_mistake_is_listed_once() {
    let errors = errors(&format!(
        "{SCENARIO}effects = 'nope'\nlevle = 2\n[variants.a]\nlength = 5\n[variants.b]\nlength = -5"
    ));
    assert_eq!(errors.lines().count(), 3, "{errors}");
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_report() {
    let folder = Folder::new("", &format!("title = 'Café'\n{SCENARIO}"));
    let (clean, text) =
        (folder.run().to_json(), std::fs::read_to_string(folder.0.path().join("test.toml")).unwrap());
    let text = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [marked.into_bytes(), utf16, text.chars().map(|c| c as u8).collect()] {
        folder.write("test.toml", bytes);
        assert_eq!(folder.run().to_json(), clean);
    }
}
