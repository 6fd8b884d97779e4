//! A designer's first ten minutes.

use std::fs;

use attr_core::world::Shape;
use egui::Key;

use crate::studio::*;

#[test]
fn a_cone_of_slowing_projectiles_is_made_bound_cast_explained_saved_and_loaded() {
    let mut studio = studio();
    studio.click("New ability");
    studio.fill("Name", "frost_fan");
    studio.fill("delivery projectiles count", "3");
    studio.choose("delivery projectiles pattern", "Cone");
    studio.choose("Add on hit", "Apply");
    studio.click("on hit 2 apply effect");
    studio.fill("Search names", "chill");
    studio.fill("modifiers 1 amount", "-40%");
    studio.click("Back to frost_fan");
    assert_eq!(studio.state().editor.problems(), []);

    studio.click("Abilities tab");
    studio.choose("Slot 2", "frost_fan");
    studio.click("Key of slot 2");
    studio.press(Key::G);
    assert_eq!(studio.state().world.launches().count(), 0, "the press that binds does not cast");
    studio.press(Key::G);

    let Game { world, bot, .. } = studio.state_mut();
    let shots: Vec<_> = world.launches().map(|launch| (launch.id(), launch.shape())).collect();
    let degrees = shots.iter().map(|(_, shape)| match shape {
        Shape::Projectile { angle, speed: 400.0, .. } => angle.to_degrees().round(),
        other => panic!("{other:?}"),
    });
    assert_eq!(degrees.collect::<Vec<_>>(), [-15.0, 0.0, 15.0]);
    for (shot, _) in shots {
        world.report_hit(shot, *bot, ()).unwrap();
    }
    assert_eq!((world.get(*bot, Stat::Speed), world.get(*bot, Stat::Health)), (Ok(6.0), Ok(70.0)));

    studio.choose("Actor", "Bot");
    studio.click("Info tab");
    assert!(studio.shows("multi -40% from chill by Hero"));
    assert!(studio.shows("chill by Hero, 5 s left"));
    assert!(studio.shows("Bot gets chill from Hero"));

    studio.click("Save");
    let (made, text) = (live(&studio).clone(), fs::read_to_string(studio.state().file()).unwrap());
    assert!(text.contains("# Not too long."), "{text}");
    let mut studio = restart(studio);
    assert_eq!(*live(&studio), made);
    studio.click("Open frost_fan");
    assert_eq!(studio.control("delivery projectiles pattern cone").value().unwrap(), "30");
}
