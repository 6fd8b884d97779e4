//! The form of a definition.

use std::collections::HashSet;

use attr_core::{
    content::{
        Effect, NameKind,
        part::{Part, View},
    },
    prelude::*,
};
use attr_egui::Editor;
use egui_kittest::{
    Harness,
    kittest::{NodeT, Queryable},
};

use crate::studio::*;

fn at(entry: &str) -> Studio {
    let mut studio = studio();
    studio.click(&format!("Open {entry}"));
    studio
}

#[test]
fn an_edit_reaches_a_live_effect_at_once() {
    let mut studio = at("haste");
    let Game { world, hero, .. } = studio.state_mut();
    world.apply(*hero, "haste", Cause::new()).unwrap();
    studio.fill("modifiers 1 amount", "5");
    let Game { world, hero, .. } = studio.state();
    assert_eq!(world.get(*hero, Stat::Speed), Ok(15.0));
}

#[test]
fn a_mistake_is_shown_under_its_field_and_kept_from_the_world() {
    let mut studio = at("fireball");
    studio.fill("on hit 1 damage amount", "source.Atack");
    let message = studio.state().editor.problems()[0].message().to_owned();
    assert!(message.contains("did you mean `Attack`"), "{message}");
    let shown = studio.get_by_label(&message).rect();
    let rows = ["on hit 1 damage amount", "on hit 2"].map(|name| studio.control(name).rect());
    assert!(rows[0].bottom() <= shown.top() && shown.bottom() <= rows[1].top());
    assert_eq!(*live(&studio), original());

    studio.fill("on hit 1 damage amount", "source.Attack * 2");
    assert_eq!(*live(&studio), content_with("damage = 20", "damage = 'source.Attack * 2'"));
}

#[test]
fn typing_replaces_a_number_and_adds_to_a_formula() {
    let mut studio = at("fireball");
    for (typed, amount) in [("3 + level", "3 + level"), ("*2", "3 + level*2")] {
        studio.click("on hit 1 damage amount");
        if typed.starts_with('*') {
            studio.press(egui::Key::End);
        }
        studio.event(egui::Event::Text(typed.into()));
        studio.press(egui::Key::Enter);
        assert_eq!(*live(&studio), content_with("damage = 20", &format!("damage = '{amount}'")));
        assert!(!studio.ctx.text_edit_focused());
    }
}

#[test]
fn only_fields_that_apply_are_offered() {
    let mut studio = at("fireball");
    assert!(!studio.has_control("delivery projectiles pattern"));
    studio.fill("delivery projectiles count", "2");
    assert!(studio.has_control("delivery projectiles pattern"));
    studio.click("More fields of fireball");
    assert!(studio.has_control("Cast time") && studio.has_control("Affects"));
    assert!(!studio.has_control("Period"), "it ends at once");
}

#[test]
fn a_folded_field_is_added_and_removed() {
    let mut studio = at("fireball");
    assert!(!studio.has_control("cast time"));
    studio.choose("More fields of fireball", "Cast time");
    studio.fill("cast time", "250ms");
    assert_eq!(*live(&studio), content_with("cooldown = 2", "cooldown = 2\ncast_time = 0.25"));
    studio.click("Remove cast time");
    assert!(!studio.has_control("cast time"));
    assert_eq!(*live(&studio), original());
}

#[test]
fn removing_a_field_gives_its_own_default_and_not_its_types() {
    let changed = "cooldown = { duration = 2, charges = 3 }\naffects = []";
    let mut studio = studio_with(&CONTENT.replace("cooldown = 2", changed));
    studio.click("Open fireball");
    studio.click("Remove cooldown charges");
    studio.click("Remove affects");
    assert_eq!(*live(&studio), original());
}

#[test]
fn a_field_that_lost_its_meaning_stays_until_it_is_removed() {
    let mut studio = at("haste");
    studio.choose("duration", "Instant");
    assert!(studio.shows("`modifiers` has no meaning on an instant effect"));
    studio.click("Remove modifiers");
    assert_eq!(live(&studio).effects.get("haste"), Some(&Effect::instant()));
}

#[test]
fn modifiers_are_offered_no_pools_and_costs_only_pools() {
    let mut studio = at("haste");
    studio.click("modifiers 1 attribute");
    assert!(studio.has_control("MaxHealth") && !studio.has_control("Health"));
    studio.click("Attack");
    assert_eq!(*live(&studio), content_with("\"Speed\"", "'Attack'"));

    studio.click("Open fireball");
    studio.click("Add costs");
    studio.click("costs 1 pool");
    assert!(studio.has_control("Health") && !studio.has_control("MaxHealth"));
}

#[test]
fn a_tag_is_declared_where_it_is_first_needed() {
    let mut studio = at("burn");
    studio.click("Add grants");
    studio.fill("Search names", "Status.Lit");
    assert_eq!(live(&studio).effects.get("burn").unwrap().grants, ["Status.Burning", "Status.Lit"]);
    studio.click("Remove grants 1");
    assert_eq!(live(&studio).effects.get("burn").unwrap().grants, ["Status.Lit"]);
}

#[test]
fn actions_are_reordered_and_removed() {
    let mut studio = at("fireball");
    let actions = "{ damage = 20 }, { apply = \"burn\" }";
    studio.click("Move up on hit 2");
    assert_eq!(*live(&studio), content_with(actions, "{ apply = 'burn' }, { damage = 20 }"));
    studio.click("Remove on hit 1");
    assert_eq!(*live(&studio), content_with(actions, "{ damage = 20 }"));
}

#[test]
fn a_stat_is_added_and_named() {
    let mut studio = at("fireball");
    studio.choose("More fields of fireball", "Stats");
    studio.click("Add stats");
    studio.fill("Name of stats value1", "power");
    studio.fill("stats power", "7");
    assert_eq!(*live(&studio), content_with("cooldown = 2", "cooldown = 2\nstats.power = 7"));
}

#[test]
fn a_magnitude_is_plotted_by_level() {
    let mut studio = at("fireball");
    studio.fill("on hit 1 damage amount", "[5, 8, 13]");
    assert!(studio.shows("By level: 5, 8, 13"));
    studio.fill("on hit 1 damage amount", "level * source.Attack");
    studio.fill("Sample source.Attack", "3");
    assert!(studio.shows("By level: 3, 6, 9, 12, 15, 18, 21, 24, 27, 30"));
}

#[test]
fn a_menu_writes_the_notation() {
    let mut studio = at("fireball");
    studio.choose("Form of cooldown duration", "In turns");
    studio.choose("Form of cooldown duration", "A number for each level");
    assert_eq!(*live(&studio), content_with("cooldown = 2", "cooldown = '[2, 2, 2, 2, 2] turns'"));
}

#[test]
fn a_click_on_a_problem_opens_its_definition() {
    let mut studio = at("haste");
    studio.state_mut().editor.edit("a mistake", |content| _ = content.effects.remove("burn"));
    studio.settle();
    studio.get_by_label_contains("fireball, on hit 2 apply effect").click();
    studio.settle();
    assert!(studio.has_control("on hit 2 apply effect"));
}

#[test]
fn with_no_world_attributes_are_typed_freely() {
    let mut editor = Editor::new(original());
    assert!(editor.select(NameKind::Effect, "haste") && !editor.select(NameKind::Effect, "hast"));
    assert_eq!((editor.poll(), editor.poll()), (Some(original()), None));
    let mut studio = Harness::new_ui_state(|ui, editor: &mut Editor| editor.show(ui), editor);
    studio.click("modifiers 1 attribute");
    studio.fill("Search names", "Luck");
    assert_eq!(studio.state_mut().poll(), Some(content_with("\"Speed\"", "'Luck'")));
    assert!(!studio.has_control("Save"));
}

/// Sets every field beneath `part` to something, with the variant at place `turn` of each choice,
/// and lists the names of the controls that must then be there.
fn set_all(part: &mut dyn Part, name: &str, turn: usize, controls: &mut Vec<String>) {
    let inner = |word: &str| format!("{name} {word}").trim().replace('_', " ");
    match part.view() {
        View::Record(fields) => {
            return fields
                .into_iter()
                .for_each(|field| set_all(field.part, &inner(field.name), turn, controls));
        }
        View::Optional(optional) => return set_all(optional.fill(), name, turn, controls),
        // Actions can hold actions without end.
        View::List(_) if name.split(' ').filter(|word| ["then", "otherwise"].contains(word)).count() > 1 => {
            return;
        }
        View::List(list) => {
            let place = list.count();
            list.append();
            let key = list.name(place).map(|key| *key = "key".into());
            let step = key.map_or((place + 1).to_string(), |()| "key".into());
            return set_all(list.item(place).unwrap(), &inner(&step), turn, controls);
        }
        View::Choice(choice) => {
            // Not the first, which is the default and may be folded; and `when` only once.
            let turn = if name.contains("when") { 0 } else { turn };
            let variants = choice.variants();
            let variant = variants[(turn + 1) % variants.len()].name;
            choice.choose(variant);
            let is_default = variant == variants[0].name;
            match choice.payload() {
                Some(payload) => set_all(payload, &inner(variant), turn, controls),
                None if is_default => return,
                None => {}
            }
        }
        View::Flag(flag) => *flag = !*flag,
        View::Data(data) => *data = 7.into(),
        View::Count(count) => *count = 7,
        View::Layer(layer) => *layer = 7,
        View::Text(text) => *text = "text".into(),
        View::Name(_, name) => *name = "name".into(),
        View::Magnitude(magnitude) => *magnitude = 7.into(),
        View::Span(span) => *span = 7.into(),
        View::Lifetime(lifetime) => *lifetime = 7.into(),
        _ => panic!("the form has no control for {name}"),
    }
    controls.push(name.into());
}

#[test]
fn everything_that_a_file_can_say_has_a_control() {
    let mut action = attr_core::content::Action::default();
    let View::Choice(action) = action.view() else { panic!("an action is a choice") };
    for turn in 0..action.variants().len() {
        let mut content = Content::default().effect("e", Default::default()).ability("a", Default::default());
        let mut pages = [("e", vec![]), ("a", vec![]), ("Combat", vec![]), ("Regeneration", vec![])];
        set_all(content.effects.get_mut("e").unwrap(), "", turn, &mut pages[0].1);
        set_all(content.abilities.get_mut("a").unwrap(), "", turn, &mut pages[1].1);
        set_all(&mut content.combat, "", turn, &mut pages[2].1);
        set_all(&mut content.regeneration, "", turn, &mut pages[3].1);
        let editor = Editor::new(content.clone());
        let draw = |ui: &mut egui::Ui, editor: &mut Editor| {
            egui::Panel::left("browser").show(ui, |ui| editor.browser(ui));
            editor.form(ui);
        };
        let mut studio = Harness::new_ui_state(draw, editor);
        for (page, controls) in pages {
            studio.control(&format!("Open {page}")).click_accesskit();
            studio.step();
            let drawn: HashSet<_> =
                studio.query_all_by(|_| true).filter_map(|node| node.accesskit_node().label()).collect();
            let missing: Vec<_> = controls.iter().filter(|name| !drawn.contains(*name)).collect();
            assert!(missing.is_empty(), "{page} lacks {missing:?}");
        }
        assert_eq!(*studio.state().content(), content, "looking changes nothing");
    }
}

#[test]
fn a_field_that_does_not_apply_says_what_it_needs() {
    let mut studio = at("haste");
    assert!(studio.shows("On tick") && studio.shows("needs a Period"));
    studio.click("More fields of haste");
    assert!(studio.shows("On full stacks: no meaning without stacking"));
    studio.click("Period");
    assert!(studio.has_control("Add on tick") && !studio.shows("needs a Period"));
}
